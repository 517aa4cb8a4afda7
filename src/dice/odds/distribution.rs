//! Chances of whole numbers, and arithmetic on them, all paid for from a [`Budget`].

use std::ops::RangeInclusive;

use super::budget::{ALLOCATED, Budget, Lease, SCATTERED, SORTED, STORED};
use crate::dice::syntax::{Operator, overflow};
use crate::engine::Refusal;

/// Unsorted outcomes are merged after this many, so that repeated values take no room.
const BATCH: usize = 16_384;

/// Smaller chances are forgotten, since a float can barely hold them.
const VANISHING: f64 = 1e-300;

/// Values in rising order, each with a chance above zero. The chances need not add up to 1.
#[derive(Debug, Default)]
pub struct Distribution {
    values: Vec<i64>,
    chances: Vec<f64>,
    _room: Option<Lease>,
}

/// A distribution with its chances multiplied by `weight` and its values moved by `shift`.
pub struct Part<'a> {
    pub weight: f64,
    pub shift: i64,
    pub of: &'a Distribution,
}

impl Distribution {
    pub fn certain(value: i64) -> Self {
        Self { values: vec![value], chances: vec![1.0], _room: None }
    }

    /// From `number` outcomes in any order; a value may come more than once.
    pub fn gather(
        number: usize,
        mut outcomes: impl Iterator<Item = Result<(i64, f64), Refusal>>,
        budget: &mut Budget,
    ) -> Result<Self, Refusal> {
        budget.spend(number + 1, SORTED)?;
        let (mut merged, mut left) = (Vec::new(), number);
        let mut room = budget.lease::<(i64, f64)>(0)?;
        while left > 0 {
            let batch = left.min(BATCH.max(merged.len()));
            left -= batch;
            room.grow::<(i64, f64)>((merged.len() + batch).saturating_sub(merged.capacity()))?;
            merged.reserve_exact(batch);
            for outcome in outcomes.by_ref().take(batch) {
                merged.push(outcome?);
            }
            merged.sort_unstable_by_key(|(value, _)| *value);
            merged.dedup_by(|later, first| {
                let is_alike = later.0 == first.0;
                if is_alike {
                    first.1 += later.1;
                }
                is_alike
            });
        }
        Self::from_sorted(merged.iter().copied(), budget)
    }

    fn from_sorted(
        outcomes: impl Iterator<Item = (i64, f64)> + Clone,
        budget: &Budget,
    ) -> Result<Self, Refusal> {
        let outcomes = outcomes.filter(|(_, chance)| *chance > VANISHING);
        let number = outcomes.clone().count();
        let room = budget.lease::<(i64, f64)>(number)?;
        let mut columns = (Vec::with_capacity(number), Vec::with_capacity(number));
        columns.extend(outcomes);
        Ok(Self { values: columns.0, chances: columns.1, _room: Some(room) })
    }

    pub fn copy(&self, budget: &Budget) -> Result<Self, Refusal> {
        Self::from_sorted(self.iter(), budget)
    }

    /// How many of `trials` succeed, where success and failure are as likely as these weights.
    pub fn binomial(
        trials: usize,
        success: f64,
        failure: f64,
        budget: &mut Budget,
    ) -> Result<Self, Refusal> {
        if success <= 0.0 || failure <= 0.0 {
            return Ok(Self::certain(if success > 0.0 { trials as i64 } else { 0 }));
        }
        budget.spend(trials + 5, STORED)?;
        // Working outwards from the likeliest number keeps every weight within a float's range.
        let likeliest =
            (((trials + 1) as f64 * success / (success + failure)) as usize).min(trials);
        let step_up =
            |from: usize| (trials - from) as f64 / (from + 1) as f64 * (success / failure);
        let mut weights = vec![0.0; trials + 1];
        weights[likeliest] = 1.0;
        for from in likeliest..trials {
            weights[from + 1] = weights[from] * step_up(from);
            if weights[from + 1] < VANISHING {
                break;
            }
        }
        for to in (0..likeliest).rev() {
            weights[to] = weights[to + 1] / step_up(to);
            if weights[to] < VANISHING {
                break;
            }
        }
        let total: f64 = weights.iter().sum();
        Self::from_sorted((0..).zip(weights.iter().map(|weight| weight / total)), budget)
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (i64, f64)> + Clone {
        self.values.iter().copied().zip(self.chances.iter().copied())
    }

    pub fn range(&self) -> Option<RangeInclusive<i64>> {
        Some(*self.values.first()?..=*self.values.last()?)
    }

    pub fn chance_that(&self, holds: impl Fn(i64) -> bool) -> f64 {
        self.iter().filter(|(value, _)| holds(*value)).fold(0.0, |sum, (_, chance)| sum + chance)
    }

    pub fn weighted(&self, weight: f64) -> Part<'_> {
        Part { weight, shift: 0, of: self }
    }

