//! A move by taps: the lettered destinations, and the ground that a counter can reach.

use std::collections::BTreeSet;

use geo::{Coord, Vector2DOps};

use super::geometry::{along, gap_to, segment, within};
use super::tables::{Cover, DEPLOY, Shape};
use super::{Battlefield, Counter, Facing, Length, Move, Point, View};
use crate::engine::Seat;
use crate::engine::words::capital;

/// Of places, of cover, and of enemies.
const OF_EACH: usize = 2;
/// How many of each are tried, nearest first.
const TRIED: usize = 6;
/// A way round that costs more than this many allowances is not offered.
const DETOUR: i32 = 2;
/// The reach is traced from one waypoint in each cell, of which an allowance has this many.
const FAN_CELLS: i32 = 5;

/// A move with its label.
type Offer = (String, Move);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    pub letter: char,
    /// `North`, `Toward Jim`, `Cover: a fence`.
    pub label: String,
    pub made: Move,
}

impl View {
    /// At most 14, lettered from A: eight directions, then enemies, cover and places.
    /// `allowance` is the counter's own, or half of it for a half move.
    pub fn destinations(&self, who: Seat, allowance: Length) -> Vec<Destination> {
        let Some(counter) = self.counter(who) else { return Vec::new() };
        let base = self.ground().base();
        let is_apart =
            |one: Point, other: Point| one.distance(other) > base.min(Length(allowance.0 / 4));
        let ways =
            Facing::COMPASS.map(|(way, name, _)| (capital(name), self.go(counter, way, allowance)));
        let is_worth_a_tap = |made: &Move| {
            made.route.length().0 > allowance.0 / 6 && self.check_leeway(made).is_ok()
        };
        let mut found: Vec<_> = ways.into_iter().filter(|it| is_worth_a_tap(&it.1)).collect();
        let directions = found.len();
        let mut offer = |moves: &mut dyn Iterator<Item = Offer>| {
            let most = found.len() + OF_EACH;
            while found.len() < most
                && let Some((label, made)) = moves.next()
            {
                let end = made.route.end();
                let is_new = found[directions..]
                    .iter()
                    .all(|it| it.0 != label && is_apart(it.1.route.end(), end));
                if is_new && end != counter.at && self.check_leeway(&made).is_ok() {
                    found.push((label, made));
                }
            }
        };
        offer(&mut self.to_enemies(counter, allowance));
        offer(&mut self.to_cover(counter, allowance));
        offer(&mut self.to_places(counter, allowance));
        ('A'..)
            .zip(found)
            .map(|(letter, (label, made))| Destination { letter, label, made })
            .collect()
    }

    /// To the nearest cover from the nearest enemy that one move reaches.
    pub fn take_cover(&self, who: Seat) -> Option<Move> {
        let counter = self.counter(who)?;
        self.to_cover(counter, self.allowance(&counter.profile)).next().map(|it| it.1)
    }

    /// As far in one direction as it can: straight, or round something if that gets further.
    pub fn go(&self, counter: &Counter, way: Facing, allowance: Length) -> Move {
        let (field, from) = (&self.field, counter.at);
        let goal = |length: Length| field.on_map_towards(from, from.step(way, length));
        let (stop, cost) =
            field.stride(from, goal(Length(allowance.0.saturating_mul(4))), allowance);
        let straight = super::Route { points: vec![from, stop], cost };
        let straight = self.within(counter, &straight, allowance);
        if cost.0 >= allowance.0 / 10 * 7 {
            return straight;
        }
        let progress = |made: &Move| {
            let offset = made.route.end().exact() - from.exact();
            offset.dot_product(way.vector()) - offset.wedge_product(way.vector()).abs() * 2.0
        };
        let most = Length(allowance.0.saturating_mul(DETOUR));
        let round = [10, 7].into_iter().filter_map(|tenths| {
            let route = field.route_within(from, goal(Length(allowance.0 / 10 * tenths)), most)?;
            Some(self.within(counter, &route, allowance))
        });
        round.fold(straight, |best, it| if progress(&it) > progress(&best) { it } else { best })
    }

    fn to_enemies(&self, counter: &Counter, allowance: Length) -> impl Iterator<Item = Offer> {
        let mut enemies: Vec<&Counter> = self.enemies_of(counter).collect();
        enemies.sort_by_key(|enemy| counter.at.distance(enemy.at));
        enemies.into_iter().take(OF_EACH + 1).filter_map(move |enemy| {
            let made = self.within(counter, &self.field.route(counter.at, enemy.at)?, allowance);
            let arrives = made.route.end().gap(enemy.at) <= self.ground().base().exact() * 1.1;
            let verb = if arrives { "Up to" } else { "Toward" };
            Some((format!("{verb} {}", enemy.profile.name), made))
        })
    }

