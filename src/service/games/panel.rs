//! A person's own panel: what he may know, and a button for all that he may do.

use super::offers::Verbs;
use super::{GameLocation, LOG, TOOLS, army, board, find, games_of, reading};
use crate::engine::ask::{Control, Draft};
use crate::engine::text::Span;
use crate::engine::{Actor, Panel, Spec, Text, UserId, Weight};
use crate::game::{Game, GameAccess, SeatHolder, Stage, verbs};
use crate::render::message::limit;
use crate::render::pages::pages;
use crate::render::{Button, Menu, MenuItem, Message, Row, Style, Tone, markdown};
use crate::service::dialogue::{ButtonId, Call, Controls, Intent, Opening, page_of};
use crate::service::{Reply, Result, Service, help};

pub const HAND: Spec =
    Spec::new("hand", "My turn", "Your private panel: your hand, and your moves");

/// Leaves a card room for a page's number and for a warning.
pub(super) const PAGE: usize = 3500;
/// An action's result stands above the panel only if it leaves the panel in sight.
const LONGEST_RESULT: usize = 1500;

const DMS_CLOSED: &str = "Your DMs are closed to this bot, so it cannot ring you. \
    “My turn” and /hand always work.";

impl Service {
    pub(in crate::service) async fn hand(&self, call: &Call<'_>) -> Result<Reply> {
        let mut db = self.store.read().await?;
        let user = call.request.user.id;
        if call.link.object == 0 && call.request.place.guild.is_none() {
            let games = games_of(&mut db, user).await?;
            if games.len() > 1 {
                let link = ButtonId::new("game", &reading::LIST, 0);
                return Ok(call.show(reading::list("Your games", &games, call, &link)));
            }
        }
        let (home, access) = find(&mut db, call).await?;
        let wishes = db.wishes(user).await?;
        drop(db);
        let mut notes = Vec::new();
        if wishes.dms && wishes.dms_closed && !wishes.hinted {
            let mut db = self.store.write().await?;
            db.note_hint(user).await?;
            db.commit().await?;
            notes.push(DMS_CLOSED.into());
        }
        Ok(call.show(private(&home, &access, notes, call.link.page)))
    }
}

/// `notes` stand above it: what he has just done, or why he could not.
pub fn private(home: &GameLocation, access: &GameAccess, notes: Vec<Text>, page: usize) -> Message {
    lay_out(home, access, notes, page, None)
}

fn lay_out(
    home: &GameLocation,
    access: &GameAccess,
    notes: Vec<Text>,
    page: usize,
    only_awaiting: Option<UserId>,
) -> Message {
    let GameAccess { game, user, .. } = access;
    let verbs = Verbs::new(home, access);
    let panel = verbs.view.as_ref().map(|view| view.panel());
    let is_news = |note: &&Text| panel.as_ref().is_none_or(|panel| !repeats(panel, note));
    let notes: Vec<Text> = notes.iter().filter(is_news).map(|note| game.named(note)).collect();
    let mut notes = pages(notes, LONGEST_RESULT).into_iter();
    let mut lines = notes.next().unwrap_or_default();
    lines.extend(notes.next().map(|_| "… The rest is in /game log.".into()));
    let Some(panel) = panel else { return board::lobby_panel(home, access, lines) };

    let mut choices = Choices::of(home, access, &verbs, &panel);
    lines.extend((!lines.is_empty()).then(Text::default));
    let awaited = is_awaited(game, &game.actor(user.id));
    if let Some(holder) = game.people().acting_for.filter(|_| game.people().is_umpire(user.id)) {
        lines.push(format!("You are acting for {}.", game.holder_name(holder)).into());
    }
    lines.extend(board::standing(game, &panel, only_awaiting));
    lines.extend(board::sections(&panel));
    let mut asked = std::mem::take(&mut choices.asked);
    if asked.is_empty() {
        asked.extend(panel.prompt.clone().filter(|_| game.in_play().is_ok()));
    } else if let Some(prompt) = panel.prompt.clone().filter(|prompt| !asked.contains(prompt)) {
        asked.insert(0, prompt);
    }

    // What he is asked stands last on every page, next to its buttons.
    let named = |lines: Vec<Text>| lines.iter().map(|line| game.named(line)).collect::<Vec<_>>();
    let asked = pages(named(asked), PAGE / 3).swap_remove(0);
    let room = PAGE - markdown::length(&asked);
    let (mut lines, turns) = page_of(named(lines), room, &home.panel_link(), page);
    lines.extend((!asked.is_empty()).then(Text::default).into_iter().chain(asked));
    choices.buttons.splice(0..0, turns);

    let tone = if awaited { Tone::Urgent } else { board::tone(game) };
    let rows = choices.rows(home);
    let message = Message::card(&game.state().name, lines);
    Message { tone, picture: panel.picture, rows, ..message }.distinct()
}

