//! What happens on the table, at any time (rules 5, 6 and 15).

use serde::{Deserialize, Serialize};

use super::field::{Condition, Field, LeaderId, State, UnitId};
use super::{Action, View};
use crate::battle::Context;
use crate::engine::words::all_of;
use crate::engine::{
    Actor, Arg, Ask, Choice, DialogueStop, EntryId, Refusal, Set, Spec, Verb, ensure, strong, text,
};

pub const VERB: Verb<View, Action> = Spec::new(
    "record",
    "Record an event",
    "Record an uncontrolled action, disorder, a wound or a loss",
)
.args(&[
    Arg::choice("who", "The unit or the leader"),
    Arg::choice("event", "What happened. Part several with commas"),
])
.asks(dialogue);

/// More can never matter: by then only a natural 1 draws a card.
pub const MOST_UNCONTROLLED: u32 = 99;

#[derive(Serialize, Deserialize)]
pub struct Report {
    who: Subject,
    events: Vec<Event>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Subject {
    Leader(LeaderId),
    Unit(UnitId),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    ReturnedFire,
    WasCharged,
    LostMelee,
    Disordered,
    Broken,
    FailedRally,
    InOrder,
    Destroyed,
    Uncontrolled,
    Wounded,
    Lost,
    Fit,
    Compelled,
}

const EVENTS: [(Event, &str); 13] = [
    (Event::ReturnedFire, "Returned fire"),
    (Event::WasCharged, "Charged by the enemy"),
    (Event::LostMelee, "Lost a melee"),
    (Event::Disordered, "Disordered"),
    (Event::Broken, "Broken"),
    (Event::FailedRally, "Failed to rally"),
    (Event::InOrder, "Back in order"),
    (Event::Destroyed, "Destroyed"),
    (Event::Uncontrolled, "Uncontrolled action"),
    (Event::Wounded, "Wounded"),
    (Event::Lost, "Killed or captured"),
    (Event::Fit, "Fit again"),
    (Event::Compelled, "Forced to move"),
];

impl Event {
    fn is_uncontrolled(self) -> bool {
        use Event::{Broken, Disordered, LostMelee, ReturnedFire, Uncontrolled, WasCharged};
        matches!(self, ReturnedFire | WasCharged | LostMelee | Disordered | Broken | Uncontrolled)
    }

    fn state(self) -> Option<State> {
        match self {
            Event::Disordered => Some(State::Disordered),
            Event::Broken | Event::FailedRally => Some(State::Broken),
            Event::InOrder => Some(State::InOrder),
            Event::Destroyed => Some(State::Destroyed),
            _ => None,
        }
    }

    fn condition(self) -> Option<Condition> {
        match self {
            Event::Wounded => Some(Condition::Wounded),
            Event::Lost => Some(Condition::Lost),
            Event::Fit => Some(Condition::Fit),
            _ => None,
        }
    }
}

fn dialogue(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let field = &view.field;
    if !view.viewer.umpire {
        view.seated()?;
    }
    let units = field.unit_ids().map(Subject::Unit);
    let mut subjects: Vec<Subject> = units.chain(field.leader_ids().map(Subject::Leader)).collect();
    subjects.sort_by_key(|&who| !field.answerable(who).into_iter().any(|id| view.runs(id)));
    let subjects = subjects.into_iter().map(|who| {
        Choice::new(who, field.name_of(who)).unless(field.may_record(&view.viewer, who))
    });
    let who = ask.one("who", "Record something for whom?", subjects)?;

    let choices = EVENTS.map(|(event, label)| {
        let choice = Choice::new(event, label).unless(field.can_befall(who, event));
        choice.moot(field.is_true_of(who, event))
    });
    let mut choices = Vec::from(choices);
    choices.retain(|it| it.value != Event::Compelled || view.map.is_some());
    let open = choices.iter().enumerate().filter(|(_, choice)| choice.offer.is_open());
    let singly = open.map(|(place, choice)| Set::new(&choice.offer.label, [place])).collect();
    let prompt = format!("What happened to {}?", field.name_of(who));
    let events = ask.many("event", prompt, choices, 1..=EVENTS.len(), singly)?;
    Ok(Action::Record(Report { who, events }))
}

impl Field {
    pub fn loss_of(&self, id: EntryId) -> Report {
        match self.leaders.find(id) {
            Some(_) => Report { who: Subject::Leader(LeaderId(id)), events: vec![Event::Lost] },
            None => Report { who: Subject::Unit(UnitId(id)), events: vec![Event::Destroyed] },
        }
    }

