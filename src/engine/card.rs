//! The 54 cards of a pack.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Refusal;
use super::words::fold;

/// Sorts as a hand is held: by suit, then ace to king, jokers last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub enum Card {
    Suited(Suit, Rank),
    Joker,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Suit {
    Spades,
    Hearts,
    Clubs,
    Diamonds,
}

/// From 1, the ace, to 13, the king.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank(u8);

impl Suit {
    pub const ALL: [Suit; 4] = [Suit::Spades, Suit::Hearts, Suit::Clubs, Suit::Diamonds];

    pub fn is_red(self) -> bool {
        matches!(self, Suit::Hearts | Suit::Diamonds)
    }

    pub fn symbol(self) -> char {
        ['♠', '♥', '♣', '♦'][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["spades", "hearts", "clubs", "diamonds"][self as usize]
    }
}

impl Rank {
    pub const ACE: Rank = Rank(1);
    pub const JACK: Rank = Rank(11);
    pub const QUEEN: Rank = Rank(12);
    pub const KING: Rank = Rank(13);

    pub fn number(self) -> u8 {
        self.0
    }

    pub fn is_court(self) -> bool {
        self >= Rank::JACK
    }

    pub fn symbol(self) -> &'static str {
        ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"][usize::from(self.0 - 1)]
    }

    fn name(self) -> &'static str {
        match self {
            Rank::ACE => "ace",
            Rank::JACK => "jack",
            Rank::QUEEN => "queen",
            Rank::KING => "king",
            _ => self.symbol(),
        }
    }
}

impl Card {
    /// The 52 suited cards and both jokers, sorted.
    pub fn pack() -> impl Iterator<Item = Card> {
        let suited = |suit| (1..=13).map(move |rank| Card::Suited(suit, Rank(rank)));
        Suit::ALL.into_iter().flat_map(suited).chain([Card::Joker; 2])
    }

    /// Reads what `Display` writes. Every load of a game reads a whole pack, so this is kept quick.
    pub fn from_symbols(written: &str) -> Option<Card> {
        Card::pack().find(|card| match card {
            Card::Suited(suit, rank) => written.strip_suffix(suit.symbol()) == Some(rank.symbol()),
            Card::Joker => written == "Joker",
        })
    }

    pub fn suit(self) -> Option<Suit> {
        match self {
            Card::Suited(suit, _) => Some(suit),
            Card::Joker => None,
        }
    }

    pub fn rank(self) -> Option<Rank> {
        match self {
            Card::Suited(_, rank) => Some(rank),
            Card::Joker => None,
        }
    }

    /// `queen of hearts`, for a screen reader.
    pub fn name(self) -> String {
        match self {
            Card::Suited(suit, rank) => format!("{} of {}", rank.name(), suit.name()),
            Card::Joker => "joker".to_owned(),
        }
    }
}

/// `10♠ Q♥`, or `no cards`.
pub fn spell(cards: &[Card]) -> String {
    if cards.is_empty() {
        return "no cards".to_owned();
    }
    cards.iter().map(Card::to_string).collect::<Vec<_>>().join(" ")
}

impl fmt::Display for Card {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Card::Suited(suit, rank) => write!(out, "{}{}", rank.symbol(), suit.symbol()),
            Card::Joker => out.write_str("Joker"),
        }
    }
}

impl Serialize for Card {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Reads `Q♥`, `qh` and `queen of hearts`.
impl FromStr for Card {
    type Err = Refusal;

    fn from_str(typed: &str) -> Result<Self, Refusal> {
        let loosely = || {
            let typed = fold(typed);
            Card::pack()
                .find(|card| typed == fold(&card.to_string()) || typed == fold(&card.name()))
        };
        Card::from_symbols(typed).or_else(loosely).ok_or_else(|| {
            Refusal(format!("“{typed}” is not a card. Write it like 10♠, QH or Joker."))
        })
    }
}

impl TryFrom<String> for Card {
    type Error = Refusal;

    fn try_from(written: String) -> Result<Self, Refusal> {
        written.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_card_reads_back_however_it_is_written() {
        assert_eq!(Card::pack().count(), 54);
        for card in Card::pack() {
            assert_eq!(card.to_string().parse(), Ok(card));
            assert_eq!(card.name().parse(), Ok(card));
        }
        assert_eq!("qh".parse(), Ok(Card::Suited(Suit::Hearts, Rank::QUEEN)));
        assert!("11s".parse::<Card>().is_err());
    }
}
