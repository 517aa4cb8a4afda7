//! `Fire: A1, A3, B1, B3, End`.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::super::man::Word;
use super::{cited, is_number, number, rows};
use crate::engine::sheet::{Line, Token};
use crate::engine::words::{fold, nearest};
use crate::engine::{Refusal, Side, refuse};

const EXAMPLE: &str = "A1, A3, B1, B3, End";
const MOST_CARDS: usize = 30;
const MOST_MEN: u32 = 99;
/// Lets `3 men of A` and `End Of Phase` be written out.
const FILLERS: &[&str] = &["man", "men", "of", "side", "phase", "deck", "and"];
const OTHERS: &[&str] = &["all", "every", "each", "other", "others"];

pub type Decks = BTreeMap<Word, Vec<Card>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Card {
    Men { side: Side, most: usize },
    End,
}

/// As the table and a script write it.
impl fmt::Display for Card {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Card::Men { side: Side(0), most } => write!(out, "A{most}"),
            Card::Men { most, .. } => write!(out, "B{most}"),
            Card::End => out.write_str("End"),
        }
    }
}

pub fn decks(text: &str) -> Result<Decks, Refusal> {
    // `None` stands for every phase that has no line of its own.
    let mut given: BTreeMap<Option<Word>, Vec<Card>> = BTreeMap::new();
    for (line, tokens) in rows(text) {
        let mut tokens = tokens.iter().filter(|token| !token.is_any(FILLERS));
        let Some(first) = tokens.next() else { continue };
        let word = Word::ALL.into_iter().find(|word| fold(word.name()) == fold(&first.typed));
        if word.is_none() && !first.is_any(OTHERS) {
            // A title or a heading may hold a number, but not a card.
            if given.is_empty() && !tokens.any(|token| token.is_any(&["a", "b", "end"])) {
                continue;
            }
            let advice = match nearest(&first.typed, Word::ALL.map(Word::name)) {
                Some(near) => format!("Did you mean “{near}”?"),
                None => format!("Write a line such as “Fire: {EXAMPLE}”."),
            };
            return Err(line.fault(format!("{} is not a phase. {advice}", cited(first))));
        }
        if given.insert(word, cards(line, tokens)?).is_some() {
            return Err(line.fault(format!("{} has a deck already. Keep one.", cited(first))));
        }
    }
    let deck = |word| match given.get(&Some(word)).or(given.get(&None)) {
        Some(cards) => Ok((word, cards.clone())),
        None => refuse!("{word} has no deck. Add a line such as “{word}: {EXAMPLE}”."),
    };
    Word::ALL.into_iter().map(deck).collect()
}

fn cards<'a>(
    line: Line,
    mut tokens: impl Iterator<Item = &'a Token>,
) -> Result<Vec<Card>, Refusal> {
    let side_of =
        |token: &Token| ["a", "b"].iter().position(|side| token.is_any(&[side])).map(Side);
    let mut cards = Vec::new();
    while let Some(token) = tokens.next() {
        if token.is_any(&["end", "eop"]) {
            cards.push(Card::End);
            continue;
        }
        let pair = tokens.next().and_then(|next| match (side_of(token), side_of(next)) {
            (Some(side), None) if is_number(next) => Some((side, next)),
            (None, Some(side)) if is_number(token) => Some((side, token)),
            _ => None,
        });
        let Some((side, most)) = pair else {
            return Err(line.fault(format!(
                "{} is not a card. Write End, or A or B with a number of men: A3.",
                cited(token)
            )));
        };
        let most = number(line, most, "a card’s number of men", 1..=MOST_MEN)? as usize;
        cards.push(Card::Men { side, most });
    }
    let serves =
        |wanted| cards.iter().any(|card| matches!(card, Card::Men { side, .. } if *side == wanted));
    if !serves(Side(0)) || !serves(Side(1)) {
        return Err(line.fault(format!("a deck needs a card for each side, as in “{EXAMPLE}”.")));
    }
    if cards.len() > MOST_CARDS {
        return Err(line.fault(format!("a deck holds at most {MOST_CARDS} cards.")));
    }
    Ok(cards)
}
