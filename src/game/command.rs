//! Everything that changes a game goes through [`Game::perform`], and leaves one entry in its log.

use serde_json::Value;
use serde_json::value::RawValue;

use super::history::{Entry, LogExcerpt, Play, Save, Undo};
use super::people::SeatHolder;
use super::{Game, OVER, Paused, Stage, Winner};
use crate::battle::snapshot::FORMAT;
use crate::battle::{Change, Correctable};
use crate::engine::roster::Reading;
use crate::engine::{
    Actor, Audience, Context, Effects, Failure, FixedRolls, Notice, Player, Refusal, Seat, Side,
    Text, User, ensure, refuse,
};

/// This many results push the board out of sight on a phone.
const BURIES_THE_BOARD: u32 = 6;

/// Only a verb's dialogue makes one, after checking the right to it.
#[derive(Clone, Debug, PartialEq)]
pub enum GameCommand {
    Open,
    Join {
        side: Side,
        seats: Vec<Seat>,
    },
    Leave {
        seat: Option<Seat>,
    },
    /// Asks this seat's player for it.
    Request(Seat),
    Answer {
        request: usize,
        agrees: bool,
    },
    Roster(Reading),
    Option {
        name: &'static str,
        value: String,
    },
    /// The armies and the options at once.
    Setup(crate::engine::Setup),
    Ground(super::battlefield::NewGround),
    /// An action of `/map` in the lobby.
    Deploy(Value),
    Start,
    /// An action of the rule system.
    Play(Value),
    Send(Vec<crate::dispatches::Letter>),
    Undo,
    /// A player who was away is to be waited for again.
    Back,
    End(Option<Winner>),
    Appoint {
        user: User,
        neutral: bool,
    },
    Seat {
        seats: Vec<Seat>,
        user: User,
    },
    ActFor(Option<SeatHolder>),
    Skip(Vec<SeatHolder>),
    Set {
        correctable: Correctable,
        value: i32,
    },
    Deadline {
        /// In seconds.
        allowance: Option<i64>,
        skips_the_absent: bool,
    },
    Keeper(Option<Player>),
    Step {
        on: bool,
        time: Option<super::deadlines::StepAllowance>,
    },
    CarryOn,
    Verdict(super::contact::Verdict),
    Pause(bool),
    Peek(SeatHolder),
    Rewind {
        save: Save,
        to: String,
    },
}

/// What a command needs from outside the game.
pub struct CommandEnv<'a> {
    /// As it is typed, without the slash: `cards buy`.
    pub verb: String,
    pub interaction: u64,
    pub now: i64,
    pub fixed_rolls: &'a mut FixedRolls,
    /// What [`Game::needs`] asked for.
    pub past: LogExcerpt,
}

impl<'a> CommandEnv<'a> {
    /// For a command that reads nothing from the log.
    pub fn new(
        verb: impl Into<String>,
        interaction: u64,
        now: i64,
        fixed_rolls: &'a mut FixedRolls,
    ) -> Self {
        Self { verb: verb.into(), interaction, now, fixed_rolls, past: LogExcerpt::default() }
    }
}

/// What there is to store and to announce.
pub struct AppliedChange {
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
    /// The players whose turn has come by it.
    pub called: Vec<Player>,
    /// The players who have just missed their second deadline running.
    pub lapsed: Vec<Player>,
    /// The game has started or ended.
    pub changes_stage: bool,
    /// Whoever asked for it tells the channel, and not its notices.
    pub is_aside: bool,
    /// DMs that the log does not keep, since it has what they say in another form.
    pub calls: Vec<(Player, Notice)>,
}

/// A command that is being performed.
pub(super) struct PendingChange<'a> {
    pub env: CommandEnv<'a>,
    pub effects: Effects,
    /// The battle changed in a way that a rewind can take back.
    pub fought: bool,
    pub play: Option<Play>,
    pub undo: Undo,
    pub follows: Option<u32>,
    pub calls: Vec<(Player, Notice)>,
}

impl PendingChange<'_> {
    pub fn tell(&mut self, text: impl Into<Text>) {
        self.tell_to(Audience::Everyone, text);
    }

    pub fn tell_to(&mut self, audience: Audience, text: impl Into<Text>) -> &mut Notice {
        let place = self.effects.notices.len();
        self.effects.notices.push(Notice::new(audience, text));
        &mut self.effects.notices[place]
    }

    /// Tells what the battle report has in its own form, or has no use for.
    pub fn tell_in_passing(&mut self, text: impl Into<Text>) {
        self.tell_to(Audience::Everyone, text).log_only = true;
    }

    pub fn add(&mut self, effects: Effects) {
        self.effects.notices.extend(effects.notices);
        self.effects.draws.extend(effects.draws);
        self.effects.filed.extend(effects.filed);
        self.effects.barrier |= effects.barrier;
        self.effects.calls_umpire |= effects.calls_umpire;
    }
}

