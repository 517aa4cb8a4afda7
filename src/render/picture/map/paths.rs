//! SVG paths from points on the sheet.

use std::fmt::Write;

use geo::{Coord, Vector2DOps};

/// A point or a step on the sheet, in the canvas's units.
pub type Xy = Coord<f32>;

pub const fn xy(x: f32, y: f32) -> Xy {
    Coord { x, y }
}

pub fn unit(way: Xy) -> Xy {
    way.try_normalize().unwrap_or(xy(1.0, 0.0))
}

/// The least and the greatest.
pub fn span(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(least, most), it| (least.min(it), most.max(it)))
}

pub fn line(points: impl IntoIterator<Item = Xy>) -> String {
    let mut path = String::new();
    for Xy { x, y } in points {
        let pen = if path.is_empty() { 'M' } else { 'L' };
        _ = write!(path, "{pen}{x:.2} {y:.2}");
    }
    path
}

pub fn ring(points: impl IntoIterator<Item = Xy>) -> String {
    let path = line(points);
    if path.is_empty() { path } else { path + "Z" }
}

pub fn circle(Xy { x, y }: Xy, radius: f32) -> String {
    let (left, across) = (x - radius, radius * 2.0);
    format!(
        "M{left:.2} {y:.2}a{radius:.2} {radius:.2} 0 0 0 {across:.2} 0a{radius:.2} {radius:.2} 0 0 0 -{across:.2} 0Z"
    )
}

/// With each corner rounded off, from at most `radius` before it to as far after.
pub fn smooth(points: &[Xy], radius: f32, is_ring: bool) -> String {
    let mut path = String::new();
    for (nth, &at) in points.iter().enumerate() {
        let pen = if nth == 0 { 'M' } else { 'L' };
        if !is_ring && (nth == 0 || nth + 1 == points.len()) {
            _ = write!(path, "{pen}{:.2} {:.2}", at.x, at.y);
            continue;
        }
        let [from, to] = [nth + points.len() - 1, nth + 1].map(|other| {
            let way = points[other % points.len()] - at;
            at + unit(way) * radius.min(way.magnitude() / 2.0)
        });
        _ = write!(path, "{pen}{:.2} {:.2}", from.x, from.y);
        _ = write!(path, "Q{:.2} {:.2} {:.2} {:.2}", at.x, at.y, to.x, to.y);
    }
    if is_ring && !path.is_empty() { path + "Z" } else { path }
}

/// A regular polygon with one corner at this angle from north, in turns.
pub fn regular(middle: Xy, radius: f32, corners: u8, turned: f32) -> Vec<Xy> {
    let corner = |nth: u8| {
        let (sin, cos) =
            ((f32::from(nth) / f32::from(corners) + turned) * std::f32::consts::TAU).sin_cos();
        middle + xy(sin, -cos) * radius
    };
    (0..corners).map(corner).collect()
}
