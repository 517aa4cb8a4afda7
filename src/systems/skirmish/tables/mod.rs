//! The three tables that a club can edit: the phase decks, the weapons and the numbers to hit.

mod decks;
mod hits;
mod rows;
mod weapons;

pub use decks::{Card, Decks, decks};
pub use hits::{Hits, hits};
pub use weapons::{Weapon, weapons};
