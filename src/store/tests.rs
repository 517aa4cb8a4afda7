//! The time limits on Postgres. SQLite has one process, and no network to fall silent.

use super::{Db, Error, GameId};
use crate::terminal::testing::Club;

/// A club with a game, and a transaction that has locked it.
async fn held() -> Option<(Club, Db)> {
    let mut club = Club::open().await;
    club.play("ann> /game new system:cards").await;
    let mut holder = club.service.store.write().await.unwrap();
    holder.save_game(GameId(1), "half written", None).await.unwrap();
    holder.is_postgres().then_some((club, holder))
}

#[tokio::test]
async fn a_process_that_hangs_loses_its_lock_and_saves_nothing() {
    let Some((mut club, hung)) = held().await else { return };
    club.play("bob> /game join\n= everyone sees bob").await;
    assert!(matches!(hung.commit().await, Err(Error::Commit(_))));
}

#[tokio::test]
async fn a_statement_that_is_never_answered_is_given_up() {
    let Some((mut club, mut holder)) = held().await else { return };
    holder.run("SET LOCAL idle_in_transaction_session_timeout = 0", &[]).await.unwrap();
    club.play("bob> /game join\n= refused nothing was changed").await;
    drop(holder);
    club.play("bob> /game join\n= everyone sees bob").await;
}
