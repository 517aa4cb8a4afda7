//! Reminders and defaults. A deadline is part of its game's row, so it fires once, whoever looks.

use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicI64, Ordering};

use futures::FutureExt;

use super::load;
use crate::engine::Failure;
use crate::engine::text::Span;
use crate::engine::{FixedRolls, strong, text};
use crate::game::{CommandEnv, Game, Outage};
use crate::service::{Error, Result, Service};
use crate::store::{Db, GameId};

/// How often a running process writes its heartbeat, in seconds.
const HEARTBEAT: i64 = 30;
/// A longer gap between heartbeats was an outage.
const SHORTEST_OUTAGE: i64 = 120;
/// A game that cannot even be read is left alone for this long.
const RETRY_AFTER: i64 = 60 * 60;

/// When this process last wrote its heartbeat. Zero until it has.
#[derive(Default)]
pub struct Heartbeat(AtomicI64);

impl Service {
    /// Sends the reminders and plays the defaults that are due. Call it only while players can
    /// reach the bot: time without a call counts as an outage, and is given back to them.
    pub async fn meet_deadlines(&self) -> Result<()> {
        let now = self.world.now();
        if !(0..HEARTBEAT).contains(&(now - self.last_heartbeat.0.load(Ordering::Relaxed))) {
            let mut db = self.store.write().await?;
            self.beat(&mut db, now).await?;
            db.commit().await?;
            self.last_heartbeat.0.store(now, Ordering::Relaxed);
        }
        let due = self.store.read().await?.due_games(now).await?;
        for id in due {
            let met = AssertUnwindSafe(self.meet(id)).catch_unwind().await;
            match met.unwrap_or_else(|_| Err(Error::Broken("a panic".to_owned()))) {
                Ok(()) => {}
                Err(error @ Error::Store(_)) => return Err(error),
                Err(error) => {
                    tracing::error!(game = id.0, %error, "a deadline could not be met");
                    let mut db = self.store.write().await?;
                    db.postpone(id, now + RETRY_AFTER).await?;
                    db.commit().await?;
                }
            }
        }
        Ok(())
    }

    /// Writes the heartbeat, and accounts for any gap since the last, in either direction.
    async fn beat(&self, db: &mut Db, now: i64) -> Result<()> {
        let Some(last) = db.beat(now).await? else { return Ok(()) };
        let latest = db.outages().await?.iter().map(|outage| outage.to).fold(last, i64::max);
        // A script's clock leaps while the bot runs on.
        let own_last = self.last_heartbeat.0.load(Ordering::Relaxed);
        let leapt = self.world.is_scripted() && (1..=last).contains(&own_last);
        if latest - now > SHORTEST_OUTAGE {
            tracing::warn!(seconds = latest - now, "the clock has gone back, and deadlines follow");
            db.cancel_outages_after(now).await?;
        } else if now - last > SHORTEST_OUTAGE && !leapt {
            tracing::info!(seconds = now - last, "giving players back the time of an outage");
            db.add_outage(Outage { from: last, to: now }).await?;
        }
        Ok(())
    }

    async fn meet(&self, id: GameId) -> Result<()> {
        let (mut db, now) = (self.store.write().await?, self.world.now());
        // Another process, whose clock is behind, may have moved the deadline back.
        self.beat(&mut db, now).await?;
        let claimed = db.claim_due(id, now).await?;
        let Some(row) = db.game(id).await?.filter(|_| claimed) else { return Ok(()) };
        let (home, mut game) = load(row)?;
        game.follow_clock_back(now);
        game.make_good(&db.outages().await?);
        let mut reminders = Vec::new();
        for (player, due) in game.take_reminders(now) {
            let words = text![
                "A reminder: ",
                strong(&game.state().name),
                " awaits you until ",
                Span::Time(due),
                ". Then the default is played for you."
            ];
            reminders.extend(home.nudge(&mut db, &game, player, words, home.my_turn()).await?);
        }
        // Ahead of a time-out's results, which may outdate them.
        db.queue(&reminders, self.world.now_ms()).await?;

        let before = game.save()?;
        let done = match self.world.rigged(|fixed_rolls| game.time_out(env(now, fixed_rolls))) {
            Ok(done) => done,
            Err(error) => {
                // A refusal is written for a player, and may name their cards.
                let cause = if let Failure::Broken(cause) = &error { cause } else { "a refusal" };
                tracing::error!(game = id.0, cause, "a default could not be played");
                game = Game::load(&before)?;
                Some(game.stall(env(now, &mut FixedRolls::default()))?)
            }
        };
        let mut items = Vec::new();
        match done {
            Some(done) => {
                self.record(&mut db, &home, &game, &done).await?;
                for player in done.lapsed {
                    items.extend(home.tell_of_lapse(&mut db, &game, player).await?);
                }
            }
            None => items.push(home.save(&mut db, &game).await?),
        }
        self.commit(db, items).await
    }
}

fn env(now: i64, fixed_rolls: &mut FixedRolls) -> CommandEnv<'_> {
    CommandEnv::new("time-out", 0, now, fixed_rolls)
}
