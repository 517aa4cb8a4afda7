//! Discord, the database and the players all misbehave, and nothing is lost or doubled.

use std::time::Duration;

use futures::future::join;

use crate::standin::{Fault, Route, TOKEN, permission};
use crate::table::{Club, Table, is_board};

async fn checks(club: &Club, table: &Table) -> usize {
    club.log(table.channel).await.iter().filter(|entry| entry["verb"] == "cards check").count()
}

#[tokio::test]
async fn through_failing_calls_no_result_is_lost_or_doubled_and_no_token_is_logged() {
    let club = Club::with(|bot| bot.env("RUST_LOG", "trace")).await;
    let people = club.people::<2>();
    club.discord.fail_at_random(Route::DELIVERY, 0.2, 1);
    club.discord.fail_at_random(&[Route::Callback], 0.1, 2);
    let mut table = club.seat("cards", &people).await;
    club.play_to_turn(&mut table, 4).await;
    club.discord.fail_next(Route::Callback, &[Fault::DropBefore]);
    people[0].autocomplete("/cards command unit:").or_silence().await;
    club.audit(&table).await;
    assert!(club.discord.faults_injected() > 5);
    let logs = club.bot.logs();
    assert!(!logs.contains(TOKEN) && !logs.contains("interaction-token"), "{logs}");
}

#[tokio::test]
async fn a_kill_between_posting_and_recording_doubles_nothing() {
    let mut club = Club::open().await;
    let people = club.people::<2>();
    let mut table = club.seat("cards", &people).await;
    club.delivered().await;
    let hang = [Fault::SlowAfter(Duration::from_secs(20))];
    for line in ["/cards check", "/game board"] {
        let posted = club.discord.calls(|route| route == Route::CreateMessage);
        club.discord.fail_next(Route::CreateMessage, &hang);
        people[0].slash(line).await;
        let has_posted = || club.discord.calls(|route| route == Route::CreateMessage) > posted;
        club.discord.until("a post", || has_posted().then_some(())).await;
        club.bot.restart().await;
        club.audit(&table).await;
    }
    table.look().await;
}

#[tokio::test]
async fn a_stop_finishes_what_is_in_flight() {
    let mut club = Club::open().await;
    let people = club.people::<2>();
    club.seat("cards", &people).await;
    club.delivered().await;
    club.discord.fail_next(Route::Callback, &[Fault::SlowBefore(Duration::from_millis(500))]);
    let check = people[0].slash("/cards check");
    club.discord.until("its answer", || (club.discord.faults_injected() == 1).then_some(())).await;
    assert!(club.bot.terminate().await.success());
    assert!(check.await.says("rolls"));
    assert!(club.discord.messages(people[0].channel).iter().any(|it| it.says("Ney rolls")));
}

#[tokio::test]
async fn a_double_tap_and_a_repeated_event_act_once() {
    let club = Club::open().await;
    let table = club.seat("cards", &club.people::<2>()).await;
    let (agnes, panel) = (&table.players[0].user, &table.players[0].screen);
    let taps = [(); 2].map(|()| agnes.tap(panel, "Check initiative"));
    taps[0].repeat();
    for tap in taps {
        assert!(tap.await.is_private());
    }
    assert_eq!(checks(&club, &table).await, 1);
    assert_eq!(agnes.everything_seen().matches("that did nothing").count(), 1);
    club.audit(&table).await;
}

#[tokio::test]
async fn two_who_tap_at_once_act_once_each() {
    let club = Club::open().await;
    let [agnes, bertil] = club.people();
    agnes.slash("/game new system:cards").await;
    let lobby = bertil.sees("a lobby", |it| it.offers("Start")).await;
    let joins = [agnes.tap(&lobby, "Join French"), bertil.tap(&lobby, "Join British")];
    let [first, second] = joins.map(IntoFuture::into_future);
    join(first, second).await;
    let starts = [agnes.tap(&lobby, "Start"), bertil.tap(&lobby, "Start")];
    let [first, second] = starts.map(IntoFuture::into_future);
    join(first, second).await;
    let log = club.log(agnes.channel).await;
    let verbs: Vec<_> = log.iter().map(|entry| &entry["verb"]).collect();
    assert_eq!(verbs, ["game new", "game join", "game join", "game start"]);
}

