//! A list as it is saved: a line such as `2x "Tea Break" (reshuffle)` for each entry. It reads back
//! the same whatever the names hold, and in every later release.

use std::fmt;

use super::{Entry, List, MOST_LETTERS, STOCK, count};
use crate::engine::sheet::clean;
use crate::engine::words::quoted;

const MARK: &str = " (reshuffle)";

impl fmt::Display for List {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.entries.iter().try_for_each(|Entry { copies, name, reshuffles, is_pack }| {
            let mark = if *reshuffles { MARK } else { "" };
            match is_pack {
                true => writeln!(out, "{copies}x pack {name}"),
                false => writeln!(out, "{copies}x {}{mark}", quoted(name)),
            }
        })
    }
}

/// `None` unless every line is written so.
pub fn read(text: &str) -> Option<List> {
    let entries = text.lines().map(entry).collect::<Option<_>>()?;
    Some(List { entries, left_out: Vec::new() })
}

fn entry(line: &str) -> Option<Entry> {
    let (copies, rest) = line.split_once("x ")?;
    let copies = count::digits(copies).filter(|copies| *copies > 0)?;
    if let Some(name) =
        rest.strip_prefix("pack ").filter(|name| STOCK.iter().any(|it| it.name == *name))
    {
        return Some(Entry { copies, name: name.to_owned(), reshuffles: false, is_pack: true });
    }
    let (rest, reshuffles) = rest.strip_suffix(MARK).map_or((rest, false), |rest| (rest, true));
    let inside = rest.strip_prefix('"')?.strip_suffix('"')?;
    let name = inside.replace("\"\"", "\"");
    let unquoted = inside.replace(['"', '“', '„'], "'");
    let is_name = quoted(&name) == rest
        && (1..=MOST_LETTERS).contains(&name.chars().count())
        && clean(&unquoted) == unquoted;
    is_name.then_some(Entry { copies, name, reshuffles, is_pack: false })
}
