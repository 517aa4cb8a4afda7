//! The map as each turn found it, drawn from the saves that are kept for a rewind.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::Part;
use super::report::Chapter;
use crate::engine::{Failure, Picture};
use crate::game::RewindPoint;
use crate::map::View;
use crate::render::picture::map::Format;
use crate::render::picture::{alt_text, draw_over};

/// Each takes a moment to draw, and the export's turn is held meanwhile.
const MOST: usize = 60;

/// By the turn that each opens. The one under [`Chapter::End`] is the latest.
pub type Maps = BTreeMap<Chapter, Figure>;

pub struct Figure {
    pub bytes: Vec<u8>,
    pub extension: &'static str,
    pub alt: String,
}

impl Part<'_> {
    /// As the asker knows them, in at most `room` bytes. If not all fit, turns are left out evenly.
    /// `save` fetches the save of one of `points`, so that only one is held at a time.
    pub fn maps<E: From<Failure>>(
        &self,
        points: &[RewindPoint],
        mut save: impl FnMut(u32) -> Result<Option<Box<RawValue>>, E>,
        backdrop: Option<&[u8]>,
        room: usize,
    ) -> Result<Maps, E> {
        let now = self.game.map(&self.game.map_actor(self.asker));
        let Some(latest) = now.and_then(|map| draw(&map, backdrop)) else { return Ok(Maps::new()) };
        let fitting = (room / latest.bytes.len()).saturating_sub(1).clamp(1, MOST);
        let turns = points.iter().filter(|point| self.has_standing(point.number));
        let turns = Vec::from_iter(turns.filter_map(|it| Some((it.number, it.opens_turn?))));

        let (mut maps, mut left, mut before) = (Maps::new(), room, Vec::new());
        let mut add = |chapter, figure: Figure| {
            if let Some(rest) = left.checked_sub(figure.bytes.len()) {
                left = rest;
                maps.insert(chapter, figure);
            }
        };
        if self.number == self.count {
            add(Chapter::End, latest);
        }
        for &(number, turn) in turns.iter().step_by(turns.len().div_ceil(fitting).max(1)) {
            if let Some(save) = save(number)?
                && let Some(map) = self.map_in(&save)?.filter(|map| map.counters() != before)
                && let Some(figure) = draw(&map, backdrop)
            {
                before = map.counters().to_vec();
                add(Chapter::Turn(turn), figure);
            }
        }
        Ok(maps)
    }

    /// `None` if the game had no map by then.
    fn map_in(&self, save: &RawValue) -> Result<Option<View>, Failure> {
        let mut battle = self.game.rules.load(save, &self.game.state().setup)?;
        if battle.positions().is_none_or(|it| it.counters.is_empty()) {
            return Ok(None);
        }
        // The asker may by now hold seats that were added later.
        battle.remember(self.game.forces());
        Ok(battle.map(&self.game.actor(self.asker)))
    }
}

fn draw(map: &View, backdrop: Option<&[u8]>) -> Option<Figure> {
    let picture = map.overview();
    let Picture::Map(drawn) = &picture else { return None };
    let (extension, alt) = (Format::of(drawn).extension(), alt_text(&picture));
    Some(Figure { bytes: draw_over(&picture, backdrop).ok()?, extension, alt })
}
