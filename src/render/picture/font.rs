//! The embedded typeface: what it can show, and how much room that takes.

use std::sync::LazyLock;

use resvg::usvg::{Font, FontData, FontKey, FontResolver};
use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};

use super::palette::INK;
use crate::engine::words::single_spaced;

/// More letters than any line has room for.
const MAX_LETTERS: usize = 240;
/// Accents on one letter. More would climb into the line above.
const MAX_MARKS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    Regular,
    Bold,
    Serif,
    Narrow,
    Italic,
}

impl Face {
    const ALL: [Face; 5] = [Face::Regular, Face::Bold, Face::Serif, Face::Narrow, Face::Italic];

    pub fn family(self) -> &'static str {
        ["Regular", "Bold", "Display", "Narrow", "Slanted"][self as usize]
    }

    fn file(self) -> &'static [u8] {
        match self {
            Face::Regular => dejavu::sans::regular(),
            Face::Bold => dejavu::sans::bold(),
            Face::Serif => dejavu::serif_condensed::bold(),
            Face::Narrow => dejavu::sans_condensed::bold(),
            Face::Italic => dejavu::serif_condensed::bold_italic(),
        }
    }

    /// In ems. Nothing if the face lacks the letter.
    fn advance(self, letter: char) -> Option<f32> {
        static TABLES: LazyLock<[Option<(Charmap, GlyphMetrics)>; 5]> = LazyLock::new(|| {
            Face::ALL.map(|face| {
                let font = FontRef::new(face.file()).ok()?;
                let metrics = font.glyph_metrics(Size::new(1024.0), LocationRef::default());
                Some((font.charmap(), metrics))
            })
        });
        let (glyphs, metrics) = TABLES[self as usize].as_ref()?;
        Some(metrics.advance_width(glyphs.map(letter)?)? / 1024.0)
    }
}

/// Gives the renderer the embedded faces, and never the system's.
pub struct Embedded;

impl FontResolver for Embedded {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let family = font.families().first()?.to_string();
        let face = Face::ALL.iter().position(|face| family.contains(face.family()))?;
        Some(FontKey(face as u64))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(Face::ALL.get(key.0 as usize)?.file(), 0))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub face: Face,
    pub size: f32,
    pub colour: &'static str,
}

impl Style {
    pub const fn new(face: Face, size: f32) -> Self {
        Self { face, size, colour: INK }
    }

    pub const fn coloured(self, colour: &'static str) -> Self {
        Self { colour, ..self }
    }

    pub fn width(self, text: &str) -> f32 {
        let advances = text.chars().filter_map(|letter| self.face.advance(letter));
        advances.sum::<f32>() * self.size
    }

    /// As much as fits on one line, with an ellipsis if that is not all.
    pub fn fit(self, text: &str, width: f32) -> String {
        let text = self.legible(text);
        if self.width(&text) <= width {
            return text;
        }
        let end = self.reach(&text, width - self.width("…"));
        format!("{}…", text[..end].trim_end())
    }

    /// At most `most` lines, broken between words where it can be.
    pub fn wrap(self, text: &str, width: f32, most: usize) -> Vec<String> {
        let text = self.legible(text);
        let mut rest = text.as_str();
        let mut lines = Vec::new();
        while lines.len() + 1 < most && self.width(rest) > width {
            let end = self.reach(rest, width);
            // A note breaks best between its parts.
            let between = rest[..end].rfind(" · ").or(rest[..end].rfind(' '));
            let (line, after) = rest.split_at(between.unwrap_or(end));
            lines.push(line.to_owned());
            rest = after.trim_start_matches([' ', '·']);
        }
        lines.extend((!rest.is_empty()).then(|| self.fit(rest, width)));
        lines
    }

    /// How many bytes of `text` fit.
    fn reach(self, text: &str, mut width: f32) -> usize {
        let overflows = |&(_, letter): &(usize, char)| {
            width -= self.face.advance(letter).unwrap_or_default() * self.size;
            width < 0.0
        };
        text.char_indices().find(overflows).map_or(text.len(), |(at, _)| at)
    }

    /// Spells in Latin letters what the face lacks, since a row of empty boxes names nobody.
    pub fn legible(self, text: &str) -> String {
        let has_words = text.contains(char::is_alphanumeric);
        let mut shown = String::new();
        let mut marks = 0;
        for letter in text.chars().take(MAX_LETTERS) {
            let advance = self.face.advance(letter);
            marks = if advance == Some(0.0) { marks + 1 } else { 0 };
            match letter {
                _ if letter.is_control() || letter.is_whitespace() => shown.push(' '),
                '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{fe0f}' => {}
                '\u{fffe}' | '\u{ffff}' => {}
                _ if marks > MAX_MARKS => {}
                _ if advance.is_some() => shown.push(letter),
                // An emoji beside a name is an ornament.
                _ if has_words && !letter.is_alphanumeric() => {}
                _ => shown.push_str(deunicode::deunicode_char(letter).unwrap_or("?")),
            }
        }
        let shown = shown.replace(char::is_control, " ");
        single_spaced(&shown)
    }
}