    fn to_cover(&self, counter: &Counter, allowance: Length) -> impl Iterator<Item = Offer> {
        let (field, from) = (&self.field, counter.at);
        let threat = self.nearest_enemy(counter.profile.id).map(|enemy| enemy.at);
        let shelter = move |at: Point| field.shelter(threat.unwrap_or(from), at);
        let edges = field.index().near(from.exact(), allowance.exact() * 1.5);
        let mut near: Vec<_> =
            edges.map(|(id, edge)| (gap_to(edge, from.exact()) as i64, id)).collect();
        near.retain(|(_, id)| field.index().kind(*id).cover != Cover::None);
        near.sort_unstable();
        let mut met = BTreeSet::new();
        near.retain(|(_, id)| met.insert(*id));
        near.into_iter().take(TRIED).filter_map(move |(_, id)| {
            let mut points = field.beside(id, from);
            points.retain(|at| shelter(*at).is_some());
            // Any side of a building is cover, but the far side is what a player wants.
            points.truncate(TRIED);
            points.sort_by_key(|at| {
                threat.is_some_and(|it| field.screen(it, *at, &self.opened).is_none())
            });
            let made = points.into_iter().find_map(|at| {
                let route =
                    field.route_within(from, at, allowance).filter(|it| it.cost <= allowance)?;
                Some(self.within(counter, &route, allowance))
                    .filter(|it| shelter(it.route.end()).is_some())
            })?;
            let facing =
                threat.and_then(|it| Facing::between(made.route.end(), it)).unwrap_or(made.facing);
            Some((format!("Cover: {}", field.features()[id].label()), Move { facing, ..made }))
        })
    }

    fn to_places(&self, counter: &Counter, allowance: Length) -> impl Iterator<Item = Offer> {
        let (field, from) = (&self.field, counter.at);
        let named = field.outlines().enumerate().filter(|(_, (feature, kind, _))| {
            !feature.name.is_empty() && feature.kind != DEPLOY && kind.shape != Shape::Track
        });
        let features =
            named.map(|(id, (feature, _, outline))| (&feature.name, outline.middle(), Some(id)));
        let mut places: Vec<_> =
            features.chain(self.marks.iter().map(|it| (&it.text, it.at, None))).collect();
        places.sort_by_key(|it| from.distance(it.1));
        places.into_iter().take(TRIED).filter_map(move |(name, at, id)| {
            let goal = if field.can_stand(at) { at } else { *field.beside(id?, from).first()? };
            let route = field.route(from, goal)?;
            let label = format!("{} {name}", if route.cost <= allowance { "To" } else { "Toward" });
            Some((label, self.within(counter, &route, allowance)))
        })
    }
}

impl Battlefield {
    /// `to`, or the point where the way to it comes within half a base of leaving the map.
    pub(super) fn on_map_towards(&self, from: Point, to: Point) -> Point {
        let (ground, margin) = (self.ground(), self.ground().base().exact() / 2.0);
        let (at, corner) = (from.exact(), Point(ground.width.0, ground.depth.0).exact());
        let low = [margin.min(at.x), margin.min(at.y)];
        let high = [(corner.x - margin).max(at.x), (corner.y - margin).max(at.y)];
        from.part_way(to, within(segment(from, to), low, high).map_or(0.0, |it| it.1))
    }

    /// Overlapping outlines that together cover the ground that `allowance` reaches. For drawing only.
    pub fn reach(&self, from: Point, allowance: Length) -> Vec<Vec<Point>> {
        let (mut cells, cell) = (BTreeSet::new(), (allowance.0 / FAN_CELLS).max(1));
        let fastest = self.outlines().map(|it| it.1.speed).fold(100, u16::max);
        let mut reached = self.reached(from, allowance);
        // One that is reached straight over open ground adds nothing, unless it turns a corner.
        let is_by_terrain =
            |at: Point| self.index().near(at.exact(), self.touching() * 2.0).next().is_some();
        reached.retain(|&(at, left)| {
            let is_useful =
                at == from || is_by_terrain(at) || left > allowance.exact() - from.gap(at) + 2.0;
            left > 1.0 && is_useful && cells.insert((at.0 / cell, at.1 / cell))
        });
        let fans = reached.into_iter().map(|(middle, left)| {
            let halvings = match left > allowance.exact() / 4.0 {
                _ if middle == from => 5,
                true => 3,
                false => 2,
            };
            let rays = directions(halvings).into_iter().map(|way| {
                let far = Point::near(middle.exact() + way * left * f64::from(fastest) / 100.0);
                let to = self.on_map_towards(middle, far);
                along(segment(middle, to), self.walk(middle, to, left).share)
            });
            rays.map(Point::near).collect()
        });
        fans.collect()
    }
}

/// The four cardinal directions, with the gaps between them halved so many times.
fn directions(halvings: usize) -> Vec<Coord> {
    let cardinal = [Facing::NORTH, Facing::EAST, Facing::SOUTH, Facing::WEST].map(Facing::vector);
    (0..halvings).fold(cardinal.to_vec(), |ways, _| {
        let pairs = ways.iter().zip(ways.iter().cycle().skip(1));
        pairs.flat_map(|(&one, &next)| [one, (one + next).try_normalize().unwrap_or(one)]).collect()
    })
}
