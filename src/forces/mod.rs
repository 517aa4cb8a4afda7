//! The order of battle: who there is, on which side, under whom, and who runs them. Pure.
//!
//! Ids never move. Entries are appended and marked as gone, never inserted or removed, so old
//! logs, audiences and buttons stay true.

mod changes;
mod fog;
mod members;

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;
use std::ops::{Index, Range};

use serde::{Deserialize, Serialize};

pub use self::fog::Fog;
pub use self::members::{ById, Member, Members};
use crate::engine::roster::Entry;
use crate::engine::words::some_of;
use crate::engine::{Actor, EntryId, Roster, Seat, Side};

/// Its walks pass over whoever is not on the field. Without fog, all of it is public.
#[derive(Clone, Debug, Default)]
pub struct Forces {
    pub sides: Vec<String>,
    /// The entries that a person can run.
    pub seats: BTreeSet<Seat>,
    pub fog: Fog,
    /// Namesakes are told apart only within a side, since a longer name would betray an enemy's.
    names_by_side: bool,
    /// By id.
    listings: Vec<Listing>,
    /// The ids whose listings differ from the starting roster's.
    changed: BTreeSet<EntryId>,
    /// By id: the shortest path that tells it from its namesakes.
    names: Vec<String>,
    /// Every id, side by side and depth first.
    order: Vec<EntryId>,
    /// By id: the places in `order` of everyone under it.
    spans: Vec<Range<usize>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listing {
    entry: Entry,
    presence: Presence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Present,
    /// It has yet to arrive.
    Reserve,
    /// Only where the system keeps no account of its losses.
    Lost,
    /// It was added, and an undo or a rewind went back before that.
    TakenBack,
}

/// What a snapshot stores of the forces. The starting roster never changes, so it stays out.
pub type Changes = BTreeMap<EntryId, Listing>;

impl Forces {
    pub fn new(roster: &Roster, changes: Changes) -> Self {
        let mut forces = Self { sides: roster.sides.clone(), ..Self::default() };
        roster.entries.iter().for_each(|entry| forces.list(entry.clone()));
        for (id, listing) in changes {
            forces.changed.insert(id);
            match forces.listings.get_mut(id.0) {
                Some(old) => *old = listing,
                None => forces.listings.push(listing),
            }
        }
        forces.rebuild();
        forces
    }

    pub fn changes(&self) -> Changes {
        self.changed.iter().map(|&id| (id, self.listings[id.0].clone())).collect()
    }

    /// Works out the names and the order again.
    fn rebuild(&mut self) {
        self.work_out_names();
        let path = |id: EntryId| Vec::from_iter(self.chain(id)).into_iter().rev().collect();
        let mut order: Vec<EntryId> = (0..self.listings.len()).map(EntryId).collect();
        order.sort_by_cached_key(|&id| -> (Side, Vec<EntryId>) { (self[id].side, path(id)) });
        let mut spans = vec![0..0; order.len()];
        for (place, &id) in order.iter().enumerate() {
            spans[id.0].start = place + 1;
            self.chain(id).for_each(|above| spans[above.0].end = place + 1);
        }
        (self.order, self.spans) = (order, spans);
    }

    pub fn name(&self, id: EntryId) -> &str {
        &self.names[id.0]
    }

    pub fn names(&self, ids: impl IntoIterator<Item = EntryId>) -> String {
        some_of(ids.into_iter().map(|id| self.name(id)), 8)
    }

    /// Whether it is on the field. An id from an action is checked with this before it is used.
    pub fn has(&self, id: EntryId) -> bool {
        self.presence(id) == Some(Presence::Present)
    }

    /// `None` if it is no part of this battle.
    pub fn presence(&self, id: EntryId) -> Option<Presence> {
        self.listings.get(id.0).map(|it| it.presence).filter(|&it| it != Presence::TakenBack)
    }

    /// Like [`all`](Self::all), with the reserves and the lost.
    pub fn listed(&self) -> impl Iterator<Item = EntryId> {
        self.order.iter().copied().filter(|&id| self.presence(id).is_some())
    }

    /// Side by side, with each superior before all who are under it.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = EntryId> + Clone {
        self.order.iter().copied().filter(|&id| self.has(id))
    }

    /// The entries directly under a side.
    pub fn roots(&self, side: Side) -> impl Iterator<Item = EntryId> {
        self.all().filter(move |&id| self[id].side == side && self[id].parent.is_none())
    }

    pub fn superior(&self, id: EntryId) -> Option<EntryId> {
        self[id].parent.map(EntryId)
    }

    /// Itself, and then its superiors.
    pub fn chain(&self, id: EntryId) -> impl Iterator<Item = EntryId> {
        successors(Some(id), |&id| self.superior(id))
    }

    pub fn superiors(&self, id: EntryId) -> impl Iterator<Item = EntryId> {
        self.chain(id).skip(1)
    }

    /// Everyone below it, at any depth.
    pub fn under(&self, id: EntryId) -> impl Iterator<Item = EntryId> + Clone {
        self.order[self.spans[id.0].clone()].iter().copied().filter(|&id| self.has(id))
    }

    pub fn subordinates(&self, id: EntryId) -> impl Iterator<Item = EntryId> {
        self.under(id).filter(move |&below| self[below].parent == Some(id.0))
    }

    pub fn has_subordinates(&self, id: EntryId) -> bool {
        self.under(id).next().is_some()
    }

    pub fn commands(&self, commander: EntryId, id: EntryId) -> bool {
        commander != id && self.includes(commander, id)
    }

    pub fn includes(&self, whole: EntryId, id: EntryId) -> bool {
        self.has(id) && self.chain(id).any(|above| above == whole)
    }

    /// The seat that decides for it: its own, or else the nearest above it.
    pub fn seat_of(&self, id: EntryId) -> Seat {
        self.chain(id).find(|above| self.seats.contains(above)).unwrap_or(id)
    }

    pub fn is_run_by(&self, by: &Actor, id: EntryId) -> bool {
        self.has(id) && by.runs(self.seat_of(id))
    }

    /// Its own player may report on it and change it, as may a superior's player and the umpire.
    pub fn answers_to(&self, by: &Actor, id: EntryId) -> bool {
        self.presence(id).is_some() && (by.umpire || self.chain(id).any(|above| by.runs(above)))
    }
}

impl Index<EntryId> for Forces {
    type Output = Entry;

    fn index(&self, id: EntryId) -> &Entry {
        &self.listings[id.0].entry
    }
}
