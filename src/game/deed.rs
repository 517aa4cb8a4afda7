//! Everything that changes a game goes through [`Game::perform`], and leaves one entry in its log.

use serde_json::Value;
use serde_json::value::RawValue;

use super::history::{Entry, Past, Play, Save, Undo};
use super::people::Holder;
use super::{Game, OVER, Paused, Stage};
use crate::engine::rules::{Change, Failure};
use crate::engine::{
    Actor, Audience, Context, Figure, Notice, Outcome, Player, Refusal, Rig, Roster, Seat, Side,
    Text, User, ensure, refuse,
};

/// This many results push the board out of sight on a phone.
const BURIES_THE_BOARD: u32 = 6;

/// Only a verb's dialogue makes one, after checking the right to it.
#[derive(Clone, Debug, PartialEq)]
pub enum Deed {
    Open,
    Join {
        side: Side,
        seats: Vec<Seat>,
    },
    Leave {
        seat: Option<Seat>,
    },
    Roster(Roster),
    Option {
        name: &'static str,
        value: String,
    },
    Start,
    /// An action of the rule system.
    Play(Value),
    Undo,
    End,
    Appoint {
        user: User,
        neutral: bool,
    },
    Seat {
        seats: Vec<Seat>,
        user: User,
    },
    ActFor(Option<Holder>),
    Skip(Vec<Holder>),
    Set {
        figure: Figure,
        value: i32,
    },
    /// In seconds.
    Deadline(Option<i64>),
    Keeper(Option<Player>),
    Pause(bool),
    Peek(Holder),
    Rewind {
        save: Save,
        to: String,
    },
}

/// What the world brings to a deed.
pub struct Occasion<'a> {
    /// As it is typed, without the slash: `cards buy`.
    pub verb: String,
    pub interaction: u64,
    pub now: i64,
    pub rig: &'a mut Rig,
    /// What [`Game::needs`] asked for.
    pub past: Past,
}

impl<'a> Occasion<'a> {
    /// For a deed that needs no past.
    pub fn new(verb: impl Into<String>, interaction: u64, now: i64, rig: &'a mut Rig) -> Self {
        Self { verb: verb.into(), interaction, now, rig, past: Past::default() }
    }
}

/// What there is to store and to announce.
pub struct Done {
    pub number: u32,
    /// None if nobody asked for it.
    pub interaction: Option<u64>,
    pub entry: Entry,
    /// The battle as it was, if this entry can be undone or rewound.
    pub save: Option<Box<RawValue>>,
    /// The turn that it began, and the battle as that turn found it, which is kept for good.
    pub opens_turn: Option<(u32, Box<RawValue>)>,
    /// The saves of these entries are no longer needed.
    pub expired: Option<(u32, u32)>,
    /// Somebody new is awaited.
    pub hands_over: bool,
    /// The game has started or ended.
    pub changes_stage: bool,
    /// Whoever asked for it tells the channel, and not its notices.
    pub is_aside: bool,
}

/// A deed under way.
pub(super) struct Doing<'a> {
    pub occasion: Occasion<'a>,
    pub outcome: Outcome,
    /// The battle changed in a way that a rewind can take back.
    pub fought: bool,
    pub play: Option<Play>,
    pub undo: Undo,
    pub follows: Option<u32>,
}

impl Doing<'_> {
    pub fn tell(&mut self, text: impl Into<Text>) {
        self.outcome.notices.push(Notice::new(Audience::Everyone, text));
    }

    pub fn add(&mut self, outcome: Outcome) {
        self.outcome.notices.extend(outcome.notices);
        self.outcome.draws.extend(outcome.draws);
        self.outcome.filed.extend(outcome.filed);
        self.outcome.barrier |= outcome.barrier;
    }
}

impl Game {
    /// If it fails, this copy of the game must not be saved.
    pub fn perform(
        &mut self,
        user: &User,
        deed: Deed,
        occasion: Occasion,
    ) -> Result<Done, Failure> {
        ensure!(self.stage() != Stage::Ended, "{OVER}");
        let by = self.state.people.meet(user);
        let actor = self.actor(user.id);
        self.recording(Some(by), occasion, |game, doing| {
            match deed {
                Deed::Open => {}
                Deed::Join { side, seats } => game.join(by, side, &seats, doing),
                Deed::Leave { seat } => game.leave(by, seat, doing),
                Deed::Roster(roster) => game.set_roster(by, roster, doing)?,
                Deed::Option { name, value } => game.set_option(by, name, value, doing)?,
                Deed::Start => game.start(doing)?,
                Deed::Play(action) => game.play(actor, action, doing)?,
                Deed::Undo => game.undo(by, doing)?,
                Deed::End => game.end(by, doing)?,
                Deed::Appoint { user, neutral } => game.appoint(by, &user, neutral, doing),
                Deed::Seat { seats, user } => game.hand_over(by, &seats, &user, doing),
                Deed::ActFor(holder) => game.act_for(by, holder, doing),
                Deed::Skip(holders) => game.skip(by, &holders, doing)?,
                Deed::Set { figure, value } => game.correct(by, &figure, value, doing)?,
                Deed::Deadline(allowance) => game.set_deadline(by, allowance, doing),
                Deed::Keeper(keeper) => game.name_keeper(by, keeper, doing),
                Deed::Pause(paused) => game.pause(by, paused, doing),
                Deed::Peek(holder) => game.peek(by, holder, doing),
                Deed::Rewind { save, to } => game.rewind(by, save, &to, doing)?,
            }
            game.state.people.person_mut(by).acts += 1;
            Ok(())
        })
    }

