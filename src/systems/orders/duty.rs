//! On a map: what its orders let a detachment do in a movement phase. All of it is ours.

use serde::{Deserialize, Serialize};

use super::army::Unit;
use super::march::{End, March};
use super::order::{Detail, Docket};
use super::turn::Phase;
use super::unit::{Morale, State};
use super::{Action, Orders, View};
use crate::battle::map::contact_lines;
use crate::battle::{Context, System};
use crate::engine::words::{count, fold, some_of};
use crate::engine::{Ask, Choice, DialogueStop, Refusal, Text, ensure, refuse};
use crate::map::{self, Length, Move, Quantity, Route};

/// Where its orders send it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// `by` makes a second order of `200 north` a new goal, though its words are the same.
    Ordered {
        route: String,
        objective: String,
        by: Option<Docket>,
    },
    RallyPoint(String),
    Station(Unit),
    Join(Unit),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Duty {
    /// With the reason, as it follows the unit's name: `is halted`.
    Stays(String),
    ByHand,
    /// With discretion its player may move it by hand instead.
    Marches {
        has_discretion: bool,
    },
}

/// `half`, or a length, in a turn. `None` for any other words.
pub fn read_speed(typed: &str, allowance: Length, map: &map::Ground) -> Option<Length> {
    match fold(typed).as_str() {
        "" | "full" => Some(allowance),
        "half" => Some(Length(allowance.0 / 2)),
        _ => Some(map.length(typed.parse::<Quantity>().ok()?).min(allowance)),
    }
}

fn is_plain_speed(typed: &str) -> bool {
    ["", "full", "half"].contains(&&*fold(typed)) || typed.parse::<Quantity>().is_ok()
}

impl View {
    pub fn goal(&self, unit: Unit, state: &State) -> Option<Goal> {
        let mut standing = self.standing(state);
        let movement = standing.fields.movement;
        match (state.morale, state.with, movement.station) {
            (Morale::Routing, ..) => None,
            (Morale::FallingBack | Morale::AtRallyPoint, ..) => {
                standing.fields.details.remove(&Detail::RallyPoint).map(Goal::RallyPoint)
            }
            (_, Some(host), _) => Some(Goal::Join(host)),
            _ if state.heading_back => self.army[unit].superior.map(Goal::Join),
            (.., Some(station)) => Some(Goal::Station(station)),
            _ => Some(Goal::Ordered {
                route: movement.route,
                objective: movement.objective,
                by: standing.sent_by,
            }),
        }
    }

    /// For the head of a detachment that the viewer may know.
    pub fn duty(&self, unit: Unit, state: &State) -> Duty {
        let (standing, march) = (self.standing(state), self.marches.get(&unit));
        let (fields, end) = (&standing.fields, march.map(|march| march.end));
        let stays = |why: &str| Duty::Stays(why.to_owned());
        // Words that only its player can judge.
        let has_discretion = !fields.movement.condition.is_empty()
            || !is_plain_speed(&fields.movement.speed)
            || march.is_some_and(|march| march.is_partial)
            || standing.has_later_prose
            || state.rejoining;
        let has_orders = fields.has_prose() || fields.map.is_some() || has_discretion;
        match (end, fields.movement.start) {
            _ if state.is_gone() => Duty::Stays(format!("is {}", state.presence.name())),
            (Some(None), _) if state.morale == Morale::FallingBack => {
                Duty::Marches { has_discretion: true }
            }
            _ if state.is_shaken() => Duty::ByHand,
            _ if standing.halted => stays("is halted"),
            _ if standing.word.is_some() => Duty::ByHand,
            (_, Some(start)) if start > self.next_move() => {
                Duty::Stays(format!("sets off in turn {start}"))
            }
            (Some(None), _) => Duty::Marches { has_discretion },
            (Some(Some(End::Arrived)), _) if !has_orders => stays("has arrived"),
            (Some(Some(_)), _) => Duty::ByHand,
            _ if has_orders || !fields.movement.is_empty() => Duty::ByHand,
            _ if self.army[unit].superior.is_none() => Duty::ByHand,
            _ => stays("has no orders to move"),
        }
    }

    /// The turn of this movement phase, or of the coming one.
    pub fn next_move(&self) -> u32 {
        self.turn + u32::from(self.phase != Phase::Movement)
    }

    /// How far the bot marches it in a turn.
    pub fn pace(&self, map: &map::View, unit: Unit) -> Length {
        let allowance = map.counter(unit).map(|it| map.allowance(&it.profile)).unwrap_or_default();
        let steady = self.states.get(&unit).filter(|state| !state.is_shaken());
        let speed = steady.map(|state| self.standing(state).fields.movement.speed);
        speed.and_then(|it| read_speed(&it, allowance, map.ground())).unwrap_or(allowance)
    }

    /// The viewer's units that have a counter of their own, with what each is to do.
    pub fn duties(&self) -> impl Iterator<Item = (Unit, Duty)> {
        let heads = self.states.iter().filter(|(unit, _)| self.heads_a_counter(**unit));
        heads.map(|(&unit, state)| (unit, self.duty(unit, state)))
    }

    fn heads_a_counter(&self, unit: Unit) -> bool {
        let counter = self.map.as_ref().and_then(|map| map.counter(unit));
        counter.is_some_and(|it| it.profile.id == unit)
    }

