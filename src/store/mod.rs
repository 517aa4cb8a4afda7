//! All SQL. The same statements run on Postgres and on SQLite; only the migrations differ.
//!
//! Ids are Discord's, and times are whole seconds since 1970 unless a name ends in `_ms`.

mod campaigns;
mod census;
mod db;
mod deadlines;
mod decks;
mod dice_data;
#[cfg(test)]
mod dump;
mod erasure;
mod error;
mod games;
mod ids;
mod log;
mod outbox;
mod outbox_item;
mod pictures;
mod posted;
mod postgres;
mod questions;
mod reservation;
mod rolls;
mod saved;
#[cfg(test)]
mod tests;
pub mod transfer;
mod unsent;
mod users;

use std::str::FromStr;
use std::time::Duration;

use sqlx::postgres::PgPool;
use sqlx::sqlite::{
    SqliteConnectOptions, SqliteJournalMode, SqlitePool, SqlitePoolOptions, SqliteSynchronous,
};

pub use self::campaigns::CampaignRow;
pub use self::census::Census;
pub use self::db::Db;
pub use self::error::{Cause, Error};
pub use self::games::GameRow;
pub use self::ids::{ChannelId, GameId, GuildId, MessageId};
pub use self::log::EntryExtras;
pub use self::outbox::{Backlog, Claim, Delay, Growing, WorkerId};
pub use self::outbox_item::{Destination, OutboxItem, Series, Subject};
pub use self::posted::Posted;
pub use self::questions::QuestionRow;
pub use self::reservation::Reservation;
pub use self::rolls::{HiddenRoll, Owner, SavedRoll, Secret, Show};
pub use self::saved::SavedText;
pub use self::unsent::Unsent;

pub type Result<T> = std::result::Result<T, Error>;

/// Short enough to leave time for an answer within Discord's three seconds.
const CONNECTION_WAIT: Duration = Duration::from_secs(2);
/// A connection that is silent for this long is taken for dead, as after a failover.
const STATEMENT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub enum Store {
    Postgres(PgPool),
    /// SQLite has one writer at a time, and a pool's queue is fairer than its busy loop.
    Sqlite {
        writer: SqlitePool,
        readers: SqlitePool,
    },
}

impl Store {
    /// Connects and migrates. A missing SQLite file is created.
    pub async fn open(address: &str) -> Result<Self> {
        Self::connect(address).await?.migrated(i64::MAX).await
    }

    async fn connect(address: &str) -> Result<Self> {
        Ok(match address.split_once(':') {
            Some(("postgres" | "postgresql", _)) => Store::Postgres(postgres::pool(address).await?),
            Some(("sqlite", _)) => {
                let file = SqliteConnectOptions::from_str(address)?
                    .create_if_missing(true)
                    .journal_mode(SqliteJournalMode::Wal)
                    .synchronous(SqliteSynchronous::Full)
                    .pragma("secure_delete", "on")
                    .busy_timeout(CONNECTION_WAIT);
                let writer = sqlite_pool(1).connect_with(file.clone()).await?;
                Store::Sqlite { writer, readers: sqlite_pool(4).connect_lazy_with(file) }
            }
            _ => return Err(Error::Address),
        })
    }

    /// A store that ends with the process. It has one connection, so hold one [`Db`] at a time.
    pub async fn in_memory() -> Result<Self> {
        Self::connect_in_memory().await?.migrated(i64::MAX).await
    }

    async fn connect_in_memory() -> Result<Self> {
        let pool =
            sqlite_pool(1).acquire_timeout(CONNECTION_WAIT * 30).connect("sqlite::memory:").await?;
        Ok(Store::Sqlite { writer: pool.clone(), readers: pool })
    }

    async fn migrated(self, up_to: i64) -> Result<Self> {
        match &self {
            Store::Postgres(pool) => {
                sqlx::migrate!("migrations/postgres").run_to(up_to, pool).await?
            }
            Store::Sqlite { writer, .. } => {
                sqlx::migrate!("migrations/sqlite").run_to(up_to, writer).await?
            }
        }
        Ok(self)
    }

    /// A connection for reading.
    pub async fn read(&self) -> Result<Db> {
        Ok(match self {
            Store::Postgres(pool) => Db::Postgres(pool.acquire().await?),
            Store::Sqlite { readers, .. } => Db::Sqlite(readers.acquire().await?),
        })
    }

    /// A transaction, which is rolled back unless it is committed.
    pub async fn write(&self) -> Result<Db> {
        Ok(match self {
            Store::Postgres(pool) => Db::PostgresWrite(with_timeout(pool.begin()).await?),
            Store::Sqlite { writer, .. } => {
                Db::SqliteWrite(writer.begin_with("BEGIN IMMEDIATE").await?)
            }
        })
    }
}

async fn with_timeout<T>(statement: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    let answered = tokio::time::timeout(STATEMENT_TIMEOUT, statement).await;
    answered.unwrap_or_else(|elapsed| Err(sqlx::Error::Io(elapsed.into())))
}

fn sqlite_pool(size: u32) -> SqlitePoolOptions {
    let pool = SqlitePoolOptions::new().max_connections(size).acquire_timeout(CONNECTION_WAIT);
    pool.idle_timeout(None).max_lifetime(None).test_before_acquire(false)
}
