//! The real binary, end to end, against a stand-in for Discord.

#[path = "../standin/mod.rs"]
pub mod standin;

mod dice;
mod program;
mod start;
mod strictness;
