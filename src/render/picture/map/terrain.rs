//! The ground and its features, from the lowest to the highest.

use geo::Contains;

use super::paths::{Xy, circle, line, ring, smooth, span, xy};
use super::sheet::Sheet;
use super::{scenery, works};
use crate::map::tables::{Cover, Going, Kind, Shape, Sight};
use crate::map::{Battlefield, Feature, Length, Outline, Point, Surface, bounds};
use crate::render::picture::canvas::Canvas;

/// The most trees, rocks and such on one sheet. Terrain past that is drawn plain.
const MAX_DETAILS: usize = 12_000;

/// How a kind is drawn, in the order of drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    Hill,
    Crops,
    Marsh,
    Rough,
    Town,
    Water,
    Road,
    Railway,
    Ford,
    Bridge,
    Boardwalk,
    Hedge,
    Fence,
    Wall,
    Wood,
    Wagon,
    Barrels,
    Building,
    /// Places, zones and doors belong to the overlay.
    Unseen,
}

impl Look {
    /// A kind that a game has added looks like one that does the same.
    fn of(feature: &Feature, kind: &Kind) -> Self {
        use Shape::{Block, Line, Round, Span, Track};
        match (feature.kind.as_str(), kind.shape) {
            ("place" | "deploy" | "doorway", _) => Self::Unseen,
            _ if kind.going == Going::Opens => Self::Unseen,
            ("town", Block | Round) => Self::Town,
            ("crops", Block | Round) => Self::Crops,
            ("boardwalk", Block | Round) => Self::Boardwalk,
            ("wagon", Block | Round) => Self::Wagon,
            ("barrels", Block | Round) => Self::Barrels,
            ("railway", Track) => Self::Railway,
            ("ford", Span) => Self::Ford,
            ("hedge", Line) => Self::Hedge,
            (_, Line) if kind.going == Going::Impassable => Self::Wall,
            (_, Line) => Self::Fence,
            (_, Span) => Self::Bridge,
            (_, Track) if kind.going == Going::Crossing => Self::Road,
            (_, Track) => Self::Water,
            _ => match (kind.sight, kind.going, kind.cover) {
                (Sight::High, ..) => Self::Hill,
                (Sight::SeenInto(_), ..) => Self::Wood,
                (Sight::Blocked, ..) | (_, Going::Impassable, _) => Self::Building,
                (_, Going::NeedsCrossing, _) => Self::Water,
                (.., Cover::None) => Self::Marsh,
                _ => Self::Rough,
            },
        }
    }
}

/// A feature on the sheet.
pub struct Figure {
    pub points: Vec<Xy>,
    /// Of a path. `None` for an area.
    pub width: Option<f32>,
    /// Varies the colours of like features.
    pub seed: u32,
}

impl Figure {
    /// Its outline or its middle line, with corners rounded by up to `radius`.
    pub fn path(&self, radius: f32) -> String {
        smooth(&self.points, radius, self.width.is_none())
    }

    pub fn shifted(&self, by: Xy) -> Self {
        Self { points: self.points.iter().map(|point| *point + by).collect(), ..*self }
    }
}

pub struct Painter<'a> {
    pub canvas: &'a mut Canvas,
    pub surface: Surface,
    /// A sixth of a square. Details are sized in this, so that they grow as the picture closes in.
    pub grain: f32,
    sheet: &'a Sheet,
    details: usize,
}

/// A place for a tree or a rock, with numbers from 0 to 1 that vary it.
pub struct Detail {
    pub at: Xy,
    pub dice: [f32; 2],
}

impl Painter<'_> {
    /// Takes from the sheet's allowance of detail, if that much is left.
    pub fn affords(&mut self, details: usize) -> bool {
        let left = self.details.checked_sub(details);
        self.details = left.unwrap_or(self.details);
        left.is_some()
    }

    /// Points about `spacing` grains apart, inside `area` or all over the window. They are fixed to
    /// the ground, so every window has its trees in the same places.
    pub fn scatter(&mut self, area: Option<&[Xy]>, spacing: f32, jitter: f32) -> Vec<Detail> {
        let (step, origin, window) =
            (spacing * self.grain, self.sheet.at(Point(0, 0)), self.sheet.area);
        let corners =
            [xy(window.x, window.y), xy(window.x + window.width, window.y + window.height)];
        let cells = |axis: fn(&Xy) -> f32| {
            let (from, to) = span(area.unwrap_or(&corners).iter().map(axis));
            let (from, to) = (from.max(axis(&corners[0]) - step), to.min(axis(&corners[1]) + step));
            let cell = |at: f32| (at - axis(&origin)) / step;
            cell(from).floor() as i32..cell(to).ceil() as i32
        };
        let (columns, rows) = (cells(|it| it.x), cells(|it| it.y));
        if !self.affords(columns.len() * rows.len() / 2) {
            return Vec::new();
        }
        let area = area.map(|points| geo::Polygon::new(points.to_vec().into(), Vec::new()));
        let cells = rows.flat_map(|row| columns.clone().map(move |column| (column, row)));
        let details = cells.map(|(column, row)| {
            let [x, y, one, other] = dice([column as u32, row as u32, spacing.to_bits()]);
            let cell = xy(column as f32 + 0.5, row as f32 + 0.5) + xy(x - 0.5, y - 0.5) * jitter;
            Detail { at: origin + cell * step, dice: [one, other] }
        });
        details.filter(|it| area.as_ref().is_none_or(|area| area.contains(&it.at))).collect()
    }

    fn ground(&mut self) {
        let [plain, light, dark, tuft] = match self.surface {
            Surface::Grass => ["#c5d197", "#e3e3a91c", "#93b07214", "#7e9a5c66"],
            Surface::Sand => ["#e3c995", "#f6e6bd24", "#c9a06714", "#9a8a4f80"],
            Surface::Snow => ["#eaeff2", "#ffffff30", "#b9c9d814", "#9fb0bd66"],
        };
        self.canvas.shape(&self.sheet.border(), plain);
        for spacing in [9.0, 4.0] {
            let patches = self.scatter(None, spacing, 1.0);
            for (colour, is_light) in [(light, true), (dark, false)] {
                let own = || patches.iter().filter(|it| (it.dice[0] < 0.5) == is_light);
                for size in [0.85, 0.55] {
                    let radius =
                        |it: &Detail| spacing * self.grain * size * (0.5 + it.dice[1] / 2.0);
                    let patches: String = own().map(|it| circle(it.at, radius(it))).collect();
                    self.canvas.shape(&patches, colour);
                }
            }
        }
        let tufts = self.scatter(None, 3.0, 1.0).into_iter().filter(|it| it.dice[0] < 0.45);
        let tufts: String = tufts.map(|it| scenery::tuft(it.at, self.grain * 0.3)).collect();
        self.canvas.stroke(&tufts, tuft, self.grain * 0.08);
    }
}

