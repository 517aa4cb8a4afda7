//! How a unit stands. Only its own player and a neutral umpire know.

use serde::{Deserialize, Serialize};

use super::army::{Listing, Mobility, Unit};
use super::order::{Docket, Letter, Word};
use super::turn::Instructions;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    pub presence: Presence,
    pub motion: Motion,
    pub morale: Morale,
    pub commander_lost: bool,
    /// The umpire recorded that it is shaken, so its player cannot record it as any better.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub morale_is_ruled: bool,
    /// The same for the loss of its commander.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub loss_is_ruled: bool,
    /// The superior who is with it in person.
    pub led_by: Option<Unit>,
    /// The unit that it moves as a part of. With none, it heads a detachment.
    pub with: Option<Unit>,
    /// It makes any detachment that it is in irregular.
    pub irregular: bool,
    /// It will rejoin its parent once it is in position.
    pub rejoining: bool,
    pub in_position: bool,
    /// How many orders have reached it.
    pub received: usize,
    /// Those that are neither forgotten nor overridden.
    pub holds: Vec<Docket>,
    /// It rallied, and has had no order since.
    pub heading_back: bool,
    /// The last turn in which its commander tried a rally.
    pub rallied_in: Option<u32>,
    /// A code word that has reached its commander this turn.
    pub to_pass: Option<Word>,
    /// Its commander's last order that was withdrawn, or that a code word displaced.
    pub kept: Option<Letter>,
    pub instructions: Instructions,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    #[default]
    OnTheBoard,
    Destroyed,
    OffTheBoard,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Motion {
    #[default]
    Still,
    Moving,
    /// Mounted troops who are moving on foot.
    Dismounted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Morale {
    #[default]
    Steady,
    FallingBack,
    /// It has fallen back this far, and has yet to rally.
    AtRallyPoint,
    Routing,
}

impl Presence {
    pub const ALL: [Self; 3] = [Self::OnTheBoard, Self::Destroyed, Self::OffTheBoard];
    pub const NAMES: [&str; 3] = ["on the board", "destroyed", "off the board"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Motion {
    pub const ALL: [Self; 3] = [Self::Still, Self::Moving, Self::Dismounted];
    pub const NAMES: [&str; 3] = ["still", "moving", "moving dismounted"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Morale {
    pub const ALL: [Self; 4] = [Self::Steady, Self::FallingBack, Self::AtRallyPoint, Self::Routing];
    pub const NAMES: [&str; 4] = ["steady", "falling back", "at its rally point", "routing"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl State {
    pub fn at_start(listing: &Listing) -> Self {
        Self { with: listing.starts_with, irregular: listing.starts_irregular, ..Self::default() }
    }

    pub fn is_gone(&self) -> bool {
        self.presence != Presence::OnTheBoard
    }

    pub fn is_shaken(&self) -> bool {
        self.morale != Morale::Steady
    }

    pub fn is_marching(&self, mobility: Mobility) -> bool {
        match self.motion {
            Motion::Still => false,
            Motion::Moving => mobility == Mobility::Foot,
            Motion::Dismounted => true,
        }
    }
}
