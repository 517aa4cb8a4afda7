//! The neutral umpire's part in a turn: the step that waits on them, and what needs judging.

use std::collections::{BTreeMap, BTreeSet};

use super::command::PendingChange;
use super::deadlines::StepAllowance;
use super::umpire::read_allowance;
use super::verbs::SharedVerb;
use super::{Game, GameAccess, GameCommand, Pace, SeatHolder, Stage};
use crate::battle::Change;
use crate::battle::desk::{Matter, UMPIRE_STEP, WITH_THE_UMPIRE};
use crate::engine::words::count;
use crate::engine::{
    Actor, Arg, Ask, Audience, DialogueStop, EntryId, Failure, Notice, Player, Refusal, Shortcut,
    Spec, ensure, strong, text,
};

pub const STEP: SharedVerb = Spec::new(
    "step",
    "The umpire’s step",
    "Have each turn wait on the neutral umpire, or stop that",
)
.args(&[
    Arg::switch("on", "The opposite of now, if not given"),
    Arg::choice("time", "How long it may wait, such as 6 hours; a player’s time, if not given"),
])
.shared(ask_step);

pub const CARRY_ON: SharedVerb =
    Spec::new("carry-on", "Carry on", "Approve whatever is on your desk, and let the turn go on")
        .args(&[Arg::number("turn", "Only if it is still this turn")])
        .shared(ask_carry_on);

fn ask_step(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.umpires()?;
    let game = &access.game;
    ensure!(
        game.may_step(),
        "Only written orders, and your own rules with “turns: together”, have a step for the umpire."
    );
    ensure!(
        game.people().neutral,
        "A turn waits only on a neutral umpire. /umpire appoint names one."
    );
    let time = ask.draft.text("time").map(read_allowance).transpose()?;
    let time = time.map(|seconds| StepAllowance { seconds });
    let on = ask.draft.number("on").map_or(time.is_some() || !game.steps(), |on| on != 0);
    ensure!(
        on != game.steps() || (on && time.is_some()),
        "The umpire’s step is {} already.",
        if on { "on" } else { "off" }
    );
    Ok(GameCommand::Step { on, time: time.or(game.state.pace.step_allowance) })
}

fn ask_carry_on(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.umpires()?;
    access.game.in_play()?;
    let turn = i64::from(access.game.running()?.turn());
    ensure!(access.game.awaits_umpire(), "The turn is not waiting on the umpire just now.");
    ensure!(
        ask.draft.number("turn").is_none_or(|meant| meant == turn),
        "That was for another turn. /umpire desk shows this one."
    );
    Ok(GameCommand::CarryOn)
}

/// How each unit stands, in some form that changes when it does.
pub(super) type Census = BTreeMap<EntryId, String>;

impl Game {
    fn may_step(&self) -> bool {
        self.rules.has_umpire_step(&self.state.setup)
    }

    /// Whether each turn waits on the umpire.
    pub fn steps(&self) -> bool {
        self.people().neutral
            && self.may_step()
            && self.state.setup.option(UMPIRE_STEP.name) == "on"
    }

    pub fn awaits_umpire(&self) -> bool {
        self.running().is_ok_and(|battle| battle.awaits_umpire())
    }

    /// The umpire, while the turn waits on them.
    pub(super) fn stepping_umpire(&self) -> Option<SeatHolder> {
        self.awaits_umpire().then_some(SeatHolder::Player(self.people().umpire))
    }

    /// The button that turns the step on, where it is off and could be on.
    pub fn step_offer(&self) -> Option<Shortcut> {
        let offer = Shortcut::new("Wait for the umpire each turn", "umpire step").with("on", "yes");
        (self.people().neutral && self.may_step() && !self.steps()).then_some(offer)
    }

    pub(super) fn set_step(
        &mut self,
        by: Player,
        on: bool,
        time: Option<StepAllowance>,
        pending: &mut PendingChange,
    ) {
        let value = if on { "on" } else { "off" };
        self.state.setup.options.insert(UMPIRE_STEP.name.to_owned(), value.to_owned());
        self.state.pace.step_allowance = time;
        if self.awaits_umpire() {
            self.restart_clocks();
        }
        pending.tell(match (on, self.state.pace.umpires_allowance().map(Pace::spell)) {
            (false, _) => text![by, ", as umpire, lets turns go on without waiting."],
            (true, None) => text![by, " has each turn wait on the umpire."],
            (true, Some(time)) => {
                text![by, format!(" has each turn wait on the umpire, for up to {time}.")]
            }
        });
    }

    pub(super) fn carry_on(&mut self, pending: &mut PendingChange) -> Result<(), Failure> {
        self.change(&Actor::default(), Change::CarryOn, pending)
    }

