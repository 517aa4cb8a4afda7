//! Pictures as PNG files. Each has a ground of its own, so it looks the same on every theme.

mod alt;
mod canvas;
mod card;
mod chart;
pub mod encode;
mod font;
mod hands;
pub mod map;
mod palette;
#[cfg(test)]
mod tests;
mod tree;

use std::hash::{DefaultHasher, Hash, Hasher};

pub use self::alt::alt_text;
use crate::engine::Picture;

/// The licence of the embedded font, which must go wherever the program goes.
pub const FONT_NOTICE: &str = include_str!("../../../docs/font-licence.txt");

#[derive(Debug, thiserror::Error)]
pub enum DrawError {
    #[error("a stored picture is fetched, not drawn")]
    Stored,
    #[error("the drawing is malformed: {0}")]
    Svg(#[from] resvg::usvg::Error),
    #[error("the drawing has no area")]
    Empty,
    #[error("the drawing could not be saved: {0}")]
    Encoding(String),
    #[error("the map cannot be read")]
    Map,
    #[error("the picture under the map is missing or damaged")]
    Backdrop,
}

#[cfg(test)]
pub fn draw(picture: &Picture) -> Result<Vec<u8>, DrawError> {
    draw_over(picture, Some(&[]))
}

/// The picture as a file, with the stored picture that a map lies on: see [`map::draw`].
/// This is real work: keep it off the async threads.
pub fn draw_over(picture: &Picture, backdrop: Option<&[u8]>) -> Result<Vec<u8>, DrawError> {
    match picture {
        Picture::Hands(hands) => hands::draw(hands).png(),
        Picture::Tree(sides) => tree::draw(sides).png(),
        Picture::Chart(odds) => chart::draw(odds).png(),
        Picture::Map(it) => map::draw(it, backdrop, map::Format::of(it)),
        Picture::Stored(_) => Err(DrawError::Stored),
    }
}

/// The name under which it is uploaded, by which a message is known to show it already.
pub fn unique_name(picture: &Picture) -> String {
    let mut hash = DefaultHasher::new();
    picture.hash(&mut hash);
    file_name(picture).replacen('.', &format!("-{:016x}.", hash.finish()), 1)
}

/// A name that is safe in an `attachment://` address, and tells nothing of a hand.
pub fn file_name(picture: &Picture) -> String {
    let plain = |text: &str, most| -> String {
        text.chars().filter(char::is_ascii_alphanumeric).take(most).collect()
    };
    match picture {
        Picture::Hands(_) => "hand.png".to_owned(),
        Picture::Tree(_) => "chain-of-command.png".to_owned(),
        Picture::Chart(_) => "odds.png".to_owned(),
        Picture::Map(it) => format!("map.{}", map::Format::of(it).extension()),
        Picture::Stored(stored) => {
            format!("picture-{}.{}", plain(&stored.key, 12), plain(&stored.extension, 4))
        }
    }
}
