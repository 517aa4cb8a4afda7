//! Commanders and units, and reading them from a roster.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::field::Field;
use super::suits::Doing;
use crate::battle::army::Survival;
use crate::deck::{Card, Suit};
use crate::engine::roster::{Entry, Kind, Trait, all_faults};
use crate::engine::words::fold;
use crate::engine::{EntryId, Refusal};
use crate::forces::{Forces, Member};

pub const MOST_ABILITY: i32 = 9;

pub const TRAITS: &[Trait] = &[
    Trait::new("ability", Kind::Number { min: -MOST_ABILITY, max: MOST_ABILITY }),
    Trait::flag("army commander").or(&["chief", "commander-in-chief", "CinC"]),
    Trait::flag("royal"),
    Trait::flag("allied").or(&["ally"]),
    Trait::flag("own formation").or(&["own"]),
    Trait::flag("mounted").or(&["mounted men-at-arms"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CommanderId(pub EntryId);

/// The formation that a commander leads himself has his id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitId(pub EntryId);

/// Whoever an order can be given to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Receiver {
    Commander(CommanderId),
    Unit(UnitId),
}

pub type Commander = Member<CommanderState>;
pub type Unit = Member<UnitState>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CommanderState {
    pub ability: i32,
    pub royal: bool,
    pub allied: bool,
    /// A deputy plays his cards.
    pub fallen: bool,
    pub pending: Option<Pending>,
    pub this_turn: ThisTurn,
}

/// An order that stands, and that he has yet to pass on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pending {
    pub suit: Suit,
    pub objective: Option<String>,
    /// His forced reply, which lies face up to be laid again under `reply: obeys`.
    pub card: Option<Card>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ThisTurn {
    /// His player has been given the move, so no standing instruction plays it.
    pub in_person: bool,
    pub finished: bool,
    pub ordered: bool,
    pub trumped: bool,
    pub exchanged: bool,
    pub despaired: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnitState {
    /// Its commander leads it in person.
    pub own: bool,
    pub mounted: bool,
    pub doing: Doing,
    pub objective: Option<String>,
}

impl Commander {
    pub fn leads_the_army(&self) -> bool {
        self.superior.is_none()
    }

    pub fn keeps_kings(&self) -> bool {
        self.leads_the_army() || self.allied
    }
}

impl Unit {
    pub fn commander(&self) -> CommanderId {
        CommanderId(self.seat)
    }
}

impl Field {
    pub fn muster(&mut self, entries: &[EntryId]) -> Result<(), Refusal> {
        all_faults(entries.iter().map(|&id| self.enlist(id))).map(drop)
    }

    fn enlist(&mut self, id: EntryId) -> Result<(), Refusal> {
        let forces = self.units.forces.clone();
        let entry = &forces[id];
        let unit = |own| {
            let mounted = entry.flag("mounted");
            UnitState { own, mounted, doing: Doing::Halted, objective: None }
        };
        if forces.superior(id).is_some_and(|above| self.commanders.find(above).is_none()) {
            return Err(entry.fault("only a commander has anyone under him."));
        }
        if self.commanders.find(id).is_some() {
            return check_level(&forces, id);
        }
        if self.units.find(id).is_some() {
            return Ok(());
        }
        if entry.parent.is_some() && !forces.has_subordinates(id) && !has_rank(entry) {
            self.units.enlist(id, unit(false));
            return Ok(());
        }
        if entry.flag("own formation") {
            self.units.enlist(id, unit(true));
        }
        let ability = entry.number("ability").unwrap_or(0);
        let (royal, allied) = (entry.flag("royal"), entry.flag("allied"));
        self.commanders.enlist(id, CommanderState { ability, royal, allied, ..Default::default() });
        check_level(&forces, id)?;
        check_troops(&forces, id)
    }

    pub fn survival(&self, id: EntryId, entry: &mut Entry) -> Survival {
        if self.stands(id) {
            return Survival::Survives;
        }
        entry.traits.retain(|name, _| name != "own formation" && name != "mounted");
        Survival::WithTroops
    }

    pub fn join(&mut self, forces: &Arc<Forces>) {
        self.commanders.join(forces);
        self.units.join(forces);
        for unit in self.units.iter_mut().filter(|unit| unit.own) {
            unit.name = own_formation(&unit.name);
        }
    }
}

fn has_rank(entry: &Entry) -> bool {
    let flags = ["army commander", "royal", "allied", "own formation"];
    entry.number("ability").is_some() || flags.iter().any(|flag| entry.flag(flag))
}

fn own_formation(commander: &str) -> String {
    format!("{commander}'s formation")
}

fn check_level(forces: &Forces, id: EntryId) -> Result<(), Refusal> {
    let entry = &forces[id];
    let first = forces.roots(entry.side).next().unwrap_or(id);
    let (side, chief) = (&forces.sides[entry.side.0], &forces[first].name);
    let cause = match entry.parent {
        None if first != id => format!(
            "only the army commander stands directly under {side}, and that is {chief}. Move \
             this one level down, under him."
        ),
        None if entry.flag("allied") => {
            "an army commander is not his own ally. Mark a commander under him as “allied”.".into()
        }
        Some(_) if entry.flag("army commander") => format!(
            "an army commander stands directly under his side, and there {chief} does. Move him \
             to the top, or mark him “allied” if he leads an allied army."
        ),
        _ => return Ok(()),
    };
    Err(entry.fault(cause))
}

fn check_troops(forces: &Forces, id: EntryId) -> Result<(), Refusal> {
    let entry = &forces[id];
    if entry.flag("own formation") {
        let name = fold(&own_formation(&entry.name));
        let namesake = forces.all().map(|it| &forces[it]).find(|it| fold(&it.name) == name);
        let Some(namesake) = namesake else { return Ok(()) };
        return Err(namesake.fault(format!(
            "that is already the name of the formation that {} leads himself. Rename it.",
            entry.name
        )));
    }
    if !forces.has_subordinates(id) {
        return Err(entry
            .fault("this commander has no troops. Put a unit under him, or add “own formation”."));
    }
    if entry.flag("mounted") {
        return Err(entry.fault(
            "only troops are “mounted”. Mark his units so, or add “own formation” if he leads \
             men-at-arms himself.",
        ));
    }
    Ok(())
}
