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
    /// It reads a table, since a connection can be open while nothing is served.
    pub async fn ping(&mut self) -> Result<()> {
        self.all::<(i64,)>("SELECT id FROM games LIMIT 1", params![]).await.map(drop)
    }

    pub async fn census(&mut self) -> Result<Census> {
        let sql = "SELECT (SELECT COUNT(*) FROM games WHERE open_in IS NOT NULL), COUNT(*),
            COUNT(*) FILTER (WHERE lane IN (SELECT lane FROM outbox WHERE waits_for IS NOT NULL))
            FROM outbox WHERE parcel IS NOT NULL";
        let (open_games, queued, blocked) = self.one(sql, params![]).await?.unwrap_or_default();
        Ok(Census { open_games, queued, blocked })
    }
}
