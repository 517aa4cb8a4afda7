//! Pixels as a PNG with a palette, which is many times quicker to pack than one in full colour.

use std::cmp::Reverse;
use std::collections::HashMap;

use png::{ColorType, DeflateCompression, Encoder, EncodingError, Filter};
use resvg::tiny_skia::{ColorU8, Pixmap, PremultipliedColorU8};

/// A drawing seldom has more. Those that it has lie along edges, and give way to their nearest.
const COLOURS: usize = 256;

type Pixel = [u8; 4];

pub fn png(pixels: &Pixmap) -> Result<Vec<u8>, EncodingError> {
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
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, pixels.width(), pixels.height());
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(Vec::from_iter(
        palette.iter().flat_map(|it| [it.red(), it.green(), it.blue()]),
    ));
    encoder.set_trns(Vec::from_iter(palette.iter().map(|it| it.alpha())));
    encoder.set_filter(Filter::NoFilter);
    encoder.set_deflate_compression(DeflateCompression::Level(1));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&image)?;
    writer.finish().map(|()| file)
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
