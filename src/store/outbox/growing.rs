//! A channel's latest message of results, which later ones are added to.
//!
//! It changes only as an item of its lane is finished, so every attempt at an item finds it alike.

use serde::{Deserialize, Serialize};

use crate::render::Message;
use crate::store::db::params;
use crate::store::{Db, MessageId, Result, Series};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Growing {
    pub id: MessageId,
    pub posted_at: i64,
    /// That of its first result.
    pub series: Series,
    pub message: Message,
}

/// Spares a message that an unfinished attempt may have added to.
macro_rules! delete_idle {
    ($condition:literal) => {
        concat!(
            "DELETE FROM growing WHERE ",
            $condition,
            " AND NOT EXISTS (SELECT 1 FROM outbox
                WHERE lane = growing.lane AND (attempts > 0 OR holder IS NOT NULL))"
        )
    };
}

impl Db {
    pub(super) async fn save_growing(&mut self, lane: &str, growing: &Growing) -> Result<()> {
        let sql = "INSERT INTO growing (lane, posted_at, message) VALUES ($1, $2, $3)
                   ON CONFLICT (lane) DO UPDATE SET posted_at = $2, message = $3";
        let json = serde_json::to_string(growing)?;
        self.run(sql, params![lane, growing.posted_at, &json]).await.map(drop)
    }

    pub(super) async fn stop_growing(&mut self, lane: &str) -> Result<()> {
        self.run(delete_idle!("lane = $1"), params![lane]).await.map(drop)
    }

    pub async fn forget_growing_before(&mut self, time: i64) -> Result<()> {
        self.run(delete_idle!("posted_at < $1"), params![time]).await.map(drop)
    }

    pub(in crate::store) async fn erase_growing(&mut self, lane: &str) -> Result<()> {
        self.run("DELETE FROM growing WHERE lane = $1", params![lane]).await.map(drop)
    }
}
