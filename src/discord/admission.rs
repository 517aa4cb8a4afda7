//! Which interactions are taken on: not a flood from one user, and not more than can be finished.

use std::num::NonZeroU32;

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::engine::UserId;

/// A user may spend this many seconds' interactions at once.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(5).unwrap();
/// Each interaction may hold a connection to Discord, and a process often gets only 1,024 files.
const MOST_SERVED: usize = 512;
const MOST_REFUSED: usize = 256;

const TOO_FAST: &str = "You are going too fast, so that did nothing. Try again in a second.";
const TOO_BUSY: &str = "The bot has too much to do, so that did nothing. Try again in a minute.";

pub struct Admission {
    users: DefaultKeyedRateLimiter<UserId>,
    served: Semaphore,
    refused: Semaphore,
}

/// It is held until the interaction has been answered.
pub struct Ticket<'a> {
    pub refusal: Option<&'static str>,
    _permit: SemaphorePermit<'a>,
}

impl Admission {
    pub fn new(per_second: NonZeroU32) -> Self {
        let burst = per_second.saturating_mul(BURST_SECONDS);
        Self {
            users: RateLimiter::keyed(Quota::per_second(per_second).allow_burst(burst)),
            served: Semaphore::new(MOST_SERVED),
            refused: Semaphore::new(MOST_REFUSED),
        }
    }

    /// `None` if there is no room even for a refusal.
    pub fn admit(&self, user: UserId) -> Option<Ticket<'_>> {
        let refusal = match self.users.check_key(&user).map(|()| self.served.try_acquire()) {
            Ok(Ok(permit)) => return Some(Ticket { refusal: None, _permit: permit }),
            Ok(Err(_)) => TOO_BUSY,
            Err(_) => TOO_FAST,
        };
        Some(Ticket { refusal: Some(refusal), _permit: self.refused.try_acquire().ok()? })
    }

    pub fn forget_idle_users(&self) {
        self.users.retain_recent();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_is_served_then_refused_then_ignored_until_there_is_room() {
        let admission = Admission::new(NonZeroU32::MIN);
        let tickets: Vec<_> = (1..2000).filter_map(|id| admission.admit(UserId(id))).collect();
        let refused = tickets.iter().filter(|ticket| ticket.refusal == Some(TOO_BUSY)).count();
        assert_eq!((tickets.len() - refused, refused), (MOST_SERVED, MOST_REFUSED));
        drop(tickets);
        assert_eq!(admission.admit(UserId(1)).unwrap().refusal, None);
    }
}
