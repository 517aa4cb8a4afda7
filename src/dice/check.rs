//! A roll that is passed or failed, for rules that let the players choose their own.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Source;
use super::syntax::{Line, Notation};
use crate::engine::text::code;
use crate::engine::{Refusal, Text, ensure, text};

/// `2d6 total 7+`, or one die with a target: `d6 4+`. It is saved as it was typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Check(Notation);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked {
    pub passed: bool,
    /// `2d6 total 7+ [3, 5] = 8: passed`.
    pub text: Text,
}

impl Check {
    /// Fails only where the dice lead to an overflow, a division by zero or too many dice.
    pub fn roll(&self, source: Source) -> Result<Checked, Refusal> {
        let rolled = self.0.roll(source)?;
        let roll = &rolled.rolls[0];
        let mut text = text![code(self), " ", roll.text()];
        let passed = roll.passed().unwrap_or_else(|| {
            let passed = roll.value > 0;
            text.push(if passed { ": passed" } else { ": failed" });
            passed
        });
        Ok(Checked { passed, text })
    }
}

fn is_one_die_with_a_target(line: &Line) -> bool {
    let is_hit_or_miss = line.expr.count().is_some_and(|count| !count.last_step().is_save());
    is_hit_or_miss
        && line.against.is_none()
        && line.expr.pools().iter().all(|pool| pool.size.constant() == Some(1))
}

impl FromStr for Check {
    type Err = Refusal;

    fn from_str(typed: &str) -> Result<Self, Refusal> {
        let notation: Notation = typed.parse()?;
        let is_check = |line: &Line| {
            line.repeats == 1 && (line.pass.is_some() || is_one_die_with_a_target(line))
        };
        ensure!(
            matches!(notation.lines.as_slice(), [line] if is_check(line)),
            "That is not one roll that passes or fails. Write it as in 2d6 total 7+ or d6 4+."
        );
        Ok(Self(notation))
    }
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.lines[0].typed)
    }
}

impl TryFrom<String> for Check {
    type Error = Refusal;

    fn try_from(typed: String) -> Result<Self, Refusal> {
        // A game must open even if its roll would not be accepted today.
        typed
            .parse()
            .or_else(|refusal| Notation::as_first_released(&typed).map(Self).ok_or(refusal))
    }
}

impl From<Check> for String {
    fn from(check: Check) -> Self {
        check.to_string()
    }
}
