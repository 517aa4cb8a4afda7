//! Dispatches and the umpire's step, joined to a battle under any rules.

use serde::{Deserialize, Serialize};

use super::{Context, System};
use crate::dispatches::{Dispatches, Field, Letter, Reception};
use crate::engine::{Actor, Notice, Refusal, Seat, ensure};
use crate::forces::Forces;
use crate::map::{self, Positions};

/// It is stored as JSON, so its fields are a promise.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Post {
    pub dispatches: Dispatches,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<Step>,
}

/// What the players do not have yet, while a turn waits on the umpire.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// The map as they last saw it.
    pub shown: Option<Positions>,
    /// Each with whether it rings.
    held: Vec<(Notice, bool)>,
}

struct FieldOf<'a, S>(&'a S, Option<map::View>);

impl<S: System> Field for FieldOf<'_, S> {
    fn forces(&self) -> &Forces {
        self.0.forces()
    }

    fn turn(&self) -> u32 {
        self.0.turn()
    }

    fn map(&self) -> Option<&map::View> {
        self.1.as_ref()
    }

    fn delay(&self, from: Seat, to: Seat) -> Option<u32> {
        self.0.dispatch_delay(from, to)
    }

    fn reception(&self, seat: Seat) -> Reception {
        self.0.reception(seat)
    }
}

impl Context<'_, '_> {
    /// Hands over the dispatches that are due. See [`System::DELIVERS_DISPATCHES`].
    pub fn deliver_dispatches<S: System>(&mut self, system: &S) -> Result<(), Refusal> {
        let map = self.post.dispatches.has_couriers().then(|| system.map(self)).flatten();
        self.post.dispatches.deliver(&FieldOf(system, map), self.base)
    }

    pub(super) fn send<S: System>(
        &mut self,
        system: &S,
        by: &Actor,
        letter: &Letter,
    ) -> Result<(), Refusal> {
        let field = FieldOf(system, system.map(self));
        self.post.dispatches.send(&field, by, letter.clone(), self.base)
    }

    /// Runs `resolve`, which makes a turn's sealed moves, and says whether the turn now waits on
    /// the umpire. If so, players see nothing that it moved or told until the umpire carries on,
    /// and the system must await nobody until [`System::after_umpire`].
    pub fn before_umpire(
        &mut self,
        resolve: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<bool, Refusal> {
        if !self.umpire_steps {
            return resolve(self).map(|()| false);
        }
        let (shown, told) = (self.map.as_ref().map(|map| map.positions.clone()), self.told());
        resolve(self)?;
        self.post.step = Some(Step { shown, held: Vec::new() });
        self.hold_for_umpire(told);
        self.tell("The turn is with the umpire.").log_only = true;
        Ok(true)
    }

    /// If the turn waits on the umpire, so do all notices but the first `told`.
    pub(super) fn hold_for_umpire(&mut self, told: usize) {
        if let Some(step) = &mut self.post.step {
            let held = self.base.take_back_since(told).into_iter();
            step.held.extend(held.map(|it| (it.clone(), it.rings)));
        }
    }

    /// The turns that a dispatch would take, if nothing hindered it.
    pub(super) fn dispatch_turns<S: System>(&self, system: &S, from: Seat, to: Seat) -> u32 {
        self.post.dispatches.turns_between(&FieldOf(system, system.map(self)), from, to)
    }

    pub fn awaits_umpire(&self) -> bool {
        self.post.step.is_some()
    }

    pub(super) fn end_step(&mut self) {
        for (notice, rings) in self.post.step.take().into_iter().flat_map(|step| step.held) {
            self.add(Notice { rings, ..notice });
        }
    }

    pub(super) fn carry_on<S: System>(&mut self, system: &mut S) -> Result<(), Refusal> {
        ensure!(self.awaits_umpire(), "The turn is not waiting on the umpire just now.");
        self.consult_secret();
        self.end_step();
        self.post.dispatches.answer(&Vec::from_iter(system.forces().seats.iter().copied()));
        system.after_umpire(self)
    }
}
