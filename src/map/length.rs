//! Lengths: as a rule or a person states them, and as a map measures them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::engine::Refusal;
use crate::engine::sheet::{self, Kind, Token};
use crate::engine::words::clip;

/// Hundredths of a map's own unit.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Length(pub i32);

impl Length {
    /// Longer than any move on any map, and short enough for a few to be added.
    pub const ENDLESS: Self = Self(200_000_000);

    pub(super) fn rounded(hundredths: f64) -> Self {
        Self((hundredths.round() as i32).clamp(-Self::ENDLESS.0, Self::ENDLESS.0))
    }

    pub(super) fn exact(self) -> f64 {
        f64::from(self.0)
    }

    /// In whole units.
    pub fn units(self) -> f64 {
        self.exact() / 100.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    In,
    Cm,
    Yd,
    M,
    Km,
    Mi,
}

impl Unit {
    pub(super) const CHOICES: &str = "in, cm, yd, m, km or mi";

    pub fn symbol(self) -> &'static str {
        ["in", "cm", "yd", "m", "km", "mi"][self as usize]
    }

    /// Whether it measures a table, rather than the ground that a table stands for.
    pub fn is_for_tables(self) -> bool {
        matches!(self, Self::In | Self::Cm)
    }

    pub(super) fn metres(self) -> f64 {
        [0.0254, 0.01, 0.9144, 1.0, 1000.0, 1609.344][self as usize]
    }

    pub(super) fn of(token: &Token) -> Option<Self> {
        if token.kind == Kind::Sign('"') {
            return Some(Self::In);
        }
        Some(match token.word()?.trim_end_matches('s') {
            "in" | "inch" | "inche" => Self::In,
            "cm" | "centimetre" | "centimeter" => Self::Cm,
            "yd" | "yard" => Self::Yd,
            "m" | "metre" | "meter" => Self::M,
            "km" | "kilometre" | "kilometer" => Self::Km,
            "mi" | "mile" => Self::Mi,
            _ => return None,
        })
    }
}

/// A length in a unit of its own: the `2 in` or `100 m` of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Quantity {
    pub length: Length,
    pub unit: Unit,
}

impl Quantity {
    pub const fn whole(number: i32, unit: Unit) -> Self {
        Self { length: Length(number.saturating_mul(100)), unit }
    }

    pub fn new(number: f64, unit: Unit) -> Self {
        Self { length: Length::rounded(number * 100.0), unit }
    }

    pub(super) fn metres(self) -> f64 {
        self.length.units() * self.unit.metres()
    }

    /// A number above 0 and its unit.
    pub(super) fn of(tokens: &[Token]) -> Option<Self> {
        let [number, unit] = tokens else { return None };
        Some(Self::new(number.number()?, Unit::of(unit)?)).filter(|it| it.length.0 > 0)
    }

    /// A bare number is in `unit`.
    pub fn read(typed: &str, unit: Unit) -> Result<Self, Refusal> {
        format!("{typed} {}", unit.symbol()).parse().or_else(|_: Refusal| typed.parse())
    }
}

impl FromStr for Quantity {
    type Err = Refusal;

    fn from_str(typed: &str) -> Result<Self, Refusal> {
        Self::of(&sheet::tokens(typed)).ok_or_else(|| {
            Refusal(format!(
                "“{}” is not a length. Give a number above 0 and a unit, such as 72 in. \
                 The unit can be {}.",
                clip(typed.trim(), 40),
                Unit::CHOICES
            ))
        })
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.length.units(), self.unit.symbol())
    }
}
