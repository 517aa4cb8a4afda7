//! Notices the gateway closes that serenity 0.12 mishandles. Its tracing is the only sign of them.
//!
//! After a close with code 4003, 4010, 4011 or no code, a shard's runner reads the ended stream in
//! a busy loop until a heartbeat fails. After 4012 it reconnects for ever.

use std::cell::Cell;
use std::fmt::Debug;

use serenity::all::ShardId;
use tokio::sync::mpsc::UnboundedSender;
use tracing::field::Field;
use tracing::{Event, Level, Metadata, Subscriber, span};
use tracing_subscriber::layer::{Context, Layer};

const RUNNER: &str = "serenity::gateway::bridge::shard_runner";
const SHARD: &str = "serenity::gateway::shard";

/// A runner logs twice for each read, and tokio makes a healthy one yield within hundreds of reads.
const BUSY_LOOP: u32 = 10_000;

/// serenity's words, and ours.
const FATAL: [(&str, &str); 3] = [
    ("invalid shard data", "4010: it does not accept these shards. Check GALLOPER_SHARDS."),
    (
        "too many guilds",
        "4011: the bot needs more shards. Raise the total in GALLOPER_SHARDS, or leave it unset, \
         and start the bot again.",
    ),
    ("close 4012", "4012: it has retired this version of its API. Upgrade Galloper."),
];

thread_local! {
    /// Lines that this thread's runner has logged since it last yielded.
    static LINES: Cell<u32> = const { Cell::new(0) };
}

pub enum Close {
    /// The shard must be started again.
    Stuck(ShardId),
    /// Reconnecting would not help. It holds the code and the remedy.
    Fatal(&'static str),
}

pub struct CloseDetector(pub UnboundedSender<Close>);

impl CloseDetector {
    pub fn reads(entry: &Metadata) -> bool {
        matches!(entry.target(), RUNNER | SHARD) && (entry.is_event() || entry.name() == "run")
    }
}

impl<S: Subscriber> Layer<S> for CloseDetector {
    /// The runner's span is entered at each poll.
    fn on_enter(&self, _: &span::Id, _: Context<'_, S>) {
        LINES.set(0);
    }

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let close = if *event.metadata().level() <= Level::WARN {
            let line = message(event);
            FATAL.iter().find(|(words, _)| line.contains(words)).map(|(_, why)| Close::Fatal(why))
        } else if LINES.replace(LINES.get().saturating_add(1)) == BUSY_LOOP {
            shard_in(&message(event)).map(Close::Stuck)
        } else {
            None
        };
        if let Some(close) = close {
            self.0.send(close).ok();
        }
    }
}

fn message(event: &Event) -> String {
    let mut line = String::new();
    event.record(&mut |_: &Field, value: &dyn Debug| line += &format!("{value:?}"));
    line
}

fn shard_in(line: &str) -> Option<ShardId> {
    line.split_once("ShardId(")?.1.split_once(')')?.0.parse().ok().map(ShardId)
}
