//! The cards that a person holds: by DM, in `/deck hand`, and in `/hand` beside any game.

use super::{Decks, FROM_HAND, spec};
use crate::deck::table::Saved;
use crate::engine::text::{Span, code};
use crate::engine::words::{clip, count};
use crate::engine::{Panel, Spec, Text, User, refuse, strong, text};
use crate::render::message::limit;
use crate::render::pages::width;
use crate::render::{Button, Message, Row, markdown};
use crate::service::dialogue::{ButtonId, Call, page_of};
use crate::service::{Error, Pacing, Reply, Result, Service, Surface};
use crate::store::{ChannelId, Db, Destination};

pub const HAND: Spec = Spec::new("hand", "My cards", "The cards that you hold from these decks");

/// Leaves a card room for a page's number and for a warning.
pub const SPARE: usize = 400;
/// As many buttons as a message holds.
const MOST_CHANNELS: usize = limit::ROWS * limit::BUTTONS_IN_A_ROW;

impl Service {
    pub(in crate::service) async fn deck_surfaces(
        &self,
        channel: ChannelId,
    ) -> Result<Vec<Surface>> {
        let Some(state) = self.store.read().await?.decks(channel).await? else {
            return Ok(Vec::new());
        };
        let decks = Decks { channel, saved: Saved::load(&state)? };
        let surface = |id| {
            let holder = User { id, name: String::new() };
            let edition = decks.holds(&holder).then(|| decks.saved.edition(id));
            let message = decks.panel(&holder, Vec::new(), 0, true);
            Surface { to: Destination::User(id), message, edition, pacing: Pacing::Prompt }
        };
        Ok(decks.saved.table.holders().into_iter().map(surface).collect())
    }

    pub(super) async fn deck_hand(&self, call: &Call<'_>) -> Result<Reply> {
        let mut db = self.store.read().await?;
        if call.link.object == 0 && call.request.place.guild.is_none() {
            let held = held(&mut db, call).await?;
            if held.len() > 1 {
                return Ok(call.show(choice(&held, &call.request.user)));
            }
        }
        Ok(call.show(self.find_decks(&mut db, call).await?.hand(call, Vec::new())))
    }

    /// `/hand`: the game's panel with a word on the user's cards, or those cards if there is no game.
    pub(in crate::service) async fn any_hand(&self, call: &Call<'_>) -> Result<Reply> {
        let mut of_game = self.hand(call).await;
        if call.link.object != 0 || matches!(of_game, Err(Error::Store(_))) {
            return of_game;
        }
        let (user, place) = (&call.request.user, &call.request.place);
        let mut db = self.store.read().await?;
        let all = match place.guild {
            None => held(&mut db, call).await?,
            Some(_) => {
                let saved = db.decks(place.channel).await?.and_then(|it| Saved::load(&it).ok());
                saved.map(|saved| Decks { channel: place.channel, saved }).into_iter().collect()
            }
        };
        match (&mut of_game, &all[..]) {
            (Err(Error::Refused(_)), [only]) => Ok(call.show(only.hand(call, Vec::new()))),
            (Err(Error::Refused(_)), [_, _, ..]) => Ok(call.show(choice(&all, user))),
            (Ok(Reply::Private(panel) | Reply::Update(panel)), _) => {
                mention(panel, &all, user);
                of_game
            }
            _ => of_game,
        }
    }
}

impl Decks {
    /// `notes` stand above it: what was just done, or why it was not.
    pub(super) fn hand(&self, call: &Call, notes: Vec<Text>) -> Message {
        let page = if call.link.spec.name == HAND.name { call.link.page } else { 0 };
        self.panel(&call.request.user, notes, page, call.request.place.channel != self.channel)
    }

