//! What everyone sees of a game: its lobby, and then its board.

use super::panel::{self, PAGE};
use super::{AGAIN, BOARD, EXPORT, GameLocation, LOG, desk, digest, dispatches, load, waiting};
use crate::battle::Wait;
use crate::engine::ask::Answer;
use crate::engine::text::small;
use crate::engine::words::{capital, some_of};
use crate::engine::{Actor, GameOption, Panel, Text, Values, strong, text};
use crate::game::verbs::SharedVerb;
use crate::game::{Game, GameAccess, Pace, Paused, Stage, verbs};
use crate::render::{Button, Message, Style, Tone};
use crate::service::dialogue::page_of;
use crate::service::{Pacing, Result, Service, Surface, help};
use crate::store::{Destination, GameId};

/// With more sides than this, the lobby has one Join button for all.
const MOST_JOIN_BUTTONS: usize = 4;

const AWAY: &str = "You have missed two deadlines running, so the game goes on without you.";

impl Service {
    pub(in crate::service) async fn game_surfaces(&self, id: GameId) -> Result<Vec<Surface>> {
        let Some(row) = self.store.read().await?.game(id).await? else { return Ok(Vec::new()) };
        let (home, game) = load(row)?;
        let playing = game.stage() == Stage::Playing;
        let edition = (game.stage() != Stage::Ended).then_some(game.state().board_edition);
        let to = Destination::Channel(home.channel);
        let pacing = if playing { Pacing::Resting } else { Pacing::Prompt };
        let mut surfaces = vec![Surface { to, message: board(&home, &game, 0), edition, pacing }];

        let people = game.people().clone();
        let Some((_, first)) = people.users().next().filter(|_| game.battle().is_some()) else {
            return Ok(surfaces);
        };
        let mut access = GameAccess::new(game, first);
        for (player, user) in people.users() {
            access.user = user.clone();
            let last_word = |words: &str| {
                Message::card(&access.game.state().name, vec![words.into(), home.named()])
            };
            let (message, edition) = match people.plays(user.id) {
                _ if !playing => (last_word("This game is over."), None),
                true if access.game.is_away(player) => {
                    (last_word(AWAY).with_buttons([home.back()]), Some(people.person(player).rings))
                }
                true => (panel::direct(&home, &access), Some(people.person(player).rings)),
                false if access.sees_all() => (
                    desk::message(&home, &access, Vec::new(), 0),
                    Some(people.person(player).rings),
                ),
                false => (last_word("You no longer have a seat in this game."), None),
            };
            let pacing = match (people.person(player).last_act, edition) {
                (Some((at, rings)), Some(now)) => {
                    Pacing::AfterAction { at, answered: rings == now }
                }
                _ => Pacing::Prompt,
            };
            surfaces.push(Surface { to: Destination::User(user.id), message, edition, pacing });
        }
        Ok(surfaces)
    }
}

/// The channel shows the first page. A tap leafs through a private copy.
pub fn board(home: &GameLocation, game: &Game, page: usize) -> Message {
    let (lines, picture, mut buttons) = match game.battle() {
        None => {
            let map = game.map(&Actor::default()).filter(|_| game.stage() == Stage::Lobby);
            (lobby(game), map.map(|it| it.overview()), lobby_buttons(home, game))
        }
        Some(battle) => {
            // Also after the end: the board is no place to spill every hand.
            let panel = battle.view(&game.spectator()).panel();
            let mut lines = standing(game, &panel, game.awaited(), &game.spectator());
            lines.extend(digest::whole(&panel.sections));
            lines.push(Text::default());
            lines.extend(game.sides().map(|side| game.line_up(side)));
            lines.push(umpire_line(game));
            (lines, panel.picture, board_buttons(home, game, panel.decided))
        }
    };
    let (lines, turns) = page_of(
        lines.iter().map(|line| game.named(line)).collect(),
        PAGE,
        &home.link("game", &BOARD),
        page,
    );
    buttons.extend(turns);
    let message = Message { tone: tone(game), picture, ..Message::card(&game.state().name, lines) };
    message.with_buttons(buttons).distinct()
}

