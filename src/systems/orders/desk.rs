//! The public board, a commander's desk and the neutral umpire's.

use super::addressing::usual_delay;
use super::army::Unit;
use super::delivery::listeners;
use super::turn::Phase;
use super::unit::State;
use super::view::Received;
use super::wording::{self, grouped, sheet};
use super::{View, returns};
use crate::engine::picture::Node;
use crate::engine::{Panel, Picture, Shortcut, Side, Text, strong, text};

/// Older orders are left to the verb `read`.
const RECENT: usize = 3;

pub fn panel(view: &View) -> Panel {
    let mut panel = Panel::new(match view.phase {
        Phase::Planning => "Before the battle · planning".to_owned(),
        phase => {
            format!("Turn {} · {} · {}", view.turn, view.tables.clock.at(view.turn), phase.name())
        }
    });
    if view.referee {
        umpires_desk(view, &mut panel);
    } else if view.mine.is_empty() {
        board(view, &mut panel);
    } else {
        commanders_desk(view, &mut panel);
    }
    panel
}

fn board(view: &View, panel: &mut Panel) {
    let army = &view.army;
    for (side, name) in army.sides.iter().enumerate() {
        let leaders = army.ids().filter(|&unit| army[unit].side == Side(side));
        let lines = leaders.filter_map(|unit| {
            let below = army.names(army.subordinates(unit));
            (!below.is_empty()).then(|| text![strong(view.name(unit)), " · ", below])
        });
        panel.section(name, lines);
    }
    panel.picture = army.ids().next().map(|_| chain_of_command(view));
}

fn chain_of_command(view: &View) -> Picture {
    fn node(view: &View, unit: Unit) -> Node {
        let below = view.army.subordinates(unit).map(|below| node(view, below)).collect();
        let (name, awaited) = (view.name(unit).to_owned(), view.awaited.contains(&unit));
        Node { name, awaited, below, ..Node::default() }
    }
    let army = &view.army;
    let side = |(side, name): (usize, &String)| {
        let below = army.roots(Side(side)).map(|chief| node(view, chief)).collect();
        Node { name: name.clone(), below, ..Node::default() }
    };
    Picture::Tree(army.sides.iter().enumerate().map(side).collect())
}

/// This many of the soonest orders can be delayed or lost in one tap.
const MOST_ON_BUTTONS: usize = 5;

fn umpires_desk(view: &View, panel: &mut Panel) {
    panel.prompt = Some(match view.transit.iter().any(|transit| !transit.lost) {
        true => "You may delay or lose any order, unseen. Doing nothing approves it.".into(),
        false => "No order is in transit.".into(),
    });
    let (lost, coming): (Vec<_>, Vec<_>) = view.transit.iter().partition(|transit| transit.lost);
    panel.shortcuts.extend(coming.iter().take(MOST_ON_BUTTONS).flat_map(|it| it.shortcuts(view)));
    panel.section("In transit", coming.iter().map(|transit| transit.sheet(view)));
    panel.section("In contact", view.contacts());
    panel.section("Just delivered", view.news().map(|order| arrival(view, order)));
    panel.section("Rallies", view.rallies.iter().map(|rally| rally.line(view)));
    panel.section("Units and standing orders", returns::of_units(view));
    panel.section("Code words", view.code_words.iter().map(|listed| view.entry(listed)));
    panel.section("Lost", lost.iter().map(|transit| transit.sheet(view)));
}

fn commanders_desk(view: &View, panel: &mut Panel) {
    let writing = view.phase != Phase::Movement;
    panel.prompt = Some(view.prompt_to_move().unwrap_or(prompt(view).to_owned()).into());
    // Opening orders are on the cards below, and would only be said twice.
    let news = || view.news().filter(|order| order.arrival.turn > 0);
    panel.section("Just arrived", news().map(|order| arrival(view, order)));
    panel.section("In contact", view.contacts());
    panel.section("Passing on", passes(view));
    let drafts = view.drafts().map(|draft| view.sealed(draft));
    panel.section("Sealed, and still yours to change", drafts);
    let kept = view.states.values().filter_map(|state| state.kept.as_ref());
    panel.section("Kept, not sent", kept.map(|kept| wording::letter(&view.army, kept)));
    panel.section("Rallies", view.rallies.iter().map(|rally| rally.line(view)));
    if view.phase == Phase::Planning {
        panel.section("Detachments that you have given no order", unordered(view));
        panel.section("Code words", view.code_words.iter().map(|listed| view.entry(listed)));
    } else {
        panel.section("Units and standing orders", returns::of_units(view));
    }
    // With several commanders the list would fill a phone, and the next question has the delays.
    if view.phase == Phase::Command && view.writers().count() == 1 {
        panel.section("You may write to", addressees(view));
    }
    panel.section("Sent lately", sent(view));
    panel.section("Standing instructions", instructions(view));

    let mut maps = view.received.iter().rev().filter(|order| {
        view.states.get(&order.docket.to).is_some_and(|state| state.holds.contains(&order.docket))
    });
    panel.picture = maps.find_map(|order| order.body.picture());

    let shortcuts = &mut panel.shortcuts;
    if writing {
        let to_relay = view.news().rfind(|order| needs_relay(view, order));
        let relay = |order: &Received| {
            Shortcut::new("Relay", "relay").with("order", order.label(&view.army))
        };
        shortcuts.extend(to_relay.map(relay));
        if view.states.values().any(|state| state.kept.is_some()) {
            shortcuts.push(Shortcut::new("Send the kept order", "resend"));
        }
    } else {
        if view.map.is_none() {
            shortcuts.push(Shortcut::new("Now moving", "record").with("event", "Moving"));
            shortcuts.push(Shortcut::new("Now still", "record").with("event", "Still"));
        }
        if view.states.values().any(State::is_shaken) {
            shortcuts.push(Shortcut::new("Rally", "rally"));
        }
    }
    let publish = Shortcut::new("Publish", "publish");
    match news().filter(|order| !order.arrival.published).collect::<Vec<_>>()[..] {
        [] => {}
        [only] => shortcuts.push(publish.with("order", only.label(&view.army))),
        _ => shortcuts.push(publish),
    }
}

