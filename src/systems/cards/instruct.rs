//! Sealed standing instructions, which spare team-mates and the enemy a wait.

use serde::{Deserialize, Serialize};

use super::field::{LeaderId, Role};
use super::{Action, Cards, View};
use crate::battle::Context;
use crate::engine::{
    Actor, Arg, Ask, Choice, DialogueStop, Refusal, Set, Spec, Verb, Weight, ensure,
};

pub const VERB: Verb<View, Action> =
    Spec::new("instruct", "Standing instructions", "Say in secret what leaders do without you")
        .args(&[
            Arg::choice("leader", "The leaders, parted by commas, or “All”"),
            Arg::choice("phase", "What they do when their phase opens"),
            Arg::choice("pass", "What the chief passes to each leader once all have checked"),
        ])
        .weight(Weight::Rare)
        .asks(dialogue);

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instructions {
    pub opening: Opening,
    /// Heeded only in a chief.
    pub passing: Passing,
}

/// What a leader does when his side's phase opens.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Opening {
    #[default]
    Wait,
    Check,
    /// Checks and finishes.
    Rest,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Passing {
    #[default]
    None,
    Lowest,
    Highest,
}

const OPENINGS: [(Opening, &str); 3] = [
    (Opening::Wait, "Wait for me"),
    (Opening::Check, "Check at once"),
    (Opening::Rest, "Rest: check and finish"),
];

const PASSINGS: [(Passing, &str); 3] = [
    (Passing::None, "Nothing"),
    (Passing::Lowest, "Lowest card"),
    (Passing::Highest, "Highest card"),
];

fn dialogue(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let field = &view.field;
    view.seated()?;
    let mut chosen: Vec<LeaderId> = field.leader_ids().filter(|&id| view.runs(id)).collect();
    if chosen.len() > 1 || ask.has("leader") {
        let choices = chosen.iter().map(|&id| Choice::new(id, &field[id].name));
        let all = vec![Set::new("All", 0..chosen.len())];
        chosen = ask.many("leader", "Instructions for whom?", choices, 1..=chosen.len(), all)?;
    }
    let shared = |opening| chosen.iter().all(|&id| view.instructions(id).opening == opening);
    let openings =
        OPENINGS.map(|(opening, label)| Choice::new(opening, label).marked(shared(opening)));
    let chief = chosen.iter().find(|&&id| field[id].role == Role::Chief);
    let mut passing = Passing::None;
    if let Some(&chief) = chief {
        let now = view.instructions(chief).passing;
        let passings =
            PASSINGS.map(|(passing, label)| Choice::new(passing, label).marked(passing == now));
        passing = ask.preset("pass", "Chief passes", passings)?;
    } else {
        ensure!(!ask.has("pass"), "Only a chief passes cards. Name him, or leave “pass” out.");
    }
    ask.note("Only you see this. It holds from your next phase until you change it.");
    let opening = ask.choose("phase", "What happens when the phase opens?", openings)?;
    let instructions = |id: LeaderId| Instructions {
        opening,
        passing: if field[id].role == Role::Chief { passing } else { Passing::None },
    };
    Ok(Action::Instruct { leaders: chosen.iter().map(|&id| (id, instructions(id))).collect() })
}

impl Instructions {
    /// Follows his name. `None` if there are none.
    pub fn words(self) -> Option<String> {
        let opening = match self.opening {
            Opening::Wait => None,
            Opening::Check => Some("checks at once"),
            Opening::Rest => Some("checks and finishes at once"),
        };
        let passing = match self.passing {
            Passing::None => None,
            Passing::Lowest => Some("passes his lowest card to each leader with room"),
            Passing::Highest => Some("passes his highest card to each leader with room"),
        };
        let parts: Vec<&str> = opening.into_iter().chain(passing).collect();
        (!parts.is_empty()).then(|| parts.join(", and "))
    }

    #[cfg(test)]
    pub fn any(pick: &mut dyn FnMut(usize) -> usize) -> Self {
        Self {
            opening: OPENINGS[pick(OPENINGS.len())].0,
            passing: PASSINGS[pick(PASSINGS.len())].0,
        }
    }
}

impl Cards {
    pub(super) fn instruct(
        &mut self,
        by: &Actor,
        leaders: &[(LeaderId, Instructions)],
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        ensure!(!leaders.is_empty(), "Name a leader to instruct.");
        for &(id, instructions) in leaders {
            let leader = self.field.run_by(by, id)?;
            self.secrets[id.0].instructions = instructions;
            let words = instructions.words().unwrap_or_else(|| "waits for you".to_owned());
            cx.whisper([leader.seat], format!("From now on {} {words}.", leader.name));
        }
        Ok(())
    }

    /// If every leader rested, the game would run on by itself for ever.
    pub(super) fn wake_everyone(&mut self, cx: &mut Context) {
        for (_, secrets) in self.secrets.iter_mut() {
            secrets.instructions.opening = Opening::Wait;
        }
        cx.tell(
            "Every leader has rested for a whole turn, so they all wait for their players again.",
        );
    }
}
