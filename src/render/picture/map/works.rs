//! What people have built: roads, bridges, walls and houses.

use geo::Vector2DOps;

use super::paths::{Xy, circle, line, regular, ring, unit, xy};
use super::scenery::{SHADOW, stripes};
use super::terrain::{Figure, Painter};
use crate::map::Surface;
use crate::render::picture::canvas::SOLID;

const TIMBER: &str = "#5a3f28";
/// A roof's lit slope and its shaded one.
const TILES: [[&str; 2]; 3] =
    [["#cf7f5c", "#a4573c"], ["#c4704f", "#964a34"], ["#9aa0a6", "#6e757d"]];
const SHINGLES: [[&str; 2]; 4] = [
    ["#b98759", "#8a5f3b"],
    ["#b8664b", "#8a4634"],
    ["#a39a8a", "#766e61"],
    ["#8fa096", "#64766d"],
];

pub fn roads(painter: &mut Painter, figures: &[&Figure]) {
    let [verge, dirt, rut] = match painter.surface {
        Surface::Sand => ["#c7a46c", "#f0dfb6", "#cbae7a80"],
        _ => ["#a08c5c", "#f0e4bf", "#cbb88880"],
    };
    let grain = painter.grain;
    let paths: Vec<_> =
        figures.iter().map(|it| it.width.unwrap_or_default()).zip(figures).collect();
    for (narrower, colour) in [(0.0, verge), (0.26, dirt)] {
        for (width, figure) in &paths {
            let coat = (width - narrower * grain).max(width / 2.0);
            painter.canvas.stroke(&figure.path(*width), colour, coat);
        }
    }
    // Only a wide road has room for wheel ruts.
    for (width, figure) in paths.iter().filter(|it| it.0 > grain * 4.0) {
        let across =
            if let [from, to, ..] = figure.points[..] { unit(to - from).left() } else { continue };
        for (offset, dash) in [(-0.3, 9.0), (-0.14, 13.0), (0.12, 7.0), (0.28, 11.0)] {
            let path = figure.shifted(across * offset * *width).path(*width);
            painter.canvas.dashes(&path, rut, grain * 0.22, [grain * dash, grain * 1.5]);
        }
    }
}

pub fn railway(painter: &mut Painter, figure: &Figure) {
    let width = figure.width.unwrap_or_default();
    let path = figure.path(width * 4.0);
    painter.canvas.stroke(&path, "#b9ab90", width);
    painter.canvas.dashes(&path, "#4a4642", width * 0.55, SOLID);
    painter.canvas.dashes(&path, "#b9ab90", width * 0.38, SOLID);
    painter.canvas.dashes(&path, "#6b4e32b0", width * 0.85, [width * 0.13, width * 0.27]);
}

pub fn bridge(painter: &mut Painter, figure: &Figure) {
    let (path, width, grain) = (figure.path(0.0), figure.width.unwrap_or_default(), painter.grain);
    painter.canvas.dashes(&figure.shifted(xy(0.3, 0.3) * grain).path(0.0), SHADOW, width, SOLID);
    painter.canvas.dashes(&path, "#5f584c", width, SOLID);
    painter.canvas.dashes(&path, "#ddd2b4", width * 0.7, SOLID);
    painter.canvas.dashes(&path, "#b3a684", width * 0.7, [grain * 0.08, grain * 0.4]);
}

pub fn boardwalk(painter: &mut Painter, figure: &Figure) {
    let (path, grain) = (figure.path(0.0), painter.grain);
    painter.canvas.shape(&path, "#cfa672");
    if let [first, second, third, ..] = figure.points[..]
        && painter.affords(100)
    {
        let across = (second - first).magnitude() > (third - second).magnitude();
        let planks = stripes(figure, grain * 0.7, across);
        painter.canvas.clipped(&path, |canvas| canvas.stroke(&planks, "#a47c4c", grain * 0.09));
    }
    painter.canvas.stroke(&path, "#8a6438", grain * 0.12);
}

pub fn fence(painter: &mut Painter, figure: &Figure) {
    let (path, grain) = (figure.path(0.0), painter.grain);
    painter.canvas.stroke(&figure.shifted(xy(0.2, 0.2) * grain).path(0.0), SHADOW, grain * 0.22);
    painter.canvas.stroke(&path, "#84603a", grain * 0.24);
    painter.canvas.dashes(&path, TIMBER, grain * 0.48, [0.0, grain * 1.5]);
}

pub fn wall(painter: &mut Painter, figure: &Figure) {
    let (path, grain) = (figure.path(0.0), painter.grain);
    painter.canvas.stroke(&figure.shifted(xy(0.25, 0.25) * grain).path(0.0), SHADOW, grain * 0.55);
    painter.canvas.stroke(&path, "#4f4a42", grain * 0.55);
    painter.canvas.dashes(&path, "#c2bbab", grain * 0.32, [grain * 0.7, grain * 0.1]);
}

