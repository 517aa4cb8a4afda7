//! The way of every verb that changes a game: lock, ask, apply, save, queue.

use futures::future::join;

use super::offers::Verbs;
use super::{Home, find, panel, reading};
use crate::engine::{Ask, Refusal, Text};
use crate::game::{Deed, Done, Holder, Occasion, Stage, Visit};
use crate::render::{Form, Message};
use crate::service::dialogue::{Call, Progress, picked};
use crate::service::{Error, Reply, Result, Service, Suggestion};
use crate::store::{Db, Unsent};

/// Unsent texts, for each person and verb.
const MOST_KEPT: usize = 25;

const STALE: &str = "The game had moved on, so that did nothing.";
const KEPT: &str = "What you wrote is kept, and the form will open with it.";

impl Service {
    pub(in crate::service) async fn act(&self, call: &Call<'_>) -> Result<Reply> {
        let mut db = self.store.write().await?;
        let (home, mut visit) = find(&mut db, call).await?;
        if reading::only_reads_setup(call, &visit) {
            return Ok(call.show(reading::setup(&home, &visit.game, &call.link)));
        }
        load_marks(&mut db, call, &home, &mut visit).await?;
        let progress = Verbs::new(&home, &visit).with(&call.link, |talk| talk.advance(call));
        let refusal = match progress {
            Progress::Acts(deed, ask) => {
                match self.perform(&mut db, call, &home, &mut visit, deed, &ask).await {
                    Err(Error::Refused(refusal)) => {
                        // The failed deed may have left its marks on this copy.
                        visit = Visit { marks: visit.marks, ..find(&mut db, call).await?.1 };
                        refusal
                    }
                    performed => {
                        let message = performed?;
                        self.commit(db, Vec::new()).await?;
                        return Ok(call.show(message));
                    }
                }
            }
            Progress::Asks(message, ask) => {
                keep(db, call, &home, picked(&ask)).await?;
                return Ok(call.show(message));
            }
            Progress::Opens(mut form, ask) => {
                let unsent = db.unsent(home.id, visit.user.id, &call.link.verb()).await?;
                prefill(&mut form, &unsent, &ask);
                return Ok(Reply::Form(form));
            }
            Progress::Stale if call.written().is_empty() => {
                return Ok(
                    call.show(panel::private(&home, &visit, vec![STALE.into()], 0).refusing())
                );
            }
            Progress::Stale => Refusal::new("The game moved on while you were writing."),
            Progress::Refused(refusal) => refusal,
        };
        refused(db, call, &home, &visit, refusal).await
    }

    pub(in crate::service) async fn suggest_for_game(
        &self,
        call: &Call<'_>,
        arg: &str,
    ) -> Result<Vec<Suggestion>> {
        let mut db = self.store.read().await?;
        let (home, mut visit) = find(&mut db, call).await?;
        load_marks(&mut db, call, &home, &mut visit).await?;
        Ok(Verbs::new(&home, &visit).with(&call.link, |talk| talk.suggest(&call.link.draft, arg)))
    }

    /// Writes the deed, and returns the doer's answer. A refusal writes nothing.
    async fn perform(
        &self,
        db: &mut Db,
        call: &Call<'_>,
        home: &Home,
        visit: &mut Visit,
        deed: Deed,
        ask: &Ask,
    ) -> Result<Message> {
        let past = db.past(home.id, visit.game.needs(&deed)).await?;
        let peeked = if let Deed::Peek(holder) = deed { Some(holder) } else { None };
        let (verb, interaction, now) = (call.link.verb(), call.request.id, self.world.now());
        let done = self.world.rigged(|rig| {
            let occasion = Occasion { verb: verb.clone(), interaction, now, rig, past };
            visit.game.perform(&visit.user, deed, occasion)
        })?;
        // His answer is laid out while the database writes.
        let recording = self.record(db, home, &visit.game, &done);
        let (recorded, message) =
            join(recording, async { answer(home, visit, &done, peeked) }).await;
        recorded?;
        for (key, upload) in &ask.pictures {
            db.add_picture(home.id, key, &upload.bytes).await?;
        }
        if !call.written().is_empty() {
            let mut unsent = db.unsent(home.id, visit.user.id, &verb).await?;
            if let Some(sent) = offered(&unsent, ask) {
                unsent.remove(sent);
                db.save_unsent(home.id, visit.user.id, &verb, &unsent).await?;
            }
        }
        Ok(message)
    }
}

