//! The courier's calls to Discord.

use std::sync::Arc;
use std::time::Duration;

use governor::DefaultDirectRateLimiter;
use serenity::all::{self as discord, Builder, EditThread, GuildPagination, Http, Nonce};
use tokio::sync::Mutex;
use tokio::time::Instant;

use super::failure::{Failure, code, persist};
use super::outgoing::OutgoingMessage;
use super::pictures::Pictures;
use crate::courier::{Post, Sent, Undelivered};
use crate::engine::UserId;
use crate::render::Message;
use crate::store::{ChannelId, GuildId, MessageId};

const SERVERS_A_PAGE: u64 = 200;
const PAGE_PATIENCE: Duration = Duration::from_secs(10);

pub struct DiscordPost {
    pub http: Arc<Http>,
    pub pictures: Arc<Pictures>,
    /// The process's share of the global limit. The lock makes callers take turns.
    pub pace: Mutex<DefaultDirectRateLimiter>,
}

impl DiscordPost {
    async fn paced<T>(&self, call: impl Future<Output = T>) -> T {
        self.pace.lock().await.until_ready().await;
        call.await
    }

    /// The next page of the bot's servers, which Discord lists by id.
    pub async fn servers_after(&self, last: Option<GuildId>) -> Result<Vec<GuildId>, Failure> {
        let after = || last.and_then(|last| id(last.0).ok()).map(GuildPagination::After);
        let call = || self.paced(self.http.get_guilds(after(), Some(SERVERS_A_PAGE)));
        let page = persist(Instant::now() + PAGE_PATIENCE, call).await?;
        Ok(page.iter().map(|server| GuildId(server.id.get())).collect())
    }

    /// Makes a call, and makes it again after waking the thread if that was archived.
    async fn awake<T, F>(&self, channel: discord::ChannelId, call: impl Fn() -> F) -> Sent<T>
    where
        F: Future<Output = serenity::Result<T>>,
    {
        match self.paced(call()).await.map_err(Failure::from) {
            Err(failure) if failure.code() == Some(code::THREAD_ARCHIVED) => {
                let woken = channel.edit_thread(&self.http, EditThread::new().archived(false));
                self.paced(woken).await.map_err(Failure::from)?;
                Ok(self.paced(call()).await.map_err(Failure::from)?)
            }
            done => Ok(done?),
        }
    }

    /// serenity never frees a rate limit's bucket, and makes one for each channel that it meets.
    pub async fn prune_buckets(&self) {
        let Some(limiter) = &self.http.ratelimiter else { return };
        let now = std::time::SystemTime::now();
        limiter.routes().write().await.retain(|_, bucket| {
            let is_live = |reset| reset > now;
            Arc::strong_count(bucket) > 1
                || bucket.try_lock().map_or(true, |bucket| bucket.reset().is_some_and(is_live))
        });
    }
}

impl Post for DiscordPost {
    async fn send(&self, channel: ChannelId, message: &Message, nonce: u64) -> Sent<MessageId> {
        let channel: discord::ChannelId = id(channel.0)?;
        let message = OutgoingMessage::write(message, &self.pictures).await?.into_message();
        let message = message.nonce(Nonce::String(nonce.to_string())).enforce_nonce(true);
        let sent =
            self.awake(channel, || channel.send_message(&self.http, message.clone())).await?;
        Ok(MessageId(sent.id.get()))
    }

    async fn edit(&self, channel: ChannelId, old: MessageId, message: &Message) -> Sent<()> {
        let (channel, old) = (id(channel.0)?, id(old.0)?);
        let edit = OutgoingMessage::write(message, &self.pictures).await?.into_edit();
        let call = || edit.clone().execute(&self.http, (channel, old, None));
        self.awake(channel, call).await.map(drop)
    }

    async fn delete(&self, channel: ChannelId, old: MessageId) -> Sent<()> {
        let (channel, old) = (id(channel.0)?, id(old.0)?);
        self.awake(channel, || self.http.delete_message(channel, old, None)).await
    }

    async fn open_dm(&self, user: UserId) -> Sent<ChannelId> {
        let opened = self.paced(id::<discord::UserId>(user.0)?.create_dm_channel(&self.http)).await;
        Ok(ChannelId(opened.map_err(Failure::from)?.id.get()))
    }
}

/// serenity's ids panic on 0.
fn id<T: From<std::num::NonZeroU64>>(number: u64) -> Sent<T> {
    std::num::NonZeroU64::new(number).map(T::from).ok_or(Undelivered::NoChannel)
}
