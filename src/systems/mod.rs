//! The rule systems: one folder each, and one line in [`ALL`]. Pure, and none imports another.

mod cards;
mod chaos;
#[cfg(test)]
mod chits;
mod free;
mod orders;
mod pips;
mod skirmish;
#[cfg(test)]
pub mod suites;

use crate::battle::{Rules, RulesOf};

pub const ALL: &[&dyn Rules] = &[
    RulesOf::<cards::Cards>::RULES,
    RulesOf::<chaos::Chaos>::RULES,
    RulesOf::<pips::Pips>::RULES,
    RulesOf::<orders::Orders>::RULES,
    RulesOf::<skirmish::Skirmish>::RULES,
    RulesOf::<free::Free>::RULES,
    #[cfg(test)]
    RulesOf::<chits::Chits>::RULES,
];

pub fn find(id: &str) -> Option<&'static dyn Rules> {
    ALL.iter().copied().find(|rules| rules.about().id == id)
}
