//! What the umpire can correct.

use std::sync::Arc;

use super::Orders;
use super::army::Initiative::{High, Low, Medium};
use super::movement::Fact;
use super::unit::{Morale, Motion, Presence};
use crate::battle::{Corrections, Scale};
use crate::engine::ensure;

pub fn list(game: &Orders, list: &mut Corrections<Orders>) {
    for unit in game.army.ids() {
        let (listing, state) = (&game.army[unit], &game.states[unit]);
        list.side = Some(listing.side);
        list.of(&listing.name, None);
        let levels = &[None, Some(High), Some(Medium), Some(Low)];
        let words = &["unstated", "high", "medium", "low"];
        list.choice("initiative", listing.initiative, (levels, words), move |game, to| {
            Arc::make_mut(&mut game.army)[unit].initiative = to;
        });

        list.of(&listing.name, Some(listing.seat));
        list.choice(
            "presence",
            state.presence,
            (&Presence::ALL, &Presence::NAMES),
            move |game, to| game.states[unit].presence = to,
        );
        list.choice("movement", state.motion, (&Motion::ALL, &Motion::NAMES), move |game, to| {
            game.states[unit].motion = to
        });
        list.choice("morale", state.morale, (&Morale::ALL, &Morale::NAMES), move |game, to| {
            Fact::Morale(to).set(&mut game.states[unit], true)
        });
        list.flag("commander lost", state.commander_lost, move |game, to| {
            Fact::CommanderLost(to).set(&mut game.states[unit], true)
        });
        list.flag("irregular", state.irregular, move |game, to| game.states[unit].irregular = to);
        if let Some(parent) = listing.superior {
            let detached = state.with != Some(parent);
            list.rule("detached", detached.into(), Scale::YES_NO, move |game, to, _| {
                let circular = to == 0 && game.carriers(parent).any(|up| up == unit);
                ensure!(!circular, "Its parent is attached to it. Detach that first.");
                let state = &mut game.states[unit];
                state.with = (to == 0).then_some(parent);
                (state.rejoining, state.heading_back) = (false, false);
                Ok(())
            });
        }
        if game.army.has_subordinates(unit) {
            list.flag("tried a rally", state.rallied_in == Some(game.turn), move |game, tried| {
                game.states[unit].rallied_in = tried.then_some(game.turn);
            });
        }
    }
}
