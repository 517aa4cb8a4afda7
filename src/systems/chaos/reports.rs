//! What happens on the table: players' reports (rule 8).

use serde::{Deserialize, Serialize};

use super::army::{CommanderId, Receiver, UnitId};
use super::field::{Field, Interruption};
use super::suits::Doing;
use super::view::View;
use super::{Action, Chaos};
use crate::battle::Context;
use crate::engine::{Actor, Ask, Choice, DialogueStop, Refusal, ensure, strong, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Contact,
    Objective,
    Edge,
    /// It has done what it was doing, or the host rules stopped it.
    Halted,
    FallingBack,
    Destroyed,
}

impl Event {
    const ALL: [Event; 6] = [
        Event::Contact,
        Event::Objective,
        Event::Edge,
        Event::Halted,
        Event::FallingBack,
        Event::Destroyed,
    ];

    /// Its button, its report, and what the unit is doing afterwards.
    fn meaning(self) -> (&'static str, &'static str, Doing) {
        match self {
            Event::Contact => ("Contact", "in contact", Doing::InContact),
            Event::Objective => ("Objective reached", "halted at the objective", Doing::Halted),
            Event::Edge => ("Table’s edge", "halted at the table’s edge", Doing::Halted),
            Event::Halted => ("Halted", "halted", Doing::Halted),
            Event::FallingBack => ("Falling back", "falling back", Doing::Withdrawing),
            Event::Destroyed => ("Destroyed", "destroyed", Doing::Destroyed),
        }
    }
}

impl Field {
    /// The umpire may, and whoever plays this commander or one above him.
    fn may_report(&self, by: &Actor, id: CommanderId) -> Result<(), Refusal> {
        let name = &self.commanders.get(id.0)?.name;
        ensure!(
            self.commanders.answers_to(by, id.0),
            "Only its own commanders and the umpire report on {name}’s command."
        );
        Ok(())
    }

    fn may_befall(&self, id: UnitId, event: Event) -> Result<(), Refusal> {
        let (unit, name) = (&self[id], &self[id].name);
        ensure!(unit.doing != Doing::Destroyed, "{name}: destroyed. The umpire can correct that.");
        ensure!(unit.doing != event.meaning().2, "{name}: already {}.", unit.state());
        let (has_objective, is_moving) = (unit.objective.is_some(), unit.doing.is_moving());
        ensure!(event != Event::Objective || has_objective, "{name}: no objective was named.");
        ensure!(event != Event::Edge || is_moving, "{name}: {}, not moving.", unit.state());
        Ok(())
    }
}

pub fn record(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let field = &view.field;
    let mut choices = Vec::new();
    for id in field.ids().filter(|&id| field.may_report(&view.viewer, id).is_ok()) {
        for below in field.receivers(id) {
            if let Receiver::Unit(unit) = below {
                let note = Doing::WORDS[field[unit].doing as usize];
                choices.push((id, Choice::new(unit, &field[unit].name).note(note)));
            }
        }
    }
    ensure!(!choices.is_empty(), "You have no troops to report on.");
    let unit = view.choose_troops(ask, ["commander", "who"], "Which unit?", choices)?;
    let events = Event::ALL
        .map(|event| Choice::new(event, event.meaning().0).unless(field.may_befall(unit, event)));
    let prompt = format!("{}: {}. What has happened?", field[unit].name, field[unit].state());
    Ok(Action::Record { unit, event: ask.choose("event", prompt, events)? })
}

pub fn fallen(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let field = &view.field;
    let his = field.ids().filter(|&id| field.may_report(&view.viewer, id).is_ok());
    let living: Vec<_> = his.filter(|&id| !field[id].fallen).map(|id| view.commander(id)).collect();
    ensure!(!living.is_empty(), "You have no commander left to report on.");
    ask.note("A deputy takes over his cards and his orders, with ability 0.");
    Ok(Action::Fallen(ask.choose("commander", "Who has fallen?", living)?))
}

impl Chaos {
    pub(super) fn record(
        &mut self,
        by: &Actor,
        unit: UnitId,
        event: Event,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.field.may_report(by, self.field.above(Receiver::Unit(unit))?)?;
        self.field.may_befall(unit, event)?;
        let (_, report, doing) = event.meaning();
        let measured = self.public_map(cx).and_then(|map| {
            let (at, ground) = (map.counter(unit.0)?.at, map.ground());
            let (gap, from) = match event {
                Event::Contact => {
                    map.nearest_troops(unit.0).map(|(it, gap)| (gap, &*it.profile.name))?
                }
                Event::Objective => (at.distance(self.field.goal(unit, &map)?), "it"),
                Event::Edge => (ground.edge_distance(at), "it"),
                _ => return None,
            };
            Some(format!(", as reported (measured {} from {from})", ground.show(gap)))
        });
        let measured = measured.unwrap_or_default();
        cx.tell(text![strong(&self.field[unit].name), format!(": {report}{measured}.")]);
        self.set_doing(unit, doing, cx);
        Ok(())
    }

    pub(super) fn fall(
        &mut self,
        by: &Actor,
        id: CommanderId,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.field.may_report(by, id)?;
        let him = &mut self.field[id];
        ensure!(!him.fallen, "{} has already fallen.", him.name);
        (him.fallen, him.ability, him.royal) = (true, 0, false);
        cx.tell(text![strong(&him.name), " has fallen. A deputy of ability 0 acts in his name."]);
        Ok(())
    }

    pub(super) fn set_doing(&mut self, unit: UnitId, doing: Doing, cx: &mut Context) {
        (self.field[unit].doing, self.field[unit].objective) = (doing, None);
        let laid = self.field.interruption.as_ref().map(Interruption::laid);
        if let Some((card, to)) = laid.filter(|&(_, to)| !self.field.survives(to)) {
            self.field.interruption = None;
            self.deck.discards.push(card);
            cx.tell(format!("The order to {} lapses.", self.field.name(to)));
        }
    }
}
