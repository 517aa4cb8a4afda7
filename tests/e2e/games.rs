//! Whole turns of each system, by taps alone, through a kill.

use std::time::Duration;

use crate::standin::{Audience, Fault, Message, Route, TOKEN, User, permission};
use crate::table::{Club, Table, cards_in, is_board};

/// A panel that the courier keeps up, and not an answer or a dispatch.
fn is_hand(dm: &Message) -> bool {
    dm.interaction.is_none() && (dm.says("It is not your turn") || !dm.menus().is_empty())
}

/// Kills the bot once it is so. The players go on from the buttons that they had.
async fn three_turns<const N: usize>(system: &str, moment: &str, is_it: impl Fn(&Table) -> bool) {
    let mut club = Club::open().await;
    let mut table = club.seat(system, &club.people::<N>()).await;
    table.play_until(moment, is_it).await;
    club.bot.restart().await;
    club.play_to_turn(&mut table, 4).await;
    club.audit(&table).await;
}

fn offers(label: &'static str) -> impl Fn(&Table) -> bool {
    move |table| table.players.iter().any(|it| it.is_awaited() && it.screen.offers(label))
}

#[tokio::test]
async fn two_play_command_cards() {
    three_turns::<2>("cards", "a command phase", offers("Finish")).await;
}

#[tokio::test]
async fn two_play_kings_of_chaos() {
    three_turns::<2>("chaos", "a reply", offers("Pass")).await;
}

#[tokio::test]
async fn six_play_kings_of_chaos() {
    three_turns::<6>("chaos", "a reply", offers("Pass")).await;
}

#[tokio::test]
async fn two_play_command_pips() {
    three_turns::<2>("pips", "a roll", offers("Roll")).await;
}

#[tokio::test]
async fn six_play_command_pips() {
    three_turns::<6>("pips", "a roll", offers("Roll")).await;
}

#[tokio::test]
async fn a_button_from_before_a_kill_still_acts() {
    let mut club = Club::open().await;
    let mut table = club.seat("cards", &club.people::<2>()).await;
    club.bot.restart().await;
    table.players[0].tap("Check initiative", &[]).await;
    assert_eq!(club.log(table.channel).await.last().unwrap()["verb"], "cards check");
    assert!(table.players[0].user.slash("/roll dice:d6").await.says("in its log"));
}

#[tokio::test]
async fn each_hand_reaches_its_owner_alone_as_a_picture_and_as_text() {
    let club = Club::with(|bot| bot.env("RUST_LOG", "trace")).await;
    let [agnes, bertil, watcher] = club.people();
    let mut table = club.seat("cards", &[agnes.clone(), bertil.clone()]).await;
    table.players[0].tap("Check initiative", &[]).await;
    let hand = cards_in(&table.players[0].screen.text());
    assert!(!hand.is_empty(), "{:?}", table.players[0].screen);

    let shows_hand = |dm: &Message| hand.iter().all(|card| cards_in(&dm.text()).contains(card));
    let dm = agnes.in_dm().sees("her hand", shows_hand).await;
    let [picture] = &dm.files[..] else { panic!("no picture in {dm:?}") };
    assert!(picture.bytes.starts_with(b"\x89PNG") && picture.alt.is_some());
    let panel = || Some(club.discord.latest(&table.players[0].screen));
    let panel =
        club.discord.until("its picture", || panel().filter(|it| it.files.len() == 1)).await;
    assert_eq!(panel.files[0].bytes, picture.bytes);

    for other in [&bertil, &watcher] {
        for line in ["/hand", "/game log", "/cards command", "/cards finish", "/umpire peek"] {
            other.slash(line).await;
        }
        other.autocomplete("/cards finish discard:").await;
    }
    club.delivered().await;
    let logs = club.bot.logs();
    for seen in [bertil.everything_seen(), watcher.everything_seen(), logs.clone()] {
        let leaked: Vec<_> = cards_in(&seen).into_iter().filter(|it| hand.contains(it)).collect();
        assert!(leaked.is_empty(), "{leaked:?} in {seen}");
    }
    let pictures = club.discord.history().into_iter().filter(|it| !it.files.is_empty());
    for message in pictures.filter(|it| it.files[0].bytes == picture.bytes) {
        assert!(message.is_private() && message.is_visible_to(agnes.id), "{message:?}");
    }
    assert!(logs.contains("answered"), "the log is not at its fullest");
    assert!(!logs.contains(TOKEN) && !logs.contains("interaction-token"), "{logs}");
}

