//! Reading what is left after the dice. It is a label, unless it looks like notation gone wrong:
//! a modifier taken for a label would give a wrong roll that looks right.

use super::count::step_named;
use super::cursor::Cursor;
use super::pool::{MODIFIERS, sees_die};
use super::sees_operand;
use crate::dice::syntax::Step;
use crate::engine::{Refusal, words};

const IF_A_LABEL: &str = "If it is a label, put a # before it.";

/// Other bots' words, and what they are here.
const SPELLED_OUT: [(&str, &str); 10] = [
    ("plus", "2d6+3"),
    ("minus", "2d6-3"),
    ("times", "2d6*3"),
    ("keep", "4d6kh3"),
    ("drop", "4d6dl1"),
    ("explode", "3d6!"),
    ("exploding", "3d6!"),
    ("adv", "2d20kh1"),
    ("advantage", "2d20kh1"),
    ("disadvantage", "2d20kl1"),
];

pub fn label(cursor: &mut Cursor) -> Result<Option<String>, Refusal> {
    if cursor.sees_line_end() {
        return Ok(None);
    }
    let is_marked = cursor.eat("#") || (cursor.is_after_space() && cursor.eat("!"));
    if !is_marked && let Some(mistake) = mistake(*cursor) {
        return Err(Refusal(mistake));
    }
    let start = cursor.at;
    cursor.take_until(&[';']);
    while is_marked && let Some(after) = cursor.past(";").filter(|&after| is_prose(after)) {
        *cursor = after;
        cursor.take_until(&[';']);
    }
    Ok(Some(cursor.quote(start..cursor.at)).filter(|label| !label.is_empty()))
}

/// Whether a semicolon in a label is only punctuation.
fn is_prose(cursor: Cursor) -> bool {
    let may_be_a_roll = sees_operand(cursor) || cursor.peek() == Some('-') || cursor.word() == "d";
    sees_ordinal(cursor) || !(cursor.sees_line_end() || may_be_a_roll)
}

/// `95th Rifles` is a label, though it begins with a number.
pub fn sees_ordinal(mut cursor: Cursor) -> bool {
    cursor.number().is_some()
        && !cursor.is_after_space()
        && matches!(cursor.word().as_str(), "st" | "nd" | "rd" | "th")
}

fn mistake(cursor: Cursor) -> Option<String> {
    let (piece, so_far) = (cursor.next_piece(), cursor.so_far());
    let hint = second_roll(cursor)
        .or_else(|| mistyped_modifier(cursor))
        .or_else(|| spelled_out(cursor))
        .or_else(|| stray_mark(cursor))
        .or_else(|| notation_within(cursor))?;
    Some(format!("I cannot read “{piece}” after {so_far}. {hint}"))
}

fn second_roll(cursor: Cursor) -> Option<String> {
    let mut ahead = cursor;
    ahead.eat(",");
    let gap = cursor.at..ahead.next_at();
    ahead.number();
    if !sees_die(ahead) || !(cursor.is_after_space() || cursor.peek() == Some(',')) {
        return None;
    }
    let is_number = cursor.so_far().chars().all(|typed| typed.is_ascii_digit());
    Some(format!(
        "Write {} to add them, or {} for separate rolls.",
        cursor.amended(gap.clone(), "+"),
        cursor.amended(gap, if is_number { "x " } else { "; " })
    ))
}

