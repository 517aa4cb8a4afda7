//! Reading a target: `4+`, `t4`, `>=4`, `=6`, `4 or more`, `on 4s`, `needing 5s and 6s`.

use super::cursor::Cursor;
use super::die::sees_die;
use super::expr::sees_operand;
use super::{Misreading, Result, guess, line, rule_words, stage};
use crate::dice::die::Faces;
use crate::dice::syntax::overflow;
use crate::engine::refuse;

pub const OR_MORE: &str = "or more|or higher|or better|or over|or above|or greater|or up|and up|and over|and above|and higher";
pub const OR_LESS: &str =
    "or less|or lower|or under|or below|or fewer|and under|and below|and lower|and down";
/// Words before a target that could as well be a target for the total.
pub const NEEDING: &str = "needing|needs|need|requiring|target number|target|tn|difficulty";
const ON: &str =
    "succeeding on|succeeds on|succeed on|successes on|success on|passing on|pass on|on";
const COUNTING: &str = "counting|count|looking for";

/// Faces that are named one by one: `6`, `ones`, `1s and 2s`, `3-5`.
#[derive(Clone, Copy)]
pub struct Listed {
    pub low: i64,
    pub high: i64,
    pub is_plural: bool,
}

impl Listed {
    pub fn faces(self) -> Faces {
        Faces::between(self.low, self.high)
    }

    /// To hit "on 4s" is to hit on 4 or more, but "on 1s" means only those.
    pub fn as_target(self) -> Faces {
        if self.low == self.high && self.low > 1 { Faces::at_least(self.low) } else { self.faces() }
    }
}

pub fn target(cursor: &mut Cursor) -> Result<Option<Faces>> {
    if let Some(led) = led(cursor)? {
        return Ok(Some(led));
    }
    if let Some(signed) = signed(cursor)? {
        return Ok(Some(signed));
    }
    let mut ahead = *cursor;
    // `3s to hit`.
    if let Some(listed) = listed(&mut ahead).filter(|_| stage::sees_to_step(ahead)) {
        *cursor = ahead;
        return Ok(Some(listed.as_target()));
    }
    let mut ahead = *cursor;
    let Some(number) = number(&mut ahead)?.filter(|_| !sees_ordinal(*cursor) && !sees_die(ahead))
    else {
        return Ok(None);
    };
    let is_plural = ahead.eat_plural();
    let instead = |target: String| cursor.amended(cursor.at..ahead.at, &target);
    let misreading =
        Misreading::new(format!("The {number} after {} needs a sign.", cursor.so_far()));
    if let Some(tally) = guess::named_faces(*cursor) {
        return Err(misreading.write(tally, "to count each face"));
    }
    if !is_plural && !rule_words::ends_number(ahead) {
        return Err(misreading);
    }
    let misreading =
        misreading.write(instead(format!(" {number}+")), format!("for {number} or more"));
    Err(match is_plural {
        true => misreading.write(instead(format!(" ={number}")), format!("for {number}s alone")),
        false => misreading.write(instead(format!(" {number}-")), format!("for {number} or less")),
    })
}

/// A target that says by itself which way it goes.
pub fn signed(cursor: &mut Cursor) -> Result<Option<Faces>> {
    if let Some(compared) = comparison(cursor)? {
        return Ok(Some(compared));
    }
    let mut ahead = *cursor;
    let is_over = ahead.eat_word("t") || ahead.says("at least");
    let is_under = ahead.eat_word("tl") || ahead.says("at most");
    if sees_ordinal(ahead) {
        return Ok(None);
    }
    let Some(number) = number(&mut ahead)? else { return Ok(None) };
    let mut worded = ahead;
    worded.eat_plural();
    let faces = if let Some(faces) = or_beyond(&mut worded, number) {
        ahead = worded;
        faces
    } else if !is_under && (ahead.eat("+") || is_over) {
        Faces::at_least(number)
    } else if ahead.eat("-") || is_under {
        Faces::at_most(number)
    } else {
        return Ok(None);
    };
    if cursor.reads_words() && !ahead.touches_digit() {
        ahead.eat_plural();
    }
    *cursor = ahead;
    Ok(Some(faces))
}

/// The `or more` of `4 or more`.
pub fn or_beyond(cursor: &mut Cursor, number: i64) -> Option<Faces> {
    let plus = cursor.after("plus|up").filter(|&after| !sees_operand(after));
    match cursor.after(OR_MORE).or(plus) {
        Some(after) => cursor.commit(after, Some(Faces::at_least(number))),
        None => cursor.says(OR_LESS).then(|| Faces::at_most(number)),
    }
}

/// A target after words that announce one, which need not have a sign.
fn led(cursor: &mut Cursor) -> Result<Option<Faces>> {
    let mut ahead = cursor.past_joiner();
    let is_counting = ahead.says(COUNTING);
    // `vs 4+` is a target, and `vs 4` an opposed roll.
    let is_versus = line::eat_versus(&mut ahead);
    if !(is_counting || is_versus || ahead.says(NEEDING) || ahead.says(ON)) {
        return Ok(None);
    }
    ahead.says("of|the");
    ahead.says("an|a");
    ahead.eat(":");
    let mut past_list = ahead;
    let listed = listed(&mut past_list).filter(|_| !is_versus);
    if let Some(run) = listed.filter(|listed| listed.low < listed.high) {
        return Ok(cursor.commit(past_list, Some(run.faces())));
    }
    if let Some(faces) = signed(&mut ahead)? {
        let is_target = !is_versus || !sees_operand(ahead) || stage::sees_target(ahead);
        return Ok(cursor.commit(ahead, is_target.then_some(faces)));
    }
    let face = listed.filter(|listed| listed.is_plural || rule_words::ends_number(past_list));
    Ok(cursor
        .commit(past_list, face.map(if is_counting { Listed::faces } else { Listed::as_target })))
}

