//! On a map: the marches that orders call for, and the moves that end a movement phase.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::army::Unit;
use super::duty::{Duty, Goal};
use super::turn::Phase;
use super::{Orders, View};
use crate::battle::map::make_together;
use crate::battle::{Context, System};
use crate::engine::{Actor, Refusal, strong, text};
use crate::map::{self, Length, Move, Point, Resolution, Route};

/// How far a detachment has got with its goal. Only its own player knows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct March {
    pub goal: Goal,
    /// Its route or its objective is prose, and the bot follows only the other.
    pub is_partial: bool,
    /// Those that it has yet to pass. The last stays for good.
    stops: Vec<Point>,
    /// Through the stops, from where it stood at the last step.
    pub way: Route,
    pub end: Option<End>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Arrived,
    MetTheEnemy,
    NoWay,
}

/// A route and an objective as one way, and whether that leaves out prose.
pub fn way_of(map: &map::View, route: &str, objective: &str) -> Option<(String, bool)> {
    let given = [route, objective].into_iter().filter(|it| !it.is_empty());
    let (spots, prose): (Vec<_>, Vec<_>) = given.partition(|it| map.is_spot(it));
    (!spots.is_empty()).then(|| (spots.join(" then "), !prose.is_empty()))
}

impl March {
    /// `None` if the goal is prose.
    fn new(goal: Goal, unit: Unit, map: &map::View) -> Option<Self> {
        let counter = map.counter(unit)?;
        let (stops, is_partial) = match &goal {
            Goal::Ordered { route, objective, .. } => {
                let (way, is_partial) = way_of(map, route, objective)?;
                (map.stops(&way, unit)?, is_partial)
            }
            Goal::RallyPoint(point) => (map.stops(point, unit)?, false),
            Goal::Station(other) | Goal::Join(other) => {
                map.counter(*other).filter(|it| it.profile.id != unit)?;
                (Ok(Vec::new()), false)
            }
        };
        let (end, way) = (stops.is_err().then_some(End::NoWay), Route::standing(counter.at));
        let mut march = Self { goal, is_partial, stops: stops.unwrap_or_default(), way, end };
        march.find_way(counter.at, map);
        Some(march)
    }

    /// Gives how far along the way each stop lies.
    fn find_way(&mut self, from: Point, map: &map::View) -> Vec<Length> {
        let found = map.battlefield().route_by(from, &self.stops);
        self.end = self.end.or(found.is_none().then_some(End::NoWay));
        let (way, lengths) = found.unwrap_or((Route::standing(from), Vec::new()));
        self.way = way;
        lengths
    }

    /// On the code word Continue.
    pub fn resume(&mut self) {
        self.end.take_if(|end| *end == End::MetTheEnemy);
    }
}

/// What the moves came to. No player may know it while the turn waits on the umpire.
#[derive(Clone, Serialize, Deserialize)]
pub struct Progress {
    marches: BTreeMap<Unit, March>,
    moving: BTreeSet<Unit>,
}

/// A march's share of one turn.
struct Stage {
    /// How far along the way each stop lies.
    stops: Vec<Length>,
    is_the_last: bool,
}

impl Orders {
    pub(super) fn all_seeing_view(&self) -> View {
        self.view(&Actor { sees_all: true, ..Actor::default() })
    }

    pub(super) fn rally_point(&self, unit: Unit) -> Option<Point> {
        let march = self.field.marches.get(&unit)?;
        march.stops.last().copied().filter(|_| matches!(march.goal, Goal::RallyPoint(_)))
    }

    /// Sets each of these detachments on its way, if its goal has changed.
    pub(super) fn take_up_marches(&mut self, units: impl IntoIterator<Item = Unit>, cx: &Context) {
        let Some(map) = self.map(cx) else { return };
        let view = self.all_seeing_view();
        for unit in units {
            let is_head = self.carrier(unit).is_none() && !self.states[unit].is_gone();
            let goal = view.goal(unit, &self.states[unit]).filter(|_| is_head);
            if goal.as_ref() != self.field.marches.get(&unit).map(|march| &march.goal) {
                self.field.marches.remove(&unit);
                self.field.stations.remove(&unit);
                let march = goal.and_then(|goal| March::new(goal, unit, &map));
                self.field.marches.extend(march.map(|march| (unit, march)));
            }
        }
    }

