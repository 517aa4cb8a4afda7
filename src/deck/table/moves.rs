//! What people can do with a channel's decks.

use std::collections::{BTreeMap, BTreeSet};

use super::list::{Cards, List, StockText};
use super::mover::Mover;
use super::view::{as_read, named};
use super::{MOST_DECKS, NamedDeck, Table};
use crate::deck::{Card, Deck};
use crate::engine::words::{count, fold, single_spaced, some_of};
use crate::engine::{Context, Picture, Refusal, Text, User, ensure, strong, text};

pub const LONGEST_NAME: usize = 40;

/// A deck is named by its number. Where that is optional, none means a new standard deck.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    New {
        name: String,
        list: List,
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
    /// So many of these cards of a hand.
    PartAtRandom {
        cards: Vec<(u32, String)>,
        count: usize,
        to: Destination,
    },
    Burn {
        deck: u32,
        count: usize,
    },
    Add {
        deck: u32,
        list: List,
        at: Position,
        private: bool,
    },
    TakeOut {
        deck: u32,
        cards: Vec<(String, Source)>,
    },
    PutBack {
        deck: u32,
        cards: Vec<String>,
        at: Position,
    },
    HoldOut {
        deck: u32,
        cards: Vec<String>,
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
    SaveList(List),
    /// Its list as it is now, wherever its cards are.
    SaveDeck {
        deck: u32,
    },
}

/// Where cards go when they leave a hand.
#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    FaceUp,
    FaceDown,
    Hand(User),
    Deck(Position),
}

/// Where cards go into a draw pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    ShuffledIn,
    Top,
    Bottom,
}

/// Where a card is looked for, to take it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// In the draw pile, and failing that face up.
    Anywhere,
    FaceUp,
}

/// What is put back before a shuffle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gather {
    Nothing,
    Discards,
    Everything,
}

/// What an action says. Hands are not in it: each holder is shown their own view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Told {
    pub public: Vec<Text>,
    pub picture: Option<Picture>,
    /// A title and lines for the actor alone.
    pub private: Option<(&'static str, Vec<Text>)>,
    /// Why a search found nothing. It is still announced, since the searcher has learnt something.
    pub in_vain: Option<Refusal>,
    /// A list for the actor to keep.
    pub to_save: Option<List>,
    /// Cards were turned up from the deck.
    pub drew: bool,
    /// The deck that people are likely to draw from next.
    pub next: Option<u32>,
}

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
            Action::New { name, list, replace } => {
                let deck = self.make(&name, list.deck(stock)?, replace, &mut mover)?;
                mover.told.private = as_read(&list);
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
            Action::Part { cards, to } => self.part(&cards, &to, false, &mut mover)?,
            Action::PartAtRandom { mut cards, count: wanted, to } => {
                let held = cards.len();
                ensure!(wanted <= held, "You hold only {}, not {wanted}.", count(held, "card"));
                mover.cx.shuffle(&mut cards);
                let mut names: Vec<String> = cards.iter().map(|(_, name)| name.clone()).collect();
                let drawn = (0..wanted).filter_map(|_| {
                    let name = mover.cx.draw(&mut names)?;
                    Some(cards.remove(cards.iter().rposition(|(_, held)| *held == name)?))
                });
                let drawn: Vec<_> = drawn.collect();
                let names = some_of(drawn.iter().map(|(_, name)| name), 10);
                mover.told.private =
                    Some(("At random", vec![format!("Chance picks {names}.").into()]));
                self.part(&drawn, &to, true, &mut mover)?;
            }
            Action::Burn { deck, count } => mover.burn(self.deck(deck)?, count)?,
            Action::Add { deck, list, at, private } => {
                mover.add(self.deck(deck)?, list.cards(stock)?, at, private)?;
                mover.told.private =
                    as_read(&list).filter(|_| private || !list.left_out.is_empty());
            }
            Action::TakeOut { deck, cards } => mover.take_out(self.deck(deck)?, &cards),
            Action::PutBack { deck, cards, at } => mover.put_back(self.deck(deck)?, &cards, at)?,
            Action::HoldOut { deck, cards } => mover.hold_out(self.deck(deck)?, &cards)?,
            Action::Peek { deck, count } => mover.peek(self.deck(deck)?, count)?,
            Action::Shuffle { deck, gather } => mover.shuffle(self.deck(deck)?, gather),
            Action::SaveList(list) => {
                list.deck(stock)?;
                (mover.told.private, mover.told.to_save) = (as_read(&list), Some(list));
            }
            Action::SaveDeck { deck } => {
                let deck = self.deck(deck)?;
                // Sorted, since the order of the cards is a secret.
                let mut names: Vec<String> = deck.every_card().cloned().collect();
                names.sort_by_cached_key(|name| (Card::from_symbols(name), name.clone()));
                let list = List::of(&Cards { names, reshuffling: deck.reshuffling.clone() });
                list.deck(stock)?;
                mover.does(text!["saves the list of ", &deck.name, ", and sees what it holds."]);
                (mover.told.private, mover.told.to_save) = (as_read(&list), Some(list));
            }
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
            Action::Peek { deck, .. } | Action::Burn { deck, .. } => *deck,
            _ => return None,
        };
        let deck = self.decks.iter().find(|deck| deck.number == number)?;
        (deck.discarded() > 0).then_some(number)
    }

    fn part(
        &mut self,
        cards: &[(u32, String)],
        to: &Destination,
        at_random: bool,
        mover: &mut Mover,
    ) -> Result<(), Refusal> {
        for deck in cards.iter().map(|(deck, _)| *deck).collect::<BTreeSet<_>>() {
            let of_this_deck = cards.iter().filter(|(its, _)| *its == deck);
            let names = of_this_deck.map(|(_, name)| name.clone()).collect();
            mover.part(self.deck(deck)?, names, to, at_random)?;
        }
        Ok(())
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
            None => self.make("", List::standard().deck(stock)?, false, mover)?,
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
        let mut name = single_spaced(&name.replace(char::is_control, " "));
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
        let what = format!("shuffles a new deck of {}, called ", count(size, "card"));
        mover.does(text![what, strong(&name), "."]);
        if !cards.reshuffling.is_empty() {
            mover.told.public.push(text!["It is reshuffled by ", named(&cards.reshuffling), "."]);
        }
        self.made += 1;
        let mut deck = NamedDeck {
            number: self.made,
            name,
            size,
            listed: BTreeMap::new(),
            cards: Deck::shuffled(cards.names.iter().cloned(), mover.cx),
            face_down: Vec::new(),
            reshuffling: cards.reshuffling,
            hands: Vec::new(),
            held_out: Vec::new(),
            shown: BTreeSet::new(),
        };
        deck.note_listed(mover.by.id, &cards.names);
        self.decks.push(deck);
        Ok(self.made)
    }
}
