//! Checks an exported game's draws against its seed, as `docs/fairness.md` describes.

use std::fmt;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::error::Category;

use super::{FORMAT, VERSION};
use crate::engine::encoding;
use crate::engine::random::{Draw, Seed, Stream};
use crate::engine::words::{clip, count};

const FOREIGN: &str = "this is not a Galloper record. Use the .json file of /game export";

/// The fields that a check needs.
#[derive(Deserialize)]
struct Evidence {
    name: String,
    part: usize,
    parts: usize,
    commitment: String,
    joins: Vec<String>,
    seed: Option<String>,
    digest: Option<String>,
    log: Vec<Event>,
}

#[derive(Deserialize)]
struct Event {
    at: String,
    #[serde(default)]
    draws: Vec<Draw>,
}

/// What was found to be in order.
#[derive(Debug)]
pub struct Verified {
    name: String,
    dice: usize,
    shuffles: usize,
    commitment: String,
    joins: Vec<String>,
    digest: String,
    is_digest_checked: bool,
}

/// Takes each part's name and bytes, in any order, and the digest that the channel was shown.
pub fn verify(files: &[(String, Vec<u8>)], posted: Option<&str>) -> Result<Verified> {
    let posted = posted.map(|digest| hash(digest, "--digest")).transpose()?;
    let parts = files.iter().map(|(name, bytes)| read(bytes).with_context(|| name.clone()));
    let game = join(parts.collect::<Result<_>>()?)?;
    let (Some(seed), Some(digest)) = (&game.seed, &game.digest) else {
        bail!("this record has no seed and digest, which are secret until the game has ended")
    };
    let seed = Seed(hash(seed, "the seed")?);
    let commitment = hex::encode(hash(&game.commitment, "the commitment")?);
    ensure!(seed.commitment() == commitment, "the seed is not the one that was committed to");
    let joins = game.joins.iter().map(|join| join.parse()).collect::<Result<Vec<u64>, _>>();

    let mut stream = Stream::new(&seed, &joins.context("a join is not a Discord id")?);
    let (mut dice, mut shuffles) = (0, 0);
    for (number, event) in (1..).zip(&game.log) {
        for draw in &event.draws {
            let due = match *draw {
                Draw::Die { sides, .. } => {
                    dice += 1;
                    Draw::Die { sides, face: stream.die(sides) }
                }
                Draw::Shuffle { ref shuffle } => {
                    shuffles += 1;
                    Draw::Shuffle { shuffle: stream.shuffle(shuffle.len() as u32) }
                }
            };
            let [said, gives] = [draw, &due].map(|draw| clip(&draw.to_string(), 200));
            ensure!(
                *draw == due,
                "draw {} (entry {number} of the log, at {}) is {said}, but the seed gives {gives}. \
                 It was changed, or a draw before it was dropped or added",
                dice + shuffles,
                printable(&event.at)
            );
        }
    }
    let digest = hex::encode(hash(digest, "the digest")?);
    ensure!(
        stream.digest() == digest,
        "the draws do not give the record’s own digest: some are \
        missing or were changed"
    );
    ensure!(
        posted.is_none_or(|posted| hex::encode(posted) == digest),
        "the draws give the digest {digest}, and not the one that was posted: this record was \
         changed, or is of another game"
    );
    let (name, is_digest_checked) = (printable(&game.name), posted.is_some());
    Ok(Verified { name, dice, shuffles, commitment, joins: game.joins, digest, is_digest_checked })
}

fn read(bytes: &[u8]) -> Result<Evidence> {
    #[derive(Deserialize)]
    struct Label {
        format: Option<String>,
        version: Option<serde_json::Value>,
    }
    let text = encoding::decode(bytes).context(FOREIGN)?;
    let text = text.trim();
    ensure!(!text.is_empty(), "this file is empty");
    ensure!(text.starts_with('{'), "{FOREIGN}");
    let label: Label = serde_json::from_str(text).map_err(|error| match error.classify() {
        Category::Eof => anyhow!("this file is cut short. Download it again"),
        Category::Syntax => anyhow!("this file is damaged: {error}"),
        _ => anyhow!(FOREIGN),
    })?;
    ensure!(label.format.as_deref() == Some(FORMAT), "{FOREIGN}");
    let version = label.version.and_then(|version| version.as_u64());
    let version = version.context("this file is damaged: its version is not a whole number")?;
    ensure!(version <= VERSION, "this record is of version {version}, and needs a newer Galloper");
    serde_json::from_str(text).map_err(|error| match error.to_string().contains("enum Draw") {
        true => anyhow!("this file is damaged: the draw on line {} is unreadable", error.line()),
        false => anyhow!("this file is damaged: {error}"),
    })
}

fn join(mut parts: Vec<Evidence>) -> Result<Evidence> {
    parts.sort_by_key(|part| part.part);
    let numbers: Vec<usize> = parts.iter().map(|part| part.part).collect();
    let mut parts = parts.into_iter();
    let mut game = parts.next().context("there is no file to check")?;
    for part in parts {
        let facts = |it: &Evidence| {
            (it.commitment.clone(), it.joins.clone(), it.seed.clone(), it.digest.clone(), it.parts)
        };
        ensure!(facts(&part) == facts(&game), "these files are not parts of one game’s record");
        game.log.extend(part.log);
    }
    ensure!(
        numbers.into_iter().eq(1..=game.parts),
        "this record has {}. Give each once: /game export part:2 fetches the second",
        count(game.parts, "part")
    );
    Ok(game)
}

fn hash(typed: &str, what: &str) -> Result<[u8; 32]> {
    let mut bytes = [0; 32];
    let decoded = hex::decode_to_slice(typed.trim().trim_matches('`'), &mut bytes);
    ensure!(decoded.is_ok(), "{what} must be 64 hexadecimal digits");
    Ok(bytes)
}

fn printable(words: &str) -> String {
    clip(words, 100).replace(char::is_control, " ")
}

impl fmt::Display for Verified {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (rolls, shuffles) = (count(self.dice, "roll"), count(self.shuffles, "shuffle"));
        writeln!(out, "Verified: {rolls} and {shuffles} of “{}” follow from its seed.", self.name)?;
        if self.is_digest_checked {
            writeln!(out, "They give the digest that was posted.")?;
        }
        writeln!(out, "\nThe channel must show the same:")?;
        writeln!(out, "  commitment, in the lobby  {}", self.commitment)?;
        writeln!(out, "  joins, at the start       {}", self.joins.join(" "))?;
        if !self.is_digest_checked {
            writeln!(out, "  digest, at the end        {}", self.digest)?;
        }
        Ok(())
    }
}
