//! Reading rerolls: `ro1`, `re-roll 1s`, `rerolling failed wounds`.

use super::cursor::Cursor;
use super::pool::{argument, required};
use super::{Misreading, Result, stage, target};
use crate::dice::count::Step;
use crate::dice::die::{Die, Faces};
use crate::dice::syntax::Reroll;
use crate::engine::{ensure, refuse};

pub const REROLLING: &str = "reroll|rerolls|rerolling|re roll|re rolls|re rolling";

/// A reroll as it was typed. What its failures are is known only once its stage has been read.
#[derive(Clone)]
pub struct Asked {
    which: Which,
    until_gone: bool,
    /// The stages that it names, as in `reroll 1s to hit and wound`.
    pub steps: Vec<Step>,
}

#[derive(Clone)]
enum Which {
    Faces(Faces),
    Failures,
    Successes,
}

impl Asked {
    /// `successes` is known once a target has been read.
    pub fn resolved(&self, successes: Option<Faces>, die: &Die) -> Result<Reroll> {
        ensure!(
            successes.is_some() || self.steps.iter().all(|&step| step == Step::Hit),
            "A reroll goes after the stage that it belongs to, as in 10d6 hit 3+ wound 4+ reroll 1s."
        );
        let faces = match (&self.which, successes) {
            (Which::Faces(faces), _) => *faces,
            (Which::Failures, Some(successes)) => successes.failures(),
            (Which::Successes, Some(successes)) => successes,
            (_, None) => refuse!(
                "That does not say what to reroll. Name a face, as in 4d6 reroll 1s, or put a target \
                 first, as in 10d6 4+ reroll misses."
            ),
        };
        ensure!(
            !self.until_gone || die.sides_showing(faces) < die.sides(),
            "That would never end: every face is rerolled."
        );
        Ok(Reroll { faces, until_gone: self.until_gone })
    }
}

pub fn reroll(cursor: &mut Cursor, die: &Die) -> Result<Option<Asked>> {
    let mut ahead = cursor.past_joiner();
    if ahead.says(REROLLING) || ahead.eat_word("reroll") {
        let asked = in_words(&mut ahead)?;
        return Ok(cursor.commit(ahead, Some(asked)));
    }
    let (start, word) = (*cursor, cursor.word());
    let (faces, until_gone): (fn(i64) -> Faces, bool) = match word.as_str() {
        "ro" => (Faces::exactly, false),
        "r" => (Faces::at_most, false),
        "rr" => (Faces::exactly, true),
        "ir" => (Faces::at_most, true),
        _ => return Ok(None),
    };
    cursor.eat(&word);
    // Wargamers write `rr1s` and `rr misses` for one reroll, where `rr1` goes on until none is left.
    let is_plural = target::listed(&mut cursor.clone()).is_some_and(|listed| listed.is_plural);
    if word == "rr" && cursor.reads_words() && (is_plural || !cursor.word().is_empty()) {
        let spelled = cursor.amended(start.at..cursor.next_at(), " reroll ");
        return Err(Misreading::new("Here rr takes a bare number, and rerolls until it is gone.")
            .write(spelled, "to reroll once"));
    }
    let faces = match target::comparison(cursor)? {
        Some(compared) => compared,
        None => faces(required(cursor)?),
    };
    ensure!(
        die.sides_showing(faces) > 0,
        "{} rerolls nothing: no face is {faces}.",
        cursor.so_far()
    );
    Ok(Some(Asked { which: Which::Faces(faces), until_gone, steps: Vec::new() }))
}

/// What follows the word `reroll`: `1s`, `misses`, `hit rolls of 1`, `1s to wound`, or nothing.
fn in_words(cursor: &mut Cursor) -> Result<Asked> {
    cursor.says("all|any|the");
    let is_successes = cursor.says("successful|successes|passed");
    for failures in ["failures", "fails", "failed", "misses"] {
        cursor.eat_word(failures);
    }
    cursor.says("missed|failure|miss");
    let mut step = stage::step_without_target(cursor);
    cursor.says("rolls of|roll of|results of|rolls");
    if step.is_some() && stage::sees_target(*cursor) {
        cursor.says("on");
    }
    let which = match faces(cursor)? {
        Some(faces) => Which::Faces(faces),
        None if is_successes => Which::Successes,
        None => Which::Failures,
    };
    if step.is_none() && matches!(which, Which::Faces(_)) && cursor.after("to|on|for").is_some() {
        let mut ahead = cursor.after("on|for").unwrap_or(*cursor);
        step = stage::step_without_target(&mut ahead).inspect(|_| *cursor = ahead);
    }
    let mut steps = Vec::from_iter(step);
    while let Some(mut ahead) = cursor.after("and").filter(|_| step.is_some())
        && let Some(next) = stage::step_without_target(&mut ahead)
    {
        steps.push(next);
        *cursor = ahead;
    }
    cursor.says("once");
    Ok(Asked { which, until_gone: cursor.says("until gone"), steps })
}

fn faces(cursor: &mut Cursor) -> Result<Option<Faces>> {
    if let Some(compared) = target::comparison(cursor)? {
        return Ok(Some(compared));
    }
    let mut ahead = *cursor;
    let face = argument(&mut ahead)?;
    if !cursor.reads_words() {
        let face =
            face.inspect(|_| _ = ahead.eat_word("s")).or(ahead.eat_word("ones").then_some(1));
        *cursor = ahead;
        return Ok(face.map(Faces::exactly));
    }
    // In `reroll 4+ to wound` the 4 is the next stage's.
    if cursor.sees_digit() && face.is_none() {
        return Ok(None);
    }
    let listed = target::listed(cursor);
    let past_noun = cursor.after("die|dice|miss|misses|failed|failure|hit|hits|of");
    let is_how_many = match listed {
        Some(listed) => !listed.is_plural && past_noun.is_some_and(|it| !stage::sees_target(it)),
        None => cursor.number_word().is_some() || cursor.says("a|an|up to"),
    };
    ensure!(
        !is_how_many,
        "Dice are rerolled by what they show, as in reroll 1s or reroll misses, and not by how many."
    );
    Ok(listed.map(|listed| target::or_beyond(cursor, listed.low).unwrap_or(listed.faces())))
}
