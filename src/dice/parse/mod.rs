//! Reading notation. Whatever could be read in two ways is refused, with both.
//!
//! ```text
//! notation = line (";" line)*
//! line     = [number "x"] counted ["total" target] [label]
//! counted  = sum [stage]*
//! sum      = product (("+" | "-") product)*
//! product  = operand (("*" | "/") operand)*
//! operand  = "-" operand | size | [size] "d" die modifier*
//! size     = number | "(" counted ")"
//! ```

mod count;
mod cursor;
mod label;
mod pool;

use std::str::FromStr;

use self::cursor::Cursor;
use super::die::Die;
use super::syntax::{Expr, Line, Notation, Operator, overflow, too_many_dice};
use super::{MOST_BRACKETS, MOST_CHARACTERS, MOST_DICE, MOST_REPEATS};
use crate::engine::{Refusal, ensure, refuse};

const EXAMPLES: &str = "Try 2d6+3, 10d6 4+ or 2d6 total 7+.";

impl FromStr for Notation {
    type Err = Refusal;

    fn from_str(typed: &str) -> Result<Self, Refusal> {
        let typed: Vec<char> = typed.trim().chars().take(MOST_CHARACTERS + 1).collect();
        ensure!(
            typed.len() <= MOST_CHARACTERS,
            "That is too long: the limit is {MOST_CHARACTERS} characters."
        );
        let mut cursor = Cursor::new(&typed);
        let mut lines = Vec::new();
        while cursor.peek().is_some() {
            if !cursor.eat(";") {
                lines.push(line(&mut cursor)?);
            }
        }
        ensure!(!lines.is_empty(), "There is nothing to roll. {EXAMPLES}");
        within_limits(&lines)?;
        Ok(Self { lines })
    }
}

fn within_limits(lines: &[Line]) -> Result<(), Refusal> {
    ensure!(
        lines.iter().map(|line| line.repeats).sum::<i64>() <= MOST_REPEATS,
        "That is too many rolls: the limit is {MOST_REPEATS} repeats in all."
    );
    let known_dice = |line: &Line| {
        let pools = line.expr.pools();
        line.repeats * pools.iter().filter_map(|pool| pool.size.constant()).sum::<i64>()
    };
    if lines.iter().map(known_dice).sum::<i64>() > MOST_DICE {
        return Err(too_many_dice());
    }
    Ok(())
}

fn line(cursor: &mut Cursor) -> Result<Line, Refusal> {
    cursor.at = cursor.next_at();
    cursor.line_start = cursor.at;
    let repeats = repeats(cursor)?;
    let start = cursor.at;
    let expr = counted(cursor, 0)?;
    let pass = count::total(cursor)?;
    let typed = cursor.quote(start..cursor.at);
    ensure!(
        repeats == 1 || !expr.pools().is_empty(),
        "{} has no dice to repeat. To multiply, write {repeats}*{typed}.",
        cursor.so_far()
    );
    ensure!(
        expr.words().is_empty() || (pass.is_none() && only_adds_words(&expr)),
        "Dice with words on them are tallied, so they can only be added to other dice with words. \
         Roll the rest apart, after a semicolon."
    );
    let label = label::label(cursor)?;
    Ok(Line { typed, repeats, expr, pass, label })
}

fn only_adds_words(expr: &Expr) -> bool {
    match expr {
        Expr::Pool(pool) => matches!(pool.die, Die::Words(_)) && pool.size.words().is_empty(),
        Expr::Binary(left, Operator::Add, right) => only_adds_words(left) && only_adds_words(right),
        _ => false,
    }
}

