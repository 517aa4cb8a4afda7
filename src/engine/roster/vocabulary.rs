//! The words that a system's traits give meaning to.

use super::{Kind, Trait, cite, suggest};
use crate::engine::Refusal;
use crate::engine::words::{all_of, fold};

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// The trait's own name, or an alias.
    Name(Trait),
    /// `formed`, of `light`.
    Opposite(Trait),
    /// `exceptional`, of `quality`, in its stored spelling.
    Word(Trait, &'static str),
}

struct Term {
    spelling: &'static str,
    folded: String,
    meaning: Meaning,
}

pub(super) struct Vocabulary<'a> {
    pub traits: &'a [Trait],
    terms: Vec<Term>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(traits: &'a [Trait]) -> Self {
        let mut terms = Vec::new();
        let mut add = |spelling, meaning| {
            terms.push(Term { spelling, folded: fold(spelling), meaning });
        };
        for &of in traits {
            for name in [of.name].iter().chain(of.aliases) {
                add(name, Meaning::Name(of));
            }
            match of.kind {
                Kind::Flag { opposite: Some(word) } => add(word, Meaning::Opposite(of)),
                Kind::Word(words) => {
                    for spellings in words {
                        for spelling in *spellings {
                            add(spelling, Meaning::Word(of, spellings[0]));
                        }
                    }
                }
                _ => {}
            }
        }
        Self { traits, terms }
    }

    /// More than one if two traits share the word.
    pub fn meanings(&self, typed: &str) -> Vec<Meaning> {
        let typed = fold(typed);
        let terms = self.terms.iter().filter(|term| term.folded == typed);
        terms.map(|term| term.meaning).collect()
    }

    /// Whether this is one of the words, or a slip of the finger away from one.
    pub fn resembles(&self, typed: &str) -> bool {
        let typed = fold(typed);
        self.terms.iter().any(|term| {
            let slips = term.folded.len() / 4;
            typed.len().abs_diff(term.folded.len()) <= slips
                && strsim::osa_distance(&typed, &term.folded) <= slips
        })
    }

    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.terms.iter().map(|term| term.spelling)
    }

    /// The trait that a bare `+3` states.
    pub fn signed(&self) -> Option<Trait> {
        let signed = |of: &Trait| matches!(of.kind, Kind::Number { min: ..0, .. });
        self.traits.iter().copied().find(signed)
    }

    /// The trait that takes in every unknown word.
    pub fn list(&self) -> Option<Trait> {
        let list = |of: &Trait| matches!(of.kind, Kind::List);
        self.traits.iter().copied().find(list)
    }

    pub fn unknown(&self, typed: &str) -> Refusal {
        let known = match self.traits {
            [] => "These rules have none".to_owned(),
            traits => format!("These rules know {}", all_of(traits.iter().map(usage))),
        };
        Refusal(format!(
            "{} is not a trait.{} {known}. If it is part of the name, put the whole name in double quotes.",
            cite(typed),
            suggest(typed, self.spellings())
        ))
    }
}

fn usage(of: &Trait) -> String {
    match of.kind {
        Kind::Flag { opposite: Some(opposite) } => format!("{}/{opposite}", of.name),
        Kind::Flag { opposite: None } | Kind::List => of.name.to_owned(),
        Kind::Number { min, max } => format!("{} ({min} to {max})", of.name),
        Kind::Word(words) => {
            let words: Vec<&str> = words.iter().map(|spellings| spellings[0]).collect();
            format!("{} ({})", of.name, words.join("/"))
        }
        Kind::Text => format!("{} (a name)", of.name),
    }
}