    /// As the movement phase ends: every march and every sealed move, at once.
    pub(super) fn make_moves(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        self.take_up_marches(self.army.ids(), cx);
        let Some(map) = self.map(cx).filter(|_| self.phase == Phase::Movement) else {
            return Ok(());
        };
        let before = self.field.marches.clone();
        let (view, field) = (self.all_seeing_view(), map.battlefield());
        let mut moves = BTreeMap::new();
        for mut made in self.field.sealed.take() {
            // Its player may have recorded something since that changes what it may do.
            let is_allowed = self.may_move(&Actor::seated([self.army.seat_of(made.who)]), made.who);
            let Some(counter) = map.counter(made.who).filter(|_| is_allowed.is_ok()) else {
                continue;
            };
            made.route = field.advance(&made.route, map.allowance(&counter.profile));
            moves.insert(made.who, made);
        }
        let mut waiting = Vec::from_iter(self.field.marches.keys().copied().filter(|unit| {
            let duty = view.states.get(unit).map(|state| view.duty(*unit, state));
            !moves.contains_key(unit) && matches!(duty, Some(Duty::Marches { .. }))
        }));
        let mut stages = BTreeMap::new();
        while !waiting.is_empty() {
            // Whoever is followed goes first, unless they follow each other.
            let leads =
                |unit: &Unit| self.followed(*unit, &map).is_none_or(|it| !waiting.contains(&it));
            let unit = waiting.remove(waiting.iter().position(leads).unwrap_or(0));
            if let Some((made, stage)) = self.stage(unit, view.pace(&map, unit), &moves, &map) {
                moves.insert(unit, made);
                stages.extend(stage.map(|stage| (unit, stage)));
            }
        }
        let made = make_together(self, &Vec::from_iter(moves.into_values()), cx)?;
        self.march_on(&made, &stages, &map, cx);
        // One that has arrived or met the enemy has stopped, and so can be given orders.
        let goes_on = |it: &&Move| {
            it.route.points.len() > 1
                && !made.stopped.contains(&it.who)
                && stages.get(&it.who).is_none_or(|stage| !stage.is_the_last)
        };
        let moving = made.moves.iter().filter(goes_on).map(|it| it.who).collect();
        let marches = std::mem::replace(&mut self.field.marches, before);
        self.field.progress = Some(Progress { marches, moving });
        Ok(())
    }

    /// Lets the players know how their units stand after the moves.
    pub(super) fn take_stock(&mut self, cx: &mut Context) {
        if let Some(Progress { marches, moving }) = self.field.progress.take() {
            self.field.marches = marches;
            self.take_up_marches(self.army.ids(), cx);
            self.measure_states(&moving, cx);
        }
    }

    /// The head of the detachment that it keeps station on, or is to join.
    fn followed(&self, unit: Unit, map: &map::View) -> Option<Unit> {
        match self.field.marches.get(&unit)?.goal {
            Goal::Station(other) | Goal::Join(other) => Some(map.counter(other)?.profile.id),
            _ => None,
        }
    }

    /// Its move in this turn, given the moves of those that it may follow.
    fn stage(
        &mut self,
        unit: Unit,
        pace: Length,
        moves: &BTreeMap<Unit, Move>,
        map: &map::View,
    ) -> Option<(Move, Option<Stage>)> {
        let (counter, field) = (map.counter(unit)?, map.battlefield());
        let followed = self.followed(unit, map).and_then(|it| map.counter(it));
        let march = self.field.marches.get_mut(&unit)?;
        let (route, stage) = match followed {
            Some(other) => {
                let to = moves.get(&other.profile.id).map_or(other.at, |it| it.route.end());
                let offset = match march.goal {
                    Goal::Station(_) => Point(counter.at.0 - other.at.0, counter.at.1 - other.at.1),
                    _ => Point(0, 0),
                };
                let offset = *self.field.stations.entry(unit).or_insert(offset);
                let to = Point(to.0 + offset.0, to.1 + offset.1);
                (field.advance(&field.route_by(counter.at, &[to])?.0, pace), None)
            }
            None => {
                let stops = march.find_way(counter.at, map);
                let route = field.advance(&march.way, pace);
                let is_the_last = march.end.is_none()
                    && route.end() == march.way.end()
                    && route.points.len() == march.way.points.len();
                if route.points.len() == 1 && !is_the_last {
                    march.end = Some(End::NoWay);
                }
                (route, Some(Stage { stops, is_the_last }))
            }
        };
        let facing = route.heading().unwrap_or(counter.facing);
        Some((Move::new(unit, route, facing), stage))
    }

    /// Notes how far each march has got. `map` is as the moves found it.
    fn march_on(
        &mut self,
        made: &Resolution,
        stages: &BTreeMap<Unit, Stage>,
        map: &map::View,
        cx: &mut Context,
    ) {
        for (&unit, march) in self.field.marches.iter_mut().filter(|it| it.1.end.is_none()) {
            let route = made.moves.iter().find(|it| it.who == unit).map(|it| &it.route);
            if let Some(stage) = stages.get(&unit) {
                let gone = route.map(Route::length).unwrap_or_default();
                let passed = stage.stops.iter().rev().skip(1).filter(|&&it| it <= gone).count();
                march.stops.drain(..passed);
                march.end = stage.is_the_last.then_some(End::Arrived);
            }
            if made.stopped.contains(&unit) {
                march.end = Some(End::MetTheEnemy);
            }
            let news = match (march.end, route) {
                (Some(End::Arrived), _) => " has arrived.",
                (Some(_), _) => " has met the enemy, and marches no further by itself.",
                (None, Some(route)) => {
                    march.find_way(route.end(), map);
                    continue;
                }
                (None, None) => continue,
            };
            cx.whisper([self.army.seat_of(unit)], text![strong(self.army.name(unit)), news]);
        }
    }
}
