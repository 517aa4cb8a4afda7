//! Reading arithmetic.

use super::cursor::Cursor;
use super::die::sees_die;
use super::{EXAMPLES, Misreading, Result, ability, attack, guess, note, pool, rule_words, tally};
use crate::dice::MOST_BRACKETS;
use crate::dice::syntax::{Expr, Operator, overflow, too_many_dice};
use crate::engine::ensure;

/// Each operator's sign, and its words.
type Operators = [(&'static str, &'static str, Operator); 2];
const SUM: Operators = [("+", "plus", Operator::Add), ("-", "minus", Operator::Subtract)];
const PRODUCT: Operators =
    [("*", "times", Operator::Multiply), ("/", "divided by", Operator::Divide)];

pub fn counted(cursor: &mut Cursor, depth: usize) -> Result<Expr> {
    let mut sum = sum(cursor, depth, |_| false)?;
    // `6 4d6` and a bare `7 4+` have no dice to count, and the label's reader explains them.
    if cursor.sees_line_end() || sum.pools().is_empty() {
        return Ok(sum);
    }
    rounding(cursor, &mut sum);
    pool::modifiers_after_sum(cursor, &mut sum)?;
    if tally::tally(cursor, &mut sum)? {
        return Ok(sum);
    }
    attack::attack(cursor, sum, depth)
}

/// The `d6+1` of `damage d6+1`. In `damage 2 -1 to hit` it is only the 2.
pub fn amount(cursor: &mut Cursor, depth: usize) -> Result<Expr> {
    sum(cursor, depth, |mut ahead| {
        ahead.is_after_space() && ability::modifier(&mut ahead).is_some()
    })
}

fn sum(cursor: &mut Cursor, depth: usize, stops: fn(Cursor) -> bool) -> Result<Expr> {
    let mut sum = product(cursor, depth)?;
    while !stops(*cursor)
        && let Some(operator) = operator(cursor, SUM)
    {
        sum = Expr::Binary(sum.into(), operator, product(cursor, depth)?.into());
    }
    Ok(sum)
}

fn product(cursor: &mut Cursor, depth: usize) -> Result<Expr> {
    let mut product = operand(cursor, depth)?;
    while let Some(operator) = operator(cursor, PRODUCT) {
        product = Expr::Binary(product.into(), operator, operand(cursor, depth)?.into());
    }
    Ok(product)
}

fn operator(cursor: &mut Cursor, operators: Operators) -> Option<Operator> {
    operators.into_iter().find_map(|(sign, words, operator)| {
        let spelled = cursor.after(words).filter(|&after| {
            let past_number = after.past_number();
            sees_die(past_number) || (after.sees_digit() && rule_words::ends_number(past_number))
        });
        *cursor = cursor.past(sign).or(spelled)?;
        Some(operator)
    })
}

/// `round up`, for every division in the sum.
fn rounding(cursor: &mut Cursor, sum: &mut Expr) {
    let mut ahead = *cursor;
    let is_bracketed = ahead.eat("(");
    ahead = ahead.past_joiner();
    if !ahead.says("round|rounded|rounding") {
        return;
    }
    let is_up = ahead.says("up");
    if !(is_up || ahead.says("down")) || (is_bracketed && !ahead.eat(")")) {
        return;
    }
    sum.visit_mut(&mut |term| {
        if let Expr::Binary(_, operator @ Operator::Divide, _) = term {
            *operator = if is_up { Operator::DivideUp } else { Operator::Divide };
            *cursor = ahead;
        }
    });
}

fn operand(cursor: &mut Cursor, depth: usize) -> Result<Expr> {
    let negated = cursor.eat("-");
    let size = if let Some(number) = cursor.number() {
        let too_large = if sees_die(*cursor) { too_many_dice } else { overflow };
        Expr::Number(number.try_into().map_err(|_| too_large())?)
    } else if cursor.eat("(") {
        bracketed(cursor, depth + 1)?
    } else if pool::sees_pool(*cursor) {
        Expr::Number(1)
    } else {
        return Err(no_operand(*cursor));
    };
    // In `d6+1 artillery` the word is a label, and not a die that the 1 counts.
    let is_pool =
        sees_die(*cursor) || (pool::sees_pool(*cursor) && !follows_numbered_dice(*cursor));
    let operand = if is_pool { Expr::Pool(pool::pool(cursor, size)?.into()) } else { size };
    let operand = note::trailing(cursor, operand);
    Ok(if negated { Expr::Negated(operand.into()) } else { operand })
}

fn follows_numbered_dice(cursor: Cursor) -> bool {
    let is_stock = cursor.after("scatter|artillery").is_some();
    is_stock && (cursor.line_start..cursor.at).any(|at| sees_die(cursor.moved_to(at)))
}

fn bracketed(cursor: &mut Cursor, depth: usize) -> Result<Expr> {
    ensure!(
        depth <= MOST_BRACKETS,
        "That is nested too deeply: the limit is {MOST_BRACKETS} levels of brackets."
    );
    let inner = counted(cursor, depth)?;
    if cursor.eat(")") {
        return Ok(Expr::Bracketed(inner.into()));
    }
    let (piece, so_far) = (cursor.next_piece(), cursor.so_far());
    ensure!(
        cursor.sees_line_end(),
        "I cannot read “{piece}” after {so_far}, where the bracket should close."
    );
    Err(Misreading::new("A bracket is never closed.").did_you_mean(cursor.inserted(")")))
}

pub fn sees_operand(cursor: Cursor) -> bool {
    cursor.sees_digit() || cursor.peek() == Some('(') || sees_die(cursor)
}

fn no_operand(cursor: Cursor) -> Misreading {
    let (so_far, piece) = (cursor.so_far(), cursor.next_piece());
    match (so_far.is_empty(), piece.is_empty()) {
        (true, _) => {
            let reason = format!("I cannot read “{piece}”: a roll begins with its dice.");
            match guess::dice_first(cursor) {
                Some(moved) => Misreading::new(reason).did_you_mean(moved),
                None => Misreading::new(format!("{reason} {EXAMPLES}")),
            }
        }
        (false, true) => Misreading::new(format!(
            "A number or dice must follow {so_far}. A sum is written 2d6+4, and a count of dice of 4 or more 2d6 4+."
        )),
        (false, false) => Misreading::new(format!(
            "I cannot read “{piece}” after {so_far}, where a number or dice should be. A label goes after a #."
        )),
    }
}
