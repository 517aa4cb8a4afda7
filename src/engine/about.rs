//! What a system declares about itself, and what it is given to start with.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::roster::Trait;
use super::{Refusal, Roster};

pub struct About {
    /// Its slash command, and its name in stored games.
    pub id: &'static str,
    pub title: &'static str,
    /// What it is, in at most 60 characters.
    pub pitch: &'static str,
    /// Whose rules these are.
    pub credit: &'static str,
    /// How to play, on one screen of a phone: a few short paragraphs, which also say what is ours.
    pub lesson: &'static [&'static str],
    pub options: &'static [GameOption],
    /// What its rosters may say of an entry.
    pub traits: &'static [Trait],
    /// The armies that a lobby opens with.
    pub sample: ConfigFile,
}

/// A file of `config/`, which a host's own folder can override.
#[derive(Clone, Copy)]
pub struct ConfigFile {
    /// Its path inside the folder: `cards/armies.txt`.
    pub name: &'static str,
    pub built_in: &'static str,
}

/// Compiles in a file of `config/`.
macro_rules! config_file {
    ($name:literal) => {
        $crate::engine::ConfigFile {
            name: $name,
            built_in: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/config/", $name)),
        }
    };
}
pub(crate) use config_file;

/// Chosen in the lobby and copied into the game.
pub struct GameOption {
    pub name: &'static str,
    /// What it decides, in at most 100 characters.
    pub help: &'static str,
    pub values: Values,
}

/// Refuses a typed option or a table with the cause.
pub type Check = fn(&str) -> Result<(), Refusal>;

pub enum Values {
    /// Each value with what it means. The first is the default.
    OneOf(&'static [(&'static str, &'static str)]),
    /// A switch whose other value the lobby offers on a button of its own, with this label.
    Featured { values: &'static [(&'static str, &'static str); 2], label: &'static str },
    /// One typed line.
    Line { default: &'static str, example: &'static str, check: Check },
    /// Edited in a form, so at most 4,000 characters.
    Table { file: ConfigFile, check: Check },
}

impl GameOption {
    pub fn choices(&self) -> &'static [(&'static str, &'static str)] {
        match self.values {
            Values::OneOf(values) => values,
            Values::Featured { values, .. } => values,
            Values::Line { .. } | Values::Table { .. } => &[],
        }
    }

    pub fn built_in(&self) -> &'static str {
        match self.values {
            Values::OneOf(values) => values.first().map_or("", |(value, _)| value),
            Values::Featured { values, .. } => values[0].0,
            Values::Line { default, .. } => default,
            Values::Table { file, .. } => file.built_in,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub roster: Roster,
    /// Every option and table, by name. Each has passed its check.
    pub options: BTreeMap<String, String>,
}

impl Setup {
    /// The name of the table that holds the game's map, as JSON.
    pub const BATTLEFIELD: &str = "battlefield";

    pub fn option(&self, name: &str) -> &str {
        self.options.get(name).map_or("", String::as_str)
    }
}
