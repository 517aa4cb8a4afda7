//! The totals that a row covers: `6`, `2-5`, `11+`, `3 or less`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Kind, Token};

/// An end that is `None` is open. Ranges sort by where they start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Range {
    pub from: Option<i32>,
    pub to: Option<i32>,
}

/// Why one range does not start where another ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Gap(Range),
    Overlap,
}

impl Range {
    /// `None` unless the tokens say one range of whole numbers and nothing else.
    pub fn of<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> Option<Self> {
        let (mut shape, mut numbers) = (String::new(), Vec::new());
        for token in tokens {
            shape.push(match &token.kind {
                Kind::Number(_) => {
                    numbers.push(token.whole()?);
                    'n'
                }
                Kind::Word(word) => match word.as_str() {
                    "less" | "fewer" | "lower" | "under" | "below" => '<',
                    "more" | "higher" | "greater" | "over" | "above" | "plus" => '>',
                    "to" | "through" => '-',
                    "up" => '^',
                    "on" | "a" | "or" | "and" | "from" | "than" => continue,
                    _ => return None,
                },
                Kind::Sign('+') => '>',
                Kind::Sign(sign) | Kind::Break(sign) => *sign,
            });
        }
        // A dash or an equals sign at either end only joins the range to what it stands for.
        let (from, to) = match (shape.trim_matches(['-', '=']), &numbers[..]) {
            ("n", &[only]) => (Some(only), Some(only)),
            ("n-n" | "nn", &[one, other]) => (Some(one.min(other)), Some(one.max(other))),
            ("n<" | "<=n" | "^-n", &[to]) => (None, Some(to)),
            ("n>" | "n^" | ">=n", &[from]) => (Some(from), None),
            ("<n", &[above]) => (None, Some(above - 1)),
            (">n", &[below]) => (Some(below + 1), None),
            _ => return None,
        };
        Some(Self { from, to })
    }

    /// Whether it ends at `total` or above.
    pub fn reaches(self, total: i32) -> bool {
        self.to.is_none_or(|to| total <= to)
    }

    /// `next` is the range that sorts after this one.
    pub fn flaw_before(self, next: Self) -> Option<Flaw> {
        match (self.to, next.from) {
            (Some(to), Some(from)) if to + 1 == from => None,
            (Some(to), Some(from)) if to < from => {
                Some(Flaw::Gap(Self { from: Some(to + 1), to: Some(from - 1) }))
            }
            _ => Some(Flaw::Overlap),
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.from, self.to) {
            (Some(from), Some(to)) if from == to => write!(out, "{from}"),
            (Some(from), Some(to)) => write!(out, "{from} to {to}"),
            (Some(from), None) => write!(out, "{from} or more"),
            (None, Some(to)) => write!(out, "{to} or less"),
            (None, None) => write!(out, "any total"),
        }
    }
}
