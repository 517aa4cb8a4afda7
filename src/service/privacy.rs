//! Handing over a user's data, and deleting a user's or a server's. `docs/privacy.md` is the promise.

use std::collections::BTreeSet;
use std::future::ready;

use futures::TryStreamExt;
use serde_json::json;

use super::{Result, Service, games, secrets};
use crate::engine::{FixedRolls, Notice, User};
use crate::game::{CommandEnv, Entry, Stage};
use crate::store::GuildId;

/// How long a server's data outlasts the bot's removal, in case that was a mistake.
const GRACE: i64 = 30 * 24 * 60 * 60;
/// The bytes of a user's actions that their export holds. Discord takes 10 MiB a file.
const ACTIONS_ROOM: usize = 9 << 20;

impl Service {
    /// As JSON. Of each game it holds what they did, and what they were told of it.
    pub(super) async fn export_user(&self, user: &User) -> Result<String> {
        let (ids, mut games) =
            (self.store.read().await?.games_that_met(user.id).await?, Vec::new());
        let mut used = 0;
        for id in ids {
            let mut db = self.store.read().await?;
            let (Some(row), last) = (db.game(id).await?, db.last_entry(id).await?) else {
                continue;
            };
            drop(db);
            let (home, game) = games::load(row)?;
            let Some(me) = game.people().find(user.id) else { continue };
            let seats = game.own_seats(user.id);
            let shows_actions = game.shows_actions_to(&game.actor(user.id));
            let mine = self.store.log(id, last).try_filter(|entry| ready(entry.by == Some(me)));
            let mut mine = mine.map_ok(|entry| {
                let said = entry.notices.iter().filter(|it| it.audience.includes(&seats) || is_writers_copy(&entry, it));
                let said = said.map(|it| game.named(&it.text).to_string());
                let action = entry.play.as_ref().filter(|_| shows_actions).map(|play| &play.action);
                json!({ "at": entry.at, "command": entry.verb, "action": action, "result": Vec::from_iter(said) })
            });
            let (mut actions, mut left_out) = (Vec::new(), 0);
            while let Some(action) = mine.try_next().await? {
                // In the file, each of its lines is indented by 8 more.
                used += format!("{action:#}").lines().map(|line| line.len() + 10).sum::<usize>();
                if used <= ACTIONS_ROOM { actions.push(action) } else { left_out += 1 }
            }
            let mut summary = json!({
                "game": game.state().name,
                "system": game.state().system,
                "server": home.guild.0.to_string(),
                "channel": home.channel.0.to_string(),
                "my_name": game.people().name(me),
                "umpire": game.people().is_umpire(user.id),
                "seats": Vec::from_iter(seats.seats.iter().map(|&seat| game.seat_name(seat))),
                "later_actions_only_in_game_export": left_out,
            });
            // The macro would copy them.
            summary["actions"] = actions.into();
            games.push(summary);
        }
        let mut db = self.store.read().await?;
        let (preferences, campaigns) =
            (db.preferences(user.id).await?, db.campaigns_organised_by(user.id).await?);
        let mut all = json!({
            "format": 1,
            "user": user.id.0.to_string(),
            "settings": { "dms": preferences.dms, "reminders": preferences.reminders },
            "dice": db.export_dice_of_user(user.id).await?,
            "saved": db.export_saved_texts(user.id).await?,
            "questions": secrets::privacy::export(&mut db, user.id).await?,
            "unsent": db.all_unsent(user.id).await?,
            "campaigns_organised": Vec::from_iter(campaigns.iter().map(|it| &it.name)),
        });
        all["games"] = games.into();
        Ok(serde_json::to_string_pretty(&all)?)
    }

    /// One transaction, so that they are either known or forgotten everywhere.
    pub(super) async fn forget_user(&self, user: &User) -> Result<()> {
        let mut db = self.store.write().await?;
        let mut names = BTreeSet::from([user.name.clone()]);
        let mut channels = BTreeSet::new();
        for id in db.games_that_met(user.id).await? {
            let Some(row) = db.game(id).await? else { continue };
            let (home, mut game) = games::load(row)?;
            let Some(me) = game.people().find(user.id) else { continue };
            channels.insert(home.channel);
            names.insert(game.people().name(me).to_owned());
            if game.people().users().all(|(player, _)| player == me) {
                games::campaign::abandon(&mut db, &home).await?;
                db.delete_game(id).await?;
                continue;
            }
            let fixed_rolls = &mut FixedRolls::default();
            let done =
                game.forget(user.id, CommandEnv::new("me", 0, self.world.now(), fixed_rolls))?;
            match game.stage() {
                Stage::Ended => drop(home.save(&mut db, &game).await?),
                _ => self.record(&mut db, &home, &game, &done).await?,
            }
        }
        channels.extend(db.decks_of(user.id).await?.into_iter().map(|(channel, _)| channel));
        let mut outbox = db.erase_dice_of_user(user.id).await?;
        for (channel, refresh) in secrets::privacy::forget(&mut db, user.id).await? {
            channels.insert(channel);
            outbox.push(refresh);
        }
        for channel in channels {
            db.anonymise_queued(channel, user.id, &names).await?;
        }
        db.erase_user(user.id).await?;
        self.forget_rolls_of(user.id);
        self.commit(db, outbox).await
    }

    /// Given every server that has the bot. A server's data is deleted only by a call that finds
    /// the bot still absent, so a host who is away for a month loses nothing.
    pub async fn note_servers(&self, present: &BTreeSet<GuildId>) -> Result<()> {
        let now = self.world.now();
        let known = self.store.read().await?.known_guilds().await?;
        for (guild, departed) in known {
            let change = (present.contains(&guild), departed);
            if matches!(change, (true, None))
                || departed.is_some_and(|at| !change.0 && now - at < GRACE)
            {
                continue;
            }
            let mut db = self.store.write().await?;
            match change {
                (true, _) => db.set_departure(guild, None).await?,
                (false, None) => db.set_departure(guild, Some(now)).await?,
                (false, Some(_)) => {
                    tracing::info!(
                        guild = guild.0,
                        "deleting the data of a server that removed the bot"
                    );
                    db.erase_guild(guild).await?;
                }
            }
            db.commit().await?;
        }
        Ok(())
    }
}

/// The log has a dispatch only as this notice, which goes to a seat that its writer may have left.
fn is_writers_copy(entry: &Entry, notice: &Notice) -> bool {
    matches!(&*entry.verb, "game message" | "umpire tell")
        && notice.text.to_string().starts_with("Sent to ")
}
