//! What grows and flows: hills, woods, fields and water. Light comes from the north-west.

use geo::Vector2DOps;

use super::paths::{Xy, circle, line, regular, ring, span, unit, xy};
use super::terrain::{Detail, Figure, Painter, dice};
use crate::map::Surface;
use crate::render::picture::canvas::SOLID;

pub const SHADOW: &str = "#2a241445";
const WATER: &str = "#7db4cf";

pub fn tuft(at: Xy, size: f32) -> String {
    [xy(-0.8, -0.8), xy(0.0, -1.2), xy(0.8, -0.8)]
        .map(|tip| line([at + xy(tip.x / 3.0, 0.0) * size, at + tip * size]))
        .concat()
}

pub fn hill(painter: &mut Painter, figure: &Figure) {
    let [foot, slope, top, contour] = match painter.surface {
        Surface::Grass => ["#cdcb8c", "#d9cf93", "#e6daa3", "#9c8a5290"],
        Surface::Sand => ["#dcb980", "#d6ab70", "#e0bb84", "#96693890"],
        Surface::Snow => ["#e6ebef", "#f2f5f7", "#ffffff", "#8da0b090"],
    };
    let grain = painter.grain;
    let path = figure.path(grain * 3.0);
    for (offset, colour) in [(0.7, "#3a301418"), (0.35, "#3a301420"), (-0.3, "#ffffff40")] {
        painter.canvas.shape(&figure.shifted(xy(offset, offset) * grain).path(grain * 3.0), colour);
    }
    painter.canvas.shape(&path, top);
    if painter.affords(150) {
        // The inner half of a wide stroke follows the outline at one distance, as a contour does.
        painter.canvas.clipped(&path, |canvas| {
            for (inset, colour) in [(2.2, slope), (1.1, foot)] {
                canvas.stroke(&path, contour, inset * grain * 2.0 + 1.0);
                canvas.stroke(&path, colour, inset * grain * 2.0);
            }
        });
    }
    painter.canvas.stroke(&path, contour, 0.6);
}

/// Places `step` apart along a figure's outline or path.
pub fn along(figure: &Figure, step: f32) -> Vec<Detail> {
    let closing = figure.points.first().filter(|_| figure.width.is_none());
    let legs = figure.points.iter().zip(figure.points.iter().skip(1).chain(closing));
    let places = legs.flat_map(|(&from, &to)| {
        let parts = ((to - from).magnitude() / step).round().max(1.0);
        (0..parts as u32).map(move |nth| from + (to - from) * (nth as f32 / parts))
    });
    let last = figure.points.last().copied().filter(|_| closing.is_none());
    let detail = |(nth, at): (u32, Xy)| {
        let [x, y, one, other] = dice([figure.seed, nth, 7]);
        Detail { at: at + xy(x - 0.5, y - 0.5) * step * 0.3, dice: [one, other] }
    };
    (0..).zip(places.chain(last)).map(detail).collect()
}

fn trees(painter: &mut Painter, trees: &[Detail], size: f32) {
    let coat = |share: f32, offset: f32, dice: std::ops::Range<f32>| -> String {
        let own = trees.iter().filter(|tree| dice.contains(&tree.dice[1]));
        let radius = |tree: &Detail| size * (0.8 + tree.dice[0] * 0.45);
        own.map(|it| circle(it.at + xy(offset, offset) * radius(it), radius(it) * share)).collect()
    };
    painter.canvas.shape(&coat(1.0, 0.4, 0.0..1.0), SHADOW);
    painter.canvas.shape(&coat(1.0, 0.0, 0.0..1.0), "#3f6b3c");
    painter.canvas.shape(&coat(0.78, -0.1, 0.0..0.55), "#588a4a");
    painter.canvas.shape(&coat(0.78, -0.1, 0.55..1.0), "#6b9850");
    let light = if painter.surface == Surface::Snow { "#f2f6f7" } else { "#b5cf7a70" };
    painter.canvas.shape(&coat(0.4, -0.28, 0.0..1.0), light);
}

pub fn wood(painter: &mut Painter, figure: &Figure) {
    let grain = painter.grain;
    painter.canvas.shape(&figure.path(grain), "#4c7743");
    let mut all = painter.scatter(Some(&figure.points), 1.15, 0.7);
    let edge = along(figure, grain * 0.95);
    if painter.affords(edge.len()) {
        all.extend(edge);
    }
    trees(painter, &all, grain * 0.62);
}

pub fn hedge(painter: &mut Painter, figure: &Figure) {
    let grain = painter.grain;
    painter.canvas.stroke(&figure.path(0.0), "#3f6b3c", grain * 0.35);
    let bushes = along(figure, grain * 0.5);
    if painter.affords(bushes.len()) {
        trees(painter, &bushes, grain * 0.32);
    }
}