#[tokio::test]
async fn a_slow_picture_does_not_cover_what_was_tapped_to_since() {
    let club = Club::open().await;
    let mut table = club.seat("cards", &club.people::<2>()).await;
    club.delivered().await;
    let edits = || club.discord.history().iter().filter(|it| it.says("Ney rolls")).count();
    club.discord.fail_next(Route::Webhook, &[Fault::SlowBefore(Duration::from_secs(2))]);
    let agnes = &mut table.players[0];
    agnes.tap("Check initiative", &[]).await;
    club.discord.until("its picture", || (club.discord.faults_injected() == 1).then_some(())).await;
    agnes.tap("How to play", &[]).await;
    let (lesson, before) = (agnes.screen.clone(), edits());
    assert!(lesson.says("Sides take turns"), "{lesson:?}");
    let is_mended = || {
        let now = club.discord.latest(&lesson);
        (now.version == lesson.version + 2 && now.text() == lesson.text()).then_some(())
    };
    club.discord.until("the lesson again", is_mended).await;
    assert!(edits() > before, "the picture never landed");
}

#[tokio::test]
async fn with_dms_closed_the_game_is_as_playable_and_the_player_is_told_once() {
    let club = Club::open().await;
    let people = club.people::<2>();
    people[0].close_dms();
    let mut table = club.seat("cards", &people).await;
    club.delivered().await;
    table.look().await;
    club.play_to_turn(&mut table, 3).await;
    club.audit(&table).await;
    let hints = |user: &User| user.everything_seen().matches("DMs are closed").count();
    assert_eq!((hints(&people[0]), hints(&people[1])), (1, 0));
}

#[tokio::test]
async fn a_game_is_played_from_dms_and_leaves_each_player_one() {
    let club = Club::open().await;
    let people = club.people::<2>();
    let mut table = club.seat("cards", &people).await;
    table.players[0].screen =
        people[0].in_dm().sees("her move", |dm| dm.offers("Check initiative")).await;
    table.players[0].tap("Check initiative", &[]).await;
    assert_eq!(club.log(table.channel).await.last().unwrap()["verb"], "cards check");
    club.play_to_turn(&mut table, 2).await;
    club.audit(&table).await;
    for user in people {
        let dms = user.in_dm().screen();
        assert_eq!(dms.iter().filter(|dm| is_hand(dm)).count(), 1, "{dms:?}");
    }
}

#[tokio::test]
async fn one_user_plays_both_sides() {
    let club = Club::open().await;
    let [agnes] = club.people();
    let mut table = club.seat("cards", &[agnes.clone(), agnes]).await;
    club.play_to_turn(&mut table, 3).await;
    club.audit(&table).await;
}

#[tokio::test]
async fn a_user_plays_in_a_thread_and_a_forum_post_at_once() {
    let club = Club::open().await;
    let people = club.people::<2>();
    let forum = club.discord.forum(club.guild);
    let mut tables = Vec::new();
    for (system, parent) in [("cards", people[0].channel), ("pips", forum)] {
        // Threads have a permission of their own.
        club.discord.deny(parent, permission::SEND_MESSAGES);
        let thread = club.discord.thread(parent);
        tables.push(club.seat(system, &people.each_ref().map(|user| user.at(thread))).await);
    }
    futures::future::join_all(tables.iter_mut().map(|table| club.play_to_turn(table, 2))).await;
    for table in &tables {
        club.audit(table).await;
    }
    let dm = people[0].in_dm();
    assert_eq!(dm.screen().iter().filter(|dm| is_hand(dm)).count(), 2);
    let games = dm.slash("/hand").await;
    assert!(games.says("Command cards") && games.says("Command pips"), "{games:?}");
}

#[tokio::test]
async fn a_move_by_dm_wakes_an_archived_thread_to_edit_its_board() {
    let club = Club::open().await;
    let thread = club.discord.thread(club.discord.channel(club.guild));
    let people = club.people::<2>().map(|user| user.at(thread));
    club.seat("orders", &people).await;
    club.delivered().await;
    club.discord.archive(thread);
    people[0].in_dm().slash("/orders finish").await;
    let waits_for_one = |it: &Message| is_board(it) && !it.says("Waiting for Agnes");
    people[1].sees("a board that waits for him alone", waits_for_one).await;
    assert!(!club.discord.is_archived(thread));
}

#[tokio::test]
async fn a_deleted_board_comes_back() {
    let club = Club::open().await;
    let mut table = club.seat("cards", &club.people::<2>()).await;
    club.delivered().await;
    club.discord.delete_message(&*table.players[0].user.sees("the board", is_board).await);
    club.play_to_turn(&mut table, 2).await;
    club.audit(&table).await;
}

#[tokio::test]
async fn turning_dms_off_takes_the_hand_away_and_sends_no_other() {
    let club = Club::open().await;
    let people = club.people::<2>();
    let mut table = club.seat("cards", &people).await;
    club.delivered().await;
    let dms = || {
        club.discord
            .history()
            .iter()
            .filter(|it| it.audience == Audience::Dm(people[0].id) && !it.deleted)
            .count()
    };
    let before = dms();
    people[0].slash("/me dms:false").await;
    club.play_to_turn(&mut table, 2).await;
    club.audit(&table).await;
    assert!(before > 0 && dms() == before);
    assert!(people[0].in_dm().screen().iter().all(|dm| dm.interaction.is_some()));
}
