//! The verbs that read a list, and their questions about what it means.

use super::{position, which};
use crate::deck::table::View;
use crate::deck::table::list::{Ambiguity, List};
use crate::deck::table::moves::Action;
use crate::engine::words::clip;
use crate::engine::{Ask, Choice, DialogueStop, Field};

pub fn new(_: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    if ask.draft.number("paste") == Some(1) && !ask.has("cards") {
        ask.form("New deck", [cards_box(), Field::new("name", "Its name", "Bag").optional()])?;
    }
    Ok(Action::New {
        list: list(ask)?.unwrap_or_else(List::standard),
        name: ask.draft.text("name").unwrap_or_default().to_owned(),
        replace: ask.switch("replace", "Replace", false),
    })
}

pub fn add(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let deck = which(view, ask)?.number;
    if !ask.has("cards") {
        ask.form("Add cards", [cards_box()])?;
    }
    Ok(Action::Add {
        deck,
        list: list(ask)?.unwrap_or_default(),
        at: position(ask)?,
        private: ask.switch("private", "Private", false),
    })
}

pub fn save(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let has_no_deck = view.decks.is_empty() && !ask.has("deck");
    if (ask.draft.number("paste") == Some(1) || has_no_deck) && !ask.has("cards") {
        ask.form("Save a list", [cards_box()])?;
    }
    Ok(match list(ask)? {
        Some(list) => Action::SaveList(list),
        None => Action::SaveDeck { deck: which(view, ask)?.number },
    })
}

fn cards_box() -> Field {
    Field::new("cards", "The cards, one kind to a line", "3x French\nTea Break (reshuffle)")
}

fn list(ask: &mut Ask) -> Result<Option<List>, DialogueStop> {
    let Some(text) = ask.draft.text("cards").map(str::to_owned) else { return Ok(None) };
    let settle = |ambiguity, example: &str| {
        let (arg, yes, no) = match ambiguity {
            Ambiguity::Numbers => ("numbers", "Counts", "Names"),
            Ambiguity::Commas => ("commas", "Several cards", "One card"),
            Ambiguity::Headings => ("headings", "Leave it out", "Card"),
        };
        let line = format!("“{}”", clip(example, 100));
        let question = match ambiguity {
            Ambiguity::Numbers => {
                format!("the number in {line} a count of cards, or part of the name")
            }
            Ambiguity::Commas => format!("{line} several cards, or one with a comma in its name"),
            Ambiguity::Headings => format!("{line} a heading or a remark, or is it a card"),
        };
        let question = format!("Is {question}? Your answer holds for every line like it.");
        ask.choose(arg, question, [Choice::new(true, yes), Choice::new(false, no)])
    };
    List::read(&text, settle).map(Some)
}
