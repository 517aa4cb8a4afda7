//! After movement: recording what has changed on the table.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use serde::{Deserialize, Serialize};

use super::army::{Mobility, Unit};
use super::turn::Phase;
use super::unit::{Morale, Motion, Presence, State};
use super::{Action, Orders, View};
use crate::battle::Context;
use crate::engine::ask::{Answer, find_all};
use crate::engine::{Ask, Choice, DialogueStop, Refusal, Set, ensure, refuse};

/// Past this many units, a button for each would crowd a phone.
const MOST_BUTTONS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    Motion(Motion),
    Morale(Morale),
    CommanderLost(bool),
    LedBy(Option<Unit>),
    InPosition,
    Gone(Presence),
}

/// `None` is "led in person", whose officer is asked for next.
const FACTS: [(Option<Fact>, &str); 14] = [
    (Some(Fact::Motion(Motion::Moving)), "Moving"),
    (Some(Fact::Motion(Motion::Still)), "Still"),
    (Some(Fact::Motion(Motion::Dismounted)), "Dismounted and moving"),
    (Some(Fact::Morale(Morale::FallingBack)), "Falling back"),
    (Some(Fact::Morale(Morale::AtRallyPoint)), "At rally point"),
    (Some(Fact::Morale(Morale::Routing)), "Routing"),
    (Some(Fact::Morale(Morale::Steady)), "Steady"),
    (Some(Fact::CommanderLost(true)), "Commander lost"),
    (Some(Fact::CommanderLost(false)), "Commander restored"),
    (None, "Led in person"),
    (Some(Fact::LedBy(None)), "No longer led"),
    (Some(Fact::InPosition), "In position to rejoin"),
    (Some(Fact::Gone(Presence::Destroyed)), "Destroyed"),
    (Some(Fact::Gone(Presence::OffTheBoard)), "Off the board"),
];

impl Fact {
    fn phrase(self, view: &View) -> String {
        match self {
            Fact::Motion(motion) => motion.name().to_owned(),
            Fact::Morale(morale) => morale.name().to_owned(),
            Fact::CommanderLost(true) => "without its commander".to_owned(),
            Fact::CommanderLost(false) => "under its commander".to_owned(),
            Fact::LedBy(Some(officer)) => format!("led in person by {}", view.name(officer)),
            Fact::LedBy(None) => "not led in person".to_owned(),
            Fact::InPosition => "in position to rejoin".to_owned(),
            Fact::Gone(presence) => presence.name().to_owned(),
        }
    }

    fn holds_of(self, state: &State) -> bool {
        match self {
            Fact::Motion(motion) => state.motion == motion,
            Fact::Morale(morale) => state.morale == morale,
            Fact::CommanderLost(lost) => state.commander_lost == lost,
            Fact::LedBy(officer) => state.led_by == officer,
            Fact::InPosition => state.in_position,
            Fact::Gone(presence) => state.presence == presence,
        }
    }

    /// Whether it would take back what the umpire recorded.
    fn overrules(self, state: &State) -> bool {
        match self {
            Fact::Morale(morale) => {
                let is_better = morale == Morale::Steady || state.morale == Morale::Routing;
                state.morale_is_ruled && is_better && morale != state.morale
            }
            Fact::CommanderLost(lost) => state.loss_is_ruled && !lost,
            _ => false,
        }
    }

    pub fn set(self, state: &mut State, by_umpire: bool) {
        match self {
            Fact::Motion(motion) => {
                state.motion = motion;
                state.in_position &= motion == Motion::Still;
            }
            Fact::Morale(morale) => {
                state.morale = morale;
                state.morale_is_ruled = state.is_shaken() && (state.morale_is_ruled || by_umpire);
            }
            Fact::CommanderLost(lost) => {
                (state.commander_lost, state.loss_is_ruled) = (lost, lost && by_umpire)
            }
            Fact::LedBy(officer) => state.led_by = officer,
            Fact::InPosition => state.in_position = true,
            Fact::Gone(presence) => state.presence = presence,
        }
    }

