//! Text that cannot be rolled, and what could be rolled instead.

use std::fmt;

use crate::engine::Refusal;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misreading {
    pub reason: String,
    /// Once it has left the parser, each of these is known to parse.
    pub fixes: Vec<Fix>,
    /// The same text with a `#` before the words that were not understood.
    pub as_label: Option<String>,
}

/// A roll that may be what was meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub dice: String,
    /// `to multiply`. Empty where there is only one thing to mean.
    pub(super) purpose: String,
}

impl Misreading {
    pub(super) fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), fixes: Vec::new(), as_label: None }
    }

    pub(super) fn two_ways() -> Self {
        Self::new("That can be read in two ways.")
    }

    pub(super) fn write(mut self, dice: String, purpose: impl Into<String>) -> Self {
        self.fixes.push(Fix { dice, purpose: purpose.into() });
        self
    }

    pub(super) fn did_you_mean(self, dice: String) -> Self {
        self.write(dice, "")
    }
}

impl fmt::Display for Misreading {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.reason)?;
        match self.fixes.as_slice() {
            [] => {}
            [first, ..] if first.purpose.is_empty() => {
                write!(out, " Did you mean {}?", first.dice)?
            }
            fixes => {
                let each: Vec<_> =
                    fixes.iter().map(|fix| format!("{} {}", fix.dice, fix.purpose)).collect();
                write!(out, " Write {}.", each.join(", or "))?;
            }
        }
        if self.as_label.is_some() {
            out.write_str(" If it is a label, put a # before it.")?;
        }
        Ok(())
    }
}

impl From<Refusal> for Misreading {
    fn from(refusal: Refusal) -> Self {
        Self::new(refusal.0)
    }
}

impl From<Misreading> for Refusal {
    fn from(misreading: Misreading) -> Self {
        Self(misreading.to_string())
    }
}
