//! What never changes in a battle: the ground, its terrain, and the tables for them.

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, OnceLock};

use lru::LruCache;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::index::Index;
use super::outline::Outline;
use super::route::Waypoints;
use super::tables::{Arm, Kind, Tables};
use super::{Ground, Length, Point};
use crate::engine::{Refusal, refuse};

/// How many stay in memory with their indexes.
const KEPT: NonZeroUsize = NonZeroUsize::new(32).unwrap();

/// Build it once for a game and share it: the first question asked of it builds its index.
#[derive(Debug, Serialize, Deserialize)]
pub struct Battlefield {
    title: String,
    ground: Ground,
    features: Vec<Feature>,
    backdrop: Option<Backdrop>,
    tables: Tables,
    #[serde(skip)]
    index: OnceLock<Index>,
    #[serde(skip)]
    waypoints: OnceLock<Waypoints>,
    #[serde(skip)]
    saved: OnceLock<Arc<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feature {
    /// Its name in [`Tables::kinds`].
    pub kind: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// As typed. [`Battlefield::outlines`] has the ground that they cover.
    pub spots: Vec<Point>,
}

/// A user's picture, under the terrain.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Backdrop {
    /// The SHA-256 of its bytes, in hex.
    pub key: String,
    /// How many of the first features came with it, and stay when the terrain is typed anew.
    pub features: usize,
}

impl Feature {
    /// `Bossu Wood`, `a hedge`.
    pub fn label(&self) -> String {
        match self.kind.as_str() {
            _ if !self.name.is_empty() => self.name.clone(),
            "crops" | "water" => self.kind.clone(),
            "rough" => "rough ground".to_owned(),
            kind if kind.starts_with(['a', 'e', 'i', 'o', 'u']) => format!("an {kind}"),
            kind => format!("a {kind}"),
        }
    }
}

impl Battlefield {
    pub fn bare(ground: Ground, tables: Tables) -> Self {
        Self::new(String::new(), ground, Vec::new(), None, tables)
    }

    /// Reads what [`saved`](Self::saved) wrote. A game is loaded for every action, so the latest
    /// are kept.
    pub fn load(saved: &str) -> serde_json::Result<Arc<Self>> {
        static CACHE: LazyLock<Mutex<LruCache<Arc<str>, Arc<Battlefield>>>> =
            LazyLock::new(|| Mutex::new(LruCache::new(KEPT)));
        if let Some(field) = CACHE.lock().get(saved) {
            return Ok(Arc::clone(field));
        }
        let field = Arc::new(Self {
            saved: Arc::<str>::from(saved).into(),
            ..serde_json::from_str(saved)?
        });
        CACHE.lock().put(field.saved(), Arc::clone(&field));
        Ok(field)
    }

    /// The same ground and terrain under other tables.
    pub fn with_tables(&self, tables: Tables) -> Result<Self, Refusal> {
        if let Some(Feature { kind, .. }) =
            self.features.iter().find(|it| !tables.kinds.contains_key(&it.kind))
        {
            refuse!("The map has a “{kind}”, so the table of kinds needs a line for it.");
        }
        let (title, ground) = (self.title.clone(), self.ground);
        Ok(Self::new(title, ground, self.features.clone(), self.backdrop.clone(), tables))
    }

    pub(super) fn new(
        title: String,
        ground: Ground,
        mut features: Vec<Feature>,
        backdrop: Option<Backdrop>,
        tables: Tables,
    ) -> Self {
        features.retain(|feature| tables.kinds.contains_key(&feature.kind));
        let (index, waypoints, saved) = Default::default();
        Self { title, ground, features, backdrop, tables, index, waypoints, saved }
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    pub fn backdrop(&self) -> Option<&Backdrop> {
        self.backdrop.as_ref()
    }

    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    /// Each feature, with its kind and the ground that it covers.
    pub fn outlines(&self) -> impl Iterator<Item = (&Feature, &Kind, &Outline)> {
        let placed = self.features.iter().zip(&self.index().placed);
        placed.map(|(feature, (kind, outline))| (feature, kind, outline))
    }

    pub fn allowance(&self, arm: Arm) -> Length {
        self.tables.allowances.get(&arm).map_or(Length(0), |it| self.ground.length(*it))
    }

    /// Its JSON, written once.
    pub fn saved(&self) -> Arc<str> {
        let write = || serde_json::to_string(self).unwrap_or_default().into();
        Arc::clone(self.saved.get_or_init(write))
    }

    pub(super) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self))
    }

    pub(super) fn waypoints(&self) -> &Waypoints {
        self.waypoints.get_or_init(|| Waypoints::new(self))
    }
}
