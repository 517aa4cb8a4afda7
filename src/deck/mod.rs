//! Playing cards and the piles that they lie in. Pure.

mod card;
mod pile;
pub mod table;

pub use card::{Card, Rank, Suit, spell};
pub use pile::Deck;
