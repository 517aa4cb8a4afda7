use std::io::Cursor;

use base64::Engine;
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgb, RgbImage};

use super::*;

/// Red on the left and blue on the right.
fn flag(width: u32, height: u32) -> DynamicImage {
    let colour = |x, _| Rgb(if x < width / 2 { [255, 0, 0] } else { [0, 0, 255] });
    RgbImage::from_fn(width, height, colour).into()
}

fn saved(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn png(width: u32, height: u32) -> Vec<u8> {
    saved(&flag(width, height), ImageFormat::Png)
}

/// A wall down the middle that starts off the picture, with a closed door and an open one.
pub fn vtt(image: &str) -> String {
    format!(
        r#"{{"format": 0.3, "lights": [],
        "resolution": {{"map_origin": {{"x": 2, "y": 1}}, "map_size": {{"x": 10, "y": 8}}}},
        "line_of_sight": [[{{"x": 7, "y": -5}}, {{"x": 7, "y": 2}}], [{{"x": 7, "y": 3}}, {{"x": 7, "y": 5}}],
            [{{"x": 7, "y": 6}}, {{"x": 7, "y": 9}}], [{{"x": 20, "y": 2}}, {{"x": 20, "y": 5}}]],
        "objects_line_of_sight": [[{{"x": 3, "y": 7}}, {{"x": 4, "y": 7}}, {{"x": 4, "y": 8}}, {{"x": 3, "y": 7}}]],
        "portals": [{{"bounds": [{{"x": 7, "y": 2}}, {{"x": 7, "y": 3}}], "closed": true}},
            {{"bounds": [{{"x": 7, "y": 5}}, {{"x": 7, "y": 6}}], "closed": false}}],
        "image": "{image}"}}"#
    )
}

fn read(bytes: impl AsRef<[u8]>, width: &str) -> Result<import::Imported, Refusal> {
    import::read(bytes.as_ref(), width.parse().ok(), Tables::built_in())
}

/// The stored picture's size, and the colours of its first and last pixels as `r`, `b` or `w`.
fn kept(imported: import::Imported) -> ((u32, u32), String) {
    let picture = image::load_from_memory(&imported.backdrop.unwrap()).unwrap().into_rgb8();
    let name = |pixel: &Rgb<u8>| {
        ['?', 'b', 'r', 'w'][usize::from(pixel[0] > 200) * 2 + usize::from(pixel[2] > 200)]
    };
    let ends = [picture.pixels().next(), picture.pixels().next_back()];
    (picture.dimensions(), ends.into_iter().flatten().map(name).collect())
}

#[test]
fn a_picture_of_each_format_gives_the_depth_for_its_width() {
    let files =
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP].map(|it| saved(&flag(60, 40), it));
    let deep = saved(&flag(60, 40).into_rgba16().into(), ImageFormat::Png);
    for file in files.into_iter().chain([deep]) {
        let imported = read(&file, "72in").unwrap();
        assert_eq!(imported.battlefield.ground().size(), "72 x 48 in");
        assert_eq!(kept(imported), ((60, 40), "rb".into()));
        assert_refused(read(&file[..file.len() * 9 / 10 - 12], "72in"), "damaged or cut short");
    }
    let clear = saved(&DynamicImage::new_luma_a8(20, 20), ImageFormat::Png);
    assert_eq!(kept(read(clear, "1 km").unwrap()).1, "ww");
}

#[test]
fn a_photograph_is_turned_as_its_exif_says() {
    let mut file = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut file);
    // One entry: orientation 8, a quarter turn anticlockwise.
    let exif = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x08\0\0\0\0\0\0";
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    flag(60, 40).write_with_encoder(encoder).unwrap();
    let imported = read(file, "48 in").unwrap();
    assert_eq!(imported.battlefield.ground().size(), "48 x 72 in");
    assert_eq!(kept(imported), ((40, 60), "br".into()));
}

#[test]
fn a_large_picture_is_scaled_down() {
    assert_eq!(kept(read(png(250, 2500), "10 in").unwrap()), ((240, 2400), "rb".into()));
}

#[test]
fn a_file_that_is_no_map_is_refused_with_what_would_do() {
    // Only the header of this says that it is large, so decoding it would give another refusal.
    let mut huge = png(3, 2);
    huge[16..24].copy_from_slice(&[10_001_u32.to_be_bytes(), 10_000_u32.to_be_bytes()].concat());
    assert_refused(read(huge, "72in"), "10001 x 10000 pixels, and the limit is 100 megapixels");
    assert_refused(read(vec![b' '; import::MAX_BYTES + 1], ""), "10.1 MB, and the limit is 10 MB");
    assert_refused(read(png(3, 2), ""), "needs a width");
    assert_refused(read(b"GIF89a\x01\0\x01\0", "72in"), "not a PNG, a JPEG or a WebP");
    assert_refused(read(b"PK\x03\x04\0\0", ""), "Send a PNG, JPEG or WebP");
    assert_refused(read("", ""), "empty");
    assert_refused(read("{\"walls\": []}", ""), "not Universal VTT");
    assert_refused(read(&vtt("")[..200], ""), "cut short");
    assert_refused(read(vtt("***"), ""), "The picture in that Universal VTT file is damaged");
    assert_refused(read(QUATRE_BRAS, "48in"), "says that it is 72 x 48 in");
}

#[test]
fn universal_vtt_is_measured_from_its_pictures_corner() {
    let file = vtt(&base64::engine::general_purpose::STANDARD.encode(png(50, 40)));
    let view = View::empty(Arc::new(read(&file, "").unwrap().battlefield));
    assert_eq!(view.ground().size(), "10 x 8 in");
    let sees = |y: f32| view.measure(&format!("4,{y}"), &format!("6,{y}")).unwrap().has_sight();
    assert_eq!([0.5, 1.5, 3.0, 4.5, 7.5].map(sees), [false, false, false, true, false]);
    assert!(!view.measure("0.5,6.3", "3,6.3").unwrap().has_sight());
    assert_eq!(view.battlefield().features()[0].spots, [Point(500, 0), Point(500, 100)]);

    let wider = read(&file, "30 m").unwrap().battlefield;
    assert_eq!(
        (wider.ground().size(), wider.features()[0].spots[1]),
        ("30 x 24 m".into(), Point(1500, 300))
    );
    let typed = wider.with_terrain("wood: A1").unwrap().with_terrain("hill: B2").unwrap();
    assert_eq!((typed.write(), typed.features().len()), ("size: 30 x 24 m\nhill: B2\n".into(), 7));
    assert_eq!(typed.backdrop(), wider.backdrop());
    assert_refused(wider.with_terrain("size: 9 x 9 in"), "The map's picture is 30 x 24 m");
}
