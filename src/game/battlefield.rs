//! Giving a game its battlefield: `/map new`, `terrain` and `tables`.

use super::command::PendingChange;
use super::setup::LONGEST_TEXT;
use super::verbs::SharedVerb;
use super::{Game, GameAccess, GameCommand, Stage};
use crate::battle::{Change, map};
use crate::engine::ask::Upload;
use crate::engine::{
    Actor, Arg, ArgKind, Ask, Choice, DialogueStop, Failure, Field, Player, Refusal, Setup, Spec,
    ensure, refuse, roster, text,
};
use crate::map::import::{self, Imported};
use crate::map::{Battlefield, Ground, Positions, Quantity, Tables, Unit};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The names of a game's own tables for its map, among its options.
const TABLES: [&str; 2] = ["map-kinds", "map-allowances"];

/// What the verbs that make a map need from outside the game.
pub struct MapSources {
    /// The host's tables of kinds and of allowances.
    pub tables: [String; 2],
    pub sample: Option<String>,
    /// The attached file, read.
    pub imported: Option<Imported>,
}

/// A new battlefield, or none.
#[derive(Clone, Debug, PartialEq)]
pub struct NewGround {
    /// As JSON.
    field: Option<Arc<str>>,
    tables: Option<[String; 2]>,
}

pub const NEW: SharedVerb = Spec::new(
    "new",
    "Battlefield",
    "Give the game a map: the sample, bare ground, a picture or a Universal VTT file",
)
.args(&[
    Arg::new(
        "file",
        "A PNG, JPEG or WebP picture, a Universal VTT file, or terrain as text",
        ArgKind::File(import::MAX_BYTES),
    ),
    Arg::text("width", "How wide the ground is, such as 72in or 3km", 40),
    Arg::text("depth", "How deep bare ground is, such as 48in", 40),
    Arg::choice("from", "The sample, bare ground, typed terrain, or no map"),
    Arg::text("text", "Terrain; leave this out to get a form", LONGEST_TEXT),
])
.shared(ask_new);

pub const TERRAIN: SharedVerb =
    Spec::new("terrain", "Terrain", "Type or attach the terrain, one feature a line")
        .args(&[
            Arg::text(
                "text",
                "Leave this out to get a form with room for many lines",
                LONGEST_TEXT,
            ),
            Arg::new("file", "Terrain, as a text file", ArgKind::File(roster::MAX_BYTES)),
        ])
        .shared(ask_terrain);

pub const EDIT_TABLES: SharedVerb = Spec::new(
    "tables",
    "Map tables",
    "Change what each kind of terrain does, and how far each arm moves",
)
.args(&[
    Arg::text("kinds", "Leave both out to get a form", LONGEST_TEXT),
    Arg::text("allowances", "Leave both out to get a form", LONGEST_TEXT),
])
.shared(ask_tables);

impl GameAccess {
    /// Players make the map in the lobby, unless there is a neutral umpire. The umpire always can.
    pub fn surveys(&self) -> Result<(), Refusal> {
        match self.game.stage() == Stage::Lobby && !self.is_overseen() {
            true => self.prepares(),
            false => self.umpires(),
        }
    }

    /// The game's own, or else the host's.
    fn table_texts(&self) -> [&str; 2] {
        [0, 1].map(|nth| match self.game.state.setup.option(TABLES[nth]) {
            "" => self.map_sources.as_ref().map_or("", |it| &it.tables[nth]),
            own => own,
        })
    }

    pub fn map_tables(&self) -> Result<Tables, Refusal> {
        let [kinds, allowances] = self.table_texts();
        Tables::read(kinds, allowances)
    }
}

