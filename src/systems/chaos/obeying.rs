//! Pending orders, and exchanging cards for want of one to obey with (rules 16 and 17).

use std::fmt;

use super::army::{CommanderId, Pending, Receiver};
use super::field::Field;
use super::marching::Aim;
use super::orders::Lay;
use super::replies::Plan;
use super::suits::{as_far_as, is_king, one_of, order_of};
use super::view::{Hands, View};
use super::{Action, Chaos};
use crate::battle::Context;
use crate::deck::{Card, Suit, spell};
use crate::engine::words::count;
use crate::engine::{Actor, Ask, Choice, DialogueStop, Refusal, Set, ensure, refuse, strong, text};

impl fmt::Display for Pending {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (order, objective) = (order_of(self.suit), as_far_as(self.objective.as_deref()));
        write!(out, "{} {order}{objective} pending", self.suit.symbol())?;
        self.card.map_or(Ok(()), |card| write!(out, ", with {card}"))
    }
}

impl Field {
    /// His lowest card for the pending order.
    fn card_to_obey(&self, id: CommanderId, hands: &impl Hands) -> Option<Card> {
        let pending = self[id].pending.as_ref()?;
        let cards = hands.hand(id).cards.iter().copied();
        let suited = cards.filter(|&card| card.suit() == Some(pending.suit) && !is_king(card));
        pending.card.or(suited.min_by_key(|&card| self.strength(card)))
    }

    /// The first unit that can still be given this order, or failing that a subordinate.
    fn first_to_obey(&self, id: CommanderId, suit: Suit) -> Option<Receiver> {
        let open = self.receivers(id).filter(|&to| !self.trumped.contains(&(to, suit)));
        open.min_by_key(|to| matches!(to, Receiver::Commander(_)))
    }

    /// The suit of an order that he can obey now, and therefore must.
    pub fn bound_to(&self, id: CommanderId, hands: &impl Hands) -> Option<Suit> {
        let suit = self.card_to_obey(id, hands)?.suit()?;
        (!self[id].this_turn.exchanged && self.first_to_obey(id, suit).is_some()).then_some(suit)
    }

    pub fn at_liberty(&self, id: CommanderId, hands: &impl Hands) -> Result<(), Refusal> {
        self.bound_to(id, hands).map_or(Ok(()), |suit| Err(self.must_obey(id, suit)))
    }

    pub fn must_obey(&self, id: CommanderId, suit: Suit) -> Refusal {
        let (name, order, card) = (&self[id].name, order_of(suit), one_of(suit));
        Refusal(format!("{name} must first obey the order to {order}, by laying a {card}."))
    }

    pub fn may_exchange(&self, id: CommanderId, hands: &impl Hands) -> Result<(), Refusal> {
        let (name, this_turn) = (&self[id].name, &self[id].this_turn);
        let Some(pending) = self[id].pending.as_ref().filter(|_| self.has_troops(id)) else {
            refuse!("Only a commander with an order pending may exchange, and {name} has none.")
        };
        if self.interruption.is_some() {
            return Err(self.waiting());
        }
        ensure!(!this_turn.exchanged, "{name} has already exchanged cards this turn.");
        ensure!(
            !this_turn.ordered && !this_turn.trumped,
            "{name} has given an order or a Command Trump this turn, so he cannot exchange."
        );
        ensure!(
            self.card_to_obey(id, hands).is_none(),
            "{name} has a {} to obey with, so he cannot exchange.",
            one_of(pending.suit)
        );
        ensure!(!hands.hand(id).cards.is_empty(), "{name} has no cards to exchange.");
        Ok(())
    }
}

pub fn exchange(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let field = &view.field;
    let mut mine = view.mine()?;
    // If none can, the refusal should be about one who has an order.
    mine.sort_by_key(|&id| field[id].pending.is_none());
    let choices = mine.iter().map(|&id| view.commander(id).unless(field.may_exchange(id, view)));
    let commander = ask.one("commander", "Who exchanges cards?", choices)?;
    let (name, held) = (&field[commander].name, &view.hand(commander).cards);
    ask.note(format!("{name} will give no orders and no Command Trumps this turn."));
    let choices = held.iter().map(|&card| Choice::new(card, card));
    let all = vec![Set::new("All", 0..held.len())];
    let cards = ask.many("cards", "Which cards go?", choices, 1..=held.len(), all)?;
    Ok(Action::Exchange { commander, cards })
}

impl Chaos {
    pub(super) fn exchange(
        &mut self,
        by: &Actor,
        id: CommanderId,
        cards: Vec<Card>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.field.vouch(by, id)?;
        self.field.may_exchange(id, self)?;
        ensure!(!cards.is_empty(), "Choose at least one card to exchange.");
        cards.iter().try_for_each(|&card| self.hands[id.0].take(card))?;
        let mut drawn = self.draw(cards.len(), true, cx);
        // In a huge hand the deck may run dry, and then his own cards are shuffled in.
        self.deck.discards.extend(&cards);
        drawn.extend(self.draw(cards.len() - drawn.len(), true, cx));
        let commander = &mut self.field[id];
        commander.this_turn.exchanged = true;
        let (name, number) = (&commander.name, count(cards.len(), "card"));
        cx.tell(text![strong(name), format!(" cannot obey, and exchanges {number}.")]);
        let news = format!("{name} gives up {} and draws {}.", spell(&cards), spell(&drawn));
        cx.whisper([commander.seat], news);
        self.hands[id.0].add(drawn);
        Ok(())
    }

    /// Replaces his pending order.
    pub(super) fn set_pending(&mut self, id: CommanderId, pending: Option<Pending>) {
        let old = std::mem::replace(&mut self.field[id].pending, pending);
        self.deck.discards.extend(old.and_then(|old| old.card));
    }

    /// Lays his lowest card on his first unit. Returns whether he had anything to obey.
    pub(super) fn obey_by_default(
        &mut self,
        id: CommanderId,
        cx: &mut Context,
    ) -> Result<bool, Refusal> {
        let field = &self.field;
        let lay = field.bound_to(id, self).and_then(|suit| {
            let (to, card) = (field.first_to_obey(id, suit)?, field.card_to_obey(id, self)?);
            let deed = match to {
                Receiver::Unit(unit) => field[unit].deeds(suit).first().copied(),
                Receiver::Commander(_) => None,
            };
            Some(Lay { to, card, deed, aim: Aim::default(), plan: Plan::default() })
        });
        lay.map_or(Ok(false), |lay| self.lay(lay, cx).map(|()| true))
    }
}
