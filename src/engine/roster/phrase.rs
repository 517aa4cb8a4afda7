//! What follows a name: `initiative 14, chief`, `(500)`, `2 revolvers and a rifle`, `veteran`.
//!
//! A phrase that is all traits states them, and one that is a slip away from that is a fault. Any
//! other is a note, except that a trait with its number counts wherever it stands.

use super::lexer::{Word, is_gap, is_signed, phrases, unquote, words};
use super::value::{DASHES, Stated, amount, is_times, items, value_of};
use super::vocabulary::{Meaning, STRENGTH, Vocabulary};
use super::{Kind, Trait, Value, cite};
use crate::engine::Refusal;
use crate::engine::sheet::{number, yes_or_no};
use crate::engine::words::fold;

/// The most words in one term: `mounted men at arms`.
const LONGEST_TERM: usize = 5;
/// After a number, these make it a strength.
pub(super) const COUNTED: [&str; 5] = ["men", "strong", "figures", "figs", "models"];

/// What some words state.
struct Fact {
    /// How many words.
    length: usize,
    /// Nothing for a word such as `and`.
    states: Option<(Trait, Result<Value, Refusal>)>,
    /// A trait with its number, which counts even among other words.
    firm: bool,
}

fn length_of(facts: &[(usize, Fact)]) -> usize {
    facts.iter().map(|(_, fact)| fact.length).sum()
}

pub(super) fn read(text: &str, vocabulary: &Vocabulary, stated: &mut Stated) {
    for (phrase, bracketed) in phrases(text) {
        let reader = Reader { vocabulary, phrase, lenient: false };
        let words = words(phrase);
        let facts = reader.facts(&words);
        // A spaced dash ends a phrase too, unless it stands in one trait: `initiative - 14`.
        let joined = |a: &Word, b: &Word| {
            let gap = &phrase[a.end()..b.start];
            let spans = |(at, fact): &(usize, Fact)| {
                words[*at].start <= a.start && b.start <= words[at + fact.length - 1].start
            };
            !gap.contains(DASHES) || gap == "-" || facts.iter().any(spans)
        };
        for run in words.chunk_by(joined) {
            match run {
                [only] if is_bare_number(only.text, vocabulary) => {
                    stated.add(STRENGTH.name, bare_strength(only.text, bracketed, vocabulary));
                }
                _ => reader.read(run, stated),
            }
        }
    }
}

/// Whether this starts with `+3`, `initiative 14` or `120 men`, which need no comma before them.
pub(super) fn opens_with_figure(text: &str, vocabulary: &Vocabulary) -> bool {
    let phrase = phrases(text).first().map_or("", |(phrase, _)| phrase);
    let (words, reader) = (words(phrase), Reader { vocabulary, phrase, lenient: false });
    match &words[..] {
        _ if is_signed(text) || text.strip_prefix("+ ").and_then(number).is_some() => {
            vocabulary.signed().is_some()
        }
        [count, men] if number(count.text).is_some() => COUNTED.contains(&men.text),
        _ => reader.named(&words).is_some_and(|fact| fact.firm),
    }
}

fn is_bare_number(word: &str, vocabulary: &Vocabulary) -> bool {
    let is_bonus = word == "0" && vocabulary.signed().is_some();
    word.starts_with(|letter: char| letter.is_ascii_digit()) && !is_bonus
}

