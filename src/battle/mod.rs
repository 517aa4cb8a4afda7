//! A battle under any rules: the trait that a system implements, and its saved form. Pure.

pub mod army;
mod context;
mod corrections;
pub mod desk;
mod erased;
pub mod fog;
pub mod map;
mod post;
mod rules;
pub mod snapshot;
mod system;

pub use context::Context;
pub use corrections::{Correctable, Corrections, Scale};
pub use erased::RulesOf;
#[cfg(test)]
pub use erased::muster;
use rules::dialogue_of;
pub use rules::{Battle, Change, Rules, View};
pub use system::{Fate, Loss, System, Wait};
