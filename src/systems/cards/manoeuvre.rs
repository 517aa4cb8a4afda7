//! Moving on a map (rules 25 to 28).

use super::Cards;
use super::command::first_allowed;
use super::cost::{Command, Kind};
use super::field::{Condition, Field, Leader, LeaderId, State, UnitId};
use super::survey::{Survey, declared};
use crate::battle::map::{announce, check_moves, spot_arg};
use crate::battle::{Context, System};
use crate::engine::words::capital;
use crate::engine::{Actor, Arg, Ask, Choice, DialogueStop, EntryId, Refusal, ensure, refuse};
use crate::map::{Arm, Facing, Length, Move, Profile, Route, TooFar};

pub const FACING: Arg = spot_arg("facing", "With a map: the way that it faces afterwards");
pub const TARGET: Arg = Arg::choice("target", "With a map: the enemy unit that it charges");
pub const REACHES: Arg =
    Arg::switch("reaches", "With a map: the charge reaches, whatever is measured");
pub const PACE: Arg = Arg::choice("pace", "With a map: how much of a move the group takes");

/// Only this many of the nearest enemies are tried for a way to charge.
const MOST_TARGETS: usize = 12;

impl Survey<'_> {
    /// Nearest first.
    fn targets(self, unit: UnitId) -> Vec<UnitId> {
        let mut enemies = Vec::from_iter(self.enemies(self.field[unit].side));
        enemies.sort_by_cached_key(|enemy| self.gap(unit.0, enemy.0));
        enemies.truncate(MOST_TARGETS);
        enemies
    }

    /// The way into contact, if one move reaches or the player says that it does.
    fn charge(
        self,
        ask: &Ask,
        unit: UnitId,
        target: UnitId,
        earlier: &[Move],
    ) -> Result<Move, Refusal> {
        let (name, enemy, most) =
            (&self.field[unit].name, &self.field[target].name, self.one_move(unit.0));
        let within = |needed: Length| {
            ensure!(
                ask.draft.number(REACHES.name).map_or(needed <= most, |reaches| reaches != 0),
                "{name} needs {} to reach {enemy}, and has {}. “reaches: yes” overrules the map.",
                self.show(needed),
                self.show(most)
            );
            Ok(())
        };
        // No road doubles a move, so a far enemy needs no search for a way.
        let gap = self.gap(unit.0, target.0);
        if gap.0 / 2 > most.0 {
            within(gap)?;
        }
        let Some(made) = self.map.charge(unit.0, target.0, earlier) else {
            refuse!("{name} has no way into contact with {enemy}.")
        };
        within(made.route.cost).map(|()| made)
    }

    /// The first charge that reaches, or else why the nearest does not.
    pub fn any_charge(self, ask: &Ask, unit: UnitId) -> Result<(UnitId, Move), Refusal> {
        let charge = |target| self.charge(ask, unit, target, &[]).map(|made| (target, made));
        first_allowed(self.targets(unit).into_iter().map(charge))
            .unwrap_or_else(|| refuse!("There is no enemy unit to charge."))
    }

    pub fn ask_charge(self, ask: &mut Ask, unit: UnitId) -> Result<(UnitId, Move), DialogueStop> {
        let choices = self.targets(unit).into_iter().map(|target| {
            let made = self.charge(ask, unit, target, &[]);
            let way = made.as_ref().map(|made| self.show(made.route.cost)).unwrap_or_default();
            Choice::new((target, made.clone()), &self.field[target].name).note(way).unless(made)
        });
        let (choices, name) = (Vec::from_iter(choices), &self.field[unit].name);
        let (target, made) = ask.one(TARGET.name, format!("Whom does {name} charge?"), choices)?;
        Ok((target, made?))
    }

    /// What the first of a charge's moves takes.
    pub fn reach(self, target: Option<UnitId>, moves: &[Move]) -> Option<String> {
        let (enemy, made) = (&self.field.units.find(target?.0)?.name, moves.first()?);
        let (needed, most) = (self.show(made.route.cost), self.show(self.one_move(made.who)));
        let found = format!("{needed} to reach {enemy} (one move is {most})");
        Some(declared(found, made.excess.0 > 0, "in reach"))
    }

    /// Nothing moves if only its formation changes.
    pub fn ask_facing(self, ask: &mut Ask, unit: UnitId) -> Result<Vec<Move>, DialogueStop> {
        let Some(counter) = self.map.counter(unit.0) else { return Ok(Vec::new()) };
        if let Some(typed) = ask.draft.text(FACING.name) {
            return Ok(self.map.plan(&[unit.0], "0 forward", Some(typed), TooFar::Warn)?);
        }
        let ways = Facing::COMPASS.map(|(way, name, _)| Choice::new(Some(way), capital(name)));
        let choices = ways.into_iter().chain([Choice::new(None, "As it is")]);
        let prompt =
            format!("{} faces {}. Which way now?", counter.profile.name, counter.facing.name());
        let route = Route::standing(counter.at);
        let turn = |facing| Move { who: unit.0, route, facing, excess: Length(0) };
        Ok(Vec::from_iter(ask.choose(FACING.name, prompt, choices)?.map(turn)))
    }

    fn slowest_pace(self, units: &[UnitId]) -> Length {
        units.iter().map(|unit| self.one_move(unit.0)).min().unwrap_or_default()
    }

    /// The way that `anchor` faces, at the pace of the slowest.
    pub fn ask_advance(
        self,
        ask: &mut Ask,
        anchor: UnitId,
        units: &[UnitId],
    ) -> Result<Vec<Move>, Refusal> {
        let paces = [(4, "Full"), (3, "Three quarters"), (2, "Half"), (1, "A quarter")];
        let quarters =
            ask.preset(PACE.name, "Pace", paces.map(|(it, label)| Choice::new(it, label)))?;
        let pace = Length(self.slowest_pace(units).0 / 4 * quarters);
        let way = self.map.counter(anchor.0).map_or(Facing::NORTH, |it| it.facing);
        let ids = Vec::from_iter(units.iter().map(|unit| unit.0));
        let moves = self.map.straight_ahead(&ids, way, pace);
        let length = moves.iter().map(|made| made.route.length()).max().unwrap_or_default();
        ask.note(format!("They go {} {}.", self.map.ground().show_move(length), way.name()));
        Ok(moves)
    }

    /// One of the slowest must reach. The others make for their nearest enemies, at its pace.
    /// Gives that unit's target, and its move first.
    pub fn group_charge(self, ask: &Ask, units: &[UnitId]) -> Result<(UnitId, Vec<Move>), Refusal> {
        let pace = self.slowest_pace(units);
        let slowest = units.iter().filter(|unit| self.one_move(unit.0) == pace);
        let charges = slowest.map(|&unit| self.any_charge(ask, unit));
        let best =
            charges.min_by_key(|it| it.as_ref().map_or(Length::ENDLESS, |it| it.1.route.cost));
        let (target, first) =
            best.unwrap_or_else(|| refuse!("No unit of that chain can charge."))?;
        let (pace, leading, mut moves) = (pace.max(first.route.cost), first.who, vec![first]);
        for &unit in units.iter().filter(|unit| unit.0 != leading) {
            let made =
                self.targets(unit).into_iter().find_map(|it| self.map.charge(unit.0, it.0, &moves));
            moves.extend(made.map(|made| self.map.cut_short(made, pace, &moves)));
        }
        Ok((target, moves))
    }

    /// Rule 27: a leader who has moved can still join a unit that he stands beside.
    pub fn may_join(self, leader: LeaderId, unit: UnitId) -> Result<(), Refusal> {
        let (name, joined) = (&self.field[leader].name, &self.field[unit].name);
        ensure!(
            !self.field[leader].phase.rode || self.is_beside(leader, unit),
            "{name} has moved this turn, and is {} from {joined}.",
            self.show(self.gap(leader.0, unit.0))
        );
        Ok(())
    }

    pub fn is_beside(self, leader: LeaderId, unit: UnitId) -> bool {
        self.gap(leader.0, unit.0) <= self.map.ground().base()
    }
}

