//! Feeding a session: from a script, or from somebody at a keyboard.

use std::io::{self, BufRead, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::expect::Expectation;
use super::script::{Line, QUOTES, Step, goes_on};
use super::{GREETING, Session};
use crate::engine::words::{all_of, count};

/// Plays a script, echoing each line. One that states an expectation is a test: it fails at its
/// first fault, and at a refusal that it did not expect. Any other plays on to its end.
pub async fn play(
    session: &mut Session,
    name: &str,
    script: impl Iterator<Item = io::Result<String>>,
    mut is_test: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let mut lines = (1..).zip(script);
    let (mut faults, mut refusal, mut unexpected) = (0, None, None);
    while let Some((number, line)) = lines.next() {
        let at = || format!("{name}:{number}");
        let mut line = line.with_context(at)?;
        while goes_on(&line) {
            let more =
                lines.next().with_context(|| format!("{}: this {QUOTES} is not closed", at()));
            line = format!("{line}\n{}", more?.1.with_context(at)?);
        }
        let (is_expectation, is_idle) = match Line::read(&line).map(|line| line.step) {
            Ok(Step::Quit) => break,
            Ok(Step::Expect(Expectation::Refused(_))) => {
                refusal = None;
                (true, true)
            }
            Ok(Step::Expect(_)) => (true, true),
            Ok(Step::Nothing) => (false, true),
            _ => (line.trim_start().starts_with('='), false),
        };
        is_test |= is_expectation;
        if !is_idle {
            unexpected = unexpected.or(refusal.take());
        }
        if let Some(unexpected) = unexpected.take_if(|_| is_test) {
            return Err(unexpected);
        }
        writeln!(out, "{}", line.trim())?;
        match session.line(&line).await {
            Ok(seen) => {
                out.write_all(seen.printed.as_bytes())?;
                let fault = |words| anyhow!("{}: {}\nwas refused: {words}", at(), line.trim());
                refusal = refusal.or(seen.refusal().map(fault));
            }
            Err(fault) if is_test => {
                let last = session.last_in_full();
                bail!("{}: {}\n{fault:#}\nThe last messages were:\n{last}", at(), line.trim())
            }
            Err(fault) => {
                faults += 1;
                writeln!(io::stderr(), "{}: {fault:#}", at())?;
            }
        }
    }
    ensure!(faults == 0, "{name}: {} could not be played", count(faults, "line"));
    if is_test {
        refusal.map_or(Ok(()), Err)?;
        let fixed_rolls = session.service.world.fixed_rolls();
        let left: Vec<_> =
            fixed_rolls.dice.iter().map(u32::to_string).chain(fixed_rolls.cards.clone()).collect();
        ensure!(left.is_empty(), "{name}: fixed but never rolled or drawn: {}", all_of(left));
    }
    Ok(())
}

/// Prompts until the input ends.
pub async fn converse(
    session: &mut Session,
    keyboard: &mut dyn BufRead,
    out: &mut dyn Write,
) -> Result<()> {
    out.write_all(GREETING.as_bytes())?;
    let mut typed = String::new();
    loop {
        match typed.is_empty() {
            true => write!(out, "{}> ", session.speaker)?,
            false => write!(out, "| ")?,
        }
        out.flush()?;
        let mut bytes = Vec::new();
        if keyboard.read_until(b'\n', &mut bytes)? == 0 {
            return Ok(writeln!(out)?);
        }
        typed += &String::from_utf8_lossy(&bytes).replace('\r', "");
        if goes_on(&typed) {
            continue;
        }
        let line = std::mem::take(&mut typed);
        if matches!(Line::read(&line), Ok(Line { step: Step::Quit, .. })) {
            return Ok(());
        }
        match session.line(&line).await {
            Ok(seen) => out.write_all(seen.printed.as_bytes())?,
            Err(fault) => writeln!(out, "  {fault:#}")?,
        }
    }
}