fn repeats(cursor: &mut Cursor) -> Result<i64, Refusal> {
    let mut ahead = *cursor;
    let Some(times) = ahead.number() else {
        return Ok(1);
    };
    // A phone's × stands for either x or *, and only the spacing tells which.
    let is_cross = ahead.peek_as_typed() == Some('×') && !ahead.is_after_space() && ahead.eat("*");
    if !is_cross && !ahead.eat("x") {
        return Ok(1);
    }
    let mut past_size = ahead;
    let has_size = past_size.number().is_some();
    if is_cross && !pool::sees_die(past_size) {
        return Ok(1);
    }
    let head = cursor.line_start..ahead.next_at();
    let repeated = format!("{times}x {}", if has_size { "" } else { "1" });
    if times != 1 && is_cross && !ahead.is_after_space() {
        refuse!(
            "That can be read in two ways. Write {} to multiply, or {} for separate rolls.",
            cursor.amended(head.clone(), &format!("{times}*")),
            cursor.amended(head, &repeated)
        );
    }
    if times != 1 && !has_size && pool::sees_die(ahead) {
        refuse!(
            "That can be read in two ways. Write {} to add the dice up, or {} for separate rolls.",
            cursor.amended(head.clone(), &times.to_string()),
            cursor.amended(head, &repeated)
        );
    }
    ensure!(
        (1..=MOST_REPEATS.into()).contains(&times),
        "A roll is made at least once, and the limit is {MOST_REPEATS} repeats."
    );
    *cursor = ahead;
    Ok(times as i64)
}

fn counted(cursor: &mut Cursor, depth: usize) -> Result<Expr, Refusal> {
    let sum = sum(cursor, depth)?;
    count::stages(cursor, sum)
}

fn sum(cursor: &mut Cursor, depth: usize) -> Result<Expr, Refusal> {
    let mut sum = product(cursor, depth)?;
    while let Some(operator) = operator(cursor, [("+", Operator::Add), ("-", Operator::Subtract)]) {
        sum = Expr::Binary(sum.into(), operator, product(cursor, depth)?.into());
    }
    Ok(sum)
}

fn product(cursor: &mut Cursor, depth: usize) -> Result<Expr, Refusal> {
    let mut product = operand(cursor, depth)?;
    let signs = [("*", Operator::Multiply), ("/", Operator::Divide)];
    while let Some(operator) = operator(cursor, signs) {
        product = Expr::Binary(product.into(), operator, operand(cursor, depth)?.into());
    }
    Ok(product)
}

fn operator(cursor: &mut Cursor, signs: [(&str, Operator); 2]) -> Option<Operator> {
    signs.into_iter().find_map(|(sign, operator)| cursor.eat(sign).then_some(operator))
}

fn operand(cursor: &mut Cursor, depth: usize) -> Result<Expr, Refusal> {
    let negated = cursor.eat("-");
    let size = if let Some(number) = cursor.number() {
        let too_large = if pool::sees_die(*cursor) { too_many_dice } else { overflow };
        Expr::Number(number.try_into().map_err(|_| too_large())?)
    } else if cursor.eat("(") {
        bracketed(cursor, depth + 1)?
    } else if pool::sees_die(*cursor) {
        Expr::Number(1)
    } else {
        return Err(no_operand(*cursor));
    };
    let operand =
        if pool::sees_die(*cursor) { Expr::Pool(pool::pool(cursor, size)?.into()) } else { size };
    Ok(if negated { Expr::Negated(operand.into()) } else { operand })
}

fn bracketed(cursor: &mut Cursor, depth: usize) -> Result<Expr, Refusal> {
    ensure!(
        depth <= MOST_BRACKETS,
        "That is nested too deeply: the limit is {MOST_BRACKETS} levels of brackets."
    );
    let inner = counted(cursor, depth)?;
    if cursor.eat(")") {
        return Ok(Expr::Bracketed(inner.into()));
    }
    ensure!(
        !cursor.sees_line_end(),
        "A bracket is never closed. Did you mean {})?",
        cursor.so_far()
    );
    refuse!(
        "I cannot read “{}” after {}, where the bracket should close.",
        cursor.next_piece(),
        cursor.so_far()
    )
}

fn sees_operand(cursor: Cursor) -> bool {
    cursor.sees_digit() || cursor.peek() == Some('(') || pool::sees_die(cursor)
}

fn no_operand(cursor: Cursor) -> Refusal {
    let (so_far, piece) = (cursor.so_far(), cursor.next_piece());
    Refusal(match (so_far.is_empty(), piece.is_empty()) {
        (true, _) => format!("I cannot read “{piece}”: a roll begins with its dice. {EXAMPLES}"),
        (false, true) => format!(
            "A number or dice must follow {so_far}. A sum is written 2d6+4, and a count of dice of 4 or more 2d6 4+."
        ),
        (false, false) => format!(
            "I cannot read “{piece}” after {so_far}, where a number or dice should be. A label goes after a #."
        ),
    })
}
