//! Before play: each side's code words, and its units' cards for them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::army::{Army, Size, Unit};
use super::fields::check_length;
use super::order::{LONGEST_TEXT, Word};
use super::turn::Phase;
use super::wording::{grouped, sheet};
use super::{Action, Orders, View, tables};
use crate::battle::Context;
use crate::dispatches::quote;
use crate::engine::words::{all_of, fold};
use crate::engine::{
    Ask, Choice, DialogueStop, Field, Refusal, Set, Side, Text, ensure, refuse, strong, text,
};

const MOST_WORDS: usize = 4;
pub const LONGEST_WORD: usize = 20;
const EXAMPLE_CARD: &str = "Fall back to the bridge and hold it.";

#[derive(Clone, Serialize, Deserialize)]
pub struct CodeWord {
    pub side: Side,
    pub word: String,
    pub cards: BTreeMap<Unit, String>,
}

/// Gives every side the words of the lobby's table.
pub fn issue(army: &Army, table: &str) -> Result<Vec<CodeWord>, Refusal> {
    let words = tables::code_words(table)?;
    let of_side =
        |side| words.iter().map(move |(word, card)| CodeWord::new(army, side, word, card));
    Ok((0..army.sides.len()).map(Side).flat_map(of_side).collect())
}

pub fn card<'a>(army: &Army, words: &'a [CodeWord], word: &str, unit: Unit) -> Option<&'a str> {
    let listed = words.iter().find(|listed| listed.is(army[unit].side, word))?;
    listed.cards.get(&unit).map(String::as_str)
}

fn check_room<'a>(listed: impl Iterator<Item = &'a str> + Clone) -> Result<(), Refusal> {
    ensure!(
        listed.clone().count() < MOST_WORDS,
        "A side has at most four code words, and has {} already. Strike one out first.",
        all_of(listed)
    );
    Ok(())
}

pub fn check_word<'a>(
    word: &str,
    mut listed: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), Refusal> {
    check_room(listed.clone())?;
    check_length(word, LONGEST_WORD)?;
    let sayable = word.contains(char::is_alphanumeric) && !word.contains(char::is_control);
    ensure!(sayable, "A code word is a word or two on one line, such as Anvil.");
    let same = |other: &str| fold(other) == fold(word);
    let taken = Word::STANDARD.iter().any(|standard| same(standard.name())) || listed.any(same);
    ensure!(!taken, "{word} is a code word already. Choose another.");
    Ok(())
}

pub fn check_card(card: &str) -> Result<(), Refusal> {
    check_length(card, LONGEST_TEXT)
}

impl CodeWord {
    /// With the same card, unless it is blank, for every company or larger.
    fn new(army: &Army, side: Side, word: &str, card: &str) -> Self {
        let holds = |&unit: &Unit| army[unit].side == side && army[unit].size >= Size::COMPANY;
        let holders = army.enlisted().filter(holds).filter(|_| !card.is_empty());
        let cards = holders.map(|unit| (unit, card.to_owned())).collect();
        Self { side, word: word.to_owned(), cards }
    }

    /// Each text, with the units whose card it is.
    pub fn shared_cards(&self) -> Vec<(&str, Vec<Unit>)> {
        grouped(self.cards.iter().map(|(&unit, card)| (card.as_str(), unit)))
    }

    fn is(&self, side: Side, word: &str) -> bool {
        self.side == side && self.word == word
    }
}

impl View {
    fn listed(&self, unit: Unit) -> impl Iterator<Item = &str> + Clone {
        let side = self.army[unit].side;
        self.code_words.iter().filter(move |word| word.side == side).map(|word| word.word.as_str())
    }

    /// Every word that this commander can send.
    pub fn words_of(&self, commander: Unit) -> impl Iterator<Item = Word> + '_ {
        let listed = self.listed(commander).map(|word| Word::Listed(word.to_owned()));
        Word::STANDARD.into_iter().chain(listed)
    }

    fn may_plan(&self) -> Result<(), Refusal> {
        self.seated()?;
        ensure!(self.phase == Phase::Planning, "Code words and cards were frozen at the start.");
        Ok(())
    }

    fn may_list(&self, chief: Unit) -> Result<(), Refusal> {
        self.may_plan()?;
        self.own(chief)?;
        let is_chief = self.army[chief].superior.is_none();
        ensure!(is_chief, "A side’s code words are listed by its most senior commander.");
        Ok(())
    }

    fn may_card(&self, unit: Unit) -> Result<(), Refusal> {
        let commanded = self.mine.iter().any(|&own| self.army.includes(own, unit));
        ensure!(commanded, "You write cards only for your own command.");
        ensure!(self.army[unit].size >= Size::COMPANY, "Only a company or larger has cards.");
        Ok(())
    }

    /// The word with its cards, which are said once if every unit has the same.
    pub fn entry(&self, listed: &CodeWord) -> Text {
        let (army, name) = (&self.army, strong(self.word_label(listed)));
        let holders = army.ids().filter(|&unit| {
            let has_cards = army[unit].side == listed.side && army[unit].size >= Size::COMPANY;
            has_cards && (self.referee || self.may_card(unit).is_ok())
        });
        let line = |(card, units): &(&str, Vec<Unit>)| {
            format!("{}: {}", army.names(units.iter().copied()), quote(card))
        };
        match &listed.shared_cards()[..] {
            [] => text![name, " · no cards"],
            [(card, units)] if units.len() == holders.count() => text![name, " · ", quote(card)],
            cards => sheet(name, cards.iter().map(line).collect()),
        }
    }

    /// The word, and its side if the viewer plays more than one.
    fn word_label(&self, listed: &CodeWord) -> String {
        if self.code_words.iter().all(|other| other.side == listed.side) {
            return listed.word.clone();
        }
        format!("{} ({})", listed.word, self.army.sides[listed.side.0])
    }
}

