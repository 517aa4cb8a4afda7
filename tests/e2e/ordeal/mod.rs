//! The fault test: many games at once while everything that can fail does, and then an audit.
//!
//! The seed fixes the blows, the failing calls and the players' whims. It cannot fix the dice or
//! the timing, so a failure prints all that is needed to understand it.

mod audit;
mod blows;
mod play;

use std::cell::Cell;
use std::env;
use std::fmt::Debug;
use std::str::FromStr;
use std::time::Instant;

use futures::future::join_all;
use tokio::sync::watch;

use self::blows::Blow;
use crate::standin::{Bot, Database, Discord, Guild, Route};
use crate::table::Club;

const SYSTEMS: [&str; 6] = ["cards", "chaos", "pips", "orders", "skirmish", "free"];

/// One database and one Discord, from the first game to the audit.
struct Season {
    seed: u64,
    tables: usize,
    actions: usize,
    blows: Vec<(Blow, usize)>,
}

/// What the players and the blows share.
struct Arena<'a> {
    discord: &'a Discord,
    guild: Guild,
    /// How many have been acknowledged.
    actions: watch::Sender<usize>,
    /// Changes when whatever is unanswered will stay so.
    era: watch::Sender<usize>,
    is_over: Cell<bool>,
}

#[derive(Debug, Default)]
struct Tally {
    kills: usize,
    other_blows: usize,
    failed_calls: usize,
    repeated_events: usize,
    games: usize,
    actions: usize,
    by_system: [usize; SYSTEMS.len()],
    on_maps: usize,
    in_fog: usize,
    army_changes: usize,
    unanswered: usize,
    late_answers: usize,
    results: usize,
    grown: usize,
    dispatches: usize,
    packs_counted: usize,
    secrets: usize,
}

impl Season {
    async fn run(self, database: Database, tally: &mut Tally) {
        let discord = Discord::start().await;
        let guild = discord.guild();
        let mut bot = Bot::new(&discord, &database).env("GALLOPER_EDIT_REST", "1");
        if let Some(program) = env::var_os("GALLOPER_TEST_BINARY") {
            bot = bot.program(program, &[]);
        }
        bot.start().await;
        discord.fail_at_random(Route::DELIVERY, 0.04, self.seed);
        discord.fail_at_random(&[Route::Callback, Route::Webhook], 0.03, !self.seed);

        let arena = Arena {
            discord: &discord,
            guild,
            actions: watch::Sender::new(0),
            era: watch::Sender::new(0),
            is_over: Cell::new(false),
        };
        let table = |place| play::games(&arena, place, self.seed << 16 | place as u64);
        let tables = join_all((0..self.tables).map(table));
        let (games, ()) =
            tokio::join!(tables, blows::deal(&self, &arena, &mut bot, &database, tally));

        discord.heal();
        tally.failed_calls += discord.faults_injected();
        let club = Club { bot, discord, database, guild };
        audit::all(&club, games.into_iter().flatten().collect(), tally).await;

        // How quick an answer is depends on the machine.
        let violations = club.discord.take_violations().into_iter();
        let (late, broken): (Vec<_>, Vec<_>) =
            violations.partition(|it| it.contains("an answer after"));
        tally.late_answers += late.len();
        assert!(broken.is_empty(), "{broken:#?}");
    }
}

fn setting<T: FromStr<Err: Debug>>(name: &str, usual: T) -> T {
    env::var(name).map_or(usual, |value| value.parse().expect(name))
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn short() {
    let blows = vec![(Blow::Kill, 5), (Blow::Stop, 1), (Blow::DropGateway, 2), (Blow::Crash, 1)];
    let season = Season { seed: setting("GALLOPER_TEST_SEED", 1), tables: 6, actions: 240, blows };
    let mut tally = Tally::default();
    season.run(Database::alone().await, &mut tally).await;
    println!("{tally:?}");
    assert!(tally.grown > 0 && tally.packs_counted > 0 && tally.secrets > 0, "{tally:?}");
    assert!(tally.on_maps > 0 && tally.in_fog > 0 && tally.army_changes > 0, "{tally:?}");
}

/// Under `.ci/with-postgres`, the even seeds run on Postgres and the odd ones on SQLite.
#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
#[ignore = "200 kills and 50,000 actions"]
async fn long() {
    let (began, mut tally) = (Instant::now(), Tally::default());
    for seed in (setting("GALLOPER_TEST_SEED", 1)..).take(setting("GALLOPER_TEST_SEASONS", 10)) {
        let database = if seed % 2 == 0 { Database::alone().await } else { Database::sqlite() };
        println!("seed {seed}, on Postgres: {}", database.is_postgres());
        let blows = vec![
            (Blow::Kill, 20),
            (Blow::Stop, 2),
            (Blow::DropGateway, 10),
            (Blow::EndSessions, 1),
            (Blow::Crash, 2),
            (Blow::Freeze, 1),
        ];
        Season { seed, tables: 18, actions: 5000, blows }.run(database, &mut tally).await;
        println!("after {:.0?}: {tally:?}", began.elapsed());
    }
}
