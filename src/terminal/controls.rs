//! Buttons and menus, and how a typed label or number finds one.

use anyhow::{Result, bail, ensure};

use super::screen::Posted;
use crate::engine::words::{any_of, count, fold, some_of};
use crate::render::{Menu, MenuItem, Message, Row};
use crate::service::Given;

#[derive(Clone, Copy)]
pub enum Control<'a> {
    Button {
        id: &'a str,
        label: &'a str,
    },
    Item(&'a Menu, &'a MenuItem),
    /// Picks nothing from a menu that allows it.
    NoItem(&'a Menu),
}

/// A message's controls, in reading order.
pub fn controls(message: &Message) -> Vec<Control<'_>> {
    message.rows.iter().flat_map(of_row).collect()
}

pub fn of_row(row: &Row) -> Vec<Control<'_>> {
    match row {
        Row::Buttons(buttons) => {
            buttons.iter().map(|it| Control::Button { id: &it.id, label: &it.label }).collect()
        }
        Row::Menu(menu) => {
            let items = menu.items.iter().map(|item| Control::Item(menu, item));
            items.chain((menu.min == 0).then_some(Control::NoItem(menu))).collect()
        }
        Row::People { .. } => Vec::new(),
    }
}

impl<'a> Control<'a> {
    pub fn label(self) -> &'a str {
        match self {
            Control::Button { label, .. } => label,
            Control::Item(_, item) => &item.label,
            Control::NoItem(_) => "none",
        }
    }

    fn id(self) -> &'a str {
        match self {
            Control::Button { id, .. } => id,
            Control::Item(menu, _) | Control::NoItem(menu) => &menu.id,
        }
    }

    /// How well it answers to these words. The least is the best.
    fn fit(self, typed: &str) -> Option<Fit> {
        let label = self.label();
        let in_menu = match self {
            Control::Button { .. } => None,
            Control::Item(menu, _) | Control::NoItem(menu) => {
                Some(format!("{} {label}", menu.hint))
            }
        };
        let words: Vec<&str> = label.split_whitespace().collect();
        let (lower, typed_lower) = (label.to_lowercase(), typed.to_lowercase());
        let typed = signed(typed);
        let runs_from = |start: usize| {
            (start..words.len()).any(|end| signed(&words[start..=end].join(" ")) == typed)
        };
        let fits = [
            (Fit::Exact, lower.replace('−', "-") == typed_lower.replace('−', "-")),
            (Fit::Alike, signed(label) == typed || in_menu.is_some_and(|it| signed(&it) == typed)),
            (Fit::Opening, runs_from(0)),
            (Fit::Part, (1..words.len()).any(runs_from)),
        ];
        fits.into_iter().find_map(|(fit, fits)| fits.then_some(fit))
    }
}

/// Folded, but `Extra CP: -1` stays apart from `Extra CP: +1`.
fn signed(words: &str) -> String {
    fold(&words.split_whitespace().map(fold).collect::<Vec<_>>().join(" ").replace('-', "minus"))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    Alike,
    Opening,
    Part,
}

/// The labels in `[Join]`, `[2♠] [Q♥]` or a bare `Join`.
pub fn labels(typed: &str) -> Vec<&str> {
    match typed.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(inner) => inner.split("] [").flat_map(|it| it.split("][")).map(str::trim).collect(),
        None => vec![typed],
    }
}

/// The first of these messages that has all the labels whole, or else the first that has them in
/// part.
pub fn find<'a>(
    messages: &[&'a Posted],
    labels: &[&str],
) -> Result<Option<(&'a Posted, Vec<Control<'a>>)>> {
    for worst in [Fit::Alike, Fit::Part] {
        for posted in messages {
            if let Some(found) = all_in(&posted.message, labels, worst)? {
                return Ok(Some((posted, found)));
            }
        }
    }
    Ok(None)
}

fn all_in<'a>(
    message: &'a Message,
    labels: &[&str],
    worst: Fit,
) -> Result<Option<Vec<Control<'a>>>> {
    let mut left = controls(message);
    if labels.len() > 1 {
        left.retain(|control| matches!(control, Control::Item(..)));
    }
    let mut found = Vec::new();
    for label in labels {
        let best = left.iter().filter_map(|it| it.fit(label)).min().filter(|fit| *fit <= worst);
        let fitting = |at: &usize| best.is_some() && left[*at].fit(label) == best;
        let places: Vec<usize> = (0..left.len()).filter(fitting).collect();
        let Some(&first) = places.first() else { return Ok(None) };
        // Twins, such as two Jokers, are as good as each other.
        ensure!(
            places.iter().all(|&at| left[at].label() == left[first].label()),
            "[{label}] could be {}",
            any_of(places.iter().map(|&at| format!("[{}]", left[at].label())))
        );
        found.push(left.remove(first));
    }
    Ok(Some(found))
}

pub fn on_offer(messages: &[&Posted]) -> String {
    let mut labels = Vec::new();
    for control in messages.iter().flat_map(|posted| controls(&posted.message)) {
        let label = format!("[{}]", control.label());
        labels.extend((!labels.contains(&label)).then_some(label));
    }
    if labels.is_empty() { "none".to_owned() } else { some_of(labels, 30) }
}

/// What Discord would send for these controls, if it would let them be tapped together.
pub fn tap(picked: &[Control]) -> Result<(String, Given)> {
    let menu = match picked {
        [Control::Button { id, .. }] => return Ok(((*id).to_owned(), Given::Nothing)),
        [Control::NoItem(menu)] => return Ok((menu.id.clone(), Given::Items(Vec::new()))),
        [Control::Item(menu, _), ..] if picked.iter().all(|it| it.id() == menu.id) => menu,
        _ => bail!("only the items of one menu can be picked together"),
    };
    let is_picked = |item: &&MenuItem| {
        picked.iter().any(|it| matches!(it, Control::Item(_, same) if same == item))
    };
    let values: Vec<String> =
        menu.items.iter().filter(is_picked).map(|it| it.value.clone()).collect();
    ensure!(values.len() >= menu.min, "that menu takes at least {}", count(menu.min, "item"));
    ensure!(values.len() <= menu.max, "that menu takes at most {}", count(menu.max, "item"));
    Ok((menu.id.clone(), Given::Items(values)))
}
