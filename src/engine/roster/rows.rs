//! Builds the chain of command from a table's rows: by a parent column, or by a column for each level.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use super::columns::{Column, seniority};
use super::label::Label;
use super::margin::Margin;
use super::table::{Row, Table};
use super::tree::Tree;
use super::vocabulary::STRENGTH;
use super::{MAX_FAULTS, MAX_LEVELS, cells, cite, suggest};
use crate::engine::sheet::{number, yes_or_no};
use crate::engine::words::fold;
use crate::engine::{Refusal, ensure, refuse};

/// The rows are on `side` if no column names theirs.
pub(super) fn read(table: &Table, side: Option<&str>, tree: &mut Tree) -> Result<(), Refusal> {
    let line = table.header.line;
    let mut levels = table.all(&[Column::Leader, Column::Level]);
    let names = table.all(&[Column::Name]);
    ensure!(names.len() < 2, "Line {line}: two columns are headed “name”. Keep one.");
    levels.extend(names);
    let rank = |&at: &usize| table.header.cell(at).and_then(seniority);
    if levels.iter().all(|at| rank(at).is_some()) {
        levels.sort_by_key(rank);
    }
    ensure!(levels.len() <= MAX_LEVELS, "Line {line}: a side has at most {MAX_LEVELS} levels.");
    let mut parents = table.all(&[Column::Parent]);
    if let [first, second] = levels[..] {
        // `unit, leader` runs upwards, and a leader who has a row of their own is a parent.
        if table.columns[second] == Column::Leader && table.columns[first] != Column::Leader {
            levels.reverse();
        }
        let names: HashSet<String> = table.values(levels[1]).map(fold).collect();
        if table.values(levels[0]).any(|name| names.contains(&fold(name))) {
            parents.push(levels.remove(0));
        }
    }
    let sides = table.all(&[Column::Side]).pop();
    let side = side.filter(|_| sides.is_none()).map(|name| tree.side(name, line));
    let sides_repeat = sides.is_some_and(|at| table.repeats(at));
    let mut reader = Reader { table, tree, sides, sides_repeat, side };
    match (&parents[..], &levels[..]) {
        (_, []) => refuse!("Line {line}: the table needs a column headed “name”."),
        ([], _) if sides.or(side).is_none() => {
            refuse!("Line {line}: no column says which side each row is on. Add one headed “side”.")
        }
        ([], &[name]) => reader.by_depth(name),
        ([], _) => reader.by_levels(&levels),
        (&[parent], &[name]) => reader.by_parent(name, parent),
        _ => refuse!(
            "Line {line}: more than one column says who commands whom. Keep either “name” and \
             “parent”, or one column for each level."
        ),
    }
    Ok(())
}

/// A row's node, and its side's.
type Placed = (usize, Option<usize>);

struct Reader<'a, 'v> {
    table: &'a Table<'a>,
    tree: &'a mut Tree<'v>,
    /// The column that names the sides.
    sides: Option<usize>,
    sides_repeat: bool,
    /// The node of the side that was named last.
    side: Option<usize>,
}

impl Reader<'_, '_> {
    fn by_parent(&mut self, names: usize, parents: usize) {
        let ids = self.table.all(&[Column::Id]).pop();
        // Each row, by everything that a parent may call it.
        let mut called: HashMap<String, Vec<Placed>> = HashMap::new();
        let mut unlinked = Vec::new();
        for row in &self.table.rows {
            let Some((_, cell)) = self.enter(row, &[names]) else { continue };
            let label = self.table.label(row, cell, |_| true);
            let keys = [Some(cell), Some(&*label.name), ids.and_then(|at| row.cell(at))];
            let keys: HashSet<String> = keys.into_iter().flatten().map(fold).collect();
            // With no column for the sides, they are the rows that have no parent.
            let is_side =
                self.sides.or(self.side).is_none() && !label.has_traits(self.table.vocabulary);
            let node = match row.cell(parents) {
                Some(_) => self.tree.add(label, None, row.line),
                None if is_side => self.tree.side(&label.name, row.line),
                None => self.add(label, None, row),
            };
            unlinked.extend(row.cell(parents).map(|parent| (node, parent, row, self.side)));
            keys.into_iter().for_each(|key| called.entry(key).or_default().push((node, self.side)));
        }
        for &(node, parent, row, side) in &unlinked {
            let found = called.get(&fold(parent)).cloned().unwrap_or_default();
            match self.superior(node, side, parent, found) {
                Ok(superior) => self.tree.nodes[node].parent = superior,
                Err(cause) => self.tree.fault(row.line, cause),
            }
        }
        for (node, parent, row, side) in unlinked {
            let head = self.chain(node).last().unwrap_or(node);
            let is_side =
                self.tree.sides.get(&fold(&self.tree.nodes[head].label.name)) == Some(&head);
            let cause = if self.tree.nodes[head].parent.is_some() {
                "this chain of command runs in a circle. Somebody must have no superior."
            } else if is_side && self.side_of(row).is_some() && Some(head) != side {
                &format!("it stands under {}, of another side.", cite(parent))
            } else if !is_side && self.tree.faults.is_empty() {
                "this row has no side. Add a column headed “side”."
            } else {
                continue;
            };
            self.tree.fault(row.line, cause);
        }
    }

