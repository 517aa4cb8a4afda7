//! Galloper, a Discord bot that umpires wargames.

mod deck;
mod engine;
mod systems;
