//! A person's own panel: what they may know, and a button for all that they may do.

use super::offers::Verbs;
use super::{
    DESK, GameLocation, LOG, TOOLS, army, board, desk, digest, dispatches, find, games_of, reading,
};
use crate::engine::ask::{Control, Draft};
use crate::engine::text::Span;
use crate::engine::{Actor, Panel, Section, Spec, Text, Weight, text};
use crate::game::dispatches::MESSAGE;
use crate::game::{Game, GameAccess, SeatHolder, Stage, verbs};
use crate::render::message::limit;
use crate::render::pages::{pages, width};
use crate::render::{Button, Menu, MenuItem, Message, Row, Style, Tone};
use crate::service::dialogue::{ButtonId, Call, Controls, Intent, Opening};
use crate::service::{Reply, Result, Service, help};

pub const HAND: Spec =
    Spec::new("hand", "My turn", "Your private panel: your hand, and your moves");

/// Leaves a card room for a page's number and for a warning.
pub(super) const PAGE: usize = 3500;
/// Of an action's result, the log has what is longer than this.
const LONGEST_RESULT: usize = 1500;
/// A longer result would push what to do now off a phone's screen, so it stands below that.
const LONGEST_RESULT_ON_TOP: usize = 250;
/// The status, and two lines of who is awaited.
const STANDING: usize = 3;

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
        let preferences = db.preferences(user).await?;
        drop(db);
        let mut notes = Vec::new();
        if preferences.dms && preferences.dms_closed && !preferences.hinted {
            let mut db = self.store.write().await?;
            db.note_hint(user).await?;
            db.commit().await?;
            notes.push(DMS_CLOSED.into());
        }
        Ok(call.show(private(&home, &access, notes, call.link.page)))
    }
}

/// `notes` say what they have just done, or why they could not. Page 0 is the digest, and the
/// pages after it have everything.
pub fn private(home: &GameLocation, access: &GameAccess, notes: Vec<Text>, page: usize) -> Message {
    match access.sees_all() && access.game.awaits_umpire() && page == 0 {
        true => desk::message(home, access, notes, 0),
        false => lay_out(home, access, notes, page, false),
    }
}

/// The neutral umpire's, even while a turn waits on their desk.
pub fn whole(home: &GameLocation, access: &GameAccess) -> Message {
    lay_out(home, access, Vec::new(), 0, false)
}

fn lay_out(
    home: &GameLocation,
    access: &GameAccess,
    notes: Vec<Text>,
    page: usize,
    is_dm: bool,
) -> Message {
    let GameAccess { game, user, .. } = access;
    let verbs = Verbs::new(home, access);
    let panel = verbs.view.as_ref().map(|view| view.panel());
    let is_news = |note: &&Text| panel.as_ref().is_none_or(|panel| !repeats(panel, note));
    let notes: Vec<Text> = notes.iter().filter(is_news).map(|note| game.named(note)).collect();
    let mut leaves = pages(notes, LONGEST_RESULT).into_iter();
    let mut notes = leaves.next().unwrap_or_default();
    notes.extend(leaves.next().map(|_| "… The rest is in /game log.".into()));
    let Some(mut panel) = panel else { return board::lobby_panel(home, access, notes) };
    let (letters, replies) = dispatches::latest(home, access);
    panel.sections.splice(0..0, letters);

    let mut choices = Choices::of(home, access, &verbs, &panel);
    choices.buttons.extend(replies);
    let actor = game.actor(user.id);
    let all_named = |lines: Vec<Text>| Vec::from_iter(lines.iter().map(|line| game.named(line)));
    let task = task(game, &actor, &panel);
    // The question stands last on every page, next to its buttons.
    let mut asked = std::mem::take(&mut choices.asked);
    asked.retain(|line| Some(line) != task.as_ref());
    let mut asked = pages(all_named(asked), PAGE / 3).swap_remove(0);
    asked.splice(0..0, (!asked.is_empty()).then(Text::default));

    let acting_for = game.people().acting_for.filter(|_| actor.umpire);
    let lead = acting_for.map(|holder| text!["You are acting for ", holder, "."]).into_iter();
    // A DM leaves out who else is awaited, so that their moves do not outdate it.
    let (mut awaited, others): (Vec<_>, Vec<_>) =
        game.awaited().into_iter().partition(|wait| actor.runs(wait.seat));
    awaited.extend(others.into_iter().filter(|_| !is_dm));
    let mut standing = board::standing(game, &panel, awaited, &actor);
    let others_awaited = standing.split_off(STANDING.min(standing.len()));
    let mut lines =
        all_named(lead.chain(task).chain(standing).chain(is_dm.then(|| home.named())).collect());
    match digest::length(&notes) {
        0 => {}
        1..=LONGEST_RESULT_ON_TOP => {
            _ = lines.splice(0..0, notes.into_iter().chain([Text::default()]))
        }
        _ => lines.extend([Text::default()].into_iter().chain(notes)),
    }

    let (sections, link) = (named(game, &panel.sections), home.panel_link());
    let rest = [all_named(others_awaited), digest::whole(&sections)].concat();
    if let Some(page) = page.checked_sub(1) {
        let mut leaves = pages([lines, rest].concat(), PAGE - digest::length(&asked));
        let (count, page) = (leaves.len(), page.min(leaves.len() - 1));
        lines = leaves.swap_remove(page);
        lines.extend((count > 1).then(|| format!("Page {} of {count}.", page + 1).into()));
        let back = Button::new(
            link.clone().page(page).id(),
            if page == 0 { "Show less" } else { "Previous page" },
        );
        let next = (page + 1 < count).then(|| Button::new(link.page(page + 2).id(), "Next page"));
        choices.buttons.splice(0..0, [back].into_iter().chain(next));
    } else {
        let room = digest::PANEL.saturating_sub(digest::length(&lines) + digest::length(&asked));
        let shown = digest::of(&sections, room);
        if shown != rest {
            let after_bright = choices.buttons.partition_point(|it| it.style == Style::Bright);
            choices.buttons.insert(after_bright, Button::new(link.page(1).id(), "Show all"));
        }
        lines.extend(shown);
    }
    lines.extend(asked);

    let tone = if is_awaited(game, &actor) { Tone::Urgent } else { board::tone(game) };
    let rows = choices.rows(home);
    let message = Message::card(&game.state().name, lines);
    Message { tone, picture: panel.picture, rows, ..message }.distinct()
}

