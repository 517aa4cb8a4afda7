//! Parting a line into cells or a list into entries, but never inside quotes or brackets.

use unicode_normalization::UnicodeNormalization;

use super::Line;
use crate::engine::words::{is_hidden, single_spaced};

const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// What parts the cells of a grid, judged by its heading. Commas come last, as prose has them too.
pub fn separator(heading: Line) -> Option<char> {
    ['\t', '|', ';', ','].into_iter().find(|&it| split(heading.text.trim_end(), &[it]).len() > 1)
}

/// The parts as typed. A quote or a bracket that never closes is ordinary text.
pub fn split<'a>(text: &'a str, separators: &[char]) -> Vec<&'a str> {
    let (mut parts, mut start, mut skip_to) = (Vec::new(), 0, 0);
    let mut previous = ' ';
    for (at, letter) in text.char_indices() {
        if at < skip_to {
            continue;
        }
        let after = at + letter.len_utf8();
        if separators.contains(&letter) {
            parts.push(&text[start..at]);
            start = after;
        }
        // A quote after a number or a word means inches.
        let opens_quote = QUOTES.contains(&letter) && !previous.is_alphanumeric();
        let length = match letter {
            '(' => bracketed(&text[after..], ['(', ')']),
            '[' => bracketed(&text[after..], ['[', ']']),
            _ if opens_quote => quoted(&text[after..]),
            _ => None,
        };
        (skip_to, previous) = (after + length.unwrap_or(0), letter);
    }
    parts.push(&text[start..]);
    parts
}

/// The length up to the closing bracket. A tab or a bar ends a pasted cell whatever it holds.
fn bracketed(text: &str, [open, close]: [char; 2]) -> Option<usize> {
    let mut depth = 1;
    text.split(['\t', '|']).next()?.find(|letter| {
        depth += i32::from(letter == open) - i32::from(letter == close);
        depth == 0
    })
}

/// The length up to and with the closing quote. A doubled quote does not close.
fn quoted(text: &str) -> Option<usize> {
    let mut letters = text.char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        if QUOTES.contains(&letter) && letters.next_if(|(_, next)| *next == '"').is_none() {
            return Some(at + letter.len_utf8());
        }
    }
    None
}

/// A cell on one line, without hidden characters or the quotes that enclose the whole of it.
pub fn clean(cell: &str) -> String {
    let shown = cell.nfc().filter(|&letter| !is_hidden(letter)).collect::<String>();
    let cell = single_spaced(&shown.replace(char::is_control, " "));
    let inside = cell.strip_prefix(QUOTES).filter(|rest| quoted(rest) == Some(rest.len()));
    match inside.and_then(|rest| rest.strip_suffix(QUOTES)) {
        Some(inside) => inside.trim().replace("\"\"", "\""),
        None => cell,
    }
}

/// A spreadsheet puts quotes round a cell that has several lines. Later lines keep their numbers.
pub fn join_cells(text: &str) -> String {
    const EDGES: [char; 5] = [',', ';', '\t', '\r', '\n'];
    let (mut joined, mut rest, mut owed) = (String::new(), text, 0);
    while let Some(letter) = rest.chars().next() {
        let opens = letter == '"' && (joined.is_empty() || joined.ends_with(EDGES));
        let quoted = opens.then(|| quoted(&rest[1..])).flatten().map(|length| length + 1);
        let cell = quoted.filter(|&end| end == rest.len() || rest[end..].starts_with(EDGES));
        let (part, more) = rest.split_at(cell.unwrap_or(letter.len_utf8()));
        if cell.is_some() {
            owed += part.matches('\n').count();
            joined += &part.replace(['\r', '\n'], " ");
        } else {
            joined += part;
        }
        if letter == '\n' {
            joined += &"\n".repeat(std::mem::take(&mut owed));
        }
        rest = more;
    }
    joined
}
