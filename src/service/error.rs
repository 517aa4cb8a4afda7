//! Why a request failed, and what its sender is told.

use crate::engine::{Failure, Refusal};
use crate::store::{self, Cause};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Store(#[from] store::Error),
    /// Our fault, not the user's. It goes into the log, so it holds no secret.
    #[error("{0}")]
    Broken(String),
}

impl Error {
    /// Whether the request itself was at fault, which the host need not hear of.
    pub fn is_refusal(&self) -> bool {
        matches!(self, Error::Refused(_) | Error::Store(store::Error::Quota(_)))
    }

    /// Why the database failed, if it did.
    pub fn cause(&self) -> Option<Cause> {
        if let Error::Store(error) = self { error.cause() } else { None }
    }

    pub fn explain(&self) -> String {
        match (self, self.cause()) {
            _ if self.is_refusal() => self.to_string(),
            (Error::Store(store::Error::Commit(_)), Some(Cause::Unreachable)) => {
                "The database stopped answering while that was being saved. \
                 Look at the game in a minute to see whether it counted."
                    .to_owned()
            }
            (Error::Store(store::Error::TooNew), _) => {
                "That needs something that a newer Galloper saved, which is safe. \
                 It can be done as soon as the bot’s host upgrades."
                    .to_owned()
            }
            (_, Some(Cause::Unreachable)) => {
                "The database is not answering, so nothing was changed. Try again in a minute."
                    .to_owned()
            }
            (_, None | Some(Cause::Other)) => {
                "Something went wrong in the bot, and nothing was changed. \
                 If it happens again, tell whoever hosts it: the cause is in its log."
                    .to_owned()
            }
            (_, Some(cause)) => format!(
                "That failed, and nothing was changed: {cause}. Tell whoever hosts the bot."
            ),
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(refusal) => Error::Refused(refusal),
            Failure::Broken(cause) => Error::Broken(cause),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Failure::from(error).into()
    }
}

impl From<getrandom::Error> for Error {
    fn from(error: getrandom::Error) -> Self {
        Error::Broken(format!("the system gave no random bytes: {error}"))
    }
}
