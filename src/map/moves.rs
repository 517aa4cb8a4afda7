//! Planning a move, for one counter or for several in formation.

use geo::Vector2DOps;
use serde::{Deserialize, Serialize};

use super::geometry::nearest_on;
use super::spot::{Spot, Stop, What, cite};
use super::{Battlefield, Counter, Facing, Length, Point, Route, View};
use crate::engine::{Refusal, Seat, Text, refuse, strong, text};

/// A counter's way to a new position. A route of one point only places or turns it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub who: Seat,
    pub route: Route,
    pub facing: Facing,
    /// By how much it passes its allowance.
    pub excess: Length,
}

impl Move {
    /// One that is within its allowance.
    pub fn new(who: Seat, route: Route, facing: Facing) -> Self {
        Self { who, route, facing, excess: Length(0) }
    }
}

/// What becomes of a move that is longer than its allowance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooFar {
    Refuse,
    /// It is made, with its [`Move::excess`].
    Warn,
    /// It goes as far as it can. A formation keeps to its slowest pace.
    Stop,
}

impl View {
    /// Sends the first of `who` to a spot or along a route, and the rest with it in formation.
    /// With a `facing` the formation wheels to it. No base ends on another.
    pub fn plan(
        &self,
        who: &[Seat],
        to: &str,
        facing: Option<&str>,
        too_far: TooFar,
    ) -> Result<Vec<Move>, Refusal> {
        let mut movers: Vec<&Counter> = Vec::new();
        for id in who {
            let counter = self.placed(*id)?;
            if movers.iter().all(|it| it.profile.id != counter.profile.id) {
                movers.push(counter);
            }
        }
        let Some(lead) = movers.first() else { refuse!("Name a unit to move.") };
        let mut taken =
            self.taken_by_others(&Vec::from_iter(movers.iter().map(|it| it.profile.id)));
        let (mut route, stops, mut turned) = self.route_through(lead, to)?;
        if too_far == TooFar::Stop {
            let slowest = movers.iter().map(|it| self.allowance(&it.profile)).min();
            route = self.field.advance(&route, slowest.unwrap_or_default());
            turned = turned.and(route.heading());
        }
        route = self.field.short_of(route, &taken);
        let heading = turned.filter(|_| movers.len() == 1).and(route.heading());
        let turned = match facing {
            Some(typed) => self.facing(typed, route.end(), lead.facing)?,
            None => heading.unwrap_or(lead.facing),
        };
        let stops = if too_far == TooFar::Stop { Vec::new() } else { stops };

        let mut moves = Vec::new();
        for mover in &movers {
            let allowance = self.allowance(&mover.profile);
            let mut own = route.clone();
            if mover.profile.id != lead.profile.id {
                let (ahead, offset) = (lead.facing.vector(), mover.at.exact() - lead.at.exact());
                let wheeled = turned.vector() * offset.dot_product(ahead)
                    + turned.vector().left() * offset.dot_product(ahead.left());
                let stations = stops.iter().map(|stop| Point::near(stop.exact() + offset));
                let end = Point::near(route.end().exact() + wheeled);
                own = self.follow(mover, stations, end, &taken)?;
                if too_far == TooFar::Stop {
                    own = self.field.short_of(self.field.advance(&own, allowance), &taken);
                }
            }
            let excess = Length((own.cost.0 - allowance.0).max(0));
            if too_far == TooFar::Refuse && excess.0 > 0 {
                return Err(self.too_long(mover, &own, allowance));
            }
            taken.push(own.end());
            let front = if facing.is_some() || movers.len() == 1 { turned } else { mover.facing };
            let made = Move { who: mover.profile.id, route: own, facing: front, excess };
            match self.check_leeway(&made) {
                Ok(()) => moves.push(made),
                Err(refusal) if moves.is_empty() => return Err(refusal),
                // A follower that may not go that way is left behind.
                Err(_) => {
                    let ids = movers.iter().map(|it| it.profile.id).filter(|&id| id != made.who);
                    return self.plan(&Vec::from_iter(ids), to, facing, too_far);
                }
            }
        }
        Ok(moves)
    }

