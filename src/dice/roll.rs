//! Dice on the table, and what they come to.

use super::count::Stage;
use super::die::Faces;
use super::opposed::doubles;
use super::syntax::{Expr, Line, Operator, Pool};
use crate::engine::Refusal;

/// The results of one [`Notation`].
#[derive(Debug)]
pub struct Rolled<'a> {
    /// One for each repeat of each roll.
    pub rolls: Vec<Roll<'a>>,
}

#[derive(Debug)]
pub struct Roll<'a> {
    pub(super) line: &'a Line,
    /// For an opposed roll, the first side's lead.
    pub(super) value: i64,
    pub(super) working: Working<'a>,
    /// Both sides' scores, and the second side's dice.
    pub(super) opposed: Option<([i64; 2], Working<'a>)>,
}

/// An expression with its dice on the table.
#[derive(Debug)]
pub enum Working<'a> {
    Number(i64),
    Negated(Box<Self>),
    Bracketed(Box<Self>),
    Noted(Box<Self>, &'a str),
    Binary(Box<Self>, Operator, Box<Self>),
    Pool {
        /// Present when the number of dice was itself rolled.
        size: Option<Box<Self>>,
        /// One for a sum; one for each stage of a count.
        throws: Vec<Throw<'a>>,
    },
}

#[derive(Debug)]
pub struct Throw<'a> {
    pub pool: &'a Pool,
    /// Each die is followed by the extra dice that it earned.
    pub dice: Vec<Thrown>,
    pub stage: Option<&'a Stage>,
    /// For a count, all that goes on from this stage, with extra successes and those that skip.
    pub value: i64,
    pub extra: Option<Amounts<'a>>,
    /// How many of its successes skip the next stage.
    pub skipping: i64,
    /// How many skipped this stage, and so are in its value without a die.
    pub rejoined: i64,
    /// The damage that is dealt straight after it.
    pub damage: Option<Amounts<'a>>,
}

/// An amount, such as `d3`, that is worked out once for each of several dice.
#[derive(Debug)]
pub struct Amounts<'a> {
    pub each: &'a Expr,
    /// Empty if it is a plain number.
    pub rolls: Vec<Working<'a>>,
    pub total: i64,
}

#[derive(Debug, Default)]
pub struct Thrown {
    pub face: i64,
    /// What it showed before each reroll.
    pub rerolled: Vec<i64>,
    pub exploded: bool,
    pub dropped: bool,
    /// Which of the pool's first dice it is, or came from.
    pub origin: usize,
}

impl<'a> Roll<'a> {
    /// The sum, the count, or the first side's lead. Some rolls have a [tally](Self::tally) instead.
    pub fn total(&self) -> Option<i64> {
        self.line.expr.words().is_empty().then_some(self.value)
    }

    pub fn passed(&self) -> Option<bool> {
        self.line.pass.map(|pass| pass.has(self.value))
    }

    /// What each side of an opposed roll scored.
    pub fn scores(&self) -> Option<[i64; 2]> {
        self.opposed.as_ref().map(|(scores, _)| *scores)
    }

    /// Whether the winner of an opposed roll doubled the loser.
    pub fn doubled(&self) -> Option<bool> {
        self.scores().map(|[first, second]| doubles(first.max(second), first.min(second)))
    }

    pub fn label(&self) -> Option<&'a str> {
        self.line.label.as_deref()
    }

    /// How many dice show each word.
    pub fn tally(&self) -> Vec<(&'a str, usize)> {
        let throws = self.working.throws();
        let showing = |word: &str| {
            let named = |throw: &&Throw| {
                let names = throw.pool.tally.iter().filter(|(_, name)| name == word);
                names.map(|(faces, _)| throw.showing(*faces) as usize).sum::<usize>()
            };
            throws.iter().map(named).sum()
        };
        self.line.expr.words().into_iter().map(|word| (word, showing(word))).collect()
    }
}

impl<'a> Working<'a> {
    pub fn throws(&self) -> Vec<&Throw<'a>> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Negated(inner) | Self::Bracketed(inner) | Self::Noted(inner, _) => inner.throws(),
            Self::Binary(left, _, right) => [left.throws(), right.throws()].concat(),
            Self::Pool { size, throws } => {
                size.iter().flat_map(|size| size.throws()).chain(throws).collect()
            }
        }
    }
}

impl<'a> Throw<'a> {
    pub fn new(
        pool: &'a Pool,
        dice: Vec<Thrown>,
        stage: Option<&'a Stage>,
    ) -> Result<Self, Refusal> {
        let (value, extra, skipping, rejoined, damage) = Default::default();
        let mut throw = Self { pool, dice, stage, value, extra, skipping, rejoined, damage };
        throw.value = match throw.counted() {
            Some(counted) => throw.showing(counted),
            None => throw.kept().try_fold(0, |sum, face| Operator::Add.apply(sum, face))?,
        };
        Ok(throw)
    }

    pub fn kept(&self) -> impl Iterator<Item = i64> {
        self.dice.iter().filter(|thrown| !thrown.dropped).map(|thrown| thrown.face)
    }

    pub fn showing(&self, faces: Faces) -> i64 {
        self.kept().filter(|&face| faces.has(face)).count() as i64
    }

    /// What the next stage starts from.
    pub fn carried(&self) -> i64 {
        self.damage.as_ref().map_or(self.value, |damage| damage.total)
    }

    /// The faces that add one to its value, if it is a count.
    pub fn counted(&self) -> Option<Faces> {
        self.stage.map(Stage::lets_through)
    }
}
