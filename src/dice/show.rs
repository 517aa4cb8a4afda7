//! Results as text. Dropped and rerolled dice are struck out, and dice that count are strong.

use std::collections::BTreeMap;

use super::die::Die;
use super::roll::{Amounts, Roll, Rolled, Throw, Thrown, Working};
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
        let numbered = |(nth, roll): (usize, &Roll)| text![format!("#{nth}: "), roll.text()];
        let shown = |rolls: &[Roll]| Shown {
            heading: rolls[0].line.heading(),
            lines: match rolls {
                [only] => only.lines(),
                _ => (1..).zip(rolls).map(numbered).collect(),
            },
            totals: Text::join(rolls.iter().map(Roll::result), "; "),
            reading: rolls[0].line.reading(),
        };
        self.rolls.chunk_by(|a, b| std::ptr::eq(a.line, b.line)).map(shown).collect()
    }
}

impl Line {
    pub fn heading(&self) -> Text {
        let typed = match self.repeats {
            1 => code(with_stages_parted(&self.typed)),
            repeats => code(format!("{repeats}x {}", with_stages_parted(&self.typed))),
        };
        match &self.label {
            Some(label) => text![typed, " · ", label],
            None => typed,
        }
    }
}

/// `3+ to hit 4+ to wound` gets a comma, so that it is not taken for `hit 4+`.
fn with_stages_parted(typed: &str) -> String {
    let words = Vec::from_iter(typed.split(' '));
    let stages = words.get(1..).unwrap_or_default().chunks(3);
    let stages = stages.take_while(|it| matches!(it, [target, "to", _] if target.ends_with('+')));
    let last = stages.count() * 3;
    let parted = words.iter().enumerate().map(|(at, word)| {
        let ends_stage = at > 0 && at < last && at % 3 == 0 && !word.ends_with(',');
        format!("{word}{}", if ends_stage { "," } else { "" })
    });
    Vec::from_iter(parted).join(" ")
}

