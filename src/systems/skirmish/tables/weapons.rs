//! `revolver: 6 rounds, 20 inches`.

use serde::{Deserialize, Serialize};

use super::{cited, is_number, number, rows, words};
use crate::engine::roster::list_item;
use crate::engine::sheet::{self, Line, Token};
use crate::engine::{Refusal, ensure};

const EXAMPLE: &str = "revolver: 6 rounds, 20 inches";
const ROUNDS: &[&str] = &["round", "rounds", "shot", "shots", "holds", "ammo", "capacity"];
const RANGE: &[&str] = &["inch", "inches", "in", "range", "reach", "reaches"];
/// In characters.
const LONGEST_NAME: usize = 30;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Weapon {
    pub name: String,
    pub holds: u32,
    /// In inches.
    pub range: u32,
}

impl Weapon {
    pub fn reach(&self) -> String {
        format!("{} {}", self.range, if self.range == 1 { "inch" } else { "inches" })
    }
}

pub fn weapons(text: &str) -> Result<Vec<Weapon>, Refusal> {
    let mut weapons: Vec<Weapon> = Vec::new();
    let (mut range_first, mut heading) = (false, None);
    for (line, tokens) in rows(text) {
        if weapons.is_empty() && !tokens.iter().any(is_number) {
            range_first = names_range_first(&tokens).unwrap_or(range_first);
            heading = Some(line);
            continue;
        }
        let weapon = weapon(line, &tokens, range_first).or_else(|fault| {
            heading
                .and_then(|it| by_heading(it, line))
                .map_or(Err(fault), |it| weapon(line, &it, false))
        })?;
        if weapons.iter().any(|other| list_item(&other.name) == list_item(&weapon.name)) {
            return Err(line.fault(format!("“{}” is listed twice. Keep one.", weapon.name)));
        }
        weapons.push(weapon);
    }
    ensure!(!weapons.is_empty(), "The table has no weapon. Write a line such as “{EXAMPLE}”.");
    Ok(weapons)
}

/// The name, the rounds and the range from a spreadsheet's columns, whatever else it has.
fn by_heading(heading: Line, line: Line) -> Option<Vec<Token>> {
    let separator = [sheet::separator(heading)?];
    let (headings, cells) = (heading.cells(&separator), line.cells(&separator));
    let mut tokens = Vec::new();
    for names in [&["weapon", "name", "gun"], ROUNDS, RANGE] {
        let is_named = |cell: &String| sheet::tokens(cell).iter().any(|it| it.is_any(names));
        let text = cells.get(headings.iter().position(is_named)?)?;
        tokens.extend(words(Line { text, ..line }));
    }
    (cells.len() <= headings.len()).then_some(tokens)
}

/// `None` unless both columns are named.
fn names_range_first(tokens: &[Token]) -> Option<bool> {
    let place = |words| tokens.iter().position(|token| token.is_any(words));
    Some(place(RANGE)? < place(ROUNDS)?)
}

fn weapon(line: Line, tokens: &[Token], range_first: bool) -> Result<Weapon, Refusal> {
    let is_unit = |token: &Token| token.is_any(ROUNDS) || token.is_any(RANGE);
    let first_number = tokens.iter().position(is_number);
    let (mut name, mut figures) = tokens.split_at(first_number.unwrap_or(tokens.len()));
    // In `rounds 6, range 20` each word comes before its number, so one has strayed into the name.
    let trailing = figures.windows(2).filter(|pair| is_number(&pair[0]) && is_unit(&pair[1]));
    let words_lead = name.last().is_some_and(|last| {
        last.is_any(&["holds", "reaches"])
            || (is_unit(last) && !last.is_any(&["shot"]) && trailing.count() < 2)
    });
    if words_lead {
        (name, figures) = tokens.split_at(name.len() - 1);
    }
    let stray = figures
        .iter()
        .find(|token| !is_number(token) && !is_unit(token) && !token.is_any(&["and"]));
    let numbers: Vec<usize> =
        (0..figures.len()).filter(|&place| is_number(&figures[place])).collect();
    let (&[first, second], false, None) = (&numbers[..], name.is_empty(), stray) else {
        let stray = stray.map(|word| format!("{} is out of place. ", cited(word)));
        return Err(line.fault(format!(
            "{}Write a name with no digits, its rounds and its range: “{EXAMPLE}”.",
            stray.unwrap_or_default()
        )));
    };
    let is_range = |number: usize| {
        let beside = if words_lead { number.checked_sub(1) } else { Some(number + 1) };
        figures.get(beside?).filter(|word| is_unit(word)).map(|word| word.is_any(RANGE))
    };
    let range_first = match (is_range(first), is_range(second)) {
        (Some(one), Some(other)) if one == other => {
            return Err(line.fault(format!("give rounds once and range once: “{EXAMPLE}”.")));
        }
        (one, other) => one.or(other.map(|range| !range)).unwrap_or(range_first),
    };
    let (holds, range) = if range_first { (second, first) } else { (first, second) };
    let name = name.iter().map(|word| word.typed.as_str()).collect::<Vec<_>>().join(" ");
    if name.chars().count() > LONGEST_NAME {
        return Err(line.fault(format!("a weapon’s name has at most {LONGEST_NAME} letters.")));
    }
    Ok(Weapon {
        name,
        holds: number(line, &figures[holds], "the number of rounds", 1..=999)?,
        range: number(line, &figures[range], "the range", 1..=999)?,
    })
}
