//! Playing cards and the piles that they lie in. Pure.

mod pile;
pub mod table;

pub use crate::engine::card::{Card, Rank, Suit, spell};
pub use pile::Deck;
