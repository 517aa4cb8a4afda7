//! `/odds`, worked out off the async threads.

use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use super::{Asked, DICE, LABEL, ROLL};
use crate::dice::Odds;
use crate::engine::{Refusal, Spec, Text};
use crate::render::message::File;
use crate::render::{Button, Message};
use crate::service::dialogue::{Call, Intent, pager};
use crate::service::{Error, Reply, Result, Service};

pub const ODDS: Spec =
    Spec::new("odds", "Odds", "The chances of a roll, as a chart and figures").args(&[DICE, LABEL]);

/// How long a costly question waits for its turn.
const QUEUE: Duration = Duration::from_millis(600);
/// A longer table is of no use on a phone, and slow to send.
const MOST_ROWS: usize = 10_000;
/// The other rolls of an expression are summed up beside the charted one, if there are this few.
const MOST_BESIDE: usize = 6;

/// Costly questions may take half the cores. Everyday ones never wait for them.
pub struct Workers(Semaphore);

impl Default for Workers {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self(Semaphore::new(cores.div_ceil(2)))
    }
}

impl Service {
    pub(super) async fn odds(&self, call: &Call<'_>) -> Result<Reply> {
        let (asked, page) = (self.asked(call).await?, call.link.page);
        let shared = call.link.draft.confirmed > 0;
        let broken = |_| Error::Broken("a panic in the odds".to_owned());
        let quick = spawn_blocking(move || {
            let odds = asked.notation.quick_odds();
            (odds.map(|odds| message(&asked, &odds, page, shared)), asked)
        });
        let message = match quick.await.map_err(broken)? {
            (Some(message), _) => message,
            (None, asked) => {
                let turn = tokio::time::timeout(QUEUE, self.rolls.workers.0.acquire()).await;
                let _turn = turn.map_err(|_| {
                    Refusal::new("The bot is busy with other large odds. Try again in a moment.")
                })?;
                let costly = spawn_blocking(move || {
                    asked.notation.odds().map(|odds| message(&asked, &odds, page, shared))
                });
                costly.await.map_err(broken)??
            }
        };
        Ok(match (shared, call.link.intent) {
            (true, _) => Reply::Public(message),
            // Only a turned page replaces what was tapped: a hidden roll must stay in sight.
            (_, Intent::Stay) => call.show(message),
            _ => Reply::Private(message),
        })
    }
}

fn message(asked: &Asked, all: &[Odds], page: usize, shared: bool) -> Message {
    let page = page.min(all.len().saturating_sub(1));
    let Some(odds) = all.get(page) else { return Message::saying("There is nothing to roll.") };
    let mut lines = vec![odds.heading(), format!("Read as: {}", odds.reading()).into()];
    lines.extend(odds.summary());
    lines.push(odds.at_least());
    let mut files = Vec::new();
    if !odds.is_given_in_full() {
        lines.push(if odds.outcomes.len() <= MOST_ROWS {
            files.push(File { name: "odds.txt".to_owned(), text: odds.table() });
            "Every result is in the attached file.".into()
        } else {
            "There are too many results to list them all.".into()
        });
    }
    let others = all.iter().enumerate().filter(|(at, _)| *at != page && all.len() <= MOST_BESIDE);
    for (_, other) in others {
        lines.extend([Text::default(), other.heading()]);
        lines.extend(other.summary().into_iter().take(1));
    }

    let link = asked.link(&ODDS).intent(Intent::Stay);
    let (remark, mut buttons) = pager(&link, page, all.len());
    let title =
        if asked.label.is_empty() { "Odds".to_owned() } else { format!("Odds · {}", asked.label) };
    let mut message =
        Message { files, picture: Some(odds.chart()), ..Message::card(title, Vec::new()) };
    message = message.holding(lines, odds.summary());
    message.lines.extend(remark);
    buttons.push(Button::new(asked.link(&ROLL).id(), "Roll it"));
    if !shared {
        let mut share = asked.link(&ODDS).page(page);
        share.draft.confirmed = 1;
        buttons.push(Button::new(share.id(), "Show the channel"));
    }
    message.with_buttons(buttons)
}
