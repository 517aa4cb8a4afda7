//! Reading targets: a count of dice, the stages after it, and a pass or fail on the total.

use super::cursor::Cursor;
use super::label::sees_ordinal;
use super::{pool, sees_operand};
use crate::dice::die::{Die, Faces};
use crate::dice::syntax::{Count, Expr, Pool, Stage, Step, overflow};
use crate::engine::{Refusal, ensure, refuse};

/// Turns a sum into a count, if a target follows it.
pub fn stages(cursor: &mut Cursor, sum: Expr) -> Result<Expr, Refusal> {
    let dice = cursor.so_far();
    // `6 4d6` and a bare `7 4+` have no dice to count, and the label's reader explains them.
    if sum.pools().is_empty() {
        return Ok(sum);
    }
    let first = match named_stage(cursor)? {
        Some(stage) => stage,
        None => match target(cursor)? {
            Some(target) => Stage { step: Step::Hit, target },
            None => return Ok(sum),
        },
    };
    let target = first.target.as_typed();
    let Some((mut pool, bonus)) = sum.pool_and_bonus().map(|(pool, bonus)| (pool.clone(), bonus))
    else {
        refuse!(
            "{} can be read in two ways. Write {dice} total {target} to test the total, or count \
             each kind of dice in its own brackets, as in (2d6 {target})+(2d8 {target}).",
            cursor.so_far()
        )
    };
    ensure!(
        !matches!(pool.die, Die::Words(_)),
        "Dice with words on them are tallied, and take no target."
    );
    let successes = first.target.before(bonus);
    if !first.step.is_save() {
        is_worth_counting(&pool, successes, &dice, first.target)?;
    }
    pool::modifiers(cursor, &mut pool, Some(successes))?;
    let mut later = Vec::new();
    while let Some(stage) = named_stage(cursor)? {
        // A save that cannot be made is how a wargamer says that there is none.
        ensure!(
            stage.step.is_save() || pool.die.sides_showing(stage.target) > 0,
            "Nothing gets through {}: no face is {}.",
            cursor.so_far(),
            stage.target
        );
        later.push((stage, pool::reroll(cursor, &pool.die, Some(stage.target))?));
    }
    no_arithmetic_follows(*cursor)?;
    pool.count = Some(Count { bonus, first, later });
    Ok(Expr::Pool(pool.into()))
}

/// A count whose answer is known beforehand was surely meant as a test of the total.
fn is_worth_counting(
    pool: &Pool,
    successes: Faces,
    dice: &str,
    target: Faces,
) -> Result<(), Refusal> {
    let (sides, typed) = (pool.die.sides_showing(successes), target.as_typed());
    ensure!(
        sides > 0,
        "No single die of {dice} can score {target}. To test the total, write {dice} total {typed}."
    );
    ensure!(
        sides < pool.die.sides() || !target.is_roll_under() || pool.size.constant() == Some(1),
        "Every die of {dice} scores {target}. To test the total, write {dice} total {typed}."
    );
    Ok(())
}

fn no_arithmetic_follows(cursor: Cursor) -> Result<(), Refusal> {
    let is_operator = matches!(cursor.peek(), Some('+' | '-' | '*' | '/'));
    ensure!(
        !is_operator && (!sees_operand(cursor) || sees_ordinal(cursor)),
        "What follows {} can be read in two ways. To change each die, write it before the target, as in \
         10d6+1 4+. To change the count, use brackets, as in (10d6 4+)+1.",
        cursor.so_far()
    );
    Ok(())
}

pub fn step_named(word: &str) -> Option<Step> {
    let singular = word.strip_suffix('s').unwrap_or(word);
    Step::ALL.into_iter().find(|step| step.word() == singular)
}

/// `wound 4+`. With no target after it, the word is left to begin a label.
fn named_stage(cursor: &mut Cursor) -> Result<Option<Stage>, Refusal> {
    let mut ahead = *cursor;
    ahead.eat(",");
    ahead.eat_word("to");
    let word = ahead.word();
    let Some(step) = step_named(&word) else {
        return Ok(None);
    };
    ahead.eat(&word);
    ahead.eat_word("on");
    Ok(target(&mut ahead)?.map(|target| {
        *cursor = ahead;
        Stage { step, target }
    }))
}

/// `total 7+`.
pub fn total(cursor: &mut Cursor) -> Result<Option<Faces>, Refusal> {
    let mut ahead = *cursor;
    if !ahead.eat_word("total") {
        return Ok(None);
    }
    let pass = target(&mut ahead)?;
    ensure!(
        pass.is_some() || !ahead.sees_line_end(),
        "A target must follow {0}, as in {0} 7+.",
        ahead.so_far()
    );
    if pass.is_some() {
        *cursor = ahead;
    }
    Ok(pass)
}

/// `4+`, `t4`, `>=4`, `3-`, `tl3` or `<=3`.
fn target(cursor: &mut Cursor) -> Result<Option<Faces>, Refusal> {
    if let Some(compared) = comparison(cursor)? {
        return Ok(Some(compared));
    }
    let mut ahead = *cursor;
    let (is_over, is_under) = (ahead.eat_word("t"), ahead.eat_word("tl"));
    if sees_ordinal(ahead) {
        return Ok(None);
    }
    let Some(number) = number(&mut ahead)? else {
        return Ok(None);
    };
    let faces = if !is_under && (ahead.eat("+") || is_over) {
        Faces::at_least(number)
    } else if ahead.eat("-") || is_under {
        Faces::at_most(number)
    } else if pool::sees_die(ahead) {
        return Ok(None);
    } else {
        let (before, number_at) = (cursor.so_far(), cursor.at..ahead.at);
        refuse!(
            "The {number} after {before} needs a sign. Write {} for {number} or more, or {} for {number} or less.",
            cursor.amended(number_at.clone(), &format!(" {number}+")),
            cursor.amended(number_at, &format!(" {number}-"))
        )
    };
    *cursor = ahead;
    Ok(Some(faces))
}

/// `>=4` or `<=3`. Dice bots disagree on whether a bare `>` takes in its own number.
pub fn comparison(cursor: &mut Cursor) -> Result<Option<Faces>, Refusal> {
    let start = cursor.next_at();
    let signs = [">=", "≥", "<=", "≤", ">", "<"];
    let Some(sign) = signs.into_iter().find(|sign| cursor.eat(sign)) else {
        return Ok(None);
    };
    let is_negative = cursor.eat("-");
    let Some(number) = number(cursor)? else {
        refuse!("A number must follow {}.", cursor.so_far())
    };
    let number = if is_negative { -number } else { number };
    let (faces, beyond): (fn(i64) -> Faces, i64) = match sign {
        ">=" | "≥" => return Ok(Some(Faces::at_least(number))),
        "<=" | "≤" => return Ok(Some(Faces::at_most(number))),
        ">" => (Faces::at_least, number.saturating_add(1)),
        _ => (Faces::at_most, number.saturating_sub(1)),
    };
    let reading = |number| {
        let amended = cursor.amended(start..cursor.at, &format!("{sign}={number}"));
        format!("{amended} for {}", faces(number))
    };
    refuse!(
        "Dice bots read {sign}{number} in two ways. Write {}, or {}.",
        reading(number),
        reading(beyond)
    )
}

fn number(cursor: &mut Cursor) -> Result<Option<i64>, Refusal> {
    cursor.number().map(|number| number.try_into().map_err(|_| overflow())).transpose()
}