/// The answer to somebody in a lobby. The lobby itself is in the channel, so this is short.
pub fn lobby_panel(
    home: &GameLocation,
    access @ GameAccess { game, .. }: &GameAccess,
    mut lines: Vec<Text>,
) -> Message {
    let mut own = access.actor().sides.into_iter();
    let shared = own.find(|&side| game.players_of(side).len() > 1 && game.stage() == Stage::Lobby);
    let choose = shared.filter(|_| access.actor().seats.is_empty()).map(|side| {
        let join = home.link("game", &verbs::JOIN.spec).with("side", Answer::Picked(vec![side.0]));
        Button::new(join.id(), "Choose a commander").bright()
    });
    let empty: Vec<_> = game.sides().filter(|&side| game.players_of(side).is_empty()).collect();
    let sides = &game.state().setup.roster.sides;
    lines.push(match (game.stage(), &empty[..]) {
        (Stage::Ended, _) => "This lobby is closed. /game new opens another.".into(),
        (_, []) => "Every side has a player, so the game can start.".into(),
        _ => format!("Still without a player: {}.", some_of(empty.iter().map(|s| &sides[s.0]), 6))
            .into(),
    });
    let mut buttons = join_buttons(home, game);
    buttons.retain(|button| button.style == Style::Bright);
    buttons.splice(0..0, choose);
    let (letters, replies) = dispatches::latest(home, access);
    lines.extend(digest::of(&letters, panel::PAGE / 2));
    buttons.extend(replies);
    Message::card(&game.state().name, lines).with_buttons(buttons).distinct()
}

pub fn tone(game: &Game) -> Tone {
    let still = game.stage() == Stage::Ended || game.state().pace.paused.is_some();
    if still { Tone::Still } else { Tone::Calm }
}

/// Where the game stands, and who is awaited.
pub fn standing(game: &Game, panel: &Panel, awaited: Vec<Wait>, reader: &Actor) -> Vec<Text> {
    let mut lines = vec![strong(&panel.status)];
    match (game.stage(), game.state().pace.paused) {
        (Stage::Ended, _) => {
            lines.extend(["The game is over.".into()].into_iter().chain(game.result_line()))
        }
        (_, Some(Paused::ByUmpire)) => lines.push("Paused by the umpire.".into()),
        (_, paused) => {
            lines.extend(paused.map(|_| "Paused for want of players. Any move resumes it.".into()));
            lines.extend(waiting::lines(game, awaited, reader));
            lines.extend(desk::waiting(game));
        }
    }
    lines
}

fn umpire_line(game: &Game) -> Text {
    let people = game.people();
    let neutral = if people.neutral { " (neutral, sees all)" } else { "" };
    let keeper = people.keeper.map(|keeper| text![" · Table-keeper: ", keeper]);
    text!["Umpire: ", people.umpire, neutral, keeper.unwrap_or_default()]
}

fn lobby(game: &Game) -> Vec<Text> {
    let (about, state) = (game.rules.about(), game.state());
    if state.stage == Stage::Ended {
        return vec!["This lobby is closed.".into()];
    }
    let rules = match state.name == about.title {
        true => Text::from(capital(about.pitch)),
        false => text![strong(about.title), ": ", about.pitch],
    };
    let mut lines = vec![rules.and("."), Text::default()];
    for side in game.sides() {
        let seats = state.seats.iter().filter(|&&seat| game.side_of(seat) == side);
        lines.push(game.line_up(side));
        lines.extend((!game.fog().is_on()).then(|| game.seat_names(seats).into()));
    }
    lines.push(Text::default());
    lines.extend(game.map_line().map(|line| text!["Battlefield: ", line, "."]));
    let changed =
        |option: &&GameOption| state.setup.option(option.name).trim() != option.built_in().trim();
    lines.extend(about.options.iter().filter(changed).map(|option| game.option_line(option)));
    lines.push(match state.pace.allowance.map(Pace::spell) {
        Some(time) => format!("By post: you have {time} for each move.").into(),
        None => "Live: there are no deadlines.".into(),
    });
    lines.push(umpire_line(game));
    lines.push("Joining lets the bot DM you your hand; /me turns that off.".into());
    lines.push(text![
        "The dice are sealed, for checking afterwards.",
        small(format!("Commitment: {}", state.seed.commitment()))
    ]);
    lines
}

