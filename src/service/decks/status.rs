//! `/deck status`: what anyone at the table can see.

use super::hands::{HAND, SPARE, laid_out};
use crate::engine::{Spec, ensure};
use crate::render::message::limit;
use crate::render::{Button, Message};
use crate::service::dialogue::{Call, page_of};
use crate::service::{Reply, Result, Service};

pub const STATUS: Spec =
    Spec::new("status", "Decks", "What is left in each deck, who holds how many, and the discards");

impl Service {
    pub(super) async fn deck_status(&self, call: &Call<'_>) -> Result<Reply> {
        let decks = self.find_decks(&mut self.store.read().await?, call).await?;
        let view = decks.saved.table.view(&call.request.user);
        ensure!(
            !view.decks.is_empty(),
            "This channel has no deck. /deck draw or /deck new makes one."
        );
        let (lines, mut others) = page_of(
            laid_out(&view.status()),
            limit::CARD - SPARE,
            &decks.link(&STATUS),
            call.link.page,
        );

        let holds = decks.holds(&call.request.user);
        others.extend(holds.then(|| Button::new(decks.link(&HAND).id(), HAND.label)));
        let draws = view.decks.iter().filter_map(|deck| {
            decks.button("draw", deck.number, &format!("Draw from {}", deck.name))
        });
        Ok(call.show(Message::card(STATUS.label, lines).with_buttons(draws).with_buttons(others)))
    }
}
