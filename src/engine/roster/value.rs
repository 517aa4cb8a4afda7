//! What is stated of one entry, and each value as people and spreadsheets write it.

use std::collections::BTreeMap;

use super::vocabulary::{NOTE, STRENGTH};
use super::{Kind, MAX_NOTE, Trait, Value, cite, suggest};
use crate::engine::sheet::{number, yes_or_no};
use crate::engine::words::{any_of, clip, fold, single_spaced};
use crate::engine::{Refusal, ensure};

/// In one [`Kind::List`].
const MAX_ITEMS: usize = 20;
pub(super) const DASHES: [char; 4] = ['-', '−', '–', '—'];

#[derive(Clone, Default, PartialEq)]
pub(super) struct Stated {
    /// By [`Trait::name`].
    pub values: BTreeMap<&'static str, Value>,
    pub note: String,
    pub faults: Vec<String>,
}

impl Stated {
    /// Adds a value, or the reason why there is none.
    pub fn add(&mut self, name: &'static str, value: Result<Value, Refusal>) {
        match (self.values.get_mut(name), value) {
            (_, Err(Refusal(cause))) => self.faults.push(cause),
            (_, Ok(Value::Word(words))) if name == NOTE.name => self.remark(&words),
            (Some(Value::List(items)), Ok(Value::List(more))) if items.len() <= MAX_ITEMS => {
                items.extend(more);
                let fault = format!("{name} takes from 1 to {MAX_ITEMS} items.");
                self.faults.extend((items.len() > MAX_ITEMS).then_some(fault));
            }
            (None, Ok(value)) => drop(self.values.insert(name, value)),
            (Some(kept), Ok(value)) if *kept == value => {}
            (_, Ok(Value::Number(other))) if name == STRENGTH.name => {
                self.remark(&format!("also {other}"));
            }
            _ => self.faults.push(format!("{name} is given twice, and differently. Keep one.")),
        }
    }

    /// Adds to the note.
    pub fn remark(&mut self, words: &str) {
        if self.note.chars().count() == MAX_NOTE {
            return;
        }
        let words = single_spaced(&words.replace(char::is_control, " "));
        if !format!(", {}, ", self.note).contains(&format!(", {words}, ")) && !words.is_empty() {
            let joint = if self.note.is_empty() { "" } else { ", " };
            let words = super::decode::straighten_quotes(&words);
            self.note = clip(&format!("{}{joint}{words}", self.note), MAX_NOTE);
        }
    }
}

/// `count` of one item, in the form in which a list stores it.
pub(super) fn items(of: Trait, item: &str, count: usize) -> Result<Value, Refusal> {
    let name = super::tree::checked_name(item)?;
    let folded = fold(&name);
    let counts = |word| is_times(word) || amount(word).is_some();
    ensure!(
        folded.starts_with(char::is_alphabetic) && !folded.split(char::is_numeric).any(counts),
        "{} is not a word. List {} by name, with any number first.",
        cite(item),
        of.name
    );
    ensure!((1..=MAX_ITEMS).contains(&count), "{} takes from 1 to {MAX_ITEMS} items.", of.name);
    let words = name.split(' ').map(fold).filter(|word| word.contains(char::is_alphanumeric));
    // A figure is read as a word of its own, so `colt45s` comes as three.
    let gap = if folded.chars().all(char::is_alphabetic) { " " } else { "" };
    Ok(Value::List(vec![singular(&Vec::from_iter(words).join(gap)).trim_end().to_owned(); count]))
}

pub(super) fn is_times(word: &str) -> bool {
    matches!(word, "x" | "X" | "×")
}

pub(super) fn amount(word: &str) -> Option<usize> {
    match fold(word).as_str() {
        "a" | "an" | "one" => Some(1),
        "two" => Some(2),
        "three" => Some(3),
        "four" => Some(4),
        _ => word.parse().ok(),
    }
}

/// The value that is typed after a trait's name, or under it in a table.
pub(super) fn value_of(of: Trait, typed: &str) -> Result<Value, Refusal> {
    let mut hint = String::new();
    let (wanted, value) = match of.kind {
        Kind::Flag { opposite } => {
            let named = |word: &&str| fold(word) == fold(typed);
            let own = [of.name].iter().chain(of.aliases).any(named).then_some(true);
            let flag = yes_or_no(typed).or(own).or(opposite.filter(named).map(|_| false));
            ("yes or no".to_owned(), flag.map(Value::Flag))
        }
        Kind::Number { min, max } => {
            let number = number(typed).filter(|number| (min..=max).contains(number));
            (format!("a whole number from {min} to {max}"), number.map(Value::Number))
        }
        Kind::Word(words) => {
            let folded = fold(typed);
            let spelled = words.iter().find(|all| all.iter().any(|word| fold(word) == folded));
            let stored = || words.iter().map(|spellings| spellings[0]);
            hint = suggest(typed, stored());
            (any_of(stored()), spelled.map(|spellings| Value::Word(spellings[0].to_owned())))
        }
        _ if typed.trim().is_empty() => ("some words".to_owned(), None),
        _ if of.name == NOTE.name => return Ok(Value::Word(typed.to_owned())),
        _ => return super::tree::checked_name(typed).map(Value::Word),
    };
    ensure!(value.is_some() || !typed.trim().is_empty(), "{} needs {wanted} after it.", of.name);
    value.ok_or_else(|| Refusal(format!("{} is {wanted}, not {}.{hint}", of.name, cite(typed))))
}

pub(super) fn singular(word: &str) -> String {
    let one = match word.strip_suffix("es") {
        _ if word.ends_with("knives") => word.strip_suffix("ves").map(|stem| format!("{stem}fe")),
        Some(stem) if ["ss", "ch", "sh"].iter().any(|end| stem.ends_with(end)) => Some(stem.into()),
        _ => word.strip_suffix('s').filter(|stem| !stem.ends_with('s')).map(str::to_owned),
    };
    one.filter(|one| !one.is_empty()).unwrap_or_else(|| word.to_owned())
}
