//! A senior leader who commands, or attaches to, a unit of a leader below him (rule 15).

use super::View;
use super::field::{LeaderId, UnitId};
use crate::engine::ask::Answer;
use crate::engine::{Arg, Ask, Choice, DialogueStop, Shortcut};

pub const SENIOR: Arg =
    Arg::choice("senior", "A higher leader, who acts in place of the unit’s own");

impl View {
    /// The senior who acts, if one is named, or if the player runs him and not the unit's own leader.
    pub(super) fn ask_senior(&self, ask: &mut Ask) -> Result<Option<LeaderId>, DialogueStop> {
        let field = &self.field;
        let seniors: Vec<LeaderId> = field.leader_ids().filter(|&id| field.is_senior(id)).collect();
        let leaders = field.leader_ids().map(|id| Choice::new(id, &field[id].name));
        let units = field.unit_ids().map(|id| Choice::new(id, &field[id].name));
        let above = |unit: UnitId| {
            let mut chain = field.units.superiors(unit.0).map(LeaderId);
            chain
                .find(|&id| self.runs(id))
                .filter(|_| !field.commanders(unit).any(|id| self.runs(id)))
        };
        let meant = match ask.has("leader") {
            true => typed(ask, "leader", leaders),
            false => typed(ask, "unit", units).and_then(above),
        };
        if let Some(place) = seniors.iter().position(|&id| Some(id) == meant) {
            ask.draft.answers.remove("leader");
            ask.draft.answers.entry(SENIOR.name).or_insert(Answer::Picked(vec![place]));
        }
        let choice =
            |&id: &LeaderId| Choice::new(id, &field[id].name).unless(field.ready(&self.viewer, id));
        let is_named = ask.has(SENIOR.name);
        is_named
            .then(|| ask.one(SENIOR.name, "Which leader?", seniors.iter().map(choice)))
            .transpose()
    }

    pub(super) fn seniors_shortcuts(&self) -> Vec<Shortcut> {
        let (field, mut shortcuts) = (&self.field, Vec::new());
        for id in field.active_leaders().filter(|&id| self.runs(id) && field.is_senior(id)) {
            let name = &field[id].name;
            let shortcut =
                |does, verb| Shortcut::new(format!("{name} {does}"), verb).with(SENIOR.name, name);
            shortcuts.push(shortcut("commands", "command"));
            shortcuts.extend(
                field.units_of(id).next().is_none().then(|| shortcut("attaches", "attach")),
            );
        }
        shortcuts
    }
}

/// What was typed for an argument that the dialogue has not reached.
fn typed<T>(ask: &Ask, arg: &'static str, choices: impl Iterator<Item = Choice<T>>) -> Option<T> {
    ask.draft.text(arg)?;
    Ask::new(ask.spec, ask.draft.clone()).choose(arg, "", choices).ok()
}