    pub fn sealed_move(&self, unit: Unit) -> Option<&Move> {
        self.moves.iter().find(|made| made.who == unit)
    }

    /// What the viewer is to do in a movement phase on a map.
    pub fn prompt_to_move(&self) -> Option<String> {
        self.map.as_ref().filter(|_| self.phase == Phase::Movement && self.is_awaited())?;
        let free =
            self.duties().filter(|it| it.1 == Duty::ByHand && self.sealed_move(it.0).is_none());
        Some(match some_of(free.map(|it| self.name(it.0)), 3) {
            names if names.is_empty() => "Record any rout or loss, then tap Finish.".to_owned(),
            names => format!("You may move {names}. Record any rout or loss, then tap Finish."),
        })
    }

    pub fn contacts(&self) -> Vec<Text> {
        let contact = self.tables.distances.contact;
        self.map.as_ref().map(|map| contact_lines(map, contact)).unwrap_or_default()
    }

    /// A few words for its line on the desk.
    pub fn outlook(&self, unit: Unit, state: &State) -> Option<String> {
        let map = self.map.as_ref().filter(|_| self.heads_a_counter(unit))?;
        let march = self.marches.get(&unit);
        Some(match (self.sealed_move(unit), self.duty(unit, state), march) {
            (Some(made), ..) if made.route.points.len() == 1 => "stays this turn".to_owned(),
            (Some(made), ..) => format!("sealed to {}", map.ground().locate(made.route.end())),
            (_, Duty::Marches { .. }, Some(March { goal: Goal::Station(on), .. })) => {
                format!("keeps station on {}", self.name(*on))
            }
            (_, Duty::Marches { .. }, Some(March { goal: Goal::Join(host), .. })) => {
                format!("marches to join {}", self.name(*host))
            }
            (_, Duty::Marches { .. }, Some(March { way, .. })) => {
                let turns = count(way.moves_at(self.pace(map, unit)), "turn");
                format!("{turns} from {}", map.ground().locate(way.end()))
            }
            (_, Duty::ByHand, Some(March { end: Some(End::MetTheEnemy), .. })) => {
                "met the enemy, so you move it".to_owned()
            }
            (_, Duty::ByHand, Some(March { end: Some(End::NoWay), .. })) => {
                "found no way through, so you move it".to_owned()
            }
            (_, Duty::ByHand, _) => "you move it".to_owned(),
            (_, Duty::Stays(why), Some(_)) => why,
            _ => return None,
        })
    }

    pub fn may_move(&self, unit: Unit) -> Result<(), Refusal> {
        ensure!(self.phase == Phase::Movement, "Units move in the movement phase.");
        let Some(state) = self.states.get(&unit) else { refuse!("That unit is not yours.") };
        let name = self.name(unit);
        match self.duty(unit, state) {
            Duty::Stays(why) => refuse!("{name} {why}."),
            Duty::Marches { has_discretion: false } => {
                refuse!("{name} marches by its orders. Only another order changes that.")
            }
            _ => Ok(()),
        }
    }
}

pub fn hold(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    ensure!(view.map.is_some(), "This game has no map, so you move your units yourself.");
    let units = view.duties().filter_map(|(unit, duty)| {
        let note = match (view.sealed_move(unit), duty) {
            (Some(_), Duty::Marches { .. }) => "let it march",
            (Some(_), _) => "take back its move",
            (None, Duty::Marches { .. }) => "hold it this turn",
            (None, _) => return None,
        };
        Some(Choice::new(unit, view.name(unit)).note(note).unless(view.may_move(unit)))
    });
    let units = Vec::from_iter(units);
    ensure!(!units.is_empty(), "You have sealed no move, and no unit of yours is marching.");
    Ok(Action::Hold(ask.choose("unit", "Which unit?", units)?))
}

impl Orders {
    pub(super) fn seal_moves(&mut self, moves: Vec<Move>, cx: &mut Context) -> Result<(), Refusal> {
        let Some(map) = self.map(cx) else { refuse!("This game has no map.") };
        let (ground, most) = (map.ground(), self.tables.distances.stays_within);
        for made in moves.iter().filter(|it| self.states[it.who].morale == Morale::AtRallyPoint) {
            let Some(point) = self.rally_point(made.who) else { continue };
            let gap = point.distance(made.route.end());
            ensure!(
                gap <= ground.length(most).max(point.distance(made.route.start())),
                "{} stays within {most} of its rally point until it rallies. That spot is {} from it.",
                self.army.name(made.who),
                ground.show(gap)
            );
        }
        self.field.sealed.seal(&self.army, &map, moves, cx);
        Ok(())
    }

    /// Takes back its sealed move, or else keeps it from marching in this turn.
    pub(super) fn hold(
        &mut self,
        view: &View,
        unit: Unit,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.may_move(cx.actor(), unit)?;
        let Some(map) = &view.map else { refuse!("This game has no map.") };
        if view.sealed_move(unit).is_some() {
            self.field.sealed.take_back(&self.army, unit, cx);
            return Ok(());
        }
        let counter = map.placed(unit)?;
        self.seal_moves(vec![Move::new(unit, Route::standing(counter.at), counter.facing)], cx)
    }
}
