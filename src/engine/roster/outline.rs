//! Reads an outline: sides at the top level, and entries under them by dashes or indenting.

use super::decode::straighten_quotes;
use super::label::{Label, split_rank};
use super::margin::{BODY, Margin};
use super::tree::Tree;
use super::vocabulary::Vocabulary;
use super::{HOW_TO_WRITE, MAX_LINE, cite};
use crate::engine::{Refusal, ensure, refuse};

/// More lines than this with nothing under them are probably entries that have lost their dashes.
const MAX_TITLES: usize = 3;
/// The heading of a line that is known to be a side.
const SIDE: usize = BODY - 1;

struct Line<'a> {
    number: usize,
    margin: Margin,
    /// The margin as it was typed.
    prefix: &'a str,
    label: &'a str,
}

/// With a `side`, the text names none, and everything in it stands under that node.
pub(super) fn read(text: &str, side: Option<usize>, tree: &mut Tree) -> Result<(), Refusal> {
    let text = straighten_quotes(text);
    let mut lines = lines(&text)?;
    settle_margins(&mut lines, tree);
    let mut titles = 0;
    if side.is_none() {
        lift_sides(&mut lines, tree.vocabulary);
        titles = count_titles(&lines)?;
    }
    for title @ Line { number, label, .. } in &lines[..titles] {
        // One with traits is a commander who has lost their side, and a fault.
        side_name(title, tree);
        tree.remarks.push(format!("Line {number}, {}, is skipped as a title.", cite(label)));
    }
    // The lines that later ones may stand under, each with its node.
    let mut open: Vec<(&Line, usize)> = Vec::new();
    for line in &lines[titles..] {
        let under = open.partition_point(|(above, _)| above.margin < line.margin);
        let beside = misaligned(line, &open, under);
        if let Some(Line { number, label, .. }) = beside {
            let (this, other) = (cite(line.label), cite(label));
            let cause = format!(
                "{this} does not line up with {other} on line {number}, or with any level above. \
                 Start it as its equals start, or with one more dash than its superior."
            );
            tree.fault(line.number, cause);
        } else {
            open.truncate(under);
        }
        let node = match open.last().map(|(_, node)| *node).or(side) {
            None => {
                let name = side_name(line, tree);
                tree.side(&name, line.number)
            }
            parent => tree.add(Label::read(line.label, tree.vocabulary), parent, line.number),
        };
        // A misaligned line is left out, so that its neighbours are not blamed too.
        open.extend(beside.is_none().then_some((line, node)));
        if tree.is_full() {
            break;
        }
    }
    Ok(())
}

/// Without blank lines, comments, rules and code fences.
fn lines(text: &str) -> Result<Vec<Line<'_>>, Refusal> {
    let mut lines = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let is_unquoted = |before: &&str| before.matches('"').count().is_multiple_of(2);
        let line = line.split(" //").next().filter(is_unquoted).unwrap_or(line);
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

/// Settles what depends on the whole outline: long dashes, stray spaces, headings and numbering.
fn settle_margins(lines: &mut [Line], tree: &mut Tree) {
    let dashed = |dash| lines.iter().find(|line| line.prefix.trim_end() == dash);
    if let (Some(hyphen), Some(long)) = (dashed("-"), dashed("–")) {
        let cause = format!(
            "this “–” could be one dash or two that autocorrect joined, since line {} starts with \
             a plain “-”. Write “-” or “- -”.",
            hyphen.number
        );
        tree.fault(long.number, cause);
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
            line.margin.heading = SIDE;
        } else if flat {
            line.margin.dashes = numbering_depth(line.label);
        }
    }
}