    fn name_of(&self, who: Subject) -> &str {
        match who {
            Subject::Leader(id) => &self[id].name,
            Subject::Unit(id) => &self[id].name,
        }
    }

    /// The leaders who may record for it, and whose checks it weighs on.
    fn answerable(&self, who: Subject) -> Vec<LeaderId> {
        match who {
            Subject::Leader(id) => vec![id],
            Subject::Unit(id) => self.commanders(id).collect(),
        }
    }

    fn may_record(&self, by: &Actor, who: Subject) -> Result<(), Refusal> {
        match who {
            Subject::Leader(id) => self.leaders.get(id.0).map(drop)?,
            Subject::Unit(id) => self.units.get(id.0).map(drop)?,
        }
        ensure!(
            by.umpire || self.answerable(who).into_iter().any(|id| by.runs(self[id].seat)),
            "{} is not yours. The owner or the umpire can record that.",
            self.name_of(who)
        );
        Ok(())
    }

    fn is_true_of(&self, who: Subject, event: Event) -> bool {
        match who {
            Subject::Leader(id) => event.condition() == Some(self[id].condition),
            Subject::Unit(id) => {
                event.state() == Some(self[id].state)
                    || (event == Event::Disordered && self[id].state == State::Broken)
            }
        }
    }

    fn can_befall(&self, who: Subject, event: Event) -> Result<(), Refusal> {
        let name = self.name_of(who);
        let unit = match who {
            Subject::Unit(id) => &self[id],
            Subject::Leader(id) => {
                ensure!(
                    event == Event::Uncontrolled || event.condition().is_some(),
                    "That happens to a unit, and {name} is a leader. He can be wounded or killed, \
                     or be given an uncontrolled action."
                );
                ensure!(event.condition() != Some(self[id].condition), "{name} is that already.");
                return Ok(());
            }
        };
        ensure!(
            event != Event::Uncontrolled && event.condition().is_none(),
            "That is recorded for a leader, and {name} is a unit."
        );
        ensure!(
            unit.state != State::Destroyed || event == Event::InOrder,
            "{name} is destroyed. Record it as back in order to return it to the table."
        );
        ensure!(event.state() != Some(unit.state), "{name} is that already.");
        ensure!(
            event != Event::Disordered || unit.state != State::Broken,
            "{name} is broken, which covers disorder."
        );
        ensure!(
            event != Event::FailedRally || unit.phase.rallied,
            "{name} has not been ordered to rally since its phase began."
        );
        Ok(())
    }

    pub fn record(
        &mut self,
        by: &Actor,
        Report { who, events }: Report,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.may_record(by, who)?;
        ensure!(!events.is_empty(), "Say what happened.");
        events.iter().try_for_each(|&event| self.can_befall(who, event))?;
        for event in &events {
            match who {
                Subject::Unit(id) => {
                    self[id].state = event.state().unwrap_or(self[id].state);
                    self[id].phase.compelled = cx.map.is_some();
                }
                Subject::Leader(id) => {
                    self[id].condition = event.condition().unwrap_or(self[id].condition);
                }
            }
        }
        self.settle_attachments();

        let uncontrolled = events.iter().filter(|event| event.is_uncontrolled()).count() as u32;
        let words = EVENTS.iter().filter(|(event, _)| events.contains(event));
        let words = all_of(words.map(|(_, label)| label.to_lowercase()));
        let mut line = text![strong(self.name_of(who)), format!(": {words}.")];
        if uncontrolled > 0 || matches!(who, Subject::Leader(_)) {
            for id in self.answerable(who) {
                let leader = &mut self[id];
                leader.uncontrolled = (leader.uncontrolled + uncontrolled).min(MOST_UNCONTROLLED);
                line.push(format!(" {} checks next at +{}.", leader.name, leader.modifier()));
            }
        }
        if events.contains(&Event::Lost) {
            line.push(" His staff carries on.");
        }
        cx.tell(line);
        Ok(())
    }
}
