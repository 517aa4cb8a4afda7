//! With a map: what is measured, and how each outcome lets a brigade move (rules 14 to 17).

use super::Pips;
use super::tables::{Length, Outcome};
use crate::battle::map::announce;
use crate::battle::{Context, System};
use crate::engine::{Actor, EntryId, Refusal, ensure, refuse};
use crate::map::{self, Leeway, Move, Profile};

/// What the map says of a member. It is not stored, but measured for each action and view.
#[derive(Clone, Copy, Debug)]
pub struct Measured {
    pub from_superior: Length,
    /// The nearest enemy troops, for a formation that has yet to roll.
    pub enemy: Option<(EntryId, Length)>,
}

impl Pips {
    pub(super) fn measure_all(&mut self, cx: &Context) {
        let Some(mut map) = cx.map.clone() else { return };
        // Those who have just arrived are measured where they are about to be deployed.
        map.deploy(self);
        let all_seeing = Actor { sees_all: true, ..Actor::default() };
        self.measure(&map.view(self, &Default::default(), &all_seeing), &all_seeing);
    }

    /// Sets the tolls, and the facts of each formation that `viewer` sees, unless they were typed.
    pub(super) fn measure(&mut self, map: &map::View, viewer: &Actor) {
        let distances = &self.tables.distances;
        for id in self.armies.ids() {
            let it = &mut self.armies[id];
            it.measured = None;
            let Some(gap) = it.superior.and_then(|above| map.distance(id, above)) else { continue };
            let mut measured =
                Measured { from_superior: distances.on_map(gap, map.ground()), enemy: None };
            if it.is_general() {
                it.toll = Some(distances.toll(measured.from_superior));
            } else if it.roll.is_none() && viewer.sees(it.seat) {
                let (enemy, band) =
                    (map.nearest_troops(id), distances.band(measured.from_superior));
                measured.enemy = enemy
                    .map(|(enemy, gap)| (enemy.profile.id, distances.on_map(gap, map.ground())));
                let declared = &mut it.declared;
                if !declared.distance_is_typed {
                    (declared.band, declared.out_of_range) = (band, band == distances.bands.len());
                }
                if !declared.reach_is_typed {
                    let reach = map.counter(id).map(|it| map.allowance(&it.profile));
                    declared.in_reach = enemy.is_some_and(|(_, gap)| Some(gap) <= reach);
                }
            }
            it.measured = Some(measured);
        }
        self.withdraw_unpayable_pips();
    }

    /// `8.2 cm from Picton, 55 cm from Husson`
    pub(super) fn measurements(&self, member: EntryId) -> Option<String> {
        let it = &self.armies[member];
        let Measured { from_superior, enemy } = it.measured?;
        let each = it.superior.map(|above| (above, from_superior)).into_iter().chain(enemy);
        let each = each.map(|(other, gap)| {
            format!("{} from {}", self.tables.distances.show(gap), self.armies[other].name)
        });
        Some(Vec::from_iter(each).join(", "))
    }

    pub(super) fn mark(&self, profile: &mut Profile) {
        let Some(it) = self.armies.find(profile.id) else { return };
        let outcome = it.roll.as_ref().and_then(|roll| roll.outcome).filter(|_| !it.off_table);
        profile.badges.extend(outcome.map(|it| it.to_string()));
        profile.allowance = it.move_left.filter(|_| it.is_general()).or(profile.allowance);
        profile.leeway = match outcome {
            Some(Outcome::Retire) => Leeway::NoNearer,
            Some(Outcome::Active) => Leeway::NoContact,
            Some(Outcome::Attack) => Leeway::NoFarther,
            Some(Outcome::Hold) | None => Leeway::Any,
        };
    }

    pub(super) fn check_move(&self, member: EntryId) -> Result<(), Refusal> {
        let it = self.armies.get(member)?;
        let name = &it.name;
        ensure!(!it.off_table, "{name} is off the table.");
        ensure!(it.move_left != Some(map::Length(0)), "{name} has already moved this phase.");
        if it.is_general() {
            return Ok(());
        }
        // An earlier move would change the charge reach of those who have yet to roll.
        match it.roll.as_ref().and_then(|roll| roll.outcome).filter(|_| self.is_on_the_table()) {
            None => refuse!("{name} moves once every brigade on the field has its outcome."),
            Some(Outcome::Hold) => refuse!(
                "{name} holds this phase. If your rulebook drives it back, record it as falling back."
            ),
            Some(_) => Ok(()),
        }
    }

    pub(super) fn make_moves(&mut self, moves: &[Move], cx: &mut Context) -> Result<(), Refusal> {
        let Some(map) = self.map(cx) else { return cx.make(moves) };
        for made in moves {
            map.check_leeway(made)?;
            let left = map.allowance(&map.placed(made.who)?.profile).0 - made.route.cost.0;
            let it = &mut self.armies[made.who];
            let rides_on = it.is_general() && left >= map.ground().base().0;
            it.move_left = Some(map::Length(if rides_on { left } else { 0 }));
        }
        announce(&map, moves).into_iter().for_each(|line| _ = cx.tell(line));
        cx.make(moves)?;
        self.measure_all(cx);
        Ok(())
    }
}
