//! Reads an outline: sides at the top level, and entries under them by dashes or indenting.

use super::decode::straighten_quotes;
use super::margin::{BODY, Margin};
use super::muster::Muster;
use super::vocabulary::Vocabulary;
use super::{Roster, cite, label, on_line};
use crate::engine::{Refusal, Side, ensure, refuse};

/// In characters. Far more than a name and its traits need.
const MAX_LINE: usize = 2000;
/// More than this are rather a side that has lost its dashes.
const MAX_TITLES: usize = 3;

struct Line<'a> {
    number: usize,
    margin: Margin,
    /// The margin as it was typed.
    prefix: &'a str,
    label: &'a str,
}

/// A line that later ones may stand under.
struct Open<'a> {
    line: &'a Line<'a>,
    place: (Side, Option<usize>),
}

pub(super) fn read(text: &str, vocabulary: &Vocabulary) -> Result<Roster, Refusal> {
    let text = straighten_quotes(text);
    let mut lines = lines(&text)?;
    settle_margins(&mut lines)?;
    let (titles, lines) = lines.split_at(count_titles(&lines)?);
    for title in titles {
        side_name(title, vocabulary)?;
    }
    let mut muster = Muster::default();
    let mut open: Vec<Open> = Vec::new();
    for line in lines {
        close_down_to(line, &mut open)?;
        let place = match open.last() {
            None => (muster.side(&side_name(line, vocabulary)?, line.number)?, None),
            Some(&Open { place, .. }) => {
                let (name, traits) = label::read(line.label, vocabulary)
                    .map_err(|cause| on_line(line.number, cause))?;
                (place.0, Some(muster.add(&name, place, traits, line.number)?))
            }
        };
        open.push(Open { line, place });
    }
    muster.finish()
}

/// Without blank lines, comments, rules and code fences.
fn lines(text: &str) -> Result<Vec<Line<'_>>, Refusal> {
    let mut lines = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let uncommented = line
            .split_once(" //")
            .filter(|(before, _)| before.matches('"').count().is_multiple_of(2));
        let line = uncommented.map_or(line, |(before, _)| before);
        let (margin, label) = Margin::split(line);
        let rule = label.chars().all(|letter| "=_~*-. ".contains(letter));
        if rule || label.starts_with("//") || label.starts_with("```") {
            continue;
        }
        ensure!(
            label.chars().count() <= MAX_LINE,
            "Line {number} is longer than {MAX_LINE} characters. Give each entry a line of its own."
        );
        let prefix = line.split_once(label).map_or("", |(prefix, _)| prefix);
        lines.push(Line { number, margin, prefix, label });
    }
    Ok(lines)
}

/// Reads each margin in the light of the others.
fn settle_margins(lines: &mut [Line]) -> Result<(), Refusal> {
    let dashed = |dash| lines.iter().find(|line| line.prefix.trim_end() == dash);
    if let (Some(hyphen), Some(long)) = (dashed("-"), dashed("–")) {
        refuse!(
            "Line {}: this “–” could be one dash or two that autocorrect joined, since line {} \
             starts with a plain “-”. Write “-” or “- -”.",
            long.number,
            hyphen.number
        );
    }
    let counts_dashes = lines.iter().any(|line| line.margin.dashes > 1);
    let flat = lines.iter().all(|line| line.margin == Margin::FLUSH);
    // `French:` and `**French**` are headings if, more than once, a plain line stands under one.
    let is_marked = |line: &Line| {
        line.margin == Margin::FLUSH && (line.label.ends_with(':') || line.label.starts_with("**"))
    };
    let heads = |pair: &&[Line]| {
        is_marked(&pair[0]) && !is_marked(&pair[1]) && pair[1].margin == Margin::FLUSH
    };
    let marks_head = flat || lines.windows(2).filter(heads).count() > 1;
    for line in lines {
        // Where dashes give the depth, a single space is a slip of the thumb.
        if counts_dashes && line.margin.indent == 1 {
            line.margin.indent = 0;
        }
        if marks_head && is_marked(line) {
            line.margin.heading = BODY - 1;
        } else if flat && is_numbered(line.label) {
            line.margin.dashes = 1;
        }
    }
    Ok(())
}

fn is_numbered(label: &str) -> bool {
    let after = label.trim_start_matches(|letter: char| letter.is_ascii_digit());
    after.len() < label.len() && after.starts_with(['.', ')'])
}

/// The lines before the first side: those with nothing under them, or a heading over everything.
fn count_titles(lines: &[Line]) -> Result<usize, Refusal> {
    let body = lines.iter().skip_while(|line| line.margin.heading != BODY);
    let highest_later = body.map(|line| line.margin.heading).min().unwrap_or(BODY);
    let is_title = |pair: &&[Line]| {
        let (this, next) = (pair[0].margin, pair[1].margin);
        let over_all = this.heading < highest_later && (next.indent, next.dashes) == (0, 0);
        this.dashes == 0 && (next <= this || over_all)
    };
    let titles = lines.windows(2).take_while(is_title).count();
    ensure!(
        titles == 0 || titles + 1 < lines.len(),
        "Line {}: nothing stands under anything else. Write each side on a line, and under it \
         its commanders and units, with one more dash for each level. A table needs a first row \
         that names its columns, such as “side, name, parent”.",
        lines[0].number
    );
    let mut plain = lines[..titles].iter().filter(|line| line.margin.heading == BODY);
    if let Some(line) = plain.nth(MAX_TITLES) {
        refuse!(
            "Line {}: {} has nothing under it and no side over it. Put a dash before each entry, \
             and // before each note.",
            line.number,
            cite(line.label)
        );
    }
    Ok(titles)
}

/// Leaves open only what `line` stands under.
fn close_down_to(line: &Line, open: &mut Vec<Open>) -> Result<(), Refusal> {
    let under = open.partition_point(|above| above.line.margin < line.margin);
    let step = |above: &Line, below: &Line| below.margin.indent.abs_diff(above.margin.indent);
    let wide_steps = open.windows(2).any(|pair| step(pair[0].line, pair[1].line) > 1);
    let astray = match open.get(under) {
        // Under a heading, each list may begin as it likes.
        Some(_) if under > 0 && line.margin.heading != BODY => None,
        Some(beside) => (beside.line.margin != line.margin).then_some(beside),
        None => open.last().filter(|above| wide_steps && step(above.line, line) == 1),
    };
    if let Some(Open { line: other, .. }) = astray {
        refuse!(
            "Line {}: {} does not line up with {} on line {}, or with any level above. Start it \
             as its equals start, or with one more dash than its superior.",
            line.number,
            cite(line.label),
            cite(other.label),
            other.number
        );
    }
    open.truncate(under);
    Ok(())
}

fn side_name(line: &Line, vocabulary: &Vocabulary) -> Result<String, Refusal> {
    let (name, traits) = label::read_name(line.label, vocabulary);
    ensure!(
        traits.is_empty(),
        "Line {}: {} has traits, but stands where a side belongs. Put a line with the side's name \
         above it, and a dash before it.",
        line.number,
        cite(&name)
    );
    Ok(name)
}
