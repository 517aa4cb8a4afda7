//! Rallies. They are declared with the units' states, and settled once all of those are in.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::army::{Mobility, Size, Unit};
use super::turn::Phase;
use super::unit::{Morale, Motion, State};
use super::{Action, Orders, View};
use crate::battle::Context;
use crate::engine::{Ask, Choice, DialogueStop, Refusal, Text, ensure, strong, text};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rally {
    pub unit: Unit,
    /// With none, it tries by itself at its rally point.
    pub leader: Option<Unit>,
    /// What the player rolled, unless the referee is to roll.
    pub firm: Option<bool>,
    /// Its player says that the leader is near enough, whatever the map says.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub near: bool,
}

impl Rally {
    /// The unit whose player declared it.
    pub fn by(self) -> Unit {
        self.leader.unwrap_or(self.unit)
    }

    pub fn line(self, view: &View) -> String {
        let unit = view.name(self.unit);
        let attempt = match self.leader {
            Some(leader) => format!("{} tries to rally {unit}", view.name(leader)),
            None => format!("{unit} tries to rally by itself"),
        };
        match self.firm {
            Some(true) => format!("{attempt}: Morale Firm."),
            Some(false) => format!("{attempt}: not firm."),
            None => format!("{attempt}. I roll when everyone has finished."),
        }
    }
}

impl State {
    fn can_lead_a_rally(&self) -> bool {
        !self.is_gone() && self.morale != Morale::Routing
    }
}

impl View {
    fn may_rally_now(&self) -> Result<(), Refusal> {
        self.seated()?;
        ensure!(self.phase == Phase::Movement, "Rallies are tried after movement, before orders.");
        Ok(())
    }

    /// Of a team-mate's unit a player knows only what they see, so they are taken at their word.
    fn may_be_rallied(&self, unit: Unit) -> Result<(), Refusal> {
        let army = &self.army;
        let friendly = |&own: &Unit| army.has(unit) && army[own].side == army[unit].side;
        ensure!(self.mine.iter().any(friendly), "That unit is not on your side.");
        let name = self.name(unit);
        ensure!(army[unit].mobility != Mobility::Vehicle, "Only infantry is rallied, not {name}.");
        if let Ok(state) = self.own(unit) {
            ensure!(!state.is_gone(), "{name} is {}.", state.presence.name());
            ensure!(
                state.is_shaken(),
                "{name} is steady. Record it as falling back or routing first."
            );
        }
        let tried = self.rallies.iter().any(|rally| rally.unit == unit);
        ensure!(!tried, "{name} has had its try for this turn. It may try again in the next.");
        Ok(())
    }

    fn may_lead(&self, leader: Option<Unit>, unit: Unit, near: bool) -> Result<(), Refusal> {
        let Some(leader) = leader else {
            let there = self.own(unit).is_ok_and(|state| state.morale == Morale::AtRallyPoint);
            ensure!(there, "Only a unit of yours at its rally point can try with no leader.");
            return Ok(());
        };
        let (state, army) = (self.own(leader)?, &self.army);
        let commands = army.has_subordinates(leader) && army[leader].side == army[unit].side;
        ensure!(commands, "Only a command unit of its own side can rally it.");
        ensure!(state.can_lead_a_rally(), "{} is in no state to rally anyone.", self.name(leader));
        if near { Ok(()) } else { self.may_reach(leader, unit) }
    }

    fn leaders(&self) -> impl Iterator<Item = Option<Unit>> + '_ {
        self.writers().map(Some).chain([None])
    }
}

pub fn rally(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.may_rally_now()?;
    let near = ask.draft.number("near").is_some_and(|it| it != 0);
    let units: Vec<_> = (view.army.ids())
        .map(|unit| {
            let choice = Choice::new(unit, view.name(unit)).unless(view.may_be_rallied(unit));
            if !choice.offer.is_open() {
                return choice;
            }
            let able = view.leaders().filter(|&leader| view.may_lead(leader, unit, true).is_ok());
            let nearest = able.min_by_key(|leader| leader.map(|it| view.rally_gap(it, unit)));
            let nobody = Refusal::new("You have no commander who can rally it.");
            choice.unless(nearest.ok_or(nobody).and_then(|it| view.may_lead(it, unit, near)))
        })
        .collect();
    if !ask.has("unit") && !units.iter().any(|unit| unit.offer.is_open()) {
        let is_shaken = |unit| view.map.is_some() && view.own(unit).is_ok_and(State::is_shaken);
        let why =
            units.iter().find(|it| is_shaken(it.value)).and_then(|it| it.offer.barred.clone());
        let none = "You have no infantry to rally. Record it as falling back or routing first.";
        return Err(Refusal(why.unwrap_or(none.to_owned())).into());
    }
    let unit = ask.choose("unit", "Rally which routed or retreating unit?", units)?;
    let leaders = view.leaders().map(|leader| {
        let label = leader.map_or("No leader", |leader| view.name(leader));
        let gap =
            leader.and_then(|it| Some(view.map.as_ref()?.ground().show(view.rally_gap(it, unit)?)));
        Choice::new(leader, label)
            .note(gap.unwrap_or_default())
            .unless(view.may_lead(leader, unit, near))
    });
    ask.note(match view.map {
        Some(_) => "A commander who tries writes nothing this turn.",
        None => "A commander must be within 100 m, and writes nothing this turn.",
    });
    let leader = ask.one("leader", format!("Who rallies {}?", view.name(unit)), leaders)?;
    let firm = if view.tables.rally_roll.is_some() {
        ask.confirm(Rally { unit, leader, firm: None, near }.line(view), "Try")?;
        None
    } else {
        let results = [Choice::new(true, "Morale Firm"), Choice::new(false, "Not firm")];
        Some(ask.one("result", "Roll its morale. What is the result?", results)?)
    };
    Ok(Action::Rally(Rally { unit, leader, firm, near }))
}

