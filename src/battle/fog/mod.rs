//! What each side, or each commander, has seen of the others.
//!
//! Sight is worked out only in a public step, or when the neutral umpire acts. A player is shown
//! what was stored then and never the truth, so nothing that the enemy does in between can show.

mod belief;
mod knowledge;
mod news;
mod verbs;
mod watch;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(super) use self::belief::believe;
use self::knowledge::Knowledge;
pub(super) use self::verbs::{Action, TAG};
pub use self::verbs::{VERBS, ask};
use super::{Context, System};
use crate::engine::{Actor, GameOption, Refusal, Seat, Setup, Side, Values, config_file};
use crate::forces::{Fog, Forces};
use crate::map::{Battlefield, Quantity, tables};

/// A system that has fog declares this beside [`Fog::OPTION`].
pub const SIGHT: GameOption = GameOption {
    name: "sight",
    help: "How far a unit sees in fog, on a map",
    values: Values::Table {
        file: config_file!("map/sight.txt"),
        check: |typed| read_range(typed).map(drop),
    },
};

fn read_range(table: &str) -> Result<Quantity, Refusal> {
    tables::read_lengths(table, ["range"]).map(|[range]| range)
}

/// It is stored as JSON, so its fields are a promise.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sightings {
    range: Quantity,
    /// Counts the looks.
    step: u32,
    observers: Vec<Observer>,
    reports: Vec<Report>,
    /// While a turn waits on the umpire: the observers as they were, which players are shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shown: Option<Vec<Observer>>,
}

/// Commanders who know the same: a side, or with `fog: commander` those of one player.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Observer {
    side: Side,
    seats: BTreeSet<Seat>,
    knows: Knowledge,
}

/// On its way up the chain of command.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Report {
    to: Seat,
    due: u32,
    news: Knowledge,
}

/// The system with only the forces that this viewer knows. Its views are made from that.
pub(super) fn known_to<'a, S: System>(system: &'a S, viewer: &Actor) -> Cow<'a, S> {
    let Cow::Owned(forces) = system.forces().known_to(viewer) else { return Cow::Borrowed(system) };
    let mut known = system.clone();
    known.join(&Arc::new(forces));
    Cow::Owned(known)
}

impl Sightings {
    /// `None` without fog.
    pub(super) fn new(setup: &Setup) -> Result<Option<Self>, Refusal> {
        if !Fog::of(setup).is_on() {
            return Ok(None);
        }
        let range = read_range(setup.option(SIGHT.name))?;
        Ok(Some(Self { range, step: 0, observers: Vec::new(), reports: Vec::new(), shown: None }))
    }

    /// Keeps what is seen from now on from the players, or lets them have it.
    pub(super) fn withhold(&mut self, withholds: bool) {
        self.shown = withholds.then(|| self.shown.take().unwrap_or_else(|| self.observers.clone()));
    }

    /// Follows the seats as they change hands. Each takes along all that its old player knew.
    fn regroup(&mut self, forces: &Forces, cx: &Context) {
        let mut groups: BTreeMap<_, BTreeSet<Seat>> = BTreeMap::new();
        for &seat in &forces.seats {
            let player = cx.player_of(seat).filter(|_| forces.fog == Fog::Commander);
            groups.entry((forces[seat].side, player)).or_default().insert(seat);
        }
        let field = cx.map.as_ref().map(|map| &*map.field);
        let observers = groups.into_iter().map(|((side, _), seats)| {
            let knows = known_by(&self.observers, forces, side, &seats, field);
            Observer { side, seats, knows }
        });
        self.observers = observers.collect();
    }

    /// What a player knows, on all the sides that they play.
    fn of(&self, forces: &Forces, viewer: &Actor, field: Option<&Battlefield>) -> Knowledge {
        let (mut all, observers) =
            (Knowledge::default(), self.shown.as_ref().unwrap_or(&self.observers));
        for side in BTreeSet::from_iter(viewer.seats.iter().map(|&seat| forces[seat].side)) {
            let known = known_by(observers, forces, side, &viewer.seats, field);
            all.enemies.extend(known.enemies);
            all.friends.extend(known.friends);
            all.open_doors.extend(known.open_doors);
        }
        all.enemies.retain(|it| !forces.is_known_to(viewer, it.side));
        all
    }
}

/// What those of these seats that are on this side know between them.
fn known_by(
    observers: &[Observer],
    forces: &Forces,
    side: Side,
    seats: &BTreeSet<Seat>,
    field: Option<&Battlefield>,
) -> Knowledge {
    let shares = |it: &&Observer| {
        it.side == side && (forces.fog == Fog::Side || !it.seats.is_disjoint(seats))
    };
    let mut parts = observers.iter().filter(shares).map(|it| it.knows.clone());
    let mut whole = parts.next().unwrap_or_default();
    parts.for_each(|part| whole.learn(part, field));
    whole
}
