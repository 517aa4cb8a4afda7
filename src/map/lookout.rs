//! What some counters can see between them.

use std::collections::BTreeSet;

use rstar::RTree;

use super::{Length, Point, View};

/// Ask it of the true map.
pub struct Lookout<'a> {
    pub map: &'a View,
    eyes: RTree<[f64; 2]>,
    range: Length,
    close: Length,
}

impl<'a> Lookout<'a> {
    /// Within `close`, nothing is hidden. Both lengths are from base to base.
    pub fn new(map: &'a View, eyes: &[Point], range: Length, close: Length) -> Self {
        let eyes = RTree::bulk_load(eyes.iter().map(|eye| eye.exact().into()).collect());
        Self { map, eyes, range, close }
    }

    /// The nearest look first, since they are the likeliest to see it.
    pub fn sees(&self, point: Point) -> bool {
        let View { field, opened, .. } = self.map;
        let slack = field.ground().base().exact() + 0.5;
        let eyes = self.eyes.nearest_neighbor_iter(point.exact().into());
        let eyes = eyes.map(|&eye| Point::near(eye.into())).map(|it| (it, it.gap(point) - slack));
        eyes.take_while(|(_, gap)| *gap <= self.range.max(self.close).exact()).any(|(eye, gap)| {
            gap <= self.close.exact() || field.screen(eye, point, opened).is_none()
        })
    }

    pub fn open_doors(&self) -> BTreeSet<usize> {
        let doors = &self.map.field.index().placed;
        let is_seen = |door: &usize| doors.get(*door).is_some_and(|it| self.sees(it.1.middle()));
        self.map.opened.iter().copied().filter(is_seen).collect()
    }
}
