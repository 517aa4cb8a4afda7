//! An order: what its sender wrote, and what became of each copy.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::army::{Army, Unit};
use crate::engine::Picture;
use crate::engine::picture::Stored;
use crate::map::Point;

/// In characters: an order's text, or a code word's card.
pub const LONGEST_TEXT: usize = 500;
pub const LONGEST_FIELD: usize = 100;

/// As the referee holds it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    pub sender: Unit,
    pub turn: u32,
    pub body: Body,
    pub copies: Vec<Delivery>,
}

/// As its sender knows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Letter {
    pub sender: Unit,
    pub turn: u32,
    pub to: Vec<Unit>,
    pub body: Body,
}

/// Names one copy of an order. A serial number would show how many others had been written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Docket {
    pub sender: Unit,
    pub turn: u32,
    pub to: Unit,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Delivery {
    pub to: Unit,
    /// In turns, fixed at writing.
    pub delay: u32,
    /// Turns that the umpire has added.
    pub held: u32,
    /// The turn to which the umpire has put it off.
    pub not_before: u32,
    /// Where its courier has got to, until they have found the unit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rider: Option<Point>,
    pub fate: Fate,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    InTransit,
    Arrived(Arrival),
    /// By the umpire.
    Lost,
    /// With its courier.
    Taken {
        turn: u32,
        by: Unit,
    },
    /// Its unit was destroyed, or had left the board.
    Undeliverable,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arrival {
    pub turn: u32,
    /// As the turn closed, and not as its Command Phase opened.
    pub at_close: bool,
    /// Counts the orders that this unit has received.
    pub number: usize,
    pub published: bool,
}

/// Of two orders the greater wins: the later written, and on a tie the senior's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Precedence {
    turn: u32,
    seniority: isize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Body {
    /// A code word goes alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub word: Option<Word>,
    /// What the commanders above wrote, if this is a relay.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub relayed: Vec<Passage>,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<Stored>,
    #[serde(skip_serializing_if = "Movement::is_empty")]
    pub movement: Movement,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub details: BTreeMap<Detail, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub detach: Vec<Unit>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rejoin: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attach: Option<Attach>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Word {
    Halt,
    Continue,
    Retreat,
    /// One that the side listed before play.
    Listed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    pub sender: Unit,
    pub turn: u32,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Movement {
    pub objective: String,
    /// The unit to keep station on, in place of an objective.
    pub station: Option<Unit>,
    pub speed: String,
    pub route: String,
    pub start: Option<u32>,
    pub condition: String,
}

/// The fields that are a few words each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    Formation,
    RallyPoint,
    Hatches,
    Firing,
    TargetPoint,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attach {
    pub host: Unit,
    pub irregular: bool,
}

impl Order {
    pub fn letter(&self) -> Letter {
        let to = self.copies.iter().map(|copy| copy.to).collect();
        Letter { sender: self.sender, turn: self.turn, to, body: self.body.clone() }
    }

    pub fn docket(&self, copy: &Delivery) -> Docket {
        Docket { sender: self.sender, turn: self.turn, to: copy.to }
    }

    pub fn is(&self, docket: Docket) -> bool {
        self.copies.iter().any(|copy| self.docket(copy) == docket)
    }
}

impl Letter {
    pub fn topics(&self) -> impl Iterator<Item = String> {
        self.dockets().map(Docket::topic)
    }

    pub fn dockets(&self) -> impl Iterator<Item = Docket> {
        self.to.iter().map(|&to| Docket { to, ..self.docket() })
    }

    /// That of its first copy.
    pub fn docket(&self) -> Docket {
        let to = self.to.first().copied().unwrap_or(self.sender);
        Docket { sender: self.sender, turn: self.turn, to }
    }
}

impl Docket {
    /// Names this copy of an order to the battle report.
    pub fn topic(self) -> String {
        format!("order {} {} {}", self.turn, self.sender.0, self.to.0)
    }

    pub fn precedence(self, army: &Army) -> Precedence {
        Precedence { turn: self.turn, seniority: -(army.superiors(self.sender).count() as isize) }
    }
}

impl Delivery {
    /// The turn in which it arrives if its unit can receive it.
    pub fn due(&self, written: u32) -> u32 {
        (written + self.delay).max(self.not_before)
    }

    pub fn is_due(&self, written: u32, turn: u32) -> bool {
        self.fate == Fate::InTransit && self.due(written) <= turn
    }
}

impl Body {
    pub fn of_word(word: Word) -> Self {
        Self { word: Some(word), ..Self::default() }
    }

    pub fn is_blank(&self) -> bool {
        *self == Self::default()
    }

    /// Without what concerns only the other units that it was sent to.
    pub fn for_unit(&self, army: &Army, unit: Unit) -> Self {
        let mut body = self.clone();
        body.detach.retain(|&part| army.includes(unit, part));
        body
    }

    /// What its receiver passes down. A change of detachments was for the receiver alone.
    pub fn relay(&self, received: Docket) -> Self {
        let Docket { sender, turn, .. } = received;
        let passage = Passage { sender, turn, text: self.text.clone() };
        Self {
            relayed: self.relayed.iter().cloned().chain([passage]).collect(),
            map: self.map.clone(),
            movement: self.movement.clone(),
            details: self.details.clone(),
            ..Self::default()
        }
    }

    pub fn picture(&self) -> Option<Picture> {
        self.map.clone().map(Picture::Stored)
    }

    pub fn has_prose(&self) -> bool {
        !self.text.is_empty() || self.relayed.iter().any(|passage| !passage.text.is_empty())
    }
}

impl Word {
    pub const STANDARD: [Word; 3] = [Word::Halt, Word::Continue, Word::Retreat];

    pub fn name(&self) -> &str {
        match self {
            Word::Halt => "Halt",
            Word::Continue => "Continue",
            Word::Retreat => "Retreat",
            Word::Listed(word) => word,
        }
    }
}

impl Movement {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn says_where(&self) -> bool {
        !self.objective.is_empty() || self.station.is_some()
    }
}

impl Detail {
    pub fn name(self) -> &'static str {
        match self {
            Detail::Formation => "Formation",
            Detail::RallyPoint => "Rally point",
            Detail::Hatches => "Hatches",
            Detail::Firing => "Firing",
            Detail::TargetPoint => "Target point",
        }
    }
}
