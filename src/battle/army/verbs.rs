//! The dialogues of `/army`. All that they offer is public.

use serde_json::{Value, json};

use super::{Action, TAG, may_add, may_arrive, may_change, may_record, may_transfer};
use crate::battle::dialogue_of;
use crate::battle::{Battle, Loss};
use crate::engine::ask::Answer;
use crate::engine::roster::{MAX_NAME, MAX_NOTE, read_fragment};
use crate::engine::words::single_spaced;
use crate::engine::{
    Actor, Arg, Ask, Choice, DialogueStop, EntryId, Field, Refusal, Set, Side, Spec, ensure,
};
use crate::forces::Forces;

type Dialogue = fn(&dyn Battle, &Actor, &mut Ask) -> Result<Action, DialogueStop>;

const MOST_STRENGTH: i32 = 9_999_999;
/// Past this many, a button for each would crowd a phone.
const MOST_BUTTONS: usize = 8;

pub const VERBS: [(Spec, Dialogue); 5] = [
    (
        Spec::new("add", "Reinforce", "Add reinforcements, as lines of a roster").args(&[
            Arg::text("text", "Leave this out to get a form with room for many lines", 4000),
            Arg::choice("under", "Their commander, or a side"),
        ]),
        add,
    ),
    (
        Spec::new("arrive", "Bring on", "Bring a reserve onto the field")
            .args(&[Arg::choice("units", "The reserves, parted by commas")]),
        arrive,
    ),
    (
        Spec::new("transfer", "Transfer", "Put a unit or a commander under another commander")
            .args(&[
                Arg::choice("unit", "Who changes hands"),
                Arg::choice("to", "The new commander"),
            ]),
        transfer,
    ),
    (
        Spec::new("rename", "Rename", "Give a unit or a commander another name").args(&[
            Arg::choice("unit", "Who is renamed"),
            Arg::text("name", "The new name", MAX_NAME),
        ]),
        rename,
    ),
    (
        Spec::new("record", "Record", "Record a loss, a fallen commander, a strength or a note")
            .args(&[
                Arg::choice("units", "The units or commanders, parted by commas"),
                Arg::choice("event", "Lost, or fallen"),
                Arg::number("strength", "What each has left"),
                Arg::text("note", "Replaces the note; “none” removes it", MAX_NOTE),
            ]),
        record,
    ),
];

/// Runs the dialogue of one of [`VERBS`], and gives its action if the answers suffice.
pub fn ask(battle: &dyn Battle, by: &Actor, ask: &mut Ask) -> Result<Value, DialogueStop> {
    ensure!(
        by.umpire || !by.seats.is_empty(),
        "You have no troops in this game. /game join takes a seat that is vacant."
    );
    let dialogue = dialogue_of(&VERBS, ask)?;
    Ok(json!({ TAG: dialogue(battle, by, ask)? }))
}

/// Every entry, with those of the player's own sides first.
fn units(
    forces: &Forces,
    by: &Actor,
    rule: impl Fn(EntryId) -> Result<(), Refusal>,
) -> Vec<Choice<EntryId>> {
    let mut ids: Vec<EntryId> = forces.listed().collect();
    ids.sort_by_key(|&id| !forces.chain(id).any(|above| by.runs(above)));
    let superior =
        |id| forces.superior(id).map_or(&*forces.sides[forces[id].side.0], |it| forces.name(it));
    ids.into_iter()
        .map(|id| Choice::new(id, forces.name(id)).note(superior(id)).unless(rule(id)))
        .collect()
}

fn several(
    ask: &mut Ask,
    prompt: &str,
    choices: Vec<Choice<EntryId>>,
) -> Result<Vec<EntryId>, DialogueStop> {
    let open: Vec<_> = choices.iter().enumerate().filter(|(_, it)| it.offer.is_open()).collect();
    let few = open.iter().filter(|_| open.len() <= MOST_BUTTONS);
    let singly = few.map(|(place, it)| Set::new(&it.offer.label, [*place])).collect();
    ask.many("units", prompt, choices, 1..=usize::MAX, singly)
}

fn add(battle: &dyn Battle, by: &Actor, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let forces = battle.forces();
    let mut entries = units(forces, by, |id| may_change(forces, by, id));
    entries.sort_by_key(|it| !forces.seats.contains(&it.value));
    let entries = entries
        .into_iter()
        .map(|it| Choice { value: (forces[it.value].side, Some(it.value)), offer: it.offer });
    let sides = forces.sides.iter().enumerate().map(|(side, name)| {
        let choice = Choice::new((Side(side), None), name).note("directly under the side");
        choice.unless(may_add(forces, by, Side(side), None))
    });
    let is_flat = forces.listed().all(|id| forces[id].parent.is_none());
    let choices: Vec<_> = match is_flat {
        true => sides.chain(entries).collect(),
        false => entries.chain(sides).collect(),
    };
    if ask.has("text") && !ask.has("under") {
        // If the player's troops have one head, nobody else can be meant.
        let mine = by.seats.iter().filter(|&&seat| !forces.superiors(seat).any(|it| by.runs(it)));
        let mut heads = mine.map(|&seat| (forces[seat].side, (!is_flat).then_some(seat)));
        let head = heads.next().filter(|first| heads.all(|other| other == *first));
        let place = choices.iter().position(|choice| Some(choice.value) == head);
        ask.draft.answers.extend(place.map(|place| ("under", Answer::Picked(vec![place]))));
    }
    let (side, under) = ask.choose("under", "Whom do the reinforcements join?", choices)?;
    let field = Field::new("text", "One a line, with dashes for those below", "Guard Cavalry");
    let [text] = ask.form("Reinforcements", [field])?;
    Ok(Action::Add { side, under, entries: read_fragment(&text, battle.about().traits)? })
}

