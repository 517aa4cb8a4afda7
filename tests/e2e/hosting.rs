//! What a host does: watches the bot, backs it up, restores it and moves it to Postgres.

use std::path::Path;

use serde_json::Value;
use tokio::process::Command;
use tokio::time::{Duration, sleep, timeout};

use crate::standin::{Bot, Database, Discord, PATIENCE};
use crate::table::Club;

/// Standard output if it succeeds, and standard error if not.
async fn galloper(arguments: &[&str], (name, value): (&str, &str)) -> Result<String, String> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut command = Command::new(Bot::binary());
    command.args(arguments).env_clear().env(name, value).current_dir(folder.path());
    let output = command.output().await.expect("the program runs");
    let text = |bytes| String::from_utf8(bytes).expect("UTF-8");
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

async fn move_into(target: &Database, source: &Database) -> Result<String, String> {
    galloper(&["move-to-postgres", file_of(source)], ("DATABASE_URL", &target.url)).await
}

fn file_of(database: &Database) -> &str {
    database.url.strip_prefix("sqlite://").expect("it is SQLite")
}

async fn club_on_sqlite() -> Club {
    let (discord, database) = (Discord::start().await, Database::sqlite());
    let (guild, bot) = (discord.guild(), Bot::new(&discord, &database).started().await);
    Club { bot, discord, database, guild }
}

async fn go_on_with(club: &mut Club, database: Database) {
    club.bot.set("DATABASE_URL", &database.url);
    club.database = database;
    club.bot.start().await;
}

/// Every value of every table that `schema`, a SQLite database, has.
async fn contents(database: &Database, schema: &Database) -> Vec<String> {
    let bytes = if database.is_postgres() { "upper(encode(%s, ''hex''))" } else { "hex(%s)" };
    let queries = format!(
        "SELECT format('SELECT ''%s '' || %s FROM %s', t.name, group_concat(format(
            'coalesce(CAST(' || iif(c.type = 'BLOB', '{bytes}', '%s') || ' AS TEXT), ''null'')',
            '\"' || c.name || '\"'), ' || '' '' || '), t.name)
         FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
         WHERE t.type = 'table' AND t.name NOT GLOB '*sql*' GROUP BY t.name"
    );
    let mut rows = Vec::new();
    for query in schema.texts(&queries).await {
        rows.extend(database.texts(&query).await);
    }
    rows.sort();
    rows
}

#[tokio::test]
async fn a_game_started_on_sqlite_goes_on_in_postgres() {
    let postgres = Database::fresh().await;
    if !postgres.is_postgres() {
        return eprintln!("skipped: it needs .ci/with-postgres");
    }
    let mut club = club_on_sqlite().await;
    let mut table = club.seat("cards", &club.people::<2>()).await;
    let [visitor] = club.people();
    for line in ["/deck draw", "/dice save name:volley dice:6d6", "/game new system:pips"] {
        visitor.slash(line).await;
    }
    club.play_to_turn(&mut table, 2).await;
    let refusal = move_into(&postgres, &club.database).await.unwrap_err();
    assert!(refusal.contains("Stop it first"), "{refusal}");
    club.bot.kill().await;
    // The second game is deleted, and the first has pictures enough for several batches.
    club.database.texts("DELETE FROM games WHERE id = 2").await;
    let pictures =
        "INSERT INTO pictures SELECT value, 1, randomblob(2500000) FROM json_each('[1,2,3]')";
    club.database.texts(pictures).await;

    let said = move_into(&postgres, &club.database).await.unwrap();
    assert!(said.contains(" 1 games\n") && said.contains(" 3 pictures\n"), "{said}");
    let before = contents(&club.database, &club.database).await;
    assert!(before.iter().any(|row| row.starts_with("saved_rolls ")));
    assert!(contents(&postgres, &club.database).await == before);

    let refusal = move_into(&postgres, &club.database).await.unwrap_err();
    assert!(refusal.contains("not empty"), "{refusal}");
    assert!(contents(&postgres, &club.database).await == before);

    go_on_with(&mut club, postgres).await;
    club.play_to_turn(&mut table, 4).await;
    club.audit(&table).await;
    visitor.slash("/game new system:chaos").await;
    let ids = club.database.texts("SELECT id::TEXT FROM games ORDER BY id").await;
    assert_eq!(ids, ["1", "3"]);
}

/// With the commands that the manual gives for each engine.
async fn restored(database: &Database) -> Database {
    let copy = database.another().await;
    if database.is_postgres() {
        let both = r#"pg_dump --format=custom "$0" | pg_restore --no-owner --dbname "$1""#;
        let status = Command::new("sh").args(["-c", both, &database.url, &copy.url]).status().await;
        assert!(status.is_ok_and(|status| status.success()));
    } else {
        let made = galloper(&["backup", file_of(&copy)], ("DATABASE_URL", &database.url)).await;
        made.expect("the backup is made");
    }
    copy
}

#[tokio::test]
async fn a_game_restored_from_a_backup_goes_on() {
    let mut club = Club::open().await;
    let mut table = club.seat("cards", &club.people::<2>()).await;
    club.play_to_turn(&mut table, 2).await;
    club.delivered().await;
    let (backup, log) = (restored(&club.database).await, club.log(table.channel).await);
    club.play_to_turn(&mut table, 3).await;
    club.bot.kill().await;

    // The players still hold buttons from a future that the backup never saw.
    go_on_with(&mut club, backup).await;
    assert_eq!(club.log(table.channel).await, log);
    club.play_to_turn(&mut table, 4).await;
    assert!(club.log(table.channel).await.starts_with(&log));
    club.delivered().await;
    let board = table.players[0].user.in_dm().slash("/game board").await.text();
    assert!(club.discord.messages(table.channel).iter().any(|it| it.text() == board));
}

#[tokio::test]
async fn a_mistaken_backup_or_move_harms_nothing() {
    let (absent, copy) = (Database::sqlite(), Database::sqlite());
    let back_up =
        async || galloper(&["backup", file_of(&copy)], ("DATABASE_URL", &absent.url)).await;
    assert!(back_up().await.unwrap_err().contains("cannot open"));
    assert!(!Path::new(file_of(&absent)).exists() && !Path::new(file_of(&copy)).exists());

    std::fs::write(file_of(&copy), "last week's").unwrap();
    assert!(back_up().await.unwrap_err().contains("exists already"));
    assert!(move_into(&absent, &copy).await.unwrap_err().contains("DATABASE_URL must name"));
    let postgres = Database::fresh().await;
    if postgres.is_postgres() {
        assert!(move_into(&postgres, &absent).await.unwrap_err().contains(file_of(&absent)));
        assert!(move_into(&postgres, &copy).await.unwrap_err().contains("not a database"));
    }
    assert_eq!(std::fs::read(file_of(&copy)).unwrap(), b"last week's");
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
    let settings =
        |bot: Bot| bot.env("GALLOPER_MONITOR", "127.0.0.1:0").env("GALLOPER_LOG_FORMAT", "json");
    let mut club = Club::with(settings).await;
    let logs = club.bot.logs();
    let lines = logs.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut said = lines.map(|line| line["message"].as_str().unwrap().to_owned());
    let serving = said.find(|message| message.contains("/health")).unwrap();
    let address = serving.rsplit(' ').next().unwrap();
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
