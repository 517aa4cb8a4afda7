//! What a rule reaches beyond its own state: chance and the players, and the map.

use std::ops::{Deref, DerefMut};

use super::map::Map;
use super::post::Post;
use crate::engine::{self, Refusal, refuse};
use crate::map::{Move, View};

/// It dereferences to the engine's, which rolls, draws and tells.
pub struct Context<'a, 'b> {
    pub(super) base: &'b mut engine::Context<'a>,
    pub map: Option<Map>,
    pub(super) post: Post,
    /// As the change found it.
    turn: u32,
    /// In fog: the map at each moment of the moves that have been made, for everyone to look at.
    pub(super) shown: Vec<View>,
}

impl<'a, 'b> Context<'a, 'b> {
    pub fn new(base: &'b mut engine::Context<'a>, map: Option<Map>, turn: u32) -> Self {
        Self { base, map, post: Post::default(), turn, shown: Vec::new() }
    }

    /// Moves or places counters, and says nothing. A turn's first move takes older arrows away.
    pub fn make(&mut self, moves: &[Move]) -> Result<(), Refusal> {
        let Some(Map { field, positions, .. }) = &mut self.map else {
            refuse!("{}", super::map::NONE)
        };
        if std::mem::replace(&mut positions.turn, self.turn) != self.turn {
            positions.forget_moves();
        }
        positions.apply(moves, field)
    }
}

impl<'a> Deref for Context<'a, '_> {
    type Target = engine::Context<'a>;

    fn deref(&self) -> &Self::Target {
        self.base
    }
}

impl DerefMut for Context<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.base
    }
}
