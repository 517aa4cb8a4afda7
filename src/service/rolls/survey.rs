//! The channels that have an open game, so that a roll anywhere else reads nothing.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::PATIENCE;
use crate::service::Service;
use crate::store::{ChannelId, GameId};

/// Only another process can open a game unseen, and no lobby is filled and started sooner.
const FRESH: Duration = Duration::from_secs(3);
const SURVEY_PATIENCE: Duration = Duration::from_millis(400);
/// Games are numbered as they are opened, but a later one may be committed first.
const OVERLAP: i64 = 500;

/// It may hold a channel whose game has ended, which costs a roll there one read.
#[derive(Default)]
pub struct OpenGames {
    known: Mutex<Known>,
    surveying: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Known {
    channels: HashSet<ChannelId>,
    newest: i64,
    /// The last survey's end, whether or not it got an answer.
    surveyed: Option<Instant>,
}

impl OpenGames {
    pub fn add(&self, channel: ChannelId) {
        self.known.lock().channels.insert(channel);
    }

    pub(super) fn may_have(&self, channel: ChannelId) -> bool {
        self.known.lock().channels.contains(&channel)
    }
}

impl Service {
    /// Finds the games opened since the last survey, unless that was a moment ago.
    pub async fn survey_games(&self) {
        let open = &self.rolls.open_games;
        let _alone = open.surveying.lock().await;
        let Known { newest, surveyed, .. } = *open.known.lock();
        let patience = match surveyed {
            Some(at) if at.elapsed() < FRESH => return,
            Some(_) => SURVEY_PATIENCE,
            None => 30 * PATIENCE,
        };
        let after = GameId(newest - OVERLAP);
        let read = async { Ok(self.store.read().await?.open_channels(after).await?) };
        let found = self.briefly(patience, read).await.unwrap_or_default();
        let mut known = open.known.lock();
        known.surveyed = Some(Instant::now());
        known.newest = found.iter().map(|(id, _)| id.0).fold(newest, i64::max);
        known.channels.extend(found.into_iter().map(|(_, channel)| channel));
    }
}
