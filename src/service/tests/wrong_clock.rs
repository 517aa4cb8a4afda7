//! A host's clock that leaps ahead, and is put right.

use std::time::Duration;

use super::{game, started};
use crate::config::Config;
use crate::service::{Service, World};
use crate::terminal::testing::Club;

const WEEK_MS: i64 = 7 * 86_400_000;

/// The deadlines are looked at for three seconds by a clock that is this far out.
async fn leap(club: &Club, by_ms: i64) {
    let world = World::scripted(Some(1), club.service.world.now_ms() + by_ms);
    let wrong = Service::new(club.service.store.clone(), Config::default(), world);
    for _ in 0..3 {
        wrong.meet_deadlines().await.unwrap();
        wrong.world.wait(Duration::from_secs(1));
    }
}

#[tokio::test]
async fn a_clock_that_is_wrong_for_a_moment_moves_no_deadline() {
    for by_ms in [WEEK_MS, 3_600_000] {
        let mut club = started("cards", "post").await;
        club.play("wait 10h").await;
        let due = game(&club).await.state().pace.next_event().unwrap();
        leap(&club, by_ms).await;
        club.play("wait 1m").await;
        let delay = game(&club).await.state().pace.next_event().unwrap() - due;
        assert!((0..=120).contains(&delay), "the deadline moved by {delay} s");
        assert!(!club.say("wait 13h 50m").await.printed.contains("Time ran out"));
        assert!(club.say("wait 15m").await.printed.contains("Time ran out"));
    }
}

#[tokio::test]
async fn a_game_that_starts_after_the_leap_keeps_its_own_time() {
    let mut club = Club::open().await;
    club.play("ann> /game new system:cards pace:post\n/game join\nbob> /game join\nwait 1m").await;
    leap(&club, WEEK_MS).await;
    club.play("wait 1m\nann> /game start").await;
    assert!(club.say("wait 24h").await.printed.contains("Time ran out"));
}

#[tokio::test]
async fn a_clock_that_is_behind_for_a_moment_times_nobody_out() {
    let mut club = started("cards", "post").await;
    club.play("wait 10h").await;
    leap(&club, -WEEK_MS).await;
    assert!(!club.say("wait 1s").await.printed.contains("Time ran out"));
    assert!(!club.say("wait 13h 50m").await.printed.contains("Time ran out"));
    assert!(club.say("wait 11h").await.printed.contains("Time ran out"));
}
