//! The dialogues of all three kinds of verb (the system's, `/game`'s and `/umpire`'s) for one visit.

use super::Home;
use crate::engine::ask::Draft;
use crate::engine::rules::View;
use crate::engine::{Ask, Pause, ensure, refuse};
use crate::game::{Deed, Visit, verbs};
use crate::service::dialogue::{Dialogue, Link, Opening};

pub struct Verbs<'a> {
    home: &'a Home,
    visit: &'a Visit,
    /// All that the system's verbs get to see.
    pub view: Option<Box<dyn View>>,
    freshness: Vec<u8>,
}

impl<'a> Verbs<'a> {
    pub fn new(home: &'a Home, visit: &'a Visit) -> Self {
        let Visit { game, user, .. } = visit;
        let view = game.battle().map(|battle| battle.view(&game.actor(user.id)));
        Self { home, visit, view, freshness: game.freshness(user.id) }
    }

    pub fn with<T>(&self, verb: &Link, then: impl FnOnce(&Dialogue<Deed>) -> T) -> T {
        then(&Dialogue {
            link: self.home.link(verb.command, verb.spec),
            freshness: &self.freshness,
            home: Some(self.home.panel_link()),
            run: &|ask| self.run(verb.command, ask),
        })
    }

    pub fn opening(&self, verb: &Link, draft: Draft) -> Option<Opening> {
        self.with(verb, |dialogue| dialogue.opening(draft))
    }

    fn run(&self, command: &str, ask: &mut Ask) -> Result<Deed, Pause> {
        let Visit { game, user, .. } = self.visit;
        let about = game.rules.about();
        match command {
            "game" => return ask.run(verbs::GAME, self.visit),
            "umpire" => return ask.run(verbs::UMPIRE, self.visit),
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
            Some(view) if actor.umpire || !actor.seats.is_empty() => view.ask(ask).map(Deed::Play),
            _ => refuse!("You have no seat in this game. /game join takes one that is vacant."),
        }
    }
}
