//! Messages as lines on a terminal. Of a board or a hand, only what changed is printed.

use super::cast::Cast;
use super::controls::{Control, controls, of_row};
use super::screen::{Posted, Sight};
use crate::engine::Text;
use crate::engine::text::Span;
use crate::render::{Message, Row, Style};
use crate::store::{ChannelId, Destination, MessageId};

const WIDTH: usize = 100;
/// The menu of rare commands that is on every panel. Its notes would bury the rest.
const MORE: &str = "More";
/// Items whose notes are no longer than this share a line.
const SHORT_NOTE: usize = 20;
const INDENT: &str = "    ";

/// A control that can be tapped by its number.
pub struct Numbered {
    pub number: u32,
    pub message: MessageId,
    /// Among that message's controls.
    pub place: usize,
}

#[derive(Default)]
pub struct Page {
    pub lines: Vec<String>,
    pub numbered: Vec<Numbered>,
}

struct Printer<'a> {
    cast: &'a Cast,
    colour: bool,
    page: Page,
    /// Numbers that are some control's own label, and so can mean no other.
    taken: Vec<u32>,
    last_number: u32,
    last_heading: String,
}

pub fn page(sights: &[Sight], cast: &Cast, colour: bool) -> Page {
    let all = sights.iter().flat_map(|sight| controls(&sight.posted.message));
    let taken = all.filter_map(own_number).collect();
    let (page, last_heading) = Default::default();
    let mut printer = Printer { cast, colour, page, taken, last_number: 0, last_heading };
    for (at, sight) in sights.iter().enumerate() {
        let repeats = |earlier: &Sight| {
            let (earlier, this) = (&earlier.posted, &sight.posted);
            earlier.only.is_some()
                && earlier.reader() == this.reader()
                && earlier.message.lines.ends_with(&this.message.lines)
        };
        if sight.posted.message.title.is_none() || !sights[..at].iter().any(repeats) {
            printer.sight(sight);
        } else if !sight.is_edit {
            printer.heading(&sight.posted, false);
            printer.line(printer.paint("2", "the same panel"));
        }
    }
    printer.page
}

fn own_number(control: Control) -> Option<u32> {
    control.label().parse().ok().filter(|_| !control.label().starts_with('+'))
}