impl Field {
    /// Rules 27 and 28.
    pub fn may_move(&self, by: &Actor, id: EntryId) -> Result<(), Refusal> {
        // With leaders only, the bot does not know which unit a command was for.
        let is_untracked = !self.tracks_units && self.leaders.find(id).is_none();
        if is_untracked || (by.umpire && by.sees_all) {
            return Ok(());
        }
        if let Some(unit) = self.units.find(id) {
            ensure!(
                unit.phase.compelled || unit.state == State::Broken,
                "{} moves by a command: tap it in your panel, or use /cards command. If your own \
                 rules move it, record what befell it first.",
                unit.name
            );
            return Ok(());
        }
        let leader = self.on_duty(by, LeaderId(id))?;
        ensure!(!leader.phase.rode, "{} moves once a turn, and has done so.", leader.name);
        Ok(())
    }

    pub fn profile(&self, profile: &mut Profile) {
        let leader = self.leaders.find(profile.id);
        if leader.is_some() {
            profile.arm = Arm::Leader;
            // A senior who has units is deployed behind those, to have them in command.
            profile.parent.take_if(|senior| self.units_of(LeaderId(*senior)).next().is_some());
        }
        let state = self.units.find(profile.id).and_then(|unit| match unit.state {
            State::Disordered => Some("disord."),
            State::Broken => Some("broken"),
            State::InOrder | State::Destroyed => None,
        });
        let wound = leader.filter(|it| it.condition == Condition::Wounded).map(|_| "wound");
        let is_with_it = |it: &&Leader| it.attached == Some(UnitId(profile.id));
        let led = self.leaders.iter().find(is_with_it).map(|_| "led");
        profile.badges.splice(0..0, state.or(wound).into_iter().chain(led).map(str::to_owned));
    }
}