/// Outside brackets, a small number may as well belong to a trait.
fn bare_strength(typed: &str, bracketed: bool, vocabulary: &Vocabulary) -> Result<Value, Refusal> {
    let fits = |of: &&Trait| {
        matches!(of.kind, Kind::Number { max: ..100, .. }) && value_of(**of, typed).is_ok()
    };
    match vocabulary.traits.iter().find(fits).filter(|_| !bracketed) {
        Some(Trait { name, .. }) => {
            Err(Refusal(format!("“{typed}” of what? Write “{name} {typed}” or “{typed} men”.")))
        }
        None => value_of(STRENGTH, typed),
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    vocabulary: &'a Vocabulary<'a>,
    phrase: &'a str,
    /// Takes a near miss for the word that it misses.
    lenient: bool,
}

impl Reader<'_> {
    fn read(self, words: &[Word], stated: &mut Stated) {
        let facts = self.facts(words);
        let all_traits = length_of(&facts) == words.len();
        if !all_traits && let Some(fault) = self.near_miss(words) {
            return stated.faults.push(fault);
        }
        let mut unread = 0;
        for (at, fact) in facts.into_iter().filter(|(_, fact)| all_traits || fact.firm) {
            stated.remark(self.span(&words[unread..at]));
            unread = at + fact.length;
            if let Some((of, value)) = fact.states {
                stated.add(of.name, value);
            }
        }
        stated.remark(self.span(&words[unread..]));
    }

    /// What to say if the words would all be traits but for their spelling.
    fn near_miss(self, words: &[Word]) -> Option<String> {
        let lenient = Self { lenient: true, ..self };
        let mut facts = lenient.facts(words);
        facts.retain(|(_, fact)| fact.firm || !matches!(fact.states, Some((_, Err(_)))));
        let starts = (length_of(&facts) == words.len()).then_some(0..words.len())?;
        let (typed, meant) = starts.into_iter().find_map(|at| {
            let typed = self.span(&words[at..at + lenient.term(&words[at..])?.0]);
            let (meant, _) = self.vocabulary.near_miss(typed)?;
            self.vocabulary.meaning(typed).is_none().then_some((typed, meant))
        })?;
        let (typed, whole) = (cite(typed), cite(&format!("note {}", self.span(words))));
        Some(format!("{typed} is not a trait. Did you mean “{meant}”? If not, write {whole}."))
    }

    /// Each with the place of its first word. Words that state nothing are passed over.
    fn facts(self, words: &[Word]) -> Vec<(usize, Fact)> {
        let (mut facts, mut at) = (Vec::new(), 0);
        while let rest @ [_, ..] = &words[at..] {
            let fact = self.named(rest).or_else(|| self.unnamed(rest));
            let length = fact.as_ref().map_or(1, |fact| fact.length);
            facts.extend(fact.map(|fact| (at, fact)));
            at += length;
        }
        facts
    }

    /// A fact that starts with a term: `light`, `chief: no`, `initiative 14`, `high initiative`.
    fn named(self, words: &[Word]) -> Option<Fact> {
        let (length, meaning) = self.term(words)?;
        let rest = &words[length..];
        let next = rest.first().map_or("", |word| word.text);
        // In `mounted 1 rifle` the number is no answer.
        let answer = yes_or_no(next).filter(|_| rest.get(1).is_none_or(|word| word.parted));
        let flag =
            |is| (usize::from(answer.is_some()), Ok(Value::Flag(answer.unwrap_or(true) == is)));
        let (Meaning::Name(of) | Meaning::Opposite(of) | Meaning::Word(of, _)) = meaning;
        let firm = matches!(of.kind, Kind::Number { .. }) && next.contains(char::is_numeric);
        let (more, value) = match (meaning, of.kind) {
            (Meaning::Opposite(_), _) => flag(false),
            (Meaning::Word(_, word), _) => {
                let own = |(_, it): &(_, _)| matches!(it, Meaning::Name(it) if it.name == of.name);
                (self.term(rest).filter(own).map_or(0, |it| it.0), Ok(Value::Word(word.into())))
            }
            (_, Kind::Flag { .. }) => flag(true),
            (_, Kind::Number { .. }) => (rest.len().min(1), value_of(of, next)),
            (_, Kind::Word(_)) => {
                let more = self.term(rest).map_or(rest.len().min(1), |(length, _)| length);
                (more, value_of(of, self.span(&rest[..more])))
            }
            (_, Kind::Text) => {
                let text = self.phrase[words[length - 1].end()..].trim_start_matches(is_gap);
                let quoted = unquote(text).filter(|(_, after)| after.trim().is_empty());
                (rest.len(), value_of(of, quoted.as_ref().map_or(text, |(text, _)| text)))
            }
            (_, Kind::List) => return Some(Fact { length, states: None, firm }),
        };
        Some(Fact { length: length + more, states: Some((of, value)), firm })
    }

    /// `and`, `not light`, `14 initiative`, `120 men`, `+3`, or an item of a list.
    fn unnamed(self, words: &[Word]) -> Option<Fact> {
        let (first, rest) = (words.first()?.text, &words[1..]);
        let figure =
            |length, of| Fact { length, states: Some((of, value_of(of, first))), firm: true };
        let counted = rest.first().is_some_and(|word| COUNTED.contains(&&*fold(word.text)));
        Some(match (fold(first).as_str(), self.term(rest), self.vocabulary.signed()) {
            ("and" | "with", ..) => Fact { length: 1, states: None, firm: false },
            ("not" | "no" | "non", Some((length, Meaning::Name(of))), _) if of.is_flag() => {
                Fact { length: length + 1, states: Some((of, Ok(Value::Flag(false)))), firm: false }
            }
            (_, Some((length, Meaning::Name(of))), _)
                if matches!(of.kind, Kind::Number { .. }) && number(first).is_some() =>
            {
                figure(length + 1, of)
            }
            _ if counted && number(first).is_some() => figure(2, STRENGTH),
            // In `1815-1816` the dash is no sign.
            (.., Some(of)) if first == "0" || is_signed(first) => Fact {
                firm: !self.phrase[..words[0].start].ends_with(char::is_alphanumeric),
                ..figure(1, of)
            },
            _ => self.item(words, self.vocabulary.list()?),
        })
    }

    /// `rifle`, `2 revolvers`, `2x revolver`, `revolver x2`.
    fn item(self, words: &[Word], of: Trait) -> Fact {
        let ends = |&at: &usize| {
            let word = &words[at];
            // The list's own name may be part of an item: `six-guns`.
            let other = |(_, it)| !matches!(it, Meaning::Name(it) if it.name == of.name);
            let counts_the_next = amount(word.text).is_some()
                && self.phrase[word.end()..].starts_with(' ')
                && !is_times(words[at - 1].text);
            word.parted
                || fold(word.text) == "and"
                || counts_the_next
                || self.term(&words[at..]).is_some_and(other)
        };
        let length = (1..words.len()).find(ends).unwrap_or(words.len());
        let words: Vec<&str> = words[..length].iter().map(|word| word.text).collect();
        let (count, item) = match &words[..] {
            [count, times, item @ ..] | [item @ .., times, count]
                if is_times(times) && amount(count).is_some() =>
            {
                (amount(count), item)
            }
            [count, item @ ..] if amount(count).is_some() => (amount(count), item),
            item => (None, item),
        };
        let value = match item {
            [] => {
                Err(Refusal(format!("{} of what? Put the thing after its number.", cite(words[0]))))
            }
            _ => items(of, &item.join(" "), count.unwrap_or(1)),
        };
        Fact { length, states: Some((of, value)), firm: false }
    }

    /// The longest term that the words start with, and how many they are.
    fn term(self, words: &[Word]) -> Option<(usize, Meaning)> {
        // A figure or a mark would be swallowed by the term before it.
        let worded =
            words.iter().take(LONGEST_TERM).take_while(|it| it.text.contains(char::is_alphabetic));
        (1..=worded.count()).rev().find_map(|length| {
            let typed = self.span(&words[..length]);
            let near = || self.lenient.then(|| self.vocabulary.near_miss(typed))?.map(|it| it.1);
            Some((length, self.vocabulary.meaning(typed).or_else(near)?))
        })
    }

    fn span(&self, words: &[Word]) -> &str {
        words.first().zip(words.last()).map_or("", |(a, b)| &self.phrase[a.start..b.end()])
    }
}
