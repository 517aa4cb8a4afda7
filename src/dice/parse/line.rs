//! Reading one roll: its repeats, its dice, what they are compared with, and its label.

use super::cursor::Cursor;
use super::die::sees_die;
use super::expr::{counted, sees_operand};
use super::{Misreading, Result, label, note, rule_words, target};
use crate::dice::MOST_REPEATS;
use crate::dice::die::Faces;
use crate::dice::opposed::Opposition;
use crate::dice::syntax::{Expr, Line, Operator};
use crate::engine::{ensure, refuse};

pub const VERSUS: &str = "versus|vs|v|against";

pub fn line(cursor: &mut Cursor) -> Result<Line> {
    cursor.at = cursor.next_at();
    cursor.line_start = cursor.at;
    let repeats = repeats(cursor)?;
    let named_at = cursor.at;
    let mut name = note::leading(cursor);
    let mut start = cursor.at;
    let expr = counted(cursor, 0)?;
    let typed_dice = cursor.quote(start..cursor.at);
    if let Some(name) = name.as_ref().filter(|name| !label::is_plain(name, &expr)) {
        let moved = format!("{} # {name}", cursor.moved_to(start).rest_of_line());
        let misreading =
            Misreading::new(format!("“{name}” could be a rule, and rules go after the dice."));
        return Err(misreading.write(cursor.with_rest(named_at, &moved), "if it is a label"));
    }
    let pass = total(cursor)?;
    let mut against = if pass.is_none() { opposition(cursor, &expr)? } else { None };
    // A name before the dice is the first side's if the second has one, and otherwise a label.
    if let Some(Opposition { names: [first @ None, Some(_)], .. }) = &mut against {
        (*first, start) = (name.take(), named_at);
    }
    let mut typed = cursor.quote(start..cursor.at);
    if repeats > 1 && expr.pools().is_empty() && against.is_none() {
        refuse!("{} has no dice to repeat. To multiply, write {repeats}*{typed}.", cursor.so_far());
    }
    let second = against.as_ref().map(|against| &against.expr);
    ensure!(
        second.is_none_or(|second| second.words().is_empty())
            && (expr.words().is_empty()
                || (pass.is_none() && second.is_none() && only_adds_words(&expr))),
        "Dice with words on them are tallied, so they can only be added to other dice with words. \
         Roll the rest apart, after a semicolon."
    );

    let is_marked = label::sees_mark(*cursor);
    let mut label =
        label::label(cursor, second.filter(|_| expr.pools().is_empty()).unwrap_or(&expr))?;
    if let Some(Opposition { names: [Some(_), second @ None], .. }) = &mut against
        && !is_marked
    {
        (*second, typed) = (label.take(), cursor.quote(start..cursor.at));
    }
    let label =
        [name, label].into_iter().flatten().reduce(|name, label| format!("{name}, {label}"));
    Ok(Line { typed, typed_dice, repeats, expr, pass, against, label })
}

fn only_adds_words(expr: &Expr) -> bool {
    match expr {
        Expr::Pool(pool) => !pool.tally.is_empty() && pool.size.words().is_empty(),
        Expr::Noted(inner, _) => only_adds_words(inner),
        Expr::Binary(left, Operator::Add, right) => only_adds_words(left) && only_adds_words(right),
        _ => false,
    }
}

fn repeats(cursor: &mut Cursor) -> Result<i64> {
    let mut ahead = *cursor;
    let Some(times) = ahead.number() else {
        return Ok(1);
    };
    // A phone's × stands for either x or *, and only the spacing tells which.
    let is_cross = ahead.peek_as_typed() == Some('×') && !ahead.is_after_space() && ahead.eat("*");
    if !is_cross && !ahead.eat("x") {
        return Ok(1);
    }
    let has_size = ahead.sees_digit();
    if is_cross && !sees_die(ahead.past_number()) {
        return Ok(1);
    }
    let head = cursor.line_start..ahead.next_at();
    let or_repeated = |sum: String, purpose| {
        let repeated = format!("{times}x {}", if has_size { "" } else { "1" });
        Misreading::two_ways()
            .write(cursor.amended(head.clone(), &sum), purpose)
            .write(cursor.amended(head.clone(), &repeated), "for separate rolls")
    };
    if times != 1 && is_cross && !ahead.is_after_space() {
        return Err(or_repeated(format!("{times}*"), "to multiply"));
    }
    if times != 1 && !has_size && sees_die(ahead) {
        return Err(or_repeated(times.to_string(), "to add the dice up"));
    }
    ensure!(
        (1..=MOST_REPEATS.into()).contains(&times),
        "A roll is made at least once, and the limit is {MOST_REPEATS} repeats."
    );
    *cursor = ahead;
    Ok(times as i64)
}

/// `total 7+`, or a role-player's `vs DC 15`.
fn total(cursor: &mut Cursor) -> Result<Option<Faces>> {
    if cursor.sees_line_end() {
        return Ok(None);
    }
    let mut ahead = *cursor;
    eat_versus(&mut ahead);
    if ahead.says("dc|ac")
        && let Some(number) = target::bare_number(&mut ahead)
    {
        *cursor = ahead;
        return Ok(Some(Faces::at_least(number)));
    }
    ahead = *cursor;
    if !ahead.eat_word("total") && !ahead.says("totalling|totaling|sum") {
        return Ok(None);
    }
    ahead.says("of");
    let pass = target::target(&mut ahead)?;
    ensure!(
        pass.is_some() || !cursor.past("total").is_some_and(Cursor::sees_line_end),
        "A target must follow the word total, as in 2d6 total 7+."
    );
    Ok(cursor.commit(ahead, pass))
}

pub fn eat_versus(cursor: &mut Cursor) -> bool {
    let found = cursor.says(VERSUS);
    if found {
        cursor.eat(".");
    }
    found
}

/// `vs d6+2`, `vs 8` or `Knights vs d6+2`.
fn opposition(cursor: &mut Cursor, first: &Expr) -> Result<Option<Opposition>> {
    let (mut ahead, mut versus_at) = (*cursor, cursor.at);
    while !eat_versus(&mut ahead) {
        if ahead.sees_line_end() || label::sees_mark(ahead) || !ahead.is_after_space() {
            return Ok(None);
        }
        ahead.skip_piece();
        versus_at = ahead.at;
    }
    let first_name = Some(cursor.quote(cursor.at..versus_at)).filter(|name| !name.is_empty());
    let second_name = note::leading(&mut ahead);
    if !sees_operand(ahead.past("-").unwrap_or(ahead)) || target::sees_ordinal(ahead) {
        return Ok(None);
    }
    let expr = match counted(&mut ahead, 0) {
        Ok(expr) => expr,
        // `vs 1/95th` may yet be a label.
        Err(_) if !ahead.moved_to(versus_at).rest_of_line().contains(['d', 'D']) => {
            return Ok(None);
        }
        Err(misreading) => return Err(misreading),
    };
    // `fire vs 2`, `vs 2 Para` and `vs 3 tanks` are left for the label's reader to judge.
    let is_number = expr.pools().is_empty();
    let is_doubtful = is_number
        && (first_name.is_some() || first.pools().is_empty() || !rule_words::ends_number(ahead));
    let names = [first_name, second_name];
    let is_clear = !is_doubtful && names.iter().flatten().all(|name| label::is_plain(name, first));
    Ok(cursor.commit(ahead, is_clear.then_some(Opposition { expr, names })))
}
