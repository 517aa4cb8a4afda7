//! The chain of command, and how a roster becomes one.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::brigades::{Declaration, Roll};
use super::instructions::Instructions;
use crate::engine::roster::{Kind, Trait};
use crate::engine::{Actor, Refusal, Roster, Seat, Side, ensure};

pub const TRAITS: &[Trait] = &[
    Trait::new(
        "level",
        Kind::Word(&[
            &["chief", "CinC", "commander-in-chief", "army commander"],
            &["corps", "corps commander"],
            &["division", "division commander", "divisional commander"],
            &["brigade", "brigade commander", "brigadier"],
            &["detached", "detached unit", "independent"],
        ]),
    )
    .or(&["rank"]),
    Trait::new("quality", Kind::Word(&[&["exceptional", "excellent"], &["average"], &["poor"]])),
];

/// Lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Detached,
    Brigade,
    Division,
    Corps,
    Chief,
}

impl Level {
    fn named(word: &str) -> Self {
        match word {
            "chief" => Self::Chief,
            "corps" => Self::Corps,
            "division" => Self::Division,
            "detached" => Self::Detached,
            _ => Self::Brigade,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Detached => "a detached unit",
            Self::Brigade => "a brigade",
            Self::Division => "a division commander",
            Self::Corps => "a corps commander",
            Self::Chief => "a commander-in-chief",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quality {
    Poor,
    Average,
    Exceptional,
}

impl Quality {
    pub const ALL: [Self; 3] = [Self::Poor, Self::Average, Self::Exceptional];
    pub const NAMES: [&str; 3] = ["poor", "average", "exceptional"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// A general, who holds pips and is a seat; or a formation, which rolls: a brigade or a detached unit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub side: Side,
    pub superior: Option<usize>,
    pub level: Level,
    pub quality: Quality,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fallen: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub off_table: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hour: Purse,
    /// The toll at his last declared distance from his superior.
    #[serde(default, skip_serializing_if = "is_default")]
    pub toll: Option<u32>,
    /// A chief has finished this phase for his side.
    #[serde(default, skip_serializing_if = "is_default")]
    pub finished: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub instructions: Instructions,
    #[serde(default, skip_serializing_if = "is_default")]
    pub declared: Declaration,
    /// This phase's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub roll: Option<Roll>,
}

/// What a general has for the hour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Purse {
    pub pips: u32,
    /// The most that he can be brought up to. A chief has none.
    pub limit: u32,
    /// A gift has reached him, so its toll is paid.
    pub received: bool,
    /// He has yet to finish passing pips down.
    pub giving: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Member {
    pub fn is_general(&self) -> bool {
        self.level > Level::Brigade
    }
}

/// Every side, in the roster's order: depth first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Armies(pub Vec<Member>);

impl Index<usize> for Armies {
    type Output = Member;

    fn index(&self, index: usize) -> &Member {
        &self.0[index]
    }
}

impl IndexMut<usize> for Armies {
    fn index_mut(&mut self, index: usize) -> &mut Member {
        &mut self.0[index]
    }
}

impl Armies {
    /// For an index that came from outside.
    pub fn get(&self, index: usize) -> Result<&Member, Refusal> {
        self.0.get(index).ok_or_else(|| Refusal::new("This battle has no such commander."))
    }

    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.0.len()
    }

    pub fn generals(&self) -> impl Iterator<Item = usize> + '_ {
        self.all().filter(|&it| self[it].is_general())
    }

    pub fn chiefs(&self) -> impl Iterator<Item = usize> + '_ {
        self.all().filter(|&it| self[it].superior.is_none())
    }

    /// Everyone below him, at any depth.
    pub fn under(&self, general: usize) -> impl Iterator<Item = usize> + '_ {
        (general + 1..self.0.len()).take_while(move |&it| self[it].superior >= Some(general))
    }

