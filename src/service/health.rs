//! Whether players' actions can be saved.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Error, Service};
use crate::store::Cause;

/// A request's failure counts for this long, unless another is saved first.
const REMEMBERED: Duration = Duration::from_secs(60);

/// The database's last failure of a request. A probe cannot find one that only some writes meet.
#[derive(Default)]
pub struct LastFailure(Mutex<Option<(Cause, Instant)>>);

impl LastFailure {
    pub fn note(&self, error: &Error) {
        if let Some(cause) = error.cause().filter(|cause| *cause != Cause::Unreachable) {
            self.clear();
            self.0.lock().get_or_insert((cause, Instant::now()));
        }
    }

    /// Damage does not mend itself, so it is reported until the next start.
    pub fn clear(&self) {
        self.0.lock().take_if(|(cause, _)| *cause != Cause::Corrupt);
    }
}

impl Service {
    pub async fn health(&self) -> Result<(), Cause> {
        let last = *self.last_failure.0.lock();
        if let Some((cause, at)) = last
            && (cause == Cause::Corrupt || at.elapsed() < REMEMBERED)
        {
            return Err(cause);
        }
        let probe = async {
            let mut db = self.store.write().await?;
            db.probe().await?;
            db.commit().await
        };
        probe.await.map_err(|error| error.cause().unwrap_or(Cause::Other))
    }
}
