//! The board, and each player's own panel.

use super::View;
use super::field::{Condition, Field, LeaderId, Role, Stage, State};
use super::hands::points;
use crate::deck::spell;
use crate::engine::picture::Hand;
use crate::engine::words::count;
use crate::engine::{Panel, Picture, Side, Text, strong, text};

pub fn of(view: &View) -> Panel {
    let mut panel = Panel::new(view.field.status());
    if view.seen().next().is_none() {
        board(view, &mut panel);
    } else {
        own(view, &mut panel);
    }
    panel
}

fn board(view: &View, panel: &mut Panel) {
    let field = &view.field;
    for (side, name) in field.units.sides.iter().enumerate() {
        let lines = field.leaders_of(Side(side)).flat_map(|id| {
            let leader = &field[id];
            let held = format!("{}/{}", leader.held, count(leader.hand_limit(), "card"));
            [leader_line(field, id, held)].into_iter().chain(units_line(field, id))
        });
        panel.section(name, lines);
    }
    let piles =
        view.piles.iter().zip(&field.units.sides).map(|(&left, side)| match view.piles.len() {
            1 => format!("{} to draw", count(left, "card")),
            _ => format!("{side}: {} to draw", count(left, "card")),
        });
    panel.section("Deck", piles);
}

fn own(view: &View, panel: &mut Panel) {
    let field = &view.field;
    panel.prompt = prompt(view).map(Text::from);
    panel.shortcuts = view.seniors_shortcuts();
    for (side, name) in field.units.sides.iter().enumerate() {
        let leaders = view.seen().filter(|&id| field[id].side == Side(side));
        let lines = leaders.flat_map(|id| {
            let hand = match view.hand(id) {
                [] => spell(&[]),
                hand => format!("{} ({} CP)", spell(hand), points(hand)),
            };
            let hand = format!("{hand} · limit {}", field[id].hand_limit());
            [leader_line(field, id, hand)].into_iter().chain(units_line(field, id))
        });
        panel.section(name, lines);
    }
    let instructed = view
        .seen()
        .filter_map(|id| Some(format!("{} {}.", field[id].name, view.instructions(id).words()?)));
    panel.section("Standing instructions", instructed);
    let hand =
        |id: LeaderId| Hand { holder: field[id].name.clone(), cards: view.hand(id).to_vec() };
    let holds_any = view.seen().any(|id| !view.hand(id).is_empty());
    panel.picture = holds_any.then(|| Picture::Hands(view.seen().map(hand).collect()));
}

fn prompt(view: &View) -> Option<&'static str> {
    let field = &view.field;
    view.seated().ok()?;
    let has =
        |stage| field.active_leaders().any(|id| view.runs(id) && field[id].phase.stage == stage);
    let has_points = |id: LeaderId| field[id].held > 0 || field[id].phase.spare.points > 0;
    Some(if has(Stage::ToCheck) {
        "Record anything that has happened to your troops, then check initiative to draw cards. \
         Cards are worth command points (CP)."
    } else if !has(Stage::Checked) {
        "While you wait, record what happens to your troops."
    } else if field.chief_with_a_pass().is_some_and(|chief| view.runs(chief)) {
        "Pass cards first if you wish. Then spend cards on commands, and finish."
    } else if !field.active_leaders().any(|id| view.runs(id) && has_points(id)) {
        "You have no cards to spend. An attached leader may still have a free command. Then finish."
    } else if view.map.is_some() {
        "Tap a unit to command it, or Move to move a leader. Then finish. Unspent cards are kept."
    } else {
        "Spend cards on commands, then finish. Unspent cards are kept."
    })
}

/// `Ney, chief · 2/4 cards · initiative 14 · wounded · next check +5`.
fn leader_line(field: &Field, id: LeaderId, hand: String) -> Text {
    let leader = &field[id];
    let role = match leader.role {
        Role::Chief => ", chief",
        Role::Leader => "",
        Role::NonCom => ", non-com",
    };
    let notes = [
        Some(hand),
        Some(format!("initiative {}", leader.initiative)),
        (leader.condition != Condition::Fit).then(|| leader.condition.word().to_owned()),
        (leader.modifier() > 0).then(|| format!("next check +{}", leader.modifier())),
        (leader.skill > 0).then(|| format!("skill {}", leader.skill)),
        leader.attached.map(|unit| format!("with {}", field[unit].name)),
        field.spare_of(id),
        (leader.phase.stage == Stage::Finished).then(|| "finished".to_owned()),
    ];
    let notes: Vec<String> = notes.into_iter().flatten().collect();
    text![strong(&leader.name), role, " · ", notes.join(" · ")]
}

fn units_line(field: &Field, id: LeaderId) -> Option<Text> {
    let units = field.units_of(id).map(|unit| {
        let unit = &field[unit];
        let state = (unit.state != State::InOrder).then(|| unit.state.word());
        let done = unit.phase.commands.iter().map(|kind| kind.done());
        let notes: Vec<&str> =
            unit.light.then_some("light").into_iter().chain(state).chain(done).collect();
        match notes[..] {
            [] => unit.name.clone(),
            _ => format!("{} ({})", unit.name, notes.join(", ")),
        }
    });
    let units: Vec<String> = units.collect();
    (!units.is_empty()).then(|| format!("↳ {}", units.join(", ")).into())
}
