//! What one person may know of the decks.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Table;
use super::list::{List, tally};
use crate::deck::Card;
use crate::engine::picture::Hand;
use crate::engine::words::{clip, count, some_of};
use crate::engine::{Panel, Picture, Text, User, strong, text};

/// More cards than this are too small to read in a picture.
const MOST_PICTURED: usize = 26;

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub me: User,
    pub decks: Vec<DeckView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DeckView {
    pub number: u32,
    pub name: String,
    pub size: usize,
    pub left: usize,
    pub face_up: Vec<String>,
    pub face_down: usize,
    pub held_out: Vec<String>,
    /// The names that this person has put in or been shown.
    pub known: BTreeSet<String>,
    /// Each holder, and how many they hold.
    pub hands: Vec<(User, usize)>,
    pub mine: Vec<String>,
}

impl Table {
    pub fn view(&self, me: &User) -> View {
        let decks = self.decks.iter().map(|deck| DeckView {
            number: deck.number,
            name: deck.name.clone(),
            size: deck.size,
            left: deck.cards.pile.len(),
            face_up: deck.cards.discards.clone(),
            face_down: deck.face_down.len(),
            held_out: deck.held_out.clone(),
            known: deck.known_to(me.id),
            hands: deck.hands.iter().map(|hand| (hand.holder.clone(), hand.cards.len())).collect(),
            mine: deck.held_by(me.id).to_vec(),
        });
        View { me: me.clone(), decks: decks.collect() }
    }
}

impl View {
    /// Each card that this person holds, with its deck.
    pub fn held(&self) -> impl Iterator<Item = (&DeckView, &String)> {
        self.decks.iter().flat_map(|deck| deck.mine.iter().map(move |card| (deck, card)))
    }

    /// Their own cards, for them alone.
    pub fn hand(&self) -> Panel {
        let mut panel = Panel::new(match self.held().count() {
            0 => "You hold no cards.".to_owned(),
            held => format!("You hold {}.", count(held, "card")),
        });
        let mut pictured = Vec::new();
        for deck in self.decks.iter().filter(|deck| !deck.mine.is_empty()) {
            panel.section(&deck.name, [named(&deck.mine)]);
            pictured.extend(playing_cards(&deck.name, &deck.mine));
        }
        panel.picture = (!pictured.is_empty()).then_some(Picture::Hands(pictured));
        panel
    }

    /// What anyone at the table can see.
    pub fn status(&self) -> Panel {
        let mut panel =
            Panel::new(format!("This channel has {}.", count(self.decks.len(), "deck")));
        for deck in &self.decks {
            let mut lines = vec![text![strong(deck.left), format!(" of {} left", deck.size)]];
            let holders = deck.hands.iter().filter(|(_, held)| *held > 0);
            let hands =
                Text::join(holders.map(|(holder, held)| format!("{} {held}", holder.name)), ", ");
            if !hands.is_empty() {
                lines.push(text!["In hands: ", hands]);
            }
            if !deck.face_up.is_empty() {
                let cards = Text::join(deck.face_up.iter().rev(), ", ");
                lines.push(text!["Face up, latest first: ", cards]);
            }
            if !deck.held_out.is_empty() {
                lines.push(text!["Held out of the next shuffle: ", counted(&deck.held_out)]);
            }
            if deck.face_down > 0 {
                lines.push(format!("Discarded face down: {}", deck.face_down).into());
            }
            panel.section(&deck.name, lines);
        }
        panel
    }
}

pub(super) fn named<'a>(cards: impl IntoIterator<Item = &'a String>) -> Text {
    Text::join(cards.into_iter().map(strong), ", ")
}

/// `2× Red, Blue`.
pub(super) fn counted(cards: &[String]) -> Text {
    Text::join(tally(cards).into_iter().map(|(name, copies)| copies_of(copies, name)), ", ")
}

fn copies_of(copies: usize, name: &str) -> Text {
    text![if copies > 1 { format!("{copies}× ") } else { String::new() }, strong(name)]
}

/// How a list was read, for its writer alone: the channel need not know what a deck holds.
pub(super) fn as_read(list: &List) -> Option<(&'static str, Vec<Text>)> {
    let entries = list.entries.iter().map(|entry| {
        let name = if entry.is_pack { format!("pack {}", entry.name) } else { entry.name.clone() };
        let mark = if entry.reshuffles { " (reshuffle)" } else { "" };
        text![format!("{}× ", entry.copies), strong(name), mark]
    });
    let left_out = list.left_out.iter().map(|words| format!("“{}”", clip(words, 40)));
    let left_out = (!list.left_out.is_empty())
        .then(|| format!("Not read as cards: {}.", some_of(left_out, 8)).into());
    (*list != List::standard()).then(|| ("Your list, as read", entries.chain(left_out).collect()))
}

/// Only playing cards have faces to draw.
pub(super) fn picture(caption: &str, cards: &[String]) -> Option<Picture> {
    playing_cards(caption, cards).map(|hand| Picture::Hands(vec![hand]))
}

fn playing_cards(caption: &str, cards: &[String]) -> Option<Hand> {
    let cards = (cards.len() <= MOST_PICTURED).then_some(cards)?;
    let cards = cards.iter().map(|name| Card::from_symbols(name)).collect::<Option<_>>()?;
    Some(Hand { holder: caption.to_owned(), cards })
}