pub fn list_word(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.may_plan()?;
    let chiefs = view.mine.iter().map(|&own| {
        let choice = Choice::new(own, view.name(own));
        choice.unless(view.may_list(own)).unless(check_room(view.listed(own)))
    });
    let chief = ask.one("commander", "For whose side?", chiefs)?;
    let card = Field::new("card", "A first card for every company or larger", EXAMPLE_CARD);
    let fields = [Field::new("word", "The word", "Thunder"), card.optional()];
    let [word, card] = ask.form("A new code word", fields)?;
    check_word(&word, view.listed(chief))?;
    Ok(Action::ListWord { chief, word, card })
}

pub fn strike(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.may_plan()?;
    ensure!(!view.code_words.is_empty(), "Your side has listed no code word.");
    let words = view.code_words.iter().filter_map(|listed| {
        let own = view.seats().filter(|&own| view.army[own].side == listed.side);
        let chief = own.min_by_key(|&own| view.army[own].superior)?;
        let choice = Choice::new((chief, listed.word.clone()), view.word_label(listed));
        Some(choice.unless(view.may_list(chief)))
    });
    let (chief, word) = ask.choose("word", "Strike out which word, with its cards?", words)?;
    Ok(Action::Strike { chief, word })
}

pub fn write_card(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.may_plan()?;
    let army = &view.army;
    let holders = |side| army.ids().filter(move |&unit| army[unit].side == side);
    let has_holder = |side| holders(side).any(|unit| view.may_card(unit).is_ok());
    let words: Vec<_> = (view.code_words.iter().filter(|listed| has_holder(listed.side)))
        .map(|listed| Choice::new(listed, view.word_label(listed)))
        .collect();
    ensure!(
        !words.is_empty(),
        "A card needs a listed code word, and a company or larger of yours."
    );
    let listed = ask.one("word", "A card for which word?", words)?;

    let choice = |unit| Choice::new(unit, view.name(unit)).unless(view.may_card(unit));
    let open = holders(listed.side).enumerate().filter(|(_, unit)| view.may_card(*unit).is_ok());
    let all = vec![Set::new("All", open.map(|(place, _)| place))];
    let prompt = format!("Whose card for {}?", listed.word);
    let units = ask.many("units", prompt, holders(listed.side).map(choice), 1..=usize::MAX, all)?;
    let old = units.first().and_then(|unit| listed.cards.get(unit)).map_or("", String::as_str);
    let field =
        Field::new("text", "What to do. Leave it blank for no card", EXAMPLE_CARD).value(old);
    let [text] = ask.form(format!("On hearing {}", listed.word), [field.optional()])?;
    Ok(Action::Card { word: listed.word.clone(), units, text })
}

impl Orders {
    pub(super) fn list_word(
        &mut self,
        view: &View,
        chief: Unit,
        word: String,
        card: &str,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        view.may_list(chief)?;
        check_word(&word, view.listed(chief)).and(check_card(card))?;
        self.code_words.push(CodeWord::new(&self.army, self.army[chief].side, &word, card));
        self.code_words.sort_by_key(|listed| listed.side);
        cx.whisper([chief], format!("{word} is now one of your side’s code words."));
        Ok(())
    }

    pub(super) fn strike_word(
        &mut self,
        view: &View,
        chief: Unit,
        word: &str,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        view.may_list(chief)?;
        ensure!(view.listed(chief).any(|listed| listed == word), "{word} is not on your list.");
        self.code_words.retain(|listed| !listed.is(view.army[chief].side, word));
        cx.whisper([chief], format!("{word} is struck out."));
        Ok(())
    }

    pub(super) fn write_card(
        &mut self,
        view: &View,
        word: &str,
        units: &[Unit],
        text: &str,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        view.may_plan().and(check_card(text))?;
        for &unit in units {
            view.may_card(unit)?;
            let side = self.army[unit].side;
            let Some(listed) = self.code_words.iter_mut().find(|listed| listed.is(side, word))
            else {
                refuse!("{word} is not on your side’s list.");
            };
            match text {
                "" => listed.cards.remove(&unit),
                _ => listed.cards.insert(unit, text.to_owned()),
            };
        }
        let done = if text.is_empty() { "taken from" } else { "written for" };
        let names = self.army.names(units.iter().copied());
        cx.whisper(view.seats(), format!("The card for {word} is {done} {names}."));
        Ok(())
    }
}
