//! The courier's main loop: rounds of settling what has been delivered and claiming what is due.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use super::growth::STALE;
use super::{ClaimResult, Courier, LONGEST_WAIT_MS, Post};
use crate::monitor::metrics;
use crate::store::{self, Claim};

/// How many lanes move at once.
const LANES: usize = 64;
/// A killed process's items wait this long.
const LEASE_MS: i64 = 4000;
/// The longest time between rounds, and so between renewals of a lease.
const TICK: Duration = Duration::from_secs(1);
/// What happens within this time shares a round, and an action's answer leaves before its results.
const BATCH_DELAY: Duration = Duration::from_millis(5);
/// How often the text of messages that can no longer grow is deleted.
const SWEEP_MS: i64 = 60_000;
/// How long deliveries go on after a stop.
const GRACE: Duration = Duration::from_secs(5);
/// A refresh is put off this often, a second and a half in all, for the results that it follows.
const PATIENT_ATTEMPTS: u32 = 4;

/// The claims that this process holds.
#[derive(Default)]
pub(super) struct HeldClaims {
    under_way: JoinSet<(Claim, ClaimResult)>,
    ids: HashSet<i64>,
    /// They are kept until the database has taken them, so that an outage doubles nothing.
    unsettled: Vec<(Claim, ClaimResult)>,
    renewed_ms: i64,
    last_round_ms: Option<i64>,
}

impl<P: Post> Courier<P> {
    /// Delivers until it is stopped, and then for as long as items are due, for a limited time.
    pub async fn run(self: Arc<Self>, stop: CancellationToken) {
        let mut held = HeldClaims::default();
        let overdue = async {
            stop.cancelled().await;
            sleep(GRACE).await;
        };
        tokio::select! {
            () = self.make_rounds(&mut held, &stop) => {}
            () = self.listen() => {}
            () = overdue => tracing::warn!("some messages are left for the next start"),
        }
    }

    async fn listen(&self) {
        loop {
            if let Err(error) = self.service.store.hear_calls(&self.service.queued).await {
                tracing::debug!(%error, "other processes cannot be heard");
            }
            sleep(TICK).await;
        }
    }

    async fn make_rounds(self: &Arc<Self>, held: &mut HeldClaims, stop: &CancellationToken) {
        loop {
            let stopping = stop.is_cancelled();
            let next = match self.round(held, stopping).await {
                Ok(_) if stopping && held.ids.is_empty() => return,
                Ok(next) => next,
                Err(error) => {
                    tracing::warn!(%error, "the outbox cannot be reached");
                    sleep(TICK / 4).await;
                    Instant::now()
                }
            };
            tokio::select! {
                Some(done) = held.under_way.join_next() => held.unsettled.extend(done),
                () = self.service.queued.notified() => {}
                () = sleep_until(next) => {}
                () = stop.cancelled(), if !stopping => {}
            }
            sleep(BATCH_DELAY).await;
            while let Some(done) = held.under_way.try_join_next() {
                held.unsettled.extend(done);
            }
        }
    }

    /// One transaction serves every lane. Returns the time of the next round.
    pub(super) async fn round(
        self: &Arc<Self>,
        held: &mut HeldClaims,
        stopping: bool,
    ) -> store::Result<Instant> {
        let mut db = self.service.store.write().await?;
        let (began, now) = (Instant::now(), self.service.world.now_ms());
        // Stored times lie too far ahead if the clock has stepped back, now or before the start.
        let may_have_stepped_back = held.last_round_ms.is_none_or(|last| now < last);
        if may_have_stepped_back {
            db.limit_waits(now + LEASE_MS, now + LONGEST_WAIT_MS).await?;
        }
        for (claim, outcome) in &held.unsettled {
            held.ids.remove(&claim.id);
            self.settle(&mut db, claim, outcome).await?;
        }
        let renew = may_have_stepped_back || now - held.renewed_ms >= LEASE_MS / 5;
        if renew && !held.ids.is_empty() {
            let ids: Vec<_> = held.ids.iter().copied().collect();
            db.renew(&ids, self.holder, now + LEASE_MS).await?;
        }
        if held.last_round_ms.is_none_or(|last| last / SWEEP_MS != now / SWEEP_MS) {
            db.forget_growing_before(now / 1000 - STALE).await?;
        }
        let to_retry: Vec<_> = self.to_retry.lock().drain().collect();
        if !to_retry.is_empty() {
            db.wake(&to_retry, now).await?;
        }
        let room = LANES.saturating_sub(held.ids.len());
        let claims = db.claim(self.holder, room as u32, now, now + LEASE_MS).await?;
        if stopping || (renew && claims.len() == room) {
            db.call_couriers().await?;
        }
        let due = db.next_due(now).await?;
        db.commit().await?;

        held.unsettled.clear();
        held.last_round_ms = Some(now);
        if renew {
            held.renewed_ms = now;
        }
        for claim in claims {
            if held.ids.insert(claim.id) {
                let courier = Arc::clone(self);
                held.under_way.spawn(async move {
                    let outcome = courier.deliver(&claim, claim.attempts < PATIENT_ATTEMPTS).await;
                    metrics::count_delivery(outcome.reason.is_none());
                    (claim, outcome)
                });
            }
        }
        let wait = due.map_or(TICK, |due| Duration::from_millis(due.abs_diff(now) + 1));
        Ok(began + wait.min(TICK))
    }
}
