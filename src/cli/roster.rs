//! `galloper roster`.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::config::Config;
use crate::engine::words::{all_of, any_of, count, fold};
use crate::engine::{Refusal, Setup, roster};
use crate::systems;

/// Prints an outline that is itself a roster: what it says besides is in comments.
pub fn run(system: &str, file: &Path, out: &mut dyn Write) -> Result<()> {
    let Some(rules) = systems::find(&fold(system)) else {
        let ids = any_of(systems::ALL.iter().map(|rules| rules.about().id));
        bail!("there is no system “{system}”. It can be {ids}.");
    };
    let (config, bytes, about) = (Config::from_env()?, super::read(file)?, rules.about());
    let check = || -> Result<_, Refusal> {
        let roster::Reading { roster, remarks } = roster::read_file(&bytes, about.traits)?;
        let setup = Setup { roster, ..config.setup(about, config.text(about.sample))? };
        Ok((rules.seats(&setup)?, rules.guesses(&setup)?, setup.roster, remarks))
    };
    let (seats, guesses, roster, remarks) = check().with_context(|| file.display().to_string())?;
    remarks.iter().for_each(|remark| eprintln!("{remark}"));
    writeln!(out, "{}\n", roster.marked_outline(about.traits, &guesses))?;
    let paths = roster.paths();
    for (side, name) in roster.sides.iter().enumerate() {
        let own = seats.iter().filter(|&&seat| roster.entry(seat).side.0 == side);
        let names: Vec<_> = own.map(|seat| &paths[seat.0]).collect();
        writeln!(out, "// {name}, {}: {}", count(names.len(), "seat"), all_of(names))?;
    }
    Ok(())
}
