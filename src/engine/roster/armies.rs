//! Taking a roster apart into its armies, and putting armies together.

use std::collections::BTreeSet;

use super::{Entry, MAX_ENTRIES, Roster};
use crate::engine::words::fold;
use crate::engine::{Refusal, Side, ensure};

impl Roster {
    /// Each side as a roster of its own.
    pub fn armies(&self) -> Vec<Roster> {
        let army = |(side, name): (usize, &String)| {
            let first = self.entries.iter().position(|entry| entry.side.0 == side).unwrap_or(0);
            let entries = self.entries.iter().filter(|entry| entry.side.0 == side).map(|entry| {
                Entry { side: Side(0), parent: entry.parent.map(|at| at - first), ..entry.clone() }
            });
            Roster { sides: vec![name.clone()], entries: entries.collect() }
        };
        self.sides.iter().enumerate().map(army).collect()
    }

    pub fn of_armies(armies: impl IntoIterator<Item = Roster>) -> Result<Self, Refusal> {
        let (mut roster, mut names) = (Roster::default(), BTreeSet::new());
        for army in armies {
            let (sides, entries) = (roster.sides.len(), roster.entries.len());
            for entry in army.entries {
                if !names.insert(fold(&entry.name)) {
                    return Err(entry.fault("another army has this name too. Change one of them."));
                }
                let (side, parent) = (Side(entry.side.0 + sides), entry.parent);
                roster.entries.push(Entry { side, parent: parent.map(|at| at + entries), ..entry });
            }
            roster.sides.extend(army.sides);
        }
        let size = roster.entries.len();
        ensure!(size <= MAX_ENTRIES, "The armies have {size} entries. The limit is {MAX_ENTRIES}.");
        Ok(roster)
    }

    /// Brings an army up to date from a part of it that has been in the field. Whoever is new to
    /// it joins under his commander, and whoever stayed behind stays as he was.
    pub fn absorb(&mut self, fielded: &Roster) {
        let place = |army: &Roster, name: &str| {
            army.entries.iter().position(|entry| fold(&entry.name) == fold(name))
        };
        for entry in &fielded.entries {
            if let Some(known) = place(self, &entry.name) {
                self.entries[known].traits.clone_from(&entry.traits);
                continue;
            }
            let parent = entry.parent.and_then(|at| place(self, &fielded.entries[at].name));
            let end = self.entries.len();
            // His commander's troops end at the first entry that hangs from somebody earlier.
            let at = parent.and_then(|parent| {
                (parent + 1..end).find(|&other| self.entries[other].parent < Some(parent))
            });
            let at = at.unwrap_or(end);
            let later = self.entries.iter_mut().filter_map(|entry| entry.parent.as_mut());
            later.filter(|parent| **parent >= at).for_each(|parent| *parent += 1);
            self.entries.insert(at, Entry { parent, ..entry.clone() });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::read;
    use super::*;

    #[test]
    fn armies_taken_apart_go_together_again() {
        let roster = read("Red\n- A\n-- B\nBlue\n- C\n-- D\n--- E", &[]).unwrap();
        assert_eq!(Roster::of_armies(roster.armies()).unwrap(), roster);
        let twice = Roster::of_armies([roster.armies().remove(0), roster]).unwrap_err();
        assert!(twice.0.contains("another army has this name"), "{twice}");
    }

    #[test]
    fn an_army_keeps_those_who_stayed_behind_and_gains_recruits() {
        let mut army = read("Red\n- A\n-- B\n- C\n-- D", &[]).unwrap();
        army.absorb(&read("Red\n- A\n-- New\n- Newer", &[]).unwrap());
        assert_eq!(army.outline(&[]), "Red\n- A\n-- B\n-- New\n- C\n-- D\n- Newer");
    }
}
