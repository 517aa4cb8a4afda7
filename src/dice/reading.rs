//! Saying in words how a roll was read, so that a misreading cannot pass for a right roll.

use super::die::Die;
use super::syntax::{Count, Expr, Keep, Line, Operator, Pool, Reroll, Stage, Step};

impl Line {
    pub fn reading(&self) -> String {
        let reading = expr(&self.expr);
        match self.pass {
            Some(pass) => format!("{reading}; passes on a total of {pass}"),
            None => reading,
        }
    }
}

fn expr(read: &Expr) -> String {
    match read {
        Expr::Number(number) => number.to_string(),
        Expr::Negated(inner) => format!("minus {}", term(inner)),
        Expr::Bracketed(inner) => format!("({})", expr(inner)),
        Expr::Binary(left, Operator::Add, right) => format!("{} plus {}", term(left), term(right)),
        Expr::Binary(left, Operator::Subtract, right) => {
            format!("{} minus {}", term(left), term(right))
        }
        Expr::Binary(left, Operator::Multiply, right) => {
            format!("{} times {}", term(left), term(right))
        }
        Expr::Binary(left, Operator::Divide, right) => {
            format!("{} divided by {} (rounded down)", term(left), term(right))
        }
        Expr::Pool(read) => pool(read),
    }
}

/// Dice with clauses of their own are bracketed, to show where the clauses end.
fn term(read: &Expr) -> String {
    match read {
        Expr::Pool(read) if !modifiers(read).is_empty() => format!("({})", pool(read)),
        _ => expr(read),
    }
}

fn pool(read: &Pool) -> String {
    let (dice, is_one) = (dice(read), read.size.constant() == Some(1));
    let mut clauses = vec![match (&read.die, &read.count) {
        (Die::Words(_), _) => format!("a tally of {dice}"),
        (_, None) if !is_one => format!("the sum of {dice}"),
        _ => dice,
    }];
    clauses.extend(modifiers(read));
    clauses.extend(read.count.as_ref().map(count));
    clauses.join(", ")
}

fn dice(read: &Pool) -> String {
    let (size, noun) = match read.size.constant() {
        Some(1) => ("one".to_owned(), "die"),
        Some(size) => (size.to_string(), "dice"),
        None => (expr(&read.size), "dice"),
    };
    match &read.die {
        Die::Plain(sides) => format!("{size} d{sides}"),
        Die::Digits(2) => format!("{size} d66 (tens and units)"),
        Die::Digits(_) => format!("{size} d666 (hundreds, tens and units)"),
        Die::Average => format!("{size} average {noun} (2 3 3 4 4 5)"),
        Die::Fate => format!("{size} Fate {noun} (-1, 0 or +1)"),
        Die::Numbers(_) | Die::Words(_) => {
            format!("{size} {noun} of {} own faces", read.die.sides())
        }
    }
}

fn modifiers(read: &Pool) -> Vec<String> {
    let explode = read.explode.map(|explode| {
        let more = if explode.endless { "again and again" } else { "once" };
        format!("exploding on {} {more}", explode.faces)
    });
    let keeps = read.keeps.iter().map(|keep| match keep {
        Keep::Highest(dice) => format!("keeping the highest {dice}"),
        Keep::Lowest(dice) => format!("keeping the lowest {dice}"),
        Keep::DropHighest(dice) => format!("dropping the highest {dice}"),
        Keep::DropLowest(dice) => format!("dropping the lowest {dice}"),
    });
    read.reroll.map(reroll).into_iter().chain(explode).chain(keeps).collect()
}

fn reroll(read: Reroll) -> String {
    let often = if read.until_gone { "until gone" } else { "once" };
    format!("rerolling any {} {often}", read.faces)
}

fn count(read: &Count) -> String {
    let mut reading = match read.bonus {
        0 => String::new(),
        bonus => format!("{bonus:+} to each die, "),
    };
    if read.later.is_empty() && !read.first.step.is_save() {
        return format!("{reading}counting each {}", read.first.target);
    }
    reading += &stage(read.first);
    let mut last = read.first.step;
    for (next, its_reroll) in &read.later {
        let rolled_on = if last.is_save() { "failures" } else { "successes" };
        reading += &format!("; {rolled_on} roll {}", stage(*next));
        if let Some(its_reroll) = its_reroll {
            reading += &format!(", {}", reroll(*its_reroll));
        }
        last = next.step;
    }
    reading + if last.is_save() { "; failures count" } else { "; successes count" }
}

fn stage(read: Stage) -> String {
    match read.step {
        Step::Then => format!("for {}", read.target),
        Step::FeelNoPain => format!("to feel no pain on {}", read.target),
        step => format!("to {} on {}", step.word(), read.target),
    }
}
