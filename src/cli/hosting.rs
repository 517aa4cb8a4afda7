//! The commands of whoever hosts the bot.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Subcommand;

use crate::monitor;
use crate::settings::Settings;
use crate::store::transfer;

#[derive(Subcommand)]
pub enum Hosting {
    /// Ask the running bot whether it is well, at the address in GALLOPER_MONITOR
    Health,
    /// Copy the SQLite database to a new file, even while the bot runs
    Backup {
        /// The file to make
        file: PathBuf,
    },
    /// Copy a SQLite file, whole, into the empty Postgres database that DATABASE_URL names
    MoveToPostgres {
        /// The SQLite file, such as galloper.db. Stop the bot first
        file: PathBuf,
    },
}

impl Hosting {
    pub async fn run(self, settings: Settings, out: &mut dyn Write) -> Result<()> {
        match self {
            Hosting::Health => {
                let unset = "GALLOPER_MONITOR is not set. Start the bot with an address in it, \
                             such as 127.0.0.1:9090, and give this command the same.";
                monitor::check(settings.monitor.context(unset)?).await?;
                writeln!(out, "ok")?;
            }
            Hosting::Backup { file } => {
                transfer::back_up(&settings.database_url, &file).await?;
                writeln!(out, "Backed up to {}.", file.display())?;
            }
            Hosting::MoveToPostgres { file } => {
                let moved = transfer::move_to_postgres(&file, &settings.database_url).await?;
                for (table, rows) in moved {
                    writeln!(out, "{rows:>9} {table}")?;
                }
                let file = file.display();
                writeln!(
                    out,
                    "Moved. Start the bot with this DATABASE_URL. {file} is now a backup."
                )?;
            }
        }
        Ok(())
    }
}
