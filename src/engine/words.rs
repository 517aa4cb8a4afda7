//! Reading the words that people type, and writing lists and counts as they would.

use std::fmt::Display;
use std::mem::replace;

/// A form in which two spellings of one name are equal: case, accents, spaces and punctuation go.
pub fn fold(word: &str) -> String {
    let mut folded = String::new();
    let mut letters = word.trim().chars().peekable();
    let mut after_space = false;
    while let Some(letter) = letters.next() {
        let opens_a_word = replace(&mut after_space, letter.is_whitespace()) || folded.is_empty();
        let signs_a_number = opens_a_word && letters.peek().is_some_and(char::is_ascii_digit);
        match letter {
            '♠' | '♤' => folded.push('s'),
            '♥' | '♡' => folded.push('h'),
            '♦' | '♢' => folded.push('d'),
            '♣' | '♧' => folded.push('c'),
            '-' | '−' | '–' if signs_a_number => folded.push('-'),
            _ if letter.is_ascii() => {
                folded.extend(letter.is_alphanumeric().then(|| letter.to_ascii_lowercase()));
            }
            // Only Latin letters lose their accents: other scripts would collide when spelled out.
            '\u{c0}'..='\u{24f}' | '\u{1e00}'..='\u{1eff}' if letter.is_alphabetic() => {
                folded.push_str(&deunicode::deunicode_char(letter).unwrap_or("").to_lowercase());
            }
            _ if letter.is_alphanumeric() => folded.extend(letter.to_lowercase()),
            _ => {}
        }
    }
    if folded.is_empty() { word.trim().to_owned() } else { folded }
}

/// Zero-width and direction marks, which come along unseen with pasted text. The latter would also
/// reorder the message around a name.
pub fn is_hidden(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}')
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The valid word that `typed` most resembles, if any is close.
pub fn nearest<'a>(typed: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const CLOSE: f64 = 0.5;
    let typed = fold(typed);
    valid
        .into_iter()
        .map(|word| (strsim::normalized_damerau_levenshtein(&typed, &fold(word)), word))
        .filter(|(likeness, _)| *likeness >= CLOSE)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, word)| word)
}

/// `1 card`, `2 cards`.
pub fn count(number: impl Display, noun: &str) -> String {
    match number.to_string().as_str() {
        "1" => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// With its first letter in upper case.
pub fn capital(words: impl Display) -> String {
    let words = words.to_string();
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `Ney, Soult and Murat`.
pub fn all_of(items: impl IntoIterator<Item = impl Display>) -> String {
    list(items, "and")
}

/// `Ney, Soult or Murat`.
pub fn any_of(items: impl IntoIterator<Item = impl Display>) -> String {
    list(items, "or")
}

fn list(items: impl IntoIterator<Item = impl Display>, last_joint: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} {last_joint} {last}", rest.join(", ")),
    }
}

/// The first `most` names, and how many are left unsaid.
pub fn some_of(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > most + 1 {
        let others = items.split_off(most).len();
        items.push(format!("{others} more"));
    }
    all_of(items)
}

/// On one line, with one space between words and none around them.
pub fn single_spaced(words: &str) -> String {
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// In double quotes, with any of its own doubled, as in CSV.
pub fn quoted(words: &str) -> String {
    format!("\"{}\"", words.replace('"', "\"\""))
}

/// At most `most` characters, with an ellipsis where some were cut.
pub fn clip(words: &str, most: usize) -> String {
    if words.chars().count() <= most {
        return words.to_owned();
    }
    words.chars().take(most.saturating_sub(1)).chain(['…']).collect()
}

/// The first of 1, 2, 5, 10, 20, … that is at least this: the steps in which people count.
pub fn round_step(least: usize) -> usize {
    let steps = (0..10).flat_map(|zeros| [1, 2, 5].map(|digit| digit * 10_usize.pow(zeros)));
    steps.into_iter().find(|&step| step >= least).unwrap_or(least)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_fold_alike() {
        assert_eq!(fold(" D’Érlon "), fold("d'erlon"));
        assert_eq!(fold("10♠\u{fe0f}"), fold("10s"));
        assert_eq!(fold("КУТУЗОВ"), fold("Кутузов"));
        assert_eq!(fold("−1"), fold("-1"));
        assert_ne!(fold("-1"), fold("+1"));
        assert_ne!(fold("Draw -1"), fold("Draw +1"));
        assert_eq!(fold("MiG-15"), fold("mig 15"));
        assert_ne!(fold("🐎"), fold("🐘"));
    }

    #[test]
    fn only_a_close_word_is_suggested() {
        assert_eq!(nearest("cheif", ["light", "chief"]), Some("chief"));
        assert_eq!(nearest("banana", ["light", "chief"]), None);
    }

    #[test]
    fn a_long_list_says_how_many_it_leaves_out() {
        assert_eq!(some_of(1..=3, 2), "1, 2 and 3");
        assert_eq!(some_of(1..=9, 2), "1, 2 and 7 more");
    }
}
