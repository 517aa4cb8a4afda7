//! What the umpire can correct.

use super::Chaos;
use super::army::{MOST_ABILITY, Pending, UnitId};
use super::suits::{Doing, ORDERS};
use crate::battle::{Corrections, Scale};
use crate::deck::Suit;

const SUITS: [Option<Suit>; 5] =
    [None, Some(Suit::ALL[0]), Some(Suit::ALL[1]), Some(Suit::ALL[2]), Some(Suit::ALL[3])];
const PENDING: [&str; 5] = ["none", ORDERS[0], ORDERS[1], ORDERS[2], ORDERS[3]];

pub fn corrections(Chaos { field, .. }: &Chaos, list: &mut Corrections<Chaos>) {
    for id in field.ids() {
        let him = &field[id];
        list.of(&him.name, None);
        let abilities = Scale::Number { min: -MOST_ABILITY, max: MOST_ABILITY };
        list.plain("ability", him.ability, abilities, move |game, to| game.field[id].ability = to);
        list.flag("fallen", him.fallen, move |game, to| game.field[id].fallen = to);
        if him.leads_the_army() {
            list.flag("royal", him.royal, move |game, to| game.field[id].royal = to);
        } else {
            let suit = him.pending.as_ref().map(|pending| pending.suit);
            list.choice("pending order", suit, (&SUITS, &PENDING), move |game, to| {
                game.set_pending(id, to.map(|suit| Pending { suit, objective: None, card: None }));
            });
        }
    }
    for id in field.units.ids().map(UnitId) {
        list.of(&field[id].name, None);
        let states = Scale::Words(&Doing::WORDS);
        list.rule("state", field[id].doing as i32, states, move |game, to, cx| {
            game.set_doing(id, Doing::ALL[to as usize], cx);
            Ok(())
        });
    }
}
