//! What some counters can see between them.

use std::collections::BTreeSet;

use super::{Length, Point, View};

/// Ask it of the true map.
pub struct Lookout<'a> {
    pub map: &'a View,
    pub eyes: Vec<Point>,
    /// From base to base, as is `close`.
    pub range: Length,
    /// So near, nothing is hidden.
    pub close: Length,
}

impl Lookout<'_> {
    pub fn sees(&self, point: Point) -> bool {
        let View { field, opened, .. } = self.map;
        let slack = field.ground().base().exact() + 0.5;
        self.eyes.iter().any(|&eye| {
            let gap = eye.gap(point) - slack;
            gap <= self.close.exact()
                || (gap <= self.range.exact() && field.screen(eye, point, opened).is_none())
        })
    }

    pub fn open_doors(&self) -> BTreeSet<usize> {
        let doors = &self.map.field.index().placed;
        let is_seen = |door: &usize| doors.get(*door).is_some_and(|it| self.sees(it.1.middle()));
        self.map.opened.iter().copied().filter(is_seen).collect()
    }
}
