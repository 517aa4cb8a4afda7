//! The log, which holds no token, hand or order whatever `RUST_LOG` asks for.

use std::io::{self, IsTerminal};

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tracing::{Event, Level, Metadata, Subscriber};
use tracing_subscriber::filter::{FilterExt, filter_fn};
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::{EnvFilter, Layer, fmt};

use super::closes::{Close, CloseDetector};
use crate::monitor::metrics;

/// Even the warnings of these quote whole events, or addresses with a token in them.
const QUOTES_SECRETS: &[&str] = &["poise", "serenity::http", "serenity::gateway::ws"];

/// Returns the gateway closes that only serenity's tracing reveals.
pub fn start(filter: EnvFilter, as_json: bool) -> anyhow::Result<UnboundedReceiver<Close>> {
    let lines = fmt::layer().with_writer(io::stderr).with_ansi(io::stderr().is_terminal());
    let lines = if as_json { lines.json().flatten_event(true).boxed() } else { lines.boxed() };
    let (sender, closes) = unbounded_channel();
    let log = tracing_subscriber::registry()
        .with(lines.and_then(ErrorCount).with_filter(filter.and(filter_fn(holds_no_secret))))
        .with(CloseDetector(sender).with_filter(filter_fn(CloseDetector::reads)));
    tracing::subscriber::set_global_default(log)?;
    // A panic's own message may quote the text that caused it.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        tracing::error!("panicked at {place}");
    }));
    Ok(closes)
}

/// Below a warning, libraries record the requests that pass through them.
fn holds_no_secret(entry: &Metadata) -> bool {
    let from = |module: &&str| entry.target().starts_with(module);
    from(&env!("CARGO_CRATE_NAME"))
        || (entry.is_event() && *entry.level() <= Level::WARN && !QUOTES_SECRETS.iter().any(from))
}

struct ErrorCount;

impl<S: Subscriber> Layer<S> for ErrorCount {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        if *event.metadata().level() == Level::ERROR {
            metrics::count_error();
        }
    }
}
