//! Exporting and erasing a user's rolls and cards. An export holds nothing that its reader may not
//! see at the table.

use serde_json::{Value, json};

use super::db::params;
use super::{Db, Error, OutboxItem, Owner, Result, Secret, Show, Subject};
use crate::deck::table::{FORMAT, Saved};
use crate::engine::{UserId, format};

impl Db {
    pub async fn export_dice_of_user(&mut self, user: UserId) -> Result<Value> {
        let sql = "SELECT dice, label FROM long_rolls WHERE user_id = $1 ORDER BY id";
        let long: Vec<(String, String)> = self.all(sql, params![user]).await?;
        let long = long.iter().map(|(dice, label)| json!({ "dice": dice, "label": label }));
        let sql =
            "SELECT channel_id, roll, revealed FROM hidden_rolls WHERE user_id = $1 ORDER BY id";
        let hidden = self.all(sql, params![user]).await?.into_iter().map(hidden);
        let hidden = hidden.collect::<Result<Value>>()?;
        let (mut hands, mut lists) = (Vec::new(), Vec::new());
        for (channel, state) in self.decks_of(user).await? {
            let (saved, channel) = (read(&state)?, channel.0.to_string());
            for (deck, cards) in saved.table.listed_by(user) {
                lists.push(json!({ "channel": channel, "deck": deck, "cards": cards }));
            }
            if let Some(unfinished) = saved.unfinished(user) {
                lists.push(json!({ "channel": channel, "unfinished": unfinished.typed }));
            }
            for (deck, card) in saved.table.held_by(user) {
                hands.push(json!({ "channel": channel, "deck": deck, "card": card }));
            }
        }
        Ok(json!({
            "saved_rolls": self.saved_rolls(Owner::User(user)).await?,
            "long_rolls": long.collect::<Value>(),
            "hidden_rolls": hidden,
            "cards_held": hands,
            "cards_listed": lists,
        }))
    }

    /// Their cards are discarded face down. The caller queues the items, which take down their hands.
    pub async fn erase_dice_of_user(&mut self, user: UserId) -> Result<Vec<OutboxItem>> {
        let mut items = Vec::new();
        for (channel, state) in self.decks_of(user).await? {
            let mut saved = read(&state)?;
            saved.forget(user);
            self.save_decks(channel, &serde_json::to_string(&saved)?).await?;
            items.push(OutboxItem::Refresh(Subject::Decks(channel)));
        }
        for sql in [
            "DELETE FROM decks WHERE guild_id IS NULL
                AND channel_id IN (SELECT channel_id FROM deck_users WHERE user_id = $1)",
            "DELETE FROM deck_users WHERE user_id = $1",
            "DELETE FROM saved_rolls WHERE user_id = $1 AND guild_id = 0",
            "DELETE FROM long_rolls WHERE user_id = $1",
            "DELETE FROM hidden_rolls WHERE user_id = $1",
        ] {
            self.run(sql, params![user]).await?;
        }
        Ok(items)
    }
}

fn read(decks: &str) -> Result<Saved> {
    format::read(decks, FORMAT)?.ok_or(Error::TooNew)
}

fn hidden((channel, secret, revealed): (i64, String, i64)) -> Result<Value> {
    let Secret { by, at, show, record } = serde_json::from_str(&secret)?;
    let lines: Vec<String> = record.full.iter().map(ToString::to_string).collect();
    Ok(json!({
        "channel": channel.to_string(),
        "by": by.name,
        "at": at,
        "show": show,
        "revealed": revealed != 0,
        "roll": (revealed != 0 || show != Show::Blind).then_some(lines),
    }))
}
