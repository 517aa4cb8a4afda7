//! The dialogues of a game's verbs, for one user.

use super::{CONTACT, GameLocation};
use crate::battle::View;
use crate::engine::ask::Draft;
use crate::engine::{About, Ask, DialogueStop, Shortcut, Spec, ensure, refuse};
use crate::game::verbs::SharedVerb;
use crate::game::{Game, GameAccess, GameCommand, army, dispatches, verbs};
use crate::render::Button;
use crate::service::dialogue::{ButtonId, Dialogue, Opening};

#[derive(Clone, Copy)]
pub enum GameVerb {
    /// One of this system's.
    System(&'static About),
    Shared(&'static SharedVerb),
}

impl GameLocation {
    /// It has no stamp, and so never goes stale. A shortcut's verb is one of the system's, or
    /// else is given in full, as `game message`.
    pub fn button(&self, game: &Game, shortcut: &Shortcut) -> Option<Button> {
        let (command, specs) = match shortcut.verb.split_once(' ') {
            None => (game.rules.about().id, game.rules.verbs()),
            Some((command, _)) => {
                let shared = verbs::UMPIRE.iter().chain(&army::VERBS).chain([&dispatches::MESSAGE]);
                (command, shared.map(|verb| &verb.spec).chain([&CONTACT]).collect())
            }
        };
        let name = shortcut.verb.rsplit(' ').next()?;
        let spec = specs.into_iter().find(|spec| spec.name == name)?;
        let draft = Draft::of_shortcut(spec, shortcut).ok()?;
        Some(Button::new(ButtonId { draft, ..self.link(command, spec) }.id(), &shortcut.label))
    }
}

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

    pub fn with<T>(
        &self,
        link: &ButtonId,
        verb: GameVerb,
        then: impl FnOnce(&Dialogue<GameCommand>) -> T,
    ) -> T {
        then(&Dialogue {
            link: self.home.link(link.command, link.spec),
            freshness: &self.freshness,
            home: Some(self.home.panel_link()),
            run: &|ask| match verb {
                GameVerb::System(system) => self.play(system, ask),
                GameVerb::Shared(verb) => (verb.ask)(self.access, ask),
            },
        })
    }

    /// How one of the system's verbs would begin, if it is on offer.
    pub fn opening(&self, spec: &'static Spec, draft: Draft) -> Option<Opening> {
        let about = self.access.game.rules.about();
        self.with(&self.home.link(about.id, spec), GameVerb::System(about), |it| it.opening(draft))
    }

    pub fn shared(&self, command: &'static str, verb: &'static SharedVerb) -> Option<Opening> {
        let link = self.home.link(command, &verb.spec);
        self.with(&link, GameVerb::Shared(verb), |it| it.opening(Draft::default()))
    }

    fn play(&self, system: &About, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
        let GameAccess { game, user, .. } = self.access;
        let About { id, title, .. } = game.rules.about();
        ensure!(system.id == *id, "This is a game of {title}: use /{id}.");
        let actor = game.actor(user.id);
        game.open_to(&actor, ask.spec.name)?;
        match &self.view {
            Some(view) if actor.umpire || !actor.seats.is_empty() => {
                view.ask(ask).map(GameCommand::Play)
            }
            _ => refuse!("You have no seat in this game. /game join takes one that is vacant."),
        }
    }
}
