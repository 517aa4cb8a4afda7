//! Messages that have been promised and not yet delivered.

mod growing;
#[cfg(test)]
mod tests;

use futures::StreamExt;
use sqlx::postgres::PgListener;
use tokio::sync::Notify;

pub use self::growing::Growing;
use super::db::params;
use super::{Db, Destination, OutboxItem, Result, Store};

/// A refresh waits this long for the results that it follows, and for others to merge with.
const GATHER_MS: i64 = 200;
/// The `due_ms` of a message that is behind another, until that one is finished. Only the first of
/// a lane is ever due for long, so a long lane costs the others nothing.
const PARKED: i64 = i64::MAX;

/// Tells one process's claims from another's.
#[derive(Clone, Copy, Debug)]
pub struct WorkerId(pub i64);

/// The first item of a lane, which nobody else takes while its lease lasts.
#[derive(Clone)]
pub struct Claim {
    pub id: i64,
    pub lane: String,
    /// `None` if this version of the program cannot read it.
    pub item: Option<OutboxItem>,
    pub nonce: u64,
    /// How often it has been put off, or taken from a process whose lease ran out.
    pub attempts: u32,
    /// The message before it, if that can still grow.
    pub growing: Option<Growing>,
    has_followers: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Delay {
    /// Nothing brings the next attempt before this.
    pub held_until_ms: i64,
    /// A new item in the lane, or [`Db::wake`], brings it before this.
    pub due_ms: i64,
    pub waits_for: Option<Destination>,
}

/// What is queued for a destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backlog {
    None,
    Moving,
    /// It waits for a permission.
    Barred,
}

impl Claim {
    pub fn is_refresh(&self) -> bool {
        matches!(self.item, Some(OutboxItem::Refresh(_)))
    }
}

/// It ends with the lane's growing message, and the lane of the row that comes next.
type ClaimRow = (i64, String, String, i64, i64, Option<String>, Option<String>);

