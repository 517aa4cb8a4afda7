//! Keeps a second bot off a SQLite file.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::str::FromStr;
use std::time::Duration;

use sqlx::sqlite::SqliteConnectOptions;
use tokio::time::{Instant, sleep};

use super::{CONNECTION_WAIT, Error, Result};

/// A lock on a file beside the database. The system lifts it when its process ends, however it ends.
pub struct Reservation {
    _lock: Option<File>,
}

impl Reservation {
    /// Postgres may be shared, so it needs none.
    pub async fn take(address: &str) -> Result<Self> {
        if !address.starts_with("sqlite:") {
            return Ok(Self { _lock: None });
        }
        let options = SqliteConnectOptions::from_str(address)?;
        let database = options.get_filename();
        let mut path = database.canonicalize().unwrap_or(database.to_owned()).into_os_string();
        path.push("-lock");
        // Windows cannot lock a file that is open only for appending.
        let lock = match File::options().create(true).write(true).truncate(false).open(path) {
            // Opening the database will say what is wrong with its folder.
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self { _lock: None }),
            opened => opened.map_err(Error::Lock)?,
        };
        // A process that has just been killed takes a moment to release its lock.
        let deadline = Instant::now() + CONNECTION_WAIT;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Self { _lock: Some(lock) }),
                Err(TryLockError::Error(error)) => return Err(Error::Lock(error)),
                Err(_) if Instant::now() > deadline => return Err(Error::InUse),
                Err(_) => sleep(Duration::from_millis(20)).await,
            }
        }
    }
}