    /// Whether what is said of a unit is said of its parts too.
    fn spreads(self) -> bool {
        !matches!(self, Fact::CommanderLost(_) | Fact::InPosition)
    }
}

impl View {
    fn may_record_at_all(&self) -> Result<(), Refusal> {
        if !self.referee {
            self.seated()?;
        }
        ensure!(self.phase != Phase::Planning, "Units’ states are recorded from turn 1.");
        Ok(())
    }

    fn may_record(&self, fact: Fact, unit: Unit) -> Result<(), Refusal> {
        let state = match self.states.get(&unit) {
            Some(state) if self.referee => state,
            _ => self.own(unit)?,
        };
        let (listing, name) = (&self.army[unit], self.name(unit));
        ensure!(!state.is_gone(), "{name} is {}, and never returns.", state.presence.name());
        if !self.referee && fact.overrules(state) {
            let remedy = if fact.spreads() { "a rally or the umpire" } else { "the umpire" };
            refuse!("The umpire recorded how {name} stands. Only {remedy} can change that.");
        }
        match fact {
            Fact::Motion(motion) => {
                if let Some(carrier) = state.with.filter(|with| self.states.contains_key(with)) {
                    refuse!("{name} moves as a part of {}. Record that.", self.name(carrier));
                }
                let can = motion != Motion::Dismounted || listing.mobility == Mobility::Mounted;
                ensure!(can, "{name} is not mounted.");
            }
            Fact::Morale(Morale::AtRallyPoint) => {
                ensure!(state.morale != Morale::Routing, "{name} is routing, not falling back.");
                ensure!(state.is_shaken(), "{name} is not falling back.");
            }
            Fact::LedBy(Some(officer)) => ensure!(
                self.army.commands(officer, unit),
                "Only an officer above {name} can lead it in person."
            ),
            Fact::InPosition => {
                ensure!(state.with != listing.superior, "{name} has nobody to rejoin.")
            }
            _ => {}
        }
        let overrules = self.map.is_some() && fact.measured().is_some();
        ensure!(overrules || !fact.holds_of(state), "{name} is {} already.", fact.phrase(self));
        Ok(())
    }

    /// These units, with those of their parts that the viewer runs.
    fn reach(&self, fact: Fact, units: &[Unit]) -> Vec<Unit> {
        let carrier = |unit: &Unit| self.states.get(unit)?.with.filter(|_| fact.spreads());
        let named = |unit| successors(Some(unit), carrier).any(|whole| units.contains(&whole));
        let present = self
            .states
            .iter()
            .filter(|(_, state)| !state.is_gone() && (self.referee || !fact.overrules(state)));
        present.map(|(&unit, _)| unit).filter(|&unit| named(unit)).collect()
    }

    /// The first refusal, unless the fact is open to some unit.
    fn may_record_any(&self, fact: Fact) -> Result<(), Refusal> {
        let any = self.states.keys().any(|&unit| self.may_record(fact, unit).is_ok());
        let overruled = self.states.iter().find(|(_, state)| !any && fact.overrules(state));
        overruled.map_or(Ok(()), |(&unit, _)| self.may_record(fact, unit))?;
        ensure!(any, "You have no unit that can be newly recorded as {}.", fact.phrase(self));
        Ok(())
    }
}

/// What the map measures is not offered, but a player can type it.
fn names_a_measured_fact(view: &View, ask: &Ask) -> bool {
    let places = match ask.draft.answers.get("event").filter(|_| view.map.is_some()) {
        Some(Answer::Picked(places)) => places.clone(),
        Some(Answer::Typed(typed)) => {
            find_all(&FACTS.map(|it| Choice::new((), it.1).offer), typed).unwrap_or_default()
        }
        _ => return false,
    };
    places.into_iter().filter_map(|it| FACTS.get(it)).any(|it| view.measures(it.0))
}

