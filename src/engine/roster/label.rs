//! One entry as it is written: how many, where its name ends, and what is stated after it.

use super::lexer::{CLOSING, OPENING, STOPS, phrases, unquote};
use super::phrase::{self, opens_with_figure};
use super::value::Stated;
use super::vocabulary::{Meaning, STRENGTH, Vocabulary};
use super::{MAX_NAME, cite};
use crate::engine::words::{clip, fold};

/// These, and brackets, end a name only if traits follow: `Ney (chief)`, but `42nd (Black Watch)`.
const PAUSES: [&str; 5] = [":", " - ", " -- ", " – ", "—"];

#[derive(Clone, Default, PartialEq)]
pub(super) struct Label {
    pub name: String,
    /// The 3 of `3 x Saxon battalions`.
    pub copies: Option<usize>,
    pub stated: Stated,
}

impl Label {
    pub fn plain(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn read(text: &str, vocabulary: &Vocabulary) -> Self {
        let (text, mut stated) = (unemphasise(text), Stated::default());
        let (rank, text) = split_rank(&text, vocabulary).unwrap_or(("", &text));
        let (mut copies, text) = split_copies(text).map_or((None, text), |(n, it)| (Some(n), it));
        // `"Foy, the younger", chief`, but not `"Stonewall" Jackson`.
        let quoted =
            unquote(text).filter(|(_, after)| !starts_a_word(after, char::is_alphanumeric));
        let (name, rest) = quoted.unwrap_or_else(|| {
            let (name, rest) = text.split_at(name_length(text, vocabulary));
            let mut name = name.trim_end_matches([' ', ':']);
            let mut marks = [" x", " ×", " (x", " (×"].into_iter();
            if let Some((start, times)) = marks.find_map(|mark| name.rsplit_once(mark))
                && let (None, Ok(times)) = (copies, times.trim_matches([' ', ')']).parse())
            {
                (name, copies) = (start, Some(times));
            }
            stated.faults.extend(lost_comma(name, vocabulary));
            (name.to_owned(), rest)
        });
        phrase::read(rank, vocabulary, &mut stated);
        phrase::read(rest, vocabulary, &mut stated);
        Self { name, copies, stated }
    }

    /// For a place that should hold only a name: the whole of it, unless it plainly ends in traits.
    pub fn read_name(text: &str, vocabulary: &Vocabulary) -> Self {
        // Far too long for a name, and refused as such later.
        if text.len() > 8 * MAX_NAME {
            return Self::whole(text);
        }
        let label = Self::read(text, vocabulary);
        let Stated { values, note, faults } = &label.stated;
        // Any word would pass for an item of a list, or for a note.
        let is_any_word = vocabulary.list().is_some_and(|of| values.contains_key(of.name))
            || (values.is_empty() && !note.is_empty());
        // In `Platoon - 2` the number is no strength.
        let is_numbered = text.ends_with(char::is_numeric) && values.keys().eq([&STRENGTH.name]);
        if is_any_word || is_numbered || !faults.is_empty() { Self::whole(text) } else { label }
    }

    pub fn whole(text: &str) -> Self {
        Self::plain(unemphasise(text).trim_end_matches(':'))
    }

    /// Whether it states one of the system's own traits, as no side does.
    pub fn has_traits(&self, vocabulary: &Vocabulary) -> bool {
        vocabulary.traits.iter().any(|of| self.stated.values.contains_key(of.name))
    }
}

/// `C-in-C: Ney`, but not `Chief: initiative 14`.
pub(super) fn split_rank<'a>(text: &'a str, vocabulary: &Vocabulary) -> Option<(&'a str, &'a str)> {
    let (rank, rest) = text.split_once(':').map(|(rank, rest)| (rank, rest.trim_start()))?;
    let is_chief = matches!(&*fold(rank), "cinc" | "commanderinchief" | "armycommander" | "chief");
    let states = || aside_has_traits(&text[rank.len()..], vocabulary) == Some(true);
    (is_chief && !rank.contains('"') && !states()).then_some((rank, rest))
}

/// `3 x Saxon battalions`, but not `4 x 4 Truck`.
fn split_copies(text: &str) -> Option<(usize, &str)> {
    let mut splits = text.split_once("x ").into_iter().chain(text.split_once('×'));
    let (copies, rest) =
        splits.find_map(|(it, rest)| Some((it.trim_end().parse().ok()?, rest.trim_start())))?;
    rest.split(' ').next()?.parse::<u32>().is_err().then_some((copies, rest))
}

