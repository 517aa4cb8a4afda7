//! Where a dialogue stops to wait for the player.

use super::Offer;
use crate::engine::{Picture, Refusal, Text};

/// Why a dialogue gave no action.
#[derive(Clone, Debug, PartialEq)]
pub enum DialogueStop {
    Asks(Box<Question>),
    Refused(Refusal),
}

impl From<Refusal> for DialogueStop {
    fn from(refusal: Refusal) -> Self {
        DialogueStop::Refused(refusal)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub notes: Vec<Text>,
    pub prompt: Text,
    pub control: Control,
    /// Facts that they can change before they answer.
    pub settings: Vec<Setting>,
    pub picture: Option<Picture>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    One {
        arg: &'static str,
        offers: Vec<Offer>,
    },
    Many {
        arg: &'static str,
        offers: Vec<Offer>,
        min: usize,
        max: usize,
        sets: Vec<Set>,
    },
    Confirm {
        label: String,
        grave: bool,
        /// Its button stands above the settings.
        leads: bool,
    },
    Form {
        fields: Vec<Field>,
    },
    User {
        arg: &'static str,
    },
    /// Only a slash command can bring a file.
    File {
        arg: &'static str,
    },
}

/// A button that answers [`Ask::many`](super::Ask::many) in one tap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Set {
    pub label: String,
    /// Places in the list of choices.
    pub places: Vec<usize>,
}

impl Set {
    pub fn new(label: impl Into<String>, places: impl IntoIterator<Item = usize>) -> Self {
        Self { label: label.into(), places: places.into_iter().collect() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Switch {
        arg: &'static str,
        label: String,
        on: bool,
    },
    Dial {
        arg: &'static str,
        label: String,
        value: i32,
        min: i32,
        max: i32,
    },
    /// Each tap moves on to the next offer.
    Preset {
        arg: &'static str,
        label: String,
        offers: Vec<Offer>,
        place: usize,
    },
}

/// A box in a form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub arg: &'static str,
    /// At most 45 characters.
    pub label: String,
    /// What the box opens with.
    pub value: String,
    /// A valid answer, shown greyed in an empty box.
    pub example: String,
    pub required: bool,
    /// In characters, from the argument's declaration.
    pub most: usize,
}

impl Field {
    pub fn new(arg: &'static str, label: impl Into<String>, example: impl Into<String>) -> Self {
        let (label, example) = (label.into(), example.into());
        Self { arg, label, value: String::new(), example, required: true, most: 0 }
    }

    pub fn value(mut self, value: impl Into<String>) -> Self {
        self.value = value.into();
        self
    }

    pub fn optional(mut self) -> Self {
        self.required = false;
        self
    }
}
