//! What every rule system stands on. Pure: no Discord, SQL, tokio or clock.

pub mod picture;
mod refusal;
pub mod roster;
mod seat;
pub mod text;
pub mod words;

pub use picture::Picture;
pub use refusal::Refusal;
pub(crate) use refusal::{ensure, refuse};
pub use roster::Roster;
pub use seat::{Actor, Player, Seat, Side};
pub(crate) use text::text;
pub use text::{Text, strong};
