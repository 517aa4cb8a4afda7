//! What can go wrong with the database, and why it did.

use sqlx::postgres::PgDatabaseError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the database's address must start with postgres:// or sqlite://")]
    Address,
    #[error(
        "another Galloper is using this SQLite file. Stop it first: only Postgres can be shared."
    )]
    InUse,
    #[error("the lock file beside the database cannot be used: {0}")]
    Lock(std::io::Error),
    #[error(
        "the database's encoding is {0}, which cannot hold all that players write. \
         Make one with: createdb --encoding=UTF8 --template=template0"
    )]
    Encoding(String),
    #[error("{0}. If a private authority signed it, add &sslrootcert=ITS_FILE to the address.")]
    Certificate(sqlx::Error),
    #[error("{cause}: {0}", cause = Cause::of(.0))]
    Query(#[from] sqlx::Error),
    /// If it is [`Cause::Unreachable`], the write may or may not have been saved.
    #[error("a commit failed, since {cause}: {0}", cause = Cause::of(.0))]
    Commit(sqlx::Error),
    #[error("the database could not be brought up to date: {0}")]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error("a campaign or a deck was saved by a newer Galloper")]
    TooNew,
    /// serde's own message may quote a secret.
    #[error("a stored value is unreadable ({:?}, column {})", .0.classify(), .0.column())]
    Json(#[from] serde_json::Error),
    /// Worded for the player. Unlike a refusal, it comes midway through a write.
    #[error("{0}")]
    Quota(String),
}

/// Why a statement failed, in the words of `/health` and the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    /// Down, slow or locked.
    #[error("the database does not answer")]
    Unreachable,
    #[error("the database's disk is full")]
    Full,
    #[error("the database's disk is full or failing")]
    Io,
    #[error("the database is read-only")]
    ReadOnly,
    #[error("the database is damaged")]
    Corrupt,
    #[error("the database refuses a statement")]
    Other,
}

impl Error {
    /// `None` if the database itself is not at fault.
    pub fn cause(&self) -> Option<Cause> {
        match self {
            Error::Query(error) | Error::Commit(error) => Some(Cause::of(error)),
            _ => None,
        }
    }
}

impl Cause {
    fn of(error: &sqlx::Error) -> Self {
        let error = match error {
            sqlx::Error::Database(error) => error,
            sqlx::Error::ColumnDecode { .. } => return Cause::Other,
            _ => return Cause::Unreachable,
        };
        let code = error.code().unwrap_or_default();
        if error.try_downcast_ref::<PgDatabaseError>().is_some() {
            // https://www.postgresql.org/docs/current/errcodes-appendix.html
            return match (code.get(..2), &*code) {
                (_, "53100") => Cause::Full,
                (_, "58030") => Cause::Io,
                (_, "25006") => Cause::ReadOnly,
                (_, "XX001" | "XX002") => Cause::Corrupt,
                (Some("08" | "25" | "40" | "53" | "55" | "57"), _) => Cause::Unreachable,
                _ => Cause::Other,
            };
        }
        // https://sqlite.org/rescode.html
        match code.parse().map(|extended: u32| extended & 0xff) {
            Ok(13) => Cause::Full,
            Ok(10 | 14) => Cause::Io,
            Ok(8) => Cause::ReadOnly,
            Ok(11 | 26) => Cause::Corrupt,
            Ok(5 | 6) => Cause::Unreachable,
            _ => Cause::Other,
        }
    }
}
