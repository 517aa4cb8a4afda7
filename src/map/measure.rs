//! Distance, sight and cover between counters and spots, and the picture's twin in words.

use super::spot::{Spot, What};
use super::tables::Shape;
use super::{Counter, Facing, Ground, Length, Point, State, View};
use crate::engine::words::all_of;
use crate::engine::{Refusal, Seat, Text, strong, text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measurement {
    /// From base to base. A spot has no base.
    pub distance: Length,
    /// What blocks sight.
    pub screen: Option<String>,
    /// What gives the far end cover from the near one.
    pub shelter: Option<String>,
}

impl Measurement {
    pub fn has_sight(&self) -> bool {
        self.screen.is_none()
    }

    pub fn has_cover(&self) -> bool {
        self.shelter.is_some()
    }

    /// `5 in, in sight, cover from a hedge`.
    pub fn show(&self, ground: &Ground) -> String {
        let sight =
            self.screen.as_ref().map_or("in sight".to_owned(), |it| format!("hidden by {it}"));
        let cover =
            self.shelter.as_ref().map_or("no cover".to_owned(), |it| format!("cover from {it}"));
        format!("{}, {sight}, {cover}", ground.show(self.distance))
    }
}

impl View {
    /// From base to base. `None` unless both are on the map.
    pub fn distance(&self, one: Seat, other: Seat) -> Option<Length> {
        Some(self.gap(self.counter(one)?.at, self.counter(other)?.at, 2))
    }

    /// From a counter's base to a point.
    pub fn distance_to(&self, id: Seat, point: Point) -> Option<Length> {
        Some(self.gap(self.counter(id)?.at, point, 1))
    }

    /// `None` unless both are on the map.
    pub fn between(&self, shooter: Seat, target: Seat) -> Option<Measurement> {
        Some(self.measurement(self.counter(shooter)?.at, self.counter(target)?.at, 2))
    }

    /// Between two typed spots. The second may be a step from the first.
    pub fn measure(&self, from: &str, to: &str) -> Result<Measurement, Refusal> {
        let counter =
            |spot: Spot| if let What::Counter(id) = spot.is { self.counter(id) } else { None };
        let from = self.last_spot(from, None)?;
        let facing = counter(from).map_or(Facing::NORTH, |it| it.facing);
        let to = self.last_spot(to, Some((from.at, facing)))?;
        let bases = [from, to].into_iter().filter_map(counter).count();
        Ok(self.measurement(from.at, to.at, bases as u8))
    }

    fn gap(&self, from: Point, to: Point, bases: u8) -> Length {
        let radii = self.ground().base().exact() / 2.0 * f64::from(bases);
        Length::rounded((from.gap(to) - radii).max(0.0))
    }

    pub(super) fn measurement(&self, from: Point, to: Point, bases: u8) -> Measurement {
        let label = |id: usize| self.field.features()[id].label();
        Measurement {
            distance: self.gap(from, to, bases),
            screen: self.field.screen(from, to, &self.opened).map(label),
            shelter: self.field.shelter(from, to).map(label),
        }
    }

    /// Those of other sides who have not fallen.
    pub(super) fn enemies_of(&self, counter: &Counter) -> impl Iterator<Item = &Counter> {
        let side = counter.profile.side;
        self.counters
            .iter()
            .filter(move |it| it.profile.side != side && it.profile.state != State::Fallen)
    }

    /// In sight or not.
    pub fn nearest_enemy(&self, id: Seat) -> Option<&Counter> {
        let counter = self.counter(id)?;
        self.enemies_of(counter).min_by_key(|enemy| counter.at.distance(enemy.at))
    }

    /// `C4 ne, in Bossu Wood`.
    pub fn whereabouts(&self, point: Point) -> String {
        let (index, features) = (self.field.index(), self.field.features());
        let on = index.under(point.exact()).into_iter().next_back().map(|id| {
            let word = match (features[id].kind.as_str(), index.kind(id).shape) {
                ("place" | "ford", _) => "at",
                ("stream", _) => "in",
                ("hill" | "rough" | "boardwalk", _) | (_, Shape::Track | Shape::Span) => "on",
                _ => "in",
            };
            (word, id)
        });
        let near = index.near(point.exact(), self.field.touching()).map(|it| it.0);
        let beside =
            near.min_by_key(|&id| (index.kind(id).shape == Shape::Track, id)).map(|id| ("by", id));
        // A name tells more than a kind.
        let best = on.into_iter().chain(beside).min_by_key(|it| features[it.1].name.is_empty());
        let ground = best.map(|(word, id)| format!(", {word} {}", features[id].label()));
        self.ground().locate(point) + &ground.unwrap_or_default()
    }

    /// The picture in words: a line for each counter, then for each mark.
    pub fn twin(&self) -> Vec<Text> {
        let marks = self.marks.iter().map(|mark| text!["Mark: ", self.label_of(mark)]);
        self.counters.iter().map(|counter| self.line_of(counter)).chain(marks).collect()
    }

    pub(super) fn line_of(&self, counter: &Counter) -> Text {
        let Counter { profile, at, facing, .. } = counter;
        let mut line = text![strong(&profile.name)];
        if !profile.carries.is_empty() {
            line.push(format!(" with {}", all_of(profile.carries.iter().map(|it| &it.1))));
        }
        if !profile.badges.is_empty() {
            line.push(format!(" ({})", profile.badges.join(", ")));
        }
        let place = self.whereabouts(*at);
        line.push(match profile.state {
            State::Present => format!(": {place}, facing {}.", facing.name()),
            State::Fallen => format!(": fallen at {place}."),
            State::Ghost => format!(": last seen at {place}."),
        });
        if let Some(enemy) =
            self.nearest_enemy(profile.id).filter(|_| profile.state == State::Present)
        {
            let is_seen = enemy.profile.state == State::Present
                && self.field.screen(*at, enemy.at, &self.opened).is_none();
            line.push(format!(
                " Nearest enemy: {}, {} {}, {}.",
                enemy.profile.name,
                self.ground().show(self.gap(*at, enemy.at, 2)),
                Facing::between(*at, enemy.at).unwrap_or(*facing).name(),
                if is_seen { "in sight" } else { "out of sight" }
            ));
        }
        line
    }
}
