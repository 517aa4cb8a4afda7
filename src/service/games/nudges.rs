//! Reaching one person in a game by post: by DM, or with a ping in the channel if no DM would.
//! All that is said here is public.

use super::{GameLocation, TOOLS, games_of};
use crate::engine::{Player, Text, UserId, strong, text};
use crate::game::{Game, verbs};
use crate::render::{Button, Message};
use crate::service::{Result, Service};
use crate::store::{self, Db, Destination, OutboxItem};

impl Service {
    /// A DM has just been refused, which may have been the one that called this user to move.
    pub async fn call_without_dm(&self, db: &mut Db, user: UserId) -> store::Result<()> {
        for (home, game) in games_of(db, user).await? {
            let awaited = game.people().find(user).filter(|&it| game.state().pace.awaits(it));
            let call = home.call_in_channel(db, &game, awaited.as_slice()).await?;
            db.queue(call.as_slice(), self.world.now_ms()).await?;
        }
        Ok(())
    }
}

impl GameLocation {
    pub(super) fn back(&self) -> Button {
        self.opener("game", &verbs::BACK.spec).bright()
    }

    /// Nothing, if they have turned reminders off.
    pub(super) async fn nudge(
        &self,
        db: &mut Db,
        game: &Game,
        player: Player,
        words: Text,
        button: Button,
    ) -> Result<Option<OutboxItem>> {
        let Some(user) = &game.people().person(player).user else { return Ok(None) };
        let preferences = db.preferences(user.id).await?;
        let mut message = Message::saying(game.named(&words)).with_buttons([button]);
        let to = if preferences.takes_dms() {
            message.lines.push(self.named());
            Destination::User(user.id)
        } else {
            message.pings.push(user.id);
            Destination::Channel(self.channel)
        };
        Ok(preferences.reminders.then(|| OutboxItem::send(to, message)))
    }

    /// Tells the umpire of a player's second miss, and the player if they now count as away.
    pub(super) async fn tell_of_lapse(
        &self,
        db: &mut Db,
        game: &Game,
        player: Player,
    ) -> Result<Vec<OutboxItem>> {
        let (umpire, mut items) = (game.people().umpire, Vec::new());
        let missed = text![" missed two deadlines running in ", strong(&game.state().name), "."];
        if umpire != player {
            let tools = self.opener("umpire", &TOOLS);
            let words = text![player, " has", missed.clone()];
            items.extend(self.nudge(db, game, umpire, words, tools).await?);
        }
        if game.is_away(player) {
            let words = text!["You have", missed, " It goes on without you until you are back."];
            items.extend(self.nudge(db, game, player, words, self.back()).await?);
        }
        Ok(items)
    }

    /// Pings those whose turn has come and whom no DM will tell so.
    pub(super) async fn call_in_channel(
        &self,
        db: &mut Db,
        game: &Game,
        called: &[Player],
    ) -> store::Result<Option<OutboxItem>> {
        let mut pings = Vec::new();
        let called = called.iter().filter(|_| game.state().pace.allowance.is_some());
        for user in called.filter_map(|&player| game.people().person(player).user.as_ref()) {
            let preferences = db.preferences(user.id).await?;
            pings.extend((preferences.reminders && !preferences.takes_dms()).then_some(user.id));
        }
        let message = Message { pings, ..Message::saying("It is your turn.") };
        let to = Destination::Channel(self.channel);
        Ok((!message.pings.is_empty())
            .then(|| OutboxItem::send(to, message.with_buttons([self.my_turn()]))))
    }
}
