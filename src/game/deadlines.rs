//! Who is being waited for, and until when.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::absence::MISSES;
use super::command::PendingChange;
use super::people::SeatHolder;
use super::{AppliedChange, CommandEnv, Game};
use crate::battle::{Change, Wait};
use crate::engine::words::count;
use crate::engine::{Actor, Arg, ArgKind, Failure, Player, Seat, text};

pub const PACE: Arg = Arg::new(
    "pace",
    "Live, if not given",
    ArgKind::Fixed(&[("live", "live · no deadlines"), ("post", "post · a day for each move")]),
);

const DAY: i64 = 24 * 60 * 60;
/// The reminder comes when one part in this many of the time is left.
const REMINDER_SHARE: i64 = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pace {
    /// The seconds that each awaited player has. A live game has no deadlines.
    pub allowance: Option<i64>,
    pub paused: Option<Paused>,
    /// See [`Game::is_away`]. A game stored in format 1 goes on waiting for everybody.
    #[serde(default)]
    pub skips_the_absent: bool,
    /// The same for the umpire's step, if it has been given its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step_allowance: Option<StepAllowance>,
    /// The battle's moment that `waits` belong to.
    moment: String,
    /// That moment is the umpire's step.
    #[serde(default)]
    is_step: bool,
    waits: Vec<Waiting>,
    /// Time-outs since anybody was seen to act.
    unanswered: u32,
    /// The seconds that each player had left when they last acted, which an undo gives back.
    #[serde(default)]
    time_left: BTreeMap<Player, i64>,
    /// The undos and rewinds that `waits` know of.
    #[serde(default)]
    restorations: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepAllowance {
    pub seconds: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Paused {
    ByUmpire,
    /// Only the clocks are stopped, and any move starts them again.
    Idle,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Waiting {
    holder: SeatHolder,
    clock: Option<Clock>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Clock {
    /// Any outage until then cost the player nothing, or has been made good.
    since: i64,
    due: i64,
    reminded: bool,
}

/// A time in which the bot could not be reached.
#[derive(Clone, Copy, Debug)]
pub struct Outage {
    pub from: i64,
    pub to: i64,
}

impl Pace {
    pub fn post() -> Self {
        Self::allowing(Some(DAY))
    }

    pub fn allowing(allowance: Option<i64>) -> Self {
        Self { allowance, skips_the_absent: true, ..Self::default() }
    }

    /// `24 hours`, `3 days`, `90 minutes`.
    pub fn spell(seconds: i64) -> String {
        match seconds {
            _ if seconds % DAY == 0 && seconds > DAY => count(seconds / DAY, "day"),
            _ if seconds % 3600 == 0 => count(seconds / 3600, "hour"),
            _ => count(seconds / 60, "minute"),
        }
    }

    /// When the next reminder or default falls.
    pub fn next_event(&self) -> Option<i64> {
        let clocks = self.waits.iter().filter_map(|wait| wait.clock);
        clocks.map(|clock| if clock.reminded { clock.due } else { self.reminder(clock) }).min()
    }

    pub fn deadline(&self, holder: SeatHolder) -> Option<i64> {
        Some(self.waits.iter().find(|wait| wait.holder == holder)?.clock?.due)
    }

    pub fn awaits(&self, player: Player) -> bool {
        self.waits.iter().any(|wait| wait.holder == SeatHolder::Player(player))
    }

    pub fn umpires_allowance(&self) -> Option<i64> {
        self.step_allowance.map_or(self.allowance, |own| own.seconds)
    }

    /// That of whoever is awaited just now.
    fn allowance_now(&self) -> Option<i64> {
        if self.is_step { self.umpires_allowance() } else { self.allowance }
    }

    fn reminder(&self, clock: Clock) -> i64 {
        clock.due - self.allowance_now().unwrap_or_default() / REMINDER_SHARE
    }
}

impl Game {
    pub fn awaited(&self) -> Vec<Wait> {
        self.running().map(|battle| battle.awaited()).unwrap_or_default()
    }

    /// Gives back the time that outages took. Doing it twice gives nothing more.
    pub fn make_good(&mut self, outages: &[Outage]) {
        for clock in self.state.pace.waits.iter_mut().flat_map(|wait| &mut wait.clock) {
            for outage in outages {
                if clock.since < outage.to {
                    clock.due += outage.to - outage.from.max(clock.since);
                    clock.since = outage.to;
                }
            }
        }
    }

    /// A wait that began after `now` was timed by a clock that was ahead. It keeps its length.
    pub fn follow_clock_back(&mut self, now: i64) {
        for clock in self.state.pace.waits.iter_mut().flat_map(|wait| &mut wait.clock) {
            let ahead = (clock.since - now).max(0);
            (clock.since, clock.due) = (clock.since - ahead, clock.due - ahead);
        }
    }

    /// The players to remind now, with their deadlines. Each is named once.
    pub fn take_reminders(&mut self, now: i64) -> Vec<(Player, i64)> {
        let pace = self.state.pace.clone();
        let mut reminders = Vec::new();
        for Waiting { holder, clock } in &mut self.state.pace.waits {
            let Some(clock) = clock.as_mut().filter(|clock| !clock.reminded) else { continue };
            clock.reminded = pace.reminder(*clock) <= now;
            if let (SeatHolder::Player(player), true) = (holder, clock.reminded && now < clock.due)
            {
                reminders.push((*player, clock.due));
            }
        }
        reminders
    }

    /// Plays the default for everyone who is late, if anybody is.
    pub fn time_out(&mut self, env: CommandEnv) -> Result<Option<AppliedChange>, Failure> {
        let is_late = |wait: &&Waiting| wait.clock.is_some_and(|clock| clock.due <= env.now);
        let late: Vec<SeatHolder> =
            self.state.pace.waits.iter().filter(is_late).map(|wait| wait.holder).collect();
        if late.is_empty() {
            return Ok(None);
        }
        let mut lapsed = Vec::new();
        let done = self.recording(None, env, |game, pending| {
            game.tell_lateness(&late, pending);
            let away = game.people().players().into_iter().filter(|&it| game.is_away(it));
            let absent = Vec::from_iter(away.map(SeatHolder::Player).chain(late.iter().copied()));
            game.play_defaults(&absent, pending)?;
            lapsed = game.count_misses(&late);
            let people = &game.state.people;
            let mut bound = people.players();
            bound.retain(|&player| Some(player) != people.keeper);
            let pace = &mut game.state.pace;
            pace.unanswered += 1;
            // Whoever leaves all to standing instructions never misses a deadline.
            let deserted = pace.unanswered >= 2 * MISSES * bound.len() as u32;
            if deserted || bound.iter().all(|&it| people.person(it).missed >= MISSES) {
                pace.paused = Some(Paused::Idle);
                pending.tell("Nobody is playing, so the game pauses. Any move resumes it.");
            }
            for &player in lapsed.iter().filter(|&&player| game.is_away(player)) {
                game.offer_seats(player, pending);
            }
            Ok(())
        })?;
        Ok(Some(AppliedChange { lapsed, ..done }))
    }

    /// Stops the clocks of a game whose default cannot be played, so that it is not tried for ever.
    pub fn stall(&mut self, env: CommandEnv) -> Result<AppliedChange, Failure> {
        self.recording(None, env, |game, pending| {
            game.state.pace.paused = Some(Paused::Idle);
            pending
                .tell("Time ran out, but no default could be played. Any move resumes the game.");
            Ok(())
        })
    }

    /// Answers what these people are being asked, and goes on while the turn waits on them alone:
    /// one absence should not cost a day for each step.
    pub(super) fn play_defaults(
        &mut self,
        absent: &[SeatHolder],
        pending: &mut PendingChange,
    ) -> Result<(), Failure> {
        if self.stepping_umpire().is_some_and(|umpire| absent.contains(&umpire)) {
            return self.carry_on(pending);
        }
        pending.effects.calls_umpire = true;
        let (turn, moment) = (self.running()?.turn(), self.running()?.moment());
        let mut answered = BTreeSet::new();
        loop {
            let battle = self.running()?;
            let awaited = battle.awaited();
            let is_absent = |wait: &Wait| absent.contains(&self.people().holder(wait.seat));
            let goes_on = battle.moment() == moment
                || (battle.turn() == turn && awaited.iter().all(is_absent));
            let Some(seat) = awaited.iter().find(|wait| goes_on && is_absent(wait)).map(|w| w.seat)
            else {
                self.state.pace.waits.retain(|wait| !absent.contains(&wait.holder));
                return Ok(());
            };
            if !answered.insert((battle.moment(), seat)) {
                return Err(Failure::Broken("a default left its question open".to_owned()));
            }
            self.change(&Actor::seated([seat]), Change::TimeOut(seat), pending)?;
        }
    }

    /// Brings the waits into line with the battle. Returns who but `by` is newly awaited.
    pub(super) fn settle(&mut self, by: Option<Player>, now: i64) -> Vec<SeatHolder> {
        let moment = self.running().map(|battle| battle.moment()).unwrap_or_default();
        let mut holders: BTreeSet<SeatHolder> =
            self.awaited().iter().map(|wait| self.people().holder(wait.seat)).collect();
        let away = Vec::from_iter(holders.iter().copied().filter(|&it| self.holds_and_is_away(it)));
        holders.extend(self.stepping_umpire());
        self.state.pace.is_step = self.awaits_umpire();
        let (people, pace) = (&mut self.state.people, &mut self.state.pace);
        let same_question = std::mem::replace(&mut pace.moment, moment) == pace.moment;
        let earlier = std::mem::take(&mut pace.waits);
        people.acting_for = people.acting_for.filter(|holder| holders.contains(holder));

        let restorations = self.state.history.restorations;
        let undone = std::mem::replace(&mut pace.restorations, restorations) != restorations;
        let own = earlier.iter().find(|wait| Some(wait.holder) == by.map(SeatHolder::Player));
        if let Some((by, clock)) = by.zip(own.and_then(|wait| wait.clock)).filter(|_| !undone) {
            pace.time_left.insert(by, clock.due - now);
        }

        let mut called = Vec::new();
        for holder in holders {
            if away.contains(&holder) {
                let clock = Some(Clock { since: now, due: now, reminded: true });
                pace.waits.push(Waiting { holder, clock });
                continue;
            }
            let earlier = earlier.iter().find(|wait| same_question && wait.holder == holder);
            if earlier.is_none() && by.map(SeatHolder::Player) != Some(holder) {
                called.push(holder);
                if let SeatHolder::Player(player) = holder {
                    people.person_mut(player).rings += 1;
                }
            }
            let bound =
                pace.paused.is_none() && people.keeper.map(SeatHolder::Player) != Some(holder);
            let clock = pace.allowance_now().filter(|_| bound).map(|allowance| {
                let undoer = by.filter(|&by| undone && holder == SeatHolder::Player(by));
                let left = undoer.and_then(|by| pace.time_left.get(&by).copied());
                let fresh =
                    Clock { since: now, due: now + left.unwrap_or(allowance), reminded: false };
                earlier.and_then(|wait| wait.clock).unwrap_or(fresh)
            });
            pace.waits.push(Waiting { holder, clock });
        }
        called
    }

    /// Everyone awaited gets the whole allowance again.
    pub(super) fn restart_clocks(&mut self) {
        self.state.pace.waits.iter_mut().for_each(|wait| wait.clock = None);
        self.state.pace.time_left.clear();
    }

    /// Makes the earliest deadline of these seats that of their next holder. Call it before they move.
    pub(super) fn pass_deadline(&mut self, seats: &[Seat], to: SeatHolder) {
        let awaited = self.awaited().into_iter().filter(|wait| seats.contains(&wait.seat));
        let holders: Vec<_> =
            awaited.map(|wait| self.people().holder(wait.seat)).chain([to]).collect();
        let waits = &mut self.state.pace.waits;
        let clocks =
            waits.iter().filter(|it| holders.contains(&it.holder)).filter_map(|it| it.clock);
        if let clock @ Some(_) = clocks.min_by_key(|clock| clock.due) {
            waits.retain(|wait| wait.holder != to);
            waits.push(Waiting { holder: to, clock });
        }
    }

    /// Somebody has been seen to act. A move also wakes a game that paused itself.
    pub(super) fn note_presence(&mut self, player: Player, moved: bool) {
        if self.is_away(player) {
            let own = self.state.pace.waits.iter_mut();
            own.filter(|it| it.holder == SeatHolder::Player(player)).for_each(|it| it.clock = None);
        }
        self.state.people.person_mut(player).missed = 0;
        self.state.pace.unanswered = 0;
        if self.state.pace.paused.take_if(|paused| moved && *paused == Paused::Idle).is_some() {
            // Everyone was gone, so the first to return must not find the others played for.
            self.forgive_misses();
        }
    }

    fn forgive_misses(&mut self) {
        for player in self.people().players() {
            self.state.people.person_mut(player).missed = 0;
        }
    }

    pub(super) fn set_deadline(
        &mut self,
        by: Player,
        allowance: Option<i64>,
        skips_the_absent: bool,
        pending: &mut PendingChange,
    ) {
        self.state.pace.allowance = allowance;
        self.restart_clocks();
        pending.tell(match allowance.map(Pace::spell) {
            Some(time) => text![by, format!(", as umpire, gives whoever is awaited {time}.")],
            None => text![by, ", as umpire, lifts all deadlines."],
        });
        if std::mem::replace(&mut self.state.pace.skips_the_absent, skips_the_absent)
            != skips_the_absent
        {
            pending.tell(match skips_the_absent {
                true => "After two misses running, a player’s defaults are played at once.",
                false => "A player is waited for, however many deadlines they miss.",
            });
        }
    }

    pub(super) fn name_keeper(
        &mut self,
        by: Player,
        keeper: Option<Player>,
        pending: &mut PendingChange,
    ) {
        self.state.people.keeper = keeper;
        pending.tell(match keeper {
            Some(keeper) => {
                text![by, ", as umpire, names ", keeper, " table-keeper, free of deadlines."]
            }
            None => text![by, ", as umpire, says that nobody keeps the table."],
        });
    }

    pub(super) fn pause(&mut self, by: Player, paused: bool, pending: &mut PendingChange) {
        self.state.pace.paused = paused.then_some(Paused::ByUmpire);
        self.forgive_misses();
        if !paused {
            // Whoever is awaited is rung again.
            self.state.pace.waits.clear();
        }
        let verb = if paused { "pauses" } else { "resumes" };
        pending.tell(text![by, format!(", as umpire, {verb} the game.")]);
    }
}
