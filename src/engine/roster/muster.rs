//! Gathers entries in any order, holds them to the limits, and sorts them into a [`Roster`].

use std::collections::HashMap;

use super::decode::straighten_quotes;
use super::{Entry, MAX_ENTRIES, MAX_LEVELS, MAX_NAME, Roster, Stated, cite, on_line};
use crate::engine::words::{fold, single_spaced};
use crate::engine::{Refusal, Side, ensure};

#[derive(Default)]
pub(super) struct Muster {
    /// Each with the line that first named it.
    sides: Vec<(String, usize)>,
    side_by_name: HashMap<String, Side>,
    pub entries: Vec<Entry>,
    entry_by_name: HashMap<String, usize>,
}

impl Muster {
    /// The side of this name, which is new unless it was named before.
    pub fn side(&mut self, name: &str, line: usize) -> Result<Side, Refusal> {
        let name = checked_name(name).map_err(|cause| on_line(line, cause))?;
        let side = self.side_by_name.entry(fold(&name)).or_insert_with(|| {
            self.sides.push((name, line));
            Side(self.sides.len() - 1)
        });
        Ok(*side)
    }

    pub fn find_side(&self, name: &str) -> Option<Side> {
        self.side_by_name.get(&fold(name)).copied()
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.entry_by_name.get(&fold(name)).copied()
    }

    pub fn add(
        &mut self,
        name: &str,
        (side, parent): (Side, Option<usize>),
        traits: Stated,
        line: usize,
    ) -> Result<usize, Refusal> {
        let name = checked_name(name).map_err(|cause| on_line(line, cause))?;
        let index = self.entries.len();
        ensure!(
            index < MAX_ENTRIES,
            "Line {line}: a roster holds at most {MAX_ENTRIES} entries, and this is one more."
        );
        if let Some(first) = self.entry_by_name.insert(fold(&name), index) {
            let Entry { name: taken, line: first, .. } = &self.entries[first];
            let cause = format!(
                "{} is already on line {first}. Names must differ, even between sides, and by \
                 more than case, accents or punctuation: try {}.",
                cite(taken),
                cite(&format!("{name} 2"))
            );
            return Err(on_line(line, cause));
        }
        self.entries.push(Entry { parent, traits, ..Entry::new(name, side, line) });
        Ok(index)
    }

    pub fn finish(self) -> Result<Roster, Refusal> {
        ensure!(
            !self.sides.is_empty(),
            "That roster is empty. Write each side on a line, and under it its commanders and \
             units, with one more dash for each level."
        );
        let mut roots = vec![Vec::new(); self.sides.len()];
        let mut below = vec![Vec::new(); self.entries.len()];
        for (index, entry) in self.entries.iter().enumerate() {
            self.check_chain(entry)?;
            match entry.parent {
                Some(parent) => below[parent].push(index),
                None => roots[entry.side.0].push(index),
            }
        }
        let mut roster = Roster::default();
        for ((name, line), roots) in self.sides.iter().zip(roots) {
            ensure!(
                !roots.is_empty(),
                "Line {line}: {} stands as a side, but nobody is under it. If it is a commander \
                 or a unit, put it under its side; if it is a note, start it with //.",
                cite(name)
            );
            let side = Side(roster.sides.len());
            roster.sides.push(name.clone());
            let mut waiting: Vec<_> = roots.iter().rev().map(|&root| (root, None)).collect();
            while let Some((index, parent)) = waiting.pop() {
                let place = Some(roster.entries.len());
                waiting.extend(below[index].iter().rev().map(|&next| (next, place)));
                roster.entries.push(Entry { side, parent, ..self.entries[index].clone() });
            }
        }
        Ok(roster)
    }

    fn check_chain(&self, entry: &Entry) -> Result<(), Refusal> {
        let superiors = std::iter::successors(entry.parent, |&above| self.entries[above].parent);
        let superiors: Vec<usize> = superiors.take(MAX_ENTRIES + 1).collect();
        if let Some(&circling) = superiors.get(MAX_ENTRIES) {
            return Err(self.entries[circling]
                .fault("this chain of command runs in a circle. Somebody must have no superior."));
        }
        if superiors.len() >= MAX_LEVELS {
            return Err(entry.fault(format!(
                "a side has at most {MAX_LEVELS} levels, and this is on level {}.",
                superiors.len() + 1
            )));
        }
        Ok(())
    }
}

/// A name as it is kept: with single spaces and straight quotes.
pub(super) fn checked_name(name: &str) -> Result<String, Refusal> {
    let name = straighten_quotes(&single_spaced(name));
    let length = name.chars().count();
    ensure!(length > 0, "the name is missing.");
    ensure!(
        length <= MAX_NAME,
        "{} has {length} characters, and a name may have {MAX_NAME}.",
        cite(&name)
    );
    ensure!(
        !name.contains(char::is_control),
        "{} holds an invisible control character. Type it afresh.",
        cite(&name)
    );
    Ok(name)
}
