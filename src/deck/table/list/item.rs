//! One entry of a list: a name, with its count, its mark and its description.

use super::count::{self, Number};
use super::{EXAMPLE, MOST_LETTERS, STOCK};
use crate::deck::Card;
use crate::engine::sheet::clean;
use crate::engine::words::{clip, fold};
use crate::engine::{Refusal, ensure};

#[derive(Clone, Debug, Default)]
pub struct Item {
    pub typed: String,
    pub name: String,
    /// With the dash or colon that joins it to the name.
    pub description: String,
    /// `None` unless the list certainly says how many.
    pub copies: Option<usize>,
    pub number: Option<Number>,
    pub reshuffles: bool,
}

impl Item {
    /// After a leading count the name is taken as it stands, so `1x Damage x2` is one card.
    pub fn read(written: &str) -> Result<Self, Refusal> {
        let typed = clean(written);
        let mut item = Self { typed: typed.clone(), ..Self::default() };
        let text = item.unmarked(unemphasised(&typed))?;
        let is_quoted = is_quoted(written) || is_quoted(&text);
        let text = clean(&text);
        let name = if let Some((copies, name)) = count::before(&text) {
            item.copies = Some(copies);
            name.to_owned()
        } else if let Some((copies, name, rest)) = count::after_name(&text) {
            let joint = if rest.trim_start().starts_with(char::is_alphanumeric) { ":" } else { "" };
            (item.copies, item.description) = (Some(copies), format!("{joint}{rest}"));
            item.unmarked(name)?
        } else {
            text
        };
        item.name = clean(unemphasised(&name));
        ensure!(
            item.copies != Some(0) && !item.name.is_empty(),
            "“{}” makes no card. Write the list as in {EXAMPLE}.",
            clip(&typed, MOST_LETTERS)
        );
        if item.copies.is_none() && !is_quoted && item.pack().is_none() {
            item.number = count::unclear(&item.name).filter(|_| item.name.parse::<Card>().is_err());
            // Nobody names a card `2 packs` or `2 jokers`.
            let stem = item.number.as_ref().map_or("", |number| &number.stem);
            if pack(stem).is_some_and(|pack| pack != stem) || fold(stem) == "jokers" {
                item.take_number_as_count(false);
            }
        }
        Ok(item)
    }

    /// Takes `(reshuffle)` off the end. A count that shares its brackets gets its own.
    fn unmarked(&mut self, text: &str) -> Result<String, Refusal> {
        let Some((inside, name)) = count::bracket_after(text) else { return Ok(text.to_owned()) };
        let is_mark = |part: &&str| ["reshuffle", "shuffle", "reshuffles"].contains(&&*fold(part));
        let (marks, rest): (Vec<_>, Vec<_>) = inside.split([',', ';']).partition(is_mark);
        let inside = inside.to_lowercase();
        ensure!(
            inside.strip_suffix(" each").and_then(count::only).is_none(),
            "I cannot tell which cards “({inside})” is for. Give each its own count, as in {EXAMPLE}."
        );
        ensure!(
            !marks.is_empty() || strsim::damerau_levenshtein(&inside, "reshuffle") > 2,
            "I cannot read “({inside})”. Did you mean {} (reshuffle)?",
            clip(name, MOST_LETTERS)
        );
        self.reshuffles |= !marks.is_empty();
        Ok(match (&marks[..], &rest[..]) {
            (_, [first, notes @ ..]) if !notes.is_empty() && count::certain(first).is_some() => {
                format!("{name} ({}) ({})", notes.join(",").trim(), first.trim())
            }
            ([], _) => text.to_owned(),
            (_, []) => name.to_owned(),
            _ => format!("{name} ({})", rest.join(",").trim()),
        })
    }

    /// `even_unlikely` takes the 4 of `Feint 4` too.
    pub fn take_number_as_count(&mut self, even_unlikely: bool) {
        if let Some(number) = self.number.take_if(|number| number.is_likely || even_unlikely) {
            self.copies = Some(number.value);
            let name = self.unmarked(&number.stem).unwrap_or(number.stem);
            self.name = clean(unemphasised(&name));
        }
    }

    pub fn is_counted(&self) -> bool {
        self.copies.is_some() || self.number.as_ref().is_some_and(|number| number.is_likely)
    }

    pub fn likely_copies(&self) -> usize {
        self.copies.or(self.number.as_ref().map(|number| number.value)).unwrap_or(1)
    }

    /// The name without a number that may be a count.
    pub fn stem(&self) -> &str {
        self.number.as_ref().map_or(&self.name, |number| &number.stem)
    }

    pub fn described(&self) -> String {
        format!("{}{}", self.name, self.description)
    }

    /// `Total: 60`, or `60 cards in total`.
    pub fn is_total(&self) -> bool {
        (self.copies.is_some() || self.number.is_some()) && is_total(self.stem())
    }

    pub fn pack(&self) -> Option<&'static str> {
        pack(&self.name)
    }
}

pub fn is_total(name: &str) -> bool {
    let name = fold(name).replace("cards", "");
    ["total", "totals", "intotal", "subtotal", "grandtotal", "sum"].contains(&name.as_str())
}

/// The stock deck that `54`, `pack 52`, `a 52-card deck` or `a standard pack` stands for.
fn pack(name: &str) -> Option<&'static str> {
    const PACK: [&str; 4] = ["pack", "packs", "deck", "decks"];
    const ORDINARY: [&str; 6] = ["standard", "normal", "ordinary", "regular", "poker", "playing"];
    const FILLERS: [&str; 10] =
        ["a", "one", "of", "full", "card", "cards", "with", "without", "no", "jokers"];
    let name = name.to_lowercase();
    let words: Vec<&str> = name.split([' ', '-', '(', ')']).filter(|it| !it.is_empty()).collect();
    let has = |kind: &[&str]| words.iter().any(|word| kind.contains(word));
    let is_known =
        |word: &&&str| [&PACK[..], &ORDINARY, &FILLERS].iter().any(|it| it.contains(word));
    let names_a_pack =
        has(&["packs", "decks"]) || (has(&ORDINARY) && (has(&PACK) || has(&["cards"])));
    match words.iter().filter(|word| !is_known(word)).collect::<Vec<_>>()[..] {
        [] if names_a_pack => Some(STOCK[usize::from(has(&["with"]))].name),
        [&"52"] if has(&["with"]) && has(&["jokers"]) => Some(STOCK[1].name),
        [size] if has(&PACK) || !name.starts_with('-') => {
            STOCK.iter().map(|stock| stock.name).find(|name| name == size)
        }
        _ => None,
    }
}

fn is_quoted(written: &str) -> bool {
    let quotes = ['"', '“', '„'];
    written.trim().starts_with(quotes) && !clean(written).starts_with(quotes)
}

/// Without the stars of markdown's bold type.
pub fn unemphasised(text: &str) -> &str {
    let inside = text.strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    inside.filter(|inside| !inside.contains('*') && !inside.trim().is_empty()).unwrap_or(text)
}