impl Roll<'_> {
    /// The dice and the result on one line: `[3, 4] + 3 = 10`.
    pub fn text(&self) -> Text {
        if let Some((_, second)) = &self.opposed {
            return text![working(&self.working), " vs ", working(second), " → ", self.result()];
        }
        let is_sum = self.line.expr.count().is_none() && self.total().is_some();
        text![working(&self.working), if is_sum { " = " } else { " → " }, self.result()]
    }

    /// As [`Self::text`], but with a line for each stage of a chain.
    fn lines(&self) -> Vec<Text> {
        let Working::Pool { size, throws } = &self.working else { return vec![self.text()] };
        let is_one_step = matches!(throws.as_slice(), [Throw { damage: None, .. }]);
        if is_one_step || self.opposed.is_some() {
            return vec![self.text()];
        }
        let (mut steps, mut is_points) = (Vec::new(), false);
        for throw in throws {
            let noun = throw.stage.map_or("", |stage| stage.step.noun(throw.value));
            let noun = if is_points { "damage" } else { noun };
            steps.push((stage(throw), Text::from(format!("{} {noun}", throw.value))));
            if let Some(dealt) = &throw.damage {
                steps.push((damage(dealt), format!("{} damage", dealt.total).into()));
                is_points = true;
            }
        }
        if let Some((_, last)) = steps.last_mut() {
            *last = self.result();
        }
        let size = size.iter().map(|size| text![working(size), " dice"]);
        size.chain(steps.into_iter().map(|(dice, result)| text![dice, " → ", result])).collect()
    }

    /// `10`, `3 hits`, `8: passed` or `2 infantry, 1 flag`.
    pub fn result(&self) -> Text {
        if let (Some(against), Some(scores)) = (&self.line.against, self.scores()) {
            return strong(against.verdict(scores));
        }
        let Some(total) = self.total() else {
            let tally = Text::join(self.tallied().into_iter().map(strong), ", ");
            return if tally.is_empty() { strong("nothing") } else { tally };
        };
        let mut result = match self.line.expr.count() {
            Some(count) => format!("{total} {}", count.noun(total)),
            None => total.to_string(),
        };
        if let Some(passed) = self.passed() {
            result += if passed { ": passed" } else { ": failed" };
        }
        strong(result)
    }

    fn tallied(&self) -> Vec<String> {
        let throws = self.working.throws();
        // These are read one by one, as a direction or a distance.
        if throws.iter().all(|throw| matches!(throw.pool.die, Die::Scatter | Die::Artillery)) {
            return throws
                .iter()
                .flat_map(|it| it.kept().map(|face| it.pool.die.marking(face)))
                .collect();
        }
        let is_named = throws.iter().all(|throw| !throw.pool.die.has_words());
        let entry = |(name, dice): (&str, usize)| match name.parse::<i64>() {
            Ok(_) => (dice > 0).then(|| format!("{name}s ×{dice}")),
            Err(_) => (dice > 0 || is_named).then(|| format!("{dice} {name}")),
        };
        self.tally().into_iter().filter_map(entry).collect()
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
        Working::Noted(inner, note) => text![working(inner), " (", *note, ")"],
        Working::Binary(left, operator, right) => {
            let sign = match operator {
                Operator::Add => " + ",
                Operator::Subtract => " − ",
                Operator::Multiply => " × ",
                Operator::Divide | Operator::DivideUp => " ÷ ",
            };
            text![working(left), sign, working(right)]
        }
        Working::Pool { size, throws } => {
            let size = size.as_ref().map(|size| text![working(size), " dice: "]);
            let throws = match throws.as_slice() {
                [only @ Throw { damage: None, .. }] => dice(only),
                stages => {
                    let steps = stages.iter().flat_map(|throw| {
                        [stage(throw)].into_iter().chain(throw.damage.iter().map(damage))
                    });
                    Text::join(steps, ", ")
                }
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

fn damage(dealt: &Amounts) -> Text {
    match (dealt.each.constant(), dealt.rolls.as_slice()) {
        (Some(each), _) => format!("damage {each} each").into(),
        (None, []) => "damage [no dice]".into(),
        (None, rolls) => text!["damage ", Text::join(rolls.iter().map(working), ", ")],
    }
}

fn dice(throw: &Throw) -> Text {
    let dice = match throw.dice.len() {
        0 => "no dice".into(),
        1..=A_FEW => Text::join(throw.dice.iter().map(|thrown| one_die(throw, thrown)), ", "),
        _ => by_face(throw),
    };
    let mut shown = text!["[", dice, "]"];
    let Some(stage) = throw.stage else { return shown };
    if stage.bonus != 0 {
        shown.push(format!(" {:+} each", stage.bonus));
    }
    if let Some(extra) =
        throw.extra.as_ref().filter(|extra| extra.total > 0 || !extra.rolls.is_empty())
    {
        shown.push(format!(", {} extra", extra.total));
        extra.rolls.iter().for_each(|roll| shown.push(text![" ", working(roll)]));
    }
    if throw.skipping > 0 {
        shown.push(format!(", {} {}", throw.skipping, stage.skipping_word()));
    }
    if throw.rejoined > 0 {
        shown.push(format!(", {} without a roll", throw.rejoined));
    }
    shown
}

fn one_die(throw: &Throw, thrown: &Thrown) -> Text {
    let earlier =
        thrown.rerolled.iter().map(|&face| text![struck(throw.pool.die.marking(face)), "→"]);
    let marking = throw.pool.die.marking(thrown.face) + if thrown.exploded { "!" } else { "" };
    let face = if thrown.dropped { struck(marking) } else { kept(throw, thrown.face, marking) };
    text![Text::join(earlier, ""), face]
}

fn kept(throw: &Throw, face: i64, words: String) -> Text {
    let is_double = throw.pool.die == Die::Plain(100) && (face % 11 == 0 || face == 100);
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
    let kept_dice =
        tally(&throw.pool.die, faces(false)).map(|(face, words)| kept(throw, face, words));
    let mut parts = vec![Text::join(kept_dice, ", ")];
    let gone: [(&str, Vec<i64>); 2] =
        [("dropped ", faces(true).collect()), ("rerolled ", rerolled.collect())];
    for (how, faces) in gone.into_iter().filter(|(_, faces)| !faces.is_empty()) {
        let faces = tally(&throw.pool.die, faces).map(|(_, words)| struck(words));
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
    let plural = if die.has_words() { "" } else { "s" };
    counts.into_iter().map(move |(face, dice)| match (die.marking(face), dice) {
        (marking, 1) if die.sides() > 12 => (face, marking),
        (marking, _) => (face, format!("{marking}{plural} ×{dice}")),
    })
}
