//! Commanders and units, and reading them from a roster.

use serde::{Deserialize, Serialize};

use super::suits::Doing;
use crate::deck::{Card, Suit};
use crate::engine::roster::{Entry, Kind, Trait};
use crate::engine::words::{count, fold};
use crate::engine::{Refusal, Roster, Seat, Side, ensure};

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
pub struct CommanderId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitId(pub usize);

/// Whoever an order can be given to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Receiver {
    Commander(CommanderId),
    Unit(UnitId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Commander {
    pub name: String,
    pub seat: Seat,
    pub side: Side,
    /// An army commander has none.
    pub superior: Option<CommanderId>,
    /// His own formation first, then as in the roster.
    pub below: Vec<Receiver>,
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
    /// His player has been given the move, so no standing instruction takes it from him.
    pub in_person: bool,
    pub finished: bool,
    pub ordered: bool,
    pub trumped: bool,
    pub exchanged: bool,
    pub despaired: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unit {
    pub name: String,
    pub commander: CommanderId,
    /// He leads it in person.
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
    fn new(name: String, commander: CommanderId, own: bool, entry: &Entry) -> Self {
        let mounted = entry.flag("mounted");
        Self { name, commander, own, mounted, doing: Doing::Halted, objective: None }
    }
}

/// Both lists are in the roster's order, so a superior comes before all who are under him.
pub fn muster(roster: &Roster) -> Result<(Vec<Commander>, Vec<Unit>), Refusal> {
    ensure!(
        roster.sides.len() == 2,
        "Kings of Chaos takes two sides, and this roster has {}. Put an allied army under the \
         army commander whom it follows, and mark its leader “allied”.",
        count(roster.sides.len(), "side")
    );
    let (mut commanders, mut units) = (Vec::<Commander>::new(), Vec::new());
    for (index, entry) in roster.entries.iter().enumerate() {
        let superior = commanders.iter().rposition(|above| Some(above.seat.0) == entry.parent);
        let superior = superior.map(CommanderId);
        let receiver = match superior {
            Some(commander) if roster.is_leaf(index) && !has_rank(entry) => {
                units.push(Unit::new(entry.name.clone(), commander, false, entry));
                Receiver::Unit(UnitId(units.len() - 1))
            }
            _ => {
                check_level(roster, index)?;
                check_troops(roster, index)?;
                let id = CommanderId(commanders.len());
                let mut below = Vec::new();
                if entry.flag("own formation") {
                    below.push(Receiver::Unit(UnitId(units.len())));
                    units.push(Unit::new(own_formation(entry), id, true, entry));
                }
                commanders.push(Commander {
                    name: entry.name.clone(),
                    seat: Seat(index),
                    side: entry.side,
                    superior,
                    below,
                    ability: entry.number("ability").unwrap_or(0),
                    royal: entry.flag("royal"),
                    allied: entry.flag("allied"),
                    fallen: false,
                    pending: None,
                    this_turn: ThisTurn::default(),
                });
                Receiver::Commander(id)
            }
        };
        if let Some(superior) = superior {
            commanders[superior.0].below.push(receiver);
        }
    }
    Ok((commanders, units))
}

fn has_rank(entry: &Entry) -> bool {
    let flags = ["army commander", "royal", "allied", "own formation"];
    entry.number("ability").is_some() || flags.iter().any(|flag| entry.flag(flag))
}

fn own_formation(commander: &Entry) -> String {
    format!("{}'s formation", commander.name)
}

fn check_level(roster: &Roster, index: usize) -> Result<(), Refusal> {
    let entry = &roster.entries[index];
    let first = roster.roots(entry.side).next().unwrap_or(index);
    let (side, chief) = (&roster.sides[entry.side.0], &roster.entries[first].name);
    let cause = match entry.parent {
        None if first != index => format!(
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

fn check_troops(roster: &Roster, index: usize) -> Result<(), Refusal> {
    let entry = &roster.entries[index];
    if entry.flag("own formation") {
        let name = fold(&own_formation(entry));
        return match roster.entries.iter().find(|other| fold(&other.name) == name) {
            Some(other) => Err(other.fault(format!(
                "that is already the name of the formation that {} leads himself. Rename it.",
                entry.name
            ))),
            None => Ok(()),
        };
    }
    if roster.is_leaf(index) {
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
