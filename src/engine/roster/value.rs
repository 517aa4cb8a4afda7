//! One trait's value as people and spreadsheets write it: a number, a word, a tick, some items.

use super::muster::checked_name;
use super::vocabulary::{Meaning, Vocabulary};
use super::{Kind, Stated, Trait, Value, cite, suggest};
use crate::engine::words::{any_of, fold};
use crate::engine::{Refusal, ensure, refuse};

/// In one [`Kind::List`].
const MAX_ITEMS: usize = 20;
pub(super) const DASHES: [char; 4] = ['-', '−', '–', '—'];

/// Adds a trait, unless something else was said of it already.
pub(super) fn state(stated: &mut Stated, of: Trait, value: Value) -> Result<(), Refusal> {
    let kept = stated.entry(of.name.to_owned()).or_insert(value.clone());
    ensure!(*kept == value, "{} is given twice, and differently. Keep one.", of.name);
    Ok(())
}

pub(super) fn add_items(
    stated: &mut Stated,
    of: Trait,
    item: &str,
    count: usize,
) -> Result<(), Refusal> {
    let name = checked_name(item)?;
    let folded = fold(&name);
    let counts = |word| is_times(word) || amount(word).is_some();
    ensure!(
        folded.starts_with(char::is_alphabetic) && !folded.split(char::is_numeric).any(counts),
        "{} is not a word. List {} by name, with any number first.",
        cite(item),
        of.name
    );
    let words = name.split(' ').map(fold).filter(|word| word.contains(char::is_alphanumeric));
    // A figure is read as a word of its own, so `colt45s` comes as three.
    let gap = if folded.chars().all(char::is_alphabetic) { " " } else { "" };
    let item = singular(&Vec::from_iter(words).join(gap)).trim_end().to_owned();
    let list = stated.entry(of.name.to_owned()).or_insert(Value::List(Vec::new()));
    if let Value::List(items) = list {
        ensure!(
            count > 0 && items.len().saturating_add(count) <= MAX_ITEMS,
            "{} takes from 1 to {MAX_ITEMS} items.",
            of.name
        );
        items.extend(std::iter::repeat_n(item, count));
    }
    Ok(())
}

pub(super) fn is_times(word: &str) -> bool {
    matches!(word, "x" | "X" | "×")
}

/// A whole number, also as a spreadsheet writes it: `14.0`, `14,00`, `'+3`, `1.4E+01`.
pub(super) fn number(text: &str) -> Option<i32> {
    let text = text.trim().trim_start_matches(['\'', '=']).replace(DASHES, "-");
    // Three zeros could be thousands.
    let grouped = text.ends_with(",000") || text.ends_with(".000");
    let number: f64 = text.replace(',', ".").parse().ok().filter(|_| !grouped)?;
    (number.fract() == 0.0).then_some(number as i32)
}

pub(super) fn amount(word: &str) -> Option<usize> {
    match fold(word).as_str() {
        "a" | "an" | "one" => Some(1),
        "two" => Some(2),
        "three" => Some(3),
        "four" => Some(4),
        _ => word.parse().ok(),
    }
}

pub(super) fn number_of(of: Trait, typed: &str) -> Result<Value, Refusal> {
    let Kind::Number { min, max } = of.kind else {
        refuse!("{} takes no number.", of.name);
    };
    match number(typed) {
        Some(number) if (min..=max).contains(&number) => Ok(Value::Number(number)),
        _ if typed.is_empty() => {
            refuse!("{} needs a number from {min} to {max} after it.", of.name)
        }
        _ => refuse!("{} is a whole number from {min} to {max}, not {}.", of.name, cite(typed)),
    }
}

pub(super) fn word_of(of: Trait, words: &[&[&'static str]], typed: &str) -> Result<Value, Refusal> {
    let folded = fold(typed);
    let spelled = |spellings: &&&[&str]| spellings.iter().any(|word| fold(word) == folded);
    if let Some(spellings) = words.iter().find(spelled) {
        return Ok(Value::Word(spellings[0].to_owned()));
    }
    let stored = words.iter().map(|spellings| spellings[0]);
    let choices = any_of(stored.clone());
    ensure!(!typed.is_empty(), "{} needs {choices} after it.", of.name);
    refuse!("{} is {choices}, not {}.{}", of.name, cite(typed), suggest(typed, stored))
}

/// A flag's value from a cell in which a yes means `ticked`.
pub(super) fn tick(
    cell: &str,
    of: Trait,
    ticked: bool,
    vocabulary: &Vocabulary,
) -> Result<bool, Refusal> {
    match (yes_or_no(cell), vocabulary.meanings(cell).first()) {
        (Some(yes), _) => Ok(yes == ticked),
        (_, Some(Meaning::Name(named))) if named.name == of.name => Ok(true),
        (_, Some(Meaning::Opposite(named))) if named.name == of.name => Ok(false),
        _ => refuse!("{} is yes or no, not {}.", of.name, cite(cell)),
    }
}

/// Spreadsheets write their tick boxes in the language of their menus.
pub(super) fn yes_or_no(word: &str) -> Option<bool> {
    const YES: &str = "yes y true t x ✓ ✔ ✅ ☑ wahr vrai verdadero vero waar ja oui si";
    const NO: &str = "no n false f ✗ ❌ ☐ falsch faux falso onwaar nein non";
    let folded = fold(word.trim_end_matches('\u{fe0f}'));
    let among = |words: &str| words.split(' ').any(|word| word == folded);
    match number(word) {
        Some(number @ (0 | 1)) => Some(number == 1),
        _ => (among(YES) || among(NO)).then(|| among(YES)),
    }
}

pub(super) fn singular(word: &str) -> String {
    const ENDINGS: [(&str, &str); 6] = [
        ("knives", "knife"),
        ("sses", "ss"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("ss", "ss"),
        ("s", ""),
    ];
    let singular = |(plural, one)| Some(format!("{}{one}", word.strip_suffix(plural)?));
    let found = ENDINGS.into_iter().find_map(singular);
    found.filter(|one| !one.is_empty()).unwrap_or_else(|| word.to_owned())
}
