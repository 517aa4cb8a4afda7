//! What the channel and the mover are told of a move.

use super::Decks;
use super::hands::HAND;
use crate::deck::table::Told;
use crate::engine::Text;
use crate::render::message::limit;
use crate::render::pages::pages;
use crate::render::{Button, Message};
use crate::service::dialogue::Call;
use crate::service::{Input, Reply};
use crate::store::{Destination, OutboxItem};

impl Decks {
    pub(super) fn announce(&self, told: &Told) -> Vec<OutboxItem> {
        let mut messages = Message::series(told.public.clone());
        if let Some(last) = messages.pop().filter(|_| !told.public.is_empty()) {
            let last = Message { picture: told.picture.clone(), ..last };
            messages.push(last.with_buttons(self.next_moves(told)));
        }
        let to = Destination::Channel(self.channel);
        messages.into_iter().map(|message| OutboxItem::send(to, message)).collect()
    }

    /// A draw of playing cards has only the first, since a pack is seldom changed in play.
    fn next_moves(&self, told: &Told) -> Vec<Button> {
        let Some(deck) = told.next else {
            let are_hands = !self.saved.table.holders().is_empty();
            return Vec::from_iter(are_hands.then(|| self.link(&HAND).button()));
        };
        let (are_chits, is_empty) = (told.picture.is_none(), self.saved.table.is_drawn_out(deck));
        let moves = [
            ("draw", "Draw next", true),
            ("shuffle", "Shuffle", is_empty),
            ("hold", "Hold out", are_chits && is_empty),
            ("put-back", "Put back", are_chits && told.drew && !is_empty),
            ("take-out", "Take out", are_chits),
        ];
        let offered = moves.into_iter().filter(|(.., is_offered)| *is_offered);
        let likeliest = if is_empty { "shuffle" } else { "draw" };
        let buttons = offered.filter_map(|(verb, label, _)| {
            let button = self.button(verb, deck, label)?;
            Some(if verb == likeliest { button.bright() } else { button })
        });
        buttons.collect()
    }

    /// It repeats the announcement only for a mover who will not see it arrive.
    pub(super) fn answer(&self, call: &Call, told: Told, shows_hand: bool) -> Reply {
        let place = &call.request.place;
        let mut lines: Vec<Text> = Vec::new();
        if place.channel != self.channel || place.visiting || !place.missing.is_empty() {
            let mut pages = pages(told.public, limit::CONTENT / 2).into_iter();
            lines = pages.next().unwrap_or_default();
            lines.extend(pages.next().map(|_| "… The rest is in the channel.".into()));
        }
        let (title, private) = told.private.unwrap_or_default();
        let has_private = !private.is_empty();
        lines.extend(private);
        let is_on_public_button = matches!(&call.request.input, Input::Tap(tap) if !tap.on_private);
        let message = match told.in_vain {
            Some(refusal) => Message::saying(refusal.0).refusing(),
            None if shows_hand => self.hand(call, lines),
            // It has no pages, since turning a peek's would be another look, and an unannounced one.
            None if has_private => Message::card(title, Vec::new()).holding(lines, Vec::new()),
            None if lines.is_empty() && is_on_public_button => return Reply::Acknowledge,
            None if lines.is_empty() => Message::saying("Done."),
            None => Message { lines, ..Message::default() },
        };
        call.show(message)
    }
}
