//! What an action says, and to whom.

use serde::{Deserialize, Serialize};

use super::{Actor, Picture, Seat, Shortcut, Side, Text};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    Everyone,
    /// Whoever runs one of these seats, and whoever sees all. With none, only the latter.
    Seats(Vec<Seat>),
    /// Only in fog: whoever plays this side, and whoever sees all.
    Side(Side),
}

impl Audience {
    pub fn includes(&self, viewer: &Actor) -> bool {
        match self {
            Audience::Everyone => true,
            Audience::Side(side) => viewer.sees_all || viewer.sides.contains(side),
            Audience::Seats(seats) => {
                viewer.sees_all || seats.iter().any(|seat| viewer.runs(*seat))
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notice {
    pub audience: Audience,
    pub text: Text,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
    /// The turn that it and the action's later notices tell of, if not the one in which it was done.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<u32>,
    /// See [`Notice::about`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub topics: Vec<String>,
    /// The battle report has it only in its full log.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub log_only: bool,
    /// Sent as a DM of its own, so that the receiver's phone rings.
    #[serde(skip)]
    pub rings: bool,
    #[serde(skip)]
    pub buttons: Vec<Shortcut>,
}

impl Notice {
    pub fn new(audience: Audience, text: impl Into<Text>) -> Self {
        let (picture, turn, topics, log_only, rings, buttons) = Default::default();
        Self { audience, text: text.into(), picture, turn, topics, log_only, rings, buttons }
    }

    pub fn is_public(&self) -> bool {
        self.audience == Audience::Everyone
    }

    pub fn picture(&mut self, picture: impl Into<Option<Picture>>) -> &mut Self {
        self.picture = picture.into();
        self
    }

    /// Names what it tells of, such as one order. The battle report tells each topic once, by its
    /// last notice. Of a quiet action it tells only the notices that have a topic.
    pub fn about(&mut self, topics: impl IntoIterator<Item = String>) -> &mut Self {
        self.topics.extend(topics);
        self
    }

    /// A button under a [`ring`](super::Context::ring). It never goes stale, so it must name its object.
    pub fn button(&mut self, shortcut: Shortcut) -> &mut Self {
        self.buttons.push(shortcut);
        self
    }
}
