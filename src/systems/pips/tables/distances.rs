//! The distance bands of rule 8 and the toll of rule 4.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::sheet::{self, Kind, Line, Token};
use crate::engine::words::count;
use crate::engine::{Refusal, ensure, refuse};
use crate::map::{self, Ground};

const MOST_BANDS: usize = 8;
const MOST_PIPS: u32 = 6;
const MOST_COST: u32 = 20;
const CM: &[&str] = &["cm", "cms", "centimetres", "centimeters"];
const INCHES: &[&str] = &["in", "ins", "inch", "inches"];
const OTHER_UNITS: &[&str] = &["mm", "m", "ft", "feet", "yards", "paces", "hex", "hexes"];
const TOLLS: &[&str] = &["toll", "tolls"];
const COSTS: &[&str] = &["cost", "costs", "costing"];
const BAND: &str = "“up to 12 cm: 2 pips, cost 1”";
const TOLL: &str = "“toll every 20 cm”";

/// In hundredths of the game's unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Length(u32);

impl Length {
    fn of(number: f64) -> Option<Self> {
        (0.0..10_000.0).contains(&number).then(|| Self((number * 100.0).round() as u32))
    }
}

impl fmt::Display for Length {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", f64::from(self.0) / 100.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Unit {
    Cm,
    Inches,
}

