//! Generals and formations, and where each may stand.

use serde::{Deserialize, Serialize};

use super::battlefield::Measured;
use super::brigades::Roll;
use super::declarations::Declaration;
use super::instructions::Instructions;
use crate::battle::army::Survival;
use crate::engine::roster::{Entry, Kind, Trait, Value, all_faults};
use crate::engine::words::fold;
use crate::engine::{Actor, EntryId, Refusal, Side, ensure};
use crate::forces::{self, Members};
use crate::map::Length;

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
    Trait::arrival("arrives hour", 4).or(&["arrives in hour", "arrives at hour", "arrival hour"]),
];

/// Lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Detached,
    #[default]
    Brigade,
    Division,
    Corps,
    Chief,
}

impl Level {
    const ALL: [Self; 5] =
        [Self::Detached, Self::Brigade, Self::Division, Self::Corps, Self::Chief];

    pub fn word(self) -> &'static str {
        ["detached", "brigade", "division", "corps", "chief"][self as usize]
    }

    fn stated(entry: &Entry) -> Option<Self> {
        Self::ALL.into_iter().find(|level| entry.word("level") == Some(level.word()))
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quality {
    Poor,
    #[default]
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
pub type Member = forces::Member<State>;
pub type Armies = Members<State>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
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
    /// The pips that it rolled with in the last phase.
    #[serde(default, skip_serializing_if = "is_default")]
    pub last_pips: u32,
    /// What is left of this phase's move on the map, once it has begun.
    #[serde(default, skip_serializing_if = "is_default")]
    pub move_left: Option<Length>,
    #[serde(skip)]
    pub measured: Option<Measured>,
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

    /// A general's level is written in, since it might be guessed lower from what he has left.
    pub fn survival(&self, entry: &mut Entry) -> Survival {
        let mut state = |name: &str, word: &str| {
            entry.traits.insert(name.to_owned(), Value::Word(word.to_owned()));
        };
        if self.is_general() {
            state("level", self.level.word());
        }
        state("quality", self.quality.name());
        entry.traits.retain(|name, _| name != "quality" || self.quality != Quality::Average);
        Survival::of(self.off_table, self.is_general())
    }
}

impl Armies {
    pub fn generals(&self) -> impl Iterator<Item = EntryId> {
        self.ids().filter(|&it| self[it].is_general())
    }

    pub fn chiefs(&self) -> impl Iterator<Item = EntryId> {
        self.ids().filter(|&it| self[it].superior.is_none())
    }

    /// Those on the table that he commands directly.
    pub fn formations(&self, general: EntryId) -> impl Iterator<Item = EntryId> {
        self.subordinates(general).filter(|&it| !self[it].is_general() && !self[it].off_table)
    }

    pub fn check_runs(&self, by: &Actor, member: EntryId) -> Result<(), Refusal> {
        let name = &self.get(member)?.name;
        let is_own = self.is_run_by(by, member);
        ensure!(is_own, "You do not command {name}. Only his player can do that.");
        Ok(())
    }

    pub fn may_command(&self, general: EntryId, member: EntryId) -> Result<(), Refusal> {
        let (him, it) = (&self[general], &self[member]);
        let (his, its) = (him.level.title(), it.level.title());
        ensure!(him.level > it.level, "{} is {his}, and cannot command {its}.", him.name);
        Ok(())
    }

    pub fn muster(&mut self, entries: &[EntryId]) -> Result<(), Refusal> {
        let forces = self.forces.clone();
        ensure!(forces.sides.len() >= 2, "The roster has one side. A battle needs at least two.");
        let heads = forces.sides.iter().enumerate().filter_map(|(side, name)| {
            let cause =
                format!("{name} already has a commander-in-chief. Put everyone else under him.");
            Some(Err(forces[forces.roots(Side(side)).nth(1)?].fault(cause)))
        });
        let from_below = Vec::from_iter(entries.iter().rev().map(|&id| self.place(id)));
        all_faults(heads.chain(from_below.into_iter().rev())).map(drop)
    }

    /// It is enlisted even if it is at fault, so that its superiors can be checked too.
    fn place(&mut self, id: EntryId) -> Result<(), Refusal> {
        let ((level, fault), entry) = (self.level(id), self.forces[id].clone());
        let stated = Quality::ALL.into_iter().find(|it| entry.word("quality") == Some(it.name()));
        let quality = stated.unwrap_or_default();
        if self.find(id).is_none() {
            // With the higher levels missing, whoever heads a side is its chief.
            let level = if entry.parent.is_none() { Level::Chief } else { level.min(Level::Corps) };
            self.enlist(id, State { level, quality, ..State::default() });
        }
        if level == Level::Detached && quality != Quality::Average {
            return Err(entry.fault("a detached unit has no commander, so give it no quality."));
        }
        fault.map_or(Ok(()), |cause| Err(entry.fault(cause)))
    }

    /// Its name calls it a corps, and it stands directly under a chief.
    fn is_named_a_corps(&self, id: EntryId) -> bool {
        let mut words =
            self.forces[id].name.split(|letter: char| !letter.is_alphabetic()).map(fold);
        let is_chief = |above: &Entry| {
            above.parent.is_none() && Level::stated(above).is_none_or(|it| it == Level::Chief)
        };
        words.any(|word| word == "corps" || word.ends_with("korps"))
            && self.superior(id).is_some_and(|above| is_chief(&self.forces[above]))
    }

    /// A level that is not stated is the one above his highest subordinate's. Also gives what is
    /// wrong with it.
    fn level(&self, id: EntryId) -> (Level, Option<String>) {
        let (entry, known) = (&self.forces[id], self.find(id).map(|it| it.level));
        let below = self.subordinates(id).map(|it| &self[it]);
        let senior = below.min_by_key(|it| std::cmp::Reverse(it.level));
        let stated = known.or(Level::stated(entry));
        let level = match (stated, senior.map(|it| it.level)) {
            (Some(stated), _) => stated,
            _ if entry.parent.is_none() => Level::Chief,
            (None, None) => Level::Brigade,
            (None, Some(Level::Detached | Level::Brigade)) if !self.is_named_a_corps(id) => {
                Level::Division
            }
            (None, Some(_)) => Level::Corps,
        };
        let title = level.title();
        let fault = match senior {
            _ if level == Level::Chief && entry.parent.is_some() => {
                "a commander-in-chief has no superior. Put him directly under his side.".to_owned()
            }
            None if level > Level::Brigade && known.is_none() => {
                format!("{title} needs troops. List at least one brigade under him.")
            }
            _ if level <= Level::Brigade && entry.parent.is_none() => {
                format!("{title} needs a commander-in-chief above it.")
            }
            Some(senior) if level <= Level::Brigade => format!(
                "{title} rolls as one, so nothing can stand under it. Move or leave out {}.",
                senior.name
            ),
            Some(senior) if senior.level >= level => format!(
                "{title} cannot command {}, {}. The levels are chief, corps, division and brigade.",
                senior.name,
                senior.level.title()
            ),
            _ => return (level, None),
        };
        (level, Some(fault))
    }
}
