//! Exporting a user's rolls and cards, and erasing a user's or a server's. An export holds nothing
//! that its reader may not see at the table.

use serde_json::{Value, json};

use super::db::params;
use super::{Db, Error, GuildId, OutboxItem, Owner, Result, Secret, Show, Subject};
use crate::deck::table::{FORMAT, Saved};
use crate::engine::{UserId, format};

impl Db {
    pub async fn export_dice_of_user(&mut self, user: UserId) -> Result<Value> {
        let sql = "SELECT dice, label FROM long_rolls WHERE user_id = $1 ORDER BY id";
        let long: Vec<(String, String)> = self.all(sql, params![user]).await?;
        let long = long.iter().map(|(dice, label)| json!({ "dice": dice, "label": label }));
        let sql =
            "SELECT channel_id, roll, revealed FROM hidden_rolls WHERE user_id = $1 ORDER BY id";
        let hidden = hidden(self.all(sql, params![user]).await?, |show| show != Show::Blind)?;
        let (mut hands, mut lists) = (Vec::new(), Vec::new());
        for (channel, state) in self.decks_of(user).await? {
            let saved = read(&state)?;
            lists.extend(saved.table.listed_by(user).into_iter().map(
                |(deck, cards)| json!({ "channel": channel.0.to_string(), "deck": deck, "cards": cards }),
            ));
            lists.extend(
                saved
                    .unfinished(user)
                    .map(|it| json!({ "channel": channel.0.to_string(), "unfinished": it.typed })),
            );
            hands.extend(saved.table.held_by(user).into_iter().map(
                |(deck, card)| json!({ "channel": channel.0.to_string(), "deck": deck, "card": card }),
            ));
        }
        Ok(json!({
            "saved_rolls": self.saved_rolls(Owner::User(user)).await?,
            "long_rolls": long.collect::<Value>(),
            "hidden_rolls": hidden,
            "cards_held": hands,
            "cards_listed": lists,
        }))
    }

    /// Their cards are discarded face down. The caller queues the parcels, which take down their hands.
    pub async fn erase_dice_of_user(&mut self, user: UserId) -> Result<Vec<OutboxItem>> {
        let mut parcels = Vec::new();
        for (channel, state) in self.decks_of(user).await? {
            let mut saved = read(&state)?;
            saved.forget(user);
            self.save_decks(channel, &serde_json::to_string(&saved)?).await?;
            parcels.push(OutboxItem::Refresh(Subject::Decks(channel)));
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
        Ok(parcels)
    }

    /// The caller queues the parcels, which take down the hands.
    pub async fn erase_dice_of_server(&mut self, guild: GuildId) -> Result<Vec<OutboxItem>> {
        let channels = self.decks_in(guild).await?.into_iter();
        for sql in [
            "DELETE FROM decks WHERE guild_id = $1",
            "DELETE FROM saved_rolls WHERE user_id = 0 AND guild_id = $1",
            "DELETE FROM long_rolls WHERE guild_id = $1",
            "DELETE FROM hidden_rolls WHERE guild_id = $1",
        ] {
            self.run(sql, params![guild]).await?;
        }
        Ok(channels.map(|(channel, _)| OutboxItem::Refresh(Subject::Decks(channel))).collect())
    }
}

fn read(decks: &str) -> Result<Saved> {
    format::read(decks, FORMAT)?.ok_or(Error::TooNew)
}

fn hidden(rows: Vec<(i64, String, i64)>, may_see: fn(Show) -> bool) -> Result<Vec<Value>> {
    let export = |(channel, secret, revealed): (i64, String, i64)| {
        let Secret { by, at, show, record } = serde_json::from_str(&secret)?;
        let lines: Vec<String> = record.full.iter().map(ToString::to_string).collect();
        Ok(json!({
            "channel": channel.to_string(),
            "by": by.name,
            "at": at,
            "show": show,
            "revealed": revealed != 0,
            "roll": (revealed != 0 || may_see(show)).then_some(lines),
        }))
    };
    rows.into_iter().map(export).collect()
}
