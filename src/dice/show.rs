//! Results as text. Dropped and rerolled dice are struck out, and dice that count are strong.

use std::collections::BTreeMap;

use super::die::Die;
use super::roll::{Roll, Rolled, Throw, Thrown, Working};
use super::syntax::{Line, Operator};
use crate::engine::text::{code, struck};
use crate::engine::{Text, strong, text};

/// More dice than this are shown as a count for each face.
const A_FEW: usize = 8;

/// The results of one roll and its repeats.
pub struct Shown {
    /// What was typed, and its label.
    pub heading: Text,
    pub lines: Vec<Text>,
    /// The results without their dice, for when the lines are too long to send.
    pub totals: Text,
    pub reading: String,
}

impl Rolled<'_> {
    pub fn shown(&self) -> Vec<Shown> {
        let repeats = self.rolls.chunk_by(|a, b| std::ptr::eq(a.line, b.line));
        repeats
            .map(|rolls| Shown {
                heading: rolls[0].line.heading(),
                lines: match rolls {
                    [only] => only.lines(),
                    _ => (1..)
                        .zip(rolls)
                        .map(|(nth, roll)| text![format!("#{nth}: "), roll.text()])
                        .collect(),
                },
                totals: Text::join(rolls.iter().map(Roll::result), "; "),
                reading: rolls[0].line.reading(),
            })
            .collect()
    }
}

impl Line {
    pub fn heading(&self) -> Text {
        let typed = match self.repeats {
            1 => code(&self.typed),
            repeats => code(format!("{repeats}x {}", self.typed)),
        };
        match &self.label {
            Some(label) => text![typed, " · ", label],
            None => typed,
        }
    }
}

impl Roll<'_> {
    /// The dice and the result on one line: `[3, 4] + 3 = 10`.
    pub fn text(&self) -> Text {
        let joint = if self.line.expr.count().is_some() || self.total().is_none() {
            " → "
        } else {
            " = "
        };
        text![working(&self.working), joint, self.result()]
    }

    /// As [`Self::text`], but with a line for each stage of a chain.
    fn lines(&self) -> Vec<Text> {
        let Working::Pool { size, throws } = &self.working else {
            return vec![self.text()];
        };
        let [earlier @ .., last] = throws.as_slice() else {
            return Vec::new();
        };
        if earlier.is_empty() {
            return vec![self.text()];
        }
        let size = size.iter().map(|size| text![working(size), " dice"]);
        let earlier = earlier.iter().map(|throw| text![stage(throw), " → ", let_through(throw)]);
        size.chain(earlier).chain([text![stage(last), " → ", self.result()]]).collect()
    }

    /// `10`, `3 hits`, `8: passed` or `2 infantry, 1 flag`.
    pub fn result(&self) -> Text {
        let Some(total) = self.total() else {
            let tally = self.tally().into_iter().filter(|(_, dice)| *dice > 0);
            let tally =
                Text::join(tally.map(|(word, dice)| strong(format!("{dice} {word}"))), ", ");
            return if tally.is_empty() { strong("nothing") } else { tally };
        };
        let mut result = match self.line.expr.count() {
            Some(count) => format!("{total} {}", count.last_step().noun(total)),
            None => total.to_string(),
        };
        if let Some(passed) = self.passed() {
            result += if passed { ": passed" } else { ": failed" };
        }
        strong(result)
    }

    pub fn reading(&self) -> String {
        self.line.reading()
    }
}

fn working(worked: &Working) -> Text {
    match worked {
        Working::Number(number) => number.to_string().into(),
        Working::Negated(inner) => text!["−", working(inner)],
        Working::Bracketed(inner) => text!["(", working(inner), ")"],
        Working::Binary(left, operator, right) => {
            let sign = match operator {
                Operator::Add => " + ",
                Operator::Subtract => " − ",
                Operator::Multiply => " × ",
                Operator::Divide => " ÷ ",
            };
            text![working(left), sign, working(right)]
        }
        Working::Pool { size, throws } => {
            let size = size.as_ref().map(|size| text![working(size), " dice: "]);
            let throws = match throws.as_slice() {
                [only] => dice(only),
                stages => Text::join(stages.iter().map(stage), ", "),
            };
            text![size.unwrap_or_default(), throws]
        }
    }
}

fn stage(throw: &Throw) -> Text {
    let name =
        throw.stage.map(|stage| format!("{} {} ", stage.step.word(), stage.target.as_typed()));
    text![name.unwrap_or_default(), dice(throw)]
}

fn let_through(throw: &Throw) -> String {
    let noun = throw.stage.map_or("", |stage| stage.step.noun(throw.value));
    format!("{} {noun}", throw.value)
}

fn dice(throw: &Throw) -> Text {
    let dice = match throw.dice.len() {
        0 => "no dice".into(),
        1..=A_FEW => Text::join(throw.dice.iter().map(|thrown| one_die(throw, thrown)), ", "),
        _ => by_face(throw),
    };
    match throw.bonus {
        0 => text!["[", dice, "]"],
        bonus => text!["[", dice, format!("] {bonus:+} each")],
    }
}

fn one_die(throw: &Throw, thrown: &Thrown) -> Text {
    let earlier = thrown.rerolled.iter().map(|&face| text![struck(throw.die.marking(face)), "→"]);
    let marking = throw.die.marking(thrown.face) + if thrown.exploded { "!" } else { "" };
    let face = if thrown.dropped { struck(marking) } else { kept(throw, thrown.face, marking) };
    text![Text::join(earlier, ""), face]
}

fn kept(throw: &Throw, face: i64, words: String) -> Text {
    let is_double = *throw.die == Die::Plain(100) && (face % 11 == 0 || face == 100);
    let note = if is_double { " (a double)" } else { "" };
    if throw.counted().is_some_and(|counted| counted.has(face)) {
        text![strong(words), note]
    } else {
        text![words, note]
    }
}

fn by_face(throw: &Throw) -> Text {
    let faces = |dropped| {
        throw.dice.iter().filter(move |thrown| thrown.dropped == dropped).map(|thrown| thrown.face)
    };
    let rerolled = throw.dice.iter().flat_map(|thrown| thrown.rerolled.iter().copied());
    let kept_dice = tally(throw.die, faces(false)).map(|(face, words)| kept(throw, face, words));
    let mut parts = vec![Text::join(kept_dice, ", ")];
    let gone: [(&str, Vec<i64>); 2] =
        [("dropped ", faces(true).collect()), ("rerolled ", rerolled.collect())];
    for (how, faces) in gone.into_iter().filter(|(_, faces)| !faces.is_empty()) {
        let faces = tally(throw.die, faces).map(|(_, words)| struck(words));
        parts.push(text![how, Text::join(faces, ", ")]);
    }
    match throw.dice.iter().filter(|thrown| thrown.exploded).count() {
        0 => {}
        exploded => parts.push(format!("{exploded} exploded").into()),
    }
    Text::join(parts.into_iter().filter(|part| !part.is_empty()), "; ")
}

/// `6s ×4`: the plural keeps the face apart from its count.
fn tally(die: &Die, faces: impl IntoIterator<Item = i64>) -> impl Iterator<Item = (i64, String)> {
    let mut counts = BTreeMap::<i64, usize>::new();
    for face in faces {
        *counts.entry(face).or_default() += 1;
    }
    let plural = if matches!(die, Die::Words(_)) { "" } else { "s" };
    counts.into_iter().map(move |(face, dice)| match (die.marking(face), dice) {
        (marking, 1) if die.sides() > 12 => (face, marking),
        (marking, _) => (face, format!("{marking}{plural} ×{dice}")),
    })
}
