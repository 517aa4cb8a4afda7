//! Pixels as a PNG with a palette, which is many times quicker to pack than one in full colour.

use std::cmp::Reverse;
use std::collections::HashMap;

use png::{ColorType, DeflateCompression, Encoder, Filter};
use resvg::tiny_skia::{ColorU8, Pixmap, PremultipliedColorU8};

use super::DrawError;

/// A drawing seldom has more. Those that it has lie along edges, and give way to their nearest.
const COLOURS: usize = 256;

type Pixel = [u8; 4];

pub fn png(pixels: &Pixmap) -> Result<Vec<u8>, DrawError> {
    // Colours are numbered as they are met, so that each run of pixels is looked up once.
    let (mut numbers, mut met, mut runs) = (HashMap::new(), Vec::new(), Vec::new());
    for run in pixels.data().as_chunks::<4>().0.chunk_by(|a, b| a == b) {
        let number = *numbers.entry(u32::from_ne_bytes(run[0])).or_insert_with(|| {
            met.push((run[0], 0));
            met.len() - 1
        });
        met[number].1 += run.len();
        runs.push((number, run.len()));
    }
    let mut commonest = met.clone();
    commonest.sort_by_key(|(_, area)| Reverse(*area));
    let palette: Vec<Pixel> = commonest.iter().take(COLOURS).map(|(colour, _)| *colour).collect();
    let places: Vec<u8> = met.iter().map(|(colour, _)| nearest(&palette, colour)).collect();
    let mut image = Vec::with_capacity(pixels.pixels().len());
    for (number, length) in runs {
        image.resize(image.len() + length, places[number]);
    }

    let palette: Vec<ColorU8> = palette.iter().map(demultiplied).collect();
    let colours = palette.iter().flat_map(|it| [it.red(), it.green(), it.blue()]).collect();
    let alphas = palette.iter().map(|it| it.alpha()).collect();
    indexed((pixels.width(), pixels.height()), colours, Some(alphas), &image, 1)
}

/// `image` has each pixel's place in the palette, and `level` is deflate's.
pub fn indexed(
    (width, height): (u32, u32),
    palette: Vec<u8>,
    alphas: Option<Vec<u8>>,
    image: &[u8],
    level: u8,
) -> Result<Vec<u8>, DrawError> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width, height);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(palette);
    alphas.into_iter().for_each(|alphas| encoder.set_trns(alphas));
    encoder.set_filter(Filter::NoFilter);
    encoder.set_deflate_compression(DeflateCompression::Level(level));
    let mut writer = encoder.write_header().map_err(failed)?;
    writer.write_image_data(image).and_then(|()| writer.finish()).map_err(failed)?;
    Ok(file)
}

pub fn failed(error: impl ToString) -> DrawError {
    DrawError::Encoding(error.to_string())
}

fn nearest(palette: &[Pixel], colour: &Pixel) -> u8 {
    let distance = |other: &Pixel| -> u32 {
        other.iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum()
    };
    (0..=u8::MAX).zip(palette).min_by_key(|(_, it)| distance(it)).map_or(0, |(place, _)| place)
}

fn demultiplied(&[red, green, blue, alpha]: &Pixel) -> ColorU8 {
    let colour = PremultipliedColorU8::from_rgba(red, green, blue, alpha);
    colour.unwrap_or(PremultipliedColorU8::TRANSPARENT).demultiply()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The most by which a channel changes, in a picture of this many shades.
    fn loss(shades: u32) -> u8 {
        let mut drawn = Pixmap::new(shades, 3).unwrap();
        for (place, pixel) in (0..).zip(drawn.pixels_mut()) {
            let shade = place % shades;
            let alpha = if shade == 9 { 0 } else { 255 };
            *pixel = ColorU8::from_rgba(shade as u8, (shade / 256) as u8, 40, alpha).premultiply();
        }
        let read = Pixmap::decode_png(&png(&drawn).unwrap()).unwrap();
        assert_eq!((read.width(), read.height()), (shades, 3));
        drawn.data().iter().zip(read.data()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
    }

    #[test]
    fn colours_are_exact_until_the_palette_is_full_and_near_after_that() {
        assert_eq!([1, 200, 256].map(loss), [0; 3]);
        assert!((1..=8).contains(&loss(264)), "{}", loss(264));
    }
}
