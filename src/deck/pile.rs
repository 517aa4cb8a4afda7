//! A draw pile and its discards.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::engine::Context;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deck<T> {
    /// Face down. The top card is the last.
    pub pile: Vec<T>,
    pub discards: Vec<T>,
}

impl<T: Clone + Display> Deck<T> {
    pub fn shuffled(cards: impl IntoIterator<Item = T>, cx: &mut Context) -> Self {
        let mut pile = cards.into_iter().collect();
        cx.shuffle(&mut pile);
        Self { pile, discards: Vec::new() }
    }

    /// The top card, if any is left.
    pub fn draw(&mut self, cx: &mut Context) -> Option<T> {
        cx.draw(&mut self.pile)
    }

    /// The top card, shuffling the discards in if the pile has run out.
    pub fn draw_or_reshuffle(&mut self, cx: &mut Context) -> Option<T> {
        if self.pile.is_empty() && !self.discards.is_empty() {
            self.reshuffle(cx);
        }
        self.draw(cx)
    }

    /// Shuffles the pile and the discards together.
    pub fn reshuffle(&mut self, cx: &mut Context) {
        self.pile.append(&mut self.discards);
        cx.shuffle(&mut self.pile);
    }

    /// Every card that is in no hand.
    pub fn cards(&self) -> impl Iterator<Item = &T> {
        self.pile.iter().chain(&self.discards)
    }

    /// Swaps each card of a hand for one of the pile, for a secrecy twin.
    #[cfg(test)]
    pub fn disguise(&mut self, hand: &mut [T], pick: &mut dyn FnMut(usize) -> usize) {
        let size = self.pile.len();
        for card in hand.iter_mut().filter(|_| size > 0) {
            std::mem::swap(card, &mut self.pile[pick(size)]);
        }
    }
}