pub fn call_off(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.may_rally_now()?;
    ensure!(!view.rallies.is_empty(), "You have declared no rally this turn.");
    let units = view.rallies.iter().map(|rally| Choice::new(rally.unit, view.name(rally.unit)));
    Ok(Action::CallOff(ask.one("unit", "Call off which rally?", units)?))
}

impl Orders {
    pub(super) fn declare_rally(
        &mut self,
        view: &View,
        rally: Rally,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        view.may_rally_now()?;
        view.may_be_rallied(rally.unit)?;
        // The distance that counts is measured after the moves.
        view.may_lead(rally.leader, rally.unit, true)?;
        let one_roller = rally.firm.is_some() != self.tables.rally_roll.is_some();
        ensure!(one_roller, "Either you roll for a rally or I do, as the game’s options say.");
        self.rallies.push(rally);
        cx.whisper([self.army.seat_of(rally.by())], rally.line(view));
        Ok(())
    }

    pub(super) fn call_off_rally(
        &mut self,
        view: &View,
        unit: Unit,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        view.may_rally_now()?;
        let theirs = |rally: &Rally| rally.unit == unit && view.runs(rally.by());
        ensure!(self.rallies.iter().any(theirs), "You have declared no such rally.");
        self.rallies.retain(|rally| !theirs(rally));
        cx.whisper(view.seats(), format!("The rally of {} is called off.", view.name(unit)));
        Ok(())
    }

    pub(super) fn settle_rallies(&mut self, cx: &mut Context) {
        let mut rallies = std::mem::take(&mut self.rallies);
        rallies.retain(|rally| match rally.leader {
            Some(leader) => self.states[leader].can_lead_a_rally(),
            None => self.states[rally.unit].morale == Morale::AtRallyPoint,
        });
        rallies.retain(|&rally| self.is_in_reach(rally, cx));
        // A unit has one try, however many came to help: the first in the roster makes it.
        rallies.sort_by_key(|rally| (rally.unit, rally.by()));
        let turn = self.turn;
        for tries in rallies.chunk_by(|a, b| a.unit == b.unit) {
            let [Rally { unit, firm, .. }, ..] = *tries else { continue };
            for leader in tries.iter().filter_map(|rally| rally.leader) {
                self.states[leader].rallied_in = Some(turn);
            }
            let (firm, roll) = self.test_morale(firm, cx);
            let result =
                if firm { "Morale Firm." } else { "Not firm: it may try again next turn." };
            let news = text!["Rallying ", strong(self.army.name(unit)), ". ", roll, result];
            let mut told: Vec<Unit> = tries.iter().map(|rally| rally.by()).collect();
            if self.states[unit].is_shaken() && !self.states[unit].is_gone() {
                told.push(unit);
                if firm {
                    self.rally(unit, cx);
                }
            }
            let seats: BTreeSet<_> = told.into_iter().map(|unit| self.army.seat_of(unit)).collect();
            cx.whisper(seats, news).rings = true;
        }
    }

    fn test_morale(&self, reported: Option<bool>, cx: &mut Context) -> (bool, Text) {
        let roll =
            self.tables.rally_roll.as_ref().map(|check| check.roll(&mut |sides| cx.roll(sides)));
        match roll {
            None => (reported == Some(true), Text::default()),
            Some(Ok(checked)) => (checked.passed, checked.text.and(". ")),
            // Refusing here would stop the turn for everyone, and show that a rally was tried.
            Some(Err(cause)) => (false, text!["The roll failed: ", cause.0, " "]),
        }
    }

    fn rally(&mut self, unit: Unit, cx: &mut Context) {
        let small = self.army[unit].size < Size::COMPANY;
        let parent = self.army[unit].superior.filter(|_| small);
        if parent.is_some() {
            self.detach(unit, unit, cx);
        }
        let (mut parts, keeper) = (self.with_parts(unit), self.army[unit].seat);
        parts.retain(|&part| self.army[part].seat == keeper);
        for part in parts {
            let state = &mut self.states[part];
            (state.morale, state.morale_is_ruled, state.motion) =
                (Morale::Steady, false, Motion::Still);
            (state.rejoining, state.heading_back) = (false, false);
            state.holds.clear();
        }
        let state = &mut self.states[unit];
        (state.rejoining, state.heading_back) = (parent.is_some(), parent.is_some());
    }
}
