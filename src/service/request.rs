//! What a front end hands to the service, and what it gets back.

use crate::engine::ask::Draft;
use crate::engine::words::all_of;
use crate::engine::{Spec, Text, User, strong};
use crate::render::{Form, Message};
use crate::store::{ChannelId, Destination, GuildId};

#[derive(Clone, Debug)]
pub struct Request {
    /// The interaction's id, which makes a repeated event harmless.
    pub id: u64,
    pub user: User,
    pub place: Place,
    pub input: Input,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub channel: ChannelId,
    /// `None` in a DM.
    pub guild: Option<GuildId>,
    /// The bot is here only as this user's own app: it can answer them, but not post.
    pub visiting: bool,
    /// The permissions that the bot needs here and lacks, by their names in Discord's settings.
    pub missing: Vec<&'static str>,
    /// The user may manage this server.
    pub manager: bool,
}

#[derive(Clone, Debug)]
pub enum Input {
    Command { command: &'static str, spec: &'static Spec, draft: Draft },
    Tap(Tap),
}

/// A button, a menu or a filled form.
#[derive(Clone, Debug)]
pub struct Tap {
    pub id: String,
    pub given: Given,
    /// It came from a private answer, which the reply may replace.
    pub on_private: bool,
}

#[derive(Clone, Debug)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
pub enum Given {
    Nothing,
    /// The values of the items picked from a menu.
    Items(Vec<String>),
    Person(User),
    /// Each box of a form, by name.
    Fields(Vec<(String, String)>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// For the asker's eyes only.
    Private(Message),
    /// Its command line can be read by anyone, so never for a command that takes a secret.
    Public(Message),
    /// A private answer, then a word to the channel, for where the bot cannot post by itself.
    Both { private: Message, public: Box<Message> },
    /// Replaces the message that was tapped.
    Update(Message),
    /// Never the reply to a form.
    Form(Form),
    /// Shows nothing, for a tap whose result the channel is about to get. Never for a command.
    Acknowledge,
}

/// What autocomplete offers. Each part is at most 100 characters, and there are at most 25.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub label: String,
    pub value: String,
}

/// A message that is kept up to date in place: a board, or a player's hand.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub to: Destination,
    pub message: Message,
    /// When it changes, the message is posted afresh, to ring a phone or to come back into view.
    /// With `None` it is only a last edit to a message that is already there.
    pub edition: Option<u32>,
    pub pacing: Pacing,
}

/// How long a surface may lag, to save calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pacing {
    Prompt,
    /// It rests after each edit.
    Resting,
    /// It is left alone for a while after its reader's last action, which gave them a newer panel.
    /// With `answered`, they have acted since this edition came out.
    AfterAction {
        at: i64,
        answered: bool,
    },
}

impl Request {
    /// Shows a message to the asker alone, in place of the private one that they tapped, if any.
    pub fn show(&self, message: Message) -> Reply {
        match &self.input {
            Input::Tap(Tap { on_private: true, .. }) => Reply::Update(message),
            _ => Reply::Private(message),
        }
    }
}

impl Reply {
    /// Adds that the bot cannot post here, which only somebody who is here can mend.
    pub(super) fn warning_of(mut self, missing: &[&str]) -> Self {
        if let (Reply::Private(message) | Reply::Update(message), [_, ..]) = (&mut self, missing) {
            let warning = format!(
                "The bot lacks {} here, so results are being held back. Somebody who manages this \
                 channel can allow that in its settings.",
                all_of(missing)
            );
            message.lines.splice(0..0, [strong(warning), Text::default()]);
        }
        self
    }

    pub fn private(words: impl Into<Text>) -> Self {
        Reply::Private(Message::saying(words))
    }
}
