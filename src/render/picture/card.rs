//! The face of one playing card.

use super::canvas::{Anchor, Area, Canvas};
use super::font::{Face, Style};
use super::palette::{BAIZE_SHADOW, CARD, GOLD, INK, PALE_GOLD, RED};
use crate::deck::{Card, Rank, Suit};

/// A card's height over its width.
pub const TALLNESS: f32 = 1.4;
/// A narrower card shows one large pip, since ten would be specks.
const ROOM_FOR_PIPS: f32 = 70.0;

/// Each is 100 across, about its centre.
const SPADE: &str = "M0-52C12-30 44-14 44 11C44 34 16 40 4 22C5 36 9 44 17 50H-17C-9 44-5 36-4 22C-16 40-44 34-44 11C-44-14-12-30 0-52Z";
const HEART: &str = "M0 50C-12 26-46 4-46-22C-46-52-8-56 0-25C8-56 46-52 46-22C46 4 12 26 0 50Z";
const CLUB: &str = "M-11-9A22 22 0 1 1 11-9A22 22 0 1 1 4 17C5 34 9 44 17 50H-17C-9 44-5 34-4 17A22 22 0 1 1-11-9Z";
const DIAMOND: &str = "M0-52Q17-23 40 0Q17 23 0 52Q-17 23-40 0Q-17-23 0-52Z";
const STAR: &str = "M0-50L12-16L49-15L20 7L30 42L0 22L-30 42L-20 7L-49-15L-12-16Z";

pub fn draw(canvas: &mut Canvas, card: Card, (x, y): (f32, f32), width: f32) {
    // A face is laid out 100 wide about its centre, and so is its own mirror when turned.
    let centre = (x + width / 2.0, y + width * TALLNESS / 2.0);
    canvas.placed(centre, width / 100.0, |canvas| {
        canvas.rect(Area::new(-49.0, -67.0, 100.0, 140.0), 9.0, BAIZE_SHADOW);
        canvas.rect(Area::new(-50.0, -70.0, 100.0, 140.0), 8.0, CARD);
        match card {
            Card::Joker => joker(canvas),
            Card::Suited(suit, rank) if width < ROOM_FOR_PIPS => small_face(canvas, suit, rank),
            Card::Suited(suit, rank) => full_face(canvas, suit, rank),
        }
    });
}

fn small_face(canvas: &mut Canvas, suit: Suit, rank: Rank) {
    let style = Style::new(Face::Serif, 62.0).coloured(colour(suit));
    canvas.text((-41.0, -13.0), Anchor::Start, style, rank.symbol());
    pip(canvas, suit, (12.0, 32.0), 58.0);
}

fn full_face(canvas: &mut Canvas, suit: Suit, rank: Rank) {
    let ink = |face, size| Style::new(face, size).coloured(colour(suit));
    let size = if rank.number() == 10 { 20.0 } else { 26.0 };
    for turn in [1.0, -1.0] {
        canvas.placed((0.0, 0.0), turn, |canvas| {
            canvas.text((-36.0, -45.0), Anchor::Middle, ink(Face::Serif, size), rank.symbol());
            pip(canvas, suit, (-36.0, -30.0), 15.0);
        });
    }
    let figure = match rank {
        Rank::ACE => return pip(canvas, suit, (0.0, 0.0), 54.0),
        Rank::JACK => "♞",
        Rank::QUEEN => "♛",
        Rank::KING => "♚",
        _ => {
            let size = if rank.number() > 8 { 17.0 } else { 20.0 };
            for (x, y) in pip_places(rank.number()) {
                pip(canvas, suit, (x, y), if y > 0.0 { -size } else { size });
            }
            return;
        }
    };
    let panel = Area::new(-23.0, -48.0, 46.0, 96.0);
    canvas.rect(panel, 4.0, PALE_GOLD);
    canvas.frame(panel, 4.0, GOLD);
    canvas.text((0.0, 2.0), Anchor::Middle, ink(Face::Regular, 50.0), figure);
    pip(canvas, suit, (0.0, 25.0), 25.0);
}

/// The traditional patterns, from 2 to 10.
fn pip_places(number: u8) -> Vec<(f32, f32)> {
    let sides: &[f32] = match number {
        4 | 5 => &[-42.0, 42.0],
        6..=8 => &[-42.0, 0.0, 42.0],
        9 | 10 => &[-48.0, -16.0, 16.0, 48.0],
        _ => &[],
    };
    let middle: &[f32] = match number {
        2 => &[-38.0, 38.0],
        3 => &[-38.0, 0.0, 38.0],
        5 | 9 => &[0.0],
        7 => &[-21.0],
        8 => &[-21.0, 21.0],
        10 => &[-32.0, 32.0],
        _ => &[],
    };
    let sides = sides.iter().flat_map(|&y| [(-14.5, y), (14.5, y)]);
    sides.chain(middle.iter().map(|&y| (0.0, y))).collect()
}

fn joker(canvas: &mut Canvas) {
    canvas.placed((0.0, -16.0), 0.7, |canvas| canvas.shape(STAR, GOLD));
    canvas.text((0.0, 48.0), Anchor::Middle, Style::new(Face::Serif, 26.0), "JOKER");
}

fn pip(canvas: &mut Canvas, suit: Suit, centre: (f32, f32), size: f32) {
    let outline = match suit {
        Suit::Spades => SPADE,
        Suit::Hearts => HEART,
        Suit::Clubs => CLUB,
        Suit::Diamonds => DIAMOND,
    };
    canvas.placed(centre, size / 100.0, |canvas| canvas.shape(outline, colour(suit)));
}

fn colour(suit: Suit) -> &'static str {
    if suit.is_red() { RED } else { INK }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_card_shows_as_many_pips_as_its_number() {
        for number in 2..=10 {
            assert_eq!(super::pip_places(number).len(), usize::from(number));
        }
    }
}
