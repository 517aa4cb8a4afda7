//! All that everyone knows. Rules and dialogues ask it the same questions, so they agree.

use std::iter::successors;

use serde::{Deserialize, Serialize};

use super::army::{Commander, CommanderId, Receiver, Unit, UnitId, muster};
use super::desperation::Desperation;
use super::suits::Doing;
use super::trumps::Order;
use crate::deck::{Card, Rank, Suit};
use crate::engine::{Actor, Refusal, Setup, Side, ensure, indexed, refuse};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    pub options: Options,
    pub sides: Vec<String>,
    pub commanders: Vec<Commander>,
    pub units: Vec<Unit>,
    pub turn: u32,
    /// Whose command phase it is.
    pub side: Side,
    pub interruption: Option<Interruption>,
    /// How many interruptions have waited for an answer this turn.
    pub interruptions: u32,
    /// The orders that cannot be tried again this turn.
    pub trumped: Vec<(Receiver, Suit)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Options {
    pub ace_high: bool,
    pub refill_when_empty: bool,
    pub reply_obeys: bool,
    pub enemy_joker: bool,
}

/// A card on the table that waits for somebody's answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Interruption {
    Order(Order),
    Desperation(Desperation),
}

impl Field {
    pub fn new(setup: &Setup) -> Result<Self, Refusal> {
        let (commanders, units) = muster(&setup.roster)?;
        Ok(Self {
            options: Options {
                ace_high: setup.option("ace") == "high",
                refill_when_empty: setup.option("refill") == "when-empty",
                reply_obeys: setup.option("reply") == "obeys",
                enemy_joker: setup.option("enemy-joker") == "on",
            },
            sides: setup.roster.sides.clone(),
            commanders,
            units,
            turn: 1,
            side: Side(0),
            interruption: None,
            interruptions: 0,
            trumped: Vec::new(),
        })
    }

    pub fn ids(&self) -> impl Iterator<Item = CommanderId> + use<> {
        (0..self.commanders.len()).map(CommanderId)
    }

    /// Refuses unless the actor decides for this commander.
    pub fn vouch(&self, by: &Actor, id: CommanderId) -> Result<(), Refusal> {
        let Some(commander) = self.commanders.get(id.0) else { refuse!("He is not in this game.") };
        ensure!(by.runs(commander.seat), "You do not play {}.", commander.name);
        Ok(())
    }

    /// Whose orders it takes.
    pub fn above(&self, receiver: Receiver) -> Result<CommanderId, Refusal> {
        let above = match receiver {
            Receiver::Commander(id) => self.commanders.get(id.0).and_then(|him| him.superior),
            Receiver::Unit(id) => self.units.get(id.0).map(|unit| unit.commander),
        };
        above.ok_or_else(|| Refusal::new("Nobody in this game can give that order."))
    }

    pub fn name(&self, receiver: Receiver) -> &str {
        match receiver {
            Receiver::Commander(id) => &self[id].name,
            Receiver::Unit(id) => &self[id].name,
        }
    }

    /// Himself, then each superior up to the army commander.
    pub fn chain(&self, id: CommanderId) -> impl Iterator<Item = CommanderId> {
        successors(Some(id), |&id| self[id].superior)
    }

    pub fn army_commander(&self, id: CommanderId) -> CommanderId {
        self.chain(id).last().unwrap_or(id)
    }

    /// A unit that is not destroyed, or a commander who has one somewhere under him.
    pub fn survives(&self, receiver: Receiver) -> bool {
        match receiver {
            Receiver::Commander(id) => self.has_troops(id),
            Receiver::Unit(id) => self[id].doing != Doing::Destroyed,
        }
    }

    pub fn has_troops(&self, id: CommanderId) -> bool {
        self[id].below.iter().any(|&below| self.survives(below))
    }

    pub fn receivers(&self, id: CommanderId) -> impl Iterator<Item = Receiver> {
        self[id].below.iter().copied().filter(|&below| self.survives(below))
    }

    /// The commanders who have yet to finish in this phase, from the top down.
    pub fn to_come(&self) -> impl Iterator<Item = CommanderId> {
        self.ids().filter(|&id| {
            self[id].side == self.side && !self[id].this_turn.finished && self.has_troops(id)
        })
    }

    pub fn awaited(&self) -> Option<CommanderId> {
        match &self.interruption {
            Some(Interruption::Order(order)) => self.question(order).map(|(asked, _)| asked),
            Some(Interruption::Desperation(desperation)) => Some(desperation.by),
            None => self.to_come().next(),
        }
    }

    /// `Waiting for Douglas to answer Bruce's 7♠.`
    pub fn waiting(&self) -> Refusal {
        Refusal(match self.awaited() {
            Some(id) => format!("Waiting for {} {}.", self[id].name, self.why_awaited()),
            None => "No troops are left on the field.".to_owned(),
        })
    }

    pub fn why_awaited(&self) -> String {
        match &self.interruption {
            Some(Interruption::Order(order)) => self.why_asked(order),
            Some(Interruption::Desperation(desperation)) => {
                format!("to act on {}, turned in desperation", desperation.card)
            }
            None => "to give orders".to_owned(),
        }
    }

    /// For comparing cards of one suit.
    pub fn strength(&self, card: Card) -> u8 {
        match card.rank() {
            Some(Rank::ACE) if self.options.ace_high => 13,
            Some(Rank::KING) => 14,
            Some(rank) => rank.number(),
            None => 15,
        }
    }

    pub fn beats(&self, card: Card, laid: Card) -> bool {
        card.suit() == laid.suit() && self.strength(card) > self.strength(laid)
    }

    pub fn status(&self) -> String {
        format!("Turn {} · {} command phase", self.turn, self.sides[self.side.0])
    }
}

indexed!(Field, commanders: CommanderId => Commander);
indexed!(Field, units: UnitId => Unit);
