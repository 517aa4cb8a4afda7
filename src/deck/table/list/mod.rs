//! Reading a deck from a list: `3x French, 3x Prussian, Tea Break (reshuffle)`.

mod count;
mod grid;
mod headings;
mod item;
mod layout;
mod line;
#[cfg(test)]
mod tests;
mod written;

use std::collections::BTreeSet;

use self::count::Number;
use self::item::Item;
use super::MOST_CARDS;
use crate::engine::words::{clip, fold};
use crate::engine::{ConfigFile, Refusal, config_file, ensure};

const MOST_LETTERS: usize = 80;
const EXAMPLE: &str = "3x French, 3x Prussian, Tea Break (reshuffle)";
pub(super) const TOO_MANY: &str = "That is too many cards: the limit is 1,000 a deck.";

pub struct Stock {
    /// What is typed for it.
    pub name: &'static str,
    pub file: ConfigFile,
}

/// The first is what a bare draw makes.
pub const STOCK: [Stock; 3] = [
    Stock { name: "52", file: config_file!("decks/52.txt") },
    Stock { name: "54", file: config_file!("decks/54.txt") },
    Stock { name: "54r", file: config_file!("decks/54r.txt") },
];

/// Gives a stock deck's list, which the host may have overridden.
pub type StockText<'a> = &'a dyn Fn(ConfigFile) -> String;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct List {
    pub(super) entries: Vec<Entry>,
    /// What was read as no card, for its writer to check.
    pub(super) left_out: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    pub copies: usize,
    pub name: String,
    pub reshuffles: bool,
    /// It names a stock deck, and stands for all its cards.
    pub is_pack: bool,
}

/// Something that lists write alike for two meanings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ambiguity {
    /// Whether `Feint (4)` is four cards.
    Numbers,
    /// Whether the line `Fire, then fall back` is two cards.
    Commas,
    /// Whether the line `Tactic cards` is a heading.
    Headings,
}

/// Settles an ambiguity for the whole list, given an example of it.
pub trait Settle<E>: FnMut(Ambiguity, &str) -> Result<bool, E> {}
impl<E, F: FnMut(Ambiguity, &str) -> Result<bool, E>> Settle<E> for F {}

/// A list with its packs opened.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cards {
    pub(super) names: Vec<String>,
    pub(super) reshuffling: BTreeSet<String>,
}

impl List {
    pub fn standard() -> Self {
        let name = STOCK[0].name.to_owned();
        let entries = vec![Entry { copies: 1, name, reshuffles: false, is_pack: true }];
        Self { entries, left_out: Vec::new() }
    }

    /// `settle` is called at most once for each kind of ambiguity that the list has.
    pub fn read<E: From<Refusal>>(text: &str, mut settle: impl Settle<E>) -> Result<Self, E> {
        if let Some(list) = written::read(text) {
            return Ok(list);
        }
        let (mut items, mut left_out) = layout::items(text, &mut settle)?;
        if let Some(example) = unclear_number(&items)
            && settle(Ambiguity::Numbers, &example.typed)?
        {
            let is_pattern = items.iter().all(|item| !item.is_counted() || item.is_total());
            items.iter_mut().for_each(|item| item.take_number_as_count(is_pattern));
        }
        check_totals(&items)?;
        left_out.extend(items.extract_if(.., |item| item.is_total()).map(|item| item.typed));

        if items.iter().all(|item| item.described().chars().count() <= MOST_LETTERS) {
            items.iter_mut().for_each(|item| item.name = item.described());
        } else if items.iter().any(|item| !item.description.is_empty()) {
            left_out.push("the cards’ descriptions".to_owned());
        }
        // Among other numbers, 52 is only a number.
        let is_numbered = items.iter().any(|item| {
            item.name.bytes().all(|byte| byte.is_ascii_digit()) && item.pack().is_none()
        });
        let entries = items.iter().filter(|item| item.copies != Some(0));
        let entries = entries.map(|item| entry(item, is_numbered)).collect::<Result<_, _>>()?;
        Ok(Self { entries, left_out })
    }

    /// Asks nothing: every comma parts cards, and unclear numbers are all `counts` or none is.
    pub(super) fn read_literally(text: &str, counts: bool) -> Result<Self, Refusal> {
        Self::read(text, |kind, _: &str| {
            Ok(kind == Ambiguity::Commas || (counts && kind == Ambiguity::Numbers))
        })
    }

    /// Whether a text is too little for a deck, and so may be the name of a saved list.
    pub fn is_one_card(text: &str) -> bool {
        let list = Self::read_literally(text, false);
        list.is_ok_and(|it| matches!(it.entries[..], [Entry { copies: 1, is_pack: false, .. }]))
    }

