//! With a map: troops move by themselves as each turn ends, and stop as rule 8 says (rules 23 to 26).

use serde::{Deserialize, Serialize};

use super::Chaos;
use super::army::UnitId;
use super::field::Field;
use super::suits::{Deed, Doing};
use super::view::View;
use crate::battle::{Context, System};
use crate::engine::words::capital;
use crate::engine::{
    Actor, Ask, Choice, DialogueStop, EntryId, Refusal, Text, ensure, strong, text,
};
use crate::map::{self, Arm, Counter, Facing, Length, Move, Point, Profile, Route};

const NEAREST: &str = "Nearest enemy";

/// Where an order sends troops, or which way it turns them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Aim {
    pub objective: Option<String>,
    /// For a change of direction on a map. With none they face the nearest enemy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facing: Option<Facing>,
}

/// Bases this near each other are in contact.
fn touching(map: &map::View) -> Length {
    Length(map.ground().base().0 / 4)
}

fn spot(map: &map::View, typed: &str, from: Option<EntryId>) -> Result<Point, Refusal> {
    let bare = typed.split_once(' ').filter(|(first, _)| first.eq_ignore_ascii_case("the"));
    map.spot(typed, from).or_else(|cause| map.spot(bare.ok_or(cause)?.1, from))
}

impl Field {
    /// Where its objective is now, if that names a spot.
    pub fn goal(&self, unit: UnitId, map: &map::View) -> Option<Point> {
        spot(map, self[unit].objective.as_deref()?, None).ok()
    }

    /// A commander with no formation of his own rides with his first unit that still stands.
    pub fn escort(&self, id: EntryId) -> Option<EntryId> {
        self.units.under(id).find(|&it| self.stands(it)).filter(|_| self.units.find(id).is_none())
    }

    pub fn mark(&self, profile: &mut Profile) {
        let Some(unit) = self.units.find(profile.id) else { return };
        if profile.arm == Arm::Leader {
            profile.arm = if unit.mounted { Arm::Horse } else { Arm::Foot };
        }
        profile.badges.extend(match unit.doing {
            Doing::Attacking => Some("attack".to_owned()),
            Doing::InContact => Some("melee".to_owned()),
            Doing::Rallying => Some("rally".to_owned()),
            _ => None,
        });
    }

    /// Only the players' own combat rules move troops by hand.
    pub fn may_move(&self, id: EntryId) -> Result<(), Refusal> {
        let Some(unit) = self.units.find(id) else { return Ok(()) };
        ensure!(
            unit.doing == Doing::InContact,
            "{} moves on its orders, by itself, as the turn ends. Only troops in contact move by hand.",
            unit.name
        );
        Ok(())
    }

    /// Its move for this turn, if nothing met it.
    fn intended(&self, unit: UnitId, map: &map::View) -> Option<Move> {
        let (counter, doing) = (map.counter(unit.0)?, self[unit].doing);
        let Counter { at, facing, profile, .. } = counter;
        let straight =
            |way| Move { facing: *facing, ..map.go(counter, way, map.allowance(profile)) };
        let is_ahead = |enemy: &&Counter| {
            Facing::between(*at, enemy.at).is_some_and(|way| {
                i32::from(way.0) * i32::from(facing.0) + i32::from(way.1) * i32::from(facing.1) > 0
            })
        };
        let enemies = map.enemy_troops(counter).filter(|_| doing == Doing::Attacking);
        let quarry = enemies.filter(is_ahead).map(|it| it.at).min_by_key(|it| at.distance(*it));
        match self.goal(unit, map).or(quarry) {
            _ if doing == Doing::Withdrawing => Some(straight(facing.back())),
            Some(goal) => map.approach(unit.0, goal),
            None => Some(straight(*facing)),
        }
    }

    /// Why it halts where it now stands, if it does.
    fn halt(&self, unit: UnitId, map: &map::View) -> Option<&'static str> {
        let (counter, ground) = (map.counter(unit.0)?, map.ground());
        if let Some(goal) = self.goal(unit, map) {
            return map.has_reached(counter, goal).then_some("halted at the objective");
        }
        let is_withdrawing = self[unit].doing == Doing::Withdrawing;
        let way = if is_withdrawing { counter.facing.back() } else { counter.facing };
        let is_at_edge = !ground.contains(counter.at.step(way, ground.base()));
        is_at_edge.then_some("halted at the table’s edge")
    }
}

impl View {
    /// `It faces east, 12 in from Archers.`
    pub fn bearings(&self, unit: UnitId) -> Option<String> {
        let map = self.map.as_ref()?;
        let way = map.counter(unit.0)?.facing.name();
        let enemy = map.nearest_troops(unit.0).map_or(String::new(), |(it, gap)| {
            format!(", {} from {}", map.ground().show(gap), it.profile.name)
        });
        Some(format!("It faces {way}{enemy}."))
    }

