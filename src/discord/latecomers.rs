//! A new hand's picture follows its panel as an edit, which must not cover what he taps to next.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use lru::LruCache;
use serenity::all::UserId;
use tokio::time::timeout;

/// More than are served at once.
const USERS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
/// How long an answer waits for an edit that is already on its way.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Latecomers(Mutex<LruCache<UserId, Arc<Screen>>>);

#[derive(Default)]
struct Screen {
    replacements: AtomicU64,
    editing: tokio::sync::Mutex<()>,
}

/// One answer's place among a user's.
pub struct Turn {
    screen: Arc<Screen>,
    replacements: u64,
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
        let step = u64::from(replaces);
        let replacements = screen.replacements.fetch_add(step, Ordering::SeqCst) + step;
        let at_risk = replaces && timeout(PATIENCE, screen.editing.lock()).await.is_err();
        Turn { screen, replacements, at_risk }
    }
}

impl Turn {
    /// Makes the edit after any that is on its way, unless he has tapped on.
    pub async fn edit<T>(self, edit: impl Future<Output = T>) -> Option<T> {
        let _editing = self.screen.editing.lock().await;
        let is_latest = self.screen.replacements.load(Ordering::SeqCst) == self.replacements;
        if is_latest { Some(edit.await) } else { None }
    }
}
