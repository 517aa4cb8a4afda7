//! A chain of command as rows of text: which are shown, and how they break into lines.

use crate::engine::picture::Node;
use crate::render::picture::font::{Face, Style};
use crate::render::picture::palette::FADED_INK;

/// Two armies of 200 formations with their commanders. More could not be read at any zoom.
pub const MAX_ROWS: usize = 600;
pub const NOTE: Style = Style::new(Face::Regular, 11.0).coloured(FADED_INK);
pub const NAME_LEADING: f32 = 15.0;
pub const NOTE_LEADING: f32 = 13.0;
/// Between a name and a note on its line.
pub const NOTE_GAP: f32 = 7.0;
pub const PADDING: f32 = 2.5;
pub const INDENT: f32 = 11.0;
const MAX_INDENTS: usize = 10;
pub const AWAITED: &str = "▶";
pub const FALLEN: &str = "†";

/// A node in reading order. A side has depth 0.
pub struct Listed<'a> {
    pub node: &'a Node,
    pub depth: usize,
    pub parent: Option<usize>,
    /// Its place among its equals.
    rank: usize,
}

pub struct Row<'a> {
    pub node: &'a Node,
    pub depth: usize,
    /// Whether an equal follows it under the same superior.
    pub followed: bool,
    /// How many of those under it have no row, and are counted on no lower row.
    pub hidden: usize,
}

pub fn list(sides: &[Node]) -> Vec<Listed<'_>> {
    fn level(
        nodes: &[Node],
        depth: usize,
        parent: Option<usize>,
    ) -> impl Iterator<Item = Listed<'_>> {
        let ranked = nodes.iter().enumerate().rev();
        ranked.map(move |(rank, node)| Listed { node, depth, parent, rank })
    }
    let mut listed = Vec::new();
    let mut waiting: Vec<Listed> = level(sides, 0, None).collect();
    while let Some(next) = waiting.pop() {
        waiting.extend(level(&next.node.below, next.depth + 1, Some(listed.len())));
        listed.push(next);
    }
    listed
}

/// Everybody if there is room. Otherwise the sides, the awaited with their superiors, and the highest.
pub fn choose<'a>(listed: &[Listed<'a>]) -> Vec<Row<'a>> {
    let mut urgent: Vec<bool> = listed.iter().map(|it| it.node.awaited || it.depth == 0).collect();
    for (at, it) in listed.iter().enumerate().rev() {
        if let Some(parent) = it.parent {
            urgent[parent] |= urgent[at];
        }
    }
    let mut order: Vec<usize> = (0..listed.len()).collect();
    order.sort_by_key(|&at| (!urgent[at], listed[at].depth, listed[at].rank));
    let mut shown = vec![false; listed.len()];
    for &at in order.iter().take(MAX_ROWS) {
        shown[at] = true;
    }
    let mut hidden = vec![0; listed.len()];
    let mut has_row_below = vec![false; listed.len()];
    let mut rows = Vec::new();
    for (at, &Listed { node, depth, parent, .. }) in listed.iter().enumerate().rev() {
        if shown[at] {
            let followed = parent.is_some_and(|up| std::mem::replace(&mut has_row_below[up], true));
            rows.push(Row { node, depth, followed, hidden: hidden[at] });
        } else if let Some(parent) = parent {
            hidden[parent] += hidden[at] + 1;
        }
    }
    rows.reverse();
    rows
}

/// A row, broken to the width of a column.
pub struct Lines {
    pub style: Style,
    pub name: Vec<String>,
    pub note: Vec<String>,
    /// The note shares the name's line.
    pub beside: bool,
}

impl Row<'_> {
    pub fn indent(&self) -> f32 {
        indent(self.depth)
    }

    pub fn note(&self) -> String {
        match (self.hidden, self.node.note.as_str()) {
            (0, note) => note.to_owned(),
            (hidden, "") => format!("+{hidden} below"),
            (hidden, note) => format!("+{hidden} below · {note}"),
        }
    }

    pub fn marked_name(&self) -> String {
        let Node { name, awaited, fallen, .. } = self.node;
        let marks = [(awaited, AWAITED), (fallen, FALLEN)].into_iter();
        let marks = marks.filter_map(|(&applies, mark)| applies.then_some(mark));
        marks.chain([name.as_str()]).collect::<Vec<_>>().join(" ")
    }

    pub fn lines(&self, column: f32) -> Lines {
        let leads = self.depth == 1 || !self.node.below.is_empty();
        let style = Style::new(if leads { Face::Bold } else { Face::Regular }, 12.5);
        let style = if self.node.fallen { style.coloured(FADED_INK) } else { style };
        let room = column - self.indent() - PADDING;
        let name = style.wrap(&self.marked_name(), room, 2);
        let note = NOTE.wrap(&self.note(), room, 3);
        let beside = matches!((&name[..], &note[..]), ([name], [note])
            if style.width(name) + NOTE_GAP + NOTE.width(note) <= room);
        Lines { style, name, note, beside }
    }
}

impl Lines {
    pub fn height(&self) -> f32 {
        let notes = if self.beside { 0 } else { self.note.len() };
        self.name.len().max(1) as f32 * NAME_LEADING + notes as f32 * NOTE_LEADING + 2.0 * PADDING
    }
}

/// Where the names of this depth begin.
pub fn indent(depth: usize) -> f32 {
    4.0 + depth.saturating_sub(1).min(MAX_INDENTS) as f32 * INDENT
}
