//! Reading notation. Whatever could be read in two ways is refused, with both.
//!
//! ```text
//! notation = line (";" line)*
//! line     = [number "x"] side ["total" target | "vs" side] [label]
//! side     = [name] counted
//! counted  = sum rule* (tally | (stage | rule)*)
//! sum      = product (("+" | "-") product)*
//! product  = operand (("*" | "/") operand)*
//! operand  = ["-"] (size | [size] die modifier*) [note]
//! size     = number | "(" counted ")"
//! ```

mod ability;
mod assemble;
mod attack;
mod cursor;
mod die;
mod expr;
mod guess;
mod keep;
mod label;
mod line;
mod misreading;
mod note;
mod pool;
mod reroll;
mod rule_words;
mod saved;
mod stage;
mod tally;
mod target;

use std::str::FromStr;

use self::cursor::{Cursor, Dialect};
use self::misreading::Fix;
pub use self::misreading::Misreading;
use super::syntax::{Line, Notation, too_many_dice};
use super::{MOST_CHARACTERS, MOST_DICE, MOST_REPEATS};
use crate::engine::{Refusal, ensure};

type Result<T> = std::result::Result<T, Misreading>;

const EXAMPLES: &str = "Try 2d6+3, 10d6 4+ or 2d6 total 7+.";
/// How many rolls of one text get a `#` put in for them.
const MOST_LABELS_MARKED: usize = 4;

impl Notation {
    /// As `parse`, but what is offered instead can be told apart from the reason.
    pub fn read(typed: &str) -> Result<Self> {
        parse(typed, Dialect::Current).map_err(|misreading| Misreading {
            as_label: with_labels_marked(characters(typed)),
            ..misreading.keeping_what_parses()
        })
    }

    /// As the first release read it. Its buttons, saved rolls and games hold such text.
    pub fn as_first_released(typed: &str) -> Option<Self> {
        parse(typed, Dialect::FirstRelease).ok()
    }

    pub fn has_dice(&self) -> bool {
        self.lines.iter().any(|line| !line.pools().is_empty())
    }

    /// Whether a label could be the other side of an opposed roll, as in `d6+3 vs spears`.
    pub fn is_against_words(&self) -> bool {
        self.labels()
            .any(|label| line::eat_versus(&mut Cursor::new(&characters(label), Dialect::Current)))
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().filter_map(|line| line.label.as_deref())
    }
}

impl FromStr for Notation {
    type Err = Refusal;

    fn from_str(typed: &str) -> std::result::Result<Self, Refusal> {
        Ok(Self::read(typed)?)
    }
}

fn characters(typed: &str) -> Vec<char> {
    typed.trim().chars().take(MOST_CHARACTERS + 1).collect()
}

/// With no search for what else was meant.
fn parse(typed: &str, dialect: Dialect) -> Result<Notation> {
    whole(&mut Cursor::new(&characters(typed), dialect))
}

fn whole(cursor: &mut Cursor) -> Result<Notation> {
    ensure!(
        cursor.len() <= MOST_CHARACTERS,
        "That is too long: the limit is {MOST_CHARACTERS} characters."
    );
    let mut lines = Vec::new();
    while cursor.peek().is_some() {
        if !cursor.eat(";") {
            lines.push(line::line(cursor)?);
        }
    }
    ensure!(!lines.is_empty(), "There is nothing to roll. {EXAMPLES}");

    ensure!(
        lines.iter().map(|line| line.repeats).sum::<i64>() <= MOST_REPEATS,
        "That is too many rolls: the limit is {MOST_REPEATS} repeats in all."
    );
    let known_dice = |line: &Line| {
        line.repeats * line.pools().iter().filter_map(|pool| pool.size.constant()).sum::<i64>()
    };
    if lines.iter().map(known_dice).sum::<i64>() > MOST_DICE {
        return Err(too_many_dice().into());
    }
    Ok(Notation { lines })
}

impl Misreading {
    /// If no fix parses, their own fixes are tried: `2d6>7` leads to `2d6 total 7+`.
    fn keeping_what_parses(self) -> Self {
        // A label with a # in it was not read as the fix meant.
        let is_whole =
            |roll: Notation| roll.has_dice() && roll.labels().all(|label| !label.contains(" # "));
        let rolls = |fix: &Fix| parse(&fix.dice, Dialect::Current).is_ok_and(is_whole);
        let mended = |fix: Fix| {
            let misreading = parse(&fix.dice, Dialect::Current).err()?;
            let [only] = <[Fix; 1]>::try_from(misreading.fixes).ok()?;
            Some(Fix { dice: only.dice, ..fix })
        };
        let mut fixes = self.fixes;
        if !fixes.iter().any(rolls) {
            fixes = fixes.into_iter().filter_map(mended).collect();
        }
        fixes.retain(rolls);
        fixes.dedup_by(|later, first| later.dice == first.dice || later.purpose.is_empty());
        Self { fixes, ..self }
    }
}

/// The text with a `#` in each roll that fails, as late as lets it be read, if that mends them all.
fn with_labels_marked(mut typed: Vec<char>) -> Option<String> {
    for _ in 0..=MOST_LABELS_MARKED {
        let mut failed = Cursor::new(&typed, Dialect::Current);
        if whole(&mut failed).is_ok() {
            return Some(typed.into_iter().collect());
        }
        let mut starts = (failed.line_start + 1..=failed.at).rev().map(|at| failed.moved_to(at));
        let start = starts.find(|&start| ends_a_roll(start)).filter(|&start| has_words(start))?;
        typed.splice(start.at..start.next_at(), " # ".chars());
    }
    None
}

fn ends_a_roll(cursor: Cursor) -> bool {
    let is_apart = cursor.is_after_space() || matches!(cursor.peek(), Some('[' | '(' | ','));
    let is_whole = |roll: Notation| roll.has_dice() && roll.labels().next().is_none();
    let is_roll = || parse(&cursor.so_far(), Dialect::Current).is_ok_and(is_whole);
    is_apart && !cursor.sees_line_end() && is_roll()
}

/// `2d6 7+` and `2d6 1d8` have no words to make a label of.
fn has_words(cursor: Cursor) -> bool {
    let is_word = |letters: &str| letters.chars().count() > 1;
    let starts_with_letter =
        cursor.peek().is_some_and(char::is_alphabetic) && !die::sees_die(cursor);
    starts_with_letter || cursor.rest_of_line().split(|it: char| !it.is_alphabetic()).any(is_word)
}
