//! The tables that a game's creator can replace, and their readers.

mod chart;
mod distances;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::chart::{Chart, Outcome};
pub use self::distances::{Distances, Length};
use crate::engine::sheet::{self, Kind, Token};
use crate::engine::words::clip;
use crate::engine::{GameOption, Refusal, Setup, Values, config_file, refuse};

pub const OPTIONS: &[GameOption] = &[
    GameOption {
        name: "chart",
        help: "The control chart. The default is ours: enter your rulebook’s",
        values: Values::Table {
            file: config_file!("pips/chart.txt"),
            check: |text| Chart::read(text).map(drop),
        },
    },
    GameOption {
        name: "distances",
        help: "The distance bands, the toll on gifts, and their unit: cm or inches",
        values: Values::Table {
            file: config_file!("pips/distances.txt"),
            check: |text| Distances::read(text).map(drop),
        },
    },
    GameOption {
        name: "detached",
        help: "A detached unit’s penalty out of command range. The default is ours",
        values: Values::Line {
            default: "-1",
            example: "-2",
            check: |text| penalty(text).map(drop),
        },
    },
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tables {
    pub chart: Chart,
    pub distances: Distances,
    /// What a detached unit subtracts out of command range.
    pub penalty: i32,
}

impl Tables {
    pub fn read(setup: &Setup) -> Result<Self, Refusal> {
        Ok(Self {
            chart: Chart::read(setup.option("chart"))?,
            distances: Distances::read(setup.option("distances"))?,
            penalty: penalty(setup.option("detached"))?,
        })
    }

    pub fn describe(&self) -> Vec<String> {
        let mut lines = vec![self.chart.describe(true), self.chart.describe(false)];
        lines
            .extend(self.chart_is_ours().then(|| "This chart is ours, not the rulebook’s.".into()));
        lines.extend(self.distances.describe());
        lines.push(format!("A detached unit out of command range: {}", -self.penalty));
        lines
    }

    pub fn chart_is_ours(&self) -> bool {
        Chart::read(config_file!("pips/chart.txt").built_in).as_ref() == Ok(&self.chart)
    }
}

/// A penalty of 2 and one of -2 are the same thing.
fn penalty(text: &str) -> Result<i32, Refusal> {
    let size = match &sheet::tokens(text)[..] {
        [size] | [Token { kind: Kind::Sign('-'), .. }, size] => size.whole().map(i32::abs),
        _ => None,
    };
    match size {
        Some(size @ 0..=6) => Ok(size),
        _ => refuse!("“{}” is no penalty. Give a number from 0 to -6.", clip(text.trim(), 40)),
    }
}
