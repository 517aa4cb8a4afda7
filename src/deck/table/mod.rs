//! The decks and chit bags of one channel, and the hands drawn from them. They belong to no game.

mod contents;
mod list;
mod mover;
mod moves;
mod saved;
#[cfg(test)]
mod tests;
mod verbs;
mod view;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use list::{Cards, List, STOCK};
pub use moves::{Action, Told};
pub use saved::{FORMAT, Move, Saved, Unfinished};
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
    /// Face up, and to stay so through the next shuffle.
    #[serde(default)]
    held_out: Vec<String>,
    /// The names that the channel has been shown. The rest of the list may be a secret.
    #[serde(default)]
    shown: BTreeSet<String>,
    /// The names that each person put in, but for playing cards, which need no offering.
    #[serde(default)]
    listed: BTreeMap<UserId, BTreeSet<String>>,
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

    /// Everyone whose id is kept here.
    pub fn people(&self) -> BTreeSet<UserId> {
        let listers = self.decks.iter().flat_map(|deck| deck.listed.keys().copied());
        listers.chain(self.holders()).collect()
    }

    /// The names of the cards that a person put into each deck.
    pub fn listed_by(&self, user: UserId) -> Vec<(&str, &BTreeSet<String>)> {
        self.decks.iter().filter_map(|deck| Some((&*deck.name, deck.listed.get(&user)?))).collect()
    }

    /// Each of a person's cards, after its deck's name.
    pub fn held_by(&self, user: UserId) -> Vec<(&str, &str)> {
        let held = self.decks.iter().flat_map(|deck| {
            deck.held_by(user).iter().map(|card| (deck.name.as_str(), card.as_str()))
        });
        held.collect()
    }

    /// Takes a person off the table. Their cards are discarded face down, so that none is lost or shown.
    pub fn forget(&mut self, user: UserId) {
        for deck in &mut self.decks {
            deck.listed.remove(&user);
            for hand in deck.hands.extract_if(.., |hand| hand.holder.id == user) {
                deck.face_down.extend(hand.cards);
            }
        }
    }

    /// Whether a deck's draw pile is empty, and a shuffle would fill it.
    pub fn is_drawn_out(&self, number: u32) -> bool {
        let mut decks = self.decks.iter().filter(|deck| deck.number == number);
        decks.any(|deck| deck.cards.pile.is_empty() && deck.discarded() > 0)
    }

    /// Whether no card was made or lost.
    pub fn is_whole(&self) -> bool {
        self.decks.iter().all(|deck| deck.every_card().count() == deck.size)
    }
}

impl NamedDeck {
    fn every_card(&self) -> impl Iterator<Item = &String> {
        let held = self.hands.iter().flat_map(|hand| &hand.cards);
        self.cards.cards().chain(&self.face_down).chain(&self.held_out).chain(held)
    }

    fn note_listed(&mut self, user: UserId, names: &[String]) {
        for name in names.iter().filter(|name| Card::from_symbols(name).is_none()) {
            self.listed.entry(user).or_default().insert(name.clone());
        }
    }

    /// The names that a person has put in or been shown. It says nothing of where they are now.
    fn known_to(&self, user: UserId) -> BTreeSet<String> {
        let shown = self.shown.iter().chain(&self.cards.discards).chain(&self.held_out);
        self.listed.get(&user).into_iter().flatten().chain(shown).cloned().collect()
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
