//! What one viewer knows, and their panel.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::Free;
use super::notes::quote;
use crate::battle::System;
use crate::battle::map::contact_lines;
use crate::engine::words::clip;
use crate::engine::{Actor, EntryId, Panel, Refusal, Seat, Side, Text, ensure, strong, text};
use crate::forces::Forces;
use crate::map;

/// The form has the whole of a note.
const NOTE_SHOWN: usize = 120;

#[derive(Serialize)]
pub struct View {
    #[serde(skip)]
    pub forces: Arc<Forces>,
    status: String,
    together: bool,
    /// The viewer's seats that are on the field.
    pub mine: Vec<Seat>,
    /// Their side is moving, whether or not they have finished.
    pub is_my_turn: bool,
    pub is_awaited: bool,
    pub notes: BTreeMap<Seat, String>,
    has_map: bool,
    /// The units that have a sealed move, with where it ends.
    pub sealed: Vec<(EntryId, String)>,
    contacts: Vec<Text>,
}

impl View {
    pub fn new(game: &Free, viewer: &Actor) -> Self {
        let mine = Vec::from_iter(game.seats_on_the_field().filter(|&seat| viewer.runs(seat)));
        let is_mine = |side| mine.iter().any(|&seat| game.forces[seat].side == side);
        let mut notes = game.notes.clone();
        notes.retain(|&seat, _| viewer.sees(seat));
        Self {
            forces: Arc::clone(&game.forces),
            status: game.status(),
            together: game.together,
            is_my_turn: game.active.is_none_or(is_mine),
            is_awaited: mine.iter().any(|seat| game.awaited.contains(seat)),
            mine,
            notes,
            has_map: false,
            sealed: Vec::new(),
            contacts: Vec::new(),
        }
    }

    pub fn on(self, map: &map::View, game: &Free, viewer: &Actor) -> Self {
        let sealed = game.sealed.known_to(&game.forces, viewer, map).into_iter();
        Self {
            has_map: true,
            sealed: sealed.map(|it| (it.who, map.ground().locate(it.route.end()))).collect(),
            contacts: game.contact().map(|it| contact_lines(map, it)).unwrap_or_default(),
            ..self
        }
    }

    pub fn seated(&self) -> Result<(), Refusal> {
        ensure!(!self.mine.is_empty(), "You have no troops on the field.");
        Ok(())
    }

    pub fn panel(&self) -> Panel {
        let forces = &self.forces;
        let mut panel = Panel::new(&self.status);
        panel.prompt = self.prompt().map(Into::into);
        let notes = self.notes.iter().map(|(&seat, note)| {
            text![strong(forces.name(seat)), ": ", quote(&clip(note, NOTE_SHOWN))]
        });
        let moves = self.sealed.iter().map(|(id, to)| text![strong(forces.name(*id)), " to ", to]);
        panel.section("In contact", self.contacts.clone());
        panel.section("Sealed", notes.chain(moves));
        let sides = (0..forces.sides.len()).map(Side);
        panel.decided = sides.filter(|&side| forces.roots(side).next().is_some()).count() < 2;
        panel
    }

    fn prompt(&self) -> Option<&'static str> {
        self.seated().ok()?;
        Some(match (self.together, self.is_awaited) {
            (true, true) if self.has_map => {
                "Move, then tap Finish. Your moves are secret until all have."
            }
            (true, true) => {
                "Seal a note of your moves, then tap Finish. It is secret until all have."
            }
            (true, false) => "You have finished. You can change what you sealed until all have.",
            (false, true) => "Play your turn by your own rules, then tap Finish.",
            (false, false) => return None,
        })
    }
}
