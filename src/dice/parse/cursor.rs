//! A place in the typed text. Reading ignores case and a phone's substitutes, while labels and
//! errors quote what was typed.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    typed: &'a [char],
    pub at: usize,
    /// Where the roll being read begins.
    pub line_start: usize,
}

fn plain(typed: char) -> char {
    match typed {
        '−' | '–' | '—' | '‐' | '‑' => '-',
        '×' => '*',
        '÷' => '/',
        // The full-width forms of East Asian keyboards.
        '！'..='～' => char::from_u32(u32::from(typed) - 0xfee0).unwrap_or(typed),
        '\u{200b}' | '\u{feff}' => ' ',
        _ if typed.is_whitespace() => ' ',
        _ => typed,
    }
    .to_ascii_lowercase()
}

impl<'a> Cursor<'a> {
    pub fn new(typed: &'a [char]) -> Self {
        Self { typed, at: 0, line_start: 0 }
    }

    fn char_at(self, at: usize) -> Option<char> {
        self.typed.get(at).copied().map(plain)
    }

    /// Where the next thing other than a space is.
    pub fn next_at(self) -> usize {
        self.run_end(self.at, |next| next == ' ')
    }

    fn run_end(self, from: usize, within: impl Fn(char) -> bool) -> usize {
        (from..self.typed.len())
            .find(|&at| !within(plain(self.typed[at])))
            .unwrap_or(self.typed.len())
    }

    pub fn peek(self) -> Option<char> {
        self.char_at(self.next_at())
    }

    pub fn peek_as_typed(self) -> Option<char> {
        self.typed.get(self.next_at()).copied()
    }

    pub fn is_after_space(self) -> bool {
        self.char_at(self.at) == Some(' ')
    }

    pub fn sees_digit(self) -> bool {
        self.peek().is_some_and(|next| next.is_ascii_digit())
    }

    pub fn sees_line_end(self) -> bool {
        matches!(self.peek(), None | Some(';'))
    }

    /// The cursor as it would be past these characters, if they come next.
    pub fn past(mut self, wanted: &str) -> Option<Self> {
        self.eat(wanted).then_some(self)
    }

    pub fn eat(&mut self, wanted: &str) -> bool {
        let from = self.next_at();
        let found = (from..).zip(wanted.chars()).all(|(at, next)| self.char_at(at) == Some(next));
        if found {
            self.at = from + wanted.chars().count();
        }
        found
    }

    /// The run of letters that comes next.
    pub fn word(self) -> String {
        let from = self.next_at();
        let letters = &self.typed[from..self.run_end(from, char::is_alphabetic)];
        letters.iter().copied().map(plain).collect()
    }

    pub fn eat_word(&mut self, wanted: &str) -> bool {
        self.word() == wanted && self.eat(wanted)
    }

    /// Digits, however many: each caller has its own limit to name.
    pub fn number(&mut self) -> Option<i128> {
        let from = self.next_at();
        let end = self.run_end(from, |next| next.is_ascii_digit());
        (end > from).then(|| {
            self.at = end;
            let digits =
                self.typed[from..end].iter().filter_map(|&digit| plain(digit).to_digit(10));
            digits.fold(0_i128, |number, digit| {
                number.saturating_mul(10).saturating_add(digit.into())
            })
        })
    }

    /// Moves up to the first of these characters, or to the end, and gives what it passed.
    pub fn take_until(&mut self, stops: &[char]) -> String {
        let from = self.at;
        self.at = self.run_end(from, |next| !stops.contains(&next));
        self.quote(from..self.at)
    }

    /// What comes next, up to a space.
    pub fn next_piece(mut self) -> String {
        self.at = self.next_at();
        self.take_until(&[' ', ';'])
    }

    /// The text as typed, on one line.
    pub fn quote(self, span: Range<usize>) -> String {
        let flat = |&typed: &char| {
            if typed.is_control() || typed.is_whitespace() { ' ' } else { typed }
        };
        self.typed[span].iter().map(flat).collect::<String>().trim().to_owned()
    }

    /// The roll up to here.
    pub fn so_far(self) -> String {
        self.quote(self.line_start..self.at)
    }

    /// The whole roll, with something else in place of a part of it.
    pub fn amended(self, span: Range<usize>, instead: &str) -> String {
        let end = self.run_end(span.end, |next| next != ';');
        let before = self.typed[self.line_start..span.start].iter().copied();
        let after = self.typed[span.end..end].iter().copied();
        let amended: Vec<char> = before.chain(instead.chars()).chain(after).collect();
        Cursor::new(&amended).quote(0..amended.len())
    }
}