impl Game {
    /// If it fails, this copy of the game must not be saved.
    pub fn perform(
        &mut self,
        user: &User,
        command: GameCommand,
        env: CommandEnv,
    ) -> Result<AppliedChange, Failure> {
        ensure!(self.stage() != Stage::Ended, "{OVER}");
        let by = self.state.people.meet(user);
        let actor = self.actor(user.id);
        let census = self.is_ruling(&actor, &command, &env.verb).then(|| self.census());
        let (briefed, sender) =
            (self.briefed(), matches!(command, GameCommand::Send(_)).then_some(by));
        self.recording(Some(by), env, |game, pending| {
            match command {
                GameCommand::Open => {}
                GameCommand::Join { side, seats } => game.join(by, side, &seats, pending),
                GameCommand::Leave { seat } => game.leave(by, seat, pending),
                GameCommand::Request(seat) => game.request(by, seat, pending),
                GameCommand::Answer { request, agrees } => {
                    game.answer(by, request, agrees, pending)
                }
                GameCommand::Roster(Reading { roster, remarks }) => {
                    game.set_roster(by, roster, pending)?;
                    remarks.into_iter().for_each(|remark| game.tell_sender(by, remark, pending));
                }
                GameCommand::Option { name, value } => game.set_option(by, name, value, pending)?,
                GameCommand::Setup(setup) => game.set_setup(by, setup, pending)?,
                GameCommand::Ground(ground) => game.set_ground(by, ground, pending)?,
                GameCommand::Deploy(action) => {
                    game.deploy(&game.map_actor(user.id), &action, pending)?
                }
                GameCommand::Start => game.start(pending)?,
                GameCommand::Play(action) => game.play(actor, action, pending)?,
                GameCommand::Send(letters) => game.send(by, &actor, letters, pending)?,
                GameCommand::Step { on, time } => game.set_step(by, on, time, pending),
                GameCommand::CarryOn => game.carry_on(pending)?,
                GameCommand::Verdict(verdict) => game.give_verdict(by, &actor, verdict, pending)?,
                GameCommand::Undo => game.undo(by, pending)?,
                GameCommand::Back => game.come_back(by, pending),
                GameCommand::End(winner) => game.end(by, winner, pending)?,
                GameCommand::Appoint { user, neutral } => game.appoint(by, &user, neutral, pending),
                GameCommand::Seat { seats, user } => game.hand_over(by, &seats, &user, pending),
                GameCommand::ActFor(holder) => game.act_for(by, holder, pending),
                GameCommand::Skip(holders) => game.skip(by, &holders, pending)?,
                GameCommand::Set { correctable, value } => {
                    game.correct(by, &correctable, value, pending)?
                }
                GameCommand::Deadline { allowance, skips_the_absent } => {
                    game.set_deadline(by, allowance, skips_the_absent, pending)
                }
                GameCommand::Keeper(keeper) => game.name_keeper(by, keeper, pending),
                GameCommand::Pause(paused) => game.pause(by, paused, pending),
                GameCommand::Peek(holder) => game.peek(by, holder, pending),
                GameCommand::Rewind { save, to } => game.rewind(by, save, &to, pending)?,
            }
            game.hand_out_briefings(&briefed, sender, pending);
            census.iter().for_each(|before| game.ring_the_affected(before, by, pending));
            let person = game.state.people.person_mut(by);
            person.acts += 1;
            person.last_act = Some((pending.env.now, person.rings));
            Ok(())
        })
    }

    /// Something that uses the game's dice and enters its log, but is no part of the battle.
    pub fn aside<T>(
        &mut self,
        user: &User,
        env: CommandEnv,
        happen: impl FnOnce(&mut Context, Player) -> Result<T, Refusal>,
    ) -> Result<(T, AppliedChange), Failure> {
        self.running()?;
        let (by, actor) = (self.state.people.meet(user), self.actor(user.id));
        let mut result = None;
        let done = self.recording(Some(by), env, |game, pending| {
            let (stream, seated) = (&mut game.state.stream, &game.state.people.seated);
            let mut cx = Context::new(stream, pending.env.fixed_rolls, seated, &actor);
            result = Some(happen(&mut cx, by)?);
            let effects = cx.finish();
            pending.add(effects);
            Ok(())
        })?;
        let result = result.ok_or_else(|| Failure::Broken("an aside gave nothing".to_owned()))?;
        Ok((result, AppliedChange { is_aside: true, ..done }))
    }