/// The bright ones are the next step.
fn join_buttons(home: &GameLocation, game: &Game) -> Vec<Button> {
    if game.stage() != Stage::Lobby {
        return Vec::new();
    }
    let link = |verb: &'static SharedVerb| home.link("game", &verb.spec);
    let lit = |button: Button, next: bool| if next { button.bright() } else { button };
    let is_empty = |side| game.players_of(side).is_empty();
    let ready = !game.sides().any(is_empty);
    let sides = &game.state().setup.roster.sides;
    let mut buttons = match sides.len() {
        ..=MOST_JOIN_BUTTONS => Vec::from_iter(game.sides().map(|side| {
            let id = link(&verbs::JOIN).with("side", Answer::Picked(vec![side.0])).id();
            lit(Button::new(id, format!("Join {}", sides[side.0])), is_empty(side))
        })),
        _ => vec![lit(Button::new(link(&verbs::JOIN).id(), "Join"), !ready)],
    };
    buttons.push(lit(Button::new(link(&verbs::START).id(), "Start"), ready));
    buttons
}

fn lobby_buttons(home: &GameLocation, game: &Game) -> Vec<Button> {
    let (about, mut buttons) = (game.rules.about(), join_buttons(home, game));
    if game.stage() != Stage::Lobby {
        return buttons;
    }
    let link = |verb: &'static SharedVerb| home.link("game", &verb.spec);
    buttons.push(Button::new(link(&verbs::LEAVE).id(), "Leave"));
    buttons.push(home.opener("game", &verbs::ROSTER.spec));
    buttons.push(home.opener("map", &crate::game::battlefield::NEW.spec));
    buttons.extend(super::map::button(home, game));
    buttons.push(Button::new(home.link("army", &verbs::LOAD_ARMY.spec).id(), "Load an army"));
    buttons.extend((!about.options.is_empty()).then(|| home.opener("game", &verbs::OPTION.spec)));
    for option in about.options {
        if let Values::Featured { values: [(usual, _), (other, _)], label } = option.values {
            let on = game.state().setup.option(option.name) == *other;
            let typed = |text: &str| Answer::Typed(text.to_owned());
            let set = link(&verbs::OPTION).with("name", typed(option.name));
            let button =
                Button::new(set.with("value", typed(if on { usual } else { other })).id(), label);
            buttons.push(if on { button.style(Style::On) } else { button });
        }
    }
    buttons.push(Button::new(help::link(about.id).id(), "How to play"));
    buttons
}

fn board_buttons(home: &GameLocation, game: &Game, decided: bool) -> Vec<Button> {
    let looks = super::map::button(home, game).into_iter().chain([home.opener("game", &LOG)]);
    if game.stage() == Stage::Ended {
        return ended_buttons(home).into_iter().chain(looks).collect();
    }
    let mut buttons = Vec::from_iter([home.my_turn()].into_iter().chain(looks));
    if decided {
        buttons.insert(1, home.opener("game", &verbs::END.spec).bright());
    }
    if game.sides().any(|side| !game.open_seats(side).is_empty()) {
        buttons.push(Button::new(home.link("game", &verbs::JOIN.spec).id(), "Take a seat"));
    }
    buttons.push(Button::new(help::link(game.rules.about().id).id(), "How to play"));
    buttons
}

pub fn ended_buttons(home: &GameLocation) -> [Button; 3] {
    let again = home.link("game", &AGAIN);
    [
        home.opener("game", &EXPORT).bright(),
        Button::new(again.id(), AGAIN.label),
        Button::new(again.with("swap", Answer::Number(1)).id(), "Change sides"),
    ]
}