/// Where commanders stand flush left under their sides' names, makes headings of the sides.
///
/// A flush line is a commander if it has a rank or traits. If every side opens with two flush
/// lines, it is one whenever others stand under it. Otherwise the first of two is a title.
fn lift_sides(lines: &mut [Line], vocabulary: &Vocabulary) {
    let flush = |at: usize| lines.get(at).is_some_and(|line| line.margin == Margin::FLUSH);
    let ranked = |at: usize| {
        let label = lines[at].label;
        split_rank(label, vocabulary).is_some()
            || Label::read_name(label, vocabulary).has_traits(vocabulary)
    };
    let leads = |at: usize| flush(at) && at + 1 < lines.len() && !flush(at + 1);
    let mut pairs = (1..lines.len()).filter(|&at| flush(at - 1) && leads(at));
    let paired = pairs.next().is_some_and(|first| (0..first).all(flush)) && pairs.next().is_some();
    let is_commander = |at: usize| flush(at) && ((paired && leads(at)) || ranked(at));
    let commanders: Vec<bool> = (0..lines.len()).map(is_commander).collect();
    if commanders.contains(&true) && lines.iter().all(|line| line.margin.heading == BODY) {
        let sides = lines.iter_mut().zip(commanders).filter(|(_, commands)| !commands);
        sides
            .filter(|(line, _)| line.margin == Margin::FLUSH)
            .for_each(|(line, _)| line.margin.heading = SIDE);
    }
}

/// 1 for `2. Ney`, 2 for `2.1 Foy`, and 0 for `2nd Foot`.
fn numbering_depth(label: &str) -> usize {
    let mut numbers = label.split(|it: char| !(it.is_ascii_digit() || ".)".contains(it)));
    let number = numbers.next().filter(|it| it.contains(['.', ')'])).unwrap_or_default();
    number.split(['.', ')']).take_while(|part| !part.is_empty()).count()
}

/// The lines before the first side: those with nothing under them, or a heading over everything.
fn count_titles(lines: &[Line]) -> Result<usize, Refusal> {
    let body = lines.iter().skip_while(|line| line.margin.heading != BODY);
    let highest_later = body.map(|line| line.margin.heading).min().unwrap_or(BODY);
    let is_title = |pair: &&[Line]| {
        let (this, next) = (pair[0].margin, pair[1].margin);
        let over_all =
            this.heading < highest_later.min(SIDE) && (next.indent, next.dashes) == (0, 0);
        this.dashes == 0 && (next <= this || over_all)
    };
    let titles = lines.windows(2).take_while(is_title).count();
    ensure!(
        titles == 0 || titles + 1 < lines.len(),
        "Line {}: nothing stands under anything else. {HOW_TO_WRITE} A table needs a first row \
         that names its columns, such as “side, name, parent”.",
        lines[0].number
    );
    let mut plain = lines[..titles].iter().filter(|line| line.margin.heading == BODY);
    if let Some(Line { number, label, .. }) = plain.nth(MAX_TITLES) {
        let advice = "Put a dash before each entry, and // before each note.";
        refuse!(
            "Line {number}: {} has nothing under it and no side over it. {advice}",
            cite(label)
        );
    }
    Ok(titles)
}

/// The line that this one nearly lines up with. It stands under the first `under` open lines.
fn misaligned<'a>(
    line: &Line,
    open: &[(&'a Line<'a>, usize)],
    under: usize,
) -> Option<&'a Line<'a>> {
    let step = |above: &Line, below: &Line| below.margin.indent.abs_diff(above.margin.indent);
    let wide_steps = open.windows(2).any(|pair| step(pair[0].0, pair[1].0) > 1);
    match open.get(under) {
        // Under a heading, each list may begin as it likes.
        Some(_) if under > 0 && line.margin.heading != BODY => None,
        Some(&(beside, _)) => (beside.margin != line.margin).then_some(beside),
        None => open.last().map(|it| it.0).filter(|above| wide_steps && step(above, line) == 1),
    }
}

/// A side's name keeps a strength or a date: `French (72,000 men)`.
fn side_name(line: &Line, tree: &mut Tree) -> String {
    let label = Label::read_name(line.label, tree.vocabulary);
    if label.has_traits(tree.vocabulary) {
        let cause = "has traits, but stands where a side belongs. Put a line with the side's name \
                     above it, and one more dash before it and its troops.";
        tree.fault(line.number, format!("{} {cause}", cite(&label.name)));
    }
    if label == Label::plain(&label.name) { label.name } else { Label::whole(line.label).name }
}
