//! Reading dice, and the rerolls, explosions and keeps that follow them.

use super::cursor::Cursor;
use super::die::{self, sees_die};
use super::expr::sees_operand;
use super::{Misreading, Result, keep, reroll, rule_words, target};
use crate::dice::MOST_DICE;
use crate::dice::die::{Die, Faces};
use crate::dice::syntax::{Explode, Expr, Pool, Reroll, too_many_dice};
use crate::engine::{ensure, refuse};

/// The letters that may follow dice.
pub const MODIFIERS: [&str; 14] =
    ["d", "k", "t", "e", "r", "tl", "ie", "ir", "rr", "ro", "dh", "dl", "kl", "kh"];

pub fn sees_pool(mut cursor: Cursor) -> bool {
    sees_die(cursor) || die::named(&mut cursor).is_some()
}

/// Whether the next word is this one, alone or run together with a modifier, as in `4dFkh2`.
pub fn begins_word(cursor: Cursor, start: &str) -> bool {
    let Some(after) = cursor.past(start) else { return false };
    let rest = after.word();
    let has_number = after.past(&rest).is_some_and(Cursor::sees_digit);
    cursor.word() == start || (MODIFIERS.contains(&rest.as_str()) && has_number)
}

pub fn pool(cursor: &mut Cursor, size: Expr) -> Result<Pool> {
    match size.constant() {
        Some(..0) => refuse!("{} is a negative number of dice.", cursor.so_far()),
        Some(size) if size > MOST_DICE => return Err(too_many_dice().into()),
        _ => {}
    }
    let die = die::die(cursor)?;
    let tally = die.names();
    let mut pool =
        Pool { size, die, reroll: None, explode: None, keeps: Vec::new(), count: None, tally };
    while modifier(cursor, &mut pool)? {}
    has_an_end(*cursor, &pool)?;
    Ok(pool)
}

/// `d20+5 with advantage`: words, unlike letters, may come after a bonus, if there is one pool.
pub fn modifiers_after_sum(cursor: &mut Cursor, sum: &mut Expr) -> Result<()> {
    let mut read = Ok(());
    if cursor.reads_words() && sum.pools().len() == 1 {
        sum.visit_mut(&mut |term| {
            if let Expr::Pool(pool) = term {
                read = worded_modifiers(cursor, pool);
            }
        });
    }
    read
}

fn worded_modifiers(cursor: &mut Cursor, pool: &mut Pool) -> Result<()> {
    while !MODIFIERS.contains(&cursor.word().as_str())
        && cursor.peek() != Some('!')
        && modifier(cursor, pool)?
    {}
    has_an_end(*cursor, pool)
}

/// Reads one modifier, if one comes next.
fn modifier(cursor: &mut Cursor, pool: &mut Pool) -> Result<bool> {
    if cursor.sees_line_end() {
        return Ok(false);
    }
    if let Some(asked) = reroll::reroll(cursor, &pool.die)? {
        let reroll = asked.resolved(None, &pool.die)?;
        set_reroll(*cursor, &mut pool.reroll, reroll)?;
    } else if !explode_or_keep(cursor, pool)? {
        return Ok(false);
    }
    ensure!(
        !pool.die.has_words(),
        "Dice with words on them are only tallied: they cannot be kept, rerolled or exploded."
    );
    Ok(true)
}

pub fn set_reroll(cursor: Cursor, slot: &mut Option<Reroll>, reroll: Reroll) -> Result<()> {
    ensure!(
        slot.replace(reroll).is_none(),
        "{} has two rerolls, and dice take one. r2 rerolls both 1s and 2s.",
        cursor.so_far()
    );
    Ok(())
}

pub fn explode_or_keep(cursor: &mut Cursor, pool: &mut Pool) -> Result<bool> {
    let Some(explode) = explode(cursor, &pool.die)? else {
        return keep::keep(cursor, pool);
    };
    ensure!(
        pool.explode.replace(explode).is_none(),
        "{} explodes twice. One ! is enough: 3d6! goes on exploding.",
        cursor.so_far()
    );
    Ok(true)
}

pub fn has_an_end(cursor: Cursor, pool: &Pool) -> Result<()> {
    let Some(explode) = pool.explode.filter(|explode| explode.endless) else { return Ok(()) };
    let quiet = explode.faces.failures();
    let gone = pool.reroll.filter(|reroll| reroll.until_gone);
    let quiet_but_gone = gone.map_or(0, |gone| quiet.shared_on(gone.faces, &pool.die));
    ensure!(
        pool.die.sides_showing(quiet) > quiet_but_gone,
        "{} would never end: every face explodes.",
        cursor.so_far()
    );
    Ok(())
}

fn explode(cursor: &mut Cursor, die: &Die) -> Result<Option<Explode>> {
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
        return exploding_in_words(*cursor, die).map_or(Ok(None), Err);
    };
    let faces = Faces::at_least(lowest.unwrap_or_else(|| die.highest()));
    ensure!(
        die.sides_showing(faces) > 0,
        "{} never explodes: no face is {faces}.",
        cursor.so_far()
    );
    Ok(Some(Explode { faces, endless }))
}

/// "Exploding 6s" is one more die in some games, dice without end in others, and a hit in 40k.
fn exploding_in_words(cursor: Cursor, die: &Die) -> Option<Misreading> {
    let mut ahead = cursor.past_joiner();
    let before = target::listed(&mut ahead).filter(|listed| listed.is_plural);
    ahead = ahead.after("exploding|explodes|explode")?;
    ahead.says("on");
    let listed = before.or_else(|| target::listed(&mut ahead));
    if listed.is_none() && !rule_words::ends_clause(ahead) {
        return None;
    }
    ahead.eat("+");
    let lowest = listed.map_or(die.highest(), |listed| listed.low);
    let instead = |rule: String| cursor.amended(cursor.at..ahead.at, &rule);
    let misreading = Misreading::new("Games explode dice in different ways.")
        .write(instead(format!(" ie{lowest}")), "for more dice without end")
        .write(instead(format!(" e{lowest}")), "for one more die");
    Some(misreading.write(instead(format!(" {lowest}s count double")), "for an extra hit"))
}

/// A modifier's number. In `3d6e 4+` the 4 is not one, but a target.
pub fn argument(cursor: &mut Cursor) -> Result<Option<i64>> {
    let after = cursor.past_number();
    let past_sign = after.past("+").or(after.past("-"));
    let is_target = cursor.is_after_space() && past_sign.is_some_and(|after| !sees_operand(after));
    if is_target { Ok(None) } else { target::number(cursor) }
}

pub fn required(cursor: &mut Cursor) -> Result<i64> {
    argument(cursor)?.ok_or_else(|| {
        let misreading = Misreading::new(format!("A number must follow {}.", cursor.so_far()));
        // `2d6 D Company` is not a drop that lacks its number.
        let is_label = !cursor.word().is_empty();
        if is_label { misreading } else { misreading.did_you_mean(cursor.inserted("1")) }
    })
}
