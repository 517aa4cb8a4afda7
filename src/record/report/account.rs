//! The account: what happened and still stands, told once, under the turn in which it happened.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::engine::Notice;
use crate::engine::text::Span;
use crate::game::Entry;
use crate::record::{Event, Line};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Chapter {
    Lobby,
    Turn(u32),
    End,
}

/// The lines of one action, under the name of the phase if they are the first of it.
pub struct Passage<'a> {
    pub at: i64,
    pub phase: Option<&'a str>,
    pub lines: Vec<&'a Line<'a>>,
}

impl Chapter {
    /// An action that ends a turn goes on to tell of the next.
    pub fn of_each(entry: &Entry) -> impl Iterator<Item = (&Notice, Self)> {
        let first = match entry.turn {
            None => Self::Lobby,
            Some(_) if entry.is_end() => Self::End,
            Some(turn) => Self::Turn(turn),
        };
        entry.notices.iter().scan(first, |chapter, notice| {
            // A notice stored in format 1 has no turn, but a status may name it.
            let named = || status(notice)?.strip_prefix("Turn ")?.split_once(" · ")?.0.parse().ok();
            *chapter = notice.turn.or_else(named).map_or(*chapter, Self::Turn);
            Some((notice, *chapter))
        })
    }
}

impl fmt::Display for Chapter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Lobby => out.write_str("The lobby"),
            Self::Turn(0) => out.write_str("Before the first turn"),
            Self::Turn(turn) => write!(out, "Turn {turn}"),
            Self::End => out.write_str("The end"),
        }
    }
}

/// The bold words with which a public notice starts.
fn status(notice: &Notice) -> Option<&str> {
    match notice.text.0.first()? {
        Span::Strong(words) if notice.is_public() && notice.topics.is_empty() => Some(words),
        _ => None,
    }
}

/// Each turn that has begun, with its passages. A phase in which nothing was told is left out.
pub fn chapters<'a>(
    log: &'a [Event<'a>],
    is_name: impl Fn(&str) -> bool,
) -> BTreeMap<Chapter, Vec<Passage<'a>>> {
    let mut chapters: BTreeMap<Chapter, Vec<Passage>> = BTreeMap::new();
    let mut open_phase = None;
    for (event, lines) in told(log) {
        let mut is_begun = false;
        for line in lines {
            let is_first = !chapters.contains_key(&line.chapter);
            let passages = chapters.entry(line.chapter).or_default();
            let announces = |it: &&str| !is_name(it) && (is_first || it.contains(" · "));
            if let Some(status) = status(line.notice).filter(announces) {
                let phase = status.strip_prefix(&format!("{} · ", line.chapter)).unwrap_or(status);
                (open_phase, is_begun) = (Some((line.chapter, phase)), false);
                continue;
            }
            let phase = open_phase.take_if(|(chapter, _)| *chapter == line.chapter).map(|it| it.1);
            // A line with a topic is a whole of its own, such as an order.
            match passages.last_mut().filter(|_| is_begun && line.notice.topics.is_empty()) {
                Some(passage) if passage.lines[0].notice.topics.is_empty() => {
                    passage.lines.push(line);
                }
                _ => passages.push(Passage { at: event.at, phase, lines: vec![line] }),
            }
            is_begun = true;
        }
    }
    chapters
}

/// Leaves out the lobby, what was taken back, the receipts of quiet actions, and what is told again.
fn told<'a>(log: &'a [Event<'a>]) -> Vec<(&'a Event<'a>, Vec<&'a Line<'a>>)> {
    let (mut told, mut told_later) = (Vec::new(), BTreeSet::new());
    for event in log.iter().rev().filter(|it| !it.is_taken_back && !it.entry.is_undo()) {
        let is_public = event.entry.is_public();
        let mut lines = Vec::from_iter(event.lines.iter().rev().filter(|line| {
            let (Notice { topics, log_only, .. }, known) = (line.notice, told_later.len());
            told_later.extend(topics);
            let is_news = if topics.is_empty() { is_public } else { told_later.len() > known };
            is_news && !log_only && line.chapter != Chapter::Lobby
        }));
        lines.reverse();
        told.push((event, lines));
    }
    told.reverse();
    told
}
