//! The verbs that name cards which are in no hand.

use super::{position, which};
use crate::deck::Card;
use crate::deck::table::contents::find;
use crate::deck::table::list::{List, tally};
use crate::deck::table::moves::{Action, Source};
use crate::deck::table::view::DeckView;
use crate::deck::table::{MOST_CARDS, View};
use crate::engine::{Ask, Choice, DialogueStop, ensure};

/// Only what this person knows is offered. Any other card can be named by typing.
pub fn take_out(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let deck = which(view, ask)?;
    let mut known: Vec<&String> = deck.known.iter().filter(|_| deck.left > 0).collect();
    known.sort_by_cached_key(|name| Card::from_symbols(name));
    let undrawn = known.into_iter().map(|name| Choice::new((name.clone(), Source::Anywhere), name));
    let face_up = kinds(deck, true)
        .map(|name| Choice::new((name.clone(), Source::FaceUp), format!("{name} (face up)")));
    let choices: Vec<_> = undrawn.chain(face_up).collect();
    ensure!(
        !choices.is_empty() || ask.has("cards"),
        "No card of “{}” has been shown yet, so name the one that goes: /deck take-out cards:…",
        deck.name
    );
    let unlisted = |name| (name, Source::Anywhere);
    let cards = named(ask, "Which leaves the deck for good?", choices, unlisted)?;
    Ok(Action::TakeOut { deck: deck.number, cards })
}

pub fn put_back(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (deck, at) = (which(view, ask)?, position(ask)?);
    let cards = face_up(deck, ask, "Which goes back?", true)?;
    Ok(Action::PutBack { deck: deck.number, cards, at })
}

pub fn hold_out(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let deck = which(view, ask)?;
    let cards = face_up(deck, ask, "Which stays out of the next shuffle?", false)?;
    Ok(Action::HoldOut { deck: deck.number, cards })
}

fn face_up(
    deck: &DeckView,
    ask: &mut Ask,
    prompt: &str,
    held_too: bool,
) -> Result<Vec<String>, DialogueStop> {
    let choices = Vec::from_iter(kinds(deck, held_too).map(|name| Choice::new(name.clone(), name)));
    ensure!(!choices.is_empty(), "“{}” has no such card face up. Draw one first.", deck.name);
    named(ask, prompt, choices, |name| name)
}

/// The names that lie face up, the latest first.
fn kinds(deck: &DeckView, held_too: bool) -> impl Iterator<Item = &String> {
    let held = deck.held_out.iter().filter(|_| held_too);
    tally(deck.face_up.iter().rev().chain(held)).into_iter().map(|(name, _)| name)
}

/// One card by a tap, or any number as a typed list.
fn named<T: Clone>(
    ask: &mut Ask,
    prompt: &str,
    choices: Vec<Choice<T>>,
    unlisted: impl Fn(String) -> T,
) -> Result<Vec<T>, DialogueStop> {
    let Some(typed) = ask.draft.text("cards") else {
        return Ok(vec![ask.choose("cards", prompt, choices)?]);
    };
    let labels: Vec<String> = choices.iter().map(|choice| choice.offer.label.clone()).collect();
    let value = |name: &str| {
        let label = find(&labels, name)?;
        choices.iter().find(|it| it.offer.label == *label).map(|it| it.value.clone())
    };
    if let Some(only) = value(typed.trim()) {
        return Ok(vec![only]);
    }
    let read = |counts| List::read_literally(typed, counts).map(|list| list.entries);
    // `2 Red` is two of them if only that reading names known cards.
    let readings = [read(false)?, read(true)?];
    let fitting =
        readings.iter().find(|entries| entries.iter().all(|it| value(&it.name).is_some()));
    let entries = fitting.unwrap_or(&readings[0]);
    let copies = entries.iter().fold(0_usize, |sum, entry| sum.saturating_add(entry.copies));
    ensure!(
        (1..=MOST_CARDS).contains(&copies),
        "Name from 1 to 1,000 cards, the limit for a deck."
    );
    let cards = entries.iter().flat_map(|entry| {
        let card = value(&entry.name).unwrap_or_else(|| unlisted(entry.name.clone()));
        std::iter::repeat_n(card, entry.copies)
    });
    Ok(cards.collect())
}
