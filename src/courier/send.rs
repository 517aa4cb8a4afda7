//! One message to a channel or a user.

use super::{Courier, Post, Sent, Undelivered};
use crate::engine::UserId;
use crate::render::Message;
use crate::store::{ChannelId, Destination, MessageId};

const SUBSTITUTE: &str = "Discord refused a message that belongs here, perhaps for a word in it. \
                          /game log and /hand show what it said.";

impl<P: Post> Courier<P> {
    pub(super) async fn send(&self, to: Destination, message: &Message, nonce: u64) -> Sent<()> {
        let Some(channel) = self.channel_for(to).await? else { return Ok(()) };
        self.send_in(channel, to, message, nonce).await.map(drop)
    }

    /// The channel that leads to a destination, or `None` for a user who has turned DMs off.
    pub(super) async fn channel_for(&self, to: Destination) -> Sent<Option<ChannelId>> {
        let user = match to {
            Destination::Channel(channel) => return Ok(Some(channel)),
            Destination::User(user) => user,
        };
        let mailbox = self.service.store.read().await?.mailbox(user).await?;
        if !mailbox.wanted || mailbox.channel.is_some() {
            return Ok(mailbox.channel.filter(|_| mailbox.wanted));
        }
        self.open_dm(user).await.map(Some)
    }

    async fn open_dm(&self, user: UserId) -> Sent<ChannelId> {
        match self.post.open_dm(user).await {
            Ok(channel) => {
                let closed = self.service.store.read().await?.mailbox(user).await?.closed;
                self.save_mailbox(user, Some(channel), closed).await.and(Ok(channel))
            }
            Err(why @ (Undelivered::Outage(_) | Undelivered::Forbidden)) => Err(why),
            Err(_) => self.save_mailbox(user, None, true).await.and(Err(Undelivered::DmsClosed)),
        }
    }

    /// Makes a call in a channel. A stored DM channel can be refused until it is opened again, and
    /// is replaced by another if the database has moved to another bot.
    pub(super) async fn reopening<T, F: Future<Output = Sent<T>>>(
        &self,
        to: Destination,
        channel: ChannelId,
        call: impl Fn() -> F,
    ) -> Sent<T> {
        let user = match (call().await, to) {
            (Err(Undelivered::Forbidden | Undelivered::NoChannel), Destination::User(user)) => user,
            (done, _) => return done,
        };
        if self.open_dm(user).await? == channel {
            call().await
        } else {
            Err(Undelivered::NoChannel)
        }
    }

    pub(super) async fn send_in(
        &self,
        channel: ChannelId,
        to: Destination,
        message: &Message,
        nonce: u64,
    ) -> Sent<MessageId> {
        let mut sent =
            self.reopening(to, channel, || self.post.send(channel, message, nonce)).await;
        if let Err(why @ Undelivered::Refused(_)) = &sent {
            tracing::error!(%to, %why, "a note is sent in a message's place");
            sent = self.post.send(channel, &Message::saying(SUBSTITUTE), nonce).await;
        }
        let Destination::User(user) = to else { return sent };
        match sent {
            Ok(_) if self.service.store.read().await?.mailbox(user).await?.closed => {
                self.save_mailbox(user, Some(channel), false).await.and(sent)
            }
            Err(Undelivered::DmsClosed | Undelivered::Forbidden) => {
                self.save_mailbox(user, Some(channel), true).await.and(sent)
            }
            Err(Undelivered::NoChannel) => {
                Err(Undelivered::Outage("the DM channel has been replaced".to_owned()))
            }
            sent => sent,
        }
    }

    async fn save_mailbox(
        &self,
        user: UserId,
        channel: Option<ChannelId>,
        closed: bool,
    ) -> Sent<()> {
        let mut db = self.service.store.write().await?;
        let is_news = closed && !db.mailbox(user).await?.closed;
        db.save_mailbox(user, channel, closed).await?;
        if is_news {
            self.service.call_without_dm(&mut db, user).await?;
        }
        Ok(db.commit().await?)
    }
}
