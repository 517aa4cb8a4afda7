//! All that is public. Who is awaited is worked out from this alone, so it can betray nothing.

use serde::{Deserialize, Serialize};

use super::man::{Man, Word};
use super::tables::{self, Card, Decks, Hits};
use crate::engine::words::count;
use crate::engine::{Actor, Refusal, Seat, Setup, Side, ensure, refuse};

#[derive(Clone, Serialize, Deserialize)]
pub struct Fight {
    pub sides: [String; 2],
    /// In the roster's order, so a man's seat is his place here.
    pub men: Vec<Man>,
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
    pub fn muster(setup: &Setup) -> Result<Self, Refusal> {
        let Ok(sides) = <[String; 2]>::try_from(setup.roster.sides.clone()) else {
            refuse!(
                "A gunfight has two sides, and this roster has {}. Write each side on a line of \
                 its own, with its men under it.",
                count(setup.roster.sides.len(), "side")
            );
        };
        let armoury = tables::weapons(setup.option("weapons"))?;
        let men = setup.roster.entries.iter().map(|entry| Man::muster(entry, &armoury));
        Ok(Self {
            sides,
            men: men.collect::<Result<_, _>>()?,
            delay_last: setup.option("delay") != "shuffled",
            reveal_on_acting: setup.option("reveal") == "on-acting",
            decks: tables::decks(setup.option("decks"))?,
            hits: tables::hits(setup.option("hits"))?,
            turn: 0,
            opened: Vec::new(),
            phase: None,
        })
    }

    pub fn men(&self) -> impl Iterator<Item = (Seat, &Man)> {
        self.men.iter().enumerate().map(|(index, man)| (Seat(index), man))
    }

    pub fn living(&self) -> impl Iterator<Item = (Seat, &Man)> {
        self.men().filter(|(_, man)| man.is_alive())
    }

    pub fn man(&self, seat: Seat) -> Result<&Man, Refusal> {
        self.men.get(seat.0).ok_or_else(|| Refusal::new("There is no such man in this fight."))
    }

    /// The man, if this player runs him.
    pub fn own(&self, by: &Actor, seat: Seat) -> Result<&Man, Refusal> {
        let man = self.man(seat)?;
        ensure!(by.runs(seat), "{} is not one of your men.", man.name);
        Ok(man)
    }

    /// The man, if this side can shoot at him.
    pub fn enemy(&self, of: Side, seat: Seat) -> Result<&Man, Refusal> {
        let man = self.man(seat)?;
        ensure!(man.side != of, "{} is on the same side. Choose one of the enemy.", man.name);
        man.alive()?;
        Ok(man)
    }

    pub fn names<'a>(&'a self, seats: &'a [Seat]) -> impl Iterator<Item = &'a str> {
        seats.iter().filter_map(|seat| self.men.get(seat.0)).map(|man| man.name.as_str())
    }

    pub fn side(&self, side: Side) -> &str {
        self.sides.get(side.0).map_or("", String::as_str)
    }

    pub fn is_decided(&self) -> bool {
        !(0..2).all(|side| self.living().any(|(_, man)| man.side == Side(side)))
    }

    pub fn undecided(&self) -> Result<(), Refusal> {
        ensure!(!self.is_decided(), "The fight is over: a side has nobody left.");
        Ok(())
    }

    /// How a decided fight came out.
    pub fn verdict(&self) -> String {
        match self.living().next() {
            Some((_, man)) => format!("Victory for {}", self.side(man.side)),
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
            None => self.living().filter(|(_, man)| !man.sealed).map(|(seat, _)| seat).collect(),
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
            refuse!("Nobody acts until everyone has sealed his words.");
        };
        let his = phase.asked.iter().any(|seat| by.runs(*seat));
        ensure!(his, "None of your men can act on this card. Wait for the next.");
        Ok(phase)
    }

    pub fn has_men(&self, by: &Actor) -> Result<(), Refusal> {
        ensure!(!by.seats.is_empty(), "You have no men in this fight.");
        self.undecided()?;
        ensure!(self.living().any(|(seat, _)| by.runs(seat)), "All of your men are dead.");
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
