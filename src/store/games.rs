//! Games, and who is in them.

use super::db::params;
use super::{Db, Result};

impl Db {
    /// A user's picture. Its key is the hash of its bytes, so any game's copy will do.
    pub async fn picture(&mut self, key: &str) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT bytes FROM pictures WHERE key = $1 LIMIT 1";
        Ok(self.one(sql, params![key]).await?.map(|(bytes,)| bytes))
    }
}
