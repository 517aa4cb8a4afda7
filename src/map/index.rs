//! Finds the terrain under a point, near it, or along a line, without looking at the rest.

use geo::coordinate_position::{CoordPos, coord_pos_relative_to_ring};
use geo::{BoundingRect, Coord, Intersects, Line, LineString};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree, SelectionFunction};

use super::geometry::{along, gap_to, share_along, within};
use super::outline::Outline;
use super::tables::{DEPLOY, Kind};
use super::{Battlefield, Feature};

/// A feature, by its place in [`Battlefield::features`].
pub(super) type FeatureId = usize;

type Boxed<T> = GeomWithData<Rectangle<[f64; 2]>, (FeatureId, T)>;

#[derive(Debug)]
pub(super) struct Index {
    /// One for each feature.
    pub placed: Vec<(Kind, Outline)>,
    edges: RTree<Boxed<Line>>,
    rings: RTree<Boxed<LineString>>,
}

/// Where a line meets the edge of a feature.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// From 0 at the line's start to 1 at its end.
    pub share: f64,
    pub feature: FeatureId,
    pub edge: Line,
}

/// A part of a line that has the same ground all along it.
pub(super) struct Stretch {
    pub from: f64,
    pub to: f64,
    pub features: Vec<FeatureId>,
}

impl Index {
    pub fn new(field: &Battlefield) -> Self {
        let place = |feature: &Feature| {
            let kind = *field.tables().kinds.get(&feature.kind)?;
            Some((kind, Outline::new(&feature.spots, &kind, field)))
        };
        let placed: Vec<_> = field.features().iter().map_while(place).collect();
        let boxed = |low: Coord, high: Coord| Rectangle::from_corners(low.into(), high.into());
        let (mut edges, mut rings) = (Vec::new(), Vec::new());
        for (id, ((_, outline), feature)) in placed.iter().zip(field.features()).enumerate() {
            if feature.kind == DEPLOY {
                continue;
            }
            let own = outline.rings();
            let lines: Vec<Line> = match own.is_empty() {
                true => outline.segments().collect(),
                false => own.iter().flat_map(LineString::lines).collect(),
            };
            edges.extend(lines.into_iter().map(|it| Boxed::new(boxed(it.start, it.end), (id, it))));
            rings.extend(own.into_iter().filter_map(|ring| {
                let bounds = ring.bounding_rect()?;
                Some(Boxed::new(boxed(bounds.min(), bounds.max()), (id, ring)))
            }));
        }
        Self { placed, edges: RTree::bulk_load(edges), rings: RTree::bulk_load(rings) }
    }

    pub fn kind(&self, feature: FeatureId) -> &Kind {
        &self.placed[feature].0
    }

    /// The features that cover a point, their edges included, in the order in which they were typed.
    pub fn under(&self, point: Coord) -> Vec<FeatureId> {
        let near = self.rings.locate_with_selection_function(Along(Line::new(point, point)));
        let holds = |ring| coord_pos_relative_to_ring(point, ring) != CoordPos::Outside;
        let mut found: Vec<_> = near.filter(|it| holds(&it.data.1)).map(|it| it.data.0).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The edges that are no further than `reach` from a point.
    pub fn near(&self, point: Coord, reach: f64) -> impl Iterator<Item = (FeatureId, Line)> {
        let corner = Coord { x: reach, y: reach };
        let square = AABB::from_corners((point - corner).into(), (point + corner).into());
        let edges = self.edges.locate_in_envelope_intersecting(square).map(|it| it.data);
        edges.filter(move |(_, edge)| gap_to(*edge, point) <= reach)
    }

    /// In no order, and lazily, so that the first wall found ends a search. A touch counts.
    pub fn crossings(&self, line: Line) -> impl Iterator<Item = Crossing> {
        self.edges.locate_with_selection_function(Along(line)).flat_map(move |boxed| {
            let (feature, edge) = boxed.data;
            let shares = meetings(line, edge).into_iter().flatten();
            shares.map(move |share| Crossing { share, feature, edge })
        })
    }

    /// The whole line, from its start, cut at these crossings.
    pub fn stretches(&self, line: Line, crossings: &[Crossing]) -> impl Iterator<Item = Stretch> {
        let mut cuts: Vec<f64> = crossings.iter().map(|it| it.share).chain([1.0]).collect();
        cuts.sort_by(f64::total_cmp);
        let mut start = 0.0;
        cuts.into_iter().filter_map(move |to| {
            let from = start;
            (to - from > SAME_SHARE).then(|| {
                start = to;
                Stretch { from, to, features: self.under(along(line, (from + to) / 2.0)) }
            })
        })
    }
}

/// The shares of `line` at which `edge` crosses it, or starts and stops lying along it.
/// Both have whole coordinates, so these products are exact and no touch is missed.
fn meetings(line: Line, edge: Line) -> [Option<f64>; 2] {
    let side = |of: Line, it: Coord| {
        (of.end.x - of.start.x) * (it.y - of.start.y)
            - (of.end.y - of.start.y) * (it.x - of.start.x)
    };
    let (start, end) = (side(edge, line.start), side(edge, line.end));
    if start * end > 0.0 || side(line, edge.start) * side(line, edge.end) > 0.0 {
        [None, None]
    } else if start != end {
        [Some(start / (start - end)), None]
    } else {
        let ends = [edge.start, edge.end].map(|it| Some(share_along(line, it)));
        if line.intersects(&edge) { ends } else { [None, None] }
    }
}

/// Shares closer than this are one point, found twice.
pub(super) const SAME_SHARE: f64 = 1e-9;

/// Selects the boxes that a line passes through, which are far fewer than those in its own box.
struct Along(Line);

impl Along {
    fn meets(&self, low: [f64; 2], high: [f64; 2]) -> bool {
        // The margin keeps rounding from missing a box that the line only touches.
        within(self.0, [low[0] - 0.5, low[1] - 0.5], [high[0] + 0.5, high[1] + 0.5]).is_some()
    }
}

impl<T> SelectionFunction<Boxed<T>> for Along {
    fn should_unpack_parent(&self, envelope: &AABB<[f64; 2]>) -> bool {
        self.meets(envelope.lower(), envelope.upper())
    }

    fn should_unpack_leaf(&self, leaf: &Boxed<T>) -> bool {
        self.meets(leaf.geom().lower(), leaf.geom().upper())
    }
}
