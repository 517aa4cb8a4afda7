//! The questions of `/secret`, and whom they name.

use super::db::{locking, params};
use super::{ChannelId, Db, GuildId, Result};
use crate::engine::UserId;

#[derive(sqlx::FromRow)]
pub struct QuestionRow {
    #[sqlx(try_from = "i64")]
    pub id: u64,
    #[sqlx(rename = "channel_id")]
    pub channel: ChannelId,
    pub state: String,
}

impl Db {
    /// `false` if it is there already.
    pub async fn add_question(&mut self, guild: GuildId, row: &QuestionRow) -> Result<bool> {
        let sql = "INSERT INTO questions (id, guild_id, channel_id, state) VALUES ($1, $2, $3, $4)
            ON CONFLICT DO NOTHING";
        Ok(self.run(sql, params![row.id, guild, row.channel, &row.state]).await? > 0)
    }

    pub async fn save_question(&mut self, row: &QuestionRow, revealed: bool) -> Result<()> {
        let sql = "UPDATE questions SET state = $2, revealed = $3 WHERE id = $1";
        self.run(sql, params![row.id, &row.state, revealed]).await.map(drop)
    }

    pub async fn question(&mut self, id: u64) -> Result<Option<QuestionRow>> {
        let sql = "SELECT id, channel_id, state FROM questions WHERE id = $1";
        self.one(sql, params![id]).await
    }

    /// Oldest first. A write locks them.
    pub async fn questions_in(&mut self, channel: ChannelId) -> Result<Vec<QuestionRow>> {
        let sql = locking!(
            self,
            "SELECT id, channel_id, state FROM questions WHERE channel_id = $1 ORDER BY id"
        );
        self.all(sql, params![channel]).await
    }

    /// Those that name this user. A write locks them.
    pub async fn questions_of(&mut self, user: UserId) -> Result<Vec<QuestionRow>> {
        let sql = locking!(
            self,
            "SELECT id, channel_id, state FROM questions WHERE id IN
                (SELECT question_id FROM question_users WHERE user_id = $1) ORDER BY id"
        );
        self.all(sql, params![user]).await
    }

    pub async fn delete_question(&mut self, id: u64) -> Result<()> {
        self.run("DELETE FROM questions WHERE id = $1", params![id]).await.map(drop)
    }

    pub async fn delete_revealed_questions(&mut self, channel: ChannelId) -> Result<()> {
        let sql = "DELETE FROM questions WHERE channel_id = $1 AND revealed <> 0";
        self.run(sql, params![channel]).await.map(drop)
    }

    pub async fn add_question_user(&mut self, question: u64, user: UserId) -> Result<()> {
        let sql = "INSERT INTO question_users (user_id, question_id) VALUES ($1, $2)
            ON CONFLICT DO NOTHING";
        self.run(sql, params![user, question]).await.map(drop)
    }
}
