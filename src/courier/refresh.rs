//! Keeps a subject's board and hands up to date with as few calls as will do.

use sha2::{Digest, Sha256};

use super::{ClaimResult, Courier, Post, REST_MS, RetryReason, Sent, Undelivered, reason};
use crate::engine::text::Span;
use crate::engine::{Text, strong, text};
use crate::render::Message;
use crate::service::{self, Surface};
use crate::store::{self, Backlog, Destination, Posted, Subject};

/// Discord rations the edits of older messages, and such a board has probably scrolled away.
const OLD_SECONDS: i64 = 3600;

/// What one destination needs.
enum RefreshTask {
    Edit(Surface, Posted),
    Post(Surface, Option<Posted>),
    Remove(Posted),
}

impl RefreshTask {
    fn to(&self) -> Destination {
        match self {
            RefreshTask::Edit(surface, _) | RefreshTask::Post(surface, _) => surface.to,
            RefreshTask::Remove(posted) => posted.to,
        }
    }

    fn choose(surface: Surface, posted: Option<Posted>, now: i64) -> Option<Self> {
        let Some(posted) = posted else {
            return surface.edition.map(|_| RefreshTask::Post(surface, None));
        };
        let changed = posted.digest != digest(&surface.message);
        let board = matches!(surface.to, Destination::Channel(_));
        let worn = posted.message.is_none() || now - posted.posted_at > OLD_SECONDS;
        let afresh = surface.edition != posted.edition || (board && changed && worn);
        if posted.nonce.is_some() || (surface.edition.is_some() && afresh) {
            Some(RefreshTask::Post(surface, Some(posted)))
        } else if posted.outdated.is_some() || (changed && posted.message.is_some()) {
            Some(RefreshTask::Edit(surface, posted))
        } else {
            None
        }
    }
}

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
                Ok(ClaimResult { reason: Some(RetryReason::Outage), rest_until_ms: None })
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
        let tasks = self.tasks(subject, surfaces).await?;
        if patient && tasks.iter().any(|(_, backlog)| *backlog == Backlog::Moving) {
            return Ok(ClaimResult { reason: Some(RetryReason::Behind), rest_until_ms: None });
        }
        let mut outcome = ClaimResult { reason: reason_to_return, rest_until_ms: None };
        let began = self.service.world.now_ms();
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

    /// Each task, and what is still queued for its destination.
    async fn tasks(
        &self,
        subject: Subject,
        surfaces: Vec<Surface>,
    ) -> store::Result<Vec<(RefreshTask, Backlog)>> {
        let mut db = self.service.store.read().await?;
        let mut posted = db.posted(subject).await?;
        let mut tasks = Vec::new();
        for surface in surfaces {
            if let Destination::User(user) = surface.to
                && !db.mailbox(user).await?.wanted
            {
                continue;
            }
            let before = posted.extract_if(.., |posted| posted.to == surface.to).next();
            if let Some(task) = RefreshTask::choose(surface, before, self.service.world.now()) {
                let backlog = db.backlog(task.to()).await?;
                tasks.push((task, backlog));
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
                match self.edit(&surface.message, &mut posted).await {
                    Err(Undelivered::NoMessage | Undelivered::NoChannel)
                        if surface.edition.is_some() =>
                    {
                        self.post_afresh(subject, &surface, Some(posted)).await
                    }
                    edited => self.record(subject, &posted).await.and(edited),
                }
            }
        }
    }

    async fn edit(&self, message: &Message, posted: &mut Posted) -> Sent<()> {
        let digest = digest(message);
        if let Some(id) = posted.message.filter(|_| posted.digest != digest) {
            let (to, channel) = (posted.to, posted.channel);
            self.reopening(to, channel, || self.post.edit(channel, id, message)).await?;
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
            posted_at: self.service.world.now(),
            nonce: Some(nonce),
            outdated: (before.as_ref().filter(|before| before.channel == channel))
                .and_then(|before| before.outdated.or(before.message)),
        };
        // If the surface has changed since the first attempt, either text may be the one that shows.
        if unfinished.is_some() && before.is_some_and(|before| before.digest != posted.digest) {
            posted.digest = 0;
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
        let edited = self.edit(&surface.message, &mut posted).await;
        let deleted = self.delete_outdated(&mut posted).await;
        self.record(subject, &posted).await.and(edited).and(deleted)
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

fn digest(message: &Message) -> i64 {
    let hash = Sha256::digest(serde_json::to_vec(message).unwrap_or_default());
    hash.first_chunk().copied().map_or(0, i64::from_be_bytes)
}
