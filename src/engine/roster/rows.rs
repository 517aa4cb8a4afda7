//! Builds the chain of command from a table's rows: by a parent column, or by a column for each level.

use std::collections::{HashMap, HashSet};

use super::columns::{Column, seniority};
use super::margin::Margin;
use super::muster::Muster;
use super::table::{Row, Table};
use super::value;
use super::vocabulary::Vocabulary;
use super::{MAX_LEVELS, MAX_NAME, Roster, Stated, cite, label, on_line, phrase, suggest};
use crate::engine::words::fold;
use crate::engine::{Refusal, Side, ensure, refuse};

pub(super) fn read(table: &Table, vocabulary: &Vocabulary) -> Result<Roster, Refusal> {
    let side = table.all(|column| matches!(column, Column::Side)).pop();
    let reader = Reader {
        table,
        vocabulary,
        side,
        sides_repeat: side.is_some_and(|at| table.repeats(at)),
        muster: Muster::default(),
    };
    let line = table.header.line;
    let mut levels = table.all(|column| matches!(column, Column::Leader | Column::Level));
    levels.extend(table.all(|column| matches!(column, Column::Name)));
    let rank = |&at: &usize| table.header.cell(at).and_then(seniority);
    if levels.iter().all(|at| rank(at).is_some()) {
        levels.sort_by_key(rank);
    }
    ensure!(levels.len() <= MAX_LEVELS, "Line {line}: a side has at most {MAX_LEVELS} levels.");
    let mut parents = table.all(|column| matches!(column, Column::Parent));
    if let [first, second] = levels[..] {
        // `unit, leader` runs upwards, and a leader who has a row of his own is a parent.
        let is_leader = |at: usize| matches!(table.columns[at], Column::Leader);
        if is_leader(second) && !is_leader(first) {
            levels.reverse();
        }
        let names: HashSet<String> = table.values(levels[1]).map(fold).collect();
        if table.values(levels[0]).any(|name| names.contains(&fold(name))) {
            parents.push(levels.remove(0));
        }
    }
    ensure!(!levels.is_empty(), "Line {line}: the table needs a column headed “name”.");
    ensure!(
        table.all(|column| matches!(column, Column::Name)).len() < 2,
        "Line {line}: two columns are headed “name”. Keep one."
    );
    match (&parents[..], &levels[..]) {
        ([], _) if reader.side.is_none() => {
            refuse!("Line {line}: the table needs a column headed “side”.")
        }
        ([], &[name]) => reader.by_depth(name),
        ([], _) => reader.by_levels(&levels),
        (&[parent], &[name]) => reader.by_parent(name, parent),
        _ => refuse!(
            "Line {line}: more than one column says who commands whom. Keep either “name” and \
             “parent”, or one column for each level."
        ),
    }
}

struct Reader<'a> {
    table: &'a Table,
    vocabulary: &'a Vocabulary<'a>,
    side: Option<usize>,
    sides_repeat: bool,
    muster: Muster,
}