/// The panel says it already: in a section, or as the status with which an announcement starts.
fn repeats(panel: &Panel, note: &Text) -> bool {
    let announces = match note.0.first() {
        Some(Span::Strong(heading)) => {
            format!("{} ·", panel.status).starts_with(&format!("{heading} ·"))
        }
        _ => false,
    };
    announces || panel.sections.iter().any(|section| section.lines.contains(note))
}

/// A player's DM. It leaves out what others' moves would change, so that it seldom needs an edit.
pub fn direct(home: &GameLocation, access: &GameAccess) -> Message {
    let (game, actor) = (&access.game, access.game.own_seats(access.user.id));
    let Some(battle) = game.battle().filter(|_| !is_awaited(game, &actor)) else {
        return lay_out(home, access, Vec::new(), 0, Some(access.user.id));
    };
    let (panel, public) = (battle.view(&actor).panel(), battle.view(&Actor::default()).panel());
    let mut own = panel.clone();
    own.sections.retain(|section| !public.sections.contains(section));
    let mut lines = vec![Text::from("It is not your turn. A new message will come when it is.")];
    lines.extend(board::sections(&own).iter().map(|line| game.named(line)));
    let mut pages = pages(lines, PAGE).into_iter();
    let mut lines = pages.next().unwrap_or_default();
    lines.extend(pages.next().map(|_| "… “My turn” has the rest.".into()));
    let picture = panel.picture.filter(|picture| Some(picture) != public.picture.as_ref());
    let message = Message { picture, ..Message::card(&game.state().name, lines) };
    message.with_buttons([home.my_turn()])
}

/// Shown once: turning a page would be another look, and an unannounced one.
pub fn peeked(home: &GameLocation, game: &Game, holder: SeatHolder) -> Message {
    let panel = game.battle().map(|battle| battle.view(&game.holder_actor(holder)).panel());
    let panel = panel.unwrap_or_default();
    let mut lines: Vec<Text> =
        board::sections(&panel).iter().map(|line| game.named(line)).collect();
    lines.extend(lines.is_empty().then(|| "There are none just now.".into()));
    let title = format!("The secrets of {}", game.holder_name(holder));
    let message = Message { picture: panel.picture, ..Message::card(title, Vec::new()) };
    let message = message.holding(lines, Vec::new());
    message.with_buttons([Button::new(home.panel_link().id(), "Back")])
}

fn is_awaited(game: &Game, actor: &Actor) -> bool {
    game.in_play().is_ok() && game.awaited().iter().any(|wait| actor.runs(wait.seat))
}

/// What he can do now, by how prominent it should be.
#[derive(Default)]
struct Choices {
    /// The question that is put on the panel itself, with its rows.
    asked: Vec<Text>,
    inline: Vec<Row>,
    buttons: Vec<Button>,
    more: Vec<MenuItem>,
}

