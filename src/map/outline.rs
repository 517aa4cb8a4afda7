//! From the spots that a feature names to the ground that it covers.

use geo::{Coord, InteriorPoint, Line, LineString, Vector2DOps};

use super::geometry::{along, bounds, gap_to, nearest_on, polygon, rectangle, segment};
use super::tables::{Going, Kind, Shape};
use super::{Battlefield, Facing, Ground, Length, Point};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    pub points: Vec<Point>,
    /// Of a path through the points. `None` if they enclose an area.
    pub width: Option<Length>,
}

/// A twelfth of a circle at a time, to make a quarter.
const QUARTER: [(f64, f64); 3] = [(1.0, 0.0), (0.866, 0.5), (0.5, 0.866)];

impl Outline {
    pub(super) fn new(spots: &[Point], kind: &Kind, field: &Battlefield) -> Self {
        let ground = field.ground();
        // An odd scale could make the usual size far larger than the map.
        let size = ground.length(kind.size).clamp(Length(2), ground.width.max(ground.depth));
        let half = Length(size.0 / 2);
        let across = |middle: Point, facing: Facing, reach: Length| {
            vec![middle.step(facing.back(), reach), middle.step(facing, reach)]
        };
        let points = match (kind.shape, spots) {
            (Shape::Round, &[middle]) => circle(middle, half),
            (Shape::Block, &[Point(x, y)]) => {
                rectangle(Point(x - half.0, y - half.0), Point(x + half.0, y + half.0))
            }
            (Shape::Round | Shape::Block, &[_, _]) => {
                // Two squares of one row or column mean the squares, not a line through them.
                let (low, high) = bounds(spots);
                let widen = |is_flat: bool| if is_flat { ground.square.0 / 2 } else { 0 };
                let (x, y) = (widen(low.0 == high.0), widen(low.1 == high.1));
                rectangle(Point(low.0 - x, low.1 - y), Point(high.0 + x, high.1 + y))
            }
            (Shape::Line, &[middle]) => across(middle, Facing::EAST, half),
            (Shape::Track, &[middle]) => across(middle, Facing::EAST, Length(size.0 * 2)),
            (Shape::Track, _) => to_the_edges(spots, ground),
            (Shape::Span, &[spot]) => {
                let (middle, facing, width) =
                    water_near(spot, field).unwrap_or((spot, Facing::NORTH, size));
                across(middle, facing, Length(width.0 / 2 + size.0 / 3))
            }
            _ => spots.to_vec(),
        };
        let width = match kind.shape {
            Shape::Round | Shape::Block => None,
            Shape::Line => Some(Length(0)),
            Shape::Track | Shape::Span => Some(size),
        };
        Self { points, width }
    }

    /// The sides of an area, or the middle line of a path.
    pub(super) fn segments(&self) -> impl Iterator<Item = Line> {
        let closing = self.points.first().filter(|_| self.width.is_none());
        let ends = self.points.iter().skip(1).chain(closing);
        self.points.iter().zip(ends).map(|(from, to)| segment(*from, *to))
    }

    /// Rings that together cover it. A line with no width has none.
    pub(super) fn rings(&self) -> Vec<LineString> {
        match self.width {
            None => vec![polygon(&self.points).into_inner().0],
            Some(Length(0)) => Vec::new(),
            Some(width) => self.segments().map(|line| capsule(line, width)).collect(),
        }
    }

    /// The point that its name stands for.
    pub fn middle(&self) -> Point {
        let (low, high) = bounds(&self.points);
        let centre = Point((low.0 + high.0) / 2, (low.1 + high.1) / 2);
        if self.width.is_some() {
            let mut left = self.segments().map(|line| line.delta().magnitude()).sum::<f64>() / 2.0;
            let halfway = self.segments().find_map(|line| {
                let length = line.delta().magnitude();
                left -= length;
                (left <= 0.0 && length > 0.0).then(|| along(line, 1.0 + left / length))
            });
            return halfway.map_or(centre, Point::near);
        }
        let area = polygon(&self.points);
        match geo::Contains::contains(&area, &centre.exact()) {
            true => centre,
            false => area.interior_point().map_or(centre, |inside| Point::near(inside.0)),
        }
    }
}

fn circle(middle: Point, radius: Length) -> Vec<Point> {
    let mut quarter = QUARTER.map(Coord::from);
    let quarters = (0..4).flat_map(|_| {
        quarter = quarter.map(|it| it.left());
        quarter
    });
    quarters.map(|way| Point::near(middle.exact() + way * radius.exact())).collect()
}

/// A wide line with blunt ends, so that the next one leaves no gap at a bend.
fn capsule(line: Line, width: Length) -> LineString {
    let ahead = line.delta().try_normalize().unwrap_or(Facing::EAST.vector()) * width.exact() / 2.0;
    let end = |at: Coord, ahead: Coord| {
        let left = ahead.left();
        [left, left * 0.5 + ahead * 0.866, ahead * 0.866 - left * 0.5, -left].map(|it| at + it)
    };
    let corners = end(line.end, ahead).into_iter().chain(end(line.start, -ahead));
    polygon(&Vec::from_iter(corners.map(Point::near))).into_inner().0
}

/// Without this a river from `A4` to `L4` would leave a way round each end.
fn to_the_edges(spots: &[Point], ground: &Ground) -> Vec<Point> {
    let beyond = |end: Option<&Point>, before: Option<&Point>| {
        let (end, before) = (*end?, *before?);
        let ((column, row), (columns, rows)) = (ground.square_of(end), ground.squares());
        let edges = [
            (column == 0, Point(0, end.1), before.0 - end.0),
            (column == columns - 1, Point(ground.width.0, end.1), end.0 - before.0),
            (row == 0, Point(end.0, 0), before.1 - end.1),
            (row == rows - 1, Point(end.0, ground.depth.0), end.1 - before.1),
        ];
        let ahead = edges.into_iter().filter(|&(is_beside, _, heading)| is_beside && heading > 0);
        let edge = ahead.max_by_key(|&(.., heading)| heading)?.1;
        (end == ground.in_square((column, row), None)).then_some(edge)
    };
    let first = beyond(spots.first(), spots.get(1));
    let last = beyond(spots.last(), spots.iter().rev().nth(1));
    first.into_iter().chain(spots.iter().copied()).chain(last).collect()
}

/// The nearest point of a river or stream within a square of `spot`, the way across, and its width.
fn water_near(spot: Point, field: &Battlefield) -> Option<(Point, Facing, Length)> {
    let ground = field.ground();
    let tracks = field.features().iter().filter_map(|feature| {
        let kind = field.tables().kinds.get(&feature.kind)?;
        (kind.shape == Shape::Track && kind.going != Going::Crossing).then_some((feature, kind))
    });
    let lines = tracks.flat_map(|(feature, kind)| {
        let pairs = feature.spots.iter().zip(feature.spots.iter().skip(1));
        pairs.map(|(from, to)| (segment(*from, *to), ground.length(kind.size)))
    });
    let gap = |line: Line| gap_to(line, spot.exact());
    let (line, width) = lines.min_by(|a, b| gap(a.0).total_cmp(&gap(b.0)))?;
    let across = Facing::between(Point::near(line.start), Point::near(line.end))?.right();
    let middle = Point::near(nearest_on(line, spot.exact()));
    (gap(line) <= ground.square.exact() * 0.75).then_some((middle, across, width))
}
