//! A panel's sections cut down to what a phone shows at once, under any system.

use crate::engine::{Section, Text, strong};
use crate::render::pages::{pages, width};

/// The characters of a panel, before its reader asks for the rest.
pub const PANEL: usize = 700;
/// In a digest, a longer line is cut short.
const LONGEST_LINE: usize = 250;
const CUT: &str = "…";

pub fn whole(sections: &[Section]) -> Vec<Text> {
    let sections = sections.iter().flat_map(|section| {
        let heading = (!section.heading.is_empty()).then(|| strong(&section.heading));
        [Text::default()].into_iter().chain(heading).chain(section.lines.iter().cloned())
    });
    sections.collect()
}

/// The first lines of each section that fit in `room`. An earlier section gets a larger share,
/// and a line of detail, which starts with `↳`, only what the others leave.
pub fn of(sections: &[Section], room: usize) -> Vec<Text> {
    let all = whole(sections);
    if length(&all) <= room {
        return all;
    }
    let mut ranked = Vec::new();
    for (place, section) in sections.iter().enumerate() {
        let mut depth = 0;
        for (at, line) in section.lines.iter().enumerate() {
            let is_detail = at > 0 && line.to_string().trim_start_matches("› ").starts_with('↳');
            depth += usize::from(!is_detail);
            ranked.push((is_detail, depth * (place + 1), place, at));
        }
    }
    ranked.sort_unstable();

    let mut kept = vec![Vec::new(); sections.len()];
    // A section's lines stop at the first that does not fit.
    let mut ends = Vec::from_iter(sections.iter().map(|it| it.lines.len()));
    let mut left = room;
    for (is_detail, _, place, at) in ranked {
        let (section, line) = (&sections[place], clipped(&sections[place].lines[at]));
        let frame = length(&[Text::default(), strong(&section.heading), CUT.into()]);
        let needs = width(&line) + 1 + if kept[place].is_empty() { frame } else { 0 };
        if at < ends[place] && needs <= left {
            left -= needs;
            kept[place].push((at, line));
        } else if !is_detail {
            ends[place] = ends[place].min(at);
        }
    }
    let shown = sections.iter().zip(kept).zip(ends).map(|((section, mut kept), end)| {
        kept.sort_by_key(|(at, _)| *at);
        let cut = (end < section.lines.len() && !kept.is_empty()).then(|| CUT.into());
        let lines = kept.into_iter().map(|(_, line)| line).chain(cut).collect();
        Section { heading: section.heading.clone(), lines }
    });
    whole(&Vec::from_iter(shown.filter(|section| !section.lines.is_empty())))
}

/// With a line break after each.
pub fn length(lines: &[Text]) -> usize {
    lines.iter().map(|line| width(line) + 1).sum()
}

fn clipped(line: &Text) -> Text {
    match &pages(vec![line.clone()], LONGEST_LINE)[..] {
        [first, _, ..] => Text::join(first.iter().cloned(), "").and(CUT),
        _ => line.clone(),
    }
}
