//! Hands of cards, laid out on baize.

use super::canvas::{Anchor, Area, Canvas, PHONE};
use super::card::{self, TALLNESS};
use super::font::{Face, Style};
use super::palette::{BAIZE, BAIZE_CHALK, BAIZE_SHADOW, CARD};
use crate::deck::Card;
use crate::engine::picture::Hand;
use crate::engine::words::count;

const MAX_HANDS: usize = 120;
/// Two packs.
const MAX_CARDS: usize = 108;
const MARGIN: f32 = 14.0;
/// Between one hand and the next.
const GUTTER: f32 = 14.0;
const FOOTER: f32 = 20.0;

/// The measures that all the hands of one picture share.
struct Layout {
    columns: usize,
    /// Of one hand.
    width: f32,
    /// Cards in a full row.
    across: usize,
    gap: f32,
    lettering: f32,
    centred: bool,
}

pub fn draw(hands: &[Hand]) -> Canvas {
    let nobody = [Hand { holder: String::new(), cards: Vec::new() }];
    let hands = if hands.is_empty() { &nobody } else { hands };
    let (hands, left_out) = hands.split_at(hands.len().min(MAX_HANDS));
    let layout = Layout::of(hands);
    let footer = if left_out.is_empty() { 0.0 } else { FOOTER };
    let (width, height) = layout.size(hands);
    let mut canvas = Canvas::new(width, height + footer, BAIZE, BAIZE_SHADOW);
    let mut y = MARGIN;
    for row in hands.chunks(layout.columns) {
        for (column, hand) in row.iter().enumerate() {
            let x = MARGIN + column as f32 * (layout.width + GUTTER);
            canvas.placed((x, y), 1.0, |canvas| layout.draw(canvas, hand));
        }
        y += layout.height(row) + GUTTER;
    }
    if !left_out.is_empty() {
        let style = Style::new(Face::Regular, 13.0).coloured(BAIZE_CHALK);
        let words = format!("{} not shown", count(left_out.len(), "more hand"));
        canvas.text((MARGIN, y + 6.0), Anchor::Start, style, &words);
    }
    canvas
}

fn shown(hand: &Hand) -> &[Card] {
    &hand.cards[..hand.cards.len().min(MAX_CARDS)]
}

impl Layout {
    /// The largest cards that keep the picture from growing tall, as a chat shrinks what is tall.
    fn of(hands: &[Hand]) -> Layout {
        let most = hands.iter().map(|hand| shown(hand).len()).max().unwrap_or(0);
        let whole = PHONE - 2.0 * MARGIN;
        let single = |across, gap, lettering| Layout {
            columns: 1,
            width: whole,
            across,
            gap,
            lettering,
            centred: hands.len() == 1,
        };
        let grid = |columns| Layout {
            columns,
            width: (whole - GUTTER) / 2.0,
            across: most.clamp(4, 5),
            gap: 3.0,
            lettering: 13.0,
            centred: false,
        };
        match (hands.len(), most) {
            (1, ..=4) => single(4, 8.0, 17.0),
            (1, ..=12) => single(most.div_ceil(most.div_ceil(6)).max(5), 6.0, 17.0),
            (1, _) => single(most.div_ceil(most.div_ceil(9)), 4.0, 17.0),
            (..=3, _) => single(most.clamp(7, 9), 5.0, 15.0),
            _ => {
                let squat = |layout: &Layout| {
                    let (width, height) = layout.size(hands);
                    height <= 1.5 * width
                };
                (2..hands.len()).map(grid).find(squat).unwrap_or(grid(hands.len()))
            }
        }
    }

    fn size(&self, hands: &[Hand]) -> (f32, f32) {
        let rows = hands.chunks(self.columns).map(|row| self.height(row) + GUTTER);
        let around = 2.0 * MARGIN - GUTTER;
        (self.columns as f32 * (self.width + GUTTER) + around, rows.sum::<f32>() + around)
    }

    /// Of the tallest of these hands.
    fn height(&self, hands: &[Hand]) -> f32 {
        let rows = hands.iter().map(|hand| shown(hand).len().div_ceil(self.across)).max();
        let rows = rows.unwrap_or(0).max(1);
        self.place(rows * self.across).1 - self.gap
    }

    fn card_width(&self) -> f32 {
        (self.width + self.gap) / self.across as f32 - self.gap
    }

    /// The top left corner of a hand's nth card.
    fn place(&self, nth: usize) -> (f32, f32) {
        let (row, column) = ((nth / self.across) as f32, (nth % self.across) as f32);
        (
            column * (self.card_width() + self.gap),
            self.lettering * 1.5 + row * (self.card_width() * TALLNESS + self.gap),
        )
    }

    fn draw(&self, canvas: &mut Canvas, hand: &Hand) {
        let name = Style::new(Face::Bold, self.lettering).coloured(CARD);
        let chalk = Style::new(Face::Regular, self.lettering * 0.85).coloured(BAIZE_CHALK);
        let cards = shown(hand);
        let tally = match hand.cards.len() {
            0 => String::new(),
            held if held > cards.len() => format!("{} of {held} cards", cards.len()),
            held => count(held, "card"),
        };
        let holder = name.fit(&hand.holder, self.width - chalk.width(&tally) - 8.0);
        let baseline = self.lettering * 0.9;
        canvas.text((0.0, baseline), Anchor::Start, name, &holder);
        if self.centred {
            canvas.text((self.width, baseline), Anchor::End, chalk, &tally);
        } else {
            canvas.text((name.width(&holder) + 8.0, baseline), Anchor::Start, chalk, &tally);
        }
        if cards.is_empty() {
            let space = Area::new(0.0, self.place(0).1, self.width, self.card_width() * TALLNESS);
            canvas.rect(space, 6.0, BAIZE_SHADOW);
            let middle = (self.width / 2.0, space.y + (space.height + chalk.size * 0.7) / 2.0);
            canvas.text(middle, Anchor::Middle, chalk, "No cards");
        }
        for (row, cards) in cards.chunks(self.across).enumerate() {
            let unfilled = (self.across - cards.len()) as f32 * (self.card_width() + self.gap);
            let inset = if self.centred { unfilled / 2.0 } else { 0.0 };
            for (column, &held) in cards.iter().enumerate() {
                let (x, y) = self.place(row * self.across + column);
                card::draw(canvas, held, (x + inset, y), self.card_width());
            }
        }
    }
}
