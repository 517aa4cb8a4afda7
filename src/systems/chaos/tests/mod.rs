//! Each numbered rule and worked example, and the twin that the secrecy suite needs.

use super::Chaos;
use super::standing::{Against, Standing, Temper};
use super::traps::Trap;
use crate::engine::Actor;

pub fn disguise(game: &mut Chaos, seats: &Actor, pick: &mut dyn FnMut(usize) -> usize) {
    let field = &game.field;
    for id in field.ids().filter(|&id| seats.runs(field[id].seat)) {
        let (hand, chief) = (&mut game.hands[id.0], field[id].leads_the_army());
        game.deck.disguise(&mut hand.cards, pick);
        hand.cards.sort_unstable();
        let enemies: Vec<_> = field.enemies(id).collect();
        let fit = hand.cards.iter().filter(|&&card| field.may_set(id, card).is_ok());
        let trap = |&card| Some(Trap { card, on: *enemies.get(pick(enemies.len() + 1))? });
        hand.traps = fit.filter_map(trap).collect();
        let against = [None, Some(Against::Nobody), Some(Against::Anybody)];
        hand.standing = Standing {
            reply: [None, Some(Temper::Lowest), Some(Temper::TrumpOrJoker)][pick(3)],
            cancel: against[pick(3)],
            overrule: against[pick(3)],
            obey: !chief && pick(2) == 0,
        };
    }
}
