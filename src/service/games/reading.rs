//! Looking things up: the board, and the list of games.

use super::{GameLocation, board, find, games_of, load};
use crate::engine::text::Span;
use crate::engine::{Actor, Spec, strong, text};
use crate::game::{Game, GameAccess, SeatHolder, Stage, verbs};
use crate::render::{Button, Message};
use crate::service::dialogue::{ButtonId, Call, pager};
use crate::service::{Reply, Result, Service};

pub const BOARD: Spec =
    Spec::new("board", "Board", "Post the board afresh, at the foot of the channel");
pub const LIST: Spec =
    Spec::new("list", "Games", "List this server’s open games, or in a DM your own");

const GAMES_A_PAGE: usize = 8;

impl Service {
    /// A tap leafs through a private copy; the command fetches the public one back.
    pub(in crate::service) async fn board(&self, call: &Call<'_>) -> Result<Reply> {
        if call.is_tap() || call.request.place.guild.is_none() {
            let (home, access) = find(&mut self.store.read().await?, call).await?;
            return Ok(call.show(board::board(&home, &access.game, call.link.page)));
        }
        let mut db = self.store.write().await?;
        let (home, GameAccess { mut game, .. }) = find(&mut db, call).await?;
        game.recall_board();
        let refresh = home.save(&mut db, &game).await?;
        self.commit(db, vec![refresh]).await?;
        Ok(Reply::private("The board follows."))
    }

    pub(in crate::service) async fn list(&self, call: &Call<'_>) -> Result<Reply> {
        let (mut db, user) = (self.store.read().await?, call.request.user.id);
        let Some(guild) = call.request.place.guild else {
            let games = games_of(&mut db, user).await?;
            return Ok(call.show(list("Your games", &games, call, &call.link)));
        };
        let rows = db.open_games_in(guild).await?.into_iter();
        let games: Vec<_> = rows.filter_map(|row| load(row).ok()).collect();
        Ok(call.show(list("Games on this server", &games, call, &call.link)))
    }
}

/// Of a game that is not the asker's it gives only the system and the channel, which may be a private one.
pub fn list(title: &str, games: &[(GameLocation, Game)], call: &Call, link: &ButtonId) -> Message {
    let (user, place) = (call.request.user.id, &call.request.place);
    let pages = games.len().div_ceil(GAMES_A_PAGE);
    let page = link.page.min(pages.saturating_sub(1));
    let (mut lines, mut buttons) = (Vec::new(), Vec::new());
    for (home, game) in games.iter().skip(page * GAMES_A_PAGE).take(GAMES_A_PAGE) {
        let (people, channel) = (game.people(), Span::Channel(home.channel.0));
        if !game.involves(user) {
            let stage = if game.stage() == Stage::Lobby { "a lobby" } else { "under way" };
            lines.push(text![game.rules.about().title, " in ", channel, format!(" · {stage}")]);
            // Its own channel may have been deleted.
            let end = home.link("game", &verbs::END.spec).id();
            buttons.extend(
                place.manager.then(|| Button::new(end, format!("End {}", game.state().name))),
            );
            continue;
        }
        let status = game.battle().map(|battle| battle.view(&Actor::default()).panel().status);
        let status = status.unwrap_or_else(|| "in the lobby".to_owned());
        let (name, pace) = (&game.state().name, &game.state().pace);
        let mut line = text![strong(name), " in ", channel, format!(" · {status}")];
        let mut button = Button::new(home.panel_link().id(), name);
        if let Some(player) = people.find(user).filter(|&player| pace.awaits(player)) {
            let due = pace.deadline(SeatHolder::Player(player));
            let due = due.map(|due| text![" by ", Span::Time(due)]).unwrap_or_default();
            line.push(text![" · ", strong("you are awaited"), due]);
            button = button.bright();
        }
        lines.push(line);
        buttons.push(button);
    }
    lines.extend(games.is_empty().then(|| "None is open. /game new opens one.".into()));
    let (remark, turns) = pager(&ButtonId::new(link.command, link.spec, 0), page, pages);
    lines.extend(remark);
    Message::card(title, lines).with_buttons(buttons).with_buttons(turns)
}
