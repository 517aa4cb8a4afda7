//! The cheapest way from one point to another: a search over waypoints, then pulled straight.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::OnceLock;

use geo::{Coord, Vector2DOps};
use lru::LruCache;
use parking_lot::Mutex;
use pathfinding::prelude::{astar, dijkstra_reach};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use serde::{Deserialize, Serialize};

use super::geometry::{along, gap_to, segment};
use super::index::FeatureId;
use super::outline::Outline;
use super::tables::{Going, Kind};
use super::{Battlefield, Facing, Length, Point};

/// Waypoints along the edges of terrain are spaced more widely rather than exceed about this many.
const MAX_ALONG_EDGES: f64 = 4000.0;
/// A waypoint is joined to this many others in each eighth of the compass.
const LINKS: usize = 2;
/// How many it tries in each eighth, and in all, to find them.
const TRIES: (usize, usize) = (8, 96);
/// How many searches a battlefield remembers.
const REMEMBERED: NonZeroUsize = NonZeroUsize::new(2048).unwrap();

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    /// From its start to its end, and never empty.
    pub points: Vec<Point>,
    /// What it takes of an allowance, which is more than its length in bad going.
    pub cost: Length,
}

impl Route {
    pub fn standing(at: Point) -> Self {
        Self { points: vec![at], cost: Length(0) }
    }

    pub fn start(&self) -> Point {
        self.points.first().copied().unwrap_or_default()
    }

    pub fn end(&self) -> Point {
        self.points.last().copied().unwrap_or_default()
    }

    pub fn length(&self) -> Length {
        Length::rounded(self.legs().map(|(from, to)| from.gap(to)).sum())
    }

    /// How many moves of this allowance it takes.
    pub fn moves_at(&self, allowance: Length) -> u32 {
        self.cost.0.unsigned_abs().div_ceil(allowance.0.unsigned_abs().max(1)).max(1)
    }

    /// The way that it heads as it ends.
    pub fn heading(&self) -> Option<Facing> {
        self.legs().last().and_then(|(from, to)| Facing::between(from, to))
    }

    /// How near it comes to a point.
    pub fn distance_to(&self, point: Point) -> Length {
        let gaps = self.legs().map(|(from, to)| gap_to(segment(from, to), point.exact()));
        Length::rounded(gaps.fold(self.start().gap(point), f64::min))
    }

    pub(super) fn legs(&self) -> impl Iterator<Item = (Point, Point)> {
        self.points.iter().copied().zip(self.points.iter().copied().skip(1))
    }

    pub(super) fn push(&mut self, to: Point, cost: Length) {
        if to != self.end() {
            self.points.push(to);
            self.cost = Length(self.cost.0 + cost.0).min(Length::ENDLESS);
        }
    }

    pub(super) fn append(&mut self, more: Self) {
        self.points.extend(more.points.iter().skip(1));
        self.cost = Length(self.cost.0 + more.cost.0).min(Length::ENDLESS);
    }
}

/// The points at which a route may turn: beside corners and edges, along roads, and on a lattice.
#[derive(Debug)]
pub(super) struct Waypoints {
    tree: RTree<GeomWithData<[f64; 2], Point>>,
    /// Sorted by point. Links are found when a search first needs them.
    links: Vec<(Point, OnceLock<Links>)>,
    /// A dialogue runs from the top on every tap, and so asks for the same routes again.
    found: Mutex<LruCache<(Point, Point, Length), Option<Route>>>,
}

type Links = Vec<(Point, i64)>;

impl Waypoints {
    pub fn new(field: &Battlefield) -> Self {
        let ground = field.ground();
        let clearance = (ground.base().exact() / 4.0).max(2.0);
        let shapes: Vec<_> = field.outlines().filter(|it| it.1.alters_going()).collect();
        let edges = shapes.iter().flat_map(|it| it.2.segments());
        let all_edges: f64 = edges.map(|line| line.delta().magnitude()).sum();
        let spacing = (ground.square.exact() / 2.0).max(all_edges / MAX_ALONG_EDGES);
        let beside = shapes.iter().flat_map(|it| beside(it.1, it.2, clearance, spacing));
        let (columns, rows) = ground.squares();
        let lattice =
            (0..columns * rows).map(|it| ground.in_square((it % columns, it / columns), None));

        let mut cells = HashSet::new();
        let cell = |Point(x, y)| [x, y].map(|it| (f64::from(it) / clearance) as i32);
        let mut points: Vec<Point> = (beside.map(Point::near).chain(lattice))
            .filter(|point| field.can_stand(*point) && cells.insert(cell(*point)))
            .collect();
        points.sort_unstable();
        let located = points.iter().map(|point| GeomWithData::new(point.exact().into(), *point));
        let tree = RTree::bulk_load(located.collect());
        let links = points.into_iter().map(|point| (point, OnceLock::new())).collect();
        Self { tree, links, found: Mutex::new(LruCache::sparse(REMEMBERED)) }
    }

