//! A battlefield's picture: a sheet of terrain, drawn once and kept, with the counters over it.

mod counters;
mod crowd;
mod file;
mod layout;
mod overlay;
mod paths;
mod scenery;
mod sheet;
mod terrain;
#[cfg(test)]
mod tests;
mod works;

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};

use lru::LruCache;
use parking_lot::Mutex;
use resvg::tiny_skia::Pixmap;

pub use self::file::Format;
use self::sheet::{SHARPNESS, Sheet};
use super::DrawError;
use crate::engine::picture::Map;
use crate::map::{Battlefield, Scene, Window};

/// A sheet is 3 to 5 MB.
const KEPT: NonZeroUsize = NonZeroUsize::new(8).unwrap();

/// All of a picture that no move changes.
struct Drawn {
    field: Arc<Battlefield>,
    sheet: Sheet,
    pixels: Pixmap,
}

type Cache = LruCache<(Arc<str>, Window), Arc<Drawn>>;

/// `backdrop` is the stored picture that [`Map::backdrop`] names, or empty if that is gone.
/// It is needed only when the terrain is not drawn yet: without it, that is a [`DrawError::Backdrop`].
pub fn draw(map: &Map, backdrop: Option<&[u8]>, format: Format) -> Result<Vec<u8>, DrawError> {
    file::encode(pixels(map, backdrop)?, format)
}

fn pixels(map: &Map, backdrop: Option<&[u8]>) -> Result<Pixmap, DrawError> {
    let scene: Scene = serde_json::from_str(&map.scene).map_err(|_| DrawError::Map)?;
    let Drawn { field, sheet, pixels: blank } = &*terrain(map, scene.window, backdrop)?;
    let mut pixels = blank.clone();
    overlay::draw(sheet, field, &scene).paint(&mut pixels, SHARPNESS)?;
    sheet.restore_margins(&mut pixels, blank);
    sheet.legend(field, &scene).paint(&mut pixels, SHARPNESS)?;
    Ok(pixels)
}

fn terrain(map: &Map, window: Window, backdrop: Option<&[u8]>) -> Result<Arc<Drawn>, DrawError> {
    static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(|| Mutex::new(LruCache::new(KEPT)));
    let key = (Arc::clone(&map.battlefield), window);
    if let Some(drawn) = CACHE.lock().get(&key) {
        return Ok(Arc::clone(drawn));
    }
    let field = Battlefield::load(&key.0).map_err(|_| DrawError::Map)?;
    let sheet = Sheet::new(window);
    let mut pixels = sheet.pixels()?;
    match backdrop {
        None if map.backdrop.is_some() => return Err(DrawError::Backdrop),
        None | Some([]) => {}
        Some(bytes) => sheet.lay(bytes, field.ground(), &mut pixels)?,
    }
    let mut canvas = sheet.canvas();
    terrain::draw(&mut canvas, &sheet, &field);
    sheet.frame(&mut canvas, &field);
    canvas.paint(&mut pixels, SHARPNESS)?;
    let drawn = Arc::new(Drawn { field, sheet, pixels });
    CACHE.lock().put(key, Arc::clone(&drawn));
    Ok(drawn)
}
