//! `/deck status`: what anyone at the table can see.

use super::hands::{HAND, SPARE, laid_out};
use crate::engine::{Spec, ensure};
use crate::render::Message;
use crate::render::message::limit;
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
        let (lines, link) = (laid_out(&view.status()), decks.link(&STATUS));
        let (lines, mut others) = page_of(lines, limit::CARD - SPARE, &link, call.link.page);

        let holds = decks.holds(&call.request.user);
        others.extend(holds.then(|| decks.link(&HAND).button()));
        let draws = view.decks.iter().filter_map(|deck| {
            decks.button("draw", deck.number, &format!("Draw from {}", deck.name))
        });
        Ok(call.show(Message::card(STATUS.label, lines).with_buttons(draws).with_buttons(others)))
    }
}
