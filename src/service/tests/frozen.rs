//! What a release stored opens whole in every later one, and its buttons go on working.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::tapper::Tapper;
use super::{game, started, systems};
use crate::campaign::Campaign;
use crate::game::{Entry, Game};
use crate::render::Row;
use crate::service::Given;
use crate::store::GameId;
use crate::terminal::testing::Club;

/// A game in progress, with a button of Ann's or Bob's panel as it stood then.
#[derive(Serialize, Deserialize)]
struct Frozen {
    state: Value,
    log: Vec<Value>,
    campaign: Value,
    button: (String, String),
}

fn path(system: &str) -> String {
    format!("tests/saves/{system}-1.json")
}

/// Whether everything in `old` is in `new` too. A later release may add fields.
fn survives(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| survives(old, new)))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| survives(old, new))
        }
        _ => old == new,
    }
}

fn reads_back<T: Serialize + serde::de::DeserializeOwned>(old: &Value) -> bool {
    survives(old, &serde_json::to_value(serde_json::from_value::<T>(old.clone()).unwrap()).unwrap())
}

async fn play(club: &mut Club, rounds: u64) {
    for round in 0..rounds {
        let mut tapper = Tapper::player(["ann", "bob"][round as usize % 2], round);
        for _ in 0..8 {
            tapper.tap(club).await;
        }
    }
}

#[tokio::test]
async fn a_frozen_game_of_each_system_opens_whole_and_plays_on() {
    for system in systems().filter(|&system| system != "chits") {
        let frozen: Frozen = serde_json::from_slice(&std::fs::read(path(system)).unwrap()).unwrap();
        let opened = Game::load(&frozen.state.to_string()).unwrap();
        let battle = serde_json::from_str(opened.battle().unwrap().save().unwrap().get()).unwrap();
        assert!(survives(&frozen.state["battle"], &battle), "{system}");
        assert!(survives(&frozen.state, &opened.save().unwrap().parse().unwrap()), "{system}");
        assert!(frozen.log.iter().all(reads_back::<Entry>), "{system}");
        assert!(reads_back::<Campaign>(&frozen.campaign), "{system}");

        let mut club = started(system, "post").await;
        let mut db = club.service.store.write().await.unwrap();
        db.save_game(GameId(1), &frozen.state.to_string(), None).await.unwrap();
        db.commit().await.unwrap();
        let (seen, _) = club.tap(&frozen.button.0, frozen.button.1, Given::Nothing).await;
        assert_eq!(seen.refusal(), None, "{system}");
        play(&mut club, 4).await;
        club.play("wait 5d").await;
        let turn = |game: &Game| game.battle().unwrap().turn();
        assert!(turn(&game(&club).await) > turn(&opened), "{system}");
    }
}

/// Run it when the format's version goes up. It never overwrites a save.
#[tokio::test]
#[ignore = "writes into tests/saves"]
async fn freeze_a_game_of_each_system() {
    let missing = |system: &&str| *system != "chits" && !std::fs::exists(path(system)).unwrap();
    for system in systems().filter(missing) {
        let mut club = started(system, "post").await;
        club.play("ann> /campaign new name:Frozen").await;
        play(&mut club, 10).await;
        club.play("wait 25h").await;
        play(&mut club, 6).await;

        let now = game(&club).await;
        let name = if now.state().pace.awaits(crate::engine::Player(0)) { "ann" } else { "bob" };
        let panel = club.say(&format!("{name}> /hand")).await.sights.remove(0).posted.message;
        let button = panel.rows.into_iter().find_map(|row| match row {
            Row::Buttons(buttons) => buttons.into_iter().find(|it| it.id.starts_with(system)),
            _ => None,
        });
        let mut db = club.service.store.read().await.unwrap();
        let guild = db.game(GameId(1)).await.unwrap().unwrap().guild;
        let mut campaign = db.campaigns(guild).await.unwrap().remove(0).campaign;
        campaign.armies = now.state().setup.roster.armies();
        let log = db.entries(GameId(1), 0).await.unwrap();
        let frozen = Frozen {
            state: now.save().unwrap().parse().unwrap(),
            log: log.iter().map(|entry| serde_json::to_value(entry).unwrap()).collect(),
            campaign: serde_json::to_value(campaign).unwrap(),
            button: (name.to_owned(), button.unwrap().id),
        };
        std::fs::write(path(system), serde_json::to_string(&frozen).unwrap() + "\n").unwrap();
    }
}
