//! Pictures as files: drawn off the async threads, and kept for the next panel that shows them.

use std::num::NonZeroUsize;
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;
use serenity::all::CreateAttachment;
use tokio::sync::{OnceCell, Semaphore};

use crate::engine::Picture;
use crate::engine::words::clip;
use crate::render::picture::{DrawError, alt_text, draw_over, unique_name};
use crate::store::{self, Store};

/// A hand is about 25 kB.
const KEPT: NonZeroUsize = NonZeroUsize::new(256).unwrap();
/// A map is up to 400 kB.
const MAPS_KEPT: NonZeroUsize = NonZeroUsize::new(32).unwrap();
const ALT_TEXT: usize = 1024;

/// Whoever asks while it is being drawn waits for the same drawing.
type Drawing = Arc<OnceCell<Option<Vec<u8>>>>;

pub struct Pictures {
    store: Store,
    drawings: Mutex<LruCache<Picture, Drawing>>,
    maps: Mutex<LruCache<Picture, Drawing>>,
    /// Half the cores, so that drawing holds up no answer.
    drawing_slots: Arc<Semaphore>,
}

impl Pictures {
    pub fn new(store: Store) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let drawing_slots = Arc::new(Semaphore::new(cores.div_ceil(2)));
        let [drawings, maps] = [KEPT, MAPS_KEPT].map(|most| Mutex::new(LruCache::new(most)));
        Self { store, drawings, maps, drawing_slots }
    }

    /// `None` if it cannot be had. Its message says the same in words.
    pub async fn file(&self, picture: &Picture) -> store::Result<Option<CreateAttachment>> {
        let bytes = match picture {
            Picture::Stored(stored) => self.store.read().await?.picture(&stored.key).await?,
            _ => self.drawing(picture).get_or_try_init(|| self.draw(picture)).await?.clone(),
        };
        let file = bytes.map(|bytes| CreateAttachment::bytes(bytes, unique_name(picture)));
        Ok(file.map(|file| file.description(clip(&alt_text(picture), ALT_TEXT))))
    }

    /// Whether an answer should go without it, and get it by an edit.
    pub fn can_follow(&self, picture: &Picture) -> bool {
        matches!(picture, Picture::Hands(_) | Picture::Map(_))
            && !self.drawing(picture).initialized()
    }

    fn drawing(&self, picture: &Picture) -> Drawing {
        let kept = if let Picture::Map(_) = picture { &self.maps } else { &self.drawings };
        Arc::clone(kept.lock().get_or_insert_ref(picture, Drawing::default))
    }

    async fn draw(&self, picture: &Picture) -> store::Result<Option<Vec<u8>>> {
        let mut drawn = self.draw_over(picture.clone(), None).await;
        if let (Some(Err(DrawError::Backdrop)), Picture::Map(map)) = (&drawn, picture) {
            let key = map.backdrop.as_deref().unwrap_or_default();
            let backdrop = self.store.read().await?.picture(key).await?.unwrap_or_default();
            drawn = self.draw_over(picture.clone(), Some(backdrop)).await;
        }
        let drawn = drawn.and_then(Result::ok);
        if drawn.is_none() {
            tracing::error!("a picture could not be drawn");
        }
        Ok(drawn)
    }

    async fn draw_over(
        &self,
        picture: Picture,
        backdrop: Option<Vec<u8>>,
    ) -> Option<Result<Vec<u8>, DrawError>> {
        let slot = Arc::clone(&self.drawing_slots).acquire_owned().await;
        let drawing = move || (draw_over(&picture, backdrop.as_deref()), slot).0;
        tokio::task::spawn_blocking(drawing).await.ok()
    }
}
