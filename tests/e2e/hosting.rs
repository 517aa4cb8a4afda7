//! Backing the bot up, restoring it, and running it as Windows would.

use std::path::Path;

use tokio::process::Command;

use crate::standin::{Bot, Database, Discord};
use crate::table::Club;

/// Standard output if it succeeds, and standard error if not.
pub async fn galloper(arguments: &[&str], (name, value): (&str, &str)) -> Result<String, String> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut command = Command::new(Bot::binary());
    command.args(arguments).env_clear().env(name, value).current_dir(folder.path());
    let output = command.output().await.expect("the program runs");
    let text = |bytes| String::from_utf8(bytes).expect("UTF-8");
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

pub async fn move_into(target: &Database, source: &Database) -> Result<String, String> {
    galloper(&["move-to-postgres", file_of(source)], ("DATABASE_URL", &target.url)).await
}

pub fn file_of(database: &Database) -> &str {
    database.url.strip_prefix("sqlite://").expect("it is SQLite")
}

pub async fn go_on_with(club: &mut Club, database: Database) {
    club.bot.set("DATABASE_URL", &database.url);
    club.database = database;
    club.bot.start().await;
}

/// With the commands that the manual gives for each engine.
pub async fn restored(database: &Database) -> Database {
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

#[tokio::test]
async fn settings_are_read_as_windows_saves_them() {
    let (discord, database) = (Discord::start().await, Database::sqlite());
    let mut bot = Bot::new(&discord, &database).without("DATABASE_URL");
    // PowerShell's `>` writes UTF-16.
    let utf16 = "\u{feff}DATABASE_URL=sqlite://club.db\r\n".encode_utf16();
    let file = bot.folder().join(".env");
    std::fs::write(&file, Vec::from_iter(utf16.flat_map(u16::to_le_bytes))).unwrap();
    bot.start().await;
    assert!(bot.folder().join("club.db").exists());
    bot.kill().await;

    std::fs::write(&file, r"DATABASE_URL=sqlite://C:\Games\club.db").unwrap();
    bot.spawn();
    assert_eq!(bot.exit().await.code(), Some(1));
    assert!(bot.logs().contains("backslash"), "{}", bot.logs());
}

#[tokio::test]
async fn a_game_is_played_with_the_small_stack_that_windows_gives() {
    let script = "ann> /game new system:cards\n/game join\nbob> /game join\nann> /game start";
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -s 1024; echo "$1" | "$0" play -"#]).arg(Bot::binary()).arg(script);
    let output = shell.output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