    /// The node that a row means by its `parent`, given the nodes that are called so.
    fn superior(
        &self,
        node: usize,
        side: Option<usize>,
        parent: &str,
        mut found: Vec<Placed>,
    ) -> Result<Option<usize>, Refusal> {
        let Tree { nodes, sides, faults, .. } = &*self.tree;
        // Of namesakes, the one meant is on this side, and over the row above this one.
        let over = Vec::from_iter(self.chain(node.saturating_sub(1)));
        let namesakes = found.iter().all(|it| fold(&nodes[it.0].label.name) == fold(parent));
        let tests: [&dyn Fn(&Placed) -> bool; 3] =
            [&|it| it.1 == side, &|it| it.0 != node, &|it| over.contains(&it.0)];
        for test in tests {
            if namesakes && found.iter().any(test) {
                found.retain(test);
            }
        }
        match (&found[..], sides.get(&fold(parent))) {
            // Lists of units often give a leader as their own leader.
            (&[(only, _)], _) if only == node => Ok(side.or(sides.values().min().copied())),
            (&[(only, _)], _) | ([], Some(&only)) => Ok(Some(only)),
            ([], None) => {
                let names = nodes.iter().map(|node| &*node.label.name);
                let hint = suggest(parent, names.filter(|_| faults.len() < MAX_FAULTS));
                refuse!("its superior, {}, has no row of its own.{hint}", cite(parent))
            }
            _ => {
                let advice = "Give each row an id of its own, and name superiors by theirs.";
                refuse!("{} could mean two rows. {advice}", cite(parent))
            }
        }
    }

    /// A node and those over it. A circle is cut short.
    fn chain(&self, node: usize) -> impl Iterator<Item = usize> {
        successors(Some(node), |&at| self.tree.nodes[at].parent).take(self.tree.nodes.len() + 1)
    }

    /// One column of names, which a depth column or leading dashes may arrange.
    fn by_depth(&mut self, names: usize) {
        let depths = self.table.all(&[Column::Depth]).pop();
        // Each with its depth and side.
        let mut open: Vec<(usize, i32, Option<usize>)> = Vec::new();
        for row in &self.table.rows {
            let Some((_, cell)) = self.enter(row, &[names]) else { continue };
            let (depth, cell) = match (depths, Margin::split(cell)) {
                (Some(at), _) => (row.cell(at).and_then(number), cell),
                (None, (margin, name)) if cell.starts_with(['-', '–', '—']) => {
                    (margin.dashes.try_into().ok(), name)
                }
                (None, _) => (Some(0), cell),
            };
            if depth.is_none() {
                self.tree.fault(row.line, format!("{} has no level.", cite(cell)));
            }
            let depth = depth.unwrap_or_default();
            open.retain(|&(_, above, side)| above < depth && side == self.side);
            let label = self.table.label(row, cell, |_| true);
            let node = self.add(label, open.last().map(|it| it.0), row);
            open.push((node, depth, self.side));
        }
    }

