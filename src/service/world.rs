//! Time and chance: the real ones, or a script's.

use std::sync::atomic::{AtomicI64, AtomicU64, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parking_lot::{Mutex, MutexGuard};

use crate::engine::FixedRolls;
use crate::engine::random::Seed;

/// The default is the real world, in which nothing can be fixed.
#[derive(Default)]
pub struct World {
    /// Milliseconds since 1970, if the clock stands still until it is moved.
    stopped_at: Option<AtomicI64>,
    next_seed: Option<AtomicU64>,
    fixed_rolls: Mutex<FixedRolls>,
}

impl World {
    /// For the terminal and for tests. With no seed, chance is real.
    pub fn scripted(seed: Option<u64>, now_ms: i64) -> Self {
        Self {
            stopped_at: Some(now_ms.into()),
            next_seed: seed.map(AtomicU64::new),
            fixed_rolls: Mutex::default(),
        }
    }

    pub fn is_scripted(&self) -> bool {
        self.stopped_at.is_some()
    }

    /// Milliseconds since 1970.
    pub fn now_ms(&self) -> i64 {
        match &self.stopped_at {
            Some(stopped) => stopped.load(Ordering::SeqCst),
            None => {
                SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64
            }
        }
    }

    /// Seconds since 1970.
    pub fn now(&self) -> i64 {
        self.now_ms() / 1000
    }

    /// Moves a scripted clock.
    pub fn wait(&self, time: Duration) {
        if let Some(stopped) = &self.stopped_at {
            stopped.fetch_add(time.as_millis() as i64, Ordering::SeqCst);
        }
    }

    /// A fresh secret seed.
    pub fn seed(&self) -> Result<Seed, getrandom::Error> {
        if let Some(next) = &self.next_seed {
            return Ok(Seed::from_number(next.fetch_add(1, Ordering::SeqCst)));
        }
        let mut seed = [0; 32];
        getrandom::fill(&mut seed)?;
        Ok(Seed(seed))
    }

    /// The next dice and cards, which only a script fills.
    pub fn fixed_rolls(&self) -> MutexGuard<'_, FixedRolls> {
        self.fixed_rolls.lock()
    }

    /// Runs `work` with the fixed rolls, and uses none of them up if it fails.
    pub fn rigged<T, E>(&self, work: impl FnOnce(&mut FixedRolls) -> Result<T, E>) -> Result<T, E> {
        let mut fixed_rolls = self.fixed_rolls().clone();
        let done = work(&mut fixed_rolls)?;
        *self.fixed_rolls() = fixed_rolls;
        Ok(done)
    }
}
