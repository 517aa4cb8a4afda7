//! Each channel's decks, and who holds their cards.

use super::db::{locking, params};
use super::{ChannelId, Db, GuildId, Result};
use crate::engine::UserId;

impl Db {
    /// Gives a channel a row to lock, unless it has one.
    pub async fn add_decks(
        &mut self,
        channel: ChannelId,
        guild: Option<GuildId>,
        state: &str,
    ) -> Result<()> {
        let sql = "INSERT INTO decks (channel_id, guild_id, state) VALUES ($1, $2, $3)
            ON CONFLICT DO NOTHING";
        self.run(sql, params![channel, guild, state]).await.map(drop)
    }

    /// A write locks them.
    pub async fn decks(&mut self, channel: ChannelId) -> Result<Option<String>> {
        let sql = locking!(self, "SELECT state FROM decks WHERE channel_id = $1");
        self.value(sql, params![channel]).await
    }

    pub async fn save_decks(&mut self, channel: ChannelId, state: &str) -> Result<()> {
        let sql = "UPDATE decks SET state = $2 WHERE channel_id = $1";
        self.run(sql, params![channel, state]).await.map(drop)
    }

    pub async fn add_deck_user(&mut self, channel: ChannelId, user: UserId) -> Result<()> {
        let sql =
            "INSERT INTO deck_users (user_id, channel_id) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.run(sql, params![user, channel]).await.map(drop)
    }

    /// The decks that have ever met this user. A write locks them.
    pub async fn decks_of(&mut self, user: UserId) -> Result<Vec<(ChannelId, String)>> {
        let sql = locking!(
            self,
            "SELECT channel_id, state FROM decks WHERE channel_id IN
                (SELECT channel_id FROM deck_users WHERE user_id = $1) ORDER BY channel_id"
        );
        self.all(sql, params![user]).await
    }
}
