//! Rolling. Dice are asked for as a player would throw them: the whole pool, then its rerolls,
//! then the extra dice, and so on.

use super::die::{Die, Faces};
use super::syntax::{Expr, Line, Notation, Operator, Pool, Reroll, Stage, too_many_dice};
use super::{MOST_DICE, Source};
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
    pub(super) value: i64,
    pub(super) working: Working<'a>,
}

/// An expression with its dice on the table.
#[derive(Debug)]
pub enum Working<'a> {
    Number(i64),
    Negated(Box<Self>),
    Bracketed(Box<Self>),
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
    pub die: &'a Die,
    /// Each die is followed by the extra dice that it earned.
    pub dice: Vec<Thrown>,
    pub stage: Option<Stage>,
    pub bonus: i64,
    pub value: i64,
}

#[derive(Debug, Default)]
pub struct Thrown {
    pub face: i64,
    /// What it showed before each reroll.
    pub rerolled: Vec<i64>,
    pub exploded: bool,
    pub dropped: bool,
    /// Which of the pool's first dice it is, or came from.
    origin: usize,
}

impl Notation {
    /// Fails on overflow, on division by zero, and when the dice pass their limit.
    pub fn roll(&self, source: Source) -> Result<Rolled<'_>, Refusal> {
        let mut roller = Roller { source, thrown: 0 };
        let mut rolls = Vec::new();
        for line in &self.lines {
            for _ in 0..line.repeats {
                let (value, working) = roller.expr(&line.expr)?;
                rolls.push(Roll { line, value, working });
            }
        }
        Ok(Rolled { rolls })
    }
}

impl<'a> Roll<'a> {
    /// The sum or the count. Dice with words on them have a [tally](Self::tally) instead.
    pub fn total(&self) -> Option<i64> {
        self.line.expr.words().is_empty().then_some(self.value)
    }

    pub fn passed(&self) -> Option<bool> {
        self.line.pass.map(|pass| pass.has(self.value))
    }

    pub fn label(&self) -> Option<&'a str> {
        self.line.label.as_deref()
    }

    /// How many dice show each word.
    pub fn tally(&self) -> Vec<(&'a str, usize)> {
        let throws = self.working.throws();
        let showing = |word: &str| {
            let of_words = throws.iter().filter(|throw| matches!(throw.die, Die::Words(_)));
            let markings =
                of_words.flat_map(|throw| throw.dice.iter().map(|die| throw.die.marking(die.face)));
            markings.filter(|marking| marking == word).count()
        };
        self.line.expr.words().into_iter().map(|word| (word, showing(word))).collect()
    }
}

impl<'a> Working<'a> {
    pub fn throws(&self) -> Vec<&Throw<'a>> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Negated(inner) | Self::Bracketed(inner) => inner.throws(),
            Self::Binary(left, _, right) => [left.throws(), right.throws()].concat(),
            Self::Pool { size, throws } => {
                size.iter().flat_map(|size| size.throws()).chain(throws).collect()
            }
        }
    }
}

struct Roller<'s> {
    source: Source<'s>,
    thrown: i64,
}

