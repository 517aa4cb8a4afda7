//! The commands, and what they cost (rules 11 to 13).

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::field::{Field, LeaderId, State, UnitId};
use crate::engine::{Arg, Ask, Refusal, ensure};

pub const DISCOUNT: Arg =
    Arg::switch("discount", "Take the attached leader’s 1 CP off this command");
pub const EXTRA: Arg = Arg::number("extra", "CP that your own rules add or take off");
/// No command costs more than 4 by the table.
const EXTRAS: RangeInclusive<i32> = -4..=9;

/// A unit takes one command of each kind in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Manoeuvre,
    Shoot,
    Reorder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Move,
    Charge,
    /// Of face or formation.
    Change,
    Skirmish,
    Shoot,
    Reorder,
}

/// Where a unit stands, as measured or declared. `None` where it makes no difference to the cost.
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub far: Option<bool>,
    pub near: Option<bool>,
}

/// What the player chooses to add to a cost, or take off it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Adjustment {
    pub discount: bool,
    pub extra: i32,
}

/// The one point that every command costs, and each term after it with its cause.
#[derive(Clone, Default)]
pub struct Cost(Vec<(i32, &'static str)>);

impl Adjustment {
    /// Without what was added, which the player can still take back.
    pub fn at_best(self) -> Self {
        Self { extra: self.extra.min(0), ..self }
    }
}

impl Kind {
    pub const ALL: [Kind; 3] = [Kind::Manoeuvre, Kind::Shoot, Kind::Reorder];

    pub fn done(self) -> &'static str {
        match self {
            Kind::Manoeuvre => "manoeuvred",
            Kind::Shoot => "shot",
            Kind::Reorder => "reordered",
        }
    }
}

impl Command {
    pub const ALL: [Command; 6] =
        [Self::Move, Self::Charge, Self::Change, Self::Skirmish, Self::Shoot, Self::Reorder];

    pub fn kind(self) -> Kind {
        match self {
            Self::Move | Self::Charge | Self::Change | Self::Skirmish => Kind::Manoeuvre,
            Self::Shoot => Kind::Shoot,
            Self::Reorder => Kind::Reorder,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Move => "Move",
            Self::Charge => "Charge",
            Self::Change => "Change face or formation",
            Self::Skirmish => "Skirmish",
            Self::Shoot => "Shoot",
            Self::Reorder => "Reorder",
        }
    }
}

impl Cost {
    fn with(mut self, applies: bool, amount: i32, cause: &'static str) -> Self {
        self.0.extend((applies && amount != 0).then_some((amount, cause)));
        self
    }

    pub fn adjusted(self, Adjustment { discount, extra }: Adjustment) -> Self {
        self.with(discount, -1, "leader attached").with(true, extra, "declared")
    }

    fn sum(&self) -> i32 {
        1 + self.0.iter().map(|(amount, _)| amount).sum::<i32>()
    }

    pub fn total(&self) -> u32 {
        self.sum().max(0).unsigned_abs()
    }
}

/// `1 + 1 disordered = 2 CP`.
impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.0.is_empty() {
            return out.write_str("1 CP");
        }
        out.write_str("1")?;
        for (amount, cause) in &self.0 {
            write!(out, " {} {} {cause}", if *amount < 0 { '−' } else { '+' }, amount.abs())?;
        }
        write!(out, "{} {} CP", if self.sum() < 0 { ", so" } else { " =" }, self.total())
    }
}

impl Field {
    pub fn with_units(&self) -> Result<(), Refusal> {
        ensure!(
            self.tracks_units,
            "This game has leaders only. State what a command costs with /cards spend."
        );
        Ok(())
    }

    /// Keeps those of the two facts that bear on this command.
    pub fn position(&self, id: UnitId, command: Command, far: bool, near: bool) -> Position {
        let formed = !self[id].light;
        let led = self.leaders.iter().any(|leader| leader.attached == Some(id));
        let engages = matches!(command, Command::Charge | Command::Shoot);
        Position {
            far: (formed && !led).then_some(far),
            near: (formed && !engages).then_some(near),
        }
    }

    pub fn cost(&self, id: UnitId, position: Position) -> Cost {
        Cost::default()
            .with(position.far == Some(true), 1, "out of command")
            .with(position.near == Some(true), 1, "near the enemy")
            .with(self[id].state == State::Disordered, 1, "disordered")
            .with(self[id].state == State::Broken, 1, "broken")
    }

    /// Rules 12 and 22.
    pub fn may_discount(&self, leader: LeaderId, unit: UnitId) -> Result<(), Refusal> {
        let (name, unit_name) = (&self[leader].name, &self[unit].name);
        ensure!(
            self[leader].attached == Some(unit),
            "The discount is for an attached leader, and {name} is not with {unit_name}."
        );
        ensure!(!self[leader].phase.discounted, "{name} has used his discount this turn.");
        ensure!(!self[unit].phase.discounted, "{unit_name} has had its discount this turn.");
        Ok(())
    }

    /// Checks an adjustment, and uses up the discount if it takes it.
    pub fn adjust(
        &mut self,
        leader: LeaderId,
        unit: UnitId,
        adjustment: Adjustment,
    ) -> Result<(), Refusal> {
        let (least, most) = EXTRAS.into_inner();
        ensure!(EXTRAS.contains(&adjustment.extra), "Declare from {least} to +{most} CP.");
        if adjustment.discount {
            self.may_discount(leader, unit)?;
            self[leader].phase.discounted = true;
            self[unit].phase.discounted = true;
        }
        Ok(())
    }

    /// The adjustment that a dialogue will start from, for the prices on its earlier buttons.
    pub fn likely_adjustment(&self, ask: &Ask, leader: LeaderId, unit: UnitId) -> Adjustment {
        let extra = ask.draft.number(EXTRA.name).and_then(|extra| i32::try_from(extra).ok());
        Adjustment {
            discount: self.may_discount(leader, unit).is_ok(),
            extra: extra.filter(|extra| EXTRAS.contains(extra)).unwrap_or(0),
        }
    }

    pub fn ask_adjustment(
        &self,
        ask: &mut Ask,
        leader: LeaderId,
        unit: UnitId,
    ) -> Result<Adjustment, Refusal> {
        let discount = match self.may_discount(leader, unit) {
            Ok(()) => ask.switch(DISCOUNT.name, "Leader’s discount", true),
            Err(why) if ask.draft.number(DISCOUNT.name) == Some(1) => return Err(why),
            Err(_) => false,
        };
        Ok(Adjustment { discount, extra: ask.dial(EXTRA.name, "Extra CP", 0, EXTRAS)? })
    }
}
