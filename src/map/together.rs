//! Sealed moves, made all at once and a little at a time, so that columns which cross meet.
//!
//! Every counter takes the whole turn over its route, at an even pace. Friends pass through each
//! other. A counter stops when it comes within the contact distance of an enemy, seen or not, and
//! so does that enemy. Two that start so near can draw apart, or close until their bases touch.

use std::collections::{BTreeMap, BTreeSet};

use super::{Counter, Facing, Length, Move, Point, Route, State, View};
use crate::engine::Seat;

/// In a slice the fastest counter goes about one base, unless that would make more than this many.
const MOST_SLICES: usize = 100;
/// Contact is tested this often in a slice.
const STEPS_IN_A_SLICE: usize = 8;
const SLICES_IN_FOG: usize = 12;

/// Two enemies within the contact distance, the lower id first.
pub type Contact = (Seat, Seat);

/// What came of a turn's sealed moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resolution {
    /// As far as each was made, by id.
    pub moves: Vec<Move>,
    /// Those who were on the move when they met an enemy.
    pub stopped: BTreeSet<Seat>,
    /// Those that were made in this turn, the earliest first.
    pub contacts: Vec<Contact>,
}

/// A counter as the turn goes on.
struct Runner<'a> {
    counter: &'a Counter,
    sealed: Option<&'a Move>,
    /// Of its whole route.
    length: f64,
    gone: f64,
    at: Point,
    is_stopped: bool,
}

impl Runner<'_> {
    /// Where it would be after this share of the turn.
    fn ahead(&self, share: f64) -> Point {
        match self.sealed {
            Some(sealed) if !self.is_stopped => sealed.route.point_at(self.length * share).0,
            _ => self.at,
        }
    }
}

impl Route {
    /// The point this far along it, and the way that it heads there.
    fn point_at(&self, mut length: f64) -> (Point, Option<Facing>) {
        for (from, to) in self.legs() {
            if length < from.gap(to) - 1e-6 {
                return (from.part_way(to, length / from.gap(to)), Facing::between(from, to));
            }
            length -= from.gap(to);
        }
        (self.end(), self.heading())
    }
}

impl View {
    /// Makes these moves at once. Ask it of the true map, and only in a public step.
    ///
    /// `look` is shown the map after each slice, and last as the moves leave it. Two in contact
    /// may be out of each other's sight. A move whose counter has left its start is dropped.
    pub fn together(
        &self,
        sealed: &[Move],
        contact: Length,
        look: impl FnMut(&View),
    ) -> Resolution {
        let runners = self.runners(sealed);
        let longest = runners.iter().map(|it| it.length).fold(0.0, f64::max);
        let slices = (longest / self.ground().base().exact()).ceil() as usize;
        self.resolve(runners, contact, (slices.clamp(1, MOST_SLICES), STEPS_IN_A_SLICE), look)
    }

    /// The same, in steps that depend on the ground alone. Otherwise the length of a hidden move
    /// would show in where the others are glimpsed, and in where they stop.
    pub fn together_in_fog(
        &self,
        sealed: &[Move],
        contact: Length,
        look: impl FnMut(&View),
    ) -> Resolution {
        let ground = self.ground();
        let bases = (ground.width.max(ground.depth).0 / ground.base().0) as usize;
        let steps = bases.min(MOST_SLICES * 2).div_ceil(4).max(STEPS_IN_A_SLICE);
        self.resolve(self.runners(sealed), contact, (SLICES_IN_FOG, steps), look)
    }

    fn resolve(
        &self,
        mut runners: Vec<Runner>,
        contact: Length,
        (slices, steps_in_a_slice): (usize, usize),
        mut look: impl FnMut(&View),
    ) -> Resolution {
        let (base, steps) = (self.ground().base().exact(), slices * steps_in_a_slice);
        let (near, mut contacts) = (self.contact_gap(contact), Vec::new());
        let pairs = may_meet(&runners, near);
        let mut slice = self.clone();
        for step in 1..=steps {
            for met in advance(&mut runners, &pairs, step as f64 / steps as f64, base, near) {
                contacts.extend((!contacts.contains(&met)).then_some(met));
            }
            if step % steps_in_a_slice == 0 && step < steps {
                let places = runners.iter().filter_map(|it| {
                    let heading = it.sealed?.route.point_at(it.gone).1;
                    Some((it.counter.profile.id, it.at, heading.unwrap_or(it.counter.facing)))
                });
                look(slice.shift(places));
            }
        }
        let moves = self.settle(&runners);
        look(slice.shift(moves.iter().map(|it| (it.who, it.route.end(), it.facing))));
        let stopped = runners.iter().filter(|it| it.is_stopped && it.length > 0.0);
        Resolution { moves, stopped: stopped.map(|it| it.counter.profile.id).collect(), contacts }
    }

    /// Every pair of enemies who stand within `contact` of each other now, in order.
    pub fn contacts(&self, contact: Length) -> Vec<Contact> {
        let runners = self.runners(&[]);
        let pairs = may_meet(&runners, self.contact_gap(contact));
        pairs.into_iter().map(|(one, other)| contact_of(&runners[one], &runners[other])).collect()
    }

    /// From middle to middle. The half is what a measurement would round away.
    fn contact_gap(&self, contact: Length) -> f64 {
        self.ground().base().exact() + contact.exact() + 0.5
    }