impl Reader<'_> {
    fn by_parent(mut self, names: usize, parents: usize) -> Result<Roster, Refusal> {
        let ids = self.table.all(|column| matches!(column, Column::Id)).pop();
        let mut by_cell = HashMap::new();
        let mut shared = HashSet::new();
        let mut added = Vec::new();
        let mut side = None;
        for row in &self.table.rows {
            side = self.side_of(row)?.or(side);
            let Some(cell) = row.cell(names) else {
                self.check_nameless(row)?;
                continue;
            };
            let (name, traits) = self.entry(row, cell, |_| true)?;
            let id = ids.and_then(|at| row.cell(at));
            // With no column for the sides, they are the rows that have no parent.
            let place = if self.side.is_none() && row.cell(parents).is_none() {
                ensure!(
                    traits.is_empty(),
                    "Line {}: {} has no side. Add a column headed “side”.",
                    row.line,
                    cite(&name)
                );
                (self.muster.side(&name, row.line)?, None)
            } else {
                let side = match row.cell(parents) {
                    Some(_) => side.unwrap_or(Side(0)),
                    None => self.side_of_root(side, row)?,
                };
                let index = self.muster.add(&name, (side, None), traits, row.line)?;
                added.push(row);
                (side, Some(index))
            };
            for key in [Some(cell), id].into_iter().flatten().map(fold) {
                if by_cell.insert(key.clone(), place).is_some_and(|other| other != place) {
                    shared.insert(key);
                }
            }
        }
        for (index, row) in added.iter().enumerate() {
            if let Some(parent) = row.cell(parents) {
                ensure!(
                    !shared.contains(&fold(parent)),
                    "Line {}: {} could mean two rows. Give each row an id of its own.",
                    row.line,
                    cite(parent)
                );
                self.link(index, parent, by_cell.get(&fold(parent)).copied())?;
            }
        }
        self.check_sides(&added)?;
        self.muster.finish()
    }

    fn link(
        &mut self,
        index: usize,
        parent: &str,
        found: Option<(Side, Option<usize>)>,
    ) -> Result<(), Refusal> {
        let entries = &self.muster.entries;
        let place = found
            .or_else(|| self.muster.find(parent).map(|at| (entries[at].side, Some(at))))
            .or_else(|| self.muster.find_side(parent).map(|side| (side, None)));
        let Some((side, parent)) = place else {
            let hint = suggest(parent, entries.iter().map(|entry| entry.name.as_str()));
            let cause = format!("its superior, {}, has no row of its own.{hint}", cite(parent));
            return Err(entries[index].fault(cause));
        };
        let entry = &mut self.muster.entries[index];
        // Lists of units often give a leader as his own leader.
        entry.parent = parent.filter(|&parent| parent != index);
        if parent.is_none() {
            entry.side = side;
        }
        Ok(())
    }

    /// A row that names its side must agree with the head of its chain of command.
    fn check_sides(&mut self, rows: &[&Row]) -> Result<(), Refusal> {
        for (index, row) in rows.iter().enumerate() {
            let stated = self.side_of(row)?;
            let entries = &self.muster.entries;
            let chain = std::iter::successors(Some(index), |&at| entries[at].parent);
            let head = &entries[chain.take(entries.len()).last().unwrap_or(index)];
            if stated.is_some_and(|side| side != head.side) {
                let cause = format!("it stands under {}, of another side.", cite(&head.name));
                return Err(entries[index].fault(cause));
            }
        }
        Ok(())
    }

    /// One column of names, which a depth column or leading dashes may arrange.
    fn by_depth(mut self, names: usize) -> Result<Roster, Refusal> {
        let depths = self.table.all(|column| matches!(column, Column::Depth)).pop();
        let mut open: Vec<(i64, usize)> = Vec::new();
        let mut side = None;
        for row in &self.table.rows {
            if let Some(next) = self.side_of(row)?.filter(|&next| Some(next) != side) {
                side = Some(next);
                open.clear();
            }
            let Some(cell) = row.cell(names) else {
                self.check_nameless(row)?;
                continue;
            };
            let (depth, cell) = match depths {
                Some(at) => match row.cell(at).and_then(value::number) {
                    Some(depth) => (depth.into(), cell),
                    None => refuse!("Line {}: {} has no level.", row.line, cite(cell)),
                },
                None if cell.starts_with(['-', '–', '—']) => {
                    let (margin, name) = Margin::split(cell);
                    (margin.dashes as i64, name)
                }
                None => (0, cell),
            };
            open.retain(|&(above, _)| above < depth);
            let (name, traits) = self.entry(row, cell, |_| true)?;
            let place = match open.last() {
                Some(&(_, parent)) => (known(side, row)?, Some(parent)),
                None => (self.side_of_root(side, row)?, None),
            };
            open.push((depth, self.muster.add(&name, place, traits, row.line)?));
        }
        self.muster.finish()
    }

    fn by_levels(mut self, levels: &[usize]) -> Result<Roster, Refusal> {
        let repeating: Vec<bool> = levels.iter().map(|&at| self.table.repeats(at)).collect();
        let mut above: Vec<Option<usize>> = vec![None; levels.len()];
        let mut side = None;
        for row in &self.table.rows {
            if let Some(next) = self.side_of(row)?.filter(|&next| Some(next) != side) {
                side = Some(next);
                above.fill(None);
            }
            let Some(last) = levels.iter().rposition(|&at| row.cell(at).is_some()) else {
                self.check_nameless(row)?;
                continue;
            };
            // In `leader, rating, unit, light` each trait goes with the name to its left.
            let owner = |column: usize| {
                let left = levels.iter().filter(|&&at| at < column).max();
                let named = left.filter(|&&at| row.cell(at).is_some());
                let interleaved = levels.iter().any(|&at| at > column);
                *named.filter(|_| interleaved).unwrap_or(&levels[last])
            };
            let mut place = (known(side, row)?, None);
            for (level, &at) in levels.iter().enumerate().take(last + 1) {
                let here = match row.cell(at) {
                    Some(cell) => {
                        let entry = self.entry(row, cell, |column| owner(column) == at)?;
                        Some(self.find_or_add(entry, place, level + 1 == levels.len(), row)?)
                    }
                    None => above[level].filter(|_| !repeating[level]),
                };
                if here != above[level] || level == last {
                    above[level..].fill(None);
                }
                above[level] = here;
                place.1 = here.or(place.1);
            }
        }
        self.muster.finish()
    }

    /// A superior is named again on each of his subordinates' rows.
    fn find_or_add(
        &mut self,
        (name, traits): (String, Stated),
        place: (Side, Option<usize>),
        lowest: bool,
        row: &Row,
    ) -> Result<usize, Refusal> {
        let entries = &self.muster.entries;
        let same = |&at: &usize| !lowest && (entries[at].side, entries[at].parent) == place;
        let Some(index) = self.muster.find(&name).filter(same) else {
            return self.muster.add(&name, place, traits, row.line);
        };
        let entry = &mut self.muster.entries[index];
        for (of, value) in traits {
            ensure!(
                *entry.traits.entry(of.clone()).or_insert(value.clone()) == value,
                "Line {}: an earlier row gives {} a different {of}. Keep one.",
                row.line,
                cite(&name)
            );
        }
        Ok(index)
    }

    fn side_of(&mut self, row: &Row) -> Result<Option<Side>, Refusal> {
        let name = self.side.and_then(|at| row.cell(at));
        name.map(|name| self.muster.side(name, row.line)).transpose()
    }

    /// Where other rows repeat their side, one that has none is a slip or a footnote.
    fn side_of_root(&self, side: Option<Side>, row: &Row) -> Result<Side, Refusal> {
        ensure!(
            !self.sides_repeat || self.side.and_then(|at| row.cell(at)).is_some(),
            "Line {}: this row has no side. Give it one, or if it is a note start it with //.",
            row.line
        );
        known(side, row)
    }

    /// A row with no name may only open a side.
    fn check_nameless(&self, row: &Row) -> Result<(), Refusal> {
        let telling = |column| !matches!(column, Column::Side | Column::Id | Column::Ignored);
        // An unticked box says nothing.
        let says = |cell: &&str| value::yes_or_no(cell) != Some(false);
        let stray = self.table.all(telling).into_iter().find_map(|at| row.cell(at).filter(says));
        match stray {
            Some(cell) => refuse!("Line {}: this row has {} but no name.", row.line, cite(cell)),
            None => Ok(()),
        }
    }

    /// The name in `cell`, with the traits in the columns that are its `own`.
    fn entry(
        &self,
        row: &Row,
        cell: &str,
        own: impl Fn(usize) -> bool,
    ) -> Result<(String, Stated), Refusal> {
        let (name, mut traits) = match cell.len() {
            // Too long to be a name in any alphabet, and refused as such later.
            length if length > 8 * MAX_NAME => (cell.to_owned(), Stated::new()),
            _ => label::read_name(cell, self.vocabulary),
        };
        for at in (0..self.table.columns.len()).filter(|&at| own(at)) {
            if let Some(cell) = row.cell(at) {
                self.add_trait(at, cell, &mut traits).map_err(|cause| on_line(row.line, cause))?;
            }
        }
        Ok((name, traits))
    }

    fn add_trait(&self, at: usize, cell: &str, traits: &mut Stated) -> Result<(), Refusal> {
        // What a row is follows from its place in the tree.
        let says_what_it_is = || {
            matches!(fold(cell).as_str(), "leader" | "commander" | "unit" | "man")
                && self.vocabulary.meanings(cell).is_empty()
        };
        match (self.table.columns[at], self.vocabulary.list()) {
            (Column::Trait(heading), _) => {
                phrase::read_cell(cell, heading, self.vocabulary, traits)
            }
            (Column::Traits, _) if !says_what_it_is() => {
                phrase::read(cell, self.vocabulary, traits)
            }
            (Column::Count, Some(of)) if value::number(cell) != Some(0) => {
                let count = value::number(cell).and_then(|count| count.try_into().ok());
                let item = self.table.header.cell(at).unwrap_or_default();
                value::add_items(traits, of, item, count.unwrap_or_default())
            }
            _ => Ok(()),
        }
    }
}

fn known(side: Option<Side>, row: &Row) -> Result<Side, Refusal> {
    side.ok_or_else(|| on_line(row.line, "this row has no side, nor has any row above it."))
}
