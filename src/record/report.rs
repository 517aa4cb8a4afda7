//! The battle report: one page, with no script and nothing to fetch. maud escapes all text.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Army, Event, Line, Record};
use crate::deck::Card;
use crate::engine::picture::{Hand, Stored};
use crate::engine::text::Span;
use crate::engine::words::{all_of, count};
use crate::engine::{Picture, Roster, Side, Text, Values};
use crate::game::Stage;

/// Players' pictures by key. Each is shown once, and one that is missing is only named.
pub type Pictures = BTreeMap<String, Vec<u8>>;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
/// As many as `report.css` has colours for.
const BANNERS: usize = 4;

/// The side of each name in the roster, so that it can be shown in that side's colour.
pub struct Banners<'a>(BTreeMap<&'a str, usize>);

impl<'a> Banners<'a> {
    pub fn new(roster: &'a Roster) -> Self {
        let sides = roster.sides.iter().enumerate().map(|(side, name)| (name.as_str(), side));
        let entries = roster.entries.iter().map(|entry| (entry.name.as_str(), entry.side.0));
        Self(entries.chain(sides).collect())
    }

    fn of(&self, name: &str) -> Option<String> {
        self.0.get(name).map(|side| format!("side{}", side % BANNERS))
    }
}

impl Record<'_> {
    /// The players' pictures that it would show, in order.
    pub fn picture_keys(&self) -> Vec<String> {
        let lines = self.log.iter().flat_map(|event| &event.lines);
        let keys = lines.filter_map(|line| match line.picture? {
            Picture::Stored(stored) => Some(stored.key.clone()),
            _ => None,
        });
        keys.collect()
    }

    pub fn html(&self, mut pictures: Pictures) -> String {
        let banners = Banners::new(self.roster);
        let told: Vec<&Event> = self.log.iter().filter(|it| !it.lines.is_empty()).collect();
        let chapters: Vec<&[&Event]> = told.chunk_by(|a, b| a.turn == b.turn).collect();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (self.name) " · battle report" }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body {
                    (self.masthead(&banners))
                    main {
                        (self.armies(&banners))
                        (contents(&chapters))
                        @for (place, events) in chapters.iter().enumerate() {
                            (chapter(place, events, &chapters[..place], &banners, &mut pictures))
                        }
                        (self.last_position(&banners))
                    }
                    (self.small_print())
                }
            }
        };
        page.into_string()
    }

    fn masthead(&self, banners: &Banners) -> Markup {
        let mut days: Vec<String> =
            self.log.first().into_iter().chain(self.log.last()).map(|it| day(it.at)).collect();
        days.dedup();
        html! {
            header {
                p.kicker {
                    "Battle report · " (self.about.title)
                    @if self.parts > 1 { " · part " (self.part) " of " (self.parts) }
                }
                h1 { (self.name) }
                p.dates { (days.join(" to ")) }
                div.sides {
                    @for army in &self.sides {
                        p class=[banners.of(army.name)] {
                            strong { (army.name) }
                            span { (all_of(&army.players)) }
                        }
                    }
                }
                @match (self.stage, self.viewer) {
                    (Stage::Ended, _) => {}
                    (_, Some(viewer)) => p.warning {
                        "This game is not over, and this page holds what " (viewer)
                        " knows. Keep it from the other players."
                    },
                    (_, None) => p.warning {
                        "This game is not over. This page holds only what everyone knows."
                    },
                }
            }
        }
    }

    fn armies(&self, banners: &Banners) -> Markup {
        let outline = self.roster.outline(self.about.traits);
        // An outline has one line for each entry, in order, and only those start with a dash.
        let lines: Vec<&str> = outline.lines().filter(|line| line.starts_with('-')).collect();
        html! {
            details {
                summary { "Order of battle" }
                div.armies {
                    @for (side, Army { name, .. }) in self.sides.iter().enumerate() {
                        div class=[banners.of(name)] {
                            h3 { (name) }
                            (self.command(self.roster.roots(Side(side)).collect(), &lines))
                        }
                    }
                }
            }
        }
    }

    fn command(&self, entries: Vec<usize>, outline: &[&str]) -> Markup {
        html! {
            ul {
                @for at in entries {
                    @let name = &self.roster.entries[at].name;
                    @let line = outline.get(at).copied().unwrap_or_default();
                    @let after = line.split_once(&name.replace('"', "\"\"")).or(line.split_once(name));
                    li {
                        (name) " "
                        small { (after.map_or("", |it| it.1).trim_start_matches(['"', ',', ' '])) }
                        @if !self.roster.is_leaf(at) {
                            (self.command(self.roster.below(at).collect(), outline))
                        }
                    }
                }
            }
        }
    }

    fn last_position(&self, banners: &Banners) -> Markup {
        html! {
            @if let Some(position) = self.position.as_ref().filter(|_| self.part == self.parts) {
                section.position #position {
                    h2 { @if self.stage == Stage::Ended { "At the end" } @else { "As it stands" } }
                    p.status { (position.status) }
                    @for section in &position.sections {
                        h3 { (section.heading) }
                        @for line in &section.lines { p { (text(&line.0, banners)) } }
                    }
                }
            }
        }
    }

    fn small_print(&self) -> Markup {
        let options = self.about.options.iter();
        let options = options.filter_map(|it| Some((it, self.options.get(it.name)?)));
        html! {
            footer {
                details {
                    summary { "Options and tables" }
                    dl {
                        @for (option, value) in options {
                            dt { (option.name) }
                            @match option.values {
                                Values::Table { .. } => dd { pre { (value) } },
                                _ => dd { (value) },
                            }
                        }
                    }
                }
                details {
                    summary { "The dice" }
                    p {
                        "Every roll and shuffle came from a seed that was sealed before the start. "
                        "Once the game is over, " code { "galloper verify" }
                        " checks them, from the JSON file that came with this page."
                    }
                    dl {
                        dt { "commitment" } dd { code { (self.commitment) } }
                        @if let Some(seed) = &self.seed { dt { "seed" } dd { code { (seed) } } }
                        @if let Some(digest) = &self.digest { dt { "digest" } dd { code { (digest) } } }
                    }
                }
                p { (self.about.credit) }
                p { "Umpired by " (self.umpire) ", with Galloper. Dates are in UTC." }
            }
        }
    }
}

