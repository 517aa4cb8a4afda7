//! A server's campaigns.

use super::db::{locking, params};
use super::{Db, Error, GuildId, Result};
use crate::campaign::{Campaign, FORMAT};
use crate::engine::{UserId, format};

pub struct CampaignRow {
    pub id: i64,
    pub organiser: Option<UserId>,
    pub campaign: Campaign,
}

impl Db {
    /// Oldest first. A write locks them, after any game that it locks.
    pub async fn campaigns(&mut self, guild: GuildId) -> Result<Vec<CampaignRow>> {
        let sql = locking!(
            self,
            "SELECT id, organiser_id, state FROM campaigns WHERE guild_id = $1 ORDER BY id"
        );
        let rows: Vec<(i64, Option<UserId>, String)> = self.all(sql, params![guild]).await?;
        let rows = rows.into_iter();
        rows.map(|(id, organiser, it)| Ok(CampaignRow { id, organiser, campaign: read(&it)? }))
            .collect()
    }

    /// The id is that of the interaction that began it.
    pub async fn save_campaign(&mut self, guild: GuildId, row: &mut CampaignRow) -> Result<()> {
        let sql =
            "INSERT INTO campaigns (id, guild_id, organiser_id, state) VALUES ($1, $2, $3, $4)
            ON CONFLICT (id) DO UPDATE SET state = $4";
        let state = row.campaign.save()?;
        self.run(sql, params![row.id, guild, row.organiser, &state]).await.map(drop)
    }

    pub async fn delete_campaign(&mut self, id: i64) -> Result<()> {
        self.run("DELETE FROM campaigns WHERE id = $1", params![id]).await.map(drop)
    }

    pub async fn campaigns_organised_by(&mut self, user: UserId) -> Result<Vec<Campaign>> {
        let sql = "SELECT state FROM campaigns WHERE organiser_id = $1 ORDER BY id";
        let rows: Vec<(String,)> = self.all(sql, params![user]).await?;
        rows.iter().map(|(state,)| read(state)).collect()
    }
}

fn read(state: &str) -> Result<Campaign> {
    format::read(state, FORMAT)?.ok_or(Error::TooNew)
}
