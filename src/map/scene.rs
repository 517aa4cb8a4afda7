//! What a map's picture shows. Drawing it is `render`'s business.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::sight::Opened;
use super::{Counter, Destination, Facing, Ground, Length, Mark, Point, View, bounds};
use crate::engine::{Picture, Seat, picture};

/// Lines of the text twin that go with a picture. More would not fit its alt text.
const DESCRIBED: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scene {
    pub window: Window,
    /// Printed after the map's title: `Turn 3`.
    pub caption: String,
    pub sides: Vec<String>,
    pub counters: Vec<Counter>,
    pub marks: Vec<Mark>,
    pub opened: Opened,
    /// Routes that are ordered but not yet marched.
    pub plans: Vec<Vec<Point>>,
    pub choice: Option<MoveChoice>,
    /// Whether to outline the `deploy` zones.
    pub zones: bool,
}

/// A move being chosen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveChoice {
    pub who: Seat,
    pub allowance: Length,
    pub routes: Vec<(char, Vec<Point>)>,
}

/// The part of the map in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Window {
    pub top_left: Point,
    pub bottom_right: Point,
}

impl Window {
    pub const MAX_ZOOM: u8 = 6;

    pub fn whole(ground: &Ground) -> Self {
        Self { top_left: Point(0, 0), bottom_right: Point(ground.width.0, ground.depth.0) }
    }

    /// Zoom 1 is the whole map, and 3 is a third of it across.
    pub fn around(ground: &Ground, middle: Point, zoom: u8) -> Self {
        let longer = ground.width.max(ground.depth).0;
        Self::of_side(ground, middle, longer / i32::from(zoom.clamp(1, Self::MAX_ZOOM)))
    }

    /// Windows lie on half squares, so that they recur and their terrain is drawn once.
    fn of_side(ground: &Ground, middle: Point, side: i32) -> Self {
        let step = ground.square.0 / 2;
        let side = (side + step - 1) / step * step;
        let span = |middle: i32, whole: Length| {
            let from =
                ((middle - side / 2 + step / 2) / step * step).clamp(0, (whole.0 - side).max(0));
            (from, (from + side).min(whole.0))
        };
        let ((left, right), (top, bottom)) =
            (span(middle.0, ground.width), span(middle.1, ground.depth));
        Self { top_left: Point(left, top), bottom_right: Point(right, bottom) }
    }

    pub fn middle(self) -> Point {
        let Self { top_left: Point(left, top), bottom_right: Point(right, bottom) } = self;
        Point((left + right) / 2, (top + bottom) / 2)
    }

    /// The middle of the window that lies half a window this way.
    pub fn pan(self, ground: &Ground, way: Facing) -> Point {
        let side =
            (self.bottom_right.0 - self.top_left.0).max(self.bottom_right.1 - self.top_left.1);
        ground.clamp(self.middle().step(way, Length(side / 2)))
    }

    pub fn contains(self, Point(x, y): Point) -> bool {
        (self.top_left.0..=self.bottom_right.0).contains(&x)
            && (self.top_left.1..=self.bottom_right.1).contains(&y)
    }
}

impl Scene {
    /// With its counters numbered by their places in it. A picture's file is named by a hash of its
    /// scene, and an id counts the entries before it, those of a hidden army too.
    fn renumbered(mut self) -> Self {
        let places = BTreeMap::from_iter(self.counters.iter().map(|it| it.profile.id).zip(0..));
        let place = |id: Seat| Seat(places.get(&id).copied().unwrap_or(places.len()));
        for Counter { profile, .. } in &mut self.counters {
            (profile.id, profile.parent) = (place(profile.id), profile.parent.map(place));
            profile.carries.clear();
        }
        self.choice.iter_mut().for_each(|choice| choice.who = place(choice.who));
        self
    }
}

impl View {
    pub fn scene(&self, window: Window) -> Scene {
        Scene {
            window,
            caption: self.turn.map(|turn| format!("Turn {turn}")).unwrap_or_default(),
            sides: self.sides.clone(),
            counters: self.counters.clone(),
            marks: self.marks.clone(),
            opened: self.opened.clone(),
            plans: self.plans.clone(),
            choice: None,
            zones: self.turn.is_none(),
        }
    }

    /// Closes in on a counter, with its reach and its [`destinations`](Self::destinations).
    pub fn choice_scene(&self, who: Seat, allowance: Length, offered: &[Destination]) -> Scene {
        let ground = self.ground();
        let Some(counter) = self.counter(who) else { return self.scene(Window::whole(ground)) };
        let routes: Vec<_> =
            offered.iter().map(|it| (it.letter, it.made.route.points.clone())).collect();
        let points = routes.iter().flat_map(|it| it.1.iter().copied()).chain([counter.at]);
        let (top_left, bottom_right) = bounds(&Vec::from_iter(points));
        let side = (bottom_right.0 - top_left.0).max(bottom_right.1 - top_left.1);
        // The margin has room for the letters, and for the window to be moved on to half squares.
        let side = (side + side / 6 + ground.square.0 / 2).max(ground.square.0 * 2);
        let window = Window::of_side(ground, Window { top_left, bottom_right }.middle(), side);
        Scene {
            choice: Some(MoveChoice { who: counter.profile.id, allowance, routes }),
            ..self.scene(window)
        }
    }

    /// The whole map.
    pub fn overview(&self) -> Picture {
        self.picture(&self.scene(Window::whole(self.ground())))
    }

    /// A scene as a message holds it.
    pub fn picture(&self, scene: &Scene) -> Picture {
        let (ground, Window { top_left, bottom_right }) = (self.ground(), scene.window);
        let title =
            if self.field.title().is_empty() { "the battlefield" } else { self.field.title() };
        let extent = match scene.window == Window::whole(ground) {
            true => ground.size(),
            false => format!("from {} to {}", ground.locate(top_left), ground.locate(bottom_right)),
        };
        let routes = scene.choice.iter().flat_map(|choice| &choice.routes);
        let letters = routes.filter_map(|(letter, points)| {
            Some(format!("{letter} is {}.", ground.locate(*points.last()?)))
        });
        let shown = scene.counters.iter().filter(|counter| scene.window.contains(counter.at));
        let lines = shown.enumerate().map(|(nth, counter)| match nth < DESCRIBED {
            true => self.line_of(counter).to_string(),
            false => format!("{}.", counter.profile.name),
        });
        Picture::Map(picture::Map {
            battlefield: self.field.saved(),
            backdrop: self.field.backdrop().map(|backdrop| backdrop.key.clone()),
            scene: serde_json::to_string(&scene.clone().renumbered()).unwrap_or_default(),
            sentences: [format!("A map of {title}, {extent}.")]
                .into_iter()
                .chain(letters)
                .chain(lines)
                .collect(),
        })
    }
}
