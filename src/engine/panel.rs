//! A view put into words, for `render` to lay out.

use super::{Picture, Text};

/// A spectator's panel is the game's board. A player's is private, and should lead with what is
/// their own and leave the rest to the board. Who is awaited is added for every system alike.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panel {
    /// Where the game stands: `Turn 2 · French command phase`.
    /// A notice that announces a phase starts with this in bold, or with its first parts.
    pub status: String,
    /// What this viewer is to do now, in a sentence.
    pub prompt: Option<Text>,
    /// Of any length, with what matters most first. A private panel opens with as much of each as
    /// a phone shows, and leaves out lines that start with `↳` before others.
    pub sections: Vec<Section>,
    pub picture: Option<Picture>,
    /// Buttons between the bright verbs and the plain ones. One whose verb refuses is left out.
    pub shortcuts: Vec<Shortcut>,
    /// The rules call the game over, so ending it is offered.
    pub decided: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub heading: String,
    pub lines: Vec<Text>,
}

impl Panel {
    pub fn new(status: impl Into<String>) -> Self {
        Self { status: status.into(), ..Self::default() }
    }

    /// Adds a section, unless it has no lines.
    pub fn section(
        &mut self,
        heading: impl Into<String>,
        lines: impl IntoIterator<Item = impl Into<Text>>,
    ) {
        let lines: Vec<Text> = lines.into_iter().map(Into::into).collect();
        if !lines.is_empty() {
            self.sections.push(Section { heading: heading.into(), lines });
        }
    }
}

/// A button that starts a verb with some answers given, as if they had been typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shortcut {
    pub label: String,
    pub verb: &'static str,
    pub answers: Vec<(&'static str, String)>,
}

impl Shortcut {
    pub fn new(label: impl Into<String>, verb: &'static str) -> Self {
        Self { label: label.into(), verb, answers: Vec::new() }
    }

    pub fn with(mut self, arg: &'static str, answer: impl ToString) -> Self {
        self.answers.push((arg, answer.to_string()));
        self
    }
}
