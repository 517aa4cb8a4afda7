//! A table as words and numbers. Punctuation only parts them, so a phone or a spreadsheet can
//! write it however it likes.

use std::fmt::Display;
use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

use crate::engine::Refusal;
use crate::engine::words::{clip, fold};

pub struct Row<'a> {
    line: usize,
    pub tokens: Vec<Token<'a>>,
}

/// A run of letters, or a number with any sign and decimals.
#[derive(Clone, Copy)]
pub struct Token<'a>(pub &'a str);

/// A table's text, with one spelling for each letter, digit and line ending.
pub struct Sheet(String);

impl Sheet {
    pub fn new(text: &str) -> Self {
        Self(text.replace("\r\n", "\n").nfkc().collect())
    }

    /// Every line that holds something besides a comment or a spreadsheet's totals.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let lines = self.0.split(['\n', '\r', '\u{2028}']).enumerate();
        let rows = lines.map(|(index, line)| {
            let content = line.split("//").next().and_then(|line| line.split('#').next());
            Row { line: index + 1, tokens: tokens(content.unwrap_or_default()) }
        });
        rows.filter(|row| row.tokens.first().is_some_and(|first| !first.is(&["total"])))
    }
}

fn tokens(line: &str) -> Vec<Token<'_>> {
    let digit = |letter: char| letter.is_ascii_digit();
    let mut found = Vec::new();
    let mut from = 0;
    while let Some(gap) = line[from..].find(|letter: char| letter.is_alphabetic() || digit(letter))
    {
        let mut start = from + gap;
        let rest = &line[start..];
        let after = if rest.starts_with(digit) {
            // The dash of `7-10` or `open-7` is no sign.
            let unsigned = line[..start].strip_suffix(['-', '−']);
            if let Some(before) = unsigned.filter(|before| !before.ends_with(char::is_alphanumeric))
            {
                start = before.len();
            }
            let after = rest.trim_start_matches(digit);
            let decimals = after.strip_prefix('.').filter(|decimals| decimals.starts_with(digit));
            decimals.map_or(after, |decimals| decimals.trim_start_matches(digit))
        } else {
            rest.trim_start_matches(char::is_alphabetic)
        };
        from = line.len() - after.len();
        found.push(Token(&line[start..from]));
    }
    found
}

impl Token<'_> {
    pub fn is_number(self) -> bool {
        !self.0.starts_with(char::is_alphabetic)
    }

    pub fn is(self, words: &[&str]) -> bool {
        words.contains(&fold(self.0).as_str())
    }

    /// For an error.
    pub fn cited(self) -> String {
        format!("“{}”", clip(self.0, 30))
    }
}

impl Row<'_> {
    /// Above the first entry, such a row is a title or the names of the columns.
    pub fn has_no_number(&self) -> bool {
        !self.tokens.iter().any(|token| token.is_number())
    }

    pub fn number(
        &self,
        token: Token,
        of: &str,
        range: RangeInclusive<u32>,
    ) -> Result<u32, Refusal> {
        let (whole, decimals) = token.0.split_once('.').unwrap_or((token.0, ""));
        // `1.000` could be a thousand.
        let number = whole.parse().ok().filter(|_| matches!(decimals, "" | "0" | "00"));
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            let (min, max) = range.into_inner();
            self.fault(format!(
                "{of} is a whole number from {min} to {max}, not {}.",
                token.cited()
            ))
        })
    }

    pub fn fault(&self, cause: impl Display) -> Refusal {
        Refusal(format!("Line {}: {cause}", self.line))
    }
}
