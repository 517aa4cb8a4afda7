//! Reading a table: any titles, its dice, a heading if it is a grid, its rows, and any notes.

use super::layout::{self, Grid, Parting};
use super::totals::{self, is_digit, names_dice};
use super::{
    BLANK, Dice, LONGEST_HEADING, LONGEST_RESULT, MOST_BYTES, MOST_COLUMNS, MOST_ROWS, Row, Table,
};
use crate::engine::sheet::{self, Flaw, Line, Range};
use crate::engine::words::{clip, count};
use crate::engine::{Refusal, ensure, refuse};

const NO_DICE: &str = "Say which dice to roll, such as 2d6, on a line above the rows or in the \
    corner of the grid.";
const TOTALS: &str =
    "Start a row with its totals, as in “2-5: Rain”, “6” or “11+”, or a note with //.";
const DATE: &str = "A spreadsheet turns 2-5 into a date: write “2 to 5” there.";
const MOST_TITLES: usize = 10;

impl Table {
    pub fn read(text: &str) -> Result<Self, Refusal> {
        let limit = MOST_BYTES / 1024;
        ensure!(text.len() <= MOST_BYTES, "That table is too long: the limit is {limit} kB.");
        let text = layout::restore_lines(text);
        let lines: Vec<Line> = sheet::lines(&text).map(|line| line.before(" // ")).collect();
        let (dice, grid, body) = head(&lines)?;
        let columns = grid.as_ref().map_or(vec![String::new()], Grid::columns);

        // Notes follow the last line that starts as a row does, be it readable or not.
        let end = body.iter().rposition(|&line| starts_as_row(line, grid.as_ref()));
        let (rows, notes) = body.split_at(end.map_or(0, |last| last + 1));
        ensure!(!rows.is_empty(), "The table has no rows. {TOTALS}");
        ensure!(rows.len() <= MOST_ROWS, "The limit is {MOST_ROWS} rows, not {}.", rows.len());
        let mut read = Vec::new();
        for &line in rows {
            let row = match &grid {
                Some(grid) if grid.parting.cells(line).starts_with(&grid.headings) => continue,
                Some(grid) => grid.row(line)?,
                None => list_row(line)?,
            };
            if row.results.iter().any(|result| result.chars().count() > LONGEST_RESULT) {
                return Err(
                    line.fault(format!("a result has at most {LONGEST_RESULT} characters."))
                );
            }
            read.push((line, row));
        }
        let rows = in_order(read, &dice)?;
        let notes = notes.iter().map(|&line| note(line, grid.as_ref())).collect();
        Ok(Self { dice, columns, rows, notes })
    }
}

/// Returns the lines under it too.
fn head<'a, 'b>(lines: &'a [Line<'b>]) -> Result<(Dice, Option<Grid>, &'a [Line<'b>]), Refusal> {
    let mut dice: Option<Dice> = None;
    for (at, &line) in lines.iter().enumerate().take(MOST_TITLES + 2) {
        let grid = lines.get(at + 1).and_then(|&next| Grid::headed_by(line, next));
        // A title may start with a year.
        let is_year = |totals: Range| dice.is_none() && totals.from >= Some(1000);
        if grid.is_none() && totals::row(line.text).is_some_and(|(totals, _)| !is_year(totals)) {
            let dice =
                dice.ok_or(line.quoted_fault(format!("no dice come before it. {NO_DICE}")))?;
            return Ok((dice, None, &lines[at..]));
        }
        let cells = match &grid {
            Some(grid) => Vec::from_iter(grid.headings.get(grid.corner).cloned()),
            None => line.cells(&['\t', '|', ';', ',']),
        };
        if let Some(words) = cells.into_iter().find(|cell| names_dice(cell)) {
            let found = Dice::find(&words).ok_or_else(|| {
                line.quoted_fault("a table’s dice are one roll with a total, such as 2d6 or d10+1.")
            })?;
            if let Some(earlier) = dice.as_ref().filter(|it| it.totals != found.totals) {
                let (one, other) = (&earlier.typed, &found.typed);
                let cause =
                    format!("is the roll {one} or {other}? Keep one, or start a note with //.");
                return Err(line.fault(cause));
            }
            dice = Some(found);
        } else if grid.is_none() && dice.is_some() && line.text.contains(is_digit) {
            return Err(no_totals(line, line.text));
        }
        if let Some(grid) = grid {
            grid.check(line)?;
            return Ok((dice.ok_or(Refusal::new(NO_DICE))?, Some(grid), &lines[at + 1..]));
        }
    }
    ensure!(
        dice.is_some(),
        "The table needs its dice and its rows, as in “2d6; 2-6: Rain; 7+: Sun”."
    );
    refuse!("No rows follow the table’s dice. {TOTALS}")
}

fn starts_as_row(line: Line, grid: Option<&Grid>) -> bool {
    let cell = grid.and_then(|grid| grid.parting.cells(line).into_iter().nth(grid.corner));
    let start = cell.as_deref().unwrap_or(line.text);
    // `1R = retreat one hex` is a note.
    let key = start.split(['=', ':']).next().unwrap_or_default().trim();
    let is_key = key.chars().all(char::is_alphanumeric) && key.ends_with(char::is_alphabetic);
    let is_number = |token: &sheet::Token| token.number().is_some();
    !is_key && (totals::row(start).is_some() || sheet::tokens(start).first().is_some_and(is_number))
}

