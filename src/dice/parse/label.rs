//! Reading what is left after the dice. It is a label only if it cannot be a rule or notation gone
//! wrong: a rule taken for a label would give a wrong roll that looks right.

use super::cursor::{Cursor, Dialect};
use super::die::sees_die;
use super::expr::sees_operand;
use super::pool::MODIFIERS;
use super::target::sees_ordinal;
use super::{Misreading, Result, guess, note, rule_words};
use crate::dice::syntax::Expr;

/// Words that the first release refused at the start of a label.
const SPELLED_OUT: &str = "plus|minus|times|keep|drop|explode|exploding|adv|advantage|disadvantage";

pub fn sees_mark(cursor: Cursor) -> bool {
    cursor.peek() == Some('#') || (cursor.is_after_space() && cursor.peek() == Some('!'))
}

pub fn label(cursor: &mut Cursor, dice: &Expr) -> Result<Option<String>> {
    if cursor.sees_line_end() {
        return Ok(None);
    }
    if cursor.reads_words()
        && dice.pools().is_empty()
        && let Some(misreading) = guess::no_dice(*cursor)
    {
        return Err(misreading);
    }
    if !sees_mark(*cursor) {
        return unmarked(cursor, dice).map(Some);
    }
    cursor.at = cursor.next_at() + 1;
    let start = cursor.at;
    cursor.take_until(&[';']);
    while let Some(after) = cursor.past(";").filter(|&after| is_prose(after)) {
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

fn unmarked(cursor: &mut Cursor, dice: &Expr) -> Result<String> {
    let punctuated = cursor.past(",").or(cursor.past(":"));
    let start =
        punctuated.filter(|it| it.reads_words() && !it.word().is_empty()).unwrap_or(*cursor);
    let mut past_brackets = start;
    let bracketed = note::bracketed(&mut past_brackets);
    let whole = bracketed.clone().filter(|_| past_brackets.sees_line_end());
    let words = whole.unwrap_or_else(|| start.rest_of_line());

    let hint = if bracketed.is_some() { None } else { mistake(start).map(str::to_owned) };
    let left_out = || {
        notation_within(start)
            .or_else(|| start.reads_words().then(|| rule_words::rule_within(&words, dice))?)
    };
    let Some(hint) =
        hint.or_else(|| left_out().map(|rule| format!("It leaves “{rule}” out of the roll.")))
    else {
        cursor.take_until(&[';']);
        return Ok(words);
    };
    let reason =
        format!("I cannot read “{}” after {}. {hint}", start.next_piece(), cursor.so_far());
    Err(guess::meant(Misreading::new(reason.trim_end()), *cursor))
}

/// Whether these words can only be a label or a note.
pub fn is_plain(words: &str, dice: &Expr) -> bool {
    let typed: Vec<char> = [' '].into_iter().chain(words.chars()).collect();
    notation_within(Cursor::new(&typed, Dialect::Current)).is_none()
        && rule_words::rule_within(words, dice).is_none()
}

/// What is wrong with the first thing after the dice, if anything. It may have nothing to add.
fn mistake(cursor: Cursor) -> Option<&'static str> {
    mistyped_modifier(cursor).or_else(|| spelled_out(cursor)).or_else(|| stray_mark(cursor))
}

fn mistyped_modifier(cursor: Cursor) -> Option<&'static str> {
    let word = cursor.word();
    let after = cursor.past(&word).filter(|_| !word.is_empty())?;
    if word == "x" && after.sees_digit() {
        return Some("");
    }
    if MODIFIERS.contains(&word.as_str()) || word == "reroll" {
        return Some(
            "A modifier goes straight after its dice and takes a number, as in 4d6kh3+2 or 10d6 t4.",
        );
    }
    let distance = |modifier: &&str| strsim::damerau_levenshtein(&word, modifier);
    let nearest = MODIFIERS.into_iter().rev().min_by_key(distance)?;
    let starts_alike = word.chars().next() == nearest.chars().next();
    let is_short = word.is_ascii() && word.len() <= 2;
    let looks_like_one = (after.touches_digit() && (is_short || distance(&nearest) == 1))
        || (is_short && starts_alike && (after.sees_line_end() || after.sees_digit()));
    looks_like_one.then_some("It is not a modifier that this bot knows.")
}

fn spelled_out(cursor: Cursor) -> Option<&'static str> {
    let word = cursor.word();
    let after = cursor.past(&word).filter(|_| SPELLED_OUT.split('|').any(|known| known == word))?;
    let goes_on_as_notation = after.sees_line_end()
        || after.sees_digit()
        || matches!(after.word().as_str(), "highest" | "lowest" | "best" | "worst" | "on");
    goes_on_as_notation.then_some("It looks like a rule, but not one that fits these dice.")
}

fn stray_mark(cursor: Cursor) -> Option<&'static str> {
    let next = cursor.peek()?;
    let begins_words = next.is_alphabetic() || !next.is_ascii() || "\"'@".contains(next);
    if cursor.is_after_space() && (begins_words || sees_ordinal(cursor)) {
        return None;
    }
    Some(match next {
        ')' => "No bracket is open there.",
        '.' => "Only whole numbers are read. For a half, write /2.",
        '!' => "A ! touching a die explodes it, and one after a space begins a label.",
        '=' => "Count dice as in 10d6=6, or name them as in 10d6 6=kill.",
        _ => "",
    })
}

/// A target, a bonus or dice further on: `2d6 totl 7+`, `2d6 rally +1`, `d6 and d8`.
fn notation_within(mut cursor: Cursor) -> Option<String> {
    while !cursor.sees_line_end() && !sees_notation(cursor) {
        let word = cursor.word();
        if word.is_empty() || !cursor.eat(&word) {
            cursor.at = cursor.next_at() + 1;
        }
    }
    (!cursor.sees_line_end()).then(|| cursor.next_piece().trim_end_matches([')', ']']).to_owned())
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
    let is_under = ahead.past("-").is_some_and(|it| it.is_after_space() || it.sees_line_end());
    let ends_as_target = !ahead.is_after_space() && (ahead.peek() == Some('+') || is_under);
    sees_die(ahead) || (has_number && ends_as_target)
}
