//! The battle report: one page, with no script and nothing to fetch. maud escapes all text.

mod account;
mod armies;
mod passage;

use std::collections::BTreeMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use self::account::Chapter;
pub use self::passage::{Banners, passage};
use self::passage::{day, image, text};
use super::{Maps, Record};
use crate::engine::words::{all_of, count};
use crate::engine::{Picture, Values};
use crate::game::Stage;

/// Players' pictures by key. Each is shown once, and one that is missing is only named.
pub type Pictures = BTreeMap<String, Vec<u8>>;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

impl Record<'_> {
    /// The players' pictures that it would show, in order.
    pub fn picture_keys(&self) -> Vec<String> {
        let lines = self.log.iter().flat_map(|event| &event.lines);
        let keys = lines.filter_map(|line| match line.notice.picture.as_ref()? {
            Picture::Stored(stored) => Some(stored.key.clone()),
            _ => None,
        });
        keys.collect()
    }

    pub fn html(&self, mut pictures: Pictures, maps: &Maps) -> String {
        let banners = Banners::new(self.forces);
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
                        (map(maps, Chapter::End, if self.stage == Stage::Ended { "At the end" } else { "As it stands" }, &banners))
                        h2 { "The armies" }
                        div.armies { @for side in self.game.sides() { (self.army(side, &banners)) } }
                        (self.account(&banners, &mut pictures, maps))
                        div.appendix {
                            (self.last_position(&banners))
                            (self.full_log(&banners, &mut pictures))
                        }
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
                    "Battle report · " (self.game.rules.about().title)
                    @if self.parts > 1 { " · part " (self.part) " of " (self.parts) }
                }
                h1 { (self.name) }
                p.dates {
                    (days.join(" to "))
                    @if let Some(battle) = self.game.battle().filter(|it| it.turn() > 0) {
                        " · " (count(battle.turn(), "turn"))
                    }
                }
                @if let Some(result) = self.game.result_line() { p.result { (text(&result, banners)) } }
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

    fn account(&self, banners: &Banners, pictures: &mut Pictures, maps: &Maps) -> Markup {
        let mut chapters = account::chapters(&self.log, |name| banners.of(name).is_some());
        maps.range(..Chapter::End).for_each(|(&turn, _)| _ = chapters.entry(turn).or_default());
        let turns = chapters.keys().filter_map(|chapter| match chapter {
            Chapter::Turn(turn @ 1..) => Some(turn),
            _ => None,
        });
        let mut lines = chapters.values().flatten().flat_map(|passage| &passage.lines);
        let mut latest = self.log.first().map_or(0, |it| it.at);
        html! {
            @if turns.clone().count() > 1 {
                nav aria-label="Turns" {
                    span { "Turn" }
                    @for turn in turns { a href={ "#turn-" (turn) } { (turn) } }
                }
            }
            @if lines.any(|line| line.known_to.is_some()) {
                p.legend { small { "Shaded lines were secret at the time." } }
            }
            @for (chapter, passages) in &chapters {
                // What the end reveals of an earlier turn is dated by the end.
                @let opened = passages.first().filter(|it| it.lines[0].notice.topics.is_empty());
                @let before = opened.map(|it| day(std::mem::replace(&mut latest, it.at)));
                section id=(chapter.to_string().to_lowercase().replace(' ', "-")) {
                    h2 {
                        (chapter)
                        @if before.is_some_and(|it| it != day(latest)) { " " small { (day(latest)) } }
                    }
                    @if *chapter != Chapter::End { (map(maps, *chapter, "Early in the turn", banners)) }
                    @for it in passages {
                        @if let Some(phase) = it.phase { h3 { (phase) } }
                        (passage(it.lines.iter().copied(), banners, pictures))
                    }
                    @if passages.is_empty() { p.status { "Nothing to report." } }
                }
            }
        }
    }

    /// Every line that the reader may know, in the order in which it was said.
    fn full_log(&self, banners: &Banners, pictures: &mut Pictures) -> Markup {
        let mut open = None;
        html! {
            details #log {
                summary { "The full log" }
                @for event in &self.log {
                    @for lines in event.lines.chunk_by(|a, b| event.entry.is_end() || a.chapter == b.chapter) {
                        @let chapter = lines[0].chapter;
                        @if open.replace(chapter) != Some(chapter) { h3 { (chapter) } }
                        @let told = passage(lines, banners, pictures);
                        @if event.is_taken_back { del { (told) } } @else { (told) }
                    }
                }
            }
        }
    }

    fn last_position(&self, banners: &Banners) -> Markup {
        html! {
            @if let Some(position) = self.position.as_ref().filter(|_| self.part == self.parts) {
                details.position {
                    summary { @if self.stage == Stage::Ended { "The last board" } @else { "The board" } }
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
        let about = self.game.rules.about();
        let options = about.options.iter();
        let options = options.filter_map(|it| Some((it, self.options.get(it.name)?)));
        html! {
            footer {
                details {
                    summary { "Options, tables and roster" }
                    dl {
                        @for (option, value) in options {
                            dt { (option.name) }
                            @match option.values {
                                Values::Table { .. } => dd { pre { (value) } },
                                _ => dd { (value) },
                            }
                        }
                        dt { "roster" }
                        dd { pre { (self.game.known_roster(&self.reader).outline(about.traits)) } }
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
                p { (about.credit) }
                p { "Umpired by " (self.umpire) ", with Galloper. Dates are in UTC." }
            }
        }
    }
}

fn map(maps: &Maps, of: Chapter, caption: &str, banners: &Banners) -> Markup {
    let figures = maps.get(&of).map_or(&[][..], Vec::as_slice);
    html! {
        @if !figures.is_empty() {
            div.maps.beliefs[figures.len() > 1] {
                @for it in figures {
                    figure {
                        (image(&it.bytes, "jpeg", &it.alt))
                        figcaption { small {
                            @match &it.believer {
                                Some(side) => { "As " strong class=[banners.of(side)] { (side) } " believed it" },
                                None => { (caption) @if figures.len() > 1 { ", in truth" } },
                            }
                        } }
                    }
                }
            }
        }
    }
}