pub fn record(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.may_record_at_all()?;
    let officers = || {
        let open = |&officer: &Unit| view.may_record_any(Fact::LedBy(Some(officer))).is_ok();
        view.army.commanders().filter(open)
    };
    let overrules = names_a_measured_fact(view, ask);
    let facts = FACTS.map(|(fact, label)| {
        Choice::new(fact, label).unless(match fact {
            _ if view.measures(fact) && !overrules => {
                Err(Refusal::new("I measure that on the map."))
            }
            Some(fact) => view.may_record_any(fact),
            None if officers().next().is_some() => Ok(()),
            None => Err(Refusal::new("Nobody can newly lead a unit of yours.")),
        })
    });
    let fact = match ask.one("event", "What has changed?", facts)? {
        Some(fact) => fact,
        None => {
            let officers = officers().map(|officer| Choice::new(officer, view.name(officer)));
            let officer = ask.one("officer", "Led by the commander of which unit?", officers)?;
            Fact::LedBy(Some(officer))
        }
    };

    let choices = view.states.iter().map(|(&unit, state)| {
        let choice = Choice::new(unit, view.name(unit)).unless(view.may_record(fact, unit));
        choice.moot(fact.holds_of(state))
    });
    let choices: Vec<_> = choices.collect();
    let open: Vec<_> =
        choices.iter().enumerate().filter(|(_, unit)| unit.offer.is_open()).collect();
    let each = open.iter().filter(|_| open.len() <= MOST_BUTTONS);
    let mut sets: Vec<Set> =
        each.map(|(place, unit)| Set::new(&unit.offer.label, [*place])).collect();
    if open.len() > 1 && matches!(fact, Fact::Motion(_)) {
        sets.push(Set::new("All", open.iter().map(|(place, _)| *place)));
    }
    // An officer is in one place.
    let most = if matches!(fact, Fact::LedBy(Some(_))) { 1 } else { usize::MAX };
    let prompt = format!("Which unit is now {}?", fact.phrase(view));
    let units = ask.many("units", prompt, choices, 1..=most, sets)?;
    if let Fact::Gone(presence) = fact {
        let names = view.army.names(view.reach(fact, &units));
        ask.warn(format!("{names}: {} for good.", presence.name()), "Record it")?;
    }
    Ok(Action::Record { fact, units })
}

impl Orders {
    pub(super) fn record(
        &mut self,
        view: &View,
        fact: Fact,
        units: &[Unit],
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        view.may_record_at_all()?;
        ensure!(!units.is_empty(), "Name a unit.");
        units.iter().try_for_each(|&unit| view.may_record(fact, unit))?;
        if let Fact::LedBy(officer @ Some(_)) = fact {
            for &unit in view.states.keys() {
                self.states[unit].led_by.take_if(|leader| Some(*leader) == officer);
            }
        }
        let reached = view.reach(fact, units);
        let measured = fact.measured().filter(|_| cx.map.is_some());
        for &unit in &reached {
            fact.set(&mut self.states[unit], view.referee);
            self.field.overruled.extend(measured.map(|it| (unit, it)));
        }
        self.take_up_marches(reached.iter().copied(), cx);
        // One line for each player, who may not know of the others' units.
        let mut by_player: BTreeMap<_, Vec<Unit>> = BTreeMap::new();
        for &unit in units {
            by_player.entry(cx.player_of(self.army.seat_of(unit))).or_default().push(unit);
        }
        for theirs in by_player.into_values() {
            let seats: BTreeSet<_> = theirs.iter().map(|&unit| self.army.seat_of(unit)).collect();
            let news = format!("Recorded as {}: {}.", fact.phrase(view), self.army.names(theirs));
            cx.whisper(seats, &news).about([format!("turn {}: {news}", self.turn)]);
        }
        for unit in reached {
            match fact {
                Fact::InPosition => self.rejoin_if_in_position(unit, cx),
                Fact::Gone(_) => self.free_survivors(unit, cx),
                _ => {}
            }
        }
        Ok(())
    }

    /// Another player's unit outlives the one that it moved with.
    fn free_survivors(&mut self, gone: Unit, cx: &mut Context) {
        for part in self.army.ids() {
            if self.states[part].with == Some(gone) {
                self.detach(part, gone, cx);
            }
        }
    }
}
