//! `/map`: looking at the map, measuring on it, and reading a file as one.

use std::sync::Arc;

use futures::FutureExt;
use tokio::sync::Semaphore;

use super::commands::shared;
use super::offers::{GameVerb, Verbs};
use super::{GameLocation, find, find_latest, panel};
use crate::battle::map::{NONE, spot_arg, suggest_spots};
use crate::engine::ask::Answer;
use crate::engine::words::capital;
use crate::engine::{Arg, Ask, Choice, DialogueStop, Field, Refusal, Spec, Text, strong, text};
use crate::game::battlefield::{EDIT_TABLES, MapSources, NEW, TERRAIN};
use crate::game::map::VERBS;
use crate::game::verbs::SharedVerb;
use crate::game::{Game, GameAccess};
use crate::map::{self, Facing, Point, Quantity, Unit, View, Window, import, tables};
use crate::render::message::limit;
use crate::render::{Button, Menu, MenuItem, Message, Row};
use crate::service::dialogue::{ButtonId, Call, Dialogue, Intent, Progress, page_of};
use crate::service::heavy::off_thread;
use crate::service::route::{Command, Route};
use crate::service::{Reply, Result, Service, Suggestion};

pub const SHOW: Spec =
    Spec::new("show", "Map", "Your picture of the map, with buttons to zoom and pan").args(&[
        spot_arg("around", "Close in on a unit, a place or a square"),
        Arg::number("zoom", "From 1, the whole map, to 6"),
        Arg::switch("words", "List every counter’s place, in words"),
        Arg::choice("eyes", "For a neutral umpire: see the map as this player knows it"),
    ]);

const MEASURE: Spec =
    Spec::new("measure", "Measure", "Distance, sight and cover, for your eyes only").args(&[
        spot_arg("from", "A unit, a place, a square such as C4, or 12,30"),
        spot_arg("to", "A unit, a place, a square such as C4, or 12,30"),
        Arg::choice("unit", "A unit to measure from, in place of a spot"),
        Arg::choice("target", "A unit to measure to, in place of a spot"),
    ]);

/// A decoded picture can take 400 MB, so one file is read at a time.
static READING: Semaphore = Semaphore::const_new(1);

pub fn command() -> Command {
    let looking = [
        Route::new(&SHOW, |it, call| it.show_map(call).boxed()),
        Route::new(&MEASURE, |it, call| it.measure(call).boxed()),
    ];
    let looking = looking.map(|route| route.suggests(|it, call| it.suggest_for_map(call).boxed()));
    let making = [&NEW, &TERRAIN, &EDIT_TABLES].map(|verb| {
        Route::new(&verb.spec, move |it, call| it.make_map(call, verb).boxed())
            .suggests(move |it, call| it.suggest_sources(call, verb).boxed())
    });
    let routes = looking.into_iter().chain(VERBS.iter().map(shared)).chain(making);
    Command::group("map", "The battlefield: see it, measure on it and move on it", routes)
}

/// **Map**, if the game has one.
pub fn button(home: &GameLocation, game: &Game) -> Option<Button> {
    game.has_map().then(|| home.opener("map", &SHOW))
}

impl Service {
    async fn own_map(&self, call: &Call<'_>) -> Result<(GameLocation, GameAccess, View)> {
        let (home, access) = find_latest(&mut self.store.read().await?, call).await?;
        let map = access.game.map(&access.game.map_actor(access.user.id));
        Ok((home, access, map.ok_or(Refusal::new(NONE))?))
    }

