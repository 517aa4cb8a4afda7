//! What a release stored opens whole in every later one, and its buttons go on working.

use std::collections::BTreeSet;

use serde_json::Value;

use super::freezing::{FrozenTap, Release, awaited_player, facts, game, log_length};
use super::tapper::Tapper;
use crate::game::Game;
use crate::service::dialogue::ButtonId;
use crate::store::GameId;
use crate::terminal::testing::{Club, Seen};

/// The format versions that have been released.
const RELEASED: [u32; 2] = [1, 2];

async fn thaw(format: u32) -> (Release, Club) {
    let read = |name| std::fs::read_to_string(format!("tests/frozen/format-{format}/{name}"));
    let release: Release = serde_json::from_str(&read("club.json").unwrap()).unwrap();
    let database = read("database.sql").unwrap();
    let mut club = Club::thaw(&database, release.migration, release.now_ms).await;
    club.play(&release.cast).await;
    (release, club)
}

async fn tap(club: &mut Club, FrozenTap { who, channel, id, given }: FrozenTap) -> Seen {
    club.say(&format!("in #{channel}")).await;
    let (seen, _) = club.tap(&who, id.clone(), given).await;
    assert_eq!(seen.refusal(), None, "{id}");
    seen
}

/// Every name, card, state and text, wherever a format keeps it.
fn strings(value: &Value) -> BTreeSet<String> {
    match value {
        Value::String(string) => [string.clone()].into(),
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => BTreeSet::new(),
    }
}

fn assert_opens_whole(saved: &str) {
    let again = Game::load(saved).unwrap().save().unwrap();
    let [old, new] = [saved, &again].map(|json| strings(&json.parse().unwrap()));
    assert_eq!(old.difference(&new).collect::<Vec<_>>(), [""; 0]);
}

fn turn(game: &Game) -> u32 {
    game.battle().unwrap().turn()
}

#[tokio::test]
async fn each_game_opens_whole_and_plays_on_from_an_old_button() {
    for format in RELEASED {
        let (release, mut club) = thaw(format).await;
        for frozen in release.games {
            let (id, system) = (frozen.id, &frozen.system);
            let row = club.service.store.read().await.unwrap().game(GameId(id)).await;
            assert_opens_whole(&row.unwrap().unwrap().state);
            let (opened, length) = (game(&club, id).await, log_length(&club, id).await);
            let known = facts(&opened);
            assert_eq!(frozen.facts.iter().find(|fact| !known.contains(fact)), None, "{system}");

            tap(&mut club, frozen.acts).await;
            assert_eq!(log_length(&club, id).await, length + 1, "{system}");
            for round in 0.. {
                let now = game(&club, id).await;
                if turn(&now) > turn(&opened) {
                    break;
                }
                assert!(round < 60, "{system} is stuck");
                let mut tapper = Tapper::survivor(awaited_player(&now), round);
                for _ in 0..4 {
                    tapper.tap(&mut club).await;
                }
                club.say(&format!("ann> /umpire skip player:{}", tapper.name)).await;
            }
            club.play("ann> /game end\n[End the game]\n/game export\n= everyone sees Turn 1").await;
        }
    }
}

#[tokio::test]
async fn each_game_undoes_and_rewinds_to_what_its_release_saved() {
    for format in RELEASED {
        let (release, mut club) = thaw(format).await;
        for frozen in release.games {
            club.say(&format!("in #{}", frozen.system)).await;
            if let Some(undoer) = frozen.undoer {
                club.play(&format!("{undoer}> /game undo\n= everyone sees takes back")).await;
            }
            for (to, turn_then) in
                [("3 back", None), ("Start of turn 2", Some(2)), ("Start of turn 1", Some(1))]
            {
                club.play(&format!(
                    "ann> /umpire rewind to:{to}\n[Rewind]\n= everyone sees rewinds"
                ))
                .await;
                let now = turn(&game(&club, frozen.id).await);
                assert_eq!(now, turn_then.unwrap_or(now), "{}", frozen.system);
            }
        }
    }
}

#[tokio::test]
async fn what_waited_arrives_and_the_rest_is_as_it_was() {
    for format in RELEASED {
        let (release, mut club) = thaw(format).await;
        club.deliver().await.unwrap();
        let seen = club.all_seen_by("cat");
        for words in release.undelivered {
            assert_eq!(seen.matches(&words).count(), 1, "{words} in {seen}");
        }
        assert_eq!(
            release
                .controls
                .iter()
                .find(|id| ButtonId::read(id, crate::service::commands::lookup).is_none()),
            None
        );
        for (button, words) in release.buttons {
            let who = club.person(&button.who);
            let seen = tap(&mut club, button).await.by(&who);
            assert!(seen.contains(&words), "{words} in {seen}");
        }
        club.play(
            "in #dice
             bob> /hand
             = bob sees You hold 3 cards
             bob> /roll morale
             = everyone sees 2d6+1
             ann> /roll musketry
             = everyone sees 3d6 4+
             cat> /me
             = cat sees Reminders: off
             bob> /campaign armies
             = bob sees Foy ... skill 12
             bob> /campaign standings
             = bob sees French · 2 points
             ann> /game new system:pips",
        )
        .await;
        club.play(&release.sequel).await;
    }
}

/// Games that the first release left at a later stage of a turn.
#[test]
fn single_saves_of_the_first_release_open_whole() {
    for system in ["cards", "chaos", "pips", "orders", "skirmish"] {
        let saved = std::fs::read_to_string(format!("tests/saves/{system}-1.json")).unwrap();
        assert_opens_whole(&saved.parse::<Value>().unwrap()["state"].to_string());
    }
}
