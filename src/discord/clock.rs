//! An interaction's age by Discord's clock, however wrong the host's is.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use reqwest::header::DATE;
use serenity::all::InteractionId;

/// An id's upper bits count the milliseconds since then.
const DISCORD_EPOCH_MS: i64 = 1_420_070_400_000;

pub struct DiscordClock {
    /// The [`Lag`] of the last interaction that was answered in time.
    usual_lag: AtomicI64,
}

/// Milliseconds from Discord's time of an event to the host's time of its arrival.
#[derive(Clone, Copy)]
pub struct Lag(i64);

impl Lag {
    pub fn of(id: InteractionId) -> Self {
        Self(millis(SystemTime::now()) - DISCORD_EPOCH_MS - (id.get() >> 22).cast_signed())
    }
}

impl DiscordClock {
    /// Starts from the `Date` of a response that has just arrived.
    pub fn new(response: &reqwest::Response) -> Self {
        let date = response.headers().get(DATE).and_then(|date| date.to_str().ok());
        let date = date.and_then(|date| httpdate::parse_http_date(date).ok());
        let lag = date.map_or(0, |date| millis(SystemTime::now()) - millis(date));
        Self { usual_lag: lag.into() }
    }

    pub fn age(&self, lag: Lag) -> Duration {
        let age = lag.0 - self.usual_lag.load(Ordering::Relaxed);
        Duration::from_millis(age.try_into().unwrap_or(0))
    }

    /// For an interaction whose answer Discord took, which proves that it was fresh.
    pub fn adjust(&self, lag: Lag) {
        self.usual_lag.store(lag.0, Ordering::Relaxed);
    }
}

fn millis(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64
}
