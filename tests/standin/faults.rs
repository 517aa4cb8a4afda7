//! The ways in which a call to Discord can go wrong on demand.

use std::time::Duration;

use super::world::Channel;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    /// The first answer to an interaction.
    Callback,
    /// A follow-up to an answer, or an edit or a deletion of either.
    Webhook,
    CreateMessage,
    EditMessage,
    DeleteMessage,
    ReadMessages,
    /// Reading or unarchiving a channel.
    Channel,
    OpenDm,
    Commands,
    /// Asking where the gateway is.
    Gateway,
    /// Asking who the bot is.
    Identity,
    /// Listing the bot's servers.
    Servers,
    /// Fetching an attachment.
    Download,
}

impl Route {
    /// What carries a game's messages, as against the answers to interactions.
    pub const DELIVERY: &[Self] =
        &[Self::CreateMessage, Self::EditMessage, Self::DeleteMessage, Self::OpenDm];

    /// Whether it counts towards the global limit of 50 calls a second.
    pub fn is_limited(self) -> bool {
        !matches!(self, Self::Callback | Self::Webhook | Self::Download)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub route: Route,
    pub channel: Option<Channel>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// A 429 that asks for this wait.
    RateLimit(Duration),
    /// A 500, and nothing was done.
    ErrorBefore,
    /// A 500, though the call took effect.
    ErrorAfter,
    /// The connection closes, and nothing was done.
    DropBefore,
    /// The connection closes, though the call took effect.
    DropAfter,
    /// The call waits this long before it takes effect.
    SlowBefore(Duration),
    /// The call takes effect at once, and its reply waits this long.
    SlowAfter(Duration),
    /// A refusal with this HTTP status and this code of Discord's.
    Refuse(u16, u32),
}

impl Fault {
    /// One of each fault that a retry cures.
    pub const PASSING: &[Self] = &[
        Self::RateLimit(Duration::from_millis(50)),
        Self::ErrorBefore,
        Self::ErrorAfter,
        Self::DropBefore,
        Self::DropAfter,
    ];
}

pub(super) type Injector = Box<dyn FnMut(Call) -> Option<Fault> + Send>;
