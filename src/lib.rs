//! Galloper, a Discord bot that umpires wargames.

mod battle;
mod campaign;
mod cli;
mod config;
mod courier;
mod deck;
mod dice;
mod discord;
mod dispatches;
mod engine;
mod forces;
mod game;
mod map;
mod monitor;
mod record;
mod render;
mod service;
mod settings;
mod store;
mod systems;
mod tables;
mod terminal;

pub use cli::main;
