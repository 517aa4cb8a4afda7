//! Keeps a subject's board and hands up to date with as few calls as will do.

use super::tasks::{RefreshTask, digest};
use super::{ClaimResult, Courier, Post, REST_MS, RetryReason, Sent, Undelivered, reason};
use crate::engine::text::Span;
use crate::engine::{Text, strong, text};
use crate::render::picture::unique_name;
use crate::render::{Message, Tone};
use crate::service::{self, Pacing, Surface};
use crate::store::{self, Backlog, Destination, OutboxItem, Posted, Subject};

const MAY_LAG: &str = "Once you act, go by your newest panel: this one catches up later.";

impl<P: Post> Courier<P> {
    /// Fails only if the subject itself is broken.
    pub(super) async fn refresh(
        &self,
        subject: Subject,
        patient: bool,
    ) -> Result<ClaimResult, String> {
        let shown =
            async { Ok(self.show(subject, self.service.surfaces(subject).await?, patient).await?) };
        match shown.await {
            Ok(outcome) => Ok(outcome),
            Err(service::Error::Store(error)) => {
                tracing::warn!(%subject, %error, "a refresh will be tried again");
                Ok(RetryReason::Outage.into())
            }
            Err(error) => Err(error.to_string()),
        }
    }

    /// Makes these the subject's only messages.
    pub(super) async fn show(
        &self,
        subject: Subject,
        mut surfaces: Vec<Surface>,
        patient: bool,
    ) -> store::Result<ClaimResult> {
        let reason_to_return = self.warn_in_dms(&mut surfaces).await?;
        let mut outcome = ClaimResult { reason: reason_to_return, ..<_>::default() };
        let tasks = self.tasks(subject, surfaces, &mut outcome.due_again_ms).await?;
        if patient && tasks.iter().any(|(_, backlog)| *backlog == Backlog::Moving) {
            return Ok(RetryReason::Behind.into());
        }
        let began = self.service.world.now_ms();
        // Otherwise each action would have every surface laid out again, only to be put off.
        outcome.rest_until_ms = outcome.due_again_ms.map(|due| due.min(began + REST_MS));
        for (task, backlog) in tasks {
            let to = task.to();
            let left = match (&task, backlog) {
                (RefreshTask::Post(..), Backlog::Moving) => Some(RetryReason::Behind),
                (RefreshTask::Post(..), Backlog::Barred) => Some(RetryReason::BehindBarred(to)),
                _ => {
                    outcome.rest_until_ms = Some(began + REST_MS);
                    self.perform(subject, task).await.err().and_then(|why| reason(to, &why))
                }
            };
            outcome.reason = outcome.reason.into_iter().chain(left).min();
        }
        Ok(outcome)
    }

    /// Tells those who play by DM if the board's channel is barred. The refresh must then run again
    /// when it is not, to take the warning away.
    async fn warn_in_dms(&self, surfaces: &mut [Surface]) -> store::Result<Option<RetryReason>> {
        let [Surface { to: Destination::Channel(channel), .. }, hands @ ..] = surfaces else {
            return Ok(None);
        };
        let to = Destination::Channel(*channel);
        if self.service.store.read().await?.backlog(to).await? != Backlog::Barred {
            return Ok(None);
        }
        let warning = text![
            "The bot cannot post in ",
            Span::Channel(channel.0),
            ", so ",
            strong("results are being held back"),
            ". Type /hand there for the remedy."
        ];
        for hand in hands {
            hand.message.lines.splice(0..0, [warning.clone(), Text::default()]);
        }
        Ok(Some(RetryReason::BehindBarred(to)))
    }

    /// Each task that is due, and what is still queued for its destination. `due_again_ms` becomes
    /// the time of the first that is not.
    async fn tasks(
        &self,
        subject: Subject,
        surfaces: Vec<Surface>,
        due_again_ms: &mut Option<i64>,
    ) -> store::Result<Vec<(RefreshTask, Backlog)>> {
        let mut db = self.service.store.read().await?;
        let mut posted = db.posted(subject).await?;
        let mut tasks = Vec::new();
        let (now_ms, rest_ms) = (self.service.world.now_ms(), self.edit_rest_ms.unwrap_or(0));
        for mut surface in surfaces {
            let (to, may_lag) = (surface.to, matches!(surface.pacing, Pacing::AfterAction { .. }));
            if may_lag && rest_ms > 0 && surface.message.tone == Tone::Urgent {
                surface.message.lines.push(MAY_LAG.into());
            }
            if let Destination::User(user) = to
                && !db.mailbox(user).await?.wanted
            {
                continue;
            }
            let before = posted.extract_if(.., |posted| posted.to == to).next();
            let Some(task) = RefreshTask::choose(surface, before, now_ms) else { continue };
            match task.held_until(now_ms, rest_ms) {
                Some(until) => *due_again_ms = due_again_ms.iter().copied().chain([until]).min(),
                None => tasks.push((task, db.backlog(to).await?)),
            }
        }
        tasks.extend(posted.into_iter().map(|posted| (RefreshTask::Remove(posted), Backlog::None)));
        Ok(tasks)
    }