    pub fn ask_facing(
        &self,
        ask: &mut Ask,
        unit: UnitId,
        deed: Deed,
    ) -> Result<Option<Facing>, DialogueStop> {
        let Some(bearings) = self.bearings(unit).filter(|_| deed == Deed::ChangeDirection) else {
            ensure!(!ask.has("facing"), "Only a change of direction on a map has a facing.");
            return Ok(None);
        };
        if let (Some(typed), Some(map)) = (ask.draft.text("facing"), &self.map) {
            let Counter { at, facing, .. } = map.placed(unit.0)?;
            if !typed.eq_ignore_ascii_case(NEAREST) {
                return Ok(Some(map.facing(typed, *at, *facing)?));
            }
        }
        ask.note(bearings);
        let ways = Facing::COMPASS.map(|(way, name, _)| Choice::new(Some(way), capital(name)));
        let ways = [Choice::new(None, NEAREST)].into_iter().chain(ways);
        ask.choose("facing", format!("Which way does {} turn?", self.field[unit].name), ways)
    }
}

impl Chaos {
    /// An order is public, so it can name no mark that only one side sees.
    pub(super) fn public_map(&self, cx: &Context) -> Option<map::View> {
        Some(cx.map.as_ref()?.view(self, &Default::default(), &Actor::default()))
    }

    /// The troops take an order. Returns what the map adds to the result.
    pub(super) fn begin(
        &mut self,
        unit: UnitId,
        deed: Deed,
        Aim { objective, facing }: Aim,
        cx: &mut Context,
    ) -> Result<Option<Text>, Refusal> {
        self.field[unit].begin(deed, objective);
        let Some(map) = self.public_map(cx) else { return Ok(None) };
        let Some(counter) = map.counter(unit.0) else { return Ok(None) };
        if deed == Deed::ChangeDirection {
            let at_enemy = || Facing::between(counter.at, map.nearest_troops(unit.0)?.0.at);
            let facing = facing.or_else(at_enemy).unwrap_or(counter.facing);
            let route = Route::standing(counter.at);
            cx.make(&[Move { who: unit.0, route, facing, excess: Length(0) }])?;
            self.field[unit].objective = None;
            return Ok(Some(format!("It now faces {}.", facing.name()).into()));
        }
        let Some(objective) = &mut self.field[unit].objective else { return Ok(None) };
        Ok(Some(Text::from(match spot(&map, objective, Some(unit.0)) {
            Err(cause) => {
                format!("{cause} So it goes on until you record the objective as reached.")
            }
            Ok(goal) => {
                // `6 north` must not be reckoned afresh each turn.
                if spot(&map, objective, None) != Ok(goal) {
                    *objective = map.ground().spell(goal);
                }
                let (square, gap) = (map.ground().locate(goal), counter.at.distance(goal));
                format!("That is at {square}, {} away.", map.ground().show(gap))
            }
        })))
    }

    /// Both sides' troops move at once.
    pub(super) fn march(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        let Some(before) = self.public_map(cx) else { return Ok(()) };
        let units = Vec::from_iter(self.field.units.ids().map(UnitId));
        let moving = units.iter().filter(|&&unit| self.field[unit].doing.is_moving());
        let moves = Vec::from_iter(moving.filter_map(|&it| self.field.intended(it, &before)));
        let resolution = before.together(&moves, touching(&before), |_| {});
        cx.make(&resolution.moves)?;
        let Some(after) = self.public_map(cx) else { return Ok(()) };
        let contacts = after.contacts(touching(&after));
        for unit in units {
            let foe = resolution.contacts.iter().chain(&contacts).find_map(|&(one, other)| {
                (one == unit.0).then_some(other).or((other == unit.0).then_some(one))
            });
            let made = resolution.moves.iter().find(|it| it.who == unit.0);
            let made = made.filter(|it| it.route.length().0 > 0);
            let (doing, news) = match (self.field[unit].doing, foe) {
                (Doing::InContact, Some(_)) => continue,
                (Doing::InContact, None) => (Doing::Halted, "no longer in contact".to_owned()),
                (_, Some(foe)) => {
                    (Doing::InContact, format!("in contact with {}", self.forces().name(foe)))
                }
                (doing, None) if !doing.is_moving() => continue,
                (doing, None) => match self.field.halt(unit, &after) {
                    Some(halt) => (Doing::Halted, halt.to_owned()),
                    None if made.is_none() => (doing, "held up".to_owned()),
                    None => (doing, String::new()),
                },
            };
            let way = made.map(|Move { route, .. }| {
                let ground = after.ground();
                let length = ground.show_move(route.length());
                format!("moves {length} to {}", ground.locate(route.end()))
            });
            let facts =
                Vec::from_iter(way.into_iter().chain(Some(news).filter(|it| !it.is_empty())));
            cx.tell(text![strong(&self.field[unit].name), format!(": {}.", facts.join(", "))]);
            if doing != self.field[unit].doing {
                self.set_doing(unit, doing, cx);
            }
        }
        Ok(())
    }
}