    async fn show_map(&self, call: &Call<'_>) -> Result<Reply> {
        let ((home, access, mut map), draft) = (self.own_map(call).await?, &call.link.draft);
        let (mut show, mut title) = (home.link("map", &SHOW), "map".to_owned());
        if draft.answers.contains_key("eyes") {
            let mut ask = Ask::new(&SHOW, draft.clone());
            let holder = ask.preset("eyes", "", access.eyes()?)?;
            let theirs = access.game.map(&access.game.holder_actor(holder));
            map = theirs.ok_or(Refusal::new(NONE))?;
            show.draft.answers.extend(ask.draft.answers.remove_entry("eyes"));
            title = format!("map of {}", access.game.holder_name(holder));
        }
        let ground = map.ground();
        let around = match draft.answers.get("around") {
            Some(Answer::Typed(spot)) => Some(map.spot(spot, None)?),
            Some(&Answer::Number(packed)) => Some(ground.clamp(unpack(packed))),
            _ => None,
        };
        let usual = if around.is_some() { 3 } else { 1 };
        let zoom =
            Ask::new(&SHOW, draft.clone()).dial("zoom", "", usual, 1..=Window::MAX_ZOOM.into())?
                as u8;
        let middle = around.unwrap_or(ground.middle());
        let window =
            if zoom == 1 { Window::whole(ground) } else { Window::around(ground, middle, zoom) };
        let link = |middle: Point, zoom: u8| {
            let link = show.clone().with("around", Answer::Number(pack(middle)));
            link.with("zoom", Answer::Number(zoom.into()))
        };

        let mut looks = Vec::new();
        looks.extend(
            (zoom < Window::MAX_ZOOM).then(|| Button::new(link(middle, zoom + 1).id(), "Zoom in")),
        );
        looks.extend((zoom > 1).then(|| Button::new(link(middle, zoom - 1).id(), "Zoom out")));
        for way in [Facing::WEST, Facing::NORTH, Facing::SOUTH, Facing::EAST] {
            let next = window.pan(ground, way);
            let moves = zoom > 1 && Window::around(ground, next, zoom) != window;
            looks.extend(moves.then(|| Button::new(link(next, zoom).id(), capital(way.name()))));
        }
        let in_words = link(middle, zoom).with("words", Answer::Number(1));
        let (lines, picture) = if draft.number("words").is_some_and(|on| on != 0) {
            let (lines, turns) = page_of(map.twin(), panel::PAGE, &in_words, call.link.page);
            looks = [turns, vec![Button::new(link(middle, zoom).id(), "Picture")]].concat();
            (lines, None)
        } else {
            looks.push(Button::new(in_words.id(), "In words"));
            let picture = if zoom == 1 { map.overview() } else { map.picture(&map.scene(window)) };
            (Vec::from_iter(access.game.map_line()), Some(picture))
        };

        let offered = Verbs::new(&home, &access);
        let button = |link: ButtonId| Button::new(link.id(), link.spec.label);
        let changes = VERBS.iter().filter_map(|verb| offered.shared("map", verb)).map(|it| it.link);
        let making = [&TERRAIN, &EDIT_TABLES].into_iter().filter(|_| access.surveys().is_ok());
        let links = changes
            .chain([home.link("map", &MEASURE)])
            .chain(making.map(|it| home.link("map", &it.spec)));
        let eyes = access.eyes().into_iter().flatten().take(limit::MENU_ITEMS).enumerate();
        let items = Vec::from_iter(eyes.map(|(place, Choice { offer, .. })| {
            let link = link(middle, zoom).with("eyes", Answer::Picked(vec![place]));
            MenuItem::new(link.id(), &offer.label, &offer.note)
        }));
        let (id, hint) =
            (home.panel_link().intent(Intent::Follow).id(), "Through a player’s eyes".to_owned());
        let menu = (!items.is_empty()).then_some(Menu { id, hint, items, min: 1, max: 1 });
        let message = Message {
            picture,
            rows: Vec::from_iter(menu.map(Row::Menu)),
            ..Message::card(format!("{} · {title}", access.game.state().name), lines)
        };
        Ok(call.show(
            message
                .with_buttons(looks)
                .with_buttons(links.map(button).chain([home.back_to_panel()]))
                .distinct(),
        ))
    }

    async fn measure(&self, call: &Call<'_>) -> Result<Reply> {
        let (home, _, map) = self.own_map(call).await?;
        let again = home.link("map", &MEASURE);
        Ok(match looking(&home, call, &map, |it| it.advance(call)) {
            Progress::Acts(line, _) => {
                let buttons = [Button::new(again.id(), "Measure again"), home.opener("map", &SHOW)];
                call.show(Message::card(MEASURE.label, vec![line]).with_buttons(buttons))
            }
            Progress::Asks(message, _) => call.show(message),
            Progress::Opens(form, _) => Reply::Form(form),
            Progress::Refused(refusal) => return Err(refusal.into()),
            Progress::Stale => {
                return Err(Refusal::new("The map has changed. Measure again.").into());
            }
        })
    }

