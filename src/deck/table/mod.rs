//! The decks and chit bags of one channel, and the hands drawn from them. They belong to no game.

mod list;
mod mover;
mod moves;
mod saved;
#[cfg(test)]
mod tests;
mod verbs;
mod view;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use list::{Cards, STOCK};
pub use moves::{Action, Told};
pub use saved::{FORMAT, Move, Saved};
pub use verbs::VERBS;
pub use view::View;

use super::{Card, Deck};
use crate::engine::{User, UserId};

pub const MOST_CARDS: usize = 1000;
pub const MOST_DECKS: usize = 20;

/// It is stored as JSON, so its fields are a promise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    decks: Vec<NamedDeck>,
    /// How many decks were ever made here.
    made: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct NamedDeck {
    /// Never used again, so that an old button cannot draw from a newer deck.
    number: u32,
    name: String,
    size: usize,
    /// Its discards lie face up.
    cards: Deck<String>,
    face_down: Vec<String>,
    /// Cards that reshuffle the deck when they are drawn. No hand ever holds one.
    reshuffling: BTreeSet<String>,
    /// In the order dealt. An emptied hand keeps its place, for the next deal.
    hands: Vec<Hand>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Hand {
    holder: User,
    cards: Vec<String>,
}

impl Table {
    /// Everyone whose name is kept here.
    pub fn holders(&self) -> BTreeSet<UserId> {
        self.decks.iter().flat_map(|deck| &deck.hands).map(|hand| hand.holder.id).collect()
    }

    /// Each of his cards, after its deck's name.
    pub fn held_by(&self, user: UserId) -> Vec<(&str, &str)> {
        let held = self.decks.iter().flat_map(|deck| {
            deck.held_by(user).iter().map(|card| (deck.name.as_str(), card.as_str()))
        });
        held.collect()
    }

    /// Takes a person off the table. His cards are discarded face down, so that none is lost or shown.
    pub fn forget(&mut self, user: UserId) {
        for deck in &mut self.decks {
            for hand in deck.hands.extract_if(.., |hand| hand.holder.id == user) {
                deck.face_down.extend(hand.cards);
            }
        }
    }

    /// Whether no card was made or lost.
    pub fn is_whole(&self) -> bool {
        self.decks.iter().all(|deck| deck.every_card().count() == deck.size)
    }
}

impl NamedDeck {
    fn every_card(&self) -> impl Iterator<Item = &String> {
        let held = self.hands.iter().flat_map(|hand| &hand.cards);
        self.cards.cards().chain(&self.face_down).chain(held)
    }

    fn held_by(&self, user: UserId) -> &[String] {
        self.hands.iter().find(|hand| hand.holder.id == user).map_or(&[], |hand| &hand.cards)
    }

    fn give(&mut self, to: &User, cards: impl IntoIterator<Item = String>) {
        let place =
            self.hands.iter().position(|hand| hand.holder.id == to.id).unwrap_or_else(|| {
                self.hands.push(Hand { holder: to.clone(), cards: Vec::new() });
                self.hands.len() - 1
            });
        let hand = &mut self.hands[place];
        hand.holder.name.clone_from(&to.name);
        hand.cards.extend(cards);
        hand.cards.sort_by_cached_key(|name| (Card::from_symbols(name), name.clone()));
    }
}
