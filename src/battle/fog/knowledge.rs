//! What one observer has seen or been told.
//!
//! A sighting holds no id, so nothing made from it can tell which unit it was, or even whether
//! two sightings were of the same. The staff match them as a real one would, by arm and distance.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::engine::words::capital;
use crate::engine::{EntryId, Side};
use crate::map::{Arm, Battlefield, Facing, Length, Point};

/// Past this many, the oldest are forgotten.
const MOST_GHOSTS: usize = 30;
/// An enemy that turns up further off than this many moves is taken for another.
const MOST_MOVES: u32 = 3;

/// It is stored as JSON, as are its parts, so their fields are a promise.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Knowledge {
    pub enemies: Vec<Sighting>,
    /// Only with `fog: commander`: the other counters of its side.
    pub friends: BTreeMap<EntryId, Friend>,
    pub open_doors: BTreeSet<usize>,
    /// How many numbers it has given out.
    numbered: u32,
}

/// The step orders the looks of one turn. Nobody is shown it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time {
    pub turn: u32,
    pub step: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sighting {
    pub place: Place,
    pub side: Side,
    pub arm: Arm,
    pub size: Option<Size>,
    pub is_fallen: bool,
    pub time: Time,
    pub in_sight: bool,
    /// The commander whose report it came in.
    pub source: Option<EntryId>,
    pub number: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    At(Point, Facing),
    /// In the umpire's words, where there is no map.
    Told(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Size {
    Small,
    Medium,
    Large,
    /// Its strength, to one figure.
    About(u64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Friend {
    pub at: Point,
    pub facing: Facing,
    pub arm: Arm,
    pub carries: Vec<EntryId>,
    pub is_fallen: bool,
    pub time: Time,
    pub in_sight: bool,
}

impl Size {
    /// Of units that have these strengths.
    pub fn of(units: &[Option<u32>]) -> Option<Self> {
        let total: Option<u64> = units.iter().map(|it| it.map(u64::from)).sum();
        Some(match (units.len(), total.filter(|&it| it > 0)) {
            (0, _) => return None,
            (_, Some(total)) => {
                let step = 10_u64.pow(total.ilog10());
                Self::About((total + step / 2) / step * step)
            }
            (1, _) => Self::Small,
            (2..=4, _) => Self::Medium,
            _ => Self::Large,
        })
    }

    pub fn badge(self) -> String {
        match self {
            Self::Small => "small".to_owned(),
            Self::Medium => "medium".to_owned(),
            Self::Large => "large".to_owned(),
            Self::About(strength) => format!("~{strength}"),
        }
    }

    pub fn words(self) -> String {
        match self {
            Self::About(strength) => format!("about {strength} strong"),
            size => format!("a {} force", size.badge()),
        }
    }
}

impl Sighting {
    /// `Foot 3`.
    pub fn name(&self) -> String {
        format!("{} {}", capital(self.arm.name()), self.number)
    }

    /// How far apart the two are, if they could be one unit.
    fn gap_to(&self, other: &Self, field: Option<&Battlefield>) -> Option<Length> {
        if (self.side, self.arm) != (other.side, other.arm) {
            return None;
        }
        let (Place::At(here, _), Place::At(there, _)) = (&self.place, &other.place) else {
            return (self.place == other.place && self.time == other.time).then_some(Length(0));
        };
        let moves = match self.time.turn.abs_diff(other.time.turn) {
            _ if self.time == other.time || self.is_fallen => 0,
            turns => turns.clamp(1, MOST_MOVES),
        };
        // By road, a move is half as long again.
        let reach = i64::from(field?.allowance(self.arm).0) * i64::from(moves) * 3 / 2;
        Some(here.distance(*there)).filter(|gap| i64::from(gap.0) <= reach)
    }
}

impl Knowledge {
    /// Keeps whichever is the later of what it knew and what it learns.
    pub fn learn(&mut self, news: Self, field: Option<&Battlefield>) {
        self.learn_of_enemies(news.enemies, field);
        for (id, friend) in news.friends {
            let is_it = |(&other, known): (&EntryId, &Friend)| {
                (other == id || known.carries.contains(&id)) && known.time >= friend.time
            };
            if !self.friends.iter().any(is_it) {
                self.friends
                    .retain(|it, old| !friend.carries.contains(it) || old.time > friend.time);
                self.friends.values_mut().for_each(|old| old.carries.retain(|&it| it != id));
                self.friends.insert(id, friend);
            }
        }
        self.open_doors.extend(news.open_doors);
    }

    fn learn_of_enemies(&mut self, mut seen: Vec<Sighting>, field: Option<&Battlefield>) {
        // Their order in the enemy's roster must not decide their numbers.
        seen.sort();
        let mut pairs = Vec::new();
        for (old, known) in self.enemies.iter().enumerate() {
            let gaps = seen.iter().map(|it| known.gap_to(it, field)).enumerate();
            let age = |new: usize| seen[new].time.turn.abs_diff(known.time.turn).max(1);
            pairs.extend(gaps.filter_map(|(new, gap)| Some((age(new), gap?, old, new))));
        }
        pairs.sort_unstable();
        let mut seen = Vec::from_iter(seen.into_iter().map(Some));
        let mut matched = BTreeSet::new();
        for (.., old, new) in pairs {
            let Some(sighting) = seen[new].take_if(|_| matched.insert(old)) else { continue };
            let known = &mut self.enemies[old];
            if (sighting.in_sight, sighting.time) > (known.in_sight, known.time) {
                *known = Sighting { number: known.number, ..sighting };
            }
        }
        for sighting in seen.into_iter().flatten() {
            self.numbered += 1;
            self.enemies.push(Sighting { number: self.numbered, ..sighting });
        }
    }

    pub fn lose_sight(&mut self) {
        self.enemies.iter_mut().for_each(|it| it.in_sight = false);
        self.friends.values_mut().for_each(|it| it.in_sight = false);
    }

    pub fn forget_the_oldest(&mut self) {
        let ghosts = self.enemies.iter().filter(|it| !it.in_sight);
        let mut ghosts = Vec::from_iter(ghosts.map(|it| Reverse((it.time.turn, it.number))));
        ghosts.sort_unstable();
        if let Some(&Reverse(first)) = ghosts.get(MOST_GHOSTS) {
            self.enemies.retain(|it| it.in_sight || (it.time.turn, it.number) > first);
        }
    }

    /// What it has learnt since it knew `before`, as `source` would report it.
    pub fn since(&self, before: &Self, source: EntryId) -> Self {
        let mut news = self.clone();
        let old = BTreeMap::from_iter(before.enemies.iter().map(|it| (it.number, it.time)));
        news.enemies.retain(|it| old.get(&it.number) != Some(&it.time));
        news.enemies.iter_mut().for_each(|it| (it.source, it.number) = (Some(source), 0));
        news.friends.retain(|id, it| before.friends.get(id).is_none_or(|old| old.time != it.time));
        news.open_doors.retain(|door| !before.open_doors.contains(door));
        news.lose_sight();
        news
    }

    pub fn is_empty(&self) -> bool {
        self.enemies.is_empty() && self.friends.is_empty() && self.open_doors.is_empty()
    }
}
