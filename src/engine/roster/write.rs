//! The one way in which a roster is written out.

use std::collections::BTreeMap;

use super::label::Label;
use super::lexer::{CLOSING, OPENING};
use super::margin::Margin;
use super::value::{Stated, singular};
use super::vocabulary::{ARM, MOVE, Vocabulary};
use super::{Entry, Kind, Roster, Trait, Value, phrase};
use crate::engine::Side;
use crate::engine::words::quoted;

/// What a system assumed of each entry, by its place, where the roster was silent: `division`.
pub type Guesses = BTreeMap<usize, &'static str>;

impl Roster {
    /// The shortest plain outline that reads back as this roster, line numbers apart.
    pub fn outline(&self, traits: &[Trait]) -> String {
        self.marked_outline(traits, &Guesses::new())
    }

    pub fn marked_outline(&self, traits: &[Trait], guesses: &Guesses) -> String {
        Vec::from_iter(self.muster(traits, guesses).into_iter().map(|(_, line)| line)).join("\n")
    }

    /// The lines of its outline by side, with each guess in a comment.
    pub fn muster(&self, traits: &[Trait], guesses: &Guesses) -> Vec<(Side, String)> {
        let vocabulary = Vocabulary::new(traits);
        let mut lines = Vec::new();
        for (side, name) in self.sides.iter().enumerate() {
            lines.push((Side(side), spell_name(name, &vocabulary)));
            for (index, entry) in self.entries.iter().enumerate().filter(|it| it.1.side.0 == side) {
                let superiors = std::iter::successors(entry.parent, |&at| self.entries[at].parent);
                let dashes = "-".repeat(superiors.count() + 1);
                let line = format!("{dashes} {}", spell(entry, &vocabulary));
                let mark = guesses.get(&index).map(|guess| format!(" // guessed: {guess}"));
                lines.push((entry.side, line + &mark.unwrap_or_default()));
            }
        }
        lines
    }
}

fn spell(entry: &Entry, vocabulary: &Vocabulary) -> String {
    let mut parts = vec![spell_name(&entry.name, vocabulary)];
    let shared = [MOVE, ARM].into_iter().filter(|&of| !vocabulary.is_own(of));
    for of in vocabulary.traits.iter().copied().chain(shared) {
        parts.extend(entry.traits.get(of.name).map(|value| spell_trait(&of, value, vocabulary)));
    }
    parts.extend(entry.strength.map(|strength| format!("strength {strength}")));
    parts.extend(entry.reserve.then(|| "reserve".to_owned()));
    parts.extend(entry.arrives.map(|turn| format!("arrives turn {turn}")));
    parts.extend((!entry.note.is_empty()).then(|| format!("note {}", quoted(&entry.note))));
    parts.join(", ")
}

/// In quotes if it would otherwise read as something else.
fn spell_name(name: &str, vocabulary: &Vocabulary) -> String {
    let plain = Margin::split(name) == (Margin::FLUSH, name)
        && !name.starts_with(|letter: char| letter.is_ascii_punctuation())
        && !name.contains([',', ';', '|'])
        && name.matches('"').count().is_multiple_of(2)
        && !name.contains("//")
        && brackets_close(name)
        && Label::read(name, vocabulary) == Label::plain(name);
    if plain { name.to_owned() } else { quoted(name) }
}

/// An open bracket would take in the traits that follow.
fn brackets_close(name: &str) -> bool {
    name.rfind(OPENING) <= name.rfind(CLOSING)
        && name.matches(OPENING).count() == name.matches(CLOSING).count()
}

fn spell_trait(of: &Trait, value: &Value, vocabulary: &Vocabulary) -> String {
    let name = of.name;
    let reads_back = |text: &str| {
        let mut stated = Stated::default();
        phrase::read(text, vocabulary, &mut stated);
        stated == Stated { values: [(name, value.clone())].into(), ..Stated::default() }
    };
    let (short, sure) = match (value, of.kind) {
        (Value::Flag(true), _) => return name.to_owned(),
        (Value::Flag(false), Kind::Flag { opposite: Some(word) }) => return word.to_owned(),
        (Value::Flag(false), _) => return format!("not {name}"),
        (Value::Number(number), _) => (format!("{number:+}"), format!("{name} {number}")),
        (Value::Word(text), Kind::Text) => {
            (format!("{name} {text}"), format!("{name} {}", quoted(text)))
        }
        (Value::Word(word), _) => (word.clone(), format!("{name} {word}")),
        (Value::List(items), _) => return spell_items(items),
    };
    // A quote could pair with one further along the line, and slashes could start a comment.
    if reads_back(&short) && !short.contains(['"', '/']) { short } else { sure }
}

fn spell_items(items: &[String]) -> String {
    let runs = items.chunk_by(|a, b| a == b).map(|run| match (run.len(), &run[0]) {
        (1, item) => item.clone(),
        (count, item) if singular(&format!("{item}s")) == *item => format!("{count} {item}s"),
        (count, item) => format!("{count} {item}"),
    });
    runs.collect::<Vec<_>>().join(", ")
}
