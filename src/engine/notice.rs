//! What an action says, and to whom.

use serde::{Deserialize, Serialize};

use super::{Actor, Picture, Seat, Shortcut, Text};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    Everyone,
    /// Whoever runs one of these seats, and whoever sees all. With none, only the latter.
    Seats(Vec<Seat>),
}

impl Audience {
    pub fn includes(&self, viewer: &Actor) -> bool {
        match self {
            Audience::Everyone => true,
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
    /// Sent as a DM of its own, so that the receiver's phone rings.
    #[serde(skip)]
    pub rings: bool,
    #[serde(skip)]
    pub buttons: Vec<Shortcut>,
}

impl Notice {
    pub fn new(audience: Audience, text: impl Into<Text>) -> Self {
        Self { audience, text: text.into(), picture: None, rings: false, buttons: Vec::new() }
    }

    pub fn is_public(&self) -> bool {
        self.audience == Audience::Everyone
    }

    pub fn picture(&mut self, picture: impl Into<Option<Picture>>) -> &mut Self {
        self.picture = picture.into();
        self
    }

    /// A button under a [`ring`](super::Context::ring). It never goes stale, so it must name its object.
    pub fn button(&mut self, shortcut: Shortcut) -> &mut Self {
        self.buttons.push(shortcut);
        self
    }
}
