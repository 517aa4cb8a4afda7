//! A counter: its side's shape and colour, its arm, its facing, a short name and badges.

use geo::Vector2DOps;

use super::crowd::Token;
use super::layout::Block;
use super::paths::{Xy, circle, line, regular, ring, smooth, unit, xy};
use crate::engine::Side;
use crate::map::{Arm, State};
use crate::render::picture::canvas::{Anchor, Area, Canvas};
use crate::render::picture::font::{Face, Style};
use crate::render::picture::palette::{HIGHLIGHT, INK};

pub const WHITE: &str = "#ffffff";
const SIDES: [&str; 6] = ["#1f4e9c", "#b3242c", "#1d6b45", "#6a3d9a", "#9a5200", "#2f3a42"];
const FALLEN: &str = "#6b6862";
const NAME: Style = Style::new(Face::Narrow, 9.5).coloured(WHITE);
const BADGE: Style = Style::new(Face::Narrow, 9.0);
/// For a name among few counters, and among many.
const NAME_WIDTHS: (f32, f32) = (65.0, 54.0);
const MANY: usize = 20;
const BADGE_WIDTH: f32 = 34.0;
const MAX_BADGES: usize = 2;
const LABEL_HEIGHT: f32 = 11.5;
const PADDING: f32 = 2.4;

pub fn colour(side: Side) -> &'static str {
    SIDES[side.0 % SIDES.len()]
}

pub fn outline(side: Side, middle: Xy, radius: f32) -> String {
    let (corners, size, turned) = match side.0 % SIDES.len() {
        0 => return circle(middle, radius),
        1 => (4, 1.3, 0.125),
        2 => (6, 1.1, 0.0),
        3 => (4, 1.28, 0.0),
        4 => (5, 1.14, 0.0),
        _ => (3, 1.5, 0.5),
    };
    smooth(&regular(middle, radius * size, corners, turned), radius * 0.25, true)
}

/// Silhouettes in a square from -10 to 10.
fn emblem(arm: Arm) -> &'static str {
    match arm {
        Arm::Foot => "M-4-5a4 4.3 0 0 1 8 0a4 4.3 0 0 1-8 0ZM-8 8Q-8 .5 0 .5T8 8Z",
        Arm::Horse => "M-5 9Q-5 4-.5 0Q-3 0-5.5 2.5Q-8 3-9 0L-3.5-6.5L-3-10L0-7.5Q8.5-6 8 9Z",
        Arm::Guns => {
            "M-8-1.5L8.5-8.5L10-5.5L-6 3.5ZM-5.5 3.5a5 5 0 0 1 10 0a5 5 0 0 1-10 0ZM-4 2L-3 5L-10 9L-10.5 7Z"
        }
        Arm::Vehicle => {
            "M-7 0H7a3.2 3.2 0 0 1 0 6.4H-7a3.2 3.2 0 0 1 0-6.4ZM-6-1Q-6-6.5-1.5-6.5Q2-6.5 3-4.8H10.5V-3H3.5V-1Z"
        }
        Arm::Leader => {
            "M0-10.5L2.7-3.5L10-3.2L4.3 1.5L6.2 8.6L0 4.5L-6.2 8.6L-4.3 1.5L-10-3.2L-2.7-3.5Z"
        }
    }
}

/// A name that fits a label. Words are cut from the last to the first, and numbers are kept.
fn shortened(name: &str, width: f32, from_the_first: bool) -> String {
    let mut words: Vec<String> = NAME.legible(name).split(' ').map(str::to_owned).collect();
    let count = words.len();
    let order = (0..count).map(|nth| if from_the_first { nth } else { count - 1 - nth });
    let fits = |words: &[String]| NAME.width(&words.join(" ")) <= width;
    // `Hereford's` says more than `Herefor. k.`
    if !from_the_first && !fits(&words) && count == 2 && words[1].starts_with(char::is_lowercase) {
        return NAME.fit(&words[0], width);
    }
    for nth in order {
        let letters: Vec<char> = words[nth].chars().collect();
        if letters.len() < 4 || letters.iter().any(char::is_ascii_digit) {
            continue;
        }
        for kept in (1..letters.len() - 1).rev() {
            let ends_well = kept == 1 || !"aeiou'-".contains(letters[kept - 1]);
            if !fits(&words) && ends_well {
                words[nth] = letters[..kept].iter().chain(&['.']).collect();
            }
        }
    }
    NAME.fit(&words.join(" "), width)
}

#[derive(Clone)]
pub struct Label {
    pub name: String,
    /// Each with its colour.
    badges: Vec<(String, &'static str)>,
}

impl Label {
    pub fn all(tokens: &[Token]) -> Vec<Self> {
        let width = if tokens.len() < MANY { NAME_WIDTHS.0 } else { NAME_WIDTHS.1 };
        let full = |token: &Token| token.counter.profile.name.clone();
        let short: Vec<String> =
            tokens.iter().map(|it| shortened(&full(it), width, false)).collect();
        let label = |(token, name): (&Token, &String)| {
            let is_shared =
                tokens.iter().zip(&short).any(|it| it.1 == name && full(it.0) != full(token));
            let name = if is_shared { shortened(&full(token), width, true) } else { name.clone() };
            let own = token.counter.profile.badges.iter().take(MAX_BADGES);
            let badges = match token.others.len() {
                0 => own.map(|badge| (BADGE.fit(badge, BADGE_WIDTH), HIGHLIGHT)).collect(),
                others => vec![(format!("+{others}"), WHITE)],
            };
            Self { name, badges }
        };
        tokens.iter().zip(&short).map(label).collect()
    }

