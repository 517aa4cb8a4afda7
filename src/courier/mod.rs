//! Delivers the outbox through any [`Post`]: each lane in order, nothing lost and nothing twice.
//!
//! An item stays in the outbox until it has arrived. A process that dies leaves a lease that soon
//! runs out, and whoever takes the item next sends it under the same nonce.

mod growth;
mod post;
mod refresh;
mod rounds;
mod send;
mod tasks;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use parking_lot::Mutex;

pub use self::post::{Post, Sent, Undelivered};
use crate::service::Service;
use crate::store::{
    self, Backlog, ChannelId, Claim, Db, Delay, Destination, Growing, OutboxItem, WorkerId,
};

/// The least time from one refresh to the next. Changes in between merge into one edit.
const REST_MS: i64 = 1800;
const LONGEST_WAIT_MS: i64 = 6 * 3_600_000;
/// How often an item is tried whose failure is our own fault.
const TRIES_WHEN_BROKEN: u32 = 12;

pub struct Courier<P> {
    service: Arc<Service>,
    pub post: P,
    holder: WorkerId,
    to_retry: Mutex<HashSet<Destination>>,
    /// The least time between two edits of a board in play. Without it, results do not grow either.
    edit_rest_ms: Option<i64>,
}

/// What became of a claim.
#[derive(Clone, Debug, Default)]
struct ClaimResult {
    /// What is left to do, if anything.
    reason: Option<RetryReason>,
    /// A refresh that made calls, or put any off, holds its lane back until then.
    rest_until_ms: Option<i64>,
    /// A refresh has left something for then.
    due_again_ms: Option<i64>,
    /// The message that holds a result, and can take more.
    growing: Option<Growing>,
}

/// In order of how soon each is likely to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum RetryReason {
    /// The messages that are queued for the same place go first.
    Behind,
    Outage,
    /// The messages that go first wait for a person to let the bot post.
    BehindBarred(Destination),
    /// Only a person can mend it.
    Forbidden(Destination),
}

impl<P: Post> Courier<P> {
    pub fn new(service: Arc<Service>, post: P) -> Self {
        let holder = WorkerId(rand::random());
        Self { service, post, holder, to_retry: Mutex::default(), edit_rest_ms: None }
    }

    /// Has it save calls: results grow in one message, and boards and hands rest between edits.
    pub fn thrifty(self, edit_rest: Duration) -> Self {
        Self { edit_rest_ms: Some(edit_rest.as_millis() as i64), ..self }
    }

    /// Has whatever waits for a channel tried again soon, since the bot may have been let in.
    pub fn retry_channel(&self, channel: ChannelId) {
        self.to_retry.lock().insert(Destination::Channel(channel));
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
            if outcome.reason.is_some() || outcome.due_again_ms.is_some() {
                stuck.insert(claim.id);
            }
            let mut db = self.service.store.write().await?;
            self.settle(&mut db, &claim, &outcome).await?;
            db.commit().await?;
        }
    }

    /// With `patient`, a refresh is put off whole if results are still queued ahead of its board.
    async fn deliver(&self, claim: &Claim, patient: bool) -> ClaimResult {
        let delivery = async {
            match &claim.item {
                Some(OutboxItem::Send { to, message, series }) => {
                    let may_grow = self.edit_rest_ms.is_some() && growth::is_plain(message);
                    let sent = match (*to, series.filter(|_| may_grow)) {
                        (Destination::Channel(channel), Some(series)) => {
                            self.send_result(claim, channel, message, series).await.map(Some)
                        }
                        _ => self.send(*to, message, claim.nonce).await.map(|()| None),
                    };
                    Ok(match sent {
                        Ok(growing) => ClaimResult { growing, ..<_>::default() },
                        Err(why) => ClaimResult { reason: reason(*to, &why), ..<_>::default() },
                    })
                }
                Some(OutboxItem::Break(_)) => Ok(ClaimResult::default()),
                Some(OutboxItem::Refresh(subject)) => self.refresh(*subject, patient).await,
                None => Err("this version cannot read it".to_owned()),
            }
        };
        let delivered = AssertUnwindSafe(delivery).catch_unwind().await;
        delivered.unwrap_or_else(|_| Err("a panic".to_owned())).unwrap_or_else(|cause| {
            let again = claim.attempts < TRIES_WHEN_BROKEN;
            tracing::error!(lane = claim.lane, cause, again, "an item is broken");
            ClaimResult { reason: again.then_some(RetryReason::Outage), ..<_>::default() }
        })
    }

    async fn settle(&self, db: &mut Db, claim: &Claim, outcome: &ClaimResult) -> store::Result<()> {
        let now = self.service.world.now_ms();
        // The clock may have stepped back since the delivery began.
        let rest_until_ms = outcome.rest_until_ms.map(|until| until.min(now + REST_MS));
        let reason = match outcome.reason {
            // Those messages have left meanwhile, too early to wake this.
            Some(RetryReason::BehindBarred(to)) if db.backlog(to).await? != Backlog::Barred => {
                Some(RetryReason::Behind)
            }
            reason => reason,
        };
        let rest = rest_until_ms.unwrap_or(now);
        match (reason, outcome.due_again_ms) {
            (None, Some(due)) => db.hold(claim, rest, rest.max(due)).await,
            (None, None) if rest_until_ms.is_some() => db.rest(claim, rest).await,
            (None, None) => db.finish(claim, outcome.growing.as_ref(), now).await,
            (Some(reason), due) => {
                let wait =
                    reason.wait_ms(claim.attempts).min(due.map_or(i64::MAX, |due| due - now));
                let delay = Delay {
                    held_until_ms: rest.max(now + wait.min(REST_MS)),
                    due_ms: rest.max(now + wait),
                    waits_for: match reason {
                        RetryReason::Outage | RetryReason::Behind => None,
                        RetryReason::BehindBarred(to) | RetryReason::Forbidden(to) => Some(to),
                    },
                };
                db.put_off(claim, self.holder, delay).await
            }
        }
    }
}

impl From<RetryReason> for ClaimResult {
    fn from(reason: RetryReason) -> Self {
        Self { reason: Some(reason), ..Self::default() }
    }
}

impl RetryReason {
    fn wait_ms(self, attempts: u32) -> i64 {
        let (first, longest) = match self {
            // Well within the few minutes for which a nonce is remembered.
            RetryReason::Outage => (250, 15_000),
            RetryReason::Behind => (100, REST_MS),
            // Discord bans a bot that is refused too often.
            RetryReason::BehindBarred(_) | RetryReason::Forbidden(_) => (2000, LONGEST_WAIT_MS),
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
            tracing::debug!(%to, %why, "a message waits");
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