fn mistyped_modifier(cursor: Cursor) -> Option<String> {
    let word = cursor.word();
    let mut after = cursor.past(&word).filter(|_| !word.is_empty())?;
    if word == "x"
        && let Some(times) = after.number()
    {
        let dice = cursor.so_far();
        return Some(format!(
            "Write {dice}*{times} to multiply, or {times}x {dice} for separate rolls."
        ));
    }
    if MODIFIERS.contains(&word.as_str()) || word == "reroll" {
        return Some(format!(
            "A modifier goes straight after its dice and takes a number, as in 4d6kh3+2 or 10d6 t4. {IF_A_LABEL}"
        ));
    }
    let nearest = MODIFIERS
        .into_iter()
        .rev()
        .min_by_key(|modifier| strsim::damerau_levenshtein(&word, modifier))?;
    let is_close = strsim::damerau_levenshtein(&word, nearest) == 1;
    let starts_alike = word.chars().next() == nearest.chars().next();
    let is_short = word.is_ascii() && word.len() <= 2;
    let has_number = after.sees_digit() && !after.is_after_space();
    let looks_like_one = (has_number && (is_short || is_close))
        || (is_short && starts_alike && (after.sees_line_end() || after.sees_digit()));
    looks_like_one.then(|| {
        let instead = if after.sees_digit() { nearest.to_owned() } else { format!("{nearest}1") };
        let amended = cursor.amended(cursor.next_at()..after.at, &instead);
        format!("Did you mean {amended}? {IF_A_LABEL}")
    })
}

fn spelled_out(cursor: Cursor) -> Option<String> {
    let word = cursor.word();
    let after = cursor.past(&word)?;
    let (_, example) = SPELLED_OUT.iter().find(|(known, _)| *known == word)?;
    let goes_on_as_notation = after.sees_line_end()
        || after.sees_digit()
        || matches!(after.word().as_str(), "highest" | "lowest" | "best" | "worst" | "on");
    goes_on_as_notation.then(|| format!("That is written as in {example}. {IF_A_LABEL}"))
}

fn stray_mark(cursor: Cursor) -> Option<String> {
    let next = cursor.peek()?;
    let begins_words = next.is_alphabetic() || !next.is_ascii() || "\"'@".contains(next);
    if cursor.is_after_space() && (begins_words || sees_ordinal(cursor)) {
        return None;
    }
    Some(match next {
        ')' => "No bracket is open there.".to_owned(),
        '.' => "Only whole numbers are read. For a half, write /2.".to_owned(),
        '!' => "A ! touching a die explodes it, and one after a space begins a label.".to_owned(),
        '=' => "Count dice with 4+ or 3-, or test the total with total 7+.".to_owned(),
        _ => IF_A_LABEL.to_owned(),
    })
}

/// A target, a bonus or dice further on: `2d6 totl 7+`, `2d6 rally +1`, `d6 and d8`.
fn notation_within(cursor: Cursor) -> Option<String> {
    let mut ahead = cursor;
    while !ahead.sees_line_end() && !sees_notation(ahead) {
        let word = ahead.word();
        if word.is_empty() || !ahead.eat(&word) {
            ahead.at = ahead.next_at() + 1;
        }
    }
    if ahead.sees_line_end() {
        return None;
    }
    let word = cursor.word();
    let known = Step::ALL.into_iter().map(Step::word).chain(["total", "reroll"]);
    let has_target = cursor.past(&word)?.sees_digit();
    let nearest = words::nearest(&word, known)
        .filter(|&near| has_target && near != word && step_named(&word).is_none());
    Some(match nearest {
        Some(nearest) => {
            let typo = cursor.next_at()..cursor.past(&word)?.at;
            format!("Did you mean {}? {IF_A_LABEL}", cursor.amended(typo, nearest))
        }
        None => format!("It leaves “{}” out of the roll. {IF_A_LABEL}", ahead.next_piece()),
    })
}

fn sees_notation(cursor: Cursor) -> bool {
    let mut ahead = cursor;
    let signs = ["+", "-", "*", ">=", "<=", "≥", "≤", ">", "<"];
    if signs.into_iter().any(|sign| ahead.eat(sign)) {
        // `MiG-15` and `rally - 2nd try` are words.
        let is_hyphen =
            cursor.peek() == Some('-') && (!cursor.is_after_space() || sees_ordinal(ahead));
        return ahead.sees_digit() && !is_hyphen;
    }
    let has_number = ahead.number().is_some();
    let ends_as_target = !ahead.is_after_space()
        && (ahead.peek() == Some('+')
            || ahead
                .past("-")
                .is_some_and(|after| after.is_after_space() || after.sees_line_end()));
    sees_die(ahead) || (has_number && ends_as_target)
}
