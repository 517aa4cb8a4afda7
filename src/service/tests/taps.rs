//! Any run of taps, on new buttons or old, is answered within Discord's limits and breaks nothing.

use std::collections::BTreeSet;

use super::tapper::Tapper;
use super::{started, systems};
use crate::store::GameId;

#[tokio::test]
async fn no_run_of_taps_breaks_a_game() {
    let mut verbs = BTreeSet::new();
    for (system, seed) in systems().zip((0..).step_by(10)) {
        let mut club = started(system, "post").await;
        let mut crowd: Vec<Tapper> = ["ann", "bob", "cat"]
            .into_iter()
            .zip(seed..)
            .map(|(n, s)| Tapper::meddler(n, s))
            .collect();
        for round in 0..40 {
            let tapper = &mut crowd[[0, 1, 0, 1, 2][round % 5]];
            tapper.forgetful = 10;
            // The umpire's tools lie too deep for chance alone to find each of them.
            let opening = match round {
                0 | 7 => "/umpire set",
                2 | 10 => "/umpire skip",
                5 | 12 => "/umpire rewind",
                20.. if round % 3 == 0 => "/umpire tools",
                _ => "/hand",
            };
            let seen = club.say(&format!("{}> {opening}", tapper.name)).await;
            tapper.note(&mut club, seen);
            for _ in 0..10 {
                tapper.tap(&mut club).await;
            }
        }
        let log = club.service.store.read().await.unwrap().entries(GameId(1), 0).await.unwrap();
        verbs.extend(log.into_iter().map(|entry| entry.verb));
    }
    for verb in ["umpire skip", "umpire set", "umpire rewind", "game undo", "game leave"] {
        assert!(verbs.contains(verb), "nobody reached {verb}: {verbs:?}");
    }
}
