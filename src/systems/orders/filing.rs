//! Old orders leave the desks and then the state, so that a long game stays as quick as a short one.

use std::collections::BTreeSet;

use super::Orders;
use super::order::{Delivery, Docket, Fate, Order};
use super::standing::Part;
use crate::battle::Context;
use crate::engine::Refusal;

/// For so many turns an order can be read again, relayed or published, whether or not it stands.
const TURNS_AT_HAND: u32 = 10;

impl Orders {
    pub(super) fn is_recent(&self, turn: u32) -> bool {
        turn + TURNS_AT_HAND > self.turn
    }

    /// Whether the player who received this copy still has it on their desk.
    pub(super) fn is_at_hand(&self, docket: Docket, arrived: u32) -> bool {
        self.is_recent(arrived) || self.states.values().any(|state| state.holds.contains(&docket))
    }

    /// It must change no view, or a sender could tell what had become of their order.
    pub(super) fn file_old_orders(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        for unit in self.army.ids() {
            self.states[unit].holds = self.in_force(&self.states[unit].holds);
        }
        let (spent, open): (Vec<_>, _) =
            std::mem::take(&mut self.orders).into_iter().partition(|order| self.is_spent(order));
        self.orders = open;
        spent.iter().try_for_each(|order| cx.file(order))
    }

    fn is_spent(&self, order: &Order) -> bool {
        let is_spent = |copy: &Delivery| match copy.fate {
            Fate::InTransit => false,
            Fate::Arrived(arrival) => !self.is_at_hand(order.docket(copy), arrival.turn),
            Fate::Lost | Fate::Taken { .. } | Fate::Undeliverable => true,
        };
        !self.is_recent(order.turn) && order.copies.iter().all(is_spent)
    }

    /// Those of a unit's orders that later ones have not overridden in every part.
    fn in_force(&self, holds: &[Docket]) -> Vec<Docket> {
        let mut ranked = holds.to_vec();
        ranked.sort_by_key(|docket| docket.precedence(&self.army));
        let (mut decided, mut in_force) = (BTreeSet::<Part>::new(), holds.to_vec());
        for docket in ranked.into_iter().rev() {
            let order = self.orders.iter().find(|order| order.is(docket));
            let parts = order.map(|it| it.body.parts(&self.army, &self.code_words, docket.to));
            let before = decided.len();
            decided.extend(parts.into_iter().flatten());
            if decided.len() == before {
                in_force.retain(|held| *held != docket);
            }
        }
        in_force
    }
}
