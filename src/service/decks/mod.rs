//! `/deck`. A channel's decks go the way of a game: lock, ask, apply, save, queue.
//!
//! A button's object is the channel. One that is about a certain deck holds that deck's number.

mod hands;
mod status;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use futures::FutureExt;
use sha2::{Digest, Sha256};

use self::hands::HAND;
use self::status::STATUS;
use super::dialogue::{ButtonId, Call, Dialogue, Progress};
use super::route::{Command, Route};
use super::{Error, Reply, Result, Service, Suggestion};
use crate::deck::table::{Action, Move, Saved, Table, Told, VERBS, View};
use crate::engine::ask::Answer;
use crate::engine::random::Stream;
use crate::engine::rules::Failure;
use crate::engine::{Actor, Ask, Context, Refusal, Spec, Text, User, ensure, refuse};
use crate::render::message::limit;
use crate::render::pages::pages;
use crate::render::{Button, Message};
use crate::service::Input;
use crate::store::{ChannelId, Db, Destination, OutboxItem, Subject};

const STALE: &str = "The cards had moved on, so that did nothing.";
/// The verbs that take cards from a hand.
const FROM_HAND: [&str; 4] = ["play", "discard", "pass", "return"];

/// One channel's decks.
struct Decks {
    channel: ChannelId,
    saved: Saved,
}

pub fn command() -> Command {
    let moves = VERBS.iter().map(|verb| {
        Route::new(&verb.spec, |it, call| it.move_cards(call).boxed())
            .suggests(|it, call| it.suggest_cards(call).boxed())
    });
    let reads = [
        Route::new(&HAND, |it, call| it.deck_hand(call).boxed()),
        Route::new(&STATUS, |it, call| it.deck_status(call).boxed()),
    ];
    Command::group("deck", "Decks of cards and bags of chits, for any game", moves.chain(reads))
}

impl Service {
    async fn suggest_cards(&self, call: &Call<'_>) -> Result<Vec<Suggestion>> {
        let decks = self.find_decks(&mut self.store.read().await?, call).await?;
        let view = decks.saved.table.view(&call.request.user);
        Ok(decks.talk(&call.link, &view, |talk| talk.suggest(call)))
    }

    /// The button's decks or the channel's. In a DM that has none, his cards' if they are all from
    /// one channel. A write locks them.
    async fn find_decks(&self, db: &mut Db, call: &Call<'_>) -> Result<Decks> {
        let place = &call.request.place;
        let channel =
            if call.link.object == 0 { place.channel } else { ChannelId(call.link.object) };
        if let Some(state) = db.decks(channel).await? {
            let decks = Decks { channel, saved: Saved::load(&state)? };
            if call.link.object != 0 || place.guild.is_some() || decks.holds(&call.request.user) {
                return Ok(decks);
            }
            return Ok(hands::elsewhere(db, call).await?.unwrap_or(decks));
        }
        ensure!(call.link.object == 0, "Those decks have been deleted. /deck new makes another.");
        match hands::elsewhere(db, call).await? {
            Some(decks) => Ok(decks),
            None => Ok(Decks { channel, saved: Saved::new(self.world.seed()?) }),
        }
    }

    async fn move_cards(&self, call: &Call<'_>) -> Result<Reply> {
        let (user, place) = (&call.request.user, &call.request.place);
        let mut db = self.store.write().await?;
        if call.link.object == 0 {
            // Two first draws at once must meet at one row.
            let empty = serde_json::to_string(&Saved::new(self.world.seed()?))?;
            db.add_decks(place.channel, place.guild, &empty).await?;
            if place.guild.is_none() {
                db.add_deck_user(place.channel, user.id).await?;
            }
        }
        let mut decks = self.find_decks(&mut db, call).await?;
        let made = Move {
            interaction: call.request.id,
            at_ms: self.world.now_ms(),
            by: digest(user.id.0),
            tap: tap(call),
        };
        ensure!(!decks.saved.repeats(made), "That has been done already.");

        let action = match decks.ask(call)? {
            Progress::Acts(action, _) => action,
            Progress::Asks(message, _) => return Ok(call.show(message)),
            Progress::Opens(form, _) => return Ok(Reply::Form(form)),
            Progress::Stale => {
                return Ok(call.show(decks.hand(call, vec![STALE.into()]).refusing()));
            }
            Progress::Refused(refusal) => return Err(refusal.into()),
        };
        let short = decks.saved.table.worth_shuffling(&action);
        let (table, told) = match (self.apply(&decks.saved.table, user, action), short) {
            (Err(Error::Refused(refusal)), Some(deck)) => {
                let shuffle = decks.button("shuffle", deck, "Shuffle");
                return Ok(call.show(Message::saying(refusal.0).with_buttons(shuffle).refusing()));
            }
            (applied, _) => applied?,
        };

        let (known, mine) = (decks.saved.table.holders(), decks.saved.table.held_by(user.id));
        let shows_hand = table.held_by(user.id) != mine;
        for &holder in table.holders().difference(&known) {
            db.add_deck_user(decks.channel, holder).await?;
        }
        let hands_changed = decks.saved.enter(table, made);
        db.save_decks(decks.channel, &serde_json::to_string(&decks.saved)?).await?;
        let mut parcels = decks.announce(&told);
        parcels.extend(hands_changed.then_some(OutboxItem::Refresh(Subject::Decks(decks.channel))));
        self.commit(db, parcels).await?;
        Ok(call.show(decks.answer(call, told, shows_hand)))
    }

