//! The way of every verb that changes a game: ask, lock, apply, save, queue.

use futures::future::join;

use super::offers::{GameVerb, Verbs};
use super::{DELETED, GameLocation, armies, campaign, find_row, panel};
use crate::engine::{Ask, Refusal, Text};
use crate::game::verbs::Needs;
use crate::game::{AppliedChange, CommandEnv, GameAccess, GameCommand, SeatHolder, Stage};
use crate::render::{Form, Message};
use crate::service::dialogue::{Call, Progress, page_of, picked};
use crate::service::{Error, Reply, Result, Service, Suggestion};
use crate::store::{Db, GameRow, Unsent};

/// Unsent texts, for each person and verb.
const MOST_KEPT: usize = 25;

const STALE: &str = "The game had moved on, so that did nothing.";
const KEPT: &str = "What you wrote is kept, and the form will open with it.";

impl Service {
    /// The dialogue runs with no lock. Only if it gives an action is the game locked, and only if
    /// the game has changed by then is it parsed and asked again.
    pub(super) async fn act(&self, call: &Call<'_>, verb: GameVerb) -> Result<Reply> {
        let mut db = self.store.read().await?;
        let mut row = find_row(&mut db, call).await?;
        let (home, mut access) = open(&mut db, &row, call, verb).await?;
        drop(db);
        if let GameVerb::Shared(verb) = verb
            && call.link.draft.answers.is_empty()
            && let Some(lines) = (verb.shows)(&access)
        {
            let link = home.link(call.link.command, call.link.spec);
            let (lines, turns) = page_of(lines, panel::PAGE, &link, call.link.page);
            return Ok(call.show(Message::card(verb.spec.label, lines).with_buttons(turns)));
        }
        let advance = |access: &GameAccess| {
            Verbs::new(&home, access).with(&call.link, verb, |dialogue| dialogue.advance(call))
        };
        let (mut progress, mut lock) = (advance(&access), None);
        if let Progress::Acts(end @ GameCommand::End(_), _) = &progress
            && let Some(message) = self.end(call, &row, end.clone()).await?
        {
            return Ok(call.show(message));
        }
        if let Progress::Acts(..) = progress {
            let mut db = self.store.write().await?;
            let locked = db.game(row.id).await?.ok_or(Refusal::new(DELETED))?;
            if locked.state != row.state {
                row = locked;
                access = open(&mut db, &row, call, verb).await?.1;
                progress = advance(&access);
            }
            lock = matches!(progress, Progress::Acts(..)).then_some(db);
        }
        let refusal = match (progress, lock) {
            (Progress::Acts(command, ask), Some(mut db)) => {
                match self.perform(&mut db, call, &home, &mut access, command, &ask).await {
                    Err(Error::Refused(refusal)) => {
                        // A failed command may have changed this copy.
                        access = open(&mut db, &row, call, verb).await?.1;
                        refusal
                    }
                    performed => {
                        let message = performed?;
                        self.commit(db, Vec::new()).await?;
                        self.drop_saves(&home, &access.game).await;
                        return Ok(call.show(message));
                    }
                }
            }
            (Progress::Asks(message, ask), _) => {
                self.keep(call, &home, picked(&ask)).await?;
                return Ok(call.show(message));
            }
            (Progress::Opens(mut form, ask), _) => {
                let mut db = self.store.read().await?;
                prefill(
                    &mut form,
                    &db.unsent(home.id, access.user.id, &call.link.verb()).await?,
                    &ask,
                );
                return Ok(Reply::Form(form));
            }
            (Progress::Refused(refusal), _) => refusal,
            _ if call.written().is_empty() => {
                let panel = panel::private(&home, &access, vec![STALE.into()], 0);
                return Ok(call.show(panel.refusing()));
            }
            _ => Refusal::new("The game moved on while you were writing."),
        };

        // A typed command gets the bare reason. A tap gets its last question again, or the panel.
        let wrote = !call.written().is_empty() && access.game.stage() != Stage::Ended;
        if !wrote && !call.is_tap() {
            return Err(refusal.into());
        }
        let reason = if wrote { format!("{refusal} {KEPT}") } else { refusal.0 };
        let retry = Verbs::new(&home, &access).with(&call.link, verb, |it| it.retry(call, &reason));
        let (message, picked) = match retry {
            Some((message, ask)) => (message, picked(&ask)),
            None => (panel::private(&home, &access, vec![reason.into()], 0).refusing(), Vec::new()),
        };
        if wrote {
            self.keep(call, &home, picked).await?;
        }
        Ok(call.show(message))
    }

