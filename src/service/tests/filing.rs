//! What a battle files comes back at its end, unless the umpire took it back.

use super::{game, started};
use crate::terminal::testing::Club;

/// From the movement phase of the first of these turns, Ann writes one order in each.
async fn write_in(club: &mut Club, turns: std::ops::RangeInclusive<u32>, words: &str) {
    const FINISH: &str = "ann> /orders finish\nbob> /orders finish";
    for turn in turns {
        let write = format!("ann> /orders write to:A Company text:{words} {turn}");
        club.play(&[FINISH, &write, FINISH].join("\n")).await;
    }
}

#[tokio::test]
async fn the_end_opens_every_order_that_stands_in_the_story_once_and_in_order() {
    let mut club = started("orders", "live").await;
    club.play("ann> /orders finish\nbob> /orders finish").await;
    write_in(&mut club, 1..=16, "Hill").await;
    club.play("ann> /umpire rewind to:Start of turn 3\nann> [Rewind]").await;
    write_in(&mut club, 3..=18, "Wood").await;
    assert!(!game(&club).await.save().unwrap().contains("Hill 1"), "nothing was filed");
    assert!(!club.all_seen_by("bob").contains("Hill 1"));
    for command in ["log", "export"] {
        let seen = club.say(&format!("bob> /game {command}")).await;
        assert!(!format!("{:?}", seen.sights).contains("Hill 1"), "{command}");
    }

    club.play("ann> /game end\nann> [End the game]").await;
    let seen = club.all_seen_by("carol");
    let quoted = seen.split('“').filter_map(|rest| Some(rest.split_once('”')?.0));
    let opened: Vec<&str> =
        quoted.filter(|it| it.starts_with("Hill") || it.starts_with("Wood")).collect();
    let written = (1..=18).map(|turn| format!("{} {turn}", if turn < 3 { "Hill" } else { "Wood" }));
    assert_eq!(opened, Vec::from_iter(written));
}