    /// Something that uses the game's dice and enters its log, but is no part of the battle.
    pub fn aside<T>(
        &mut self,
        user: &User,
        occasion: Occasion,
        happen: impl FnOnce(&mut Context, Player) -> Result<T, Refusal>,
    ) -> Result<(T, Done), Failure> {
        self.running()?;
        let (by, actor) = (self.state.people.meet(user), self.actor(user.id));
        let mut result = None;
        let done = self.recording(Some(by), occasion, |game, doing| {
            let (stream, seated) = (&mut game.state.stream, &game.state.people.seated);
            let mut cx = Context::new(stream, doing.occasion.rig, seated, &actor);
            result = Some(happen(&mut cx, by)?);
            let outcome = cx.finish();
            doing.add(outcome);
            Ok(())
        })?;
        let result = result.ok_or_else(|| Failure::Broken("an aside gave nothing".to_owned()))?;
        Ok((result, Done { is_aside: true, ..done }))
    }

    /// Refuses unless the battle is open to its players' actions.
    pub fn in_play(&self) -> Result<(), Refusal> {
        self.running()?;
        let paused = self.state.pace.paused == Some(Paused::ByUmpire);
        ensure!(!paused, "The game is paused. Its umpire resumes it with /umpire pause.");
        Ok(())
    }

    fn play(&mut self, actor: Actor, action: Value, doing: &mut Doing) -> Result<(), Failure> {
        self.in_play()?;
        let was_simultaneous = self.running()?.simultaneous();
        let outcome = self.change(&actor, Change::Apply(&actor, &action), doing)?;
        if !(outcome.barrier || was_simultaneous || self.running()?.simultaneous()) {
            doing.undo = Undo::Allowed;
        }
        doing.add(outcome);
        doing.play = Some(Play { actor, action });
        Ok(())
    }

    pub(super) fn change(
        &mut self,
        by: &Actor,
        change: Change,
        doing: &mut Doing,
    ) -> Result<Outcome, Failure> {
        let Some(battle) = &mut self.battle else { refuse!("The game has not started.") };
        let (mut stream, seated) = (self.state.stream.clone(), &self.state.people.seated);
        let mut cx = Context::new(&mut stream, doing.occasion.rig, seated, by);
        battle.change(change, &mut cx)?;
        let outcome = cx.finish();
        self.state.stream = stream;
        doing.fought = true;
        Ok(outcome)
    }

    /// Runs a deed, and does the book-keeping that all deeds share.
    pub(super) fn recording(
        &mut self,
        by: Option<Player>,
        occasion: Occasion,
        deed: impl FnOnce(&mut Self, &mut Doing) -> Result<(), Failure>,
    ) -> Result<Done, Failure> {
        let (stage, awaited, restorations) =
            (self.stage(), self.awaited(), self.state.history.restorations);
        let turn_before = self.battle().map(|battle| battle.turn());
        let (outcome, edition) = (Outcome::default(), self.state.board_edition);
        let mut doing = Doing {
            occasion,
            outcome,
            fought: false,
            play: None,
            undo: Undo::Barred,
            follows: None,
        };
        deed(self, &mut doing)?;

        let mut save = None;
        if let Some(battle) = self.battle.as_ref().filter(|_| doing.fought) {
            save = self.state.battle.replace(battle.save()?);
        }
        let Doing { occasion, outcome, play, undo, follows, .. } = doing;
        let entry = Entry {
            at: occasion.now,
            turn: turn_before.or(self.battle().map(|battle| battle.turn())),
            by,
            verb: occasion.verb,
            play,
            notices: outcome.notices,
            draws: outcome.draws,
            filed: outcome.filed,
            follows,
        };
        if entry.is_public() && self.state.board_edition == edition {
            self.state.board_buried += 1;
            if self.state.board_buried >= BURIES_THE_BOARD {
                self.recall_board();
            }
        }
        // A quiet action must not show in the clocks either.
        if let Some(by) = by.filter(|_| entry.is_public() || self.awaited() != awaited) {
            self.note_presence(by, entry.play.is_some());
        }
        let turn = self.battle().map(|battle| battle.turn());
        let new_turn = turn > turn_before && self.state.history.restorations == restorations;
        Ok(Done {
            interaction: by.map(|_| occasion.interaction),
            opens_turn: turn
                .filter(|_| new_turn)
                .and_then(|n| Some((n, self.state.battle.clone()?))),
            hands_over: self.settle(by, occasion.now),
            changes_stage: self.stage() != stage,
            ..self.state.history.enter(entry, save, undo)
        })
    }
}
