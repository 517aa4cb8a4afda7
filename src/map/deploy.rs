//! Putting counters on the map: at a spot, or a whole army by its chain of command.

use std::collections::BTreeSet;

use geo::{Coord, Intersects, Vector2DOps};

use super::geometry::{bounds, polygon, rectangle};
use super::tables::DEPLOY;
use super::{Facing, Move, Point, Profile, Route, View};
use crate::engine::words::{count, fold};
use crate::engine::{Refusal, Seat, Side, ensure, refuse};

/// Free ground is sought on a lattice of at most about this many points.
const MAX_LATTICE: f64 = 8000.0;

/// A rectangle to be filled, as seen by those who stand in it.
struct Frame {
    middle: Coord,
    facing: Facing,
    frontage: f64,
    depth: f64,
}

impl View {
    /// Puts one counter on a spot, or sets several out around it. No base ends on another.
    pub fn place(
        &self,
        who: &[Seat],
        at: &str,
        facing: Option<&str>,
    ) -> Result<Vec<Move>, Refusal> {
        let profiles = self.distinct(who)?;
        let Some(first) = profiles.first() else { refuse!("Name a unit to place.") };
        let (ground, old) = (self.ground(), self.counter(first.id));
        let spot = self.last_spot(at, old.map(|it| it.origin()))?;
        let point = self.room_at(spot, old.map_or(ground.middle(), |it| it.at))?;
        let usual = old.map_or_else(|| self.facing_from(point), |it| it.facing);
        let facing = facing.map_or(Ok(usual), |typed| self.facing(typed, point, usual))?;

        let pitch = ground.base().exact() * 2.0;
        let files = (profiles.len() as f64 * 3.0).sqrt().ceil();
        let frontage = files * pitch;
        let frame = Frame { middle: point.exact(), facing, frontage, depth: frontage / 2.0 };
        let mut taken = self.taken_by_others(&Vec::from_iter(profiles.iter().map(|it| it.id)));
        let mut moves = Vec::new();
        for (profile, wanted) in profiles.iter().zip(self.arrange(&profiles, &frame)) {
            let Some(at) = self.field.free_near(ground.clamp(wanted), &taken) else {
                let (name, square) = (&profile.name, ground.locate(point));
                refuse!("There is no room for {name} near {square}. Choose more open ground.")
            };
            taken.push(at);
            moves.push(placing(profile, at, facing));
        }
        Ok(moves)
    }

    /// Sets these out in their side's `deploy` zone, each command together and its commander behind.
    pub fn deploy(&self, side: Side, who: &[Seat]) -> Result<Vec<Move>, Refusal> {
        let (profiles, zone) = (self.distinct(who)?, self.zone(side));
        let (low, high) = bounds(&zone);
        let (low, high) = (self.ground().clamp(low), self.ground().clamp(high));
        let (middle, size) = ((low.exact() + high.exact()) / 2.0, high.exact() - low.exact());
        let facing = self.facing_from(Point::near(middle));
        let across = |way: Facing| size.dot_product(way.vector()).abs();
        let frame =
            Frame { middle, facing, frontage: across(facing.right()), depth: across(facing) };

        let zone = polygon(&zone);
        let is_open =
            |point: &Point| zone.intersects(&point.exact()) && self.field.can_stand(*point);
        let pitch = (self.ground().base().0 + 1).max((size.x * size.y / MAX_LATTICE).sqrt() as i32);
        let line = |from: i32, to: i32| (from..=to).step_by(pitch as usize);
        let mut lattice: Option<Vec<Point>> = None;
        let mut taken = self.taken_by_others(&Vec::from_iter(profiles.iter().map(|it| it.id)));
        let mut moves = Vec::new();
        for (profile, wanted) in profiles.iter().zip(self.arrange(&profiles, &frame)) {
            let is_free = |point: &Point| self.field.overlap(*point, &taken) < 0.5;
            let at = Some(wanted).filter(|it| is_open(it) && is_free(it)).or_else(|| {
                let free = lattice.get_or_insert_with(|| {
                    let points = line(low.1, high.1)
                        .flat_map(|y| line(low.0, high.0).map(move |x| Point(x, y)));
                    points.filter(|it| is_open(it) && is_free(it)).collect()
                });
                free.iter().copied().min_by_key(|it| it.distance(wanted))
            });
            let Some(at) = at else {
                refuse!(
                    "That side's zone has room for only {} of {}. Make its “deploy” line larger, or \
                     the “base” line smaller, in the terrain.",
                    moves.len(),
                    count(profiles.len(), "counter")
                )
            };
            lattice
                .iter_mut()
                .for_each(|free| free.retain(|it| self.field.overlap(*it, &[at]) < 0.5));
            taken.push(at);
            moves.push(placing(profile, at, facing));
        }
        Ok(moves)
    }

    /// Like [`deploy`](Self::deploy), but an army that overflows its zone stands around it, and
    /// at worst in one heap.
    pub fn deploy_anyhow(&self, side: Side, who: &[Seat]) -> Vec<Move> {
        let (low, high) = bounds(&self.zone(side));
        let middle = self.ground().clamp(low.part_way(high, 0.5));
        let middle = self.field.free_near(middle, &[]).unwrap_or(middle);
        let heap = || {
            let profiles = self.distinct(who).unwrap_or_default().into_iter();
            profiles.map(|it| placing(it, middle, self.facing_from(middle))).collect()
        };
        let moves = self.deploy(side, who).or_else(|_| self.place(who, &middle.to_string(), None));
        moves.unwrap_or_else(|_| heap())
    }

