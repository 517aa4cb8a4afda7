//! The dialogues of `/map` that change positions. They see only the player's own map.

use serde_json::{Value, json};

use super::actions::{Action, TAG, may_command, may_mark, may_place};
use super::moving::{DESTINATION, FACING, HALF, TO, ask_move, spot_arg, suggest_spots};
use crate::battle::Battle;
use crate::battle::dialogue_of;
use crate::engine::{
    Actor, Arg, Ask, Choice, DialogueStop, EntryId, Field, Refusal, Set, Side, Spec, ensure,
    refuse, strong, text,
};
use crate::map::{Move, State, TooFar, View};

/// Somebody at a map.
pub struct Access<'a> {
    pub battle: &'a dyn Battle,
    pub by: &'a Actor,
    map: View,
}

type Dialogue = fn(&Access, &mut Ask) -> Result<Action, DialogueStop>;

/// Past this many, a button for each would crowd a phone.
const MOST_BUTTONS: usize = 10;
const UNITS: Arg =
    Arg::choice("units", "One, several parted by commas, or a commander with troops");

pub const VERBS: [(Spec, Dialogue); 4] = [
    (
        Spec::new("move", "Move", "Move a unit, several, or a commander with all the troops below")
            .args(&[UNITS, TO, FACING, HALF, DESTINATION]),
        movement,
    ),
    (
        Spec::new(
            "place",
            "Place",
            "Deploy troops, place reinforcements, or as umpire correct a position",
        )
        .args(&[UNITS, spot_arg("at", "A spot: C4, C4 ne, 12,30 or a name"), FACING]),
        place,
    ),
    (
        Spec::new("mark", "Mark", "Put an objective, smoke or a note on the map").args(&[
            spot_arg("at", "A spot: C4, C4 ne, 12,30 or a name"),
            Arg::text("text", "A few words", 40),
            Arg::choice("for", "Everyone, or your own side alone"),
        ]),
        mark,
    ),
    (
        Spec::new("unmark", "Unmark", "Take a mark off the map")
            .args(&[Arg::choice("mark", "The mark")]),
        unmark,
    ),
];

/// Runs the dialogue of one of [`VERBS`], and gives its action if the answers suffice.
pub fn ask(battle: &dyn Battle, by: &Actor, ask: &mut Ask) -> Result<Value, DialogueStop> {
    let Some(map) = battle.map(by) else { refuse!("{}", super::NONE) };
    ensure!(
        by.umpire || !by.seats.is_empty(),
        "You have no troops in this game. /game join takes a seat that is vacant."
    );
    let dialogue = dialogue_of(&VERBS, ask)?;
    let battle = &*battle.known_to(by);
    Ok(json!({ TAG: dialogue(&Access { battle, by, map }, ask)? }))
}

/// What the player picked: whole armies, and counters.
#[derive(Default)]
struct Picked {
    armies: Vec<(Side, Vec<EntryId>)>,
    units: Vec<EntryId>,
}

impl Access<'_> {
    /// Offers each counter that `rule` allows, each commander with his troops, and `armies`.
    fn pick(
        &self,
        ask: &mut Ask,
        prompt: &str,
        rule: impl Fn(EntryId) -> Result<(), Refusal>,
        with_armies: bool,
    ) -> Result<Picked, DialogueStop> {
        let (forces, map) = (self.battle.forces(), &self.map);
        let standing = map.counters().iter().filter(|it| it.profile.state == State::Present);
        // A sighting is no entry of the forces.
        let standing = standing.filter(|it| forces.has(it.profile.id));
        let mut counters = Vec::from_iter(standing.map(|it| (it, rule(it.profile.id))));
        counters
            .sort_by_key(|(it, _)| !forces.chain(it.profile.id).any(|above| self.by.runs(above)));
        let allowed =
            Vec::from_iter(counters.iter().filter(|it| it.1.is_ok()).map(|it| it.0.profile.id));
        let those = |is_in: &dyn Fn(EntryId) -> bool| {
            Vec::from_iter(allowed.iter().copied().filter(|&id| is_in(id)))
        };

        let mut choices = Vec::new();
        for (side, name) in forces.sides.iter().enumerate().filter(|_| with_armies) {
            let army = those(&|id| forces[id].side == Side(side));
            if !army.is_empty() {
                choices.push(
                    Choice::new((Some(Side(side)), army), format!("All of {name}"))
                        .note("in its zone"),
                );
            }
        }
        for (counter, verdict) in &counters {
            let (id, name) = (counter.profile.id, &counter.profile.name);
            let square = map.ground().locate(counter.at);
            choices.push(Choice::new((None, vec![id]), name).note(square).unless(verdict.clone()));
            if verdict.is_ok() && forces.has_subordinates(id) {
                let command = those(&|below| forces.includes(id, below));
                choices.extend(
                    (command.len() > 1)
                        .then(|| Choice::new((None, command), format!("{name} and troops"))),
                );
            }
        }
        let open = Vec::from_iter(choices.iter().enumerate().filter(|it| it.1.offer.is_open()));
        let quick = open.iter().filter(|it| open.len() <= MOST_BUTTONS || it.1.value.0.is_some());
        let sets = quick.map(|(place, it)| Set::new(&it.offer.label, [*place])).collect();
        let mut picked = Picked::default();
        for (army, ids) in ask.many("units", prompt, choices, 1..=usize::MAX, sets)? {
            match army {
                Some(side) => picked.armies.push((side, ids)),
                None => picked.units.extend(ids),
            }
        }
        Ok(picked)
    }
}

