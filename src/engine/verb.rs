//! One declaration of an action gives its slash command, autocomplete, buttons, forms and terminal command.

use super::{Ask, DialogueStop};

pub struct Verb<View, Action> {
    pub spec: Spec,
    /// The dialogue that builds the action. See [`Ask`].
    pub ask: fn(&View, &mut Ask) -> Result<Action, DialogueStop>,
}

#[derive(Clone, Copy, Debug)]
pub struct Spec {
    /// The subcommand: lower case, with hyphens.
    pub name: &'static str,
    /// The button.
    pub label: &'static str,
    /// At most 100 characters.
    pub help: &'static str,
    /// Buttons refer to these by place, so a new one goes last.
    pub args: &'static [Arg],
    pub weight: Weight,
}

/// Where a verb stands on the panel while it is on offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Its first question is asked on the panel itself, which saves a tap.
    /// If several could be, the first is, and the others are as `Main`.
    Inline,
    /// A bright button: what they are awaited for.
    Main,
    Plain,
    /// In the "More" menu.
    Rare,
    /// Reached only by its slash command or a shortcut.
    Unlisted,
}

/// An option of a slash command. Whatever is not typed is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Arg {
    pub name: &'static str,
    /// At most 100 characters.
    pub help: &'static str,
    pub kind: ArgKind,
    /// Discord will not send the command without it.
    pub required: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgKind {
    /// Text, with suggestions as they type.
    Choice,
    /// One of a fixed list of values, each with its label.
    Fixed(&'static [(&'static str, &'static str)]),
    Switch,
    Number,
    /// At most this many characters. Past 100, a form gives it a box of several lines.
    Text(usize),
    /// A line of at most this many characters, with suggestions that need not be taken.
    Suggested(usize),
    User,
    /// Text that mentions any number of people.
    People,
    /// At most this many bytes.
    File(usize),
}

impl Spec {
    pub const fn new(name: &'static str, label: &'static str, help: &'static str) -> Self {
        Self { name, label, help, args: &[], weight: Weight::Plain }
    }

    pub const fn args(mut self, args: &'static [Arg]) -> Self {
        self.args = args;
        self
    }

    pub const fn weight(mut self, weight: Weight) -> Self {
        self.weight = weight;
        self
    }

    pub const fn asks<View, Action>(
        self,
        ask: fn(&View, &mut Ask) -> Result<Action, DialogueStop>,
    ) -> Verb<View, Action> {
        Verb { spec: self, ask }
    }

    pub fn arg(&self, name: &str) -> Option<&'static Arg> {
        self.args.iter().find(|arg| arg.name == name)
    }
}

impl Arg {
    pub const fn new(name: &'static str, help: &'static str, kind: ArgKind) -> Self {
        Self { name, help, kind, required: false }
    }

    /// For [`Ask::one`], [`Ask::choose`], [`Ask::many`] and [`Ask::preset`].
    pub const fn choice(name: &'static str, help: &'static str) -> Self {
        Self::new(name, help, ArgKind::Choice)
    }

    pub const fn switch(name: &'static str, help: &'static str) -> Self {
        Self::new(name, help, ArgKind::Switch)
    }

    /// For [`Ask::number`] and [`Ask::dial`].
    pub const fn number(name: &'static str, help: &'static str) -> Self {
        Self::new(name, help, ArgKind::Number)
    }

    /// For [`Ask::form`].
    pub const fn text(name: &'static str, help: &'static str, most: usize) -> Self {
        Self::new(name, help, ArgKind::Text(most))
    }

    pub const fn required(mut self) -> Self {
        self.required = true;
        self
    }
}