    /// Refuses unless the battle is open to its players' actions.
    pub fn in_play(&self) -> Result<(), Refusal> {
        self.running()?;
        let paused = self.state.pace.paused == Some(Paused::ByUmpire);
        ensure!(!paused, "The game is paused. Its umpire resumes it with /umpire pause.");
        Ok(())
    }

    fn play(
        &mut self,
        actor: Actor,
        action: Value,
        pending: &mut PendingChange,
    ) -> Result<(), Failure> {
        if !actor.umpire {
            self.in_play()?;
        }
        let was_simultaneous = self.running()?.simultaneous();
        let effects = self.effects_of(&actor, Change::Apply(&actor, &action), pending)?;
        if !(effects.barrier || was_simultaneous || self.running()?.simultaneous()) {
            pending.undo = Undo::Allowed;
        }
        pending.add(effects);
        pending.play = Some(Play { actor, action, format: Some(FORMAT) });
        Ok(())
    }

    pub(super) fn change(
        &mut self,
        by: &Actor,
        change: Change,
        to: &mut PendingChange,
    ) -> Result<(), Failure> {
        self.effects_of(by, change, to).map(|effects| to.add(effects))
    }

    /// Changes the battle, and leaves it to the caller to pass on what that tells.
    pub(super) fn effects_of(
        &mut self,
        by: &Actor,
        change: Change,
        pending: &mut PendingChange,
    ) -> Result<Effects, Failure> {
        let umpire_steps = self.steps();
        let Some(battle) = &mut self.battle else { refuse!("The game has not started.") };
        let (mut stream, seated) = (self.state.stream.clone(), &self.state.people.seated);
        let mut cx = Context::new(&mut stream, pending.env.fixed_rolls, seated, by);
        cx.umpire_steps = umpire_steps;
        battle.change(change, &mut cx)?;
        let effects = cx.finish();
        self.state.stream = stream;
        pending.fought = true;
        Ok(effects)
    }

    /// Runs a command, and does the book-keeping that all commands share.
    pub(super) fn recording(
        &mut self,
        by: Option<Player>,
        env: CommandEnv,
        command: impl FnOnce(&mut Self, &mut PendingChange) -> Result<(), Failure>,
    ) -> Result<AppliedChange, Failure> {
        let (stage, awaited, restorations) =
            (self.stage(), self.awaited(), self.state.history.restorations);
        let turn_before = self.turn();
        let (effects, edition) = (Effects::default(), self.state.board_edition);
        let mut pending = PendingChange {
            env,
            effects,
            fought: false,
            play: None,
            undo: Undo::Barred,
            follows: None,
            calls: Vec::new(),
        };
        let seated = self.fog().is_on().then(|| self.people().seated.clone());
        command(self, &mut pending)?;
        seated.inspect(|before| self.tell_seating(before, &mut pending));
        if pending.fought {
            self.share_out_new_seats(by);
        }

        if pending.effects.calls_umpire {
            self.ring_umpire(by);
        }

        let mut save = None;
        if let Some(battle) = self.battle.as_ref().filter(|_| pending.fought) {
            save = self.state.battle.replace(battle.save()?);
        }
        let PendingChange { env, effects, play, undo, follows, calls, .. } = pending;
        let entry = Entry {
            at: env.now,
            turn: turn_before.or(self.turn()),
            by,
            verb: env.verb,
            play,
            notices: effects.notices,
            draws: effects.draws,
            filed: effects.filed,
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
        let turn = self.turn();
        let new_turn = turn > turn_before && self.state.history.restorations == restorations;
        let called = self.settle(by, env.now);
        let players = called.iter().filter_map(|holder| match holder {
            SeatHolder::Player(player) => Some(*player),
            SeatHolder::Nobody => None,
        });
        Ok(AppliedChange {
            interaction: by.map(|_| env.interaction),
            opens_turn: turn
                .filter(|_| new_turn)
                .and_then(|n| Some((n, self.state.battle.clone()?))),
            hands_over: !called.is_empty(),
            called: players.collect(),
            changes_stage: self.stage() != stage,
            calls,
            ..self.state.history.enter(entry, save, undo)
        })
    }
}
