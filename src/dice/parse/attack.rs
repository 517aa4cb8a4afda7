//! Reading a count of dice: its stages in order, and the abilities among them.

use super::ability::{Ability, ability};
use super::cursor::Cursor;
use super::expr::sees_operand;
use super::{Misreading, Result, assemble, note, pool, rule_words, stage, target};
use crate::dice::count::{Stage, Step};
use crate::dice::die::Faces;
use crate::dice::syntax::{Expr, Pool};
use crate::engine::ensure;

#[derive(Clone)]
pub struct Attack {
    pub pool: Pool,
    pub stages: Vec<Stage>,
    /// Each with the place of the stage that it follows.
    pub abilities: Vec<(usize, Ability)>,
    /// Whether the first stage was given a name.
    pub is_named: bool,
}

/// Turns a sum into a count, if a target follows it.
pub fn attack(cursor: &mut Cursor, sum: Expr, depth: usize) -> Result<Expr> {
    let start = *cursor;
    let named = stage::name_first(cursor)?;
    let is_bare = named.is_none();
    let bare = if is_bare { first_target(cursor, &sum)? } else { None };
    let Some(first) = named.or(bare.map(|target| Stage::new(Step::Hit, target))) else {
        return Ok(sum);
    };
    let (target, target_end) = (first.target, cursor.at);
    let as_total = || start.amended(start.at..target_end, &format!(" total {}", target.as_typed()));
    let Some((pool, bonus)) = sum.pool_and_bonus() else {
        let reason = format!(
            "{} can be read in two ways. To count dice, put each kind in its own brackets, as in (2d6 4+)+(2d8 4+).",
            cursor.so_far()
        );
        return Err(Misreading::new(reason).write(as_total(), "to test the total"));
    };
    ensure!(pool.tally.is_empty(), "Dice with words on them are tallied, and take no target.");

    let stages = vec![Stage { bonus, ..first }];
    let mut attack =
        Attack { pool: pool.clone(), stages, abilities: Vec::new(), is_named: !is_bare };
    if is_bare { attack.after_bare_target(cursor, depth) } else { attack.rest(cursor, depth) }?;
    let is_lone = attack.stages.len() == 1 && cursor.at == target_end;
    no_arithmetic_follows(*cursor)?;
    let pool = assemble::assemble(attack, *cursor)?;
    pool::has_an_end(*cursor, &pool)?;

    if let Some(reason) = foregone(&pool, &start.so_far()) {
        return Err(Misreading::new(reason).write(as_total(), "to test the total"));
    }
    // Two dice "needing 6" are as often a test of their total.
    let is_unsigned =
        start.quote(start.at..target_end).ends_with(|last: char| last.is_ascii_digit());
    let is_needed = is_unsigned && start.past_joiner().after(target::NEEDING).is_some();
    if is_lone && is_needed && pool.size.constant() == Some(2) {
        let counting = start.amended(start.at..target_end, &format!(" {}", target.as_typed()));
        return Err(Misreading::two_ways()
            .write(as_total(), "to test the total")
            .write(counting, "to count dice"));
    }
    Ok(Expr::Pool(pool.into()))
}

/// `10d6 6s` and `10d6 5 or 6` need no sign, since no face is higher.
fn first_target(cursor: &mut Cursor, sum: &Expr) -> Result<Option<Faces>> {
    let mut ahead = *cursor;
    let highest = sum.pool_and_bonus().map(|(pool, _)| pool.die.highest());
    if let Some(listed) = target::listed(&mut ahead)
        && Some(listed.high) == highest
        && (listed.is_plural || listed.low < listed.high)
        && !matches!(ahead.peek(), Some('+' | '-'))
        && rule_words::ends_clause(ahead)
    {
        *cursor = ahead;
        return Ok(Some(Faces::at_least(listed.low)));
    }
    target::target(cursor)
}

