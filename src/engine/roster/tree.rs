//! Gathers sides, entries and faults in any order, and sorts them into a [`Roster`].

use std::collections::HashMap;
use std::fmt::Display;

use super::decode::straighten_quotes;
use super::label::Label;
use super::value::Stated;
use super::vocabulary::{ARRIVES, RESERVE, STRENGTH, Vocabulary};
use super::{
    Entry, HOW_TO_WRITE, MAX_ENTRIES, MAX_FAULTS, MAX_LEVELS, MAX_NAME, Reading, Roster, Value,
    all_faults, cite,
};
use crate::engine::words::{fold, single_spaced};
use crate::engine::{Refusal, Side, ensure};

/// A side or an entry.
pub(super) struct Node {
    pub label: Label,
    pub line: usize,
    pub parent: Option<usize>,
}

pub(super) struct Tree<'a> {
    pub vocabulary: &'a Vocabulary<'a>,
    pub nodes: Vec<Node>,
    /// The node of each side, by folded name.
    pub sides: HashMap<String, usize>,
    /// Each with its line.
    pub faults: Vec<(usize, String)>,
    pub remarks: Vec<String>,
}

impl<'a> Tree<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Self {
        let (nodes, sides, faults, remarks) = Default::default();
        Self { vocabulary, nodes, sides, faults, remarks }
    }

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

    pub fn finish(mut self) -> Result<Reading, Refusal> {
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
        let is_empty = self.nodes.is_empty() && self.faults.is_empty();
        ensure!(!is_empty, "That roster is empty. {HOW_TO_WRITE}");
        self.faults.sort_by_key(|(line, _)| *line);
        self.faults.dedup();
        all_faults(self.faults.into_iter().map(|(_, fault)| Err::<(), _>(Refusal(fault))))?;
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
                let cause =
                    format!("a side has at most {MAX_LEVELS} levels, and this is one more.");
                self.fault(line, cause);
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
                    let (both, name) = (cite(&format!("2 x {name}")), cite(&name));
                    let cause =
                        format!("{name} is already on line {first}, under the same superior.");
                    self.fault(line, format!("{cause} Rename one, or keep one and write {both}."));
                }
                let side = Side(roster.sides.len() - 1);
                roster.entries.push(Entry {
                    name,
                    side,
                    parent,
                    line,
                    ..self.entry(&label.stated)
                });
                self.enlist(child, (Some(index), level + 1), below, roster)?;
            }
        }
        Ok(())
    }

    /// The traits of every system become fields, and so does an arrival that is given in periods.
    fn entry(&self, stated: &Stated) -> Entry {
        let mut values = stated.values.clone();
        let mut number = |name| match values.remove(name)? {
            Value::Number(number) => u32::try_from(number).ok(),
            _ => None,
        };
        let periods = self.vocabulary.traits.iter().filter_map(|of| Some((of.name, of.turns?)));
        let turn = periods.filter_map(|(name, turns)| Some((number(name)? - 1) * turns + 1)).max();
        Entry {
            strength: number(STRENGTH.name),
            arrives: turn.or(number(ARRIVES.name)),
            reserve: values.remove(RESERVE.name) == Some(Value::Flag(true)),
            note: stated.note.clone(),
            traits: values.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
            ..Entry::default()
        }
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
    let (length, cited) = (name.chars().count(), cite(&name));
    ensure!(length > 0, "the name is missing.");
    ensure!(length <= MAX_NAME, "{cited} has {length} characters, and a name may have {MAX_NAME}.");
    let is_visible = !name.contains(char::is_control);
    ensure!(is_visible, "{cited} holds an invisible control character. Type it afresh.");
    Ok(name)
}
