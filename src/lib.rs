//! Galloper, a Discord bot that umpires wargames.

mod cli;
mod config;
mod courier;
mod deck;
mod dice;
mod engine;
mod render;
mod service;
mod store;
mod systems;
mod terminal;

pub use cli::main;
