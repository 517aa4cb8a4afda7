//! One die and its faces.

use std::fmt;

use super::Source;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Die {
    Plain(u32),
    /// So many six-sided dice read as the digits of one number: `d66` has two.
    Digits(u32),
    Average,
    Fate,
    Numbers(Vec<i64>),
    /// A face's value is the place in this list where its word first appears.
    Words(Vec<String>),
}

const AVERAGE: [i64; 6] = [2, 3, 3, 4, 4, 5];

impl Die {
    pub fn sides(&self) -> u32 {
        match self {
            Self::Plain(sides) => *sides,
            Self::Digits(digits) => 6_u32.pow(*digits),
            Self::Average => 6,
            Self::Fate => 3,
            Self::Numbers(faces) => faces.len() as u32,
            Self::Words(faces) => faces.len() as u32,
        }
    }

    /// The value of a side, counted from 0.
    fn face(&self, side: u32) -> i64 {
        match self {
            Self::Plain(_) => i64::from(side) + 1,
            Self::Digits(digits) => (0..*digits)
                .map(|place| i64::from(side / 6_u32.pow(place) % 6 + 1) * 10_i64.pow(place))
                .sum(),
            Self::Average => AVERAGE[side as usize],
            Self::Fate => i64::from(side) - 1,
            Self::Numbers(faces) => faces[side as usize],
            Self::Words(faces) => {
                let earlier = faces.iter().take_while(|&word| *word != faces[side as usize]);
                earlier.count() as i64
            }
        }
    }

    pub fn faces(&self) -> impl Iterator<Item = i64> {
        (0..self.sides()).map(|side| self.face(side))
    }

    pub fn highest(&self) -> i64 {
        match self {
            Self::Plain(sides) => i64::from(*sides),
            _ => self.faces().max().unwrap_or(0),
        }
    }

    pub fn sides_showing(&self, wanted: Faces) -> u32 {
        match self {
            Self::Plain(sides) => {
                let (low, high) = (wanted.low.max(1), wanted.high.min(i64::from(*sides)));
                if low > high { 0 } else { (high - low + 1) as u32 }
            }
            _ => self.faces().filter(|&face| wanted.has(face)).count() as u32,
        }
    }

    pub fn throw(&self, source: Source) -> i64 {
        let mut side_of = |sides| source(sides).clamp(1, sides) - 1;
        self.face(match self {
            Self::Digits(digits) => (0..*digits).fold(0, |side, _| side * 6 + side_of(6)),
            _ => side_of(self.sides()),
        })
    }

    /// What is printed on the face that has this value.
    pub fn marking(&self, face: i64) -> String {
        match self {
            Self::Words(words) => words[face as usize].clone(),
            Self::Fate if face > 0 => "+1".to_owned(),
            _ => face.to_string(),
        }
    }
}

/// The values that a target, a reroll or an explosion applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Faces {
    low: i64,
    high: i64,
}

impl Faces {
    pub fn exactly(face: i64) -> Self {
        Self { low: face, high: face }
    }

    pub fn at_least(low: i64) -> Self {
        Self { low, high: i64::MAX }
    }

    pub fn at_most(high: i64) -> Self {
        Self { low: i64::MIN, high }
    }

    pub fn has(self, face: i64) -> bool {
        (self.low..=self.high).contains(&face)
    }

    pub fn is_roll_under(self) -> bool {
        self.low == i64::MIN
    }

    pub fn shared_with(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// The faces that miss this target.
    pub fn failures(self) -> Self {
        if self.is_roll_under() {
            Self::at_least(self.high.saturating_add(1))
        } else {
            Self::at_most(self.low.saturating_sub(1))
        }
    }

    /// The faces that meet this target once `bonus` is added to them.
    pub fn before(self, bonus: i64) -> Self {
        if self.is_roll_under() {
            Self::at_most(self.high.saturating_sub(bonus))
        } else {
            Self::at_least(self.low.saturating_sub(bonus))
        }
    }

    /// A target as it is typed: `4+` or `3-`.
    pub fn as_typed(self) -> String {
        if self.is_roll_under() { format!("{}-", self.high) } else { format!("{}+", self.low) }
    }
}

impl fmt::Display for Faces {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.low, self.high) {
            (i64::MIN, high) => write!(out, "{high} or less"),
            (low, i64::MAX) => write!(out, "{low} or more"),
            (face, _) => write!(out, "{face}"),
        }
    }
}
