//! Reads a table: CSV, cells pasted from a spreadsheet, or Markdown.

use std::collections::HashSet;

use super::columns::{self, Column};
use super::decode::straighten_quotes;
use super::tree::Tree;

use super::vocabulary::{Meaning, Vocabulary};
use super::{MAX_LINE, cite};
use crate::engine::sheet::{number, yes_or_no};
use crate::engine::words::fold;
use crate::engine::{Refusal, ensure, refuse};

/// How many lines with words in them may stand above the header.
const MAX_TITLES: usize = 10;
const MAX_COLUMNS: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Header {
    line: usize,
    delimiter: char,
}

pub(super) struct Row {
    pub line: usize,
    cells: Vec<String>,
}

impl Row {
    /// Nothing for a blank, or for what people put in place of one.
    pub fn cell(&self, column: usize) -> Option<&str> {
        const BLANKS: [&str; 9] = ["", "-", "–", "—", "n/a", "#n/a", "na", "none", "null"];
        let cell = self.cells.get(column)?;
        let blank = BLANKS.iter().any(|blank| cell.eq_ignore_ascii_case(blank));
        (!blank).then_some(cell)
    }

    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..self.cells.len()).filter_map(|column| Some((column, self.cell(column)?)))
    }
}

pub(super) struct Table<'a> {
    pub vocabulary: &'a Vocabulary<'a>,
    pub header: Row,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

impl Table<'_> {
    /// The places of the columns of these kinds.
    pub fn all(&self, kinds: &[Column]) -> Vec<usize> {
        (0..self.columns.len()).filter(|&at| kinds.contains(&self.columns[at])).collect()
    }

    /// Whether a column says the same thing twice. If so, its blanks do not mean "as above".
    pub fn repeats(&self, column: usize) -> bool {
        let mut seen = HashSet::new();
        !self.values(column).all(|name| seen.insert(fold(name)))
    }

    pub fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().filter_map(move |row| row.cell(column))
    }
}

/// The line that names the columns, if this is a table.
pub(super) fn find_header(text: &str, vocabulary: &Vocabulary) -> Option<Header> {
    let lines = text.lines().zip(1..);
    let worded =
        lines.filter(|(text, _)| text.contains(char::is_alphanumeric)).take(MAX_TITLES + 1);
    let mut above_any_outline =
        worded.take_while(|(text, _)| !text.trim_start().starts_with(['-', '•']));
    above_any_outline.find_map(|(text, line)| {
        let delimiter =
            [',', ';', '\t', '|'].into_iter().find(|&it| is_header(text, it, vocabulary))?;
        Some(Header { line, delimiter })
    })
}

fn is_header(line: &str, delimiter: char, vocabulary: &Vocabulary) -> bool {
    use Column::{Leader, Level, Name, Parent, Side, Strength, Unknown};
    let mut quoted = false;
    let cells = line.split(|letter| {
        quoted ^= letter == '"';
        letter == delimiter && !quoted
    });
    let columns = Vec::from_iter(cells.take(MAX_COLUMNS).map(|cell| Column::of(cell, vocabulary)));
    let count = |kinds: &[Column]| columns.iter().filter(|it| kinds.contains(it)).count();
    // `  Team, mounted` is a line of an outline.
    if line.starts_with([' ', '\t']) && !line.starts_with(delimiter) {
        return count(&[Side, Name, Parent]) > 1;
    }
    let known = columns.len() - count(&[Unknown]);
    known > 1 && (count(&[Side, Name, Parent]) > 0 || count(&[Level, Leader, Strength]) > 1)
}

pub(super) fn read<'a>(
    text: &str,
    header: Header,
    tree: &mut Tree<'a>,
) -> Result<Table<'a>, Refusal> {
    let mut rows = split(text, header)?.into_iter();
    let header = rows.next().unwrap_or(Row { line: header.line, cells: Vec::new() });
    let rows: Vec<Row> = rows.filter(|row| !is_skipped(row, &header)).collect();
    ensure!(!rows.is_empty(), "Line {}: there are no rows under these headings.", header.line);
    let width = rows.iter().chain([&header]).flat_map(Row::filled).map(|(at, _)| at + 1).max();
    let width = width.unwrap_or_default();
    ensure!(
        width <= MAX_COLUMNS,
        "A table has at most {MAX_COLUMNS} columns, and this has {width}."
    );
    let mut table = Table { vocabulary: tree.vocabulary, header, columns: Vec::new(), rows };
    for at in 0..width {
        table.columns.push(settle_column(&table, at, tree));
    }
    keep_commanders_as_notes(&mut table.columns);
    for row in &table.rows {
        let parsed =
            row.filled().filter(|it| !matches!(table.columns[it.0], Column::Note | Column::Other));
        let length: usize = parsed.map(|(_, cell)| cell.chars().count()).sum();
        ensure!(length <= MAX_LINE, "Line {} is longer than {MAX_LINE} characters.", row.line);
    }
    Ok(table)
}

