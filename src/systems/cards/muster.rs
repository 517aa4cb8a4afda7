//! From a roster to leaders and units, and back again after the battle (rule 23).

use super::field::{Condition, Field, LeaderId, LeaderState, Role, State, UnitState};
use crate::battle::army::Survival;
use crate::engine::roster::{Entry, Kind, Trait, Value, all_faults};
use crate::engine::{EntryId, Refusal, Roster, Side, ensure, refuse};
use crate::forces::Forces;

/// A leader's figure: its name in a roster, its default and its bounds.
#[derive(Clone, Copy)]
pub struct Rated {
    pub name: &'static str,
    default: i32,
    pub min: i32,
    pub max: i32,
}

pub const INITIATIVE: Rated = Rated { name: "initiative", default: 13, min: 1, max: 20 };
pub const RATING: Rated = Rated { name: "rating", default: 3, min: 1, max: 9 };
pub const SKILL: Rated = Rated { name: "skill", default: 0, min: 0, max: 999 };
const CHIEF: &str = "chief";
const NON_COM: &str = "non-com";
const LIGHT: &str = "light";
const MOST_SIDES: usize = 6;

pub const TRAITS: &[Trait] = &[
    INITIATIVE.as_trait().or(&["init"]),
    RATING.as_trait().or(&["card rating", "cards"]),
    SKILL.as_trait().or(&["skill points"]),
    Trait::flag(CHIEF).or(&["C-in-C", "commander-in-chief"]),
    Trait::flag(NON_COM).or(&["NCO"]),
    Trait::new(LIGHT, Kind::Flag { opposite: Some("formed") }),
];

impl Rated {
    const fn as_trait(self) -> Trait {
        Trait::new(self.name, Kind::Number { min: self.min, max: self.max })
    }

    fn of(self, entry: &Entry) -> u32 {
        entry.number(self.name).unwrap_or(self.default).unsigned_abs()
    }
}

pub fn enlist(field: &mut Field, entries: &[EntryId]) -> Result<(), Refusal> {
    let (forces, tracked) = (field.units.forces.clone(), field.tracks_units);
    ensure!(
        (2..=MOST_SIDES).contains(&forces.sides.len()),
        "Command cards needs from 2 to {MOST_SIDES} sides, and this roster has {}. Write each \
         side on a line of its own, with its leaders under it.",
        forces.sides.len()
    );
    // Someone who types a roster for leaders only lists no units, and should not have to say so.
    let lists_units = tracked || forces.all().any(|id| forces[id].traits.contains_key(LIGHT));
    let placed = entries.iter().map(|&id| {
        let entry = &forces[id];
        if field.leaders.find(id).is_none() && field.units.find(id).is_none() {
            let leads = !lists_units || is_leader(&forces, id);
            if leads && (tracked || !lists_units || !entry.flag(NON_COM)) {
                field.leaders.enlist(id, new_leader(entry));
            } else if tracked {
                let unit = UnitState { light: entry.flag(LIGHT), ..Default::default() };
                field.units.enlist(id, unit);
            }
            check_traits(entry, leads)?;
        }
        if tracked { check_place(field, id).map_err(|cause| entry.fault(cause)) } else { Ok(()) }
    });
    let placed = Vec::from_iter(placed);
    let chiefs = (0..forces.sides.len()).map(|side| appoint_chief(field, &forces, Side(side)));
    all_faults(placed.into_iter().chain(chiefs))?;
    ensure!(
        !tracked || field.units.enlisted().next().is_some(),
        "This roster has leaders but no units. List each leader’s units under him, or choose \
         “Leaders only” (the option units: off)."
    );
    Ok(())
}

fn has_leader_traits(entry: &Entry) -> bool {
    [INITIATIVE, RATING].iter().any(|rated| entry.number(rated.name).is_some())
        || SKILL.of(entry) > 0
        || entry.flag(CHIEF)
        || entry.flag(NON_COM)
}

fn is_leader(forces: &Forces, id: EntryId) -> bool {
    forces[id].parent.is_none()
        || has_leader_traits(&forces[id])
        || forces.subordinates(id).any(|below| !forces[below].flag(NON_COM))
}

fn check_traits(entry: &Entry, leads: bool) -> Result<(), Refusal> {
    let cause = if leads && entry.flag(LIGHT) {
        "only a unit can be light. A unit stands under a leader, with no initiative or rating of \
         its own, and nobody under it but a non-com."
    } else if entry.flag(NON_COM) && entry.flag(CHIEF) {
        "a non-com cannot be the chief. Keep one of the two."
    } else if entry.flag(NON_COM) && RATING.of(entry) != RATING.default.unsigned_abs() {
        "a non-com checks at rating 3 and holds one card. Leave his rating out."
    } else {
        return Ok(());
    };
    Err(entry.fault(cause))
}

