//! A user's picture, checked before it is decoded, and scaled down once.

use std::io::Cursor;

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbImage};

use crate::engine::{Refusal, ensure, refuse};

const MAX_PIXELS: u64 = 100_000_000;
/// Four bytes to each of those. Only 16-bit colour needs more.
const MAX_DECODED: u64 = 4 * MAX_PIXELS;
/// What is kept of the longer side: enough to zoom in threefold.
const KEPT_EDGE: u32 = 2400;
const QUALITY: u8 = 85;
/// Rows of the result that are made at a time, so that no second copy of the whole is needed.
const BAND: u32 = 32;

pub struct Opened<'a> {
    decoder: Box<dyn ImageDecoder + 'a>,
    orientation: Orientation,
}

fn damaged<T>(_: T) -> Refusal {
    Refusal::new("That picture is damaged or cut short. Save it again, and send the whole file.")
}

pub fn is_picture(bytes: &[u8]) -> bool {
    use ImageFormat::{Avif, Gif, Jpeg, Png, Tiff, WebP};
    // The marks of the other formats are a few letters, with which a title could start.
    matches!(image::guess_format(bytes), Ok(Png | Jpeg | WebP | Gif | Tiff | Avif))
}

/// Reads no more than the header.
pub fn open(bytes: &[u8]) -> Result<Opened<'_>, Refusal> {
    let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) =
        image::guess_format(bytes)
    else {
        refuse!("That picture is not a PNG, a JPEG or a WebP. Save it as one of those.")
    };
    let size = imagesize::blob_size(bytes).map_err(damaged)?;
    let (width, height) = (size.width as u64, size.height as u64);
    ensure!(
        width.saturating_mul(height) <= MAX_PIXELS,
        "That picture is {width} x {height} pixels, and the limit is {} megapixels. \
         Scale it down: {KEPT_EDGE} pixels across are all that is kept.",
        MAX_PIXELS / 1_000_000
    );
    if width * height == 0 || (format == ImageFormat::Jpeg && !is_whole_jpeg(bytes)) {
        return Err(damaged(()));
    }
    let mut decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    ensure!(
        decoder.total_bytes() <= MAX_DECODED,
        "That picture is too large in 16-bit colour. Save it with 8 bits, or scale it down."
    );
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok(Opened { decoder: Box::new(decoder), orientation })
}

/// The decoder fills what is missing with grey and says nothing, so look for the closing marker.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    // The headers are stepped over, since a thumbnail in them has a closing marker of its own.
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xff, marker, high, low, ..] = *rest {
        let length = match marker {
            START_OF_SCAN => break,
            0xff => 1,
            _ => 2 + usize::from(u16::from_be_bytes([high, low])),
        };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}

impl Opened<'_> {
    /// In pixels, once it is turned as its EXIF says.
    pub fn size(&self) -> (u32, u32) {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let (width, height) = self.decoder.dimensions();
        match self.orientation {
            Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => (height, width),
            _ => (width, height),
        }
    }

    /// An upright JPEG with no metadata, so that a photograph does not tell where it was taken.
    pub fn shrink(self) -> Result<Vec<u8>, Refusal> {
        let ((width, height), colour) = (self.decoder.dimensions(), self.decoder.color_type());
        let mut decoded = vec![0; self.decoder.total_bytes() as usize];
        self.decoder.read_image_boxed(&mut decoded).map_err(damaged)?;

        let shrunk = |side: u32| {
            let kept = u64::from(side) * u64::from(KEPT_EDGE)
                / u64::from(width.max(height).max(KEPT_EDGE));
            (kept as u32).max(1)
        };
        let (across, down) = (shrunk(width), shrunk(height));
        let ratio = f64::from(height) / f64::from(down);
        let row = width as usize * usize::from(colour.bytes_per_pixel());
        let (mut resizer, mut pixels) = (Resizer::new(), Vec::new());
        for top in (0..down).step_by(BAND as usize) {
            let rows = BAND.min(down - top);
            let (from, to) =
                (f64::from(top) * ratio, (f64::from(top + rows) * ratio).min(height.into()));
            // The filter looks two rows of the result beyond the band.
            let first = (from - 2.0 * ratio) as u32;
            let last = ((to + 2.0 * ratio).ceil() as u32).min(height);
            let band = on_white(&decoded[first as usize * row..last as usize * row], colour);
            let band =
                ImageRef::new(width, last - first, &band, PixelType::U8x4).map_err(damaged)?;
            let options = ResizeOptions::new()
                .resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom))
                .use_alpha(false)
                .crop(0.0, from - f64::from(first), width.into(), (to - from) * (1.0 - 1e-9));
            let mut small = Image::new(across, rows, PixelType::U8x4);
            resizer.resize(&band, &mut small, &options).map_err(damaged)?;
            for [red, green, blue, _] in small.buffer().as_chunks::<4>().0 {
                pixels.extend_from_slice(&[*red, *green, *blue]);
            }
        }
        drop(decoded);

        let small = RgbImage::from_raw(across, down, pixels).ok_or_else(|| damaged(()))?;
        let (mut small, mut file) = (DynamicImage::from(small), Vec::new());
        small.apply_orientation(self.orientation);
        let encoder = JpegEncoder::new_with_quality(&mut file, QUALITY);
        small.write_with_encoder(encoder).map_err(damaged)?;
        Ok(file)
    }
}

/// Pixels of any depth as four bytes each, with white behind what is transparent.
fn on_white(pixels: &[u8], colour: ColorType) -> Vec<u8> {
    let size = usize::from(colour.bytes_per_pixel());
    let depth = size / usize::from(colour.channel_count());
    let high = if cfg!(target_endian = "little") { depth - 1 } else { 0 };
    let step = if colour.has_color() { depth } else { 0 };
    let alpha = colour.has_alpha().then_some(size - depth + high);
    let mut opaque = vec![u8::MAX; pixels.len() / size * 4];
    for (from, to) in pixels.chunks_exact(size).zip(opaque.as_chunks_mut::<4>().0) {
        *to = [from[high], from[high + step], from[high + 2 * step], u8::MAX];
        if let Some(alpha) = alpha.map(|at| u32::from(from[at])).filter(|alpha| *alpha < 255) {
            *to = to.map(|channel| (255 - (255 - u32::from(channel)) * alpha / 255) as u8);
        }
    }
    opaque
}
