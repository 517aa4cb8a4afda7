//! Deadlines, on a clock that only the test moves.

use super::tapper::Tapper;
use super::{game, started, systems};
use crate::engine::Player;
use crate::terminal::testing::{Club, Seen};

const ANN: Player = Player(0);
const BOB: Player = Player(1);

/// Reminders, and announcements that time ran out.
fn counted(seen: &Seen) -> (usize, usize) {
    let saying = |words| seen.sights.iter().filter(|it| it.posted.words().contains(words)).count();
    (saying("A reminder"), saying("Time ran out"))
}

async fn turn(club: &Club) -> u32 {
    game(club).await.battle().unwrap().turn()
}

#[tokio::test]
async fn every_system_runs_three_turns_with_one_player_silent() {
    for system in systems() {
        let mut club = started(system, "post").await;
        club.play("ann> /umpire deadline skip-absent:no").await;
        let mut ann = Tapper::player("ann", 7);
        let (last, mut missed) = (turn(&club).await + 3, 0);
        while turn(&club).await < last {
            ann.look(&mut club).await;
            for taps in 0.. {
                if !game(&club).await.state().pace.awaits(ANN) {
                    break;
                }
                assert!(taps < 2000, "{system}: Ann cannot finish");
                ann.tap(&mut club).await;
            }
            assert!(game(&club).await.state().pace.awaits(BOB), "{system}: nobody is awaited");
            let trouble = ["restart", "outage 7d", "wait 0s"][missed.min(2)];
            for (line, expected) in [
                ("wait 17h 59m", (0, 0)),
                (trouble, (0, 0)),
                ("wait 1m", (1, 0)),
                (trouble, (0, 0)),
                ("wait 5h 59m", (0, 0)),
                ("wait 1m", (0, 1)),
                (trouble, (0, 0)),
            ] {
                let seen = club.say(line).await;
                assert_eq!(counted(&seen), expected, "{system}, {line}:\n{}", seen.printed);
            }
            missed += 1;
            assert!(missed < 60, "{system} does not get on");
        }
        println!("{system}: {missed} deadlines missed in three turns");
        assert!(missed >= 2, "{system} never met its outage");
    }
}

#[tokio::test]
async fn a_silent_player_costs_every_system_two_deadlines_and_no_more() {
    for system in systems() {
        let mut club = started(system, "post").await;
        let (mut ann, mut missed) = (Tapper::survivor("ann", 7), 0);
        let last = turn(&club).await + 5;
        ann.look(&mut club).await;
        for taps in 0.. {
            let game = game(&club).await;
            if turn(&club).await >= last || game.awaited().is_empty() {
                break;
            }
            assert!(taps < 3000 && game.state().pace.paused.is_none(), "{system} does not get on");
            if game.state().pace.awaits(ANN) {
                ann.tap(&mut club).await;
            } else {
                missed += counted(&club.say("wait 24h").await).1;
                ann.look(&mut club).await;
            }
        }
        assert_eq!(missed, 2, "{system}");
    }
}

#[tokio::test]
async fn every_system_pauses_once_everyone_has_timed_out_twice() {
    for system in systems() {
        let mut club = started(system, "post").await;
        club.play("ann> /umpire deadline time:4m\nwait 3h\n= board shows Paused").await;
        assert_eq!(counted(&club.say("wait 1h").await), (0, 0), "{system}");
        let game = game(&club).await;
        let missed = [ANN, BOB].map(|player| game.people().person(player).missed);
        assert_eq!(missed.into_iter().min(), Some(2), "{system}");
    }
}

#[tokio::test]
async fn a_turn_of_thousands_of_defaults_is_played_to_its_end() {
    let gang = |name: &str, size| {
        let men = (1..=size).map(|number| format!("\n- {name} {number}, revolver"));
        format!("{name}s{}", String::from_iter(men))
    };
    let cards = ["A1"; 29].join(", ") + ", B1";
    let decks = ["Contact", "Fire", "Move", "Load", "Delay"].map(|word| format!("{word}: {cards}"));
    let mut club = Club::open().await;
    club.play(&format!(
        "ann> /game new system:skirmish pace:post
         ann> /game roster text:\"\"\"{}\n{}\"\"\"
         ann> /game option name:decks text:\"\"\"{}\"\"\"
         ann> /game option name:reveal value:on-acting
         ann> /game join
         bob> /game join
         ann> /game start
         wait 24h
         = nobody sees no default could be played",
        gang("Lawman", 39),
        gang("Rustler", 1),
        decks.join("\n")
    ))
    .await;
    assert_eq!(turn(&club).await, 2);
}
