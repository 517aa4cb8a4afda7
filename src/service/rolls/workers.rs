//! Turns at working out odds, which is done off the async threads.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::engine::{Refusal, UserId};
use crate::service::heavy::off_thread;
use crate::service::{Result, Service};

/// How long a question waits for each of its turns.
const QUEUE: Duration = Duration::from_secs(3);

/// A user has one question at a time in the shared queues, so a flood holds up only its sender.
pub struct Workers {
    users: Mutex<HashMap<UserId, Weak<Semaphore>>>,
    everyday: Arc<Semaphore>,
    /// Half the cores.
    costly: Arc<Semaphore>,
}

impl Default for Workers {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            users: Mutex::default(),
            everyday: Semaphore::new(cores).into(),
            costly: Semaphore::new(cores.div_ceil(2)).into(),
        }
    }
}

impl Workers {
    fn queue_of(&self, user: UserId) -> Arc<Semaphore> {
        let mut users = self.users.lock();
        users.retain(|_, queue| queue.strong_count() > 0);
        let queue =
            users.get(&user).and_then(Weak::upgrade).unwrap_or_else(|| Semaphore::new(1).into());
        users.insert(user, Arc::downgrade(&queue));
        queue
    }
}

impl Service {
    async fn turn_at(&self, queue: Arc<Semaphore>) -> Result<OwnedSemaphorePermit> {
        let turn = self.briefly(QUEUE, async { Ok(queue.acquire_owned().await.ok()) }).await;
        let busy = || Refusal::new("The bot is busy with other large odds. Try again in a moment.");
        Ok(turn.flatten().ok_or_else(busy)?)
    }

    /// Tries `quick`, and if that gives up, waits for a turn at `costly`.
    pub(in crate::service) async fn work_out<Q: Send + 'static, T: Send + 'static>(
        &self,
        user: UserId,
        question: Q,
        quick: fn(&Q) -> Option<T>,
        costly: fn(&Q) -> Result<T, Refusal>,
    ) -> Result<T> {
        let workers = &self.rolls.workers;

        let _own_turn = self.turn_at(workers.queue_of(user)).await?;
        let turn = self.turn_at(workers.everyday.clone()).await?;
        let tried = off_thread(move || Ok((quick(&question), question))).await?;
        drop(turn);
        match tried {
            (Some(answer), _) => Ok(answer),
            (None, question) => {
                let _turn = self.turn_at(workers.costly.clone()).await?;
                off_thread(move || Ok(costly(&question)?)).await
            }
        }
    }
}
