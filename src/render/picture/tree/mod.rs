//! A chain of command, as an indented list under each side's banner.
//!
//! Boxes and arrows grow too wide for a phone at a dozen units. A list flows into columns.

mod rows;

use self::rows::{
    AWAITED, FALLEN, Lines, NAME_LEADING, NOTE, NOTE_GAP, NOTE_LEADING, PADDING, Row, indent,
};
pub use self::rows::{Listed, list};
use super::canvas::{Anchor, Area, Canvas, PHONE};
use super::font::{Face, Style};
use super::palette::{BANNERS, CARD, FADED_INK, HIGHLIGHT, PAPER, RULE};
use crate::engine::picture::Node;

const MARGIN: f32 = 8.0;
const BANNER: f32 = 24.0;
const LEGEND: f32 = 20.0;
/// A picture may be this much taller than wide before it takes another column.
const TALLEST: f32 = 1.7;

enum Block<'a> {
    /// A side's name, over its first row and again at the top of each further column.
    Banner {
        side: usize,
        title: String,
        note: Vec<String>,
    },
    Row(&'a Row<'a>, Lines),
}

impl Block<'_> {
    fn height(&self) -> f32 {
        match self {
            Block::Banner { note, .. } => BANNER + note.len() as f32 * NOTE_LEADING + 2.0 * PADDING,
            Block::Row(_, lines) => lines.height(),
        }
    }
}

struct Layout<'a> {
    /// Of one column.
    width: f32,
    columns: Vec<Vec<Block<'a>>>,
}

pub fn draw(sides: &[Node]) -> Canvas {
    let listed = list(sides);
    let rows = rows::choose(&listed);
    let layout = Layout::of(&rows);
    let legend = legend(&rows, listed.len() - rows.len());
    let (width, height) = layout.size();
    let footer = if legend.is_empty() { 0.0 } else { LEGEND };
    let mut canvas = Canvas::new(width, height + footer, PAPER, RULE);
    // For each depth, whether a line runs on down to a later row. It carries over between columns.
    let mut trunks = Vec::new();
    for (column, blocks) in layout.columns.iter().enumerate() {
        let x = MARGIN + column as f32 * (layout.width + MARGIN);
        let mut y = MARGIN;
        for block in blocks {
            canvas.placed((x, y), 1.0, |canvas| match block {
                Block::Banner { side, title, note } => {
                    banner(canvas, *side, title, note, layout.width)
                }
                Block::Row(row, lines) => {
                    branches(canvas, row, lines.height(), &mut trunks);
                    words(canvas, row, lines, layout.width);
                }
            });
            y += block.height();
        }
    }
    canvas.text((MARGIN + 4.0, height + 8.0), Anchor::Start, NOTE, &legend);
    canvas
}

