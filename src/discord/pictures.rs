//! Pictures as files: drawn off the async threads, and kept for the next panel that shows them.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use lru::LruCache;
use serenity::all::CreateAttachment;
use tokio::sync::{OnceCell, Semaphore};

use crate::engine::Picture;
use crate::engine::words::clip;
use crate::render::picture::{alt_text, draw, unique_name};
use crate::store::{self, Store};

/// A hand is about 25 kB.
const KEPT: NonZeroUsize = NonZeroUsize::new(256).unwrap();
const ALT_TEXT: usize = 1024;

/// Whoever asks while it is being drawn waits for the same drawing.
type Drawing = Arc<OnceCell<Option<Vec<u8>>>>;

pub struct Pictures {
    store: Store,
    drawings: Mutex<LruCache<Picture, Drawing>>,
    /// Half the cores, so that drawing holds up no answer.
    drawing_slots: Arc<Semaphore>,
}

impl Pictures {
    pub fn new(store: Store) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let drawing_slots = Arc::new(Semaphore::new(cores.div_ceil(2)));
        Self { store, drawings: Mutex::new(LruCache::new(KEPT)), drawing_slots }
    }

    /// `None` if it cannot be had. Its message says the same in words.
    pub async fn file(&self, picture: &Picture) -> store::Result<Option<CreateAttachment>> {
        let bytes = match picture {
            Picture::Stored(stored) => self.store.read().await?.picture(&stored.key).await?,
            _ => self.drawing(picture).get_or_init(|| self.draw(picture.clone())).await.clone(),
        };
        let file = bytes.map(|bytes| CreateAttachment::bytes(bytes, unique_name(picture)));
        Ok(file.map(|file| file.description(clip(&alt_text(picture), ALT_TEXT))))
    }

    pub fn is_new_hand(&self, picture: &Picture) -> bool {
        matches!(picture, Picture::Hands(_)) && !self.drawing(picture).initialized()
    }

    fn drawing(&self, picture: &Picture) -> Drawing {
        let mut drawings = self.drawings.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(drawings.get_or_insert_ref(picture, Drawing::default))
    }

    async fn draw(&self, picture: Picture) -> Option<Vec<u8>> {
        let slot = Arc::clone(&self.drawing_slots).acquire_owned().await;
        let drawing = move || (draw(&picture), slot).0;
        let drawn = tokio::task::spawn_blocking(drawing).await.ok()?;
        drawn.inspect_err(|_| tracing::error!("a picture could not be drawn")).ok()
    }
}