/// Lines `step` apart that run with a figure's first side, and more than cover it.
pub fn stripes(figure: &Figure, step: f32, across: bool) -> String {
    let [first, second, ..] = figure.points[..] else { return String::new() };
    let way = if across { unit(second - first).left() } else { unit(second - first) };
    let extent = |axis: Xy| span(figure.points.iter().map(|it| (*it - first).dot_product(axis)));
    let ((from, to), (near, far)) = (extent(way), extent(way.left()));
    let stripe = |nth: u32| {
        let start = first + way.left() * (near + (nth as f32 + 0.5) * step);
        line([start + way * from, start + way * to])
    };
    (0..((far - near) / step).round() as u32).map(stripe).collect()
}

pub fn crops(painter: &mut Painter, figure: &Figure) {
    let colours = [["#e6cf7f", "#c9a94f"], ["#dcd287", "#b3ad58"], ["#e2c277", "#bf9848"]];
    let ([field, furrow], grain) = (colours[figure.seed as usize % colours.len()], painter.grain);
    let path = figure.path(grain * 0.3);
    painter.canvas.shape(&path, field);
    if painter.affords(100) {
        let furrows = stripes(figure, grain * 0.5, figure.seed % 2 == 1);
        painter.canvas.clipped(&path, |canvas| canvas.stroke(&furrows, furrow, grain * 0.11));
    }
    painter.canvas.stroke(&path, furrow, grain * 0.16);
}

pub fn marsh(painter: &mut Painter, figure: &Figure) {
    let grain = painter.grain;
    painter.canvas.shape(&figure.path(grain * 2.0), "#9fc2a8d0");
    let details = painter.scatter(Some(&figure.points), 1.3, 0.8);
    let pools = details.iter().map(|it| {
        line([-1.0, 1.0].map(|side| it.at + xy(side * (0.3 + it.dice[0] * 0.4), 0.2) * grain))
    });
    painter.canvas.stroke(&pools.collect::<String>(), WATER, grain * 0.26);
    let reeds = details.iter().filter(|it| it.dice[1] < 0.7).map(|it| tuft(it.at, grain * 0.45));
    painter.canvas.stroke(&reeds.collect::<String>(), "#4d7550", grain * 0.1);
}

pub fn rough(painter: &mut Painter, figure: &Figure) {
    let grain = painter.grain;
    painter.canvas.shape(&figure.path(grain * 2.0), "#8a744a40");
    let details = painter.scatter(Some(&figure.points), 1.05, 0.9);
    let (rocks, scrub): (Vec<_>, Vec<_>) = details.into_iter().partition(|it| it.dice[1] < 0.68);
    for (share, offset, colour) in
        [(1.0, 0.3, SHADOW), (1.0, 0.0, "#8d8474"), (0.65, -0.22, "#bfb7a5")]
    {
        let rock = |it: &Detail| {
            let radius = grain * (0.2 + it.dice[0] * 0.33);
            ring(regular(it.at + xy(offset, offset) * radius, radius * share, 5, it.dice[1] * 3.0))
        };
        painter.canvas.shape(&rocks.iter().map(rock).collect::<String>(), colour);
    }
    trees(painter, &scrub, grain * 0.24);
}

pub fn water(painter: &mut Painter, figures: &[&Figure]) {
    let grain = painter.grain;
    for (swell, colour) in [(0.7, "#6f8a5a50"), (0.22, "#4f88a8"), (0.0, WATER)] {
        for figure in figures {
            let path = figure.path(figure.width.map_or(grain * 2.0, |width| width + grain));
            painter.canvas.stroke(&path, colour, figure.width.unwrap_or(0.01) + swell * grain);
            if figure.width.is_none() {
                painter.canvas.shape(&path, colour);
            }
        }
    }
    for figure in figures {
        if let Some(width) = figure.width {
            painter.canvas.stroke(&figure.path(width + grain), "#9ccbe0", width * 0.45);
        } else {
            let ripples = painter.scatter(Some(&figure.points), 2.0, 0.8).into_iter();
            let ripples = ripples.map(|it| line([-0.3, 0.3].map(|x| it.at + xy(x, 0.0) * grain)));
            painter.canvas.stroke(&ripples.collect::<String>(), "#c4e2ee", grain * 0.12);
        }
    }
}

pub fn ford(painter: &mut Painter, figure: &Figure) {
    let (path, width) = (figure.path(0.0), figure.width.unwrap_or_default());
    painter.canvas.dashes(&path, "#e6dfc0b0", width, SOLID);
    painter.canvas.dashes(&path, "#8d8474", width * 0.22, [0.0, width * 0.34]);
}
