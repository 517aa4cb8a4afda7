//! Autocomplete for dice: what has been typed, saved and recent rolls, and examples.

use super::PATIENCE;
use super::saved::DOT;
use crate::dice::Notation;
use crate::engine::words::{clip, fold};
use crate::render::message::limit;
use crate::service::dialogue::Call;
use crate::service::{Service, Suggestion};

const EXAMPLES: [(&str, &str); 12] = [
    ("2d6", "a sum"),
    ("10d6 4+", "count the dice of 4 or more"),
    ("2d6 total 7+", "pass or fail"),
    ("20d6 hit 3+ wound 4+ save 5+", "a whole attack"),
    ("d6+3 vs d6+2", "an opposed roll"),
    ("10d6 5=shock 6=kill", "count faces by name"),
    ("2dAv", "average dice"),
    ("d66", "tens and units"),
    ("d100", "percentile"),
    ("4d6kh3", "keep the highest 3"),
    ("3d6!", "sixes explode"),
    ("6x 2d6", "six rolls"),
];

/// Leaves room for recent rolls and examples, until more is typed.
const MOST_SAVED: usize = 15;

/// A phone may send an example's whole line in place of its value.
pub fn meant(typed: &str) -> &str {
    let typed = typed.trim();
    typed.split_once(DOT).filter(|line| EXAMPLES.contains(line)).map_or(typed, |(dice, _)| dice)
}

impl Service {
    pub(in crate::service) async fn suggest_dice(
        &self,
        call: &Call<'_>,
        arg: &str,
    ) -> Vec<Suggestion> {
        let typed = call.text(arg).trim();
        let suggestion = |value: &str, note: &str| {
            let label =
                if note.is_empty() { value.to_owned() } else { format!("{value}{DOT}{note}") };
            Suggestion { label: clip(&label, limit::MENU_TEXT), value: value.to_owned() }
        };
        let fits = |dice: &str| dice.chars().count() <= limit::MENU_TEXT;
        let mut saved = self.briefly(PATIENCE, self.saved_rolls(call)).await.unwrap_or_default();
        saved.retain(|(_, roll)| fold(&roll.name).contains(&fold(typed)));
        saved.sort_by_key(|(_, roll)| fold(&roll.name) != fold(typed));
        let saved = saved.iter().map(|(_, roll)| suggestion(&roll.name, roll.dice.trim()));

        let mut all = Vec::new();
        if arg == "dice" {
            // Enter takes the first suggestion, which must then be just what was typed.
            all.extend(typed.parse::<Notation>().is_ok().then(|| suggestion(typed, "")));
            all.extend(saved.take(MOST_SAVED));
            let begins = |dice: &str| dice.to_lowercase().starts_with(&typed.to_lowercase());
            let recent = self.rolls.remembered.recent.lock().peek(&call.request.user.id).cloned();
            let recent = recent.iter().flatten().map(|dice| (dice.as_str(), ""));
            let others = recent.chain(EXAMPLES).filter(|(dice, _)| begins(dice));
            all.extend(others.map(|(dice, note)| suggestion(dice, note)));
        } else {
            all.extend(saved);
        }
        let mut seen = std::collections::HashSet::new();
        all.retain(|it| fits(&it.value) && seen.insert(it.value.clone()));
        all.truncate(limit::MENU_ITEMS);
        all
    }
}
