//! A log that is too long for one upload is exported in parts, each a whole record of its own.

use super::{Event, Record, report};
use crate::engine::words::count;
use crate::engine::{Refusal, ensure};

/// The bytes of log that one part holds. Discord takes 10 MiB a file.
pub const LOG_ROOM: usize = 3 << 20;
/// The bytes of players' pictures that one report holds. As text they grow by a third, which
/// leaves over 1 MiB for the armies and the position.
pub const PICTURE_ROOM: usize = 4 << 20;

impl Record<'_> {
    /// Keeps only this part of the log, counted from 1.
    pub fn into_part(mut self, part: i64, room: usize) -> Result<Self, Refusal> {
        let banners = report::Banners::new(self.roster);
        let (mut starts, mut used) = (vec![0], 0);
        for (place, event) in self.log.iter().enumerate() {
            let size = size(event, &banners);
            if used > 0 && used + size > room {
                starts.push(place);
                used = 0;
            }
            used += size;
        }
        self.parts = starts.len();
        self.part = usize::try_from(part).unwrap_or(0);
        ensure!(
            (1..=self.parts).contains(&self.part),
            "This game’s record has {}. Leave “part” out for the first.",
            count(self.parts, "part")
        );
        self.log.truncate(starts.get(self.part).copied().unwrap_or(usize::MAX));
        self.log.drain(..starts[self.part - 1]);
        Ok(self)
    }

    pub fn parts(&self) -> usize {
        self.parts
    }
}

/// In whichever file it is longer, with a margin for spacing and for its turn's heading.
fn size(event: &Event, banners: &report::Banners) -> usize {
    let json = serde_json::to_string(event).map_or(0, |json| json.len() * 4 / 3);
    json.max(report::event(event, banners, &mut report::Pictures::new()).0.len() + 200)
}
