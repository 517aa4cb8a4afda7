//! A line as words, numbers and signs, whatever keyboard or program it came from.

use deunicode::{deunicode, deunicode_char};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub kind: Kind,
    pub typed: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// In lower-case ASCII.
    Word(String),
    Number(f64),
    /// `-`, `+`, `<`, `=`, `>`, or the `"` of inches.
    Sign(char),
    /// Ends a cell: a comma, a semicolon, a tab or a bar.
    Break(char),
}

impl Token {
    pub fn word(&self) -> Option<&str> {
        if let Kind::Word(word) = &self.kind { Some(word) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        if let Kind::Number(number) = self.kind { Some(number) } else { None }
    }

    /// Under a million in size, so that sums of them cannot overflow.
    pub fn whole(&self) -> Option<i32> {
        self.number().filter(|it| it.fract() == 0.0 && it.abs() < 1e6).map(|it| it as i32)
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        self.word().is_some_and(|word| words.contains(&word))
    }
}

/// Other punctuation only parts the tokens, and a run of dashes is one.
pub fn tokens(text: &str) -> Vec<Token> {
    let plain = plain(text);
    let mut tokens: Vec<Token> = Vec::new();
    let (mut rest, mut previous, mut quoted) = (plain.as_str(), ' ', false);
    while let Some(first) = rest.chars().next() {
        let last = tokens.last().map(|token| &token.kind);
        let after_number = matches!(last, Some(Kind::Number(_)));
        let mut more = &rest[first.len_utf8()..];
        // The dash of `7-10` or `open-7` is no minus.
        let is_minus = DASHES.contains(&first)
            && !(after_number || previous.is_alphabetic() || DASHES.contains(&previous))
            && more.starts_with(is_digit);
        if is_digit(first) || is_minus {
            more = more.trim_start_matches(is_digit);
            let decimals = more.strip_prefix('.').filter(|it| it.starts_with(is_digit));
            more = decimals.map_or(more, |decimals| decimals.trim_start_matches(is_digit));
        } else if first.is_alphabetic() {
            more = more.trim_start_matches(char::is_alphabetic);
        }
        let typed = &rest[..rest.len() - more.len()];
        let kind = match first {
            _ if is_digit(first) || is_minus => {
                typed.replace('–', "-").parse().ok().map(Kind::Number)
            }
            _ if first.is_alphabetic() => Some(Kind::Word(deunicode(typed).to_lowercase())),
            '-' | '–' if last != Some(&Kind::Sign('-')) => Some(Kind::Sign('-')),
            '+' | '<' | '=' | '>' => Some(Kind::Sign(first)),
            ',' | ';' | '\t' | '|' if !quoted => Some(Kind::Break(first)),
            '"' if after_number && !quoted => Some(Kind::Sign('"')),
            _ => None,
        };
        quoted ^= first == '"' && kind.is_none();
        tokens.extend(kind.map(|kind| Token { kind, typed: typed.to_owned() }));
        (previous, rest) = (typed.chars().last().unwrap_or(' '), more);
    }
    tokens
}

/// Long dashes and arrows become the second, which may be only punctuation before a number.
const DASHES: [char; 2] = ['-', '–'];

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

/// With ASCII for every digit and sign. Letters keep their script, and pictures become spaces.
fn plain(text: &str) -> String {
    let text = text.replace('″', "\"").replace('½', ".5").replace('≤', "<=").replace('≥', ">=");
    let (text, mut plain) = (text.replace('−', "-"), String::new());
    for letter in text.nfkc() {
        // The dot of `.5` would be passed over as punctuation, leaving 5.
        let before_dot = plain.strip_suffix('.').filter(|_| is_digit(letter));
        if before_dot.is_some_and(|it| !it.ends_with(|it: char| it.is_alphanumeric() || it == '.'))
        {
            plain.insert(plain.len() - 1, '0');
        }
        if letter.is_ascii() || letter.is_alphabetic() {
            plain.push(letter);
        } else {
            let sign = deunicode_char(letter).filter(|it| !it.contains(char::is_alphabetic));
            plain += &sign.unwrap_or(" ").replace('-', "–");
        }
    }
    plain
}
