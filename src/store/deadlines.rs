//! Which games are due, and when no process was running.

use super::db::{locking, params};
use super::{Db, GameId, Result};
use crate::game::Outage;

impl Db {
    pub async fn next_deadline(&mut self) -> Result<Option<i64>> {
        let sql = "SELECT due_at FROM games WHERE due_at IS NOT NULL ORDER BY due_at LIMIT 1";
        self.value(sql, &[]).await
    }

    /// A batch, the longest overdue first.
    pub async fn due_games(&mut self, now: i64) -> Result<Vec<GameId>> {
        let sql = "SELECT id FROM games WHERE due_at <= $1 ORDER BY due_at LIMIT 100";
        Ok(self.all(sql, params![now]).await?.into_iter().map(|(id,)| id).collect())
    }

    /// Locks the game if it is still due, and no other process holds it.
    pub async fn claim_due(&mut self, game: GameId, now: i64) -> Result<bool> {
        let sql = match self.locks_rows() {
            true => "SELECT id FROM games WHERE id = $1 AND due_at <= $2 FOR UPDATE SKIP LOCKED",
            false => "SELECT id FROM games WHERE id = $1 AND due_at <= $2",
        };
        Ok(self.one::<(i64,)>(sql, params![game, now]).await?.is_some())
    }

    pub async fn postpone(&mut self, game: GameId, until: i64) -> Result<()> {
        self.run("UPDATE games SET due_at = $2 WHERE id = $1", params![game, until]).await.map(drop)
    }

    /// Notes that a process is running. Returns when one last did.
    pub async fn beat(&mut self, now: i64) -> Result<Option<i64>> {
        let last = self.one(locking!(self, "SELECT at FROM heartbeat"), &[]).await?;
        self.run("UPDATE heartbeat SET at = $1", params![now]).await?;
        Ok(last.and_then(|(at,)| at))
    }

    /// Every game with a deadline falls due, so that it is given its time back and shows so.
    pub async fn add_outage(&mut self, outage: Outage) -> Result<()> {
        let sql = "INSERT INTO outages (began_at, ended_at) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.run(sql, params![outage.from, outage.to]).await?;
        let sql = "UPDATE games SET due_at = $1 WHERE due_at > $1";
        self.run(sql, params![outage.to]).await.map(drop)
    }

    /// After the clock has been put back: ends at `now` the outages that lie ahead, which never
    /// happened. Every game with a deadline falls due, so that it gives up that time.
    pub async fn cancel_outages_after(&mut self, now: i64) -> Result<()> {
        for sql in [
            "DELETE FROM outages WHERE began_at >= $1",
            "UPDATE outages SET ended_at = $1 WHERE ended_at > $1",
            "UPDATE games SET due_at = $1 WHERE due_at > $1",
        ] {
            self.run(sql, params![now]).await?;
        }
        Ok(())
    }

    /// Oldest first.
    pub async fn outages(&mut self) -> Result<Vec<Outage>> {
        let rows =
            self.all("SELECT began_at, ended_at FROM outages ORDER BY began_at", &[]).await?;
        Ok(rows.into_iter().map(|(from, to)| Outage { from, to }).collect())
    }
}
