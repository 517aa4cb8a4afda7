//! On a map: who has a counter, what it shows, and the arrows of orders and moves.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use serde::{Deserialize, Serialize};

use super::army::{Mobility, Unit};
use super::duty::{Duty, Goal, read_speed};
use super::march::{March, Progress, way_of};
use super::measuring::Measured;
use super::order::{Docket, Letter};
use super::unit::{Morale, Motion};
use super::{Orders, View};
use crate::battle::map::Sealed;
use crate::battle::{Context, System};
use crate::engine::roster::{ARM, MOVE};
use crate::engine::words::count;
use crate::engine::{Actor, Refusal};
use crate::map::{self, Arm, Ground, Point, Profile, Quantity};

/// What written orders keep about the map.
///
/// A player can record a loss, and so part a detachment, in secret. Others see the counters as
/// the last public step left them, in `carriers` and `gone`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Field {
    /// Where they differ from the roster's.
    pub carriers: BTreeMap<Unit, Option<Unit>>,
    pub gone: BTreeSet<Unit>,
    pub sealed: Sealed,
    pub marches: BTreeMap<Unit, March>,
    pub progress: Option<Progress>,
    /// A follower's place, from the unit that it follows. Its player may not know where that is.
    pub stations: BTreeMap<Unit, Point>,
    /// The ways of this turn's orders, as their writers reckon them.
    pub drafts: Vec<(Docket, Vec<Point>)>,
    /// What players have recorded in this turn, whatever the map says.
    pub overruled: BTreeSet<(Unit, Measured)>,
}

impl View {
    /// The words of a field, as an order to these units keeps them.
    pub fn pin(&self, typed: String, to: &[Unit]) -> Result<String, Refusal> {
        let (Some(map), Some(&first)) = (&self.map, to.first()) else { return Ok(typed) };
        let pinned = map.pin(&typed, first)?;
        to.iter().try_for_each(|&unit| map.stops(&pinned, unit).transpose().map(drop))?;
        Ok(pinned)
    }

    /// A valid objective for an empty box.
    pub fn some_objective(&self) -> String {
        let Some(map) = &self.map else { return "Hill 407".to_owned() };
        let mut names = map.battlefield().features().iter().map(|it| it.name.clone());
        names.find(|it| map.is_spot(it)).unwrap_or(map.ground().locate(map.ground().middle()))
    }
}

impl Orders {
    /// Shows the detachments and losses as they are. One that is attached from afar keeps its own
    /// counter until it has marched up.
    pub(super) fn show_counters(&mut self, cx: &mut Context) {
        // A part that is let go starts from where its carrier now stands.
        cx.map.iter_mut().for_each(|map| map.deploy(self));
        let map = self.map(cx);
        let is_by = |unit, host| {
            let Some(map) = &map else { return true };
            let near = map.ground().length(self.tables.distances.rejoin);
            map.distance(unit, host).is_none_or(|gap| gap <= near)
        };
        let gone = BTreeSet::from_iter(self.army.ids().filter(|&it| self.states[it].is_gone()));
        let carriers = self.army.ids().map(|unit| {
            let stays =
                |host: &Unit| is_by(unit, *host) && gone.contains(&unit) == gone.contains(host);
            (unit, self.states[unit].with.filter(stays))
        });
        self.field.carriers = carriers.filter(|it| it.1 != self.army[it.0].starts_with).collect();
        self.field.gone = gone;
        self.take_up_marches(self.army.ids(), cx);
    }

    pub(super) fn describe_counter(&self, profile: &mut Profile, viewer: &Actor, ground: &Ground) {
        let (army, unit) = (&self.army, profile.id);
        let Some(state) = self.states.get(unit) else { return };
        let state = Some(state).filter(|_| viewer.sees(army.seat_of(unit)));
        if self.field.gone.contains(&unit) {
            profile.state = map::State::Fallen;
        }
        profile.badges.extend(state.and_then(|state| match state.morale {
            Morale::Steady => None,
            Morale::Routing => Some("rout".to_owned()),
            Morale::FallingBack | Morale::AtRallyPoint => Some("back".to_owned()),
        }));

        let is_aboard = |part: Unit| {
            successors(Some(part), |&it| self.carrier(it)).take(16).any(|it| it == unit)
        };
        let troops = army.ids().filter(|&it| !army.has_subordinates(it) && is_aboard(it));
        let troops = Vec::from_iter(troops);
        // A headquarters by itself is a leader.
        let Some(slowest) = troops.iter().map(|&it| army[it].mobility).min() else {
            return;
        };
        if state.is_some_and(|state| state.motion == Motion::Dismounted) {
            (profile.arm, profile.allowance) = (Arm::Foot, None);
            return;
        }
        let stated = troops.iter().filter(|&&it| army[it].mobility == slowest);
        let stated = stated
            .filter_map(|&it| Quantity::read(army.forces[it].word(MOVE.name)?, ground.unit).ok());
        profile.allowance = profile.allowance.or(stated.map(|it| ground.length(it)).min());
        profile.arm = match slowest {
            _ if army.forces[unit].word(ARM.name).is_some() => profile.arm,
            Mobility::Foot if profile.arm == Arm::Guns => Arm::Guns,
            Mobility::Foot => Arm::Foot,
            Mobility::Mounted => Arm::Horse,
            Mobility::Vehicle => Arm::Vehicle,
        };
    }

