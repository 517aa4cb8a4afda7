//! The options and tables, as a game keeps them.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::about::{CLOCK, DELAYS, DISTANCES, RALLY_ROLL, REACH_FOOT};
use super::army::Initiative;
use super::planning;
use crate::dice::Check;
use crate::dispatches::Couriers;
use crate::engine::sheet::{self, Line};
use crate::engine::words::{all_of, clip, fold};
use crate::engine::{ConfigFile, Refusal, Setup, config_file, ensure};
use crate::map::{Quantity, tables};

const MINUTES_IN_A_DAY: u64 = 24 * 60;

#[derive(Clone, Serialize, Deserialize)]
pub struct Tables {
    pub delays: Delays,
    pub clock: Clock,
    pub code_words_reach_foot: bool,
    pub rally_roll: Option<Check>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub couriers: Option<Couriers>,
    #[serde(default)]
    pub distances: Distances,
}

/// On a map, from base to base.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Distances {
    pub contact: Quantity,
    pub led_in_person: Quantity,
    pub rejoin: Quantity,
    pub rally_point: Quantity,
    pub rally: Quantity,
    pub stays_within: Quantity,
}

/// In turns.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Delays {
    high: u32,
    medium: u32,
    low: u32,
    pub commander_lost: u32,
    pub led_in_person: u32,
}

/// In minutes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Clock {
    start: u32,
    minutes: u32,
}

impl Tables {
    pub fn read(setup: &Setup) -> Result<Self, Refusal> {
        Ok(Self {
            delays: Delays::read(setup.option(DELAYS))?,
            clock: Clock::read(setup.option(CLOCK))?,
            code_words_reach_foot: setup.option(REACH_FOOT) == "on",
            rally_roll: rally_roll(setup.option(RALLY_ROLL))?,
            couriers: Couriers::of(setup),
            distances: match setup.option(DISTANCES) {
                "" => Distances::default(),
                table => Distances::read(table)?,
            },
        })
    }
}

impl Distances {
    pub const FILE: ConfigFile = config_file!("orders/distances.txt");

    pub fn read(table: &str) -> Result<Self, Refusal> {
        let names = ["contact", "led in person", "rejoin", "rally point", "rally", "stays within"];
        let [contact, led_in_person, rejoin, rally_point, rally, stays_within] =
            tables::read_lengths(table, names)?;
        Ok(Self { contact, led_in_person, rejoin, rally_point, rally, stays_within })
    }
}

/// For a game that is older than the table.
impl Default for Distances {
    fn default() -> Self {
        Self::read(Self::FILE.built_in).expect("the built-in table is tested")
    }
}

impl Delays {
    pub fn read(table: &str) -> Result<Self, Refusal> {
        let names = ["high", "medium", "low", "commander lost", "led in person"];
        let [high, medium, low, commander_lost, led_in_person] =
            named(table, names)?.map(|row| row.number(0..=99));
        Ok(Self {
            high: high?,
            medium: medium?,
            low: low?,
            commander_lost: commander_lost?,
            led_in_person: led_in_person?,
        })
    }

    pub fn of(self, initiative: Initiative) -> u32 {
        match initiative {
            Initiative::High => self.high,
            Initiative::Medium => self.medium,
            Initiative::Low => self.low,
        }
    }
}

impl Clock {
    pub fn read(table: &str) -> Result<Self, Refusal> {
        let [start, minutes] = named(table, ["start", "minutes"])?;
        Ok(Self { start: start.time()?, minutes: minutes.number(1..=10_080)? })
    }

    /// `06:18`, or `day 2, 00:10`.
    pub fn at(self, turn: u32) -> String {
        let time =
            u64::from(self.start) + u64::from(turn.saturating_sub(1)) * u64::from(self.minutes);
        let of_day = format!("{:02}:{:02}", time % MINUTES_IN_A_DAY / 60, time % 60);
        match time / MINUTES_IN_A_DAY {
            0 => of_day,
            days => format!("day {}, {of_day}", days + 1),
        }
    }
}

pub fn rally_roll(typed: &str) -> Result<Option<Check>, Refusal> {
    if matches!(fold(typed).as_str(), "" | "none" | "off") {
        return Ok(None);
    }
    typed.parse().map(Some)
}

