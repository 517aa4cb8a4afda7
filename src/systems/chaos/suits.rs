//! What each suit orders, and what troops then go on doing (rules 6 and 8).

use serde::{Deserialize, Serialize};

use super::army::Unit;
use crate::deck::{Card, Rank, Suit};
use crate::engine::words::capital;

/// An order as it reaches troops. A commander is told only the suit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Advance,
    Attack,
    ChangeFormation,
    ChangeDirection,
    Halt,
    Rally,
    Withdraw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doing {
    Halted,
    Advancing,
    Attacking,
    Withdrawing,
    ChangingFormation,
    Rallying,
    InContact,
    Destroyed,
}

/// In the order of [`Suit::ALL`].
pub const ORDERS: [&str; 4] = ["advance", "withdraw", "halt", "manoeuvre"];

pub fn order_of(suit: Suit) -> &'static str {
    ORDERS[suit as usize]
}

/// `spade`, as one card of the suit is called.
pub fn one_of(suit: Suit) -> &'static str {
    suit.name().trim_end_matches('s')
}

pub fn is_king(card: Card) -> bool {
    card.rank() == Some(Rank::KING)
}

/// ` as far as the ford`, or nothing.
pub fn as_far_as(objective: Option<&str>) -> String {
    objective.map(|objective| format!(" as far as {objective}")).unwrap_or_default()
}

impl Deed {
    pub fn words(self) -> &'static str {
        match self {
            Deed::Advance => "advance",
            Deed::Attack => "advance to attack",
            Deed::ChangeFormation => "change formation",
            Deed::ChangeDirection => "change direction",
            Deed::Halt => "halt",
            Deed::Rally => "rally",
            Deed::Withdraw => "withdraw",
        }
    }

    pub fn label(self) -> String {
        capital(if self == Deed::Attack { "attack" } else { self.words() })
    }

    pub fn is_advance(self) -> bool {
        matches!(self, Deed::Advance | Deed::Attack)
    }
}

impl Doing {
    pub const ALL: [Doing; 8] = [
        Doing::Halted,
        Doing::Advancing,
        Doing::Attacking,
        Doing::Withdrawing,
        Doing::ChangingFormation,
        Doing::Rallying,
        Doing::InContact,
        Doing::Destroyed,
    ];
    pub const WORDS: [&str; 8] = [
        "halted",
        "advancing",
        "advancing to attack",
        "withdrawing",
        "changing formation",
        "rallying",
        "in contact",
        "destroyed",
    ];

    pub fn is_moving(self) -> bool {
        matches!(self, Doing::Advancing | Doing::Attacking | Doing::Withdrawing)
    }
}

impl Unit {
    /// What this suit can order it to do now, the mildest first.
    pub fn deeds(&self, suit: Suit) -> Vec<Deed> {
        let moving = self.doing.is_moving();
        match suit {
            Suit::Spades => vec![Deed::Advance, Deed::Attack],
            Suit::Diamonds => [Deed::ChangeDirection]
                .into_iter()
                .chain((!moving).then_some(Deed::ChangeFormation))
                .chain(self.mounted.then_some(Deed::Attack))
                .collect(),
            Suit::Clubs if moving => vec![Deed::Halt],
            Suit::Clubs => vec![Deed::Rally],
            Suit::Hearts => vec![Deed::Withdraw],
        }
    }

    pub fn begin(&mut self, deed: Deed, objective: Option<String>) {
        let doing = match deed {
            Deed::Advance => Doing::Advancing,
            Deed::Attack => Doing::Attacking,
            Deed::ChangeFormation => Doing::ChangingFormation,
            // A turn takes no time, and the troops go on with what they were doing.
            Deed::ChangeDirection => return,
            Deed::Halt => Doing::Halted,
            Deed::Rally => Doing::Rallying,
            Deed::Withdraw => Doing::Withdrawing,
        };
        (self.doing, self.objective) = (doing, objective);
    }

    /// `advancing as far as the ford`.
    pub fn state(&self) -> String {
        format!("{}{}", Doing::WORDS[self.doing as usize], as_far_as(self.objective.as_deref()))
    }
}