/// `**Ney**, chief` without its stars.
fn unemphasise(label: &str) -> String {
    let inner = label.trim_start_matches(['*', '_', '`']);
    let mark = &label[..label.len() - inner.len()];
    if inner.contains(mark) { inner.replacen(mark, "", 1) } else { label.to_owned() }
}

fn starts_a_word(text: &str, is_letter: fn(char) -> bool) -> bool {
    text.trim_start_matches(' ').starts_with(is_letter)
}

fn name_length(text: &str, vocabulary: &Vocabulary) -> usize {
    let (mut brackets, mut last_aside) = (0_usize, None);
    for (count, (at, letter)) in text.char_indices().enumerate().take(4 * MAX_NAME) {
        let (rest, is_outside) = (&text[at..], brackets == 0);
        let aside = aside_has_traits(rest, vocabulary).filter(|_| at > 0);
        let has_figure =
            || letter == ' ' && opens_with_figure(&clip(&rest[1..], MAX_NAME), vocabulary);
        if aside == Some(true) || (is_outside && (STOPS.contains(&letter) || has_figure())) {
            return at;
        }
        // What would make the name too long is a note.
        match last_aside {
            Some(at) if count >= MAX_NAME && letter != ' ' => return at,
            _ if is_outside && aside.is_some() => last_aside = Some(at),
            _ => {}
        }
        if OPENING.contains(&letter) && rest.contains(CLOSING) {
            brackets += 1;
        } else if CLOSING.contains(&letter) {
            brackets = brackets.saturating_sub(1);
        }
    }
    text.len()
}

/// Whether the brackets or the pause that start `text` hold traits, or nothing if neither does.
/// A misspelt trait counts, so that it is refused.
fn aside_has_traits(text: &str, vocabulary: &Vocabulary) -> Option<bool> {
    let paused = PAUSES.iter().find_map(|pause| text.strip_prefix(pause));
    let aside = match paused {
        Some(after) => PAUSES.iter().try_fold(phrases(after)[0].0, |it, by| it.split(by).next())?,
        None => {
            let text = text.strip_prefix(OPENING)?;
            let (inside, after) = text.split_once(CLOSING).unwrap_or((text, ""));
            inside.split(OPENING).next().filter(|_| !starts_a_word(after, char::is_alphabetic))?
        }
    };
    let mut stated = Stated::default();
    // A bare number among words is part of them: `Nos. 1, 2`.
    let worded = phrases(aside).into_iter().filter(|(it, _)| it.trim().parse::<u32>().is_err());
    worded.for_each(|(phrase, _)| phrase::read(phrase, vocabulary, &mut stated));
    let states = !(stated.values.is_empty() && stated.faults.is_empty());
    // `Artillery (Reserve)` and `III Corps: Davout +3` go on with the name.
    let names = matches!(aside.trim(), "Reserve" | "Reserves")
        || (paused.is_some() && !stated.note.is_empty());
    let is_note = aside.trim_start().starts_with("note ") || !aside.contains(char::is_alphabetic);
    Some((states && !names) || is_note || vocabulary.list().is_some())
}

/// `95th Light` is a name, but `Voltigeurs light` has probably lost its comma.
fn lost_comma(name: &str, vocabulary: &Vocabulary) -> Option<String> {
    let (start, last) = name.rsplit_once(' ')?;
    let Some(Meaning::Name(of)) = vocabulary.meaning(last) else { return None };
    let is_flag = of.is_flag() && vocabulary.is_own(of);
    // Two spaces on a phone make a full stop and a capital.
    let bare = start.trim_end_matches(['.', '/', ' ']);
    let set_apart = if bare.len() < start.len() {
        !bare.ends_with(char::is_numeric)
    } else {
        start.contains(char::is_uppercase) && last.starts_with(char::is_lowercase)
    };
    let (word, mended) = (cite(last), cite(&format!("{bare}, {last}")));
    let fault = format!(
        "is {word} a trait? If so write {mended}, and if not put the name in double quotes."
    );
    (is_flag && set_apart).then_some(fault)
}
