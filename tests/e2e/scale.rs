//! Shards, a second process, and the limits that the bot keeps to.

use std::time::Duration;

use futures::future::join_all;

use crate::standin::{Bot, Database, Discord, Fault, Route};
use crate::table::{Club, is_board};

const DAY: Duration = Duration::from_secs(86_400);
const LISTED: &str = "listed the bot's servers";
const LOGIN_WAITS: &str = "the next one waits";

#[tokio::test]
async fn a_second_process_on_one_sqlite_file_is_refused() {
    let (discord, database) = (Discord::start().await, Database::sqlite());
    let mut first = Bot::new(&discord, &database).started().await;
    let mut second = Bot::new(&discord, &database);
    second.spawn();
    assert_eq!(second.exit().await.code(), Some(1));
    assert!(second.logs().contains("DATABASE_URL: another Galloper"), "{}", second.logs());
    assert_eq!(discord.logins(), 1);
    first.signal("KILL").await;
    second.start().await;
}

#[tokio::test]
async fn one_process_takes_as_many_shards_as_discord_recommends() {
    let (discord, database) = (Discord::start().await, Database::fresh().await);
    discord.recommend_shards(2);
    let _bot = Bot::new(&discord, &database).started().await;
    discord.until("both shards", || (discord.connected_shards() == [0, 1]).then_some(())).await;
    let agnes = discord.user("Agnes").at(discord.channel(discord.guild_on_shard(1, 2)));
    assert!(agnes.slash("/roll dice:2d6").await.says("2d6"));
}

#[tokio::test]
async fn a_process_keeps_to_its_share_of_the_global_limit() {
    // Its share is one call in 100 seconds. The whole limit would deliver all before the stop.
    let share = |bot: Bot| bot.env("GALLOPER_SHARDS", "0/500").env("GALLOPER_GLOBAL_RATE", "5");
    let mut club = Club::with(share).await;
    let guild = club.discord.guild_on_shard(0, 500);
    for _ in 0..2 {
        let agnes = club.discord.user("Agnes").at(club.discord.channel(guild));
        agnes.slash("/game new system:pips").await;
    }
    assert!(club.bot.terminate().await.success());
    assert!(club.bot.logs().contains("left for the next start"), "{}", club.bot.logs());
    assert!(club.discord.calls(|route| route == Route::CreateMessage) <= 1);
}

#[tokio::test]
async fn only_a_user_who_floods_is_slowed() {
    let club = Club::with(|bot| bot.env("GALLOPER_USER_RATE", "1")).await;
    let [agnes, bertil] = club.people();
    let rolls = join_all((0..20).map(|_| agnes.slash("/roll dice:d6").into_future())).await;
    let (refused, served): (Vec<_>, Vec<_>) = rolls.iter().partition(|it| it.says("too fast"));
    assert!(served.len() >= 5, "her burst was only {}", served.len());
    assert!(!refused.is_empty() && refused.iter().all(|it| it.is_private()));
    assert!(bertil.slash("/roll dice:d6").await.says("d6"));
}

#[tokio::test]
async fn a_login_waits_only_when_few_are_left_and_deadlines_wait_with_it() {
    let mut club = Club::open().await;
    club.bot.until_logged(LISTED).await;
    club.discord.leave_logins(200, DAY);
    club.bot.restart().await;
    club.bot.kill().await;
    assert!(!club.bot.logs().contains(LOGIN_WAITS));

    club.database.texts("UPDATE heartbeat SET at = 1 RETURNING 'long ago'").await;
    club.discord.leave_logins(3, Duration::from_secs(3));
    club.bot.start().await;
    club.bot.until_logged("giving players back").await;
    let logs = club.bot.logs();
    let at = |words| logs.rfind(words).expect(words);
    assert!(logs[..at("logging in")].contains(LOGIN_WAITS), "{logs}");
    assert!(at("logging in") < at("giving players back"), "{logs}");
    assert!(club.bot.terminate().await.success());
}

#[tokio::test]
async fn a_lost_session_does_not_take_one_of_the_last_logins() {
    let (discord, database) = (Discord::start().await, Database::fresh().await);
    discord.leave_logins(107, DAY);
    let mut bot = Bot::new(&discord, &database).started().await;
    bot.until_logged(LOGIN_WAITS).await;
    discord.end_sessions();
    bot.until_logged("Err starting shard").await;
    assert_eq!(discord.logins(), 1);
    assert!(bot.terminate().await.success());
}