    /// On a copy, so that a refusal changes nothing.
    fn apply(&self, table: &Table, by: &User, action: Action) -> Result<(Table, Told)> {
        let (mut table, mut stream) = (table.clone(), Stream::new(&self.world.seed()?, &[]));
        let (players, actor) = (BTreeMap::new(), Actor::default());
        let told = self.world.rigged(|fixed_rolls| {
            let mut cx = Context::new(&mut stream, fixed_rolls, &players, &actor);
            table.apply(by, action, &|file| self.config.text(file).to_owned(), &mut cx)
        })?;
        if !table.is_whole() {
            return Err(Failure::Broken("a deck gained or lost a card".to_owned()).into());
        }
        Ok((table, told))
    }
}

impl Decks {
    fn holds(&self, user: &User) -> bool {
        !self.saved.table.held_by(user.id).is_empty()
    }

    fn link(&self, spec: &'static Spec) -> ButtonId {
        ButtonId::new("deck", spec, self.channel.0)
    }

    /// It never goes stale. Its stamp only tells it from the same button on an earlier message.
    fn button(&self, verb: &str, deck: u32, label: &str) -> Option<Button> {
        let link = self.link(spec(verb)?).with("deck", Answer::Number(deck.into()));
        Some(Button::new(ButtonId { stamp: self.saved.moves.to_string(), ..link }.id(), label))
    }

    fn talk<T>(
        &self,
        link: &ButtonId,
        view: &View,
        with: impl FnOnce(&Dialogue<Action>) -> T,
    ) -> T {
        let verb = VERBS.iter().find(|verb| verb.spec.name == link.spec.name);
        let run = |ask: &mut Ask| match verb {
            Some(verb) => (verb.ask)(view, ask),
            None => refuse!("That is nothing to do with a deck."),
        };
        let of_hand = FROM_HAND.contains(&link.spec.name);
        // A hand's list of cards shows that a button has been used. A list of decks does not.
        let numbers: Vec<u32> = view.decks.iter().map(|deck| deck.number).collect();
        let moment = (!of_hand).then(|| (numbers, self.saved.last_by(digest(view.me.id.0))));
        let freshness =
            &serde_json::to_vec(&(self.saved.secret, view.me.id, moment)).unwrap_or_default();
        let home = of_hand.then(|| self.link(&HAND));
        with(&Dialogue { link: self.link(link.spec), freshness, home, run: &run })
    }

    fn ask(&self, call: &Call) -> std::result::Result<Progress<Action>, Refusal> {
        let mut view = self.saved.table.view(&call.request.user);
        let mut call = call.clone();
        if let Some(&Answer::Number(number)) = call.link.draft.answers.get("deck") {
            view.decks.retain(|deck| i64::from(deck.number) == number);
            ensure!(
                !view.decks.is_empty(),
                "That deck has been put away. /deck status lists those that are left."
            );
            call.link.draft.answers.remove("deck");
            call.link.stamp.clear();
        }
        Ok(self.talk(&call.link, &view, |talk| talk.advance(&call)))
    }

    fn draw_next(&self, told: &Told) -> Option<Button> {
        self.button("draw", told.next?, "Draw next").map(Button::bright)
    }

    fn announce(&self, told: &Told) -> Vec<OutboxItem> {
        let mut messages = Message::series(told.public.clone());
        if let Some(last) = messages.pop() {
            let dealt = told.next.is_none() && !self.saved.table.holders().is_empty();
            let hand = dealt.then(|| Button::new(self.link(&HAND).id(), HAND.label));
            let last = Message { picture: told.picture.clone(), ..last };
            messages.push(last.with_buttons(self.draw_next(told).into_iter().chain(hand)));
        }
        let to = Destination::Channel(self.channel);
        messages.into_iter().map(|message| OutboxItem::send(to, message)).collect()
    }

    /// What the mover is told in private.
    fn answer(&self, call: &Call, told: Told, shows_hand: bool) -> Message {
        let next = self.draw_next(&told);
        if !told.private.is_empty() {
            // Turning a page would be another look, and an unannounced one.
            return Message::card("Peek", Vec::new()).holding(told.private, Vec::new());
        }
        let mut pages = pages(told.public, limit::CONTENT / 2).into_iter();
        let mut lines: Vec<Text> = pages.next().unwrap_or_default();
        lines.extend(pages.next().map(|_| "… The rest is in the channel.".into()));
        if shows_hand {
            return self.hand(call, lines);
        }
        Message { lines, ..Message::default() }.with_buttons(next)
    }
}

fn spec(verb: &str) -> Option<&'static Spec> {
    VERBS.iter().map(|verb| &verb.spec).find(|spec| spec.name == verb)
}

/// Only for a button of [`Decks::button`]: every other shows by its stamp that it has been used.
fn tap(call: &Call) -> Option<u32> {
    let (Input::Tap(tap), Some(Answer::Number(_))) =
        (&call.request.input, call.link.draft.answers.get("deck"))
    else {
        return None;
    };
    Some(digest(&tap.id))
}

fn digest(of: impl ToString) -> u32 {
    Sha256::digest(of.to_string()).first_chunk().copied().map_or(0, u32::from_be_bytes)
}
