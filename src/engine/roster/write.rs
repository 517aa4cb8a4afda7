//! The one way in which a roster is written out.

use super::margin::Margin;
use super::phrase;
use super::value::singular;
use super::vocabulary::Vocabulary;
use super::{Kind, Roster, Stated, Trait, Value, label};
use crate::engine::Side;

impl Roster {
    /// The shortest plain outline that reads back as this roster, line numbers apart.
    pub fn outline(&self, traits: &[Trait]) -> String {
        let vocabulary = Vocabulary::new(traits);
        let mut lines = Vec::new();
        for (side, name) in self.sides.iter().enumerate() {
            lines.push(spell_name(name, &vocabulary));
            for entry in self.entries.iter().filter(|entry| entry.side == Side(side)) {
                let superiors = std::iter::successors(entry.parent, |&at| self.entries[at].parent);
                let dashes = "-".repeat(superiors.count() + 1);
                let mut parts = vec![format!("{dashes} {}", spell_name(&entry.name, &vocabulary))];
                parts.extend(traits.iter().filter_map(|of| {
                    Some(spell_trait(of, entry.traits.get(of.name)?, &vocabulary))
                }));
                lines.push(parts.join(", "));
            }
        }
        lines.join("\n")
    }
}

/// In quotes if it would otherwise read as something else.
fn spell_name(name: &str, vocabulary: &Vocabulary) -> String {
    let plain = Margin::split(name) == (Margin::FLUSH, name)
        && !name.starts_with(|letter: char| letter.is_ascii_punctuation())
        && !name.contains([',', ';', '|'])
        && name.matches('"').count().is_multiple_of(2)
        && !name.contains("//")
        && brackets_close(name)
        && label::read(name, vocabulary).is_ok_and(|read| read == (name.to_owned(), Stated::new()));
    if plain { name.to_owned() } else { quote(name) }
}

/// An open bracket would take in the traits that follow.
fn brackets_close(name: &str) -> bool {
    name.rfind(['(', '[', '{']) <= name.rfind([')', ']', '}'])
        && name.matches('(').count() == name.matches(')').count()
}

fn spell_trait(of: &Trait, value: &Value, vocabulary: &Vocabulary) -> String {
    let name = of.name;
    let reads_back = |text: &str| {
        let mut stated = Stated::new();
        phrase::read(text, vocabulary, &mut stated).is_ok() && stated.get(name) == Some(value)
    };
    let (short, sure) = match (value, of.kind) {
        (Value::Flag(true), _) => return name.to_owned(),
        (Value::Flag(false), Kind::Flag { opposite: Some(word) }) => return word.to_owned(),
        (Value::Flag(false), _) => return format!("not {name}"),
        (Value::Number(number), _) => (format!("{number:+}"), format!("{name} {number}")),
        (Value::Word(text), Kind::Text) => {
            (format!("{name} {text}"), format!("{name} {}", quote(text)))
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

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
