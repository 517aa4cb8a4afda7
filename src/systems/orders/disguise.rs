//! Another set of secrets that nobody else could tell from the true one.

use super::Orders;
use super::army::Unit;
use super::order::{Body, Fate, Order, Word};
use super::rally::Rally;
use super::turn::{Instructions, Phase};
use super::unit::{Morale, Motion, Presence};
use crate::engine::Actor;

pub fn disguise(game: &mut Orders, hider: &Actor, pick: &mut dyn FnMut(usize) -> usize) {
    let (army, turn) = (game.army.clone(), game.turn);
    let theirs = |unit: Unit| hider.runs(army.seat_of(unit));

    for unit in army.ids().filter(|&unit| theirs(unit)) {
        let state = &mut game.states[unit];
        state.motion = Motion::ALL[pick(3)];
        state.morale = Morale::ALL[pick(4)];
        state.presence = Presence::ALL[pick(8).saturating_sub(5)];
        state.commander_lost = pick(2) == 0;
        state.led_by = army.superiors(unit).nth(pick(3));
        state.irregular = pick(2) == 0;
        state.to_pass = Word::STANDARD.get(pick(6)).cloned();
        state.rallied_in = Some(turn).filter(|_| pick(2) == 0);
        state.kept = None;
        state.instructions = Instructions {
            pass_code_words: pick(2) == 0,
            same_states: pick(2) == 0,
            silent_until: turn + pick(2) as u32,
        };
    }

    game.field.sealed.disguise(&army, hider, pick);
    game.field.marches.retain(|&unit, _| !theirs(unit) || pick(2) == 0);

    let unread = |order: &Order| {
        let mut copies = order.copies.iter();
        theirs(order.sender)
            && copies.all(|copy| theirs(copy.to) || !matches!(copy.fate, Fate::Arrived(_)))
    };
    game.orders.retain(|order| !(unread(order) && (order.turn == turn || pick(3) == 0)));
    for order in &mut game.orders {
        if unread(order) {
            order.body = Body { text: format!("Feint {}", pick(100)), ..Body::default() };
        }
        // A sender knows nothing of an order's fate, unless it is to a unit of their own.
        for copy in order.copies.iter_mut().filter(|copy| theirs(copy.to)) {
            copy.delay = pick(4) as u32;
            copy.fate = [copy.fate, Fate::InTransit, Fate::Lost][pick(3)];
        }
    }
    game.rallies.retain(|rally| !theirs(rally.by()));
    for sender in army.commanders().filter(|&unit| theirs(unit)) {
        let Some(to) = army.under(sender).nth(pick(4)) else { continue };
        if game.phase == Phase::Movement {
            game.rallies.push(Rally {
                unit: to,
                leader: Some(sender),
                firm: Some(pick(2) == 0),
                near: false,
            });
        } else {
            let body = Body { text: "Wait for dusk".to_owned(), ..Body::default() };
            let copies = vec![game.address(sender, to, &body)];
            game.orders.push(Order { sender, turn, body, copies });
        }
    }

    for listed in &mut game.code_words {
        if army.ids().all(|unit| army[unit].side != listed.side || theirs(unit)) {
            listed.word = format!("{} {}", listed.word, pick(100));
        }
        for (&unit, card) in &mut listed.cards {
            if theirs(unit) && army.superiors(unit).all(theirs) {
                *card = format!("Plan {}", pick(100));
            }
        }
    }
}
