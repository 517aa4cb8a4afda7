//! Reading a deck from a list: `3x French, 3x Prussian, Tea Break (reshuffle)`.

use std::collections::BTreeSet;

use super::MOST_CARDS;
use crate::engine::words::{clip, single_spaced};
use crate::engine::{ConfigFile, Refusal, config_file, ensure, refuse};

const MOST_LETTERS: usize = 80;

const EXAMPLE: &str = "3x French, 3x Prussian, Tea Break (reshuffle)";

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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cards {
    pub(super) names: Vec<String>,
    pub(super) reshuffling: BTreeSet<String>,
}

impl Cards {
    /// Entries are parted by commas, semicolons or lines. One that names a stock deck stands for
    /// all its cards, if the list has nothing else in it or the entry says `pack`.
    pub fn read(list: &str, stock: &dyn Fn(ConfigFile) -> String) -> Result<Self, Refusal> {
        let mut cards = Self::default();
        let entries = entries(list)?;
        for entry in &entries {
            let name = entry.name.to_lowercase();
            let name = name.strip_prefix("pack ").or((entries.len() == 1).then_some(&name));
            match STOCK.iter().find(|stock| Some(stock.name) == name) {
                Some(pack) => {
                    for card in self::entries(&stock(pack.file))? {
                        ensure!(
                            !card.name.to_lowercase().starts_with("pack "),
                            "A stock deck lists its own cards, and cannot name a pack."
                        );
                        cards.add(&card, entry.copies)?;
                    }
                }
                None => cards.add(entry, 1)?,
            }
        }
        ensure!(
            cards.names.len() > 1,
            "A deck needs at least two cards. Give 52, 54, 2x 54 for two packs, or a list such as {EXAMPLE}."
        );
        Ok(cards)
    }

    fn add(&mut self, entry: &Entry, packs: usize) -> Result<(), Refusal> {
        let copies = entry.copies.saturating_mul(packs);
        ensure!(
            copies <= MOST_CARDS - self.names.len(),
            "That is too many cards: the limit is 1,000 a deck."
        );
        self.names.extend(std::iter::repeat_n(entry.name.clone(), copies));
        if entry.reshuffles {
            self.reshuffling.insert(entry.name.clone());
        }
        Ok(())
    }
}

struct Entry {
    copies: usize,
    name: String,
    reshuffles: bool,
}

fn entries(list: &str) -> Result<Vec<Entry>, Refusal> {
    let typed = list.split([',', ';', '\n']).map(one_line);
    typed.filter(|typed| !typed.is_empty()).map(|typed| entry(&typed)).collect()
}

pub fn one_line(typed: &str) -> String {
    single_spaced(&typed.replace(char::is_control, " "))
}

fn entry(typed: &str) -> Result<Entry, Refusal> {
    let marked = typed.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let mark = marked.map(|(name, mark)| (name.trim(), mark.trim().to_lowercase()));
    let (rest, reshuffles) = match mark {
        Some((name, mark)) if mark == "reshuffle" || mark == "shuffle" => (name, true),
        Some((name, mark)) if strsim::damerau_levenshtein(&mark, "reshuffle") <= 2 => {
            refuse!(
                "I cannot read “({mark})”. Did you mean {} (reshuffle)?",
                clip(name, MOST_LETTERS)
            )
        }
        _ => (typed, false),
    };
    let (digits, name) = count_before(rest).or_else(|| count_after(rest)).unwrap_or(("1", rest));
    let copies = digits.parse().unwrap_or(usize::MAX);
    ensure!(
        copies > 0 && !name.is_empty(),
        "“{}” makes no card. Write the list as in {EXAMPLE}.",
        clip(typed, MOST_LETTERS)
    );
    ensure!(
        name.chars().count() <= MOST_LETTERS,
        "“{}” is too long: the limit for a card is {MOST_LETTERS} characters. Part the cards with commas.",
        clip(name, 30)
    );
    Ok(Entry { copies, name: name.to_owned(), reshuffles })
}

const TIMES: [char; 3] = ['x', 'X', '×'];

/// `3x French`, `3 x French` or `3xFrench`, but not `3 Xerxes` or `2 X Corps`.
fn count_before(typed: &str) -> Option<(&str, &str)> {
    let rest = typed.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let digits = &typed[..typed.len() - rest.len()];
    let name = [" x ", " ×"]
        .iter()
        .find_map(|sign| rest.strip_prefix(sign))
        .or(rest.strip_prefix(TIMES))?;
    (!digits.is_empty()).then(|| (digits, name.trim()))
}

/// `French x3`.
fn count_after(typed: &str) -> Option<(&str, &str)> {
    let (name, last) = typed.rsplit_once(' ')?;
    let digits = last.strip_prefix(TIMES)?;
    let is_count = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_count.then_some((digits, name))
}
