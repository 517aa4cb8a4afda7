//! What only Postgres can show: `.ci/with-postgres cargo test --test e2e postgres:: -- --ignored`.

use std::time::Duration;

use reqwest::Url;
use tokio::net::TcpStream;
use tokio::process::Command;

use crate::hosting::{go_on_with, move_into};
use crate::standin::{Bot, Database, Discord, Fault, PATIENCE};
use crate::table::Club;

const DAY: Duration = Duration::from_secs(86_400);

#[tokio::test]
#[ignore = "needs Postgres"]
async fn two_processes_serve_one_game_and_one_delivers_what_the_other_left() {
    let (discord, database) = (Discord::start().await, Database::postgres().await);
    let guild = discord.guild_on_shard(1, 2);
    let process = |shards| Bot::new(&discord, &database).env("GALLOPER_SHARDS", shards).started();
    let (for_dms, mut for_servers) = (process("0/2").await, process("1/2").await);
    assert_eq!(discord.connected_shards(), [0, 1]);
    let mut club = Club { bot: for_dms, discord, database, guild };
    let people = club.people::<2>();
    let mut table = club.seat("cards", &people).await;
    people[0].in_dm().slash("/cards check").await;
    club.play_to_turn(&mut table, 2).await;
    club.audit(&table).await;

    // With the other one paused, it is certain which process is left holding a message.
    club.bot.signal("STOP").await;
    let (channel, hang) = (table.channel, Fault::SlowAfter(DAY));
    club.discord.inject(move |call| (call.channel == Some(channel)).then_some(hang));
    club.play_to_turn(&mut table, 3).await;
    club.discord.until("a post", || (club.discord.faults_injected() > 0).then_some(())).await;
    for_servers.kill().await;
    club.discord.heal();
    let posted = club.discord.messages(channel).len();
    club.bot.signal("CONT").await;
    club.audit(&table).await;
    assert!(club.discord.messages(channel).len() > posted, "nothing was left to deliver");
}

async fn club_on_sqlite() -> Club {
    let (discord, database) = (Discord::start().await, Database::sqlite());
    let (guild, bot) = (discord.guild(), Bot::new(&discord, &database).started().await);
    Club { bot, discord, database, guild }
}

/// Every value of every table that `schema`, a SQLite database, has.
async fn contents(database: &Database, schema: &Database) -> Vec<String> {
    let bytes =
        if database.is_postgres() { "upper(encode(%s, ''hex''))" } else { "nullif(hex(%s), '''')" };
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
#[ignore = "needs Postgres"]
async fn a_game_started_on_sqlite_goes_on_in_postgres() {
    let postgres = Database::postgres().await;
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
    let pictures = "INSERT INTO pictures (key, game_id, bytes)
        SELECT value, 1, randomblob(2500000) FROM json_each('[1,2,3]')";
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

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_database_that_cannot_hold_all_text_is_refused_at_the_start() {
    let (discord, database) = (Discord::start().await, Database::in_latin_1().await);
    let mut bot = Bot::new(&discord, &database);
    bot.spawn();
    assert_eq!(bot.exit().await.code(), Some(1));
    assert!(bot.logs().contains("LATIN1") && bot.logs().contains("UTF8"), "{}", bot.logs());
    let tables = "SELECT tablename::TEXT FROM pg_tables WHERE schemaname = 'public'";
    assert!(database.texts(tables).await.is_empty());
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_private_authority_is_trusted_once_it_is_named() {
    let (discord, database) = (Discord::start().await, Database::postgres().await);
    let (url, authority) = database.behind_tls().await;
    let url = format!("{url}?sslmode=verify-full");
    let mut bot = Bot::new(&discord, &database).env("DATABASE_URL", &url);
    bot.spawn();
    assert_eq!(bot.exit().await.code(), Some(1));
    assert!(bot.logs().contains("sslrootcert="), "{}", bot.logs());

    std::fs::write(bot.folder().join("ca.pem"), &authority).unwrap();
    bot.set("DATABASE_URL", format!("{url}&sslrootcert=ca.pem"));
    bot.start().await;
    bot.kill().await;

    let trusted = bot.folder().join("authority.pem");
    std::fs::write(&trusted, std::fs::read_to_string(&trusted).unwrap() + &authority).unwrap();
    bot.set("DATABASE_URL", &url);
    bot.start().await;
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_game_is_played_through_a_stock_pgbouncer() {
    let (discord, database) = (Discord::start().await, Database::postgres().await);
    let mut url = Url::parse(&database.url).unwrap();
    let free = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let settings = format!(
        "[databases]\n* = host={} port={} user={}\n\
         [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {}\nauth_type = any\nunix_socket_dir =",
        url.host_str().unwrap(),
        url.port().unwrap_or(5432),
        url.username(),
        free.port()
    );
    std::fs::write(folder.path().join("pgbouncer.ini"), settings).unwrap();
    // It refuses to run as root, and Debian keeps it off other users' PATH.
    let run =
        r#"PATH=$PATH:/usr/sbin; exec pgbouncer -q $([ $(id -u) = 0 ] && echo -u nobody) "$0""#;
    let mut pooler = Command::new("sh");
    pooler.args(["-c", run]).arg(folder.path().join("pgbouncer.ini"));
    let _pooler = pooler.kill_on_drop(true).spawn().unwrap();
    let listening = async {
        while TcpStream::connect(free).await.is_err() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(PATIENCE, listening).await.expect("pgbouncer is installed, and starts");

    url.set_port(Some(free.port())).unwrap();
    let bot = Bot::new(&discord, &database).env("DATABASE_URL", url.as_str()).started().await;
    let mut club = Club { bot, guild: discord.guild(), discord, database };
    let mut table = club.seat("cards", &club.people::<2>()).await;
    club.play_to_turn(&mut table, 2).await;
    club.bot.restart().await;
    club.play_to_turn(&mut table, 3).await;
    club.audit(&table).await;
}