impl Choices {
    fn of(home: &GameLocation, access: &GameAccess, verbs: &Verbs, panel: &Panel) -> Self {
        let mut choices = Self::default();
        let rules = access.game.rules;
        let (id, mut specs) = (rules.about().id, rules.verbs());
        specs.sort_by_key(|spec| spec.weight);
        for shortcut in &panel.shortcuts {
            let opening = specs
                .iter()
                .find(|spec| spec.name == shortcut.verb)
                .and_then(|spec| verbs.opening(spec, Draft::of_shortcut(spec, shortcut).ok()?));
            choices.buttons.extend(opening.map(|it| Button::new(it.link.id(), &shortcut.label)));
        }
        for spec in specs.into_iter().filter(|spec| spec.weight != Weight::Unlisted) {
            if let Some(opening) = verbs.opening(spec, Draft::default()) {
                choices.add(opening, spec.weight);
            }
        }

        if access.game.has_map() {
            let [movement, ..] = &crate::game::map::VERBS;
            let has_own = rules.verbs().iter().any(|spec| spec.label == movement.spec.label);
            choices
                .extend((!has_own).then(|| verbs.shared("map", movement)).flatten(), Weight::Plain);
            choices.buttons.extend(super::map::button(home, &access.game));
        }

        let of_game = |verb| verbs.shared("game", verb);
        let prominence = |bright| if bright { Weight::Main } else { Weight::Rare };
        let unseated = !access.game.people().plays(access.user.id);
        choices.extend(of_game(&verbs::UNDO), Weight::Plain);
        choices.extend(of_game(&verbs::JOIN), prominence(unseated));
        choices.extend(of_game(&verbs::ANSWER), Weight::Main);
        choices.extend(unseated.then(|| of_game(&verbs::ASK)).flatten(), Weight::Plain);
        choices.more.push(item(&home.link("army", &army::SHOW), army::SHOW.label));
        choices.more.push(item(&home.link("game", &LOG), LOG.label));
        choices.more.push(item(&help::link(id), "How to play"));
        let tools = Opening { link: home.link("umpire", &TOOLS), first: None };
        let weight = if unseated { Weight::Plain } else { Weight::Rare };
        choices.extend(access.umpires().is_ok().then_some(tools), weight);
        choices.extend(of_game(&verbs::LEAVE), Weight::Rare);
        choices.extend(of_game(&verbs::END), prominence(panel.decided));
        if access.game.stage() == Stage::Ended {
            choices.buttons.extend(board::ended_buttons(home));
        }
        choices.buttons.sort_by_key(|button| button.style != Style::Bright);
        choices
    }

    fn extend(&mut self, opening: Option<Opening>, weight: Weight) {
        opening.into_iter().for_each(|opening| self.add(opening, weight));
    }

    fn add(&mut self, Opening { link, first }: Opening, weight: Weight) {
        let label = link.spec.label;
        match (weight, first) {
            (Weight::Inline, Some((question, Controls { rows, buttons, remark })))
                if self.asked.is_empty()
                    && question.picture.is_none()
                    && rows.len() <= limit::ROWS - 2
                    && !matches!(question.control, Control::Form { .. } | Control::File { .. }) =>
            {
                self.asked =
                    question.notes.into_iter().chain([question.prompt]).chain(remark).collect();
                self.inline = rows;
                let relabel = |button: Button| match button.label.as_str() {
                    "Next page" => Button::new(button.id, "More choices"),
                    _ => button,
                };
                self.buttons.splice(0..0, buttons.into_iter().map(relabel));
            }
            (Weight::Inline | Weight::Main, _) => {
                self.buttons.push(Button::new(link.id(), label).bright());
            }
            (Weight::Plain, _) => self.buttons.push(Button::new(link.id(), label)),
            (Weight::Rare | Weight::Unlisted, _) => self.more.push(item(&link, label)),
        }
    }

    fn rows(mut self, home: &GameLocation) -> Vec<Row> {
        let room = (limit::ROWS - 1 - self.inline.len()) * limit::BUTTONS_IN_A_ROW;
        let crowded_out = self.buttons.split_off(room.min(self.buttons.len()));
        self.more.splice(0..0, crowded_out.iter().map(|it| MenuItem::new(&it.id, &it.label, "")));
        // The last are the rarest, and each is still a slash command.
        self.more.truncate(limit::MENU_ITEMS);
        let id = home.panel_link().intent(Intent::Follow).id();
        let more = Menu { id, hint: "More".to_owned(), items: self.more, min: 1, max: 1 };
        [self.inline, Row::of_buttons(self.buttons), vec![Row::Menu(more)]].concat()
    }
}

fn item(link: &ButtonId, label: &str) -> MenuItem {
    MenuItem::new(link.id(), label, link.spec.help)
}