fn contents(chapters: &[&[&Event]]) -> Markup {
    let turns = chapters.iter().enumerate().filter_map(|(at, it)| Some((at, it.first()?.turn?)));
    let turns = turns.filter(|(_, turn)| *turn > 0);
    html! {
        @if turns.clone().count() > 1 {
            nav aria-label="Turns" {
                span { "Turn" }
                @for (place, turn) in turns { a href={ "#chapter-" (place) } { (turn) } }
            }
        }
    }
}

fn chapter(
    place: usize,
    events: &[&Event],
    earlier: &[&[&Event]],
    banners: &Banners,
    pictures: &mut Pictures,
) -> Markup {
    let Some(first) = events.first() else { return html! {} };
    let told = html! { @for it in events { (event(it, banners, pictures)) } };
    // Only a rewind or an undo brings a turn round twice.
    let is_again = earlier.iter().filter_map(|it| it.first()).any(|it| it.turn == first.turn);
    let before = earlier.last().and_then(|it| it.first()).filter(|it| it.turn.is_some());
    let is_new_day = before.is_some_and(|before| day(before.at) != day(first.at));
    html! {
        @match first.turn {
            None => details { summary { "The lobby" } (told) },
            Some(turn) => section id={ "chapter-" (place) } {
                h2 {
                    @if turn == 0 { "Before the first turn" } @else { "Turn " (turn) }
                    @if is_again { ", again" }
                    @if is_new_day { " " small { (day(first.at)) } }
                }
                (told)
            },
        }
    }
}

pub fn event(event: &Event, banners: &Banners, pictures: &mut Pictures) -> Markup {
    let spans = event.lines.iter().take(1).flat_map(|line| &line.text.0.0);
    let mut names = spans.filter_map(|span| match span {
        Span::Strong(name) => banners.of(name),
        _ => None,
    });
    html! {
        article class=[names.next()] {
            @for lines in event.lines.chunk_by(|a, b| a.secret == b.secret) {
                @let told = html! { @for it in lines { (line(it, banners, pictures)) } };
                @match lines.first().and_then(|line| line.secret.as_deref()) {
                    None => (told),
                    Some(seats) => aside { small { (known_to(seats)) } (told) },
                }
            }
        }
    }
}

fn known_to(seats: &[&str]) -> String {
    match seats.len() {
        0 => "Secret".to_owned(),
        1..=3 => format!("Known to {}", all_of(seats)),
        many => format!("Known to {}", count(many, "commander")),
    }
}

fn line(line: &Line, banners: &Banners, pictures: &mut Pictures) -> Markup {
    html! {
        p { (text(&line.text.0, banners)) }
        @match line.picture {
            Some(Picture::Hands(hands)) => @for it in hands { (hand(it)) },
            Some(Picture::Stored(stored)) => (figure(stored, pictures)),
            // These only repeat the words beside them.
            Some(Picture::Tree(_) | Picture::Chart(_)) | None => {}
        }
    }
}

fn hand(hand: &Hand) -> Markup {
    let is_red = |card: &Card| card.suit().is_some_and(|suit| suit.is_red());
    html! { p.hand { @for card in &hand.cards { span.red[is_red(card)] { (card) } } } }
}

fn figure(stored: &Stored, pictures: &mut Pictures) -> Markup {
    let kind = if stored.extension == "jpg" { "jpeg" } else { &stored.extension };
    html! {
        @match pictures.remove(&stored.key) {
            Some(bytes) => img alt=(stored.caption)
                src={ "data:image/" (kind) ";base64," (BASE64_STANDARD.encode(bytes)) };,
            None => p { small { "With a picture, which is not shown here." } },
        }
    }
}

fn text(text: &Text, banners: &Banners) -> Markup {
    html! {
        @for span in &text.0 {
            @match span {
                Span::Strong(words) => strong class=[banners.of(words)] { (suits(words)) },
                Span::Struck(words) => s { (words) },
                Span::Code(words) => code { (words) },
                Span::Time(at) => { (day(*at)) ", " (&stamp(*at)[11..16]) " UTC" },
                other => (suits(&Text::from(other.clone()).to_string())),
            }
        }
    }
}

/// Hearts and diamonds are red.
fn suits(words: &str) -> Markup {
    html! {
        @for piece in words.split_inclusive(['♥', '♦']) {
            @match piece.strip_suffix(['♥', '♦']) {
                Some(before) => { (before) span.red { (&piece[before.len()..]) } },
                None => (piece),
            }
        }
    }
}

/// `2035-06-18T12:00:00Z`, always of that length.
fn stamp(at: i64) -> String {
    Text::from(Span::Time(at)).to_string()
}

/// `18 June 2035`.
fn day(at: i64) -> String {
    const MONTHS: &str =
        "January February March April May June July August September October November December";
    let stamp = stamp(at);
    let month = stamp[5..7].parse().ok().and_then(|it: usize| MONTHS.split(' ').nth(it - 1));
    format!("{} {} {}", stamp[8..10].trim_start_matches('0'), month.unwrap_or(""), &stamp[..4])
}
