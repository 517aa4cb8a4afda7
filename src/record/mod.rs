//! A game as it is exported: JSON for programs, and a battle report for people. Both are made from
//! one [`Record`], which holds only what its reader may know. `docs/record.md` gives the format.

mod layout;
mod maps;
mod parts;
mod report;
#[cfg(test)]
mod tests;
mod verify;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};
use serde_json::Value;

pub use self::maps::Maps;
pub use self::parts::{LOG_ROOM, PICTURE_ROOM, Part};
use self::report::Chapter;
pub use self::report::Pictures;
pub use self::verify::verify;
use crate::battle::map;
use crate::engine::random::Draw;
use crate::engine::text::Span;
use crate::engine::{Actor, Audience, Notice, Panel, Player, Setup, Side, Text, roster};
use crate::forces::Forces;
use crate::game::{Entry, Game, SeatHolder, Stage};

const FORMAT: &str = "galloper-record";
/// It counts up only when a field changes its meaning or goes.
const VERSION: u64 = 1;

#[derive(Serialize)]
pub struct Record<'a> {
    format: &'static str,
    version: u64,
    name: &'a str,
    system: &'static str,
    stage: Stage,
    /// The player whose secrets it holds, while the game runs.
    viewer: Option<&'a str>,
    part: usize,
    parts: usize,
    commitment: String,
    /// As text, since JavaScript would round them.
    joins: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    digest: Option<String>,
    umpire: &'a str,
    sides: Vec<Army<'a>>,
    options: BTreeMap<&'a str, &'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    terrain: Option<String>,
    position: Option<Position>,
    log: Vec<Event<'a>>,
    #[serde(skip)]
    game: &'a Game,
    /// As the reader knows them.
    #[serde(skip)]
    forces: &'a Forces,
    #[serde(skip)]
    reader: Actor,
}

#[derive(Serialize)]
struct Army<'a> {
    name: &'a str,
    players: Vec<&'a str>,
    roster: Vec<Member<'a>>,
}

#[derive(Serialize)]
struct Member<'a> {
    name: &'a str,
    under: Option<&'a str>,
    player: Option<&'a str>,
    traits: &'a BTreeMap<String, roster::Value>,
}

#[derive(Serialize)]
struct Position {
    status: String,
    sections: Vec<Section>,
}

#[derive(Serialize)]
struct Section {
    heading: String,
    lines: Vec<Words>,
}

/// An entry of the log.
#[derive(Serialize)]
struct Event<'a> {
    #[serde(serialize_with = "as_time")]
    at: i64,
    turn: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<&'a Value>,
    lines: Vec<Line<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    draws: &'a [Draw],
    #[serde(skip)]
    entry: &'a Entry,
    /// It was undone or rewound.
    #[serde(skip)]
    is_taken_back: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    text: Words,
    /// The seats that were told, unless everyone was.
    #[serde(skip_serializing_if = "Option::is_none")]
    known_to: Option<Vec<&'a str>>,
    #[serde(skip)]
    notice: &'a Notice,
    #[serde(skip)]
    chapter: Chapter,
}

/// Text with its players named. In JSON it is one string.
struct Words(Text);

impl Serialize for Words {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&self.0)
    }
}

fn as_time<S: Serializer>(seconds: &i64, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&Text::from(Span::Time(*seconds)))
}

impl<'a> Record<'a> {
    pub fn new(part: &'a Part) -> Self {
        let (game, forces, asker) = (part.game, &*part.forces, part.asker);
        let (state, people, actor) = (game.state(), game.people(), game.actor(asker));
        let (is_over, player) = (game.stage() == Stage::Ended, people.find(asker));
        let plays = !actor.seats.is_empty() || !actor.sides.is_empty();
        let has_secrets = !is_over && (actor.sees_all || plays || part.has_acted);
        let options = state.setup.options.iter().map(|(name, value)| (&**name, &**value));
        Self {
            format: FORMAT,
            version: VERSION,
            name: &state.name,
            system: game.rules.about().id,
            stage: game.stage(),
            viewer: player.filter(|_| has_secrets).map(|player| people.name(player)),
            part: part.number,
            parts: part.count,
            commitment: state.seed.commitment(),
            joins: state.joins.iter().map(u64::to_string).collect(),
            seed: is_over.then(|| state.seed.hex()),
            digest: is_over.then(|| state.stream.digest()),
            umpire: people.name(people.umpire),
            sides: (0..state.setup.roster.sides.len())
                .map(|side| Army::new(game, forces, side))
                .collect(),
            options: options.filter(|(name, _)| *name != Setup::BATTLEFIELD).collect(),
            terrain: map::battlefield(&state.setup).ok().flatten().map(|field| field.write()),
            position: Position::new(game, &actor),
            log: part
                .entries
                .iter()
                .filter_map(|it| {
                    let event = Event::new(game, forces, &it.entry, &actor, player)?;
                    Some(Event { is_taken_back: it.is_taken_back, ..event })
                })
                .collect(),
            game,
            forces,
            reader: actor,
        }
    }

