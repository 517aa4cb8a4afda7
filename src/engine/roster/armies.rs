//! Taking a roster apart into its armies, and putting armies together.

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
        let mut roster = Roster::default();
        for army in armies {
            let (sides, entries) = (roster.sides.len(), roster.entries.len());
            for entry in army.entries {
                let (side, parent) = (Side(entry.side.0 + sides), entry.parent);
                roster.entries.push(Entry { side, parent: parent.map(|at| at + entries), ..entry });
            }
            for side in army.sides {
                let is_new = roster.sides.iter().all(|other| fold(other) != fold(&side));
                ensure!(is_new, "Two armies are called {side}. Make them one, or rename one.");
                roster.sides.push(side);
            }
        }
        let size = roster.entries.len();
        ensure!(size <= MAX_ENTRIES, "The armies have {size} entries. The limit is {MAX_ENTRIES}.");
        Ok(roster)
    }

    /// Brings an army up to date from a part of it that has been in the field. Whoever is new to
    /// it joins under their commander, and whoever stayed behind is unchanged.
    pub fn absorb(&mut self, fielded: &Roster) {
        for (index, entry) in fielded.entries.iter().enumerate() {
            if let Some(known) = self.place_of(fielded, index) {
                let Entry { name, parent, line, .. } = self.entries[known].clone();
                self.entries[known] = Entry { name, parent, line, ..entry.clone() };
                continue;
            }
            let parent = entry.parent.and_then(|at| self.place_of(fielded, at));
            let end = self.entries.len();
            // The commander's troops end at the first entry that hangs from somebody earlier.
            let at = parent.and_then(|parent| {
                (parent + 1..end).find(|&other| self.entries[other].parent < Some(parent))
            });
            let at = at.unwrap_or(end);
            let later = self.entries.iter_mut().filter_map(|entry| entry.parent.as_mut());
            later.filter(|parent| **parent >= at).for_each(|parent| *parent += 1);
            self.entries.insert(at, Entry { parent, ..entry.clone() });
        }
    }

    /// Drops an entry, unless others stand under it.
    pub fn release(&mut self, index: usize) {
        if self.entries.iter().all(|entry| entry.parent != Some(index)) {
            self.entries.remove(index);
            let later = self.entries.iter_mut().filter_map(|entry| entry.parent.as_mut());
            later.filter(|parent| **parent > index).for_each(|parent| *parent -= 1);
        }
    }

    /// The place here of another roster's entry: by its name, and among namesakes by its superior.
    pub fn place_of(&self, other: &Roster, index: usize) -> Option<usize> {
        let (name, parent) = (fold(&other.entries[index].name), other.entries[index].parent);
        let namesakes = |roster: &Roster| {
            Vec::from_iter(
                (0..roster.entries.len()).filter(|&at| fold(&roster.entries[at].name) == name),
            )
        };
        let mut here = namesakes(self);
        if here.len() + namesakes(other).len() > 2 {
            let parent = parent.map_or(Some(None), |at| self.place_of(other, at).map(Some))?;
            here.retain(|&at| self.entries[at].parent == parent);
        }
        here.pop()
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
        assert!(twice.0.contains("Two armies are called Red"), "{twice}");
    }

    #[test]
    fn an_army_keeps_those_who_stayed_behind_and_gains_recruits() {
        let mut army = read("Red\n- A\n-- B\n- C\n-- D", &[]).unwrap();
        army.absorb(&read("Red\n- A\n-- New\n- Newer", &[]).unwrap());
        assert_eq!(army.outline(&[]), "Red\n- A\n-- B\n-- New\n- C\n-- D\n- Newer");
    }

    #[test]
    fn namesakes_are_brought_up_to_date_apart() {
        let mut army = read("Red\n- A\n-- Guns (4)\n- B\n-- Guns (6)", &[]).unwrap();
        army.absorb(&read("Red\n- B\n-- Guns (5)\n- C\n-- Guns", &[]).unwrap());
        let outline = "Red\n- A\n-- Guns, strength 4\n- B\n-- Guns, strength 5\n- C\n-- Guns";
        assert_eq!(army.outline(&[]), outline);
    }
}