    /// By id, so that nothing depends on who sealed first.
    fn runners<'a>(&'a self, sealed: &'a [Move]) -> Vec<Runner<'a>> {
        let sealed = BTreeMap::from_iter(sealed.iter().map(|it| (it.who, it)));
        let present = self.counters.iter().filter(|it| it.profile.state == State::Present);
        let mut runners = Vec::from_iter(present.map(|counter| {
            let sealed = sealed.get(&counter.profile.id).copied();
            // The umpire may have changed the ground since, or put terrain in its way.
            let fits = |route: &Route| route.points.iter().all(|at| self.ground().contains(*at));
            let sealed = sealed.filter(|it| it.route.start() == counter.at && fits(&it.route));
            let open = sealed.map(|it| self.field.advance(&it.route, Length::ENDLESS));
            let length = open.iter().flat_map(Route::legs).map(|(from, to)| from.gap(to)).sum();
            Runner { counter, sealed, length, gone: 0.0, at: counter.at, is_stopped: false }
        }));
        runners.sort_by_key(|it| it.counter.profile.id);
        runners
    }

    fn shift(&mut self, places: impl Iterator<Item = (Seat, Point, Facing)>) -> &Self {
        let places = BTreeMap::from_iter(places.map(|(who, at, facing)| (who, (at, facing))));
        for counter in &mut self.counters {
            if let Some(&place) = places.get(&counter.profile.id) {
                (counter.at, counter.facing) = place;
            }
        }
        self
    }

    /// The moves as they were made. One that would end on another base ends against it.
    fn settle(&self, runners: &[Runner]) -> Vec<Move> {
        let made = |it: &Runner| match it.sealed {
            Some(sealed) if it.at == sealed.route.end() && it.gone >= it.length => {
                sealed.route.clone()
            }
            Some(sealed) => self.field.shortened(&sealed.route, Length(it.gone.ceil() as i32)),
            None => Route::standing(it.at),
        };
        let mut routes = Vec::from_iter(runners.iter().map(made));
        // Going back can land on a base that has followed, which then goes back in its turn.
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for nth in (0..routes.len()).rev().filter(|&nth| runners[nth].sealed.is_some()) {
                let mut taken = Vec::from_iter(routes.iter().map(Route::end));
                taken.swap_remove(nth);
                let route = self.field.short_of(routes[nth].clone(), &taken);
                is_settled &= route == routes[nth];
                routes[nth] = route;
            }
        }
        let moves = runners.iter().zip(routes).filter_map(|(runner, route)| {
            let sealed = runner.sealed?;
            let heading = route.heading().filter(|_| runner.is_stopped && route != sealed.route);
            // One that was backing or sidestepping keeps its front.
            let turns = sealed.facing != runner.counter.facing;
            let facing = heading.filter(|_| turns).unwrap_or(sealed.facing);
            let excess = Length((sealed.excess.0 - (sealed.route.cost.0 - route.cost.0)).max(0));
            Some(Move { who: sealed.who, route, facing, excess })
        });
        moves.collect()
    }
}

fn contact_of(one: &Runner, other: &Runner) -> Contact {
    (one.counter.profile.id, other.counter.profile.id)
}

/// The places of the enemies whose routes are long enough to bring them within `near`.
fn may_meet(runners: &[Runner], near: f64) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for (first, one) in runners.iter().enumerate() {
        for (second, other) in runners.iter().enumerate().skip(first + 1) {
            if one.counter.profile.side != other.counter.profile.side
                && one.at.gap(other.at) < near + one.length + other.length
            {
                pairs.push((first, second));
            }
        }
    }
    pairs
}

/// Takes everyone on to this share of the turn, and gives those who meet there.
fn advance(
    runners: &mut [Runner],
    pairs: &[(usize, usize)],
    share: f64,
    base: f64,
    near: f64,
) -> Vec<Contact> {
    let mut next = Vec::from_iter(runners.iter().map(|it| it.ahead(share)));
    let mut met = Vec::new();
    // Nobody steps on to an enemy's base. Holding one back can put it in the way of another.
    loop {
        let presses = |one: usize, other: usize| {
            next[one].gap(next[other]) < base.min(runners[one].at.gap(next[other]))
        };
        let both_ways = pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
        let held = Vec::from_iter(both_ways.filter(|&(one, other)| presses(one, other)));
        if held.is_empty() {
            break;
        }
        for (one, other) in held {
            (next[one], runners[one].is_stopped) = (runners[one].at, true);
            met.push(contact_of(&runners[one.min(other)], &runners[one.max(other)]));
        }
    }
    let comes_near = |&&(one, other): &&(usize, usize)| {
        next[one].gap(next[other]) < near && runners[one].at.gap(runners[other].at) >= near
    };
    let meeting = Vec::from_iter(pairs.iter().filter(comes_near));
    for (runner, at) in runners.iter_mut().zip(next).filter(|it| !it.0.is_stopped) {
        (runner.at, runner.gone) = (at, runner.length * share);
    }
    for &(one, other) in meeting {
        (runners[one].is_stopped, runners[other].is_stopped) = (true, true);
        met.push(contact_of(&runners[one], &runners[other]));
    }
    met
}
