//! Saying in words how a roll was read, so that a misreading cannot pass for a right roll.

use super::count::{Count, Critical, Stage, Step};
use super::die::Die;
use super::syntax::{Expr, Keep, Line, Notation, Operator, Pool, Reroll};

impl Notation {
    /// How each of its rolls is read.
    pub fn reading(&self) -> String {
        self.lines.iter().map(Line::reading).collect::<Vec<_>>().join("; and ")
    }
}

impl Line {
    pub fn reading(&self) -> String {
        let reading = expr(&self.expr);
        match (self.pass, &self.against) {
            (Some(pass), _) => format!("{reading}; passes on a total of {pass}"),
            (_, Some(against)) => format!("{reading}; against {}", expr(&against.expr)),
            _ => reading,
        }
    }
}

fn expr(read: &Expr) -> String {
    match read {
        Expr::Number(number) => number.to_string(),
        Expr::Negated(inner) => format!("minus {}", term(inner)),
        Expr::Bracketed(inner) => format!("({})", expr(inner)),
        Expr::Noted(inner, note) => format!("{} ({note})", term(inner)),
        Expr::Binary(left, operator, right) => {
            let (words, rounding) = match operator {
                Operator::Add => ("plus", ""),
                Operator::Subtract => ("minus", ""),
                Operator::Multiply => ("times", ""),
                Operator::Divide => ("divided by", " (rounded down)"),
                Operator::DivideUp => ("divided by", " (rounded up)"),
            };
            format!("{} {words} {}{rounding}", term(left), term(right))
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
    let mut clauses = vec![match read.count {
        _ if !read.tally.is_empty() => format!("a tally of {dice}"),
        None if !is_one => format!("the sum of {dice}"),
        _ => dice,
    }];
    clauses.extend(modifiers(read));
    clauses.extend(read.count.as_ref().map(count));
    for (faces, name) in read.tally.iter().filter(|_| !read.die.has_words()) {
        clauses.extend((faces.to_string() != *name).then(|| format!("{faces} as {name}")));
    }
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
        Die::Scatter => format!("{size} scatter {noun} (2 hits and 4 arrows)"),
        Die::Artillery => format!("{size} artillery {noun} (2 4 6 8 10 misfire)"),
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
    let is_plain = read.stages.len() == 1 && read.damage.is_none() && !read.last_step().is_save();
    let mut clauses = Vec::new();
    let mut rolling = "";
    for (place, read_stage) in read.stages.iter().enumerate() {
        clauses.push(format!("{rolling}{}", stage(read_stage, place == 0, is_plain)));
        let through = if read_stage.step.is_save() { "failure" } else { "success" };
        let damage = read.damage_at(place + 1);
        clauses.extend(damage.map(|each| format!("each {through} does damage of {}", expr(each))));
        rolling = match (damage, read_stage.step.is_save()) {
            (Some(_), _) => "each point rolls ",
            (None, true) => "failures roll ",
            (None, false) => "successes roll ",
        };
    }
    if !is_plain && read.damage_at(read.stages.len()).is_none() {
        clauses.push(rolling.replace("roll ", "count"));
    }
    clauses.join("; ")
}

fn stage(read: &Stage, is_first: bool, is_alone: bool) -> String {
    let mut clauses = vec![match read.step {
        _ if is_alone => format!("counting each {}", read.target),
        Step::Then => format!("for {}", read.target),
        Step::FeelNoPain => format!("to feel no pain on {}", read.target),
        Step::Invulnerable => format!("an invulnerable save on {}", read.target),
        step => format!("to {} on {}", step.word(), read.target),
    }];
    if read.bonus != 0 {
        clauses.insert(usize::from(!is_first), format!("{:+} to each die", read.bonus));
    }
    clauses.extend(read.reroll.map(reroll));
    if let Some(Critical { faces, extra, skips }) = &read.critical {
        clauses.extend(extra.iter().map(|it| format!("each natural {faces} adding {}", expr(it))));
        let skip =
            if read.step == Step::Wound { "allowing no save" } else { "wounding without a roll" };
        clauses.extend(skips.then(|| format!("each natural {faces} {skip}")));
    }
    clauses.join(", ")
}
