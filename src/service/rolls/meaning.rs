//! What the text of a roll means: notation, a saved roll, or saved rolls within notation.

use super::PATIENCE;
use super::saved::{DOT, is_name, is_settled};
use crate::dice::{Misreading, Notation};
use crate::engine::Refusal;
use crate::engine::words::{all_of, clip, fold, nearest};
use crate::service::Service;
use crate::service::dialogue::Call;
use crate::store::SavedRoll;

/// How much of a reading or a label a notice quotes.
const QUOTED: usize = 200;

pub struct Meaning {
    /// Plain notation, with no saved roll's name in it.
    pub dice: String,
    pub notation: Notation,
    /// The saved rolls that it uses.
    pub names: Vec<String>,
    /// What the player should know about how it was read.
    pub notices: Vec<String>,
}

impl Meaning {
    fn of(dice: &str, notation: Notation) -> Self {
        Self { dice: dice.trim().to_owned(), notation, names: Vec::new(), notices: Vec::new() }
    }

    /// Dice on a button, which rolled when it was posted and so must still roll.
    pub fn posted(dice: &str) -> Result<Self, Misreading> {
        Notation::read(dice).map(|notation| Self::of(dice, notation)).or_else(|misreading| {
            let notation =
                Notation::as_first_released(dice).filter(Notation::has_dice).ok_or(misreading)?;
            let notice =
                |label| format!("“{}” is only a label, and changes nothing.", clip(label, QUOTED));
            let notices = notation.labels().map(notice).take(1).collect();
            Ok(Self { notices, ..Self::of(dice, notation) })
        })
    }
}

impl Service {
    pub(super) async fn meaning(
        &self,
        call: &Call<'_>,
        typed: &str,
    ) -> Result<Meaning, Misreading> {
        let read = match call.is_tap() {
            true => Meaning::posted(typed),
            false => Notation::read(typed).map(|notation| Meaning::of(typed, notation)),
        };
        let may_be_saved = match &read {
            _ if call.is_tap() && is_settled(typed) => false,
            // A saved roll called `artillery` comes before the die of that name.
            Ok(_) if is_name(typed) => {
                !Notation::as_first_released(typed).is_some_and(|it| it.has_dice())
            }
            Ok(meaning) => !call.is_tap() && meaning.notation.is_against_words(),
            Err(_) => typed.contains(char::is_alphabetic),
        };
        if !may_be_saved {
            return read;
        }
        let Some(all) = self.briefly(PATIENCE, self.saved_rolls(call)).await else {
            let outage = "Saved rolls cannot be read just now: the database is not answering.";
            return read.map_err(|it| {
                if is_name(typed) { Refusal(format!("{it} {outage}")).into() } else { it }
            });
        };
        with_saved(typed.trim(), &all.into_iter().map(|(_, roll)| roll).collect::<Vec<_>>(), read)
    }
}

/// `read` is what the text means if it names no saved roll.
fn with_saved(
    typed: &str,
    saved: &[SavedRoll],
    read: Result<Meaning, Misreading>,
) -> Result<Meaning, Misreading> {
    // A phone may send a suggestion's whole line in place of its value.
    let name = typed.split_once(DOT).map_or(typed, |(name, _)| name);
    let whole = saved.iter().find(|roll| is_name(name) && fold(&roll.name) == fold(name));
    // `morale+2` folds as `morale 2` does.
    if let Some(roll) = whole.filter(|roll| bonuses(&roll.name) == bonuses(name)) {
        return from_saved(&roll.dice, &[roll]);
    }
    let pairs: Vec<(&str, &str)> = saved.iter().map(|roll| (&*roll.name, &*roll.dice)).collect();
    let expanded = Notation::expand(typed, &pairs)?;
    let used: Vec<&SavedRoll> =
        expanded.used.iter().filter_map(|&place| saved.get(place)).collect();
    if !used.is_empty() {
        return from_saved(&expanded.dice, &used)
            .or_else(|misreading| read.map_err(|_| misreading));
    }
    if let Some(roll) = whole {
        return from_saved(&roll.dice, &[roll]);
    }
    read.map_err(|misreading| {
        match nearest(name, pairs.iter().map(|(name, _)| *name)).filter(|_| is_name(name)) {
            Some(near) => {
                Refusal(format!("{misreading} Or did you mean the saved roll “{near}”?")).into()
            }
            None => misreading,
        }
    })
}

/// The signs in a name that have a number after them.
fn bonuses(name: &str) -> Vec<char> {
    let tight: Vec<char> = name.chars().filter(|it| !it.is_whitespace()).collect();
    let signs =
        tight.windows(2).filter(|pair| "+-−–*×/".contains(pair[0]) && pair[1].is_ascii_digit());
    signs.map(|pair| pair[0]).collect()
}

fn from_saved(dice: &str, used: &[&SavedRoll]) -> Result<Meaning, Misreading> {
    let changed = used.iter().filter(|roll| !is_settled(&roll.dice)).filter_map(|roll| {
        let before = clip(&earlier_reading(&roll.dice)?, QUOTED);
        Some(format!(
            "The reading of “{}” has changed. When it was saved, it was read as: {before}.",
            roll.name
        ))
    });
    let mut notices: Vec<String> = changed.take(2).collect();
    let names: Vec<String> = used.iter().map(|roll| roll.name.clone()).collect();
    match Notation::read(dice) {
        Ok(notation) => {
            if let Some(last) = notices.last_mut() {
                *last += " Save it again to drop this note.";
            }
            Ok(Meaning { names, notices, ..Meaning::of(dice, notation) })
        }
        Err(misreading) => {
            notices.push(format!(
                "With {} written out, that is {}.",
                all_of(&names),
                clip(dice.trim(), QUOTED)
            ));
            Err(Misreading {
                reason: format!("{} {}", notices.join(" "), misreading.reason),
                ..misreading
            })
        }
    }
}

/// How the first release read these dice, if they are read otherwise today, or not at all.
pub fn earlier_reading(dice: &str) -> Option<String> {
    let earlier = Notation::as_first_released(dice)?.reading();
    (!Notation::read(dice).is_ok_and(|notation| notation.reading() == earlier)).then_some(earlier)
}
