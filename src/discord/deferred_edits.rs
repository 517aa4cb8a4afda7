//! A new hand's picture follows its panel as an edit, which must not cover what he taps to next.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use lru::LruCache;
use serenity::all::UserId;
use tokio::sync::watch;
use tokio::time::timeout;

/// More than are served at once.
const USERS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
/// How long an answer waits for an edit that is already on its way.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct DeferredEdits(Mutex<LruCache<UserId, Arc<Screen>>>);

#[derive(Default)]
struct Screen {
    replaced: watch::Sender<()>,
    editing: tokio::sync::Mutex<()>,
}

/// One answer's place among a user's.
pub struct Turn {
    screen: Arc<Screen>,
    replaced: watch::Receiver<()>,
    /// An earlier answer's edit may yet land on top of this one.
    pub at_risk: bool,
}

impl DeferredEdits {
    pub fn new() -> Self {
        Self(Mutex::new(LruCache::new(USERS)))
    }

    /// Just before he is answered. An answer that `replaces` a message calls off his unsent edits.
    pub async fn turn(&self, user: UserId, replaces: bool) -> Turn {
        let screen = {
            let mut screens = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(screens.get_or_insert(user, Arc::default))
        };
        if replaces {
            screen.replaced.send_replace(());
        }
        let replaced = screen.replaced.subscribe();
        let at_risk = replaces && timeout(PATIENCE, screen.editing.lock()).await.is_err();
        Turn { screen, replaced, at_risk }
    }
}

impl Turn {
    /// Gets an edit ready and makes it, after any that is on its way. `None` if he taps on first.
    pub async fn edit<F: Future>(mut self, ready: impl Future<Output = F>) -> Option<F::Output> {
        let (edit, _editing) = tokio::select! {
            biased;
            _ = self.replaced.changed() => return None,
            ready = async { (ready.await, self.screen.editing.lock().await) } => ready,
        };
        // His next answer may have found the lock free, an instant before this took it.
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

    const ANN: UserId = UserId::new(1);

    #[tokio::test]
    async fn an_edit_is_made_unless_its_message_may_have_been_replaced() {
        let deferred_edits = DeferredEdits::new();
        for (user, replaces, is_made) in
            [(ANN, false, true), (UserId::new(2), true, true), (ANN, true, false)]
        {
            let turn = deferred_edits.turn(ANN, true).await;
            deferred_edits.turn(user, replaces).await;
            assert_eq!(turn.edit(ready(ready(()))).await.is_some(), is_made);
        }
    }

    #[tokio::test]
    async fn a_tap_at_the_last_moment_still_calls_the_edit_off() {
        let deferred_edits = DeferredEdits::new();
        let turn = deferred_edits.turn(ANN, true).await;
        let overtaken = deferred_edits.turn(ANN, true).map(|next| {
            assert!(!next.at_risk);
            ready(())
        });
        assert_eq!(turn.edit(overtaken).await, None);
    }
}
