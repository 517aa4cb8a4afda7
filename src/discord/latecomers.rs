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

pub struct Latecomers(Mutex<LruCache<UserId, Arc<Screen>>>);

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

impl Latecomers {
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
        Some(edit.await)
    }
}
