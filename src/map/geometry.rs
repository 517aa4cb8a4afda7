//! Points and directions. Nothing here uses trigonometry, whose last digit differs between
//! machines, so a game replays alike everywhere.

use std::fmt;

use geo::{Coord, Line, Polygon, Vector2DOps};
use serde::{Deserialize, Serialize};

use super::Length;
use crate::engine::words::fold;

/// Hundredths of the map's unit from the left edge, and from the top.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Point(pub i32, pub i32);

impl Point {
    pub(super) fn near(exact: Coord) -> Self {
        Self(Length::rounded(exact.x).0, Length::rounded(exact.y).0)
    }

    pub(super) fn exact(self) -> Coord {
        Coord { x: self.0.into(), y: self.1.into() }
    }

    pub(super) fn gap(self, other: Self) -> f64 {
        (other.exact() - self.exact()).magnitude()
    }

    pub fn distance(self, other: Self) -> Length {
        Length::rounded(self.gap(other))
    }

    /// Rounds towards `self`, so that a step of a whole allowance never exceeds it.
    pub(super) fn shifted(self, by: Coord) -> Self {
        let whole = |part: f64| (part + 1e-6_f64.copysign(part)).trunc();
        Self::near(self.exact() + Coord { x: whole(by.x), y: whole(by.y) })
    }

    pub fn step(self, facing: Facing, length: Length) -> Self {
        self.shifted(facing.vector() * length.exact())
    }

    /// This share of the way to `other`.
    pub(super) fn part_way(self, other: Self, share: f64) -> Self {
        self.shifted((other.exact() - self.exact()) * share)
    }
}

/// As it is typed: `12.5,30`.
impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{},{}", Length(self.0).units(), Length(self.1).units())
    }
}

/// A direction: ten-thousandths of a step to the east, and to the south.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Facing(pub i16, pub i16);

impl Facing {
    pub const NORTH: Self = Self(0, -10_000);
    pub const EAST: Self = Self(10_000, 0);
    pub const SOUTH: Self = Self(0, 10_000);
    pub const WEST: Self = Self(-10_000, 0);

    /// Clockwise from north, with each one's name and abbreviation.
    pub const COMPASS: [(Self, &str, &str); 8] = [
        (Self::NORTH, "north", "n"),
        (Self(7071, -7071), "north-east", "ne"),
        (Self::EAST, "east", "e"),
        (Self(7071, 7071), "south-east", "se"),
        (Self::SOUTH, "south", "s"),
        (Self(-7071, 7071), "south-west", "sw"),
        (Self::WEST, "west", "w"),
        (Self(-7071, -7071), "north-west", "nw"),
    ];

    /// `None` if they are one point.
    pub fn between(from: Point, to: Point) -> Option<Self> {
        let Point(east, south) = Point::near((to.exact() - from.exact()).try_normalize()? * 1e4);
        Some(Self(east as i16, south as i16))
    }

    pub(super) fn named(typed: &str) -> Option<Self> {
        let typed = fold(typed);
        let found = Self::COMPASS.iter().find(|it| typed == fold(it.1) || typed == it.2);
        found.map(|it| it.0)
    }

    /// The nearest of the eight.
    pub fn name(self) -> &'static str {
        let likeness = |it: Self| it.vector().dot_product(self.vector());
        let nearest = Self::COMPASS.iter().max_by(|a, b| likeness(a.0).total_cmp(&likeness(b.0)));
        nearest.map_or("north", |it| it.1)
    }

    pub fn right(self) -> Self {
        Self(self.1.saturating_neg(), self.0)
    }

    pub fn back(self) -> Self {
        self.right().right()
    }

    pub(super) fn vector(self) -> Coord {
        Coord { x: f64::from(self.0), y: f64::from(self.1) }.try_normalize().unwrap_or_default()
    }
}

pub(super) fn segment(from: Point, to: Point) -> Line {
    Line::new(from.exact(), to.exact())
}

/// How far along the line the point nearest to `point` lies, from 0 to 1.
pub(super) fn share_along(line: Line, point: Coord) -> f64 {
    let share = (point - line.start).dot_product(line.delta()) / line.delta().magnitude_squared();
    if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
}

pub(super) fn along(line: Line, share: f64) -> Coord {
    line.start + line.delta() * share
}

pub(super) fn nearest_on(line: Line, point: Coord) -> Coord {
    along(line, share_along(line, point))
}

pub(super) fn gap_to(line: Line, point: Coord) -> f64 {
    (nearest_on(line, point) - point).magnitude()
}

/// The shares of the line between which it is inside a rectangle.
pub(super) fn within(line: Line, low: [f64; 2], high: [f64; 2]) -> Option<(f64, f64)> {
    let span = |start: f64, end: f64, low: f64, high: f64| match end - start {
        0.0 if start < low || start > high => (1.0, 0.0),
        0.0 => (0.0, 1.0),
        change if change > 0.0 => ((low - start) / change, (high - start) / change),
        change => ((high - start) / change, (low - start) / change),
    };
    let across = span(line.start.x, line.end.x, low[0], high[0]);
    let down = span(line.start.y, line.end.y, low[1], high[1]);
    let (enters, leaves) = (across.0.max(down.0).max(0.0), across.1.min(down.1).min(1.0));
    (enters <= leaves).then_some((enters, leaves))
}

/// The top left and bottom right corners of the rectangle that holds these points.
pub fn bounds(points: &[Point]) -> (Point, Point) {
    let first = points.first().copied().unwrap_or_default();
    points.iter().fold((first, first), |(low, high), it| {
        (Point(low.0.min(it.0), low.1.min(it.1)), Point(high.0.max(it.0), high.1.max(it.1)))
    })
}

pub(super) fn polygon(points: &[Point]) -> Polygon {
    Polygon::new(points.iter().map(|it| it.exact()).collect(), Vec::new())
}

pub(super) fn rectangle(low: Point, high: Point) -> Vec<Point> {
    vec![low, Point(high.0, low.1), high, Point(low.0, high.1)]
}
