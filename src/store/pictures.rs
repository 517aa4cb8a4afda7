//! Uploaded pictures. One is kept while its key occurs in anything that can show it again.

use super::db::params;
use super::{Db, Error, GameId, Result};

/// In bytes.
struct Quota {
    game: i64,
    server: i64,
}

const QUOTA: Quota = Quota { game: 64 << 20, server: 1024 << 20 };

impl Db {
    /// Call it after logging the action that brings the picture, so that one which it replaces
    /// makes room. Past a quota it fails, and the write must not be committed.
    pub async fn add_picture(&mut self, game: GameId, key: &str, bytes: &[u8]) -> Result<()> {
        let sql = "INSERT INTO pictures (key, game_id, bytes, first_entry)
            SELECT $1, $2, $3, coalesce(MAX(number), 0) FROM log WHERE game_id = $2
            ON CONFLICT DO NOTHING";
        let is_new = self.run(sql, params![key, game, bytes]).await? > 0;
        self.drop_unused_pictures(game).await?;
        if is_new { self.check_quota(game, QUOTA).await } else { Ok(()) }
    }

    /// Gives a game its own copy of a picture that another has, which may be deleted first.
    pub async fn share_picture(&mut self, game: GameId, key: Option<String>) -> Result<()> {
        let Some(key) = key else { return Ok(()) };
        match self.picture(&key).await? {
            Some(bytes) => self.add_picture(game, &key, &bytes).await,
            None => Ok(()),
        }
    }

    /// Its key is the hash of its bytes, so any game's copy will do.
    pub async fn picture(&mut self, key: &str) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT bytes FROM pictures WHERE key = $1 LIMIT 1";
        self.value(sql, params![key]).await
    }

    /// An entry's notices and filed orders keep a picture. Its action, which comes before them,
    /// does not: it names every picture that was ever attached, and shows none.
    pub(super) async fn drop_unused_pictures(&mut self, game: GameId) -> Result<()> {
        // CASE, so that the cheap tests run first.
        let sql = r#"DELETE FROM pictures WHERE game_id = $1
            AND first_entry < (SELECT MAX(number) FROM log WHERE game_id = $1)
            AND CASE
                WHEN (SELECT state FROM games WHERE id = $1) LIKE '%' || key || '%' THEN FALSE
                WHEN EXISTS (SELECT 1 FROM log WHERE game_id = $1 AND number >= first_entry
                    AND (entry LIKE '%"notices":%' || key || '%'
                        OR save LIKE '%' || key || '%' OR turn_save LIKE '%' || key || '%'))
                    THEN FALSE
                ELSE NOT EXISTS (SELECT 1 FROM outbox WHERE parcel LIKE '%' || key || '%')
            END"#;
        self.run(sql, params![game]).await.map(drop)
    }

    async fn check_quota(&mut self, game: GameId, quota: Quota) -> Result<()> {
        let sql = "SELECT SUM(length(bytes)) FILTER (WHERE game_id = $1), SUM(length(bytes))
            FROM games JOIN pictures ON game_id = id
            WHERE guild_id = (SELECT guild_id FROM games WHERE id = $1)";
        let used: (Option<i64>, Option<i64>) =
            self.one(sql, params![game]).await?.unwrap_or_default();
        let (whose, most, remedy) = match used {
            (Some(used), _) if used > quota.game => ("game", quota.game, "Send a smaller one"),
            (_, Some(used)) if used > quota.server => {
                ("server", quota.server, "Whoever hosts the bot can clear those of ended games")
            }
            _ => return Ok(()),
        };
        Err(Error::Quota(format!(
            "That picture would take this {whose} past its {} MiB of pictures, so nothing was \
             changed. {remedy}.",
            most >> 20
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{ChannelId, GuildId};
    use crate::terminal::testing::Club;

    #[tokio::test]
    async fn a_servers_games_share_one_quota() {
        let club = Club::open().await;
        let mut db = club.service.store.write().await.unwrap();
        let mut fits = Vec::new();
        for (channel, guild) in (1..).zip([1, 1, 2, 1]) {
            let game = db.add_game(GuildId(guild), ChannelId(channel), "").await.unwrap().unwrap();
            db.add_picture(game, "key", &[0; 10]).await.unwrap();
            let checked = db.check_quota(game, Quota { game: 10, server: 20 }).await;
            fits.push(checked.map_err(|error| error.to_string().contains("this server")));
        }
        assert_eq!(fits, [Ok(()), Ok(()), Ok(()), Err(true)]);
    }
}
