//! Deleting what is kept about a user or a server, wherever it is.

use std::collections::BTreeSet;

use super::db::params;
use super::{ChannelId, Db, Destination, GameId, GuildId, OutboxItem, Result, Subject};
use crate::engine::UserId;

impl Db {
    /// Ended ones too, oldest first.
    pub async fn games_that_met(&mut self, user: UserId) -> Result<Vec<GameId>> {
        let sql = "SELECT game_id FROM players WHERE user_id = $1 ORDER BY game_id";
        Ok(self.all(sql, params![user]).await?.into_iter().map(|(id,)| id).collect())
    }

    pub async fn delete_game(&mut self, id: GameId) -> Result<()> {
        self.run("DELETE FROM games WHERE id = $1", params![id]).await?;
        self.erase_subject(Subject::Game(id)).await
    }

    /// All but what games, decks and questions hold inside their states.
    pub async fn erase_user(&mut self, user: UserId) -> Result<()> {
        for sql in [
            "DELETE FROM players WHERE user_id = $1",
            "DELETE FROM unsent WHERE user_id = $1",
            "DELETE FROM question_users WHERE user_id = $1",
            "DELETE FROM saved_texts WHERE user_id = $1 AND guild_id = 0",
            "DELETE FROM users WHERE id = $1",
            "UPDATE campaigns SET organiser_id = NULL WHERE organiser_id = $1",
        ] {
            self.run(sql, params![user]).await?;
        }
        self.erase_destination(Destination::User(user)).await
    }

    /// Takes a user out of the messages that still wait for a channel.
    pub async fn anonymise_queued(
        &mut self,
        channel: ChannelId,
        user: UserId,
        names: &BTreeSet<String>,
    ) -> Result<()> {
        let sql = "SELECT id, parcel FROM outbox WHERE lane = $1 AND parcel IS NOT NULL";
        let lane = Destination::Channel(channel).to_string();
        self.erase_growing(&lane).await?;
        for (id, json) in self.all::<(i64, String)>(sql, params![&lane]).await? {
            let mut item = serde_json::from_str(&json)?;
            if let OutboxItem::Send { message, .. } = &mut item {
                message.pings.retain(|pinged| *pinged != user);
                for line in &mut message.lines {
                    names.iter().for_each(|name| line.replace_name(name, "a former player"));
                }
            }
            let json = serde_json::to_string(&item)?;
            self.run("UPDATE outbox SET parcel = $2 WHERE id = $1", params![id, &json]).await?;
        }
        Ok(())
    }

    /// Every server that has data here, with when the bot was first found to be gone from it.
    pub async fn known_guilds(&mut self) -> Result<Vec<(GuildId, Option<i64>)>> {
        let sql = "SELECT known.guild_id, at FROM (
                SELECT guild_id FROM games UNION SELECT guild_id FROM campaigns
                UNION SELECT guild_id FROM decks UNION SELECT guild_id FROM saved_rolls
                UNION SELECT guild_id FROM long_rolls UNION SELECT guild_id FROM hidden_rolls
                UNION SELECT guild_id FROM saved_texts UNION SELECT guild_id FROM questions
            ) AS known LEFT JOIN departures ON departures.guild_id = known.guild_id
            WHERE known.guild_id <> 0";
        self.all(sql, &[]).await
    }

    pub async fn set_departure(&mut self, guild: GuildId, at: Option<i64>) -> Result<()> {
        let sql = "INSERT INTO departures (guild_id, at) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        match at {
            Some(at) => self.run(sql, params![guild, at]).await,
            None => self.run("DELETE FROM departures WHERE guild_id = $1", params![guild]).await,
        }
        .map(drop)
    }

    pub async fn erase_guild(&mut self, guild: GuildId) -> Result<()> {
        let sql = "SELECT id, channel_id FROM games WHERE guild_id = $1";
        for (game, channel) in self.all(sql, params![guild]).await? {
            self.delete_game(game).await?;
            self.erase_destination(Destination::Channel(channel)).await?;
        }
        let sql = "DELETE FROM decks WHERE guild_id = $1 RETURNING channel_id";
        for (channel,) in self.all(sql, params![guild]).await? {
            self.erase_subject(Subject::Decks(channel)).await?;
            self.erase_destination(Destination::Channel(channel)).await?;
        }
        let sql = "DELETE FROM questions WHERE guild_id = $1 RETURNING id, channel_id";
        for (id, channel) in self.all::<(i64, ChannelId)>(sql, params![guild]).await? {
            self.erase_subject(Subject::Question(id.cast_unsigned())).await?;
            self.erase_destination(Destination::Channel(channel)).await?;
        }
        for sql in [
            "DELETE FROM saved_rolls WHERE user_id = 0 AND guild_id = $1",
            "DELETE FROM saved_texts WHERE user_id = 0 AND guild_id = $1",
            "DELETE FROM long_rolls WHERE guild_id = $1",
            "DELETE FROM hidden_rolls WHERE guild_id = $1",
            "DELETE FROM campaigns WHERE guild_id = $1",
        ] {
            self.run(sql, params![guild]).await?;
        }
        self.set_departure(guild, None).await
    }

    async fn erase_subject(&mut self, subject: Subject) -> Result<()> {
        let lane = subject.to_string();
        self.run("DELETE FROM posted WHERE subject = $1", params![&lane]).await?;
        self.run("DELETE FROM outbox WHERE lane = $1", params![&lane]).await.map(drop)
    }

    async fn erase_destination(&mut self, to: Destination) -> Result<()> {
        let (lane, json) = (to.to_string(), serde_json::to_string(&to)?);
        self.run("DELETE FROM outbox WHERE lane = $1", params![&lane]).await?;
        self.erase_growing(&lane).await?;
        let sql = "UPDATE outbox SET waits_for = NULL WHERE waits_for IN ($1, $2)";
        self.run(sql, params![&lane, &json]).await?;
        self.run("DELETE FROM posted WHERE destination = $1", params![&json]).await.map(drop)
    }
}
