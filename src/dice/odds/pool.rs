//! The odds of one pool of dice.

use super::budget::Budget;
use super::distribution::{Distribution, Part};
use super::stages;
use crate::dice::MOST_DICE;
use crate::dice::die::{Die, Faces};
use crate::dice::syntax::{Explode, Operator, Pool, Reroll, too_many_dice};
use crate::engine::Refusal;

/// One die's explosions are followed until they are this unlikely. The largest pool then loses
/// far less than the tail that is cut from the answer.
const FOLLOWED_UNTIL: f64 = 1e-18;

/// A die that is both ranked and counted is one number: its sum times this, plus its hits.
const SUM_UNIT: i64 = MOST_DICE + 1;

/// Closed cases are merged once there are this many, to give back their memory.
const MOST_CLOSED: usize = 16;

/// The odds of the pool's value, or of the number of its dice that show `word`.
pub fn odds(
    pool: &Pool,
    size: &Distribution,
    word: Option<&str>,
    budget: &mut Budget,
) -> Result<Distribution, Refusal> {
    let size = size.map(
        |dice| if dice > MOST_DICE { Err(too_many_dice()) } else { Ok(dice.max(0)) },
        budget,
    )?;
    let faces = faces(&pool.die, pool.reroll, budget)?;
    let first = pool.count.as_ref().and_then(|count| count.stages.first());
    if first.is_some_and(|stage| stage.critical.is_some()) {
        // Such dice are never kept or exploded, so each goes through the stages alone.
        return sum_of(&stages::one_die(pool, 0, budget)?, &size, budget);
    }
    let counted: Option<Vec<Faces>> = match (first, word) {
        (Some(stage), _) => Some(vec![stage.lets_through()]),
        (None, Some(word)) => Some(
            pool.tally.iter().filter(|(_, name)| name == word).map(|(faces, _)| *faces).collect(),
        ),
        (None, None) => None,
    };
    let score = |face: i64| match &counted {
        Some(counted) => counted.iter().any(|faces| faces.has(face)).into(),
        None => face,
    };

    if pool.keeps.is_empty() {
        let one = exploded(&faces, pool.explode, |face| Ok(score(face)), budget)?;
        drop(faces);
        return sum_of(&later_stages(pool, one, budget)?, &size, budget);
    }
    let mut room = budget.lease::<Rank>(0)?;
    let ranks = if counted.is_some() {
        let both =
            |face| Operator::Add.apply(Operator::Multiply.apply(face, SUM_UNIT)?, score(face));
        let both = exploded(&faces, pool.explode, both, budget)?;
        room.grow::<Rank>(2 * both.len())?;
        ranks_of_hits(&both, budget)?
    } else {
        let sums = exploded(&faces, pool.explode, Ok, budget)?;
        room.grow::<Rank>(sums.len())?;
        sums.iter().map(|(sum, chance)| Rank { chance, score: Score::Sum(sum) }).collect()
    };
    let first = mixed(&size, budget, |size, budget| kept(pool, size, &ranks, budget))?;
    later_stages(pool, first, budget)
}

/// What one die shows once its rerolls are made.
pub fn faces(
    die: &Die,
    reroll: Option<Reroll>,
    budget: &mut Budget,
) -> Result<Distribution, Refusal> {
    let each = 1.0 / f64::from(die.sides());
    let sides = die.faces().map(|face| Ok((face, each)));
    let faces = Distribution::gather(die.sides() as usize, sides, budget)?;
    let Some(reroll) = reroll else { return Ok(faces) };
    let again = f64::from(die.sides_showing(reroll.faces)) / f64::from(die.sides());
    let rerolled = |face, chance: f64| match (reroll.faces.has(face), reroll.until_gone) {
        (true, true) => 0.0,
        (false, true) => chance / (1.0 - again),
        (true, false) => chance * again,
        (false, false) => chance * (1.0 + again),
    };
    faces.reweighed(rerolled, budget)
}

/// The score of one die together with the extra dice that it earns.
fn exploded(
    faces: &Distribution,
    explode: Option<Explode>,
    score: impl Fn(i64) -> Result<i64, Refusal>,
    budget: &mut Budget,
) -> Result<Distribution, Refusal> {
    let Some(explode) = explode else { return faces.map(score, budget) };
    let mut those = |exploding: bool| {
        let only = |face, chance| if explode.faces.has(face) == exploding { chance } else { 0.0 };
        faces.reweighed(only, budget)?.map(&score, budget)
    };
    let (quiet, exploding) = (those(false)?, those(true)?);
    let mut endings = vec![quiet.copy(budget)?];
    if explode.endless {
        let mut so_far = exploding.copy(budget)?;
        while so_far.chance_that(|_| true) > FOLLOWED_UNTIL {
            if endings.len() as i64 >= MOST_DICE {
                return Err(too_many_dice());
            }
            endings.push(so_far.plus(&quiet, budget)?);
            so_far = so_far.plus(&exploding, budget)?;
        }
    } else {
        endings.push(exploding.plus(&faces.map(&score, budget)?, budget)?);
    }
    either(&endings, budget)
}