impl Attack {
    /// The name after a first target is its own in `3+ to hit 4+ to wound`, but the second
    /// target's in `3+ wound 4+`. Only one reading leaves no target without a name.
    fn after_bare_target(&mut self, cursor: &mut Cursor, depth: usize) -> Result<()> {
        let (mut ahead, mut named) = (*cursor, self.clone());
        let Some(step) = stage::name_after(&mut ahead, true) else {
            return self.rest(cursor, depth);
        };
        let may_be_the_seconds = stage::sees_target(ahead);
        let is_to_hit = cursor.after("to hit").is_some();
        (named.stages[0].step, named.is_named) = (step, true);
        let read = named.rest(&mut ahead, depth);
        if read.is_err() && may_be_the_seconds && stage::sees_target(ahead) && !is_to_hit {
            self.rest(cursor, depth)?;
            return if step == Step::Hit && self.stages.len() > 2 { read } else { Ok(()) };
        }
        (*self, *cursor) = (named, ahead);
        read
    }

    /// Reads stages and abilities for as long as they come.
    fn rest(&mut self, cursor: &mut Cursor, depth: usize) -> Result<()> {
        while !cursor.sees_line_end() {
            if let Some(ability) = ability(cursor, &self.pool.die, depth)? {
                self.abilities.push((self.stages.len() - 1, ability));
            } else if self.stages.len() == 1 && pool::explode_or_keep(cursor, &mut self.pool)? {
                continue;
            } else if let Some(stage) = next_stage(cursor)? {
                self.stages.push(stage);
            } else {
                break;
            }
        }
        Ok(())
    }
}

/// On a target with no name, the cursor is left before it.
fn next_stage(cursor: &mut Cursor) -> Result<Option<Stage>> {
    let mut ahead = cursor.past_joiner();
    let target =
        if cursor.reads_words() { target::target(&mut ahead).ok().flatten() } else { None };
    let mut past_name = ahead;
    let named = target.zip(stage::name_after(&mut past_name, false));
    let is_then = cursor.past(",").unwrap_or(*cursor).after("then").is_some();
    let owns_name = !is_then || !stage::sees_target(past_name) || stage::sees_to_step(ahead);
    if let Some((target, step)) = cursor.commit(past_name, named.filter(|_| owns_name)) {
        return Ok(Some(Stage::new(step, target)));
    }
    let stage = stage::name_first(cursor)?;
    ensure!(
        stage.is_some() || target.is_none(),
        "“{}” after {} is a target for no stage. Name each, as in 10d6 hit 3+ wound 4+ save 5+.",
        cursor.quote(cursor.past_joiner().at..ahead.at),
        cursor.so_far()
    );
    Ok(stage)
}

/// A count whose answer is known beforehand was surely meant as a test of the total.
fn foregone(pool: &Pool, dice: &str) -> Option<String> {
    let first = pool.count.as_ref()?.stages.first().filter(|first| !first.step.is_save())?;
    let (sides, target) = (pool.die.sides_showing(first.successes()), first.target);
    if sides == 0 {
        return Some(format!("No single die of {dice} can score {target}."));
    }
    let is_certain = sides == pool.die.sides() && target.is_roll_under();
    (is_certain && pool.size.constant() != Some(1))
        .then(|| format!("Every die of {dice} scores {target}."))
}

fn no_arithmetic_follows(cursor: Cursor) -> Result<()> {
    // A datasheet's `D2` is 2 damage, and its `D3` may be either.
    if let Some(mut after) = cursor.past("d")
        && let Some(number) = after.number()
    {
        let damage = |each: String| cursor.amended(cursor.at..after.at, &format!(" damage {each}"));
        return Err(Misreading::new(format!("“{}” can be read in two ways.", cursor.next_piece()))
            .write(damage(number.to_string()), format!("for {number} damage"))
            .write(damage(format!("d{number}")), "to roll the damage"));
    }
    let is_operator = matches!(cursor.peek(), Some('+' | '-' | '*' | '/'));
    let is_words = target::sees_ordinal(cursor)
        || cursor.past_number().eat_plural()
        || note::bracketed(&mut cursor.clone()).is_some();
    ensure!(
        !is_operator && (!sees_operand(cursor) || is_words),
        "What follows {} can be read in two ways. To change each die, write it before the target, as in \
         10d6+1 4+. To change the count, use brackets, as in (10d6 4+)+1.",
        cursor.so_far()
    );
    Ok(())
}
