//! Looking, and sending what was seen up the chain of command.

use std::collections::BTreeMap;

use super::knowledge::{Friend, Knowledge, Place, Sighting, Size, Time};
use super::{Observer, Report, Sightings};
use crate::battle::army::{self, Returns};
use crate::battle::{Context, System};
use crate::engine::{Actor, EntryId, Seat};
use crate::forces::{Fog, Forces};
use crate::map::{Counter, Length, Lookout, Profile, State, View};

/// Its own id, and those of all who share its counter.
pub(super) fn aboard(profile: &Profile) -> impl Iterator<Item = EntryId> {
    profile.carries.iter().map(|it| it.0).chain([profile.id])
}

/// All that an enemy can make out of a counter.
pub(super) fn glimpse<S: System>(
    (system, returns): (&S, &Returns),
    profile: &Profile,
    place: Place,
    time: Time,
) -> Sighting {
    let troops = aboard(profile).filter(|&id| !system.forces().has_subordinates(id));
    let standing = troops.map(|id| army::standing(system, returns, id, &Actor::all_seeing()));
    let strengths = Vec::from_iter(standing.filter(|it| !it.fate.lost).map(|it| it.strength));
    let Profile { side, arm, state, .. } = *profile;
    let (size, is_fallen) = (Size::of(&strengths), state == State::Fallen);
    Sighting { place, side, arm, size, is_fallen, time, in_sight: true, source: None, number: 0 }
}

fn friend(counter: &Counter, time: Time, in_sight: bool) -> (EntryId, Friend) {
    let Counter { profile, at, facing, .. } = counter;
    let carries = profile.carries.iter().map(|it| it.0).collect();
    let (arm, is_fallen) = (profile.arm, profile.state == State::Fallen);
    (profile.id, Friend { at: *at, facing: *facing, arm, carries, is_fallen, time, in_sight })
}

impl Observer {
    fn lookout<'a>(
        &self,
        forces: &Forces,
        map: &'a View,
        range: Length,
        close: Length,
    ) -> Lookout<'a> {
        let is_own = |it: &&Counter| {
            it.profile.state == State::Present
                && aboard(&it.profile).any(|id| self.seats.contains(&forces.seat_of(id)))
        };
        let eyes = map.counters().iter().filter(is_own).map(|it| it.at);
        Lookout::new(map, &Vec::from_iter(eyes), range, close)
    }

    fn see_friends(&mut self, lookout: &Lookout, time: Time) {
        let side = || lookout.map.counters().iter().filter(|it| it.profile.side == self.side);
        let mut seen = Knowledge::default();
        if self.knows.friends.is_empty() {
            // Everybody knows how their side deployed.
            seen.friends.extend(side().map(|it| friend(it, time, false)));
        }
        seen.friends
            .extend(side().filter(|it| lookout.sees(it.at)).map(|it| friend(it, time, true)));
        self.knows.learn(seen, None);
    }
}

impl Sightings {
    /// Looks at the map as it was during the moves, and as it stands. Everyone is told what is
    /// new to them.
    pub(in crate::battle) fn watch<S: System>(
        &mut self,
        system: &S,
        returns: &Returns,
        cx: &mut Context,
    ) {
        cx.consult_secret();
        self.regroup(system.forces(), cx);
        let mut maps = std::mem::take(&mut cx.shown);
        maps.extend(system.map(cx));
        if maps.is_empty() {
            self.spread(system, &self.knowledge(), system.turn(), cx);
        }
        for maps in maps.chunk_by(|one, other| one.turn == other.turn) {
            let (before, turn) = (self.knowledge(), maps[0].turn.unwrap_or_default());
            for (nth, map) in (1..).zip(maps) {
                self.look((system, returns), map, turn, nth == maps.len());
            }
            self.spread(system, &before, turn, cx);
        }
    }

    pub(super) fn knowledge(&self) -> Vec<Knowledge> {
        self.observers.iter().map(|it| it.knows.clone()).collect()
    }

    pub(super) fn now(&mut self, turn: u32) -> Time {
        self.step += 1;
        Time { turn, step: self.step }
    }

    fn look<S: System>(&mut self, battle: (&S, &Returns), map: &View, turn: u32, is_last: bool) {
        let (time, forces, ground) = (self.now(turn), battle.0.forces(), map.ground());
        let range = ground.length(self.range);
        let close = battle.0.contact().map(|it| ground.length(it)).unwrap_or_default();
        for observer in &mut self.observers {
            let lookout = observer.lookout(forces, map, range, close);
            let enemies = map.counters().iter().filter(|it| it.profile.side != observer.side);
            let enemies = enemies.filter(|it| lookout.sees(it.at));
            let mut seen = Knowledge::default();
            seen.enemies.extend(
                enemies.map(|it| glimpse(battle, &it.profile, Place::At(it.at, it.facing), time)),
            );
            seen.open_doors = lookout.open_doors();
            observer.knows.lose_sight();
            observer.knows.learn(seen, Some(map.battlefield()));
            if is_last && forces.fog == Fog::Commander {
                observer.see_friends(&lookout, time);
            }
        }
    }

    /// Reports whatever has been learnt since `before`, hands over the reports that are due, and
    /// tells each observer the outcome.
    pub(super) fn spread<S: System>(
        &mut self,
        system: &S,
        before: &[Knowledge],
        turn: u32,
        cx: &mut Context,
    ) {
        let field = cx.map.as_ref().map(|map| map.field.clone());
        let mut reported = before.to_vec();
        // A report that takes no time is passed on in the next round.
        loop {
            for (observer, before) in self.observers.iter().zip(&reported) {
                for (to, from) in observer.superiors(system.forces()) {
                    let news = observer.knows.since(before, from);
                    if !news.is_empty() {
                        let due = turn + cx.dispatch_turns(system, from, to);
                        self.reports.push(Report { to, due, news });
                    }
                }
            }
            reported = self.knowledge();
            let due = Vec::from_iter(self.reports.extract_if(.., |it| it.due <= turn));
            if due.is_empty() {
                break;
            }
            for Report { to, news, .. } in due {
                if let Some(reader) = self.observers.iter_mut().find(|it| it.seats.contains(&to)) {
                    reader.knows.learn(news, field.as_deref());
                }
            }
        }
        for (observer, before) in self.observers.iter_mut().zip(before) {
            observer.tell_news(before, system.forces(), turn, cx);
            observer.knows.forget_the_oldest();
        }
    }
}

impl Observer {
    /// Each commander of another player whom it reports to, with the one who writes.
    fn superiors(&self, forces: &Forces) -> BTreeMap<Seat, Seat> {
        let seats = &self.seats;
        let writers = seats.iter().rev().filter(|&&seat| forces.has(seat));
        let links =
            writers.filter_map(|&seat| Some((forces.seat_of(forces.superior(seat)?), seat)));
        links.filter(|(to, _)| !seats.contains(to)).collect()
    }
}
