//! Moves that are sealed in secret, and made together in one public step.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::actions::{announce, announce_in_fog};
use crate::battle::{Context, System};
use crate::engine::{Actor, EntryId, Refusal, Seat, Text, ensure, strong, text};
use crate::forces::Forces;
use crate::map::{Contact, Move, Quantity, Resolution, View};

/// Of each side's moves. The picture has them all.
const MOST_TOLD: usize = 6;

/// A move for each counter. A later one takes its place.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sealed(BTreeMap<EntryId, Move>);

impl Sealed {
    /// A superior's player could not see the move that theirs replaced.
    pub fn may_seal(forces: &Forces, by: &Actor, id: EntryId) -> Result<(), Refusal> {
        ensure!(forces.has(id), "That unit is not on the field.");
        ensure!(
            by.runs(forces.seat_of(id)) || (by.umpire && by.sees_all),
            "Only its own player can seal a move for {}.",
            forces.name(id)
        );
        Ok(())
    }

    /// It is quiet: only their own players are told.
    pub fn seal(&mut self, forces: &Forces, map: &View, moves: Vec<Move>, cx: &mut Context) {
        let mut by_player: BTreeMap<_, Vec<Move>> = BTreeMap::new();
        for made in moves {
            by_player.entry(cx.player_of(forces.seat_of(made.who))).or_default().push(made);
        }
        for moves in by_player.into_values() {
            let seats = BTreeSet::from_iter(moves.iter().map(|it| forces.seat_of(it.who)));
            cx.whisper(seats, text!["Sealed: ", Text::join(announce(map, &moves), "\n")]);
            self.0.extend(moves.into_iter().map(|made| (made.who, made)));
        }
    }

    /// The caller has checked [`may_seal`](Self::may_seal).
    pub fn take_back(&mut self, forces: &Forces, id: EntryId, cx: &mut Context) {
        self.0.remove(&id);
        cx.whisper([forces.seat_of(id)], format!("{} has no sealed move.", forces.name(id)));
    }

    /// The viewer's own, but for those whose counters have been placed elsewhere since.
    pub fn known_to(&self, forces: &Forces, viewer: &Actor, map: &View) -> Vec<Move> {
        let own =
            self.0.values().filter(|it| forces.has(it.who) && viewer.sees(forces.seat_of(it.who)));
        let stands = |it: &&Move| map.counter(it.who).is_some_and(|at| at.at == it.route.start());
        own.filter(stands).cloned().collect()
    }

    pub fn take(&mut self) -> Vec<Move> {
        std::mem::take(&mut self.0).into_values().collect()
    }

    /// Drops some moves of these seats, and halts others.
    #[cfg(test)]
    pub fn disguise(
        &mut self,
        forces: &Forces,
        seats: &Actor,
        pick: &mut dyn FnMut(usize) -> usize,
    ) {
        self.0.retain(|&id, _| !seats.runs(forces.seat_of(id)) || pick(2) == 0);
        for made in self.0.values_mut().filter(|it| seats.runs(forces.seat_of(it.who))) {
            made.route.points.truncate(1 + pick(2));
        }
    }
}

/// Makes these moves at once, and tells what came of them. Call it only as a phase ends.
pub fn make_together<S: System>(
    system: &S,
    moves: &[Move],
    cx: &mut Context,
) -> Result<Resolution, Refusal> {
    let (Some(map), Some(contact)) = (system.map(cx), system.contact()) else {
        return Ok(Resolution::default());
    };
    cx.consult_secret();
    let (forces, contact) = (system.forces(), map.ground().length(contact));
    let mut made = match forces.fog.is_on() {
        true => map.together_in_fog(moves, contact, |slice| cx.shown.push(slice.clone())),
        false => map.together(moves, contact, |_| {}),
    };
    if !made.contacts.is_empty() {
        cx.call_umpire();
    }
    // A unit that is held where it stands has nothing to show.
    made.moves.retain(|it| {
        it.route.points.len() > 1 || map.counter(it.who).is_some_and(|was| was.facing != it.facing)
    });
    cx.make(&made.moves)?;

    if forces.fog.is_on() {
        announce_in_fog(&map, forces, &made.moves, cx);
        let met = BTreeSet::from_iter(made.contacts.iter().flat_map(|&pair| <[_; 2]>::from(pair)));
        tell_of_contacts_in_fog(system, met, cx);
        return Ok(made);
    }
    let mut by_side = made.moves.clone();
    by_side.sort_by_key(|it| (forces[it.who].side, it.excess.0 == 0));
    for moves in by_side.chunk_by(|a, b| forces[a.who].side == forces[b.who].side) {
        let (told, rest) = moves.split_at(moves.len().min(MOST_TOLD));
        let rest = (!rest.is_empty()).then(|| {
            format!("Also moving: {}.", forces.names(rest.iter().map(|it| it.who))).into()
        });
        cx.tell(Text::join(told.iter().map(|it| map.describe(it)).chain(rest), "\n"));
    }
    if let Some(map) = system.map(cx) {
        for line in made.contacts.iter().filter_map(|&pair| contact_line(&map, pair)) {
            cx.tell(text!["Contact: ", line]);
        }
    }
    Ok(made)
}

/// Rings each player once, naming only their own units.
fn tell_of_contacts_in_fog<S: System>(system: &S, met: BTreeSet<EntryId>, cx: &mut Context) {
    let (forces, Some(map)) = (system.forces(), system.map(cx)) else { return };
    let mut by_player: BTreeMap<_, (Seat, Vec<Text>)> = BTreeMap::new();
    for counter in met.into_iter().filter_map(|id| map.counter(id)) {
        let (seat, place) = (forces.seat_of(counter.profile.id), map.whereabouts(counter.at));
        let line =
            text!["Contact: ", strong(&counter.profile.name), " meets the enemy at ", place, "."];
        let key = (counter.profile.side, cx.player_of(seat));
        by_player.entry(key).or_insert((seat, Vec::new())).1.push(line);
    }
    for (seat, lines) in by_player.into_values() {
        cx.ring(seat, Text::join(lines, "\n"));
    }
}

/// A line for each pair of enemies on this map who stand within `contact` of each other.
pub fn contact_lines(map: &View, contact: Quantity) -> Vec<Text> {
    let pairs = map.contacts(map.ground().length(contact));
    pairs.into_iter().filter_map(|pair| contact_line(map, pair)).collect()
}

/// `Gamble and Archer, 1.9 in apart at E5 ne.`
fn contact_line(map: &View, (one, other): Contact) -> Option<Text> {
    let (ground, gap) = (map.ground(), map.distance(one, other)?);
    let (one, other) = (map.counter(one)?, map.counter(other)?);
    let place = format!(", {} apart at {}.", ground.show(gap), ground.locate(one.at));
    Some(text![strong(&one.profile.name), " and ", strong(&other.profile.name), place])
}
