//! The sheet that a map is printed on: where the ground lies on it, and all that is in its margins.

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{PixelType, ResizeOptions, Resizer};
use resvg::tiny_skia::Pixmap;

use super::counters;
use super::paths::{Xy, line, ring, xy};
use crate::engine::Side;
use crate::engine::words::round_step;
use crate::map::{Battlefield, Ground, Length, Point, Quantity, Scene, Window};
use crate::render::picture::DrawError;
use crate::render::picture::canvas::{Anchor, Area, Canvas, PHONE};
use crate::render::picture::font::{Face, Style};
use crate::render::picture::palette::{FADED_INK, INK, PAPER};

/// Pixels to a unit.
pub const SHARPNESS: f32 = 2.5;
/// Holds the squares' letters and numbers.
const MARGIN: f32 = 16.0;
const HEADER: f32 = 22.0;
const FOOTER: f32 = 20.0;
/// With the margins, a phone's screen and under 1,600 pixels.
const TALLEST: f32 = 500.0;
const TITLE: Style = Style::new(Face::Serif, 14.0);
const SMALL: Style = Style::new(Face::Narrow, 10.0).coloured(FADED_INK);

pub struct Sheet {
    pub window: Window,
    /// Where the window lies.
    pub area: Area,
    /// Units of the sheet to a hundredth of the map's.
    scale: f32,
    height: f32,
}

impl Sheet {
    pub fn new(window: Window) -> Self {
        let Window { top_left, bottom_right } = window;
        let across = (bottom_right.0 - top_left.0).max(1) as f32;
        let down = (bottom_right.1 - top_left.1).max(1) as f32;
        let scale = ((PHONE - 2.0 * MARGIN) / across).min(TALLEST / down);
        let left = ((PHONE - across * scale) / 4.0).round() * 2.0;
        let area = Area::new(left, HEADER + MARGIN, across * scale, down * scale);
        Self { window, area, scale, height: (area.y + area.height + MARGIN + FOOTER).ceil() }
    }

    pub fn at(&self, Point(x, y): Point) -> Xy {
        let Point(left, top) = self.window.top_left;
        xy(self.area.x, self.area.y) + xy((x - left) as f32, (y - top) as f32) * self.scale
    }

    pub fn all(&self, points: &[Point]) -> Vec<Xy> {
        points.iter().map(|point| self.at(*point)).collect()
    }

    pub fn long(&self, length: Length) -> f32 {
        length.0 as f32 * self.scale
    }

    /// The window's outline.
    pub fn border(&self) -> String {
        let Area { x, y, width, height } = self.area;
        ring([xy(x, y), xy(x + width, y), xy(x + width, y + height), xy(x, y + height)])
    }

    pub fn canvas(&self) -> Canvas {
        Canvas::clear(PHONE, self.height)
    }

    pub fn pixels(&self) -> Result<Pixmap, DrawError> {
        Pixmap::new((PHONE * SHARPNESS) as u32, (self.height * SHARPNESS) as u32)
            .ok_or(DrawError::Empty)
    }

    /// The window's left, top, right and bottom, in whole pixels that cover it.
    fn in_pixels(&self) -> [usize; 4] {
        let Area { x, y, width, height } = self.area;
        let [left, top, right, bottom] = [x, y, x + width, y + height].map(|it| it * SHARPNESS);
        [left.floor(), top.floor(), right.ceil(), bottom.ceil()].map(|it| it as usize)
    }

    /// Puts the window's part of a user's picture in its place.
    pub fn lay(
        &self,
        backdrop: &[u8],
        ground: &Ground,
        pixels: &mut Pixmap,
    ) -> Result<(), DrawError> {
        let whole =
            image::load_from_memory(backdrop).map_err(|_| DrawError::Backdrop)?.into_rgba8();
        let ((across, down), [left, top, right, bottom]) = (whole.dimensions(), self.in_pixels());
        let pixel = |Point(x, y): Point| {
            let share = |part: i32, whole: Length| {
                (f64::from(part) / f64::from(whole.0)).clamp(0.0, 1.0 - 1e-9)
            };
            (share(x, ground.width) * f64::from(across), share(y, ground.depth) * f64::from(down))
        };
        let ((x, y), to) = (pixel(self.window.top_left), pixel(self.window.bottom_right));
        let options = ResizeOptions::new().use_alpha(false).crop(x, y, to.0 - x, to.1 - y);
        let whole = ImageRef::new(across, down, &whole, PixelType::U8x4)
            .map_err(|_| DrawError::Backdrop)?;
        let mut part = Image::new((right - left) as u32, (bottom - top) as u32, PixelType::U8x4);
        Resizer::new().resize(&whole, &mut part, &options).map_err(|_| DrawError::Backdrop)?;
        let stride = pixels.width() as usize * 4;
        let rows = pixels.data_mut().chunks_exact_mut(stride).skip(top);
        for (row, part) in rows.zip(part.buffer().chunks_exact((right - left) * 4)) {
            row[left * 4..right * 4].copy_from_slice(part);
        }
        Ok(())
    }

    /// Wipes what was drawn beyond the window, which is quicker than clipping it.
    pub fn restore_margins(&self, pixels: &mut Pixmap, blank: &Pixmap) {
        let ([left, top, right, bottom], stride) = (self.in_pixels(), blank.width() as usize * 4);
        let rows =
            pixels.data_mut().chunks_exact_mut(stride).zip(blank.data().chunks_exact(stride));
        for (nth, (row, blank)) in rows.enumerate() {
            let (left, right) =
                if (top..bottom).contains(&nth) { (left * 4, right * 4) } else { (0, 0) };
            row[..left].copy_from_slice(&blank[..left]);
            row[right..].copy_from_slice(&blank[right..]);
        }
    }

