//! Finding the game that a call is about.

mod act;
mod armies;
mod army;
mod board;
pub mod campaign;
pub mod commands;
mod deadlines;
mod desk;
mod digest;
mod dispatches;
mod ending;
mod export;
mod lobby;
mod log;
pub mod map;
mod nudges;
mod offers;
mod panel;
mod reading;
mod recording;
mod tools;
mod waiting;

use std::borrow::Borrow;
use std::collections::BTreeSet;

pub use self::deadlines::Heartbeat;
pub use self::desk::{CONTACT, DESK};
use self::export::EXPORT;
use self::lobby::AGAIN;
pub use self::lobby::{NEW, NewLobby};
use self::log::LOG;
pub use self::panel::HAND;
pub use self::reading::list;
use self::reading::{BOARD, LIST};
use self::tools::TOOLS;
use super::Result;
use super::dialogue::{ButtonId, Call};
use crate::engine::text::Span;
use crate::engine::{Refusal, Spec, Text, UserId, refuse, text};
use crate::game::{Game, GameAccess};
use crate::render::Button;
use crate::store::{self, ChannelId, Db, GameId, GameRow, GuildId, OutboxItem, Subject};
use crate::systems;

const NO_GAME: &str = "There is no game in this channel. /game new opens one.";
const DELETED: &str = "That game has been deleted.";

/// Where a game is stored and played.
#[derive(Clone, Debug)]
pub struct GameLocation {
    pub id: GameId,
    pub guild: GuildId,
    pub channel: ChannelId,
    /// The users who are on record as its people.
    known: BTreeSet<UserId>,
}

pub fn load(row: impl Borrow<GameRow>) -> Result<(GameLocation, Game)> {
    let row = row.borrow();
    let game = Game::load(&row.state)?;
    let known = game.people().users().map(|(_, user)| user.id).collect();
    Ok((GameLocation { id: row.id, guild: row.guild, channel: row.channel, known }, game))
}

/// The button's game, the channel's open one, or in a DM the caller's only one. A write locks it.
pub async fn find(db: &mut Db, call: &Call<'_>) -> Result<(GameLocation, GameAccess)> {
    access(&find_row(db, call).await?, call)
}

/// The same, or the channel's last game if none is open.
pub async fn find_latest(db: &mut Db, call: &Call<'_>) -> Result<(GameLocation, GameAccess)> {
    let place = &call.request.place;
    if call.link.object != 0 || place.guild.is_none() {
        return find(db, call).await;
    }
    access(&db.latest_game(place.channel).await?.ok_or(Refusal::new(NO_GAME))?, call)
}

/// The open games in which this user has a seat or is the umpire. One that cannot be read is left out.
pub async fn games_of(db: &mut Db, user: UserId) -> store::Result<Vec<(GameLocation, Game)>> {
    let games = db.open_games_of(user).await?.into_iter().filter_map(|row| load(row).ok());
    Ok(games.filter(|(_, game)| game.involves(user)).collect())
}

async fn find_row(db: &mut Db, call: &Call<'_>) -> Result<GameRow> {
    let place = &call.request.place;
    let id = match (call.link.object, place.guild) {
        (0, Some(_)) => {
            return Ok(db.open_game(place.channel).await?.ok_or(Refusal::new(NO_GAME))?);
        }
        (0, None) => only_game(db, call).await?,
        (object, _) => GameId(object.cast_signed()),
    };
    Ok(db.game(id).await?.ok_or(Refusal::new(DELETED))?)
}

fn access(row: &GameRow, call: &Call) -> Result<(GameLocation, GameAccess)> {
    let ((home, game), place) = (load(row)?, &call.request.place);
    let manager = place.manager && place.guild == Some(home.guild);
    let map_sources = call.map_sources.clone();
    Ok((home, GameAccess { manager, map_sources, ..GameAccess::new(game, &call.request.user) }))
}

async fn only_game(db: &mut Db, call: &Call<'_>) -> Result<GameId> {
    let mut games = games_of(db, call.request.user.id).await?;
    if systems::find(call.link.command).is_some() {
        games.retain(|(_, game)| game.state().system == call.link.command);
    }
    match &games[..] {
        [(home, _)] => Ok(home.id),
        [] => refuse!("You are in no such game. /game new opens one, in a server’s channel."),
        _ => refuse!("You are in several games. Use its own channel, or pick one with /hand."),
    }
}

impl GameLocation {
    pub fn link(&self, command: &'static str, spec: &'static Spec) -> ButtonId {
        ButtonId::new(command, spec, self.id.0.cast_unsigned())
    }

    /// Opens the tapper's own panel.
    pub fn panel_link(&self) -> ButtonId {
        self.link(HAND.name, &HAND)
    }

    /// A DM says this, since two games may have one name. It is also a link to the channel.
    fn named(&self) -> Text {
        text!["In ", Span::Channel(self.channel.0)]
    }

    /// It opens a verb, and has that verb's label.
    fn opener(&self, command: &'static str, spec: &'static Spec) -> Button {
        Button::new(self.link(command, spec).id(), spec.label)
    }

    fn my_turn(&self) -> Button {
        self.opener(HAND.name, &HAND).bright()
    }

    fn back_to_panel(&self) -> Button {
        Button::new(self.panel_link().id(), "Back")
    }

    /// The buttons under one of `count` pages that run from the latest backwards.
    fn back_in_time(&self, spec: &'static Spec, page: usize, count: usize) -> Vec<Button> {
        let turn = |page, label| Button::new(self.link("game", spec).page(page).id(), label);
        let earlier = (page + 1 < count).then(|| turn(page + 1, "Earlier"));
        let later = page.checked_sub(1).map(|page| turn(page, "Later"));
        earlier.into_iter().chain(later).chain([self.back_to_panel()]).collect()
    }

    pub fn refresh(&self) -> OutboxItem {
        OutboxItem::Refresh(Subject::Game(self.id))
    }

    /// Writes a change that enters no log, and returns the refresh that shows it.
    pub async fn save(&self, db: &mut Db, game: &Game) -> Result<OutboxItem> {
        db.save_game(self.id, &game.save()?, game.state().pace.next_event()).await?;
        Ok(self.refresh())
    }
}
