//! What a system puts before the neutral umpire.

use crate::engine::{GameOption, Shortcut, Text, Values};

/// A system that declares it asks [`Context::umpire_steps`](crate::engine::Context::umpire_steps),
/// and not its setup: the umpire can change it during the battle.
pub const UMPIRE_STEP: GameOption = GameOption {
    name: "umpire-step",
    help: "Whether a turn waits on the neutral umpire before anything is delivered or seen",
    values: Values::OneOf(&[
        ("off", "the umpire is rung, and the turn goes on"),
        ("on", "each turn waits until the neutral umpire carries on"),
    ]),
};

pub const WITH_THE_UMPIRE: &str =
    "The turn is with the umpire. You can still write to them, with /game message.";

/// Something that needs judging.
#[derive(Clone, Debug, PartialEq)]
pub struct Matter {
    pub heading: &'static str,
    pub text: Text,
    /// Each is one tap. It never goes stale, so it must name its object.
    pub answers: Vec<Shortcut>,
}

impl Matter {
    pub fn new(heading: &'static str, text: Text, answers: impl Into<Vec<Shortcut>>) -> Self {
        Self { heading, text, answers: answers.into() }
    }
}