    async fn suggest_for_map(&self, call: &Call<'_>) -> Result<Vec<Suggestion>> {
        let (home, access, map) = self.own_map(call).await?;
        if call.focused == "eyes" {
            let offers = access.eyes().into_iter().flatten().take(limit::MENU_ITEMS);
            let names = offers.map(|it| it.offer.label);
            return Ok(names.map(|name| Suggestion { label: name.clone(), value: name }).collect());
        }
        Ok(looking(&home, call, &map, |it| it.suggest(call)))
    }

    async fn make_map(&self, call: &Call<'_>, verb: &'static SharedVerb) -> Result<Reply> {
        let (_, mut access) = find(&mut self.store.read().await?, call).await?;
        let mut sources = self.map_sources(&access.game);
        let draft = &call.link.draft;
        if let Some(Answer::File(file)) =
            draft.answers.get("file").filter(|_| verb.spec.name == NEW.spec.name)
        {
            access.map_sources = Some(Arc::new(self.map_sources(&access.game)));
            access.surveys()?;
            let width = draft.text("width").map(|it| Quantity::read(it, Unit::In)).transpose()?;
            let (bytes, tables, turn) =
                (Arc::clone(&file.bytes), access.map_tables()?, READING.acquire().await);
            let reading = move || Ok((import::read(&bytes, width, tables), turn).0?);
            sources.imported = Some(off_thread(reading).await?);
        }
        self.act(&call.with_map_sources(sources), GameVerb::Shared(verb)).await
    }

    async fn suggest_sources(
        &self,
        call: &Call<'_>,
        verb: &'static SharedVerb,
    ) -> Result<Vec<Suggestion>> {
        let (_, access) = find(&mut self.store.read().await?, call).await?;
        let call = call.with_map_sources(self.map_sources(&access.game));
        self.suggest_for_game(&call, GameVerb::Shared(verb)).await
    }

    fn map_sources(&self, game: &Game) -> MapSources {
        let text = |file| self.config.text(file).to_owned();
        let sample = map::sample(game.rules.about().id).map(text);
        MapSources { tables: [tables::KINDS, tables::ALLOWANCES].map(text), sample, imported: None }
    }
}

/// A point as one number, which a button can carry.
fn pack(Point(x, y): Point) -> i64 {
    i64::from(x) << 32 | i64::from(y)
}

fn unpack(packed: i64) -> Point {
    Point((packed >> 32) as i32, packed as i32)
}

fn looking<T>(
    home: &GameLocation,
    call: &Call,
    map: &View,
    then: impl FnOnce(&Dialogue<Text>) -> T,
) -> T {
    let (link, home) = (home.link("map", call.link.spec), Some(home.link("map", &SHOW)));
    then(&Dialogue { link, freshness: &[], home, run: &|ask| ask_measure(map, ask) })
}

fn ask_measure(map: &View, ask: &mut Ask) -> std::result::Result<Text, DialogueStop> {
    suggest_spots(map, ask, &["around", "from", "to"], None)?;
    if ask.spec.name == SHOW.name {
        return Ok(Text::default());
    }
    let counters = |but| {
        let others = map.counters().iter().filter(move |it| Some(it.profile.id) != but);
        let others = others.map(|it| Choice::new(Some(&it.profile), &it.profile.name));
        others.chain([Choice::new(None, "Any spot")])
    };
    if (ask.has("unit") || !(ask.has("from") || ask.has("to")))
        && let Some(from) = ask.choose("unit", "Measure from where?", counters(None))?
        && let Some(to) = ask.choose("target", "To where?", counters(Some(from.id)))?
        && let Some(measured) = map.between(from.id, to.id)
    {
        return Ok(text![
            strong(&from.name),
            " to ",
            strong(&to.name),
            ": ",
            measured.show(map.ground()),
            "."
        ]);
    }
    let fields = [
        Field::new("from", "From a unit, a place or a square", "C4"),
        Field::new("to", "To", "F6"),
    ];
    let [from, to] = ask.form("Measure", fields)?;
    let measured = map.measure(&from, &to)?.show(map.ground());
    Ok(text![strong(from), " to ", strong(to), ": ", measured, "."])
}
