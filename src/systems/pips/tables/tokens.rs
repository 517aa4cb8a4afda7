//! A typed table as lines of words and numbers, whatever keyboard or program it came from.

use std::fmt::Display;

use crate::engine::Refusal;
use crate::engine::words::clip;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// In lower case. `<`, `=`, `>` and `+` are words too.
    Word(String),
    Number(f64),
    Dash,
    /// Ends a cell: a comma, a semicolon, a tab or a bar.
    Break(char),
}

impl Token {
    pub fn word(&self) -> Option<&str> {
        match self {
            Token::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Token::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn whole(&self) -> Option<i32> {
        self.number().filter(|it| it.fract() == 0.0 && it.abs() < 1000.0).map(|it| it as i32)
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        self.word().is_some_and(|word| words.contains(&word))
    }
}

pub struct Line {
    number: usize,
    text: String,
    pub tokens: Vec<Token>,
}

impl Line {
    pub fn has_numbers(&self) -> bool {
        self.tokens.iter().any(|token| token.number().is_some())
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        self.tokens.iter().any(|token| token.is_any(words))
    }

    pub fn fault(&self, cause: impl Display) -> Refusal {
        Refusal(format!("Line {} (“{}”): {cause}", self.number, clip(&self.text, 40)))
    }
}

/// Without their comments.
pub fn lines(text: &str) -> Vec<Line> {
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    let lines = text.split(['\n', '\r', '\u{2028}']).zip(1..).map(|(line, number)| {
        let line = line.split("//").next().unwrap_or_default();
        Line {
            number,
            text: line.replace(char::is_control, " ").trim().into(),
            tokens: split(line),
        }
    });
    lines.collect()
}

pub fn split(line: &str) -> Vec<Token> {
    let plain: String = line
        .chars()
        .map(|letter| match letter {
            '\t' => "\t",
            '≤' => "<=",
            '≥' => ">=",
            '½' => ".5",
            _ => deunicode::deunicode_char(letter).unwrap_or(" "),
        })
        .collect();
    let plain = plain.to_lowercase();
    // Quotes that pair up round a cell are a spreadsheet's; one after a number means inches.
    let mut quoted = false;
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = plain.as_str();
    let mut previous = ' ';
    while let Some(first) = rest.chars().next() {
        let after_number = tokens.last().is_some_and(|token| token.number().is_some());
        let is_sign = first == '-'
            && !after_number
            && !previous.is_ascii_alphabetic()
            && previous != '-'
            && rest[1..].starts_with(|next: char| next.is_ascii_digit());
        let length = if first.is_ascii_digit() || is_sign {
            number_length(rest)
        } else if first.is_ascii_alphabetic() {
            rest.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let (part, more) = rest.split_at(length);
        match first {
            _ if first.is_ascii_digit() || is_sign => {
                tokens.extend(part.parse().map(Token::Number))
            }
            'a'..='z' | '<' | '=' | '>' | '+' => tokens.push(Token::Word(part.to_owned())),
            '-' if tokens.last() != Some(&Token::Dash) => tokens.push(Token::Dash),
            ',' | ';' | '\t' | '|' if !quoted => tokens.push(Token::Break(first)),
            '"' if after_number && !quoted => tokens.push(Token::Word("inches".into())),
            '"' => quoted = !quoted,
            _ => {}
        }
        (previous, rest) = (part.chars().last().unwrap_or(' '), more);
    }
    tokens
}

/// Of the number that `text` starts with.
fn number_length(text: &str) -> usize {
    let digits = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(1);
    if text[whole..].starts_with('.') && digits(whole + 1) > whole + 1 {
        return digits(whole + 1);
    }
    whole
}
