//! The tests that every system inherits by being in the list, and a table to try its rules on.

mod declarations;
mod playouts;
mod table;
mod tapper;
mod trial;
mod twins;

use std::ops::Range;

pub use trial::Trial;

use crate::battle::{Rules, RulesOf, System};
use crate::engine::{Refusal, Setup, Values, roster};

/// Playouts and secrecy twins with other armies, for the rules that a sample does not reach.
pub fn play_at_random<S: System>(armies: &str, options: &[(&str, &str)], seeds: Range<u64>) {
    for seed in seeds {
        let table = || table::Table::with_armies(RulesOf::<S>::RULES, armies, options, seed);
        playouts::play_out(table());
        let (mut table, mut rng) = table();
        (0..twins::MOVES).for_each(|_| twins::compare_one_move(&mut table, &mut rng));
    }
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
    Ok(Setup {
        roster: roster::read(armies, about.traits)?,
        options: options.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
    })
}

/// The defaults, each other value on its own, and all of those together.
fn option_sets(rules: &dyn Rules) -> Vec<Vec<(&'static str, &'static str)>> {
    let mut others = Vec::new();
    for option in rules.about().options {
        others.extend(option.choices().iter().skip(1).map(|(value, _)| (option.name, *value)));
        if let Values::Line { example, .. } = option.values {
            others.push((option.name, example));
        }
    }
    let singly = others.iter().map(|other| vec![*other]);
    [vec![]].into_iter().chain(singly).chain([others.clone()]).collect()
}
