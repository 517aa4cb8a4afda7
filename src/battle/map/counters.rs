//! What each counter stands for: its arm, its allowance and its badges.

use std::collections::BTreeMap;

use crate::battle::System;
use crate::battle::army::{self, Returns};
use crate::engine::roster::{ARM, Entry, MOVE};
use crate::engine::words::{any_of, fold};
use crate::engine::{Actor, EntryId, Refusal};
use crate::forces::{Forces, Presence};
use crate::map::{Arm, Ground, Profile, Quantity, State};

/// Where a roster states no arm, the first of these in a unit's name or note gives it.
const WORDS: [(Arm, &str); 4] = [
    (Arm::Guns, "artillery artillerie battery batterie guns gun cannon howitzer mortar mortars"),
    (Arm::Vehicle, "vehicle tank tanks panzer armour armor armoured armored"),
    (Arm::Foot, "foot infantry dismounted"),
    (
        Arm::Horse,
        "horse mounted cavalry hussars lancers dragoons cuirassiers uhlans cossacks knights squadron",
    ),
];

fn arm_in(text: &str) -> Option<Arm> {
    let text = text.to_lowercase();
    let words = Vec::from_iter(text.split(|letter: char| !letter.is_alphabetic()));
    let is_named = |(_, names): &(Arm, &str)| names.split(' ').any(|name| words.contains(&name));
    WORDS.into_iter().find(is_named).map(|(arm, _)| arm)
}

fn stated_arm(typed: &str) -> Option<Arm> {
    Arm::ALL.into_iter().find(|arm| arm.name() == fold(typed)).or_else(|| arm_in(typed))
}

fn arm_of(entry: &Entry, is_commander: bool) -> Arm {
    let flagged = [
        (Arm::Leader, is_commander),
        (Arm::Vehicle, entry.flag("vehicle")),
        (Arm::Horse, entry.flag("mounted")),
    ];
    (entry.word(ARM.name).and_then(stated_arm))
        .or(flagged.into_iter().find(|it| it.1).map(|it| it.0))
        .or_else(|| arm_in(&entry.note))
        .or_else(|| arm_in(&entry.name))
        .unwrap_or_default()
}

/// Refuses a `move` or an `arm` that cannot be read. A game with no map never reads them.
pub fn check_traits(forces: &Forces, ground: &Ground) -> Result<(), Refusal> {
    for entry in forces.listed().map(|id| &forces[id]) {
        let allowance = entry.word(MOVE.name).map(|it| Quantity::read(it, ground.unit));
        allowance.transpose().map_err(|cause| entry.fault(cause.0))?;
        if let Some(typed) = entry.word(ARM.name).filter(|it| stated_arm(it).is_none()) {
            let arms = any_of(Arm::ALL.map(Arm::name));
            return Err(entry.fault(format!("an arm is {arms}, not “{typed}”.")));
        }
    }
    Ok(())
}

/// The one whose counter it shares, at whatever remove.
pub fn carrier<S: System>(system: &S, id: EntryId) -> Option<EntryId> {
    let next = |&id: &EntryId| system.carrier(id).filter(|&it| it != id && system.forces().has(it));
    std::iter::successors(next(&id), next).take(crate::engine::roster::MAX_LEVELS).last()
}

/// Of everyone who is on the field, or was lost there.
pub fn profiles<S: System>(
    system: &S,
    returns: &Returns,
    viewer: &Actor,
    ground: &Ground,
) -> Vec<Profile> {
    let forces = system.forces();
    let (mut profiles, mut carried) = (Vec::new(), BTreeMap::<EntryId, Vec<_>>::new());
    // A unit that carries its sergeant is no commander.
    let superior = |id| forces.superior(id).filter(|&above| system.carrier(id) != Some(above));
    let commanders = std::collections::BTreeSet::from_iter(forces.listed().filter_map(superior));
    for id in forces.listed().filter(|&id| forces.presence(id) != Some(Presence::Reserve)) {
        if let Some(carrier) = carrier(system, id).filter(|_| forces.has(id)) {
            carried.entry(carrier).or_default().push((id, forces.name(id).to_owned()));
            continue;
        }
        let (entry, standing) = (&forces[id], army::standing(system, returns, id, viewer));
        let arm = arm_of(entry, commanders.contains(&id));
        let stated = entry.word(MOVE.name).and_then(|it| Quantity::read(it, ground.unit).ok());
        let mut profile = Profile {
            parent: forces.superior(id),
            allowance: stated.map(|it| ground.length(it)),
            state: if standing.fate.lost || !forces.has(id) {
                State::Fallen
            } else {
                State::Present
            },
            ..Profile::new(id, forces.name(id), entry.side, arm)
        };
        profile.badges.extend(standing.fate.fallen.then(|| "†".to_owned()));
        profile.badges.extend(
            standing
                .strength
                .filter(|_| standing.strength != entry.strength)
                .map(|it| it.to_string()),
        );
        system.profile(&mut profile, viewer, ground);
        profiles.push(profile);
    }
    for profile in &mut profiles {
        profile.carries = carried.remove(&profile.id).unwrap_or_default();
    }
    profiles
}
