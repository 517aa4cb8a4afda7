//! Finds room on the sheet for counters, letters and names, so that none lies on another.

use geo::Vector2DOps;

use super::paths::{Xy, regular, unit, xy};
use crate::render::picture::canvas::Area;

/// Between the rings of places that are tried.
const STEP: f32 = 5.0;
/// Covering the true place of a block that is not yet placed costs as much as moving this far.
const TRESPASS: f32 = 16.0;

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub middle: Xy,
    /// Half its width and half its height.
    pub half: Xy,
}

impl Block {
    pub fn square(middle: Xy, radius: f32) -> Self {
        Self { middle, half: xy(radius, radius) }
    }

    pub fn meets(&self, other: &Self) -> bool {
        (self.middle.x - other.middle.x).abs() < self.half.x + other.half.x
            && (self.middle.y - other.middle.y).abs() < self.half.y + other.half.y
    }

    pub fn area(&self) -> Area {
        let corner = self.middle - self.half;
        Area::new(corner.x, corner.y, self.half.x * 2.0, self.half.y * 2.0)
    }
}

pub struct Layout {
    area: Area,
    pub taken: Vec<Block>,
    /// The true places of the blocks that are not yet placed.
    pub wanted: Vec<Block>,
}

impl Layout {
    pub fn new(area: Area) -> Self {
        Self { area, taken: Vec::new(), wanted: Vec::new() }
    }

    fn inside(&self, Block { middle, half }: Block) -> Block {
        let Area { x, y, width, height } = self.area;
        let keep = |at: f32, half: f32, from: f32, length: f32| {
            at.min(from + length - half - 1.0).max(from + half + 1.0)
        };
        Block {
            middle: xy(keep(middle.x, half.x, x, width), keep(middle.y, half.y, y, height)),
            half,
        }
    }

    /// `None` if something is there.
    fn cost(&self, block: &Block) -> Option<f32> {
        let is_free = !self.taken.iter().any(|it| it.meets(block));
        is_free.then(|| {
            self.wanted.iter().filter(|it| it.meets(block)).take(2).count() as f32 * TRESPASS
        })
    }

    /// Takes the best place within `reach` of `block` for it and, beside it, for a label of this
    /// half size. The label keeps away from `ahead`, where the counter's facing is shown.
    pub fn place(
        &mut self,
        block: Block,
        label: Option<Xy>,
        ahead: Xy,
        reach: f32,
    ) -> Option<(Block, Block)> {
        let home = block.middle;
        if let Some(own) = self.wanted.iter().position(|it| it.middle == home) {
            self.wanted.swap_remove(own);
        }
        // Moving away from the crowd keeps the lines back to the true places from crossing.
        let near = self.wanted.iter().chain(&self.taken).map(|it| home - it.middle);
        let outwards = near.filter(|it| it.magnitude() < 30.0).fold(Xy::zero(), |sum, it| sum + it);
        let outwards = outwards.try_normalize().unwrap_or_default();
        let mut best: Option<(f32, Block, Block)> = None;
        for ring in 0..=(reach / STEP) as u8 {
            let radius = f32::from(ring) * STEP;
            if best.is_some_and(|it| it.0 <= radius) {
                break;
            }
            for middle in regular(home, radius, (ring.min(3) * 8).max(1), 0.0) {
                let body = self.inside(Block { middle, ..block });
                let Some(trespass) = self.cost(&body) else { continue };
                let against = (1.0 - unit(middle - home).dot_product(outwards)) * 0.4;
                let moved = if ring == 0 { 0.0 } else { radius * (1.0 + against) + trespass };
                for (extra, tag) in self.labels(body, label, ahead) {
                    if best.is_none_or(|it| moved + extra < it.0) {
                        best = Some((moved + extra, body, tag));
                    }
                }
            }
        }
        let (_, body, tag) = best?;
        self.taken.extend([body, tag]);
        Some((body, tag))
    }

    /// The free places for a label, each with its cost.
    fn labels(&self, body: Block, half: Option<Xy>, ahead: Xy) -> Vec<(f32, Block)> {
        let Some(half) = half else { return vec![(0.0, body)] };
        let reach = body.half + half + xy(0.05, 0.05);
        let aside = (half.x - body.half.x).max(0.0);
        let sides = [
            (0.0, xy(0.0, 1.0), 0.0),
            (0.5, xy(0.0, -1.0), 0.0),
            (2.0, xy(1.0, 0.0), 0.0),
            (2.5, xy(-1.0, 0.0), 0.0),
        ];
        let slid = [1.0, -1.0]
            .into_iter()
            .flat_map(|y| [aside, -aside].map(|slide| (3.0, xy(0.0, y), slide)));
        let label = |(cost, side, slide): (f32, Xy, f32)| {
            let is_ahead = side.dot_product(ahead) > 0.8;
            let offset = xy(side.x * reach.x + slide, side.y * reach.y)
                + side * if is_ahead { 3.5 } else { 0.0 };
            let tag = self.inside(Block { middle: body.middle + offset, half });
            let trespass = self.cost(&tag).filter(|_| !tag.meets(&body))?;
            let around = Block { half: half + xy(3.0, 1.0), ..tag };
            let crowding = if self.taken.iter().any(|it| it.meets(&around)) { 4.0 } else { 0.0 };
            Some((cost + trespass + crowding + if is_ahead { 3.0 } else { 0.0 }, tag))
        };
        sides.into_iter().chain(slid).filter_map(label).collect()
    }
}