fn arrive(battle: &dyn Battle, by: &Actor, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let forces = battle.forces();
    let mut choices = units(forces, by, |id| may_arrive(forces, by, id));
    choices.iter_mut().for_each(|it| it.offer.moot = forces.has(it.value));
    ensure!(
        ask.has("units") || choices.iter().any(|it| it.offer.is_open()),
        "You have nothing in reserve. /army add brings reinforcements that are not listed."
    );
    Ok(Action::Arrive(several(ask, "Who arrives?", choices)?))
}

fn transfer(battle: &dyn Battle, by: &Actor, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let forces = battle.forces();
    let allowed =
        |id, to| may_transfer(forces, by, id, to).and_then(|()| battle.may_transfer(id, to));
    // With a commander named, the refusal is about that commander.
    let is_named = ask.draft.text("to").is_some();
    let movable = units(forces, by, |id| {
        may_change(forces, by, id)?;
        let mut friends = forces.seats.iter().filter(|&&to| forces[to].side == forces[id].side);
        let can = is_named || friends.any(|&to| allowed(id, to).is_ok());
        ensure!(can, "No other commander can take {} just now.", forces.name(id));
        Ok(())
    });
    let unit = ask.choose("unit", "Who changes hands?", movable)?;
    let prompt = format!("Who takes over {}?", forces.name(unit));
    let to = ask.choose("to", prompt, units(forces, by, |to| allowed(unit, to)))?;
    Ok(Action::Transfer { unit, to })
}

fn rename(battle: &dyn Battle, by: &Actor, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let forces = battle.forces();
    let choices = units(forces, by, |id| may_change(forces, by, id));
    let unit = ask.choose("unit", "Who gets a new name?", choices)?;
    let field = Field::new("name", "The new name", "Old Guard").value(&forces[unit].name);
    let [name] = ask.form("Rename", [field])?;
    Ok(Action::Rename { unit, name: single_spaced(&name) })
}

#[derive(Clone, Copy)]
enum Report {
    Loss(Loss),
    Strength,
    Note,
}

fn record(battle: &dyn Battle, by: &Actor, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (forces, secret) = (battle.forces(), battle.keeps_states_secret());
    let choices = units(forces, by, |id| may_record(forces, secret, by, id));
    let mut units = several(ask, "Record something for whom?", choices)?;
    let names = forces.names(units.iter().copied());

    let is_known = |id, loss| {
        let fate = battle.standing(id, by).fate;
        fate.lost || (loss == Loss::Fallen && fate.fallen)
    };
    let is_news = |loss| {
        ensure!(units.iter().any(|&id| !is_known(id, loss)), "That is known of {names} already.");
        Ok(())
    };
    let reports = [
        Choice::new(Report::Loss(Loss::Lost), "Lost or destroyed").unless(is_news(Loss::Lost)),
        Choice::new(Report::Loss(Loss::Fallen), "Fallen or killed").unless(is_news(Loss::Fallen)),
        Choice::new(Report::Strength, "Strength"),
        Choice::new(Report::Note, "Note"),
    ];
    let report = match ask.has("event") || !(ask.has("strength") || ask.has("note")) {
        true => {
            Some(ask.choose("event", format!("What is there to record of {names}?"), reports)?)
        }
        false => None,
    };
    let (mut strength, mut note) = (None, None);
    if ask.has("strength") || matches!(report, Some(Report::Strength)) {
        strength = Some(ask.number("strength", "Strength now", 0..=MOST_STRENGTH)?.unsigned_abs());
    }
    if ask.has("note") || matches!(report, Some(Report::Note)) {
        let now = units.first().map(|&id| battle.standing(id, by).note).unwrap_or_default();
        let field = Field::new("note", "Leave it empty for no note", "Low on ammunition");
        let [typed] = ask.form("Note", [field.value(now).optional()])?;
        note = Some(if typed.eq_ignore_ascii_case("none") {
            String::new()
        } else {
            single_spaced(&typed)
        });
    }
    let loss = if let Some(Report::Loss(loss)) = report { Some(loss) } else { None };
    units.retain(|&id| loss.is_none_or(|loss| !is_known(id, loss)));
    Ok(Action::Record { units, loss, strength, note })
}
