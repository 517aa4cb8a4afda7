//! The only write path. Every command and tap, from any front end, is answered here: lock, apply,
//! save, queue messages.

pub mod commands;
mod error;
mod request;
mod world;

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use tokio::sync::Notify;

pub use self::error::{Error, Result};
pub use self::request::{Given, Input, Place, Reply, Request, Suggestion, Surface, Tap};
pub use self::world::World;
use crate::config::Config;
use crate::engine::refuse;
use crate::render::Message;
use crate::store::{Db, Parcel, Store, Subject};

pub struct Service {
    pub store: Store,
    pub world: World,
    config: Config,
    /// Rung when something has been put in the outbox.
    pub queued: Notify,
}

impl Service {
    pub fn new(store: Store, config: Config, world: World) -> Self {
        Self { store, world, config, queued: Notify::new() }
    }

    /// Always answers. A failure or a panic fails this one request, privately.
    pub async fn answer(&self, request: &Request) -> Reply {
        let answered = AssertUnwindSafe(self.route(request)).catch_unwind().await;
        answered.unwrap_or_else(|_| Err(Error::Broken("a panic".to_owned()))).unwrap_or_else(
            |error| {
                if !matches!(error, Error::Refused(_)) {
                    tracing::error!(interaction = request.id, %error, "a request failed");
                }
                Reply::Private(Message::saying(error.explain()).refusing())
            },
        )
    }

    /// Autocomplete for one option of a command. Its draft holds that option's text so far.
    pub async fn suggest(&self, _request: &Request, _arg: &'static str) -> Vec<Suggestion> {
        Vec::new()
    }

    /// What a subject's board and hands should show now.
    pub async fn surfaces(&self, _subject: Subject) -> Result<Vec<Surface>> {
        Ok(Vec::new())
    }

    /// Sends the reminders and plays the defaults that are due.
    pub async fn meet_deadlines(&self) -> Result<()> {
        Ok(())
    }

    async fn route(&self, _request: &Request) -> Result<Reply> {
        refuse!("That is not something that this bot knows.")
    }

    /// Ends a write: its messages are saved with it, and leave only afterwards.
    async fn commit(&self, mut db: Db, parcels: Vec<Parcel>) -> Result<()> {
        db.queue(&parcels, self.world.now_ms()).await?;
        db.commit().await?;
        self.queued.notify_one();
        Ok(())
    }
}