    /// What needs judging, the most pressing first. Only the neutral umpire may see it.
    pub fn desk(&self) -> Vec<Matter> {
        let Ok(battle) = self.running() else { return Vec::new() };
        let people = self.people();
        let questions = battle.dispatches().questions(self.forces());
        let questions = questions.map(|it| Matter::new("Questions", it.text, it.buttons));
        let absent = people.players().into_iter().filter(|&it| people.person(it).missed > 0);
        let absent = absent.map(|player| {
            let missed = count(people.person(player).missed, "deadline");
            let replace = Shortcut::new("Replace", "umpire seat");
            let line = text![strong(people.name(player)), format!(" has missed {missed} running.")];
            Matter::new("Missed deadlines", line, [replace.with("commander", people.name(player))])
        });
        self.contacts()
            .into_iter()
            .chain(questions)
            .chain(battle.desk(self.steps()))
            .chain(absent)
            .collect()
    }

    /// Has the neutral umpire's desk posted afresh, unless it was they who acted.
    pub(super) fn ring_umpire(&mut self, by: Option<Player>) {
        let people = &mut self.state.people;
        if people.neutral && by != Some(people.umpire) && self.state.stage == Stage::Playing {
            people.person_mut(people.umpire).rings += 1;
        }
    }

    /// Refuses a verb while the turn is with the umpire or the game is paused, unless an umpire
    /// uses it to put things right.
    pub fn open_to(&self, actor: &Actor, verb: &str) -> Result<(), Refusal> {
        ensure!(actor.sees_all || !self.awaits_umpire(), "{WITH_THE_UMPIRE}");
        match actor.umpire && (actor.sees_all || is_bookkeeping(verb)) {
            true => self.running().map(drop),
            false => self.in_play(),
        }
    }

    /// Whether the umpire changes units by it, and not as a player does.
    pub(super) fn is_ruling(&self, actor: &Actor, command: &GameCommand, verb: &str) -> bool {
        match command {
            GameCommand::Set { .. } | GameCommand::Verdict(_) => true,
            GameCommand::Play(_) => {
                actor.sees_all
                    || (actor.umpire && (verb.starts_with("army") || verb == "map place"))
            }
            _ => false,
        }
    }

    pub(super) fn census(&self) -> Census {
        let Some(battle) = self.battle() else { return Census::new() };
        let (forces, umpire) = (self.forces(), Actor::all_seeing());
        let mut figures: BTreeMap<_, Vec<i32>> = BTreeMap::new();
        for figure in battle.correctables() {
            figures.entry((figure.who, figure.side)).or_default().push(figure.value);
        }
        let describe = |id: EntryId| {
            // In fog two sides can have the same name.
            let sides = [None, Some(forces[id].side)];
            let figures = sides.map(|side| figures.get(&(forces.name(id).to_owned(), side)));
            let place = (&forces[id].name, forces.superior(id), forces.presence(id));
            let counter =
                battle.positions().and_then(|it| it.counters.get(&id)).map(|it| (it.at, it.facing));
            format!("{:?}", (place, counter, battle.standing(id, &umpire), figures))
        };
        forces.listed().map(|id| (id, describe(id))).collect()
    }

    /// Rings each player a unit of whose the umpire has changed, with what they may read of it.
    pub(super) fn ring_the_affected(&self, before: &Census, by: Player, to: &mut PendingChange) {
        let (forces, people) = (self.forces(), self.people());
        let mut changed: BTreeMap<Player, BTreeSet<EntryId>> = BTreeMap::new();
        for (id, _) in self.census().into_iter().filter(|(id, now)| before.get(id) != Some(now)) {
            let player = people.seated.get(&forces.seat_of(id)).filter(|&&it| it != by);
            player
                .into_iter()
                .for_each(|&player| _ = changed.entry(player).or_default().insert(id));
        }
        for (player, units) in changed {
            let reader = self.holder_actor(SeatHolder::Player(player));
            let told =
                to.effects.notices.iter().filter(|it| !it.rings && it.audience.includes(&reader));
            let heading = text!["The umpire has changed ", strong(forces.names(units)), "."];
            let text =
                told.take(MOST_QUOTED).fold(heading, |all, it| all.and("\n").and(it.text.clone()));
            to.calls.push((player, Notice::new(Audience::Seats(Vec::new()), text)));
        }
    }
}

/// Lines of the umpire's action that a player's DM repeats.
const MOST_QUOTED: usize = 8;

/// An umpire who plays must not get on with their own turn meanwhile.
fn is_bookkeeping(verb: &str) -> bool {
    ["record", "place", "add", "arrive", "transfer", "rename"].contains(&verb)
}
