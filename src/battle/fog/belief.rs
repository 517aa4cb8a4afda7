//! A player's map in fog: their own counters as they are, and the rest as they were last seen.

use super::Sightings;
use super::knowledge::{Friend, Knowledge, Place};
use super::news::date;
use super::watch::aboard;
use crate::battle::map::Map;
use crate::engine::roster::MAX_ENTRIES;
use crate::engine::{Actor, EntryId};
use crate::forces::{Fog, Forces};
use crate::map::{Position, Positions, Profile, State};

/// Turns the true profiles into those that the viewer knows, and gives their positions.
/// With no sightings it leaves only the counters that need none.
pub fn believe(
    sightings: Option<&Sightings>,
    map: &Map,
    forces: &Forces,
    viewer: &Actor,
    profiles: &mut Vec<Profile>,
) -> Positions {
    let known = sightings.map(|it| it.of(forces, viewer, Some(&map.field)));
    let Knowledge { enemies, friends, open_doors, .. } = known.unwrap_or_default();
    profiles.retain(|profile| match forces.fog {
        Fog::Commander => aboard(profile).any(|id| viewer.runs(forces.seat_of(id))),
        _ => forces.is_known_to(viewer, profile.side),
    });
    let own = std::collections::BTreeSet::from_iter(profiles.iter().flat_map(aboard));
    let mut positions = map.positions.clone();
    positions.counters.retain(|id, _| own.contains(id));
    positions.newcomers.retain(|id| own.contains(id));
    positions.opened.retain(|door| open_doors.contains(door));

    let mut add = |mut profile: Profile, at, facing, (is_fallen, in_sight, turn)| {
        profile.state = match (is_fallen, in_sight) {
            (true, _) => State::Fallen,
            (_, true) => State::Present,
            _ => State::Ghost,
        };
        profile.badges.extend((profile.state == State::Ghost).then(|| date(turn)));
        // The umpire may have laid out other ground since.
        if map.field.ground().contains(at) {
            positions.counters.insert(profile.id, Position { at, facing, trail: Vec::new() });
            profiles.push(profile);
        }
    };
    let is_other = |id: &EntryId| !own.contains(id) && forces.presence(*id).is_some();
    for (id, friend) in friends.into_iter().filter(|(id, _)| is_other(id)) {
        let Friend { at, facing, arm, carries, is_fallen, time, in_sight } = friend;
        let carries = carries.into_iter().filter(is_other).map(|it| (it, forces.name(it).into()));
        let profile = Profile {
            parent: forces.superior(id),
            carries: carries.collect(),
            ..Profile::new(id, forces.name(id), forces[id].side, arm)
        };
        add(profile, at, facing, (is_fallen, in_sight, time.turn));
    }
    // No entry has such an id.
    for (id, enemy) in (MAX_ENTRIES..).map(EntryId).zip(enemies) {
        let Place::At(at, facing) = enemy.place else { continue };
        let badges = Vec::from_iter(enemy.size.map(|size| size.badge()));
        let profile = Profile { badges, ..Profile::new(id, enemy.name(), enemy.side, enemy.arm) };
        add(profile, at, facing, (enemy.is_fallen, enemy.in_sight, enemy.time.turn));
    }
    positions
}
