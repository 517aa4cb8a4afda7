//! Users' own tables of results, for `/table`: reading one, rolling on it and its odds. Pure: the
//! caller brings the dice.

mod columns;
mod file;
mod layout;
mod lookup;
mod read;
#[cfg(test)]
mod tests;
mod totals;

pub use self::file::text_of_file;
pub use self::lookup::Lookup;
use crate::dice::Notation;
use crate::engine::sheet::Range;
use crate::engine::text::code;
use crate::engine::words::count;
use crate::engine::{Text, strong, text};

const MOST_BYTES: usize = 64 * 1024;
const MOST_ROWS: usize = 1000;
const MOST_COLUMNS: usize = 50;
/// In characters. Autocomplete and menus hold no more.
const LONGEST_HEADING: usize = 100;
const LONGEST_RESULT: usize = 1000;
/// What an empty cell shows.
const BLANK: &str = "—";

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    dice: Dice,
    /// Never empty. A list has one, with no name.
    columns: Vec<String>,
    /// In rising order, and never empty.
    rows: Vec<Row>,
    /// The lines under the last row.
    notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
struct Dice {
    typed: String,
    notation: Notation,
    /// Each total with its chance, in rising order. There are at least two.
    totals: Vec<(i64, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
struct Row {
    totals: Range,
    /// One for each column.
    results: Vec<String>,
}

impl Table {
    /// Empty unless there is a choice.
    pub fn columns(&self) -> &[String] {
        if self.columns.len() > 1 { &self.columns } else { &[] }
    }

    /// The table as it was read.
    pub fn describe(&self) -> Vec<Text> {
        let mut size = count(self.rows.len(), "row");
        if !self.columns().is_empty() {
            size += &format!(" and {} columns", self.columns.len());
        }
        let mut lines = vec![text!["Roll ", code(&self.dice.typed), format!(" · {size}")]];
        lines.extend(self.uncovered().map(Text::from));
        for row in &self.rows {
            lines.push(text![strong(format!("{}:", row.totals)), " ", self.whole_row(row)]);
        }
        lines.extend(self.notes.iter().map(|note| format!("Note: {note}").into()));
        lines
    }

    /// Totals of the dice alone that lie past an end, in case a row was left out by mistake.
    fn uncovered(&self) -> impl Iterator<Item = String> {
        let (lowest, highest) = self.dice.span();
        let under = self.rows[0].totals.from.filter(|&from| lowest < from.into());
        let over = self.rows[self.rows.len() - 1].totals.to.filter(|&to| highest > to.into());
        let under =
            under.map(|it| format!("The dice can fall under {it}: that takes the first row."));
        let over = over.map(|it| format!("The dice can fall over {it}: that takes the last row."));
        under.into_iter().chain(over)
    }

    fn whole_row(&self, row: &Row) -> Text {
        let cell = |(column, result)| text![column, " → ", result];
        match &row.results[..] {
            [only] => only.into(),
            results => Text::join(self.columns.iter().zip(results).map(cell), " · "),
        }
    }

    /// What a note such as `DR = defender retreats` says of a result.
    fn meaning(&self, result: &str) -> Option<&str> {
        let mut keys = self.notes.iter().filter_map(|note| note.split_once(['=', ':']));
        keys.find(|(key, _)| key.trim() == result).map(|(_, meaning)| meaning.trim())
    }
}