    /// The viewer's sealed moves, their units' marches, and the orders that they are writing.
    pub(super) fn arrows(&self, viewer: &Actor, map: &map::View) -> Vec<Vec<Point>> {
        let sealed = self.field.sealed.known_to(&self.army, viewer, map);
        let mut arrows =
            BTreeMap::from_iter(sealed.into_iter().map(|it| (it.who, it.route.points)));
        let view = self.view(viewer);
        for (&unit, march) in view.marches.iter().filter(|it| it.1.end.is_none()) {
            let (Some(counter), Some(state)) = (map.counter(unit), view.states.get(&unit)) else {
                continue;
            };
            let is_yet_to_start = view.standing(state).fields.movement.start > Some(view.turn);
            let ahead = match march.goal {
                Goal::Station(other) | Goal::Join(other) => {
                    Vec::from_iter(map.counter(other).map(|it| it.at))
                }
                _ => march.way.points.iter().copied().skip(1).collect(),
            };
            if is_yet_to_start || matches!(view.duty(unit, state), Duty::Marches { .. }) {
                arrows.entry(unit).or_insert([vec![counter.at], ahead].concat());
            }
        }
        let drafts = self.field.drafts.iter().filter(|(docket, _)| {
            viewer.sees(docket.sender)
                && docket.turn == self.turn
                && self.orders.iter().any(|it| it.is(*docket))
        });
        let arrows = arrows.into_values().chain(drafts.map(|it| it.1.clone()));
        arrows.filter(|points| points.len() > 1).collect()
    }

    /// Tells the writer what the bot makes of an order's movement, by the writer's own map.
    pub(super) fn reckon(&mut self, view: &View, letter: &Letter, cx: &mut Context) {
        let Letter { sender, turn, body, .. } = letter;
        self.field
            .drafts
            .retain(|(old, _)| old.turn == *turn && letter.dockets().all(|it| it != *old));
        let (Some(map), movement) = (&view.map, &body.movement) else { return };
        if movement.station.is_some()
            || (movement.route.is_empty() && movement.objective.is_empty())
        {
            return;
        }
        let Some((way, is_partial)) = way_of(map, &movement.route, &movement.objective) else {
            let news = "That names no spot on the map, so its player will move it by hand.";
            let hint = map.guess_at(&movement.objective).map(|it| format!(" {it}"));
            cx.whisper([*sender], news.to_owned() + &hint.unwrap_or_default());
            return;
        };
        let mut lines = Vec::new();
        for docket in letter.dockets() {
            let name = view.name(docket.to);
            let Some(counter) = map.counter(docket.to) else { continue };
            if counter.profile.id != docket.to && !body.detach.contains(&docket.to) {
                let carrier = &counter.profile.name;
                lines.push(format!("{name} moves with {carrier}, unless you detach it."));
                continue;
            }
            let stops = map.stops(&way, docket.to).and_then(Result::ok);
            let Some((route, _)) = stops.and_then(|it| map.battlefield().route_by(counter.at, &it))
            else {
                lines.push(format!("{name} has no way there."));
                continue;
            };
            let (allowance, ground) = (map.allowance(&counter.profile), map.ground());
            let pace = read_speed(&movement.speed, allowance, ground).unwrap_or(allowance);
            let (length, end) = (ground.show(route.length()), map.whereabouts(route.end()));
            let turns = count(route.moves_at(pace), "turn");
            lines.push(format!("{name} has {length} to go to {end}: {turns}."));
            self.field.drafts.push((docket, route.points));
        }
        lines.extend(
            is_partial.then(|| "The rest names no spot, and is left to its player.".to_owned()),
        );
        if !lines.is_empty() {
            cx.whisper([*sender], lines.join("\n"));
        }
    }
}