    /// The squares, their labels on all four edges, and the scale bar.
    pub fn frame(&self, canvas: &mut Canvas, field: &Battlefield) {
        let (ground, Area { x, y, width, height }) = (field.ground(), self.area);
        let ((columns, rows), corner, side) =
            (ground.squares(), self.at(Point(0, 0)), self.long(ground.square));
        // Each square's number, and where its visible part starts and ends.
        let spans = |count: i32, origin: f32, from: f32, to: f32| -> Vec<(i32, f32, f32)> {
            let edge = |nth: i32| origin + nth as f32 * side;
            let span = |nth| (nth, edge(nth).max(from), edge(nth + 1).min(to));
            (0..count).map(span).filter(|(_, from, to)| to - from > 0.5).collect()
        };
        let (columns, rows) =
            (spans(columns, corner.x, x, x + width), spans(rows, corner.y, y, y + height));
        let down = columns.iter().skip(1).map(|it| line([xy(it.1, y), xy(it.1, y + height)]));
        let grid: String = down
            .chain(rows.iter().skip(1).map(|it| line([xy(x, it.1), xy(x + width, it.1)])))
            .collect();
        if field.backdrop().is_some() {
            canvas.stroke(&grid, "#ffffff40", 1.2);
        }
        canvas.stroke(&grid, "#2b261c38", 0.4);

        let paper =
            ring([xy(0.0, 0.0), xy(PHONE, 0.0), xy(PHONE, self.height), xy(0.0, self.height)]);
        canvas.stencil(&(paper + &self.border()), PAPER);
        // A chequered border, as on a printed map, shows where each square ends.
        canvas.frame(Area::new(x - 2.4, y - 2.4, width + 4.8, height + 4.8), 0.0, FADED_INK);
        for &(column, from, to) in &columns {
            for (edge, baseline) in [(y - 2.4, y - 5.5), (y + height, y + height + 13.0)] {
                if column % 2 == 0 {
                    canvas.rect(Area::new(from, edge, to - from, 2.4), 0.0, FADED_INK);
                }
                if to - from > 8.0 {
                    let letter = Ground::column_name(column).to_string();
                    canvas.text(((from + to) / 2.0, baseline), Anchor::Middle, SMALL, &letter);
                }
            }
        }
        for &(row, from, to) in &rows {
            for (edge, middle) in [(x - 2.4, x - 9.3), (x + width, x + width + 9.3)] {
                if row % 2 == 0 {
                    canvas.rect(Area::new(edge, from, 2.4, to - from), 0.0, FADED_INK);
                }
                if to - from > 8.0 {
                    let style = Style { size: if row < 9 { SMALL.size } else { 9.0 }, ..SMALL };
                    let number = (row + 1).to_string();
                    canvas.text((middle, (from + to) / 2.0 + 3.5), Anchor::Middle, style, &number);
                }
            }
        }
        canvas.stroke(&self.border(), FADED_INK, 0.6);
        self.scale_bar(canvas, ground);
    }

    fn scale_bar(&self, canvas: &mut Canvas, ground: &Ground) {
        let squares = Length(ground.square.0 * (70.0 / self.long(ground.square)).max(1.0) as i32);
        let length = if self.long(squares) < 80.0 {
            squares
        } else {
            Length(round_step((30.0 / self.scale) as usize) as i32)
        };
        let (bar, top) = (self.long(length), self.height - 13.0);
        canvas.rect(Area::new(MARGIN, top, bar / 2.0, 4.0), 0.0, FADED_INK);
        canvas.frame(Area::new(MARGIN, top, bar, 4.0), 0.0, FADED_INK);
        let stands_for = ground.scale.map(|scale| {
            let other = if ground.unit.is_for_tables() { scale.ground } else { scale.table };
            format!(" = {}", ground.quantity(length, other.unit))
        });
        let label =
            Quantity { length, unit: ground.unit }.to_string() + &stands_for.unwrap_or_default();
        let label = SMALL.fit(&label, 180.0 - bar);
        canvas.text((MARGIN + bar + 5.0, top + 5.5), Anchor::Start, SMALL, &label);
    }

    /// The title, the caption, and each side's shape and name.
    pub fn legend(&self, field: &Battlefield, scene: &Scene) -> Canvas {
        let mut canvas = self.canvas();
        let style = Style::new(Face::Narrow, 11.0).coloured(FADED_INK);
        let caption = style.fit(&scene.caption, 170.0);
        canvas.text((PHONE - MARGIN, 17.0), Anchor::End, style, &caption);
        let title = TITLE.fit(field.title(), PHONE - 2.0 * MARGIN - style.width(&caption) - 8.0);
        canvas.text((MARGIN, 17.0), Anchor::Start, TITLE, &title);

        let (mut right, middle) = (PHONE - MARGIN, self.height - 11.0);
        let room = 190.0 / scene.sides.len().max(1) as f32 - 20.0;
        for (side, name) in scene.sides.iter().enumerate().rev() {
            let name = SMALL.fit(name, room.max(12.0));
            canvas.text((right, middle + 3.5), Anchor::End, SMALL.coloured(INK), &name);
            right -= SMALL.width(&name) + 8.0;
            let shape = counters::outline(Side(side), xy(right, middle), 4.8);
            canvas.shape(&shape, counters::colour(Side(side)));
            right -= 12.0;
        }
        canvas
    }
}
