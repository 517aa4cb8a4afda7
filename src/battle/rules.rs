//! A [`System`] with its types hidden, so that shared code never asks which one is running.

use std::sync::Arc;

use serde_json::Value;
use serde_json::value::RawValue;

use super::army::{Standing, Survivors};
use super::desk::Matter;
use super::{Correctable, Wait};
use crate::dispatches::{Dispatches, Letter, Reception};
use crate::engine::roster::Guesses;
use crate::engine::{
    self, About, Actor, Ask, DialogueStop, EntryId, Failure, Panel, Refusal, Roster, Seat, Setup,
    Spec,
};
use crate::forces::Forces;
use crate::map::{self as ground, Battlefield, Positions, TooFar};

pub trait Rules: Send + Sync {
    fn about(&self) -> &'static About;
    fn verbs(&self) -> Vec<&'static Spec>;
    fn seats(&self, setup: &Setup) -> Result<Vec<Seat>, Refusal>;
    fn guesses(&self, setup: &Setup) -> Result<Guesses, Refusal>;
    /// The battle in the lobby. Only its map and its forces can be asked or changed.
    fn deploy(&self, setup: &Setup, deployment: &Positions) -> Result<Box<dyn Battle>, Failure>;
    fn start(
        &self,
        setup: &Setup,
        deployment: &Positions,
        cx: &mut engine::Context,
    ) -> Result<Box<dyn Battle>, Failure>;
    fn load(&self, saved: &RawValue, setup: &Setup) -> Result<Box<dyn Battle>, Failure>;
    fn upgrade_action(&self, action: &mut Value, seats: &[usize]);
    fn has_umpire_step(&self, setup: &Setup) -> bool;
}

/// The ways in which a battle changes.
pub enum Change<'a> {
    Apply(&'a Actor, &'a Value),
    TimeOut(Seat),
    Send(&'a Actor, &'a Letter),
    /// Ends the umpire's step.
    CarryOn,
    Correct(&'a Correctable, i32),
    ReshuffleUnseen,
    /// A map, or other terrain.
    Ground(Arc<Battlefield>),
    /// With all that was filed.
    Finish(&'a [Value]),
}

/// A game in progress. See [`System`] for each method.
pub trait Battle: Send + Sync {
    fn save(&self) -> Result<Box<RawValue>, Failure>;
    fn about(&self) -> &'static About;
    fn forces(&self) -> &Arc<Forces>;
    /// With only the forces that this viewer knows, for a dialogue. It must not be changed.
    fn known_to(&self, viewer: &Actor) -> Box<dyn Battle>;
    /// After an undo or a rewind: see [`Forces::remember`].
    fn remember(&mut self, later: &Forces);
    fn standing(&self, id: EntryId, viewer: &Actor) -> Standing;
    fn may_transfer(&self, id: EntryId, to: EntryId) -> Result<(), Refusal>;
    /// The map as this viewer knows it.
    fn map(&self, viewer: &Actor) -> Option<ground::View>;
    /// The true ones, to be stored.
    fn positions(&self) -> Option<&Positions>;
    fn may_move(&self, by: &Actor, id: EntryId) -> Result<TooFar, Refusal>;
    /// The true ones. Each way of reading them says whom it is for.
    fn dispatches(&self) -> &Dispatches;
    /// After an undo: see [`Dispatches::outlive`].
    fn keep_dispatches(&mut self, later: &Dispatches);
    fn reception(&self, id: EntryId) -> Reception;
    fn awaits_umpire(&self) -> bool;
    fn desk(&self, steps: bool) -> Vec<Matter>;
    /// The enemies who are in contact on the true map, the lower id first.
    fn contacts(&self) -> Vec<[EntryId; 2]>;
    /// Changes nothing unless it succeeds.
    fn change(&mut self, change: Change, cx: &mut engine::Context) -> Result<(), Failure>;
    fn view(&self, viewer: &Actor) -> Box<dyn View>;
    fn awaited(&self) -> Vec<Wait>;
    fn turn(&self) -> u32;
    fn moment(&self) -> String;
    fn simultaneous(&self) -> bool;
    fn keeps_states_secret(&self) -> bool;
    fn correctables(&self) -> Vec<Correctable>;
    fn carry_on(&self, roster: &mut Roster);
    fn survivors(&self) -> Survivors;
    #[cfg(test)]
    fn disguise(&mut self, seats: &Actor, pick: &mut dyn FnMut(usize) -> usize);
}

pub trait View: Send + Sync {
    fn panel(&self) -> Panel;
    /// Runs a verb's dialogue, and gives its action if the answers suffice.
    fn ask(&self, ask: &mut Ask) -> Result<Value, DialogueStop>;
    #[cfg(test)]
    fn json(&self) -> Value;
}

/// The dialogue of the shared verb that is being asked.
pub(super) fn dialogue_of<D: Copy>(verbs: &[(Spec, D)], ask: &Ask) -> Result<D, Refusal> {
    let found = verbs.iter().find(|(spec, _)| spec.name == ask.spec.name);
    found.map(|it| it.1).ok_or_else(|| Refusal(format!("There is no action “{}”.", ask.spec.name)))
}
