//! The umpire's hand on the fog: revealing units, and changing how far anyone sees.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Sightings;
use super::knowledge::{Knowledge, Place, Sighting};
use super::watch::{aboard, glimpse};
use crate::battle::army::Returns;
use crate::battle::dialogue_of;
use crate::battle::{Battle, Context, System, map};
use crate::engine::words::single_spaced;
use crate::engine::{
    Actor, Arg, Ask, Choice, DialogueStop, EntryId, Field, Refusal, Seat, Side, Spec, ensure,
    refuse,
};
use crate::forces::{Fog, Forces};
use crate::map::{Ground, Quantity, Unit};

/// The field that tells one of these actions from a system's own.
pub const TAG: &str = "fog";

/// In characters.
const LONGEST_PLACE: usize = 100;

/// It goes into the log, so its fields are a promise.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Reveal { units: Vec<EntryId>, side: Side, commander: Option<Seat>, place: String },
    Sight(Quantity),
}

type Dialogue = fn(&dyn Battle, &Actor, &mut Ask) -> Result<Action, DialogueStop>;

pub const VERBS: [(Spec, Dialogue); 2] = [
    (
        Spec::new("reveal", "Reveal", "In fog, let a side or a commander see enemy units").args(&[
            Arg::choice("units", "The units that are seen, parted by commas"),
            Arg::choice("to", "The side or the commander who sees them"),
            Arg::text(
                "where",
                "With no map: where they are, and what they are doing",
                LONGEST_PLACE,
            ),
        ]),
        reveal,
    ),
    (
        Spec::new("sight", "Set the range of sight", "In fog, change sight for night or weather")
            .args(&[Arg::text("range", "How far a unit sees, such as 6 in or 300 m", 40)]),
        sight,
    ),
];

/// Runs the dialogue of one of [`VERBS`] for the umpire, and gives its action if the answers suffice.
pub fn ask(battle: &dyn Battle, by: &Actor, ask: &mut Ask) -> Result<Value, DialogueStop> {
    ensure!(battle.forces().fog.is_on(), "This game has no fog. It is an option of the lobby.");
    let dialogue = dialogue_of(&VERBS, ask)?;
    Ok(json!({ TAG: dialogue(&*battle.known_to(by), by, ask)? }))
}

fn reveal(battle: &dyn Battle, by: &Actor, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let forces = battle.forces();
    ensure!(
        forces.all().next().is_some(),
        "You know no army. A neutral umpire knows all: /umpire appoint names one."
    );
    let army = |id: EntryId| &forces.sides[forces[id].side.0];
    let units = forces.all().map(|id| Choice::new(id, forces.name(id)).note(army(id)));
    let units = ask.many("units", "Who is seen?", units, 1..=usize::MAX, Vec::new())?;
    let is_enemy = |side: Side| {
        let name = &forces.sides[side.0];
        ensure!(units.iter().all(|&it| forces[it].side != side), "{name} knows its own troops.");
        Ok::<_, Refusal>(())
    };
    let sides = forces.sides.iter().enumerate();
    let sides =
        sides.map(|(side, name)| Choice::new(Ok(Side(side)), name).unless(is_enemy(Side(side))));
    let commanders = forces.seats.iter().filter(|_| forces.fog == Fog::Commander).map(|&seat| {
        Choice::new(Err(seat), forces.name(seat))
            .note(army(seat))
            .unless(is_enemy(forces[seat].side))
    });
    let (side, commander) = match ask.one("to", "Who sees them?", sides.chain(commanders))? {
        Ok(side) => (side, None),
        Err(seat) => (forces[seat].side, Some(seat)),
    };
    let mut place = String::new();
    if battle.map(by).is_none() && (ask.has("where") || !ask.draft.typed) {
        let field = Field::new("where", "Where, and doing what", "On the ridge, marching east");
        let [typed] = ask.form("What is seen", [field.optional()])?;
        place = single_spaced(&typed.replace(char::is_control, " "));
    }
    Ok(Action::Reveal { units, side, commander, place })
}

fn sight(battle: &dyn Battle, by: &Actor, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let Some(map) = battle.map(by) else {
        refuse!("Without a map sight has no range. /umpire reveal says what is seen.")
    };
    let [typed] = ask.form("Sight", [Field::new("range", "How far a unit sees", "6 in")])?;
    Ok(Action::Sight(Quantity::read(&typed, map.ground().unit)?))
}

impl Sightings {
    /// Its caller has checked that the umpire asks for it.
    pub(in crate::battle) fn apply<S: System>(
        &mut self,
        (system, returns): (&S, &Returns),
        action: Action,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let (units, side, commander, words) = match action {
            Action::Reveal { units, side, commander, place } => (units, side, commander, place),
            Action::Sight(range) => {
                ensure!(range != self.range, "Sight reaches {range} already.");
                cx.tell(format!(
                    "The umpire changes the range of sight from {} to {range}.",
                    self.range
                ));
                self.range = range;
                return Ok(());
            }
        };
        let (forces, map): (&Forces, _) = (system.forces(), system.map(cx));
        // Any ground will do to tell a counter's arm, and who shares it.
        let table = Quantity::whole(48, Unit::In);
        let mut profiles =
            map::profiles(system, returns, &Actor::all_seeing(), &Ground::new(table, table)?);
        profiles.retain(|it| it.side != side && aboard(it).any(|id| units.contains(&id)));

        self.regroup(forces, cx);
        let (before, time) = (self.knowledge(), self.now(system.turn()));
        let mut seen = Knowledge::default();
        seen.enemies.extend(profiles.iter().map(|profile| {
            let counter = map.as_ref().and_then(|map| map.counter(profile.id));
            let place =
                counter.map_or(Place::Told(words.clone()), |it| Place::At(it.at, it.facing));
            Sighting { in_sight: false, ..glimpse((system, returns), profile, place, time) }
        }));
        let is_told = |seats: &BTreeSet<Seat>| commander.is_none_or(|it| seats.contains(&it));
        for observer in self.observers.iter_mut().filter(|it| it.side == side && is_told(&it.seats))
        {
            observer.knows.learn(seen.clone(), map.as_ref().map(|it| it.battlefield()));
        }
        let whom = commander.filter(|&it| forces.presence(it).is_some()).map(|it| forces.name(it));
        let whom = whom.or(forces.sides.get(side.0).map(String::as_str)).unwrap_or_default();
        let shown = profiles.iter().map(|it| it.id);
        let owners =
            profiles.iter().map(|it| forces.seat_of(it.id)).filter(|&it| cx.actor().runs(it));
        let owners = Vec::from_iter(owners);
        cx.whisper(owners, format!("Revealed to {whom}: {}.", forces.names(shown)));
        self.spread(system, &before, time.turn, cx);
        Ok(())
    }
}
