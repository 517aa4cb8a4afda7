//! Times a crowded map's picture, and sight among many counters. Run it with `cargo bench --bench map`.

// The library exports only `main`, so its pure modules are compiled in here, and most go unused.
#![allow(dead_code, unused_imports, unused_macros)]

#[path = "../src/deck/mod.rs"]
mod deck;
#[path = "../src/dice/mod.rs"]
mod dice;
#[path = "../src/engine/mod.rs"]
mod engine;
#[allow(clippy::duplicate_mod, reason = "the encoder is private to the pictures")]
#[path = "../src/render/picture/map/file.rs"]
mod file;
#[path = "../src/map/mod.rs"]
mod map;
#[path = "../src/render/mod.rs"]
mod render;

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use resvg::tiny_skia::Pixmap;

use self::map::tests::{Battle, field};
use self::map::{Arm, Counter, Facing, Length, Lookout, Point, Position};

const RUNS: usize = 21;
/// In hundredths of an inch, as are the walls' ends and the counters' places.
const TABLE: [i32; 2] = [14_400, 9600];
const RANGE: Length = Length(2400);

fn main() -> Result<()> {
    picture()?;
    let ((few_ms, few_pairs), (many_ms, many_pairs)) = (sight(100, 500), sight(1000, 5000));
    println!(
        "sight: {many_ms:.2} ms against {few_ms:.2}: {:.0} times, for {:.0} times the pairs in range \
         ({many_pairs} against {few_pairs})",
        many_ms / few_ms,
        many_pairs as f64 / few_pairs as f64
    );
    Ok(())
}

fn median_ms<T>(mut work: impl FnMut() -> T) -> f64 {
    let mut times = [0.0; RUNS].map(|_| {
        let began = Instant::now();
        black_box(work());
        began.elapsed().as_secs_f64() * 1e3
    });
    times.sort_by(f64::total_cmp);
    times[RUNS / 2]
}

/// The terrain is drawn once and kept, as it is in a game.
fn picture() -> Result<()> {
    let mut battle = Battle::on(field(map::sample("pips").context("a sample")?.built_in));
    battle.command("Ney", 0, None, &[4, 4, 5]);
    battle.command("Hill", 1, None, &[3, 5, 5]);
    battle.deploy()?;
    let (view, began) = (battle.view(), Instant::now());
    let picture = view.overview();
    let pixels = Pixmap::decode_png(&render::picture::draw(&picture)?)?;
    let first = began.elapsed();
    let drawn = median_ms(|| render::picture::draw(&picture));
    let encoded = median_ms(|| file::encode(pixels.clone(), file::Format::Png));
    println!(
        "a picture of {} counters: {drawn:.1} ms against {encoded:.1} to encode it: {:.2} times; \
         the first took {first:.0?}",
        view.counters().len(),
        drawn / encoded
    );
    Ok(())
}

/// Two armies are scattered among short walls, and each looks for the other as it does in fog.
/// Gives the time, and the pairs of enemies that are in range.
fn sight(counters: usize, walls: usize) -> (f64, usize) {
    let mut dice = ChaCha8Rng::seed_from_u64(1);
    let mut anywhere = || TABLE.map(|edge| dice.random_range(100..edge - 100));
    let wall = |nth: usize| {
        let [x, y] = anywhere().map(|it| f64::from(it) / 100.0);
        let (across, down) = [(1.0, 0.0), (0.0, 1.0)][nth % 2];
        format!("wall: {x:.2},{y:.2}, {:.2},{:.2}\n", x + across, y + down)
    };
    let walls = String::from_iter((0..walls).map(wall));
    let mut battle = Battle::on(field(&format!("size: 144 x 96 in\n{walls}")));
    for nth in 0..counters {
        let (id, [x, y]) = (battle.enlist("Scout", nth % 2, Arm::Foot, None), anywhere());
        let position = Position { at: Point(x, y), facing: Facing::NORTH, trail: Vec::new() };
        battle.positions.counters.insert(id, position);
    }
    let map = &battle.view();
    let of_side = |side| map.counters().iter().filter(move |it| it.profile.side.0 == side);
    let places = |side| Vec::from_iter(of_side(side).map(|it| it.at));
    let seen_by = |side| {
        let lookout = Lookout::new(map, &places(side), RANGE, Length(0));
        of_side(1 - side).filter(|it| lookout.sees(it.at)).count()
    };
    let near = |one: &Counter| of_side(1).filter(|it| it.at.distance(one.at) <= RANGE).count();
    (median_ms(|| [0, 1].map(seen_by)), of_side(0).map(near).sum())
}
