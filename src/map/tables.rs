//! The figures that a game can edit: what each kind of terrain does, and how far each arm moves.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Quantity;
use crate::engine::sheet::{self, Line, Token};
use crate::engine::words::{any_of, fold};
use crate::engine::{ConfigFile, Refusal, config_file, ensure, refuse};

pub const KINDS: ConfigFile = config_file!("map/kinds.txt");
pub const ALLOWANCES: ConfigFile = config_file!("map/allowances.txt");

/// The kinds that the program itself makes or looks for.
pub(super) const WALL: &str = "wall";
pub(super) const DOOR: &str = "door";
pub(super) const DOORWAY: &str = "doorway";
pub const DEPLOY: &str = "deploy";

/// The lines of terrain that are not features.
pub(super) const SETTINGS: [&str; 5] = ["title", "size", "scale", "base", "surface"];

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Arm {
    #[default]
    Foot,
    Horse,
    Guns,
    Vehicle,
    Leader,
}

impl Arm {
    pub const ALL: [Self; 5] = [Self::Foot, Self::Horse, Self::Guns, Self::Vehicle, Self::Leader];

    pub fn name(self) -> &'static str {
        ["foot", "horse", "guns", "vehicle", "leader"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tables {
    pub kinds: BTreeMap<String, Kind>,
    pub allowances: BTreeMap<Arm, Quantity>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kind {
    pub shape: Shape,
    /// Across an area or a track, or along a line, when a feature names one spot.
    pub size: Quantity,
    pub sight: Sight,
    pub cover: Cover,
    pub going: Going,
    /// In percent.
    pub speed: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Round,
    Block,
    /// It has no width.
    Line,
    /// A wide line, which runs on to the edge of the map from a square beside it.
    Track,
    /// A wide line that lies across a track.
    Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sight {
    Clear,
    Blocked,
    /// Sight reaches this far into or out of it, and never through.
    SeenInto(Quantity),
    /// It blocks sight unless one end stands on it.
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cover {
    None,
    Inside,
    Beside,
    /// For one who touches it, from the far side.
    Behind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Going {
    Open,
    Impassable,
    NeedsCrossing,
    /// Its speed replaces that of whatever it lies on.
    Crossing,
    Costs(Quantity),
    /// Whoever moves through opens it, and it blocks no sight after that.
    Opens,
}

impl Kind {
    pub(super) fn alters_going(&self) -> bool {
        self.going != Going::Open || self.speed != 100
    }
}

impl Tables {
    pub fn read(kinds: &str, allowances: &str) -> Result<Self, Refusal> {
        Ok(Self { kinds: read_kinds(kinds)?, allowances: read_allowances(allowances)? })
    }

    #[cfg(test)]
    pub fn built_in() -> Self {
        Self::read(KINDS.built_in, ALLOWANCES.built_in).unwrap()
    }
}

/// Reads a table whose lines are `name, name: value`.
fn read_rows<T: Clone>(
    text: &str,
    example: &str,
    read: impl Fn(&str) -> Result<T, Refusal>,
) -> Result<Vec<(usize, String, T)>, Refusal> {
    let mut rows: Vec<(usize, String, T)> = Vec::new();
    for line in sheet::lines(text).map(|line| line.before("//")) {
        let Some((names, value)) = line.pair() else {
            return Err(line.quoted_fault(format!("write it as “{example}”.")));
        };
        let value = read(value).map_err(|cause| line.fault(cause))?;
        for name in sheet::split(names, &[',']).into_iter().map(fold) {
            if rows.iter().any(|row| row.1 == name) {
                return Err(line.quoted_fault("that name already has a line. Keep one of them."));
            }
            rows.push((line.number, name, value.clone()));
        }
    }
    Ok(rows)
}

/// A table with one length for each of these names, and no other line.
pub fn read_lengths<const N: usize>(
    text: &str,
    names: [&str; N],
) -> Result<[Quantity; N], Refusal> {
    let rows = read_rows(text, "contact: 2 in", str::parse::<Quantity>)?;
    let is_known = |name: &str| names.iter().any(|it| fold(it) == name);
    if let Some((number, name, _)) = rows.iter().find(|row| !is_known(&row.1)) {
        let line = Line { number: *number, text: name };
        return Err(line.quoted_fault(format!("a line starts with {}.", any_of(names))));
    }
    let mut lengths = [Quantity::whole(0, super::Unit::In); N];
    for (name, length) in names.iter().zip(&mut lengths) {
        let Some(row) = rows.iter().find(|row| row.1 == fold(name)) else {
            refuse!("The table needs a line such as “{name}: 2 in”.")
        };
        *length = row.2;
    }
    Ok(lengths)
}

pub fn read_allowances(text: &str) -> Result<BTreeMap<Arm, Quantity>, Refusal> {
    let mut allowances = BTreeMap::new();
    for (number, name, allowance) in read_rows(text, "foot: 6 in", str::parse)? {
        let Some(arm) = Arm::ALL.into_iter().find(|arm| arm.name() == name) else {
            let arms = any_of(Arm::ALL.map(Arm::name));
            return Err(Line { number, text: &name }.quoted_fault(format!("an arm is {arms}.")));
        };
        allowances.insert(arm, allowance);
    }
    if let Some(arm) = Arm::ALL.iter().find(|arm| !allowances.contains_key(arm)) {
        refuse!("There is no allowance for {0}. Add a line such as “{0}: 6 in”.", arm.name());
    }
    Ok(allowances)
}

pub fn read_kinds(text: &str) -> Result<BTreeMap<String, Kind>, Refusal> {
    let rows = read_rows(text, "wood: round 8 in, cover", read_kind)?;
    let kinds: BTreeMap<_, _> = rows.into_iter().map(|(_, name, kind)| (name, kind)).collect();
    if let Some(taken) = SETTINGS.iter().find(|name| kinds.contains_key(**name)) {
        refuse!("A kind cannot be called “{taken}”, which starts another line of terrain.");
    }
    for name in [WALL, DOOR, DOORWAY, DEPLOY] {
        ensure!(kinds.contains_key(name), "Maps need the kind “{name}”. Put its line back.");
    }
    Ok(kinds)
}

fn read_kind(text: &str) -> Result<Kind, Refusal> {
    let tokens = sheet::tokens(text);
    let parts = tokens.split(|token| matches!(token.kind, sheet::Kind::Break(_)));
    let mut parts = parts.filter(|part| !part.is_empty()).map(|part| {
        let words: Vec<&str> = part.iter().map_while(Token::word).collect();
        (words.join(" "), &part[words.len()..])
    });
    let (shape, size) = parts.next().unwrap_or_default();
    let (shape, size) = match (shape.as_str(), Quantity::of(size)) {
        ("round", Some(size)) => (Shape::Round, size),
        ("block", Some(size)) => (Shape::Block, size),
        ("line", Some(size)) => (Shape::Line, size),
        ("track", Some(size)) => (Shape::Track, size),
        ("span", Some(size)) => (Shape::Span, size),
        _ => refuse!("start with round, block, line, track or span, and a size: “round 8 in”."),
    };
    let (mut sight, mut cover, mut going, mut speed) =
        (Sight::Clear, Cover::None, Going::Open, 100);
    for (words, rest) in parts {
        let percent = rest.first().and_then(Token::whole).filter(|it| (10..=400).contains(it));
        match (words.as_str(), Quantity::of(rest), percent, rest.len()) {
            ("blocks sight", .., 0) => sight = Sight::Blocked,
            ("seen into", Some(depth), ..) => sight = Sight::SeenInto(depth),
            ("high", .., 0) => sight = Sight::High,
            ("cover", .., 0) => cover = Cover::Inside,
            ("cover beside", .., 0) => cover = Cover::Beside,
            ("cover behind", .., 0) => cover = Cover::Behind,
            ("impassable", .., 0) => going = Going::Impassable,
            ("needs a crossing", .., 0) => going = Going::NeedsCrossing,
            ("crossing", .., 0) => going = Going::Crossing,
            ("costs", Some(cost), ..) => going = Going::Costs(cost),
            ("opens", .., 0) => going = Going::Opens,
            ("speed", _, Some(percent), 1) => speed = percent as u16,
            _ => refuse!(
                "after its shape a kind can have: blocks sight, seen into 2 in, high, cover, \
                 cover beside, cover behind, speed 50% (10 to 400), costs 2 in, impassable, \
                 needs a crossing, crossing, opens."
            ),
        }
    }
    let needs_an_inside = matches!(sight, Sight::SeenInto(_) | Sight::High)
        || matches!(going, Going::NeedsCrossing | Going::Crossing)
        || cover == Cover::Inside
        || speed != 100;
    ensure!(
        shape != Shape::Line || !needs_an_inside,
        "nobody can be inside a line, which has no width. Make it a track."
    );
    Ok(Kind { shape, size, sight, cover, going, speed })
}
