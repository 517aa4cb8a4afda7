//! Armies and whole set-ups that are kept between games.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::setup::side_meant;
use super::{Game, GameAccess, GameCommand};
use crate::engine::{
    Ask, Choice, DialogueStop, Refusal, Setup, Side, Values, ensure, format, roster,
};
use crate::systems;

const FORMAT: u32 = 1;

/// It is stored as JSON, so its fields are a promise. It names no user.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedArmy {
    format: u32,
    system: String,
    /// As an outline.
    roster: String,
    /// Only a whole set-up has these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    options: Option<BTreeMap<String, String>>,
}

impl SavedArmy {
    /// One side as it started, or with `None` the whole set-up.
    pub fn of(game: &Game, side: Option<Side>) -> Self {
        let Setup { roster, options } = &game.state.setup;
        let mut roster =
            side.map_or_else(|| roster.clone(), |side| roster.armies().swap_remove(side.0));
        roster.forget_players(|_| true);
        Self {
            format: FORMAT,
            system: game.state.system.clone(),
            roster: roster.outline(game.rules.about().traits),
            options: side.is_none().then(|| options.clone()),
        }
    }

    /// `None` if a newer program saved it.
    pub fn read(saved: &str) -> serde_json::Result<Option<Self>> {
        format::read(saved, FORMAT)
    }

    fn kind(&self) -> &'static str {
        if self.options.is_some() { "a whole set-up" } else { "an army" }
    }

    /// `an army for Command cards`.
    pub fn describe(&self) -> String {
        let title = systems::find(&self.system).map_or(&*self.system, |rules| rules.about().title);
        format!("{} for {title}", self.kind())
    }

    /// The side to save: the one named, or else the sender's own if they have just one.
    pub fn ask_side(access: &GameAccess, ask: &mut Ask) -> Result<Option<Side>, DialogueStop> {
        let GameAccess { game, user, .. } = access;
        let own =
            game.people().find(user.id).map(|me| game.sides_of(me)).filter(|it| it.len() == 1);
        let is_known = |side| {
            ensure!(game.knows(&access.actor(), side), "In fog you can save only your own army.");
            Ok::<_, Refusal>(())
        };
        let sides = game.sides().zip(&game.state.setup.roster.sides).map(|(side, name)| {
            let is_own = own.as_ref().is_some_and(|it| it.contains(&side));
            Choice::new(Some(side), name).marked(is_own).unless(is_known(side))
        });
        let everything =
            Choice::new(None, "Everything").unless(game.sides().try_for_each(is_known));
        Ok(ask.preset("side", "Side", [everything].into_iter().chain(sides))?)
    }
}

pub(super) fn ask_load(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.prepares()?;
    let (game, about) = (&access.game, access.game.rules.about());
    ensure!(
        ask.has("name") || access.saved_armies.iter().any(|(_, it)| it.system == about.id),
        "You have nothing saved for {}. /army save keeps an army of this lobby for another day.",
        about.title
    );
    let choices = access.saved_armies.iter().map(|(name, saved)| {
        let other = || Refusal(format!("{name} is {}.", saved.describe()));
        let fits = (saved.system == about.id).then_some(()).ok_or_else(other);
        Choice::new(saved, name).note(saved.kind()).unless(fits)
    });
    let saved = ask.choose("name", "Load which?", choices)?;
    let roster = roster::read(&saved.roster, about.traits)?;

    let Some(saved_options) = &saved.options else {
        let side = match side_meant(access, &roster) {
            Ok(side) if !ask.has("side") => side,
            _ => {
                let sides = game.sides().map(|it| Choice::new(it, game.side_name(it)));
                ask.choose("side", "In place of which side?", sides)?
            }
        };
        let roster = access.with_army(side, roster)?;
        access.may_muster(&roster)?;
        return Ok(GameCommand::Roster(roster::Reading { roster, remarks: Vec::new() }));
    };
    ensure!(!ask.has("side"), "That is a whole set-up, and replaces every side. Leave “side” out.");
    access.may_open_armies()?;
    access.may_muster(&roster)?;
    let mut options = game.state.setup.options.clone();
    for option in about.options {
        let Some(value) = saved_options.get(option.name) else { continue };
        if let Values::Line { check, .. } | Values::Table { check, .. } = option.values {
            check(value)?;
        }
        options.insert(option.name.to_owned(), value.clone());
    }
    options.extend(super::battlefield::saved_map(saved_options));
    Ok(GameCommand::Setup(Setup { roster, options }))
}
