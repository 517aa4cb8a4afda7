//! Rolls beside a game. Its players' and its umpire's come from its stream and enter its log.

use super::{PATIENCE, Rollable, fits, led};
use crate::dice::Record;
use crate::engine::{Context, Player, Refusal, Text, UserId, text};
use crate::game::{CommandEnv, Game, Stage};
use crate::render::message::limit;
use crate::service::dialogue::Call;
use crate::service::games::{GameLocation, load};
use crate::service::{Result, Service};
use crate::store::Db;

pub const LOGGED: &str = "From the game’s dice, and in its log.";
pub const UNREACHABLE: &str = "The database is not answering, so this is not in the game’s log.";

impl Service {
    /// Whether the user rolls the dice of a running game here. `None` if there is a game that cannot be reached.
    pub(super) async fn is_in_game(&self, call: &Call<'_>) -> Option<bool> {
        let place = &call.request.place;
        if place.visiting || place.guild.is_none() {
            return Some(false);
        }
        self.survey_games().await;
        if !self.rolls.open_games.may_have(place.channel) {
            return Some(false);
        }
        let read = async { Ok(self.store.read().await?.open_game(place.channel).await?) };
        let game = self.briefly(PATIENCE, read).await?.and_then(|row| load(row).ok());
        Some(game.is_some_and(|(_, game)| rolls_in(&game, call.request.user.id)))
    }

    /// `None` if the user has just lost their seat, or the game has just ended.
    pub(super) async fn roll_in_game(
        &self,
        call: &Call<'_>,
        asked: &dyn Rollable,
    ) -> Result<Option<Record>> {
        let mut db = self.store.write().await?;
        let open = db.open_game(call.request.place.channel).await?.map(load).transpose()?;
        let Some((home, mut game)) = open.filter(|(_, g)| rolls_in(g, call.request.user.id)) else {
            return Ok(None);
        };
        let tell = |cx: &mut Context, by, record: &Record| {
            logged(text![by, " rolls "], record).for_each(|line| _ = cx.tell(line));
        };
        let record = self.throw_in(&mut db, call, (&home, &mut game), asked, tell).await?;
        self.commit(db, Vec::new()).await?;
        Ok(Some(record?))
    }

    /// Rolls the game's dice. The caller commits even if the roll failed, as by dividing by zero:
    /// were its dice put back, a roll made to fail would be a look at the next ones.
    pub(super) async fn throw_in(
        &self,
        db: &mut Db,
        call: &Call<'_>,
        game: (&GameLocation, &mut Game),
        asked: &dyn Rollable,
        tell: impl FnOnce(&mut Context, Player, &Record),
    ) -> Result<Result<Record, Refusal>> {
        self.aside(db, call, game, |cx, by| {
            let record = asked.roll(&mut |sides| cx.roll(sides));
            match &record {
                Ok(record) => tell(cx, by, record),
                Err(_) => _ = cx.tell(text![by, " makes a roll that has no result."]),
            }
            record
        })
        .await
    }

    /// Enters something in the game's log. Telling the channel is left to the caller.
    pub(in crate::service) async fn aside<T>(
        &self,
        db: &mut Db,
        call: &Call<'_>,
        (home, game): (&GameLocation, &mut Game),
        happen: impl FnOnce(&mut Context, Player) -> T,
    ) -> Result<T> {
        let (verb, interaction, now) = (call.link.verb(), call.request.id, self.world.now());
        let (result, done) = self.world.rigged(|fixed_rolls| {
            let env = CommandEnv::new(verb, interaction, now, fixed_rolls);
            game.aside(&call.request.user, env, |cx, by| Ok(happen(cx, by)))
        })?;
        self.record(db, home, game, &done).await?;
        Ok(result)
    }
}

pub fn rolls_in(game: &Game, user: UserId) -> bool {
    game.stage() == Stage::Playing && (game.people().plays(user) || game.people().is_umpire(user))
}

/// A roll as the log has it. The record of the game has every die in any case.
pub fn logged(lead: Text, record: &Record) -> impl Iterator<Item = Text> {
    let lines = if fits(&record.full, limit::CONTENT / 2) { &record.full } else { &record.brief };
    led(lead, lines).into_iter()
}
