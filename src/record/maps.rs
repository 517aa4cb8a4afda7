//! The map as each turn found it, drawn from the saves that are kept for a rewind.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::Part;
use super::report::Chapter;
use crate::battle::Battle;
use crate::engine::{Actor, Failure, Picture};
use crate::map::View;
use crate::render::picture::alt_text;
use crate::render::picture::map::{self, Format};

/// Each takes a moment to draw, and the export's turn is held meanwhile.
const MOST: usize = 60;

/// By the turn that they open. Those under [`Chapter::End`] are the latest.
pub type Maps = BTreeMap<Chapter, Vec<Figure>>;

pub struct Figure {
    /// The side whose belief it shows, in fog. With none, it is all that the reader knows.
    pub believer: Option<String>,
    /// A JPEG.
    pub bytes: Vec<u8>,
    pub alt: String,
}

type Views = Vec<(Option<String>, View)>;

impl Part<'_> {
    /// As the asker knows them, in at most `room` bytes. If not all fit, turns are left out evenly.
    /// `turns` has the number of each entry that opened a turn, with that turn. `save` fetches its
    /// save, so that only one is held at a time.
    pub fn maps<E: From<Failure>>(
        &self,
        turns: &[(u32, u32)],
        mut save: impl FnMut(u32) -> Result<Option<Box<RawValue>>, E>,
        backdrop: Option<&[u8]>,
        room: usize,
    ) -> Result<Maps, E> {
        let now = match self.game.battle() {
            Some(battle) => self.views(battle),
            None => {
                Vec::from_iter(self.game.map(&self.game.map_actor(self.asker)).map(|it| (None, it)))
            }
        };
        let Some(latest) = draw(&now, backdrop) else { return Ok(Maps::new()) };
        let size = |figures: &[Figure]| figures.iter().map(|it| it.bytes.len()).sum::<usize>();
        let fitting = (room / size(&latest)).saturating_sub(1).min(MOST / latest.len()).max(1);
        let turns = Vec::from_iter(turns.iter().copied().filter(|it| self.has_standing(it.0)));
        let (mut maps, mut left, mut before) = (Maps::new(), room, Vec::new());
        let mut add = |chapter, figures: Vec<Figure>| {
            if let Some(rest) = left.checked_sub(size(&figures)) {
                left = rest;
                maps.insert(chapter, figures);
            }
        };
        if self.number == self.count {
            add(Chapter::End, latest);
        }
        for &(number, turn) in turns.iter().step_by(turns.len().div_ceil(fitting).max(1)) {
            let Some(save) = save(number)? else { continue };
            let views = self.views_in(&save)?;
            let counters = Vec::from_iter(views.iter().map(|(_, map)| map.counters().to_vec()));
            if counters != before
                && let Some(figures) = draw(&views, backdrop)
            {
                before = counters;
                add(Chapter::Turn(turn), figures);
            }
        }
        Ok(maps)
    }

    /// None if the game had no map by then.
    fn views_in(&self, save: &RawValue) -> Result<Views, Failure> {
        let mut battle = self.game.rules.load(save, &self.game.state().setup)?;
        if battle.positions().is_none_or(|it| it.counters.is_empty()) {
            return Ok(Views::new());
        }
        // The asker may by now hold seats that were added later.
        battle.remember(self.game.forces());
        Ok(self.views(&*battle))
    }

    /// The asker's map. Whoever sees through the fog also gets each side's.
    fn views(&self, battle: &dyn Battle) -> Views {
        let (reader, forces) = (self.game.actor(self.asker), battle.forces());
        let sides = self.game.sides().filter(|_| reader.sees_all && forces.fog.is_on());
        let beliefs = sides.filter_map(|side| {
            let seats = forces.seats.iter().copied().filter(|&seat| forces[seat].side == side);
            let staff = Actor { sides: [side].into(), ..Actor::seated(seats) };
            Some((Some(self.game.side_name(side).to_owned()), battle.map(&staff)?))
        });
        battle.map(&reader).map(|map| (None, map)).into_iter().chain(beliefs).collect()
    }
}

/// `None` if there is nothing to draw.
fn draw(views: &Views, backdrop: Option<&[u8]>) -> Option<Vec<Figure>> {
    let figures = views.iter().filter_map(|(believer, view)| {
        let picture = view.overview();
        let Picture::Map(drawn) = &picture else { return None };
        let bytes = map::draw(drawn, backdrop, Format::Jpeg).ok()?;
        Some(Figure { believer: believer.clone(), bytes, alt: alt_text(&picture) })
    });
    Some(Vec::from_iter(figures)).filter(|it| !it.is_empty())
}
