//! Background tasks: deadlines, tidying and the list of servers.

use std::collections::BTreeSet;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::Bot;

const TICK: Duration = Duration::from_secs(1);
const BETWEEN_CENSUSES: Duration = Duration::from_secs(6 * 3600);
const AFTER_FAILED_CENSUS: Duration = Duration::from_secs(600);

impl Bot {
    /// They run separately, so that a frozen database holds up only those that need it.
    pub(super) async fn do_chores(self: Arc<Self>, stop: CancellationToken) {
        tokio::join!(
            self.keep_deadlines(&stop),
            stop.run_until_cancelled(self.tidy()),
            stop.run_until_cancelled(self.count_servers()),
        );
    }

    async fn keep_deadlines(&self, stop: &CancellationToken) {
        let mut failing = false;
        while stop.run_until_cancelled(sleep(TICK)).await.is_some() {
            // Nobody loses a turn while they cannot reach the bot.
            if !self.gateway.is_connected().await {
                continue;
            }
            let met = AssertUnwindSafe(self.service.meet_deadlines()).catch_unwind().await;
            if let (Ok(Err(error)), false) = (&met, failing) {
                tracing::warn!(%error, "deadlines cannot be met for now");
            }
            failing = matches!(met, Ok(Err(_)));
        }
    }

    async fn tidy(&self) {
        loop {
            sleep(TICK).await;
            self.courier.post.prune_buckets().await;
            self.admission.forget_idle_users();
        }
    }

    /// The list is the whole bot's, so one process is enough.
    async fn count_servers(&self) {
        if self.gateway.shards.first != 0 {
            return;
        }
        loop {
            let counted = self.take_census().await;
            if let Err(error) = &counted {
                tracing::warn!(%error, "the bot's servers could not be listed");
            }
            sleep(if counted.is_ok() { BETWEEN_CENSUSES } else { AFTER_FAILED_CENSUS }).await;
        }
    }

    /// A server that is left out loses its data, so only a complete list is passed on.
    async fn take_census(&self) -> anyhow::Result<()> {
        let mut servers = BTreeSet::new();
        loop {
            let known = servers.len();
            servers.extend(self.courier.post.servers_after(servers.last().copied()).await?);
            if servers.len() == known {
                break;
            }
        }
        self.service.note_servers(&servers).await?;
        tracing::info!(servers = servers.len(), "listed the bot's servers");
        Ok(())
    }
}
