//! Reading dispatches: the latest on a panel, and each in full with `/game dispatches`.

use super::{GameLocation, find, panel};
use crate::engine::{Section, Spec};
use crate::game::GameAccess;
use crate::render::pages::pages;
use crate::render::{Button, Message};
use crate::service::dialogue::Call;
use crate::service::{Reply, Result, Service};

pub const DISPATCHES: Spec = Spec::new(
    "dispatches",
    "Dispatches",
    "Read your briefings, and the dispatches of the last five turns",
);

const MOST_ON_A_PANEL: usize = 3;

impl Service {
    /// One a page, since each has a picture and a button of its own.
    pub(in crate::service) async fn dispatches(&self, call: &Call<'_>) -> Result<Reply> {
        let (home, GameAccess { game, user, .. }) =
            find(&mut self.store.read().await?, call).await?;
        let all = game.dispatches_of(user.id);
        let leaves = Vec::from_iter(all.iter().rev().flat_map(|(_, notice)| {
            pages(vec![notice.text.clone()], panel::PAGE).into_iter().map(move |it| (notice, it))
        }));
        let page = call.link.page.min(leaves.len().saturating_sub(1));
        let title = format!("{} · dispatches", game.state().name);
        let turns = home.back_in_time(&DISPATCHES, page, leaves.len());
        let Some((notice, lines)) = leaves.get(page) else {
            let none = "None has reached you lately. /game log has any old ones.";
            return Ok(call.show(Message::card(title, vec![none.into()]).with_buttons(turns)));
        };
        let replies = notice.buttons.iter().filter_map(|it| home.button(&game, it));
        let message =
            Message { picture: notice.picture.clone(), ..Message::card(title, lines.clone()) };
        Ok(call.show(message.with_buttons(replies.chain(turns))))
    }
}

/// A panel's sections of what has just come, with Reply for the latest, and the way to the rest.
pub fn latest(home: &GameLocation, access: &GameAccess) -> (Vec<Section>, Vec<Button>) {
    let (game, all) = (&access.game, access.game.dispatches_of(access.user.id));
    let news = all.iter().rev().filter(|(is_news, _)| *is_news).map(|(_, notice)| notice);
    let lines = Vec::from_iter(news.clone().take(MOST_ON_A_PANEL).map(|it| it.text.clone()));
    let travelling = game.battle().filter(|_| game.actor(access.user.id).sees_all).into_iter();
    let travelling = travelling.flat_map(|it| it.dispatches().on_their_way(game.forces()));
    let travelling = Vec::from_iter(travelling.map(|notice| notice.text));
    let sections = [(DISPATCHES.label, lines), ("Dispatches on their way", travelling)].into_iter();
    let sections = sections.filter(|(_, lines)| !lines.is_empty());
    let sections = sections.map(|(heading, lines)| Section { heading: heading.into(), lines });
    let reply = news.take(1).filter_map(|notice| home.button(game, notice.buttons.first()?));
    let more = all.first().map(|_| home.opener("game", &DISPATCHES));
    (sections.collect(), reply.chain(more).collect())
}
