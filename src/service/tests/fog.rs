//! Twin games in fog. They differ in Red's army, its size, its moves and its dispatches, and must
//! look the same to Blue's players and to a passer-by, whatever those ask, type or tap.
//!
//! The games are the scripts of `tests/twins`, which add these lines to a transcript's:
//!
//! | Line | Does |
//! |---|---|
//! | `bob> ONE \|\| OTHER` | plays one form in each twin |
//! | `ann? LINE` | plays a line that may be refused |
//! | `look`, `pry SYSTEM`, `tap SEED` | [`Twins::look`], [`Twins::pry`], [`Twins::tap`] |
//! | `include NAME` | plays another script |

use std::collections::BTreeSet;

use super::tapper::Tapper;
use crate::engine::{ArgKind, Picture};
use crate::render::{Message, picture};
use crate::service::commands;
use crate::store::Destination;
use crate::terminal::testing::{Club, Seen};

/// Ann plays Blue and is the umpire unless Uma is, Cat shares her side, and Zed only watches.
const OUTSIDERS: [&str; 3] = ["ann", "cat", "zed"];

/// What is typed for any name: units of one twin, of both and of neither.
const GUESSES: [&str; 4] = ["Scouts", "Pirch", "Zieten", "Guards"];

struct Twins {
    clubs: [Club; 2],
    /// The pictures that have been drawn and found alike.
    drawn: BTreeSet<String>,
    compared: usize,
}

/// A message as its reader gets it, but for a map, whose bytes are compared apart.
#[derive(Debug, PartialEq)]
struct Received {
    at: Destination,
    is_private: bool,
    is_edit: bool,
    message: Message,
    /// The picture's file name and alt text.
    attachment: Option<[String; 2]>,
}

impl Twins {
    async fn open() -> Self {
        let mut clubs = [Club::open().await, Club::open().await];
        for club in &mut clubs {
            ["ann", "bob", "cat", "dan", "uma", "zed"].iter().for_each(|it| _ = club.person(it));
        }
        Self { clubs, drawn: BTreeSet::new(), compared: 0 }
    }

    /// `$fog` in a script stands for the option's value, and `\n` for a new line.
    async fn play(&mut self, name: &str, fog: &str) {
        let script = std::fs::read_to_string(format!("tests/twins/{name}.txt")).unwrap();
        for line in script.replace("$fog", fog).lines().map(|line| line.replace("\\n", "\n")) {
            match line.split_once(' ').unwrap_or((&line, "")) {
                ("" | "#", _) => {}
                ("look", _) => self.look().await,
                ("pry", system) => self.pry(system).await,
                ("tap", seed) => self.tap(seed.parse().unwrap()).await,
                ("include", name) => Box::pin(self.play(name, fog)).await,
                (start, forms) => {
                    let (one, other) = forms.split_once(" || ").unwrap_or((forms, forms));
                    let lines = [one, other].map(|it| format!("{} {it}", start.replace('?', ">")));
                    for (seen, line) in self.try_saying(&lines).await.iter().zip(&lines) {
                        assert!(
                            start.ends_with('?') || seen.refusal().is_none(),
                            "{line}\n{}",
                            seen.printed
                        );
                    }
                }
            }
        }
    }

    async fn try_saying(&mut self, lines: &[String; 2]) -> [Seen; 2] {
        let seen = [self.clubs[0].say(&lines[0]).await, self.clubs[1].say(&lines[1]).await];
        self.compare(&seen, &lines[0]);
        seen
    }

    async fn ask(&mut self, line: String) {
        self.try_saying(&[line.clone(), line]).await;
    }

