//! Hands, and topping them up (rules 1 to 4).

use serde::{Deserialize, Serialize};

use super::Chaos;
use super::army::CommanderId;
use super::field::Field;
use super::standing::Standing;
use super::suits::is_king;
use super::traps::Trap;
use crate::battle::Context;
use crate::deck::{Card, spell};
use crate::engine::{Refusal, refuse};

/// Another pack joins the deck for each this many cards dealt.
const DEALT_PER_PACK: usize = 30;

/// All of one commander's secrets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hand {
    pub cards: Vec<Card>,
    pub traps: Vec<Trap>,
    pub standing: Standing,
}

impl Hand {
    pub const EMPTY: Hand = Hand { cards: Vec::new(), traps: Vec::new(), standing: Standing::NONE };

    pub fn copies(&self, card: Card) -> usize {
        self.cards.iter().filter(|&&held| held == card).count()
    }

    /// Without the doubles that several packs bring.
    pub fn distinct(&self) -> Vec<Card> {
        let mut cards = self.cards.clone();
        cards.dedup();
        cards
    }

    pub fn add(&mut self, cards: impl IntoIterator<Item = Card>) {
        self.cards.extend(cards);
        self.cards.sort_unstable();
    }

    /// A trap goes with its card, unless he holds another like it.
    pub fn take(&mut self, card: Card) -> Result<(), Refusal> {
        let Some(place) = self.cards.iter().position(|&held| held == card) else {
            refuse!("He does not hold {card}.")
        };
        self.cards.remove(place);
        if self.traps_with(card).count() > self.copies(card) {
            let last = self.traps.iter().rposition(|trap| trap.card == card);
            last.map(|place| self.traps.remove(place));
        }
        Ok(())
    }
}

impl Field {
    pub fn hand_size(&self, id: CommanderId) -> usize {
        match self.receivers(id).count() {
            0 => 0,
            formations => formations.saturating_add_signed(self[id].ability as isize).max(1),
        }
    }
}

impl Chaos {
    /// Nobody is told how many cards the deck holds or when it is reshuffled, since that would
    /// count the Kings that were thrown away unseen.
    pub(super) fn refill(&mut self, cx: &mut Context) {
        cx.consult_secret();
        let sizes: Vec<usize> = self.field.ids().map(|id| self.size_after_refill(id)).collect();
        let packs = 1 + sizes.iter().sum::<usize>() / DEALT_PER_PACK;
        if packs > self.packs {
            self.deck.pile.extend((self.packs..packs).flat_map(|_| Card::pack()));
            cx.shuffle(&mut self.deck.pile);
            self.packs = packs;
        }
        for (id, size) in self.field.ids().zip(sizes) {
            let (commander, hand) = (&self.field[id], &mut self.hands[id.0]);
            let keeps_kings = commander.keeps_kings();
            let unfit = |card: &mut Card| size == 0 || (is_king(*card) && !keeps_kings);
            let thrown: Vec<Card> = hand.cards.extract_if(.., unfit).collect();
            if size == 0 {
                hand.traps.clear();
            } else if !thrown.is_empty() {
                let news =
                    format!("{} may not keep {}, and redraws.", commander.name, spell(&thrown));
                cx.whisper([commander.seat], news);
            }
            let wanted = size - hand.cards.len();
            let drawn = self.draw(wanted, keeps_kings, cx);
            if !drawn.is_empty() {
                let him = &self.field[id];
                cx.whisper([him.seat], format!("{} draws {}.", him.name, spell(&drawn)));
            }
            self.hands[id.0].add(drawn);
            self.deck.discards.extend(thrown);
        }
    }

    /// A hand that is over its size after losses is not cut down.
    fn size_after_refill(&self, id: CommanderId) -> usize {
        let held = self.hands[id.0].cards.len();
        match self.field.hand_size(id) {
            0 => 0,
            _ if self.field.options.refill_when_empty && held > 0 => held,
            size => size.max(held),
        }
    }

    /// Kings that he may not have are kept out until the end, so that they cannot come round again.
    pub(super) fn draw(&mut self, wanted: usize, kings: bool, cx: &mut Context) -> Vec<Card> {
        let (mut drawn, mut barred) = (Vec::new(), Vec::new());
        while drawn.len() < wanted
            && let Some(card) = self.deck.draw_or_reshuffle(cx)
        {
            if is_king(card) && !kings { barred.push(card) } else { drawn.push(card) }
        }
        self.deck.discards.append(&mut barred);
        drawn
    }

    pub(super) fn turn_top_card(&mut self, kings: bool, cx: &mut Context) -> Result<Card, Refusal> {
        self.draw(1, kings, cx).pop().ok_or_else(|| Refusal::new("The deck has no card to turn."))
    }

    pub(super) fn check_cards(&self) -> Result<(), String> {
        let on_table = self.field.interruption.iter().map(|it| it.laid().0);
        let face_up = self.field.commanders.iter().filter_map(|him| him.pending.as_ref()?.card);
        let held = self.hands.values().flat_map(|hand| &hand.cards);
        let mut cards: Vec<Card> =
            self.deck.cards().chain(held).copied().chain(on_table).chain(face_up).collect();
        cards.sort_unstable();
        if !cards.into_iter().eq(Card::pack().flat_map(|card| [card].repeat(self.packs))) {
            return Err("a card was made or lost".into());
        }
        let is_backed = |hand: &Hand, card| hand.traps_with(card).count() <= hand.copies(card);
        let all_backed = |hand: &Hand| hand.traps.iter().all(|trap| is_backed(hand, trap.card));
        if self.hands.values().all(all_backed) { Ok(()) } else { Err("a trap has no card".into()) }
    }
}
