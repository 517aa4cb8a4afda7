//! `/deck`. A channel's decks go the way of a game: lock, ask, apply, save, queue.
//!
//! A button's object is the channel. One that is about a certain deck holds that deck's number.

mod asking;
mod hands;
mod lists;
mod status;
mod telling;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use futures::FutureExt;
use sha2::{Digest, Sha256};

use self::hands::HAND;
use self::status::STATUS;
use super::dialogue::{ButtonId, Call, Progress};
use super::route::{Command, Route};
use super::{Error, Input, Reply, Result, Service, Suggestion};
use crate::deck::table::{Action, Move, Saved, Table, Told, VERBS};
use crate::engine::ask::Answer;
use crate::engine::random::Stream;
use crate::engine::{Actor, Context, Refusal, Spec, User, UserId, ensure};
use crate::render::{Button, Message};
use crate::store::{ChannelId, Db, OutboxItem, Subject};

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
    Command::group(
        "deck",
        "Decks of cards and bags of chits, for any game",
        moves.chain(reads).chain(lists::routes()),
    )
}

impl Service {
    async fn suggest_cards(&self, call: &Call<'_>) -> Result<Vec<Suggestion>> {
        if call.focused == "saved" {
            return self.suggest_texts(call, &lists::LISTS, call.text("saved")).await;
        }
        let decks = self.find_decks(&mut self.store.read().await?, call).await?;
        let view = decks.saved.table.view(&call.request.user);
        Ok(decks.talk(&call.link, &view, |talk| talk.suggest(call)))
    }

    /// The button's decks or the channel's. In a DM that has none, the user's cards' if they are all from
    /// one channel. A write locks them.
    async fn find_decks(&self, db: &mut Db, call: &Call<'_>) -> Result<Decks> {
        let place = &call.request.place;
        let channel =
            if call.link.object == 0 { place.channel } else { ChannelId(call.link.object) };
        let here = db.decks(channel).await?.map(|state| Saved::load(&state)).transpose()?;
        let here = here.map(|saved| Decks { channel, saved });
        if call.link.object != 0 {
            let deleted = Refusal::new("Those decks have been deleted. /deck new makes another.");
            return Ok(here.ok_or(deleted)?);
        }
        let holds = here.as_ref().is_some_and(|decks| decks.holds(&call.request.user));
        let elsewhere = if holds { None } else { hands::elsewhere(db, call).await? };
        match elsewhere.or(here) {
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

        let (known, mut call) = (decks.saved.people(), lists::with_list(&mut db, call).await?);
        let (progress, kept_text) = decks.ask(&mut call)?;
        let call = &call;
        let action = match progress {
            Progress::Acts(action, _) => Ok(action),
            Progress::Asks(message, _) => Err(call.show(message)),
            Progress::Opens(form, _) => Err(Reply::Form(form)),
            Progress::Stale => Err(call.show(decks.stale(call))),
            Progress::Refused(refusal) => return Err(refusal.into()),
        };
        let action = match action {
            Ok(action) => action,
            Err(reply) => {
                if kept_text {
                    decks.save(&mut db, &known).await?;
                    db.commit().await?;
                }
                return Ok(reply);
            }
        };
        let short = decks.saved.table.worth_shuffling(&action);
        let (table, told) = match (self.apply(&decks.saved.table, user, action), short) {
            (Err(Error::Refused(refusal)), Some(deck)) => {
                let shuffle = decks.button("shuffle", deck, "Shuffle");
                return Ok(call.show(Message::saying(refusal.0).with_buttons(shuffle).refusing()));
            }
            (applied, _) => applied?,
        };

        let shows_hand = table.held_by(user.id) != decks.saved.table.held_by(user.id);
        let hands_changed = decks.saved.enter(table, made);
        decks.saved.set_unfinished(user.id, None);
        decks.save(&mut db, &known).await?;
        let mut items = decks.announce(&told);
        items.extend(hands_changed.then_some(OutboxItem::Refresh(Subject::Decks(decks.channel))));
        self.commit(db, items).await?;
        match &told.to_save {
            Some(list) => self.save_list(call, list, told.private.clone()).await,
            None => Ok(decks.answer(call, told, shows_hand)),
        }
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
            return Err(Error::Broken("a deck gained or lost a card".to_owned()));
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

    /// `known` are the people whom the stored state named already.
    async fn save(&self, db: &mut Db, known: &BTreeSet<UserId>) -> Result<()> {
        for &user in self.saved.people().difference(known) {
            db.add_deck_user(self.channel, user).await?;
        }
        Ok(db.save_decks(self.channel, &serde_json::to_string(&self.saved)?).await?)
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