    pub fn subordinates(&self, general: usize) -> impl Iterator<Item = usize> + '_ {
        self.under(general).filter(move |&it| self[it].superior == Some(general))
    }

    /// Those on the table that he commands directly.
    pub fn formations(&self, general: usize) -> impl Iterator<Item = usize> + '_ {
        self.subordinates(general).filter(|&it| !self[it].is_general() && !self[it].off_table)
    }

    /// Himself, and then his superiors.
    pub fn chain(&self, member: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(member), |&it| self[it].superior)
    }

    /// Whose player decides for this member.
    pub fn general_of(&self, member: usize) -> usize {
        self.chain(member).find(|&it| self[it].is_general()).unwrap_or(member)
    }

    /// Refuses anyone but the member's own player.
    pub fn check_runs(&self, by: &Actor, member: usize) -> Result<(), Refusal> {
        let name = &self.get(member)?.name;
        ensure!(
            by.runs(Seat(self.general_of(member))),
            "You do not command {name}. Only his player can do that."
        );
        Ok(())
    }

    pub fn muster(roster: &Roster) -> Result<Self, Refusal> {
        ensure!(roster.sides.len() >= 2, "The roster has one side. A battle needs at least two.");
        for (side, name) in roster.sides.iter().enumerate() {
            if let Some(second) = roster.roots(Side(side)).nth(1) {
                return Err(roster.entries[second].fault(format!(
                    "{name} already has a commander-in-chief. Put everyone else under him."
                )));
            }
        }
        let levels = levels(roster)?;
        let members = roster.entries.iter().zip(levels).map(|(entry, level)| {
            let stated =
                Quality::ALL.into_iter().find(|it| entry.word("quality") == Some(it.name()));
            let quality = stated.unwrap_or(Quality::Average);
            if level == Level::Detached && quality != Quality::Average {
                return Err(entry.fault("a detached unit has no commander, so give it no quality."));
            }
            Ok(Member {
                name: entry.name.clone(),
                side: entry.side,
                superior: entry.parent,
                // With the higher levels missing, whoever heads a side is its chief.
                level: if entry.parent.is_none() { Level::Chief } else { level },
                quality,
                fallen: false,
                off_table: false,
                hour: Purse::default(),
                toll: None,
                finished: false,
                instructions: Instructions::default(),
                declared: Declaration::default(),
                roll: None,
            })
        });
        members.collect::<Result<_, _>>().map(Self)
    }
}

/// A level that is not stated is the one above his highest subordinate's.
fn levels(roster: &Roster) -> Result<Vec<Level>, Refusal> {
    let mut levels = vec![Level::Brigade; roster.entries.len()];
    for (index, entry) in roster.entries.iter().enumerate().rev() {
        let senior = roster.below(index).min_by_key(|&it| std::cmp::Reverse(levels[it]));
        let level = match (entry.word("level"), senior.map(|it| levels[it])) {
            (Some(stated), _) => Level::named(stated),
            _ if entry.parent.is_none() => Level::Chief,
            (None, None) => Level::Brigade,
            (None, Some(Level::Detached | Level::Brigade)) => Level::Division,
            (None, Some(_)) => Level::Corps,
        };
        let title = level.title();
        let fault = match senior {
            _ if level == Level::Chief && entry.parent.is_some() => {
                "a commander-in-chief has no superior. Put him directly under his side.".to_owned()
            }
            None if level > Level::Brigade => {
                format!("{title} needs troops. List at least one brigade under him.")
            }
            _ if level <= Level::Brigade && entry.parent.is_none() => {
                format!("{title} needs a commander-in-chief above it.")
            }
            Some(senior) if level <= Level::Brigade => format!(
                "{title} rolls as one, so nothing can stand under it. Move or leave out {}.",
                roster.entries[senior].name
            ),
            Some(senior) if levels[senior] >= level => format!(
                "{title} cannot command {}, {}. The levels are chief, corps, division and brigade.",
                roster.entries[senior].name,
                levels[senior].title()
            ),
            _ => {
                levels[index] = level;
                continue;
            }
        };
        return Err(entry.fault(fault));
    }
    Ok(levels)
}
