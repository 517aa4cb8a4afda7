//! The only write path. Every command and tap, from any front end, is answered here: lock, apply,
//! save, queue messages.

mod campaigns;
pub mod commands;
mod contact;
mod decks;
mod dialogue;
mod error;
mod games;
mod health;
mod heavy;
mod help;
mod me;
mod privacy;
mod request;
mod rolls;
mod route;
mod saved;
mod secrets;
mod tables;
#[cfg(test)]
mod tests;
mod world;

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use tokio::sync::Notify;

use self::dialogue::Call;
pub use self::error::{Error, Result};
pub use self::heavy::Turn;
pub use self::request::{Given, Input, Pacing, Place, Reply, Request, Suggestion, Surface, Tap};
pub use self::world::World;
use crate::config::Config;
use crate::engine::{Refusal, Text, strong};
use crate::render::Message;
use crate::store::{Db, OutboxItem, Store, Subject};

pub struct Service {
    pub store: Store,
    pub world: World,
    config: Config,
    /// Rung when something has been put in the outbox.
    pub queued: Notify,
    last_heartbeat: games::Heartbeat,
    last_failure: health::LastFailure,
    heavy: heavy::HeavyQueue,
    rolls: rolls::Rolls,
}

impl Service {
    pub fn new(store: Store, config: Config, world: World) -> Self {
        Self {
            store,
            world,
            config,
            queued: Notify::new(),
            last_heartbeat: games::Heartbeat::default(),
            last_failure: health::LastFailure::default(),
            heavy: heavy::HeavyQueue::new(),
            rolls: rolls::Rolls::default(),
        }
    }

    /// Always answers. A failure or a panic fails this one request, privately.
    pub async fn answer(&self, request: &Request) -> Reply {
        let answered = AssertUnwindSafe(self.route(request)).catch_unwind().await;
        answered.unwrap_or_else(|_| Err(Error::Broken("a panic".to_owned()))).unwrap_or_else(
            |error| {
                if !error.is_refusal() {
                    self.last_failure.note(&error);
                    tracing::error!(interaction = request.id, %error, "a request failed");
                }
                Reply::Private(failed(request, &error))
            },
        )
    }

    /// Waits until a request may be answered. Only a heavy one has to wait, and gets a turn.
    pub async fn turn(&self, request: &Request) -> Result<Option<Turn<'_>>, Refusal> {
        let is_heavy =
            commands::read(request).is_ok_and(|(call, _, route)| (route.is_heavy)(&call));
        if is_heavy { self.heavy.turn(request.user.id).await } else { Ok(None) }
    }

    /// Autocomplete for one option of a command. Its draft holds that option's text so far.
    pub async fn suggest(&self, request: &Request, arg: &'static str) -> Vec<Suggestion> {
        let Ok((mut call, _, route)) = commands::read(request) else { return Vec::new() };
        let Some(suggest) = &route.suggest else { return Vec::new() };
        call.focused = arg;
        // Any error is reported when the command is sent.
        suggest(self, &call).await.unwrap_or_default()
    }

    /// What a subject's board and hands should show now.
    pub async fn surfaces(&self, subject: Subject) -> Result<Vec<Surface>> {
        match subject {
            Subject::Game(id) => self.game_surfaces(id).await,
            Subject::Decks(channel) => self.deck_surfaces(channel).await,
            Subject::Question(id) => self.question_surfaces(id).await,
        }
    }

    async fn route(&self, request: &Request) -> Result<Reply> {
        let (call, command, route) = commands::read(request)?;
        let reply = (route.answer)(self, &call).await?;
        Ok(if command.anywhere { reply } else { reply.warning_of(&request.place.missing) })
    }

    /// Ends a write: its messages are saved with it, and leave only afterwards.
    async fn commit(&self, mut db: Db, items: Vec<OutboxItem>) -> Result<()> {
        db.queue(&items, self.world.now_ms()).await?;
        db.commit().await?;
        self.last_failure.clear();
        self.queued.notify_one();
        Ok(())
    }
}

/// Hands back what was written in a form, which could not be kept and cannot be called up again.
fn failed(request: &Request, error: &Error) -> Message {
    let form = Call::read(request, commands::lookup).ok().filter(Call::is_form);
    let written = form.iter().flat_map(Call::written).filter(|(_, text)| !text.trim().is_empty());
    let mut lines: Vec<Text> = written.map(|(_, text)| text.into()).collect();
    lines.splice(0..0, (!lines.is_empty()).then(|| strong("What you wrote:")));
    lines.insert(0, error.explain().into());
    Message::default().holding(lines.clone(), lines[..1].to_vec()).refusing()
}
