//! A battle under any rules: the trait that a system implements, and its saved form. Pure.

pub mod army;
mod context;
mod corrections;
pub mod desk;
pub mod fog;
pub mod map;
mod post;
mod rules;
pub mod snapshot;
mod system;

pub use context::Context;
pub use corrections::{Correctable, Corrections, Scale};
use rules::dialogue_of;
#[cfg(test)]
pub use rules::muster;
pub use rules::{Battle, Change, Rules, RulesOf, View};
pub use system::{Fate, Loss, System, Wait};