    fn compare(&mut self, seen: &[Seen; 2], line: &str) {
        let outsiders = OUTSIDERS.map(|it| self.clubs[0].person(it).id);
        let [(one, pictures), (other, others)] = seen.each_ref().map(|seen| {
            let sights = seen.sights.iter().cloned();
            let sights =
                sights.filter(|it| it.posted.reader().is_none_or(|it| outsiders.contains(&it)));
            let parted = sights.map(|sight| {
                let (mut message, is_private) = (sight.posted.message, sight.posted.only.is_some());
                let attachment = message
                    .picture
                    .as_ref()
                    .map(|it| [picture::unique_name(it), picture::alt_text(it)]);
                let map = message.picture.take_if(|it| matches!(it, Picture::Map(_)));
                (
                    Received {
                        at: sight.posted.at,
                        is_private,
                        is_edit: sight.is_edit,
                        message,
                        attachment,
                    },
                    map,
                )
            });
            parted.unzip::<_, _, Vec<_>, Vec<_>>()
        });
        for nth in 0..one.len().max(other.len()) {
            let (one, other) = (format!("{:#?}", one.get(nth)), format!("{:#?}", other.get(nth)));
            let parted = one.lines().zip(other.lines()).find(|(one, other)| one != other);
            let (one, other) = parted.unwrap_or_default();
            let at = one.chars().zip(other.chars()).take_while(|(one, other)| one == other).count();
            let near =
                |it: &str| String::from_iter(it.chars().skip(at.saturating_sub(200)).take(400));
            assert!(one == other, "the twins part at “{line}”:\n{}\n{}", near(one), near(other));
        }
        assert_eq!(one, other, "the twins part at “{line}”");
        for (one, other) in pictures.iter().zip(&others) {
            if let (Some(one), Some(other)) = (one, other)
                && self.drawn.insert(format!("{one:?}{other:?}"))
            {
                let is_alike = picture::draw(one).unwrap() == picture::draw(other).unwrap();
                assert!(is_alike, "the twins’ pictures part at “{line}”:\n{one:?}\n{other:?}");
            }
        }
        self.compared += one.len();
    }

    /// Everything that only reads.
    async fn look(&mut self) {
        let commands = [
            "/hand",
            "/game log",
            "/game export",
            "/game roster",
            "/game list",
            "/army show",
            "/me data:export",
            "/map show",
            "/map show words:yes",
            "/map show around:F6",
            "/umpire tools",
            "/game undo",
        ];
        for (who, command) in OUTSIDERS.iter().flat_map(|who| commands.map(|it| (who, it))) {
            self.ask(format!("{who}> {command}")).await;
        }
    }

    /// Autocomplete for every option that has any, and each given a guess at a hidden name.
    async fn pry(&mut self, system: &str) {
        let groups = ["game", "army", "umpire", "map", system];
        for command in commands::all().iter().filter(|it| groups.contains(&it.name)) {
            for verb in command.verbs.iter().filter(|it| it.args.iter().all(|it| !it.required)) {
                let takes_names = |kind| matches!(kind, ArgKind::Choice | ArgKind::Suggested(_));
                for arg in verb.args.iter().filter(|it| takes_names(it.kind)) {
                    let option = format!("/{} {} {}:", command.name, verb.name, arg.name);
                    for who in ["ann", "zed"] {
                        self.ask(format!("{who}> suggest {option}")).await;
                    }
                    for guess in &GUESSES[..3] {
                        self.ask(format!("ann> {option}{guess}")).await;
                    }
                }
            }
        }
        for guess in GUESSES {
            self.ask(format!("zed> /game join commander:{guess}")).await;
            self.ask(format!("ann> /map measure from:Ney to:{guess}")).await;
            self.ask(format!("ann> /army show side:{guess}")).await;
        }
    }

    /// Blue's players tap at random, and alike in both.
    async fn tap(&mut self, seed: u64) {
        for who in ["ann", "cat"] {
            let mut tappers = [(); 2].map(|()| Tapper::unhurried(who, seed));
            for _ in 0..12 {
                let [one, other] = &mut self.clubs;
                let seen = [tappers[0].tap(one).await, tappers[1].tap(other).await];
                self.compare(&seen, &format!("{who} taps {:?}", tappers[0].last));
            }
        }
    }
}

async fn look_alike(script: &str, fog: &str) {
    let mut twins = Twins::open().await;
    twins.play(script, fog).await;
    let [one, other] = &mut twins.clubs;
    assert!(one.all_seen_by("bob") != other.all_seen_by("bob"), "the twins are the same game");
    println!("{} messages and {} pictures compared", twins.compared, twins.drawn.len());
}

#[tokio::test]
async fn twins_look_alike_with_no_map() {
    look_alike("no-map", "side").await;
}

#[tokio::test]
async fn twins_look_alike_when_a_side_shares_its_sightings() {
    look_alike("free", "side").await;
}

#[tokio::test]
async fn twins_look_alike_under_written_orders() {
    look_alike("orders", "commander").await;
}

#[tokio::test]
async fn twins_look_alike_whatever_the_enemy_and_the_umpire_write() {
    look_alike("dispatches", "commander").await;
}