/// The sum of so many throws, where their number is itself a matter of chance.
pub fn sum_of(
    one: &Distribution,
    size: &Distribution,
    budget: &mut Budget,
) -> Result<Distribution, Refusal> {
    if let Some(only) = size.range().filter(|sizes| sizes.start() == sizes.end()) {
        return one.times(*only.start() as usize, budget);
    }
    let (mut dice, mut sum) = (0, Distribution::certain(0));
    mixed(size, budget, |size, budget| {
        sum = sum.plus(&one.times(size - dice, budget)?, budget)?;
        dice = size;
        sum.copy(budget)
    })
}

/// The odds of something that depends on a number of dice, asked for in rising order.
fn mixed(
    size: &Distribution,
    budget: &mut Budget,
    mut given: impl FnMut(usize, &mut Budget) -> Result<Distribution, Refusal>,
) -> Result<Distribution, Refusal> {
    let mut all = Distribution::default();
    for (size, chance) in size.iter() {
        let given = given(size as usize, budget)?;
        all = Distribution::blend(&[all.weighted(1.0), given.weighted(chance)], budget)?;
    }
    Ok(all)
}

/// What comes of the dice that the first stage let through.
fn later_stages(
    pool: &Pool,
    first: Distribution,
    budget: &mut Budget,
) -> Result<Distribution, Refusal> {
    match &pool.count {
        Some(count) if count.stages.len() > 1 || count.damage.is_some() => {
            sum_of(&stages::one_die(pool, 1, budget)?, &first, budget)
        }
        _ => Ok(first),
    }
}

/// One sum that a die can come to, as far as keeping and dropping go.
struct Rank {
    chance: f64,
    score: Score,
}

enum Score {
    Sum(i64),
    /// Explosions can come to the same sum with different numbers of hits.
    Hits(Distribution),
}

fn ranks_of_hits(both: &Distribution, budget: &mut Budget) -> Result<Vec<Rank>, Refusal> {
    let both: Vec<(i64, f64)> = both.iter().collect();
    both.chunk_by(|a, b| a.0.div_euclid(SUM_UNIT) == b.0.div_euclid(SUM_UNIT))
        .map(|alike| {
            let chance: f64 = alike.iter().map(|(_, chance)| chance).sum();
            let hits =
                alike.iter().map(|(both, share)| Ok((both.rem_euclid(SUM_UNIT), share / chance)));
            let hits = Distribution::gather(alike.len(), hits, budget)?;
            Ok(Rank { chance, score: Score::Hits(hits) })
        })
        .collect()
}

/// Goes through the ranks from the end that is kept, asking how many of the dice not yet placed
/// have this one. `open[n]` holds the scores so far with `n` dice placed, and a case is closed as
/// soon as the last kept die is placed, so the dropped ones cost nothing.
fn kept(
    pool: &Pool,
    size: usize,
    ranks: &[Rank],
    budget: &mut Budget,
) -> Result<Distribution, Refusal> {
    let mut window = pool.kept_ranks(size);
    if window.is_empty() {
        return Ok(Distribution::certain(0));
    }
    let mut ranks: Vec<&Rank> = ranks.iter().collect();
    if size - window.start < window.end {
        ranks.reverse();
        window = size - window.end..size - window.start;
    }
    let mut beyond = vec![0.0; ranks.len()];
    for place in (1..ranks.len()).rev() {
        beyond[place - 1] = beyond[place] + ranks[place].chance;
    }

    let mut open = vec![Distribution::certain(0)];
    let mut closed = Vec::new();
    for (rank, beyond) in ranks.into_iter().zip(beyond) {
        let scores = (0..=window.len()).map(|dice| match &rank.score {
            Score::Sum(sum) => {
                Operator::Multiply.apply(*sum, dice as i64).map(Distribution::certain)
            }
            Score::Hits(hits) => hits.times(dice, budget),
        });
        let scores = scores.collect::<Result<Vec<_>, _>>()?;
        let mut room = budget.lease::<Part>(0)?;
        let mut next: Vec<Vec<Part>> = (0..=window.end).map(|_| Vec::new()).collect();
        for (placed, so_far) in open.iter().enumerate().filter(|(_, so_far)| so_far.len() > 0) {
            let here = Distribution::binomial(size - placed, rank.chance, beyond, budget)?;
            let up_to_the_last_kept = |dice: i64| Ok((placed as i64 + dice).min(window.end as i64));
            for (then_placed, chance) in here.map(up_to_the_last_kept, budget)?.iter() {
                let kept_here = (then_placed as usize).saturating_sub(placed.max(window.start));
                // Twice over, since a vector grows by doubling.
                room.grow::<Part>(2 * so_far.len().min(scores[kept_here].len()))?;
                let parts = so_far.plus_in_parts(&scores[kept_here], chance, budget)?;
                next[then_placed as usize].extend(parts);
            }
        }
        let next = next.iter().map(|parts| Distribution::blend(parts, budget));
        open = next.collect::<Result<_, _>>()?;
        closed.extend(open.pop());
        if closed.len() > MOST_CLOSED {
            closed = vec![either(&closed, budget)?];
        }
    }
    either(&closed, budget)
}

/// The odds over cases that exclude each other.
fn either(cases: &[Distribution], budget: &mut Budget) -> Result<Distribution, Refusal> {
    let parts: Vec<Part> = cases.iter().map(|case| case.weighted(1.0)).collect();
    Distribution::blend(&parts, budget)
}
