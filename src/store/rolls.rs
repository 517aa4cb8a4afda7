//! Saved rolls, hidden rolls, and those too long for a button.

use serde::{Deserialize, Serialize};

use super::db::{locking, params};
use super::{ChannelId, Db, GameId, GuildId, Result};
use crate::dice::Record;
use crate::engine::words::fold;
use crate::engine::{User, UserId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    User(UserId),
    Server(GuildId),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, sqlx::FromRow)]
pub struct SavedRoll {
    pub name: String,
    pub dice: String,
}

pub struct HiddenRoll {
    pub id: u64,
    pub channel: ChannelId,
    pub game: Option<GameId>,
    pub secret: Secret,
    pub revealed: bool,
}

/// It is stored as JSON, so its fields are a promise.
#[derive(Serialize, Deserialize)]
pub struct Secret {
    pub by: User,
    pub at: i64,
    pub show: Show,
    pub record: Record,
}

/// Who sees a hidden roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Show {
    Me,
    /// The roller and the neutral umpire.
    Umpire,
    /// The neutral umpire alone.
    Blind,
}

impl Owner {
    pub(super) fn columns(self) -> (u64, u64) {
        match self {
            Owner::User(user) => (user.0, 0),
            Owner::Server(guild) => (0, guild.0),
        }
    }
}

impl Db {
    /// By name.
    pub async fn saved_rolls(&mut self, owner: Owner) -> Result<Vec<SavedRoll>> {
        let sql =
            "SELECT name, dice FROM saved_rolls WHERE user_id = $1 AND guild_id = $2 ORDER BY key";
        let (user, guild) = owner.columns();
        self.all(sql, params![user, guild]).await
    }

    /// Replaces one of the same name.
    pub async fn save_roll(&mut self, owner: Owner, roll: &SavedRoll) -> Result<()> {
        let sql = "INSERT INTO saved_rolls (user_id, guild_id, key, name, dice)
            VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (user_id, guild_id, key) DO UPDATE SET name = $4, dice = $5";
        let ((user, guild), key) = (owner.columns(), fold(&roll.name));
        self.run(sql, params![user, guild, &key, &roll.name, &roll.dice]).await.map(drop)
    }

    pub async fn forget_roll(&mut self, owner: Owner, name: &str) -> Result<()> {
        let sql = "DELETE FROM saved_rolls WHERE user_id = $1 AND guild_id = $2 AND key = $3";
        let (user, guild) = owner.columns();
        self.run(sql, params![user, guild, &fold(name)]).await.map(drop)
    }

    pub async fn keep_long_roll(
        &mut self,
        id: u64,
        (user, guild): (UserId, Option<GuildId>),
        (dice, label): (&str, &str),
    ) -> Result<()> {
        let sql = "INSERT INTO long_rolls (id, user_id, guild_id, dice, label)
            VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING";
        self.run(sql, params![id, user, guild, dice, label]).await.map(drop)
    }

    /// Its dice and its label.
    pub async fn long_roll(&mut self, id: u64) -> Result<Option<(String, String)>> {
        self.one("SELECT dice, label FROM long_rolls WHERE id = $1", params![id]).await
    }

    /// False if its interaction has made one before.
    pub async fn hide_roll(&mut self, roll: &HiddenRoll, guild: Option<GuildId>) -> Result<bool> {
        let sql = "INSERT INTO hidden_rolls (id, user_id, guild_id, channel_id, game_id, roll)
            VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING";
        let secret = serde_json::to_string(&roll.secret)?;
        let row = params![roll.id, roll.secret.by.id, guild, roll.channel, roll.game, &secret];
        Ok(self.run(sql, row).await? == 1)
    }

    /// A write locks it.
    pub async fn hidden_roll(&mut self, id: u64) -> Result<Option<HiddenRoll>> {
        let sql = locking!(
            self,
            "SELECT channel_id, game_id, roll, revealed FROM hidden_rolls WHERE id = $1"
        );
        let row: Option<(ChannelId, Option<GameId>, String, i64)> =
            self.one(sql, params![id]).await?;
        let Some((channel, game, secret, revealed)) = row else { return Ok(None) };
        let secret = serde_json::from_str(&secret)?;
        Ok(Some(HiddenRoll { id, channel, game, secret, revealed: revealed != 0 }))
    }

    /// The user's latest here that is still hidden.
    pub async fn last_hidden_roll(
        &mut self,
        user: UserId,
        channel: ChannelId,
    ) -> Result<Option<u64>> {
        let sql = "SELECT id FROM hidden_rolls
            WHERE user_id = $1 AND channel_id = $2 AND revealed = 0 ORDER BY id DESC LIMIT 1";
        Ok(self.value(sql, params![user, channel]).await?.map(i64::cast_unsigned))
    }

    pub async fn reveal_roll(&mut self, id: u64) -> Result<()> {
        self.run("UPDATE hidden_rolls SET revealed = 1 WHERE id = $1", params![id]).await.map(drop)
    }
}
