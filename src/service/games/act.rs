//! The way of every verb that changes a game: lock, ask, apply, save, queue.

use futures::future::join;

use super::offers::Verbs;
use super::{GameLocation, find, panel, reading};
use crate::engine::{Ask, Refusal, Text};
use crate::game::{AppliedChange, CommandEnv, GameAccess, GameCommand, SeatHolder, Stage};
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
        let (home, mut access) = find(&mut db, call).await?;
        if reading::only_reads_setup(call, &access) {
            return Ok(call.show(reading::setup(&home, &access.game, &call.link)));
        }
        load_marks(&mut db, call, &home, &mut access).await?;
        let progress = Verbs::new(&home, &access).with(&call.link, |talk| talk.advance(call));
        let refusal = match progress {
            Progress::Acts(command, ask) => {
                match self.perform(&mut db, call, &home, &mut access, command, &ask).await {
                    Err(Error::Refused(refusal)) => {
                        // The failed deed may have left its marks on this copy.
                        access = GameAccess {
                            rewind_points: access.rewind_points,
                            ..find(&mut db, call).await?.1
                        };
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
                let unsent = db.unsent(home.id, access.user.id, &call.link.verb()).await?;
                prefill(&mut form, &unsent, &ask);
                return Ok(Reply::Form(form));
            }
            Progress::Stale if call.written().is_empty() => {
                return Ok(
                    call.show(panel::private(&home, &access, vec![STALE.into()], 0).refusing())
                );
            }
            Progress::Stale => Refusal::new("The game moved on while you were writing."),
            Progress::Refused(refusal) => refusal,
        };
        refused(db, call, &home, &access, refusal).await
    }

    pub(in crate::service) async fn suggest_for_game(
        &self,
        call: &Call<'_>,
        arg: &str,
    ) -> Result<Vec<Suggestion>> {
        let mut db = self.store.read().await?;
        let (home, mut access) = find(&mut db, call).await?;
        load_marks(&mut db, call, &home, &mut access).await?;
        Ok(Verbs::new(&home, &access).with(&call.link, |talk| talk.suggest(&call.link.draft, arg)))
    }

    /// Writes the deed, and returns the doer's answer. A refusal writes nothing.
    async fn perform(
        &self,
        db: &mut Db,
        call: &Call<'_>,
        home: &GameLocation,
        access: &mut GameAccess,
        command: GameCommand,
        ask: &Ask,
    ) -> Result<Message> {
        let past = db.past(home.id, access.game.needs(&command)).await?;
        let peeked = if let GameCommand::Peek(holder) = command { Some(holder) } else { None };
        let (verb, interaction, now) = (call.link.verb(), call.request.id, self.world.now());
        let done = self.world.rigged(|fixed_rolls| {
            let env = CommandEnv { verb: verb.clone(), interaction, now, fixed_rolls, past };
            access.game.perform(&access.user, command, env)
        })?;
        // His answer is laid out while the database writes.
        let recording = self.record(db, home, &access.game, &done);
        let (recorded, message) =
            join(recording, async { answer(home, access, &done, peeked) }).await;
        recorded?;
        for (key, upload) in &ask.pictures {
            db.add_picture(home.id, key, &upload.bytes).await?;
        }
        if !call.written().is_empty() {
            let mut unsent = db.unsent(home.id, access.user.id, &verb).await?;
            if let Some(sent) = offered(&unsent, ask) {
                unsent.remove(sent);
                db.save_unsent(home.id, access.user.id, &verb, &unsent).await?;
            }
        }
        Ok(message)
    }
}

fn answer(
    home: &GameLocation,
    access: &GameAccess,
    done: &AppliedChange,
    peeked: Option<SeatHolder>,
) -> Message {
    let game = &access.game;
    let actor = done.entry.play.as_ref().map(|play| play.actor.clone());
    let actor = actor.unwrap_or_else(|| game.actor(access.user.id));
    let mut told: Vec<Text> = done.entry.seen_by(&actor).map(|n| n.text.clone()).collect();
    match (peeked, game.stage()) {
        (Some(holder), _) => panel::peeked(home, game, holder),
        (None, Stage::Playing) => {
            if done.entry.play.is_none() {
                told.truncate(1);
            }
            let mut message = panel::private(home, access, told, 0);
            let shown = done.entry.seen_by(&actor).filter(|notice| !notice.is_public());
            message.picture = shown.filter_map(|n| n.picture.clone()).last().or(message.picture);
            message
        }
        (None, _) => panel::private(home, access, told.into_iter().take(1).collect(), 0),
    }
}

async fn load_marks(
    db: &mut Db,
    call: &Call<'_>,
    home: &GameLocation,
    access: &mut GameAccess,
) -> Result<()> {
    if call.link.verb() == "umpire rewind" {
        access.rewind_points = Some(db.rewind_points(home.id).await?);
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
    home: &GameLocation,
    access: &GameAccess,
    refusal: Refusal,
) -> Result<Reply> {
    let wrote = !call.written().is_empty() && access.game.stage() != Stage::Ended;
    if !wrote && !call.is_tap() {
        return Err(refusal.into());
    }
    let reason = if wrote { format!("{refusal} {KEPT}") } else { refusal.0 };
    let (message, picked) =
        match Verbs::new(home, access).with(&call.link, |t| t.retry(call, &reason)) {
            Some((message, ask)) => (message, picked(&ask)),
            None => (panel::private(home, access, vec![reason.into()], 0).refusing(), Vec::new()),
        };
    if wrote {
        keep(db, call, home, picked).await?;
    }
    Ok(call.show(message))
}

async fn keep(mut db: Db, call: &Call<'_>, home: &GameLocation, picked: Vec<String>) -> Result<()> {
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
