//! `/odds`.

use super::{Asked, DICE, LABEL, ROLL};
use crate::dice::Odds;
use crate::engine::{Spec, Text};
use crate::render::message::File;
use crate::render::{Button, Message};
use crate::service::dialogue::{Call, Intent, pager};
use crate::service::{Reply, Result, Service};

pub const ODDS: Spec =
    Spec::new("odds", "Odds", "The chances of a roll, as a chart and figures").args(&[DICE, LABEL]);

/// A longer table is of no use on a phone, and slow to send.
const MOST_ROWS: usize = 10_000;
/// The other rolls of an expression are summed up beside the charted one, if there are this few.
const MOST_BESIDE: usize = 6;

impl Service {
    pub(super) async fn odds(&self, call: &Call<'_>) -> Result<Reply> {
        let asked = match self.asked(call).await? {
            Ok(asked) => asked,
            Err(refusal) => return Ok(Reply::Private(refusal)),
        };
        let (page, shared) = (call.link.page, call.link.draft.confirmed > 0);
        let message = self.work_out(
            call.request.user.id,
            (asked, page, shared),
            |(asked, page, shared)| {
                Some(charted(asked, &asked.notation.quick_odds()?, *page, *shared))
            },
            |(asked, page, shared)| match asked.notation.odds() {
                Ok(odds) => Ok(charted(asked, &odds, *page, *shared)),
                Err(refusal) => in_words(asked, *shared).ok_or(refusal),
            },
        );
        let message = message.await?;
        Ok(match (shared, call.link.intent) {
            (true, _) => Reply::Public(message),
            // Only a turned page replaces what was tapped: a hidden roll must stay in sight.
            (_, Intent::Stay) => call.show(message),
            _ => Reply::Private(message),
        })
    }
}

/// For a die with too many sides to chart.
fn in_words(asked: &Asked, shared: bool) -> Option<Message> {
    let lines = asked.notation.flat_odds()?;
    let message = Message::card(title(asked), Vec::new()).holding(lines.clone(), lines);
    Some(message.with_buttons(buttons(asked, 0, shared)))
}

fn charted(asked: &Asked, all: &[Odds], page: usize, shared: bool) -> Message {
    let page = page.min(all.len().saturating_sub(1));
    let Some(odds) = all.get(page) else { return Message::saying("There is nothing to roll.") };
    let mut lines = vec![odds.heading(), format!("Read as: {}", odds.reading()).into()];
    lines.extend(asked.notices.iter().cloned());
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
    let (remark, pages) = pager(&link, page, all.len());
    let mut message =
        Message { files, picture: Some(odds.chart()), ..Message::card(title(asked), Vec::new()) };
    message = message.holding(lines, odds.summary());
    message.lines.extend(remark);
    message.with_buttons(pages.into_iter().chain(buttons(asked, page, shared)))
}

fn title(asked: &Asked) -> String {
    if asked.label.is_empty() { "Odds".to_owned() } else { format!("Odds · {}", asked.label) }
}

fn buttons(asked: &Asked, page: usize, shared: bool) -> Vec<Button> {
    let mut buttons = vec![Button::new(asked.link(&ROLL).id(), "Roll it")];
    if !shared {
        let share = asked.link(&ODDS).page(page).confirmed();
        buttons.push(Button::new(share.id(), "Show the channel"));
    }
    buttons
}