    /// Half its width and height, with its rim.
    pub fn half(&self) -> Xy {
        let badges: f32 = self.badges.iter().map(|it| BADGE.width(&it.0) + 2.0 * PADDING).sum();
        xy(NAME.width(&self.name) + 2.0 * PADDING + badges + 1.6, LABEL_HEIGHT + 1.6) / 2.0
    }

    pub fn draw(&self, canvas: &mut Canvas, token: &Token, block: Block) {
        let (fill, Area { x, y, .. }) = (paint(token), block.area());
        canvas.rect(block.area(), 3.2, WHITE);
        let mut left = x + 0.8;
        let badges = self.badges.iter().map(|(text, colour)| (text, BADGE, *colour));
        for (text, style, fill) in [(&self.name, NAME, fill)].into_iter().chain(badges) {
            let width = style.width(text) + 2.0 * PADDING;
            canvas.rect(Area::new(left, y + 0.8, width, LABEL_HEIGHT), 2.5, fill);
            canvas.text((left + width / 2.0, y + 9.8), Anchor::Middle, style, text);
            left += width;
        }
    }
}

fn paint(token: &Token) -> &'static str {
    if token.counter.profile.state == State::Present { token.colour() } else { FALLEN }
}

pub fn ahead(token: &Token) -> Xy {
    unit(xy(token.counter.facing.0.into(), token.counter.facing.1.into()))
}

/// A dot for each counter that is merged into this one, so that an army keeps its shape.
pub fn merged(canvas: &mut Canvas, token: &Token) {
    if !token.others.is_empty() {
        let dots: String = token.others.iter().map(|at| line([*at, *at + xy(0.05, 0.0)])).collect();
        canvas.stroke(&dots, WHITE, 6.0);
        canvas.stroke(&dots, paint(token), 4.6);
    }
}

/// Joins a counter to its label, which in a crowd touches other counters too.
pub fn stem(canvas: &mut Canvas, token: &Token, body: Block, tag: Block) {
    let room = tag.half - xy(5.0, 5.0);
    let off = body.middle - tag.middle;
    let end = tag.middle + xy(off.x.min(room.x).max(-room.x), off.y.min(room.y).max(-room.y));
    canvas.stroke(&line([body.middle, end]), WHITE, 7.0);
    canvas.stroke(&line([body.middle, end]), paint(token), 5.0);
}

/// A line from a counter that had to make room, to where it really is.
pub fn tether(canvas: &mut Canvas, from: Xy, to: Xy, colour: &str) {
    if (to - from).magnitude() > 6.0 {
        canvas.stroke(&line([from, to]), "#ffffffb0", 2.0);
        canvas.stroke(&line([from, to]), colour, 0.9);
        canvas.shape(&circle(to, 2.9), WHITE);
        canvas.shape(&circle(to, 2.1), colour);
    }
}

pub fn draw(canvas: &mut Canvas, token: &Token, middle: Xy, radius: f32) {
    let profile = &token.counter.profile;
    let (own, side) = (colour(profile.side), profile.side);
    let body = |offset: Xy, swell: f32| outline(side, middle + offset, radius + swell);
    if profile.state == State::Fallen {
        canvas.shape(&body(Xy::zero(), -1.0), "#ffffffc0");
        canvas.stroke(&body(Xy::zero(), -1.0), FALLEN, 1.0);
        let bar = |x: f32| line([-0.42, 0.42].map(|it| middle + xy(x, 1.0) * radius * it));
        return canvas.stroke(&(bar(1.0) + &bar(-1.0)), own, radius * 0.25);
    }
    let (way, is_ghost) = (ahead(token), profile.state == State::Ghost);
    let rim = if side.0 % SIDES.len() == 0 {
        radius
    } else {
        radius * (0.72 + 0.24 * (way.x.abs() + way.y.abs()))
    };
    let pointer = |swell: f32| {
        let wing = way.left() * (radius * 0.7 + swell);
        ring(
            [way * (rim + 5.8 + swell * 1.5), way * rim * 0.7 + wing, way * rim * 0.7 - wing]
                .map(|it| middle + it),
        )
    };
    if token.is_moving {
        canvas.shape(&circle(middle, radius + 5.5), "#ffd23fd0");
    }
    if is_ghost {
        canvas.shape(&pointer(0.0), own);
        canvas.shape(&body(Xy::zero(), 0.0), "#ffffffe0");
        canvas.dashes(&body(Xy::zero(), 0.0), own, 1.2, [2.5, 1.8]);
    } else {
        canvas.shape(&body(xy(0.8, 1.2), 1.4), "#00000060");
        if !token.others.is_empty() {
            canvas.shape(&body(xy(2.4, 2.0), 1.0), WHITE);
            canvas.shape(&body(xy(2.4, 2.0), 0.0), own);
        }
        canvas.shape(&pointer(1.1), WHITE);
        canvas.shape(&pointer(0.0), INK);
        canvas.shape(&body(Xy::zero(), 1.1), WHITE);
        canvas.shape(&body(Xy::zero(), 0.0), own);
    }
    canvas.placed((middle.x, middle.y), radius * 0.068, |canvas| {
        canvas.shape(emblem(profile.arm), if is_ghost { own } else { WHITE });
        if profile.arm == Arm::Guns {
            canvas.stroke(&circle(xy(-0.5, 3.5), 2.6), if is_ghost { WHITE } else { own }, 1.4);
        }
    });
}
