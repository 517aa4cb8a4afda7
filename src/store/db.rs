//! One connection to either engine, and the few ways in which a statement is run.

use std::borrow::Cow;
use std::convert::identity;

use sqlx::error::BoxDynError;
use sqlx::pool::PoolConnection;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{
    Database, Decode, FromRow, PgConnection, Postgres, Sqlite, SqliteConnection, Transaction, Type,
};

use super::{ChannelId, Error, GameId, GuildId, MessageId, Result, with_timeout};
use crate::engine::UserId;

pub enum Db {
    Postgres(PoolConnection<Postgres>),
    PostgresWrite(Transaction<'static, Postgres>),
    Sqlite(PoolConnection<Sqlite>),
    SqliteWrite(Transaction<'static, Sqlite>),
}

/// A value for `$1`, `$2` and so on. These are the only three column types in use.
#[derive(Clone, Copy)]
pub enum Param<'a> {
    Number(Option<i64>),
    Text(Option<&'a str>),
    Bytes(&'a [u8]),
}

/// `params![game, &text]`.
macro_rules! params {
    ($($value:expr),* $(,)?) => {
        &[$($crate::store::db::Param::from($value)),*]
    };
}
pub(super) use params;

/// The statement as it locks its rows on Postgres, and as it is where no lock is wanted or needed.
macro_rules! locking {
    ($db:expr, $sql:literal) => {
        if $db.locks_rows() { concat!($sql, " FOR UPDATE") } else { $sql }
    };
}
pub(super) use locking;

/// A tuple of columns, or a struct that has their names.
pub trait Row: for<'r> FromRow<'r, PgRow> + for<'r> FromRow<'r, SqliteRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, PgRow> + for<'r> FromRow<'r, SqliteRow> + Send + Unpin> Row for T {}

pub(super) enum Connection<'a> {
    Postgres(&'a mut PgConnection),
    Sqlite(&'a mut SqliteConnection),
}

macro_rules! bound {
    ($query:expr, $params:expr, $text:expr) => {
        $params.iter().fold($query, |query, param| match *param {
            Param::Number(number) => query.bind(number),
            Param::Text(text) => query.bind(text.map($text)),
            Param::Bytes(bytes) => query.bind(bytes),
        })
    };
}

/// Postgres cannot store this character, which shows as nothing anyway. JSON has it escaped.
pub(super) fn without_nul(text: &str) -> Cow<'_, str> {
    if text.contains('\0') { text.replace('\0', "").into() } else { text.into() }
}

impl Db {
    pub async fn commit(self) -> Result<()> {
        match self {
            Db::PostgresWrite(write) => with_timeout(write.commit()).await.map_err(Error::Commit),
            Db::SqliteWrite(write) => write.commit().await.map_err(Error::Commit),
            Db::Postgres(_) | Db::Sqlite(_) => Ok(()),
        }
    }

    /// A write on SQLite already holds the whole file.
    pub(super) fn locks_rows(&self) -> bool {
        matches!(self, Db::PostgresWrite(_))
    }

    pub(super) fn is_postgres(&self) -> bool {
        matches!(self, Db::Postgres(_) | Db::PostgresWrite(_))
    }

    /// Returns how many rows it changed.
    pub(super) async fn run(&mut self, sql: &'static str, params: &[Param<'_>]) -> Result<u64> {
        Ok(match self.connection() {
            Connection::Postgres(on) => {
                with_timeout(bound!(sqlx::query(sql), params, without_nul).execute(on))
                    .await?
                    .rows_affected()
            }
            Connection::Sqlite(on) => {
                bound!(sqlx::query(sql), params, identity).execute(on).await?.rows_affected()
            }
        })
    }

    pub(super) async fn all<T: Row>(
        &mut self,
        sql: &'static str,
        params: &[Param<'_>],
    ) -> Result<Vec<T>> {
        Ok(match self.connection() {
            Connection::Postgres(on) => {
                with_timeout(bound!(sqlx::query_as(sql), params, without_nul).fetch_all(on)).await?
            }
            Connection::Sqlite(on) => {
                bound!(sqlx::query_as(sql), params, identity).fetch_all(on).await?
            }
        })
    }

    /// For a statement that gives at most one row.
    pub(super) async fn one<T: Row>(
        &mut self,
        sql: &'static str,
        params: &[Param<'_>],
    ) -> Result<Option<T>> {
        Ok(self.all(sql, params).await?.pop())
    }

    /// For a statement that gives one column of at most one row.
    pub(super) async fn value<T>(
        &mut self,
        sql: &'static str,
        params: &[Param<'_>],
    ) -> Result<Option<T>>
    where
        (T,): Row,
    {
        Ok(self.one::<(T,)>(sql, params).await?.map(|(value,)| value))
    }

    pub(super) fn connection(&mut self) -> Connection<'_> {
        match self {
            Db::Postgres(on) => Connection::Postgres(on),
            Db::PostgresWrite(on) => Connection::Postgres(on),
            Db::Sqlite(on) => Connection::Sqlite(on),
            Db::SqliteWrite(on) => Connection::Sqlite(on),
        }
    }
}

/// Makes each type, and its `Option`, a number. Discord's ids fit in 63 bits.
macro_rules! numbers {
    ($($kind:ty: $convert:expr),* $(,)?) => {$(
        impl From<$kind> for Param<'_> {
            fn from(value: $kind) -> Self {
                Some(value).into()
            }
        }

        impl From<Option<$kind>> for Param<'_> {
            fn from(value: Option<$kind>) -> Self {
                Param::Number(value.map($convert))
            }
        }
    )*};
}

numbers! {
    i64: |number| number,
    u32: i64::from,
    bool: i64::from,
    u64: u64::cast_signed,
    GameId: |id| id.0,
    UserId: |id| id.0.cast_signed(),
    ChannelId: |id| id.0.cast_signed(),
    GuildId: |id| id.0.cast_signed(),
    MessageId: |id| id.0.cast_signed(),
}

/// Reads each id from a number.
macro_rules! ids {
    ($($id:ident),*) => {$(
        impl<D: Database> Type<D> for $id where i64: Type<D> {
            fn type_info() -> D::TypeInfo {
                <i64 as Type<D>>::type_info()
            }
        }

        impl<'r, D: Database> Decode<'r, D> for $id where i64: Decode<'r, D> {
            fn decode(value: D::ValueRef<'r>) -> std::result::Result<Self, BoxDynError> {
                <i64 as Decode<D>>::decode(value).map(|number| Self(number as _))
            }
        }
    )*};
}

ids!(GameId, UserId, ChannelId, GuildId, MessageId);

impl<'a> From<&'a str> for Param<'a> {
    fn from(text: &'a str) -> Self {
        Param::Text(Some(text))
    }
}

impl<'a> From<&'a String> for Param<'a> {
    fn from(text: &'a String) -> Self {
        Param::Text(Some(text))
    }
}

impl<'a> From<Option<&'a str>> for Param<'a> {
    fn from(text: Option<&'a str>) -> Self {
        Param::Text(text)
    }
}

impl<'a> From<&'a [u8]> for Param<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Param::Bytes(bytes)
    }
}
