//! The board, and each player's own panel.

use std::collections::{BTreeMap, BTreeSet};

use super::army::{Level, Member, Quality};
use super::duties::Duty;
use super::hour::PHASES;
use super::{Pips, View};
use crate::engine::picture::Node;
use crate::engine::words::{all_of, count};
use crate::engine::{EntryId, Panel, Picture, Text, strong, text};

pub fn panel(view: &View) -> Panel {
    let game = &view.game;
    let duties = game.duties();
    // The sides go at their own pace, so a player is told their own step.
    let earliest = duties.iter().min_by_key(|(general, duty)| (!view.viewer.runs(*general), *duty));
    let step = match earliest.map(|(_, duty)| duty) {
        Some(Duty::Give) => "giving pips",
        Some(Duty::Roll | Duty::Choose) => "brigade rolls",
        Some(Duty::Finish) | None => "on the table",
    };
    let mut panel = Panel::new(format!("{} · {step}", game.clock()));
    if game.phase == PHASES {
        panel.section("Last phase of the hour", ["All pips are lost when it ends."]);
    }
    match view.generals() {
        Ok(generals) => own(view, &generals, &duties, &mut panel),
        Err(_) => board(game, &duties, &mut panel),
    }
    panel
}

fn board(game: &Pips, duties: &[(EntryId, Duty)], panel: &mut Panel) {
    let mut sides = Vec::new();
    for chief in game.armies.chiefs() {
        let name = game.armies.sides[game.armies[chief].side.0].clone();
        let army = std::iter::once(chief).chain(game.armies.under(chief));
        let lines = army.filter(|&it| game.armies[it].is_general()).flat_map(|general| {
            let depth = game.armies.chain(general).count() - 1;
            [line(game, general, depth)].into_iter().chain(formations_line(game, general, depth))
        });
        panel.section(&name, lines);
        sides.push(Node { name, below: vec![node(game, chief, duties)], ..Node::default() });
    }
    panel.picture = Some(Picture::Tree(sides));
}

fn node(game: &Pips, member: EntryId, duties: &[(EntryId, Duty)]) -> Node {
    let it = &game.armies[member];
    Node {
        name: it.name.clone(),
        note: state(game, member).join(" · "),
        awaited: duties.iter().any(|(general, _)| *general == member),
        fallen: it.fallen,
        below: game.armies.subordinates(member).map(|it| node(game, it, duties)).collect(),
    }
}

fn line(game: &Pips, member: EntryId, depth: usize) -> Text {
    let it = &game.armies[member];
    let name = if it.is_general() { strong(&it.name) } else { Text::from(&it.name) };
    facts(game, member).fold(text!["› ".repeat(depth), name], |line, it| line.and(" · ").and(it))
}

/// `↳ Husson (hold), Campi (active, poor)`.
fn formations_line(game: &Pips, general: EntryId, depth: usize) -> Option<Text> {
    let named = |member| match &Vec::from_iter(facts(game, member))[..] {
        [] => game.armies[member].name.clone(),
        facts => format!("{} ({})", game.armies[member].name, facts.join(", ")),
    };
    let formations = game.armies.subordinates(general).filter(|&it| !game.armies[it].is_general());
    let named: Vec<String> = formations.map(named).collect();
    (!named.is_empty()).then(|| format!("{}↳ {}", "› ".repeat(depth), named.join(", ")).into())
}

fn facts(game: &Pips, member: EntryId) -> impl Iterator<Item = String> {
    game.armies[member].fallen.then(|| "fallen".to_owned()).into_iter().chain(state(game, member))
}

