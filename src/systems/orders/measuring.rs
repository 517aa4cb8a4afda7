//! On a map: the states and distances that are measured, and not asked.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::army::Unit;
use super::duty::{Duty, Goal};
use super::movement::Fact;
use super::rally::Rally;
use super::unit::{Morale, Motion};
use super::{Orders, View};
use crate::battle::{Context, System};
use crate::engine::{Refusal, ensure, refuse, strong, text};
use crate::map::{self, Length, Point, Quantity};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measured {
    Motion,
    Leader,
    Position,
}

impl Fact {
    pub fn measured(self) -> Option<Measured> {
        match self {
            Fact::Motion(Motion::Moving | Motion::Still) => Some(Measured::Motion),
            Fact::LedBy(_) => Some(Measured::Leader),
            Fact::InPosition => Some(Measured::Position),
            _ => None,
        }
    }
}

impl View {
    /// Such a fact is not offered, though it can be typed. `None` is “led in person”.
    pub fn measures(&self, fact: Option<Fact>) -> bool {
        let has_a_point = |unit: &Unit| {
            self.marches.get(unit).is_some_and(|it| matches!(it.goal, Goal::RallyPoint(_)))
        };
        let mut falling_back =
            self.duties().filter(|it| self.states[&it.0].morale == Morale::FallingBack);
        self.map.is_some()
            && match fact {
                Some(Fact::Morale(Morale::AtRallyPoint)) => {
                    falling_back.all(|it| has_a_point(&it.0))
                }
                fact => fact.is_none_or(|fact| fact.measured().is_some()),
            }
    }

    /// Where it will stand after this phase's moves, as far as the viewer knows.
    fn expected(&self, map: &map::View, unit: Unit) -> Option<Point> {
        let counter = map.counter(unit)?;
        let head = counter.profile.id;
        let marches = |state| matches!(self.duty(head, state), Duty::Marches { .. });
        let march = self.marches.get(&head).filter(|it| {
            it.way.start() == counter.at && self.states.get(&head).is_some_and(marches)
        });
        let marched =
            march.map(|it| map.battlefield().advance(&it.way, self.pace(map, head)).end());
        Some(self.sealed_move(head).map(|it| it.route.end()).or(marched).unwrap_or(counter.at))
    }

    /// How far apart the two will be. `None` without a map, or if either is not on the viewer's.
    pub fn rally_gap(&self, leader: Unit, unit: Unit) -> Option<Length> {
        let map = self.map.as_ref()?;
        let gap = self.expected(map, leader)?.distance(self.expected(map, unit)?);
        Some(Length((gap.0 - map.ground().base().0).max(0)))
    }

    pub fn may_reach(&self, leader: Unit, unit: Unit) -> Result<(), Refusal> {
        let (Some(map), most) = (&self.map, self.tables.distances.rally) else { return Ok(()) };
        let Some(gap) = self.rally_gap(leader, unit) else {
            refuse!("{} is not on your map.", self.name(unit))
        };
        ensure!(
            gap <= map.ground().length(most),
            "{} will be {} from {}, and must be within {most}. Move nearer first, or add near:True.",
            self.name(leader),
            map.ground().show(gap),
            self.name(unit)
        );
        Ok(())
    }

    /// Why a unit of the viewer's cannot be told to rejoin.
    pub fn not_in_position(&self, unit: Unit) -> Refusal {
        let remedy = match &self.map {
            Some(_) => {
                format!("It must end a move within {} of its parent.", self.tables.distances.rejoin)
            }
            None => "Record that first, once it is.".to_owned(),
        };
        Refusal(format!("{} is not in position to rejoin. {remedy}", self.name(unit)))
    }
}

