//! Sealed moves, with `turns: together` on a map.

use super::{Action, Free, View};
use crate::battle::Context;
use crate::battle::map::Sealed;
use crate::engine::{Actor, Ask, Choice, DialogueStop, EntryId, Refusal, Set, ensure};

pub fn hold(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    ensure!(!view.sealed.is_empty(), "You have sealed no move on the map.");
    let units = view.sealed.iter().map(|(id, to)| Choice::new(*id, view.forces.name(*id)).note(to));
    let all = vec![Set::new("All", 0..view.sealed.len())];
    Ok(Action::Hold(ask.many("units", "Who stays where they are?", units, 1..=usize::MAX, all)?))
}

impl Free {
    pub(super) fn hold(
        &mut self,
        by: &Actor,
        units: &[EntryId],
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        ensure!(!units.is_empty(), "Name a unit.");
        for &id in units {
            Sealed::may_seal(&self.forces, by, id)?;
            self.sealed.take_back(&self.forces, id, cx);
        }
        Ok(())
    }
}
