//! What the host and the players are told when the bot is unwell.

use serde_json::Value;
use tokio::process::Command;
use tokio::time::{Duration, sleep, timeout};

use crate::hosting::{file_of, galloper, go_on_with, restored};
use crate::standin::{Bot, Database, Discord, PATIENCE};
use crate::table::Club;

fn watched(bot: Bot) -> Bot {
    bot.env("GALLOPER_MONITOR", "127.0.0.1:0").env("GALLOPER_LOG_FORMAT", "json")
}

/// Where the latest start serves `/health`.
fn address_of(club: &Club) -> String {
    let logs = club.bot.logs();
    let line = logs.lines().rfind(|line| line.contains("/health")).expect("it serves /health");
    let line: Value = serde_json::from_str(line).expect("the log is JSON");
    line["message"].as_str().and_then(|it| it.rsplit(' ').next()).expect("an address").to_owned()
}

async fn until_health(address: &str, words: &str) {
    let health = || galloper(&["health"], ("GALLOPER_MONITOR", address));
    let told = async {
        while !format!("{:?}", health().await).contains(words) {
            sleep(Duration::from_millis(50)).await;
        }
    };
    assert!(timeout(PATIENCE, told).await.is_ok(), "not {words:?} but {:?}", health().await);
}

#[tokio::test]
async fn a_watched_bot_tells_how_it_is() {
    let mut club = Club::with(watched).await;
    let address = &address_of(&club);
    until_health(address, "Ok(\"ok").await;

    let [agnes] = club.people();
    agnes.slash("/game new system:cards").await;
    club.delivered().await;
    let web = reqwest::Client::builder().no_proxy().build().unwrap();
    let page = web.get(format!("http://{address}/metrics")).send().await.unwrap();
    let page = page.text().await.unwrap();
    for line in ["answer_seconds_count 1", "open_games 1", "outbox_queued 0", "shards_connected 1"]
    {
        assert!(page.contains(&format!("\ngalloper_{line}\n")), "no {line} in {page}");
    }

    if club.database.is_postgres() {
        let outage = club.database.cut_off().await;
        until_health(address, "Err(\"error: the database does not answer").await;
        outage.end().await;
        until_health(address, "Ok(\"ok").await;
    }
    club.discord.end_sessions();
    until_health(address, "Err(\"error: not connected to Discord").await;
    until_health(address, "Ok(\"ok").await;
    club.bot.terminate().await;
    until_health(address, "Err(\"error: no bot answers").await;
}

#[tokio::test]
async fn a_bot_with_one_of_its_shards_missing_is_not_well() {
    let (discord, database) = (Discord::start().await, Database::sqlite());
    discord.recommend_shards(2);
    // Enough for the first shard to log in at once, and for the second to wait.
    discord.leave_logins(108, Duration::from_secs(86_400));
    let bot = watched(Bot::new(&discord, &database)).started().await;
    let club = Club { bot, guild: discord.guild(), discord, database };
    club.bot.until_logged("the next one waits").await;
    let health = galloper(&["health"], ("GALLOPER_MONITOR", &address_of(&club))).await;
    assert!(format!("{health:?}").contains("not connected to Discord"), "{health:?}");
}

#[tokio::test]
async fn a_bad_setting_for_watching_stops_the_start() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap().to_string();
    let (discord, database) = (Discord::start().await, Database::sqlite());
    for (name, value, cause) in [
        ("GALLOPER_MONITOR", "9090", "write an IP address and a port"),
        ("GALLOPER_MONITOR", &taken, "cannot use"),
        ("GALLOPER_LOG_FORMAT", "xml", "it can be text or json"),
    ] {
        let mut bot = Bot::new(&discord, &database).env(name, value);
        bot.spawn();
        assert_eq!(bot.exit().await.code(), Some(1));
        assert!(bot.logs().contains(&format!("{name}: {cause}")), "{}", bot.logs());
    }
}

