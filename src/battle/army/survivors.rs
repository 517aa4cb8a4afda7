//! What is left of the armies for a campaign's next battle.

use std::collections::BTreeMap;

use super::{Returns, Standing, standing};
use crate::battle::System;
use crate::engine::roster::{Entry, MAX_NOTE};
use crate::engine::words::clip;
use crate::engine::{Actor, EntryId};
use crate::forces::Presence;

const FELL: &str = "a successor commands";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Survival {
    Survives,
    /// It has no troops of its own, and stays as long as any below it survive.
    WithTroops,
    /// Any survivors below it pass to its superior.
    Lost,
}

/// Every entry as the battle leaves it, by its id. Parents are ids too.
pub type Survivors = BTreeMap<usize, (Entry, Survival)>;

pub fn survivors<S: System>(system: &S, returns: &Returns) -> Survivors {
    let (mut on_paper, everyone) = (system.clone(), Actor::all_seeing());
    let forces = system.forces();
    on_paper.join(&forces.on_paper().into());
    let survivor = |id: EntryId| {
        let Standing { fate, strength, mut note } = standing(system, returns, id, &everyone);
        if fate.fallen && !note.contains(FELL) {
            note = clip(format!("{FELL}, {note}").trim_end_matches([',', ' ']), MAX_NOTE);
        }
        let mut entry =
            Entry { strength, note, reserve: false, arrives: None, ..forces[id].clone() };
        let survival = match forces.presence(id) {
            Some(Presence::Lost) => Survival::Lost,
            _ => on_paper.survival(id, &mut entry),
        };
        (id.0, (entry, survival))
    };
    forces.listed().map(survivor).collect()
}

impl Survival {
    /// For an entry that is either troops or their commander, as its place in the tree says.
    pub fn of(is_lost: bool, has_subordinates: bool) -> Self {
        match (is_lost, has_subordinates) {
            (true, _) => Self::Lost,
            (false, true) => Self::WithTroops,
            (false, false) => Self::Survives,
        }
    }
}