    fn links_of(&self, from: Point, field: &Battlefield) -> Links {
        match self.links.binary_search_by_key(&from, |it| it.0) {
            Ok(at) => self.links[at].1.get_or_init(|| self.find_links(from, field)).clone(),
            Err(_) => self.find_links(from, field),
        }
    }

    /// Looking in every direction keeps a dense cluster from being joined only to itself.
    fn find_links(&self, from: Point, field: &Battlefield) -> Links {
        let (mut links, mut eighths) = (Vec::new(), [(0, 0); 8]);
        let nearest = self.tree.nearest_neighbor_iter(from.exact().into()).map(|it| it.data);
        for to in nearest.filter(|to| *to != from).take(TRIES.1) {
            let (x, y) = (to.0 - from.0, to.1 - from.1);
            let eighth =
                usize::from(x > 0) + 2 * usize::from(y > 0) + 4 * usize::from(x.abs() > y.abs());
            let (tried, found) = &mut eighths[eighth];
            if *tried < TRIES.0 && *found < LINKS {
                let link = field.leg(from, to).map(|cost| (to, cost.0.into()));
                (*tried, *found) = (*tried + 1, *found + usize::from(link.is_some()));
                links.extend(link);
            }
        }
        links
    }
}

/// Waypoints on both sides of an outline, or along the middle of a way across.
fn beside(kind: &Kind, outline: &Outline, clearance: f64, spacing: f64) -> Vec<Coord> {
    let offset = outline.width.map_or(0.0, |width| width.exact() / 2.0) + clearance;
    let mut points = Vec::new();
    for line in outline.segments() {
        let Some(ahead) = line.delta().try_normalize() else { continue };
        let (ahead, left) = (ahead * offset, ahead.left() * offset);
        let least = if kind.going == Going::Opens { 2.0 } else { 1.0 };
        let parts = (line.delta().magnitude() / spacing).ceil().max(least);
        let between = (1..parts as u32).map(|nth| along(line, f64::from(nth) / parts));
        let on_line = between.chain([line.start - ahead, line.end + ahead]);
        if kind.going == Going::Crossing && outline.width.is_some() {
            points.extend([line.start, line.end].into_iter().chain(on_line));
        } else {
            points.extend(on_line.flat_map(|at| [at + left, at - left]));
        }
    }
    points
}

impl Battlefield {
    /// The way round what blocks it and along what speeds it. `None` if there is none.
    pub fn route(&self, from: Point, to: Point) -> Option<Route> {
        self.route_within(from, to, Length::ENDLESS)
    }

    /// Gives up on ways that cost more than about `most`.
    pub(super) fn route_within(&self, from: Point, to: Point, most: Length) -> Option<Route> {
        let (found, key) = (&self.waypoints().found, (from, to, most));
        let known = found.lock().get(&key).cloned();
        known.unwrap_or_else(|| {
            let route = self.search(from, to, most);
            found.lock().put(key, route.clone());
            route
        })
    }

    fn search(&self, from: Point, to: Point, most: Length) -> Option<Route> {
        if !self.can_stand(to) {
            return None;
        }
        let index = self.index();
        let near = index.near(from.exact(), from.gap(to)).map(|it| it.0);
        let on_or_near = near.chain(index.under(from.exact()));
        let fastest = on_or_near.map(|it| index.kind(it).speed).fold(100, u16::max);
        let least = |from: Point| (from.gap(to) * 100.0 / f64::from(fastest)) as i64;
        if self.leg(from, to).is_some_and(|cost| i64::from(cost.0) <= least(from) + 1) {
            return self.straightened(&[from, to]);
        }
        let (waypoints, longest) = (self.waypoints(), most.exact() * f64::from(fastest) / 100.0);
        let onward = |&at: &Point| {
            let mut links = waypoints.links_of(at, self);
            links.retain(|link| from.gap(link.0) + link.0.gap(to) <= longest);
            links.extend(self.leg(at, to).map(|cost| (to, cost.0.into())));
            links
        };
        let (points, _) = astar(&from, onward, |at| least(*at), |at| *at == to)?;
        Some(self.tightened(self.straightened(&points)?))
    }

