//! `/map` in a game: looking at it, and deploying on it before the start.

use std::collections::BTreeMap;

use serde_json::Value;

use super::command::PendingChange;
use super::verbs::SharedVerb;
use super::{Game, GameAccess, GameCommand, Stage};
use crate::battle::{Battle, Change, map};
use crate::engine::words::count;
use crate::engine::{
    Actor, Ask, Context, DialogueStop, EntryId, Failure, Refusal, Roster, Setup, Side, Text,
    UserId, ensure, strong, text,
};
use crate::map::{Positions, View};

/// Move, place, mark and unmark.
pub static VERBS: [SharedVerb; 4] = {
    let [movement, place, mark, unmark] = map::VERBS;
    [movement.0.shared(ask), place.0.shared(ask), mark.0.shared(ask), unmark.0.shared(ask)]
};

fn ask(
    GameAccess { game, user, .. }: &GameAccess,
    ask: &mut Ask,
) -> Result<GameCommand, DialogueStop> {
    let by = game.map_actor(user.id);
    match game.stage() {
        Stage::Lobby => map::ask(&*game.deployed()?, &by, ask).map(GameCommand::Deploy),
        _ => {
            game.open_to(&by, ask.spec.name)?;
            map::ask(game.running()?, &by, ask).map(GameCommand::Play)
        }
    }
}

impl Game {
    pub fn has_map(&self) -> bool {
        !self.state.setup.option(Setup::BATTLEFIELD).is_empty()
    }

    /// The key of the stored picture under its map.
    pub fn backdrop(&self) -> Option<String> {
        Some(map::battlefield(&self.state.setup).ok()??.backdrop()?.key.clone())
    }

    /// In the lobby nobody has seats yet, so a player has all of their side's.
    pub fn map_actor(&self, user: UserId) -> Actor {
        let mut actor = self.actor(user);
        if let Some(player) = self.people().find(user).filter(|_| self.battle.is_none()) {
            actor
                .seats
                .extend(self.sides_of(player).into_iter().flat_map(|side| self.seats_on(side)));
        }
        actor
    }

    /// The map as this viewer knows it, in the lobby too.
    pub fn map(&self, viewer: &Actor) -> Option<View> {
        match self.battle() {
            Some(battle) => battle.map(viewer),
            None => self.deployed().ok()?.map(viewer),
        }
    }

    /// `Dry Gulch, 36 x 36 in`.
    pub fn map_line(&self) -> Option<Text> {
        let field = map::battlefield(&self.state.setup).ok()??;
        let title = Some(field.title()).filter(|it| !it.is_empty()).map(|it| strong(it).and(", "));
        let features = Some(field.features().len())
            .filter(|&it| it > 0)
            .map(|it| format!(", with {}", count(it, "feature")));
        Some(text![
            title.unwrap_or_default(),
            format!("{}{}", field.ground().size(), features.unwrap_or_default())
        ])
    }

    fn deployed(&self) -> Result<Box<dyn Battle>, Refusal> {
        ensure!(self.has_map(), "{}", map::NONE);
        self.rules.deploy(&self.state.setup, &self.state.deployment).map_err(
            |failure| match failure {
                Failure::Refused(refusal) => refusal,
                _ => Refusal::new("This game’s map cannot be read. /map new gives it another."),
            },
        )
    }

    /// An action of `/map` in the lobby.
    pub(super) fn deploy(
        &mut self,
        by: &Actor,
        action: &Value,
        pending: &mut PendingChange,
    ) -> Result<(), Failure> {
        let (mut battle, state) = (self.deployed()?, &mut self.state);
        let mut cx =
            Context::new(&mut state.stream, pending.env.fixed_rolls, &state.people.seated, by);
        battle.change(Change::Apply(by, action), &mut cx)?;
        let effects = cx.finish();
        state.deployment = battle.positions().cloned().unwrap_or_default();
        pending.add(effects);
        Ok(())
    }

    /// When the lobby's armies change, whoever is still in them keeps their place.
    pub(super) fn carry_deployment(&mut self, new: &Setup) {
        let (setup, old) = (&self.state.setup, std::mem::take(&mut self.state.deployment));
        if old.is_empty() || setup.option(Setup::BATTLEFIELD) != new.option(Setup::BATTLEFIELD) {
            return;
        }
        let path = |roster: &Roster, id: usize| {
            let chain = std::iter::successors(Some(id), |&id| roster.entries[id].parent);
            let side = roster.sides[roster.entries[id].side.0].clone();
            (side, Vec::from_iter(chain.map(|id| roster.entries[id].name.clone())))
        };
        let ids = BTreeMap::from_iter(
            (0..new.roster.entries.len()).map(|id| (path(&new.roster, id), EntryId(id))),
        );
        let counters = old
            .counters
            .into_iter()
            .filter_map(|(id, at)| Some((*ids.get(&path(&setup.roster, id.0))?, at)));
        let side_now = |side: Side| {
            new.roster.sides.iter().position(|it| *it == setup.roster.sides[side.0]).map(Side)
        };
        let marks = old.marks.into_iter().filter_map(|mut mark| {
            mark.side = mark.side.map_or(Some(None), |side| side_now(side).map(Some))?;
            Some(mark)
        });
        self.state.deployment = Positions {
            counters: counters.collect(),
            marks: marks.collect(),
            ..Positions::default()
        };
    }
}
