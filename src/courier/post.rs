//! What the courier needs of a front end.

use crate::engine::UserId;
use crate::render::Message;
use crate::store::{ChannelId, MessageId};

pub type Sent<T> = Result<T, Undelivered>;

pub trait Post: Send + Sync + 'static {
    /// Sent again with the same nonce, it makes no second message and returns the first one's id.
    fn send(
        &self,
        channel: ChannelId,
        message: &Message,
        nonce: u64,
    ) -> impl Future<Output = Sent<MessageId>> + Send;

    /// With `same_picture`, the message's picture is there already.
    fn edit(
        &self,
        channel: ChannelId,
        id: MessageId,
        message: &Message,
        same_picture: bool,
    ) -> impl Future<Output = Sent<()>> + Send;

    fn delete(&self, channel: ChannelId, id: MessageId) -> impl Future<Output = Sent<()>> + Send;

    /// Deletes the earlier editions of a board that were posted after this id, if it can find any.
    fn delete_copies(
        &self,
        _channel: ChannelId,
        _after: MessageId,
        _of: MessageId,
    ) -> impl Future<Output = Sent<()>> + Send {
        async { Ok(()) }
    }

    fn open_dm(&self, user: UserId) -> impl Future<Output = Sent<ChannelId>> + Send;
}

/// Why a call failed, by what can be done about it. The causes are logged, so they hold no secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undelivered {
    /// It is transient, and the call may even have worked.
    #[error("{0}")]
    Outage(String),
    #[error("the bot may not post there")]
    Forbidden,
    #[error("the user takes no DMs from the bot")]
    DmsClosed,
    #[error("the channel is gone")]
    NoChannel,
    #[error("the message is gone")]
    NoMessage,
    /// The same message would be refused again.
    #[error("the message was refused: {0}")]
    Refused(String),
}

impl From<crate::store::Error> for Undelivered {
    fn from(error: crate::store::Error) -> Self {
        Undelivered::Outage(error.to_string())
    }
}
