//! The map of a battle, under every system: who has a counter, and the actions of `/map`.

mod actions;
mod counters;
mod moving;
mod sealed;
mod verbs;

use std::sync::Arc;

pub(super) use self::actions::{Action, TAG, apply};
pub use self::actions::{announce, check_moves};
pub(super) use self::counters::{check_traits, profiles};
pub use self::moving::{
    DESTINATION, FACING, HALF, TO, ask_move, ask_move_to, spot_arg, suggest_spots,
};
pub use self::sealed::{Sealed, contact_lines, make_together};
pub use self::verbs::{VERBS, ask};
use super::System;
use super::army::Returns;
use super::fog::{self, Sightings};
use crate::engine::{Actor, EntryId, Failure, Setup, Side};
use crate::map::{Battlefield, Positions, View};

pub const NONE: &str = "This game has no map. /map new gives it one.";

#[derive(Clone)]
pub struct Map {
    pub field: Arc<Battlefield>,
    pub positions: Positions,
    /// The system has not started, and only the map can be changed.
    pub in_lobby: bool,
}

/// The game's battlefield, if it has one.
pub fn battlefield(setup: &Setup) -> Result<Option<Arc<Battlefield>>, Failure> {
    let saved = Some(setup.option(Setup::BATTLEFIELD)).filter(|it| !it.is_empty());
    Ok(saved.map(Battlefield::load).transpose()?)
}

impl Map {
    pub fn of(setup: &Setup, positions: Positions) -> Result<Option<Self>, Failure> {
        Ok(battlefield(setup)?.map(|field| Self { field, positions, in_lobby: false }))
    }

    /// What this viewer knows of it without looking: in fog, only their own counters.
    pub fn view<S: System>(&self, system: &S, returns: &Returns, viewer: &Actor) -> View {
        self.view_with(None, system, returns, viewer)
    }

    /// All that this viewer knows of it. Every picture, offer and refusal is made from that.
    pub(super) fn view_with<S: System>(
        &self,
        sightings: Option<&Sightings>,
        system: &S,
        returns: &Returns,
        viewer: &Actor,
    ) -> View {
        let forces = system.forces();
        let is_own = |side: &Side| {
            viewer.sees_all || viewer.seats.iter().any(|&it| forces[it].side == *side)
        };
        let own = Vec::from_iter((0..forces.sides.len()).map(Side).filter(is_own));
        let mut known = counters::profiles(system, returns, viewer, self.field.ground());
        let believed = (forces.fog.is_on() && !viewer.sees_all)
            .then(|| fog::believe(sightings, self, forces, viewer, &mut known));
        let positions = believed.as_ref().unwrap_or(&self.positions);
        let mut view = View::new(Arc::clone(&self.field), positions, &forces.sides, &own, known);
        view.plans = system.plans(viewer, &view);
        view.turn = (!self.in_lobby).then(|| system.turn());
        view
    }

    /// Gives a counter to whoever has none, and keeps those who are carried with their carriers.
    /// Each side is set out as if it were alone, so that its places tell nothing of another's.
    pub fn deploy<S: System>(&mut self, system: &S) {
        let (forces, counters) = (system.forces(), &self.positions.counters);
        let carried = Vec::from_iter(
            forces.all().filter_map(|id| Some((id, counters::carrier(system, id)?))),
        );
        let is_missing =
            |id: &EntryId| !counters.contains_key(id) && counters::carrier(system, *id).is_none();
        let missing = Vec::from_iter(forces.all().filter(is_missing));
        for army in missing.chunk_by(|&one, &other| forces[one].side == forces[other].side) {
            let (side, ground) = (forces[army[0]].side, self.field.ground());
            let mut known =
                counters::profiles(system, &Returns::new(), &Actor::all_seeing(), ground);
            known.retain(|profile| profile.side == side);
            let view =
                View::new(Arc::clone(&self.field), &self.positions, &forces.sides, &[], known);
            // Past the limit of counters they stay off the map, and their distances are asked.
            if self.positions.apply(&view.deploy_anyhow(side, army), &self.field).is_ok() {
                self.positions.newcomers.extend(army);
            }
        }
        for (id, carrier) in carried {
            if let Some(position) = self.positions.counters.get(&carrier).cloned() {
                self.positions.counters.insert(id, position);
            }
        }
    }

    /// After an undo or a rewind, which may go back to before the terrain was changed.
    pub(super) fn refit(&mut self) {
        let Self { field, positions, .. } = self;
        let fits = |at| field.ground().contains(at) && field.can_stand(at);
        if !positions.counters.values().all(|it| fits(it.at)) {
            positions.settle(field, field);
        }
    }
}