impl Unit {
    fn named(token: &Token) -> Option<Self> {
        let cm = token.is_any(CM).then_some(Self::Cm);
        cm.or((token.is_any(INCHES) || token.kind == Kind::Sign('"')).then_some(Self::Inches))
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if *self == Self::Cm { "cm" } else { "inches" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Band {
    up_to: Length,
    pub most: u32,
    /// Of each pip.
    pub cost: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Distances {
    unit: Unit,
    /// A gift loses a pip for each full step of this length.
    toll_step: Length,
    /// Nearest first. The place after the last is "beyond", where no pip reaches.
    pub bands: Vec<Band>,
}

impl Distances {
    /// A length of the map in the game's unit, to the nearest tenth.
    pub fn on_map(&self, length: map::Length, ground: &Ground) -> Length {
        let unit = if self.unit == Unit::Cm { map::Unit::Cm } else { map::Unit::In };
        Length((ground.quantity(length, unit).length.0.unsigned_abs() + 5) / 10 * 10)
    }

    pub fn show(&self, distance: Length) -> String {
        format!("{distance} {}", self.unit)
    }

    pub fn toll(&self, distance: Length) -> u32 {
        distance.0 / self.toll_step.0.max(1)
    }

    /// The distances at which this is the toll.
    pub fn toll_name(&self, toll: u32) -> String {
        let [from, to] =
            [toll, toll + 1].map(|steps| Length(self.toll_step.0.saturating_mul(steps)));
        match toll {
            0 => format!("under {to} {}", self.unit),
            _ if self.toll_step.0.is_multiple_of(100) && self.toll_step.0 > 100 => {
                format!("{from}–{} {}", Length(to.0 - 100), self.unit)
            }
            _ => format!("{from} to under {to} {}", self.unit),
        }
    }

    /// A boundary belongs to the nearer band.
    pub fn band(&self, distance: Length) -> usize {
        self.bands.iter().take_while(|band| band.up_to < distance).count()
    }

    pub fn band_name(&self, place: usize) -> String {
        match (self.bands.get(place), self.bands.last()) {
            (Some(band), _) => format!("up to {} {}", band.up_to, self.unit),
            (None, last) => format!("over {} {}", last.map_or(Length(0), |it| it.up_to), self.unit),
        }
    }

    pub fn describe(&self) -> Vec<String> {
        let bands = self.bands.iter().enumerate().map(|(place, Band { most, cost, .. })| {
            let (distance, pips) = (self.band_name(place), count(most, "pip"));
            format!("A brigade {distance} away: {pips} at most, costing {cost} each")
        });
        let toll = format!("A gift: a toll of 1 pip for each full {}", self.show(self.toll_step));
        bands.chain([toll]).collect()
    }

    /// A measurement typed in place of a band: `15`, `15cm`. `None` if it is something else.
    pub fn measure(&self, typed: &str) -> Result<Option<Length>, Refusal> {
        let (number, unit) = match &sheet::tokens(&typed.replace(',', "."))[..] {
            [number] => (number.number(), None),
            [number, unit] if Unit::named(unit).is_some() => (number.number(), Unit::named(unit)),
            _ => (None, None),
        };
        let Some(number) = number else { return Ok(None) };
        ensure!(unit.is_none_or(|unit| unit == self.unit), "This game measures in {}.", self.unit);
        match Length::of(number) {
            None => refuse!("A distance is from 0 to 9999 {}.", self.unit),
            length => Ok(length),
        }
    }

    pub fn read(text: &str) -> Result<Self, Refusal> {
        let mut reader = Reader::default();
        sheet::lines(text).try_for_each(|line| reader.read(line))?;
        let Reader { unit, toll_step, mut bands, .. } = reader;
        ensure!(!bands.is_empty(), "The table needs a line for each band, like {BAND}.");
        ensure!(bands.len() <= MOST_BANDS, "The limit is {MOST_BANDS} bands, not {}.", bands.len());
        let Some(toll_step) = toll_step else { refuse!("The table needs a line like {TOLL}.") };
        bands.sort_by_key(|band| band.up_to);
        Ok(Self { unit: unit.unwrap_or(Unit::Cm), toll_step, bands })
    }
}

#[derive(Default)]
struct Reader {
    unit: Option<Unit>,
    toll_step: Option<Length>,
    bands: Vec<Band>,
    /// Where a heading has put the distance, the most pips and the cost.
    columns: Option<[usize; 3]>,
}

impl Reader {
    fn read(&mut self, line: Line) -> Result<(), Refusal> {
        let tokens = mend_decimal_commas(&line.tokens());
        let numbers: Vec<f64> = tokens.iter().filter_map(Token::number).collect();
        if self.bands.is_empty() && is_title(&tokens, &numbers) {
            return Ok(());
        }
        self.read_unit(line, &tokens)?;
        match numbers[..] {
            [] => self.columns = columns(&tokens).or(self.columns),
            [step] | [1.0, step] if has_any(&tokens, TOLLS) => {
                if self.toll_step.replace(length(line, step)?).is_some() {
                    return Err(line.quoted_fault("the table already has a toll. Keep one."));
                }
            }
            _ if has_any(&tokens, TOLLS) => {
                return Err(line.quoted_fault(format!("write the toll as {TOLL}.")));
            }
            [.., 0.0] if has_any(&tokens, &["beyond", "over"]) => {}
            _ => self.read_band(line, &tokens, &numbers)?,
        }
        Ok(())
    }

    fn read_band(&mut self, line: Line, tokens: &[Token], numbers: &[f64]) -> Result<(), Refusal> {
        // Of `12-24 cm`, only the far edge counts.
        let is_span = tokens.windows(3).any(|three| {
            let is_joint = three[1].kind == Kind::Sign('-') || three[1].is_any(&["to"]);
            is_joint && three[0].number().and(three[2].number()).is_some()
        });
        let Ok(numbers) = <[f64; 3]>::try_from(&numbers[usize::from(is_span)..]) else {
            return Err(line.quoted_fault(format!("write a band as {BAND}.")));
        };
        let from_cost = tokens.iter().skip_while(|token| !token.is_any(COSTS));
        let places = match from_cost.filter_map(Token::number).count() {
            0 => self.columns.unwrap_or([0, 1, 2]),
            2 => [0, 2, 1],
            _ => [0, 1, 2],
        };
        let [up_to, most, cost] = places.map(|place| numbers[place]);
        let whole = |number: f64, what: &str, most: u32| {
            (1..=most).find(|&whole| f64::from(whole) == number).ok_or_else(|| {
                line.quoted_fault(format!("{what} must be a whole number from 1 to {most}."))
            })
        };
        let band = Band {
            up_to: length(line, up_to)?,
            most: whole(most, "the pips", MOST_PIPS)?,
            cost: whole(cost, "the cost", MOST_COST)?,
        };
        if self.bands.iter().any(|other| other.up_to == band.up_to) {
            return Err(line.quoted_fault("another band ends at the same distance. Keep one."));
        }
        self.bands.push(band);
        Ok(())
    }

    fn read_unit(&mut self, line: Line, tokens: &[Token]) -> Result<(), Refusal> {
        if has_any(tokens, OTHER_UNITS) {
            return Err(line.quoted_fault("measure in cm or in inches."));
        }
        // “In” is a unit only where it ends a phrase or follows a number: not in “distance in cm”.
        let is_unit = |place: &usize| {
            !tokens[*place].is_any(&["in"])
                || tokens[..*place].last().and_then(Token::number).is_some()
                || !tokens.get(place + 1).is_some_and(is_wordy)
        };
        for unit in (0..tokens.len()).filter(is_unit).filter_map(|at| Unit::named(&tokens[at])) {
            if let Some(other) = self.unit.replace(unit).filter(|other| *other != unit) {
                return Err(
                    line.quoted_fault(format!("this is in {unit}, after {other}. Use one unit."))
                );
            }
        }
        Ok(())
    }
}

fn has_any(tokens: &[Token], words: &[&str]) -> bool {
    tokens.iter().any(|token| token.is_any(words))
}

fn is_wordy(token: &Token) -> bool {
    matches!(token.kind, Kind::Word(_) | Kind::Sign('<' | '=' | '>' | '+'))
}

/// A band with a slip in it must not pass for one, so a title has a date or at most one number.
fn is_title(tokens: &[Token], numbers: &[f64]) -> bool {
    let of_the_table = [TOLLS, COSTS, CM, &["inches", "up", "pip", "unit", "distance"]];
    let is_dated = numbers.iter().any(|&number| number >= 1000.0);
    tokens.first().is_some_and(is_wordy)
        && !of_the_table.iter().any(|words| has_any(tokens, words))
        && tokens.iter().all(|token| token.kind != Kind::Sign('"'))
        && (numbers.len() <= 1 || is_dated)
}

fn columns(heading: &[Token]) -> Option<[usize; 3]> {
    let place = |words| heading.iter().position(|token| token.is_any(words));
    let most = place(&["most", "max", "maximum"]).or(place(&["pips"]))?;
    let places = [place(&["distance", "up", "range"]).unwrap_or(0), most, place(COSTS)?];
    Some(places.map(|place| places.iter().filter(|&&other| other < place).count()))
}

fn length(line: Line, number: f64) -> Result<Length, Refusal> {
    let length = Length::of(number).filter(|length| length.0 > 0);
    length.ok_or_else(|| line.quoted_fault("a distance must be above 0 and below 10000."))
}

/// In `4,5 cm`, and in a table parted by semicolons or tabs, a comma is a decimal point.
fn mend_decimal_commas(tokens: &[Token]) -> Vec<Token> {
    let parted = tokens.iter().any(|token| matches!(token.kind, Kind::Break(';' | '\t')));
    let mut mended = Vec::new();
    let mut rest = tokens;
    while let Some((first, others)) = rest.split_first() {
        rest = others;
        mended.push(match others {
            [comma, part, more @ ..]
                if comma.kind == Kind::Break(',')
                    && (parted || more.first().and_then(Unit::named).is_some())
                    && first.number().and(part.number()).is_some() =>
            {
                rest = more;
                let typed = format!("{}.{}", first.typed, part.typed);
                Token { kind: Kind::Number(typed.parse().unwrap_or(f64::NAN)), typed }
            }
            _ => first.clone(),
        });
    }
    mended
}
