//! Autocomplete for spots.

use super::{Facing, Ground, View};
use crate::engine::Seat;
use crate::engine::sheet::{self, Token};
use crate::engine::words::{fold, single_spaced};

/// Discord's limits.
const MAX_SUGGESTIONS: usize = 25;
const MAX_LENGTH: usize = 100;
/// Of the names that fit, the nearest so many are tried.
const MAX_NAMES: usize = 40;

impl View {
    /// Whole spots that go on from `typed`. Each of them can be read.
    pub fn suggest(&self, typed: &str, from: Option<Seat>) -> Vec<String> {
        let typed = single_spaced(typed) + " ";
        let start = typed.to_ascii_lowercase().rfind(" then ").map_or(0, |at| at + " then ".len());
        let (route, last) = typed.split_at(start);
        let (wanted, tokens) = (fold(last), sheet::tokens(last));
        let counter = from.and_then(|id| self.counter(id));
        let here = counter.map_or(self.ground().middle(), |it| it.at);

        let mut names: Vec<_> = self.names().collect();
        names.retain(|(_, spot)| counter.is_none_or(|it| it.at != spot.at));
        names.sort_by_key(|(_, spot)| here.distance(spot.at));
        let names = || names.iter().map(|it| it.0.to_owned());
        let usual = counter.map_or(self.ground().square, |it| self.allowance(&it.profile));
        let number = tokens.first().and_then(Token::number).unwrap_or(usual.units());
        let ways = ["forward"].into_iter().chain(Facing::COMPASS.map(|it| it.1)).chain(["back"]);
        let steps = ways.map(str::to_owned).chain(names().map(|name| format!("toward {name}")));
        let steps = steps.map(|way| format!("{number} {way}"));
        let square = match &tokens[..] {
            [column, row, ..] if column.word().is_some() => {
                format!("{}{}", column.typed.to_uppercase(), row.typed)
            }
            _ => Ground::square_name(self.ground().square_of(here)),
        };
        let parts = Facing::COMPASS.map(|it| format!("{square} {}", it.2));
        let rows =
            (1..=self.ground().squares().1).map(|row| format!("{}{row}", wanted.to_uppercase()));

        let most_names = if wanted.is_empty() { MAX_SUGGESTIONS / 2 } else { MAX_NAMES };
        let forms = [square]
            .into_iter()
            .chain(steps)
            .chain(parts)
            .chain(rows.filter(|_| wanted.len() == 1));
        let fitting = (names().filter(|name| fold(name).contains(&wanted)).take(most_names))
            .chain(forms.filter(|form| fold(form).starts_with(&wanted)).take(MAX_NAMES))
            .chain([last.trim().to_owned()]);
        let mut offered: Vec<String> = Vec::new();
        for spot in fitting.map(|spot| format!("{route}{spot}")) {
            if offered.len() < MAX_SUGGESTIONS
                && spot.chars().count() <= MAX_LENGTH
                && !offered.iter().any(|other| fold(other) == fold(&spot))
                && self.spot(&spot, from).is_ok()
            {
                offered.push(spot);
            }
        }
        offered
    }
}