fn new_ground(field: &Battlefield) -> GameCommand {
    GameCommand::Ground(NewGround { field: Some(field.saved()), tables: None })
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Sample(&'a str),
    Bare,
    Typed,
    Nothing,
}

fn ask_new(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.surveys()?;
    let (game, sources) = (&access.game, access.map_sources.as_deref());
    if let Some(Imported { battlefield, backdrop }) = sources.and_then(|it| it.imported.as_ref()) {
        if let Some((under, bytes)) = battlefield.backdrop().zip(backdrop.as_deref()) {
            ask.pictures
                .push((under.key.clone(), Upload { name: String::new(), bytes: bytes.into() }));
        }
        return Ok(new_ground(battlefield));
    }
    let source = match ask.has("from") {
        false if ask.has("width") || ask.has("depth") => Source::Bare,
        false if ask.has("text") => Source::Typed,
        _ => {
            let sample = sources.and_then(|it| it.sample.as_deref());
            let sample = sample.map(|it| Choice::new(Source::Sample(it), "Sample").marked(true));
            let others = [
                Choice::new(Source::Bare, "Bare ground"),
                Choice::new(Source::Typed, "Typed terrain"),
            ];
            let none = (game.stage() == Stage::Lobby && game.has_map())
                .then(|| Choice::new(Source::Nothing, "No map"));
            ask.note("With a map the bot measures for you. For a picture of your own, or a Universal VTT file, attach it to /map new.");
            ask.choose("from", "Which battlefield?", sample.into_iter().chain(others).chain(none))?
        }
    };
    let field = match source {
        Source::Nothing => return Ok(GameCommand::Ground(NewGround { field: None, tables: None })),
        Source::Sample(terrain) => Battlefield::read(terrain, access.map_tables()?)?,
        Source::Typed => {
            Battlefield::read(&terrain_form(ask, String::new())?, access.map_tables()?)?
        }
        Source::Bare => {
            let fields =
                [Field::new("width", "Width", "72 in"), Field::new("depth", "Depth", "48 in")];
            let [width, depth] = ask.form("Bare ground", fields)?;
            let width =
                Quantity::read(&width, depth.parse().map_or(Unit::In, |it: Quantity| it.unit))?;
            Battlefield::bare(
                Ground::new(width, Quantity::read(&depth, width.unit)?)?,
                access.map_tables()?,
            )
        }
    };
    Ok(new_ground(&field))
}

fn terrain_form(ask: &mut Ask, now: String) -> Result<String, DialogueStop> {
    let example = "size: 72 x 48 in\nwood Bossu Wood: B3, D6\nroad: F1, F8";
    let [typed] =
        ask.form("Terrain", [Field::new("text", "One feature a line", example).value(now)])?;
    Ok(typed)
}

fn ask_terrain(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.surveys()?;
    let old = map::battlefield(&access.game.state.setup).ok().flatten();
    let typed = match ask.file("file") {
        Some(file) => roster::decode(&file.bytes)?,
        None => {
            let now = old.as_deref().map(Battlefield::write).unwrap_or_default();
            ensure!(
                ask.has("text") || now.chars().count() <= LONGEST_TEXT,
                "This terrain is too long for a form. Attach the new terrain as a file."
            );
            terrain_form(ask, now)?
        }
    };
    Ok(new_ground(&match old {
        Some(old) => old.with_terrain(&typed)?,
        None => Battlefield::read(&typed, access.map_tables()?)?,
    }))
}

fn ask_tables(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.surveys()?;
    let Ok(Some(old)) = map::battlefield(&access.game.state.setup) else {
        refuse!("{}", map::NONE)
    };
    let [kinds, allowances] = access.table_texts();
    let fields = [
        Field::new("kinds", "Kinds of terrain", "wood: round 8 in, cover").value(kinds),
        Field::new("allowances", "How far each arm moves", "foot: 6 in").value(allowances),
    ];
    let tables = ask.form("Map tables", fields)?;
    let field = old.with_tables(Tables::read(&tables[0], &tables[1])?)?;
    Ok(GameCommand::Ground(NewGround { field: Some(field.saved()), tables: Some(tables) }))
}

impl Game {
    pub(super) fn set_ground(
        &mut self,
        by: Player,
        NewGround { field, tables }: NewGround,
        pending: &mut PendingChange,
    ) -> Result<(), Failure> {
        let old = map::battlefield(&self.state.setup).ok().flatten();
        let options = &mut self.state.setup.options;
        options.remove(Setup::BATTLEFIELD);
        options.extend(field.map(|it| (Setup::BATTLEFIELD.to_owned(), it.to_string())));
        let does =
            if tables.is_some() { " changes the map’s tables: " } else { " lays out the map: " };
        options.extend(TABLES.map(str::to_owned).into_iter().zip(tables.into_iter().flatten()));
        pending.tell(match self.map_line() {
            Some(line) => text![by, does, line, "."],
            None => text![by, " takes the map away."],
        });
        match (map::battlefield(&self.state.setup)?, old) {
            (Some(new), _) if self.battle.is_some() => {
                return self.change(&Actor::default(), Change::Ground(new), pending);
            }
            (Some(new), Some(old)) if new.ground() == old.ground() => {
                drop(self.state.deployment.settle(&old, &new))
            }
            _ => self.state.deployment = Positions::default(),
        }
        self.rules.seats(&self.state.setup)?;
        Ok(())
    }
}

/// The options of a saved set-up that hold its map. They are empty if it has none.
pub(super) fn saved_map(
    options: &BTreeMap<String, String>,
) -> impl Iterator<Item = (String, String)> {
    let names = TABLES.into_iter().chain([Setup::BATTLEFIELD]);
    names.map(|name| (name.to_owned(), options.get(name).cloned().unwrap_or_default()))
}
