//! The odds of one plain die, which need no table however many sides it has.

use super::figures::percent;
use crate::dice::die::Die;
use crate::dice::syntax::{Line, Notation};
use crate::engine::{Text, strong, text};

impl Notation {
    /// The odds in words, if every roll is one plain die with at most a number added.
    pub fn flat_odds(&self) -> Option<Vec<Text>> {
        Some(self.lines.iter().map(described).collect::<Option<Vec<_>>>()?.concat())
    }
}

fn described(line: &Line) -> Option<Vec<Text>> {
    let (pool, bonus) = line.expr.pool_and_bonus()?;
    let Die::Plain(sides) = pool.die else { return None };
    if pool.size.constant() != Some(1) || !pool.is_unmodified() || line.against.is_some() {
        return None;
    }
    let (lowest, highest) = (bonus.checked_add(1)?, bonus.checked_add(sides.into())?);
    let share = |part: u32| percent(f64::from(part) / f64::from(sides), part == sides);
    let mut lines = vec![line.heading()];
    if let Some(pass) = line.pass {
        let passing = pool.die.sides_showing(pass.before(bonus));
        lines.push(text!["Passes ", strong(share(passing)), ", fails ", share(sides - passing)]);
    }
    lines.push(text![
        "Mean ",
        strong(f64::midpoint(lowest as f64, highest as f64)),
        format!(" · all {sides} results equally likely ({} each)", share(1)),
        format!(" · from {lowest} to {highest}")
    ]);
    Some(lines)
}