impl Printer<'_> {
    fn sight(&mut self, Sight { posted, before, is_edit }: &Sight) {
        let message = &posted.message;
        let lines = news(message, before.as_ref());
        let labels = |message| controls(message).into_iter().map(Control::label);
        let same_controls = before.as_ref().is_some_and(|it| labels(it).eq(labels(message)));
        let is_answer = posted.only.is_some();
        let shows_controls = !same_controls || is_answer || (!is_edit && posted.reader().is_some());
        let title = message.title.as_ref();
        let same_title = before.as_ref().is_some_and(|before| before.title.as_ref() == title);
        if lines.is_empty() && same_title && !shows_controls {
            return;
        }

        self.heading(posted, before.is_some());
        let pings = message.pings.iter().map(|user| format!("@{}", self.cast.name(*user)));
        let pings: Vec<String> = pings.collect();
        if !pings.is_empty() {
            self.line(pings.join(" "));
        }
        if let Some(title) = title.filter(|_| !same_title) {
            self.line(self.paint("1", title));
        }
        for line in lines {
            self.line(self.text(line));
        }
        for file in &message.files {
            let size = file.text.len().div_ceil(1024);
            self.line(self.paint("2", &format!("file: {} ({size} kB)", file.name)));
        }
        let mut place = 0;
        for row in message.rows.iter().filter(|_| shows_controls) {
            self.row(row, posted.id, &mut place);
        }
    }

    fn heading(&mut self, posted: &Posted, is_change: bool) {
        let (colour, mut heading) = match (posted.at, posted.only) {
            (Destination::Channel(channel), None) => ("32", self.cast.channel_name(channel)),
            (Destination::User(user), None) => ("35", format!("DM to {}", self.cast.name(user))),
            (_, Some(user)) if posted.message.refuses => {
                ("31", format!("only {} (refused)", self.cast.name(user)))
            }
            (_, Some(user)) => ("36", format!("only {}", self.cast.name(user))),
        };
        if is_change {
            heading += " (changes)";
        }
        if heading != self.last_heading || posted.message.title.is_some() {
            self.page.lines.push(format!("  {}", self.paint(colour, &format!("{heading}:"))));
        }
        self.last_heading = heading;
    }

    fn row(&mut self, row: &Row, message: MessageId, place: &mut usize) {
        let mut parts = match row {
            Row::Buttons(_) => Vec::new(),
            Row::People { hint, .. } => vec![plain(&format!("{hint}: type @name"))],
            Row::Menu(menu) if menu.items.iter().all(|it| it.label.starts_with(&menu.hint)) => {
                Vec::new()
            }
            Row::Menu(menu) if menu.max == 1 => vec![plain(&format!("{}:", menu.hint))],
            Row::Menu(menu) => vec![plain(&format!("{} (together):", menu.hint))],
        };
        let mut has_long_notes = false;
        for (at, control) in of_row(row).into_iter().enumerate() {
            let number = own_number(control).unwrap_or_else(|| self.next_number());
            self.page.numbered.push(Numbered { number, message, place: *place });
            *place += 1;
            let mut part = match own_number(control) {
                Some(_) => plain(&format!("[{}]", control.label())),
                None => plain(&format!("{number} [{}]", control.label())),
            };
            match (control, row) {
                (Control::Item(menu, item), _) => {
                    part += if item.ticked { " (on)" } else { "" };
                    if !item.note.is_empty() && menu.hint != MORE {
                        part += &format!(" {}", plain(&item.note));
                        has_long_notes |= item.note.chars().count() > SHORT_NOTE;
                    }
                }
                (_, Row::Buttons(buttons)) if buttons[at].style == Style::On => part += " (on)",
                _ => {}
            }
            parts.push(part);
        }
        for line in flow(parts, if has_long_notes { 0 } else { WIDTH - INDENT.len() }) {
            self.line(self.paint("33", &line));
        }
    }

    fn next_number(&mut self) -> u32 {
        self.last_number += 1;
        while self.taken.contains(&self.last_number) {
            self.last_number += 1;
        }
        self.last_number
    }

    fn line(&mut self, words: String) {
        self.page.lines.extend(words.lines().map(|line| format!("{INDENT}{line}")));
    }

    fn text(&self, text: &Text) -> String {
        let spans = text.0.iter().map(|span| match span {
            Span::Strong(words) => self.paint("1", words),
            Span::Channel(id) => plain(&self.cast.channel_name(ChannelId(*id))),
            other => plain(&Text::from(other.clone()).to_string()),
        });
        spans.collect()
    }

    fn paint(&self, code: &str, words: &str) -> String {
        if self.colour { format!("\x1b[{code}m{}\x1b[0m", plain(words)) } else { plain(words) }
    }
}

/// A name or an order cannot steer the terminal.
fn plain(words: &str) -> String {
    words.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// The lines that were not there before, each under its heading.
fn news<'a>(message: &'a Message, before: Option<&Message>) -> Vec<&'a Text> {
    let (mut lines, mut heading) = (Vec::new(), None);
    for line in &message.lines {
        if line.is_empty() {
            heading = None;
        } else if before.is_none_or(|before| !before.lines.contains(line)) {
            let is_heading = matches!(line.0[..], [Span::Strong(_)]);
            lines.extend(heading.take().filter(|_| !is_heading));
            lines.push(line);
        } else if matches!(line.0[..], [Span::Strong(_)]) {
            heading = Some(line);
        }
    }
    lines
}

fn flow(parts: Vec<String>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in parts {
        match lines.last_mut() {
            Some(line) if line.chars().count() + 2 + part.chars().count() <= width => {
                *line += &format!("  {part}");
            }
            _ => lines.push(part),
        }
    }
    lines
}
