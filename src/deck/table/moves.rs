//! What people can do with a channel's decks.

use std::collections::BTreeSet;

use super::list::{Cards, STOCK, one_line};
use super::mover::Mover;
use super::view::named;
use super::{MOST_DECKS, NamedDeck, Table};
use crate::deck::Deck;
use crate::engine::words::{count, fold};
use crate::engine::{ConfigFile, Context, Picture, Refusal, Text, User, ensure, strong, text};

pub const LONGEST_NAME: usize = 40;

/// A deck is named by its number. Where that is optional, none means a new standard deck.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    New {
        name: String,
        cards: String,
        replace: bool,
    },
    Draw {
        deck: Option<u32>,
        count: usize,
    },
    /// A private draw is a deal to oneself.
    Deal {
        deck: Option<u32>,
        count: usize,
        to: Vec<User>,
    },
    Part {
        cards: Vec<(u32, String)>,
        to: Destination,
    },
    Peek {
        deck: u32,
        count: usize,
    },
    Shuffle {
        deck: u32,
        gather: Gather,
    },
    Remove {
        deck: u32,
    },
}

/// Where cards go when they leave a hand.
#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    FaceUp,
    FaceDown,
    Hand(User),
    Top,
    Bottom,
    ShuffledIn,
}

/// What is put back before a shuffle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gather {
    Nothing,
    Discards,
    Everything,
}

/// What an action says. Hands are not in it: each holder is shown his own view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Told {
    pub public: Vec<Text>,
    pub picture: Option<Picture>,
    /// For the actor alone.
    pub private: Vec<Text>,
    /// The deck that people are likely to draw from next.
    pub next: Option<u32>,
}

/// Gives a stock deck's list, which the host may have overridden.
pub type StockText<'a> = &'a dyn Fn(ConfigFile) -> String;

impl Table {
    /// A refusal may leave the table half changed, so this is run on a copy.
    pub fn apply(
        &mut self,
        by: &User,
        action: Action,
        stock: StockText,
        cx: &mut Context,
    ) -> Result<Told, Refusal> {
        let mut mover = Mover { by, cx, told: Told::default() };
        match action {
            Action::New { name, cards, replace } => {
                let deck = self.make(&name, Cards::read(&cards, stock)?, replace, &mut mover)?;
                mover.told.next = Some(deck);
            }
            Action::Draw { deck, count } => {
                let deck = self.or_standard(deck, stock, &mut mover)?;
                mover.draw(deck, count)?;
            }
            Action::Deal { deck, count, to } => {
                let deck = self.or_standard(deck, stock, &mut mover)?;
                mover.deal(deck, count, &to)?;
            }
            Action::Part { cards, to } => {
                for deck in cards.iter().map(|(deck, _)| *deck).collect::<BTreeSet<_>>() {
                    let of_this_deck = cards.iter().filter(|(its, _)| *its == deck);
                    let names = of_this_deck.map(|(_, name)| name.clone()).collect();
                    mover.part(self.deck(deck)?, names, &to)?;
                }
            }
            Action::Peek { deck, count } => mover.peek(self.deck(deck)?, count)?,
            Action::Shuffle { deck, gather } => mover.shuffle(self.deck(deck)?, gather),
            Action::Remove { deck } => {
                mover.does(text!["puts away ", strong(&self.deck(deck)?.name), "."]);
                self.decks.retain(|other| other.number != deck);
            }
        }
        Ok(mover.told)
    }

    /// The deck that has too few cards for this action, if a shuffle would give it more.
    pub fn worth_shuffling(&self, action: &Action) -> Option<u32> {
        let number = match action {
            Action::Draw { deck, .. } | Action::Deal { deck, .. } => (*deck)?,
            Action::Peek { deck, .. } => *deck,
            _ => return None,
        };
        let deck = self.decks.iter().find(|deck| deck.number == number)?;
        (deck.discarded() > 0).then_some(number)
    }

    fn deck(&mut self, number: u32) -> Result<&mut NamedDeck, Refusal> {
        let deck = self.decks.iter_mut().find(|deck| deck.number == number);
        deck.ok_or_else(|| {
            Refusal::new("That deck has been put away. /deck status lists those that are left.")
        })
    }

    fn or_standard(
        &mut self,
        deck: Option<u32>,
        stock: StockText,
        mover: &mut Mover,
    ) -> Result<&mut NamedDeck, Refusal> {
        let number = match deck {
            Some(number) => number,
            None => self.make("", Cards::read(STOCK[0].name, stock)?, false, mover)?,
        };
        self.deck(number)
    }

    fn make(
        &mut self,
        name: &str,
        cards: Cards,
        replace: bool,
        mover: &mut Mover,
    ) -> Result<u32, Refusal> {
        let is_taken = |name: &str| self.decks.iter().any(|deck| fold(&deck.name) == fold(name));
        let mut name = one_line(name);
        if name.is_empty() {
            let mut defaults =
                ["Deck".to_owned()].into_iter().chain((2..).map(|nth| format!("Deck {nth}")));
            name = defaults.find(|name| replace || !is_taken(name)).unwrap_or_default();
        }
        ensure!(
            name.chars().count() <= LONGEST_NAME,
            "That name is too long: the limit is {LONGEST_NAME} characters."
        );
        if is_taken(&name) {
            ensure!(
                replace,
                "This channel already has a deck called “{name}”. Choose another name, or set replace to put that one away."
            );
            let old = self.decks.extract_if(.., |deck| fold(&deck.name) == fold(&name));
            let mut hands = old.flat_map(|deck| deck.hands);
            ensure!(
                hands.all(|hand| hand.holder.id == mover.by.id || hand.cards.is_empty()),
                "Other people hold cards of “{name}”. Put it away first, with /deck remove."
            );
            mover.does(text!["puts away the old ", strong(&name), "."]);
        }
        ensure!(
            self.decks.len() < MOST_DECKS,
            "The limit is {MOST_DECKS} decks a channel. Put one away with /deck remove."
        );
        let size = cards.names.len();
        mover.does(text![
            "shuffles a new deck of ",
            count(size, "card"),
            ", called ",
            strong(&name),
            "."
        ]);
        if !cards.reshuffling.is_empty() {
            mover.told.public.push(text!["It is reshuffled by ", named(&cards.reshuffling), "."]);
        }
        self.made += 1;
        self.decks.push(NamedDeck {
            number: self.made,
            name,
            size,
            cards: Deck::shuffled(cards.names, mover.cx),
            face_down: Vec::new(),
            reshuffling: cards.reshuffling,
            hands: Vec::new(),
        });
        Ok(self.made)
    }
}
