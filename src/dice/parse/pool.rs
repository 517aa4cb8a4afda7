//! Reading dice, and the rerolls, explosions and keeps that follow them.

use super::cursor::Cursor;
use super::{count, sees_operand};
use crate::dice::die::{Die, Faces};
use crate::dice::syntax::{Explode, Expr, Keep, Pool, Reroll, overflow, too_many_dice};
use crate::dice::{MOST_DICE, MOST_SIDES};
use crate::engine::{Refusal, ensure, refuse};

/// The letters that may follow dice. Of two that are as near to a typo, the later is suggested.
pub const MODIFIERS: [&str; 14] =
    ["d", "k", "t", "e", "r", "tl", "ie", "ir", "rr", "ro", "dh", "dl", "kl", "kh"];

pub fn sees_die(cursor: Cursor) -> bool {
    cursor.past("d").is_some_and(|after| {
        after.sees_digit()
            || matches!(after.peek(), Some('%' | '['))
            || ["f", "av"].iter().any(|name| begins_word(after, name))
    })
}

/// Whether the next word is this one, alone or run together with a modifier, as in `4dFkh2`.
fn begins_word(cursor: Cursor, start: &str) -> bool {
    let Some(after) = cursor.past(start) else {
        return false;
    };
    let rest = after.word();
    let has_number = after.past(&rest).is_some_and(Cursor::sees_digit);
    cursor.word() == start || (MODIFIERS.contains(&rest.as_str()) && has_number)
}

pub fn pool(cursor: &mut Cursor, size: Expr) -> Result<Pool, Refusal> {
    match size.constant() {
        Some(..0) => refuse!("{} is a negative number of dice.", cursor.so_far()),
        Some(size) if size > MOST_DICE => return Err(too_many_dice()),
        _ => {}
    }
    cursor.eat("d");
    let die = die(cursor)?;
    let mut pool = Pool { size, die, reroll: None, explode: None, keeps: Vec::new(), count: None };
    modifiers(cursor, &mut pool, None)?;
    Ok(pool)
}

fn die(cursor: &mut Cursor) -> Result<Die, Refusal> {
    Ok(match cursor.number() {
        Some(0) => refuse!("A die needs at least one side."),
        Some(66) => Die::Digits(2),
        Some(666) => Die::Digits(3),
        Some(sides) if sides <= MOST_SIDES.into() => Die::Plain(sides as u32),
        Some(_) => refuse!("That die is too large: the limit is 1,000,000 sides."),
        None if cursor.eat("%") => Die::Plain(100),
        None if cursor.eat("f") => Die::Fate,
        None if cursor.eat("av") => Die::Average,
        None => own_faces(cursor)?,
    })
}

fn own_faces(cursor: &mut Cursor) -> Result<Die, Refusal> {
    cursor.eat("[");
    let mut words: Vec<String> = Vec::new();
    let mut numbers = Vec::new();
    loop {
        let mut ahead = *cursor;
        let face = cursor.take_until(&[',', ']']);
        ensure!(
            !face.is_empty(),
            "A face is missing after {}. List them as in d[1,1,2,5] or d[hit,blank,blank].",
            cursor.so_far()
        );
        let sign = if !ahead.eat("+") && ahead.eat("-") { -1 } else { 1 };
        if let Some(number) = ahead.number().filter(|_| ahead.next_at() == cursor.at) {
            numbers.push(i64::try_from(sign * number).map_err(|_| overflow())?);
        }
        let spelled_before = words.iter().find(|word| word.to_lowercase() == face.to_lowercase());
        words.push(spelled_before.cloned().unwrap_or(face));
        if !cursor.eat(",") {
            break;
        }
    }
    ensure!(
        cursor.eat("]"),
        "The list of faces is never closed. Did you mean {}]?",
        cursor.so_far()
    );
    Ok(if numbers.len() == words.len() { Die::Numbers(numbers) } else { Die::Words(words) })
}

/// Reads modifiers for as long as they come. `successes` is known once a target has been read.
pub fn modifiers(
    cursor: &mut Cursor,
    pool: &mut Pool,
    successes: Option<Faces>,
) -> Result<(), Refusal> {
    let start = cursor.at;
    loop {
        if let Some(reroll) = reroll(cursor, &pool.die, successes)? {
            ensure!(
                pool.reroll.replace(reroll).is_none(),
                "{} has two rerolls, and dice take one. r2 rerolls both 1s and 2s.",
                cursor.so_far()
            );
        } else if let Some(explode) = explode(cursor, &pool.die)? {
            ensure!(
                pool.explode.replace(explode).is_none(),
                "{} explodes twice. One ! is enough: 3d6! goes on exploding.",
                cursor.so_far()
            );
        } else if let Some(keep) = keep(cursor, pool)? {
            pool.keeps.push(keep);
        } else {
            break;
        }
    }
    ensure!(
        cursor.at == start || !matches!(pool.die, Die::Words(_)),
        "Dice with words on them are only tallied: they cannot be kept, rerolled or exploded."
    );
    ensure!(can_stop_exploding(pool), "{} would never end: every face explodes.", cursor.so_far());
    Ok(())
}