fn list_row(line: Line) -> Result<Row, Refusal> {
    let (totals, rest) = totals::row(line.text).ok_or_else(|| no_totals(line, line.text))?;
    let rest = Line { text: rest.trim().trim_end_matches([',', ';', '|']), ..line };
    match &rest.cells(&['\t', '|'])[..] {
        [result] if !result.is_empty() => Ok(Row { totals, results: vec![result.clone()] }),
        [_] => Err(line.quoted_fault("write its result after its totals, as in “2-5: Rain”.")),
        _ if line.text.contains(": ") => Ok(Row { totals, results: vec![sheet::clean(rest.text)] }),
        _ => Err(line.quoted_fault(
            "it has several cells, so put a heading above the rows, with the dice in its corner.",
        )),
    }
}

fn no_totals(line: Line, start: &str) -> Refusal {
    let advice = if layout::is_date(start) { DATE } else { TOTALS };
    line.quoted_fault(format!("its totals cannot be read. {advice}"))
}

fn note(line: Line, grid: Option<&Grid>) -> String {
    let Some(Parting::Mark(mark)) = grid.map(|grid| grid.parting) else {
        return sheet::clean(line.text);
    };
    let mut cells = line.cells(&[mark]);
    cells.retain(|cell| !cell.is_empty());
    match &cells[..] {
        [key, meaning] if !key.contains(['=', ':']) => format!("{key} = {meaning}"),
        cells => cells.join(", "),
    }
}

fn in_order(mut rows: Vec<(Line, Row)>, dice: &Dice) -> Result<Vec<Row>, Refusal> {
    // Percentile dice show 100 as 00.
    let is_percentile = dice.span() == (1, 100);
    let has_100 = rows.iter().any(|(_, row)| row.totals.reaches(100));
    for (line, row) in &mut rows {
        if is_percentile && !has_100 && row.totals.to == Some(0) && line.text.contains("00") {
            row.totals = Range { from: Some(100), to: Some(100) };
        }
    }
    rows.sort_by_key(|(_, row)| row.totals);
    for ((before, low), (line, high)) in rows.iter().zip(rows.iter().skip(1)) {
        let (low, high, other) = (low.totals, high.totals, before.number);
        return Err(line.fault(match low.flaw_before(high) {
            Some(Flaw::Overlap) => {
                format!("{high} overlaps {low}, on line {other}. Give each total one row.")
            }
            Some(Flaw::Gap(gap)) if !dice.skips(gap) => format!(
                "no row covers {gap}, between this and line {other}. Give every total a row."
            ),
            _ => continue,
        }));
    }
    Ok(rows.into_iter().map(|(_, row)| row).collect())
}

impl Grid {
    /// The place and the heading of each column of results.
    fn named(&self) -> impl Iterator<Item = (usize, &String)> {
        self.headings.iter().enumerate().filter(|(at, it)| *at != self.corner && !it.is_empty())
    }

    fn columns(&self) -> Vec<String> {
        self.named().map(|(_, heading)| layout::restore_odds(heading)).collect()
    }

    fn check(&self, line: Line) -> Result<(), Refusal> {
        let columns = self.columns();
        let width = columns.len();
        ensure!(width <= MOST_COLUMNS, "The limit is {MOST_COLUMNS} columns, not {width}.");
        for (at, heading) in columns.iter().enumerate() {
            return Err(line.fault(if heading.chars().count() > LONGEST_HEADING {
                format!("a heading has at most {LONGEST_HEADING} characters.")
            } else if layout::is_date(heading) {
                format!("the heading “{heading}” is a date. {DATE}")
            } else if columns[..at].iter().any(|other| super::columns::same(other, heading)) {
                format!("two columns are headed “{heading}”. Rename one.")
            } else {
                continue;
            }));
        }
        Ok(())
    }

    fn row(&self, line: Line) -> Result<Row, Refusal> {
        let mut cells = self.parting.cells(line);
        let start = cells.get(self.corner).map_or("", String::as_str);
        let totals = totals::range(start).ok_or_else(|| no_totals(line, start))?;
        // With one column, a comma can only be the result's own.
        let is_list = (self.corner, self.headings.len()) == (0, 2);
        if is_list && self.parting == Parting::Mark(',') && cells.len() > 2 {
            return list_row(line);
        }
        // Pasting trims the tabs from the end of a line.
        if cells.len() < self.headings.len() && self.parting != Parting::Mark('\t') {
            let (has, wants) = (count(cells.len(), "cell"), self.headings.len());
            return Err(line.quoted_fault(format!(
                "it has {has}, and the heading has {wants}. Write - for an empty one."
            )));
        }
        cells.resize(cells.len().max(self.headings.len()), String::new());
        let mut take = |at: usize| std::mem::take(&mut cells[at]);
        let filled = |cell: String| if cell.is_empty() { BLANK.to_owned() } else { cell };
        let results = self.named().map(|(at, _)| filled(take(at))).collect();
        take(self.corner);
        if let Some(stray) = cells.iter().find(|cell| !cell.is_empty()) {
            let advice = "Give each column one, after the corner.";
            return Err(line.fault(format!("“{}” is under no heading. {advice}", clip(stray, 30))));
        }
        Ok(Row { totals, results })
    }
}
