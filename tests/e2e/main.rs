//! The real binary, end to end, against a stand-in for Discord.

#[path = "../standin/mod.rs"]
pub mod standin;

mod clients;
mod dice;
mod double_blind;
mod faults;
mod games;
mod gateway;
mod health;
mod held;
mod hosting;
mod maps;
mod ordeal;
mod pictures;
mod player;
mod postgres;
mod program;
mod record;
mod refusals;
mod scale;
mod sealed;
mod secrets;
mod start;
mod strictness;
mod table;