    /// Nudges each turn while that makes the route cheaper, since waypoints are only near the best.
    fn tightened(&self, route: Route) -> Route {
        let mut points = route.points.clone();
        for divisor in [1, 2, 2, 4, 8] {
            let step = Length(self.ground().base().0 / divisor);
            for turn in 1..points.len().saturating_sub(1) {
                let (before, after) = (points[turn - 1], points[turn + 1]);
                let cost = |at: &Point| Some(self.leg(before, *at)?.0 + self.leg(*at, after)?.0);
                let moved = Facing::COMPASS.map(|(way, ..)| points[turn].step(way, step));
                let options =
                    [points[turn]].into_iter().chain(moved).filter_map(|at| Some((cost(&at)?, at)));
                let mut options: Vec<_> = options.collect();
                options.sort_by_key(|it| it.0);
                let best = options.into_iter().map(|it| it.1).find(|at| self.can_stand(*at));
                points[turn] = best.unwrap_or(points[turn]);
            }
        }
        self.straightened(&points).unwrap_or(route)
    }

    /// The cheapest route that turns only at some of these points, and at the fewest.
    fn straightened(&self, points: &[Point]) -> Option<Route> {
        const LOOK_BACK: usize = 16;
        let mut best = vec![Route::standing(*points.first()?)];
        for &to in points.iter().skip(1) {
            let recent = best.iter().skip(best.len().saturating_sub(LOOK_BACK).max(1));
            let ways = best.iter().take(1).chain(recent);
            let ways = ways.filter_map(|route| Some((route, self.leg(route.end(), to)?)));
            // A turn must save more than rounding does.
            let (route, cost) = ways
                .min_by_key(|(route, leg)| route.cost.0 + leg.0 + 2 * route.points.len() as i32)?;
            let mut route = route.clone();
            route.push(to, cost);
            best.push(route);
        }
        best.pop()
    }

    /// The waypoints that `allowance` reaches, with what is left of it at each. `from` is first.
    pub(super) fn reached(&self, from: Point, allowance: Length) -> Vec<(Point, f64)> {
        let (waypoints, most) = (self.waypoints(), i64::from(allowance.0));
        let onward = |&at: &Point| {
            let mut links = waypoints.links_of(at, self);
            if at == from {
                // Chains of short links zigzag, and would make the reach seem less than it is.
                let (middle, squared) = (from.exact().into(), (most * most) as f64);
                let near = waypoints.tree.locate_within_distance(middle, squared).map(|it| it.data);
                links.extend(near.filter_map(|to| Some((to, self.leg(from, to)?.0.into()))));
            }
            links
        };
        let reached = dijkstra_reach(&from, onward).take_while(|it| it.total_cost <= most);
        reached.map(|it| (it.node, (most - it.total_cost) as f64)).collect()
    }

    /// As much of a route as `allowance` pays for.
    pub fn advance(&self, route: &Route, allowance: Length) -> Route {
        let mut done = Route::standing(route.start());
        for (from, to) in route.legs() {
            let left = Length(allowance.0 - done.cost.0);
            match self.leg(from, to).filter(|cost| *cost <= left) {
                Some(cost) => done.push(to, cost),
                None => {
                    let (stop, cost) = self.stride(from, to, left);
                    done.push(stop, cost);
                    break;
                }
            }
        }
        done
    }

    /// The first `length` of a route, whatever that costs.
    pub(super) fn shortened(&self, route: &Route, length: Length) -> Route {
        let (mut done, mut left) = (Route::standing(route.start()), length.exact());
        for (from, to) in route.legs() {
            let part = from.part_way(to, (left / from.gap(to)).clamp(0.0, 1.0));
            let (stop, cost) = self.stride(from, part, Length::ENDLESS);
            done.push(stop, cost);
            left -= from.gap(to);
            if stop != to {
                break;
            }
        }
        done
    }

    pub(super) fn doors_on(&self, route: &Route) -> Vec<FeatureId> {
        let index = self.index();
        let crossings = route.legs().flat_map(|(from, to)| index.crossings(segment(from, to)));
        crossings.map(|it| it.feature).filter(|it| index.kind(*it).going == Going::Opens).collect()
    }
}