    fn panel(&self, user: &User, mut lines: Vec<Text>, page: usize, away: bool) -> Message {
        let view = self.saved.table.view(user);
        let panel = view.hand();
        lines.extend(away.then(|| text!["In ", Span::Channel(self.channel.0)]));
        lines.extend(laid_out(&panel));
        let (lines, turns) = page_of(lines, limit::CARD - SPARE, &self.link(&HAND), page);

        // In a DM, Discord's menu of people has nobody to pass to.
        let verbs = FROM_HAND.into_iter().filter(|&verb| !(away && verb == "pass"));
        let buttons = verbs.filter_map(spec).filter_map(|spec| {
            // With one card there is nothing to ask, and its stamp keeps the next card safe.
            let opening =
                self.talk(&self.link(spec), &view, |talk| talk.opening(Default::default()))?;
            Some(opening.link.button())
        });
        let message = Message { picture: panel.picture, ..Message::card("Your cards", lines) };
        message.with_buttons(buttons).with_buttons(turns)
    }
}

pub(super) fn laid_out(panel: &Panel) -> Vec<Text> {
    let sections = panel.sections.iter().flat_map(|section| {
        [Text::default(), strong(&section.heading)].into_iter().chain(section.lines.iter().cloned())
    });
    [Text::from(&panel.status)].into_iter().chain(sections).collect()
}

/// Every channel in which the user holds a card. Decks that cannot be read are left out.
async fn held(db: &mut Db, call: &Call<'_>) -> Result<Vec<Decks>> {
    let all = db.decks_of(call.request.user.id).await?.into_iter();
    let all =
        all.filter_map(|(channel, it)| Some(Decks { channel, saved: Saved::load(&it).ok()? }));
    Ok(all.filter(|decks| decks.holds(&call.request.user)).collect())
}

/// For a command about a hand that is typed in a DM: the one channel where its holder has cards.
pub(super) async fn elsewhere(db: &mut Db, call: &Call<'_>) -> Result<Option<Decks>> {
    let verb = call.link.spec.name;
    if call.request.place.guild.is_some() || !(verb == HAND.name || FROM_HAND.contains(&verb)) {
        return Ok(None);
    }
    let mut held = held(db, call).await?;
    if held.len() > 1 {
        refuse!(
            "You hold cards in several channels. Use the deck’s own, or pick one with /deck hand."
        );
    }
    Ok(held.pop())
}

fn choice(all: &[Decks], user: &User) -> Message {
    let (mut lines, mut buttons) = (Vec::new(), Vec::new());
    for (nth, decks) in (1..).zip(all.iter().take(MOST_CHANNELS)) {
        let held = decks.saved.table.held_by(user.id);
        let (cards, channel) = (count(held.len(), "card"), Span::Channel(decks.channel.0));
        lines.push(text![strong(nth), format!(" {cards} in "), channel]);
        let deck = held.first().map_or("", |(deck, _)| deck);
        buttons.push(Button::new(decks.link(&HAND).id(), format!("{nth} {deck}")));
    }
    if all.len() > MOST_CHANNELS {
        lines.push("For the others, use /hand in their channels.".into());
    }
    Message::card("Your cards", lines).with_buttons(buttons)
}

/// Adds the user's cards to a game's panel, as far as it has room.
fn mention(panel: &mut Message, all: &[Decks], user: &User) {
    let held = all.iter().flat_map(|decks| decks.saved.table.held_by(user.id));
    let cards: Vec<&str> = held.map(|(_, card)| card).collect();
    if cards.is_empty() {
        return;
    }
    let named = text!["Your cards from ", code("/deck"), ": ", clip(&cards.join(", "), 600)];
    let room = limit::CARD - SPARE / 2;
    let used = markdown::length(&panel.lines);
    let line = if used + width(&named) < room {
        named
    } else {
        text![code("/deck hand"), format!(" shows your {}.", count(cards.len(), "card"))]
    };
    panel.lines.splice(0..0, [line, Text::default()]);
    if panel.rows.len() < limit::ROWS {
        panel.rows.push(Row::Buttons(vec![ButtonId::new("deck", &HAND, 0).button()]));
    }
}
