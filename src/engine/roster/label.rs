//! Where a name ends and its traits begin.

use super::phrase::{self, ends_phrase, is_signed, unquote};
use super::vocabulary::{Meaning, Vocabulary};
use super::{Kind, MAX_NAME, Stated, cite, value};
use crate::engine::{Refusal, ensure};

/// These always end a name.
const STOPS: [char; 4] = [',', ';', '|', '\t'];
/// These, and brackets, end a name only if traits follow: `Ney (chief)`, but `42nd (Black Watch)`.
const PAUSES: [&str; 5] = [":", " - ", " -- ", " – ", "—"];

/// A name and its traits.
pub(super) fn read(label: &str, vocabulary: &Vocabulary) -> Result<(String, Stated), Refusal> {
    let (name, traits) = match quoted(label) {
        Some((name, traits)) => (name, traits.to_owned()),
        None => {
            let label = unemphasise(label);
            let (name, traits) = label.split_at(name_length(&label, vocabulary));
            let name = name.trim_end_matches([' ', ':']);
            check_last_word(name, vocabulary)?;
            (name.to_owned(), traits.to_owned())
        }
    };
    let mut stated = Stated::new();
    phrase::read(&traits, vocabulary, &mut stated)?;
    Ok((name, stated))
}

/// For a place that should hold only a name: the whole of it, unless it plainly ends in traits.
pub(super) fn read_name(label: &str, vocabulary: &Vocabulary) -> (String, Stated) {
    // Any word would pass for an item of a list.
    let listed = |stated: &Stated| vocabulary.list().is_some_and(|of| stated.contains_key(of.name));
    read(label, vocabulary).ok().filter(|(_, stated)| !listed(stated)).unwrap_or_else(|| {
        let name = unemphasise(label);
        (name.trim_end_matches(':').to_owned(), Stated::new())
    })
}

/// `"Foy, the younger", chief`, but not `"Stonewall" Jackson`.
fn quoted(label: &str) -> Option<(String, &str)> {
    unquote(label).filter(|(_, after)| {
        let after = after.trim_start_matches(' ');
        !after.starts_with(char::is_alphanumeric)
    })
}

/// `**Ney**, chief` without its stars.
fn unemphasise(label: &str) -> String {
    let inner = label.trim_start_matches(['*', '_', '`']);
    let mark = &label[..label.len() - inner.len()];
    if mark.is_empty() || !inner.contains(mark) {
        return label.to_owned();
    }
    inner.replacen(mark, "", 1)
}

fn name_length(label: &str, vocabulary: &Vocabulary) -> usize {
    let mut brackets = 0_usize;
    for (at, letter) in label.char_indices() {
        let rest = &label[at..];
        if (brackets == 0 && STOPS.contains(&letter))
            || (at > 0 && aside(rest).is_some_and(|aside| holds_traits(aside, vocabulary)))
            || (letter == ' ' && opens_with_figure(&rest[1..], vocabulary))
        {
            return at;
        }
        match letter {
            '(' if rest.contains(')') => brackets += 1,
            ')' => brackets = brackets.saturating_sub(1),
            _ => {}
        }
    }
    label.len()
}

/// The words after the pause or in the brackets that start `text`, unless the name goes on past them.
fn aside(text: &str) -> Option<&str> {
    if let Some(after) = PAUSES.iter().find_map(|pause| text.strip_prefix(pause)) {
        return after.split(ends_phrase).next();
    }
    let text = text.strip_prefix(['(', '[', '{'])?;
    let (inside, after) = text.split_once([')', ']', '}']).unwrap_or((text, ""));
    let name_goes_on = after.trim_start_matches(' ').starts_with(char::is_alphabetic);
    (!name_goes_on).then_some(inside)
}

/// Errs towards traits, since a wrong trait is refused and a wrong name is not.
fn holds_traits(aside: &str, vocabulary: &Vocabulary) -> bool {
    let words = aside.split(|letter: char| !letter.is_alphabetic());
    vocabulary.list().is_some()
        || !aside.contains(char::is_alphabetic)
        || words.chain(aside.split(ends_phrase)).any(|word| vocabulary.resembles(word))
}

/// `+3` and `initiative 14` need no comma before them.
fn opens_with_figure(text: &str, vocabulary: &Vocabulary) -> bool {
    if is_signed(text) || text.strip_prefix("+ ").and_then(value::number).is_some() {
        return vocabulary.signed().is_some();
    }
    let mut near = text.char_indices().take(MAX_NAME);
    let figure = near.find(|&(_, letter)| letter.is_ascii_digit() || ends_phrase(letter));
    let (words, figure) = text.split_at(figure.map_or(0, |(at, _)| at));
    let numbered = |meaning: &Meaning| matches!(meaning, Meaning::Name(of) if matches!(of.kind, Kind::Number { .. }));
    figure.starts_with(|letter: char| letter.is_ascii_digit())
        && vocabulary.meanings(words).iter().any(numbered)
}

/// `95th Light` is a name, but `Voltigeurs light` has probably lost its comma.
fn check_last_word(name: &str, vocabulary: &Vocabulary) -> Result<(), Refusal> {
    let Some((start, last)) = name.rsplit_once(' ') else {
        return Ok(());
    };
    let flag = |meaning: &Meaning| matches!(meaning, Meaning::Name(of) if matches!(of.kind, Kind::Flag { .. }));
    // Two spaces on a phone make a full stop and a capital.
    let bare = start.trim_end_matches(['.', '/', ' ']);
    let set_apart = if bare.len() < start.len() {
        !bare.ends_with(char::is_numeric)
    } else {
        start.contains(char::is_uppercase) && last.starts_with(char::is_lowercase)
    };
    ensure!(
        !(set_apart && vocabulary.meanings(last).iter().any(flag)),
        "is {} a trait? If so write {}, and if not put the whole name in double quotes.",
        cite(last),
        cite(&format!("{bare}, {last}"))
    );
    Ok(())
}