/// A run of faces with no gap in it.
pub fn listed(cursor: &mut Cursor) -> Option<Listed> {
    let mut listed = one_face(cursor)?;
    let mut ahead = *cursor;
    let is_dash =
        !listed.is_plural && !ahead.is_after_space() && ahead.eat("-") && ahead.touches_digit();
    if is_dash && let Some(last) = one_face(&mut ahead).filter(|last| last.low > listed.low) {
        *cursor = ahead;
        return Some(Listed { low: listed.low, ..last });
    }
    loop {
        let mut ahead = *cursor;
        let is_joined = ahead.eat(",")
            | (ahead.says("and|or") || ahead.eat("&") || (listed.is_plural && ahead.eat("/")));
        let is_comma = cursor.peek() == Some(',');
        let next = one_face(&mut ahead).filter(|next| Some(next.low) == listed.high.checked_add(1));
        // In `on 3s, 4s to wound` the comma parts two stages.
        let next = next.filter(|_| is_joined && !begins_clause(ahead, is_comma));
        let Some(next) = cursor.commit(ahead, next) else { return Some(listed) };
        listed.high = next.high;
        listed.is_plural |= next.is_plural;
    }
}

/// Whether the face just read belongs to what follows it.
fn begins_clause(cursor: Cursor, is_after_comma: bool) -> bool {
    let has_sign = !cursor.is_after_space() && matches!(cursor.peek(), Some('+' | '-'));
    let has_verb =
        stage::sees_to_step(cursor) || cursor.after("count|counts|are|score|explode").is_some();
    has_sign || cursor.after("damage|dmg").is_some() || (is_after_comma && has_verb)
}

fn one_face(cursor: &mut Cursor) -> Option<Listed> {
    const PLURALS: [&str; 10] =
        ["ones", "twos", "threes", "fours", "fives", "sixes", "sevens", "eights", "nines", "tens"];
    let mut ahead = *cursor;
    let (face, is_plural) = match ahead.number() {
        _ if !cursor.reads_words() || sees_ordinal(*cursor) || sees_die(ahead) => return None,
        Some(number) => (number.try_into().ok()?, ahead.eat_plural()),
        None => ((1..).zip(PLURALS).find(|(_, plural)| ahead.says(plural))?.0, true),
    };
    *cursor = ahead;
    Some(Listed { low: face, high: face, is_plural })
}

/// The 15 of `DC 15`.
pub fn bare_number(cursor: &mut Cursor) -> Option<i64> {
    cursor.eat(":");
    let number = number(cursor).ok()??;
    cursor.eat("+");
    (!sees_operand(*cursor) && (cursor.is_after_space() || cursor.word().is_empty()))
        .then_some(number)
}

/// `>=4`, `<=3` or `=6`. Dice bots disagree on whether a bare `>` takes in its own number.
pub fn comparison(cursor: &mut Cursor) -> Result<Option<Faces>> {
    if let Some(mut ahead) = cursor.past("==").or(cursor.past("="))
        && let Some(listed) = listed(&mut ahead)
    {
        *cursor = ahead;
        return Ok(Some(listed.faces()));
    }
    let start = cursor.next_at();
    let signs = [">=", "≥", "<=", "≤", ">", "<"];
    let Some(sign) = signs.into_iter().find(|sign| cursor.eat(sign)) else { return Ok(None) };
    let is_negative = cursor.eat("-");
    let Some(number) = number(cursor)? else {
        refuse!("A number must follow {}.", cursor.so_far())
    };
    let number = if is_negative { -number } else { number };
    let (faces, beyond): (fn(i64) -> Faces, i64) = match sign {
        ">=" | "≥" => return Ok(Some(Faces::at_least(number))),
        "<=" | "≤" => return Ok(Some(Faces::at_most(number))),
        ">" => (Faces::at_least, number.saturating_add(1)),
        _ => (Faces::at_most, number.saturating_sub(1)),
    };
    let mut misreading = Misreading::new(format!("Dice bots read {sign}{number} in two ways."));
    // Elsewhere, `3d6!>5` says which faces explode.
    if sign == ">" && start > 0 && cursor.moved_to(start - 1).peek() == Some('!') {
        let exploding = cursor.amended(start - 1..cursor.at, &format!("ie{number}"));
        let counting = cursor.amended(start..cursor.at, &format!(" {number}+"));
        return Err(misreading
            .write(exploding, format!("to explode on {}", faces(number)))
            .write(counting, "to count dice"));
    }
    for number in [number, beyond] {
        let amended = cursor.amended(start..cursor.at, &format!("{sign}={number}"));
        misreading = misreading.write(amended, format!("for {}", faces(number)));
    }
    Err(misreading)
}

/// `95th Rifles` is a label, though it begins with a number.
pub fn sees_ordinal(mut cursor: Cursor) -> bool {
    cursor.number().is_some()
        && !cursor.is_after_space()
        && matches!(cursor.word().as_str(), "st" | "nd" | "rd" | "th")
}

pub fn number(cursor: &mut Cursor) -> Result<Option<i64>> {
    Ok(cursor.number().map(|number| number.try_into().map_err(|_| overflow())).transpose()?)
}
