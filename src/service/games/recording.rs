//! Storing what was done to a game, with the messages that tell of it.

use super::{GameLocation, campaign};
use crate::engine::ask::Answer;
use crate::engine::{Audience, Notice, Player, ensure};
use crate::game::{AppliedChange, Game, Stage, verbs};
use crate::render::{Button, Message, Row};
use crate::service::{Result, Service};
use crate::store::{Db, Destination, EntryExtras, OutboxItem, Series};

impl Service {
    /// Writes a change's log entry, the game and its messages. The caller commits.
    pub(in crate::service) async fn record(
        &self,
        db: &mut Db,
        home: &GameLocation,
        game: &Game,
        done: &AppliedChange,
    ) -> Result<()> {
        self.record_with(db, home, game, done, &home.messages(game, done)).await
    }

    /// The same, with its messages laid out beforehand.
    pub(super) async fn record_with(
        &self,
        db: &mut Db,
        home: &GameLocation,
        game: &Game,
        done: &AppliedChange,
        items: &[OutboxItem],
    ) -> Result<()> {
        let (due_at, now_ms) = (game.state().pace.next_event(), self.world.now_ms());
        let extras = EntryExtras { state: &game.save()?, due_at, items, now_ms };
        ensure!(db.add_entry(home.id, done, extras).await?, "That has been done already.");

        for (_, user) in game.people().users().filter(|(_, user)| !home.known.contains(&user.id)) {
            db.add_player(home.id, user.id).await?;
        }
        if let Some(call) = home.call_in_channel(db, game, &done.called).await? {
            db.queue(&[call], now_ms).await?;
        }
        if game.stage() == Stage::Ended {
            db.close_game(home.id).await?;
        }
        if done.changes_stage
            && let Some(news) = campaign::follow(db, home, game, done.entry.by).await?
        {
            db.queue(&[OutboxItem::send(Destination::Channel(home.channel), news)], now_ms).await?;
        }
        Ok(())
    }
}

impl GameLocation {
    pub(super) fn messages(&self, game: &Game, done: &AppliedChange) -> Vec<OutboxItem> {
        let mut items = Vec::new();
        if !done.is_aside {
            items.extend(self.results(game, done));
            for notice in done.entry.notices.iter().filter(|notice| notice.rings) {
                let rung = Self::rung(game, notice).into_iter();
                items.extend(rung.flat_map(|player| self.ring(game, player, notice)));
            }
            items.extend(done.calls.iter().flat_map(|(player, it)| self.ring(game, *player, it)));
        } else if done.entry.is_public() {
            items.push(OutboxItem::Break(self.channel));
        }
        items.push(self.refresh());
        items
    }

    /// One message for the whole action, unless it is too long or has several pictures.
    fn results(&self, game: &Game, done: &AppliedChange) -> Vec<OutboxItem> {
        let public: Vec<&Notice> = done.entry.notices.iter().filter(|n| n.is_public()).collect();
        let mut messages = Vec::new();
        for notices in public.split_inclusive(|notice| notice.picture.is_some()) {
            messages.extend(Message::series(notices.iter().map(|n| game.named(&n.text)).collect()));
            if let (Some(message), Some(notice)) = (messages.last_mut(), notices.last()) {
                message.picture.clone_from(&notice.picture);
            }
        }
        if let Some(last) = messages.last_mut().filter(|_| done.hands_over) {
            last.rows.push(Row::Buttons(vec![self.my_turn()]));
        }
        let offers = public.iter().filter(|it| !it.rings).flat_map(|it| &it.buttons).take(1);
        if let Some(last) = messages.last_mut().filter(|_| !done.changes_stage) {
            last.rows
                .extend(Row::of_buttons(offers.filter_map(|it| self.button(game, it)).collect()));
        }
        let requests = &game.people().requests;
        let made = requests.iter().rposition(|it| Some(it.interaction) == done.interaction);
        if let Some((request, last)) = made.zip(messages.last_mut()) {
            let link = self.link("game", &verbs::ANSWER.spec);
            let answers = game.answers_to(request).map(|(place, label)| {
                Button::new(link.clone().with("answer", Answer::Picked(vec![place])).id(), label)
            });
            last.rows.push(Row::Buttons(answers.into()));
            let holder = game.people().seated.get(&requests[request].seat);
            last.pings
                .extend(holder.and_then(|&it| Some(game.people().person(it).user.as_ref()?.id)));
        }
        let to = Destination::Channel(self.channel);
        let series = Series { game: self.id, turn: done.entry.turn, at: done.entry.at };
        let series = (!done.changes_stage).then_some(series);
        let send = |message| OutboxItem::Send { to, message: Box::new(message), series };
        messages.into_iter().map(send).collect()
    }

    /// A ring for no seat is for the neutral umpire.
    fn rung(game: &Game, notice: &Notice) -> Vec<Player> {
        let people = game.people();
        if notice.audience == Audience::Seats(Vec::new()) {
            return Vec::from_iter(people.neutral.then_some(people.umpire));
        }
        let hears = |&player: &Player| {
            let user = people.person(player).user.as_ref();
            user.is_some_and(|user| notice.audience.includes(&game.own_seats(user.id)))
        };
        people.players().into_iter().filter(hears).collect()
    }

    fn ring(&self, game: &Game, player: Player, notice: &Notice) -> Vec<OutboxItem> {
        let Some(user) = &game.people().person(player).user else { return Vec::new() };
        let shortcuts = notice.buttons.iter().filter_map(|shortcut| self.button(game, shortcut));
        let buttons = shortcuts.chain([self.my_turn()]);
        let mut messages =
            Message::cards(&game.state().name, vec![game.named(&notice.text), self.named()]);
        if let Some(last) = messages.pop() {
            let picture = notice.picture.clone();
            messages.push(Message { picture, ..last }.with_buttons(buttons).distinct());
        }
        let to = Destination::User(user.id);
        messages.into_iter().map(|message| OutboxItem::send(to, message)).collect()
    }
}
