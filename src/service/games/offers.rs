//! The dialogues of all three kinds of verb (the system's, `/game`'s and `/umpire`'s) for one visit.

use super::GameLocation;
use crate::engine::ask::Draft;
use crate::engine::rules::View;
use crate::engine::{Ask, DialogueStop, ensure, refuse};
use crate::game::{GameAccess, GameCommand, verbs};
use crate::service::dialogue::{ButtonId, Dialogue, Opening};

pub struct Verbs<'a> {
    home: &'a GameLocation,
    access: &'a GameAccess,
    /// All that the system's verbs get to see.
    pub view: Option<Box<dyn View>>,
    freshness: Vec<u8>,
}

impl<'a> Verbs<'a> {
    pub fn new(home: &'a GameLocation, access: &'a GameAccess) -> Self {
        let GameAccess { game, user, .. } = access;
        let view = game.battle().map(|battle| battle.view(&game.actor(user.id)));
        Self { home, access, view, freshness: game.freshness(user.id) }
    }

    pub fn with<T>(&self, verb: &ButtonId, then: impl FnOnce(&Dialogue<GameCommand>) -> T) -> T {
        then(&Dialogue {
            link: self.home.link(verb.command, verb.spec),
            freshness: &self.freshness,
            home: Some(self.home.panel_link()),
            run: &|ask| self.run(verb.command, ask),
        })
    }

    pub fn opening(&self, verb: &ButtonId, draft: Draft) -> Option<Opening> {
        self.with(verb, |dialogue| dialogue.opening(draft))
    }

    fn run(&self, command: &str, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
        let GameAccess { game, user, .. } = self.access;
        let about = game.rules.about();
        match command {
            "game" => return ask.run(verbs::GAME, self.access),
            "umpire" => return ask.run(verbs::UMPIRE, self.access),
            _ => ensure!(
                command == about.id,
                "This is a game of {}: use /{}.",
                about.title,
                about.id
            ),
        }
        game.in_play()?;
        let actor = game.actor(user.id);
        match &self.view {
            Some(view) if actor.umpire || !actor.seats.is_empty() => {
                view.ask(ask).map(GameCommand::Play)
            }
            _ => refuse!("You have no seat in this game. /game join takes one that is vacant."),
        }
    }
}
