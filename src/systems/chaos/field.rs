//! All that everyone knows. Rules and dialogues ask it the same questions, so they agree.

use serde::{Deserialize, Serialize};

use super::army::{Commander, CommanderId, CommanderState, Receiver, Unit, UnitId, UnitState};
use super::desperation::Desperation;
use super::suits::Doing;
use super::trumps::Order;
use crate::deck::{Card, Rank, Suit};
use crate::engine::words::count;
use crate::engine::{Actor, EntryId, Refusal, Setup, Side, ensure, indexed};
use crate::forces::Members;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    pub options: Options,
    pub commanders: Members<CommanderState>,
    pub units: Members<UnitState>,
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

impl Interruption {
    /// The card, and whom it orders.
    pub fn laid(&self) -> (Card, Receiver) {
        match self {
            Self::Order(order) => (order.card, order.to),
            Self::Desperation(turned) => (turned.card, Receiver::Unit(turned.unit)),
        }
    }
}

impl Field {
    pub fn new(setup: &Setup) -> Result<Self, Refusal> {
        ensure!(
            setup.roster.sides.len() == 2,
            "Kings of Chaos takes two sides, and this roster has {}. Put an allied army under the \
             army commander whom it follows, and mark its leader “allied”.",
            count(setup.roster.sides.len(), "side")
        );
        Ok(Self {
            options: Options {
                ace_high: setup.option("ace") == "high",
                refill_when_empty: setup.option("refill") == "when-empty",
                reply_obeys: setup.option("reply") == "obeys",
                enemy_joker: setup.option("enemy-joker") == "on",
            },
            commanders: Members::default(),
            units: Members::default(),
            turn: 1,
            side: Side(0),
            interruption: None,
            interruptions: 0,
            trumped: Vec::new(),
        })
    }

    /// A superior comes before all who are under him.
    pub fn ids(&self) -> impl Iterator<Item = CommanderId> + use<> {
        self.commanders.ids().map(CommanderId)
    }

    /// Refuses unless the actor decides for this commander.
    pub fn vouch(&self, by: &Actor, id: CommanderId) -> Result<(), Refusal> {
        let commander = self.commanders.get(id.0)?;
        ensure!(by.runs(commander.seat), "You do not play {}.", commander.name);
        Ok(())
    }

    /// Whose orders it takes.
    pub fn above(&self, receiver: Receiver) -> Result<CommanderId, Refusal> {
        let above = match receiver {
            Receiver::Commander(id) => self.commanders.get(id.0)?.superior.map(CommanderId),
            Receiver::Unit(id) => Some(self.units.get(id.0)?.commander()),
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
        self.commanders.chain(id.0).map(CommanderId)
    }

    pub fn army_commander(&self, id: CommanderId) -> CommanderId {
        self.chain(id).last().unwrap_or(id)
    }

    /// A unit that is not destroyed, or a commander who has one somewhere under him.
    pub fn survives(&self, receiver: Receiver) -> bool {
        match receiver {
            Receiver::Commander(id) => self.has_troops(id),
            Receiver::Unit(id) => self.stands(id.0),
        }
    }

    pub fn has_troops(&self, id: CommanderId) -> bool {
        self.stands(id.0) || self.units.under(id.0).any(|it| self.stands(it))
    }

    /// Whether it is a unit, and not destroyed.
    pub fn stands(&self, id: EntryId) -> bool {
        self.units.find(id).is_some_and(|unit| unit.doing != Doing::Destroyed)
    }

    /// His own formation first, then as in the roster.
    pub fn below(&self, id: CommanderId) -> impl Iterator<Item = Receiver> {
        let own = self.units.find(id.0).map(|_| Receiver::Unit(UnitId(id.0)));
        let receiver = |it| match self.commanders.find(it) {
            Some(_) => Receiver::Commander(CommanderId(it)),
            None => Receiver::Unit(UnitId(it)),
        };
        own.into_iter().chain(self.units.subordinates(id.0).map(receiver))
    }

    pub fn receivers(&self, id: CommanderId) -> impl Iterator<Item = Receiver> {
        self.below(id).filter(|&below| self.survives(below))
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
        format!("Turn {} · {} command phase", self.turn, self.units.sides[self.side.0])
    }
}

indexed!(Field, CommanderId => Commander, |field, id| field.commanders[id.0]);
indexed!(Field, UnitId => Unit, |field, id| field.units[id.0]);
