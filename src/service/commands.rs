//! Every command as data. Discord's registration, the terminal and the reference are made from it.

use crate::engine::Spec;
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
        systems.collect()
    });
    &ALL
}

pub fn find(name: &str) -> Option<&'static Command> {
    all().iter().find(|command| command.name == name)
}