fn legend(rows: &[Row], left_out: usize) -> String {
    let parts = [
        rows.is_empty().then(|| "No armies yet".to_owned()),
        rows.iter().any(|row| row.node.awaited).then(|| format!("{AWAITED} awaited")),
        rows.iter().any(|row| row.node.fallen).then(|| format!("{FALLEN} fallen")),
        (left_out > 0).then(|| format!("{left_out} more are not shown")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

impl<'a> Layout<'a> {
    /// The fewest columns that keep the picture from growing tall.
    fn of(rows: &'a [Row<'a>]) -> Self {
        let sides = rows.iter().filter(|row| row.depth == 0).count();
        let deepest = rows.iter().map(|row| row.depth).max().unwrap_or(0);
        let half = (PHONE - 3.0 * MARGIN) / 2.0;
        let width = match sides {
            ..=1 if rows.len() <= 20 => PHONE - 2.0 * MARGIN,
            _ if rows.len() <= 60 => half.max(indent(deepest) + 140.0),
            _ => indent(deepest) + 200.0,
        };
        let blocks = || blocks(rows, width);
        let total: f32 = blocks().map(|block| block.height()).sum();
        // Columns of this height would make a picture just as tall as is allowed.
        let limit = (total * (width + MARGIN) * TALLEST).sqrt().max(PHONE * TALLEST);
        let mut armies: Vec<Vec<Block>> = Vec::new();
        for block in blocks() {
            match (&block, armies.last_mut()) {
                (Block::Row(..), Some(army)) => army.push(block),
                _ => armies.push(vec![block]),
            }
        }
        let mut columns: Vec<Vec<Block>> = Vec::new();
        for army in armies {
            match columns.last_mut() {
                // Two sides face each other. A crowd of them share columns.
                Some(last)
                    if sides > 2 && height(last) + height(&army) <= limit.min(total * 0.6) =>
                {
                    last.extend(army);
                }
                _ => columns.extend(flow(army, limit)),
            }
        }
        Layout { width, columns }
    }

    fn size(&self) -> (f32, f32) {
        let tallest = self.columns.iter().map(|blocks| height(blocks)).fold(0.0, f32::max);
        let width = self.columns.len().max(1) as f32 * (self.width + MARGIN) + MARGIN;
        (width, tallest + 2.0 * MARGIN)
    }
}

fn blocks<'a>(rows: &'a [Row<'a>], width: f32) -> impl Iterator<Item = Block<'a>> {
    let mut sides = 0..;
    rows.iter().map(move |row| match row.depth {
        0 => Block::Banner {
            side: sides.next().unwrap_or_default(),
            title: row.marked_name(),
            note: NOTE.wrap(&row.note(), width - 2.0 * MARGIN, 2),
        },
        _ => Block::Row(row, row.lines(width)),
    })
}

fn height(blocks: &[Block]) -> f32 {
    blocks.iter().map(Block::height).sum()
}

/// One side, in columns of about equal height. Each further column says under whom it goes on.
fn flow(army: Vec<Block>, limit: f32) -> Vec<Vec<Block>> {
    let share = height(&army) / (height(&army) / limit).ceil();
    let mut columns = vec![Vec::new()];
    let mut chain: Vec<&str> = Vec::new();
    let mut heading = (0, String::new());
    let mut done = 0.0;
    for block in army {
        match &block {
            Block::Banner { side, title, .. } => heading = (*side, title.clone()),
            Block::Row(row, _) => {
                chain.truncate(row.depth - 1);
                if done >= share * columns.len() as f32 {
                    let (side, title) = heading.clone();
                    let note = match chain.last() {
                        Some(superior) => format!("continued, under {superior}"),
                        None => "continued".to_owned(),
                    };
                    columns.push(vec![Block::Banner { side, title, note: vec![note] }]);
                }
                chain.push(&row.node.name);
            }
        }
        done += block.height();
        if let Some(column) = columns.last_mut() {
            column.push(block);
        }
    }
    columns
}

fn banner(canvas: &mut Canvas, side: usize, title: &str, note: &[String], width: f32) {
    let area = Area::new(0.0, 0.0, width, BANNER + note.len() as f32 * NOTE_LEADING);
    canvas.rect(area, 5.0, BANNERS[side % BANNERS.len()]);
    let room = width - 2.0 * MARGIN;
    let style = Style::new(Face::Bold, 13.5).coloured(CARD);
    canvas.text((MARGIN, 17.0), Anchor::Start, style, &style.fit(title, room));
    for (line, words) in note.iter().enumerate() {
        let y = 17.5 + (line + 1) as f32 * NOTE_LEADING;
        canvas.text((MARGIN, y), Anchor::Start, NOTE.coloured(CARD), &NOTE.fit(words, room));
    }
}

/// The lines that join a row to its superior, and those that pass it on their way down.
fn branches(canvas: &mut Canvas, row: &Row, height: f32, trunks: &mut Vec<bool>) {
    trunks.resize(row.depth, false);
    trunks.push(row.followed);
    let trunk = |depth: usize| indent(depth - 1) + 2.5;
    let mut path = String::new();
    for depth in (2..=row.depth).filter(|&depth| trunks[depth]) {
        path += &format!("M{} 0V{height}", trunk(depth));
    }
    if row.depth > 1 {
        let middle = PADDING + NAME_LEADING / 2.0;
        path += &format!("M{} 0V{middle}H{}", trunk(row.depth), row.indent() - 3.0);
        canvas.line(&path, RULE);
    }
}

fn words(canvas: &mut Canvas, row: &Row, lines: &Lines, width: f32) {
    let x = row.indent();
    if row.node.awaited {
        let area = Area::new(x - 3.0, 0.5, width - x + 3.0, lines.height() - 1.0);
        canvas.rect(area, 4.0, HIGHLIGHT);
    }
    let mut y = PADDING - 3.0;
    let mut end = x;
    for line in &lines.name {
        y += NAME_LEADING;
        end = x + lines.style.width(line);
        canvas.text((x, y), Anchor::Start, lines.style, line);
        if row.node.fallen {
            let start = end - lines.style.width(line.trim_start_matches(FALLEN).trim_start());
            canvas.line(&format!("M{start} {}H{end}", y - 4.0), FADED_INK);
        }
    }
    for line in &lines.note {
        if lines.beside {
            canvas.text((end + NOTE_GAP, y), Anchor::Start, NOTE, line);
        } else {
            y += NOTE_LEADING;
            canvas.text((x, y), Anchor::Start, NOTE, line);
        }
    }
}
