//! Rolling. Dice are asked for as a player would throw them: the whole pool, then its rerolls,
//! then the extra dice, and so on.

use super::count::Count;
use super::die::Die;
use super::roll::{Amounts, Roll, Rolled, Throw, Thrown, Working};
use super::syntax::{Expr, Notation, Operator, Pool, Reroll, too_many_dice};
use super::{MOST_DICE, Source};
use crate::engine::Refusal;

impl Notation {
    /// Fails on overflow, on division by zero, and when the dice pass their limit.
    pub fn roll(&self, source: Source) -> Result<Rolled<'_>, Refusal> {
        let mut roller = Roller { source, thrown: 0 };
        let mut rolls = Vec::new();
        for line in &self.lines {
            for _ in 0..line.repeats {
                let (mut value, working) = roller.expr(&line.expr)?;
                let mut opposed = None;
                if let Some(against) = &line.against {
                    let (second, its_working) = roller.expr(&against.expr)?;
                    opposed = Some(([value, second], its_working));
                    value = Operator::Subtract.apply(value, second)?;
                }
                rolls.push(Roll { line, value, working, opposed });
            }
        }
        Ok(Rolled { rolls })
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
            Expr::Noted(inner, note) => {
                let (value, inner) = self.expr(inner)?;
                (value, Working::Noted(inner.into(), note))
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

        let throws = match &pool.count {
            Some(count) => self.stages(pool, count, dice)?,
            None => vec![Throw::new(pool, dice, None)?],
        };
        let value = throws.last().map_or(0, Throw::carried);
        let size = pool.size.constant().is_none().then(|| size_working.into());
        Ok((value, Working::Pool { size, throws }))
    }

    fn stages<'a>(
        &mut self,
        pool: &'a Pool,
        count: &'a Count,
        mut dice: Vec<Thrown>,
    ) -> Result<Vec<Throw<'a>>, Refusal> {
        let mut throws: Vec<Throw> = Vec::new();
        for (place, stage) in count.stages.iter().enumerate() {
            let rejoined = throws.last().map_or(0, |last| last.skipping);
            if let Some(last) = throws.last() {
                dice = self.handful(&pool.die, last.carried() - rejoined, stage.reroll)?;
            }
            let mut throw = Throw::new(pool, std::mem::take(&mut dice), Some(stage))?;
            throw.rejoined = rejoined;
            throw.value += rejoined;
            if let Some(critical) = &stage.critical {
                let criticals = throw.showing(critical.faces);
                throw.skipping = if critical.skips { criticals } else { 0 };
                if let Some(each) = &critical.extra {
                    let extra = self.amounts(each, criticals)?;
                    throw.value = Operator::Add.apply(throw.value, extra.total)?;
                    throw.extra = Some(extra);
                }
            }
            if let Some(each) = count.damage_at(place + 1) {
                throw.damage = Some(self.amounts(each, throw.value)?);
            }
            throws.push(throw);
        }
        Ok(throws)
    }

    /// An amount below zero counts as none.
    fn amounts<'a>(&mut self, each: &'a Expr, times: i64) -> Result<Amounts<'a>, Refusal> {
        let mut amounts = Amounts { each, rolls: Vec::new(), total: 0 };
        if let Some(number) = each.constant() {
            amounts.total = Operator::Multiply.apply(number.max(0), times)?;
            return Ok(amounts);
        }
        for _ in 0..times {
            let before = self.thrown;
            let (value, working) = self.expr(each)?;
            // `0d6` throws nothing, and must still not be repeated without limit.
            self.allow((self.thrown == before).into())?;
            amounts.total = Operator::Add.apply(amounts.total, value.max(0))?;
            amounts.rolls.push(working);
        }
        Ok(amounts)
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
        let Some(reroll) = reroll else { return Ok(dice) };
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
        let Some(explode) = pool.explode else { return Ok(()) };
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
            dice.extend(extra.into_iter().zip(origins).map(|(it, origin)| Thrown { origin, ..it }));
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
