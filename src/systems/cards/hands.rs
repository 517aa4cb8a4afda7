//! The deck and the hands (rules 1 to 3).

use super::Cards;
use super::field::LeaderId;
use crate::battle::Context;
use crate::deck::{Card, Rank, spell};
use crate::engine::{Choice, Refusal, refuse, strong, text};

/// In command points.
pub fn worth(card: Card) -> u32 {
    match card.rank() {
        None | Some(Rank::ACE) => 3,
        Some(rank) if rank.is_court() => 2,
        Some(_) => 1,
    }
}

pub fn points(cards: &[Card]) -> u32 {
    cards.iter().copied().map(worth).sum()
}

/// Lowest first.
pub fn sort(cards: &mut [Card]) {
    cards.sort_by_key(|&card| (worth(card), card == Card::Joker, card.rank(), card.suit()));
}

pub fn choices(hand: &[Card]) -> impl Iterator<Item = Choice<Card>> {
    hand.iter().map(|&card| Choice::new(card, card).note(format!("{} CP", worth(card))))
}

impl Cards {
    pub(super) fn hand(&self, id: LeaderId) -> &[Card] {
        &self.secrets[id.0].hand
    }

    pub(super) fn deck_of(&self, id: LeaderId) -> usize {
        if self.decks.len() == 1 { 0 } else { self.field[id].side.0 }
    }

    /// The top card of his deck, unless every card is in a hand.
    pub(super) fn top_card(&mut self, id: LeaderId, cx: &mut Context) -> Option<Card> {
        let deck = self.deck_of(id);
        let deck = &mut self.decks[deck];
        if deck.pile.is_empty() && !deck.discards.is_empty() {
            cx.tell("The deck has run out, and is reshuffled.");
        }
        deck.draw_or_reshuffle(cx)
    }

    /// Draws into his hand, short if the cards give out.
    pub(super) fn draw(&mut self, id: LeaderId, count: u32, cx: &mut Context) -> Vec<Card> {
        let mut drawn: Vec<Card> = (0..count).map_while(|_| self.top_card(id, cx)).collect();
        sort(&mut drawn);
        self.receive(id, &drawn);
        drawn
    }

    pub(super) fn receive(&mut self, id: LeaderId, cards: &[Card]) {
        let hand = &mut self.secrets[id.0].hand;
        hand.extend(cards);
        sort(hand);
        self.field[id].held = hand.len() as u32;
    }

    /// Takes cards out of his hand. The refusal is for his own player alone.
    pub(super) fn take(&mut self, id: LeaderId, cards: &[Card]) -> Result<(), Refusal> {
        let mut hand = self.hand(id).to_vec();
        for card in cards {
            let Some(place) = hand.iter().position(|held| held == card) else {
                let name = &self.field[id].name;
                refuse!("{name} has no {card} to play. He holds {}.", spell(self.hand(id)));
            };
            hand.remove(place);
        }
        self.field[id].held = hand.len() as u32;
        self.secrets[id.0].hand = hand;
        Ok(())
    }

    /// Face down, so a joker does nothing.
    pub(super) fn discard(
        &mut self,
        id: LeaderId,
        cards: &[Card],
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.take(id, cards)?;
        let (deck, leader) = (self.deck_of(id), &self.field[id]);
        self.decks[deck].discards.extend(cards);
        if !cards.is_empty() {
            cx.whisper([leader.seat], format!("{} discards {}.", leader.name, spell(cards)));
        }
        Ok(())
    }

    /// Lays down cards that were paid, or turned as the die.
    pub(super) fn play(&mut self, id: LeaderId, cards: &[Card], cx: &mut Context) {
        let deck = self.deck_of(id);
        self.decks[deck].discards.extend(cards);
        if cards.contains(&Card::Joker) {
            self.decks[deck].reshuffle(cx);
            cx.tell("A joker: the deck is reshuffled.");
        }
    }

    pub(super) fn show_hands(&self, cx: &mut Context) {
        for id in self.field.leader_ids().filter(|&id| self.field[id].held > 0) {
            let held = format!(" still held {}.", spell(self.hand(id)));
            cx.reveal(text![strong(&self.field[id].name), held]);
        }
    }

    pub(super) fn count_cards(&self) -> Result<(), String> {
        if self.field.leader_ids().any(|id| self.field[id].held as usize != self.hand(id).len()) {
            return Err("a hand is not the size that is shown".into());
        }
        for (index, deck) in self.decks.iter().enumerate() {
            let holders = self.field.leader_ids().filter(|&id| self.deck_of(id) == index);
            let held = holders.flat_map(|id| self.hand(id));
            let mut cards: Vec<Card> = deck.cards().chain(held).copied().collect();
            cards.sort_unstable();
            if !cards.into_iter().eq(Card::pack()) {
                return Err("a card was made or lost".into());
            }
        }
        Ok(())
    }
}