    /// With no extension: `quatre-bras`, or `quatre-bras-part-2`.
    pub fn file_name(&self) -> String {
        let plain = deunicode::deunicode(self.name).to_lowercase();
        let words = plain.split(|letter: char| !letter.is_ascii_alphanumeric());
        let name: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let name: String = name.join("-").chars().take(60).collect();
        let name = if name.is_empty() { self.system } else { &name };
        if self.parts == 1 { name.to_owned() } else { format!("{name}-part-{}", self.part) }
    }

    pub fn json(&self) -> serde_json::Result<String> {
        layout::to_string(self)
    }
}

impl<'a> Army<'a> {
    fn new(game: &'a Game, forces: &'a Forces, side: usize) -> Self {
        let people = game.people();
        let members = forces.listed().filter(|&id| forces[id].side.0 == side).map(|id| Member {
            name: forces.name(id),
            under: forces.superior(id).map(|above| forces.name(above)),
            player: match people.holder(id) {
                SeatHolder::Player(player) => Some(people.name(player)),
                SeatHolder::Nobody => None,
            },
            traits: &forces[id].traits,
        });
        let members: Vec<Member> = members.collect();
        let joined = people.joined.iter().filter(|(joined, _)| joined.0 == side);
        let joined = joined.map(|(_, player)| people.name(*player));
        // A side in fog lists no members, but who plays it is public.
        let seated = BTreeSet::from_iter(game.players_of(Side(side)));
        let joined = joined.chain(seated.into_iter().map(|player| people.name(player)));
        let mut players = Vec::new();
        for player in members.iter().filter_map(|member| member.player).chain(joined) {
            players.extend((!players.contains(&player)).then_some(player));
        }
        Self { name: &forces.sides[side], players, roster: members }
    }
}

impl Position {
    /// The board, then whatever the viewer's own panel adds to it.
    fn new(game: &Game, viewer: &Actor) -> Option<Self> {
        let panel = |viewer: &Actor| Some(game.battle()?.view(viewer).panel());
        let Panel { status, mut sections, .. } = panel(&game.spectator())?;
        for own in panel(viewer)?.sections {
            sections.extend((!sections.contains(&own)).then_some(own));
        }
        let sections = sections.into_iter().map(|section| Section {
            heading: section.heading,
            lines: section.lines.iter().map(|line| Words(game.named(line))).collect(),
        });
        Some(Self { status, sections: sections.collect() })
    }
}

impl<'a> Event<'a> {
    /// Who did it and how is shown only to that player, until the end: a notice is worded so as not to tell a
    /// choice from a default or a standing instruction, and the command would.
    fn new(
        game: &'a Game,
        forces: &'a Forces,
        entry: &'a Entry,
        viewer: &Actor,
        asker: Option<Player>,
    ) -> Option<Self> {
        let is_open = game.stage() == Stage::Ended || (asker.is_some() && entry.by == asker);
        let line = |(notice, chapter): (&'a Notice, Chapter)| Line {
            text: Words(game.named(&notice.text)),
            known_to: match &notice.audience {
                Audience::Everyone => None,
                Audience::Seats(seats) => {
                    let known =
                        seats.iter().filter(|&&it| forces.is_known_to(viewer, game.side_of(it)));
                    Some(known.map(|&it| forces.name(it)).collect())
                }
                Audience::Side(side) => {
                    Some(Vec::from_iter(forces.sides.get(side.0).map(String::as_str)))
                }
            },
            notice,
            chapter,
        };
        let seen = Chapter::of_each(entry).filter(|(notice, _)| notice.audience.includes(viewer));
        let lines: Vec<Line> = seen.map(line).collect();
        let play = entry.play.as_ref().filter(|_| is_open && game.shows_actions_to(viewer));
        (is_open || !lines.is_empty()).then(|| Self {
            at: entry.at,
            turn: entry.turn,
            by: entry.by.filter(|_| is_open).map(|player| game.people().name(player)),
            command: entry.by.filter(|_| is_open).map(|_| entry.verb.as_str()),
            action: play.map(|play| &play.action),
            lines,
            draws: if game.stage() == Stage::Ended { &entry.draws } else { &[] },
            entry,
            is_taken_back: false,
        })
    }
}
