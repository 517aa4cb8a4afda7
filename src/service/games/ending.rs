//! Ending a game. It opens every secret, which in a large game takes too long to do under a lock.

use futures::TryStreamExt;

use super::GameLocation;
use super::act::answer;
use crate::engine::FixedRolls;
use crate::game::{CommandEnv, Entry, Game, GameCommand, Stage};
use crate::render::Message;
use crate::service::dialogue::Call;
use crate::service::heavy::off_thread;
use crate::service::{Result, Service};
use crate::store::{self, GameRow};

impl Service {
    /// Works out the end, and then locks the game only to write it.
    /// `None`, and nothing is written, if the game is no longer as `row` has it.
    pub(super) async fn end(
        &self,
        call: &Call<'_>,
        row: &GameRow,
        end: GameCommand,
    ) -> Result<Option<Message>> {
        let (home, mut access) = super::access(row, call)?;
        let mut entries = Vec::new();
        if access.game.needs(&end).since.is_some() {
            let last = self.store.read().await?.last_entry(row.id).await?;
            // The end reads what was filed, which is a small part of the log.
            let filed = |it| Entry { play: None, notices: Vec::new(), draws: Vec::new(), ..it };
            entries = self.store.log(row.id, last).map_ok(filed).try_collect().await?;
        }
        let (verb, interaction, now) = (call.link.verb(), call.request.id, self.world.now());
        let ending = off_thread(move || {
            let fixed_rolls = &mut FixedRolls::default();
            let mut env = CommandEnv::new(verb, interaction, now, fixed_rolls);
            env.past.entries = entries;
            let done = access.game.perform(&access.user, end, env)?;
            let items = home.messages(&access.game, &done);
            Ok((answer(&home, &access, &done, None), items, home, access.game, done))
        });
        let (message, items, home, game, done) = ending.await?;

        let mut db = self.store.write().await?;
        if db.game(row.id).await?.is_none_or(|locked| locked.state != row.state) {
            return Ok(None);
        }
        self.record_with(&mut db, &home, &game, &done, &items).await?;
        self.commit(db, Vec::new()).await?;
        self.drop_saves(&home, &game).await;
        Ok(Some(message))
    }

    /// If the game has ended. What a failure leaves behind only takes up room.
    pub(super) async fn drop_saves(&self, home: &GameLocation, game: &Game) {
        let dropping = async {
            let mut is_done = game.stage() != Stage::Ended;
            while !is_done {
                let mut db = self.store.write().await?;
                is_done = db.drop_some_saves(home.id, game.has_map()).await?;
                db.commit().await?;
            }
            store::Result::Ok(())
        };
        if let Err(error) = dropping.await {
            tracing::warn!(game = home.id.0, %error, "an ended game keeps some of its saves");
        }
    }
}