    fn by_levels(&mut self, levels: &[usize]) {
        let (table, vocabulary) = (self.table, self.table.vocabulary);
        let repeating: Vec<bool> = levels.iter().map(|&at| table.repeats(at)).collect();
        // `1st Battalion, 95th Rifles` is one name, unless its column plainly holds lists.
        let is_list =
            |cell: &str| cells::names(cell, vocabulary).len() > 2 - usize::from(cell.contains(';'));
        let listing: Vec<bool> = levels.iter().map(|&at| table.values(at).any(is_list)).collect();
        let mut above: Vec<Option<usize>> = vec![None; levels.len()];
        // A superior is named again on each of their subordinates' rows.
        let mut named: HashMap<(Option<usize>, String), usize> = HashMap::new();
        self.sides_repeat = false;
        for row in &table.rows {
            let side = self.side;
            let entered = self.enter(row, levels);
            if side != self.side {
                above.fill(None);
            }
            let Some((last, cell)) = entered else { continue };
            // In `leader, rating, unit, light` each trait goes with the name to its left.
            let owner = |column: usize| {
                let left = levels.iter().filter(|&&at| at < column).max();
                let interleaved = levels.iter().any(|&at| at > column);
                *left.filter(|&&at| interleaved && row.cell(at).is_some()).unwrap_or(&levels[last])
            };
            let mut parent = self.side;
            for (level, &at) in levels.iter().enumerate().take(last + 1) {
                let mut here = above[level].filter(|_| !repeating[level]);
                let mut names = Vec::from_iter(row.cell(at));
                if level == last {
                    let listed = cells::names(cell, vocabulary);
                    if listing[level] {
                        names = listed;
                    } else if listed.len() == 2 {
                        let remark = "is read as one name. Put a semicolon between two.";
                        self.tree.remarks.push(format!(
                            "Line {}: {} {remark}",
                            row.line,
                            cite(cell)
                        ));
                    }
                }
                let is_superior = level + 1 < levels.len() && names.len() == 1;
                for name in names {
                    let label = table.label(row, name, |column| owner(column) == at);
                    let key = (parent, fold(&label.name));
                    let node = match named.get(&key).filter(|_| is_superior) {
                        Some(&known) => self.restate(known, label, row),
                        None => self.add(label, parent, row),
                    };
                    named.insert(key, node);
                    here = Some(node);
                }
                if here != above[level] || level == last {
                    above[level..].fill(None);
                }
                above[level] = here;
                parent = here.or(parent);
            }
        }
    }

    /// Adds what a later row says of a superior who is named again.
    fn restate(&mut self, node: usize, Label { name, stated, .. }: Label, row: &Row) -> usize {
        let kept = &mut self.tree.nodes[node].label.stated;
        kept.remark(&stated.note);
        for (of, value) in stated.values {
            if of != STRENGTH.name && kept.values.get(of).is_some_and(|it| *it != value) {
                let cause =
                    format!("an earlier row gives {} a different {of}. Keep one.", cite(&name));
                kept.faults.push(cause);
            } else if kept.values.get(of) != Some(&value) {
                kept.add(of, Ok(value));
            }
        }
        for cause in std::mem::take(&mut kept.faults).into_iter().chain(stated.faults) {
            self.tree.fault(row.line, cause);
        }
        node
    }

    /// Notes a row's side, and finds its last name among these columns. A row with no name may
    /// only open a side.
    fn enter<'r>(&mut self, row: &'r Row, names: &[usize]) -> Option<(usize, &'r str)> {
        if self.tree.is_full() {
            return None;
        }
        if let Some(name) = self.side_of(row) {
            self.side = Some(self.tree.side(name, row.line));
        }
        let last = names.iter().enumerate().rev().find_map(|(nth, &at)| Some((nth, row.cell(at)?)));
        // An unticked box says nothing, and a strength beside no name is a subtotal.
        let says = |&(at, cell): &(usize, &str)| {
            use Column::{Id, Note, Other, Side, Strength};
            !matches!(self.table.columns[at], Side | Id | Note | Other | Strength)
                && yes_or_no(cell) != Some(false)
        };
        if let (None, Some((_, cell))) = (last, row.filled().find(says)) {
            self.tree.fault(row.line, format!("this row has {} but no name.", cite(cell)));
        }
        last
    }

    /// Adds an entry under `parent`, or else directly under its side.
    fn add(&mut self, label: Label, parent: Option<usize>, row: &Row) -> usize {
        // Where other rows repeat their side, one that has none is a slip or a footnote.
        let is_placed = !self.sides_repeat || self.side_of(row).is_some();
        let parent = parent.or(self.side.filter(|_| is_placed));
        if parent.is_none() {
            let advice =
                "Give it one in a column headed “side”, or if it is a note start it with //.";
            self.tree.fault(row.line, format!("this row has no side. {advice}"));
        }
        self.tree.add(label, parent, row.line)
    }

    fn side_of<'r>(&self, row: &'r Row) -> Option<&'r str> {
        row.cell(self.sides?)
    }
}
