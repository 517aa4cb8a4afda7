//! Exports, campaigns and a user's own data, as Discord delivers them.

use std::time::Duration;

use serde_json::Value;

use crate::standin::{Fault, Message, Route};
use crate::table::Club;

fn json_of(message: &Message) -> Value {
    let file = message.files.iter().find(|file| file.name.ends_with(".json"));
    serde_json::from_slice(&file.expect("a JSON file").bytes).expect("it is JSON")
}

#[tokio::test]
async fn a_game_is_exported_recorded_in_its_campaign_and_forgotten() {
    let club = Club::open().await;
    let [agnes, bertil] = club.people();
    let mut table = club.seat("cards", &[agnes.clone(), bertil.clone()]).await;
    club.play_to_turn(&mut table, 2).await;
    agnes.slash("/campaign new name:Spain").await;

    let running = bertil.slash("/game export").await;
    assert!(running.is_private() && running.files.len() == 2, "{running:?}");
    assert_eq!(json_of(&running)["seed"], Value::Null);

    let asked = agnes.slash("/game end").await;
    agnes.tap(&asked, "End the game").await;
    let ended = bertil.slash("/game export").await;
    assert_eq!(json_of(&ended)["seed"].as_str().map(str::len), Some(64));

    let news = agnes.sees("the campaign's news", |it| it.offers("Record the result")).await;
    let asked = agnes.tap(&news, "Record the result").await;
    agnes.tap(&asked, "French").await;
    bertil.reads("won by French").await;

    let data = bertil.slash("/me data:export").await;
    assert!(data.is_private() && json_of(&data)["games"][0]["system"] == "cards", "{data:?}");
    let asked = bertil.slash("/me data:delete").await;
    bertil.tap(&asked, "Delete my data").await;
    assert!(agnes.slash("/campaign standings").await.says("A former player"));
}

#[tokio::test]
async fn a_users_exports_take_turns_and_hold_up_nobody_elses() {
    let club = Club::open().await;
    let people = club.people::<2>();
    club.seat("cards", &people).await;
    // Her first export keeps its turn for as long as Discord is taking its answer.
    club.discord.fail_next(Route::Callback, &[Fault::SlowAfter(Duration::from_secs(600))]);
    people[0].slash("/game export").await;
    let second = people[0].slash("/me data:export");
    assert_eq!(people[1].slash("/game export").await.files.len(), 2);
    assert!(second.first_response().await.says("Still trying"));
    assert_eq!(second.await.files.len(), 1);
}