/// In `division, brigade, commander`, a commander is no level below the formation on the left.
fn keep_commanders_as_notes(columns: &mut [Column]) {
    use Column::{Leader, Level, Name};
    let mut levels =
        Vec::from_iter(columns.iter_mut().filter(|it| matches!(it, Leader | Level | Name)));
    let formations = levels.iter().filter(|it| matches!(it, Level)).count();
    if formations > 1 && matches!(levels.last(), Some(Leader)) {
        let later = levels.iter_mut().skip(1).filter(|it| matches!(it, Leader));
        later.for_each(|column| **column = Column::Other);
    }
}

/// The header and every row after it.
fn split(text: &str, Header { line: first, delimiter }: Header) -> Result<Vec<Row>, Refusal> {
    let mut text: String = text.split_inclusive('\n').skip(first - 1).collect();
    // Beside straight quotes, curly ones are part of a name.
    if !text.contains('"') {
        text = straighten_quotes(&text);
    }
    // A quote that is left open swallows the rest, and so this added last line too.
    let text = text.replace(&format!("{delimiter} \""), &format!("{delimiter}\"")) + "\n\0";
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter as u8)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.map_err(|error| Refusal(format!("Line {first}: {error}")))?;
        let (byte, line) = record.position().map_or((0, 1), |at| (at.byte(), at.line()));
        let blanks = text.bytes().skip(byte as usize).take_while(|&byte| byte == b'\n');
        let line = first + line as usize - 1 + blanks.count();
        let cells = record.iter().map(|cell| cell.trim().to_owned()).collect();
        rows.push(Row { line, cells });
    }
    if let Some(open) = rows.pop().filter(|last| last.cells != ["\0"]) {
        refuse!("Line {}: a double quote opens here and never closes.", open.line)
    }
    Ok(rows)
}

/// A blank row, a rule, a comment, a total, or the header over again.
fn is_skipped(row: &Row, header: &Row) -> bool {
    let rule = |(_, cell): (usize, &str)| cell.chars().all(|letter| "-:=`".contains(letter));
    let repeats = |(at, cell)| header.cell(at).is_some_and(|heading| heading == cell);
    let first = row.filled().next().map_or("", |(_, cell)| cell);
    row.filled().all(rule)
        || first.starts_with("//")
        || first.starts_with("# ")
        || matches!(fold(first).as_str(), "total" | "totals")
        || row.filled().all(repeats)
}

/// What a column is, by its heading and by what it holds.
fn settle_column(table: &Table, at: usize, tree: &mut Tree) -> Column {
    let vocabulary = table.vocabulary;
    let numeric = table.values(at).all(|cell| number(cell).is_some());
    let first = table.rows.iter().find_map(|row| Some((row.line, row.cell(at)?)));
    let has_ticks = table.values(at).any(|cell| yes_or_no(cell).is_some());
    let heading = table.header.cell(at).unwrap_or_default();
    match (Column::of(heading, vocabulary), first) {
        (Column::Side, _) if table.columns.contains(&Column::Side) => Column::Level,
        // `corps commander` over names, and not over ticks.
        (Column::Trait(Meaning::Word(..)), _) if !has_ticks => Column::Other,
        (Column::Depth, _) if !numeric => Column::Traits,
        (Column::Unknown | Column::Depth, None) => Column::Note,
        (Column::Unknown, _) if heading.is_empty() && at == 0 && numeric => Column::Id,
        (Column::Unknown, Some((line, cell))) if heading.is_empty() => {
            let cause = "is in a column that has no heading. If it belongs with the cell before \
                         it, put double quotes around both.";
            tree.fault(line, format!("{} {cause}", cite(cell)));
            Column::Note
        }
        (Column::Unknown, _) if numeric && vocabulary.list().is_some() => Column::Count,
        (Column::Unknown, _) => {
            if let Some(meant) = columns::near_miss(heading, vocabulary) {
                let cause =
                    format!("is not a column. Did you mean “{meant}”? If not, head it “notes”.");
                tree.fault(table.header.line, format!("{} {cause}", cite(heading)));
            }
            Column::Other
        }
        (column, _) => column,
    }
}
