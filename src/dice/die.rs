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
    /// Two hits and four arrows. A hit is 0, and an arrow the hour of the clock that it points to.
    Scatter,
    /// 2, 4, 6, 8, 10 and a misfire, which is 0.
    Artillery,
}

const AVERAGE: [i64; 6] = [2, 3, 3, 4, 4, 5];

impl Die {
    pub fn sides(&self) -> u32 {
        match self {
            Self::Plain(sides) => *sides,
            Self::Digits(digits) => 6_u32.pow(*digits),
            Self::Average | Self::Artillery => 6,
            Self::Scatter => 18,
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
            Self::Scatter => (i64::from(side) - 5).max(0),
            Self::Artillery => (i64::from(side) + 1) % 6 * 2,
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
                let within = if low > high { 0 } else { (high - low + 1) as u32 };
                if wanted.is_inverted { sides - within } else { within }
            }
            _ => self.faces().filter(|&face| wanted.has(face)).count() as u32,
        }
    }

    pub fn throw(&self, source: Source) -> i64 {
        let mut side_of = |sides| source(sides).clamp(1, sides) - 1;
        self.face(match self {
            Self::Digits(digits) => (0..*digits).fold(0, |side, _| side * 6 + side_of(6)),
            Self::Scatter if side_of(6) < 2 => 0,
            Self::Scatter => 6 + side_of(12),
            _ => side_of(self.sides()),
        })
    }

    /// The names that its faces are tallied under, if it has words on it.
    pub fn names(&self) -> Vec<(Faces, String)> {
        let named = |face| (Faces::exactly(face), self.marking(face));
        match self {
            Self::Scatter => vec![named(0), (Faces::at_least(1), "arrow".to_owned())],
            Self::Artillery => self.faces().map(named).collect(),
            Self::Words(_) => {
                let firsts = self.faces().zip(0..).filter(|(face, side)| face == side);
                firsts.map(|(face, _)| named(face)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn has_words(&self) -> bool {
        matches!(self, Self::Words(_) | Self::Scatter | Self::Artillery)
    }

    /// What is printed on the face that has this value.
    pub fn marking(&self, face: i64) -> String {
        match self {
            Self::Words(words) => words[face as usize].clone(),
            Self::Fate if face > 0 => "+1".to_owned(),
            Self::Scatter if face == 0 => "hit".to_owned(),
            Self::Scatter => format!("arrow to {face} o’clock"),
            Self::Artillery if face == 0 => "misfire".to_owned(),
            _ => face.to_string(),
        }
    }
}

/// The values that a target, a reroll or an explosion applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Faces {
    low: i64,
    high: i64,
    /// It holds the values outside the two.
    is_inverted: bool,
}

impl Faces {
    pub fn between(low: i64, high: i64) -> Self {
        Self { low, high, is_inverted: false }
    }

    pub fn exactly(face: i64) -> Self {
        Self::between(face, face)
    }

    pub fn at_least(low: i64) -> Self {
        Self::between(low, i64::MAX)
    }

    pub fn at_most(high: i64) -> Self {
        Self::between(i64::MIN, high)
    }

    pub fn has(self, face: i64) -> bool {
        (self.low..=self.high).contains(&face) != self.is_inverted
    }

    pub fn is_roll_under(self) -> bool {
        self.low == i64::MIN
    }

    /// How many sides of the die are in both.
    pub fn shared_on(self, other: Self, die: &Die) -> u32 {
        if self.is_inverted {
            return die.sides_showing(other) - self.failures().shared_on(other, die);
        }
        if other.is_inverted {
            return other.shared_on(self, die);
        }
        die.sides_showing(Self::between(self.low.max(other.low), self.high.min(other.high)))
    }

    /// The faces that miss this target.
    pub fn failures(self) -> Self {
        match (self.low, self.high) {
            (i64::MIN, high) => Self::at_least(high.saturating_add(1)),
            (low, i64::MAX) => Self::at_most(low.saturating_sub(1)),
            _ => Self { is_inverted: !self.is_inverted, ..self },
        }
    }

    /// The faces that meet this target once `bonus` is added to them.
    pub fn before(self, bonus: i64) -> Self {
        match (self.low, self.high) {
            (i64::MIN, high) => Self::at_most(high.saturating_sub(bonus)),
            (low, i64::MAX) => Self::at_least(low.saturating_sub(bonus)),
            (low, high) => {
                Self { low: low.saturating_sub(bonus), high: high.saturating_sub(bonus), ..self }
            }
        }
    }

    /// `5 or 6` on a d6 is `5 or more`, so that a bonus cannot carry a die past it.
    pub fn opened(self, die: &Die) -> Self {
        match (self.low, self.high) {
            (i64::MIN, _) | (_, i64::MAX) => self,
            (low, high) if low < high && high == die.highest() => Self::at_least(low),
            (1, high) if high > 1 => Self::at_most(high),
            _ => self,
        }
    }

    /// A target as it is typed: `4+`, `3-`, `=6` or `=3-4`.
    pub fn as_typed(self) -> String {
        match (self.low, self.high) {
            (i64::MIN, high) => format!("{high}-"),
            (low, i64::MAX) => format!("{low}+"),
            (low, high) if low == high => format!("={low}"),
            (low, high) => format!("={low}-{high}"),
        }
    }
}

impl fmt::Display for Faces {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_inverted {
            out.write_str("face but ")?;
        }
        match (self.low, self.high) {
            (i64::MIN, high) => write!(out, "{high} or less"),
            (low, i64::MAX) => write!(out, "{low} or more"),
            (low, high) if low == high => write!(out, "{low}"),
            (low, high) => write!(out, "{low} to {high}"),
        }
    }
}
