//! A game's log, and the saves that undo and rewind go back to.

use futures::stream::{BoxStream, StreamExt, TryStreamExt, iter};
use serde_json::value::RawValue;

use super::db::params;
use super::outbox::{self, queue};
use super::{Db, GameId, OutboxItem, Result, Store};
use crate::game::{AppliedChange, Entry, LogExcerpt, LogQuery, RewindPoint, Save};

/// How many entries are read at once from a log of any length.
const BATCH: u32 = 8;

macro_rules! add_entry {
    () => {
        "INSERT INTO log (game_id, number, interaction_id, entry, save, opens_turn, turn_save)
        VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (interaction_id) DO NOTHING"
    };
}

/// What is written together with an entry.
pub struct EntryExtras<'a> {
    pub state: &'a str,
    pub due_at: Option<i64>,
    pub items: &'a [OutboxItem],
    pub now_ms: i64,
}

impl Db {
    /// All in one exchange, since every action waits for it.
    /// False, and nothing is written, if this interaction has been logged before.
    pub async fn add_entry(
        &mut self,
        game: GameId,
        done: &AppliedChange,
        EntryExtras { state, due_at, items, now_ms }: EntryExtras<'_>,
    ) -> Result<bool> {
        let sql = if self.is_postgres() {
            concat!(
                "WITH added AS (",
                add_entry!(),
                " RETURNING game_id), queued AS (",
                queue!(postgres, "$10", "EXISTS (SELECT 1 FROM added)"),
                ") UPDATE games SET state = $8, due_at = $9 WHERE id = (SELECT game_id FROM added)"
            )
        } else {
            concat!(
                add_entry!(),
                "; UPDATE games SET state = $8, due_at = $9 WHERE id = $1 AND changes() = 1; ",
                queue!(sqlite, "$10", "changes() = 1")
            )
        };
        let (entry, save) = (serde_json::to_string(&done.entry)?, done.save.as_deref());
        let (number, by, save) = (done.number, done.interaction, save.map(RawValue::get));
        let (turn, turn_save) = done.opens_turn.as_ref().map(|(n, save)| (*n, save.get())).unzip();
        let rows = outbox::rows(items, now_ms)?;
        let row = params![game, number, by, &entry, save, turn, turn_save, state, due_at, &rows];
        let added = self.run(sql, row).await? > 0;
        if let Some((first, last)) = done.expired.filter(|_| added) {
            let sql = "UPDATE log SET save = NULL WHERE game_id = $1 AND number BETWEEN $2 AND $3";
            self.run(sql, params![game, first, last]).await?;
        }
        Ok(added)
    }

    /// The number of the latest entry.
    pub async fn last_entry(&mut self, game: GameId) -> Result<u32> {
        let sql = "SELECT number FROM log WHERE game_id = $1 ORDER BY number DESC LIMIT 1";
        Ok(self.value::<i64>(sql, params![game]).await?.unwrap_or(0) as u32)
    }

    /// From this number on, oldest first.
    pub async fn entries(&mut self, game: GameId, from: u32) -> Result<Vec<Entry>> {
        let sql = "SELECT entry FROM log WHERE game_id = $1 AND number >= $2 ORDER BY number";
        let rows: Vec<(String,)> = self.all(sql, params![game, from]).await?;
        rows.iter().map(|(entry,)| Ok(serde_json::from_str(entry)?)).collect()
    }

    /// A batch of those before this number, newest first, each with its own.
    pub async fn entries_before(&mut self, game: GameId, before: i64) -> Result<Vec<(i64, Entry)>> {
        let sql = "SELECT number, entry FROM log WHERE game_id = $1 AND number < $2
            ORDER BY number DESC LIMIT 100";
        let rows: Vec<(i64, String)> = self.all(sql, params![game, before]).await?;
        rows.iter().map(|(number, entry)| Ok((*number, serde_json::from_str(entry)?))).collect()
    }

    pub async fn rewind_points(&mut self, game: GameId) -> Result<Vec<RewindPoint>> {
        let sql = "SELECT number, CASE WHEN save IS NOT NULL THEN entry END, opens_turn FROM log
            WHERE game_id = $1 AND (save IS NOT NULL OR turn_save IS NOT NULL) ORDER BY number";
        let rows: Vec<(i64, Option<String>, Option<i64>)> = self.all(sql, params![game]).await?;
        let point = |(number, entry, turn): (i64, Option<String>, Option<i64>)| {
            let entry = entry.as_deref().map(serde_json::from_str).transpose()?;
            Ok(RewindPoint {
                number: number as u32,
                entry,
                opens_turn: turn.map(|turn| turn as u32),
            })
        };
        rows.into_iter().map(point).collect()
    }

    /// The number of each entry that holds the save of a turn, with that turn.
    pub async fn turn_openings(&mut self, game: GameId) -> Result<Vec<(u32, u32)>> {
        let sql = "SELECT number, opens_turn FROM log
                   WHERE game_id = $1 AND turn_save IS NOT NULL ORDER BY number";
        let rows: Vec<(i64, i64)> = self.all(sql, params![game]).await?;
        Ok(rows.into_iter().map(|(number, turn)| (number as u32, turn as u32)).collect())
    }

    pub async fn past(&mut self, game: GameId, needs: LogQuery) -> Result<LogExcerpt> {
        let mut past = LogExcerpt::default();
        if let Some(save) = needs.save {
            past.save = self.save(game, save).await?.map(RawValue::from_string).transpose()?;
        }
        if let Some(number) = needs.since {
            past.entries = self.entries(game, number).await?;
        }
        Ok(past)
    }

    async fn save(&mut self, game: GameId, save: Save) -> Result<Option<String>> {
        let (sql, number) = match save {
            Save::Before(number) => {
                ("SELECT save FROM log WHERE game_id = $1 AND number = $2", number)
            }
            Save::TurnOpenedBy(number) => {
                ("SELECT turn_save FROM log WHERE game_id = $1 AND number = $2", number)
            }
        };
        Ok(self.value::<Option<String>>(sql, params![game, number]).await?.flatten())
    }
}

impl Store {
    /// The entries up to this number, oldest first. It holds a few at a time, and no connection
    /// between them.
    pub fn log(&self, game: GameId, last: u32) -> BoxStream<'_, Result<Entry>> {
        let batch = move |first: u32| async move {
            let sql = "SELECT entry FROM log WHERE game_id = $1 AND number BETWEEN $2 AND $3 ORDER BY number";
            let end = last.min(first + BATCH - 1);
            let rows: Vec<(String,)> =
                self.read().await?.all(sql, params![game, first, end]).await?;
            Result::Ok(iter(rows).map(|(entry,)| Ok(serde_json::from_str(&entry)?)))
        };
        iter((0..=last).step_by(BATCH as usize)).then(batch).try_flatten().boxed()
    }
}
