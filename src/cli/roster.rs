//! `galloper roster`.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::config::Config;
use crate::engine::words::{all_of, any_of, count, fold};
use crate::engine::{Refusal, roster};
use crate::systems;

/// Prints an outline that is itself a roster: what it says besides is in comments.
pub fn run(system: &str, file: &Path, out: &mut dyn Write) -> Result<()> {
    let Some(rules) = systems::find(&fold(system)) else {
        let ids = any_of(systems::ALL.iter().map(|rules| rules.about().id));
        bail!("there is no system “{system}”. It can be {ids}.");
    };
    let (config, bytes, about) = (Config::from_env()?, super::read(file)?, rules.about());
    let check = || -> Result<_, Refusal> {
        let setup = config.setup(about, &roster::decode(&bytes)?)?;
        Ok((rules.seats(&setup)?, setup.roster))
    };
    let (seats, roster) = check().with_context(|| file.display().to_string())?;
    writeln!(out, "{}\n", roster.outline(about.traits))?;
    for (side, name) in roster.sides.iter().enumerate() {
        let entries = seats.iter().map(|seat| roster.entry(*seat));
        let names: Vec<_> = entries.filter(|it| it.side.0 == side).map(|it| &it.name).collect();
        writeln!(out, "// {name}, {}: {}", count(names.len(), "seat"), all_of(names))?;
    }
    Ok(())
}
