//! The rectangle that a battle is fought on: its size, its scale and its lettered squares.

use serde::{Deserialize, Serialize};

use super::{Facing, Length, Point, Quantity, Unit};
use crate::engine::{Refusal, ensure};

/// In the map's unit.
const SIZES: std::ops::RangeInclusive<f64> = 1.0..=100_000.0;
/// The longer side, in lengths of the shorter.
const MAX_ASPECT: i32 = 10;
const SQUARES_ACROSS: f64 = 12.0;
/// A map of real ground that has no scale is played as a table of this width.
const USUAL_TABLE: Quantity = Quantity::whole(72, Unit::In);
/// What an inch stands for on a table that has no scale.
const USUAL_INCH: Quantity = Quantity::whole(50, Unit::M);
const INCH: Quantity = Quantity::whole(1, Unit::In);
/// In hundredths: the most that rounding a route's points adds to its length, or takes from it.
const ROUNDING: u32 = 2;

/// `1 in = 50 m`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scale {
    pub table: Quantity,
    pub ground: Quantity,
}

/// The look of open ground. It has no effect on play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    Grass,
    Sand,
    Snow,
}

impl Surface {
    pub(super) const ALL: [Self; 3] = [Self::Grass, Self::Sand, Self::Snow];

    pub(super) fn name(self) -> &'static str {
        ["grass", "sand", "snow"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ground {
    pub width: Length,
    pub depth: Length,
    pub unit: Unit,
    /// The side of a lettered square.
    pub square: Length,
    pub scale: Option<Scale>,
    /// Across a counter's base, if it is not an inch.
    pub base: Option<Quantity>,
    pub surface: Surface,
}

impl Ground {
    /// In the unit of `width`.
    pub fn new(width: Quantity, depth: Quantity) -> Result<Self, Refusal> {
        let unit = width.unit;
        let (width, depth) =
            (width.length, Length::rounded(depth.metres() / unit.metres() * 100.0));
        let size = format!("{} x {} {}", width.units(), depth.units(), unit.symbol());
        ensure!(
            SIZES.contains(&width.units()) && SIZES.contains(&depth.units()),
            "A map cannot be {size}. Each side must be from {} to {} of its unit.",
            SIZES.start(),
            SIZES.end()
        );
        ensure!(
            width.max(depth).0 <= width.min(depth).0 * MAX_ASPECT,
            "A map of {size} is too narrow. One side can be at most {MAX_ASPECT} times the other."
        );
        let square = square_for(width.0.max(depth.0 * 2 / 3));
        Ok(Self { width, depth, unit, square, scale: None, base: None, surface: Surface::Grass })
    }

    /// Metres of ground to a metre of table.
    fn ratio(&self) -> f64 {
        match self.scale {
            Some(scale) => scale.ground.metres() / scale.table.metres(),
            None if self.unit.is_for_tables() => USUAL_INCH.metres() / INCH.metres(),
            None => self.width.units() * self.unit.metres() / USUAL_TABLE.metres(),
        }
    }

    fn convert(&self, quantity: Quantity, unit: Unit) -> Length {
        let factor = match (quantity.unit.is_for_tables(), unit.is_for_tables()) {
            (true, false) => self.ratio(),
            (false, true) => 1.0 / self.ratio(),
            _ => 1.0,
        };
        Length::rounded(quantity.metres() * factor / unit.metres() * 100.0)
    }

    /// A rule's length on this map, through the scale if one is of a table and one of the ground.
    pub fn length(&self, quantity: Quantity) -> Length {
        self.convert(quantity, self.unit)
    }

    /// A length on this map, in a rule's unit.
    pub fn quantity(&self, length: Length, unit: Unit) -> Quantity {
        Quantity { length: self.convert(Quantity { length, unit: self.unit }, unit), unit }
    }

    /// `4.5 in`. Metres and yards are rounded up, so that none seems within a limit that it passes.
    pub fn show(&self, length: Length) -> String {
        let is_coarse = matches!(self.unit, Unit::M | Unit::Yd) && length.units() >= 20.0;
        let number = if is_coarse { length.units().ceil() } else { length.units() };
        format!("{number} {}", self.unit.symbol())
    }

    /// How far something moved, or by how much too far. Its ends are whole hundredths, so a full
    /// move of 12 can measure 11.99: that much is put right.
    pub fn show_move(&self, length: Length) -> String {
        let round = [25, 10].map(|step| (length.0 + step / 2) / step * step);
        let near = round.into_iter().find(|it| *it > 0 && it.abs_diff(length.0) <= ROUNDING);
        self.show(near.map_or(length, Length))
    }

    /// Across a counter's base.
    pub fn base(&self) -> Length {
        let usual = self.length(INCH).min(self.square);
        self.base.map_or(usual, |base| self.length(base)).max(Length(2))
    }

    /// `72 x 48 in`.
    pub fn size(&self) -> String {
        format!("{} x {} {}", self.width.units(), self.depth.units(), self.unit.symbol())
    }

    pub fn middle(&self) -> Point {
        Point(self.width.0 / 2, self.depth.0 / 2)
    }

    pub fn contains(&self, point: Point) -> bool {
        self.clamp(point) == point
    }

    pub fn clamp(&self, point: Point) -> Point {
        Point(point.0.clamp(0, self.width.0), point.1.clamp(0, self.depth.0))
    }

    /// From a point to the nearest edge of the map.
    pub fn edge_distance(&self, point: Point) -> Length {
        Length(point.0.min(point.1).min(self.width.0 - point.0).min(self.depth.0 - point.1))
    }

    /// How many columns and rows of squares there are. The last of each may be narrow.
    pub fn squares(&self) -> (i32, i32) {
        let count = |side: Length| (side.0 + self.square.0 - 1) / self.square.0;
        (count(self.width), count(self.depth))
    }

    /// `C4`. Both count from 0.
    pub(super) fn square_name((column, row): (i32, i32)) -> String {
        format!("{}{}", Self::column_name(column), row + 1)
    }

    /// The name of the bottom right square.
    pub fn last_square(&self) -> String {
        Self::square_name(self.square_of(Point(self.width.0, self.depth.0)))
    }

    pub fn column_name(column: i32) -> char {
        ('A'..='Z').nth(column as usize).unwrap_or('?')
    }

    /// The middle of a square, or of the ninth of it that lies this way. Both count from 0.
    pub(super) fn in_square(&self, (column, row): (i32, i32), part: Option<Facing>) -> Point {
        let place = |nth: i32, side: Length, part: i16| {
            let from = nth * self.square.0;
            let across = self.square.0.min(side.0 - from);
            from + across * (3 + 2 * i32::from(part.signum())) / 6
        };
        let Facing(east, south) = part.unwrap_or(Facing(0, 0));
        Point(place(column, self.width, east), place(row, self.depth, south))
    }

    pub(super) fn square_of(&self, point: Point) -> (i32, i32) {
        let (columns, rows) = self.squares();
        let nth = |place: i32, count: i32| (place / self.square.0).clamp(0, count - 1);
        (nth(point.0, columns), nth(point.1, rows))
    }

    /// The nearest point that has a name, and that name.
    fn nearest_named(&self, point: Point) -> (Point, String) {
        let square = self.square_of(point);
        let (name, middle) = (Self::square_name(square), self.in_square(square, None));
        let parts =
            Facing::COMPASS.map(|(way, _, short)| (self.in_square(square, Some(way)), short));
        match parts.into_iter().min_by(|a, b| a.0.gap(point).total_cmp(&b.0.gap(point))) {
            Some((part, short)) if part.gap(point) < middle.gap(point) => {
                (part, format!("{name} {short}"))
            }
            _ => (middle, name),
        }
    }

    /// Roughly where a point is: `C4`, `C4 ne`.
    pub fn locate(&self, point: Point) -> String {
        self.nearest_named(point).1
    }

    /// The spot that reads back as exactly this point.
    pub fn spell(&self, point: Point) -> String {
        let (named, name) = self.nearest_named(point);
        if named == point { name } else { point.to_string() }
    }
}

/// A round length that goes about twelve times into `across`, and exactly if one does.
fn square_for(across: i32) -> Length {
    let steps = (0..6).flat_map(|zeros| {
        [10, 15, 20, 25, 30, 40, 50, 60, 80].map(|step| step * 10_i32.pow(zeros))
    });
    let flaw = |&side: &i32| {
        let miss = (f64::from(across) / f64::from(side) - SQUARES_ACROSS).abs();
        miss + if across % side == 0 { 0.0 } else { 2.0 }
    };
    Length(steps.min_by(|a, b| flaw(a).total_cmp(&flaw(b))).unwrap_or(across))
}