impl Roller<'_> {
    fn expr<'a>(&mut self, expr: &'a Expr) -> Result<(i64, Working<'a>), Refusal> {
        Ok(match expr {
            Expr::Number(number) => (*number, Working::Number(*number)),
            Expr::Negated(inner) => {
                let (value, inner) = self.expr(inner)?;
                (Operator::Subtract.apply(0, value)?, Working::Negated(inner.into()))
            }
            Expr::Bracketed(inner) => {
                let (value, inner) = self.expr(inner)?;
                (value, Working::Bracketed(inner.into()))
            }
            Expr::Binary(left, operator, right) => {
                let (left, right) = (self.expr(left)?, self.expr(right)?);
                let working = Working::Binary(left.1.into(), *operator, right.1.into());
                (operator.apply(left.0, right.0)?, working)
            }
            Expr::Pool(pool) => self.pool(pool)?,
        })
    }

    fn pool<'a>(&mut self, pool: &'a Pool) -> Result<(i64, Working<'a>), Refusal> {
        let (size, size_working) = self.expr(&pool.size)?;
        let size = size.max(0);
        let mut dice = self.handful(&pool.die, size, pool.reroll)?;
        self.explode(pool, &mut dice)?;
        drop_dice(pool, size as usize, &mut dice)?;

        let count = pool.count.as_ref();
        let (stage, bonus) = count.map_or((None, 0), |count| (Some(count.first), count.bonus));
        let first = Throw::new(&pool.die, dice, stage, bonus)?;
        let mut value = first.value;
        let mut throws = vec![first];
        for (stage, reroll) in count.iter().flat_map(|count| &count.later) {
            let dice = self.handful(&pool.die, value, *reroll)?;
            let throw = Throw::new(&pool.die, dice, Some(*stage), 0)?;
            value = throw.value;
            throws.push(throw);
        }
        let size = pool.size.constant().is_none().then(|| size_working.into());
        Ok((value, Working::Pool { size, throws }))
    }

    fn handful(
        &mut self,
        die: &Die,
        size: i64,
        reroll: Option<Reroll>,
    ) -> Result<Vec<Thrown>, Refusal> {
        self.allow(size)?;
        let mut dice: Vec<Thrown> = (0..size as usize)
            .map(|origin| Thrown { face: die.throw(self.source), origin, ..Thrown::default() })
            .collect();
        let Some(reroll) = reroll else {
            return Ok(dice);
        };
        let mut again: Vec<&mut Thrown> = dice.iter_mut().collect();
        loop {
            again.retain(|thrown| reroll.faces.has(thrown.face));
            self.allow(again.len() as i64)?;
            for thrown in &mut again {
                thrown.rerolled.push(thrown.face);
                thrown.face = die.throw(self.source);
            }
            if again.is_empty() || !reroll.until_gone {
                return Ok(dice);
            }
        }
    }

    fn explode(&mut self, pool: &Pool, dice: &mut Vec<Thrown>) -> Result<(), Refusal> {
        let Some(explode) = pool.explode else {
            return Ok(());
        };
        let mut settled = 0;
        while settled < dice.len() {
            let mut origins = Vec::new();
            for thrown in dice[settled..].iter_mut().filter(|thrown| explode.faces.has(thrown.face))
            {
                thrown.exploded = true;
                origins.push(thrown.origin);
            }
            settled = dice.len();
            let extra = self.handful(&pool.die, origins.len() as i64, pool.reroll)?;
            dice.extend(
                extra.into_iter().zip(origins).map(|(thrown, origin)| Thrown { origin, ..thrown }),
            );
            if !explode.endless {
                break;
            }
        }
        dice.sort_by_key(|thrown| thrown.origin);
        Ok(())
    }

    fn allow(&mut self, more: i64) -> Result<(), Refusal> {
        self.thrown = self.thrown.saturating_add(more);
        if self.thrown > MOST_DICE { Err(too_many_dice()) } else { Ok(()) }
    }
}

/// A die and its explosions are kept or dropped as one.
fn drop_dice(pool: &Pool, size: usize, dice: &mut [Thrown]) -> Result<(), Refusal> {
    if pool.keeps.is_empty() {
        return Ok(());
    }
    let mut sums = vec![0; size];
    for thrown in &*dice {
        sums[thrown.origin] = Operator::Add.apply(sums[thrown.origin], thrown.face)?;
    }
    let mut ranked: Vec<usize> = (0..size).collect();
    ranked.sort_by_key(|&origin| sums[origin]);
    let mut kept = vec![false; size];
    for &origin in &ranked[pool.kept_ranks(size)] {
        kept[origin] = true;
    }
    for thrown in dice {
        thrown.dropped = !kept[thrown.origin];
    }
    Ok(())
}

impl<'a> Throw<'a> {
    fn new(
        die: &'a Die,
        dice: Vec<Thrown>,
        stage: Option<Stage>,
        bonus: i64,
    ) -> Result<Self, Refusal> {
        let mut throw = Self { die, dice, stage, bonus, value: 0 };
        let mut kept = throw.dice.iter().filter(|thrown| !thrown.dropped).map(|thrown| thrown.face);
        throw.value = match throw.counted() {
            Some(counted) => kept.filter(|&face| counted.has(face)).count() as i64,
            None => kept.try_fold(0, |sum, face| Operator::Add.apply(sum, face))?,
        };
        Ok(throw)
    }

    /// The faces that add one to its value, if it is a count.
    pub fn counted(&self) -> Option<Faces> {
        self.stage.map(|stage| stage.lets_through(self.bonus))
    }
}
