//! What a roll means, once it has been read.

use std::ops::Range;

use super::count::Count;
use super::die::{Die, Faces};
use super::opposed::Opposition;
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
    /// The start of `typed`: the dice, without what their total is compared with.
    pub typed_dice: String,
    pub repeats: i64,
    pub expr: Expr,
    /// What the total must be to pass.
    pub pass: Option<Faces>,
    pub against: Option<Opposition>,
    pub label: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Number(i64),
    Negated(Box<Expr>),
    Bracketed(Box<Expr>),
    /// `1[leader]`.
    Noted(Box<Expr>, String),
    Binary(Box<Expr>, Operator, Box<Expr>),
    Pool(Box<Pool>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    DivideUp,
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
    /// The name that each face is tallied under. A tallied pool has no total.
    pub tally: Vec<(Faces, String)>,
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

impl Line {
    /// Every pool on either side.
    pub fn pools(&self) -> Vec<&Pool> {
        let mut pools = self.expr.pools();
        pools.extend(self.against.iter().flat_map(|against| against.expr.pools()));
        pools
    }
}

impl Pool {
    /// Whether its dice are simply thrown and summed.
    pub fn is_unmodified(&self) -> bool {
        self.reroll.is_none()
            && self.explode.is_none()
            && self.keeps.is_empty()
            && self.count.is_none()
            && self.tally.is_empty()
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
            Self::Bracketed(inner) | Self::Noted(inner, _) => inner.constant(),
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
            Self::Negated(inner) | Self::Bracketed(inner) | Self::Noted(inner, _) => inner.pools(),
            Self::Binary(left, _, right) => [left.pools(), right.pools()].concat(),
            Self::Pool(pool) => {
                let amounts = pool.count.iter().flat_map(Count::amounts).flat_map(Self::pools);
                pool.size.pools().into_iter().chain([&**pool]).chain(amounts).collect()
            }
        }
    }

    /// The one pool of a sum such as `3d6+1`, and what the rest adds.
    pub fn pool_and_bonus(&self) -> Option<(&Pool, i64)> {
        match self {
            Self::Pool(pool) => Some((pool, 0)),
            Self::Noted(inner, _) => inner.pool_and_bonus(),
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

    /// Calls `visit` on itself and on each of its terms, but not on the size of a pool.
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        match self {
            Self::Number(_) | Self::Pool(_) => {}
            Self::Negated(inner) | Self::Bracketed(inner) | Self::Noted(inner, _) => {
                inner.visit_mut(visit)
            }
            Self::Binary(left, _, right) => {
                left.visit_mut(visit);
                right.visit_mut(visit);
            }
        }
    }

    /// The count that the whole expression is, if it is one.
    pub fn count(&self) -> Option<&Count> {
        match self {
            Self::Pool(pool) => pool.count.as_ref(),
            _ => None,
        }
    }

    /// The different names that its dice are tallied under, in the order typed.
    pub fn words(&self) -> Vec<&str> {
        let mut words = Vec::new();
        for (_, name) in self.pools().into_iter().flat_map(|pool| &pool.tally) {
            if !words.contains(&name.as_str()) {
                words.push(name.as_str());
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
            Self::Divide | Self::DivideUp => {
                ensure!(right != 0, "That can end in a division by zero.");
                let is_inexact = left.wrapping_rem(right) != 0;
                let is_negative = (left < 0) != (right < 0);
                let down =
                    left.checked_div(right).map(|cut| cut - i64::from(is_inexact && is_negative));
                down.map(|down| down + i64::from(is_inexact && self == Self::DivideUp))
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
