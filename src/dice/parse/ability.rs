//! Reading the rules that change an attack: `ap-1`, `sustained 1`, `lethal hits`, `damage d3`.

use super::cursor::Cursor;
use super::expr::{amount, sees_operand};
use super::{Misreading, Result, reroll, rule_words, stage, target};
use crate::dice::count::Step;
use crate::dice::die::{Die, Faces};
use crate::dice::syntax::Expr;

const DAMAGE: &str = "damage|dmg|dam";
const PIERCING: &str = "ap|rend";

#[derive(Clone)]
pub enum Ability {
    Reroll(reroll::Asked),
    Bonus(Step, i64),
    /// What it takes from each die of the save.
    Piercing(i64),
    Sustained(Expr),
    Lethal,
    TwinLinked,
    Devastating,
    /// The faces that are sustained or lethal, if not just the highest.
    Critical(Faces),
    /// `6s count double`: these faces, and how many successes each adds.
    Extra(Faces, i64),
    Damage(Expr),
}

pub fn ability(cursor: &mut Cursor, die: &Die, depth: usize) -> Result<Option<Ability>> {
    if let Some(asked) = reroll::reroll(cursor, die)? {
        return Ok(Some(Ability::Reroll(asked)));
    }
    if !cursor.reads_words() {
        return Ok(None);
    }
    for read in [modifier, extra, critical, keyword] {
        let mut ahead = cursor.past_joiner();
        if let Some(ability) = read(&mut ahead) {
            return Ok(cursor.commit(ahead, Some(ability)));
        }
    }
    let mut ahead = cursor.past_joiner();
    let ability = with_amount(&mut ahead, depth)?;
    Ok(cursor.commit(ahead, ability))
}

/// `-1 to hit`, `ap-1` or `-1 rend`. Piercing worsens the save with a sign or without.
pub fn modifier(cursor: &mut Cursor) -> Option<Ability> {
    if let Some((step, bonus)) = stage::bonus(cursor) {
        return Some(Ability::Bonus(step, bonus));
    }
    let is_named = cursor.says(PIERCING);
    cursor.eat(":");
    cursor.eat("-");
    let number = cursor.number()?.try_into().ok()?;
    let is_whole =
        cursor.is_after_space() || matches!(cursor.peek(), None | Some(',' | ';' | ')' | '#'));
    (if is_named { is_whole } else { cursor.says(PIERCING) }).then_some(Ability::Piercing(number))
}

/// `6s count double`, `sixes count as 2 hits`.
fn extra(cursor: &mut Cursor) -> Option<Ability> {
    cursor.says("each|natural");
    let faces = target::listed(cursor)?.faces();
    cursor.says("to hit");
    if !cursor.says("count as|counts as|counting as|count for|count|counts|counting|are worth|are|is|scores|score") {
        return None;
    }
    let worth = if cursor.says("double|doubled|twice") {
        2
    } else if cursor.says("triple|treble") {
        3
    } else {
        target::number(cursor).ok().flatten().or_else(|| cursor.number_word())?
    };
    if !stage::sees_target(cursor.after("hits|wounds").unwrap_or(*cursor)) {
        cursor.says("hits|successes|wounds");
    }
    (worth > 1 && cursor.after("extra|more|additional").is_none())
        .then_some(Ability::Extra(faces, worth - 1))
}

/// `crits on 5+`.
fn critical(cursor: &mut Cursor) -> Option<Ability> {
    *cursor = cursor.after("critical hits|criticals|critical|critting|crits|crit")?;
    target::target(cursor).ok()?.map(Ability::Critical)
}

fn keyword(cursor: &mut Cursor) -> Option<Ability> {
    if cursor.says("twin linked|twinlinked") {
        return Some(Ability::TwinLinked);
    }
    let is_lethal = cursor.says("lethal|lethals");
    if !is_lethal && !cursor.says("devastating|dev") {
        return None;
    }
    let is_whole =
        cursor.says(if is_lethal { "hits" } else { "wounds" }) || rule_words::ends_clause(*cursor);
    is_whole.then_some(if is_lethal { Ability::Lethal } else { Ability::Devastating })
}

/// `sustained 1`, `damage d3` or `d3 damage`.
fn with_amount(cursor: &mut Cursor, depth: usize) -> Result<Option<Ability>> {
    let has_amount = |cursor: Cursor| {
        let mut past_target = cursor;
        let is_target = matches!(target::signed(&mut past_target), Ok(Some(_)))
            && (past_target.is_after_space() || !sees_operand(past_target));
        sees_operand(cursor) && !is_target && !target::sees_ordinal(cursor)
    };
    if cursor.says("sustained hits|sustained|sus") {
        if has_amount(*cursor) {
            return Ok(Some(Ability::Sustained(amount(cursor, depth)?)));
        }
        let bare = Misreading::new("Sustained hits need their number.")
            .did_you_mean(cursor.inserted(" 1"));
        return if rule_words::ends_clause(*cursor) { Err(bare) } else { Ok(None) };
    }
    let is_named = cursor.says(DAMAGE);
    cursor.eat(":");
    if !has_amount(*cursor) {
        return Ok(None);
    }
    let each = match amount(cursor, depth) {
        Err(misreading) if is_named => return Err(misreading),
        Ok(each) if is_named || cursor.says(DAMAGE) => each,
        _ => return Ok(None),
    };
    cursor.says("each");
    Ok(Some(Ability::Damage(each)))
}
