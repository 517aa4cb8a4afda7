//! Armies that change during a battle, under every system: the actions of `/army`.

mod show;
mod survivors;
mod verbs;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::show::{Standing, lines};
pub use self::survivors::{Survival, Survivors, survivors};
pub use self::verbs::{VERBS, ask};
use super::erased::join;
use super::{Context, Fate, Loss, System};
use crate::engine::roster::{Entry, MAX_NAME, MAX_NOTE};
use crate::engine::words::some_of;
use crate::engine::{Actor, EntryId, Refusal, Side, ensure, refuse, strong, text};
use crate::forces::{Forces, Presence};

/// The field that tells one of these actions from a system's own.
pub(super) const TAG: &str = "army";

/// It goes into the log, so its fields are a promise.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Add { side: Side, under: Option<EntryId>, entries: Vec<Entry> },
    Arrive(Vec<EntryId>),
    Transfer { unit: EntryId, to: EntryId },
    Rename { unit: EntryId, name: String },
    Record { units: Vec<EntryId>, loss: Option<Loss>, strength: Option<u32>, note: Option<String> },
}

/// What has been recorded of an entry. It is kept apart from the forces, since it can be a secret.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Return {
    strength: Option<u32>,
    note: Option<String>,
    /// Where the system keeps no account of it.
    fallen: bool,
}

pub type Returns = BTreeMap<EntryId, Return>;

pub(super) fn apply<S: System>(
    system: &mut S,
    returns: &mut Returns,
    by: &Actor,
    action: Action,
    cx: &mut Context,
) -> Result<(), Refusal> {
    let (before, mut forces) = (system.clone(), Forces::clone(system.forces()));
    match action {
        Action::Add { side, under, entries } => {
            may_add(&forces, by, side, under)?;
            ensure!(!entries.is_empty(), "Name at least one commander or unit.");
            let new = forces.append(entries, side, under)?;
            system.join(&forces.on_paper().into());
            system.muster(&Vec::from_iter(under.into_iter().chain(new.iter().copied())))?;
            let whom = under.map_or(&*forces.sides[side.0], |under| forces.name(under));
            let heads = new.iter().copied().filter(|&id| forces.superior(id) == under);
            let (here, held): (Vec<_>, Vec<_>) = heads.partition(|&id| forces.has(id));
            for (ids, how) in [(here, "Reinforcements"), (held, "In reserve")] {
                if !ids.is_empty() {
                    let line = text![format!("{how} for {whom}: "), strong(forces.names(ids)), "."];
                    cx.tell_to(forces.audience(side), line);
                }
            }
            let read = new.iter().filter_map(|&id| {
                let Entry { name, note, .. } = &forces[id];
                let note = (!note.is_empty()).then(|| format!("note “{note}”"));
                let guess = system.guess(id).map(|guess| format!("guessed: {guess}"));
                let doubts = Vec::from_iter(guess.into_iter().chain(note)).join(", ");
                (!doubts.is_empty()).then(|| format!("{name} ({doubts})"))
            });
            if let read @ [_, ..] = &Vec::from_iter(read)[..] {
                cx.tell_to(forces.audience(side), format!("Read as {}.", some_of(read, 12)));
            }
        }
        Action::Arrive(units) => {
            ensure!(!units.is_empty(), "Name a reserve to bring on.");
            for unit in units {
                may_arrive(&forces, by, unit)?;
                arrive(&mut forces, unit, cx);
            }
        }
        Action::Transfer { unit, to } => {
            may_transfer(&forces, by, unit, to)?;
            system.may_transfer(unit, to)?;
            let from = forces.superior(unit).map(|old| format!(" from {}", forces.name(old)));
            let passes = format!(" passes{} to ", from.unwrap_or_default());
            let line = text![strong(forces.name(unit)), passes, strong(forces.name(to)), "."];
            cx.tell_to(forces.audience(forces[unit].side), line);
            forces.transfer(unit, to)?;
        }
        Action::Rename { unit, name } => {
            may_change(&forces, by, unit)?;
            let fits = name.chars().count() <= MAX_NAME && !name.contains(char::is_control);
            ensure!(fits, "A name is one line of at most {MAX_NAME} characters.");
            ensure!(name.contains(char::is_alphanumeric), "A name needs a letter or a digit.");
            ensure!(name != forces[unit].name, "That is its name already.");
            let line = text![forces.name(unit), " is now called ", strong(&name), "."];
            cx.tell_to(forces.audience(forces[unit].side), line);
            forces.rename(unit, name)?;
        }
        Action::Record { units, loss, strength, note } => {
            ensure!(!units.is_empty(), "Name a unit.");
            ensure!(
                loss.is_some() || strength.is_some() || note.is_some(),
                "Say what has changed."
            );
            let length = note.as_ref().map_or(0, |note| note.chars().count());
            ensure!(
                length <= MAX_NOTE,
                "That note has {length} characters. The limit is {MAX_NOTE}."
            );
            for unit in units {
                may_record(system.forces(), S::KEEPS_STATES_SECRET, by, unit)?;
                let known = returns.entry(unit).or_default();
                let mut news = known.update(&forces[unit], strength, &note);
                match (loss, system.fate(unit)) {
                    (None, _) => {}
                    (Some(loss), Some(_)) => system.record_loss(by, unit, loss, cx)?,
                    (Some(Loss::Lost), None) => {
                        forces.lose(unit);
                        news.insert(0, "lost".to_owned());
                    }
                    (Some(Loss::Fallen), None) => {
                        known.fallen = true;
                        news.insert(0, "fallen".to_owned());
                    }
                }
                let line = text![strong(forces.name(unit)), format!(": {}.", news.join(", "))];
                match S::KEEPS_STATES_SECRET {
                    _ if news.is_empty() => {}
                    true => drop(cx.whisper([forces.seat_of(unit)], line)),
                    false => drop(cx.tell_to(forces.audience(forces[unit].side), line)),
                }
            }
        }
    }
    join(system, forces);
    system.resume(&before, cx)
}

