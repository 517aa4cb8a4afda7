//! The board, and a player's own men.

use super::View;
use super::fight::{Fight, Phase};
use super::man::{Man, Posture, Secrets, Word};
use super::tables::Card;
use crate::engine::words::{all_of, any_of};
use crate::engine::{Panel, Shortcut, Side, Text, strong, text};

pub fn of(view: &View) -> Panel {
    let fight = &view.fight;
    let stage = match &fight.phase {
        _ if fight.is_decided() => fight.verdict(),
        None => "giving words".to_owned(),
        Some(phase) => format!("{} phase", phase.word),
    };
    let mut panel = Panel::new(format!("Turn {} · {stage}", fight.turn));
    panel.decided = fight.is_decided();
    panel.prompt = prompt(view).map(Text::from);
    panel.shortcuts.push(Shortcut::new("Seal with instructions", "seal").with("instruct", "yes"));

    let seated = !view.viewer.seats.is_empty();
    let lines = |wanted: &dyn Fn(&Man) -> bool| -> Vec<Text> {
        let men = fight.men.iter().filter(|man| wanted(man));
        men.flat_map(|man| lines(view, man)).collect()
    };
    if seated {
        panel.section("Your men", lines(&|man| view.viewer.runs(man.seat)));
    }
    if !seated || view.viewer.sees_all || panel.decided {
        for (side, name) in fight.men.sides.iter().enumerate() {
            let others = |man: &Man| man.side == Side(side) && !view.viewer.runs(man.seat);
            panel.section(name, lines(&others));
        }
    }
    if seated && fight.turn == 1 && fight.phase.is_none() {
        panel.section("", ["CE is Combat Efficiency. Wounds lower it, and 0 is death."]);
    }
    if let Some(phase) = fight.phase.as_ref().filter(|_| !panel.decided) {
        panel.section("Cards", cards(fight, phase));
    }
    panel
}

fn prompt(view: &View) -> Option<String> {
    let View { fight, viewer, secrets, .. } = view;
    fight.has_men(viewer).ok()?;
    let own = fight.awaited().into_iter().filter(|seat| viewer.runs(*seat));
    let mut own = Vec::from_iter(own.filter_map(|it| fight.men.find(it).zip(secrets.get(&it))));
    let Some(phase) = &fight.phase else {
        let wordless = own.iter().any(|(man, secrets)| secrets.chosen(man).is_none());
        let prompt = match (own.len(), wordless) {
            (0, _) => "Sealed. You can change a word until everyone has sealed.",
            (1, true) => "Choose a secret word, then seal.",
            (_, true) => "Give each man a secret word, then seal.",
            (_, false) => "Seal when you are ready.",
        };
        return Some(prompt.to_owned());
    };
    own.first()?;
    own.retain(|(man, secrets)| fight.can_act(man.seat, secrets).is_ok());
    let able =
        own.iter().filter(|(man, it)| phase.word != Word::Fire || it.readiest(man).is_some());
    let names: Vec<&str> = able.map(|(man, _)| man.name.as_str()).collect();
    let verb = phase.word.verb();
    Some(match names.len() {
        0 if own.is_empty() => {
            format!("You have nobody to act on {}. Pass: nobody is told why.", phase.word)
        }
        0 => "You have no rounds to fire. Pass: nobody is told why.".to_owned(),
        7.. => format!("Up to {} of your men may {verb} or pass.", phase.places),
        able if able <= phase.places => format!("{} may {verb} or pass.", all_of(names)),
        _ if phase.places == 1 => format!("{} may {verb}, or you can pass.", any_of(names)),
        _ => format!("Up to {} of {} may {verb} or pass.", phase.places, all_of(names)),
    })
}

/// A man in one line, and below it what only his player knows.
fn lines(view: &View, man: &Man) -> Vec<Text> {
    let (fight, secrets) = (&view.fight, view.secrets.get(&man.seat));
    let mut line = text![strong(&man.name), format!(" · {}", man.condition())];
    if !man.is_alive() {
        return vec![line];
    }
    let word = match (secrets, &fight.phase) {
        (Some(secrets), None) => secrets.chosen(man),
        (Some(secrets), Some(_)) => secrets.word,
        (None, _) => man.shown,
    };
    match word {
        Some(word) if man.can_take(word).is_err() => line.push(format!(" · {word} is lost")),
        Some(word) => line.push(text![" · ", strong(word)]),
        None => {}
    }
    let Some(secrets) = secrets else { return vec![line] };
    if view.lacks_a_target(man, secrets) {
        line.push(", no target");
    }
    let horse = if man.owns_horse && man.posture != Posture::Mounted { ", a horse" } else { "" };
    let mut lines = vec![line, format!("↳ {}{horse}", guns(man, secrets)).into()];
    lines.extend(secrets.instruction().map(|given| format!("↳ {}", given.describe(fight)).into()));
    lines
}

fn guns(man: &Man, secrets: &Secrets) -> String {
    let guns: Vec<String> = secrets.guns(man).map(|gun| gun.to_string()).collect();
    if guns.is_empty() { "unarmed".to_owned() } else { guns.join(", ") }
}

fn cards(fight: &Fight, phase: &Phase) -> Vec<Text> {
    let mut lines = Vec::new();
    if let Some(&card) = phase.drawn.last() {
        let name = strong(fight.card_name(card));
        let begun = matches!(card, Card::Men { most, .. } if most > phase.places);
        let left = if begun { format!(" · {} more may act", phase.places) } else { String::new() };
        lines.push(text!["In play: ", name, left]);
    }
    let to_come: Vec<Word> =
        Word::ALL.into_iter().filter(|word| !fight.opened.contains(word)).collect();
    match &to_come[..] {
        [] => {}
        [only] => lines.push(format!("Next phase: {only}").into()),
        [first @ .., Word::Delay] if fight.delay_last => {
            lines.push(format!("Next phase: {}. Delay is last.", any_of(first)).into());
        }
        all => lines.push(format!("Next phase: {}", any_of(all)).into()),
    }
    lines
}

/// What the end of the game opens about a man.
pub fn last_line(man: &Man, secrets: &Secrets) -> Text {
    let word = secrets.word.map(|word| format!(" · {word}")).unwrap_or_default();
    text![strong(&man.name), format!(" · {}{word} · {}", man.condition(), guns(man, secrets))]
}
