//! Finding a list's entries among its lines, bullets, headings and descriptions.

use std::collections::BTreeSet;

use super::item::Item;
use super::{Ambiguity, Settle, TOO_MANY, count, grid, headings, line};
use crate::deck::table::MOST_CARDS;
use crate::engine::sheet::{self, Line, clean, split};
use crate::engine::{Refusal, ensure};

pub struct Row<'a> {
    pub line: Line<'a>,
    /// It is the first, or comes after a blank line or a rule.
    pub follows_gap: bool,
    pub is_bulleted: bool,
}

/// A row with its entries. A heading has none.
pub struct Parsed<'a> {
    pub row: Row<'a>,
    pub items: Vec<Item>,
}

impl Parsed<'_> {
    /// Its entry, if it has just one and that could be something other than a card.
    pub fn only_card(&self) -> Option<&Item> {
        let [item] = &self.items[..] else { return None };
        (item.pack().is_none() && !item.reshuffles && !item.is_total()).then_some(item)
    }
}

/// The entries in order, and the text that was read as no card.
pub fn items<E: From<Refusal>>(
    text: &str,
    settle: &mut impl Settle<E>,
) -> Result<(Vec<Item>, Vec<String>), E> {
    let text = sheet::join_cells(text);
    let rows = rows(&text);
    // Leaves room for headings, and keeps the comparisons of entries quick.
    ensure!(rows.len() + text.matches([',', ';']).count() / 10 <= MOST_CARDS * 2, "{TOO_MANY}");
    if let Some(grid) = grid::items(&rows)? {
        return Ok(grid);
    }
    let is_one_line = rows.len() == 1;
    let mut all = Vec::new();
    for row in rows {
        let items = line::entries(row.line.text, is_one_line);
        let items =
            items.map_err(|cause| if is_one_line { cause } else { row.line.fault(cause) })?;
        all.push(Parsed { row, items });
    }
    ensure!(all.iter().map(|it| it.items.len()).sum::<usize>() <= MOST_CARDS * 2, "{TOO_MANY}");
    if !is_one_line {
        headings::drop_certain(&mut all);
        let unclear = headings::unclear(&all);
        if let Some(&first) = unclear.first()
            && settle(Ambiguity::Headings, &clean(all[first].row.line.text))?
        {
            unclear.into_iter().for_each(|at| all[at].items.clear());
        }
        let unclear = unclear_commas(&all);
        if let Some(&first) = unclear.first()
            && !settle(Ambiguity::Commas, &clean(all[first].row.line.text))?
        {
            for at in unclear {
                all[at].items = vec![Item::read(all[at].row.line.text)?];
            }
        }
    }
    let headings = all.iter().filter(|it| it.items.is_empty());
    let left_out = headings.map(|it| clean(it.row.line.text.trim_start_matches('#'))).collect();
    Ok((all.into_iter().flat_map(|it| it.items).collect(), left_out))
}

fn rows(text: &str) -> Vec<Row<'_>> {
    let mut last = None;
    let mut rows = Vec::from_iter(sheet::lines(text).map(|line| {
        let follows_gap = last.replace(line.number).is_none_or(|last| last + 1 < line.number);
        let margin = &text[..line.text.as_ptr().addr() - text.as_ptr().addr()];
        let is_bulleted = margin.trim_end_matches(' ').ends_with(|it| "-*–—•◦▪‣●·".contains(it));
        Row { line: line.before(" // "), follows_gap, is_bulleted }
    }));
    // `1.` and `2.` only number the lines, unless they tell `1. Brigade` from `2. Brigade`.
    let marked: Vec<_> = rows.iter().filter_map(|row| unmarked(row.line.text)).collect();
    if marked.len() > 1 && BTreeSet::from_iter(&marked).len() == marked.len() {
        for row in &mut rows {
            if let Some(text) = unmarked(row.line.text) {
                (row.line.text, row.is_bulleted) = (text, true);
            }
        }
    }
    rows
}

/// Without `1.`, `a)`, `>`, or a bullet that has no space after it. The minus of `-1` stays.
fn unmarked(text: &str) -> Option<&str> {
    let is_entry =
        |rest: &&str| rest.starts_with(char::is_alphabetic) || count::before(rest).is_some();
    let bulleted = text.strip_prefix(['-', '*', '+', '>']).map(str::trim_start).filter(is_entry);
    bulleted.or_else(|| {
        let (first, rest) = text.split_once([' ', '\t'])?;
        let is_number = first.strip_suffix(['.', ')']).and_then(count::digits).is_some();
        let is_letter = matches!(first.as_bytes(), [b'a'..=b'z', b')']);
        (is_number || is_letter).then_some(rest.trim_start())
    })
}

/// Lines with a comma in a list that otherwise has one card to a line.
fn unclear_commas(all: &[Parsed]) -> Vec<usize> {
    let mut singles = all.iter().filter(|it| it.items.len() == 1).peekable();
    let has_singles = singles.peek().is_some();
    let singles_are_counted = has_singles && singles.all(|it| it.items[0].is_counted());
    let is_unclear = |at: &usize| {
        let Parsed { row, items } = &all[*at];
        let [first, rest @ ..] = &items[..] else { return false };
        let counted = items.iter().filter(|item| item.is_counted()).count();
        let runs_on = first.stem().starts_with(char::is_uppercase)
            && rest.iter().any(|item| item.typed.starts_with(char::is_lowercase));
        let is_plain = items.iter().all(|item| item.pack().is_none()) && !first.reshuffles;
        split(row.line.text, &[',']).len() == items.len()
            && !rest.is_empty()
            && counted < 2
            && is_plain
            && (row.is_bulleted || runs_on || (singles_are_counted && counted == 1))
    };
    (0..all.len()).filter(is_unclear).collect()
}
