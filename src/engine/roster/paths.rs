//! Telling namesakes apart: every company has a 1st Platoon.

use std::collections::HashMap;
use std::iter::successors;

use super::Roster;
use crate::engine::words::fold;

/// What to call each `(name, parent, side's name)` of a tree, in any order: its name if no other
/// has it, and otherwise the shortest path that tells it apart, as in `A Company / 1st Platoon`.
/// Namesakes under one superior are numbered from the second on.
pub fn shortest_paths<'a>(
    tree: impl IntoIterator<Item = (&'a str, Option<usize>, &'a str)>,
) -> Vec<String> {
    let tree: Vec<_> = tree.into_iter().collect();
    let mut paths: Vec<String> = tree.iter().map(|(name, ..)| (*name).to_owned()).collect();
    let mut keys: Vec<String> = paths.iter().map(|path| fold(path)).collect();
    let namesakes = shared(&keys, 0..tree.len());
    let mut steps_up: HashMap<usize, _> = HashMap::new();
    for &index in &namesakes {
        let (_, parent, side) = tree[index];
        let superiors = successors(parent, |&above| tree.get(above)?.1).take(tree.len());
        steps_up.insert(index, superiors.filter_map(|at| Some(tree.get(at)?.0)).chain([side]));
    }
    let mut lengthened = true;
    while std::mem::take(&mut lengthened) {
        for index in shared(&keys, namesakes.iter().copied()) {
            if let Some(step) = steps_up.get_mut(&index).and_then(Iterator::next) {
                paths[index] = format!("{step} / {}", paths[index]);
                keys[index] = fold(&paths[index]);
                lengthened = true;
            }
        }
    }
    let mut seen: HashMap<&str, usize> = HashMap::new();
    for index in namesakes {
        let number = *seen.entry(&keys[index]).and_modify(|number| *number += 1).or_insert(1);
        if number > 1 {
            paths[index].push_str(&format!(" #{number}"));
        }
    }
    paths
}

/// Those of `among` whose key some other entry has too.
fn shared(keys: &[String], among: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    keys.iter().for_each(|key| *counts.entry(key).or_default() += 1);
    among.filter(|&index| counts[keys[index].as_str()] > 1).collect()
}

impl Roster {
    /// The [`shortest_paths`] of its entries.
    pub fn paths(&self) -> Vec<String> {
        let entries = self.entries.iter();
        shortest_paths(entries.map(|it| (&*it.name, it.parent, &*self.sides[it.side.0])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_only_as_long_as_it_must_be() {
        let tree = [
            ("HQ", None, "Red", "Red / HQ"),
            ("A Coy", Some(0), "Red", "Red / HQ / A Coy"),
            ("1st Platoon", Some(4), "Red", "B Coy / 1st Platoon"),
            ("1st platoon", Some(1), "Red", "A Coy / 1st platoon"),
            ("B Coy", Some(0), "Red", "B Coy"),
            ("HQ", None, "Blue", "Blue / HQ"),
            ("A Coy", Some(5), "Blue", "Blue / HQ / A Coy"),
        ];
        assert_eq!(shortest_paths(tree.map(|it| (it.0, it.1, it.2))), tree.map(|it| it.3));
    }

    #[test]
    fn no_two_paths_are_alike() {
        let tree = [
            ("A", None, "Red", "A"),
            ("A Guns", None, "Red", "A Guns"),
            ("Guns", Some(0), "Red", "Red / A / Guns"),
            ("Guns", Some(0), "Red", "Red / A / Guns #2"),
        ];
        assert_eq!(shortest_paths(tree.map(|it| (it.0, it.1, it.2))), tree.map(|it| it.3));
    }
}
