//! All that is public. Who is awaited is worked out from this alone, so it can betray nothing.

use serde::{Deserialize, Serialize};

use super::man::{Condition, Man, Word};
use super::tables::{self, Card, Decks, Hits, Weapon};
use crate::engine::{Actor, Refusal, Seat, Setup, Side, ensure, refuse};
use crate::forces::Members;

#[derive(Clone, Serialize, Deserialize)]
pub struct Fight {
    pub men: Members<Condition>,
    /// The weapons that a man can be given.
    pub armoury: Vec<Weapon>,
    pub delay_last: bool,
    pub reveal_on_acting: bool,
    pub decks: Decks,
    pub hits: Hits,
    pub turn: u32,
    /// The phases that have opened this turn, in order.
    pub opened: Vec<Word>,
    /// `None` while words are being given.
    pub phase: Option<Phase>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Phase {
    pub word: Word,
    /// The last of them is in play.
    pub drawn: Vec<Card>,
    /// How many more men may act on it.
    pub places: usize,
    /// Who has yet to answer it.
    pub asked: Vec<Seat>,
    pub passed: Vec<Seat>,
}

impl Fight {
    pub fn new(setup: &Setup) -> Result<Self, Refusal> {
        Ok(Self {
            men: Members::default(),
            armoury: tables::weapons(setup.option("weapons"))?,
            delay_last: setup.option("delay") != "shuffled",
            reveal_on_acting: setup.option("reveal") == "on-acting",
            decks: tables::decks(setup.option("decks"))?,
            hits: tables::hits(setup.option("hits"))?,
            turn: 0,
            opened: Vec::new(),
            phase: None,
        })
    }

    pub fn living(&self) -> impl Iterator<Item = &Man> {
        self.men.iter().filter(|man| man.is_alive())
    }

    /// The man, if this player runs him.
    pub fn own(&self, by: &Actor, seat: Seat) -> Result<&Man, Refusal> {
        let man = self.men.get(seat)?;
        ensure!(by.runs(seat), "{} is not one of your men.", man.name);
        Ok(man)
    }

    /// The man, if this side can shoot at him.
    pub fn enemy(&self, of: Side, seat: Seat) -> Result<&Man, Refusal> {
        let man = self.men.get(seat)?;
        ensure!(man.side != of, "{} is on the same side. Choose one of the enemy.", man.name);
        man.alive()?;
        Ok(man)
    }

    pub fn side(&self, side: Side) -> &str {
        &self.men.sides[side.0]
    }

    pub fn is_decided(&self) -> bool {
        !(0..2).all(|side| self.living().any(|man| man.side == Side(side)))
    }

    /// How a decided fight came out.
    pub fn verdict(&self) -> String {
        match self.living().next() {
            Some(man) => format!("Victory for {}", self.side(man.side)),
            None => "Nobody is left".to_owned(),
        }
    }

    /// Whether he might act in this word's phase, for all that the others know.
    pub fn might_act(&self, man: &Man, word: Word) -> bool {
        man.can_take(word).is_ok() && man.shown.map_or(self.reveal_on_acting, |his| his == word)
    }

    pub fn awaited(&self) -> Vec<Seat> {
        match &self.phase {
            _ if self.is_decided() => Vec::new(),
            None => self.living().filter(|man| !man.sealed).map(|man| man.seat).collect(),
            Some(phase) => phase.asked.clone(),
        }
    }

    /// Refuses unless this player is giving words to somebody.
    pub fn giving_words(&self, by: &Actor) -> Result<(), Refusal> {
        self.has_men(by)?;
        ensure!(self.phase.is_none(), "This turn’s words are sealed. Give new ones next turn.");
        Ok(())
    }

    /// The open phase, if its card awaits one of this player's men.
    pub fn answering(&self, by: &Actor) -> Result<&Phase, Refusal> {
        self.has_men(by)?;
        let Some(phase) = &self.phase else {
            refuse!("Nobody acts until everyone has sealed their words.");
        };
        let is_asked = phase.asked.iter().any(|seat| by.runs(*seat));
        ensure!(is_asked, "None of your men can act on this card. Wait for the next.");
        Ok(phase)
    }

    pub fn has_men(&self, by: &Actor) -> Result<(), Refusal> {
        ensure!(!by.seats.is_empty(), "You have no men in this fight.");
        ensure!(!self.is_decided(), "The fight is over: a side has nobody left.");
        ensure!(self.living().any(|man| by.runs(man.seat)), "All of your men are dead.");
        Ok(())
    }

    /// `Lawmen, 3 men`.
    pub fn card_name(&self, card: Card) -> String {
        match card {
            Card::End => "End Of Phase".to_owned(),
            Card::Men { side, most: 1 } => format!("{}, 1 man", self.side(side)),
            Card::Men { side, most } => format!("{}, {most} men", self.side(side)),
        }
    }
}
