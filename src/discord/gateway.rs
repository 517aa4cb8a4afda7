//! The connections on which events arrive, and the day's allowance of logins.
//!
//! Discord resets the token of a bot that uses the allowance up.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};
use serenity::all::{BotGateway, Client, Http, OnlineStatus, ShardManager, ShardRunnerInfo};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::{Mutex, Notify};
use tokio::time::{sleep, timeout};

use super::Shards;
use super::closes::Close;
use crate::monitor;

/// The allowance is read again this often, since a failed login may use it up with no event.
const RECOUNT: Duration = Duration::from_secs(300);
const SPARE_LOGINS: u64 = 5;

pub struct Gateway {
    pub shards: Shards,
    /// Notified at each login.
    pub logged_in: Notify,
    pub manager: Arc<ShardManager>,
    http: Arc<Http>,
    /// What serenity dials. It logs in again unasked, and only an empty address holds it back.
    address: Arc<Mutex<String>>,
    at_start: BotGateway,
}

impl Gateway {
    pub fn new(client: &Client, shards: Shards, at_start: BotGateway) -> Self {
        // Discord recommends a shard for about 1,000 servers, and refuses one with over 2,500.
        if shards.total * 2 < at_start.shards {
            tracing::warn!(recommended = at_start.shards, "GALLOPER_SHARDS has too few in all");
        }
        Self {
            shards,
            logged_in: Notify::new(),
            manager: Arc::clone(&client.shard_manager),
            http: Arc::clone(&client.http),
            address: Arc::clone(&client.ws_url),
            at_start,
        }
    }

    /// Whether all of this process's players can reach it.
    pub async fn is_connected(&self) -> bool {
        monitor::connected(&self.manager).await == self.shards.held()
    }

    /// Ends only if Discord refuses the bot for good.
    pub async fn run(&self, client: &mut Client, closes: UnboundedReceiver<Close>) -> Result<()> {
        self.open_when_allowed(&self.at_start).await;
        let Shards { first, last, total } = self.shards;
        tracing::info!(shards = %self.shards, "logging in");
        tokio::select! {
            // serenity includes the range's end.
            ended = client.start_shard_range(first..last, total) => {
                ended.context("Discord closed the connection")
            }
            never = self.ration_logins() => match never {},
            Some(fatal) = self.handle_closes(closes) => Err(fatal),
        }
    }

    /// Restarts stuck shards, until a close is fatal.
    async fn handle_closes(&self, mut closes: UnboundedReceiver<Close>) -> Option<Error> {
        loop {
            // A stuck runner would never finish a shutdown, but it exits when a write fails.
            let write =
                |runner: &ShardRunnerInfo| runner.runner_tx.set_status(OnlineStatus::Online);
            match closes.recv().await? {
                Close::Stuck(shard) => {
                    tracing::warn!(%shard, "Discord closed a connection, so its shard starts again");
                    self.manager.runners.lock().await.remove(&shard).iter().for_each(write);
                    self.manager.shutdown_finished(shard);
                    self.manager.restart(shard).await;
                }
                Close::Fatal(cause) => {
                    self.manager.runners.lock().await.drain().for_each(|(_, it)| write(&it));
                    return Some(anyhow!("Discord closed the connection with code {cause}"));
                }
            }
        }
    }

    pub async fn close(&self) {
        self.manager.shutdown_all().await;
    }

    async fn ration_logins(&self) -> Infallible {
        loop {
            timeout(RECOUNT, self.logged_in.notified()).await.ok();
            if let Ok(gateway) = self.http.get_bot_gateway().await {
                self.open_when_allowed(&gateway).await;
            }
        }
    }

    async fn open_when_allowed(&self, gateway: &BotGateway) {
        let limit = &gateway.session_start_limit;
        let reset_after = Duration::from_millis(limit.reset_after);
        if let Some(wait) = pause(limit.remaining, limit.total, reset_after, self.shards.total) {
            let (left, seconds) = (limit.remaining, wait.as_secs());
            tracing::warn!(
                left,
                seconds,
                "few of the day's logins are left, so the next one waits"
            );
            self.address.lock().await.clear();
            sleep(wait).await;
        }
        // After any error of its own, serenity would fall back on a built-in address.
        self.address.lock().await.clone_from(&gateway.url);
    }
}

/// Spreads the last tenth of the logins over the time until there are new ones. One for each shard
/// is held back, since other processes may be about to take theirs.
fn pause(left: u64, total: u64, reset_after: Duration, shards: u32) -> Option<Duration> {
    let usable = left.saturating_sub(u64::from(shards) + SPARE_LOGINS);
    (usable <= total / 10).then(|| reset_after.div_f64((usable + 1) as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_of_restarts_never_uses_up_the_logins() {
        let (mut left, mut until_reset, mut at_once) = (1000, Duration::from_secs(86_400), 0);
        loop {
            let wait = pause(left, 1000, until_reset, 1);
            at_once += u32::from(wait.is_none());
            until_reset = until_reset.saturating_sub(wait.unwrap_or_default());
            if until_reset.is_zero() {
                break;
            }
            left -= 1;
        }
        assert_eq!((at_once, left), (894, 6));
    }
}
