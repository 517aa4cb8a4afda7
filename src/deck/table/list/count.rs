//! The ways in which a list says how many there are of a card.

const TIMES: [char; 4] = ['x', 'X', '×', '*'];
const UNITS: &str =
    "card cards copy copies chit chits die dice token tokens counter counters pcs times";
const WORDS: &str = "one two three four five six seven eight nine ten eleven twelve";
const BRACKETS: [(char, char); 2] = [('(', ')'), ('[', ']')];
/// What may stand between a name and its number.
const JOINTS: [char; 8] = [':', '=', '-', '–', '—', '.', '…', ' '];

/// A number that is a count in some lists, and part of a name in others.
#[derive(Clone, Debug)]
pub struct Number {
    pub value: usize,
    /// The name without it.
    pub stem: String,
    /// `Feint (4)` is likely to be a count. `Leader 4` is not, unless every card is written so.
    pub is_likely: bool,
}

pub fn digits(word: &str) -> Option<usize> {
    let is_digits = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    is_digits.then(|| word.parse().unwrap_or(usize::MAX))
}

/// `4` or `four`.
fn number(word: &str) -> Option<usize> {
    let spelt = || WORDS.split(' ').position(|known| known.eq_ignore_ascii_case(word));
    digits(word).or_else(|| Some(spelt()? + 1))
}

fn is_unit(word: &str) -> bool {
    UNITS.split(' ').any(|unit| unit == word)
}

/// `x4`, `4x` or `× 4`.
pub fn times(phrase: &str) -> Option<usize> {
    digits(phrase.strip_prefix(TIMES).or(phrase.strip_suffix(TIMES))?.trim())
}

/// A whole phrase that can only be a count: `x4`, `4 cards`, `four copies`, `qty 4`.
pub fn certain(phrase: &str) -> Option<usize> {
    let phrase = phrase.trim().to_lowercase();
    times(&phrase).or_else(|| {
        match phrase.split([' ', ':']).filter(|it| !it.is_empty()).collect::<Vec<_>>()[..] {
            [count, unit] | [count, unit, "total"] if is_unit(unit) => {
                number(count).or(times(count))
            }
            [count, "off" | "of"] | [count, "in", "deck"] => digits(count),
            ["qty" | "qty." | "quantity" | "count" | "copies", count] => number(count),
            _ => None,
        }
    })
}

/// A [`certain`] count or a bare number.
pub fn only(phrase: &str) -> Option<usize> {
    certain(phrase).or(digits(phrase))
}

/// What is inside the brackets that end a text, and what comes before them.
pub fn bracket_after(text: &str) -> Option<(&str, &str)> {
    let (before, inside) =
        BRACKETS.iter().find_map(|it| text.strip_suffix(it.1)?.rsplit_once(it.0))?;
    Some((inside.trim(), before.trim_end()))
}

fn bracket_before(text: &str) -> Option<(&str, &str)> {
    let (inside, after) =
        BRACKETS.iter().find_map(|it| text.strip_prefix(it.0)?.split_once(it.1))?;
    Some((inside.trim(), after))
}

/// Without the dash or colon that joins it to its count. A sign stays, as in `5x -1`.
fn unjoined(name: &str) -> &str {
    let name = name.trim();
    let joined = name.split_once(' ').filter(|(first, _)| matches!(*first, "-" | "–" | "—" | ":"));
    joined.map_or(name, |(_, name)| name)
}

/// Without what joins it to a count that follows. A single full stop ends a sentence, and stays.
fn without_joint(name: &str) -> &str {
    let bare = name.trim_end_matches(JOINTS);
    if name[bare.len()..].trim_end() == "." { name.trim_end() } else { bare }
}

/// `3x French`, `x3 French`, `(3x) French` or `three copies of French`, but not `3 Xerxes`.
pub fn before(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let signed = || {
        let spaced = [" x ", " ×", " * ", "* "].iter().find_map(|sign| rest.strip_prefix(sign));
        let name = spaced.or(rest.strip_prefix(['x', 'X', '×']))?;
        Some((digits(&text[..text.len() - rest.len()])?, name))
    };
    let worded = || {
        let (first, name) = text.split_once(' ')?;
        if let Some(count) = first.strip_prefix(['x', '×']).and_then(digits) {
            return Some((count, name));
        }
        let (second, name) = name.split_once(' ')?;
        let name = match (second, is_unit(second.trim_end_matches(':'))) {
            ("x" | "×", _) => name,
            (_, true) if second.ends_with(':') || unjoined(name) != name => name,
            (_, true) => name.strip_prefix("of ")?,
            _ => return None,
        };
        Some((number(first)?, name))
    };
    let bracketed = || bracket_before(text).and_then(|(it, name)| Some((certain(it)?, name)));
    signed().or_else(worded).or_else(bracketed).map(|(count, name)| (count, unjoined(name)))
}

