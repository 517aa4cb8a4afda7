//! Messages that have been promised and not yet delivered.

use super::db::params;
use super::{Db, Parcel, Result};

impl Db {
    pub async fn queue(&mut self, parcels: &[Parcel], now_ms: i64) -> Result<()> {
        for parcel in parcels {
            let sql = "INSERT INTO outbox (lane, parcel, nonce, due_ms) VALUES ($1, $2, $3, $4)";
            let (lane, json) = (parcel.lane(), serde_json::to_string(parcel)?);
            self.run(sql, params![&lane, &json, rand::random::<i64>(), now_ms]).await?;
        }
        Ok(())
    }
}
