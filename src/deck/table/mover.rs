//! Moving the cards of one deck, and what is said about it.

use super::NamedDeck;
use super::moves::{Destination, Gather, Position, Told};
use super::view::{counted, named, picture};
use crate::engine::words::{all_of, count};
use crate::engine::{Context, Refusal, Text, User, ensure, text};

impl NamedDeck {
    pub(super) fn discarded(&self) -> usize {
        self.cards.discards.len() + self.face_down.len()
    }

    /// Says what is left. Only the cards that were held out of the shuffle still lie face up.
    fn reshuffle(&mut self, cx: &mut Context) -> Text {
        self.shown.extend(self.cards.discards.iter().cloned());
        self.cards.pile.append(&mut self.face_down);
        self.cards.reshuffle(cx);
        self.cards.discards.append(&mut self.held_out);
        match &self.cards.discards[..] {
            [] => self.left().into(),
            held => text![self.left(), " · held out: ", counted(held)],
        }
    }

    /// On top or at the bottom, the cards lie in the order given, the first uppermost.
    pub(super) fn insert(&mut self, cards: Vec<String>, at: Position, cx: &mut Context) {
        let pile = &mut self.cards.pile;
        match at {
            Position::Top => pile.extend(cards.into_iter().rev()),
            Position::Bottom => drop(pile.splice(..0, cards.into_iter().rev())),
            Position::ShuffledIn => {
                pile.extend(cards);
                cx.shuffle(pile);
            }
        }
    }

    /// Refuses unless `wanted` cards can be taken, where `left` can.
    pub(super) fn has(&self, wanted: usize, left: usize) -> Result<(), Refusal> {
        ensure!(wanted > 0, "Take at least one card.");
        let remedy = match self.discarded() {
            0 if !self.held_out.is_empty() => " /deck put-back returns those held out.".to_owned(),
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

    pub(super) fn left(&self) -> String {
        format!(" · {} left", self.cards.pile.len())
    }
}

pub(super) struct Mover<'a, 'cx> {
    pub by: &'a User,
    pub cx: &'a mut Context<'cx>,
    pub told: Told,
}

impl Mover<'_, '_> {
    pub(super) fn does(&mut self, what: Text) {
        self.told.public.push(text![&self.by.name, " ", what]);
    }

    /// As [`does`](Self::does), for a move after which people are likely to draw from the deck.
    pub(super) fn does_to(&mut self, deck: &NamedDeck, what: Text) {
        self.does(what);
        self.told.next = Some(deck.number);
    }

    /// A card that reshuffles ends the draw, as it ends the turn in the games that have one.
    pub(super) fn draw(&mut self, deck: &mut NamedDeck, wanted: usize) -> Result<(), Refusal> {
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
        self.does_to(deck, text!["draws ", named(&drawn), " from ", &deck.name, left]);
        if reshuffles {
            let left = deck.reshuffle(self.cx);
            self.told.public.push(text!["That reshuffles ", &deck.name, left]);
        }
        self.told.picture = picture(&deck.name, &drawn);
        self.told.drew = true;
        Ok(())
    }

    /// A card that reshuffles is shown and replaced, since the reshuffle would give it away in a hand.
    pub(super) fn deal(
        &mut self,
        deck: &mut NamedDeck,
        each: usize,
        to: &[User],
    ) -> Result<(), Refusal> {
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
            let left = deck.reshuffle(self.cx);
            self.told.public.push(text![
                named(&turned_up),
                " came up, which reshuffles ",
                &deck.name,
                left
            ]);
        }
        Ok(())
    }

    pub(super) fn part(
        &mut self,
        deck: &mut NamedDeck,
        cards: Vec<String>,
        to: &Destination,
        at_random: bool,
    ) -> Result<(), Refusal> {
        let mut hand = deck.hands.iter_mut().find(|hand| hand.holder.id == self.by.id);
        for card in &cards {
            let taken =
                hand.as_mut().and_then(|it| it.cards.extract_if(.., |it| it == card).next());
            ensure!(taken.is_some(), "You do not hold {card}. /hand shows what you do.");
        }
        let how = if at_random { " at random" } else { "" };
        let (number, name) = (count(cards.len(), "card"), deck.name.clone());
        let what = match to {
            Destination::FaceUp => {
                self.told.picture = picture(&self.by.name, &cards);
                deck.cards.discards.extend(cards.iter().cloned());
                text!["plays ", named(&cards), how]
            }
            Destination::FaceDown => {
                deck.face_down.extend(cards);
                format!("discards {number} of {name} face down{how}").into()
            }
            Destination::Hand(other) => {
                ensure!(
                    other.id != self.by.id,
                    "Those cards are yours already. Pass them to somebody else."
                );
                deck.give(other, cards);
                format!("passes {number} of {name} to {}{how}", other.name).into()
            }
            Destination::Deck(at) => {
                deck.insert(cards, *at, self.cx);
                match at {
                    Position::Top => format!("returns {number} to the top of {name}{how}"),
                    Position::Bottom => format!("returns {number} to the bottom of {name}{how}"),
                    Position::ShuffledIn => format!("shuffles {number} back into {name}{how}"),
                }
                .into()
            }
        };
        self.does(text![what, format!(" · {} in hand", deck.held_by(self.by.id).len())]);
        Ok(())
    }

    /// Nobody sees the cards, so one that reshuffles does nothing.
    pub(super) fn burn(&mut self, deck: &mut NamedDeck, wanted: usize) -> Result<(), Refusal> {
        deck.has(wanted, deck.cards.pile.len())?;
        for _ in 0..wanted {
            deck.face_down.extend(deck.cards.draw(self.cx));
        }
        let what = format!("burns {} from the top of {}, unseen", count(wanted, "card"), deck.name);
        self.does_to(deck, text![what, deck.left()]);
        Ok(())
    }

    pub(super) fn peek(&mut self, deck: &NamedDeck, wanted: usize) -> Result<(), Refusal> {
        deck.has(wanted, deck.cards.pile.len())?;
        let top = deck.cards.pile.iter().rev().take(wanted);
        let seen = text!["From the top of ", &deck.name, ": ", named(top)];
        self.told.private = Some(("Peek", vec![seen]));
        let cards = if wanted == 1 { "card".to_owned() } else { count(wanted, "card") };
        self.does(format!("peeks at the top {cards} of {}.", deck.name).into());
        Ok(())
    }

    pub(super) fn shuffle(&mut self, deck: &mut NamedDeck, gather: Gather) {
        let (what, left) = match gather {
            Gather::Nothing => {
                self.cx.shuffle(&mut deck.cards.pile);
                ("shuffles what is left of ", deck.left().into())
            }
            Gather::Discards => ("shuffles the discards back into ", deck.reshuffle(self.cx)),
            Gather::Everything => {
                deck.face_down.extend(deck.hands.iter_mut().flat_map(|hand| hand.cards.drain(..)));
                ("calls in every hand and discard, and shuffles ", deck.reshuffle(self.cx))
            }
        };
        self.does_to(deck, text![what, &deck.name, left]);
    }
}
