//! Games on a map, by taps alone.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};

use crate::player::Player;
use crate::standin::{Button, Message};
use crate::table::{Club, is_board};

fn buttons_of(screen: &Message, verb: &str) -> Vec<Button> {
    let is_for = |id: &String| id.starts_with(&format!("skirmish:{verb}:"));
    let is_answer = |it: &Button| {
        !["Back", "Weapon", "Ends", "Half"].iter().any(|word| it.label.contains(word))
    };
    screen
        .buttons()
        .into_iter()
        .filter(|it| it.custom_id.as_ref().is_some_and(is_for) && is_answer(it))
        .collect()
}

/// Goes through a verb's dialogue from the panel, and counts the taps.
async fn carry_out(player: &mut Player, verb: &str) -> usize {
    for taps in 1.. {
        let buttons = buttons_of(&player.screen, verb);
        let is_liked = |it: &&Button| {
            ["Delay", "Toward", "Up to", "· 0/"].iter().any(|word| it.label.contains(word))
        };
        let button = buttons.iter().find(is_liked).unwrap_or(&buttons[0]);
        let answer = player.user.press(&player.screen, button).await;
        assert!(!answer.says("moved on") && !answer.says("Not done"), "{answer:?}");
        player.take(answer);
        if player.is_at_panel() {
            return taps;
        }
    }
    unreachable!()
}

/// Every man has Delay, on which he shoots if he can, and otherwise reloads or closes in.
fn next_verb(screen: &Message) -> Option<&'static str> {
    let is_offered = |verb: &&str| !buttons_of(screen, verb).is_empty();
    let wordless = screen.says("Which word for") && !screen.says("Seal when you are ready");
    let wanted = [
        ("word", wordless),
        ("seal", true),
        ("fire", true),
        ("load", screen.says("(0/")),
        ("move", true),
        ("pass", true),
    ];
    wanted.into_iter().filter(|it| it.1).map(|it| it.0).find(is_offered)
}

#[tokio::test]
async fn two_fight_to_the_end_on_the_sample_street_through_a_kill() {
    let mut club = Club::open().await;
    let users = club.people::<2>();
    let mut table = club.seat("skirmish map:sample", &users).await;
    let (mut moves, mut shots) = (Vec::new(), Vec::new());
    for round in 0.. {
        assert!(round < 1000, "no end: {:?}", table.screens());
        let player = &mut table.players[round % 2];
        player.look().await;
        if player.screen.says("Victory for") {
            break;
        }
        let Some(verb) = next_verb(&player.screen).filter(|_| player.is_awaited()) else {
            continue;
        };
        let taps = carry_out(player, verb).await;
        moves.extend((verb == "move").then_some(taps));
        shots.extend((verb == "fire").then_some(taps));
        if verb == "fire" && shots.len() == 1 {
            club.bot.restart().await;
        }
    }
    assert!(matches!(moves.iter().max(), Some(..=3)), "{moves:?}");
    assert!(matches!(shots.iter().max(), Some(..=2)), "{shots:?}");
    for user in &users {
        let seen = user.everything_seen();
        assert!(!seen.contains("in cover?") && !seen.contains("within") && !seen.contains("vouch"));
    }
    let has_map = |it: &Message| is_board(it) && it.says("Victory") && !it.files.is_empty();
    let board = users[0].sees("the last board", has_map).await;
    assert!(board.files[0].alt.as_ref().is_some_and(|alt| alt.contains("fallen at")), "{board:?}");
    club.audit(&table).await;
}

#[tokio::test]
async fn a_picture_becomes_the_map_and_outlives_its_game() {
    let mut club = Club::open().await;
    let [agnes] = club.people();
    let mut red = Cursor::new(Vec::new());
    RgbImage::from_pixel(600, 400, Rgb([200, 0, 0])).write_to(&mut red, ImageFormat::Png).unwrap();
    let red = red.into_inner();
    agnes.slash("/game new system:free").await;
    agnes.upload("cut.png", &red[..red.len() / 2]);
    assert!(agnes.slash("/map new file:cut.png width:72in").await.says("picture"));
    agnes.upload("table.png", red);
    assert!(agnes.slash("/map new file:table.png").await.says("needs a width"));
    assert!(agnes.slash("/map new file:table.png width:72in").await.says("72 x 48 in"));

    for line in ["/game join side:Union", "/game join side:Confederate", "/game start"] {
        agnes.slash(line).await;
    }
    let ending = agnes.slash("/game end").await;
    agnes.tap(ending.message.as_ref().unwrap(), "End the game").await;
    agnes.slash("/game again name:Rematch").await;
    club.delivered().await;
    let kept = club.database.texts("SELECT key FROM pictures").await;
    assert_eq!(kept.len(), 2, "each game has its own copy");

    club.bot.restart().await;
    agnes.slash("/map show around:F4 zoom:2").await;
    let shown = agnes.sees("the map", |it| it.offers("Zoom out") && !it.files.is_empty()).await;
    let pixels = image::load_from_memory(&shown.files[0].bytes).unwrap().to_rgb8();
    let is_red = |pixel: &&Rgb<u8>| pixel[0] > 150 && pixel[1] < 110;
    assert!(pixels.pixels().filter(is_red).count() * 2 > pixels.pixels().len());
}
