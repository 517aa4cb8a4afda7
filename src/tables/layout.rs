//! Finding a grid's heading and what parts its cells, and restoring lines that pasting has changed.

use super::totals::{is_digit, names_dice, range, row};
use crate::engine::sheet::{self, Line};

#[derive(Clone, Copy, PartialEq)]
pub enum Parting {
    Mark(char),
    /// Two spaces or more, as in a grid lined up by hand.
    Gaps,
    /// As in a grid copied from a PDF.
    Spaces,
}

pub struct Grid {
    pub parting: Parting,
    /// With the corner, and without empty cells at the end.
    pub headings: Vec<String>,
    /// Where the corner is, and so each row's totals.
    pub corner: usize,
}

impl Parting {
    pub fn cells(self, line: Line) -> Vec<String> {
        let parts = match self {
            Parting::Mark(mark) => return line.cells(&[mark]),
            Parting::Gaps => line.text.split("  ").collect(),
            Parting::Spaces => sheet::split(line.text, &[' ']),
        };
        parts.into_iter().map(sheet::clean).filter(|cell| !cell.is_empty()).collect()
    }
}

impl Grid {
    /// `None` unless `line` is a heading. `next` is the line under it.
    pub fn headed_by(line: Line, next: Line) -> Option<Self> {
        let marks = ['\t', '|', ';', ','].map(Parting::Mark);
        let mut partings = marks.into_iter().chain([Parting::Gaps, Parting::Spaces]);
        partings.find_map(|parting| Self::parted(line, next, parting))
    }

    fn parted(line: Line, next: Line, parting: Parting) -> Option<Self> {
        let (mut headings, cells) = (parting.cells(line), parting.cells(next));
        while headings.pop_if(|cell| cell.is_empty()).is_some() {}
        let with_dice = headings.iter().position(|cell| names_dice(cell) && row(cell).is_none());
        let corner = with_dice.or_else(|| cells.iter().position(|cell| !cell.is_empty()))?;
        let others = headings.iter().enumerate().filter(|(at, it)| *at != corner && !it.is_empty());
        let others: Vec<&String> = others.map(|(_, heading)| heading).collect();
        let has_digit = |cell: &String| cell.contains(is_digit);
        let heads_a_row = cells.get(corner).is_some_and(|cell| range(cell).is_some());
        let is_grid = with_dice == Some(0) && others.len() > 1;
        let is_heading = match parting {
            // Words in a title are parted by spaces too.
            Parting::Spaces => is_grid && heads_a_row && others.into_iter().all(has_digit),
            Parting::Gaps => is_grid && heads_a_row,
            // A first row with a slip in it must be refused, and not be taken for the heading.
            _ if is_grid && !is_list_row(next) => true,
            // A result may name dice too.
            _ if with_dice.is_some() => {
                let is_row = is_list_row(line) || range(&headings[0]).is_some();
                heads_a_row && !others.is_empty() && !is_row
            }
            _ => heads_a_row && !others.is_empty() && !headings.get(corner).is_some_and(has_digit),
        };
        is_heading.then_some(Self { parting, headings, corner })
    }
}

fn is_list_row(line: Line) -> bool {
    line.text.split_once(": ").is_some_and(|(totals, _)| range(totals).is_some())
}

/// With one row on each line. Line numbers stay as an editor shows them.
pub fn restore_lines(text: &str) -> String {
    let is_one_line = sheet::lines(text).nth(1).is_none();
    if is_one_line { part_rows(text.trim()) } else { sheet::join_cells(text) }
}

/// A command's option has one line: `2d6; 2-5: Rain; 6+: Fog`, or the same with only spaces.
fn part_rows(text: &str) -> String {
    let (mut lines, mut start) = (Vec::new(), 0);
    for (colon, _) in
        text.match_indices(':').filter(|(at, _)| !text[at + 1..].starts_with(char::is_numeric))
    {
        let before = text.get(start..colon).unwrap_or_default();
        let breaks = before.rmatch_indices([' ', ';', ',']).take(4).map(|(at, _)| at + 1);
        // In `2-5: Lose 1, 6: Fog` the comma ends a row.
        let is_totals =
            |at: &usize| !before[*at..].contains([',', ';']) && range(&before[*at..]).is_some();
        if let Some(at) = breaks.filter(is_totals).last() {
            lines.push(before[..at].trim_end_matches([' ', ';', ',']));
            start += at;
        }
    }
    lines.push(&text[start..]);
    lines.join("\n")
}

/// A spreadsheet turns the odds 3:1 into the time `03:01`, with or without a date and seconds.
pub fn restore_odds(heading: &str) -> String {
    let time = heading.split(' ').find(|word| word.contains(':')).unwrap_or_default();
    let is_time = heading.chars().all(|it| it.is_ascii_digit() || "-:AMP ".contains(it));
    match time.split(':').collect::<Vec<_>>()[..] {
        [hour, minute] | [hour, minute, "00"]
            if is_time && minute.len() == 2 && minute.starts_with('0') && minute != "00" =>
        {
            format!("{}:{}", hour.trim_start_matches('0'), &minute[1..])
        }
        _ => heading.to_owned(),
    }
}

/// What a spreadsheet makes of `2-5`: `05-Feb`, `2/5/2024` or `2024-02-05 00:00`.
pub fn is_date(cell: &str) -> bool {
    const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
    let date = cell.split([' ', ',', ';', '\t']).next().unwrap_or_default().to_lowercase();
    let is_number = |part: &&str| part.parse::<u16>().is_ok();
    match &date.split(['-', '/', '.']).collect::<Vec<_>>()[..] {
        [day, month] => is_number(day) && MONTHS.split(' ').any(|it| it == *month),
        parts @ [first, _, last] => parts.iter().all(is_number) && first.len().max(last.len()) == 4,
        _ => false,
    }
}