    pub(super) async fn suggest_for_game(
        &self,
        call: &Call<'_>,
        verb: GameVerb,
    ) -> Result<Vec<Suggestion>> {
        let mut db = self.store.read().await?;
        let row = find_row(&mut db, call).await?;
        let (home, access) = open(&mut db, &row, call, verb).await?;
        Ok(Verbs::new(&home, &access).with(&call.link, verb, |dialogue| dialogue.suggest(call)))
    }

    /// Stores any text that came with the call, for its form to open with next time.
    async fn keep(&self, call: &Call<'_>, home: &GameLocation, picked: Vec<String>) -> Result<()> {
        let (user, verb, written) = (call.request.user.id, call.link.verb(), call.written());
        if !written.is_empty() {
            let mut db = self.store.write().await?;
            let mut unsent = db.unsent(home.id, user, &verb).await?;
            unsent.retain(|earlier| earlier.picked != picked);
            unsent.drain(..unsent.len().saturating_sub(MOST_KEPT - 1));
            unsent.push(Unsent { picked, written });
            db.save_unsent(home.id, user, &verb, &unsent).await?;
            db.commit().await?;
        }
        Ok(())
    }

    /// Writes the command, and returns its sender's answer.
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
        let loads_setup = matches!(command, GameCommand::Setup(_));
        let peeked = if let GameCommand::Peek(holder) = command { Some(holder) } else { None };
        let (verb, interaction, now) = (call.link.verb(), call.request.id, self.world.now());
        let done = self.world.rigged(|fixed_rolls| {
            let env = CommandEnv { verb: verb.clone(), interaction, now, fixed_rolls, past };
            access.game.perform(&access.user, command, env)
        })?;
        // Their answer is laid out while the database writes.
        let recording = self.record(db, home, &access.game, &done);
        let (recorded, message) =
            join(recording, async { answer(home, access, &done, peeked) }).await;
        recorded?;
        if loads_setup {
            db.share_picture(home.id, access.game.backdrop()).await?;
        }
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

pub(super) fn answer(
    home: &GameLocation,
    access: &GameAccess,
    done: &AppliedChange,
    peeked: Option<SeatHolder>,
) -> Message {
    let game = &access.game;
    let actor = done.entry.play.as_ref().map(|play| play.actor.clone());
    let actor = actor.unwrap_or_else(|| game.actor(access.user.id));
    // What a dispatch says to its receiver, its writer has just read.
    let seen = done.entry.seen_by(&actor).filter(|n| !n.rings || done.entry.play.is_some());
    let most = if game.stage() == Stage::Ended { 1 } else { usize::MAX };
    let mut told: Vec<Text> = seen.take(most).map(|n| n.text.clone()).collect();
    match (peeked, game.stage()) {
        (Some(holder), _) => panel::peeked(home, game, holder),
        (None, Stage::Playing) => {
            if done.entry.play.is_none() && done.entry.is_public() {
                told.truncate(1);
            }
            let mut message = panel::private(home, access, told, 0);
            let shown = done.entry.seen_by(&actor).filter(|notice| !notice.is_public());
            message.picture = shown.filter_map(|n| n.picture.clone()).last().or(message.picture);
            message
        }
        // In fog the channel does not show how a roster was read.
        (None, Stage::Lobby) if game.fog().is_on() => panel::private(home, access, told, 0),
        (None, _) => panel::private(home, access, told.into_iter().take(1).collect(), 0),
    }
}

/// Parses the game, and loads whatever else the verb needs.
async fn open(
    db: &mut Db,
    row: &GameRow,
    call: &Call<'_>,
    verb: GameVerb,
) -> Result<(GameLocation, GameAccess)> {
    let (home, mut access) = super::access(row, call)?;
    if let GameVerb::Shared(verb) = verb {
        campaign::load_rights(db, &home, &mut access).await?;
        match verb.needs {
            Needs::Nothing => {}
            Needs::RewindPoints => access.rewind_points = db.rewind_points(home.id).await?,
            Needs::SavedArmies => access.saved_armies = armies::all(db, call).await?,
        }
    }
    Ok((home, access))
}

/// Which of their kept texts this form opens with: the latest that was meant for the same.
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
