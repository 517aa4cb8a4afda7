//! `galloper play`.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use tracing_subscriber::EnvFilter;

use crate::config::Config;
use crate::engine::encoding;
use crate::store::Store;
use crate::terminal::{self, Session};

#[derive(Args)]
pub struct Play {
    /// A file of lines to play; - is standard input. With none, you are prompted
    script: Option<PathBuf>,
    /// Make the dice, the shuffles and the clock the same each time
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Play {
    pub async fn run(&self, out: &mut dyn Write) -> Result<()> {
        let log = tracing_subscriber::fmt().with_env_filter(EnvFilter::from_default_env());
        log.with_writer(io::stderr).try_init().ok();
        let mut session = Session::new(Store::in_memory().await?, Config::from_env()?, self.seed)?;
        session.colour = io::stdout().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        match self.script.as_deref().filter(|path| *path != "-") {
            Some(path) => {
                let name = path.display().to_string();
                let script = encoding::decode(&super::read(path)?);
                let script = script.with_context(|| format!("{name} is not a text file"))?;
                session.folder = path.parent().map(Path::to_owned).unwrap_or_default();
                let script = script.replace("\r\n", "\n").replace('\r', "\n");
                let lines = script.lines().map(|line| Ok(line.to_owned()));
                let is_test = script.lines().any(|line| line.trim_start().starts_with('='));
                terminal::play(&mut session, &name, lines, is_test, out).await
            }
            None if io::stdin().is_terminal() => {
                terminal::converse(&mut session, &mut io::stdin().lock(), out).await
            }
            None => {
                let lines = io::stdin().lock().lines();
                let lines = lines.map(|line| line.map(|line| line.replace('\u{feff}', "")));
                terminal::play(&mut session, "stdin", lines, false, out).await
            }
        }
    }
}
