//! The tests that every system inherits by being in the list, and a table to try its rules on.

mod declarations;
mod playouts;
mod post;
mod table;
mod tapper;
mod trial;
mod twins;

use std::ops::Range;

pub use trial::Trial;

use crate::battle::{Rules, RulesOf, System};
use crate::engine::{Refusal, Setup, Values, roster};
use crate::map::{self, Battlefield, Tables};

/// Among a test's options, it gives the game its sample map. Any other value is typed terrain.
pub const SAMPLE_MAP: (&str, &str) = ("map", "sample");

/// Playouts and secrecy twins with other armies, for the rules that a sample does not reach.
pub fn play_at_random<S: System>(armies: &str, options: &[(&str, &str)], seeds: Range<u64>) {
    for seed in seeds {
        let table = || table::Table::with_armies(RulesOf::<S>::RULES, armies, options, seed);
        playouts::play_out(table());
        twins::compare_game(table());
    }
}

/// Only the first on a map, where a game takes ten times as long.
fn seeds(all: Range<u64>, options: &[(&str, &str)]) -> Range<u64> {
    if options.contains(&SAMPLE_MAP) { all.start..all.start + 1 } else { all }
}

/// The systems to test: all, or the one that `GALLOPER_TEST_SYSTEM` names.
fn systems() -> impl Iterator<Item = &'static dyn Rules> {
    let only = std::env::var("GALLOPER_TEST_SYSTEM").ok();
    let all = super::ALL.iter().copied();
    all.filter(move |rules| only.as_ref().is_none_or(|id| id == rules.about().id))
}

fn setup(rules: &dyn Rules, armies: &str, options: &[(&str, &str)]) -> Result<Setup, Refusal> {
    let about = rules.about();
    let defaults = about.options.iter().map(|option| (option.name, option.built_in()));
    let options = defaults.chain(options.iter().copied());
    let mut setup = Setup {
        roster: roster::read(armies, about.traits)?,
        options: options.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
    };
    if let Some(terrain) = setup.options.remove(SAMPLE_MAP.0) {
        let sample = map::sample(about.id).map_or("size: 48 x 48 in", |it| it.built_in);
        let terrain = if terrain == SAMPLE_MAP.1 { sample } else { &terrain };
        let field = Battlefield::read(terrain, Tables::built_in())?;
        setup.options.insert(Setup::BATTLEFIELD.to_owned(), field.saved().to_string());
    }
    Ok(setup)
}

/// The defaults, each other value on its own, all of those together, and both ends on a map.
fn option_sets(rules: &dyn Rules) -> Vec<Vec<(&'static str, &'static str)>> {
    let mut others = Vec::new();
    for option in rules.about().options {
        others.extend(option.choices().iter().skip(1).map(|(value, _)| (option.name, *value)));
        if let Values::Line { example, .. } = option.values {
            others.push((option.name, example));
        }
    }
    let on_a_map = [vec![SAMPLE_MAP], [&others[..], &[SAMPLE_MAP]].concat()];
    let singly = others.iter().map(|&other| match other {
        ("fog", _) => vec![("turns", "together"), other],
        _ => vec![other],
    });
    [vec![]].into_iter().chain(singly).chain([others.clone()]).chain(on_a_map).collect()
}