    /// Refuses a point outside the side's zone, if the terrain draws any zones.
    pub fn check_zone(&self, side: Side, point: Point) -> Result<(), Refusal> {
        let zone = self.zone(side);

        let (ground, (low, high)) = (self.ground(), bounds(&zone));
        ensure!(
            polygon(&zone).intersects(&point.exact())
                || self.field.features().iter().all(|it| it.kind != DEPLOY),
            "{} is outside your side’s zone, which runs from {} to {}. The umpire can place troops anywhere.",
            ground.locate(point),
            ground.locate(ground.clamp(low)),
            ground.locate(ground.clamp(high))
        );
        Ok(())
    }

    fn distinct(&self, who: &[Seat]) -> Result<Vec<&Profile>, Refusal> {
        let mut profiles = who.iter().map(|id| self.profile(*id)).collect::<Result<Vec<_>, _>>()?;
        let mut met = BTreeSet::new();
        profiles.retain(|profile| met.insert(profile.id));
        Ok(profiles)
    }

    /// The zone that has the side's name, or else the next that has no side's, or else an edge.
    pub fn zone(&self, side: Side) -> Vec<Point> {
        let zones: Vec<_> = self.field.outlines().filter(|it| it.0.kind == DEPLOY).collect();
        let named = |name: &String| zones.iter().find(|it| fold(&it.0.name) == fold(name));
        let is_spare = |name: &str| self.sides.iter().all(|side| fold(side) != fold(name));
        let nth = self.sides.iter().take(side.0).filter(|name| named(name).is_none()).count();
        let spare = || zones.iter().filter(|it| is_spare(&it.0.name)).nth(nth);
        if let Some((.., outline)) = self.sides.get(side.0).and_then(named).or_else(spare) {
            return outline.points.clone();
        }
        // In twentieths of the map: south, north, west, east, then two bands nearer the middle.
        const EDGES: [[i32; 4]; 6] = [
            [1, 15, 19, 19],
            [1, 1, 19, 5],
            [1, 6, 4, 14],
            [16, 6, 19, 14],
            [5, 11, 15, 14],
            [5, 6, 15, 9],
        ];
        let (ground, [left, top, right, bottom]) = (self.ground(), EDGES[side.0 % EDGES.len()]);
        let corner = |x, y| Point(ground.width.0 * x / 20, ground.depth.0 * y / 20);
        rectangle(corner(left, top), corner(right, bottom))
    }

    /// Away from the nearer edge, as a share of the map.
    fn facing_from(&self, point: Point) -> Facing {
        let (ground, offset) = (self.ground(), point.exact() - self.ground().middle().exact());
        match (offset.x / ground.width.exact(), offset.y / ground.depth.exact()) {
            (x, y) if x > y.abs() => Facing::WEST,
            (x, y) if -x > y.abs() => Facing::EAST,
            (_, y) if y < 0.0 => Facing::SOUTH,
            _ => Facing::NORTH,
        }
    }

    /// Where each would stand on open ground: units in ranks by command, and commanders behind theirs.
    fn arrange(&self, profiles: &[&Profile], frame: &Frame) -> Vec<Point> {
        let place_of = |id: Option<Seat>| profiles.iter().position(|it| Some(it.id) == id);
        let parents: Vec<Option<usize>> = profiles.iter().map(|it| place_of(it.parent)).collect();
        // Each one's superiors from the top, then itself. The limit guards against a loop.
        let chain = |nth: usize| {
            let mut chain: Vec<usize> =
                std::iter::successors(Some(nth), |it| parents[*it]).take(16).collect();
            chain.reverse();
            chain
        };
        let mut units: Vec<Vec<usize>> =
            (0..profiles.len()).filter(|nth| !parents.contains(&Some(*nth))).map(chain).collect();
        units.sort();
        let levels = units.iter().map(Vec::len).max().unwrap_or(1) - 1;

        let base = self.ground().base().exact();
        let ranks =
            (units.len() as f64 * base * 1.5 / frame.frontage.max(base)).ceil().max(1.0) as usize;
        let files = units.len().div_ceil(ranks) as f64;
        let widest = self.ground().square.exact() * 1.25;
        let interval = (frame.frontage / files).min(widest);
        let rows = (ranks + levels) as f64;
        let distance = (frame.depth / (rows - 0.75)).min(widest);

        // For each: the sum and number of the files of its units, and its row.
        let mut places = vec![(0.0, 0.0, 0); profiles.len()];
        for (nth, chain) in units.iter().enumerate() {
            for (height, member) in chain.iter().rev().enumerate() {
                let row = if height == 0 { nth % ranks } else { ranks - 1 + height };
                let (sum, number, deepest) = places[*member];
                places[*member] = (sum + (nth / ranks) as f64, number + 1.0, deepest.max(row));
            }
        }
        let (forward, rightward) = (frame.facing.vector(), frame.facing.right().vector());
        let point = |(sum, number, row): (f64, f64, usize)| {
            let right = (sum / f64::max(number, 1.0) - (files - 1.0) / 2.0) * interval;
            let ahead = ((rows - 1.0) / 2.0 - row as f64) * distance;
            Point::near(frame.middle + rightward * right + forward * ahead)
        };
        places.into_iter().map(point).collect()
    }
}

fn placing(profile: &Profile, at: Point, facing: Facing) -> Move {
    Move::new(profile.id, Route::standing(at), facing)
}
