//! Galloper, a Discord bot that umpires wargames.

mod deck;
mod dice;
mod engine;
mod render;
mod systems;
