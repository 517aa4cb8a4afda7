//! Every command as data. Discord's registration, the terminal and the reference are made from it.

use super::me;
use super::{decks, games, help, rolls};
use crate::campaign;
use crate::deck::table;
use crate::engine::{Spec, Verb};
use crate::game::verbs;
use crate::systems;

pub struct Command {
    pub name: &'static str,
    /// At most 100 characters.
    pub help: String,
    /// Its subcommands, or one spec of the command's own name if it has none.
    pub verbs: Vec<&'static Spec>,
    /// It also works where the bot is only a user's own app.
    pub anywhere: bool,
}

impl Command {
    fn group(name: &'static str, help: impl Into<String>, verbs: Vec<&'static Spec>) -> Self {
        Self { name, help: help.into(), verbs, anywhere: false }
    }

    fn single(spec: &'static Spec) -> Self {
        Self::group(spec.name, spec.help, vec![spec])
    }

    /// Its spec, if it has no subcommands.
    pub fn alone(&self) -> Option<&'static Spec> {
        match self.verbs[..] {
            [only] if only.name == self.name => Some(only),
            _ => None,
        }
    }

    pub fn verb(&self, name: &str) -> Option<&'static Spec> {
        self.verbs.iter().copied().find(|spec| spec.name == name)
    }
}

pub fn all() -> &'static [Command] {
    static ALL: std::sync::LazyLock<Vec<Command>> = std::sync::LazyLock::new(|| {
        let systems = systems::ALL.iter().map(|rules| {
            let about = rules.about();
            Command::group(about.id, format!("{}: {}", about.title, about.pitch), rules.verbs())
        });
        let of_game = |name: &str| specs(verbs::GAME).find(|spec| spec.name == name);
        let mut game = vec![&*games::NEW];
        game.extend(["join", "leave", "roster", "option", "start"].into_iter().filter_map(of_game));
        game.extend([&games::BOARD, &games::LOG, &games::EXPORT, &games::LIST]);
        game.extend(["undo", "end"].into_iter().filter_map(of_game));
        let dice = vec![&rolls::SAVE, &rolls::FORGET, &rolls::LIST, &rolls::LOOK, &rolls::REVEAL];
        let deck = specs(table::VERBS).chain([&decks::HAND, &decks::STATUS]).collect();
        let umpire = [&games::TOOLS].into_iter().chain(specs(verbs::UMPIRE)).collect();
        let others = [
            Command { anywhere: true, ..Command::single(&rolls::ROLL) },
            Command { anywhere: true, ..Command::single(&rolls::ODDS) },
            Command { anywhere: true, ..Command::group("dice", "Saved and hidden rolls", dice) },
            Command::group("deck", "Decks of cards and bags of chits, for any game", deck),
            Command::group("game", "Open, join and run this channel’s game", game),
            Command::single(&games::HAND),
            Command::group("umpire", "The umpire’s tools", umpire),
            Command::group(
                "campaign",
                "Link this server’s battles",
                specs(campaign::verbs::VERBS).collect(),
            ),
            Command { anywhere: true, ..Command::single(&me::ME) },
            Command { anywhere: true, ..Command::single(&help::HELP) },
        ];
        others.into_iter().chain(systems).collect()
    });
    &ALL
}

fn specs<V, A>(verbs: &'static [Verb<V, A>]) -> impl Iterator<Item = &'static Spec> {
    verbs.iter().map(|verb| &verb.spec)
}

pub fn find(name: &str) -> Option<&'static Command> {
    all().iter().find(|command| command.name == name)
}
