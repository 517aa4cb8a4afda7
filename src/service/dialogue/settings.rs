//! The switches, dials and presets above a question.

use super::ButtonId;
use crate::engine::ask::{Answer, Setting, open};
use crate::render::message::limit;
use crate::render::{Button, MenuItem, Row, Style};

/// Up to this many values, tapping through them is quicker than a menu.
const MOST_CYCLED: usize = 3;

/// On at most `room` rows: menus for those with many values while there is room, then buttons.
pub(super) fn rows(link: &ButtonId, settings: &[Setting], room: usize) -> Vec<Row> {
    let mut widest: Vec<usize> = (0..settings.len()).collect();
    widest.sort_by_key(|&place| std::cmp::Reverse(values(&settings[place]).len()));
    widest.retain(|&place| values(&settings[place]).len() > MOST_CYCLED);
    let mut buttons = Vec::new();
    for menus in (0..=widest.len().min(room)).rev() {
        let mut rows = Vec::new();
        buttons.clear();
        for (place, setting) in settings.iter().enumerate() {
            match widest[..menus].contains(&place) {
                true => rows.push(menu(link, setting)),
                false => buttons.extend(steps(link, setting)),
            }
        }
        rows.extend(Row::of_buttons(buttons.clone()));
        if rows.len() <= room {
            return rows;
        }
    }
    let items = buttons.iter().map(|button| MenuItem::new(&button.id, &button.label, ""));
    vec![following(link, "Change a fact", items.take(limit::MENU_ITEMS).collect())]
}

/// What it can be turned to, each with its label and whether it is so now.
fn values(setting: &Setting) -> Vec<(Answer, String, bool)> {
    match setting {
        Setting::Switch { .. } => Vec::new(),
        Setting::Dial { value, min, max, .. } => {
            let most = limit::MENU_ITEMS as i32;
            let first = (value - most / 2).min(max.saturating_sub(most - 1)).max(*min);
            let spell = |n: i32| if *min < 0 && n > 0 { format!("+{n}") } else { n.to_string() };
            let numbers = (first..=*max).take(limit::MENU_ITEMS);
            numbers.map(|n| (Answer::Number(n.into()), spell(n), n == *value)).collect()
        }
        Setting::Preset { offers, place, .. } => {
            let each = |at: usize| (Answer::Picked(vec![at]), offers[at].caption(), at == *place);
            open(offers).into_iter().map(each).collect()
        }
    }
}

fn named(setting: &Setting) -> (&'static str, &str) {
    let (Setting::Switch { arg, label, .. }
    | Setting::Dial { arg, label, .. }
    | Setting::Preset { arg, label, .. }) = setting;
    (arg, label)
}

fn menu(link: &ButtonId, setting: &Setting) -> Row {
    let ((arg, label), mut values) = (named(setting), values(setting));
    // Of too many, those around the present one: picking the last brings on the next.
    let now = values.iter().position(|(_, _, is)| *is).unwrap_or_default();
    let first = now.saturating_sub(limit::MENU_ITEMS / 2);
    values.drain(..first.min(values.len().saturating_sub(limit::MENU_ITEMS)));
    let items = values.into_iter().take(limit::MENU_ITEMS).map(|(answer, value, ticked)| {
        let id = link.clone().with(arg, answer).id();
        MenuItem { ticked, ..MenuItem::new(id, &format!("{label}: {value}"), "") }
    });
    following(link, label, items.collect())
}

fn steps(link: &ButtonId, setting: &Setting) -> Vec<Button> {
    let ((arg, label), values) = (named(setting), values(setting));
    let turn = |answer: &Answer, label: String| {
        Button::new(link.clone().with(arg, answer.clone()).id(), label)
    };
    if let Setting::Switch { on, .. } = setting {
        let (word, style) = if *on { ("yes", Style::On) } else { ("no", Style::Plain) };
        return vec![turn(&Answer::Number((!on).into()), format!("{label}: {word}")).style(style)];
    }
    let Some(now) = values.iter().position(|(_, _, is)| *is) else { return Vec::new() };
    let next = turn(&values[(now + 1) % values.len()].0, format!("{label}: {} ▸", values[now].1));
    let lower = now.checked_sub(1).filter(|_| values.len() > MOST_CYCLED);
    let lower =
        lower.map(|lower| turn(&values[lower].0, format!("◂ {label}: {}", values[lower].1)));
    lower.into_iter().chain([next]).collect()
}

fn following(link: &ButtonId, hint: &str, items: Vec<MenuItem>) -> Row {
    ButtonId::new(link.command, link.spec, link.object).menu(hint, items)
}
