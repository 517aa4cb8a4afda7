//! Odds as a chart.

use super::{Odds, OddsRow};
use crate::dice::die::Faces;
use crate::engine::picture::{Bar, Chart};
use crate::engine::words::round_step;
use crate::engine::{Picture, Text};

/// Narrower bars than this many would run together on a phone.
const MOST_BARS: usize = 160;
/// Up to this many results all get a bar, however rare.
const FEW_BARS: usize = 16;

impl Odds<'_> {
    pub fn chart(&self) -> Picture {
        let likely = self.likely(FEW_BARS);
        let per_bar = round_step(likely.len().div_ceil(MOST_BARS));
        let share = |chance: f64| (chance * f64::from(Bar::CERTAIN)).round() as u32;
        let pass = self.line.pass.or(self.contest.map(|_| Faces::at_least(1)));
        let bar = |outcomes: &[OddsRow]| Bar {
            value: outcomes[0].value,
            chance: share(outcomes.iter().map(|outcome| outcome.chance).sum()),
            at_least: share(outcomes[0].at_least),
            fails: pass.is_some_and(|pass| !pass.has(outcomes[outcomes.len() / 2].value)),
        };
        let note = match self.passes_and_fails() {
            Some((passes, fails)) => {
                format!("Passes {passes} (dark bars) · fails {fails} (pale bars)")
            }
            None if self.contest.is_some() => {
                "The first side’s lead · dark bars win, pale bars tie or lose".to_owned()
            }
            None => Text::from(format!("Mean {} · ", self.rounded_mean()))
                .and(self.likeliest_in_words())
                .to_string(),
        };
        Picture::Chart(Chart {
            title: self.heading().to_string(),
            note,
            per_bar,
            bars: likely.chunks(per_bar).map(bar).collect(),
        })
    }
}