    pub(super) fn of(cards: &Cards) -> Self {
        let entry = |(name, copies): (&String, usize)| Entry {
            copies,
            name: name.clone(),
            reshuffles: cards.reshuffling.contains(name),
            is_pack: false,
        };
        Self { entries: tally(&cards.names).into_iter().map(entry).collect(), left_out: Vec::new() }
    }

    pub(super) fn cards(&self, stock: StockText) -> Result<Cards, Refusal> {
        let mut cards = Cards::default();
        for entry in &self.entries {
            let Some(pack) = STOCK.iter().find(|it| entry.is_pack && it.name == entry.name) else {
                cards.add(entry, 1)?;
                continue;
            };
            for card in Self::read_literally(&stock(pack.file), false)?.entries {
                ensure!(!card.is_pack, "A stock deck lists its own cards, and cannot name a pack.");
                cards.add(&card, entry.copies)?;
            }
        }
        Ok(cards)
    }

    /// As [`cards`](Self::cards), if they are enough for a deck.
    pub(super) fn deck(&self, stock: StockText) -> Result<Cards, Refusal> {
        let cards = self.cards(stock)?;
        ensure!(!cards.names.is_empty(), "That list has no card in it. Write it as in {EXAMPLE}.");
        ensure!(
            cards.names.len() > 1,
            "A deck needs at least two cards. Give 52, 54, 2x 54 for two packs, or a list such as {EXAMPLE}."
        );
        Ok(cards)
    }
}

impl Cards {
    /// For a host's list, about which nobody can be asked.
    pub fn read(list: &str, stock: StockText) -> Result<Self, Refusal> {
        List::read_literally(list, false)?.deck(stock)
    }

    fn add(&mut self, entry: &Entry, packs: usize) -> Result<(), Refusal> {
        let copies = entry.copies.saturating_mul(packs);
        ensure!(copies <= MOST_CARDS - self.names.len(), "{TOO_MANY}");
        self.names.extend(std::iter::repeat_n(entry.name.clone(), copies));
        if entry.reshuffles {
            self.reshuffling.insert(entry.name.clone());
        }
        Ok(())
    }
}

/// Each name once, in the order of its first appearance, with how often it appears.
pub(super) fn tally<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<(&'a String, usize)> {
    let mut tally: Vec<(&String, usize)> = Vec::new();
    for name in names {
        match tally.iter_mut().find(|(known, _)| *known == name) {
            Some((_, copies)) => *copies += 1,
            None => tally.push((name, 1)),
        }
    }
    tally
}

/// The first number that may be a count. Those of `1 Corps, 2 Corps` only tell the cards apart.
fn unclear_number(items: &[Item]) -> Option<&Item> {
    let cards = || items.iter().filter(|item| !item.is_total());
    let stems: Vec<_> =
        cards().filter_map(|item| Some(fold(&item.number.as_ref()?.stem))).collect();
    let is_unique = |stem: &str| stems.iter().filter(|other| *other == stem).count() == 1;
    let is_pattern =
        stems.len() > 1 && stems.len() == cards().count() && stems.iter().all(|it| is_unique(it));
    let is_unclear = |it: &Number| is_pattern || (it.is_likely && is_unique(&fold(&it.stem)));
    cards().find(|item| item.number.as_ref().is_some_and(is_unclear))
}

/// A total counts the cards since the last one, or all so far.
fn check_totals(items: &[Item]) -> Result<(), Refusal> {
    let (mut all, mut since) = (0_usize, 0_usize);
    for item in items {
        if item.is_total() {
            ensure!(
                [all, since].contains(&item.likely_copies()),
                "The list says “{}”, but the cards above it come to {all}. Correct a count, or leave that line out.",
                clip(&item.typed, MOST_LETTERS)
            );
            since = 0;
        } else {
            let copies = item.copies.unwrap_or(1);
            (all, since) = (all.saturating_add(copies), since.saturating_add(copies));
        }
    }
    Ok(())
}

fn entry(item: &Item, is_numbered: bool) -> Result<Entry, Refusal> {
    let pack = item.pack().filter(|pack| !(is_numbered && *pack == item.name));
    let is_joker = item.copies.is_some() && item.name.eq_ignore_ascii_case("jokers");
    let name = pack.unwrap_or(if is_joker { "Joker" } else { &item.name });
    ensure!(
        name.chars().count() <= MOST_LETTERS,
        "“{}” is too long: the limit for a card is {MOST_LETTERS} characters. Part the cards with commas.",
        clip(name, 30)
    );
    let (copies, reshuffles) = (item.copies.unwrap_or(1), item.reshuffles);
    Ok(Entry { copies, name: name.to_owned(), reshuffles, is_pack: pack.is_some() })
}
