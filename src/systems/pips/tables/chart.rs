//! The control chart (rule 12), read from a list or from a grid either way up.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::sheet::{self, Flaw, Kind, Line, Range, Token};
use crate::engine::words::nearest;
use crate::engine::{Refusal, refuse};

/// From the most cautious to the boldest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Retire,
    Hold,
    Active,
    Attack,
}

impl Outcome {
    pub const ALL: [Self; 4] = [Self::Retire, Self::Hold, Self::Active, Self::Attack];
    pub const NAMES: [&str; 4] = ["retire", "hold", "active", "attack"];

    fn named(token: &Token) -> Option<Self> {
        let word = token.word()?;
        Self::ALL.into_iter().find(|it| word.trim_end_matches('s') == Self::NAMES[*it as usize])
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(Self::NAMES[*self as usize])
    }
}

/// Each half runs upwards and covers every total once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chart {
    in_reach: Vec<Row>,
    out_of_reach: Vec<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Row {
    totals: Range,
    outcome: Outcome,
}

impl Chart {
    pub fn outcome(&self, total: i32, in_reach: bool) -> Outcome {
        let covers = |row: &&Row| row.totals.reaches(total);
        self.half(in_reach).iter().find(covers).map_or(Outcome::Hold, |row| row.outcome)
    }

    /// `In charge reach: retire 3 or less, hold 4 to 5, …`
    pub fn describe(&self, in_reach: bool) -> String {
        let rows = self.half(in_reach).iter().map(|row| format!("{} {}", row.outcome, row.totals));
        format!("{}: {}", heading(in_reach), rows.collect::<Vec<_>>().join(", "))
    }

    fn half(&self, in_reach: bool) -> &[Row] {
        if in_reach { &self.in_reach } else { &self.out_of_reach }
    }

    pub fn read(text: &str) -> Result<Self, Refusal> {
        let mut reader = Reader::default();
        sheet::lines(text).try_for_each(|line| reader.read(line))?;
        Ok(Self { in_reach: reader.half(true)?, out_of_reach: reader.half(false)? })
    }
}

fn heading(in_reach: bool) -> &'static str {
    if in_reach { "In charge reach" } else { "Out of reach" }
}

/// What a cell says, besides its totals.
#[derive(Clone, Copy, Default, PartialEq)]
struct Label {
    in_reach: Option<bool>,
    outcome: Option<Outcome>,
}

impl Label {
    const REACH: &[&str] = &["reach", "range", "charge"];
    const FILLERS: &[&str] = &["in", "within", "inside", "of", "distance"];
    const OUT: &[&str] = &["out", "outside", "not", "no", "beyond"];

    fn of(cell: &[Token]) -> Self {
        let has = |words| cell.iter().any(|token| token.is_any(words));
        let names_reach =
            has(Self::REACH) || cell.first().is_some_and(|it| it.is_any(&["in", "out"]));
        Self {
            in_reach: names_reach.then(|| !has(Self::OUT)),
            outcome: cell.iter().find_map(Outcome::named),
        }
    }

    fn takes(token: &Token) -> bool {
        [Self::REACH, Self::FILLERS, Self::OUT].iter().any(|words| token.is_any(words))
            || Outcome::named(token).is_some()
    }
}

#[derive(Default)]
struct Reader {
    /// A grid's headings.
    columns: Vec<Label>,
    in_reach: Option<bool>,
    rows: Vec<(bool, Row)>,
}

impl Reader {
    fn read(&mut self, line: Line) -> Result<(), Refusal> {
        let tokens = line.tokens();
        let cells: Vec<&[Token]> = tokens.split(|it| matches!(it.kind, Kind::Break(_))).collect();
        let has_numbers = |tokens: &[Token]| tokens.iter().any(|it| it.number().is_some());
        let labels: Vec<Label> = cells.iter().map(|cell| Label::of(cell)).collect();
        let labelled = labels.iter().filter(|label| **label != Label::default()).count();
        let outcomes: Vec<Outcome> = labels.iter().filter_map(|label| label.outcome).collect();
        if !has_numbers(&tokens) && labelled > 1 && outcomes.len() != 1 {
            self.columns = labels;
            return Ok(());
        }
        if labelled == 0 && self.in_reach.is_none() && self.columns.is_empty() {
            // A title.
            return Ok(());
        }
        // A label may follow its totals.
        let mut outcome = outcomes.first().copied();
        self.in_reach = labels.iter().find_map(|label| label.in_reach).or(self.in_reach);
        for (place, (cell, label)) in cells.iter().zip(&labels).enumerate() {
            self.in_reach = label.in_reach.or(self.in_reach);
            outcome = label.outcome.or(outcome);
            if !has_numbers(cell) {
                continue;
            }
            if cell.iter().filter_map(Outcome::named).count() > 1 {
                return Err(line.quoted_fault("give each outcome a line of its own."));
            }
            let column = self.columns.get(place).copied().unwrap_or_default();
            let outcome = column.outcome.or(outcome).ok_or_else(|| no_outcome(line))?;
            let in_reach = column.in_reach.or(self.in_reach).ok_or_else(|| {
                line.quoted_fault(
                    "put a line above it that says “In charge reach” or “Out of reach”.",
                )
            })?;
            let totals =
                Range::of(cell.iter().filter(|it| !Label::takes(it))).ok_or_else(|| {
                    line.quoted_fault("write totals as “3 or less”, “4-5”, “6” or “10 or more”.")
                })?;
            self.rows.push((in_reach, Row { totals, outcome }));
        }
        Ok(())
    }

    fn half(&self, in_reach: bool) -> Result<Vec<Row>, Refusal> {
        let heading = heading(in_reach);
        let mut rows: Vec<Row> =
            self.rows.iter().filter(|(half, _)| *half == in_reach).map(|(_, row)| *row).collect();
        rows.sort_by_key(|row| row.totals.from);
        let gap =
            |gap| Refusal(format!("{heading}: no outcome covers {gap}. Give every total one."));
        let Some((lowest, higher)) = rows.split_first() else {
            refuse!("The chart needs a line “{heading}”, and under it lines like “hold: 4-5”.")
        };
        if let Some(from) = lowest.totals.from {
            return Err(gap(Range { from: None, to: Some(from - 1) }));
        }
        let (mut done, mut last) = (Vec::new(), *lowest);
        for &row in higher {
            match last.totals.flaw_before(row.totals) {
                Some(Flaw::Gap(missing)) => return Err(gap(missing)),
                Some(Flaw::Overlap) => refuse!(
                    "{heading}: {} ({}) overlaps {} ({}). Give each total one outcome.",
                    last.outcome,
                    last.totals,
                    row.outcome,
                    row.totals
                ),
                None if last.outcome == row.outcome => last.totals.to = row.totals.to,
                None => done.push(std::mem::replace(&mut last, row)),
            }
        }
        if let Some(to) = last.totals.to {
            return Err(gap(Range { from: Some(to + 1), to: None }));
        }
        done.push(last);
        Ok(done)
    }
}

fn no_outcome(line: Line) -> Refusal {
    let near = line.tokens().iter().find_map(|token| nearest(token.word()?, Outcome::NAMES));
    let hint = near.map(|near| format!(" Did you mean “{near}”?")).unwrap_or_default();
    line.quoted_fault(format!("the outcomes are retire, hold, active and attack.{hint}"))
}