#[tokio::test]
async fn a_missing_permission_is_named_and_results_wait_for_it() {
    let club = Club::open().await;
    let people = club.people::<2>();
    let (agnes, channel) = (&people[0], people[0].channel);
    club.discord.deny(channel, permission::EMBED_LINKS | permission::ATTACH_FILES);
    let refusal = agnes.slash("/game new system:cards").await;
    assert!(refusal.is_private() && refusal.says("Embed Links and Attach Files"), "{refusal:?}");
    club.discord.allow(channel, permission::USUAL);

    let table = club.seat("cards", &people).await;
    club.delivered().await;
    club.discord.deny(channel, permission::SEND_MESSAGES);
    let answer = agnes.slash("/cards check").await;
    assert!(answer.says("lacks Send Messages"), "{answer:?}");
    agnes.in_dm().sees("her hand, all the same", |dm| dm.offers("Finish")).await;
    // As after days of refusals.
    club.database
        .texts("UPDATE outbox SET due_ms = due_ms + 9000000, attempts = 20 RETURNING lane")
        .await;

    club.discord.allow(channel, permission::SEND_MESSAGES);
    let came = async {
        loop {
            agnes.slash("/hand").await;
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    };
    tokio::select! { () = club.delivered() => {}, () = came => {} }
    club.audit(&table).await;
}

#[tokio::test]
async fn a_dead_channel_holds_up_no_other() {
    let club = Club::open().await;
    let (dead, live) = (club.people::<2>(), club.people::<2>());
    let channel = dead[0].channel;
    club.seat("cards", &dead).await;
    let hang = Fault::SlowBefore(Duration::from_secs(600));
    club.discord.inject(move |call| (call.channel == Some(channel)).then_some(hang));
    dead[0].slash("/cards check").await;
    club.seat("cards", &live).await;
    live[0].slash("/cards check").await;
    live[1].reads("Ney rolls").await;
    assert!(!club.discord.messages(channel).iter().any(|it| it.says("Ney rolls")));
}

#[tokio::test]
async fn a_message_that_discord_blocks_gives_way_to_a_note() {
    let club = Club::open().await;
    let people = club.people::<2>();
    club.seat("cards", &people).await;
    club.delivered().await;
    club.discord.fail_next(Route::CreateMessage, &[Fault::Refuse(400, 200_000)]);
    people[0].slash("/cards check").await;
    people[1].reads("Discord refused a message").await;
    club.delivered().await;
}

#[tokio::test]
async fn with_the_database_dead_the_player_is_told_in_time_and_nothing_changes() {
    let club = Club::open().await;
    let people = club.people::<2>();
    let table = club.seat("cards", &people).await;
    club.delivered().await;
    let outage = club.database.cut_off().await;
    let answer = people[0].slash("/cards check").await;
    assert!(answer.is_private() && answer.says("nothing was changed"), "{answer:?}");
    outage.end().await;
    assert_eq!(checks(&club, &table).await, 0);
    people[0].slash("/cards check").await;
    assert_eq!(checks(&club, &table).await, 1);
    club.audit(&table).await;
}

#[tokio::test]
async fn with_the_database_frozen_the_player_is_answered_in_time_and_then_told_the_truth() {
    let club = Club::open().await;
    let people = club.people::<2>();
    let table = club.seat("cards", &people).await;
    let outage = club.database.freeze().await;
    let (check, hint) =
        (people[0].slash("/cards check"), people[0].autocomplete("/cards check leader:"));
    assert!(check.first_response().await.is_private());
    hint.await;
    outage.end().await;
    let answer = check.await;
    assert_eq!(checks(&club, &table).await, usize::from(answer.says("Ney rolls")), "{answer:?}");
    assert!(answer.says("Ney rolls") || answer.says("nothing was changed"), "{answer:?}");
    club.audit(&table).await;
}

#[tokio::test]
async fn in_rapid_play_edits_are_merged() {
    let club = Club::open().await;
    let mut table = club.seat("cards", &club.people::<2>()).await;
    club.delivered().await;
    let channel = table.channel;
    let count = async || (club.log(channel).await.len(), club.discord.calls(Route::is_limited));
    let before = count().await;
    let began = std::time::Instant::now();
    club.play_to_turn(&mut table, 8).await;
    let refreshes = began.elapsed().as_millis() as usize / 1800 + 2;
    club.delivered().await;
    let after = count().await;
    let (results, calls) = (after.0 - before.0, after.1 - before.1);
    // A refresh replaces at most a board and two hands.
    assert!(calls <= results + 6 * refreshes, "{calls} calls for {results} results");
}

#[tokio::test]
async fn a_clock_that_stepped_back_while_the_bot_was_down_freezes_nothing() {
    let mut club = Club::open().await;
    let people = club.people::<2>();
    let table = club.seat("cards", &people).await;
    club.delivered().await;
    club.discord.fail_next(Route::CreateMessage, &[Fault::SlowBefore(Duration::from_secs(600))]);
    people[0].slash("/cards check").await;
    club.discord.until("a post", || (club.discord.faults_injected() == 1).then_some(())).await;
    club.bot.kill().await;
    let ahead = "UPDATE outbox SET due_ms = due_ms + 3600000,
                 held_until_ms = held_until_ms + 3600000 RETURNING lane";
    assert!(!club.database.texts(ahead).await.is_empty());
    club.bot.start().await;
    club.audit(&table).await;
}

#[tokio::test]
async fn after_a_restore_the_board_that_the_backup_never_saw_is_deleted() {
    for line in ["/cards check", "/game board"] {
        let mut club = Club::open().await;
        let people = club.people::<2>();
        let table = club.seat("cards", &people).await;
        club.delivered().await;
        let backed_up = people[0].sees("the board", is_board).await.id;
        people[0].slash("/game board").await;
        club.delivered().await;
        let later = people[0].sees("a later board", |it| is_board(it) && it.id != backed_up).await;
        club.bot.kill().await;
        let restore = format!(
            "UPDATE posted SET message_id = {backed_up}, digest = 0 WHERE message_id = {}
             RETURNING subject",
            later.id
        );
        assert_eq!(club.database.texts(&restore).await.len(), 1);
        club.bot.start().await;
        people[0].slash(line).await;
        club.audit(&table).await;
    }
}
