//! Playing cards and the piles that they lie in. Pure.

mod card;

pub use card::{Card, Rank, Suit, spell};