impl Orders {
    /// After the moves, and at the start. `moving` has the heads of detachments.
    pub(super) fn measure_states(&mut self, moving: &BTreeSet<Unit>, cx: &mut Context) {
        let Some(map) = self.map(cx) else { return };
        let (distances, leaders) = (self.tables.distances, self.leaders_in_person(&map));
        let within = |gap: Option<Length>, most: Quantity| {
            gap.is_some_and(|it| it <= map.ground().length(most))
        };
        for unit in self.army.ids() {
            let Some(counter) = map.counter(unit).filter(|_| !self.states[unit].is_gone()) else {
                continue;
            };
            let (head, state) = (counter.profile.id, &self.states[unit]);
            let motion = match state.motion {
                _ if !moving.contains(&head) => Motion::Still,
                Motion::Dismounted => Motion::Dismounted,
                _ => Motion::Moving,
            };
            let leader = leaders.iter().find(|it| it.1 == head && self.army.commands(it.0, unit));
            let led_by = leader.map(|it| it.0);
            let parent = self.army[unit].superior.filter(|&parent| state.with != Some(parent));
            let in_position =
                within(parent.and_then(|it| map.distance(unit, it)), distances.rejoin);
            let to_rally_point = self.rally_point(head).and_then(|it| map.distance_to(unit, it));

            let mut differ = Vec::new();
            let is_recorded = |what| self.field.overruled.contains(&(unit, what));
            let (name, seat) = (self.army.name(unit), self.army.seat_of(unit));
            let state = &mut self.states[unit];
            if !is_recorded(Measured::Motion) {
                state.motion = motion;
            } else if state.motion != motion {
                differ.push(motion.name().to_owned());
            }
            if !is_recorded(Measured::Leader) {
                state.led_by = led_by;
            } else if state.led_by != led_by {
                let led = led_by.map(|officer| format!("led by {}", self.army.name(officer)));
                differ.push(led.unwrap_or("not led in person".to_owned()));
            }
            if !is_recorded(Measured::Position) {
                state.in_position = in_position;
            } else if state.in_position && !in_position {
                differ.push("out of position".to_owned());
            }
            if head == unit && !differ.is_empty() {
                let measured = format!("The map has {name} {}.", differ.join(" and "));
                cx.whisper([seat], format!("{measured} What you recorded stands."));
            }
            if state.morale == Morale::FallingBack && within(to_rally_point, distances.rally_point)
            {
                state.morale = Morale::AtRallyPoint;
                if head == unit {
                    cx.whisper([seat], text![strong(name), " is at its rally point."]);
                }
            }
        }
        self.army.ids().for_each(|unit| self.rejoin_if_in_position(unit, cx));
    }

    /// Each officer with the nearest detachment of their command that is near enough, the nearest first.
    fn leaders_in_person(&self, map: &map::View) -> Vec<(Unit, Unit)> {
        let most = map.ground().length(self.tables.distances.led_in_person);
        let is_there = |unit: &Unit| !self.states[*unit].is_gone();
        let officers =
            self.army.commanders().filter(|it| is_there(it) && !self.states[*it].commander_lost);
        let mut pairs = Vec::from_iter(officers.filter_map(|officer| {
            let own = map.counter(officer)?.profile.id;
            let is_head = |it: &Unit| is_there(it) && *it != own && self.carrier(*it).is_none();
            let heads = self.army.under(officer).filter(is_head);
            let (gap, head) =
                heads.filter_map(|it| Some((map.distance(officer, it)?, it))).min()?;
            (gap <= most).then_some((gap, officer, head))
        }));
        pairs.sort_unstable();
        pairs.into_iter().map(|(_, officer, head)| (officer, head)).collect()
    }

    /// After the moves. Tells the leader's player what was measured.
    pub(super) fn is_in_reach(&self, rally: Rally, cx: &mut Context) -> bool {
        let (Some(leader), Some(map)) = (rally.leader, self.map(cx)) else { return true };
        let Some(gap) = map.distance(leader, rally.unit) else { return true };
        let is_near = gap <= map.ground().length(self.tables.distances.rally);
        let (name, unit) = (self.army.name(leader), self.army.name(rally.unit));
        // Its leader may not know where a unit that is too far off has gone.
        let news = match (is_near, rally.near) {
            (true, _) => format!("{name} is {} from {unit}.", map.ground().show(gap)),
            (false, true) => {
                format!("The map has {name} too far from {unit}. What you said stands.")
            }
            (false, false) => format!("{name} has ended too far from {unit} to rally it."),
        };
        cx.whisper([self.army.seat_of(leader)], news);
        is_near || rally.near
    }
}
