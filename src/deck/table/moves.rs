//! What people do with a deck, and what is said about it.

use std::collections::BTreeSet;

use super::list::{Cards, STOCK, one_line};
use super::view::{named, picture};
use super::{MOST_DECKS, NamedDeck, Table};
use crate::deck::Deck;
use crate::engine::words::{all_of, count, fold};
use crate::engine::{
    ConfigFile, Context, Picture, Refusal, Text, User, ensure, refuse, strong, text,
};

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
pub type Stock<'a> = &'a dyn Fn(ConfigFile) -> String;

impl Table {
    /// A refusal may leave the table half changed, so this is run on a copy.
    pub fn apply(
        &mut self,
        by: &User,
        action: Action,
        stock: Stock,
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
        stock: Stock,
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
            self.decks.retain(|deck| fold(&deck.name) != fold(&name));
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

impl NamedDeck {
    fn discarded(&self) -> usize {
        self.cards.discards.len() + self.face_down.len()
    }

    fn reshuffle(&mut self, cx: &mut Context) {
        self.cards.pile.append(&mut self.face_down);
        self.cards.reshuffle(cx);
    }

    /// Refuses unless `wanted` cards can be taken, where `left` can.
    fn has(&self, wanted: usize, left: usize) -> Result<(), Refusal> {
        ensure!(wanted > 0, "Take at least one card.");
        let remedy = match self.discarded() {
            0 if self.cards.pile.len() == self.size => String::new(),
            0 => " The rest are in hands: /deck shuffle can call them in.".to_owned(),
            discarded => format!(" A shuffle would put back {}.", count(discarded, "discard")),
        };
        ensure!(!self.cards.pile.is_empty(), "“{}” is empty.{remedy}", self.name);
        ensure!(
            wanted <= left,
            "“{}” has only {} to give, not {wanted}.{remedy}",
            self.name,
            count(left, "card")
        );
        Ok(())
    }

    fn left(&self) -> String {
        format!(" · {} left", self.cards.pile.len())
    }
}

struct Mover<'a, 'cx> {
    by: &'a User,
    cx: &'a mut Context<'cx>,
    told: Told,
}

impl Mover<'_, '_> {
    fn does(&mut self, what: Text) {
        self.told.public.push(text![&self.by.name, " ", what]);
    }

    /// A card that reshuffles ends the draw, as it ends the turn in the games that have one.
    fn draw(&mut self, deck: &mut NamedDeck, wanted: usize) -> Result<(), Refusal> {
        deck.has(wanted, deck.cards.pile.len())?;
        let mut drawn = Vec::new();
        let mut reshuffles = false;
        while drawn.len() < wanted
            && !reshuffles
            && let Some(card) = deck.cards.draw(self.cx)
        {
            reshuffles = deck.reshuffling.contains(&card);
            drawn.push(card);
        }
        deck.cards.discards.extend(drawn.iter().cloned());
        let left = if reshuffles { ".".to_owned() } else { deck.left() };
        self.does(text!["draws ", named(&drawn), " from ", &deck.name, left]);
        if reshuffles {
            deck.reshuffle(self.cx);
            self.told.public.push(text!["That reshuffles ", &deck.name, deck.left()]);
        }
        self.told.picture = picture(&deck.name, &drawn);
        self.told.next = Some(deck.number);
        Ok(())
    }

    /// A card that reshuffles is shown and replaced, since the reshuffle would give it away in a hand.
    fn deal(&mut self, deck: &mut NamedDeck, each: usize, to: &[User]) -> Result<(), Refusal> {
        let dealable = deck.cards.pile.iter().filter(|card| !deck.reshuffling.contains(*card));
        deck.has(each.saturating_mul(to.len()), dealable.count())?;
        let mut hands = vec![Vec::new(); to.len()];
        let mut turned_up = Vec::new();
        let mut dealt = 0;
        while dealt < each * to.len()
            && let Some(card) = deck.cards.draw(self.cx)
        {
            if deck.reshuffling.contains(&card) {
                turned_up.push(card);
            } else {
                hands[dealt % to.len()].push(card);
                dealt += 1;
            }
        }
        for (holder, cards) in to.iter().zip(hands) {
            deck.give(holder, cards);
        }
        let (cards, names) = (count(each, "card"), all_of(to.iter().map(|user| &user.name)));
        let what = match to {
            [only] if only.id == self.by.id => {
                format!("draws {cards} face down from {}", deck.name)
            }
            [_] => format!("deals {cards} from {} to {names}", deck.name),
            _ => format!("deals {cards} each from {} to {names}", deck.name),
        };
        self.does(text![what, deck.left()]);
        if !turned_up.is_empty() {
            deck.cards.discards.extend(turned_up.iter().cloned());
            deck.reshuffle(self.cx);
            self.told.public.push(text![
                named(&turned_up),
                " came up, which reshuffles ",
                &deck.name,
                deck.left()
            ]);
        }
        Ok(())
    }

    fn part(
        &mut self,
        deck: &mut NamedDeck,
        cards: Vec<String>,
        to: &Destination,
    ) -> Result<(), Refusal> {
        for card in &cards {
            let hand = deck.hands.iter_mut().find(|hand| hand.holder.id == self.by.id);
            let held = hand
                .and_then(|hand| Some((hand.cards.iter().position(|held| held == card)?, hand)));
            let Some((place, hand)) = held else {
                refuse!("You do not hold {card}. /hand shows what you do.")
            };
            hand.cards.remove(place);
        }
        let (number, name) = (count(cards.len(), "card"), deck.name.clone());
        let what = match to {
            Destination::FaceUp => {
                self.told.picture = picture(&self.by.name, &cards);
                deck.cards.discards.extend(cards.iter().cloned());
                text!["plays ", named(&cards)]
            }
            Destination::FaceDown => {
                deck.face_down.extend(cards);
                format!("discards {number} of {name} face down").into()
            }
            Destination::Hand(other) => {
                ensure!(
                    other.id != self.by.id,
                    "Those cards are yours already. Pass them to somebody else."
                );
                deck.give(other, cards);
                format!("passes {number} of {name} to {}", other.name).into()
            }
            Destination::Top => {
                deck.cards.pile.extend(cards);
                format!("returns {number} to the top of {name}").into()
            }
            Destination::Bottom => {
                deck.cards.pile.splice(..0, cards);
                format!("returns {number} to the bottom of {name}").into()
            }
            Destination::ShuffledIn => {
                deck.cards.pile.extend(cards);
                self.cx.shuffle(&mut deck.cards.pile);
                format!("shuffles {number} back into {name}").into()
            }
        };
        self.does(text![what, format!(" · {} in hand", deck.held_by(self.by.id).len())]);
        Ok(())
    }

    fn peek(&mut self, deck: &NamedDeck, wanted: usize) -> Result<(), Refusal> {
        deck.has(wanted, deck.cards.pile.len())?;
        let top = deck.cards.pile.iter().rev().take(wanted);
        self.told.private.push(text!["From the top of ", &deck.name, ": ", named(top)]);
        let cards = if wanted == 1 { "card".to_owned() } else { count(wanted, "card") };
        self.does(format!("peeks at the top {cards} of {}.", deck.name).into());
        Ok(())
    }

    fn shuffle(&mut self, deck: &mut NamedDeck, gather: Gather) {
        let what = match gather {
            Gather::Nothing => "shuffles what is left of ",
            Gather::Discards => "shuffles the discards back into ",
            Gather::Everything => "calls in every hand and discard, and shuffles ",
        };
        if gather == Gather::Everything {
            deck.face_down.extend(deck.hands.iter_mut().flat_map(|hand| hand.cards.drain(..)));
        }
        match gather {
            Gather::Nothing => self.cx.shuffle(&mut deck.cards.pile),
            Gather::Discards | Gather::Everything => deck.reshuffle(self.cx),
        }
        self.does(text![what, &deck.name, deck.left()]);
        self.told.next = Some(deck.number);
    }
}
