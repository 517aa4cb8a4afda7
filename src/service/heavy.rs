//! Requests that read a whole log. They take turns, so that they starve nobody of memory or time.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, SemaphorePermit};

use super::{Error, Result};
use crate::engine::{Refusal, UserId, ensure};

/// Each may take some tens of MiB until its files have been sent.
const AT_ONCE: usize = 2;
/// A waiting request takes one of the places that all interactions share.
const MOST_FOR_A_USER: usize = 32;
const MOST_IN_ALL: usize = 128;

/// A user has one turn at a time, so that another's request never waits behind all of theirs.
pub struct HeavyQueue {
    running: Semaphore,
    /// Each request that waits or runs holds a reference to its user's.
    users: Mutex<HashMap<UserId, Arc<Semaphore>>>,
}

/// The front end keeps it until the reply has been sent.
pub struct Turn<'a> {
    _user: OwnedSemaphorePermit,
    _running: SemaphorePermit<'a>,
}

impl HeavyQueue {
    pub fn new() -> Self {
        Self { running: Semaphore::new(AT_ONCE), users: Mutex::default() }
    }

    pub async fn turn(&self, user: UserId) -> Result<Option<Turn<'_>>, Refusal> {
        let own = {
            let mut users = self.users.lock();
            let requests = |of_user: &Arc<Semaphore>| Arc::strong_count(of_user) - 1;
            users.retain(|_, of_user| requests(of_user) > 0);
            ensure!(
                users.values().map(requests).sum::<usize>() < MOST_IN_ALL
                    && users.get(&user).map_or(0, requests) < MOST_FOR_A_USER,
                "Too many exports are waiting, so that did nothing. Try again in a minute."
            );
            Arc::clone(users.entry(user).or_insert_with(|| Arc::new(Semaphore::new(1))))
        };
        let permits = own.acquire_owned().await.ok().zip(self.running.acquire().await.ok());
        Ok(permits.map(|(_user, _running)| Turn { _user, _running }))
    }
}

/// For work that would hold up the other requests on its thread.
pub async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::Broken("a panic".to_owned()))?
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[test]
    fn a_user_waits_behind_their_own_requests_and_never_behind_anothers() {
        let queue = HeavyQueue::new();
        let turn = |user| Box::pin(queue.turn(UserId(user)));
        let first = turn(1).now_or_never().unwrap();
        let mut waiting = Vec::from_iter((1..MOST_FOR_A_USER).map(|_| turn(1)));
        assert!(waiting.iter_mut().all(|it| it.now_or_never().is_none()));
        assert!(turn(1).now_or_never().unwrap().is_err());

        let (second, mut third) = (turn(2).now_or_never().unwrap(), turn(3));
        assert!(second.is_ok() && (&mut third).now_or_never().is_none());
        drop(first);
        assert!((&mut waiting[0]).now_or_never().is_none());
        assert!(third.now_or_never().unwrap().is_ok());
    }
}
