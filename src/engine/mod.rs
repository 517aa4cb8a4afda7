//! What every rule system stands on. Pure: no Discord, SQL, tokio or clock.

mod about;
pub mod ask;
pub mod card;
mod context;
pub mod encoding;
pub mod format;
mod index;
mod notice;
mod panel;
pub mod picture;
pub mod random;
mod refusal;
pub mod roster;
mod seat;
pub mod sheet;
pub mod text;
mod verb;
pub mod words;
pub mod workbook;

pub(crate) use about::config_file;
pub use about::{About, ConfigFile, GameOption, Setup, Values};
pub use ask::{Ask, Choice, DialogueStop, Field, Set, User, UserId};
pub use context::{Context, Effects, FixedRolls};
pub(crate) use index::indexed;
pub use notice::{Audience, Notice};
pub use panel::{Panel, Section, Shortcut};
pub use picture::Picture;
pub use refusal::{Failure, Refusal};
pub(crate) use refusal::{ensure, refuse};
pub use roster::Roster;
pub use seat::{Actor, EntryId, Player, Seat, Side};
pub(crate) use text::text;
pub use text::{Text, strong};
pub use verb::{Arg, ArgKind, Spec, Verb, Weight};
