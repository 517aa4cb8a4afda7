//! What a picture shows. Drawing it is `render`'s business.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::card::Card;

/// Every picture repeats something that its message also says in words.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Picture {
    Hands(Vec<Hand>),
    /// A chain of command: one root for each side.
    Tree(Vec<Node>),
    /// A picture that a user sent, kept with the game.
    Stored(Stored),
    /// The odds of a roll.
    Chart(Chart),
    /// A battlefield. It is large, and never goes into a notice, which the log would keep.
    Map(Map),
}

/// Made by `map::View::picture`. Its parts are JSON, since `map` is built on the engine.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Map {
    /// A `map::Battlefield`.
    pub battlefield: Arc<str>,
    /// A `map::Scene`.
    pub scene: String,
    /// The key of the stored picture that lies under the terrain.
    pub backdrop: Option<String>,
    /// Its alt text, of which the first matter most.
    pub sentences: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Chart {
    pub title: String,
    pub note: String,
    /// How many results each bar stands for.
    pub per_bar: usize,
    pub bars: Vec<Bar>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bar {
    /// The lowest result that it stands for.
    pub value: i64,
    pub chance: u32,
    pub at_least: u32,
    pub fails: bool,
}

impl Bar {
    /// Chances are whole parts of this, so that a picture can be compared and hashed.
    pub const CERTAIN: u32 = 1_000_000_000;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hand {
    pub holder: String,
    pub cards: Vec<Card>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Node {
    pub name: String,
    /// Its public state in a few words: `3 cards · advance pending`.
    pub note: String,
    pub awaited: bool,
    pub fallen: bool,
    pub below: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stored {
    /// The SHA-256 of its bytes, in hex.
    pub key: String,
    /// `png`, `jpg`, `gif` or `webp`.
    pub extension: String,
    /// Its alt text.
    pub caption: String,
}