/// What to do now, in the system's words if it has any.
fn task(game: &Game, actor: &Actor, panel: &Panel) -> Option<Text> {
    game.in_play().ok()?;
    let wait = || game.awaited().into_iter().find(|wait| actor.runs(wait.seat));
    panel.prompt.clone().or_else(|| Some(format!("It is your turn {}.", wait()?.why).into()))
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
        return lay_out(home, access, Vec::new(), 0, true);
    };
    let (panel, public) = (battle.view(&actor).panel(), battle.view(&Actor::default()).panel());
    let mut own = panel.clone();
    own.sections.retain(|section| !public.sections.contains(section));
    let (letters, replies) = dispatches::latest(home, access);
    own.sections.splice(0..0, letters);
    let own = named(game, &own.sections);
    let mut lines =
        vec![Text::from("It is not your turn. A new message will come when it is."), home.named()];
    let rest = Text::from("“My turn” has the rest.");
    let shown = digest::of(&own, digest::PANEL - digest::length(&lines) - width(&rest));
    let is_cut = shown != digest::whole(&own);
    lines.extend(shown.into_iter().chain(is_cut.then_some(rest)));
    let picture = panel.picture.filter(|picture| Some(picture) != public.picture.as_ref());
    let message = Message { picture, ..Message::card(&game.state().name, lines) };
    message.with_buttons([home.my_turn()].into_iter().chain(replies))
}

/// Shown once: turning a page would be another look, and an unannounced one.
pub fn peeked(home: &GameLocation, game: &Game, holder: SeatHolder) -> Message {
    let panel = game.battle().map(|battle| battle.view(&game.holder_actor(holder)).panel());
    let panel = panel.unwrap_or_default();
    let mut lines = digest::whole(&named(game, &panel.sections));
    lines.extend(lines.is_empty().then(|| "There are none just now.".into()));
    let title = format!("The secrets of {}", game.holder_name(holder));
    let message = Message { picture: panel.picture, ..Message::card(title, Vec::new()) };
    let message = message.holding(lines, Vec::new());
    message.with_buttons([home.back_to_panel()])
}

fn named(game: &Game, sections: &[Section]) -> Vec<Section> {
    let named = |Section { heading, lines }: &Section| Section {
        heading: heading.clone(),
        lines: lines.iter().map(|line| game.named(line)).collect(),
    };
    sections.iter().map(named).collect()
}

fn is_awaited(game: &Game, actor: &Actor) -> bool {
    game.in_play().is_ok() && game.awaited().iter().any(|wait| actor.runs(wait.seat))
}

/// What they can do now, by how prominent it should be.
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
        choices.extend(of_game(&verbs::BACK), Weight::Main);
        choices.extend(of_game(&MESSAGE), Weight::Plain);
        choices.buttons.extend(desk::carry_on(home, access));
        if access.sees_all() && access.game.running().is_ok() {
            choices.add(Opening { link: home.link("umpire", &DESK), first: None }, Weight::Plain);
        }
        choices.extend(of_game(&verbs::UNDO), Weight::Plain);
        choices.extend(of_game(&verbs::JOIN), prominence(unseated));
        choices.extend(of_game(&verbs::ANSWER), Weight::Main);
        let may_ask = unseated && !access.sees_all();
        choices.extend(may_ask.then(|| of_game(&verbs::ASK)).flatten(), Weight::Plain);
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