/// Makes Postgres fail each action with the error of this name.
async fn fail_actions(database: &Database, error: &str) {
    let function = format!(
        "CREATE FUNCTION fail() RETURNS TRIGGER LANGUAGE plpgsql AS 'BEGIN RAISE {error}; END'"
    );
    database.texts(&function).await;
    database.texts("CREATE TRIGGER fail BEFORE INSERT ON log EXECUTE FUNCTION fail()").await;
}

async fn limit_files(bot: &Bot, bytes: &str) {
    let arguments = [format!("--pid={}", bot.pid()), format!("--fsize={bytes}:")];
    let status = Command::new("prlimit").args(arguments).status().await;
    assert!(status.is_ok_and(|status| status.success()));
}

#[tokio::test]
async fn a_full_disk_is_named_to_the_player_and_the_host_until_there_is_room() {
    // With the signal ignored, a write past the limit on a file's size fails instead of killing.
    let (shell, binary) = (r#"trap "" XFSZ; exec "$0""#, Bot::binary().display().to_string());
    let club = Club::with(|bot| watched(bot).program("/bin/sh", &["-c", shell, &binary])).await;
    let (people, address) = (club.people::<2>(), address_of(&club));
    let table = club.seat("cards", &people).await;
    club.delivered().await;
    match club.database.is_postgres() {
        true => fail_actions(&club.database, "disk_full").await,
        // Room for the bot's log, and not for the database.
        false => limit_files(&club.bot, "100000").await,
    }
    let answer = people[0].slash("/cards check").await;
    assert!(answer.says("disk is full") && answer.says("nothing was changed"), "{answer:?}");
    until_health(&address, "disk is full").await;
    club.bot.until_logged("disk is full").await;

    match club.database.is_postgres() {
        true => drop(club.database.texts("DROP TRIGGER fail ON log").await),
        false => limit_files(&club.bot, "unlimited").await,
    }
    assert!(people[0].slash("/cards check").await.says("rolls"));
    until_health(&address, "Ok(\"ok").await;
    club.audit(&table).await;
}

#[tokio::test]
async fn a_corrupt_table_is_named_though_other_writes_succeed() {
    let mut club = Club::with(watched).await;
    let people = club.people::<2>();
    club.seat("cards", &people).await;
    club.delivered().await;
    club.bot.kill().await;
    let copy = restored(&club.database).await;
    if copy.is_postgres() {
        fail_actions(&copy, "data_corrupted").await;
    } else {
        let sql =
            "SELECT CAST((rootpage - 1) * page_size AS TEXT) FROM sqlite_schema, pragma_page_size
            WHERE name = 'sqlite_autoindex_log_1'";
        let page: usize = copy.texts(sql).await[0].parse().unwrap();
        let mut bytes = std::fs::read(file_of(&copy)).unwrap();
        bytes[page..page + 100].fill(0xff);
        std::fs::write(file_of(&copy), bytes).unwrap();
    }
    go_on_with(&mut club, copy).await;

    let answer = people[0].slash("/cards check").await;
    assert!(answer.says("damaged") && answer.says("nothing was changed"), "{answer:?}");
    assert!(!people[0].slash("/deck draw").await.says("damaged"));
    until_health(&address_of(&club), "damaged").await;
    club.bot.until_logged("damaged").await;
}

#[tokio::test]
async fn a_nul_in_any_text_is_no_fault_of_the_database() {
    let club = Club::open().await;
    let people = club.people::<2>();
    club.seat("orders", &people).await;
    let long = format!("/roll dice:2d6 ! {}\0y", "x".repeat(90));
    for (line, words) in [
        ("/dice save name:vol\0ley dice:6d6 ! hi\0ts", "vol"),
        ("/roll dice:volley", "6d6"),
        (&long, "2d6"),
        ("/orders write from:Wessex Battalion to:A Company text:Ho\0ld", "sealed"),
        ("/campaign new name:Spa\0in", "Spa"),
    ] {
        let answer = people[0].slash(line).await;
        assert!(answer.says(words) && !answer.says("database"), "{line}: {answer:?}");
    }
    club.delivered().await;
}
