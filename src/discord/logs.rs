//! The log, which holds no token, hand or order whatever `RUST_LOG` asks for.

use std::io::{self, IsTerminal};

use tracing::{Level, Metadata};
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::{EnvFilter, fmt};

/// Even the warnings of these quote whole events, or addresses with a token in them.
const INDISCREET: &[&str] = &["poise", "serenity::http", "serenity::gateway::ws"];

pub fn start(filter: EnvFilter) -> anyhow::Result<()> {
    let lines = fmt::layer().with_writer(io::stderr).with_ansi(io::stderr().is_terminal());
    let log = tracing_subscriber::registry().with(lines).with(filter).with(filter_fn(is_discreet));
    tracing::subscriber::set_global_default(log)?;
    // A panic's own message may quote the text that caused it.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        tracing::error!("panicked at {place}");
    }));
    Ok(())
}

/// Below a warning, libraries record the requests that pass through them.
fn is_discreet(entry: &Metadata) -> bool {
    let from = |module: &&str| entry.target().starts_with(module);
    from(&env!("CARGO_CRATE_NAME"))
        || (entry.is_event() && *entry.level() <= Level::WARN && !INDISCREET.iter().any(from))
}
