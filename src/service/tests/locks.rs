//! Reading takes no write lock, and an action that waited for the lock sees what came before it.

use sqlx::SqlitePool;

use crate::config::Config;
use crate::engine::ask::Draft;
use crate::engine::{User, UserId};
use crate::service::{Input, Place, Reply, Request, Service, World, commands};
use crate::store::{ChannelId, GuildId, Store};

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

#[tokio::test]
async fn questions_forms_and_pages_need_no_writer() {
    let mut service = lobby().await;
    assert!(!refuses(&service.answer(&typed(2, 1, "campaign new name:Flanders")).await));
    let Store::Sqlite { writer, .. } = &mut service.store else { unreachable!() };
    *writer = SqlitePool::connect_lazy("sqlite::memory:").unwrap();
    writer.close().await;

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
