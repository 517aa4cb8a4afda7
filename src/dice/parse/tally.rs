//! Reading how a pool is tallied: `5d6 tally`, or `10d6 5=shock 6=kill`.

use std::collections::BTreeSet;

use super::cursor::Cursor;
use super::{Result, label, rule_words, target};
use crate::dice::die::{Die, Faces};
use crate::dice::syntax::Expr;
use crate::engine::{ensure, refuse};

/// Each face has odds of its own.
const MOST_FACES: u32 = 100;

/// Gives the sum's pool its tally, if one comes next.
pub fn tally(cursor: &mut Cursor, sum: &mut Expr) -> Result<bool> {
    let mut ahead = cursor.past_joiner();
    let is_asked =
        ahead.says("tally|tallied|by face|count each face|count each|count faces|count the faces");
    let mut names = Vec::new();
    while let Some(entry) = entry(&mut ahead, sum) {
        names.extend(entry);
    }
    if names.is_empty() && !(is_asked && (rule_words::ends_clause(ahead) || ahead.sees_capital())) {
        return Ok(false);
    }
    let mut term = sum;
    while let Expr::Noted(inner, _) = term {
        term = inner;
    }
    let Expr::Pool(pool) = term else {
        refuse!("Only one kind of dice, with nothing added, can be tallied, as in 5d6 tally.")
    };
    if pool.die.has_words() {
        ensure!(names.is_empty(), "Dice with words on them are tallied by those words.");
    } else {
        pool.tally =
            if names.is_empty() { every_face(&pool.die)? } else { checked(names, &pool.die)? };
    }
    *cursor = ahead;
    Ok(true)
}

/// `6=kill`, `5+=hit` or `1,3=miss`.
fn entry(cursor: &mut Cursor, dice: &Expr) -> Option<Vec<(Faces, String)>> {
    let mut ahead = *cursor;
    let mut all = Vec::new();
    loop {
        let unjoined = ahead.at;
        ahead = ahead.past_joiner();
        ahead.says("or");
        if !all.is_empty() && ahead.at == unjoined {
            return None;
        }
        let listed = target::listed(&mut ahead)?;
        all.push(match (ahead.eat("+"), ahead.eat("-")) {
            (true, _) => Faces::at_least(listed.low),
            (_, true) => Faces::at_most(listed.high),
            _ => listed.faces(),
        });
        if ahead.eat("=") || ahead.eat(":") {
            break;
        }
    }
    let start = ahead.at;
    while !ahead.word().is_empty() && (ahead.at == start || ahead.past_joiner().at == ahead.at) {
        ahead.at = ahead.next_at() + ahead.word().chars().count();
        if !ahead.is_after_space() && ahead.peek() == Some('-') {
            ahead.eat("-");
        }
    }
    let name = ahead.quote(start..ahead.at);
    let is_name = !name.is_empty() && (!name.contains(' ') || label::is_plain(&name, dice));
    cursor.commit(ahead, is_name.then(|| all.iter().map(|&it| (it, name.clone())).collect()))
}

fn every_face(die: &Die) -> Result<Vec<(Faces, String)>> {
    ensure!(
        die.sides() <= MOST_FACES,
        "That die is too large to tally: the limit is {MOST_FACES} sides."
    );
    let faces = BTreeSet::from_iter(die.faces());
    Ok(faces.into_iter().map(|face| (Faces::exactly(face), face.to_string())).collect())
}

fn checked(names: Vec<(Faces, String)>, die: &Die) -> Result<Vec<(Faces, String)>> {
    let mut checked: Vec<(Faces, String)> = Vec::new();
    for (faces, name) in names {
        ensure!(die.sides_showing(faces) > 0, "Nothing can be “{name}”: no face is {faces}.");
        if let Some((_, other)) =
            checked.iter().find(|(earlier, _)| earlier.shared_on(faces, die) > 0)
        {
            refuse!(
                "One face is both “{other}” and “{name}”. Give each face one name, as in 10d6 4-5=shock 6=kill."
            );
        }
        let spelled =
            checked.iter().map(|(_, it)| it).find(|it| it.to_lowercase() == name.to_lowercase());
        checked.push((faces, spelled.cloned().unwrap_or(name)));
    }
    Ok(checked)
}
