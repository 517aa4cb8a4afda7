//! A map from a file: a picture, a Universal VTT file or typed terrain.
//! Decoding is real work: do one file at a time, off the async threads.

mod picture;
mod vtt;

use sha2::{Digest, Sha256};

use super::{Backdrop, Battlefield, Feature, Ground, Quantity, Tables};
use crate::engine::{Refusal, encoding, ensure, refuse};

pub const MAX_BYTES: usize = 10 << 20;
const ACCEPTED: &str =
    "Send a PNG, JPEG or WebP picture, a Universal VTT file, or terrain as text.";

#[derive(Debug)]
pub struct Imported {
    pub battlefield: Battlefield,
    /// A JPEG, to be stored under [`Backdrop::key`].
    pub backdrop: Option<Vec<u8>>,
}

/// Tells the format by the content. A picture needs its `width`, and typed terrain has its own.
pub fn read(bytes: &[u8], width: Option<Quantity>, tables: Tables) -> Result<Imported, Refusal> {
    ensure!(!bytes.is_empty(), "That file is empty. {ACCEPTED}");
    ensure!(
        bytes.len() <= MAX_BYTES,
        "That file is {:.1} MB, and the limit is {} MB. Save it smaller, or as a JPEG.",
        (bytes.len() as f64 / f64::from(1 << 20) * 10.0).ceil() / 10.0,
        MAX_BYTES >> 20
    );
    if picture::is_picture(bytes) {
        let opened = picture::open(bytes)?;
        let Some(width) = width else {
            refuse!("A picture needs a width: say how wide the ground in it is, such as 72in.")
        };
        let (across, down) = opened.size();
        let depth = width.length.units() * f64::from(down) / f64::from(across);
        let ground = Ground::new(width, Quantity::new(depth, width.unit))?;
        return Ok(over(Some(opened.shrink()?), ground, Vec::new(), tables));
    }
    let Some(text) = encoding::decode(bytes).filter(|text| !text.starts_with("%PDF-")) else {
        refuse!("That file is not a map. {ACCEPTED}")
    };
    if text.trim_start().starts_with(['{', '[']) {
        let vtt::Contents { ground, features, picture } = vtt::read(&text, width)?;
        let backdrop = picture.map(|bytes| picture::open(&bytes)?.shrink()).transpose()?;
        return Ok(over(backdrop, ground, features, tables));
    }
    ensure!(
        !text.trim_start().starts_with('<'),
        "That file is a web page or a drawing. {ACCEPTED}"
    );
    let battlefield = Battlefield::read(&text, tables)?;
    let ground = battlefield.ground();
    ensure!(
        width.is_none_or(|it| it == Quantity { length: ground.width, unit: ground.unit }),
        "That terrain says that it is {}. Leave the width out, or change its size line.",
        ground.size()
    );
    Ok(Imported { battlefield, backdrop: None })
}

fn over(
    picture: Option<Vec<u8>>,
    ground: Ground,
    features: Vec<Feature>,
    tables: Tables,
) -> Imported {
    let key = picture.as_ref().map(|bytes| hex::encode(Sha256::digest(bytes)));
    let backdrop = key.map(|key| Backdrop { key, features: features.len() });
    let battlefield = Battlefield::new(String::new(), ground, features, backdrop, tables);
    Imported { battlefield, backdrop: picture }
}
