//! How dispatches travel under these rules, and orders that go by courier. All of it is ours.

use super::army::Unit;
use super::order::Fate;
use super::{Orders, wording};
use crate::battle::{Context, System};
use crate::dispatches::{Couriers, Ride};

impl Orders {
    /// A side makes its plans face to face. Later, two must be in one detachment, or one lead the other.
    pub(super) fn can_talk(&self, from: Unit, to: Unit) -> bool {
        let head = |unit| self.carriers(unit).last().unwrap_or(unit);
        let leads = |officer, unit| self.states[unit].led_by == Some(officer);
        let is_planning = self.turn == 0 && self.army[from].side == self.army[to].side;
        is_planning || head(from) == head(to) || leads(from, to) || leads(to, from)
    }

    /// As a turn closes: a rider sets out with each copy that is not handed over on the spot.
    pub(super) fn mount_riders(&mut self, cx: &Context) {
        let Some(map) = self.tables.couriers.and_then(|_| self.map(cx)) else { return };
        for order in self.orders.iter_mut().filter(|order| order.turn == self.turn) {
            let start = map.counter(order.sender).map(|counter| counter.at);
            order.copies.iter_mut().filter(|it| it.delay > 0).for_each(|it| it.rider = start);
        }
    }

    /// As the Command Phase opens. One whom the umpire has delayed has not set out yet.
    pub(super) fn ride(&mut self, cx: &mut Context) {
        let Some(couriers) = self.tables.couriers else { return };
        let Some(map) = self.map(cx) else { return };
        for order in &mut self.orders {
            for place in 0..order.copies.len() {
                let (copy, side) = (order.copies[place], self.army[order.sender].side);
                let is_out = copy.is_due(order.turn, self.turn);
                let Some(at) = copy.rider.filter(|_| is_out) else { continue };
                let ride = couriers.ride(&map, at, copy.to, Some(side), cx);
                order.copies[place].rider =
                    if let Ride::Reaches(it) = ride { Some(it) } else { None };
                if let Ride::TakenBy(by) = ride {
                    order.copies[place].fate = Fate::Taken { turn: self.turn, by };
                    let (docket, body) =
                        (order.docket(&copy), order.body.for_unit(&self.army, copy.to));
                    let read = wording::addressed(&self.army, docket, body.lines(&self.army));
                    cx.ring(self.army.seat_of(by), Couriers::capture(&self.army, by).and(read))
                        .picture(body.picture())
                        .about([docket.topic()]);
                }
            }
        }
    }
}
