//! A list that comes from a spreadsheet, with a column of names and one of counts.

use unicode_normalization::UnicodeNormalization;

use super::count::{self, Number};
use super::item::{Item, is_total};
use super::layout::Row;
use crate::engine::sheet::{clean, separator, yes_or_no};
use crate::engine::words::{clip, fold};
use crate::engine::{Refusal, ensure, refuse};

/// Folded headings, the likeliest first.
const NAME: &str = "cardname name title cardtitle card chit token cards";
const COUNT: &str = "count qty quantity copies amount howmany numberofcards noofcards \
                     numberofcopies indeck frequency cardcount";
/// These head a column of serial numbers just as often.
const COUNT_OR_SERIAL: &str = "number no nr num n # cards";
/// Titles may stand on this many lines above the heading.
const MOST_TITLES: usize = 5;

struct Columns {
    separator: char,
    name: usize,
    count: Option<usize>,
    reshuffle: Option<usize>,
    /// The counts run 1, 2, 3, and nothing says that they are counts.
    may_be_serial: bool,
}

/// The items, and what was left out.
type Read = (Vec<Item>, Vec<String>);

/// `None` unless the rows are a grid.
pub fn items(rows: &[Row]) -> Result<Option<Read>, Refusal> {
    let headed = (0..rows.len().min(MOST_TITLES))
        .find_map(|at| Some((headed(&rows[at], &rows[at + 1..])?, at, at + 1)));
    let Some((columns, titles, first)) = headed.or_else(|| Some((bare(rows)?, 0, 0))) else {
        return Ok(None);
    };
    let words = |row: &Row| {
        let cells = row.line.cells(&[columns.separator]);
        cells.into_iter().filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" ")
    };
    let (mut items, mut left_out) = (Vec::new(), Vec::from_iter(rows[..titles].iter().map(words)));
    for row in &rows[first..] {
        let is_heading_again = first > 0 && row.line.text == rows[titles].line.text;
        match columns.item(row) {
            _ if is_heading_again => {}
            Ok(Some(item)) => items.push(item),
            Ok(None) => left_out.push(words(row)),
            Err(refusal) => return Err(row.line.fault(refusal)),
        }
    }
    Ok(Some((items, left_out)))
}

fn headed(heading: &Row, rows: &[Row]) -> Option<Columns> {
    let separator = separator(heading.line)?;
    let headings: Vec<String> =
        heading.line.cells(&[separator]).iter().map(|it| fold(it)).collect();
    let find = |known: &str, but: Option<usize>| {
        let places = || (0..headings.len()).filter(|&at| Some(at) != but);
        known.split(' ').find_map(|word| places().find(|&at| headings[at] == word))
    };
    let name = find(NAME, None);
    let (certain, numbers) = (find(COUNT, None), find(COUNT_OR_SERIAL, name));
    let count = match certain {
        Some(at) => certain
            .filter(|_| name.is_some() || column(rows, separator, at).iter().any(Option::is_some)),
        None => numbers.filter(|&at| !is_serial(&column(rows, separator, at))),
    };
    let reshuffle = find("reshuffle reshuffles", None);
    // `Name, Rank` above more cards is no heading, unless it names a column that is known.
    let details = numbers.or(reshuffle).or(find("text description effect rule rules type", None));
    count.or(name.and(details).filter(|_| !rows.is_empty()))?;
    let name =
        name.or((0..headings.len()).find(|&at| Some(at) != count && !headings[at].is_empty()))?;

    Some(Columns { separator, name, count, reshuffle, may_be_serial: false })
}

/// With no heading, exactly one column must hold a number in every row.
fn bare(rows: &[Row]) -> Option<Columns> {
    let first = rows.first().filter(|_| rows.len() > 1)?;
    let separator = separator(first.line)?;
    let cells = first.line.cells(&[separator]);
    let is_numeric = |at: &usize| column(rows, separator, *at).iter().all(Option::is_some);
    let (numeric, others): (Vec<_>, Vec<_>) = (0..cells.len()).partition(is_numeric);
    let name = others.into_iter().find(|&at| !cells[at].is_empty())?;
    let [count] = numeric[..] else { return None };
    let may_be_serial = is_serial(&column(rows, separator, count));
    Some(Columns { separator, name, count: Some(count), reshuffle: None, may_be_serial })
}

fn column(rows: &[Row], separator: char, at: usize) -> Vec<Option<usize>> {
    rows.iter().map(|row| copies(row.line.cells(&[separator]).get(at)?)).collect()
}

/// Whether the numbers run 1, 2, 3, or there are none.
fn is_serial(numbers: &[Option<usize>]) -> bool {
    numbers.iter().flatten().copied().eq(1..=numbers.iter().flatten().count())
}

/// A spreadsheet may write 4 as `4.0`, `4,00` or `'4`.
fn copies(cell: &str) -> Option<usize> {
    let cell: String = cell.trim_start_matches('\'').nfkc().collect();
    let number = cell.replace(',', ".").parse::<f64>().ok();
    // `1,000` is no decimal, and a sign belongs to a card's name.
    let is_plain = cell.starts_with(|it: char| it.is_ascii_digit())
        && !cell.ends_with(",000")
        && !cell.ends_with(".000");
    let whole = number.filter(|number| is_plain && number.fract() == 0.0);
    whole.map(|number| number as usize).or(count::certain(&cell))
}

impl Columns {
    /// `None` for a note that is set off from the grid.
    fn item(&self, row: &Row) -> Result<Option<Item>, Refusal> {
        let cells = row.line.cells(&[self.separator]);
        let cell = |at: usize| cells.get(at).map_or("", String::as_str);
        let name = cell(self.name);
        let mark = self.reshuffle.map(cell).filter(|mark| !matches!(*mark, "" | "-"));
        let Some(reshuffles) = mark.map_or(Some(false), yes_or_no) else {
            refuse!(
                "“{}” is under Reshuffle, which takes yes or no.",
                clip(mark.unwrap_or_default(), 40)
            )
        };
        let marked = |item: Item| Item { reshuffles: item.reshuffles || reshuffles, ..item };
        let Some(count) = self.count.map(cell) else {
            return (!name.is_empty()).then(|| Item::read(name).map(marked)).transpose();
        };
        let is_alone = cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
        let Some(value) = copies(count) else {
            if is_alone && (row.follows_gap || cells.len() == 1 || row.line.text.starts_with('#')) {
                return Ok(None);
            }
            ensure!(count.is_empty(), "“{}” is no count. Give a whole number.", clip(count, 40));
            refuse!("“{}” has no count. Give it one, or leave the line out.", clip(name, 40));
        };
        let is_sum = name.is_empty() && (is_alone || cells.iter().any(|cell| is_total(cell)));
        ensure!(is_sum || !name.is_empty(), "a count has no name beside it.");
        let mut item = Item::read(&format!("1x {}", if is_sum { "Total" } else { name }))?;
        item.typed = clean(&cells.join(" "));

        item.copies = (!self.may_be_serial).then_some(value);
        item.number =
            self.may_be_serial.then(|| Number { value, stem: item.name.clone(), is_likely: true });
        Ok(Some(marked(item)))
    }
}