// These statements are worded so that only the right index serves them. `lane >= … ORDER BY lane,
// id` finds a lane's first row, where `MIN(id)` may scan a table that one lane fills, and
// `due_ms + 0` and `lane || ''` keep a planner from walking all that is not yet due, or a whole lane.
macro_rules! claim {
    ($lock:literal) => {
        concat!(
            "WITH due AS MATERIALIZED (SELECT lane FROM outbox WHERE due_ms <= $1),
            heads AS MATERIALIZED (
                SELECT id FROM outbox AS head
                WHERE id IN (
                    SELECT (SELECT id FROM outbox WHERE lane >= due.lane ORDER BY lane, id LIMIT 1)
                    FROM due)
                AND held_until_ms <= $1
                AND NOT EXISTS (SELECT 1 FROM outbox
                    WHERE holder IS NOT NULL AND lane || '' = head.lane AND held_until_ms > $1)
                AND parcel IS NOT NULL
                ORDER BY id LIMIT $2 ",
            $lock,
            ") UPDATE outbox SET holder = $3, held_until_ms = $4,
                attempts = attempts + CASE WHEN holder IS NULL THEN 0 ELSE 1 END
            WHERE id IN (SELECT id FROM heads)
            RETURNING id, lane, parcel, nonce, attempts,
                (SELECT message FROM growing WHERE growing.lane = outbox.lane),
                (SELECT next.lane FROM outbox AS next WHERE next.lane >= outbox.lane
                    ORDER BY next.lane, next.id LIMIT 1 OFFSET 1)"
        )
    };
}

/// Inserts the [`rows`] that a parameter holds, in order, if a condition holds.
macro_rules! queue {
    (postgres, $rows:literal, $condition:literal) => {
        concat!(
            "INSERT INTO outbox (lane, parcel, nonce, due_ms)
            SELECT value ->> 0, value ->> 1, (value ->> 2)::BIGINT, (value ->> 3)::BIGINT
            FROM jsonb_array_elements(",
            $rows,
            "::JSONB) WITH ORDINALITY WHERE ",
            $condition,
            " ORDER BY ordinality"
        )
    };
    (sqlite, $rows:literal, $condition:literal) => {
        concat!(
            "INSERT INTO outbox (lane, parcel, nonce, due_ms)
            SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(",
            $rows,
            ") WHERE ",
            $condition,
            " ORDER BY key"
        )
    };
}
pub(super) use queue;

/// As one value, so that any number of items take one statement.
pub(super) fn rows(items: &[OutboxItem], now_ms: i64) -> Result<String> {
    let mut rows = Vec::with_capacity(items.len());
    for item in items {
        let wait = if matches!(item, OutboxItem::Refresh(_)) { GATHER_MS } else { 0 };
        let json = serde_json::to_string(item)?;
        rows.push((item.lane(), json, rand::random::<i64>(), now_ms + wait));
    }
    Ok(serde_json::to_string(&rows)?)
}

impl Db {
    pub async fn queue(&mut self, items: &[OutboxItem], now_ms: i64) -> Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        let sql = match self.is_postgres() {
            true => queue!(postgres, "$1", "TRUE"),
            false => queue!(sqlite, "$1", "TRUE"),
        };
        self.run(sql, params![&rows(items, now_ms)?]).await.map(drop)
    }

    /// Takes the first item of each lane that is due, the oldest first.
    pub async fn claim(
        &mut self,
        holder: WorkerId,
        most: u32,
        now_ms: i64,
        until_ms: i64,
    ) -> Result<Vec<Claim>> {
        self.run("DELETE FROM outbox WHERE due_ms <= $1 AND parcel IS NULL", params![now_ms])
            .await?;
        let sql = if self.is_postgres() { claim!("FOR UPDATE SKIP LOCKED") } else { claim!("") };
        let rows: Vec<ClaimRow> = self.all(sql, params![now_ms, most, holder.0, until_ms]).await?;
        let mut claims = Vec::with_capacity(rows.len());
        for (id, lane, json, nonce, attempts, growing, next_lane) in rows {
            let claim = Claim {
                id,
                item: serde_json::from_str(&json).ok(),
                nonce: nonce.cast_unsigned(),
                attempts: attempts as u32,
                growing: growing.and_then(|json| serde_json::from_str(&json).ok()),
                has_followers: next_lane.as_ref() == Some(&lane),
                lane,
            };
            if claim.has_followers && claim.is_refresh() {
                // This one has yet to look at the game, so it will show what they would have shown.
                let sql = "DELETE FROM outbox WHERE lane = $1 AND id > $2";
                self.run(sql, params![&claim.lane, id]).await?;
            } else if claim.has_followers {
                // Only those after the last that is parked, or a long lane would be read each time.
                let sql = "UPDATE outbox SET due_ms = $3 WHERE lane = $1 AND id > coalesce(
                           (SELECT id FROM outbox WHERE lane = $1 AND id > $2 AND due_ms + 0 = $3
                            ORDER BY id DESC LIMIT 1), $2)";
                self.run(sql, params![&claim.lane, id, PARKED]).await?;
            }
            claims.push(claim);
        }
        Ok(claims)
    }

    pub async fn renew(&mut self, claims: &[i64], holder: WorkerId, until_ms: i64) -> Result<()> {
        let sql = if self.is_postgres() {
            "UPDATE outbox SET held_until_ms = $1 WHERE holder = $2
             AND id IN (SELECT jsonb_array_elements_text($3::JSONB)::BIGINT)"
        } else {
            "UPDATE outbox SET held_until_ms = $1 WHERE holder = $2
             AND id IN (SELECT value FROM json_each($3))"
        };
        self.run(sql, params![until_ms, holder.0, &serde_json::to_string(claims)?]).await.map(drop)
    }

    /// `growing` is the message that now holds the item, if later ones may be added to it.
    pub async fn finish(
        &mut self,
        claim: &Claim,
        growing: Option<&Growing>,
        now_ms: i64,
    ) -> Result<()> {
        let sql = "DELETE FROM outbox WHERE id = $1 RETURNING attempts";
        let Some(attempts) = self.value::<i64>(sql, params![claim.id]).await? else {
            return Ok(());
        };
        // The edit of another attempt may yet land, and would cover whatever was added after it.
        match growing.filter(|_| attempts == 0) {
            Some(growing) => self.save_growing(&claim.lane, growing).await?,
            None if claim.growing.is_some() => self.stop_growing(&claim.lane).await?,
            None => {}
        }
        if !claim.is_refresh() && (claim.has_followers || attempts > 0) {
            let sql = "UPDATE outbox SET due_ms = $1 WHERE lane = $2
                       AND id = (SELECT id FROM outbox WHERE lane >= $2 ORDER BY lane, id LIMIT 1)";
            self.run(sql, params![now_ms, &claim.lane]).await?;
        }
        if attempts > 0 {
            let sql = "UPDATE outbox SET due_ms = $1 WHERE waits_for = $2 AND due_ms + 0 > $1";
            self.run(sql, params![now_ms, &claim.lane]).await?;
        }
        Ok(())
    }

    /// Finishes a claim, and keeps the rest of its lane back for a while.
    pub async fn rest(&mut self, claim: &Claim, until_ms: i64) -> Result<()> {
        let sql = "UPDATE outbox SET parcel = NULL, holder = NULL, waits_for = NULL,
                   held_until_ms = $1, due_ms = $1 WHERE id = $2";
        self.run(sql, params![until_ms, claim.id]).await.map(drop)
    }

    /// Keeps a refresh that has done all that is due, to run again when the rest is.
    pub async fn hold(&mut self, claim: &Claim, rest_until_ms: i64, due_ms: i64) -> Result<()> {
        let sql = "UPDATE outbox SET attempts = 0, holder = NULL, waits_for = NULL,
                   held_until_ms = $1, due_ms = $2 WHERE id = $3";
        self.run(sql, params![rest_until_ms, due_ms, claim.id]).await.map(drop)
    }

    pub async fn put_off(&mut self, claim: &Claim, holder: WorkerId, delay: Delay) -> Result<()> {
        let sql = "UPDATE outbox SET attempts = attempts + 1, holder = NULL, held_until_ms = $1,
                   due_ms = $2, waits_for = $3 WHERE id = $4 AND holder = $5";
        let Delay { held_until_ms, due_ms, waits_for } = delay;
        let waits_for = waits_for.map(|to| to.to_string());
        let params = params![held_until_ms, due_ms, waits_for.as_deref(), claim.id, holder.0];
        self.run(sql, params).await.map(drop)
    }

    /// Makes due whatever has been waiting for these destinations.
    pub async fn wake(&mut self, destinations: &[Destination], now_ms: i64) -> Result<()> {
        let sql = if self.is_postgres() {
            "UPDATE outbox SET due_ms = $1 WHERE due_ms + 0 > $1
             AND waits_for = ANY (ARRAY(SELECT jsonb_array_elements_text($2::JSONB)))"
        } else {
            "UPDATE outbox SET due_ms = $1 WHERE due_ms + 0 > $1
             AND waits_for IN (SELECT value FROM json_each($2))"
        };
        let names: Vec<_> = destinations.iter().map(Destination::to_string).collect();
        self.run(sql, params![now_ms, &serde_json::to_string(&names)?]).await.map(drop)
    }

    /// Brings every wait within what the courier could have set by the present clock.
    pub async fn limit_waits(&mut self, soon_ms: i64, barred_ms: i64) -> Result<()> {
        let sql = "UPDATE outbox SET held_until_ms = $1 WHERE held_until_ms > $1";
        self.run(sql, params![soon_ms]).await?;
        let sql = "UPDATE outbox SET due_ms = CASE WHEN waits_for IS NULL THEN $1 ELSE $2 END
                   WHERE due_ms > CASE WHEN waits_for IS NULL THEN $1 ELSE $2 END AND due_ms < $3";
        self.run(sql, params![soon_ms, barred_ms, PARKED]).await.map(drop)
    }

    pub async fn next_due(&mut self, after_ms: i64) -> Result<Option<i64>> {
        let sql = "SELECT due_ms FROM outbox WHERE due_ms > $1 ORDER BY due_ms LIMIT 1";
        self.value(sql, params![after_ms]).await
    }

    pub async fn backlog(&mut self, to: Destination) -> Result<Backlog> {
        let sql = "SELECT waits_for FROM outbox WHERE lane = $1
                   AND id = (SELECT id FROM outbox WHERE lane >= $1 ORDER BY lane, id LIMIT 1)";
        Ok(match self.one::<(Option<String>,)>(sql, params![&to.to_string()]).await? {
            None => Backlog::None,
            Some((None,)) => Backlog::Moving,
            Some((Some(_),)) => Backlog::Barred,
        })
    }

    /// Tells other processes that there are items for them to take. Actions never do this,
    /// because Postgres commits notifying transactions one at a time.
    pub async fn call_couriers(&mut self) -> Result<()> {
        if self.is_postgres() {
            self.run("NOTIFY outbox", &[]).await?;
        }
        Ok(())
    }
}

impl Store {
    /// Notifies `listeners` at each [`Db::call_couriers`], until the connection fails.
    pub async fn hear_calls(&self, listeners: &Notify) -> Result<()> {
        let Store::Postgres(pool) = self else { return std::future::pending().await };
        let mut listener = PgListener::connect_with(pool).await?;
        listener.listen("outbox").await?;
        let mut calls = listener.into_stream();
        while calls.next().await.transpose()?.is_some() {
            listeners.notify_one();
        }
        Ok(())
    }
}
