//! The map as one viewer knows it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::sight::Opened;

use super::{Arm, Battlefield, Facing, Ground, Leeway, Length, Mark, Point, Position, Positions};
use crate::engine::words::single_spaced;
use crate::engine::{Refusal, Seat, Side, ensure, refuse};

const MAX_MARK: usize = 40;
/// For everyone, and again for each side.
const MAX_MARKS: usize = 30;

/// What a counter stands for, as far as the viewer knows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub id: Seat,
    pub name: String,
    pub side: Side,
    pub arm: Arm,
    /// Its superior, who need not have a counter.
    pub parent: Option<Seat>,
    /// How far it may move now, if not as far as its arm does.
    pub allowance: Option<Length>,
    #[serde(default)]
    pub leeway: Leeway,
    /// Those who share its counter, with their names.
    pub carries: Vec<(Seat, String)>,
    /// Losses and states, of a few letters each. The picture has room for two.
    pub badges: Vec<String>,
    pub state: State,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    Present,
    /// It is drawn, but takes no room and is nobody's enemy.
    Fallen,
    /// Where it was last seen.
    Ghost,
}

impl Profile {
    pub fn new(id: Seat, name: impl Into<String>, side: Side, arm: Arm) -> Self {
        let (parent, allowance, leeway, carries, badges, state) = Default::default();
        Self { id, name: name.into(), side, arm, parent, allowance, leeway, carries, badges, state }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counter {
    pub profile: Profile,
    pub at: Point,
    pub facing: Facing,
    pub trail: Vec<Point>,
}

#[derive(Clone, Debug, Serialize)]
pub struct View {
    #[serde(skip)]
    pub(super) field: Arc<Battlefield>,
    pub(super) sides: Vec<String>,
    /// Those who are known, but not on the map.
    pub(super) absent: Vec<Profile>,
    pub(super) counters: Vec<Counter>,
    pub(super) marks: Vec<Mark>,
    pub(super) opened: Opened,
    /// Routes that are ordered but not yet marched, which its picture draws.
    pub plans: Vec<Vec<Point>>,
    /// `None` before the battle, when its picture shows the zones.
    pub turn: Option<u32>,
    newcomers: Vec<Seat>,
    /// Each id's place in `counters`, for those who are carried too.
    places: BTreeMap<Seat, usize>,
}

impl View {
    /// Only those in `known` are in it, and only the marks of everyone and of `own_sides`.
    /// Trails and opened doors are taken as they are, so fog must first take them from `positions`.
    pub fn new(
        field: Arc<Battlefield>,
        positions: &Positions,
        sides: &[String],
        own_sides: &[Side],
        known: impl IntoIterator<Item = Profile>,
    ) -> Self {
        let (mut counters, mut absent, mut places) = (Vec::new(), Vec::new(), BTreeMap::new());
        for profile in known {
            match positions.counters.get(&profile.id).cloned() {
                Some(Position { at, facing, trail }) => {
                    let ids = profile.carries.iter().map(|it| it.0).chain([profile.id]);
                    places.extend(ids.map(|id| (id, counters.len())));
                    counters.push(Counter { profile, at, facing, trail });
                }
                None => absent.push(profile),
            }
        }
        let is_seen = |mark: &&Mark| mark.side.is_none_or(|side| own_sides.contains(&side));
        let marks = positions.marks.iter().filter(is_seen).cloned().collect();
        let (sides, opened) = (sides.to_vec(), positions.opened.clone());
        let newcomers =
            positions.newcomers.iter().copied().filter(|it| places.contains_key(it)).collect();
        let (plans, turn) = Default::default();
        Self { field, sides, absent, counters, marks, opened, plans, turn, newcomers, places }
    }

    /// With nobody on it.
    pub fn empty(field: Arc<Battlefield>) -> Self {
        Self::new(field, &Positions::default(), &[], &[], [])
    }

    pub fn battlefield(&self) -> &Battlefield {
        &self.field
    }

    pub fn ground(&self) -> &Ground {
        self.field.ground()
    }

    pub fn counters(&self) -> &[Counter] {
        &self.counters
    }

    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// Its own counter, or the one that carries it.
    pub fn counter(&self, id: Seat) -> Option<&Counter> {
        self.counters.get(*self.places.get(&id)?)
    }

    /// See [`Positions::newcomers`].
    pub fn is_newcomer(&self, id: Seat) -> bool {
        self.newcomers.contains(&id)
    }

    pub(super) fn profile(&self, id: Seat) -> Result<&Profile, Refusal> {
        let is_it = |it: &&Profile| it.id == id || it.carries.iter().any(|it| it.0 == id);
        let found =
            self.counter(id).map(|it| &it.profile).or_else(|| self.absent.iter().find(is_it));
        found.ok_or_else(|| Refusal::new("That unit is not in this battle. Choose another."))
    }

    pub fn placed(&self, id: Seat) -> Result<&Counter, Refusal> {
        match self.counter(id) {
            Some(counter) => Ok(counter),
            None => refuse!("{} is not on the map. Use /map place first.", self.profile(id)?.name),
        }
    }

    pub fn allowance(&self, profile: &Profile) -> Length {
        profile.allowance.unwrap_or_else(|| self.field.allowance(profile.arm))
    }

    /// Where the bases of all but these are.
    pub(super) fn taken_by_others(&self, than: &[Seat]) -> Vec<Point> {
        let others = self.counters.iter().filter(|it| !than.contains(&it.profile.id));
        others.filter(|it| it.profile.state == State::Present).map(|it| it.at).collect()
    }

    /// A new mark, to add to [`Positions::marks`].
    pub fn mark(&self, at: &str, text: &str, side: Option<Side>) -> Result<Mark, Refusal> {
        let text = single_spaced(&text.replace(char::is_control, " "));
        ensure!(!text.is_empty(), "A mark needs a few words, such as “Smoke”.");
        let length = text.chars().count();
        ensure!(
            length <= MAX_MARK,
            "That mark has {length} characters, and the limit is {MAX_MARK}."
        );
        ensure!(
            self.marks.iter().filter(|mark| mark.side == side).count() < MAX_MARKS,
            "There are {MAX_MARKS} such marks, which is the limit. Use /map unmark first."
        );
        let mark = Mark { at: self.spot(at, None)?, text, side };
        ensure!(!self.marks.contains(&mark), "That mark is already there.");
        Ok(mark)
    }

    /// `Smoke at C4`.
    pub fn label_of(&self, mark: &Mark) -> String {
        let whose = if mark.side.is_some() { ", for one side" } else { "" };
        format!("{} at {}{whose}", mark.text, self.ground().spell(mark.at))
    }
}
