//! Reading one stage of an attack, in either order: `wound 4+` or `4+ to wound`.

use super::cursor::Cursor;
use super::expr::sees_operand;
use super::{Result, rule_words, target};
use crate::dice::count::{Stage, Step};
use crate::dice::die::Faces;

/// The stages that the first release knew, each by its [`Step::word`] with or without an `s`.
pub const FIRST_STEPS: [Step; 7] =
    [Step::Hit, Step::Wound, Step::Kill, Step::Then, Step::Save, Step::Ward, Step::FeelNoPain];

const OTHER_NAMES: [(&str, Step); 7] = [
    ("hitting|bs|ws", Step::Hit),
    ("wounding|damaging", Step::Wound),
    ("killing", Step::Kill),
    ("saving throw|saving|saved|sv|armour saves|armour save|armor saves|armor save", Step::Save),
    ("invulnerable save|invulnerable|invuln save|invuln|invul|inv", Step::Invulnerable),
    ("ward save|ward saves", Step::Ward),
    ("feel no pain", Step::FeelNoPain),
];

/// `wound`, `wounding` or `to wound`.
fn step(cursor: &mut Cursor) -> Option<Step> {
    // Bolt Action's name for the roll to wound. Without `to`, the word is an amount of damage.
    if cursor.says("to damage") {
        return Some(Step::Wound);
    }
    let mut ahead = *cursor;
    ahead.eat_word("to");
    let other = OTHER_NAMES.into_iter().find(|(names, _)| ahead.says(names));
    let step = other.map(|(_, step)| step).or_else(|| {
        let word = ahead.word();
        let singular = word.strip_suffix('s').unwrap_or(&word);
        FIRST_STEPS.into_iter().find(|step| step.word() == singular && ahead.eat(&word))
    });
    cursor.commit(ahead, step)
}

pub fn sees_to_step(mut cursor: Cursor) -> bool {
    cursor.after("to").is_some() && step(&mut cursor).is_some()
}

pub fn sees_target(mut cursor: Cursor) -> bool {
    matches!(target::target(&mut cursor), Ok(Some(_)))
}

/// `wound 4+`. With no target after it, the word is left to begin a label.
pub fn name_first(cursor: &mut Cursor) -> Result<Option<Stage>> {
    let mut ahead = cursor.past_joiner();
    let is_damage = ahead.says("damage");
    let mut named = if is_damage { Some(Step::Wound) } else { step(&mut ahead) };
    if named.is_none() {
        // `then` joins two stages, and is also the name of one.
        ahead = *cursor;
        ahead.eat(",");
        named = step(&mut ahead);
    }
    let Some(step) = named else { return Ok(None) };
    if !ahead.says("of|at") && ahead.reads_words() {
        ahead.eat(":");
    }
    let mut past_list = ahead;
    let plural = target::listed(&mut past_list).filter(|listed| listed.is_plural);
    let target = match plural {
        _ if sees_target(ahead) => target::target(&mut ahead)?,
        Some(listed) => ahead.commit(past_list, Some(listed.as_target())),
        None if is_damage => None,
        None => {
            ahead.eat_word("on");
            target::target(&mut ahead)?
        }
    };
    let step = doubled_sign(&mut ahead).filter(|_| step.is_save()).unwrap_or(step);
    Ok(cursor.commit(ahead, target.map(|target| Stage::new(step, target))))
}

/// The name after a target. It is left for a label if it begins a phrase, as `save the guns` does.
pub fn name_after(cursor: &mut Cursor, is_first: bool) -> Option<Step> {
    let mut ahead = *cursor;
    let by_sign = doubled_sign(&mut ahead);
    let is_infinitive = ahead.after("to").is_some();
    let mut past_name = ahead;
    let named = step(&mut past_name).filter(|&step| {
        let is_name = rule_words::ends_clause(past_name) || (is_infinitive && !is_first);
        // `10d6 4+ save` counts the saves that are made, and says so in its label.
        let is_label = is_first && !is_infinitive && step.is_save() && past_name.sees_line_end();
        let is_repeated = step.is_save() && !sees_target(past_name);
        cursor.reads_words()
            && step != Step::Then
            && is_name
            && !is_label
            && (by_sign.is_none() || is_repeated)
    });
    cursor.commit(if named.is_some() { past_name } else { ahead }, by_sign.or(named))
}

/// What is left of `4++`, an invulnerable save, or of `5+++`, feel no pain, once `4+` is read.
fn doubled_sign(cursor: &mut Cursor) -> Option<Step> {
    let signs = [("++", Step::FeelNoPain), ("+", Step::Invulnerable)];
    let (after, step) =
        signs.into_iter().find_map(|(sign, step)| Some((cursor.past(sign)?, step)))?;
    let is_sum = sees_operand(after) && !after.is_after_space();
    let is_doubled = cursor.reads_words() && !cursor.is_after_space() && !is_sum;
    cursor.commit(after, is_doubled.then_some(step))
}

/// The stage that a rule names, as in `reroll wounds`. In `reroll wound 4+` it is the next stage.
pub fn step_without_target(cursor: &mut Cursor) -> Option<Step> {
    let mut ahead = *cursor;
    let step = step(&mut ahead).filter(|&step| step != Step::Then && cursor.reads_words())?;
    // In `reroll wounds on 1` the target says which faces are rerolled.
    let is_ones = |target: Faces| target.has(1) && !target.has(2);
    let names_ones = matches!(target::target(&mut ahead.clone()), Ok(Some(it)) if is_ones(it));
    cursor.commit(ahead, (names_ones || !has_bare_target(ahead)).then_some(step))
}

/// Whether a target comes next that has no name after it, or whose name has another target.
fn has_bare_target(mut cursor: Cursor) -> bool {
    let has_target = matches!(target::target(&mut cursor), Ok(Some(_)));
    has_target && (name_after(&mut cursor, false).is_none() || has_bare_target(cursor))
}

/// `-1 to hit`.
pub fn bonus(cursor: &mut Cursor) -> Option<(Step, i64)> {
    let mut ahead = cursor.past_joiner();
    let sign = if ahead.eat("-") { -1 } else { ahead.eat("+").then_some(1)? };
    let number = i64::try_from(ahead.number()?).ok()?;
    ahead.after("to")?;
    let step = step_without_target(&mut ahead)?;
    cursor.commit(ahead, Some((step, sign * number)))
}