/// Four corners, starting with a long side.
fn lengthwise(points: &[Xy]) -> Option<[Xy; 4]> {
    let &[a, b, c, d] = points else { return None };
    Some(if (b - a).magnitude() >= (c - b).magnitude() { [a, b, c, d] } else { [b, c, d, a] })
}

fn roof(painter: &mut Painter, points: &[Xy], seed: u32, height: f32) {
    let roofs: &[[&str; 2]] = if painter.surface == Surface::Sand { &SHINGLES } else { &TILES };
    let ([lit, shaded], grain) = (roofs[seed as usize % roofs.len()], painter.grain);
    let outline = ring(points.iter().copied());
    for reach in [1.0, 0.5] {
        let shadow = ring(points.iter().map(|it| *it + xy(1.0, 1.0) * height * reach));
        painter.canvas.shape(&shadow, "#2a24142c");
    }
    painter.canvas.shape(&outline, lit);
    if let Some([a, b, c, d]) = lengthwise(points) {
        let ridge = [(a + d) / 2.0, (b + c) / 2.0];
        let eaves = if (a + b - c - d).dot_product(xy(1.0, 1.0)) > 0.0 { [b, a] } else { [c, d] };
        painter.canvas.shape(&ring(ridge.into_iter().chain(eaves)), shaded);
        let rafters = ((b - a).magnitude() / (grain * 0.6)) as usize;
        if rafters > 4 && painter.affords(rafters) {
            let shares = (1..rafters).map(|nth| nth as f32 / rafters as f32);
            let seams: String =
                shares.map(|it| line([a + (b - a) * it, d + (c - d) * it])).collect();
            painter.canvas.stroke(&seams, "#2a1a1030", grain * 0.08);
            painter.canvas.stroke(&line(ridge), "#3b2a1ea0", grain * 0.2);
        }
    }
    painter.canvas.stroke(&outline, "#3b2a1e", (height * 0.25).max(0.4));
}

pub fn building(painter: &mut Painter, figure: &Figure) {
    roof(painter, &figure.points, figure.seed, painter.grain * 0.7);
}

pub fn town(painter: &mut Painter, figure: &Figure) {
    let grain = painter.grain;
    let path = figure.path(grain);
    painter.canvas.shape(&path, "#d8c9a4");
    painter.canvas.dashes(&path, "#8d7a52", grain * 0.12, [grain * 0.4, grain * 0.25]);
    for house in painter.scatter(Some(&figure.points), 1.75, 0.22) {
        let skew = house.dice[1] * 0.2;
        let way = unit(if house.dice[0] < 0.5 { xy(1.0, skew) } else { xy(skew, 1.0) });
        let (long, short) = (way * grain * (0.55 + skew), way.left() * grain * 0.44);
        let corners =
            [-long - short, long - short, long + short, short - long].map(|it| house.at + it);
        roof(painter, &corners, (house.dice[1] * 100.0) as u32, grain * 0.25);
    }
}

pub fn wagon(painter: &mut Painter, figure: &Figure) {
    let Some([a, b, c, d]) = lengthwise(&figure.points) else { return building(painter, figure) };
    let (ahead, side, middle) = ((b - a) / 2.0, (d - a) / 2.0, (a + c) / 2.0);
    let at = |x: f32, y: f32| middle + ahead * x + side * y;
    let body = |long: f32, wide: f32| {
        ring([at(-long, -wide), at(long, -wide), at(long, wide), at(-long, wide)])
    };
    let (canvas, thick) = (&mut *painter.canvas, side.magnitude());
    canvas.shape(&figure.shifted(xy(0.4, 0.4) * thick).path(thick / 2.0), SHADOW);
    let wheels = [(-0.85, -0.25), (0.3, 0.8)]
        .map(|(from, to)| [-0.95, 0.95].map(|y| line([at(from, y), at(to, y)])).concat());
    canvas.stroke(&wheels.concat(), "#33251a", thick * 0.22);
    canvas.shape(&body(1.0, 0.72), TIMBER);
    canvas.shape(&body(0.8, 0.74), "#f7f1e1");
    let hoops = [-0.4, 0.0, 0.4].map(|x| line([at(x, -0.7), at(x, 0.7)]));
    canvas.stroke(&hoops.concat(), "#bdb297", thick * 0.1);
    canvas.stroke(&body(0.8, 0.74), TIMBER, thick * 0.09);
}

pub fn barrels(painter: &mut Painter, figure: &Figure) {
    let middle =
        figure.points.iter().fold(Xy::zero(), |sum, it| sum + *it) / figure.points.len() as f32;
    let radius = figure.points.iter().map(|it| (*it - middle).magnitude()).fold(0.0, f32::max);
    let barrels = regular(middle, radius * 0.58, 3, figure.seed as f32 * 0.13);
    for (share, offset, colour) in
        [(0.52, 0.2, SHADOW), (0.52, 0.0, "#3f2c1c"), (0.41, 0.0, "#b07e48"), (0.2, 0.0, "#8d6136")]
    {
        let coat =
            barrels.iter().map(|at| circle(*at + xy(offset, offset) * radius, radius * share));
        painter.canvas.shape(&coat.collect::<String>(), colour);
    }
}
