//! What a roll means, once it has been read.

use std::ops::Range;

use super::die::{Die, Faces};
use crate::engine::{Refusal, ensure};

/// Everything typed at once: one roll, or several parted by semicolons.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notation {
    pub(super) lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// As typed, without its repeats and its label.
    pub typed: String,
    pub repeats: i64,
    pub expr: Expr,
    /// What the total must be to pass.
    pub pass: Option<Faces>,
    pub label: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Number(i64),
    Negated(Box<Expr>),
    Bracketed(Box<Expr>),
    Binary(Box<Expr>, Operator, Box<Expr>),
    Pool(Box<Pool>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// Dice of one kind thrown together. Whatever the order typed, they are rerolled, then exploded,
/// then kept or dropped, then summed or counted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool {
    pub size: Expr,
    pub die: Die,
    pub reroll: Option<Reroll>,
    pub explode: Option<Explode>,
    pub keeps: Vec<Keep>,
    /// With none, the dice are summed.
    pub count: Option<Count>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reroll {
    pub faces: Faces,
    pub until_gone: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Explode {
    pub faces: Faces,
    /// Whether an extra die can earn another.
    pub endless: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Highest(usize),
    Lowest(usize),
    DropHighest(usize),
    DropLowest(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    /// Added to each die of the first stage.
    pub bonus: i64,
    pub first: Stage,
    /// Each rolls one die for each that the stage before let through.
    pub later: Vec<(Stage, Option<Reroll>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    pub step: Step,
    pub target: Faces,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Hit,
    Wound,
    Kill,
    Then,
    Save,
    Ward,
    FeelNoPain,
}

impl Step {
    pub const ALL: [Self; 7] =
        [Self::Hit, Self::Wound, Self::Kill, Self::Then, Self::Save, Self::Ward, Self::FeelNoPain];

    pub fn word(self) -> &'static str {
        match self {
            Self::Hit => "hit",
            Self::Wound => "wound",
            Self::Kill => "kill",
            Self::Then => "then",
            Self::Save => "save",
            Self::Ward => "ward",
            Self::FeelNoPain => "fnp",
        }
    }

    /// A save lets through the dice that fail it.
    pub fn is_save(self) -> bool {
        matches!(self, Self::Save | Self::Ward | Self::FeelNoPain)
    }

    /// What the dice that it lets through are called.
    pub fn noun(self, number: i64) -> &'static str {
        match (self, number) {
            (Self::Hit, 1) => "hit",
            (Self::Hit, _) => "hits",
            (Self::Wound, 1) => "wound",
            (Self::Wound, _) => "wounds",
            (Self::Kill, 1) => "kill",
            (Self::Kill, _) => "kills",
            (Self::Then, 1) => "success",
            (Self::Then, _) => "successes",
            (Self::Save | Self::Ward | Self::FeelNoPain, _) => "unsaved",
        }
    }
}

impl Stage {
    /// The faces that go on to the next stage.
    pub fn lets_through(self, bonus: i64) -> Faces {
        let successes = self.target.before(bonus);
        if self.step.is_save() { successes.failures() } else { successes }
    }
}

impl Count {
    pub fn last_step(&self) -> Step {
        self.later.last().map_or(self.first.step, |(stage, _)| stage.step)
    }
}

impl Pool {
    /// Whether its dice are simply thrown and summed.
    pub fn is_unmodified(&self) -> bool {
        self.reroll.is_none()
            && self.explode.is_none()
            && self.keeps.is_empty()
            && self.count.is_none()
    }

    /// Which of so many dice are kept, when they are ranked from the lowest.
    pub fn kept_ranks(&self, size: usize) -> Range<usize> {
        self.keeps.iter().fold(0..size, |kept, keep| {
            let within = |dice: usize| dice.min(kept.len());
            match *keep {
                Keep::Highest(dice) => kept.end - within(dice)..kept.end,
                Keep::Lowest(dice) => kept.start..kept.start + within(dice),
                Keep::DropHighest(dice) => kept.start..kept.end - within(dice),
                Keep::DropLowest(dice) => kept.start + within(dice)..kept.end,
            }
        })
    }
}

impl Expr {
    /// Its value, if it has no dice and can be worked out.
    pub fn constant(&self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Negated(inner) => inner.constant()?.checked_neg(),
            Self::Bracketed(inner) => inner.constant(),
            Self::Binary(left, operator, right) => {
                operator.apply(left.constant()?, right.constant()?).ok()
            }
            Self::Pool(_) => None,
        }
    }

    /// Every pool in it, in the order rolled.
    pub fn pools(&self) -> Vec<&Pool> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Negated(inner) | Self::Bracketed(inner) => inner.pools(),
            Self::Binary(left, _, right) => [left.pools(), right.pools()].concat(),
            Self::Pool(pool) => [pool.size.pools(), vec![pool]].concat(),
        }
    }

    /// The one pool of a sum such as `3d6+1`, and what the rest adds.
    pub fn pool_and_bonus(&self) -> Option<(&Pool, i64)> {
        match self {
            Self::Pool(pool) => Some((pool, 0)),
            Self::Binary(left, operator @ (Operator::Add | Operator::Subtract), right) => {
                let (dice, number) = match (left.constant(), operator) {
                    (Some(number), Operator::Add) => (right, number),
                    _ => (left, right.constant()?),
                };
                let (pool, bonus) = dice.pool_and_bonus()?;
                Some((pool, operator.apply(bonus, number).ok()?))
            }
            _ => None,
        }
    }

    /// The count that the whole expression is, if it is one.
    pub fn count(&self) -> Option<&Count> {
        match self {
            Self::Pool(pool) => pool.count.as_ref(),
            _ => None,
        }
    }

    /// The different words on its dice, in the order typed.
    pub fn words(&self) -> Vec<&str> {
        let mut words = Vec::new();
        for pool in self.pools() {
            let Die::Words(faces) = &pool.die else {
                continue;
            };
            for face in faces {
                if !words.contains(&face.as_str()) {
                    words.push(face.as_str());
                }
            }
        }
        words
    }
}

impl Operator {
    pub fn apply(self, left: i64, right: i64) -> Result<i64, Refusal> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => {
                ensure!(right != 0, "That can end in a division by zero.");
                let rounded_up = left.wrapping_rem(right) != 0 && (left < 0) != (right < 0);
                left.checked_div(right).map(|quotient| quotient - i64::from(rounded_up))
            }
        }
        .ok_or_else(overflow)
    }
}

pub fn overflow() -> Refusal {
    Refusal::new(
        "That overflows: the limit for any number or total is 9,223,372,036,854,775,807 either side of zero.",
    )
}

pub fn too_many_dice() -> Refusal {
    Refusal::new(
        "That is too many dice: the limit is 10,000 in all, with repeats, rerolls, explosions and later stages.",
    )
}
