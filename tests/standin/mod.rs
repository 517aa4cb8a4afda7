//! A strict stand-in for Discord on loopback, and a harness that runs the real binary against it.
//!
//! The unmodified bot reaches it through `HTTPS_PROXY` and `SSL_CERT_FILE`. It refuses what Discord
//! refuses, and a refusal that the bot could have avoided fails the test when [`Discord`] is dropped.
//!
//! ```text
//! let discord = Discord::start().await;
//! let database = Database::fresh().await;
//! let mut bot = Bot::new(&discord, &database).started().await;
//! let table = discord.channel(discord.guild());
//! let ann = discord.user("Ann").at(table);
//!
//! ann.slash("/game new system:cards").await;
//! let lobby = ann.sees("a lobby", |message| message.offers("Join")).await;
//! assert!(ann.tap(&lobby, "Join").await.is_private());
//! bot.restart().await;
//! ```

mod answer;
mod bot;
mod channels;
mod commands;
mod database;
mod discord;
mod faults;
mod gateway;
mod interactions;
mod limits;
mod markdown;
mod message;
mod proxy;
mod rest;
mod shapes;
mod typing;
mod user;
mod world;

pub use answer::{Answer, Form, Input, Pending};
pub use bot::Bot;
pub use database::{Database, Outage};
pub use discord::Discord;
pub use faults::{Call, Fault, Route};
pub use markdown::Markup;
pub use message::{Audience, Button, File, Menu, Message, Ping};
pub use user::User;
pub use world::{APPLICATION, Channel, Guild, PATIENCE, TOKEN, permission};
