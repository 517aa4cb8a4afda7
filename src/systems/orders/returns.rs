//! The part of a desk that lists the units: how each stands, and what it is to do.

use super::View;
use super::army::Unit;
use super::unit::State;
use super::wording::{arrival, sheet};
use crate::engine::words::all_of;
use crate::engine::{Text, strong, text};

const JUST_ARRIVED: &str = "Its order has just arrived, and is above.";

/// Units with nothing to tell share a line, or are left to the detachment that they are part of.
pub fn of_units(view: &View) -> Vec<Text> {
    let (mut lines, mut idle, mut gone) = (Vec::new(), Vec::new(), Vec::new());
    for (&unit, state) in &view.states {
        let (name, parent) = (view.name(unit), view.army[unit].superior);
        let carrier = state.with.and_then(|carrier| view.states.get(&carrier));
        if state.is_gone() {
            if carrier.is_none_or(|carrier| !carrier.is_gone()) {
                gone.push(format!("{name} ({})", state.presence.name()));
            }
            continue;
        }
        let (card, mut facts) = (view.card_of(unit, state), facts(view, unit, state));
        let unordered = card.is_empty() && parent.is_some();
        match state.with {
            Some(_) if unordered && state.with == parent && is_like(state, carrier) => continue,
            Some(carrier) => facts.insert(0, format!("with {}", view.name(carrier))),
            None if unordered && facts == ["still"] => {
                idle.push(name);
                continue;
            }
            None if unordered => facts.push("no orders".to_owned()),
            None => {}
        }
        let card = if is_news(view, unit, &card) { vec![JUST_ARRIVED.to_owned()] } else { card };
        lines.push(sheet(text![strong(name), " · ", facts.join(", ")], card));
    }
    if !idle.is_empty() {
        lines.push(text![strong("No orders, so not moving:"), " ", all_of(idle)]);
    }
    if !gone.is_empty() {
        lines.push(text![strong("Gone:"), " ", all_of(gone)]);
    }
    lines
}

/// The desk shows this card already, as an order that has just arrived.
fn is_news(view: &View, unit: Unit, card: &[String]) -> bool {
    let mut news = view.news().filter(|order| order.docket.to == unit && order.arrival.turn > 0);
    let shown = |order| arrival(&view.army, &view.code_words, order).to_string();
    !card.is_empty() && news.any(|order| shown(order).ends_with(&format!("\n{}", card.join("\n"))))
}

fn is_like(part: &State, carrier: Option<&State>) -> bool {
    let alike = |carrier: &State| (part.morale, part.led_by) == (carrier.morale, carrier.led_by);
    carrier.is_some_and(alike) && !part.commander_lost
}

fn facts(view: &View, unit: Unit, state: &State) -> Vec<String> {
    let going = if state.is_shaken() {
        state.morale.name()
    } else if state.is_marching(view.army[unit].mobility) {
        "moving on foot (orders wait)"
    } else {
        state.motion.name()
    };
    let facts = [
        Some(going.to_owned()),
        view.outlook(unit, state),
        state.commander_lost.then(|| "commander lost".to_owned()),
        state.led_by.map(|officer| format!("led by {}", view.name(officer))),
        state.irregular.then(|| "irregular".to_owned()),
        (state.in_position && view.map.is_none()).then(|| "in position".to_owned()),
        (state.rallied_in == Some(view.turn)).then(|| "tried a rally".to_owned()),
    ];
    facts.into_iter().flatten().collect()
}
