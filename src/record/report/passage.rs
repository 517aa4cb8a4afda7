//! What one action said, as HTML.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};

use super::Pictures;
use crate::deck::Card;
use crate::engine::picture::{Hand, Stored};
use crate::engine::text::Span;
use crate::engine::words::some_of;
use crate::engine::{Picture, Text};
use crate::forces::Forces;
use crate::record::Line;

/// As many as `style.css` has colours for.
const BANNERS: usize = 4;

/// The side of each name in the forces, so that it can be shown in that side's colour.
pub struct Banners<'a>(BTreeMap<&'a str, usize>);

impl<'a> Banners<'a> {
    pub fn new(forces: &'a Forces) -> Self {
        let sides = forces.sides.iter().enumerate().map(|(side, name)| (name.as_str(), side));
        let entries = forces.listed().flat_map(|id| {
            [&*forces[id].name, forces.name(id)].map(|name| (name, forces[id].side.0))
        });
        Self(entries.chain(sides).collect())
    }

    pub fn of(&self, name: &str) -> Option<String> {
        self.0.get(name).map(|side| format!("side{}", side % BANNERS))
    }
}

pub fn passage<'a>(
    lines: impl IntoIterator<Item = &'a Line<'a>>,
    banners: &Banners,
    pictures: &mut Pictures,
) -> Markup {
    let lines = Vec::from_iter(lines);
    let banner = lines.first().and_then(|line| {
        let named = line.text.0.0.iter().filter_map(|span| match span {
            Span::Strong(name) => Some(name.as_str()),
            _ => None,
        });
        line.known_to.iter().flatten().copied().chain(named).find_map(|name| banners.of(name))
    });
    html! {
        article class=[banner] {
            @for lines in lines.chunk_by(|a, b| a.known_to.is_some() == b.known_to.is_some()) {
                @let told = html! { @for it in lines { (line(it, banners, pictures)) } };
                @if lines.iter().any(|it| it.known_to.is_some()) { aside { (told) } } @else { (told) }
            }
        }
    }
}

/// Who knew a secret, unless it is only the one whom it opens with.
fn known_to(line: &Line) -> Option<String> {
    match line.known_to.as_deref()? {
        [] => None,
        [only] if line.text.0.to_string().starts_with(only) => None,
        seats => Some(format!("known to {}", some_of(seats, 2))),
    }
}

fn line(line: &Line, banners: &Banners, pictures: &mut Pictures) -> Markup {
    html! {
        p {
            (text(&line.text.0, banners))
            @if let Some(knowers) = known_to(line) { " " small { (knowers) } }
        }
        @match &line.notice.picture {
            Some(Picture::Hands(hands)) => @for it in hands { (hand(it)) },
            Some(Picture::Stored(stored)) => (figure(stored, pictures)),
            // These only repeat the words beside them.
            Some(Picture::Tree(_) | Picture::Chart(_) | Picture::Map(_)) | None => {}
        }
    }
}

fn hand(hand: &Hand) -> Markup {
    let is_red = |card: &Card| card.suit().is_some_and(|suit| suit.is_red());
    html! { p.hand { @for card in &hand.cards { span.red[is_red(card)] { (card) } } } }
}

fn figure(stored: &Stored, pictures: &mut Pictures) -> Markup {
    match pictures.remove(&stored.key) {
        Some(bytes) => image(&bytes, &stored.extension, &stored.caption),
        None => html! { p { small { "With a picture, which is not shown here." } } },
    }
}

pub fn image(bytes: &[u8], extension: &str, alt: &str) -> Markup {
    let kind = if extension == "jpg" { "jpeg" } else { extension };
    html! { img alt=(alt) src={ "data:image/" (kind) ";base64," (BASE64_STANDARD.encode(bytes)) }; }
}

pub fn text(text: &Text, banners: &Banners) -> Markup {
    html! {
        @for span in &text.0 {
            @match span {
                Span::Strong(words) => strong class=[banners.of(words)] { (suits(words)) },
                Span::Struck(words) => s { (words) },
                Span::Code(words) => code { (words) },
                Span::Small(words) => { br; small { (words) } },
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
pub fn day(at: i64) -> String {
    const MONTHS: &str =
        "January February March April May June July August September October November December";
    let stamp = stamp(at);
    let month = stamp[5..7].parse().ok().and_then(|it: usize| MONTHS.split(' ').nth(it - 1));
    format!("{} {} {}", stamp[8..10].trim_start_matches('0'), month.unwrap_or(""), &stamp[..4])
}
