use crate::engine::random::Draw;
use crate::terminal::testing::Club;

#[tokio::test]
async fn only_a_players_rolls_use_the_games_dice_and_a_failed_one_does_too() {
    let mut club = Club::open().await;
    let script = "ann> /game new system:cards
        ann> /game join
        bob> /game join
        ann> /game start
        carol> /roll d7
        carol> /roll d9 show:me
        ann> /roll d11
        bob> /roll d13 show:me
        ann> /roll 1/(d1-1)
        = refused zero";
    club.play(script).await;
    let mut db = club.service.store.read().await.unwrap();
    let entries = db.entries(crate::store::GameId(1), 0).await.unwrap();
    let draws = entries.iter().filter(|entry| entry.verb == "roll").flat_map(|entry| &entry.draws);
    let sides = draws.map(|draw| if let Draw::Die { sides, .. } = draw { *sides } else { 0 });
    assert_eq!(sides.collect::<Vec<_>>(), [11, 13, 1]);
}

#[tokio::test]
async fn the_first_suggestion_is_what_he_typed_and_a_whole_line_is_understood() {
    let mut club = Club::open().await;
    let script = "ann> /roll 2d6+5
        ann> suggest /roll dice:2d6
        = ann sees Suggestions for dice 2d6 2d6+5
        ann> /dice save name:volley dice:3d8
        ann> /roll volley · 3d8
        = everyone sees rolls 3d8 · volley
        ann> /roll 2d6 total 7+ · pass or fail
        = nobody sees pass or fail";
    club.play(script).await;
}
