//! How long an order takes, what holds it up, and its arrival.

use serde::Serialize;

use super::army::{Army, Size, Unit};
use super::march::March;
use super::order::{Arrival, Body, Delivery, Docket, Fate, Order, Word};
use super::unit::State;
use super::view::Received;
use super::{Orders, wording};
use crate::battle::Context;
use crate::engine::Shortcut;

/// Why a unit cannot receive an order just now.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Hindrance {
    Gone,
    Shaken,
    Marching,
}

impl Orders {
    /// In turns, by rules 3 and 4.
    pub(super) fn delay(&self, sender: Unit, to: Unit) -> u32 {
        let (delays, state) = (self.tables.delays, &self.states[to]);
        let mut delay = delays.of(self.initiative(to));
        if state.commander_lost {
            delay += delays.commander_lost;
        }
        if state.led_by == Some(sender) {
            delay = delay.saturating_sub(delays.led_in_person);
        }
        delay
    }

    pub(super) fn address(&self, sender: Unit, to: Unit, body: &Body) -> Delivery {
        let delay = match self.tables.couriers {
            _ if body.word.is_some() || self.turn == 0 => 0,
            Some(_) => u32::from(self.states[to].led_by != Some(sender)),
            None => self.delay(sender, to),
        };
        Delivery { to, delay, held: 0, not_before: 0, rider: None, fate: Fate::InTransit }
    }

    pub(super) fn hindrance(&self, unit: Unit, body: &Body) -> Option<Hindrance> {
        let state = &self.states[unit];
        let carries = body.word.is_some() && self.tables.code_words_reach_foot;
        if state.is_gone() {
            Some(Hindrance::Gone)
        } else if state.is_shaken() {
            Some(Hindrance::Shaken)
        } else {
            (state.is_marching(self.army[unit].mobility) && !carries).then_some(Hindrance::Marching)
        }
    }

    /// As the Command Phase opens.
    pub(super) fn deliver_due(&mut self, cx: &mut Context) {
        self.ride(cx);
        for place in 0..self.orders.len() {
            self.deliver(place, false, cx);
        }
    }

    /// Sends this turn's orders. Seniors go first, so a code word runs down the whole chain.
    pub(super) fn close_turn(&mut self, cx: &mut Context) {
        self.orders.retain(|order| !order.body.is_blank());
        let first = self.orders.partition_point(|order| order.turn < self.turn);
        for sender in self.army.ids() {
            self.pass_code_word(sender, cx);
            for place in first..self.orders.len() {
                if self.orders[place].sender == sender {
                    self.deliver(place, true, cx);
                }
            }
        }
        self.mount_riders(cx);
        if self.turn > 0 && first < self.orders.len() && !cx.umpire_steps {
            cx.call_umpire();
        }
        // The result must not depend on which player wrote first.
        self.orders[first..].sort_by_key(|order| order.sender);
    }

    fn pass_code_word(&mut self, sender: Unit, cx: &mut Context) {
        let turn = self.turn;
        let passing = self.states[sender].passing(turn).cloned();
        self.states[sender].to_pass = None;
        let Some(word) = passing else { return };
        let body = Body::of_word(word.clone());
        let to = listeners(&self.army, sender, &word, |unit| self.states[unit].with);
        let copies: Vec<Delivery> = to.iter().map(|&to| self.address(sender, to, &body)).collect();
        if copies.is_empty() {
            return;
        }
        let (name, names) = (self.army.name(sender), self.army.names(to));
        let mut news = format!("{name} passes {} on to {names}.", word.name());
        let own = self.orders.iter().position(|order| order.sender == sender && order.turn == turn);
        let own = own.map(|place| self.orders.remove(place).letter());
        if let Some(own) = own.filter(|own| own.body != body) {
            news.push_str(" That took the place of your own order, which is kept on your panel:");
            cx.ring(sender, wording::sheet(news.into(), own.body.lines(&self.army)));
            self.states[sender].kept = Some(own);
        } else {
            cx.whisper([sender], news);
        }
        self.orders.push(Order { sender, turn, body, copies });
    }

    /// Hands over those copies of an order that are due and can be received.
    fn deliver(&mut self, place: usize, at_close: bool, cx: &mut Context) {
        for index in 0..self.orders[place].copies.len() {
            let order = &self.orders[place];
            let copy = &order.copies[index];
            if !copy.is_due(order.turn, self.turn) || copy.rider.is_some() {
                continue;
            }
            self.orders[place].copies[index].fate = match self.hindrance(copy.to, &order.body) {
                Some(Hindrance::Gone) => Fate::Undeliverable,
                Some(_) => Fate::InTransit,
                None => {
                    let (docket, body) =
                        (order.docket(copy), order.body.for_unit(&self.army, copy.to));
                    Fate::Arrived(self.receive(docket, body, at_close, cx))
                }
            };
        }
    }

    fn receive(&mut self, docket: Docket, body: Body, at_close: bool, cx: &mut Context) -> Arrival {
        let unit = docket.to;
        self.states[unit].received += 1;
        let number = self.states[unit].received;
        let arrival = Arrival { turn: self.turn, at_close, number, published: false };
        let received = Received { docket, arrival, body };
        self.announce(&received, cx);
        let (state, body) = (&mut self.states[unit], &received.body);
        if state.heading_back && (body.has_prose() || !body.movement.is_empty()) {
            (state.heading_back, state.rejoining) = (false, false);
        }
        self.regroup(docket, body, cx);
        if body.word == Some(Word::Continue) {
            self.field.marches.entry(unit).and_modify(March::resume);
        }
        let state = &mut self.states[unit];
        state.holds.push(docket);
        if received.body.word.is_some() {
            state.to_pass = received.body.word;
        }
        arrival
    }

    fn announce(&self, received: &Received, cx: &mut Context) {
        let Received { docket, body, .. } = received;
        let (seat, label) = (self.army.seat_of(docket.to), received.label(&self.army));
        let news = wording::arrival(&self.army, &self.code_words, received);

        if self.turn == 0 && cx.player_of(seat) == cx.player_of(docket.sender) {
            // Its player has only just written it.
            cx.whisper([seat], news).about([docket.topic()]);
            return;
        }
        let notice = cx.ring(seat, news).picture(body.picture()).about([docket.topic()]);
        notice.button(Shortcut::new("Publish", "publish").with("order", &label));
        if body.word.is_none() && self.army.has_subordinates(docket.to) {
            notice.button(Shortcut::new("Relay", "relay").with("order", &label));
        }
    }
}

impl State {
    /// The code word that its commander will pass on as this turn closes.
    pub fn passing(&self, turn: u32) -> Option<&Word> {
        let free = self.rallied_in != Some(turn) && !self.is_gone();
        self.to_pass.as_ref().filter(|_| free && self.instructions.pass_code_words)
    }
}

/// The subordinates to whom a word is worth passing, since a pass costs the commander their order.
/// A small unit has no cards, and obeys a standard word with its detachment unless it is apart.
pub fn listeners(
    army: &Army,
    commander: Unit,
    word: &Word,
    carrier: impl Fn(Unit) -> Option<Unit>,
) -> Vec<Unit> {
    let standard = !matches!(word, Word::Listed(_));
    let listens = |&unit: &Unit| {
        army[unit].size >= Size::COMPANY
            || standard && (carrier(unit).is_none() || army.has_subordinates(unit))
    };
    army.subordinates(commander).filter(listens).collect()
}