impl Cards {
    /// Makes and announces the moves of a command that these units have been given.
    pub(super) fn manoeuvre(
        &self,
        command: Command,
        units: &[UnitId],
        moves: &[Move],
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let Some(map) = self.map(cx).filter(|_| !moves.is_empty()) else { return Ok(()) };
        let is_commanded = |made: &Move| units.contains(&UnitId(made.who));
        ensure!(
            command.kind() == Kind::Manoeuvre && moves.iter().all(is_commanded),
            "Only a unit that is commanded to manoeuvre moves."
        );
        check_moves(&map, moves, TooFar::Warn)?;
        announce(&map, moves).into_iter().for_each(|line| _ = cx.tell(line));
        cx.make(moves)
    }

    /// A move that no command has bought.
    pub(super) fn move_freely(&mut self, moves: &[Move], cx: &mut Context) -> Result<(), Refusal> {
        let mut uncommanded = Vec::new();
        for &Move { who, .. } in moves {
            if self.field.units.find(who).is_some() {
                self.field.units[who].phase.compelled = false;
                uncommanded.push(UnitId(who));
            } else if self.field.leaders.find(who).is_some() {
                self.field.leaders[who].phase.rode = true;
            }
        }
        for line in self.map(cx).iter().flat_map(|map| announce(map, moves)) {
            cx.tell(line);
        }
        if !uncommanded.is_empty() {
            let names = self.field.names(&uncommanded);
            cx.tell(format!("By the host rules, with no command: {names}."));
        }
        cx.make(moves)
    }

    /// Rule 27, before a leader joins a unit.
    pub(super) fn ride_to(
        &mut self,
        id: LeaderId,
        unit: UnitId,
        cx: &Context,
    ) -> Result<Option<String>, Refusal> {
        let map = self.map(cx);
        let Some(survey) = self.field.on(map.as_ref()) else { return Ok(None) };
        survey.may_join(id, unit)?;
        let (gap, is_beside) = (survey.gap(id.0, unit.0), survey.is_beside(id, unit));
        let excess = Length(gap.0 - survey.leaders_move(id).0);
        let excess =
            (excess.0 > 0).then(|| format!(", {} more than the allowance", survey.show(excess)));
        let words =
            format!(" That is a move of {}{}.", survey.show(gap), excess.unwrap_or_default());
        self.field[id].phase.rode |= !is_beside;
        Ok((!is_beside).then_some(words))
    }

    /// Gives a leader who has left a unit a place of his own beside it.
    pub(super) fn step_aside(&self, id: LeaderId, cx: &mut Context) -> Result<(), Refusal> {
        let aside = self
            .map(cx)
            .and_then(|map| map.place(&[id.0], &map.counter(id.0)?.at.to_string(), None).ok());
        aside.map_or(Ok(()), |moves| cx.make(&moves))
    }
}
