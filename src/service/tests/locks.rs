//! Reading takes no write lock, and an action that waited for the lock sees what came before it.

use sqlx::SqlitePool;

use crate::config::Config;
use crate::engine::ask::Draft;
use crate::engine::{User, UserId};
use crate::game::{Game, Stage};
use crate::service::{Input, Place, Reply, Request, Service, World, commands};
use crate::store::{ChannelId, GameId, GuildId, Store};

fn typed(id: u64, user: u64, line: &str) -> Request {
    let mut words = line.splitn(3, ' ');
    let (command, spec) = commands::lookup(words.next().unwrap(), words.next().unwrap()).unwrap();
    let draft = Draft::parse(spec, words.next().unwrap_or_default()).unwrap();
    let (channel, guild) = (ChannelId(1), Some(GuildId(1)));
    Request {
        id,
        user: User { id: UserId(user), name: format!("user {user}") },
        place: Place { channel, guild, visiting: false, missing: Vec::new(), manager: false },
        input: Input::Command { command, spec, draft },
    }
}

fn refuses(reply: &Reply) -> bool {
    matches!(reply, Reply::Private(message) if message.refuses)
}

async fn lobby() -> Service {
    let store = Store::in_memory().await.unwrap();
    let service = Service::new(store, Config::default(), World::scripted(Some(1), 0));
    assert!(!refuses(&service.answer(&typed(1, 1, "game new system:cards")).await));
    service
}

async fn close_writer(service: &mut Service) {
    let Store::Sqlite { writer, .. } = &mut service.store else { unreachable!() };
    *writer = SqlitePool::connect_lazy("sqlite::memory:").unwrap();
    writer.close().await;
}

#[tokio::test]
async fn questions_forms_and_pages_need_no_writer() {
    let mut service = lobby().await;
    assert!(!refuses(&service.answer(&typed(2, 1, "campaign new name:Flanders")).await));
    close_writer(&mut service).await;

    for line in ["game option", "game roster", "game end", "campaign standings", "campaign delete"]
    {
        assert!(!refuses(&service.answer(&typed(3, 1, line)).await), "{line}");
    }
    assert!(!service.suggest(&typed(4, 1, "game option name:d"), "name").await.is_empty());
    assert!(refuses(&service.answer(&typed(5, 1, "game join")).await));
}

#[tokio::test]
async fn of_two_who_ask_for_one_seat_at_once_the_second_is_refused() {
    let service = lobby().await;
    let [first, second] = [2, 3].map(|user| typed(user, user, "game join commander:Ney"));
    // The one connection is handed round in order, so both read before either writes.
    let (first, second) = tokio::join!(service.answer(&first), service.answer(&second));
    assert_eq!([refuses(&first), refuses(&second)], [false, true]);
}

/// A lobby whose end reads the log, and the request that confirms its end.
async fn ending() -> (Service, Request) {
    let service = lobby().await;
    alter(
        &service,
        r#"UPDATE games SET state = replace(state, 'has_files":false', 'has_files":true')"#,
    )
    .await;
    let mut end = typed(9, 1, "game end");
    let Input::Command { draft, .. } = &mut end.input else { unreachable!() };
    draft.confirmed = 1;
    (service, end)
}

async fn alter(service: &Service, sql: &'static str) {
    let Store::Sqlite { writer, .. } = &service.store else { unreachable!() };
    sqlx::query(sql).execute(writer).await.unwrap();
}

#[tokio::test]
async fn an_end_goes_through_the_log_before_it_takes_the_writer() {
    let (mut service, end) = ending().await;
    alter(&service, "UPDATE log SET entry = 'unreadable'").await;
    close_writer(&mut service).await;
    let Reply::Private(failure) = service.answer(&end).await else { unreachable!() };
    assert!(failure.lines[0].to_string().contains("went wrong"), "{failure:?}");
}

#[tokio::test]
async fn an_action_that_overtakes_an_end_is_not_lost() {
    let ((service, end), join) = (ending().await, typed(2, 2, "game join commander:Ney"));
    let (ended, joined) = tokio::join!(service.answer(&end), service.answer(&join));
    assert!(!refuses(&ended) && !refuses(&joined));
    let row = service.store.read().await.unwrap().game(GameId(1)).await.unwrap().unwrap();
    let game = Game::load(&row.state).unwrap();
    assert!(game.stage() == Stage::Ended && game.people().plays(UserId(2)));
}
