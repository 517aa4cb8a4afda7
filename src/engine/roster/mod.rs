//! Armies as trees. One reader serves every system, which only declares its [`Trait`]s.

mod armies;
mod cells;
mod columns;
mod decode;
mod label;
mod lexer;
mod margin;
mod outline;
mod paths;
mod phrase;
mod read;
mod rows;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod value;
mod vocabulary;
mod write;

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

pub use self::decode::decode;
pub use self::paths::shortest_paths;
pub use self::read::{Reading, read, read_file, read_fragment, read_text};
pub use self::vocabulary::{ARM, MOVE};
pub use self::write::Guesses;
use super::words::{clip, fold, nearest};
use super::{Refusal, Seat, Side};

pub const MAX_BYTES: usize = 256 * 1024;
pub const MAX_ENTRIES: usize = 1000;
/// The trait that says who is to play an entry, in a system that declares it.
pub const PLAYER: &str = "player";
/// Below the side.
pub const MAX_LEVELS: usize = 10;
/// In characters.
pub const MAX_NAME: usize = 60;
/// In characters. A longer one is cut.
pub const MAX_NOTE: usize = 300;
/// In characters. Far more than a name and its traits need.
const MAX_LINE: usize = 2000;
/// In one refusal, which must fit a message.
const MAX_FAULTS: usize = 8;
const HOW_TO_WRITE: &str = "Write each side on a line, and under it its commanders and units, with \
                            one more dash for each level.";

/// Every value, or else the faults together, one to a line.
pub fn all_faults<T>(
    results: impl IntoIterator<Item = Result<T, Refusal>>,
) -> Result<Vec<T>, Refusal> {
    let (mut values, mut faults) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(Refusal(fault)) => faults.push(fault),
        }
    }
    if faults.len() > MAX_FAULTS {
        let more = faults.split_off(MAX_FAULTS).len();
        faults.push(format!("And {more} more after these."));
    }
    if faults.is_empty() { Ok(values) } else { Err(Refusal(faults.join("\n"))) }
}

/// A form in which an item of a [`Kind::List`] equals its name in a system's own table.
pub fn list_item(name: &str) -> String {
    value::singular(&fold(name))
}

/// The user's own words in an error, short enough for any message.
fn cite(words: &str) -> String {
    format!("“{}”", clip(words.trim(), MAX_NAME).replace(char::is_control, " "))
}

/// ` Did you mean “chief”?`, or nothing.
fn suggest<'a>(typed: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let near = nearest(&clip(typed, MAX_NAME), valid);
    near.map(|word| format!(" Did you mean {}?", cite(word))).unwrap_or_default()
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster {
    pub sides: Vec<String>,
    /// In reading order, depth first: an entry's subordinates follow it. Names differ under one superior.
    pub entries: Vec<Entry>,
}

/// A commander, a unit or a man. Which of them is for the system to say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub side: Side,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<usize>,
    /// Where it stood in what was typed, for errors.
    pub line: usize,
    /// By [`Trait::name`]. Only what was stated: defaults are the system's.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub traits: BTreeMap<String, Value>,
    /// In men, figures or whatever the players count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strength: Option<u32>,
    /// Words that the rules do not use.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// Held back until a player brings it on.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reserve: bool,
    /// Held back until this turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arrives: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Flag(bool),
    Number(i32),
    Word(String),
    List(Vec<String>),
}

/// Something that a roster may say of an entry, after its name or in a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trait {
    pub name: &'static str,
    /// Other ways to write the name.
    pub aliases: &'static [&'static str],
    pub kind: Kind,
    /// If its number says in which period an entry arrives, how many turns each period has.
    pub turns: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// `light`, or its opposite if there is a word for that: `formed`.
    Flag { opposite: Option<&'static str> },
    /// `initiative 13`. If `min` is negative, a bare signed number (`Bruce, +3` or `Bruce +3`) is this trait.
    Number { min: i32, max: i32 },
    /// `exceptional` or `quality exceptional`. Each word is its spellings, the stored one first.
    Word(&'static [&'static [&'static str]]),
    /// `player Ann`: any text.
    Text,
    /// `2 revolvers, rifle`: repeated words, stored singular and folded. Whatever is no other trait
    /// is one of these, so the system checks them against its own table.
    List,
}

impl Trait {
    pub const fn new(name: &'static str, kind: Kind) -> Self {
        Self { name, aliases: &[], kind, turns: None }
    }

    /// `arrives hour 3`, where an hour has so many turns.
    pub const fn arrival(name: &'static str, turns: u32) -> Self {
        Self { turns: Some(turns), ..Self::new(name, Kind::Number { min: 1, max: 99 }) }
    }

    pub const fn flag(name: &'static str) -> Self {
        Self::new(name, Kind::Flag { opposite: None })
    }

    pub const fn or(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    fn is_flag(self) -> bool {
        matches!(self.kind, Kind::Flag { .. })
    }
}

impl Roster {
    pub fn is_leaf(&self, index: usize) -> bool {
        self.entries.get(index + 1).is_none_or(|next| next.parent != Some(index))
    }

    /// Drops the `player` traits that name these players.
    pub fn forget_players(&mut self, whom: impl Fn(&str) -> bool) {
        for entry in self.entries.iter_mut().filter(|entry| entry.word(PLAYER).is_some_and(&whom)) {
            entry.traits.remove(PLAYER);
        }
    }

    pub fn entry(&self, seat: Seat) -> &Entry {
        &self.entries[seat.0]
    }
}

impl Entry {
    /// Directly under its side, with nothing stated of it.
    pub fn new(name: impl Into<String>, side: Side, line: usize) -> Self {
        Self { name: name.into(), side, line, ..Self::default() }
    }

    pub fn flag(&self, name: &str) -> bool {
        self.traits.get(name) == Some(&Value::Flag(true))
    }

    pub fn number(&self, name: &str) -> Option<i32> {
        if let Value::Number(number) = self.traits.get(name)? { Some(*number) } else { None }
    }

    /// A [`Kind::Word`] or a [`Kind::Text`].
    pub fn word(&self, name: &str) -> Option<&str> {
        if let Value::Word(word) = self.traits.get(name)? { Some(word) } else { None }
    }

    pub fn list(&self, name: &str) -> &[String] {
        if let Some(Value::List(words)) = self.traits.get(name) { words } else { &[] }
    }

    /// A refusal that points at this entry's line.
    pub fn fault(&self, cause: impl Display) -> Refusal {
        Refusal(format!("Line {} ({}): {cause}", self.line, self.name))
    }
}
