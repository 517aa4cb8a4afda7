//! Who is who. A commander is a seat; a person is a player, who may run any number of seats.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// A side, by its place in the roster.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Side(pub usize);

/// An entry of the order of battle: its place in the starting roster, or past it if it came later.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct EntryId(pub usize);

/// An entry that a person can run.
pub use EntryId as Seat;

/// A person, by the order in which this game met them.
///
/// Logs and notices hold this and never a Discord id or name, so forgetting someone changes one record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Player(pub usize);

/// The rights of whoever acts or looks. The default is a spectator.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Actor {
    pub seats: BTreeSet<Seat>,
    /// Runs the game. This alone shows them no secret.
    pub umpire: bool,
    /// A neutral umpire, or anyone once the game is over.
    pub sees_all: bool,
    /// Only in fog: the sides of their seats, and any that they have joined in the lobby.
    #[serde(skip)]
    pub sides: BTreeSet<Side>,
}

impl Actor {
    pub fn seated(seats: impl IntoIterator<Item = Seat>) -> Self {
        Self { seats: seats.into_iter().collect(), ..Self::default() }
    }

    pub fn all_seeing() -> Self {
        Self { sees_all: true, ..Self::default() }
    }

    /// Whether they decide for this seat.
    pub fn runs(&self, seat: Seat) -> bool {
        self.seats.contains(&seat)
    }

    /// Whether they may know this seat's secrets.
    pub fn sees(&self, seat: Seat) -> bool {
        self.sees_all || self.runs(seat)
    }
}
