//! Carrying a battle's losses, strengths and other changes into the saved armies.

use std::collections::BTreeSet;
use std::iter::successors;

use super::{Campaign, name_of};
use crate::battle::army::{Survival, Survivors};
use crate::engine::roster::Entry;
use crate::engine::words::{fold, some_of};
use crate::engine::{Roster, Side, Text, strong, text};

impl Campaign {
    /// `started` is the battle's roster, whose armies are saved already. Gives the news.
    pub(super) fn carry_losses(&mut self, started: &Roster, survivors: &Survivors) -> Vec<Text> {
        let mut news = Vec::new();
        for (side, name) in started.sides.iter().enumerate() {
            let Some(at) = self.army(name) else { continue };
            let whole = with_absentees(&self.armies[at], started, Side(side), survivors);
            let (entries, lost) = remnant(&whole);
            let army = Roster { sides: vec![name_of(&self.armies[at]).to_owned()], entries };
            if army.entries.is_empty() {
                self.armies.remove(at);
                news.push(text![strong(name), " is destroyed, and leaves the campaign."]);
            } else if let Err(fault) = self.leaders_of(&army) {
                let words = " is saved whole, since what is left could not take the field. ";
                news.push(text![strong(name), words, fault.0, " /campaign edit changes it."]);
            } else {
                self.armies[at] = army;
                if !lost.is_empty() {
                    let lost = some_of(lost, 12);
                    news.push(text![strong(name), format!(" goes on without {lost}.")]);
                }
            }
        }
        news
    }
}

/// A side's survivors, and those of its saved army who were left out of the battle.
fn with_absentees(saved: &Roster, started: &Roster, side: Side, all: &Survivors) -> Survivors {
    let mut whole = all.clone();
    whole.retain(|_, (entry, _)| entry.side == side);
    let fielded = started.armies().swap_remove(side.0);
    let first = started.entries.iter().position(|entry| entry.side == side).unwrap_or(0);
    let (mut ids, unused) = (Vec::new(), all.last_key_value().map_or(0, |(id, _)| id + 1));
    for (index, entry) in saved.entries.iter().enumerate() {
        let (parent, name) = (entry.parent.map(|at| ids[at]), fold(&entry.name));
        // One who was left out may have come as a reinforcement.
        let came =
            || whole.iter().find(|(_, (it, _))| it.parent == parent && fold(&it.name) == name);
        let fought = fielded.place_of(saved, index).map(|at| first + at);
        let id = fought.or_else(|| Some(*came()?.0)).unwrap_or(unused + index);
        let survival = Survival::of(false, !saved.is_leaf(index));
        whole.entry(id).or_insert_with(|| (Entry { parent, ..entry.clone() }, survival));
        ids.push(id);
    }
    whole
}

/// The entries that go on, in a roster's order, and the names of the others.
fn remnant(whole: &Survivors) -> (Vec<Entry>, Vec<&str>) {
    let chain = |id| successors(Some(id), |id| whole.get(id)?.0.parent);
    let is = |id: &usize, survival| whole.get(id).is_some_and(|it| it.1 == survival);
    let troops = whole.keys().copied().filter(|id| is(id, Survival::Survives));
    let kept: BTreeSet<usize> =
        troops.flat_map(chain).filter(|id| !is(id, Survival::Lost)).collect();
    let mut order = Vec::from_iter(kept.iter().copied());
    order.sort_by_cached_key(|&id| Vec::from_iter(Vec::from_iter(chain(id)).into_iter().rev()));
    let entries = order.iter().map(|id| {
        let superior = chain(*id).skip(1).find(|above| kept.contains(above));
        let parent = order.iter().position(|&it| Some(it) == superior);
        Entry { parent, side: Side(0), ..whole[id].0.clone() }
    });
    let lost = whole.iter().filter(|(id, _)| !kept.contains(id));
    (entries.collect(), lost.map(|(_, (entry, _))| entry.name.as_str()).collect())
}
