//! The chain of command, which is public and does not change.

use std::iter::successors;

use serde::{Deserialize, Serialize};

use super::about::SIZES;
use crate::engine::roster::Entry;
use crate::engine::words::{fold, nearest, some_of};
use crate::engine::{Refusal, Roster, Seat, Side, ensure, indexed};

/// A unit, and so its commander, by its place in the roster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Unit(pub usize);

/// A place in [`SIZES`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Size(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Initiative {
    High,
    Medium,
    Low,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mobility {
    Foot,
    Mounted,
    Vehicle,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Army {
    pub sides: Vec<String>,
    units: Vec<Listing>,
}

/// What the roster says of a unit.
#[derive(Clone, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    pub side: Side,
    pub parent: Option<Unit>,
    pub size: Size,
    pub mobility: Mobility,
    /// If it is stated.
    pub initiative: Option<Initiative>,
    /// Whose player runs it: itself if it has a seat, or else its parent.
    pub keeper: Unit,
    /// The unit that it starts the game as a part of.
    pub starts_with: Option<Unit>,
    pub starts_irregular: bool,
}

impl Unit {
    pub fn seat(self) -> Seat {
        Seat(self.0)
    }
}

impl Size {
    const PLATOON: Size = Size(1);
    pub const COMPANY: Size = Size(2);

    fn called(word: &str) -> Option<Self> {
        let word = fold(word);
        SIZES.iter().position(|names| names.contains(&word.as_str())).map(Size)
    }
}

indexed!(Army, units: Unit => Listing);

impl Army {
    pub fn muster(roster: &Roster) -> Result<Self, Refusal> {
        ensure!(roster.sides.len() >= 2, "Written orders need at least two sides. Add another.");
        let mut army = Self { sides: roster.sides.clone(), units: Vec::new() };
        for (index, entry) in roster.entries.iter().enumerate() {
            army.units.push(army.list(roster, index, entry));
        }
        for (index, entry) in roster.entries.iter().enumerate() {
            if let Some(host) = entry.word("attached") {
                let host = army.host(Unit(index), host).map_err(|cause| entry.fault(cause))?;
                if entry.flag("detached") {
                    return Err(entry.fault("it is both attached and detached. Keep one."));
                }
                army.units[index].starts_with = Some(host);
            }
        }
        ensure!(
            army.units.iter().any(|unit| unit.parent.is_some()),
            "Nobody has a unit to write to. Put units under each commander, with one more dash."
        );
        Ok(army)
    }

    /// Needs the units above this one to be listed already.
    fn list(&self, roster: &Roster, index: usize, entry: &Entry) -> Listing {
        let (parent, size) = (entry.parent.map(Unit), size_of(roster, index));
        let has_seat = !roster.is_leaf(index) || size >= Size::COMPANY || entry.flag("seat");
        let apart = |parent: &Unit| {
            let stated = |entry: &Entry, name| entry.traits.get(name).map(|_| entry.flag(name));
            let by_default = size >= Size::COMPANY || self[*parent].parent.is_none();
            let split = stated(roster.entry(parent.seat()), "split");
            stated(entry, "detached").or(split).unwrap_or(by_default)
        };
        Listing {
            name: entry.name.clone(),
            side: entry.side,
            parent,
            size,
            mobility: mobility_of(roster, index),
            initiative: entry.word("initiative").map(|word| match word {
                "high" => Initiative::High,
                "low" => Initiative::Low,
                _ => Initiative::Medium,
            }),
            keeper: parent.filter(|_| !has_seat).unwrap_or(Unit(index)),
            starts_with: parent.filter(|parent| !apart(parent)),
            starts_irregular: entry.flag("irregular"),
        }
    }

    fn host(&self, unit: Unit, typed: &str) -> Result<Unit, String> {
        let friends = || self.units().filter(|&other| self[other].side == self[unit].side);
        let Some(host) = friends().find(|&other| fold(self.name(other)) == fold(typed)) else {
            let near = nearest(typed, friends().map(|other| self.name(other)));
            let hint = near.map(|name| format!(" Did you mean “{name}”?")).unwrap_or_default();
            return Err(format!("its side has no “{typed}” to be attached to.{hint}"));
        };
        let mut carriers = successors(Some(host), |&carrier| self[carrier].starts_with);
        if self[host].size <= self[unit].size || carriers.any(|carrier| carrier == unit) {
            return Err(format!("it can be attached only to a larger unit, which {typed} is not."));
        }
        Ok(host)
    }

    pub fn units(&self) -> impl Iterator<Item = Unit> + Clone + use<> {
        (0..self.units.len()).map(Unit)
    }

    /// The units that have a seat.
    pub fn commanders(&self) -> impl Iterator<Item = Unit> + '_ {
        self.units().filter(|&unit| self[unit].keeper == unit)
    }

    pub fn has(&self, unit: Unit) -> bool {
        unit.0 < self.units.len()
    }

    pub fn name(&self, unit: Unit) -> &str {
        &self[unit].name
    }

    pub fn names(&self, units: impl IntoIterator<Item = Unit>) -> String {
        some_of(units.into_iter().map(|unit| self.name(unit)), 8)
    }

    /// The seat that sees this unit's secrets.
    pub fn seat_of(&self, unit: Unit) -> Seat {
        self[unit].keeper.seat()
    }

    /// From its parent up.
    pub fn superiors(&self, unit: Unit) -> impl Iterator<Item = Unit> + '_ {
        successors(self[unit].parent, |&above| self[above].parent)
    }

    pub fn commands(&self, commander: Unit, unit: Unit) -> bool {
        self.has(unit) && self.superiors(unit).any(|above| above == commander)
    }

    pub fn includes(&self, whole: Unit, unit: Unit) -> bool {
        whole == unit || self.commands(whole, unit)
    }

    /// Every unit under this one, at any level.
    pub fn command(&self, commander: Unit) -> impl Iterator<Item = Unit> + '_ {
        (commander.0 + 1..).map(Unit).take_while(move |&unit| self.commands(commander, unit))
    }

    pub fn subordinates(&self, commander: Unit) -> impl Iterator<Item = Unit> + '_ {
        self.command(commander).filter(move |&unit| self[unit].parent == Some(commander))
    }

    pub fn has_subordinates(&self, unit: Unit) -> bool {
        self.command(unit).next().is_some()
    }

    pub fn restate(&mut self, unit: Unit, initiative: Option<Initiative>) {
        self.units[unit.0].initiative = initiative;
    }
}

/// As stated, or as its name says, or else one step above its largest unit.
fn size_of(roster: &Roster, index: usize) -> Size {
    let entry = &roster.entries[index];
    let named = || entry.name.rsplit(|letter: char| !letter.is_alphabetic()).find_map(Size::called);
    entry.word("size").and_then(Size::called).or_else(named).unwrap_or_else(|| {
        let largest = roster.below(index).map(|below| size_of(roster, below)).max();
        largest.map_or(Size::PLATOON, |Size(size)| Size(size + 1))
    })
}

/// As stated of it or of a unit above it, or else as its slowest unit.
fn mobility_of(roster: &Roster, index: usize) -> Mobility {
    let mut chain = successors(Some(index), |&above| roster.entries[above].parent);
    match chain.find_map(|above| roster.entries[above].word("moves")) {
        Some("mounted") => Mobility::Mounted,
        Some("vehicle") => Mobility::Vehicle,
        Some(_) => Mobility::Foot,
        None => {
            let below = roster.below(index).map(|below| mobility_of(roster, below));
            below.min_by_key(|mobility| *mobility as u8).unwrap_or(Mobility::Foot)
        }
    }
}
