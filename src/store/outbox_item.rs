//! What waits in the outbox.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{ChannelId, GameId};
use crate::engine::UserId;
use crate::render::Message;

/// It is stored as JSON, so its fields are a promise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OutboxItem {
    Send {
        to: Destination,
        message: Box<Message>,
        /// With one, it may be added to the message before it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        series: Option<Series>,
    },
    /// Something has appeared in the channel by another way, so the next result goes below it.
    Break(ChannelId),
    /// Brings a subject's board and hands up to date. It holds no text, so that many merge into one.
    Refresh(Subject),
}

/// Which results belong together, and when this one came about.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub game: GameId,
    pub turn: Option<u32>,
    pub at: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Destination {
    Channel(ChannelId),
    /// By DM, unless they have turned them off.
    User(UserId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Game(GameId),
    Decks(ChannelId),
    /// A question of `/secret`.
    Question(u64),
}

impl OutboxItem {
    pub fn send(to: Destination, message: Message) -> Self {
        OutboxItem::Send { to, message: Box::new(message), series: None }
    }

    /// Items of one lane leave in order.
    pub fn lane(&self) -> String {
        match self {
            OutboxItem::Send { to, .. } => to.to_string(),
            OutboxItem::Break(channel) => Destination::Channel(*channel).to_string(),
            OutboxItem::Refresh(subject) => subject.to_string(),
        }
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Destination::Channel(channel) => write!(out, "channel {}", channel.0),
            Destination::User(user) => write!(out, "user {}", user.0),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Subject::Game(game) => write!(out, "game {}", game.0),
            Subject::Decks(channel) => write!(out, "decks {}", channel.0),
            Subject::Question(id) => write!(out, "question {id}"),
        }
    }
}
