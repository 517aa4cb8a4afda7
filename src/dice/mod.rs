//! Dice notation: reading it, rolling it and working out its odds. Pure: the caller brings the
//! dice.

mod check;
mod count;
mod die;
mod odds;
mod opposed;
mod parse;
mod reading;
mod record;
mod roll;
mod roller;
mod show;
mod syntax;
#[cfg(test)]
mod tests;

pub use check::Check;
pub use odds::{Odds, percent};
pub use parse::Misreading;
pub use record::Record;
pub use roll::{Roll, Rolled};
pub use syntax::Notation;

/// Given a number of sides, answers from 1 to that number.
pub type Source<'a> = &'a mut dyn FnMut(u32) -> u32;

/// Rerolls, explosions, stages and repeats all count.
pub const MOST_DICE: i64 = 10_000;
pub const MOST_SIDES: i64 = 1_000_000;
pub const MOST_REPEATS: i64 = 100;
pub const MOST_CHARACTERS: usize = 500;
pub const MOST_BRACKETS: usize = 20;
