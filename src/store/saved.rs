//! Texts saved by name for a user or a server: tables, deck lists and armies.

use serde_json::{Value, json};

use super::db::params;
use super::{Db, GuildId, Owner, Result};
use crate::engine::UserId;
use crate::engine::words::fold;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedText {
    /// It stays the same when the text is replaced.
    pub id: u64,
    pub owner: Owner,
    pub name: String,
    pub body: String,
}

impl Db {
    /// The id and the name of each, by name.
    pub async fn saved_names(&mut self, owner: Owner, kind: &str) -> Result<Vec<(u64, String)>> {
        let sql = "SELECT id, name FROM saved_texts
            WHERE user_id = $1 AND guild_id = $2 AND kind = $3 ORDER BY key";
        let (user, guild) = owner.columns();
        let rows: Vec<(i64, String)> = self.all(sql, params![user, guild, kind]).await?;
        Ok(rows.into_iter().map(|(id, name)| (id.cast_unsigned(), name)).collect())
    }

    pub async fn saved_text(&mut self, kind: &str, id: u64) -> Result<Option<SavedText>> {
        let sql =
            "SELECT user_id, guild_id, name, body FROM saved_texts WHERE id = $1 AND kind = $2";
        let row: Option<(UserId, GuildId, String, String)> =
            self.one(sql, params![id, kind]).await?;
        let Some((user, guild, name, body)) = row else { return Ok(None) };
        let owner = if user.0 == 0 { Owner::Server(guild) } else { Owner::User(user) };
        Ok(Some(SavedText { id, owner, name, body }))
    }

    /// The size of an owner's texts of every kind.
    pub async fn saved_bytes(&mut self, owner: Owner) -> Result<usize> {
        let sql = "SELECT COALESCE(SUM(octet_length(body)), 0) FROM saved_texts
            WHERE user_id = $1 AND guild_id = $2";
        let (user, guild) = owner.columns();
        Ok(self.value::<i64>(sql, params![user, guild]).await?.unwrap_or(0) as usize)
    }

    /// Replaces one of the same kind and name. Returns its id.
    pub async fn save_text(
        &mut self,
        owner: Owner,
        kind: &str,
        name: &str,
        body: &str,
    ) -> Result<u64> {
        let sql = "INSERT INTO saved_texts (user_id, guild_id, kind, key, name, body)
            VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT (user_id, guild_id, kind, key) DO UPDATE SET name = $5, body = $6
            RETURNING id";
        let ((user, guild), key) = (owner.columns(), fold(name));
        let row = self.one::<(i64,)>(sql, params![user, guild, kind, &key, name, body]).await?;
        Ok(row.ok_or(sqlx::Error::RowNotFound)?.0.cast_unsigned())
    }

    pub async fn forget_text(&mut self, id: u64) -> Result<()> {
        self.run("DELETE FROM saved_texts WHERE id = $1", params![id]).await.map(drop)
    }

    pub async fn export_saved_texts(&mut self, user: UserId) -> Result<Value> {
        let sql = "SELECT kind, name, body FROM saved_texts WHERE user_id = $1 ORDER BY kind, key";
        let rows: Vec<(String, String, String)> = self.all(sql, params![user]).await?;
        let export = |(kind, name, text)| json!({ "kind": kind, "name": name, "text": text });
        Ok(rows.into_iter().map(export).collect())
    }
}
