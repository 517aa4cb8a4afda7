//! What a map measures, in place of what the players declare (rules 12, 17 and 24).

use super::cost::Position;
use super::field::{Field, LeaderId, State, UnitId};
use crate::engine::roster::MOVE;
use crate::engine::{EntryId, Side};
use crate::map::{self, Arm, Length, Quantity, Unit};

const NEAR: Quantity = Quantity::whole(150, Unit::Yd);
const LINK: Quantity = Quantity::whole(3, Unit::In);

#[derive(Clone, Copy)]
pub struct Survey<'a> {
    pub field: &'a Field,
    pub map: &'a map::View,
}

impl Field {
    pub fn on<'a>(&'a self, map: Option<&'a map::View>) -> Option<Survey<'a>> {
        Some(Survey { field: self, map: map? })
    }
}

impl Survey<'_> {
    pub fn gap(self, one: EntryId, other: EntryId) -> Length {
        self.map.distance(one, other).unwrap_or(Length::ENDLESS)
    }

    pub fn one_move(self, id: EntryId) -> Length {
        self.map.counter(id).map(|it| self.map.allowance(&it.profile)).unwrap_or_default()
    }

    /// His own, even while he shares a unit's counter.
    pub fn leaders_move(self, id: LeaderId) -> Length {
        let (ground, entry) = (self.map.ground(), &self.field.units.forces[id.0]);
        let stated = entry.word(MOVE.name).and_then(|it| Quantity::read(it, ground.unit).ok());
        stated.map_or_else(|| self.map.battlefield().allowance(Arm::Leader), |it| ground.length(it))
    }

    pub fn show(self, length: Length) -> String {
        self.map.ground().show(length)
    }

    /// Those that are still on the table.
    pub fn enemies(self, side: Side) -> impl Iterator<Item = UnitId> {
        let field = self.field;
        field
            .unit_ids()
            .filter(move |&it| field[it].side != side && field[it].state != State::Destroyed)
    }

    pub fn is_far(self, leader: LeaderId, unit: UnitId) -> bool {
        self.gap(leader.0, unit.0) > self.one_move(unit.0)
    }

    pub fn is_near(self, unit: UnitId) -> bool {
        self.nearest_formed_enemy(unit)
            .is_some_and(|(gap, _)| gap <= self.map.ground().length(NEAR))
    }

    fn nearest_formed_enemy(self, unit: UnitId) -> Option<(Length, UnitId)> {
        let is_formed =
            |&it: &UnitId| !self.field[it].light && self.field[it].state != State::Broken;
        let formed = self.enemies(self.field[unit].side).filter(is_formed);
        formed.map(|enemy| (self.gap(unit.0, enemy.0), enemy)).min()
    }

    /// The distances behind a unit's position, and whatever was declared against them.
    pub fn measured(self, leader: LeaderId, unit: UnitId, position: Position) -> Vec<String> {
        let far = position.far.map(|far| {
            let (gap, most) = (self.gap(leader.0, unit.0), self.one_move(unit.0));
            let (gap, most, name) = (self.show(gap), self.show(most), &self.field[leader].name);
            let claim = if far { "out of command" } else { "in command" };
            let found = format!("{gap} from {name} (one move is {most})");
            declared(found, far != self.is_far(leader, unit), claim)
        });
        let near = position.near.map(|near| {
            let most = self.show(self.map.ground().length(NEAR));
            let found = match self.nearest_formed_enemy(unit) {
                Some((gap, enemy)) => {
                    format!("{} from {} (near is {most})", self.show(gap), self.field[enemy].name)
                }
                None => "no formed enemy".to_owned(),
            };
            let claim = if near { "near the enemy" } else { "clear of the enemy" };
            declared(found, near != self.is_near(unit), claim)
        });
        far.into_iter().chain(near).collect()
    }

    /// The units below him that are linked to `anchor`, in the roster's order.
    pub fn chain(self, leader: LeaderId, anchor: UnitId) -> Vec<UnitId> {
        let (mut chain, mut next) = (vec![anchor], 0);
        let mut apart = Vec::from_iter(self.field.units_below(leader).filter(|&it| it != anchor));
        let link = self.map.ground().length(LINK);
        while let Some(&linked) = chain.get(next) {
            chain.extend(apart.extract_if(.., |it| self.gap(linked.0, it.0) <= link));
            next += 1;
        }
        self.field.units_below(leader).filter(|it| chain.contains(it)).collect()
    }

    pub fn link(self) -> String {
        self.show(self.map.ground().length(LINK))
    }

    /// How a group's chain and its nearness to the enemy were found.
    pub fn measured_for_group(
        self,
        leader: LeaderId,
        anchor: UnitId,
        chain: &[UnitId],
        near: impl Iterator<Item = (UnitId, bool)>,
    ) -> Vec<String> {
        let (linked, link) = (self.chain(leader, anchor), self.link());
        let found = format!("gaps of {link} or less link {}", self.field.names(&linked));
        let mut facts = vec![match linked == chain {
            true => found,
            false => format!("{found}, but the chain is declared as {}", self.field.names(chain)),
        }];
        let mut near = Vec::from_iter(near);
        near.sort_by_cached_key(|&(unit, _)| self.nearest_formed_enemy(unit));
        // The nearest sets the cost, unless something was declared.
        for (nth, (unit, is_near)) in near.into_iter().enumerate() {
            if nth == 0 || is_near != self.is_near(unit) {
                let words =
                    self.measured(leader, unit, Position { far: None, near: Some(is_near) });
                facts.push(format!("{}: {}", self.field[unit].name, words.concat()));
            }
        }
        facts
    }
}

pub fn declared(measured: String, is_overruled: bool, claim: &str) -> String {
    if is_overruled { format!("{measured}, but declared {claim}") } else { measured }
}

/// `Measured: 4 in from Foy (one move is 6 in).`
pub fn report(facts: Vec<String>) -> Option<String> {
    (!facts.is_empty()).then(|| format!("Measured: {}.", facts.join("; ")))
}
