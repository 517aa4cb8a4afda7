//! A log that is too long for one upload is exported in parts, each a whole record of its own.

use std::borrow::Cow;

use super::{Event, report};
use crate::engine::words::count;
use crate::engine::{Refusal, UserId, ensure};
use crate::forces::Forces;
use crate::game::{Entry, Game};

/// The bytes of log that one part holds. Discord takes 10 MiB a file.
pub const LOG_ROOM: usize = 3 << 20;
/// The bytes of maps and players' pictures that one report holds. As text they grow by a third, which
/// leaves over 1 MiB for the armies and the position.
pub const PICTURE_ROOM: usize = 4 << 20;

/// One part of a log, as one user may know it.
pub struct Part<'a> {
    pub(super) game: &'a Game,
    pub(super) asker: UserId,
    /// As the asker knows them.
    pub(super) forces: Cow<'a, Forces>,
    pub(super) entries: Vec<Numbered>,
    /// The asker did something, in any part.
    pub(super) has_acted: bool,
    /// Counted from 1.
    pub(super) number: usize,
    pub count: usize,
}

pub(super) struct Numbered {
    number: u32,
    pub entry: Entry,
    pub is_taken_back: bool,
}

impl<'a> Part<'a> {
    /// It goes through the whole log, and holds no more of it than `room`.
    pub fn cut<E: From<Refusal>>(
        game: &'a Game,
        log: impl IntoIterator<Item = Result<Entry, E>>,
        asker: UserId,
        number: i64,
        room: usize,
    ) -> Result<Self, E> {
        let (actor, player) = (game.actor(asker), game.people().find(asker));
        let forces = game.known_forces(&actor);
        let banners = report::Banners::new(&forces);
        let number = usize::try_from(number).unwrap_or(0);
        let mut part = Self {
            game,
            asker,
            forces: forces.clone(),
            entries: Vec::new(),
            has_acted: false,
            number,
            count: 1,
        };
        let mut used = 0;
        for (place, entry) in (1..).zip(log) {
            let entry = entry?;
            part.take_back(&entry);
            let Some(event) = Event::new(game, &forces, &entry, &actor, player) else { continue };
            let size = size(&event, &banners);
            if used > 0 && used + size > room {
                (part.count, used) = (part.count + 1, 0);
            }
            used += size;
            part.has_acted |= event.command.is_some();
            if part.count == number {
                part.entries.push(Numbered { number: place, entry, is_taken_back: false });
            }
        }
        ensure!(
            (1..=part.count).contains(&number),
            "This game’s record has {}. Leave “part” out for the first.",
            count(part.count, "part")
        );
        Ok(part)
    }

    pub(super) fn has_standing(&self, number: u32) -> bool {
        let place = self.entries.binary_search_by_key(&number, |it| it.number);
        place.is_ok_and(|place| !self.entries[place].is_taken_back)
    }

    /// Marks what an undo or a rewind went back over. Quiet actions outlive an undo.
    fn take_back(&mut self, by: &Entry) {
        let Some(last) = by.follows else { return };
        for it in self.entries.iter_mut().rev().take_while(|it| it.number > last) {
            it.is_taken_back |= it.entry.is_public() || !by.is_undo();
        }
    }
}

/// In whichever file it is longer, with a margin for spacing and for its turn's heading.
/// The report may have it twice: in the account, and in the full log.
fn size(event: &Event, banners: &report::Banners) -> usize {
    let json = serde_json::to_string(event).map_or(0, |json| json.len() * 4 / 3);
    json.max(2 * report::passage(&event.lines, banners, &mut report::Pictures::new()).0.len() + 200)
}