fn new_leader(entry: &Entry) -> LeaderState {
    LeaderState {
        role: if entry.flag(NON_COM) { Role::NonCom } else { Role::Leader },
        initiative: INITIATIVE.of(entry),
        rating: RATING.of(entry),
        skill: SKILL.of(entry),
        ..LeaderState::default()
    }
}

fn check_place(Field { leaders, units, .. }: &Field, id: EntryId) -> Result<(), String> {
    let role = |id| leaders.find(id).map(|leader| leader.role);
    let above = units.superior(id);
    let unit_above = above.filter(|&above| units.find(above).is_some());
    let other = unit_above.and_then(|unit| Some((unit, units.under(unit).find(|&it| it < id)?)));
    Err(match (role(id), other) {
        (None, _) if above.and_then(role).is_none_or(|role| role == Role::NonCom) => {
            "a unit stands directly under its leader.".into()
        }
        (Some(Role::NonCom), _) if unit_above.is_none() => {
            "a non-com stands directly under his unit.".into()
        }
        (Some(Role::NonCom), Some((unit, first))) => format!(
            "a unit has one non-com, and {} already has {}.",
            units.name(unit),
            units.name(first)
        ),
        (Some(Role::Leader | Role::Chief), _) if unit_above.is_some() => {
            "only a non-com stands under a unit.".into()
        }
        _ => return Ok(()),
    })
}

/// With none marked, a leader who stands above all the rest of his side is its chief.
fn appoint_chief(field: &mut Field, forces: &Forces, side: Side) -> Result<(), Refusal> {
    let his =
        forces.all().filter(|&id| forces[id].side == side && field.leaders.find(id).is_some());
    let leaders: Vec<(LeaderId, &Entry)> = his.map(|id| (LeaderId(id), &forces[id])).collect();
    let is_chief =
        |(id, entry): &&(LeaderId, &Entry)| entry.flag(CHIEF) || field[*id].role == Role::Chief;
    let marked: Vec<_> = leaders.iter().filter(is_chief).collect();
    let chief = match (&marked[..], &leaders[..]) {
        (_, []) => refuse!("{} has no leader. List one directly under it.", forces.sides[side.0]),
        ([(_, first), (_, second), ..], _) => {
            return Err(second.fault(format!("a side has one chief, and that is {}.", first.name)));
        }
        ([(chief, _)], _) => *chief,
        ([], [(top, entry), _, ..])
            if forces.roots(side).count() == 1
                && !entry.traits.contains_key(CHIEF)
                && !entry.flag(NON_COM) =>
        {
            *top
        }
        ([], _) => return Ok(()),
    };
    field[chief].role = Role::Chief;
    Ok(())
}

pub fn guess(field: &Field, id: EntryId) -> Option<&'static str> {
    let is_chief = field.leaders.find(id)?.role == Role::Chief;
    (is_chief && !field.units.forces[id].flag(CHIEF)).then_some(CHIEF)
}

/// Writes in the figures that have changed. Wounds and losses stay on the field.
pub fn promote(field: &Field, roster: &mut Roster) {
    for (id, entry) in roster.entries.iter_mut().enumerate() {
        field.leaders.find(EntryId(id)).into_iter().for_each(|leader| rate(leader, entry));
    }
}

fn rate(leader: &LeaderState, entry: &mut Entry) {
    let now = [(INITIATIVE, leader.initiative), (RATING, leader.rating), (SKILL, leader.skill)];
    for (rated, value) in now {
        if rated.of(entry) != value {
            entry.traits.insert(rated.name.to_owned(), Value::Number(value.cast_signed()));
        }
    }
}

/// A leader outlives his units, since he keeps his skill. A non-com goes with his.
pub fn survival(field: &Field, id: EntryId, entry: &mut Entry) -> Survival {
    let is_destroyed = |id| field.units.find(id).is_some_and(|it| it.state == State::Destroyed);
    let Some(leader) = field.leaders.find(id) else { return Survival::of(is_destroyed(id), false) };
    rate(leader, entry);
    if leader.role == Role::NonCom {
        let is_lost = leader.condition == Condition::Lost;
        return Survival::of(is_lost || leader.superior.is_some_and(is_destroyed), false);
    }
    if field.tracks_units && field.units_below(LeaderId(id)).next().is_none() {
        // With nobody under him and no figure stated, he would be read as a unit.
        let initiative = Value::Number(leader.initiative.cast_signed());
        entry.traits.insert(INITIATIVE.name.to_owned(), initiative);
    }
    Survival::Survives
}
