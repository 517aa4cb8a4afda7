//! Where boards and hands have been posted, and how a user is reached by DM.

use super::db::params;
use super::{ChannelId, Db, Destination, MessageId, Result, Subject};
use crate::engine::UserId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Posted {
    pub to: Destination,
    pub channel: ChannelId,
    /// `None` if this edition did not get through.
    pub message: Option<MessageId>,
    pub edition: Option<u32>,
    /// Of what the message shows.
    pub digest: i64,
    /// The file name of the picture that it is known to show.
    pub picture: Option<String>,
    pub posted_at: i64,
    pub changed_ms: i64,
    /// Set while a new message may or may not have arrived.
    pub nonce: Option<u64>,
    /// The message that this one replaces, until it has been deleted.
    pub outdated: Option<MessageId>,
}

pub struct Mailbox {
    pub wanted: bool,
    pub channel: Option<ChannelId>,
    /// The last DM was refused.
    pub closed: bool,
}

type Id = Option<MessageId>;
type Row = (String, ChannelId, Id, Option<i64>, i64, Option<String>, i64, i64, Option<i64>, Id);

impl Db {
    pub async fn posted(&mut self, subject: Subject) -> Result<Vec<Posted>> {
        let sql = "SELECT destination, channel_id, message_id, edition, digest, picture, posted_at,
                   changed_ms, nonce, outdated_id FROM posted WHERE subject = $1 ORDER BY destination";
        let rows: Vec<Row> = self.all(sql, params![&subject.to_string()]).await?;
        let read = |row: Row| {
            let (to, channel, message, edition, digest, picture, posted_at, changed_ms, nonce, old) =
                row;
            Ok(Posted {
                to: serde_json::from_str(&to)?,
                channel,
                message,
                edition: edition.map(|edition| edition as u32),
                digest,
                picture,
                posted_at,
                changed_ms,
                nonce: nonce.map(i64::cast_unsigned),
                outdated: old,
            })
        };
        rows.into_iter().map(read).collect()
    }

    pub async fn save_posted(&mut self, subject: Subject, posted: &Posted) -> Result<()> {
        let sql = "INSERT INTO posted (subject, destination, channel_id, message_id, edition,
                       digest, picture, posted_at, changed_ms, nonce, outdated_id)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
                   ON CONFLICT (subject, destination) DO UPDATE SET channel_id = $3,
                       message_id = $4, edition = $5, digest = $6, picture = $7, posted_at = $8,
                       changed_ms = $9, nonce = $10, outdated_id = $11";
        let (subject, to) = (subject.to_string(), serde_json::to_string(&posted.to)?);
        let row = params![
            &subject,
            &to,
            posted.channel,
            posted.message,
            posted.edition,
            posted.digest,
            posted.picture.as_deref(),
            posted.posted_at,
            posted.changed_ms,
            posted.nonce,
            posted.outdated,
        ];
        self.run(sql, row).await.map(drop)
    }

    pub async fn forget_posted(&mut self, subject: Subject, to: Destination) -> Result<()> {
        let sql = "DELETE FROM posted WHERE subject = $1 AND destination = $2";
        self.run(sql, params![&subject.to_string(), &serde_json::to_string(&to)?]).await.map(drop)
    }

    pub async fn mailbox(&mut self, user: UserId) -> Result<Mailbox> {
        let sql = "SELECT wants_dms, dm_channel_id, dms_closed FROM users WHERE id = $1";
        let row: Option<(i64, Option<ChannelId>, i64)> = self.one(sql, params![user]).await?;
        let (wanted, channel, closed) = row.unwrap_or((1, None, 0));
        Ok(Mailbox { wanted: wanted != 0, channel, closed: closed != 0 })
    }

    /// Saves how the last DM went. One that gets through also lets the hint about closed DMs show again.
    pub async fn save_mailbox(
        &mut self,
        user: UserId,
        channel: Option<ChannelId>,
        closed: bool,
    ) -> Result<()> {
        let sql = "INSERT INTO users (id, dm_channel_id, dms_closed) VALUES ($1, $2, $3)
                   ON CONFLICT (id) DO UPDATE SET dm_channel_id = $2, dms_closed = $3,
                       hinted = users.hinted * $3";
        self.run(sql, params![user, channel, closed]).await.map(drop)
    }
}
