//! What can be seen from where, and what gives cover.

use std::collections::BTreeSet;

use geo::Vector2DOps;

use super::geometry::{gap_to, segment};
use super::index::{FeatureId, SAME_SHARE};
use super::tables::{Cover, Sight};
use super::{Battlefield, Point};

/// The doors that have been opened.
pub(super) type Opened = BTreeSet<FeatureId>;

impl Battlefield {
    /// A feature that blocks sight between two points.
    pub(super) fn screen(&self, one: Point, other: Point, opened: &Opened) -> Option<FeatureId> {
        // Always tracing the same way makes sight symmetric whatever the rounding.
        let (index, line) = (self.index(), segment(one.min(other), one.max(other)));
        let mut crossings = Vec::new();
        for crossing in index.crossings(line) {
            match index.kind(crossing.feature).sight {
                Sight::Clear => {}
                Sight::Blocked if opened.contains(&crossing.feature) => {}
                Sight::Blocked => return Some(crossing.feature),
                Sight::SeenInto(_) | Sight::High => crossings.push(crossing),
            }
        }
        let stands_on =
            |hill| [line.start, line.end].iter().any(|it| index.under(*it).contains(hill));
        // Where the line went in among trees or houses. Woods that touch count as one.
        let mut entered: Option<(f64, FeatureId)> = None;
        for stretch in index.stretches(line, &crossings).collect::<Vec<_>>().iter() {
            let mut thickest = None;
            for feature in &stretch.features {
                match index.kind(*feature).sight {
                    Sight::High if !stands_on(feature) => return Some(*feature),
                    Sight::SeenInto(depth) => {
                        let this = (self.ground().length(depth), *feature);
                        thickest = Some(thickest.map_or(this, |other| this.min(other)));
                    }
                    _ => {}
                }
            }
            match (thickest, entered) {
                (Some((depth, feature)), _) => {
                    let from = entered.get_or_insert((stretch.from, feature)).0;
                    if (stretch.to - from) * line.delta().magnitude() > depth.exact() + 0.5 {
                        return Some(feature);
                    }
                }
                (None, Some((from, feature))) if from > SAME_SHARE => return Some(feature),
                (None, _) => entered = None,
            }
        }
        None
    }

    /// A feature that gives `target` cover from `shooter`.
    pub(super) fn shelter(&self, shooter: Point, target: Point) -> Option<FeatureId> {
        let (index, at, reach) = (self.index(), target.exact(), self.touching());
        let gives = |cover| move |feature: &FeatureId| index.kind(*feature).cover == cover;
        let inside = index.under(at).into_iter().find(gives(Cover::Inside));
        let beside = || index.near(at, reach).map(|it| it.0).filter(gives(Cover::Beside)).min();
        let behind = || {
            let crossings = index.crossings(segment(shooter, target));
            let touched = crossings.filter(|it| gap_to(it.edge, at) <= reach);
            touched.map(|it| it.feature).filter(gives(Cover::Behind)).min()
        };
        inside.or_else(beside).or_else(behind)
    }

    /// From a counter's middle to what it touches: its base, and as much again for a loose fit.
    pub(super) fn touching(&self) -> f64 {
        self.ground().base().exact()
    }
}
