//! Universal VTT (`.dd2vtt`, `.uvtt`, `.df2vtt`): a picture with walls, objects and doors.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use geo::{Coord, LineString, Simplify};
use serde::Deserialize;

use crate::engine::{Refusal, ensure, refuse};
use crate::map::geometry::{along, within};
use crate::map::tables::{DOOR, DOORWAY, WALL};
use crate::map::terrain_text::check_segments;
use crate::map::{Feature, Ground, Point, Quantity, Unit};

/// In squares. An object's outline follows every pixel, and can lose this much detail unseen.
const DETAIL: f64 = 0.02;
/// Simplifying a longer outline could take quadratic time, so it is done in parts.
const MAX_RUN: usize = 1000;

#[derive(Deserialize)]
struct File {
    resolution: Resolution,
    line_of_sight: Option<Vec<Vec<Xy>>>,
    objects_line_of_sight: Option<Vec<Vec<Xy>>>,
    portals: Option<Vec<Portal>>,
    image: Option<String>,
}

#[derive(Deserialize)]
struct Resolution {
    /// Where the picture's top left corner lies among the walls' coordinates.
    #[serde(default)]
    map_origin: Xy,
    map_size: Xy,
}

#[derive(Deserialize)]
struct Portal {
    bounds: Vec<Xy>,
    closed: Option<bool>,
}

/// In squares.
#[derive(Clone, Copy, Default, Deserialize)]
struct Xy {
    x: f32,
    y: f32,
}

impl Xy {
    fn exact(self) -> Coord {
        Coord { x: self.x.into(), y: self.y.into() }
    }
}

pub struct Contents {
    pub ground: Ground,
    pub features: Vec<Feature>,
    pub picture: Option<Vec<u8>>,
}

/// A square is an inch, unless `width` is given.
pub fn read(text: &str, width: Option<Quantity>) -> Result<Contents, Refusal> {
    let file: File = serde_json::from_str(text).map_err(|error| {
        Refusal::new(match error.is_eof() {
            true => "That Universal VTT file is cut short. Export it again, and send the whole file.".to_owned(),
            false => format!(
                "That file is not Universal VTT, or is damaged at line {}. Export the map as .dd2vtt, .uvtt or .df2vtt.",
                error.line()
            ),
        })
    })?;
    let (origin, size) = (file.resolution.map_origin.exact(), file.resolution.map_size.exact());
    ensure!(size.x > 0.0 && size.y > 0.0, "That Universal VTT file has no size. Export it again.");
    let width = width.unwrap_or(Quantity::new(size.x, Unit::In));
    let ground =
        Ground::new(width, Quantity::new(width.length.units() * size.y / size.x, width.unit))?;

    let mut features = Vec::new();
    let mut add = |kind: &str, points: &[Xy], detail: f64| {
        let on_map = |it: &Xy| (it.exact() - origin) * (ground.width.exact() / size.x);
        for start in (0..points.len()).step_by(MAX_RUN) {
            let line: LineString =
                points.iter().skip(start).take(MAX_RUN + 1).map(on_map).collect();
            if line.coords().all(|it| it.x.is_finite() && it.y.is_finite()) {
                let runs = clipped(&line.simplify(detail * ground.width.exact() / size.x), &ground);
                let feature = |spots| Feature { kind: kind.to_owned(), name: String::new(), spots };
                features.extend(runs.map(feature));
            }
        }
    };
    file.line_of_sight.iter().flatten().for_each(|wall| add(WALL, wall, 0.0));
    file.objects_line_of_sight.iter().flatten().for_each(|object| add(WALL, object, DETAIL));
    for portal in file.portals.iter().flatten() {
        add(if portal.closed == Some(false) { DOORWAY } else { DOOR }, &portal.bounds, 0.0);
    }
    check_segments(&features)?;

    let encoded = file.image.unwrap_or_default().replace(['\n', '\r', '='], "");
    // Some programs write a `data:` address.
    let Ok(picture) = STANDARD_NO_PAD.decode(encoded.rsplit(',').next().unwrap_or_default()) else {
        refuse!("The picture in that Universal VTT file is damaged. Export it again.")
    };
    Ok(Contents { ground, features, picture: Some(picture).filter(|bytes| !bytes.is_empty()) })
}

/// The parts of a line that are on the map. An export of part of a map keeps the walls of the rest.
fn clipped(line: &LineString, ground: &Ground) -> impl Iterator<Item = Vec<Point>> + use<> {
    let mut runs: Vec<Vec<Point>> = Vec::new();
    for line in line.lines() {
        let inside =
            within(line, [-0.4; 2], [ground.width.exact() + 0.4, ground.depth.exact() + 0.4]);
        let Some((enters, leaves)) = inside else { continue };
        let [from, to] =
            [enters, leaves].map(|share| ground.clamp(Point::near(along(line, share))));
        match runs.last_mut() {
            _ if from == to => {}
            Some(run) if run.last() == Some(&from) => run.push(to),
            _ => runs.push(vec![from, to]),
        }
    }
    runs.into_iter()
}