/// Each word with its card.
pub fn code_words(table: &str) -> Result<Vec<(&str, &str)>, Refusal> {
    let mut words: Vec<(&str, &str)> = Vec::new();
    for line in sheet::lines(table).filter(|_| fold(table) != "none") {
        let (word, card) = pair(line)?;
        planning::check_word(word, words.iter().map(|(word, _)| *word))
            .and(planning::check_card(card))
            .map_err(|cause| line.fault(cause))?;
        words.push((word, card));
    }
    Ok(words)
}

fn pair(line: Line<'_>) -> Result<(&str, &str), Refusal> {
    let fault = || line.fault(format!("“{}” needs a colon after its name.", clip(line.text, 60)));
    line.pair().ok_or_else(fault)
}

/// `name: value`, or cells of which one is the name and one a number.
#[derive(Default)]
struct Row<'a> {
    line: Line<'a>,
    name: &'a str,
    value: String,
}

/// One row for each of these names, and no other.
fn named<'a, const N: usize>(table: &'a str, names: [&'a str; N]) -> Result<[Row<'a>; N], Refusal> {
    let place = |typed: &str| names.iter().position(|name| fold(name) == fold(typed));
    let mut found = [const { None }; N];
    for line in sheet::lines(table).map(|line| line.before("//")) {
        let cells = line.cells(&[',', ';', '|', '\t']);
        let numbers = Vec::from_iter(cells.iter().filter(|it| it.starts_with(char::is_numeric)));
        let (name, value) = match (cells.iter().find(|it| place(it).is_some()), &numbers[..]) {
            (Some(name), [value]) => (name.as_str(), value.as_str()),
            (Some(name), _) if line.pair().is_none() => (name.as_str(), line.text),
            _ => line.pair().unwrap_or_default(),
        };
        let Some(place) = place(name) else {
            // Above the first row, a line with no number is a title or a heading.
            if found.iter().all(Option::is_none) && !line.text.contains(char::is_numeric) {
                continue;
            }
            let name = clip(pair(line)?.0, 60);
            return Err(line.fault(format!("“{name}” is not a row. They are {}.", all_of(names))));
        };
        let row = Row { line, name: names[place], value: sheet::clean(value) };
        if found[place].replace(row).is_some() {
            return Err(line.fault(format!("“{}” is given twice. Keep one.", names[place])));
        }
    }
    for (name, row) in names.iter().zip(&found) {
        ensure!(row.is_some(), "The table needs a line that starts “{name}:”.");
    }
    Ok(found.map(Option::unwrap_or_default))
}

impl Row<'_> {
    fn misread(&self, wanted: &str) -> Refusal {
        self.line.fault(format!("{} is {wanted}, not “{}”.", self.name, clip(&self.value, 60)))
    }

    fn number(&self, range: RangeInclusive<u32>) -> Result<u32, Refusal> {
        self.value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            self.misread(&format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    /// `6:00`, `06.00` or `0600`, in minutes.
    fn time(&self) -> Result<u32, Refusal> {
        let military = || self.value.split_at_checked(2).filter(|_| self.value.len() == 4);
        let read = || {
            let (hours, minutes) = self.value.split_once([':', '.']).or_else(military)?;
            let two_digits = minutes.len() == 2;
            let (hours, minutes): (u32, u32) = (hours.parse().ok()?, minutes.parse().ok()?);
            (two_digits && hours < 24 && minutes < 60).then(|| hours * 60 + minutes)
        };
        read().ok_or_else(|| self.misread("a time on the 24-hour clock, such as 06:00"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_read_however_it_is_pasted() {
        for text in [
            "Our clock\n- start: 06:30 // dawn\n- minutes = 5",
            "setting,value\n\"start\",\"06:30\"\nminutes,5,",
            "06:30;start;checked\n5;minutes;",
            "| Setting | Value |\n|---|---|\n| Start | 0630 |\n| Minutes | 5 |",
        ] {
            assert_eq!(Clock::read(text).unwrap().at(2), "06:35", "{text}");
        }
    }

    #[test]
    fn a_code_words_card_is_kept_whole() {
        let words = code_words("#1: At 6:00, hold // then run").unwrap();
        assert_eq!(words, [("#1", "At 6:00, hold // then run")]);
    }
}
