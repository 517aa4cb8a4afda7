//! The three tables that a club can edit: the phase decks, the weapons and the numbers to hit.

mod decks;
mod hits;
mod weapons;

use std::ops::RangeInclusive;

pub use decks::{Card, Decks, decks};
pub use hits::{Hits, hits};
pub use weapons::{Weapon, weapons};

use crate::engine::Refusal;
use crate::engine::sheet::{self, Kind, Line, Token};
use crate::engine::words::clip;

/// Each line with its [`words`], but for a spreadsheet's totals.
fn rows(text: &str) -> impl Iterator<Item = (Line<'_>, Vec<Token>)> {
    let rows = sheet::lines(text).map(|line| (line, words(line)));
    rows.filter(|(_, words)| words.first().is_some_and(|first| !first.is_any(&["total"])))
}

/// The words and numbers before any `#`.
fn words(line: Line) -> Vec<Token> {
    let mut tokens = line.before("#").tokens();
    tokens.retain(|token| matches!(token.kind, Kind::Word(_) | Kind::Number(_)));
    tokens
}

fn is_number(token: &Token) -> bool {
    token.number().is_some()
}

fn number(line: Line, token: &Token, of: &str, range: RangeInclusive<u32>) -> Result<u32, Refusal> {
    // No number here is negative, so an en dash is punctuation. `1.000` could be a thousand.
    let typed = token.typed.trim_start_matches('–');
    let (whole, decimals) = typed.split_once('.').unwrap_or((typed, ""));
    let number = whole.parse().ok().filter(|_| matches!(decimals, "" | "0" | "00"));
    number.filter(|number| range.contains(number)).ok_or_else(|| {
        let (min, max) = range.into_inner();
        line.fault(format!("{of} is a whole number from {min} to {max}, not {}.", cited(token)))
    })
}

fn cited(token: &Token) -> String {
    format!("“{}”", clip(&token.typed, 30))
}