    pub fn reweighed(
        &self,
        chance: impl Fn(i64, f64) -> f64,
        budget: &Budget,
    ) -> Result<Self, Refusal> {
        Self::from_sorted(self.iter().map(|(value, was)| (value, chance(value, was))), budget)
    }

    pub fn map(
        &self,
        to: impl Fn(i64) -> Result<i64, Refusal>,
        budget: &mut Budget,
    ) -> Result<Self, Refusal> {
        let outcomes = self.iter().map(|(value, chance)| Ok((to(value)?, chance)));
        Self::gather(self.len(), outcomes, budget)
    }

    /// The sum of independent throws of the two.
    pub fn plus(&self, other: &Self, budget: &mut Budget) -> Result<Self, Refusal> {
        let _room = budget.lease::<Part>(self.len().min(other.len()))?;
        Self::blend(&self.plus_in_parts(other, 1.0, budget)?, budget)
    }

    pub fn plus_in_parts<'a>(
        &'a self,
        other: &'a Self,
        weight: f64,
        budget: &mut Budget,
    ) -> Result<Vec<Part<'a>>, Refusal> {
        let (short, long) = if self.len() < other.len() { (self, other) } else { (other, self) };
        budget.spend(short.len(), STORED)?;
        let part = |(shift, chance): (i64, f64)| Part { weight: weight * chance, shift, of: long };
        Ok(short.iter().map(part).collect())
    }

    /// The sum of so many independent throws.
    pub fn times(&self, throws: usize, budget: &mut Budget) -> Result<Self, Refusal> {
        if throws <= 1 {
            budget.spend(self.len(), STORED)?;
            return if throws == 0 { Ok(Self::certain(0)) } else { self.copy(budget) };
        }
        let half = self.times(throws / 2, budget)?;
        let even = half.plus(&half, budget)?;
        if throws % 2 == 1 { even.plus(self, budget) } else { Ok(even) }
    }

    pub fn combine(
        &self,
        operator: Operator,
        other: &Self,
        budget: &mut Budget,
    ) -> Result<Self, Refusal> {
        if operator == Operator::Add {
            return self.plus(other, budget);
        }
        if operator == Operator::Subtract && other.values.first() != Some(&i64::MIN) {
            return self.plus(&other.map(|value| Ok(-value), budget)?, budget);
        }
        let pairs = self.iter().flat_map(|(left, first)| {
            other
                .iter()
                .map(move |(right, second)| Ok((operator.apply(left, right)?, first * second)))
        });
        Self::gather(self.len().saturating_mul(other.len()), pairs, budget)
    }

    /// Adds up the chances that the parts give to each value.
    pub fn blend(parts: &[Part], budget: &mut Budget) -> Result<Self, Refusal> {
        budget.spend(1, ALLOCATED)?;
        let (mut lowest, mut highest, mut terms) = (i64::MAX, i64::MIN, 0);
        for part in parts {
            let Some(range) = part.of.range() else { continue };
            lowest = lowest.min(range.start().checked_add(part.shift).ok_or_else(overflow)?);
            highest = highest.max(range.end().checked_add(part.shift).ok_or_else(overflow)?);
            terms += part.of.len();
        }
        let span = highest.abs_diff(lowest).saturating_add(1);
        if span.saturating_mul(STORED) <= terms as u64 * SORTED {
            return Self::blend_in_array(parts, lowest, span as usize, budget);
        }
        let outcomes = parts.iter().flat_map(|part| {
            part.of.iter().map(|(value, chance)| Ok((value + part.shift, chance * part.weight)))
        });
        Self::gather(terms, outcomes, budget)
    }

    fn blend_in_array(
        parts: &[Part],
        lowest: i64,
        span: usize,
        budget: &mut Budget,
    ) -> Result<Self, Refusal> {
        budget.spend(span, STORED)?;
        for part in parts {
            budget.spend(part.of.len(), if part.of.has_no_gaps() { 1 } else { SCATTERED })?;
        }
        let _room = budget.lease::<f64>(span)?;
        let mut sums = vec![0.0; span];
        for Part { weight, shift, of } in parts {
            // Scaled up, since products that sink into the subnormal floats are many times slower.
            let weight = weight * SCALE;
            let place = |value: i64| (value + shift - lowest) as usize;
            if of.has_no_gaps() {
                for (sum, chance) in sums[place(of.values[0])..].iter_mut().zip(&of.chances) {
                    *sum += weight * chance;
                }
            } else {
                for (value, chance) in of.iter() {
                    sums[place(value)] += weight * chance;
                }
            }
        }
        let outcomes =
            sums.iter().enumerate().map(|(place, sum)| (lowest + place as i64, sum / SCALE));
        Self::from_sorted(outcomes, budget)
    }

    fn has_no_gaps(&self) -> bool {
        self.range()
            .is_some_and(|range| range.end().abs_diff(*range.start()) == self.len() as u64 - 1)
    }
}

/// 2¹⁰⁰⁰: a power of two, so that scaling by it loses nothing.
const SCALE: f64 = f64::from_bits((1023 + 1000) << 52);
