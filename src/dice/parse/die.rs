//! Reading a kind of die.

use super::cursor::Cursor;
use super::pool::begins_word;
use super::{Misreading, Result};
use crate::dice::MOST_SIDES;
use crate::dice::die::Die;
use crate::dice::syntax::overflow;
use crate::engine::{ensure, refuse};

const MOST_NUMBERS: usize = 1000;
/// Each word has odds of its own.
const MOST_WORDS: usize = 250;

/// Whether a `d` and its sides come next.
pub fn sees_die(cursor: Cursor) -> bool {
    cursor.past("d").is_some_and(|after| {
        after.sees_digit()
            || matches!(after.peek(), Some('%' | '['))
            || ["f", "av"].iter().any(|name| begins_word(after, name))
    })
}

/// A die that is called by name. The last two are also common labels, so they must stand alone.
pub fn named(cursor: &mut Cursor) -> Option<Die> {
    const NAMES: [(&str, Die); 5] = [
        ("avd|davg|avgd|average dice|average die|av dice|av die", Die::Average),
        ("fate dice|fate die|fudge dice|fudge die", Die::Fate),
        ("percentile dice|percentile die", Die::Plain(100)),
        ("scatter|dscatter", Die::Scatter),
        ("artillery|dartillery", Die::Artillery),
    ];
    NAMES.into_iter().find_map(|(names, die)| {
        let mut ahead = cursor.after(names)?;
        let is_alone = matches!(ahead.peek(), None | Some(';' | '+' | '#' | '!'));
        let is_die = !die.has_words() || ahead.says("dice|die") || is_alone;
        cursor.commit(ahead, is_die.then_some(die))
    })
}

pub fn die(cursor: &mut Cursor) -> Result<Die> {
    if let Some(die) = named(cursor) {
        return Ok(die);
    }
    cursor.eat("d");
    let die = match cursor.number() {
        Some(0) => refuse!("A die needs at least one side."),
        Some(66) => Die::Digits(2),
        Some(666) => Die::Digits(3),
        Some(sides) if sides <= MOST_SIDES.into() => Die::Plain(sides as u32),
        Some(_) => refuse!("That die is too large: the limit is 1,000,000 sides."),
        None if cursor.eat("%") => return Ok(Die::Plain(100)),
        None if cursor.eat("f") => return Ok(Die::Fate),
        None if cursor.eat("av") => return Ok(Die::Average),
        None => return own_faces(cursor),
    };
    // `3d6s` is a plural, but other bots sort the dice with it; neither changes the result.
    if cursor.after("s").is_some_and(|after| !after.touches_digit()) {
        cursor.eat_plural();
    }
    Ok(die)
}

fn own_faces(cursor: &mut Cursor) -> Result<Die> {
    cursor.eat("[");
    let mut faces: Vec<(String, Option<i64>)> = Vec::new();
    loop {
        let start = *cursor;
        ensure!(
            !cursor.take_until(&[',', ']']).is_empty(),
            "A face is missing after {}. List them as in d[1,1,2,5] or d[hit,blank,blank].",
            cursor.so_far()
        );
        let (times, entry) = multiple(start.up_to(cursor.at));
        let each = entry_faces(entry)?;
        let added = each.len().saturating_mul(times.try_into().unwrap_or(usize::MAX));
        ensure!(added <= MOST_NUMBERS - faces.len(), "{}", too_many_faces());
        faces.extend(each.into_iter().cycle().take(added));
        if !cursor.eat(",") {
            break;
        }
    }
    if !cursor.eat("]") {
        return Err(Misreading::new("The list of faces is never closed.")
            .did_you_mean(cursor.inserted("]")));
    }
    ensure!(!faces.is_empty(), "A die needs at least one side.");
    if let Some(numbers) = faces.iter().map(|(_, number)| *number).collect() {
        return Ok(Die::Numbers(numbers));
    }
    ensure!(faces.len() <= MOST_WORDS, "{}", too_many_faces());
    let lower: Vec<String> = faces.iter().map(|(word, _)| word.to_lowercase()).collect();
    let first_spelling = |word| Some(faces[lower.iter().position(|it| it == word)?].0.clone());
    Ok(Die::Words(lower.iter().filter_map(first_spelling).collect()))
}

fn too_many_faces() -> String {
    format!(
        "That die has too many faces: the limit is {MOST_NUMBERS} of your own, or {MOST_WORDS} with words among them."
    )
}

/// Parts `2x infantry`, `infantry x2` or `infantry (x2)` into the count and the rest.
fn multiple(entry: Cursor) -> (i128, Cursor) {
    let eat_times = |cursor: &mut Cursor| cursor.eat("x") || cursor.eat("*");
    if !entry.reads_words() {
        return (1, entry);
    }
    let mut ahead = entry;
    // `2xp` is a word.
    if let Some(times) = ahead.number()
        && eat_times(&mut ahead)
        && ahead.peek().is_some()
        && (ahead.is_after_space() || ahead.word().chars().count() != 1)
    {
        return (times, ahead);
    }
    let suffix = (entry.next_at() + 1..entry.len()).find_map(|at| {
        let mut ahead = entry.moved_to(at);
        let is_apart = ahead.is_after_space() || ahead.peek() == Some('*');
        let is_bracketed = ahead.eat("(");
        let times = (is_apart && eat_times(&mut ahead)).then(|| ahead.number())??;
        (is_bracketed == ahead.eat(")") && ahead.peek().is_none()).then(|| (times, entry.up_to(at)))
    });
    suffix.unwrap_or((1, entry))
}

/// A word, a number, or a range such as `0-9`: each face as it is written, and its value.
fn entry_faces(entry: Cursor) -> Result<Vec<(String, Option<i64>)>> {
    let signed = |cursor: &mut Cursor| {
        let sign = if !cursor.eat("+") && cursor.eat("-") { -1 } else { 1 };
        cursor.number().map(|number| sign * number)
    };
    let (typed, mut ahead) = (entry.quote(entry.at..entry.len()), entry);
    let low = signed(&mut ahead);
    let is_range = entry.reads_words()
        && (["...", "..", "…", "-"].iter().any(|to| ahead.eat(to)) || ahead.says("to"));
    let high = if is_range { signed(&mut ahead) } else { low };
    let (Some(low), Some(high), None) = (low, high, ahead.peek()) else {
        return Ok(vec![(typed, None)]);
    };
    let [low, high] = [low, high].map(|end| i64::try_from(end).map_err(|_| overflow()));
    let (low, high) = (low?, high?);
    if !is_range {
        return Ok(vec![(typed, Some(low))]);
    }
    ensure!(
        low <= high,
        "A range of faces goes from low to high, as in d[0-9], and “{typed}” does not."
    );
    ensure!(high.abs_diff(low) < MOST_NUMBERS as u64, "{}", too_many_faces());
    Ok((low..=high).map(|face| (face.to_string(), Some(face))).collect())
}
