//! The verbs that take cards from a hand.

use super::named::put_back;
use super::{position, which};
use crate::deck::table::moves::{Action, Destination};
use crate::deck::table::{MOST_CARDS, View};
use crate::engine::ask::{Answer, find_all};
use crate::engine::words::fold;
use crate::engine::{Ask, Choice, DialogueStop, Refusal, ensure};

/// Cards of a hand, each with its deck's number.
struct Picked {
    cards: Vec<(u32, String)>,
    /// How many of them chance is to pick, if it is left to chance.
    at_random: Option<usize>,
}

impl Picked {
    fn to(self, to: Destination) -> Action {
        match self.at_random {
            Some(count) => Action::PartAtRandom { cards: self.cards, count, to },
            None => Action::Part { cards: self.cards, to },
        }
    }
}

fn from_hand(view: &View, ask: &mut Ask, prompt: &str) -> Result<Picked, DialogueStop> {
    let only = if ask.has("deck") { Some(which(view, ask)?.number) } else { None };
    let held = view.held().filter(|(deck, _)| only.is_none_or(|only| only == deck.number));
    let choices: Vec<_> = held
        .map(|(deck, card)| {
            let note = if view.decks.len() > 1 { deck.name.as_str() } else { "" };
            Choice::new((deck.number, card.clone()), card).note(note)
        })
        .collect();
    ensure!(!choices.is_empty(), "You hold no such cards. /deck draw with private set takes some.");
    let (mut cards, offers): (Vec<_>, Vec<_>) =
        choices.iter().map(|choice| (choice.value.clone(), choice.offer.clone())).unzip();

    if let Some(count) = keyword(view, ask, "random")? {
        // A button can carry a number on to the next question, but not a word.
        ask.draft.answers.remove("cards");
        ask.draft.answers.insert("random", Answer::Number(count as i64));
    }
    if let Some(count) = ask.draft.number("random") {
        ensure!(!ask.has("cards"), "Name the cards or set random, not both.");
        ensure!(count > 0, "Take at least one card.");
        // The hand goes into the buttons' stamp, so that a second tap takes no second card.
        ask.lists.push(("cards", offers));
        return Ok(Picked { cards, at_random: Some(count as usize) });
    }
    let as_typed = ask.draft.text("cards").and_then(|typed| find_all(&offers, typed).ok());
    let as_offered = ask.many("cards", prompt, choices, 1..=usize::MAX, Vec::new())?;
    cards = match as_typed {
        Some(places) => places.into_iter().filter_map(|place| cards.get(place).cloned()).collect(),
        None => as_offered,
    };
    Ok(Picked { cards, at_random: None })
}

/// Reads `random`, `2 at random` or `the top 3 cards` as a count, unless it names a card in hand.
fn keyword(view: &View, ask: &Ask, keyword: &str) -> Result<Option<usize>, Refusal> {
    let Some(typed) = ask.draft.text("cards") else { return Ok(None) };
    if view.held().any(|(_, card)| fold(card).starts_with(&fold(typed))) {
        return Ok(None);
    }
    let typed = typed.to_lowercase();
    let is_filler =
        |word: &&str| ["a", "one", "at", "the", "from", "card", "cards", "x"].contains(word);
    let words = typed.split_whitespace().filter(|word| !is_filler(word));
    let count = match words.collect::<Vec<_>>()[..] {
        [word] if word == keyword => Some(1),
        [word, count] | [count, word] if word == keyword => {
            count.trim_matches(['x', '×']).parse().ok()
        }
        _ => None,
    };
    ensure!(
        count.is_none_or(|count| (1..=MOST_CARDS).contains(&count)),
        "Take from 1 to 1,000 cards, the limit for a deck."
    );
    Ok(count)
}

pub fn play(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    Ok(from_hand(view, ask, "Which do you play?")?.to(Destination::FaceUp))
}

pub fn discard(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    if let Some(count) = keyword(view, ask, "top")? {
        ensure!(
            view.decks.len() <= 1 || ask.has("deck"),
            "This channel has several decks. Say which with the deck option, or use /deck burn."
        );
        return Ok(Action::Burn { deck: which(view, ask)?.number, count });
    }
    Ok(from_hand(view, ask, "Which do you discard?")?.to(Destination::FaceDown))
}

pub fn pass(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let cards = from_hand(view, ask, "Which do you pass?")?;
    Ok(cards.to(Destination::Hand(ask.user("to", "Who gets them?")?)))
}

pub fn give_back(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    // With an empty hand, the cards that were named can only be face-up ones.
    let lie_face_up = view.decks.iter().any(|deck| !deck.face_up.is_empty());
    if view.held().next().is_none() && lie_face_up && ask.draft.text("cards").is_some() {
        return put_back(view, ask);
    }
    let at = position(ask)?;
    Ok(from_hand(view, ask, "Which do you return?")?.to(Destination::Deck(at)))
}
