//! A failed call to Discord, in words that are safe to log.

use std::error::Error as _;
use std::time::Duration;

use serenity::all::{Error, HttpError};
use tokio::time::{Instant, sleep};

use crate::courier::Undelivered;

/// Discord's error codes.
pub mod code {
    pub const UNKNOWN_CHANNEL: isize = 10003;
    pub const UNKNOWN_GUILD: isize = 10004;
    pub const UNKNOWN_MESSAGE: isize = 10008;
    pub const UNKNOWN_USER: isize = 10013;
    pub const DMS_OPENED_TOO_FAST: isize = 40003;
    pub const ALREADY_ANSWERED: isize = 40060;
    pub const NO_ACCESS: isize = 50001;
    pub const CANNOT_DM: isize = 50007;
    pub const THREAD_ARCHIVED: isize = 50083;
    pub const NO_SHARED_SERVER: isize = 50278;
    pub const THREAD_LOCKED: isize = 160_005;
    /// Those that mean "later", whatever their status.
    pub const BUSY: &[isize] = &[20028, 20029, 30046, 40062, 130_000, DMS_OPENED_TOO_FAST];
    /// AutoMod, a harmful link, explicit content, limited uploads.
    pub const CONTENT_BLOCKED: &[isize] = &[200_000, 240_000, 20009, 400_001];
}

/// serenity's own errors quote the address, which for an answer holds the interaction's token.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("Discord answered {status} with code {code}{fields}")]
    Answered { status: u16, code: isize, fields: String },
    /// The call may have taken effect.
    #[error("Discord did not answer: {0}")]
    NoResponse(String),
    #[error("it breaks a rule of Discord's: {0}")]
    Invalid(String),
}

impl Failure {
    pub fn code(&self) -> Option<isize> {
        match self {
            Failure::Answered { code, .. } => Some(*code),
            _ => None,
        }
    }

    pub fn is_bad_token(&self) -> bool {
        matches!(self, Failure::Answered { status: 401, .. })
    }

    /// The same call may work a little later.
    pub fn is_transient(&self) -> bool {
        match self {
            Failure::Answered { status, code, .. } => {
                matches!(status, 408 | 429 | 500..) || code::BUSY.contains(code)
            }
            Failure::NoResponse(_) => true,
            Failure::Invalid(_) => false,
        }
    }

    /// The fault is in the message, so another message might get through.
    pub fn is_about_content(&self) -> bool {
        match self {
            Failure::Answered { code: code::ALREADY_ANSWERED, .. } | Failure::NoResponse(_) => {
                false
            }
            Failure::Answered { status, code, .. } => {
                matches!(status, 400 | 413) || code::CONTENT_BLOCKED.contains(code)
            }
            Failure::Invalid(_) => true,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Http(HttpError::UnsuccessfulRequest(response)) => {
                let fields = response.error.errors.iter();
                Failure::Answered {
                    status: response.status_code.as_u16(),
                    code: response.error.code,
                    fields: fields.map(|it| format!("; {}: {}", it.path, it.code)).collect(),
                }
            }
            Error::Http(HttpError::Request(error)) => error.into(),
            Error::Model(error) => Failure::Invalid(error.to_string()),
            _ => Failure::NoResponse("its answer is unreadable".to_owned()),
        }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let causes = std::iter::successors(error.source(), |cause| (*cause).source());
        let root = causes.last().filter(|_| !error.is_decode());
        Failure::NoResponse(root.map_or_else(|| error.to_string(), ToString::to_string))
    }
}

impl From<Failure> for Undelivered {
    fn from(failure: Failure) -> Self {
        use code::*;
        match failure.code() {
            Some(UNKNOWN_CHANNEL | UNKNOWN_GUILD) => Undelivered::NoChannel,
            Some(UNKNOWN_MESSAGE) => Undelivered::NoMessage,
            Some(CANNOT_DM | NO_SHARED_SERVER | UNKNOWN_USER) => Undelivered::DmsClosed,
            Some(NO_ACCESS | THREAD_ARCHIVED | THREAD_LOCKED) => Undelivered::Forbidden,
            _ if failure.is_transient() => Undelivered::Outage(failure.to_string()),
            _ if failure.is_about_content() => Undelivered::Refused(failure.to_string()),
            // An unlisted refusal loses no message, and is not retried often enough to earn a ban.
            _ => Undelivered::Forbidden,
        }
    }
}

/// Repeats a call while its failures are transient and there is time.
pub async fn retry<T, F>(until: Instant, mut call: impl FnMut() -> F) -> Result<T, Failure>
where
    F: Future<Output = serenity::Result<T>>,
{
    let mut pause = Duration::from_millis(25);
    loop {
        match call().await.map_err(Failure::from) {
            Err(failure) if failure.is_transient() && Instant::now() + pause < until => {
                sleep(pause).await;
                pause *= 2;
            }
            done => return done,
        }
    }
}