pub(super) fn arrive(forces: &mut Forces, unit: EntryId, cx: &mut Context) {
    forces.arrive(unit);
    let with = match forces.names(forces.subordinates(unit)) {
        names if names.is_empty() => names,
        names => format!(", with {names}"),
    };
    let line = text!["Arriving: ", strong(forces.name(unit)), with, "."];
    cx.tell_to(forces.audience(forces[unit].side), line).rings = forces.fog.is_on();
}

impl Return {
    /// Gives a clause for each change.
    fn update(
        &mut self,
        entry: &Entry,
        strength: Option<u32>,
        note: &Option<String>,
    ) -> Vec<String> {
        let was = self.strength.or(entry.strength).map(|was| format!(" (was {was})"));
        self.strength = strength.or(self.strength);
        self.note = note.clone().or(self.note.take());
        let strength = strength.map(|now| format!("strength {now}{}", was.unwrap_or_default()));
        let note = note.as_ref().map(|note| match note.as_str() {
            "" => "no note".to_owned(),
            note => format!("“{note}”"),
        });
        strength.into_iter().chain(note).collect()
    }
}

fn may_change(forces: &Forces, by: &Actor, id: EntryId) -> Result<(), Refusal> {
    let name = match forces.presence(id) {
        None => refuse!("This battle has no such unit."),
        Some(Presence::Lost) => refuse!("{} is lost.", forces.name(id)),
        Some(_) => forces.name(id),
    };
    ensure!(
        forces.answers_to(by, id),
        "{name} is not yours. Its own player, a superior’s player or the umpire can change it."
    );
    Ok(())
}

fn may_add(forces: &Forces, by: &Actor, side: Side, under: Option<EntryId>) -> Result<(), Refusal> {
    if let Some(under) = under {
        may_change(forces, by, under)?;
        ensure!(forces[under].side == side, "{} is on another side.", forces.name(under));
        return Ok(());
    }
    let mut heads =
        forces.listed().filter(|&id| forces[id].side == side && forces[id].parent.is_none());
    ensure!(
        heads.any(|head| forces.answers_to(by, head)),
        "Only a player at the head of a side, or the umpire, can add directly to it."
    );
    Ok(())
}

fn may_arrive(forces: &Forces, by: &Actor, id: EntryId) -> Result<(), Refusal> {
    may_change(forces, by, id)?;
    let name = forces.name(id);
    ensure!(!forces.has(id), "{name} is on the field already.");
    match forces.superiors(id).filter(|&above| !forces.has(above)).last() {
        Some(above) => refuse!("{name} is under {}, who must arrive first.", forces.name(above)),
        None => Ok(()),
    }
}

fn may_transfer(forces: &Forces, by: &Actor, id: EntryId, to: EntryId) -> Result<(), Refusal> {
    may_change(forces, by, id)?;
    ensure!(forces.presence(to).is_some(), "This battle has no such commander.");
    let (name, commander) = (forces.name(id), forces.name(to));
    ensure!(forces[to].side == forces[id].side, "{commander} is on another side.");
    ensure!(forces.chain(to).all(|it| it != id), "{commander} is a part of the command of {name}.");
    ensure!(forces.superior(id) != Some(to), "{name} is under {commander} already.");
    ensure!(forces.seats.contains(&to), "{commander} is no commander.");
    ensure!(forces.has(to), "{commander} is not on the field.");
    Ok(())
}

/// Where states are secret, a superior's player could learn one from a refusal.
fn may_record(forces: &Forces, secret: bool, by: &Actor, id: EntryId) -> Result<(), Refusal> {
    may_change(forces, by, id)?;
    let name = forces.name(id);
    ensure!(forces.has(id), "{name} has not arrived.");
    ensure!(
        !secret || by.sees(forces.seat_of(id)),
        "How {name} stands is a secret. Its own player or a neutral umpire records that."
    );
    Ok(())
}

/// How it stands, for a viewer who may know.
pub(super) fn standing<S: System>(
    system: &S,
    returns: &Returns,
    id: EntryId,
    viewer: &Actor,
) -> Standing {
    let forces = system.forces();
    let (entry, mut fate) = (&forces[id], Fate::default());
    let (mut strength, mut note) = (entry.strength, entry.note.clone());
    if !S::KEEPS_STATES_SECRET || viewer.sees(forces.seat_of(id)) {
        let known = returns.get(&id).cloned().unwrap_or_default();
        let lost = forces.presence(id) == Some(Presence::Lost);
        fate = system.fate(id).unwrap_or(Fate { lost, fallen: known.fallen });
        (strength, note) = (known.strength.or(strength), known.note.unwrap_or(note));
    }
    Standing { fate, strength, note }
}