fn movement(access: &Access, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (Access { battle, by, map }, forces) = (access, access.battle.forces());
    ensure!(map.turn.is_some(), "The game has not started. /map place deploys your troops.");
    if !ask.has("units") {
        suggest_spots(map, ask, &[TO.name], None)?;
    }
    let rule = |id| may_command(forces, by, id).and_then(|()| battle.may_move(by, id));
    let units = access.pick(ask, "Who moves?", |id| rule(id).map(drop), false)?.units;
    let strictest = units.iter().filter_map(|&id| rule(id).ok()).find(|it| *it != TooFar::Warn);
    let prompt = text!["Where to, for ", strong(forces.names(units.iter().copied())), "?"];
    Ok(Action::Move(ask_move(map, ask, prompt, &units, strictest.unwrap_or(TooFar::Warn))?))
}

fn place(access: &Access, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (Access { by, map, .. }, forces) = (access, access.battle.forces());
    suggest_spots(map, ask, &["at"], None)?;
    let Picked { armies, mut units } =
        access.pick(ask, "Whom do you place?", |id| may_place(map, forces, by, id), true)?;
    if units.is_empty() && !ask.has("at") {
        let moves = armies.iter().map(|(side, army)| map.deploy(*side, army));
        return Ok(Action::Place(moves.collect::<Result<Vec<Vec<Move>>, _>>()?.concat()));
    }
    units.extend(armies.into_iter().flat_map(|(_, army)| army));
    let [at, facing] = ask.form(
        "Place at a spot",
        [
            Field::new("at", "Such as C4, C4 ne, 12,30 or a name", "C4"),
            Field::new(FACING.name, "Facing", "north").optional(),
        ],
    )?;
    let moves = map.place(&units, &at, Some(&*facing).filter(|it| !it.is_empty()))?;
    // In fog nobody would see reinforcements put down behind the enemy.
    let keeps_to_zone = (map.turn.is_none() || forces.fog.is_on()) && !by.umpire;
    if let Some(&first) = units.first().filter(|_| keeps_to_zone) {
        map.check_zone(forces[first].side, map.spot(&at, Some(first))?)?;
    }
    Ok(Action::Place(moves))
}

fn mark(Access { battle, by, map }: &Access, ask: &mut Ask) -> Result<Action, DialogueStop> {
    suggest_spots(map, ask, &["at"], None)?;
    let forces = battle.forces();
    let sides = forces.sides.iter().enumerate().map(|(side, name)| {
        Choice::new(Some(Side(side)), name).unless(may_mark(forces, by, Some(Side(side))))
    });
    let mut audiences = Vec::from_iter([Choice::new(None, "Everyone")].into_iter().chain(sides));
    if let [_, own] = &mut Vec::from_iter(audiences.iter_mut().filter(|it| it.offer.is_open()))[..]
    {
        own.offer.note = std::mem::replace(&mut own.offer.label, "My side".to_owned());
    }
    let side = ask.preset("for", "For", audiences)?;
    let [at, words] = ask.form(
        "Mark the map",
        [
            Field::new("at", "Such as C4, C4 ne, 12,30 or a name", "C4"),
            Field::new("text", "A few words", "Smoke"),
        ],
    )?;
    Ok(Action::Mark(map.mark(&at, &words, side)?))
}

fn unmark(Access { battle, by, map }: &Access, ask: &mut Ask) -> Result<Action, DialogueStop> {
    ensure!(!map.marks().is_empty(), "There is no mark on the map.");
    let marks = map.marks().iter().map(|mark| {
        Choice::new(mark, map.label_of(mark)).unless(may_mark(battle.forces(), by, mark.side))
    });
    Ok(Action::Unmark(ask.choose("mark", "Which mark goes?", marks)?.clone()))
}
