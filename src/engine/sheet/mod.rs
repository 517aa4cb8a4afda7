//! The one reader of tables, terrain lines and lists, as typed on a phone or pasted from a
//! spreadsheet. Take the [`lines`], then read each as a pair, as cells or as tokens.

mod cells;
mod range;
#[cfg(test)]
mod tests;
mod tokens;
mod value;

use std::fmt::Display;

pub use self::cells::{clean, join_cells, separator, split};
pub use self::range::{Flaw, Range};
pub use self::tokens::{Kind, Token, tokens};
pub use self::value::{number, yes_or_no};
use super::Refusal;
use super::words::{clip, is_hidden};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Line<'a> {
    /// As an editor shows it.
    pub number: usize,
    /// Without its bullet or the spaces around it. Tabs stay, since they part empty cells.
    pub text: &'a str,
}

/// Every line but blank ones, `//` comments, Excel's `sep=;`, and markdown's rules and fences.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let ends = ['\r', '\u{2028}'];
    let lines = text.split('\n').flat_map(move |line| line.trim_end_matches('\r').split(ends));
    let lines = (1..).zip(lines).map(|(number, text)| Line { number, text: unbulleted(text) });
    lines.filter(|line| !is_layout(line.text.trim()))
}

fn unbulleted(line: &str) -> &str {
    let is_margin = |letter: char| letter != '\t' && (letter.is_whitespace() || is_hidden(letter));
    let line = line.trim_matches(is_margin);
    // These are signs too, so they are bullets only before a space.
    let dashed = line.strip_prefix(['-', '*', '–', '—']).filter(|rest| rest.starts_with(' '));
    dashed.or(line.strip_prefix(['•', '◦', '▪', '‣', '●', '·'])).map_or(line, str::trim_start)
}

fn is_layout(line: &str) -> bool {
    let holds_only = |marks: &str| line.chars().all(|letter| marks.contains(letter));
    holds_only(",;|\t ")
        || (line.contains("---") && holds_only("-|:+ "))
        || line.starts_with("//")
        || line.strip_prefix("sep=").is_some_and(|mark| mark.len() <= 1)
        || (line.starts_with("```") && !line.contains([' ', ':']))
}

impl<'a> Line<'a> {
    /// Without a comment that starts with `mark`. Prose may hold any mark, so the caller decides.
    pub fn before(self, mark: &str) -> Self {
        Self { text: self.text.split(mark).next().unwrap_or_default(), ..self }
    }

    /// `name: value`, parted at the first colon, equals sign or tab.
    pub fn pair(self) -> Option<(&'a str, &'a str)> {
        let (name, value) = self.text.trim().split_once([':', '：', '=', '\t'])?;
        Some((name.trim(), value.trim()))
    }

    /// The [`clean`] text of each cell, empty ones too, [`split`] at any of `separators`.
    pub fn cells(self, separators: &[char]) -> Vec<String> {
        let boxed = self.text.strip_prefix('|').filter(|_| separators.contains(&'|'));
        let text = boxed.map_or(self.text, |text| text.strip_suffix('|').unwrap_or(text));
        split(text, separators).into_iter().map(clean).collect()
    }

    /// The words, numbers and signs before any `//`.
    pub fn tokens(self) -> Vec<Token> {
        tokens(self.before("//").text)
    }

    /// `Line 3: cause`.
    pub fn fault(self, cause: impl Display) -> Refusal {
        Refusal(format!("Line {}: {cause}", self.number))
    }

    /// `Line 3 (“hold: 4-”): cause`, for a cause that quotes nothing of the line.
    pub fn quoted_fault(self, cause: impl Display) -> Refusal {
        let text = self.before("//").text.replace(char::is_control, " ");
        Refusal(format!("Line {} (“{}”): {cause}", self.number, clip(text.trim(), 40)))
    }
}