fn prompt(view: &View) -> &'static str {
    let can_write = view.writers().any(|own| view.may_write(own).is_ok());
    let has_written = view.drafts().next().is_some();
    match (view.phase, view.is_awaited()) {
        (Phase::Movement, true) => "Move, record what has changed, then tap Finish.",
        (Phase::Movement, false) => "You have finished. You can still record a change.",
        (_, false) if can_write || has_written => {
            "You have finished. You can still write or change an order until everyone has."
        }
        (_, false) => "You have finished.",
        (Phase::Planning, true) if can_write => {
            "Give opening orders, then tap Finish. A detachment with none does not move."
        }
        (_, true) if can_write => "Each commander may write one order. Then tap Finish.",
        (_, true) if has_written => "Add to your order if you like, then tap Finish.",
        (_, true) => "You have nothing to write this turn. Tap Finish.",
    }
}

fn arrival(view: &View, order: &Received) -> Text {
    let relay =
        needs_relay(view, order).then(|| "Its separate detachments need this relayed.".to_owned());
    sheet(wording::arrival(&view.army, &view.code_words, order), relay.into_iter().collect())
}

/// As far as the viewer knows: of a subordinate whom another plays, they have only the roster.
fn carrier(view: &View, unit: Unit) -> Option<Unit> {
    view.states.get(&unit).map_or(view.army[unit].starts_with, |state| state.with)
}

fn needs_relay(view: &View, order: &Received) -> bool {
    let (unit, passage) = (order.docket.to, order.body.relay(order.docket).relayed);
    order.body.word.is_none()
        && view.army.subordinates(unit).any(|below| carrier(view, below).is_none())
        && view.written.iter().all(|letter| letter.sender != unit || letter.body.relayed != passage)
}

fn passes(view: &View) -> impl Iterator<Item = String> + '_ {
    view.states.iter().filter_map(|(&unit, state)| {
        let word = state.passing(view.turn)?;
        listeners(&view.army, unit, word, |below| carrier(view, below)).first()?;
        Some(format!(
            "{} passes {} on as the turn closes, in place of an order. Standing instructions can stop that.",
            view.name(unit),
            word.name()
        ))
    })
}

fn unordered(view: &View) -> Option<String> {
    let army = &view.army;
    let units = army.ids().filter(|&unit| {
        army[unit].starts_with.is_none()
            && view.mine.iter().any(|&own| army.commands(own, unit))
            && view.drafts().all(|draft| !draft.to.contains(&unit))
    });
    Some(army.names(units)).filter(|names| !names.is_empty())
}

fn addressees(view: &View) -> impl Iterator<Item = Text> + '_ {
    view.writers().filter(|&own| view.may_write(own).is_ok()).map(|own| {
        let army = &view.army;
        let delays = army.subordinates(own).map(|unit| (usual_delay(view, unit), unit));
        let direct = grouped(delays)
            .into_iter()
            .map(|(delay, units)| format!("{} ({delay})", army.names(units)));
        let further = army.under(own).any(|unit| army[unit].superior != Some(own));
        let further = further.then(|| "or one unit further down".to_owned());
        text![strong(view.name(own)), ": ", direct.chain(further).collect::<Vec<_>>().join("; ")]
    })
}

fn sent(view: &View) -> impl Iterator<Item = String> + '_ {
    let sent = view.written.iter().rev().filter(|letter| (1..view.turn).contains(&letter.turn));
    sent.take(RECENT).map(|letter| {
        let (sender, to) = (view.name(letter.sender), view.army.names(letter.to.iter().copied()));
        format!("Turn {}, {sender} to {to}: {}", letter.turn, letter.body.gist(&view.army))
    })
}

fn instructions(view: &View) -> Vec<String> {
    let of = |own: &Unit| view.states.get(own).map(|state| state.instructions.unusual(view.turn));
    let alike = view.mine.chunk_by(|a, b| of(a) == of(b));
    let lines = alike.filter_map(|commanders| {
        let unusual = of(commanders.first()?).filter(|unusual| !unusual.is_empty())?;
        Some(format!("{}: {}.", view.army.names(commanders.iter().copied()), unusual.join("; ")))
    });
    lines.collect()
}
