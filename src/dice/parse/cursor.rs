//! A place in the typed text. Reading ignores case and a phone's substitutes, while labels and
//! errors quote what was typed.

use std::ops::Range;

use crate::engine::words::single_spaced;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// It had no rules in words, and took them for labels.
    FirstRelease,
    Current,
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    typed: &'a [char],
    dialect: Dialect,
    pub at: usize,
    /// Where the roll being read begins.
    pub line_start: usize,
}

pub const NUMBER_WORDS: &str = "one|two|three|four|five|six|seven|eight|nine|ten";

fn plain(typed: char) -> char {
    match typed {
        '−' | '–' | '—' | '‐' | '‑' => '-',
        '×' => '*',
        '÷' => '/',
        '’' => '\'',
        // The full-width forms of East Asian keyboards.
        '！'..='～' => char::from_u32(u32::from(typed) - 0xfee0).unwrap_or(typed),
        '\u{200b}' | '\u{feff}' => ' ',
        _ if typed.is_whitespace() => ' ',
        _ => typed,
    }
    .to_ascii_lowercase()
}

impl<'a> Cursor<'a> {
    pub fn new(typed: &'a [char], dialect: Dialect) -> Self {
        Self { typed, dialect, at: 0, line_start: 0 }
    }

    pub fn reads_words(self) -> bool {
        self.dialect == Dialect::Current
    }

    pub fn len(self) -> usize {
        self.typed.len()
    }

    pub fn moved_to(self, at: usize) -> Self {
        Self { at, ..self }
    }

    /// The cursor as it would be if the text ended there.
    pub fn up_to(self, end: usize) -> Self {
        Self { typed: &self.typed[..end], ..self }
    }

    fn char_at(self, at: usize) -> Option<char> {
        self.typed.get(at).copied().map(plain)
    }

    /// Where the next thing other than a space is.
    pub fn next_at(self) -> usize {
        self.run_end(self.at, |next| next == ' ')
    }

    fn run_end(self, from: usize, within: impl Fn(char) -> bool) -> usize {
        (from..self.len()).find(|&at| !within(plain(self.typed[at]))).unwrap_or(self.len())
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

    pub fn touches_digit(self) -> bool {
        !self.is_after_space() && self.sees_digit()
    }

    pub fn sees_capital(self) -> bool {
        self.peek_as_typed().is_some_and(char::is_uppercase)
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

    /// Moves up to `ahead` if something was found on the way there, and otherwise stays.
    pub fn commit<T>(&mut self, ahead: Self, found: Option<T>) -> Option<T> {
        found.inspect(|_| *self = ahead)
    }

    /// The run of letters that comes next.
    pub fn word(self) -> String {
        let from = self.next_at();
        let letters = &self.typed[from..self.run_end(from, char::is_alphabetic)];
        letters.iter().copied().map(plain).collect()
    }

    pub fn eat_word(&mut self, wanted: &str) -> bool {
        let after = self
            .past(wanted)
            .filter(|after| !after.char_at(after.at).is_some_and(char::is_alphabetic));
        after.map(|after| *self = after).is_some()
    }

    /// The cursor past the first of these phrases that comes next. They are parted by `|`, and a
    /// hyphen may stand for a space in one. The first release knew none.
    pub fn after(self, phrases: &str) -> Option<Self> {
        let first = self.peek().filter(|next| self.reads_words() && next.is_ascii_alphabetic())?;
        phrases.split('|').filter(|phrase| phrase.starts_with(first)).find_map(|phrase| {
            let mut ahead = self;
            let mut words = phrase.split(' ').enumerate();
            let found = words.all(|(place, word)| {
                if place > 0 && !ahead.is_after_space() {
                    ahead.eat("-");
                }
                ahead.eat_word(word)
            });
            found.then_some(ahead)
        })
    }

    /// Moves [`after`](Self::after) one of these phrases.
    pub fn says(&mut self, phrases: &str) -> bool {
        self.after(phrases).map(|after| *self = after).is_some()
    }

    /// Past what joins one rule to the last: a comma, `and`, `with` or `then`.
    pub fn past_joiner(mut self) -> Self {
        if self.reads_words() {
            self.eat(",");
            self.says("and then|and|with|then");
        }
        self
    }

    /// The `s` of `6s` or `6's`.
    pub fn eat_plural(&mut self) -> bool {
        !self.is_after_space() && (self.eat_word("s") || self.eat_word("'s"))
    }

    pub fn number_word(&mut self) -> Option<i64> {
        NUMBER_WORDS.split('|').position(|word| self.says(word)).map(|place| place as i64 + 1)
    }

    pub fn past_number(mut self) -> Self {
        self.number();
        self
    }

    /// Digits, however many: each caller has its own limit to name.
    pub fn number(&mut self) -> Option<i128> {
        let from = self.next_at();
        let end = self.run_end(from, |next| next.is_ascii_digit());
        let digits = self.typed[from..end].iter().map(|&digit| plain(digit)).collect::<String>();
        self.commit(self.moved_to(end), (end > from).then(|| digits.parse().unwrap_or(i128::MAX)))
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

    pub fn skip_piece(&mut self) {
        self.at = self.run_end(self.next_at(), |next| next != ' ' && next != ';');
    }

    pub fn rest_of_line(mut self) -> String {
        self.take_until(&[';'])
    }

    pub fn verbatim(self, span: Range<usize>) -> String {
        self.typed[span].iter().collect()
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

    /// The whole text, with something else in place of a part of it.
    pub fn amended(self, span: Range<usize>, instead: &str) -> String {
        let before = self.typed[..span.start].iter().copied();
        let after = self.typed[span.end..].iter().copied();
        let amended: Vec<char> = before.chain(instead.chars()).chain(after).collect();
        single_spaced(&Cursor::new(&amended, self.dialect).quote(0..amended.len()))
    }

    /// The whole text, with something put in here.
    pub fn inserted(self, text: &str) -> String {
        self.amended(self.at..self.at, text)
    }

    /// The whole text, with something else in place of this roll from `start` on.
    pub fn with_rest(self, start: usize, instead: &str) -> String {
        self.amended(start..self.run_end(start, |next| next != ';'), instead)
    }
}
