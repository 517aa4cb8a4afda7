//! What a user has chosen, and what they have been told.

use super::db::params;
use super::{Db, Result};
use crate::engine::UserId;

#[derive(Clone, Copy, Debug)]
pub struct Preferences {
    pub dms: bool,
    pub reminders: bool,
    /// Discord refused the last DM to them.
    pub dms_closed: bool,
    /// They have been told so.
    pub hinted: bool,
}

impl Preferences {
    pub fn takes_dms(self) -> bool {
        self.dms && !self.dms_closed
    }
}

impl Db {
    pub async fn preferences(&mut self, user: UserId) -> Result<Preferences> {
        let sql = "SELECT wants_dms, wants_reminders, dms_closed, hinted FROM users WHERE id = $1";
        let row: Option<(i64, i64, i64, i64)> = self.one(sql, params![user]).await?;
        let flags = <[i64; 4]>::from(row.unwrap_or((1, 1, 0, 0)));
        let [dms, reminders, dms_closed, hinted] = flags.map(|flag| flag != 0);
        Ok(Preferences { dms, reminders, dms_closed, hinted })
    }

    /// `None` leaves a preference as it is.
    pub async fn set_preferences(
        &mut self,
        user: UserId,
        dms: Option<bool>,
        reminders: Option<bool>,
    ) -> Result<()> {
        let sql = "INSERT INTO users (id, wants_dms, wants_reminders)
            VALUES ($1, coalesce($2, 1), coalesce($3, 1))
            ON CONFLICT (id) DO UPDATE SET wants_dms = coalesce($2, users.wants_dms),
                wants_reminders = coalesce($3, users.wants_reminders)";
        self.run(sql, params![user, dms, reminders]).await.map(drop)
    }

    pub async fn note_hint(&mut self, user: UserId) -> Result<()> {
        self.run("UPDATE users SET hinted = 1 WHERE id = $1", params![user]).await.map(drop)
    }
}
