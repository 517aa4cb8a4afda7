//! What the roster says of each unit, which is public.

use std::iter::successors;

use serde::{Deserialize, Serialize};

use super::about::SIZES;
use crate::engine::roster::{Entry, Value, all_faults};
use crate::engine::words::{fold, nearest};
use crate::engine::{Refusal, ensure};
use crate::forces::{Forces, Members};

/// A unit, and so its commander.
pub use crate::engine::EntryId as Unit;

/// For each of [`SIZES`], what else a unit's name may call it.
const NAMED: [&str; 9] = [
    "sect trupp escouade",
    "pl plt zug peloton plotone",
    "coy sqn bty kp kompanie schwadron batterie compagnie escadron compagnia compania",
    "bn btn btl bataillon abteilung battaglione batallon",
    "regt rgt regiment reggimento regimiento",
    "bde brigade brigata brigada",
    "div division divisione",
    "korps corpo cuerpo",
    "armee",
];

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

/// The slowest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mobility {
    Foot,
    Mounted,
    Vehicle,
}

pub type Army = Members<Listing>;

#[derive(Clone, Serialize, Deserialize)]
pub struct Listing {
    pub size: Size,
    pub mobility: Mobility,
    /// If it is stated.
    pub initiative: Option<Initiative>,
    /// Without one, its parent's player runs it.
    pub has_seat: bool,
    /// The unit that it starts the game as a part of.
    pub starts_with: Option<Unit>,
    pub starts_irregular: bool,
}

impl Size {
    const PLATOON: Size = Size(1);
    pub const COMPANY: Size = Size(2);

    fn called(word: &str) -> Option<Self> {
        let word = fold(word);
        SIZES.iter().position(|names| names.contains(&word.as_str())).map(Size)
    }

    /// As a word of a name gives it. A long one may end a compound: `Panzerkompanie`.
    fn named(word: &str) -> Option<Self> {
        let folded = fold(word);
        let fits = |name: &str| folded == name || (name.len() > 4 && folded.ends_with(name));
        Self::called(word).or_else(|| NAMED.iter().position(|it| it.split(' ').any(fits)).map(Size))
    }

    /// `None` above the largest that has a name.
    pub fn name(self) -> Option<&'static str> {
        SIZES.get(self.0).map(|names| names[0])
    }
}

impl Army {
    /// Gives those that are new.
    pub fn muster(&mut self, entries: &[Unit]) -> Result<Vec<Unit>, Refusal> {
        let forces = self.forces.clone();
        ensure!(forces.sides.len() >= 2, "Written orders need at least two sides. Add another.");
        let new: Vec<Unit> =
            entries.iter().copied().filter(|&it| self.find(it).is_none()).collect();
        new.iter().for_each(|&unit| self.enlist(unit, listing(&forces, unit)));
        entries.iter().for_each(|&unit| self[unit].has_seat |= forces.has_subordinates(unit));
        all_faults(new.iter().map(|&unit| {
            let entry = &forces[unit];
            let Some(host) = entry.word("attached") else { return Ok(()) };
            let host = self.host(unit, host).map_err(|cause| entry.fault(cause))?;
            self[unit].starts_with = Some(host);
            match entry.flag("detached") {
                true => Err(entry.fault("it is both attached and detached. Keep one.")),
                false => Ok(()),
            }
        }))?;
        ensure!(
            forces.all().any(|unit| forces.has_subordinates(unit)),
            "Nobody has a unit to write to. Put units under each commander, with one more dash."
        );
        Ok(new)
    }

    fn host(&self, unit: Unit, typed: &str) -> Result<Unit, String> {
        let friends = || self.all().filter(|&other| self[other].side == self[unit].side);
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

    /// States what would be read differently once other units are lost or renamed.
    pub fn restate(&self, unit: Unit, entry: &mut Entry, is_lost: impl Fn(Unit) -> bool) {
        if let Some(size) = self[unit].size.name().filter(|_| self.has_subordinates(unit)) {
            entry.traits.insert("size".to_owned(), Value::Word(size.to_owned()));
        }
        let host = entry.traits.remove("attached").and(self[unit].starts_with);
        if let Some(host) = host.filter(|&host| !is_lost(host)) {
            entry.traits.insert("attached".to_owned(), Value::Word(self.name(host).to_owned()));
        }
    }

    /// The units that have a seat.
    pub fn commanders(&self) -> impl Iterator<Item = Unit> {
        self.ids().filter(|&unit| self[unit].seat == unit)
    }
}

fn listing(forces: &Forces, unit: Unit) -> Listing {
    let (entry, size) = (&forces[unit], size_of(forces, unit));
    let apart = |&parent: &Unit| {
        let stated = |of: Unit, name| forces[of].traits.get(name).map(|_| forces[of].flag(name));
        let by_default = size >= Size::COMPANY || forces[parent].parent.is_none();
        stated(unit, "detached").or(stated(parent, "split")).unwrap_or(by_default)
    };
    Listing {
        size,
        mobility: mobility_of(forces, unit),
        initiative: entry.word("initiative").map(|word| match word {
            "high" => Initiative::High,
            "low" => Initiative::Low,
            _ => Initiative::Medium,
        }),
        has_seat: entry.parent.is_none() || size >= Size::COMPANY || entry.flag("seat"),
        starts_with: forces.superior(unit).filter(|parent| !apart(parent)),
        starts_irregular: entry.flag("irregular"),
    }
}

/// As stated, or as its name says, or else one step above its largest unit.
fn size_of(forces: &Forces, unit: Unit) -> Size {
    let entry = &forces[unit];
    let named = || entry.name.rsplit(|letter: char| !letter.is_alphabetic()).find_map(Size::named);
    entry.word("size").and_then(Size::called).or_else(named).unwrap_or_else(|| {
        let largest = forces.subordinates(unit).map(|below| size_of(forces, below)).max();
        largest.map_or(Size::PLATOON, |Size(size)| Size(size + 1))
    })
}

/// As stated of it or of a unit above it, or else as its slowest unit.
fn mobility_of(forces: &Forces, unit: Unit) -> Mobility {
    match forces.chain(unit).find_map(|above| forces[above].word("moves")) {
        Some("mounted") => Mobility::Mounted,
        Some("vehicle") => Mobility::Vehicle,
        Some(_) => Mobility::Foot,
        None => {
            let below = forces.subordinates(unit).map(|below| mobility_of(forces, below));
            below.min().unwrap_or(Mobility::Foot)
        }
    }
}
