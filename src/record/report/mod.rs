//! The battle report: one page, with no script and nothing to fetch. maud escapes all text.

mod story;

use std::collections::BTreeMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use self::story::{Banners, event};
use self::story::{chapter, contents, day, text};
use super::{Army, Event, Record};
use crate::engine::words::all_of;
use crate::engine::{Picture, Side, Values};
use crate::game::Stage;

/// Players' pictures by key. Each is shown once, and one that is missing is only named.
pub type Pictures = BTreeMap<String, Vec<u8>>;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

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
        let opening =
            chapters.iter().take_while(|it| it.iter().any(|it| it.turn.is_none())).count();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (self.name) " · battle report" }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    (self.masthead(&banners))
                    main {
                        (self.armies(&banners))
                        @for (place, events) in chapters.iter().enumerate() {
                            @if place == opening { (contents(&chapters)) }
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
