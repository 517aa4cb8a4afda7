//! Where a counter can stand, and what it costs to go straight from one point to another.

use geo::{Coord, Vector2DOps};

use super::geometry::{along, segment};
use super::index::{Crossing, FeatureId, SAME_SHARE};
use super::tables::Going;
use super::{Battlefield, Facing, Length, Point};

/// How far a straight move got.
pub(super) struct Progress {
    /// From 0 to 1.
    pub share: f64,
    pub cost: f64,
    /// Terrain stopped it, rather than its allowance.
    pub is_blocked: bool,
}

impl Battlefield {
    /// The speed on these features in percent, or the one that cannot be entered.
    fn speed_on(&self, features: &[FeatureId]) -> Result<u16, FeatureId> {
        let index = self.index();
        let with =
            |going| features.iter().copied().filter(move |it| index.kind(*it).going == going);
        let crossing = with(Going::Crossing).map(|it| index.kind(it).speed).max();
        let water = with(Going::NeedsCrossing).filter(|_| crossing.is_none());
        if let Some(obstacle) = with(Going::Impassable).chain(water).next() {
            return Err(obstacle);
        }
        let speeds = features.iter().map(|it| index.kind(*it).speed).filter(|it| *it != 100);
        Ok(crossing.or(speeds.min()).unwrap_or(100))
    }

    /// The feature that keeps a counter from standing here.
    pub(super) fn obstacle_at(&self, point: Point) -> Option<FeatureId> {
        let index = self.index();
        let is_solid = |it: &FeatureId| index.kind(*it).going == Going::Impassable;
        let wall = || index.near(point.exact(), 0.75).map(|it| it.0).filter(is_solid).min();
        self.speed_on(&index.under(point.exact())).err().or_else(wall)
    }

    pub fn can_stand(&self, point: Point) -> bool {
        self.ground().contains(point) && self.obstacle_at(point).is_none()
    }

    /// Goes straight towards `to` until it arrives, is blocked or has spent `allowance`.
    pub(super) fn walk(&self, from: Point, to: Point, allowance: f64) -> Progress {
        let (index, line) = (self.index(), segment(from, to));
        let mut crossings: Vec<Crossing> = Vec::new();
        for crossing in index.crossings(line).filter(|it| index.kind(it.feature).alters_going()) {
            // With no limit only the whole way is asked about, and any wall settles that.
            if allowance.is_infinite() && index.kind(crossing.feature).going == Going::Impassable {
                return Progress { share: 0.0, cost: 0.0, is_blocked: true };
            }
            crossings.push(crossing);
        }
        crossings.sort_by(|a, b| a.share.total_cmp(&b.share).then(a.feature.cmp(&b.feature)));
        // A line through a hedge's corner meets two of its edges.
        crossings.dedup_by(|a, b| a.feature == b.feature && a.share - b.share <= SAME_SHARE);
        let (length, mut cost) = (line.delta().magnitude(), 0.0);
        let mut ahead = crossings.iter().peekable();
        for stretch in index.stretches(line, &crossings) {
            let Ok(speed) = self.speed_on(&stretch.features) else {
                return Progress { share: stretch.from, cost, is_blocked: true };
            };
            let whole = length * 100.0 / f64::from(speed);
            let due = cost + (stretch.to - stretch.from) * whole;
            if due > allowance {
                let share = stretch.from + (allowance - cost) / whole;
                return Progress { share, cost: allowance, is_blocked: false };
            }
            cost = due;
            while let Some(crossing) = ahead.next_if(|it| it.share <= stretch.to + SAME_SHARE) {
                let toll = match index.kind(crossing.feature).going {
                    Going::Impassable => f64::INFINITY,
                    Going::Costs(toll) if crossing.share > SAME_SHARE => {
                        let is_gap = self.is_on_crossing(along(line, crossing.share));
                        if is_gap { 0.0 } else { self.ground().length(toll).exact() }
                    }
                    _ => 0.0,
                };
                if toll.is_infinite() || cost + toll > allowance {
                    return Progress { share: crossing.share, cost, is_blocked: true };
                }
                cost += toll;
            }
        }
        Progress { share: 1.0, cost, is_blocked: false }
    }

    fn is_on_crossing(&self, point: Coord) -> bool {
        let index = self.index();
        index.under(point).iter().any(|it| index.kind(*it).going == Going::Crossing)
    }

    /// What the straight way costs, if it is open.
    pub(super) fn leg(&self, from: Point, to: Point) -> Option<Length> {
        let progress = self.walk(from, to, f64::INFINITY);
        (!progress.is_blocked).then(|| Length::rounded(progress.cost))
    }

    /// The furthest point towards `to` that `allowance` reaches in a straight line, and its cost.
    pub(super) fn stride(&self, from: Point, to: Point, allowance: Length) -> (Point, Length) {
        let progress = self.walk(from, to, allowance.exact() + 1e-6);
        let (length, base) = (from.gap(to).max(1.0), self.ground().base().exact());
        let mut short = if progress.is_blocked { base / 2.0 } else { 0.0 };
        // A point is whole hundredths, and rounding may tip it into a wall or on to slower ground.
        while short < progress.share * length {
            let point = from.part_way(to, progress.share - short / length);
            let cost = self.leg(from, point).filter(|cost| *cost <= allowance);
            if let Some(cost) = cost.filter(|_| self.can_stand(point)) {
                return (point, cost);
            }
            short = short * 2.0 + 1.0;
        }
        (from, Length(0))
    }

    /// Points in widening rings about `middle`, up to `reach` from it, where a counter can stand.
    pub(super) fn room_around(&self, middle: Point, reach: Length) -> impl Iterator<Item = Point> {
        let step = (self.ground().base().0 / 2 + 1).max(reach.0 / 40);
        let rings = (1..=reach.0 / step).flat_map(move |ring| {
            Facing::COMPASS.into_iter().flat_map(move |(facing, ..)| {
                let (ahead, radius) = (facing.vector(), f64::from(ring * step));
                let between = (ahead + ahead.left() * 0.414).try_normalize().unwrap_or(ahead);
                [ahead, between].map(|way| Point::near(middle.exact() + way * radius))
            })
        });
        [middle].into_iter().chain(rings).filter(|point| self.can_stand(*point))
    }
}
