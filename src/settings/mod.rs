//! What the host sets in the environment.

mod shards;

use std::env::{self, VarError};
use std::fs;
use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tracing_subscriber::EnvFilter;

pub use self::shards::Shards;
use crate::config::Config;
use crate::engine::encoding;

const DEFAULT_DATABASE: &str = "sqlite://galloper.db";
const DEFAULT_GLOBAL_LIMIT: NonZeroU32 = NonZeroU32::new(50).unwrap();
const DEFAULT_USER_LIMIT: NonZeroU32 = NonZeroU32::new(20).unwrap();
const DEFAULT_EDIT_REST: Duration = Duration::from_secs(10);

/// It holds secrets, so it is not `Debug`.
pub struct Settings {
    pub token: Option<String>,
    pub database_url: String,
    pub log_filter: EnvFilter,
    pub logs_json: bool,
    /// Where `/health` and `/metrics` are served.
    pub monitor: Option<SocketAddr>,
    pub config: Config,
    /// With none, the process holds all of as many as Discord recommends.
    pub shards: Option<Shards>,
    /// Calls to Discord a second, for all processes together.
    pub global_rate: NonZeroU32,
    /// Interactions a second, for each user.
    pub user_rate: NonZeroU32,
    /// The least time between two edits of a board in play.
    pub edit_rest: Duration,
}

impl Settings {
    /// An error names the setting, and never quotes one that may be secret.
    pub fn from_env() -> Result<Self> {
        Ok(Self {
            token: setting("DISCORD_TOKEN", token)?,
            database_url: setting("DATABASE_URL", |url| Ok(url.to_owned()))?
                .unwrap_or_else(|| DEFAULT_DATABASE.to_owned()),
            log_filter: setting("RUST_LOG", log_filter)?.unwrap_or_else(|| EnvFilter::new("info")),
            logs_json: setting("GALLOPER_LOG_FORMAT", is_json)?.unwrap_or(false),
            monitor: setting("GALLOPER_MONITOR", address)?,
            config: Config::from_env()?,
            shards: setting("GALLOPER_SHARDS", str::parse)?,
            global_rate: setting("GALLOPER_GLOBAL_RATE", rate)?.unwrap_or(DEFAULT_GLOBAL_LIMIT),
            user_rate: setting("GALLOPER_USER_RATE", rate)?.unwrap_or(DEFAULT_USER_LIMIT),
            edit_rest: setting("GALLOPER_EDIT_REST", rest)?.unwrap_or(DEFAULT_EDIT_REST),
        })
    }
}

/// Sets what the environment lacks from the `.env` file in the working folder, or one above it.
pub fn read_dot_env() -> Result<()> {
    let folder = env::current_dir().context(".env")?;
    let file = folder.ancestors().map(|it| it.join(".env")).find(|it| it.is_file());
    let Some(file) = file else { return Ok(()) };
    // PowerShell writes UTF-16.
    let text =
        encoding::decode(&fs::read(file).context(".env")?).context(".env: it is not text")?;
    match dotenvy::from_read(text.as_bytes()) {
        // The error itself quotes the line, which may hold the token.
        Err(dotenvy::Error::LineParse(line, _)) => {
            let name: String = line.chars().take_while(|c| matches!(c, 'A'..='Z' | '_')).collect();
            bail!(
                ".env: cannot read the line that starts “{name}”. Write NAME=value, \
                 with single quotes around a value that has a space or a backslash."
            )
        }
        read => read.context(".env"),
    }
}

/// An empty setting is one that is not set.
fn setting<T>(name: &'static str, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    match env::var(name) {
        Ok(value) if !value.trim().is_empty() => read(value.trim()).map(Some).context(name),
        Ok(_) | Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(_)) => bail!("{name}: it is not UTF-8 text"),
    }
}

fn token(value: &str) -> Result<String> {
    let token = value.strip_prefix("Bot ").unwrap_or(value);
    ensure!(
        token.chars().all(|letter| letter.is_ascii_graphic() && !matches!(letter, '"' | '\'')),
        "a token has no spaces, quotes or accents. Copy it again from the application's Bot page."
    );
    Ok(token.to_owned())
}

fn rate(value: &str) -> Result<NonZeroU32> {
    let rate = value.parse().ok().filter(|rate: &NonZeroU32| rate.get() <= 1_000_000);
    rate.context("it is how many a second, a whole number from 1 to 1000000")
}

fn rest(value: &str) -> Result<Duration> {
    let seconds = value.parse().ok().filter(|seconds| *seconds <= 60);
    seconds.map(Duration::from_secs).context("it is a whole number of seconds, from 0 to 60")
}

fn address(value: &str) -> Result<SocketAddr> {
    let wanted = "write an IP address and a port, such as 127.0.0.1:9090";
    value.parse().ok().context(wanted)
}

fn is_json(format: &str) -> Result<bool> {
    ensure!(matches!(format, "text" | "json"), "it can be text or json");
    Ok(format == "json")
}

fn log_filter(value: &str) -> Result<EnvFilter> {
    EnvFilter::try_new(value).map_err(|error| anyhow::anyhow!("{error}. Try info or debug."))
}
