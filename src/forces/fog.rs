//! The order of battle in fog, where each side knows only its own.

use std::borrow::Cow;

use super::{Changes, Forces, Presence};
use crate::engine::roster::{Entry, MAX_ENTRIES, shortest_paths};
use crate::engine::{Actor, Audience, GameOption, Refusal, Setup, Side, Values, ensure};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fog {
    #[default]
    Off,
    /// A player knows what anyone of their side sees.
    Side,
    /// A player knows what their own units see, and the rest by report.
    Commander,
}

impl Fog {
    /// A system has fog if it declares this. Its public notices must then name no unit.
    pub const OPTION: GameOption = GameOption {
        name: "fog",
        help: "How much a player knows of the armies and of where they are",
        values: Values::OneOf(&[
            ("off", "everyone knows every army"),
            ("side", "armies are secret, and you know what your side sees"),
            ("commander", "armies are secret, and you know what your units see or report"),
        ]),
    };

    pub fn of(setup: &Setup) -> Self {
        match setup.option(Self::OPTION.name) {
            "side" => Self::Side,
            "commander" => Self::Commander,
            _ => Self::Off,
        }
    }

    pub fn is_on(self) -> bool {
        self != Self::Off
    }

    /// Each side has an equal share of the limit, or a refusal would give away the enemy's size.
    pub fn check_size(self, size: usize, sides: usize) -> Result<(), Refusal> {
        let most = MAX_ENTRIES / sides.max(1);
        ensure!(
            !self.is_on() || size <= most,
            "That makes an army of {size} entries. In fog the limit is {most} a side."
        );
        Ok(())
    }
}

impl Forces {
    /// The true forces of a game.
    pub fn of(setup: &Setup, changes: Changes) -> Self {
        let mut forces = Self::new(&setup.roster, changes);
        forces.fog = Fog::of(setup);
        if forces.fog.is_on() {
            forces.names_by_side = true;
            forces.work_out_names();
        }
        forces
    }

    pub fn is_known_to(&self, viewer: &Actor, side: Side) -> bool {
        !self.fog.is_on()
            || viewer.sees_all
            || viewer.sides.contains(&side)
            || viewer.seats.iter().any(|&seat| self[seat].side == side)
    }

    /// All that anyone is shown or offered comes from these. A hidden army is no part of them.
    pub fn known_to(&self, viewer: &Actor) -> Cow<'_, Self> {
        if !self.fog.is_on() {
            return Cow::Borrowed(self);
        }
        let is_known =
            Vec::from_iter((0..self.sides.len()).map(|side| self.is_known_to(viewer, Side(side))));
        let mut known = Self { names_by_side: false, ..self.clone() };
        for listing in known.listings.iter_mut().filter(|it| !is_known[it.entry.side.0]) {
            listing.entry = Entry::new("", listing.entry.side, 0);
            listing.presence = Presence::TakenBack;
        }
        known.seats.retain(|&seat| is_known[self[seat].side.0]);
        known.rebuild();
        Cow::Owned(known)
    }

    /// Who may be told of a change to this side's army.
    pub fn audience(&self, side: Side) -> Audience {
        if self.fog.is_on() { Audience::Side(side) } else { Audience::Everyone }
    }

    /// What was taken back or is hidden is nobody's namesake.
    pub(super) fn work_out_names(&mut self) {
        let entry = |id: usize| &self.listings[id].entry;
        let group = |id: usize| self.names_by_side.then(|| entry(id).side);
        let mut ids = Vec::from_iter(0..self.listings.len());
        let mut names = Vec::from_iter(ids.iter().map(|&id| entry(id).name.clone()));
        ids.retain(|&id| self.listings[id].presence != Presence::TakenBack);
        ids.sort_by_key(|&id| group(id));
        for ids in ids.chunk_by(|&one, &other| group(one) == group(other)) {
            let tree = ids.iter().map(|&id| entry(id)).map(|it| {
                let parent = it.parent.and_then(|parent| ids.binary_search(&parent).ok());
                (&*it.name, parent, &*self.sides[it.side.0])
            });
            ids.iter().zip(shortest_paths(tree)).for_each(|(&id, path)| names[id] = path);
        }
        self.names = names;
    }
}
