//! Cuts what follows a name into phrases, and a phrase into words.

use std::mem::take;

use super::value::DASHES;

pub(super) const OPENING: [char; 3] = ['(', '[', '{'];
pub(super) const CLOSING: [char; 3] = [')', ']', '}'];
/// These always end a name or a phrase.
pub(super) const STOPS: [char; 4] = [',', ';', '|', '\t'];

pub(super) struct Word<'a> {
    pub text: &'a str,
    /// In bytes, within its phrase.
    pub start: usize,
    /// By `.`, `/`, `&` or `+`, from the word before.
    pub parted: bool,
}

impl Word<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// What stands between stops and brackets, each with whether a bracket opens it.
pub(super) fn phrases(text: &str) -> Vec<(&str, bool)> {
    let (mut phrases, mut start, mut quoted_to) = (Vec::new(), 0, 0);
    for (at, letter) in text.char_indices().chain([(text.len(), ';')]) {
        let opens_a_word = !text[..at].ends_with(char::is_alphanumeric);
        if at < quoted_to || is_thousands(text, at) {
            continue;
        } else if opens_a_word && let Some((_, after)) = unquote(&text[at..]) {
            quoted_to = text.len() - after.len();
        } else if STOPS.contains(&letter) || OPENING.contains(&letter) || CLOSING.contains(&letter)
        {
            phrases.push((&text[start..at], text[..start].ends_with(OPENING)));
            start = at + 1;
        }
    }
    phrases
}

/// Letters and figures are separate words even with no space between: `init14`.
pub(super) fn words(phrase: &str) -> Vec<Word<'_>> {
    let (mut words, mut parted) = (Vec::<Word>::new(), false);
    for (at, letter) in phrase.char_indices() {
        let end = at + letter.len_utf8();
        match words.last_mut().filter(|word| word.end() == at && goes_on(phrase, word, letter)) {
            Some(word) => word.text = &phrase[word.start..end],
            None if is_joint(letter) && !is_signed(&phrase[at..]) => parted |= !is_gap(letter),
            None => {
                words.push(Word { text: &phrase[at..end], start: at, parted: take(&mut parted) })
            }
        }
    }
    words
}

/// Whether the letter after a word belongs to it. A number takes in `14.0`, `2,080` and `16:30`.
fn goes_on(phrase: &str, word: &Word, letter: char) -> bool {
    let digit = |letter: char| letter.is_ascii_digit();
    if !is_signed(&phrase[word.start..]) && !word.text.starts_with(digit) {
        return !is_joint(letter) && !digit(letter);
    }
    let is_time = letter == ':' && phrase[word.end() + 1..].starts_with(char::is_numeric);
    digit(letter)
        || letter == '.'
        || (is_time && word.text.ends_with(digit))
        || is_thousands(phrase, word.end())
}

/// Whether this is the place of the comma in `2,080`, or of the space in `2 080`.
fn is_thousands(text: &str, at: usize) -> bool {
    let digit = |letter: &char| letter.is_ascii_digit();
    let after = text[at..].strip_prefix([',', ' ']).unwrap_or_default();
    text[..at].chars().next_back().is_some_and(|it| digit(&it))
        && after.chars().take(4).take_while(digit).count() == 3
}

pub(super) fn is_gap(letter: char) -> bool {
    matches!(letter, ' ' | ':' | '=' | '*' | '_' | '`') || DASHES.contains(&letter)
}

fn is_joint(letter: char) -> bool {
    is_gap(letter) || "./&+".contains(letter)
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
        let Some(after) = after.strip_prefix('"') else { return Some((inside, after)) };
        inside.push('"');
        rest = after;
    }
}
