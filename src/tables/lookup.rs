//! Rolling on a table, and the odds of each result.

use super::columns::{self, Scale};
use super::{Row, Table};
use crate::dice::{Record, Source, percent};
use crate::engine::text::code;
use crate::engine::words::single_spaced;
use crate::engine::{Refusal, Text, ensure, strong, text};

const MOST_MODIFIER: u64 = 1000;

/// A table with all that is settled before the dice fall.
pub struct Lookup {
    table: Table,
    /// `None` for the whole row.
    column: Option<usize>,
    /// Before any shift.
    pub named_column: Option<usize>,
    /// How the column was found.
    working: Option<String>,
    modifier: i64,
}

impl Table {
    /// Whether the headings are odds or strengths, so that a whole row would be no result.
    pub fn needs_column(&self) -> bool {
        Scale::of(self.columns()).is_some()
    }

    /// The columns that autocomplete offers. Enter takes the first, so that is what was typed, if it
    /// means a column.
    pub fn suggest_columns(&self, typed: &str) -> Vec<String> {
        let mut offers = self.columns().to_vec();
        offers.retain(|heading| heading.to_lowercase().contains(&typed.to_lowercase()));
        if let Ok((at, working)) = columns::find(typed, self.columns()) {
            let meant = if working.is_some() { typed } else { &self.columns[at] };
            offers.retain(|heading| heading != meant);
            offers.insert(0, meant.to_owned());
        }
        offers
    }

    /// A shift to the right is positive.
    pub fn lookup(
        self,
        column: Option<&str>,
        modifier: i64,
        shift: i64,
    ) -> Result<Lookup, Refusal> {
        ensure!(
            modifier.unsigned_abs().max(shift.unsigned_abs()) <= MOST_MODIFIER,
            "A modifier or a shift is from -{MOST_MODIFIER} to {MOST_MODIFIER}."
        );
        let typed = column.map(single_spaced).filter(|typed| !typed.is_empty());
        let is_list = self.columns().is_empty();
        // A list's one heading may be typed too.
        let names_list = |typed: &String| is_list && columns::same(&self.columns[0], typed);
        let Some(typed) = typed.filter(|typed| !names_list(typed)) else {
            ensure!(
                shift == 0 || !is_list,
                "This table has no columns to shift. A modifier changes the roll."
            );
            ensure!(shift == 0, "Give the column to shift from.");
            let column = is_list.then_some(0);
            return Ok(Lookup { table: self, column, named_column: None, working: None, modifier });
        };
        ensure!(!is_list, "This table has no columns. Leave that option out.");
        let (named, mut working) = columns::find(&typed, &self.columns)?;
        let wanted = named as i64 + shift;
        let column = wanted.clamp(0, self.columns.len() as i64 - 1) as usize;
        if shift != 0 {
            let from = working.unwrap_or_else(|| format!("Column {}", self.columns[named]));
            let way = if shift > 0 { "right" } else { "left" };
            let to = if wanted == column as i64 { " to" } else { ", which stops at" };
            working =
                Some(format!("{from}, shifted {} {way}{to} {}", shift.abs(), self.columns[column]));
        }
        let (column, named_column) = (Some(column), Some(named));
        Ok(Lookup { table: self, column, named_column, working, modifier })
    }

    /// The first row that reaches the total, or else the last.
    fn row(&self, total: i64) -> &Row {
        let total = total.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        let at = self.rows.partition_point(|row| !row.totals.reaches(total));
        &self.rows[at.min(self.rows.len() - 1)]
    }
}

impl Lookup {
    pub fn roll(&self, name: &str, source: Source) -> Result<Record, Refusal> {
        let Self { table, modifier, .. } = self;
        let rolled = table.dice.notation.roll(source)?;
        let roll = rolled.rolls.first().and_then(|roll| Some((roll.text(), roll.total()?)));
        let (mut dice, total) = roll.ok_or(Refusal::new("This table’s dice give no total."))?;
        let total = total.saturating_add(*modifier);
        if *modifier != 0 {
            dice.push(text![format!(", modified by {modifier:+} to "), strong(total)]);
        }
        let row = table.row(total);
        if row.totals.from.is_some_and(|from| total < from.into())
            || row.totals.to.is_some_and(|to| total > to.into())
        {
            dice.push(format!(", which has no row, so it takes {}", row.totals));
        }
        let place = self.heading().map(|it| format!(", column {it}")).unwrap_or_default();
        let result = match self.column {
            Some(at) => self.result(&row.results[at]),
            None => table.whole_row(row),
        };
        let heading = text![code(&table.dice.typed), " on ", strong(name)];
        let brief = text![heading.clone(), format!(": {total}{place} → "), result.clone()];
        let mut full = vec![heading];
        full.extend(self.working.iter().map(Text::from));
        full.extend([dice, text![format!("Row {}{place}: ", row.totals), result]]);
        Ok(Record { full, brief: vec![brief] })
    }

    /// For the column, or else for each: the chance of each result, in the order of the rows.
    pub fn odds(&self) -> Vec<Text> {
        let Self { table, modifier, .. } = self;
        let modified = (*modifier != 0).then(|| format!(", modified by {modifier:+}"));
        let mut lines = vec![text!["Roll ", code(&table.dice.typed), modified.unwrap_or_default()]];
        lines.extend(self.working.iter().map(Text::from));
        lines.extend(self.heading().map(|heading| format!("Column {heading}:").into()));
        for at in self.column.map_or(0..table.columns.len(), |at| at..at + 1) {
            let chances = self.chances(at);
            let figure = |chance| percent(chance, chances.len() == 1);
            if self.column.is_some() {
                lines.extend(
                    chances.iter().map(|&(it, odds)| text![figure(odds), " ", self.result(it)]),
                );
            } else {
                let each = chances.iter().map(|&(it, odds)| text![it, " ", figure(odds)]);
                lines.push(text![strong(&table.columns[at]), " → ", Text::join(each, " · ")]);
            }
        }
        lines
    }

    pub(super) fn chances(&self, column: usize) -> Vec<(&str, f64)> {
        let row = |total: i64| self.table.row(total.saturating_add(self.modifier));
        let mut chances: Vec<(&str, f64)> = Vec::new();
        for run in self.table.dice.totals.chunk_by(|a, b| row(a.0).totals == row(b.0).totals) {
            let result = row(run[0].0).results[column].as_str();
            let chance: f64 = run.iter().map(|(_, chance)| chance).sum();
            match chances.iter_mut().find(|(other, _)| *other == result) {
                Some((_, sum)) => *sum += chance,
                None => chances.push((result, chance)),
            }
        }
        chances
    }

    /// The column's, unless the table is a list.
    fn heading(&self) -> Option<&String> {
        self.table.columns().get(self.column?)
    }

    fn result(&self, result: &str) -> Text {
        let meaning = self.table.meaning(result).map(|meaning| format!(" ({meaning})"));
        text![strong(result), meaning.unwrap_or_default()]
    }
}