    async fn perform(&self, subject: Subject, task: RefreshTask) -> Sent<()> {
        match task {
            RefreshTask::Post(surface, before) => self.post_afresh(subject, &surface, before).await,
            RefreshTask::Remove(posted) => self.remove(subject, posted).await,
            RefreshTask::Edit(surface, mut posted) => {
                self.delete_outdated(&mut posted).await?;
                match self.edit(subject, &surface.message, &mut posted).await {
                    Err(Undelivered::NoMessage | Undelivered::NoChannel)
                        if surface.edition.is_some() =>
                    {
                        self.post_afresh(subject, &surface, Some(posted)).await
                    }
                    edited => {
                        posted.edition = surface.edition.or(posted.edition);
                        self.record(subject, &posted).await.and(edited)
                    }
                }
            }
        }
    }

    async fn edit(&self, subject: Subject, message: &Message, posted: &mut Posted) -> Sent<()> {
        let digest = digest(message);
        if let Some(id) = posted.message.filter(|_| posted.digest != digest) {
            let picture = message.picture.as_ref().map(unique_name);
            let same_picture = picture.is_some() && picture == posted.picture;
            // An edit that fails or is cut short may have been made all the same.
            posted.digest = 0;
            if !same_picture && posted.picture.take().is_some() {
                self.record(subject, posted).await?;
            }
            let (to, channel) = (posted.to, posted.channel);
            let edit = || self.post.edit(channel, id, message, same_picture);
            self.reopening(to, channel, edit).await?;
            (posted.picture, posted.changed_ms) = (picture, self.service.world.now_ms());
        }
        posted.digest = digest;
        Ok(())
    }

    /// The nonce is saved first, so that an attempt that was cut short finds its message again.
    async fn post_afresh(
        &self,
        subject: Subject,
        surface: &Surface,
        mut before: Option<Posted>,
    ) -> Sent<()> {
        let Some(channel) = self.channel_for(surface.to).await? else { return Ok(()) };
        let unfinished = before.as_ref().and_then(|before| before.nonce);
        if let (None, Some(before)) = (unfinished, &mut before) {
            self.delete_outdated(before).await?;
        }
        let nonce = unfinished.unwrap_or_else(rand::random);
        let mut posted = Posted {
            to: surface.to,
            channel,
            message: None,
            edition: surface.edition,
            digest: digest(&surface.message),
            picture: surface.message.picture.as_ref().map(unique_name),
            posted_at: self.service.world.now(),
            changed_ms: self.service.world.now_ms(),
            nonce: Some(nonce),
            outdated: (before.as_ref().filter(|before| before.channel == channel))
                .and_then(|before| before.outdated.or(before.message)),
        };
        // If the surface has changed since the first attempt, either text may be the one that shows.
        if unfinished.is_some() && before.is_some_and(|before| before.digest != posted.digest) {
            (posted.digest, posted.picture) = (0, None);
        }
        self.record(subject, &posted).await?;
        match self.send_in(channel, surface.to, &surface.message, nonce).await {
            Ok(id) => posted.message = Some(id),
            Err(why @ (Undelivered::Outage(_) | Undelivered::Forbidden)) => return Err(why),
            Err(Undelivered::NoMessage) => {
                self.record(subject, &Posted { nonce: None, edition: None, ..posted }).await?;
                return Err(Undelivered::Outage("it was deleted as it arrived".to_owned()));
            }
            Err(why) => tracing::debug!(%subject, to = %surface.to, %why, "an edition is skipped"),
        }
        posted.nonce = None;
        let edited = self.edit(subject, &surface.message, &mut posted).await;
        let deleted = self.delete_outdated(&mut posted).await;
        let mut db = self.service.store.write().await?;
        db.save_posted(subject, &posted).await?;
        if let (Destination::Channel(_), Some(_)) = (posted.to, self.edit_rest_ms) {
            db.queue(&[OutboxItem::Break(channel)], self.service.world.now_ms()).await?;
        }
        db.commit().await?;
        edited.and(deleted)
    }

    async fn remove(&self, subject: Subject, mut posted: Posted) -> Sent<()> {
        if let Some(nonce) = posted.nonce {
            // Only sending again tells the id of a message that may have arrived.
            match self.post.send(posted.channel, &Message::saying("…"), nonce).await {
                Err(outage @ Undelivered::Outage(_)) => return Err(outage),
                sent => posted.message = sent.ok(),
            }
        }
        self.delete_outdated(&mut posted).await?;
        posted.outdated = posted.message;
        self.delete_outdated(&mut posted).await?;
        let mut db = self.service.store.write().await?;
        db.forget_posted(subject, posted.to).await?;
        Ok(db.commit().await?)
    }

    async fn delete_outdated(&self, posted: &mut Posted) -> Sent<()> {
        let Some(id) = posted.outdated else { return Ok(()) };
        let (to, channel) = (posted.to, posted.channel);
        match (
            self.reopening(to, channel, || self.post.delete(channel, id)).await,
            to,
            posted.message,
        ) {
            (Err(why @ (Undelivered::Outage(_) | Undelivered::Forbidden)), ..) => return Err(why),
            // After a restore, the board that replaced this one is unknown to the database.
            (Err(Undelivered::NoMessage), Destination::Channel(_), Some(current)) => {
                self.post.delete_copies(channel, id, current).await.ok();
            }
            _ => {}
        }
        posted.outdated = None;
        Ok(())
    }

    async fn record(&self, subject: Subject, posted: &Posted) -> Sent<()> {
        let mut db = self.service.store.write().await?;
        db.save_posted(subject, posted).await?;
        Ok(db.commit().await?)
    }
}
