//! `galloper roll` and `galloper odds`.

use std::io::Write;

use anyhow::{Result, bail, ensure};
use clap::Args;
use serde_json::{Map, Value, json};

use crate::dice::{self, Notation, Rolled};
use crate::engine::random::Stream;
use crate::engine::words::count;
use crate::service::World;

#[derive(Args)]
pub struct Dice {
    /// The dice, as /roll takes them
    #[arg(required = true, value_name = "EXPR")]
    words: Vec<String>,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Roll {
    #[command(flatten)]
    dice: Dice,
    /// Use these faces, in the order thrown. A die's sides count from 1, whatever is on them
    #[arg(long, value_delimiter = ',', value_name = "3,4")]
    faces: Option<Vec<u32>>,
}

impl Roll {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let notation = self.dice.notation()?;
        let rolled = match &self.faces {
            Some(faces) => with_faces(&notation, faces)?,
            None => {
                let mut stream = Stream::new(&World::default().seed()?, &[]);
                notation.roll(&mut |sides| stream.die(sides))?
            }
        };
        if self.dice.json {
            let rolls: Vec<Value> = rolled.rolls.iter().map(roll_json).collect();
            return Ok(writeln!(out, "{}", json!({ "rolls": rolls }))?);
        }
        for shown in rolled.shown() {
            writeln!(out, "{} ({})", shown.heading, shown.reading)?;
            shown.lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        }
        Ok(())
    }
}

/// Every face must be used, and fit its die.
fn with_faces<'a>(notation: &'a Notation, faces: &[u32]) -> Result<Rolled<'a>> {
    let mut asked = Vec::new();
    let rolled = notation.roll(&mut |sides| {
        asked.push(sides);
        faces.get(asked.len() - 1).copied().unwrap_or(1)
    });
    let mut thrown = asked.iter().zip(faces);
    if let Some((sides, face)) = thrown.find(|(sides, face)| !(1..=**sides).contains(face)) {
        bail!("--faces: a die of {sides} sides has no side {face}");
    }
    let given = count(faces.len(), "face");
    ensure!(asked.len() <= faces.len(), "--faces gives {given}, and this roll needs more");
    let rolled = rolled?;
    ensure!(
        asked.len() == faces.len(),
        "--faces gives {given}, and this roll uses {}",
        asked.len()
    );
    Ok(rolled)
}

fn roll_json(roll: &dice::Roll) -> Value {
    let tally: Map<_, _> =
        roll.tally().into_iter().map(|(word, dice)| (word.to_owned(), dice.into())).collect();
    json!({
        "total": roll.total(),
        "label": roll.label(),
        "passed": roll.passed(),
        "scores": roll.scores(),
        "doubled": roll.doubled(),
        "tally": roll.total().is_none().then_some(tally),
        "reading": roll.reading(),
        "text": roll.text().to_string(),
    })
}

impl Dice {
    fn notation(&self) -> Result<Notation> {
        Ok(self.words.join(" ").parse()?)
    }

    pub fn odds(&self, out: &mut dyn Write) -> Result<()> {
        let notation = self.notation()?;
        let all = notation.odds_at_any_length()?;
        if self.json {
            // The first stands at the top, since most expressions have no other.
            let mut each = all.iter().map(odds_json);
            let mut first = each.next().unwrap_or_default();
            first["others"] = each.collect();
            return Ok(writeln!(out, "{first}")?);
        }
        for (place, odds) in all.iter().enumerate() {
            let gap = if place > 0 { "\n" } else { "" };
            writeln!(out, "{gap}{} ({})", odds.heading(), odds.reading())?;
            odds.summary().iter().try_for_each(|line| writeln!(out, "{line}"))?;
            write!(out, "{}", odds.table())?;
        }
        Ok(())
    }
}

fn odds_json(odds: &dice::Odds) -> Value {
    let likeliest: Vec<i64> = odds.likeliest().iter().map(|outcome| outcome.value).collect();
    json!({
        "dice": odds.typed(),
        "label": odds.label(),
        "word": odds.word,
        "reading": odds.reading(),
        "mean": odds.mean(),
        "likeliest": likeliest,
        "pass": odds.pass(),
        "contest": odds.contest,
        "tail_is_cut": odds.tail_is_cut,
        "outcomes": odds.outcomes,
    })
}
