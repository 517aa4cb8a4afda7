//! Reading the lines of a script.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::expect::Expectation;

/// Around text that is taken as it stands, over any number of lines.
pub const QUOTES: &str = "\"\"\"";

const LONGEST_WAIT: Duration = Duration::from_secs(10 * 366 * 24 * 3600);

pub struct Line<'a> {
    pub speaker: Option<&'a str>,
    pub step: Step<'a>,
}

pub enum Step<'a> {
    /// A comment, a blank line or only a speaker.
    Nothing,
    Expect(Expectation<'a>),
    /// Without its slash.
    Command(&'a str),
    Suggest(&'a str),
    Tap(&'a str),
    Pick(&'a str),
    Fill(&'a str),
    Again,
    Look,
    Save(&'a str),
    Go(&'a str),
    Name(&'a str),
    Manager(bool),
    Dms(bool),
    Dice(Vec<u32>),
    Cards(&'a str),
    Seed(u64),
    Wait(Duration),
    Outage(Duration),
    Help,
    Quit,
}

impl<'a> Line<'a> {
    pub fn read(line: &'a str) -> Result<Self> {
        let line = line.trim();
        let is_name = |name: &str| {
            name.starts_with(char::is_alphabetic)
                && name.chars().all(|it| it.is_alphanumeric() || "-_.'".contains(it))
        };
        Ok(match line.split_once('>').filter(|(name, _)| is_name(name.trim_end())) {
            Some((name, rest)) => Self { speaker: Some(name.trim()), step: step(rest.trim())? },
            None => Self { speaker: None, step: step(line)? },
        })
    }
}

fn step(line: &str) -> Result<Step<'_>> {
    let (word, rest) = first_word(line);
    let after = |mark: char| line.trim_start_matches(mark).trim_start();
    Ok(match (word, rest) {
        ("", _) => Step::Nothing,
        _ if line.starts_with('#') => Step::Nothing,
        _ if line.starts_with('=') => Step::Expect(Expectation::read(after('='))?),
        _ if line.starts_with('/') => Step::Command(after('/')),
        _ if line.starts_with('@') => Step::Pick(after('@')),
        ("suggest", command) => Step::Suggest(command.trim_start_matches('/')),
        ("fill", boxes) => Step::Fill(boxes),
        ("again", "") => Step::Again,
        ("look", "") => Step::Look,
        ("save", folder) => Step::Save(folder),
        ("in", place) => Step::Go(place),
        ("name", name) if !name.is_empty() => Step::Name(name),
        ("manager", switch) => Step::Manager(is_on(word, switch)?),
        ("dms", switch) => Step::Dms(is_on(word, switch)?),
        ("dice", faces) => Step::Dice(dice(faces)?),
        ("cards", cards) => Step::Cards(cards),
        ("seed", seed) => Step::Seed(seed.parse().context("a seed is a whole number: seed 7")?),
        ("wait", time) => Step::Wait(duration(time)?),
        ("outage", time) => Step::Outage(duration(time)?),
        ("restart", "") => Step::Outage(Duration::ZERO),
        ("help" | "?", "") => Step::Help,
        ("quit" | "exit", "") => Step::Quit,
        _ => Step::Tap(line),
    })
}

pub fn first_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

fn is_on(word: &str, switch: &str) -> Result<bool> {
    match switch {
        "" | "on" => Ok(true),
        "off" => Ok(false),
        _ => bail!("write “ann> {word} on” or “ann> {word} off”"),
    }
}

fn dice(faces: &str) -> Result<Vec<u32>> {
    let face = |face: &str| {
        let number = face.parse().ok().filter(|number| *number > 0);
        number.ok_or_else(|| anyhow!("“{face}” is not a face of a die. Write: dice 3 14 6"))
    };
    faces.split([' ', '\t', ',']).filter(|face| !face.is_empty()).map(face).collect()
}

fn duration(time: &str) -> Result<Duration> {
    let Ok(time) = humantime::parse_duration(time) else {
        bail!("“{time}” is not a length of time, as 90m, 25h and 7d are")
    };
    ensure!(time <= LONGEST_WAIT, "the clock moves at most 10 years at once");
    Ok(time)
}

/// Whether these lines have opened a quotation that goes on in the next.
pub fn goes_on(lines: &str) -> bool {
    !lines.trim_start().starts_with('#') && lines.matches(QUOTES).count() % 2 == 1
}

/// A line whose quotations are set aside, so that nothing in them is read as an option's name.
pub struct Quoted {
    pub line: String,
    quotations: Vec<String>,
}

impl Quoted {
    /// Stands on each side of a quotation's number. It is not a character, so nobody types it.
    const MARK: char = '\u{ffff}';

    pub fn new(text: &str) -> Self {
        let (mut line, mut quotations) = (String::new(), Vec::new());
        for (place, part) in text.replace(Self::MARK, "").split(QUOTES).enumerate() {
            if place % 2 == 0 {
                line += &part.replace(char::is_whitespace, " ");
            } else {
                line += &format!("{0}{1}{0}", Self::MARK, quotations.len());
                quotations.push(part.trim_matches('\n').to_owned());
            }
        }
        Self { line, quotations }
    }

    pub fn is_quotation(value: &str) -> bool {
        value.contains(Self::MARK)
    }

    /// A part of the line, with its quotations back in it.
    pub fn restore(&self, value: &str) -> String {
        let quotation = |number: &str| self.quotations.get(number.parse::<usize>().ok()?);
        let parts = value.split(Self::MARK).enumerate();
        parts
            .map(|(at, part)| quotation(part).filter(|_| at % 2 == 1).map_or(part, |it| it))
            .collect()
    }
}
