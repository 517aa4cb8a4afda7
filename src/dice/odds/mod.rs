//! The odds of a roll: computed, never sampled.

mod budget;
mod chart;
mod contest;
mod distribution;
mod figures;
mod flat;
mod pool;
mod stages;

use serde::Serialize;

use self::budget::Budget;
use self::contest::Contest;
use self::distribution::Distribution;
pub use self::figures::percent;
use super::syntax::{Expr, Line, Notation, Operator};
use crate::engine::Refusal;

/// About a fifth of a second's work, which is enough for `10000d6`.
const WORK: u64 = 200_000_000;
/// Enough for the 100,000 results of `d100000`.
const MEMORY: usize = 6 << 20;

/// Where explosions never end, the results left out have less than this chance in all.
const TAIL: f64 = 1e-12;

/// The odds of one roll, or of one word on its dice.
#[derive(Debug)]
pub struct Odds<'a> {
    line: &'a Line,
    /// The word whose dice are counted.
    pub word: Option<&'a str>,
    /// In rising order, and never empty.
    pub outcomes: Vec<OddsRow>,
    pub tail_is_cut: bool,
    /// For an opposed roll, whose outcomes are the first side's lead.
    pub contest: Option<Contest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct OddsRow {
    pub value: i64,
    pub chance: f64,
    pub at_least: f64,
}

impl Notation {
    /// One for each roll, however often it is repeated, and for each word on dice that have words.
    /// Fails if that is too costly, or if any fall of the dice overflows or divides by zero.
    pub fn odds(&self) -> Result<Vec<Odds<'_>>, Refusal> {
        self.odds_within(WORK, MEMORY)
    }

    /// The same, if it takes only a few milliseconds and does not fail.
    pub fn quick_odds(&self) -> Option<Vec<Odds<'_>>> {
        self.odds_within(WORK / 20, MEMORY / 6).ok()
    }

    /// The same with no limit on memory, for a process that serves nobody else.
    pub fn odds_at_any_length(&self) -> Result<Vec<Odds<'_>>, Refusal> {
        self.odds_within(WORK, usize::MAX)
    }

    pub(super) fn odds_within(&self, work: u64, bytes: usize) -> Result<Vec<Odds<'_>>, Refusal> {
        let mut budget = Budget::new(work, bytes);
        let mut room = budget.lease::<OddsRow>(0)?;
        let mut all = Vec::new();
        for line in &self.lines {
            let words = line.expr.words();
            let total = words.is_empty().then_some(None);
            for word in words.into_iter().map(Some).chain(total) {
                let mut results = distribution(&line.expr, word, &mut budget)?;
                let mut contest = None;
                if let Some(against) = &line.against {
                    let second = distribution(&against.expr, None, &mut budget)?;
                    contest = Some(Contest::between(&results, &second, &mut budget)?);
                    results = results.combine(Operator::Subtract, &second, &mut budget)?;
                }
                room.grow::<OddsRow>(results.len())?;
                all.push(Odds { contest, ..Odds::new(line, word, &results) });
            }
        }
        Ok(all)
    }
}

fn distribution(
    expr: &Expr,
    word: Option<&str>,
    budget: &mut Budget,
) -> Result<Distribution, Refusal> {
    match expr {
        Expr::Number(number) => Ok(Distribution::certain(*number)),
        Expr::Negated(inner) => distribution(inner, word, budget)?
            .map(|value| Operator::Subtract.apply(0, value), budget),
        Expr::Bracketed(inner) | Expr::Noted(inner, _) => distribution(inner, word, budget),
        Expr::Binary(left, operator, right) => {
            let left = distribution(left, word, budget)?;
            left.combine(*operator, &distribution(right, word, budget)?, budget)
        }
        Expr::Pool(pool) => {
            pool::odds(pool, &distribution(&pool.size, None, budget)?, word, budget)
        }
    }
}

impl<'a> Odds<'a> {
    fn new(line: &'a Line, word: Option<&'a str>, distribution: &Distribution) -> Self {
        let mut at_least = 0.0;
        let from_the_top = distribution.iter().rev().map(|(value, chance)| {
            at_least += chance;
            OddsRow { value, chance: chance.min(1.0), at_least: at_least.min(1.0) }
        });
        let mut outcomes: Vec<OddsRow> = from_the_top.collect();
        outcomes.reverse();

        let pools = line.pools();
        let tail_is_cut =
            pools.iter().any(|pool| pool.explode.is_some_and(|explode| explode.endless));
        if tail_is_cut {
            // Arithmetic can turn the endless tail either way, so both ends are cut.
            let mut at_most = 0.0;
            outcomes.retain(|outcome| {
                at_most += outcome.chance;
                at_most.min(outcome.at_least) > TAIL / 4.0
            });
        }
        Self { line, word, outcomes, tail_is_cut, contest: None }
    }

    pub fn mean(&self) -> f64 {
        self.outcomes.iter().map(|outcome| outcome.value as f64 * outcome.chance).sum()
    }

    /// More than one where they tie.
    pub fn likeliest(&self) -> Vec<OddsRow> {
        const ROUNDING: f64 = 1e-12;
        let best = self.outcomes.iter().map(|outcome| outcome.chance).fold(0.0, f64::max);
        let tied = self.outcomes.iter().filter(|it| it.chance >= best * (1.0 - ROUNDING));
        tied.copied().collect()
    }

    /// The chance of passing, for a roll that passes or fails.
    pub fn pass(&self) -> Option<f64> {
        let pass = self.line.pass?;
        let passing = self.outcomes.iter().filter(|outcome| pass.has(outcome.value));
        Some(passing.fold(0.0, |sum, outcome| sum + outcome.chance).min(1.0))
    }

    pub fn typed(&self) -> &'a str {
        &self.line.typed
    }

    pub fn label(&self) -> Option<&'a str> {
        self.line.label.as_deref()
    }

    pub fn reading(&self) -> String {
        self.line.reading()
    }
}
