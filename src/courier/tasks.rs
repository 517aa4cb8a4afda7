//! What a board or a hand needs to be up to date, and how long that can wait.

use sha2::{Digest, Sha256};

use crate::render::Message;
use crate::service::{Pacing, Surface};
use crate::store::{Destination, Posted};

/// Discord rations the edits of older messages, and such a board has probably scrolled away.
const OLD_MS: i64 = 3_600_000;
/// The edit of a hand waits this many rests after its player's action, which gave them a panel.
const RESTS_AFTER_ACTION: i64 = 12;

pub(super) enum RefreshTask {
    Edit(Surface, Posted),
    Post(Surface, Option<Posted>),
    Remove(Posted),
}

impl RefreshTask {
    pub fn to(&self) -> Destination {
        match self {
            RefreshTask::Edit(surface, _) | RefreshTask::Post(surface, _) => surface.to,
            RefreshTask::Remove(posted) => posted.to,
        }
    }

    pub fn choose(surface: Surface, posted: Option<Posted>, now_ms: i64) -> Option<Self> {
        let Some(posted) = posted else {
            return surface.edition.map(|_| RefreshTask::Post(surface, None));
        };
        let changed = posted.digest != digest(&surface.message);
        let is_new = surface.edition.is_some() && surface.edition != posted.edition;
        let afresh = match (surface.to, surface.pacing, posted.message) {
            // Nobody is rung for a turn that they have begun to play.
            (_, Pacing::AfterAction { answered: true, .. }, Some(_)) => false,
            (Destination::User(_), ..) => is_new,
            (Destination::Channel(_), _, id) => {
                let worn = id.is_none() || now_ms - posted.posted_at * 1000 > OLD_MS;
                is_new || (surface.edition.is_some() && changed && worn)
            }
        };
        if posted.nonce.is_some() || afresh {
            Some(RefreshTask::Post(surface, Some(posted)))
        } else if posted.outdated.is_some() || (changed && posted.message.is_some()) {
            Some(RefreshTask::Edit(surface, posted))
        } else {
            None
        }
    }

    /// When it is due, if that is not now. What was cut short is finished at once.
    pub fn held_until(&self, now_ms: i64, rest_ms: i64) -> Option<i64> {
        let (since_ms, rests) = match self {
            RefreshTask::Post(_, Some(Posted { nonce: Some(_), .. }))
            | RefreshTask::Edit(_, Posted { outdated: Some(_), .. })
            | RefreshTask::Remove(_) => return None,
            RefreshTask::Post(surface, _) => match surface.pacing {
                Pacing::AfterAction { at, .. } => (at * 1000, 1),
                Pacing::Prompt | Pacing::Resting => return None,
            },
            RefreshTask::Edit(surface, posted) => match surface.pacing {
                // It still says that this is not their turn.
                Pacing::AfterAction { at, .. } if surface.edition != posted.edition => {
                    (at * 1000, 1)
                }
                Pacing::AfterAction { at, .. } => (at * 1000, RESTS_AFTER_ACTION),
                Pacing::Resting => (posted.changed_ms, 1),
                Pacing::Prompt => return None,
            },
        };
        // A time in the future comes of a clock that has stepped back.
        let until_ms = since_ms + rests * rest_ms;
        (since_ms..until_ms).contains(&now_ms).then_some(until_ms)
    }
}

pub(super) fn digest(message: &Message) -> i64 {
    let hash = Sha256::digest(serde_json::to_vec(message).unwrap_or_default());
    hash.first_chunk().copied().map_or(0, i64::from_be_bytes)
}
