//! The words that have a meaning in a roster: a system's traits, and those of every system.

use std::collections::BTreeMap;

use super::{Kind, Trait};
use crate::engine::words::fold;

pub(super) const STRENGTH: Trait = Trait::new("strength", Kind::Number { min: 0, max: 9_999_999 });
pub(super) const RESERVE: Trait = Trait::flag("reserve").or(&["in reserve"]);
pub(super) const ARRIVES: Trait = Trait::new("arrives", Kind::Number { min: 1, max: 999 }).or(&[
    "arrives turn",
    "arrives on turn",
    "arrives in turn",
    "arrives at turn",
    "arrival",
    "arrival turn",
    "enters turn",
    "enters on turn",
    "arriving turn",
    "arriving on turn",
]);
/// For a map: how far it goes in a move, and whether it is foot, horse, guns or a vehicle.
pub const MOVE: Trait = Trait::new("move", Kind::Text);
pub const ARM: Trait = Trait::new("arm", Kind::Text);
pub(super) const NOTE: Trait = Trait::new("note", Kind::Text);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    /// The trait's own name, or an alias.
    Name(Trait),
    /// `formed`, of `light`.
    Opposite(Trait),
    /// `exceptional`, of `quality`, in its stored spelling.
    Word(Trait, &'static str),
}

pub(super) struct Vocabulary<'a> {
    /// The system's own.
    pub traits: &'a [Trait],
    /// By folded spelling.
    terms: BTreeMap<String, (&'static str, Meaning)>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(traits: &'a [Trait]) -> Self {
        let mut terms = BTreeMap::new();
        let mut add = |spelling: &'static str, meaning| {
            terms.entry(fold(spelling)).or_insert((spelling, meaning));
        };
        for &of in traits.iter().chain(&[STRENGTH, RESERVE, ARRIVES, MOVE, ARM, NOTE]) {
            [of.name].iter().chain(of.aliases).for_each(|name| add(name, Meaning::Name(of)));
            match of.kind {
                Kind::Flag { opposite: Some(word) } => add(word, Meaning::Opposite(of)),
                Kind::Word(words) => words.iter().for_each(|spellings| {
                    spellings.iter().for_each(|word| add(word, Meaning::Word(of, spellings[0])));
                }),
                _ => {}
            }
        }
        Self { traits, terms }
    }

    pub fn meaning(&self, typed: &str) -> Option<Meaning> {
        self.terms.get(&fold(typed)).map(|(_, meaning)| *meaning)
    }

    /// The word that this is a slip of the finger away from. “Notre” is no slip for `note`.
    pub fn near_miss(&self, typed: &str) -> Option<(&'static str, Meaning)> {
        let typed = fold(typed);
        let is_common = |term: &str| [NOTE.name, MOVE.name].contains(&term);
        let near = self.terms.iter().find(|(term, _)| !is_common(term) && is_slip(&typed, term));
        near.map(|(_, term)| *term)
    }

    /// Whether the system itself declares it.
    pub fn is_own(&self, of: Trait) -> bool {
        self.traits.iter().any(|own| own.name == of.name)
    }

    /// The trait that a bare `+3` states.
    pub fn signed(&self) -> Option<Trait> {
        self.traits.iter().copied().find(|of| matches!(of.kind, Kind::Number { min: ..0, .. }))
    }

    /// The trait that takes in every unknown word.
    pub fn list(&self) -> Option<Trait> {
        self.traits.iter().copied().find(|of| matches!(of.kind, Kind::List))
    }
}

/// One wrong letter in four, but not the first: “right” is no slip for “light”. Both are folded.
pub(super) fn is_slip(typed: &str, word: &str) -> bool {
    let slips = word.len() / 4;
    typed.len().abs_diff(word.len()) <= slips
        && (typed.bytes().next() == word.bytes().next() || word.get(1..) == Some(typed))
        && strsim::osa_distance(typed, word) <= slips
}
