//! What the health and metrics endpoints ask of the database.

use super::db::params;
use super::{Db, Result};

#[derive(Default)]
pub struct Census {
    pub open_games: i64,
    pub queued: i64,
    /// Those of the queued that wait for a person, such as a moderator who took a permission.
    pub blocked: i64,
}

impl Db {
    /// Reads the tables that every action needs, and writes about as much as one does.
    pub async fn probe(&mut self) -> Result<()> {
        let sql = "SELECT (SELECT length(state) FROM games LIMIT 1) + (SELECT length(entry) FROM log LIMIT 1)";
        self.run(sql, params![]).await?;
        // Random, since unchanged or compressible bytes would take no room.
        let bytes: Vec<u8> = rand::random_iter().take(32 << 10).collect();
        self.run("UPDATE heartbeat SET probe = $1", params![&bytes[..]]).await.map(drop)
    }

    pub async fn census(&mut self) -> Result<Census> {
        let sql = "SELECT (SELECT COUNT(*) FROM games WHERE open_in IS NOT NULL), COUNT(*),
            COUNT(*) FILTER (WHERE lane IN (SELECT lane FROM outbox WHERE waits_for IS NOT NULL))
            FROM outbox WHERE parcel IS NOT NULL";
        let (open_games, queued, blocked) = self.one(sql, params![]).await?.unwrap_or_default();
        Ok(Census { open_games, queued, blocked })
    }
}
