//! Traits as people write them: `initiative 14, chief`, `(high initiative)`, `2 revolvers and a rifle`.

use super::muster::checked_name;
use super::value::{
    DASHES, add_items, amount, is_times, number, number_of, state, tick, word_of, yes_or_no,
};
use super::vocabulary::{Meaning, Vocabulary};
use super::{Kind, Stated, Trait, Value, cite};
use crate::engine::words::{any_of, fold};
use crate::engine::{Refusal, ensure, refuse};

/// The most words in one term: `mounted men at arms`.
const LONGEST_TERM: usize = 5;

/// Adds every trait in `text` to what is stated.
pub(super) fn read(
    text: &str,
    vocabulary: &Vocabulary,
    stated: &mut Stated,
) -> Result<(), Refusal> {
    let mut reader = Reader { vocabulary, rest: text };
    while !reader.skip(is_joint).is_empty() {
        reader.one_trait(stated)?;
    }
    Ok(())
}

/// Adds the trait that a cell states under this heading.
pub(super) fn read_cell(
    cell: &str,
    heading: Meaning,
    vocabulary: &Vocabulary,
    stated: &mut Stated,
) -> Result<(), Refusal> {
    match heading {
        Meaning::Name(of) => match of.kind {
            Kind::Flag { .. } => state(stated, of, Value::Flag(tick(cell, of, true, vocabulary)?)),
            Kind::Number { .. } => state(stated, of, number_of(of, cell)?),
            Kind::Word(words) => state(stated, of, word_of(of, words, cell)?),
            Kind::Text => state(stated, of, Value::Word(checked_name(cell)?)),
            Kind::List => read(cell, vocabulary, stated),
        },
        Meaning::Opposite(of) => state(stated, of, Value::Flag(tick(cell, of, false, vocabulary)?)),
        Meaning::Word(of, word) => match yes_or_no(cell) {
            Some(true) => state(stated, of, Value::Word(word.to_owned())),
            Some(false) => Ok(()),
            None => refuse!("{word} is yes or no, not {}.", cite(cell)),
        },
    }
}

