//! A map's pixels as a file that is small enough for a phone on a slow line.

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{PixelType, Resizer};
use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;

use resvg::tiny_skia::Pixmap;

use crate::engine::picture::Map;
use crate::render::picture::DrawError;
use crate::render::picture::encode::{failed, indexed};

pub const MAX_BYTES: usize = 400_000;
const QUALITY: u8 = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Jpeg,
}

impl Format {
    /// A photograph is several times smaller as a JPEG, and a drawing is sharper as a PNG.
    pub fn of(map: &Map) -> Self {
        if map.backdrop.is_some() { Self::Jpeg } else { Self::Png }
    }

    pub fn extension(self) -> &'static str {
        ["png", "jpg"][self as usize]
    }
}

/// The pixels must be opaque. They are scaled down if the file would be too large.
pub fn encode(pixels: Pixmap, format: Format) -> Result<Vec<u8>, DrawError> {
    let whole = ImageRef::new(pixels.width(), pixels.height(), pixels.data(), PixelType::U8x4)
        .map_err(failed)?;
    let mut size = (pixels.width(), pixels.height());
    let mut file = write(pixels.data(), size, format)?;
    while file.len() > MAX_BYTES {
        let share = (MAX_BYTES as f32 / file.len() as f32).sqrt() * 0.95;
        size = ((size.0 as f32 * share) as u32, (size.1 as f32 * share) as u32);
        let mut smaller = Image::new(size.0, size.1, PixelType::U8x4);
        Resizer::new().resize(&whole, &mut smaller, None).map_err(failed)?;
        file = write(smaller.buffer(), size, format)?;
    }
    Ok(file)
}

fn write(pixels: &[u8], (width, height): (u32, u32), format: Format) -> Result<Vec<u8>, DrawError> {
    let pixels = pixels.as_chunks::<4>().0;
    if format == Format::Png {
        let (palette, image) = quantise(pixels);
        return indexed((width, height), palette, None, &image, 6);
    }
    let colours = Vec::from_iter(pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]));
    let mut file = Vec::new();
    JpegEncoder::new_with_quality(&mut file, QUALITY)
        .encode(colours.as_flattened(), width, height, ExtendedColorType::Rgb8)
        .map_err(failed)?;
    Ok(file)
}

/// Like colours, counted together.
#[derive(Clone, Copy)]
struct Bin {
    key: usize,
    colour: [f32; 3],
    weight: f32,
}

/// A palette of 256 colours by median cut, and each pixel's place in it. The commonest 256, which
/// suit the other pictures, would all be shades of ground here, and leave none for the counters.
fn quantise(pixels: &[[u8; 4]]) -> (Vec<u8>, Vec<u8>) {
    let key = |it: &[u8; 4]| {
        (usize::from(it[0]) >> 2 << 12) | (usize::from(it[1]) >> 2 << 6) | (usize::from(it[2]) >> 2)
    };
    let mut sums = vec![[0_u32; 4]; 1 << 18];
    for pixel in pixels {
        let (sum, [red, green, blue, _]) = (&mut sums[key(pixel)], pixel.map(u32::from));
        *sum = [sum[0] + red, sum[1] + green, sum[2] + blue, sum[3] + 1];
    }
    let bins = sums.iter().enumerate().filter(|it| it.1[3] > 0).map(
        |(key, &[red, green, blue, count])| Bin {
            key,
            colour: [red, green, blue].map(|sum| sum as f32 / count as f32),
            weight: count as f32,
        },
    );
    let mut boxes = vec![Cluster::new(bins.collect())];
    while boxes.len() < 256
        && let Some(widest) =
            (0..boxes.len()).max_by(|a, b| boxes[*a].spread.total_cmp(&boxes[*b].spread))
        && boxes[widest].spread > 1.0
    {
        let Cluster { bins, mean, axis, .. } = boxes.swap_remove(widest);
        let (low, high) = bins.into_iter().partition(|bin| bin.colour[axis] <= mean[axis]);
        boxes.extend([Cluster::new(low), Cluster::new(high)]);
    }
    let mut places = vec![0; sums.len()];
    for (place, cluster) in (0..=u8::MAX).zip(&boxes) {
        cluster.bins.iter().for_each(|bin| places[bin.key] = place);
    }
    let palette = boxes.iter().flat_map(|it| it.mean.map(|channel| channel.round() as u8));
    (palette.collect(), pixels.iter().map(|pixel| places[key(pixel)]).collect())
}

struct Cluster {
    bins: Vec<Bin>,
    mean: [f32; 3],
    /// The channel in which its colours differ most, and by how much.
    axis: usize,
    spread: f32,
}

impl Cluster {
    fn new(bins: Vec<Bin>) -> Self {
        let sum = |of: &dyn Fn(&Bin) -> f32| {
            bins.iter().map(|bin| f64::from(of(bin) * bin.weight)).sum::<f64>() as f32
        };
        let weight = sum(&|_| 1.0).max(1.0);
        let mean = [0, 1, 2].map(|axis| sum(&|bin| bin.colour[axis]) / weight);
        let spreads =
            [0, 1, 2].map(|axis| (axis, sum(&|bin| (bin.colour[axis] - mean[axis]).powi(2))));
        let (axis, spread) =
            spreads.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        Self { bins, mean, axis, spread }
    }
}
