//! `/game log`: what the asker may know, from the latest backwards.

use super::find_latest;
use crate::engine::{Spec, Text, strong};
use crate::render::Message;
use crate::render::pages::pages;
use crate::service::dialogue::Call;
use crate::service::{Reply, Result, Service};

pub const LOG: Spec = Spec::new("log", "Log", "Read what has happened, as far as you may know it");

/// About two screens of a phone.
const PAGE: usize = 1500;

impl Service {
    /// Buttons count pages and not entries, whose numbers would betray the quiet ones.
    pub(in crate::service) async fn log(&self, call: &Call<'_>) -> Result<Reply> {
        let mut db = self.store.read().await?;
        let (home, access) = find_latest(&mut db, call).await?;
        let (game, viewer) = (&access.game, access.game.actor(access.user.id));
        let heading = |turn: Option<u32>| match turn {
            None => strong("The lobby"),
            Some(0) => strong("Before the first turn"),
            Some(turn) => strong(format!("Turn {turn}")),
        };

        let (mut backwards, mut before, mut turn) = (Vec::new(), i64::MAX, None);
        let mut leaves = loop {
            let batch = db.entries_before(home.id, before).await?;
            for (number, entry) in &batch {
                before = *number;
                let seen = entry.seen_by(&viewer).map(|notice| {
                    let mark = Text::from(if notice.is_public() { "" } else { "🔒 " });
                    mark.and(game.named(&notice.text))
                });
                let lines = pages(seen.collect(), PAGE).concat();
                if !lines.is_empty() {
                    let later = turn.replace(entry.turn).filter(|later| *later != entry.turn);
                    backwards.extend(later.map(heading).into_iter().chain(lines.into_iter().rev()));
                }
            }
            backwards.extend(turn.filter(|_| batch.is_empty()).map(heading));
            let leaves = pages(backwards.clone(), PAGE);
            if batch.is_empty() || leaves.len() > call.link.page + 1 {
                break leaves;
            }
        };

        let page = call.link.page.min(leaves.len() - 1);
        let buttons = home.back_in_time(&LOG, page, leaves.len());
        let mut lines: Vec<Text> = leaves.swap_remove(page).into_iter().rev().collect();
        lines.extend(lines.is_empty().then(|| "Nothing has happened yet.".into()));
        let message = Message::card(format!("{} · log", game.state().name), lines);
        Ok(call.show(message.with_buttons(buttons)))
    }
}
