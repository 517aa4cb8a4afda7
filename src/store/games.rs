//! Games, who is in them, and what is kept beside them.

use super::db::{locking, params};
use super::{ChannelId, Db, GameId, GuildId, Result};
use crate::engine::UserId;

#[derive(sqlx::FromRow)]
pub struct GameRow {
    pub id: GameId,
    #[sqlx(rename = "guild_id")]
    pub guild: GuildId,
    #[sqlx(rename = "channel_id")]
    pub channel: ChannelId,
    pub state: String,
}

/// In a write, fetching one game locks it.
impl Db {
    /// `None` if the channel has an open game already.
    pub async fn add_game(
        &mut self,
        guild: GuildId,
        channel: ChannelId,
        state: &str,
    ) -> Result<Option<GameId>> {
        let sql = "INSERT INTO games (guild_id, channel_id, open_in, state) VALUES ($1, $2, $2, $3)
            ON CONFLICT (open_in) DO NOTHING RETURNING id";
        self.value(sql, params![guild, channel, state]).await
    }

    pub async fn game(&mut self, id: GameId) -> Result<Option<GameRow>> {
        let sql = locking!(self, "SELECT id, guild_id, channel_id, state FROM games WHERE id = $1");
        self.one(sql, params![id]).await
    }

    /// For reading it during a write, without waiting for its lock.
    pub async fn game_unlocked(&mut self, id: GameId) -> Result<Option<GameRow>> {
        let sql = "SELECT id, guild_id, channel_id, state FROM games WHERE id = $1";
        self.one(sql, params![id]).await
    }

    pub async fn open_game(&mut self, channel: ChannelId) -> Result<Option<GameRow>> {
        let sql =
            locking!(self, "SELECT id, guild_id, channel_id, state FROM games WHERE open_in = $1");
        self.one(sql, params![channel]).await
    }

    /// The channel's open game, or else the last that was played.
    pub async fn latest_game(&mut self, channel: ChannelId) -> Result<Option<GameRow>> {
        let sql = "SELECT id, guild_id, channel_id, state FROM games WHERE channel_id = $1
                AND (open_in IS NOT NULL
                    OR EXISTS (SELECT 1 FROM log WHERE game_id = games.id AND opens_turn IS NOT NULL))
            ORDER BY id DESC LIMIT 1";
        self.one(sql, params![channel]).await
    }

    /// The open games that have ever met this user, oldest first.
    pub async fn open_games_of(&mut self, user: UserId) -> Result<Vec<GameRow>> {
        let sql = "SELECT id, guild_id, channel_id, state FROM players JOIN games ON id = game_id
            WHERE user_id = $1 AND open_in IS NOT NULL ORDER BY id";
        self.all(sql, params![user]).await
    }

    /// The server's open games, oldest first.
    pub async fn open_games_in(&mut self, guild: GuildId) -> Result<Vec<GameRow>> {
        let sql = "SELECT id, guild_id, channel_id, state FROM games
            WHERE guild_id = $1 AND open_in IS NOT NULL ORDER BY id";
        self.all(sql, params![guild]).await
    }

    /// Every later game that is open, and its channel.
    pub async fn open_channels(&mut self, after: GameId) -> Result<Vec<(GameId, ChannelId)>> {
        let sql = "SELECT id, open_in FROM games WHERE id > $1 AND open_in IS NOT NULL";
        self.all(sql, params![after]).await
    }

    pub async fn save_game(&mut self, id: GameId, state: &str, due_at: Option<i64>) -> Result<()> {
        let sql = "UPDATE games SET state = $2, due_at = $3 WHERE id = $1";
        self.run(sql, params![id, state, due_at]).await.map(drop)
    }

    /// Frees its channel, and drops what was written and never sent.
    pub async fn close_game(&mut self, id: GameId) -> Result<()> {
        self.run("UPDATE games SET open_in = NULL WHERE id = $1", params![id]).await?;
        self.run("DELETE FROM unsent WHERE game_id = $1", params![id]).await.map(drop)
    }

    /// Drops a few of an ended game's saves, since all at once would hold the writer for seconds.
    /// True when none is left. The battle report draws each turn's map from that turn's save.
    pub async fn drop_some_saves(&mut self, id: GameId, has_map: bool) -> Result<bool> {
        let sql = "UPDATE log SET save = NULL, turn_save = CASE WHEN $2 = 1 THEN turn_save END
            WHERE game_id = $1 AND number IN (SELECT number FROM log WHERE game_id = $1
                AND (save IS NOT NULL OR (turn_save IS NOT NULL AND $2 = 0)) LIMIT 6)";
        let is_done = self.run(sql, params![id, has_map]).await? == 0;
        if is_done {
            self.drop_unused_pictures(id).await?;
        }
        Ok(is_done)
    }

    pub async fn add_player(&mut self, game: GameId, user: UserId) -> Result<()> {
        let sql = "INSERT INTO players (user_id, game_id) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.run(sql, params![user, game]).await.map(drop)
    }
}
