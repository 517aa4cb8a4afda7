//! Delivers the outbox through any [`Post`]: each lane in order, nothing lost and nothing twice.
//!
//! A parcel stays in the outbox until it has arrived. A process that dies leaves a lease that soon
//! runs out, and whoever takes the parcel next sends it under the same nonce.

mod post;
mod refresh;
mod rounds;
mod send;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};

use futures::FutureExt;

pub use self::post::{Post, Sent, Undelivered};
use crate::service::Service;
use crate::store::{self, ChannelId, Claim, Db, Delay, Destination, OutboxItem, WorkerId};

/// The least time from one refresh to the next. Changes in between merge into one edit.
const REST_MS: i64 = 1800;
/// How often a parcel is tried whose failure is our own fault.
const TRIES_WHEN_BROKEN: u32 = 12;

pub struct Courier<P> {
    service: Arc<Service>,
    pub post: P,
    holder: WorkerId,
    stirred: Mutex<HashSet<Destination>>,
}

/// What became of a claim.
#[derive(Clone, Copy, Debug, Default)]
struct ClaimResult {
    /// What is left to do, if anything.
    reason: Option<RetryReason>,
    /// A refresh that made calls rests its lane until then.
    rest_until_ms: Option<i64>,
}

/// The one that passes soonest is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum RetryReason {
    /// The messages that are queued for the same place go first.
    Behind,
    Outage,
    /// Only a person can mend it.
    Forbidden(Destination),
}

impl<P: Post> Courier<P> {
    pub fn new(service: Arc<Service>, post: P) -> Self {
        Self { service, post, holder: WorkerId(rand::random()), stirred: Mutex::default() }
    }

    /// Says that the bot seems able to post in a channel, so that what waits for it is tried soon.
    pub fn stir(&self, channel: ChannelId) {
        let mut stirred = self.stirred.lock().unwrap_or_else(PoisonError::into_inner);
        stirred.insert(Destination::Channel(channel));
    }

    /// Delivers everything now, one at a time: messages as they were queued, then boards and hands.
    /// What fails stays queued. It heeds no lease, so no other courier may be running.
    pub async fn drain(&self) -> store::Result<()> {
        let mut stuck = HashSet::new();
        loop {
            let mut db = self.service.store.write().await?;
            let claims = db.claim(self.holder, u32::MAX, i64::MAX, 0).await?;
            db.commit().await?;
            let open = claims.into_iter().filter(|claim| !stuck.contains(&claim.id));
            let Some(claim) = open.min_by_key(|claim| (claim.is_refresh(), claim.id)) else {
                return Ok(());
            };
            let outcome = self.deliver(&claim, false).await;
            if outcome.reason.is_some() {
                stuck.insert(claim.id);
            }
            let mut db = self.service.store.write().await?;
            self.settle(&mut db, &claim, outcome).await?;
            db.commit().await?;
        }
    }

    /// With `patient`, a refresh would sooner come back shortly than do half of its work.
    async fn deliver(&self, claim: &Claim, patient: bool) -> ClaimResult {
        let delivery = async {
            match &claim.parcel {
                Some(OutboxItem::Send { to, message }) => {
                    let sent = self.send(*to, message, claim.nonce).await;
                    Ok(ClaimResult {
                        reason: sent.err().and_then(|why| reason(*to, &why)),
                        ..<_>::default()
                    })
                }
                Some(OutboxItem::Refresh(subject)) => self.refresh(*subject, patient).await,
                None => Err("this version cannot read it".to_owned()),
            }
        };
        let delivered = AssertUnwindSafe(delivery).catch_unwind().await;
        delivered.unwrap_or_else(|_| Err("a panic".to_owned())).unwrap_or_else(|cause| {
            let again = claim.attempts < TRIES_WHEN_BROKEN;
            tracing::error!(lane = claim.lane, cause, again, "a parcel is broken");
            ClaimResult { reason: again.then_some(RetryReason::Outage), rest_until_ms: None }
        })
    }

    async fn settle(&self, db: &mut Db, claim: &Claim, outcome: ClaimResult) -> store::Result<()> {
        let now = self.service.world.now_ms();
        match (outcome.reason, outcome.rest_until_ms) {
            (None, None) => db.finish(claim, now).await,
            (None, Some(until)) => db.rest(claim, until).await,
            (Some(reason), rest) => {
                let (wait, rest) = (reason.wait_ms(claim.attempts), rest.unwrap_or(now));
                let delay = Delay {
                    held_until_ms: rest.max(now + wait.min(REST_MS)),
                    due_ms: rest.max(now + wait),
                    waits_for: match reason {
                        RetryReason::Outage | RetryReason::Behind => None,
                        RetryReason::Forbidden(to) => Some(to),
                    },
                };
                db.put_off(claim, self.holder, delay).await
            }
        }
    }
}

impl RetryReason {
    fn wait_ms(self, attempts: u32) -> i64 {
        const HOUR: i64 = 3_600_000;
        let (first, longest) = match self {
            // Well within the few minutes for which a nonce is remembered.
            RetryReason::Outage => (250, 15_000),
            RetryReason::Behind => (100, REST_MS),
            // Discord bans a bot that is refused too often.
            RetryReason::Forbidden(_) => (2000, 6 * HOUR),
        };
        longest.min(first << attempts.min(20))
    }
}

/// `None` if trying again would not help.
fn reason(to: Destination, why: &Undelivered) -> Option<RetryReason> {
    match why {
        Undelivered::Outage(_) => {
            tracing::warn!(%to, %why, "a message will be tried again");
            Some(RetryReason::Outage)
        }
        Undelivered::Forbidden => {
            tracing::info!(%to, %why, "a message waits");
            Some(RetryReason::Forbidden(to))
        }
        Undelivered::Refused(_) => {
            tracing::error!(%to, %why, "a message was dropped");
            None
        }
        Undelivered::DmsClosed | Undelivered::NoChannel | Undelivered::NoMessage => {
            tracing::debug!(%to, %why, "a message was dropped");
            None
        }
    }
}
