//! What the umpire can correct.

use super::Pips;
use super::army::{Level, Quality};
use super::hour::PHASES;
use super::tables::Outcome;
use crate::battle::Corrections;

/// Above the pot of the largest army that a roster can hold.
const MOST_PIPS: u32 = 4000;

pub fn corrections(game: &Pips, list: &mut Corrections<Pips>) {
    list.of("Clock", None);
    list.number("hour", game.hour, 1..=game.hour.max(99), |game, to| game.hour = to);
    list.number("phase", game.phase, 1..=PHASES, |game, to| game.phase = to);
    for id in game.armies.ids() {
        let it = &game.armies[id];
        list.of(&it.name, None);
        if it.is_general() && !it.fallen {
            list.number("pips", it.hour.pips, 0..=MOST_PIPS, move |game, to| {
                game.armies[id].hour.pips = to
            });
        }
        if it.is_general() && it.level != Level::Chief {
            list.number("limit", it.hour.limit, 0..=MOST_PIPS, move |game, to| {
                game.armies[id].hour.limit = to
            });
        }
        if it.level != Level::Detached {
            let qualities = (&Quality::ALL[..], &Quality::NAMES[..]);
            list.choice("quality", it.quality, qualities, move |game, to| {
                game.armies[id].quality = to
            });
            list.flag("fallen", it.fallen, move |game, fallen| {
                game.armies[id].fallen = fallen;
                game.armies[id].hour.pips *= u32::from(!fallen);
            });
        }
        if !it.is_general() {
            list.flag("off the table", it.off_table, move |game, to| {
                game.armies[id].off_table = to
            });
        }
        if let Some(outcome) = it.roll.as_ref().and_then(|roll| roll.outcome) {
            list.choice("outcome", outcome, (&Outcome::ALL, &Outcome::NAMES), move |game, to| {
                game.armies[id].roll.iter_mut().for_each(|roll| roll.outcome = Some(to));
            });
        }
    }
}
