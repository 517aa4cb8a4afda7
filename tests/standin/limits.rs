//! Rate limits. The global figure is documented; those for a channel are the reported ones.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::faults::{Call, Route};
use super::rest::Reply;
use super::world::Channel;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Bucket {
    Global,
    Route(Route, Option<Channel>),
    OldEdits(Channel),
}

#[derive(Default)]
pub(super) struct Limits {
    pub lifted: bool,
    /// How many calls were turned away for coming too fast.
    pub refused: usize,
    /// When each bucket's window ends, and the calls made in it.
    windows: HashMap<Bucket, (Instant, u32)>,
}

pub(super) type Headers = Vec<(&'static str, String)>;

impl Limits {
    /// Counts a call, and gives the headers for its reply or else the 429.
    pub fn admit(&mut self, call: Call, now: Instant) -> Result<Headers, Reply> {
        if self.lifted || !call.route.is_limited() {
            return Ok(Vec::new());
        }
        if let (None, wait) = self.take(Bucket::Global, 50, 1, now) {
            return Err(too_fast(wait, 0).with(vec![("x-ratelimit-global", "true".into())]));
        }
        let (size, seconds) = match call.route {
            Route::CreateMessage | Route::EditMessage => (5, 5),
            _ => (5, 1),
        };
        let bucket = Bucket::Route(call.route, call.channel);
        let (left, wait) = self.take(bucket, size, seconds, now);
        let headers = vec![
            ("x-ratelimit-limit", size.to_string()),
            ("x-ratelimit-remaining", left.unwrap_or(0).to_string()),
            ("x-ratelimit-reset-after", wait.as_secs_f64().to_string()),
            ("x-ratelimit-bucket", format!("{:?}", call.route)),
        ];
        match left {
            Some(_) => Ok(headers),
            None => Err(too_fast(wait, 0).with(headers)),
        }
    }

    /// Edits of messages older than an hour have a limit of their own, which no header announces.
    pub fn refuse_old_edit(&mut self, channel: Channel, now: Instant) -> Option<Reply> {
        if self.lifted {
            return None;
        }
        let (left, wait) = self.take(Bucket::OldEdits(channel), 3, 6, now);
        left.is_none().then(|| too_fast(wait, 30046))
    }

    /// Gives the calls left after this one, if it may be made, and the time until the window ends.
    fn take(
        &mut self,
        bucket: Bucket,
        size: u32,
        seconds: u64,
        now: Instant,
    ) -> (Option<u32>, Duration) {
        let (ends, used) = self.windows.entry(bucket).or_insert((now, 0));
        if *ends <= now {
            (*ends, *used) = (now + Duration::from_secs(seconds), 0);
        }
        *used += 1;
        self.refused += usize::from(*used > size);
        (size.checked_sub(*used), *ends - now)
    }
}

pub(super) fn too_fast(wait: Duration, code: u32) -> Reply {
    let wait = wait.as_secs_f64();
    let body = serde_json::json!({
        "message": "You are being rate limited.", "retry_after": wait, "code": code,
    });
    let reply = Reply::json(&body).status(429);
    reply.with(vec![("retry-after", wait.to_string())])
}