/// `French x3`, `French (3 cards)` or `French: 3 copies`, but not `Draw 2 cards`.
pub fn after(text: &str) -> Option<(usize, &str)> {
    let text = text.strip_suffix('.').unwrap_or(text);
    let bracketed = || bracket_after(text).and_then(|(it, name)| Some((certain(it)?, name)));
    let last_word = || {
        let (name, last) = text.rsplit_once(' ')?;
        let signed = name.strip_suffix(" x").or(name.strip_suffix('×')).or(name.strip_suffix(" *"));
        Some(if let Some(name) = signed { (digits(last)?, name) } else { (times(last)?, name) })
    };
    let attached = || text.rsplit_once('×').and_then(|(name, it)| Some((digits(it)?, name)));
    let last_two = || {
        let (at, _) = text.rmatch_indices(' ').nth(1)?;
        let (name, phrase) = text.split_at(at);
        let is_set_off = name.ends_with(JOINTS) || phrase.contains(" cop");
        Some((certain(phrase).filter(|_| is_set_off && !phrase.contains('X'))?, name))
    };
    let (count, name) = bracketed().or_else(last_word).or_else(attached).or_else(last_two)?;
    Some((count, without_joint(name))).filter(|(_, name)| !name.is_empty())
}

/// As [`after`], or `Feint x4 (rare)` or `Feint (4 cards) Move, then fire`, but not `Damage x2 this
/// turn`. Also gives what follows the count.
pub fn after_name(text: &str) -> Option<(usize, &str, &str)> {
    if let Some((count, name)) = after(text) {
        return Some((count, name, ""));
    }
    text.match_indices([' ', ':']).take(20).find_map(|(at, _)| {
        let (head, rest) = text.split_at(at);
        let is_bracketed = head.ends_with([')', ']']);
        let is_signed = head.rsplit(' ').next().is_some_and(|it| it.starts_with(['x', '×']));
        let is_set_off = !rest.trim_start().starts_with(char::is_alphanumeric);
        let (count, name) = after(head).filter(|_| is_bracketed || (is_signed && is_set_off))?;
        Some((count, name, rest))
    })
}

/// `Feint (4)`, `Feint: 4`, `4 Feint`, `Four Feints` and, less likely, `Feint 4`.
pub fn unclear(text: &str) -> Option<Number> {
    let found = |value: Option<usize>, stem: &str, is_likely| {
        let stem = without_joint(unjoined(stem)).to_owned();
        // A year or the number of a hill is no count.
        let value = value.filter(|value| *value < 200)?;
        (!stem.is_empty()).then_some(Number { value, stem, is_likely })
    };
    let stem = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let last = digits(&text[stem.len()..]);
    let is_joined = stem.ends_with("..")
        || (stem.ends_with([':', '='])
            && !stem.trim_end_matches([':', '=']).ends_with(char::is_numeric))
        || (stem.ends_with(' ') && stem.trim_end().ends_with(JOINTS) && !stem.ends_with("o. "));
    let leading = || {
        let (first, stem) = text.split_once(' ')?;
        let first = first.trim_start_matches('X').trim_end_matches(':');
        found(number(first), stem.strip_prefix("X ").unwrap_or(stem), true)
    };
    let with_unit = || {
        let (stem, phrase) = text.split_at(text.rmatch_indices(' ').nth(1)?.0);
        found(certain(phrase), stem, false)
    };
    let bracketed = |(inside, stem): (&str, &str)| found(digits(inside), stem, true);
    (bracket_after(text).and_then(bracketed))
        .or_else(|| bracket_before(text).and_then(bracketed))
        .or_else(|| found(last.filter(|_| is_joined), stem, true))
        .or_else(leading)
        .or_else(with_unit)
        .or_else(|| found(last.filter(|_| stem.ends_with(' ')), stem, false))
}