#[tokio::test]
async fn only_a_complete_list_of_servers_deletes_the_data_of_one_that_has_gone() {
    let mut club = Club::open().await;
    club.bot.until_logged(LISTED).await;
    let crowd: Vec<_> = (0..450).map(|_| club.discord.guild()).collect();
    let (gone, last) = (club.guild, crowd[449]);
    for guild in [gone, last] {
        let agnes = club.discord.user("Agnes").at(club.discord.channel(guild));
        agnes.slash("/game new system:pips").await;
    }
    club.delivered().await;
    club.discord.remove_bot(gone);
    let ids = |table| format!("SELECT CAST(guild_id AS TEXT) FROM {table} ORDER BY guild_id");

    let mut pages = 0;
    club.discord.inject(move |call| {
        pages += usize::from(call.route == Route::Servers);
        (call.route == Route::Servers && pages == 2).then_some(Fault::Refuse(403, 0))
    });
    club.bot.restart().await;
    club.bot.until_logged("could not be listed").await;
    assert!(club.database.texts(&ids("departures")).await.is_empty());

    club.bot.restart().await;
    club.bot.until_logged(&format!("{LISTED} servers=450")).await;
    assert_eq!(club.database.texts(&ids("departures")).await, [gone.0.to_string()]);
    assert_eq!(club.database.texts(&ids("games")).await.len(), 2);

    club.database.texts("UPDATE departures SET at = at - 31 * 86400 RETURNING 'a month ago'").await;
    club.discord.remove_bot(crowd[0]);
    club.bot.restart().await;
    club.bot.until_logged(&format!("{LISTED} servers=449")).await;
    assert_eq!(club.database.texts(&ids("games")).await, [last.0.to_string()]);
}

#[tokio::test]
async fn results_grow_in_one_message_until_a_roll_comes_between() {
    let club = Club::open().await;
    let [agnes, bertil] = club.people();
    let table = club.seat("cards", &[agnes.clone(), bertil.clone()]).await;
    club.delivered().await;
    let before = club.discord.messages(table.channel).len();
    agnes.slash("/cards check").await;
    agnes.slash("/umpire skip player:Agnes").await;
    club.audit(&table).await;
    agnes.slash("/roll dice:d6").await;
    bertil.slash("/cards check").await;
    club.delivered().await;
    let messages = club.discord.messages(table.channel);
    let [grown, roll, last] = &messages[before..] else { panic!("{messages:?}") };
    assert!(grown.says("Ney rolls") && grown.says("British command phase"), "{grown:?}");
    assert!(grown.offers("My turn") && roll.says("d6") && last.version == 0, "{messages:?}");
}

#[tokio::test]
async fn no_edit_uploads_the_picture_that_is_there() {
    let club = Club::open().await;
    let mut table = club.seat("cards", &club.people::<2>()).await;
    let agnes = &mut table.players[0];
    agnes.tap("Check initiative", &[]).await;
    let pictured = || Some(club.discord.latest(&agnes.screen)).filter(|it| it.files.len() == 1);
    let panel = club.discord.until("its picture", pictured).await;
    // A second tap on an old button only shows the panel again.
    let old = club.discord.history().into_iter().find(|it| it.id == panel.id).unwrap();
    let again = agnes.user.tap(&old, "Check initiative").await;
    assert!(again.says("did nothing") && again.files[0].id == panel.files[0].id, "{again:?}");

    let orders = club.seat("orders", &club.people::<2>()).await;
    club.delivered().await;
    let host = &orders.players[0].user;
    let board = host.sees("the board", is_board).await;
    host.slash("/umpire deadline time:2d").await;
    let edited =
        host.sees("a deadline", |it| it.id == board.id && it.version > board.version).await;
    assert_eq!(edited.files[0].id, board.files[0].id);
    assert_eq!(club.discord.uploads().repeated, 0);
}

#[tokio::test]
async fn one_players_finish_edits_no_other_players_dm() {
    let club = Club::open().await;
    let [agnes, bertil] = club.people();
    club.seat("orders", &[agnes.clone(), bertil.clone()]).await;
    club.delivered().await;
    let dm = bertil.in_dm().reads("Waiting for Bertil").await;
    agnes.slash("/orders finish").await;
    agnes.in_dm().reads("It is not your turn").await;
    club.delivered().await;
    assert_eq!(club.discord.latest(&dm).version, dm.version);
}
