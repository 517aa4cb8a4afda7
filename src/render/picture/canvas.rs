//! An SVG in the making, and its rasterising. A unit is about one point on a phone's screen.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::font::{Embedded, Style};
use super::{DrawError, encode};

/// The width at which a picture fills a phone's screen without being shrunk.
pub const PHONE: f32 = 400.0;
/// Pixels to a unit. A chat shows a picture narrower than the screen, so more would not be seen.
const SHARPEST: f32 = 2.0;
/// A larger picture gets fewer pixels to a unit, which bounds its time and memory.
pub const MAX_PIXELS: f32 = 6e6;
pub const MAX_EDGE: f32 = 4096.0;

/// For [`Canvas::dashes`].
pub const SOLID: [f32; 2] = [1.0, 0.0];

#[derive(Clone, Copy)]
pub struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Area {
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }
}

/// Which part of a text lies at its `x`.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

pub struct Canvas {
    width: f32,
    height: f32,
    body: String,
}

impl Canvas {
    /// With nothing on it, to [`paint`](Self::paint) over other pixels.
    pub fn clear(width: f32, height: f32) -> Self {
        Self { width, height, body: String::new() }
    }

    /// A rounded sheet of this colour.
    pub fn new(width: f32, height: f32, ground: &str, edge: &str) -> Self {
        let mut canvas = Self::clear(width, height);
        let sheet = Area::new(0.5, 0.5, width - 1.0, height - 1.0);
        canvas.rect(sheet, 10.0, ground);
        canvas.frame(sheet, 10.0, edge);
        canvas
    }

    pub fn rect(&mut self, area: Area, radius: f32, fill: &str) {
        self.rounded(area, radius, &format!(r#"fill="{fill}""#));
    }

    pub fn frame(&mut self, area: Area, radius: f32, stroke: &str) {
        self.rounded(area, radius, &format!(r#"fill="none" stroke="{stroke}""#));
    }

    fn rounded(&mut self, Area { x, y, width, height }: Area, radius: f32, paint: &str) {
        self.body += &format!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" {paint}/>"#
        );
    }

    /// Strokes an SVG path.
    pub fn line(&mut self, path: &str, stroke: &str) {
        self.body += &format!(r#"<path d="{path}" fill="none" stroke="{stroke}"/>"#);
    }

    /// Strokes an SVG path with round ends and corners.
    pub fn stroke(&mut self, path: &str, colour: &str, width: f32) {
        self.stroked(path, colour, width, r#"stroke-linecap="round""#);
    }

    /// Strokes with square ends. A dash of no length is a round dot, and a gap of none is solid.
    pub fn dashes(&mut self, path: &str, colour: &str, width: f32, [dash, gap]: [f32; 2]) {
        let cap = if dash == 0.0 { "round" } else { "butt" };
        let pattern =
            if gap == 0.0 { "none".to_owned() } else { format!("{} {gap}", dash.max(0.01)) };
        let more = format!(r#"stroke-linecap="{cap}" stroke-dasharray="{pattern}""#);
        self.stroked(path, colour, width, &more);
    }

    fn stroked(&mut self, path: &str, colour: &str, width: f32, more: &str) {
        self.body += &format!(
            r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round" {more}/>"#
        );
    }

    /// Fills an SVG path, leaving a hole wherever one of its rings lies in another.
    pub fn stencil(&mut self, path: &str, fill: &str) {
        self.body += &format!(r#"<path d="{path}" fill="{fill}" fill-rule="evenodd"/>"#);
    }

    /// Keeps only what is drawn inside an SVG path.
    pub fn clipped(&mut self, path: &str, draw: impl FnOnce(&mut Self)) {
        let id = self.body.len();
        self.body += &format!(r#"<clipPath id="c{id}"><path d="{path}"/></clipPath>"#);
        self.group(&format!(r#"clip-path="url(#c{id})""#), draw);
    }

    /// Keeps only what is drawn outside an SVG path.
    pub fn masked(&mut self, path: &str, draw: impl FnOnce(&mut Self)) {
        let (id, Self { width, height, .. }) = (self.body.len(), &*self);
        let all = format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#);
        self.body += &format!(r#"<mask id="m{id}">{all}<path d="{path}"/></mask>"#);
        self.group(&format!(r#"mask="url(#m{id})""#), draw);
    }

    /// Gives what is drawn a rim of this colour, so that text reads on any ground.
    pub fn haloed(&mut self, colour: &str, width: f32, draw: impl FnOnce(&mut Self)) {
        let rim = format!(r#"stroke="{colour}" stroke-width="{width}" stroke-linejoin="round""#);
        self.group(&format!(r#"{rim} paint-order="stroke""#), draw);
    }

    fn group(&mut self, attributes: &str, draw: impl FnOnce(&mut Self)) {
        self.body += &format!("<g {attributes}>");
        draw(self);
        self.body += "</g>";
    }

    /// Fills an SVG path.
    pub fn shape(&mut self, path: &str, fill: &str) {
        self.body += &format!(r#"<path d="{path}" fill="{fill}"/>"#);
    }

    /// One line, with its baseline at `y`. Any text is safe.
    pub fn text(&mut self, (x, y): (f32, f32), anchor: Anchor, style: Style, text: &str) {
        let anchor = ["start", "middle", "end"][anchor as usize];
        let element = maud::html! {
            text x=(x) y=(y) text-anchor=(anchor) fill=(style.colour)
                font-family=(style.face.family()) font-size=(style.size) { (style.legible(text)) }
        };
        self.body += &element.into_string();
    }

    /// Draws about another origin, at another scale. A negative scale turns the drawing upside down.
    pub fn placed(&mut self, (x, y): (f32, f32), scale: f32, draw: impl FnOnce(&mut Self)) {
        self.group(&format!(r#"transform="translate({x} {y}) scale({scale})""#), draw);
    }

    pub fn svg(&self) -> String {
        let Self { width, height, body } = self;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{body}</svg>"#
        )
    }

    /// Draws over `pixels`, with `scale` of them to a unit.
    pub fn paint(&self, pixels: &mut Pixmap, scale: f32) -> Result<(), DrawError> {
        let resolvers = Resolvers { font: &Embedded, ..Resolvers::default() };
        let tree = Tree::from_str(&self.svg(), &Options::default(), &resolvers)?;
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
        Ok(())
    }

    pub fn png(&self) -> Result<Vec<u8>, DrawError> {
        let scale = SHARPEST
            .min((MAX_PIXELS / (self.width * self.height)).sqrt())
            .min(MAX_EDGE / self.width.max(self.height));
        let mut pixels = Pixmap::new((self.width * scale) as u32, (self.height * scale) as u32)
            .ok_or(DrawError::Empty)?;
        self.paint(&mut pixels, scale)?;
        encode::png(&pixels)
    }
}