    /// As far towards a point as one move goes, stopping at any base. `None` if there is no way.
    pub fn approach(&self, who: Seat, point: Point) -> Option<Move> {
        let counter = self.counter(who)?;
        let route = self.field.route(counter.at, self.field.free_near(point, &[])?)?;
        Some(self.within(counter, &route, self.allowance(&counter.profile)))
    }

    /// Whether it stands on a point, or against whatever does.
    pub fn has_reached(&self, counter: &Counter, point: Point) -> bool {
        let goal = self.field.free_near(point, &[]).unwrap_or(point);
        let is_taken = self.field.overlap(goal, &self.taken_by_others(&[counter.profile.id])) > 0.0;
        counter.at.gap(goal) <= self.ground().base().exact() * if is_taken { 2.0 } else { 0.25 }
    }

    /// The part of a route that `allowance` pays for, as a move.
    pub(super) fn within(&self, counter: &Counter, route: &Route, allowance: Length) -> Move {
        let who = counter.profile.id;
        let route = self.field.advance(route, allowance);
        let route = self.field.short_of(route, &self.taken_by_others(&[who]));
        Move { who, facing: route.heading().unwrap_or(counter.facing), route, excess: Length(0) }
    }

    /// The whole way to a typed spot, its stops before the last, and the way that the counter
    /// turns, unless it only sidesteps.
    pub(super) fn route_through(
        &self,
        counter: &Counter,
        to: &str,
    ) -> Result<(Route, Vec<Point>, Option<Facing>), Refusal> {
        let (mut route, mut stops, mut turned) = (Route::standing(counter.at), Vec::new(), None);
        for part in self.parts_of(to)? {
            let from = route.end();
            stops.push(from);
            let Stop { spot, only } =
                self.stop(&part, Some((from, turned.unwrap_or(counter.facing))))?;
            // A step toward an obstacle need not end in it.
            let near = || only.and_then(|_| self.field.free_near(spot.at, &[]));
            let goal = self.room_at(spot, from).or_else(|cause| near().ok_or(cause));
            let Some(leg) = self.field.route(from, goal?) else {
                refuse!(
                    "{} has no way through to {}. Choose a spot on this side of what is in the way.",
                    counter.profile.name,
                    cite(&part)
                )
            };
            let leg = only.map_or(leg.clone(), |only| self.field.shortened(&leg, only));
            if spot.is != What::Sidestep {
                turned = leg.heading().or(turned);
            }
            route.append(leg);
        }
        Ok((route, stops.split_off(1), turned))
    }

    /// Where a counter that comes from `from` stands at a spot: beside it, if it names an obstacle.
    pub(super) fn room_at(&self, spot: Spot, from: Point) -> Result<Point, Refusal> {
        let Some(obstacle) = self.field.obstacle_at(spot.at) else { return Ok(spot.at) };
        if let What::Feature(id) = spot.is
            && let Some(beside) = self.field.beside(id, from).into_iter().next()
        {
            return Ok(beside);
        }
        let remedy = match self.field.free_near(spot.at, &[]) {
            Some(free) => format!("The nearest open ground is {}.", self.ground().spell(free)),
            None => "Choose open ground.".to_owned(),
        };
        let (at, obstacle) =
            (self.ground().spell(spot.at), self.field.features()[obstacle].label());
        refuse!("{at} is in {obstacle}, where nobody can stand. {remedy}")
    }

    /// A follower's route. It passes over a station that it cannot reach, but must reach the last.
    fn follow(
        &self,
        counter: &Counter,
        stations: impl Iterator<Item = Point>,
        end: Point,
        taken: &[Point],
    ) -> Result<Route, Refusal> {
        let mut route = Route::standing(counter.at);
        for station in stations {
            if let Some(leg) = self.field.route(route.end(), station) {
                route.append(leg);
            }
        }
        let end = self.field.free_near(self.ground().clamp(end), taken);
        let Some(last) = end.and_then(|end| self.field.route(route.end(), end)) else {
            refuse!(
                "{} has no way to its place in the formation. Move it by itself, or choose another spot.",
                counter.profile.name
            )
        };
        route.append(last);
        Ok(route)
    }

