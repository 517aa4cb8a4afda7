//! Times the odds of large rolls, from the typed text to the finished distribution.
//! Run it with `cargo bench --bench odds`.

// The library exports only `main`, so its pure modules are compiled in here, and most go unused.
#![allow(dead_code, unused_imports, unused_macros)]

#[path = "../src/dice/mod.rs"]
mod dice;

#[path = "../src/engine"]
mod engine {
    mod card;
    pub mod picture;
    mod refusal;
    mod seat;
    pub mod text;
    pub mod words;

    pub(crate) use {picture::Picture, refusal::*, seat::*, text::*};
}

use std::hint::black_box;
use std::time::{Duration, Instant};

const ROLLS: [&str; 13] = [
    "2d6",
    "150d6",
    "40d20",
    "30d10kh12",
    "200d6 hit 3+ wound 4+ save 5+",
    "20d6!kh5",
    "10000d6",
    "10000d6 hit 3+ wound 4+ save 5+",
    // Each of these uses up the budget in a different way.
    "10000d100",
    "1000d20kh500",
    "(100d100)d6",
    "d1000ie2",
    "d1000*d1000*d1000",
];

const TIME_FOR_EACH: Duration = Duration::from_secs(1);
const FEWEST_RUNS: usize = 5;

fn main() -> Result<(), engine::Refusal> {
    println!("{:<34} {:>10} {:>10} {:>6}", "roll", "outcomes", "median ms", "runs");
    for typed in ROLLS {
        let (began, mut times, mut outcomes) = (Instant::now(), Vec::new(), None);
        while times.len() < FEWEST_RUNS || began.elapsed() < TIME_FOR_EACH {
            let run = Instant::now();
            let notation: dice::Notation = black_box(typed).parse()?;
            outcomes = black_box(notation.odds()).ok().map(|odds| odds[0].outcomes.len());
            times.push(run.elapsed());
        }
        times.sort();
        let median = times[times.len() / 2].as_secs_f64() * 1e3;
        let outcomes = outcomes.map_or("refused".to_owned(), |outcomes| outcomes.to_string());
        println!("{typed:<34} {outcomes:>10} {median:>10.3} {:>6}", times.len());
    }
    Ok(())
}
