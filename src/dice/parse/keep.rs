//! Reading which dice are kept: `kh3`, `best 2`, `discard the lowest`, `with advantage`.

use super::cursor::Cursor;
use super::pool::{argument, required};
use super::{Misreading, Result, rule_words};
use crate::dice::MOST_DICE;
use crate::dice::syntax::{Expr, Keep, Pool};
use crate::engine::ensure;

pub const KEEPING: &str = "keep|keeping|take|taking|pick|picking|choose|choosing|use|using";
pub const DROPPING: &str = "drop|dropping|discard|discarding|remove|removing|ignore|ignoring";
pub const HIGHEST: &str = "highest|higher|high|best|better|top|largest|biggest";
pub const LOWEST: &str = "lowest|lower|low|worst|worse|bottom|smallest";

type Kept = (fn(usize) -> Keep, i64);

/// Reads one keep or drop into the pool, if one comes next.
pub fn keep(cursor: &mut Cursor, pool: &mut Pool) -> Result<bool> {
    let kept = in_letters(cursor)?
        .or_else(|| in_words(cursor, pool.keeps.last()))
        .or_else(|| advantage(cursor, pool));
    let Some((keep, dice)) = kept else { return Ok(false) };
    let dice = dice.min(MOST_DICE + 1) as usize;
    if let Some(size) = pool.size.constant() {
        let left = pool.kept_ranks(size as usize).len();
        ensure!(
            dice <= left,
            "{} keeps or drops more dice than the {left} that it has.",
            cursor.so_far()
        );
    }
    pool.keeps.push(keep(dice));
    Ok(true)
}

fn in_letters(cursor: &mut Cursor) -> Result<Option<Kept>> {
    /// Nobody drops three dice as often as they add a d3.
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
    if word == "d" && before.is_after_space() && dice >= SMALLEST_DIE {
        let instead = |modifier: String| cursor.amended(before.at..cursor.at, &modifier);
        return Err(Misreading::two_ways()
            .write(instead(format!("+d{dice}")), "to add a die")
            .write(instead(format!("dl{dice}")), format!("to drop the lowest {dice}")));
    }
    Ok(Some((keep, dice)))
}

fn in_words(cursor: &mut Cursor, earlier: Option<&Keep>) -> Option<Kept> {
    let number = |ahead: &mut Cursor| {
        let mut past = *ahead;
        let number = argument(&mut past).ok()?.or_else(|| past.number_word())?;
        // `drop 1s` names a face, and `top 3rd` nothing at all.
        ahead.commit(past, (past.is_after_space() || past.word().is_empty()).then_some(number))
    };
    let mut ahead = cursor.past_joiner();
    let (keeps, mut drops) = (ahead.says(KEEPING), ahead.says(DROPPING));
    // In `drop highest and lowest` one verb serves both. `keep highest and lowest` cannot be rolled.
    if !keeps && !drops && earlier.is_some() {
        drops = matches!(earlier, Some(Keep::DropHighest(_) | Keep::DropLowest(_)));
        cursor.after("and").filter(|_| drops)?;
    }
    ahead.says("the");
    let dice = if keeps || drops { number(&mut ahead) } else { None };
    let (is_high, is_low) = (ahead.says(HIGHEST), ahead.says(LOWEST));
    let dice = dice.or_else(|| number(&mut ahead));
    let has_noun = ahead.says("dice|die|rolls|roll|results|result");
    let starts = |words| cursor.past_joiner().after(words).is_some();
    let (stands_alone, ends) =
        (has_noun || rule_words::ends_number(ahead), rule_words::ends_clause(ahead));
    let is_clear = match (keeps || drops, is_high || is_low, dice) {
        (true, true, Some(_)) => true,
        // `take the high ground` is a label.
        (true, true, None) if cursor.after("take the high|take the low").is_some() => has_noun,
        (true, true, None) => stands_alone,
        (false, true, Some(_)) => stands_alone || ahead.sees_capital(),
        (false, true, None) => starts("highest|lowest") && ends,
        (true, false, Some(_)) => starts("keep|keeping|drop|dropping") && ends,
        _ => false,
    };
    let keep: fn(usize) -> Keep = match (drops, is_high, is_low) {
        (_, true, true) => return None,
        (true, true, _) => Keep::DropHighest,
        (true, false, _) => Keep::DropLowest,
        (false, _, true) => Keep::Lowest,
        (false, _, false) => Keep::Highest,
    };
    cursor.commit(ahead, is_clear.then_some((keep, dice.unwrap_or(1))))
}

/// Rolls a second die beside a lone one, and keeps one of the two.
fn advantage(cursor: &mut Cursor, pool: &mut Pool) -> Option<Kept> {
    let mut ahead = cursor.past_joiner();
    ahead.says("at");
    let is_high = ahead.says("advantage|adv");
    let is_named = is_high || ahead.says("disadvantage|disadv|dis");
    let is_one_die = matches!(pool.size, Expr::Number(1))
        || (pool.size == Expr::Number(2) && pool.die.sides() == 20);
    let is_rule = is_named && (pool.die.sides() == 20 || rule_words::ends_clause(ahead));
    if !(is_rule && is_one_die && pool.keeps.is_empty()) {
        return None;
    }
    (*cursor, pool.size) = (ahead, Expr::Number(2));
    Some((if is_high { Keep::Highest } else { Keep::Lowest }, 1))
}