    fn too_long(&self, counter: &Counter, route: &Route, allowance: Length) -> Refusal {
        let ground = self.ground();
        let reach = self.within(counter, route, allowance).route.end();
        let why = match route.cost.0 > route.start().distance(route.end()).0 + 1 {
            true => ", by the best way over that ground",
            false => "",
        };
        Refusal(format!(
            "That move takes {}{why}, and {} has {}. It can get as far as {}.",
            ground.show(route.cost),
            counter.profile.name,
            ground.show(allowance),
            ground.spell(reach)
        ))
    }

    /// `Doc moves 8.2 in to C4 ne, by a fence.` Call it before the move is applied.
    pub fn describe(&self, made: &Move) -> Text {
        let name = self.profile(made.who).map_or("A unit".to_owned(), |it| it.name.clone());
        let (ground, facing) = (self.ground(), made.facing.name());
        let (place, length) = (self.whereabouts(made.route.end()), made.route.length());
        let what = match self.counter(made.who) {
            _ if length.0 > 0 => {
                format!(" moves {} to {place}, facing {facing}.", ground.show_move(length))
            }
            Some(it) if it.at == made.route.end() => format!(" stays at {place}, facing {facing}."),
            _ => format!(" is placed at {place}, facing {facing}."),
        };
        let excess = format!(" That is {} more than the allowance.", ground.show_move(made.excess));
        text![strong(name), what, if made.excess.0 > 0 { excess } else { String::new() }]
    }
}

impl Battlefield {
    /// By how much a base here would overlap the nearest of these.
    pub(super) fn overlap(&self, point: Point, taken: &[Point]) -> f64 {
        let base = self.ground().base();
        let near = taken
            .iter()
            .filter(|it| (it.0 - point.0).abs() < base.0 && (it.1 - point.1).abs() < base.0);
        near.map(|it| base.exact() - it.gap(point)).fold(0.0, f64::max)
    }

    /// The nearest point within two squares that has room for a base.
    pub(super) fn free_near(&self, point: Point, taken: &[Point]) -> Option<Point> {
        let reach = Length(self.ground().square.0 * 2);
        self.room_around(point, reach).find(|it| self.overlap(*it, taken) < 0.5)
    }

    /// A route that would end on another base ends against it.
    pub(super) fn short_of(&self, mut route: Route, taken: &[Point]) -> Route {
        loop {
            let overlap = self.overlap(route.end(), taken);
            if overlap < 0.5 || route.points.len() == 1 {
                return route;
            }
            let back = overlap.ceil().max(self.ground().base().exact() / 50.0) as i32;
            let shorter = self.shortened(&route, Length(route.length().0 - back));
            if shorter.cost > route.cost || shorter == route {
                return Route::standing(route.start());
            }
            route = shorter;
        }
    }

    /// Where a counter can stand against each side of a feature, nearest to `from` first.
    pub(super) fn beside(&self, feature: usize, from: Point) -> Vec<Point> {
        let outline = &self.index().placed[feature].1;
        let offset =
            (outline.width.unwrap_or_default().exact() + self.ground().base().exact()) / 2.0 + 1.0;
        let sides = outline.segments().flat_map(|line| {
            let across = line.delta().try_normalize().unwrap_or_default().left() * offset;
            let middle = (line.start + line.end) / 2.0;
            // A point at the very end of a wall gives no cover from one side.
            let nearest = nearest_on(line, from.exact());
            let inwards = (middle - nearest).try_normalize().unwrap_or_default()
                * offset.min((middle - nearest).magnitude());
            [nearest + inwards + across, nearest + inwards - across].map(Point::near)
        });
        let mut points: Vec<Point> = sides.filter(|point| self.can_stand(*point)).collect();
        points.sort_by_key(|point| from.distance(*point));
        points
    }
}
