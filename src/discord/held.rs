//! Warns the last user in a channel when Discord refuses the bot's messages there.
//!
//! An interaction does not show that a thread is private, or that a server lacks the bot. Only the
//! courier's failed call does, so the warning is a follow-up to the answer.

use std::num::NonZeroUsize;

use lru::LruCache;
use parking_lot::Mutex;
use tokio::sync::oneshot::{self, Receiver, Sender};

use super::failure::code;
use crate::engine::text::Span;
use crate::engine::{Text, strong, text};
use crate::render::Message;
use crate::store::ChannelId;

const CHANNELS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();

pub struct HeldWarnings {
    invite_link: String,
    listeners: Mutex<LruCache<ChannelId, Sender<Message>>>,
}

impl HeldWarnings {
    pub fn new(invite_link: String) -> Self {
        Self { invite_link, listeners: Mutex::new(LruCache::new(CHANNELS)) }
    }

    /// Gets the channel's next warning, in place of whoever listened before. Dropping the second
    /// value wakes that listener's task, so keep it until the answer has gone.
    pub fn listen(&self, channel: ChannelId) -> (Receiver<Message>, Option<Sender<Message>>) {
        let (sender, receiver) = oneshot::channel();
        (receiver, self.listeners.lock().put(channel, sender))
    }

    pub fn report(&self, channel: ChannelId, code: isize) {
        let Some(listener) = self.listeners.lock().pop(&channel) else { return };
        let remedy: Text = match code {
            code::NO_ACCESS => text![
                "Mention the bot here if this is a private thread. If the bot is not among the \
                 server’s members, somebody who manages the server can add it: ",
                Span::Link(self.invite_link.clone())
            ],
            code::THREAD_LOCKED => "This thread is locked. A moderator can unlock it.".into(),
            _ => format!(
                "Discord refuses its messages with code {code}. Somebody who manages this server \
                 can check the bot’s permissions here, and that it is not timed out."
            )
            .into(),
        };
        let lines = vec![
            strong("The bot cannot post here, so results are being held back."),
            remedy,
            "Nothing is lost. Then any command here, such as /hand, brings them.".into(),
        ];
        listener.send(Message { lines, ..Message::default() }).ok();
    }
}
