//! Counts for Prometheus. No label names a user, a server or a game.

use std::sync::LazyLock;
use std::time::Duration;

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::store::Census;

/// In seconds. Discord waits for three.
const BUCKETS: [f64; 10] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 3.0];

/// Like the log, they belong to the process.
static COUNTS: LazyLock<Counts> = LazyLock::new(|| Counts {
    answers: Histogram::new(BUCKETS),
    unanswered: Counter::default(),
    deliveries: Family::default(),
    errors: Counter::default(),
});

struct Counts {
    answers: Histogram,
    unanswered: Counter,
    deliveries: Family<[(&'static str, &'static str); 1], Counter>,
    errors: Counter,
}

pub fn count_answer(took: Duration, arrived: bool) {
    if arrived {
        COUNTS.answers.observe(took.as_secs_f64());
    } else {
        COUNTS.unanswered.inc();
    }
}

pub fn count_delivery(is_done: bool) {
    let outcome = if is_done { "done" } else { "put_off" };
    COUNTS.deliveries.get_or_create(&[("outcome", outcome)]).inc();
}

pub fn count_error() {
    COUNTS.errors.inc();
}

/// The page that Prometheus reads. `census` is `None` if the database did not answer.
pub(super) fn page(census: Option<Census>, connected: u32) -> Result<String, std::fmt::Error> {
    let mut registry = Registry::with_prefix("galloper");
    let Counts { answers, unanswered, deliveries, errors } = &*COUNTS;
    registry.register("answer_seconds", "From an interaction to its answer", answers.clone());
    registry.register("unanswered", "Answers that did not get through", unanswered.clone());
    registry.register("deliveries", "Attempts at a message or a refresh", deliveries.clone());
    registry.register("errors", "Errors in the log", errors.clone());

    let mut gauge = |name, help, value: i64| registry.register(name, help, ConstGauge::new(value));
    gauge("shards_connected", "This process's shards that are connected", connected.into());
    gauge("database_up", "Whether the database answers", census.is_some().into());
    if let Some(Census { open_games, queued, blocked }) = census {
        gauge("open_games", "Lobbies and games in play", open_games);
        gauge("outbox_queued", "Messages and refreshes not yet delivered", queued);
        gauge("outbox_blocked", "Those of them that wait for a channel", blocked);
    }
    if let Some(bytes) = resident_bytes() {
        gauge("resident_bytes", "This process's memory", bytes);
    }
    let mut page = String::new();
    encode(&mut page, &registry).map(|()| page)
}

/// `None` except on Linux.
fn resident_bytes() -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.split_whitespace().next()?.parse::<i64>().ok()? * 1024)
}
