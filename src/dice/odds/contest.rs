//! The chances of an opposed roll.

use serde::Serialize;

use super::budget::{Budget, SCATTERED};
use super::distribution::Distribution;
use crate::dice::opposed::doubles;
use crate::engine::Refusal;

/// Each pair is the first side's chance, then the second's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Contest {
    pub wins: [f64; 2],
    /// These are among the wins.
    pub doubles: [f64; 2],
    pub tie: f64,
}

impl Contest {
    pub(super) fn between(
        first: &Distribution,
        second: &Distribution,
        budget: &mut Budget,
    ) -> Result<Self, Refusal> {
        budget.spend(first.len().saturating_mul(second.len()), SCATTERED)?;
        let mut contest = Self::default();
        for (one, its_chance) in first.iter() {
            for (other, chance) in second.iter() {
                let (chance, winner) = (its_chance * chance, usize::from(other > one));
                if one == other {
                    contest.tie += chance;
                    continue;
                }
                contest.wins[winner] += chance;
                if doubles(one.max(other), one.min(other)) {
                    contest.doubles[winner] += chance;
                }
            }
        }
        Ok(contest)
    }
}
