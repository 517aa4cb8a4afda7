//! The control chart (rule 12), read from a list or from a grid either way up.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::tokens::{self, Line, Token};
use crate::engine::words::nearest;
use crate::engine::{Refusal, ensure, refuse};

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
    totals: Totals,
    outcome: Outcome,
}

/// An end that is `None` is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Totals {
    from: Option<i32>,
    to: Option<i32>,
}

impl fmt::Display for Totals {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.from, self.to) {
            (Some(from), Some(to)) if from == to => write!(out, "{from}"),
            (Some(from), Some(to)) => write!(out, "{from} to {to}"),
            (Some(from), None) => write!(out, "{from} or more"),
            (None, Some(to)) => write!(out, "{to} or less"),
            (None, None) => write!(out, "any total"),
        }
    }
}

impl Chart {
    pub fn outcome(&self, total: i32, in_reach: bool) -> Outcome {
        let covers = |row: &&Row| row.totals.to.is_none_or(|to| total <= to);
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
        tokens::lines(text).iter().try_for_each(|line| reader.read(line))?;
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
    fn read(&mut self, line: &Line) -> Result<(), Refusal> {
        let cells: Vec<&[Token]> =
            line.tokens.split(|token| matches!(token, Token::Break(_))).collect();
        let labels: Vec<Label> = cells.iter().map(|cell| Label::of(cell)).collect();
        let labelled = labels.iter().filter(|label| **label != Label::default()).count();
        let outcomes: Vec<Outcome> = labels.iter().filter_map(|label| label.outcome).collect();
        if !line.has_numbers() && labelled > 1 && outcomes.len() != 1 {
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
            if cell.iter().all(|token| token.number().is_none()) {
                continue;
            }
            if cell.iter().filter_map(Outcome::named).count() > 1 {
                return Err(line.fault("give each outcome a line of its own."));
            }
            let column = self.columns.get(place).copied().unwrap_or_default();
            let outcome = column.outcome.or(outcome).ok_or_else(|| no_outcome(line))?;
            let in_reach = column.in_reach.or(self.in_reach).ok_or_else(|| {
                line.fault("put a line above it that says “In charge reach” or “Out of reach”.")
            })?;
            let totals = totals(cell).ok_or_else(|| {
                line.fault("write totals as “3 or less”, “4-5”, “6” or “10 or more”.")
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
        let gap = |from, to| {
            let gap = Totals { from, to };
            Refusal(format!("{heading}: no outcome covers {gap}. Give every total one."))
        };
        let Some((lowest, higher)) = rows.split_first() else {
            refuse!("The chart needs a line “{heading}”, and under it lines like “hold: 4-5”.")
        };
        if let Some(from) = lowest.totals.from {
            return Err(gap(None, Some(from - 1)));
        }
        let (mut done, mut last) = (Vec::new(), *lowest);
        for &row in higher {
            let (to, from) =
                (last.totals.to.unwrap_or(i32::MAX), row.totals.from.unwrap_or(i32::MIN));
            ensure!(
                to < from,
                "{heading}: {} ({}) overlaps {} ({}). Give each total one outcome.",
                last.outcome,
                last.totals,
                row.outcome,
                row.totals
            );
            if to + 1 < from {
                return Err(gap(Some(to + 1), Some(from - 1)));
            }
            if last.outcome == row.outcome {
                last.totals.to = row.totals.to;
            } else {
                done.push(std::mem::replace(&mut last, row));
            }
        }
        if let Some(to) = last.totals.to {
            return Err(gap(Some(to + 1), None));
        }
        done.push(last);
        Ok(done)
    }
}

fn no_outcome(line: &Line) -> Refusal {
    let mut words = line.tokens.iter().filter_map(Token::word);
    let near = words.find_map(|word| nearest(word, Outcome::NAMES));
    let hint = near.map(|near| format!(" Did you mean “{near}”?")).unwrap_or_default();
    line.fault(format!("the outcomes are retire, hold, active and attack.{hint}"))
}

fn totals(cell: &[Token]) -> Option<Totals> {
    let mut numbers = Vec::new();
    let mut shape = Vec::new();
    let said =
        |token: &&Token| !Label::takes(token) && !token.is_any(&["on", "a", "or", "and", "from"]);
    for token in cell.iter().filter(said) {
        shape.push(match token.word() {
            None if *token == Token::Dash => "-",
            None => {
                numbers.push(token.whole()?);
                "n"
            }
            Some("less" | "fewer" | "lower" | "under" | "below") => "<",
            Some("more" | "higher" | "greater" | "over" | "above" | "plus" | "+") => ">",
            Some("to" | "through") => "-",
            Some("than") => continue,
            Some(word) => word,
        });
    }
    // A dash or an equals sign at either end only joins the totals to their outcome.
    let shape = shape.concat();
    let (from, to) = match (shape.trim_matches(['-', '=']), &numbers[..]) {
        ("n", &[only]) => (Some(only), Some(only)),
        ("n-n" | "nn", &[one, other]) => (Some(one.min(other)), Some(one.max(other))),
        ("n<" | "<=n" | "up-n", &[to]) => (None, Some(to)),
        ("n>" | "nup" | ">=n", &[from]) => (Some(from), None),
        ("<n", &[above]) => (None, Some(above - 1)),
        (">n", &[below]) => (Some(below + 1), None),
        _ => return None,
    };
    Some(Totals { from, to })
}
