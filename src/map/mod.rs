//! Where everyone is: ground, terrain, spots, sight and routes. Pure, and deterministic.
//!
//! | Value | Holds | Kept |
//! |---|---|---|
//! | [`Battlefield`] | the [`Ground`], terrain and [`Tables`] | once for a game, in an `Arc` |
//! | [`Positions`] | counters, last moves, marks, opened doors | in every save |
//! | [`View`] | both, with the [`Profile`] of each counter that one viewer knows | never |
//!
//! A battlefield comes from [`Battlefield::bare`], [`Battlefield::read`] (typed terrain, such as a
//! [`sample`]) or [`import::read`] (any file). Every question is asked of a view, so no answer,
//! refusal or picture can tell of a counter that was left out of it:
//!
//! | To | Call on a [`View`] |
//! |---|---|
//! | read a spot | `spot`, `suggest` |
//! | measure | `distance`, `between`, `measure`, `nearest_enemy` |
//! | plan [`Move`]s | `place`, `deploy`, `plan`, `approach`, `take_cover`, `straight_ahead`, `charge`, `destinations` |
//! | make sealed moves at once | `together`, `contacts` |
//! | read an order | `pin`, `is_spot`, `stops` |
//! | mark | `mark`, `label_of` |
//! | show | `describe`, `twin`, `scene`, `choice_scene`, `picture` |
//!
//! A view changes nothing. [`Positions::apply`] makes the moves that it planned.
//! A rule's `2 in` or `100 m` is a [`Quantity`], and [`Ground::length`] puts it on the map.

mod battlefield;
mod closing;
mod deploy;
mod destinations;
mod geometry;
mod going;
mod ground;
pub mod import;
mod index;
mod leeway;
mod length;
mod lookout;
mod measure;
mod moves;
mod orders;
mod outline;
mod positions;
mod route;
mod scene;
mod sight;
mod spot;
mod suggest;
pub mod tables;
mod terrain_text;
#[cfg(test)]
pub mod tests;
mod together;
mod view;

pub use self::battlefield::{Backdrop, Battlefield, Feature};
pub use self::destinations::Destination;
pub use self::geometry::{Facing, Point, bounds};
pub use self::ground::{Ground, Scale, Surface};
pub use self::leeway::Leeway;
pub use self::length::{Length, Quantity, Unit};
pub use self::lookout::Lookout;
pub use self::measure::Measurement;
pub use self::moves::{Move, TooFar};
pub use self::outline::Outline;
pub use self::positions::{Mark, Position, Positions};
pub use self::route::Route;
pub use self::scene::{Scene, Window};
pub use self::tables::{Arm, Tables};
pub use self::together::{Contact, Resolution};
pub use self::view::{Counter, Profile, State, View};
use crate::engine::{ConfigFile, Refusal, config_file};

/// Each is named after the system whose sample armies it suits.
const SAMPLES: [ConfigFile; 6] = [
    config_file!("map/skirmish.txt"),
    config_file!("map/cards.txt"),
    config_file!("map/chaos.txt"),
    config_file!("map/pips.txt"),
    config_file!("map/orders.txt"),
    config_file!("map/free.txt"),
];

pub fn sample(system: &str) -> Option<ConfigFile> {
    SAMPLES.into_iter().find(|file| file.name == format!("map/{system}.txt"))
}

/// The files of `config/map`.
pub fn files() -> impl Iterator<Item = ConfigFile> {
    [tables::KINDS, tables::ALLOWANCES].into_iter().chain(SAMPLES)
}

/// The first of [`files`] that cannot be read, given the text of each.
pub fn first_fault<'a>(text: impl Fn(ConfigFile) -> &'a str) -> Option<(ConfigFile, Refusal)> {
    let check = || {
        let (kinds, allowances) = (tables::KINDS, tables::ALLOWANCES);
        let tables = Tables {
            kinds: tables::read_kinds(text(kinds)).map_err(|it| (kinds, it))?,
            allowances: tables::read_allowances(text(allowances)).map_err(|it| (allowances, it))?,
        };
        SAMPLES.into_iter().try_for_each(|file| {
            Battlefield::read(text(file), tables.clone()).map(drop).map_err(|it| (file, it))
        })
    };
    check().err()
}