fn can_stop_exploding(pool: &Pool) -> bool {
    let Some(explode) = pool.explode.filter(|explode| explode.endless) else {
        return true;
    };
    let quiet = explode.faces.failures();
    let gone = pool.reroll.filter(|reroll| reroll.until_gone);
    let quiet_but_gone =
        gone.map_or(0, |gone| pool.die.sides_showing(quiet.shared_with(gone.faces)));
    pool.die.sides_showing(quiet) > quiet_but_gone
}

pub fn reroll(
    cursor: &mut Cursor,
    die: &Die,
    successes: Option<Faces>,
) -> Result<Option<Reroll>, Refusal> {
    let word = cursor.word();
    let (faces, until_gone): (fn(i64) -> Faces, bool) = match word.as_str() {
        "ro" | "reroll" => (Faces::exactly, false),
        "r" => (Faces::at_most, false),
        "rr" => (Faces::exactly, true),
        "ir" => (Faces::at_most, true),
        _ => return Ok(None),
    };
    cursor.eat(&word);
    let faces = if let Some(compared) = count::comparison(cursor)? {
        compared
    } else if word == "reroll" {
        spelled_out(cursor, successes)?
    } else {
        faces(required(cursor)?)
    };
    let sides = die.sides_showing(faces);
    ensure!(
        sides > 0 || word == "reroll",
        "{} rerolls nothing: no face is {faces}.",
        cursor.so_far()
    );
    ensure!(
        !until_gone || sides < die.sides(),
        "{} would never end: every face is rerolled.",
        cursor.so_far()
    );
    Ok(Some(Reroll { faces, until_gone }))
}

/// What follows the word `reroll`: `1s`, `ones`, `misses` or nothing.
fn spelled_out(cursor: &mut Cursor, successes: Option<Faces>) -> Result<Faces, Refusal> {
    if let Some(face) = argument(cursor)? {
        cursor.eat_word("s");
        return Ok(Faces::exactly(face));
    }
    if cursor.eat_word("ones") {
        return Ok(Faces::exactly(1));
    }
    let Some(successes) = successes else {
        refuse!(
            "{} does not say what to reroll. Write ro1 for 1s, or put a target first, as in 10d6 4+ reroll, for failures.",
            cursor.so_far()
        )
    };
    for failures in ["failures", "fails", "failed", "misses"] {
        cursor.eat_word(failures);
    }
    Ok(successes.failures())
}

fn explode(cursor: &mut Cursor, die: &Die) -> Result<Option<Explode>, Refusal> {
    // `2d6 E Company` may have a label, and the label's reader says how to write each.
    let words_follow = cursor.past("e").is_some_and(|after| !after.word().is_empty());
    if cursor.is_after_space() && cursor.word() == "e" && words_follow {
        return Ok(None);
    }
    let (lowest, endless) = if !cursor.is_after_space() && cursor.eat("!") {
        (None, true)
    } else if let Some(word) = ["e", "ie"].into_iter().find(|word| begins_word(*cursor, word)) {
        cursor.eat(word);
        (argument(cursor)?, word == "ie")
    } else {
        return Ok(None);
    };
    let faces = Faces::at_least(lowest.unwrap_or_else(|| die.highest()));
    ensure!(
        die.sides_showing(faces) > 0,
        "{} never explodes: no face is {faces}.",
        cursor.so_far()
    );
    Ok(Some(Explode { faces, endless }))
}

fn keep(cursor: &mut Cursor, pool: &Pool) -> Result<Option<Keep>, Refusal> {
    /// Nobody drops three dice as often as he adds a d3.
    const SMALLEST_DIE: i64 = 3;
    let (before, word) = (*cursor, cursor.word());
    let keep = match word.as_str() {
        "k" | "kh" => Keep::Highest,
        "kl" => Keep::Lowest,
        "dh" => Keep::DropHighest,
        "d" | "dl" => Keep::DropLowest,
        _ => return Ok(None),
    };
    cursor.eat(&word);
    let dice = required(cursor)?;
    ensure!(
        word != "d" || !before.is_after_space() || dice < SMALLEST_DIE,
        "That can be read in two ways. Write {} to add a die, or {} to drop the lowest {dice}.",
        cursor.amended(before.at..cursor.at, &format!("+d{dice}")),
        cursor.amended(before.at..cursor.at, &format!("dl{dice}"))
    );
    let dice = dice.min(MOST_DICE + 1) as usize;
    if let Some(size) = pool.size.constant() {
        let left = pool.kept_ranks(size as usize).len();
        ensure!(
            dice <= left,
            "{} keeps or drops more dice than the {left} that it has.",
            cursor.so_far()
        );
    }
    Ok(Some(keep(dice)))
}

/// A modifier's number. In `3d6e 4+` the 4 is not one, but a target.
fn argument(cursor: &mut Cursor) -> Result<Option<i64>, Refusal> {
    let mut ahead = *cursor;
    let Some(number) = ahead.number() else {
        return Ok(None);
    };
    let past_sign = ahead.past("+").or(ahead.past("-"));
    if cursor.is_after_space() && past_sign.is_some_and(|after| !sees_operand(after)) {
        return Ok(None);
    }
    *cursor = ahead;
    number.try_into().map(Some).map_err(|_| overflow())
}

fn required(cursor: &mut Cursor) -> Result<i64, Refusal> {
    argument(cursor)?.ok_or_else(|| {
        let so_far = cursor.so_far();
        Refusal(format!("A number must follow {so_far}. Did you mean {so_far}1?"))
    })
}
