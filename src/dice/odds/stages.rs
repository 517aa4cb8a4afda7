//! The odds of one die on its way through the stages of a count. No die affects another, so a
//! pool's odds are a sum of these.

use super::budget::Budget;

use super::distribution::Distribution;
use super::pool::{faces, sum_of};
use crate::dice::syntax::{Expr, Pool};
use crate::engine::Refusal;

/// What one die adds to the result, if it has come through the first `passed` stages.
pub fn one_die(pool: &Pool, passed: usize, budget: &mut Budget) -> Result<Distribution, Refusal> {
    let Some(count) = &pool.count else { return Ok(Distribution::certain(1)) };
    let with_damage = |place, point: Distribution, budget: &mut Budget| match count.damage_at(place)
    {
        Some(each) => sum_of(&point, &amount(each, budget)?, budget),
        None => Ok(point),
    };
    // Worked backwards: `next` is for a die that enters the next stage, `beyond` for one that skips it.
    let mut next = with_damage(count.stages.len(), Distribution::certain(1), budget)?;
    let mut beyond = next.copy(budget)?;
    for (place, stage) in count.stages.iter().enumerate().skip(passed).rev() {
        let faces = faces(&pool.die, if place == 0 { pool.reroll } else { stage.reroll }, budget)?;
        let is_critical = |face| stage.critical.as_ref().is_some_and(|it| it.faces.has(face));
        let through = stage.lets_through();
        let mut critical = Distribution::default();
        if let Some(rule) = &stage.critical {
            critical = if rule.skips { &beyond } else { &next }.copy(budget)?;
            if let Some(extra) = &rule.extra {
                critical =
                    critical.plus(&sum_of(&next, &amount(extra, budget)?, budget)?, budget)?;
            }
        }
        let stopped = Distribution::certain(0);
        let cases = [
            stopped.weighted(faces.chance_that(|face| !through.has(face))),
            next.weighted(faces.chance_that(|face| through.has(face) && !is_critical(face))),
            critical.weighted(faces.chance_that(is_critical)),
        ];
        let here = with_damage(place, Distribution::blend(&cases, budget)?, budget)?;
        beyond = std::mem::replace(&mut next, here);
    }
    Ok(next)
}

fn amount(each: &Expr, budget: &mut Budget) -> Result<Distribution, Refusal> {
    super::distribution(each, None, budget)?.map(|value| Ok(value.max(0)), budget)
}
