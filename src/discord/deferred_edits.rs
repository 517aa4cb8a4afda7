//! A new hand's picture follows its panel as an edit, which must not cover what the user taps to next.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use lru::LruCache;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::timeout;

use crate::engine::UserId;

/// More than are served at once.
const USERS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
/// How long an answer waits for an edit that is already on its way.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct DeferredEdits(Mutex<LruCache<UserId, Arc<UserEdits>>>);

#[derive(Default)]
struct UserEdits {
    replaced: watch::Sender<()>,
    editing: tokio::sync::Mutex<()>,
}

/// An answer's right to be edited later.
pub struct EditSlot {
    edits: Arc<UserEdits>,
    replaced: watch::Receiver<()>,
    /// An earlier answer's edit may yet land on top of this one.
    pub at_risk: bool,
}

impl DeferredEdits {
    pub fn new() -> Self {
        Self(Mutex::new(LruCache::new(USERS)))
    }

    /// Call it just before answering. An answer that `replaces` a message cancels unsent edits.
    pub async fn reserve(&self, user: UserId, replaces: bool) -> EditSlot {
        let edits = Arc::clone(self.0.lock().get_or_insert(user, Arc::default));
        if replaces {
            edits.replaced.send_replace(());
        }
        let replaced = edits.replaced.subscribe();
        let at_risk = replaces && timeout(PATIENCE, edits.editing.lock()).await.is_err();
        EditSlot { edits, replaced, at_risk }
    }
}

impl EditSlot {
    /// Gets an edit ready and makes it, after any that is on its way. `None` if it is cancelled.
    pub async fn edit<F: Future>(mut self, ready: impl Future<Output = F>) -> Option<F::Output> {
        let (edit, _editing) = tokio::select! {
            biased;
            _ = self.replaced.changed() => return None,
            ready = async { (ready.await, self.edits.editing.lock().await) } => ready,
        };
        // The next answer may have found the lock free, an instant before this took it.
        if self.replaced.has_changed().unwrap_or(true) {
            return None;
        }
        Some(edit.await)
    }
}

#[cfg(test)]
mod tests {
    use std::future::ready;

    use futures::FutureExt;

    use super::*;

    const ANN: UserId = UserId(1);

    #[tokio::test]
    async fn an_edit_is_made_unless_its_message_may_have_been_replaced() {
        let deferred_edits = DeferredEdits::new();
        for (user, replaces, is_made) in
            [(ANN, false, true), (UserId(2), true, true), (ANN, true, false)]
        {
            let slot = deferred_edits.reserve(ANN, true).await;
            deferred_edits.reserve(user, replaces).await;
            assert_eq!(slot.edit(ready(ready(()))).await.is_some(), is_made);
        }
    }

    #[tokio::test]
    async fn a_tap_at_the_last_moment_still_calls_the_edit_off() {
        let deferred_edits = DeferredEdits::new();
        let slot = deferred_edits.reserve(ANN, true).await;
        let overtaken = deferred_edits.reserve(ANN, true).map(|next| {
            assert!(!next.at_risk);
            ready(())
        });
        assert_eq!(slot.edit(overtaken).await, None);
    }
}