fn answer(home: &Home, visit: &Visit, done: &Done, peeked: Option<Holder>) -> Message {
    let game = &visit.game;
    let actor = done.entry.play.as_ref().map(|play| play.actor.clone());
    let actor = actor.unwrap_or_else(|| game.actor(visit.user.id));
    let mut told: Vec<Text> = done.entry.seen_by(&actor).map(|n| n.text.clone()).collect();
    match (peeked, game.stage()) {
        (Some(holder), _) => panel::peeked(home, game, holder),
        (None, Stage::Playing) => {
            if done.entry.play.is_none() {
                told.truncate(1);
            }
            let mut message = panel::private(home, visit, told, 0);
            let shown = done.entry.seen_by(&actor).filter(|notice| !notice.is_public());
            message.picture = shown.filter_map(|n| n.picture.clone()).last().or(message.picture);
            message
        }
        (None, _) => panel::private(home, visit, told.into_iter().take(1).collect(), 0),
    }
}

async fn load_marks(db: &mut Db, call: &Call<'_>, home: &Home, visit: &mut Visit) -> Result<()> {
    if call.link.verb() == "umpire rewind" {
        visit.marks = Some(db.marks(home.id).await?);
    }
    Ok(())
}

/// Which of his kept texts this form opens with: the latest that was meant for the same.
fn offered(unsent: &[Unsent], ask: &Ask) -> Option<usize> {
    let picked = picked(ask);
    unsent.iter().rposition(|it| it.is_for(&picked))
}

fn prefill(form: &mut Form, unsent: &[Unsent], ask: &Ask) {
    let written = offered(unsent, ask).map_or(&[][..], |place| &unsent[place].written);
    for field in form.fields.iter_mut().filter(|field| !ask.has(field.arg)) {
        if let Some((_, text)) = written.iter().find(|(arg, _)| arg == field.arg) {
            field.value.clone_from(text);
        }
    }
}

/// A typed command gets the bare reason. A tap gets its last question again, or the panel.
async fn refused(
    db: Db,
    call: &Call<'_>,
    home: &Home,
    visit: &Visit,
    refusal: Refusal,
) -> Result<Reply> {
    let wrote = !call.written().is_empty() && visit.game.stage() != Stage::Ended;
    if !wrote && !call.is_tap() {
        return Err(refusal.into());
    }
    let reason = if wrote { format!("{refusal} {KEPT}") } else { refusal.0 };
    let (message, picked) =
        match Verbs::new(home, visit).with(&call.link, |t| t.retry(call, &reason)) {
            Some((message, ask)) => (message, picked(&ask)),
            None => (panel::private(home, visit, vec![reason.into()], 0).refusing(), Vec::new()),
        };
    if wrote {
        keep(db, call, home, picked).await?;
    }
    Ok(call.show(message))
}

async fn keep(mut db: Db, call: &Call<'_>, home: &Home, picked: Vec<String>) -> Result<()> {
    let (user, verb, written) = (call.request.user.id, call.link.verb(), call.written());
    if !written.is_empty() {
        let mut unsent = db.unsent(home.id, user, &verb).await?;
        unsent.retain(|earlier| earlier.picked != picked);
        unsent.drain(..unsent.len().saturating_sub(MOST_KEPT - 1));
        unsent.push(Unsent { picked, written });
        db.save_unsent(home.id, user, &verb, &unsent).await?;
        db.commit().await?;
    }
    Ok(())
}
