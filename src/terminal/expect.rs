//! What a script says must and must not be seen, and by whom.

use anyhow::{Result, bail, ensure};

use super::cast::Cast;
use super::screen::Sight;
use crate::engine::UserId;
use crate::engine::words::single_spaced;

const FORMS: &str = "Write “= ann sees WORDS”. In place of “sees” there can be “does not see”, \
    “never saw”, “is rung” or “is not rung”; in place of a name “everyone”, “nobody” or “only ann \
    and bob”. There are also “= refused WORDS” and “= board shows WORDS”.";

/// Stands for any words, and for the end of a line.
const GAP: &str = "...";

pub enum Expectation<'a> {
    Refused(Words),
    Board { shows: bool, words: Words },
    People { who: Who<'a>, test: Test, holds: bool },
}

pub enum Who<'a> {
    /// It is in a channel.
    Everyone,
    /// These, and with `only` nobody else.
    Named { names: Vec<&'a str>, only: bool },
}

pub enum Test {
    /// After the last thing that was done.
    Sees(Words),
    EverSaw(Words),
    /// By a new DM or a ping.
    IsRung,
}

/// Words to look for, in which case, spacing and the shape of quotes do not count.
pub struct Words(Vec<String>);

impl<'a> Expectation<'a> {
    pub fn read(line: &'a str) -> Result<Self> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let quoted = |words: &[&str]| Words::new(&words.join(" "));
        match &words[..] {
            ["refused", rest @ ..] => return Ok(Self::Refused(quoted(rest)?)),
            ["board", "shows", rest @ ..] => {
                return Ok(Self::Board { shows: true, words: quoted(rest)? });
            }
            ["board", "does", "not", "show", rest @ ..] => {
                return Ok(Self::Board { shows: false, words: quoted(rest)? });
            }
            _ => {}
        }
        for at in 1..words.len() {
            let (test, holds) = match &words[at..] {
                ["sees" | "see", "nothing"] => (Test::Sees(Words(Vec::new())), false),
                ["sees" | "see", rest @ ..] => (Test::Sees(quoted(rest)?), true),
                ["does" | "do", "not", "see", rest @ ..] => (Test::Sees(quoted(rest)?), false),
                ["never", "saw", rest @ ..] => (Test::EverSaw(quoted(rest)?), false),
                ["is" | "are", "rung"] => (Test::IsRung, true),
                ["is" | "are", "not", "rung"] => (Test::IsRung, false),
                _ => continue,
            };
            let names = |names: &[&'a str]| {
                let names = names.iter().map(|name| name.trim_end_matches(','));
                names.filter(|name| *name != "and").collect()
            };
            let who = match (&words[..at], holds) {
                (["everyone"], true) if !matches!(test, Test::IsRung) => Who::Everyone,
                (["nobody"], true) => Who::Named { names: Vec::new(), only: true },
                (["only", rest @ ..], true) => Who::Named { names: names(rest), only: true },
                (["everyone" | "nobody" | "only", ..], _) => break,
                (all, _) => Who::Named { names: names(all), only: false },
            };
            return Ok(Self::People { who, test, holds });
        }
        bail!("cannot read this expectation. {FORMS}")
    }
}

impl Who<'_> {
    /// `sights` are the ones that the test looks at.
    pub fn check(&self, test: &Test, holds: bool, sights: &[Sight], cast: &Cast) -> Result<()> {
        let passes = |person: Option<UserId>| {
            sights.iter().any(|sight| match test {
                Test::Sees(words) | Test::EverSaw(words) => {
                    sight.posted.is_seen_by(person)
                        && words.are_in(&cast.with_channel_names(sight.posted.words()))
                }
                Test::IsRung => person.is_some_and(|person| sight.rings(person)),
            })
        };
        let (does, does_not) = match test {
            Test::Sees(_) => ("sees it", "does not see it"),
            Test::EverSaw(_) => ("saw it", "never saw it"),
            Test::IsRung => ("is rung", "is not rung"),
        };
        let Who::Named { names, only } = self else {
            ensure!(passes(None), "it is not in the channel");
            return Ok(());
        };
        let named = names.iter().map(|name| cast.known(name)).collect::<Result<Vec<_>>>()?;
        for person in &named {
            let found = if holds { does_not } else { does };
            ensure!(passes(Some(*person)) == holds, "{} {found}", cast.name(*person));
        }
        if *only {
            ensure!(!passes(None), "everyone {does}");
            for other in cast.everyone().filter(|person| !named.contains(person)) {
                ensure!(!passes(Some(other)), "{} {does}", cast.name(other));
            }
        }
        Ok(())
    }
}

impl Words {
    pub fn new(typed: &str) -> Result<Self> {
        let typed = plain(typed);
        let bare = typed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let parts = bare.unwrap_or(&typed).split(GAP).map(|part| part.trim().to_owned());
        let parts: Vec<String> = parts.filter(|part| !part.is_empty()).collect();
        ensure!(!parts.is_empty(), "this expectation names no words to look for");
        Ok(Self(parts))
    }

    /// In order, and never as the start or end of a longer word or number: `1 hit` is not in
    /// `11 hits`.
    pub fn are_in(&self, text: &str) -> bool {
        let text = plain(text);
        let joins = |before: &str, after: &str| {
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
        };
        let after = |from: usize, part: &String| {
            let starts = text[from..].char_indices().map(|(at, _)| from + at);
            let mut ends = starts
                .filter(|&at| text[at..].starts_with(part) && !joins(&text[..at], part))
                .map(|at| at + part.len());
            ends.find(|&end| !joins(part, &text[end..]))
        };
        self.0.iter().try_fold(0, after).is_some()
    }
}

fn plain(text: &str) -> String {
    let spaced = single_spaced(text).to_lowercase();
    spaced.replace(['‘', '’'], "'").replace(['“', '”'], "\"").replace('−', "-").replace('…', GAP)
}
