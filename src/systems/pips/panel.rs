//! The board, and each player's own panel.

use super::army::{Level, Member, Quality};
use super::duties::Duty;
use super::hour::PHASES;
use super::{Pips, View};
use crate::engine::picture::Node;
use crate::engine::words::count;
use crate::engine::{Panel, Picture, Text, strong, text};

pub fn panel(view: &View) -> Panel {
    let game = &view.game;
    let duties = game.duties();
    let step = match duties.iter().map(|(_, duty)| *duty).min() {
        Some(Duty::Give) => "giving pips",
        Some(Duty::Roll | Duty::Choose) => "brigade rolls",
        Some(Duty::Finish) | None => "on the table",
    };
    let mut panel = Panel::new(format!("{} · {step}", game.clock()));
    if game.phase == PHASES {
        panel.section("Last phase of the hour", ["All pips are lost when it ends."]);
    }
    match view.generals() {
        Ok(generals) => own(game, &generals, &duties, &mut panel),
        Err(_) => board(game, &duties, &mut panel),
    }
    panel
}

fn board(game: &Pips, duties: &[(usize, Duty)], panel: &mut Panel) {
    let mut sides = Vec::new();
    for chief in game.armies.chiefs() {
        let name = game.sides.get(game.armies[chief].side.0).cloned().unwrap_or_default();
        let army = std::iter::once(chief).chain(game.armies.under(chief));
        panel.section(&name, army.map(|it| line(game, it, game.armies.chain(it).count() - 1)));
        sides.push(Node { name, below: vec![node(game, chief, duties)], ..Node::default() });
    }
    panel.picture = Some(Picture::Tree(sides));
}

fn node(game: &Pips, member: usize, duties: &[(usize, Duty)]) -> Node {
    let it = &game.armies[member];
    Node {
        name: it.name.clone(),
        note: state(game, member).join(" · "),
        awaited: duties.iter().any(|(general, _)| *general == member),
        fallen: it.fallen,
        below: game.armies.subordinates(member).map(|it| node(game, it, duties)).collect(),
    }
}

fn line(game: &Pips, member: usize, depth: usize) -> Text {
    let it = &game.armies[member];
    let name = if it.is_general() { strong(&it.name) } else { Text::from(&it.name) };
    let facts = it.fallen.then(|| "fallen".to_owned()).into_iter().chain(state(game, member));
    facts.fold(text!["› ".repeat(depth), name], |line, fact| line.and(" · ").and(fact))
}

/// What everyone knows of a member, but for his having fallen.
fn state(game: &Pips, member: usize) -> Vec<String> {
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
    now.into_iter().chain(character(it).map(str::to_owned)).collect()
}

fn character(it: &Member) -> Option<&'static str> {
    match it.level {
        Level::Detached => Some("detached"),
        _ => (it.quality != Quality::Average && !it.fallen).then(|| it.quality.name()),
    }
}

fn own(game: &Pips, generals: &[usize], duties: &[(usize, Duty)], panel: &mut Panel) {
    let duty_of =
        |general: usize| duties.iter().find(|(it, _)| *it == general).map(|(_, duty)| *duty);
    let has = |duty| generals.iter().any(|&it| duty_of(it) == Some(duty));
    let prompts = [
        (Duty::Choose, "Choose what each brigade makes of its dice."),
        (
            Duty::Give,
            "Pass pips down for the hour, then tap Finish. What you keep buys morale rerolls.",
        ),
        (
            Duty::Roll,
            "Each pip adds a die, and a brigade uses any two. Declare pips and reach, then tap Roll.",
        ),
        (Duty::Finish, "Play this turn on the table, then tap Finish."),
    ];
    panel.prompt =
        prompts.into_iter().find(|(duty, _)| has(*duty)).map(|(_, prompt)| prompt.into());

    // What he must act on comes first, since a large army runs to many pages.
    let mut generals = generals.to_vec();
    generals.sort_by_key(|&it| (duty_of(it) != Some(Duty::Choose), duty_of(it).is_none()));
    let mut idle = Vec::new();
    for &general in &generals {
        let him = &game.armies[general];
        let subordinates = game.armies.subordinates(general).map(|it| (it, &game.armies[it]));
        let lines: Vec<Text> = match duty_of(general) {
            Some(Duty::Give) => subordinates.map(|(it, _)| line(game, it, 0)).collect(),
            Some(Duty::Roll) => game.unrolled(general).map(|it| declaration(game, it)).collect(),
            _ => subordinates
                .filter(|(_, it)| it.roll.is_some())
                .map(|(it, _)| line(game, it, 0))
                .collect(),
        };
        if lines.is_empty() {
            idle.push(line(game, general, 0));
            continue;
        }
        let pips = match game.promised(general) {
            _ if him.fallen => "fallen".to_owned(),
            0 => count(him.hour.pips, "pip"),
            cost => format!("{}, spending {cost}", count(him.hour.pips, "pip")),
        };
        panel.section(format!("{} · {pips}", him.name), lines);
    }
    panel.section(if idle.len() == generals.len() { "Your command" } else { "Also yours" }, idle);
    let instructions = generals.iter().map(|&it| &game.armies[it]);
    panel.section(
        "Standing instructions",
        instructions
            .filter_map(|it| Some(text![strong(&it.name), " · ", it.instructions.describe()?])),
    );
}

fn declaration(game: &Pips, formation: usize) -> Text {
    let it = &game.armies[formation];
    let character = if it.fallen { Some("fallen") } else { character(it) };
    let character = character.map(|word| format!(" ({word})")).unwrap_or_default();
    text![strong(&it.name), character, " · ", game.describe(formation, false)]
}
