//! The courier's calls to Discord.

use std::sync::Arc;
use std::time::Duration;

use governor::DefaultDirectRateLimiter;
use serenity::all::{
    self as discord, Builder, EditMessage, EditThread, GetMessages, GuildPagination, Http, Nonce,
};
use tokio::sync::Mutex;
use tokio::time::Instant;

use super::failure::{Failure, code, retry};
use super::held::HeldWarnings;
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
    pub held: HeldWarnings,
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
        let page = retry(Instant::now() + PAGE_PATIENCE, call).await?;
        Ok(page.iter().map(|server| GuildId(server.id.get())).collect())
    }

    /// Makes a call in a channel, unarchiving it if need be. A refusal is reported to its users.
    async fn call_in<T, F>(&self, channel: discord::ChannelId, call: impl Fn() -> F) -> Sent<T>
    where
        F: Future<Output = serenity::Result<T>>,
    {
        let attempts = async {
            match self.paced(call()).await.map_err(Failure::from) {
                Err(failure) if failure.code() == Some(code::THREAD_ARCHIVED) => {
                    let unarchive = EditThread::new().archived(false);
                    self.paced(channel.edit_thread(&self.http, unarchive)).await?;
                    Ok(self.paced(call()).await?)
                }
                done => done,
            }
        };
        attempts.await.map_err(|failure| {
            let (code, why) = (failure.code(), Undelivered::from(failure));
            if let (Some(code), Undelivered::Forbidden) = (code, &why) {
                tracing::info!(%channel, code, "Discord refuses the bot's messages");
                self.held.report(ChannelId(channel.get()), code);
            }
            why
        })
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
        let message = OutgoingMessage::with_picture(message, &self.pictures).await?.into_message();
        let message = message.nonce(Nonce::String(nonce.to_string())).enforce_nonce(true);
        let sent =
            self.call_in(channel, || channel.send_message(&self.http, message.clone())).await?;
        Ok(MessageId(sent.id.get()))
    }

    async fn edit(
        &self,
        channel: ChannelId,
        old: MessageId,
        message: &Message,
        same_picture: bool,
    ) -> Sent<()> {
        let (channel, old) = (id(channel.0)?, id(old.0)?);
        let edit = async |edit: EditMessage| {
            let call = || edit.clone().execute(&self.http, (channel, old, None));
            self.call_in(channel, call).await.map(drop)
        };
        if let Some(kept) =
            same_picture.then(|| OutgoingMessage::keeping_picture(message)).flatten()
        {
            match edit(kept.into_edit()).await {
                // The picture may be missing after all.
                Err(Undelivered::Refused(_)) => {}
                edited => return edited,
            }
        }
        edit(OutgoingMessage::with_picture(message, &self.pictures).await?.into_edit()).await
    }

    async fn delete(&self, channel: ChannelId, old: MessageId) -> Sent<()> {
        let (channel, old) = (id(channel.0)?, id(old.0)?);
        self.call_in(channel, || self.http.delete_message(channel, old, None)).await
    }

    /// Without Read Message History, Discord lists nothing and nothing is deleted.
    async fn delete_copies(&self, channel: ChannelId, after: MessageId, of: MessageId) -> Sent<()> {
        let latest = id::<discord::ChannelId>(channel.0)?
            .messages(&self.http, GetMessages::new().limit(100));
        let latest = self.paced(latest).await.map_err(Failure::from)?;
        let identity = |it: &discord::Message| {
            let title = it.embeds.first()?.title.clone()?;
            (it.webhook_id.is_none() && !it.components.is_empty()).then_some((it.author.id, title))
        };
        let Some(original) = latest.iter().find(|it| it.id.get() == of.0).and_then(identity) else {
            return Ok(());
        };
        for message in &latest {
            let is_between = (after.0..of.0).contains(&message.id.get());
            if is_between && identity(message).as_ref() == Some(&original) {
                self.delete(channel, MessageId(message.id.get())).await?;
            }
        }
        Ok(())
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