struct Reader<'a> {
    vocabulary: &'a Vocabulary<'a>,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn one_trait(&mut self, stated: &mut Stated) -> Result<(), Refusal> {
        let start = self.rest;
        let meanings = self.term();
        if !meanings.is_empty() {
            let typed = &start[..start.len() - self.rest.len()];
            return self.after_term(typed, &meanings, stated);
        }
        let word = self.word();
        if matches!(fold(word).as_str(), "and" | "with") {
            return Ok(());
        }
        let after_word = self.rest;
        let negates = matches!(fold(word).as_str(), "not" | "no" | "non");
        match self.term().first() {
            Some(&Meaning::Name(of)) if negates && matches!(of.kind, Kind::Flag { .. }) => {
                return state(stated, of, Value::Flag(false));
            }
            Some(&Meaning::Name(of))
                if matches!(of.kind, Kind::Number { .. }) && number(word).is_some() =>
            {
                return state(stated, of, number_of(of, word)?);
            }
            _ => self.rest = after_word,
        }
        match (self.vocabulary.signed(), self.vocabulary.list()) {
            (Some(of), _) if word == "0" || is_signed(word) => {
                state(stated, of, number_of(of, word)?)
            }
            (_, Some(of)) => self.item(word, of, stated),
            _ => {
                let phrase = start.split(ends_phrase).next().unwrap_or(word);
                let known = self.vocabulary.resembles(word);
                Err(self.vocabulary.unknown(if known { word } else { phrase }))
            }
        }
    }

    fn after_term(
        &mut self,
        typed: &str,
        meanings: &[Meaning],
        stated: &mut Stated,
    ) -> Result<(), Refusal> {
        let of = match meanings[0] {
            Meaning::Name(of) => of,
            Meaning::Opposite(of) => return state(stated, of, Value::Flag(!self.answer())),
            Meaning::Word(..) => return self.bare_word(typed, meanings, stated),
        };
        let value = match of.kind {
            Kind::Flag { .. } => Value::Flag(self.answer()),
            Kind::Number { .. } => number_of(of, self.word())?,
            Kind::Word(words) => {
                let start = self.rest;
                if self.term().is_empty() {
                    self.word();
                }
                let typed = start[..start.len() - self.rest.len()].trim_start_matches(is_gap);
                word_of(of, words, typed)?
            }
            Kind::Text => Value::Word(self.text(of)?),
            Kind::List => return Ok(()),
        };
        state(stated, of, value)
    }

    /// `high`, or `high initiative`.
    fn bare_word(
        &mut self,
        typed: &str,
        meanings: &[Meaning],
        stated: &mut Stated,
    ) -> Result<(), Refusal> {
        let mut choices: Vec<(Trait, &str)> = Vec::new();
        for meaning in meanings {
            if let Meaning::Word(of, word) = *meaning {
                choices.push((of, word));
            }
        }
        choices.dedup_by_key(|(of, _)| of.name);
        let before = self.rest;
        match self.term().first() {
            Some(Meaning::Name(named)) if choices.iter().any(|(of, _)| of.name == named.name) => {
                choices.retain(|(of, _)| of.name == named.name);
            }
            _ => self.rest = before,
        }
        let [(of, word)] = choices[..] else {
            let ways = choices.iter().map(|(of, word)| format!("“{} {word}”", of.name));
            refuse!("{} could mean two things. Write {}.", cite(typed), any_of(ways));
        };
        state(stated, of, Value::Word(word.to_owned()))
    }

    /// `rifle`, `2 revolvers`, `2x revolver`, `revolver x2`.
    fn item(&mut self, first: &'a str, of: Trait, stated: &mut Stated) -> Result<(), Refusal> {
        let mut words = vec![first];
        loop {
            let before = self.rest;
            // The list's own name may be part of an item: `six-guns`.
            let is_own = |it: &Meaning| matches!(it, Meaning::Name(list) if list.name == of.name);
            let goes_on = self.term().iter().all(is_own);
            self.rest = before;
            let word = if goes_on { self.word() } else { "" };
            let counts_the_next = amount(word).is_some() && self.rest.starts_with(' ');
            let after_times = words.last().is_some_and(|last| is_times(last));
            if word.is_empty() || fold(word) == "and" || (counts_the_next && !after_times) {
                self.rest = before;
                break;
            }
            words.push(word);
        }
        let (count, item) = match &words[..] {
            [count, times, item @ ..] | [item @ .., times, count]
                if is_times(times) && amount(count).is_some() =>
            {
                (amount(count), item)
            }
            [count, item @ ..] if amount(count).is_some() => (amount(count), item),
            item => (None, item),
        };
        ensure!(!item.is_empty(), "{} of what? Put the thing after its number.", cite(first));
        add_items(stated, of, &item.join(" "), count.unwrap_or(1))
    }

    /// The `yes` or `no` that may follow a flag.
    fn answer(&mut self) -> bool {
        let before = self.rest;
        let word = self.word();
        // In `mounted 1 rifle` the number is no answer.
        let ends = self.word().is_empty();
        yes_or_no(word).filter(|_| ends).unwrap_or_else(|| {
            self.rest = before;
            true
        })
    }

    fn text(&mut self, of: Trait) -> Result<String, Refusal> {
        let rest = self.skip(is_gap);
        let (text, after) = unquote(rest).unwrap_or_else(|| {
            let (text, after) = rest.split_at(rest.find(ends_phrase).unwrap_or(rest.len()));
            (text.to_owned(), after)
        });
        self.rest = after;
        ensure!(!text.trim().is_empty(), "{} needs a name after it.", of.name);
        checked_name(&text)
    }

    /// The meanings of the longest term that comes next, which is consumed.
    fn term(&mut self) -> Vec<Meaning> {
        let start = self.rest;
        let mut longest = (Vec::new(), start);
        for _ in 0..LONGEST_TERM {
            // A word of punctuation alone would fold away, and so be swallowed by the term before it.
            if !self.word().contains(char::is_alphanumeric) {
                break;
            }
            let meanings = self.vocabulary.meanings(&start[..start.len() - self.rest.len()]);
            if !meanings.is_empty() {
                longest = (meanings, self.rest);
            }
        }
        self.rest = longest.1;
        longest.0
    }

    /// The next word or number of this phrase, or nothing at its end.
    fn word(&mut self) -> &'a str {
        let rest = self.skip(is_gap);
        let signed = is_signed(rest);
        let numeric = signed || rest.starts_with(|letter: char| letter.is_ascii_digit());
        let ends = |&(at, letter): &(usize, char)| match letter {
            _ if signed && at == 0 => false,
            _ if numeric => !letter.is_ascii_digit() && letter != '.',
            _ => is_joint(letter) || letter.is_ascii_digit() || is_signed(&rest[at..]),
        };
        let end = rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at);
        self.rest = &rest[end..];
        &rest[..end]
    }

    /// Stops short of a number's sign.
    fn skip(&mut self, unwanted: fn(char) -> bool) -> &'a str {
        while !is_signed(self.rest)
            && let Some(rest) = self.rest.strip_prefix(unwanted)
        {
            self.rest = rest;
        }
        self.rest
    }
}

fn is_gap(letter: char) -> bool {
    matches!(letter, ' ' | ':' | '=' | '*' | '_' | '`') || DASHES.contains(&letter)
}

pub(super) fn ends_phrase(letter: char) -> bool {
    ",;|\t()[]{}".contains(letter)
}

fn is_joint(letter: char) -> bool {
    is_gap(letter) || ends_phrase(letter) || "./&+".contains(letter)
}

/// Whether this starts with a sign and a digit.
pub(super) fn is_signed(text: &str) -> bool {
    let digits = text.strip_prefix('+').or(text.strip_prefix(DASHES));
    digits.is_some_and(|digits| digits.starts_with(|letter: char| letter.is_ascii_digit()))
}

/// What stands between a leading pair of double quotes, where `""` is one, and what follows them.
pub(super) fn unquote(text: &str) -> Option<(String, &str)> {
    let mut rest = text.strip_prefix('"')?;
    let mut inside = String::new();
    loop {
        let (part, after) = rest.split_once('"')?;
        inside.push_str(part);
        let Some(after) = after.strip_prefix('"') else {
            return Some((inside, after));
        };
        inside.push('"');
        rest = after;
    }
}
