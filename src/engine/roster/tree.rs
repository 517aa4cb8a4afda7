//! Gathers sides, entries and faults in any order, and sorts them into a [`Roster`].

use std::collections::HashMap;
use std::fmt::Display;

use super::decode::straighten_quotes;
use super::label::Label;
use super::vocabulary::{ARRIVES, RESERVE, STRENGTH, Vocabulary};
use super::{
    Entry, MAX_ENTRIES, MAX_FAULTS, MAX_LEVELS, MAX_NAME, Reading, Roster, Value, all_faults, cite,
};
use crate::engine::words::{fold, single_spaced};
use crate::engine::{Refusal, Side, ensure};

/// A side or an entry.
pub(super) struct Node {
    pub label: Label,
    pub line: usize,
    pub parent: Option<usize>,
}

#[derive(Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// The node of each side, by folded name.
    pub sides: HashMap<String, usize>,
    /// Each with its line.
    pub faults: Vec<(usize, String)>,
    pub remarks: Vec<String>,
}

impl Tree {
    pub fn fault(&mut self, line: usize, cause: impl Display) {
        self.faults.push((line, format!("Line {line}: {cause}")));
    }

    /// The side of this name, which is new unless it was named before.
    pub fn side(&mut self, name: &str, line: usize) -> usize {
        if let Some(&known) = self.sides.get(&fold(name)) {
            return known;
        }
        self.sides.insert(fold(name), self.nodes.len());
        self.add(Label::plain(name), None, line)
    }

    pub fn add(&mut self, mut label: Label, parent: Option<usize>, line: usize) -> usize {
        match checked_name(&label.name) {
            Ok(name) => label.name = name,
            Err(cause) => self.fault(line, cause),
        }
        if label.copies == Some(0) {
            self.fault(line, "“0 x” is no units. Leave the line out.");
        }
        label.stated.faults.drain(..).for_each(|cause| self.fault(line, cause));
        self.nodes.push(Node { label, line, parent });
        self.nodes.len() - 1
    }

    /// Whether it is past the limit, so that reading on is wasted.
    pub fn is_full(&self) -> bool {
        self.nodes.len() > MAX_ENTRIES + self.sides.len().min(MAX_ENTRIES)
    }

    pub fn finish(mut self, vocabulary: &Vocabulary) -> Result<Reading, Refusal> {
        let mut below = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            node.parent.into_iter().for_each(|parent| below[parent].push(index));
        }
        let mut sides = Vec::from_iter(self.sides.values().copied());
        sides.sort_unstable();
        let mut roster = Roster::default();
        for side in sides {
            let Node { label: Label { name, .. }, line, .. } = &self.nodes[side];
            roster.sides.push(name.clone());
            if below[side].is_empty() {
                let cause = format!(
                    "{} stands as a side, but nobody is under it. If it is a commander or a unit, \
                     put it under its side; if it is a note, start it with //.",
                    cite(name)
                );
                self.fault(*line, cause);
            }
            self.enlist(side, (None, 1), &below, &mut roster)?;
        }
        ensure!(
            !self.nodes.is_empty() || !self.faults.is_empty(),
            "That roster is empty. Write each side on a line, and under it its commanders and \
             units, with one more dash for each level."
        );
        self.faults.sort_by_key(|(line, _)| *line);
        self.faults.dedup();
        all_faults(self.faults.into_iter().map(|(_, fault)| Err::<(), _>(Refusal(fault))))?;
        for (of, turns) in vocabulary.traits.iter().filter_map(|of| Some((of, of.turns?))) {
            for entry in &mut roster.entries {
                if let Some(Value::Number(period)) = entry.traits.remove(of.name) {
                    entry.arrives = Some((period - 1).unsigned_abs() * turns + 1);
                }
            }
        }
        if self.remarks.len() > MAX_FAULTS {
            let more = self.remarks.split_off(MAX_FAULTS).len();
            self.remarks.push(format!("And {more} more like these."));
        }
        Ok(Reading { roster, remarks: self.remarks })
    }

    /// Appends everyone under a node, depth first. They go under the entry `parent`, on `level`.
    fn enlist(
        &mut self,
        node: usize,
        (parent, level): (Option<usize>, usize),
        below: &[Vec<usize>],
        roster: &mut Roster,
    ) -> Result<(), Refusal> {
        let (mut taken, mut numbered) = (HashMap::new(), HashMap::new());
        for &child in &below[node] {
            let (label, line) = (self.nodes[child].label.clone(), self.nodes[child].line);
            if level > MAX_LEVELS {
                self.fault(
                    line,
                    format!("a side has at most {MAX_LEVELS} levels, and this is one more."),
                );
                continue;
            }
            for _ in 0..label.copies.unwrap_or(1) {
                let index = roster.entries.len();
                ensure!(
                    index < MAX_ENTRIES,
                    "Line {line}: a roster holds at most {MAX_ENTRIES} entries, and this is one more."
                );
                let mut name = label.name.clone();
                if label.copies > Some(1) {
                    let one = one_of(&name);
                    let number = numbered.entry(fold(&one)).and_modify(|it| *it += 1).or_insert(1);
                    name = format!("{one} {number}");
                    checked_name(&name).err().into_iter().for_each(|cause| self.fault(line, cause));
                }
                if let Some((name, first)) = taken.insert(fold(&name), (name.clone(), line)) {
                    let cause = format!(
                        "{} is already on line {first}, under the same superior. Rename one, or \
                         keep one and write {}.",
                        cite(&name),
                        cite(&format!("2 x {name}"))
                    );
                    self.fault(line, cause);
                }
                roster
                    .entries
                    .push(Entry { parent, ..entry(name, &label, roster.sides.len() - 1, line) });
                self.enlist(child, (Some(index), level + 1), below, roster)?;
            }
        }
        Ok(())
    }
}

/// The traits of every system become fields.
fn entry(name: String, Label { stated, .. }: &Label, side: usize, line: usize) -> Entry {
    let mut values = stated.values.clone();
    let mut number = |name| match values.remove(name)? {
        Value::Number(number) => number.try_into().ok(),
        _ => None,
    };
    Entry {
        strength: number(STRENGTH.name),
        arrives: number(ARRIVES.name),
        reserve: values.remove(RESERVE.name) == Some(Value::Flag(true)),
        note: stated.note.clone(),
        traits: values.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
        ..Entry::new(name, Side(side), line)
    }
}

/// One of the `Saxon battalions` is a `Saxon battalion`, but one unit of `Hussars` is still that.
fn one_of(name: &str) -> String {
    const UNITS: &str = "section squad team platoon troop company squadron battery battalion \
                         regiment brigade division unit";
    let one = name.strip_suffix("ies").map(|stem| format!("{stem}y"));
    let one = one.or(name.strip_suffix('s').map(str::to_owned));
    let is_unit = |one: &String| UNITS.split(' ').any(|unit| fold(one).ends_with(unit));
    one.filter(is_unit).unwrap_or_else(|| name.to_owned())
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