/// What everyone knows of a member, but for his having fallen.
fn state(game: &Pips, member: EntryId) -> Vec<String> {
    let it = &game.armies[member];
    let may_receive = it
        .superior
        .is_some_and(|superior| game.armies.chain(superior).any(|it| game.armies[it].hour.giving));
    let now = match &it.roll {
        _ if it.off_table => Some("off the table".to_owned()),
        Some(roll) => Some(roll.outcome.map_or_else(|| roll.offer() + "?", |it| it.to_string())),
        None if !it.is_general() || it.fallen => None,
        None if !may_receive => Some(count(it.hour.pips, "pip")),
        None => Some(format!("{}, limit {}", count(it.hour.pips, "pip"), it.hour.limit)),
    };
    let moved = (!it.is_general() && it.move_left.is_some()).then_some("moved");
    now.into_iter().chain(moved.into_iter().chain(character(it)).map(str::to_owned)).collect()
}

fn character(it: &Member) -> Option<&'static str> {
    match it.level {
        Level::Detached => Some("detached"),
        _ => (it.quality != Quality::Average && !it.fallen).then(|| it.quality.name()),
    }
}

fn own(view: &View, generals: &[EntryId], duties: &[(EntryId, Duty)], panel: &mut Panel) {
    let game = &view.game;
    let duty_of =
        |general: EntryId| duties.iter().find(|(it, _)| *it == general).map(|(_, duty)| *duty);
    // What must be acted on comes first, since a large army runs to many pages.
    let urgency =
        [Some(Duty::Choose), Some(Duty::Give), Some(Duty::Roll), Some(Duty::Finish), None];
    let mut generals = generals.to_vec();
    generals.sort_by_key(|&it| urgency.iter().position(|duty| *duty == duty_of(it)));
    let prompt = generals.first().and_then(|&it| duty_of(it)).and_then(|duty| match duty {
        Duty::Give => Some(
            "Pass pips down for the hour, then tap Finish. Keep some if you want morale rerolls.",
        ),
        Duty::Roll => Some("Each pip adds a die, and a brigade uses any two."),
        Duty::Choose => None,
        Duty::Finish if view.has_map => Some("Move, fight by your own rulebook, then tap Finish."),
        Duty::Finish => Some("Play this turn on the table, then tap Finish."),
    });
    panel.prompt = prompt.map(Text::from);

    let mut shown = BTreeSet::new();
    for &general in &generals {
        let (him, duty) = (&game.armies[general], duty_of(general));
        let armies = &game.armies;
        let listed: Vec<EntryId> = match duty {
            Some(Duty::Give) => {
                armies.subordinates(general).filter(|&it| armies[it].is_general()).collect()
            }
            Some(Duty::Roll) => game.unrolled(general).collect(),
            _ => armies.formations(general).filter(|&it| armies[it].roll.is_some()).collect(),
        };
        let pips = match game.promised(general) {
            _ if him.fallen => "fallen".to_owned(),
            0 => count(him.hour.pips, "pip"),
            cost => format!("{}, spending {cost}", count(him.hour.pips, "pip")),
        };
        let lines = listed.iter().map(|&it| match duty {
            Some(Duty::Roll) => declaration(game, it),
            _ => line(game, it, 0),
        });
        panel.section(format!("{} · {pips}", him.name), lines);
        shown.extend((!listed.is_empty()).then_some(general).into_iter().chain(listed));
    }
    let others = generals.iter().filter(|it| !shown.contains(it)).map(|&it| line(game, it, 0));
    panel.section(if shown.is_empty() { "Your command" } else { "Also yours" }, others);
    panel.section("Standing instructions", instructions(game, &generals));
}

/// Generals who have the same ones share a line.
fn instructions(game: &Pips, generals: &[EntryId]) -> Vec<Text> {
    let mut alike: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for him in generals.iter().map(|&it| &game.armies[it]) {
        if let Some(instructions) = him.instructions.describe() {
            alike.entry(instructions).or_default().push(&him.name);
        }
    }
    alike.into_iter().map(|(told, names)| text![strong(all_of(names)), " · ", told]).collect()
}

fn declaration(game: &Pips, formation: EntryId) -> Text {
    let it = &game.armies[formation];
    let character = if it.fallen { Some("fallen") } else { character(it) };
    let character = character.map(|word| format!(" ({word})")).unwrap_or_default();
    text![strong(&it.name), character, " · ", game.describe(formation, false)]
}
