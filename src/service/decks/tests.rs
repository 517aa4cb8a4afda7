use crate::render::Row;
use crate::service::Given;
use crate::store::{ChannelId, GuildId};
use crate::terminal::testing::Club;

const FIRST_FORMAT: &str = include_str!("../../../tests/saves/decks-1.json");

/// Deals Ann a card, and finds where that was.
async fn channel(club: &mut Club) -> ChannelId {
    club.play("cards KD\nann> /deck draw private:yes").await;
    let ann = club.person("ann").id;
    club.service.store.read().await.unwrap().decks_of(ann).await.unwrap()[0].0
}

async fn with_save(state: &str) -> Club {
    let mut club = Club::open().await;
    let channel = channel(&mut club).await;
    let state = state.replace("4242", &club.person("ann").id.0.to_string());
    let mut db = club.service.store.write().await.unwrap();
    db.save_decks(channel, &state).await.unwrap();
    db.commit().await.unwrap();
    club
}

#[tokio::test]
async fn decks_of_the_first_format_open_and_play_on() {
    let script = "ann> /hand
        = only ann sees Guard, Hussars
        ann> /deck play Guard
        = everyone sees Ann plays Guard · 1 in hand
        bob> /deck draw count:2
        = everyone sees Prussian, Tea Break ... reshuffles Bag · 5 left";
    with_save(FIRST_FORMAT).await.play(script).await;
}

#[tokio::test]
async fn decks_of_a_later_format_are_left_alone() {
    let mut club = with_save(r#"{"format": 3, "tables": []}"#).await;
    club.play("ann> /deck draw\n= refused newer Galloper\nann> /deck new\n= refused newer").await;
}

async fn busy_club() -> (Club, GuildId) {
    let mut club = Club::open().await;
    let channel = channel(&mut club).await;
    let script = "cards QS
        bob> /deck draw private:yes
        ann> /dice save name:musketry dice:3d6
        ann> manager on
        ann> /dice save name:weather dice:d8 for:server
        dice 617
        ann> /roll d1000 show:me
        ann> /game new system:cards
        ann> /umpire appoint @carol
        dice 858
        ann> /roll d1000 show:blind";
    club.play(script).await;
    let game = club.service.store.read().await.unwrap().open_game(channel).await.unwrap();
    (club, game.unwrap().guild)
}

#[tokio::test]
async fn an_export_holds_only_what_its_reader_may_see() {
    let (mut club, _) = busy_club().await;
    let ann = club.person("ann").id;
    let mut db = club.service.store.read().await.unwrap();
    let hers = db.export_dice_of_user(ann).await.unwrap().to_string();
    let found = |export: &str| {
        ["musketry", "weather", "[617]", "[858]", "K♦", "Q♠"].map(|words| export.contains(words))
    };
    assert_eq!(found(&hers), [true, false, true, false, true, false], "{hers}");
}

#[tokio::test]
async fn erasing_a_user_loses_no_card_and_erasing_a_server_leaves_nothing() {
    let (mut club, guild) = busy_club().await;
    let ann = club.person("ann").id;
    let mut db = club.service.store.write().await.unwrap();
    let items = db.erase_dice_of_user(ann).await.unwrap();
    let left = db.export_dice_of_user(ann).await.unwrap();
    assert!(left.as_object().unwrap().values().all(|it| *it == serde_json::json!([])), "{left}");
    let stored = db.dump().await.unwrap();
    let decks: Vec<&str> = stored.lines().filter(|row| row.starts_with("decks ")).collect();
    assert!(!decks.is_empty() && decks.iter().all(|row| !row.contains("Ann")));
    club.service.commit(db, items).await.unwrap();
    club.service.forget_rolls_of(ann);
    let script = "bob> /deck status
        = bob sees 50 of 52 left ... Bob 1 ... face down: 1
        ann> suggest /roll dice:
        = ann sees weather
        = ann does not see d1000";
    club.play(script).await;

    let mut db = club.service.store.write().await.unwrap();
    db.erase_guild(guild).await.unwrap();
    db.commit().await.unwrap();
    club.play("bob> /deck status\n= refused no deck\nbob> /roll weather\n= refused cannot read")
        .await;
}

#[tokio::test]
async fn a_draw_appears_once_to_the_drawer() {
    let mut club = Club::open().await;
    club.play("ann> /deck new cards:9x Lancers").await;
    let ann = club.person("ann");
    for (line, messages) in [("/deck draw", 2), ("[Draw next]", 1)] {
        let seen = club.say(line).await;
        assert_eq!((seen.by(&ann).matches("Lancers").count(), seen.sights.len()), (1, messages));
    }
}

#[tokio::test]
async fn a_question_about_one_list_cannot_answer_for_the_next() {
    let mut club = Club::open().await;
    club.play("ann> /deck new cards:4 Feint, 2 Lull").await;
    let Some(Row::Buttons(first)) = club.rows().pop() else { panic!("nothing was asked") };
    club.play("ann> /deck new cards:1 Corps, 95 Rifles").await;
    let (seen, _) = club.tap("ann", first[0].id.clone(), Given::Nothing).await;
    assert!(seen.refusal().is_some_and(|refusal| refusal.contains("moved on")));
}

#[tokio::test]
async fn what_a_user_listed_or_left_unfinished_is_exported_and_deleted() {
    let mut club = Club::open().await;
    club.play("ann> /deck new cards:Ambush, Lull\nbob> /deck new cards:4 Feint, 2 Rout").await;
    for (name, own, other) in [("ann", "Ambush", "Feint"), ("bob", "Feint", "Ambush")] {
        let export = club.say(&format!("{name}> /me data:export")).await.file(".json").text.clone();
        assert!(export.contains(own) && !export.contains(other), "{export}");
        club.play("/me data:delete\n[Delete my data]").await;
        let stored = club.service.store.read().await.unwrap().dump().await.unwrap();
        assert!(!stored.contains(&club.person(name).id.0.to_string()), "{stored}");
    }
}
