//! Drives the release binary through the stand-in for Discord, beside two baselines.
//!
//! `.ci/with-postgres cargo bench --bench bot [-- WORD...]`, where a word is a measure or an engine.
//! Without Postgres it measures SQLite alone. docs/performance.md has the method.

#![allow(dead_code, unused_imports, reason = "the tests' harness has more than is needed here")]

#[path = "../../tests/e2e/player.rs"]
mod player;
#[path = "../../tests/standin/mod.rs"]
mod standin;
#[path = "../../tests/e2e/table.rs"]
mod table;

mod baselines;
mod calls;
mod harness;
mod heavy;
mod maps;
mod measures;

use anyhow::{Result, ensure};
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use tokio::runtime::{Builder, Runtime};

use self::harness::Engine;

/// The baselines use the same allocator as Galloper.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// With this argument the benchmark's own program is the baselines' bot.
const AS_BASELINES: &str = "--as-baselines";

type Measure = fn(Engine) -> LocalBoxFuture<'static, Vec<String>>;

const MEASURES: [(&str, Measure); 11] = [
    ("roll", |engine| measures::roll(engine).boxed_local()),
    ("action", |engine| measures::action(engine).boxed_local()),
    ("other-build", |engine| measures::other_build(engine).boxed_local()),
    ("throughput", |engine| measures::throughput(engine).boxed_local()),
    ("calls", |engine| calls::calls(engine).boxed_local()),
    ("long-game", |engine| measures::long_game(engine).boxed_local()),
    ("many-games", |engine| measures::many_games(engine).boxed_local()),
    ("memory", |engine| measures::memory(engine).boxed_local()),
    ("map", |engine| maps::moves(engine).boxed_local()),
    ("large-picture", |engine| maps::large_picture(engine).boxed_local()),
    ("heavy", |engine| heavy::heavy(engine).boxed_local()),
];
const ENGINES: [(&str, Engine); 2] = [("sqlite", Engine::SQLite), ("postgres", Engine::Postgres)];

fn main() -> Result<()> {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    if words == [AS_BASELINES] {
        return Runtime::new()?.block_on(baselines::run());
    }
    words.retain(|word| word != "--bench");
    let known = [&MEASURES.map(|it| it.0)[..], &ENGINES.map(|it| it.0)].concat();
    ensure!(
        words.iter().all(|word| known.contains(&&**word)),
        "the words are {}",
        known.join(", ")
    );
    let has_postgres = std::env::var_os("GALLOPER_TEST_POSTGRES").is_some();
    ensure!(has_postgres || !words.contains(&"postgres".into()), "run it under .ci/with-postgres");

    // One thread, so that the stand-in leaves the bot the other cores.
    let runtime = Builder::new_current_thread().enable_all().build()?;
    for (name, measure) in chosen(&MEASURES, &words) {
        let load = std::fs::read_to_string("/proc/loadavg")?;
        println!("{name} (load {})", load.split(' ').next().unwrap_or_default());
        for (_, engine) in chosen(&ENGINES, &words) {
            if engine == Engine::SQLite || has_postgres {
                let lines = runtime.block_on(measure(engine));
                lines.iter().for_each(|line| println!("  {engine:?}: {line}"));
            }
        }
    }
    Ok(())
}

/// Those that are named, or all if none is.
fn chosen<T: Copy>(all: &[(&'static str, T)], words: &[String]) -> Vec<(&'static str, T)> {
    let named = all.iter().filter(|(name, _)| words.iter().any(|word| word == name));
    Some(named.copied().collect::<Vec<_>>()).filter(|it| !it.is_empty()).unwrap_or(all.to_vec())
}
