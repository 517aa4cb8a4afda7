//! What somebody wrote for an action that did not go through.

use serde::{Deserialize, Serialize};

use super::db::params;
use super::{Db, GameId, Result};
use crate::engine::UserId;

#[derive(Debug, Serialize, Deserialize)]
pub struct Unsent {
    /// What they had picked by then, such as the receiver. It is offered again only for the same.
    pub picked: Vec<String>,
    /// By argument.
    pub written: Vec<(String, String)>,
}

impl Unsent {
    pub fn is_for(&self, picked: &[String]) -> bool {
        self.picked.iter().all(|was| picked.contains(was))
    }
}

impl Db {
    /// Oldest first.
    pub async fn unsent(&mut self, game: GameId, user: UserId, verb: &str) -> Result<Vec<Unsent>> {
        let sql = "SELECT typed FROM unsent WHERE game_id = $1 AND user_id = $2 AND verb = $3";
        read(self.all(sql, params![game, user, verb]).await?)
    }

    pub async fn all_unsent(&mut self, user: UserId) -> Result<Vec<Unsent>> {
        let sql = "SELECT typed FROM unsent WHERE user_id = $1 ORDER BY game_id, verb";
        read(self.all(sql, params![user]).await?)
    }

    pub async fn save_unsent(
        &mut self,
        game: GameId,
        user: UserId,
        verb: &str,
        unsent: &[Unsent],
    ) -> Result<()> {
        let sql = "INSERT INTO unsent (game_id, user_id, verb, typed) VALUES ($1, $2, $3, $4)
            ON CONFLICT (game_id, user_id, verb) DO UPDATE SET typed = $4";
        self.run(sql, params![game, user, verb, &serde_json::to_string(unsent)?]).await.map(drop)
    }
}

fn read(rows: Vec<(String,)>) -> Result<Vec<Unsent>> {
    let mut all = Vec::new();
    for (typed,) in rows {
        all.extend(serde_json::from_str::<Vec<Unsent>>(&typed)?);
    }
    Ok(all)
}