/// Four numbers from 0 to 1 that depend only on the seeds.
pub fn dice(seeds: [u32; 3]) -> [f32; 4] {
    let mix = |hash: u32, seed: u32| {
        let mixed = (hash ^ seed).wrapping_mul(0x9e37_79b1);
        (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b).rotate_left(13)
    };
    mix(seeds.into_iter().fold(1, mix), 0).to_le_bytes().map(|byte| f32::from(byte) / 256.0)
}

pub fn draw(canvas: &mut Canvas, sheet: &Sheet, field: &Battlefield) {
    let ground = field.ground();
    let is_in_window = |outline: &Outline| {
        let ((low, high), window) = (bounds(&outline.points), sheet.window);
        let margin = outline.width.unwrap_or(Length(0)).0 + ground.square.0 / 4;
        low.0 - margin <= window.bottom_right.0
            && low.1 - margin <= window.bottom_right.1
            && high.0 + margin >= window.top_left.0
            && high.1 + margin >= window.top_left.1
    };
    let mut figures: Vec<(Look, Figure)> = (0..)
        .zip(field.outlines())
        .filter(|(_, (.., outline))| is_in_window(outline))
        .map(|(seed, (feature, kind, outline))| {
            let width = outline.width.map(|width| sheet.long(width));
            let look = Look::of(feature, kind);
            // Ground that reaches the edge of the map goes on beyond it, with no shore or slope.
            let runs_on = width.is_none()
                && matches!(look, Look::Hill | Look::Marsh | Look::Rough | Look::Water);
            let overrun = if runs_on { ground.square.0 } else { 0 };
            let beyond = |at: i32, edge: Length| {
                at + overrun * (i32::from(at == edge.0) - i32::from(at == 0))
            };
            let place = |&Point(x, y): &Point| {
                sheet.at(Point(beyond(x, ground.width), beyond(y, ground.depth)))
            };
            (look, Figure { points: outline.points.iter().map(place).collect(), width, seed })
        })
        .collect();
    figures.sort_by_key(|it| it.0);
    if field.backdrop().is_some() {
        return figures.iter().for_each(|(look, figure)| trace(canvas, *look, figure));
    }

    let grain = sheet.long(ground.square) / 6.0;
    let mut painter =
        Painter { canvas, surface: ground.surface, grain, sheet, details: MAX_DETAILS };
    painter.ground();
    for group in figures.chunk_by(|a, b| a.0 == b.0) {
        paint(&mut painter, group[0].0, &Vec::from_iter(group.iter().map(|it| &it.1)));
    }
}

fn paint(painter: &mut Painter, look: Look, figures: &[&Figure]) {
    let draw: fn(&mut Painter, &Figure) = match look {
        // These join where they meet, so each coat is given to all before the next.
        Look::Water => return scenery::water(painter, figures),
        Look::Road => return works::roads(painter, figures),
        Look::Unseen => return,
        Look::Hill => scenery::hill,
        Look::Crops => scenery::crops,
        Look::Marsh => scenery::marsh,
        Look::Rough => scenery::rough,
        Look::Wood => scenery::wood,
        Look::Hedge => scenery::hedge,
        Look::Ford => scenery::ford,
        Look::Town => works::town,
        Look::Railway => works::railway,
        Look::Bridge => works::bridge,
        Look::Boardwalk => works::boardwalk,
        Look::Fence => works::fence,
        Look::Wall => works::wall,
        Look::Wagon => works::wagon,
        Look::Barrels => works::barrels,
        Look::Building => works::building,
    };
    figures.iter().for_each(|figure| draw(painter, figure));
}

/// A user's picture shows the terrain already, so this only marks where the rules put it.
fn trace(canvas: &mut Canvas, look: Look, figure: &Figure) {
    let colour = match look {
        Look::Unseen => return,
        Look::Wood | Look::Hedge => "#7be07b",
        Look::Water | Look::Marsh => "#6cc8ff",
        Look::Wall | Look::Building => "#ffffff",
        _ => "#ffd98a",
    };
    let points = figure.points.iter().copied();
    let path = if figure.width.is_some() { line(points) } else { ring(points) };
    match figure.width {
        Some(width) => canvas.stroke(&path, &format!("{colour}40"), width.max(0.1)),
        None => canvas.shape(&path, &format!("{colour}22")),
    }
    canvas.stroke(&path, "#00000070", 1.7);
    canvas.stroke(&path, colour, 0.7);
}
