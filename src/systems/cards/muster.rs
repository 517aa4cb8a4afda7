//! From a roster to leaders and units, and back again after the battle (rule 23).

use super::field::{Condition, Field, Leader, LeaderId, Role, State, Unit, UnitId};
use crate::engine::roster::{Entry, Kind, Trait, Value};
use crate::engine::{Refusal, Roster, Seat, Setup, Side, ensure};

/// A leader's figure: its name in a roster, its default and its bounds.
#[derive(Clone, Copy)]
pub struct Rated {
    pub name: &'static str,
    default: i32,
    pub min: i32,
    pub max: i32,
}

pub const INITIATIVE: Rated = Rated { name: "initiative", default: 13, min: 10, max: 19 };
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

pub fn field(setup: &Setup) -> Result<Field, Refusal> {
    let roster = &setup.roster;
    ensure!(
        (2..=MOST_SIDES).contains(&roster.sides.len()),
        "Command cards needs from 2 to {MOST_SIDES} sides, and this roster has {}. Write each \
         side on a line of its own, with its leaders under it.",
        roster.sides.len()
    );
    let tracked = setup.option("units") != "off";
    // Someone who types a roster for leaders only lists no units, and should not have to say so.
    let lists_units =
        tracked || roster.entries.iter().any(|entry| entry.traits.contains_key(LIGHT));
    let sides = roster.sides.clone();
    let mut field = Field { turn: 1, active: Side(0), sides, leaders: vec![], units: vec![] };
    let (mut leaders, mut units) = (vec![], vec![]);
    for (index, entry) in roster.entries.iter().enumerate() {
        let leads = !lists_units || is_leader(roster, index);
        check_traits(entry, leads)?;
        let enlisted = leads && (tracked || !lists_units || !entry.flag(NON_COM));
        let leader = enlisted.then_some(LeaderId(field.leaders.len()));
        let unit = (tracked && !leads).then_some(UnitId(field.units.len()));
        if enlisted {
            field.leaders.push(new_leader(Seat(index), entry));
        }
        if let (Some(id), true) = (leader, tracked && entry.flag(NON_COM)) {
            post_non_com(&mut field, id, entry.parent.and_then(|above| units[above]), entry)?;
        }
        if unit.is_some() {
            let own = entry.parent.and_then(|above| leaders[above]);
            let own = own.filter(|&own: &LeaderId| field[own].role != Role::NonCom);
            let own = own.ok_or_else(|| entry.fault("a unit stands directly under its leader."))?;
            field.units.push(new_unit(own, entry));
        }
        leaders.push(leader);
        units.push(unit);
    }
    ensure!(
        !tracked || field.tracks_units(),
        "This roster has leaders but no units. List each leader’s units under him, or choose \
         “Leaders only” (the option units: off)."
    );
    (0..roster.sides.len()).try_for_each(|side| appoint_chief(&mut field, roster, Side(side)))?;
    field.settle_attachments();
    Ok(field)
}

fn has_leader_traits(entry: &Entry) -> bool {
    [INITIATIVE, RATING].iter().any(|correctable| entry.number(correctable.name).is_some())
        || SKILL.of(entry) > 0
        || entry.flag(CHIEF)
        || entry.flag(NON_COM)
}

fn is_leader(roster: &Roster, index: usize) -> bool {
    let entry = &roster.entries[index];
    entry.parent.is_none()
        || has_leader_traits(entry)
        || roster.below(index).any(|below| !roster.entries[below].flag(NON_COM))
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

fn new_leader(seat: Seat, entry: &Entry) -> Leader {
    Leader {
        name: entry.name.clone(),
        seat,
        side: entry.side,
        role: if entry.flag(NON_COM) { Role::NonCom } else { Role::Leader },
        initiative: INITIATIVE.of(entry),
        rating: RATING.of(entry),
        skill: SKILL.of(entry),
        condition: Condition::Fit,
        uncontrolled: 0,
        attached: None,
        chain: Vec::new(),
        held: 0,
        phase: Default::default(),
    }
}

fn new_unit(leader: LeaderId, entry: &Entry) -> Unit {
    Unit {
        name: entry.name.clone(),
        leader,
        non_com: None,
        light: entry.flag(LIGHT),
        state: State::InOrder,
        far: false,
        near: false,
        phase: Default::default(),
    }
}

fn post_non_com(
    field: &mut Field,
    id: LeaderId,
    unit: Option<UnitId>,
    entry: &Entry,
) -> Result<(), Refusal> {
    let unit = unit.ok_or_else(|| entry.fault("a non-com stands directly under his unit."))?;
    match field[unit].non_com.replace(id) {
        None => Ok(()),
        Some(first) => Err(entry.fault(format!(
            "a unit has one non-com, and {} already has {}.",
            field[unit].name, field[first].name
        ))),
    }
}

/// With none marked, a leader who stands above all the rest of his side is its chief.
fn appoint_chief(field: &mut Field, roster: &Roster, side: Side) -> Result<(), Refusal> {
    let leaders: Vec<(LeaderId, &Entry)> =
        field.leaders_of(side).map(|id| (id, roster.entry(field[id].seat))).collect();
    let marked: Vec<_> = leaders.iter().filter(|(_, entry)| entry.flag(CHIEF)).collect();
    let chief = match (&marked[..], &leaders[..]) {
        (_, []) => {
            let side = &roster.sides[side.0];
            return Err(Refusal(format!("{side} has no leader. List one directly under it.")));
        }
        ([(_, first), (_, second), ..], _) => {
            return Err(second.fault(format!("a side has one chief, and that is {}.", first.name)));
        }
        ([(chief, _)], _) => *chief,
        ([], [(top, entry), _, ..])
            if roster.roots(side).count() == 1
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

/// Writes in the figures that have changed. Wounds and losses stay on the field.
pub fn promote(field: &Field, roster: &mut Roster) {
    for leader in &field.leaders {
        let Some(entry) = roster.entries.iter_mut().find(|entry| entry.name == leader.name) else {
            continue;
        };
        let now = [(INITIATIVE, leader.initiative), (RATING, leader.rating), (SKILL, leader.skill)];
        for (correctable, value) in now {
            if correctable.of(entry) != value {
                entry
                    .traits
                    .insert(correctable.name.to_owned(), Value::Number(value.cast_signed()));
            }
        }
    }
}
