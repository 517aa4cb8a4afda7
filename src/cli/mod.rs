//! The command line.

mod dice;
mod hosting;
mod map;
mod play;
mod roster;

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{panic, thread};

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};

use crate::discord;
use crate::render::picture::FONT_NOTICE;
use crate::settings::{Settings, read_dot_env};

/// A Discord bot that umpires wargames: it deals the hands, keeps the secrets, delays the orders
/// and rolls the dice.
///
/// With no command it runs the bot. Settings come from the environment or a .env file:
/// DISCORD_TOKEN, DATABASE_URL, RUST_LOG and GALLOPER_*.
#[derive(Parser)]
#[command(version)]
struct Program {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play at this terminal, with no Discord
    Play(play::Play),
    /// Roll dice: 2d6+3, "10d6 4+"
    Roll(dice::Roll),
    /// Work out the exact odds of a roll
    Odds(dice::Dice),
    /// Show how a roster is read, and check it against a system's rules
    Roster {
        /// The rule system, as in /game new
        system: String,
        /// An outline or a CSV file; - is standard input
        file: PathBuf,
    },
    /// Read a battlefield, draw it, and measure on it
    Map(map::Map),
    /// Check an ended game's rolls and shuffles against its seed
    Verify {
        /// The .json file of /game export, or each of its parts
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The digest that was posted in the channel when the game ended
        #[arg(long, value_name = "D")]
        digest: Option<String>,
    },
    #[command(flatten)]
    Hosting(hosting::Hosting),
    /// Print the licences of Galloper and of the font inside it
    Licences,
}

/// Runs the program with this process's arguments and environment.
pub fn main() -> ExitCode {
    let program = Program::parse();
    // Windows gives the main thread 1 MiB of stack, and Linux 8.
    let thread = thread::Builder::new().stack_size(8 << 20);
    let ran = read_dot_env().and_then(|()| {
        let running = thread.spawn(|| run(program, &mut io::stdout()))?;
        running.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    });
    match ran {
        Ok(code) => code,
        // Whoever was reading has all that they want, as `head` has.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            writeln!(io::stderr(), "error: {error:#}").ok();
            ExitCode::FAILURE
        }
    }
}

fn run(program: Program, out: &mut dyn Write) -> Result<ExitCode> {
    match program.command {
        None => {
            let settings = Settings::from_env()?;
            return tokio::runtime::Runtime::new()?.block_on(discord::run(settings));
        }
        Some(Command::Play(play)) => {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            runtime.block_on(play.run(out))?;
        }
        Some(Command::Hosting(hosting)) => {
            tokio::runtime::Runtime::new()?.block_on(hosting.run(Settings::from_env()?, out))?;
        }
        Some(Command::Roll(roll)) => roll.run(out)?,
        Some(Command::Odds(dice)) => dice.odds(out)?,
        Some(Command::Roster { system, file }) => roster::run(&system, &file, out)?,
        Some(Command::Map(map)) => map.run(out)?,
        Some(Command::Verify { files, digest }) => {
            let files = files.iter().map(|path| Ok((path.display().to_string(), read(path)?)));
            let files: Vec<_> = files.collect::<Result<_>>()?;
            write!(out, "{}", crate::record::verify(&files, digest.as_deref())?)?;
        }
        Some(Command::Licences) => write!(
            out,
            "Galloper is under the {} licence. Its pictures are lettered in DejaVu, whose \
             licence follows.\n\n{FONT_NOTICE}",
            env!("CARGO_PKG_LICENSE")
        )?,
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

/// The bytes of a file, or of standard input for `-`. An endless one is refused.
fn read(path: &Path) -> Result<Vec<u8>> {
    const MOST: u64 = 256 << 20;
    let mut bytes = Vec::new();
    let read = match path.to_str() {
        Some("-") => io::stdin().take(MOST + 1).read_to_end(&mut bytes),
        _ => File::open(path).and_then(|file| file.take(MOST + 1).read_to_end(&mut bytes)),
    };
    let size = read.with_context(|| format!("cannot read {}", path.display()))?;
    anyhow::ensure!(size as u64 <= MOST, "{} is over {} MB", path.display(), MOST >> 20);
    Ok(bytes)
}
