//! What differs between the engines, and between the systems that they run on.

use super::db::params;
use super::{Cause, Error, Reservation, Store, transfer};
use crate::config::Config;
use crate::terminal::testing::{Club, KEPT, keeping_one_of_each};
use crate::terminal::{Session, play};

async fn play_on(address: &str, script: &str) {
    let store = Store::open(address).await.unwrap();
    let mut session = Session::new(store, Config::default(), Some(1)).unwrap();
    let lines = script.lines().map(|line| Ok(line.to_owned()));
    play(&mut session, "script", lines, true, &mut std::io::sink()).await.unwrap();
}

async fn holds_one_of_each(address: &str) -> bool {
    let rows = Store::open(address).await.unwrap().read().await.unwrap().dump().await.unwrap();
    KEPT.iter().all(|words| rows.contains(words))
}

#[tokio::test]
async fn a_backup_holds_what_was_saved_sealed_and_sent() {
    let folder = tempfile::tempdir().unwrap();
    let address = |name| format!("sqlite://{}", folder.path().join(name).display());
    play_on(&address("club.db"), &keeping_one_of_each("me")).await;
    transfer::back_up(&address("club.db"), &folder.path().join("copy.db")).await.unwrap();
    assert!(holds_one_of_each(&address("copy.db")).await);
}

#[tokio::test]
async fn a_sqlite_file_is_reserved_backed_up_and_reopened_on_this_system() {
    let folder = tempfile::tempdir().unwrap();
    let address = |name| format!("sqlite://{}", folder.path().join(name).display());
    let reservation = Reservation::take(&address("my games.db")).await.unwrap();
    let _store = Store::open(&address("my games.db")).await.unwrap();
    assert!(matches!(Reservation::take(&address("my games.db")).await, Err(Error::InUse)));
    drop(reservation);
    Reservation::take(&address("my games.db")).await.unwrap();
    let copy = folder.path().join("copy.db");
    transfer::back_up(&address("my games.db"), &copy).await.unwrap();
    Store::open(&address("copy.db")).await.unwrap();
}

#[test]
fn migrations_have_the_same_line_ends_on_every_system() {
    for engine in [sqlx::migrate!("migrations/sqlite"), sqlx::migrate!("migrations/postgres")] {
        assert!(engine.iter().all(|migration| !migration.sql.as_str().contains('\r')));
    }
}

#[tokio::test]
async fn the_probe_finds_why_sqlite_cannot_be_written() {
    for (fault, cause) in [
        ("PRAGMA max_page_count = 1", Cause::Full),
        ("PRAGMA query_only = on", Cause::ReadOnly),
        ("DROP TABLE log", Cause::Other),
    ] {
        let mut db = Store::in_memory().await.unwrap().write().await.unwrap();
        db.run(fault, &[]).await.unwrap();
        assert_eq!(db.probe().await.unwrap_err().cause(), Some(cause));
    }
}

#[tokio::test]
async fn a_users_export_fits_in_a_file_however_long_their_games() {
    let mut club = Club::open().await;
    club.play("ann> /game new system:cards\n/game join\nbob> /game join\nann> /game start").await;
    let mut db = club.service.store.write().await.unwrap();
    let long = format!(r#""verb":"{}"#, "x".repeat(4 << 20));
    db.run(r#"UPDATE log SET entry = replace(entry, '"verb":"', $1)"#, params![&long])
        .await
        .unwrap();
    db.commit().await.unwrap();
    let seen = club.say("ann> /me data:export").await;
    let json = &seen.file(".json").text;
    assert!(json.len() < 10 << 20 && json.contains(r#"only_in_game_export": 1"#));
}

/// The move into it, and its time limits. SQLite has one process, and no network to fall silent.
mod postgres {
    use super::{holds_one_of_each, play_on};
    use crate::store::{Db, Error, GameId, transfer};
    use crate::terminal::testing::{Club, keeping_one_of_each, on_server};

    #[tokio::test]
    #[ignore = "needs Postgres"]
    async fn a_move_from_sqlite_brings_what_was_saved_sealed_and_sent() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("club.db");
        play_on(&format!("sqlite://{}", file.display()), &keeping_one_of_each("me")).await;
        let server = std::env::var("GALLOPER_TEST_POSTGRES").unwrap();
        let name = format!("moved_{:x}", rand::random::<u64>());
        on_server(&server, format!("CREATE DATABASE {name}")).await.unwrap();
        let mut target = reqwest::Url::parse(&server).unwrap();
        target.set_path(&name);
        transfer::move_to_postgres(&file, target.as_str()).await.unwrap();
        assert!(holds_one_of_each(target.as_str()).await);
        on_server(&server, format!("DROP DATABASE {name} (FORCE)")).await.unwrap();
    }

    /// A club with a game, and a transaction that has locked it.
    async fn locked() -> (Club, Db) {
        let mut club = Club::open().await;
        club.play("ann> /game new system:cards").await;
        let mut holder = club.service.store.write().await.unwrap();
        assert!(holder.is_postgres(), "run it under .ci/with-postgres");
        holder.save_game(GameId(1), "half written", None).await.unwrap();
        (club, holder)
    }

    #[tokio::test]
    #[ignore = "needs Postgres"]
    async fn a_process_that_hangs_loses_its_lock_and_saves_nothing() {
        let (mut club, hung) = locked().await;
        club.play("bob> /game join\n= everyone sees bob").await;
        assert!(matches!(hung.commit().await, Err(Error::Commit(_))));
    }

    #[tokio::test]
    #[ignore = "needs Postgres"]
    async fn a_statement_that_is_never_answered_is_given_up() {
        let (mut club, mut holder) = locked().await;
        holder.run("SET LOCAL idle_in_transaction_session_timeout = 0", &[]).await.unwrap();
        club.play("bob> /game join\n= refused nothing was changed").await;
        drop(holder);
        club.play("bob> /game join\n= everyone sees bob").await;
    }
}
