//! What changes on a map. It is small, since every save holds it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Battlefield, Facing, Move, Point};
use crate::engine::{Refusal, Seat, Side, ensure};

pub const MAX_COUNTERS: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Positions {
    pub counters: BTreeMap<Seat, Position>,
    pub marks: Vec<Mark>,
    /// Doors, by their place in [`Battlefield::features`].
    pub opened: BTreeSet<usize>,
    /// The turn of the moves that the trails show.
    pub turn: u32,
    /// Those who came on in this turn and have not moved, whom their player may still place.
    pub newcomers: BTreeSet<Seat>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub at: Point,
    pub facing: Facing,
    /// The points that its last move passed before `at`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trail: Vec<Point>,
}

/// An objective, smoke or a note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub at: Point,
    pub text: String,
    /// Who sees it, if not everyone.
    pub side: Option<Side>,
}

impl Positions {
    pub fn is_empty(&self) -> bool {
        self.counters.is_empty() && self.marks.is_empty()
    }

    /// Moves or places counters, and opens the doors that they pass.
    pub fn apply(&mut self, moves: &[Move], field: &Battlefield) -> Result<(), Refusal> {
        let new = moves.iter().filter(|it| !self.counters.contains_key(&it.who)).count();
        ensure!(
            self.counters.len() + new <= MAX_COUNTERS,
            "A map holds at most {MAX_COUNTERS} counters. Place fewer, or take some off."
        );
        for Move { who, route, facing, .. } in moves {
            let trail = route.legs().map(|(from, _)| from).collect();
            self.counters.insert(*who, Position { at: route.end(), facing: *facing, trail });
            self.opened.extend(field.doors_on(route));
            self.newcomers.retain(|id| id != who || route.points.len() == 1);
        }
        Ok(())
    }

    /// Takes the arrows off the picture.
    pub fn forget_moves(&mut self) {
        self.counters.values_mut().for_each(|counter| counter.trail.clear());
    }

    /// Fits everything to a battlefield that replaces `old`. A counter in new terrain steps out of
    /// it. Gives those that had to be taken off, for want of ground under them.
    pub fn settle(&mut self, old: &Battlefield, new: &Battlefield) -> Vec<Seat> {
        let ground = new.ground();
        let is_kept = |at: Point| ground.unit == old.ground().unit && ground.contains(at);
        let same_door = |door: &usize| {
            new.features().iter().position(|it| Some(it) == old.features().get(*door))
        };
        self.opened = self.opened.iter().filter_map(same_door).collect();
        self.marks.retain(|mark| is_kept(mark.at));
        self.forget_moves();
        let (mut lost, mut taken) =
            (Vec::new(), Vec::from_iter(self.counters.values().map(|it| it.at)));
        self.counters.retain(|id, counter| {
            if is_kept(counter.at) && new.can_stand(counter.at) {
                return true;
            }
            let room = new.free_near(counter.at, &taken).filter(|_| is_kept(counter.at));
            counter.at = room.unwrap_or(counter.at);
            taken.extend(room);
            lost.extend(room.is_none().then_some(*id));
            room.is_some()
        });
        lost
    }
}
