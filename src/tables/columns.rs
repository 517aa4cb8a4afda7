//! Which column is meant: one by its heading, or the one that a strength or two strengths fall in.

use super::totals;
use crate::engine::sheet::{self, Flaw, Kind, Range, Token};
use crate::engine::words::{any_of, clip, fold, nearest};
use crate::engine::{Refusal, refuse};

/// What a grid's headings measure. Each place comes with the least value that falls in its column.
pub enum Scale {
    Odds(Vec<(usize, f64)>),
    /// Headed `-1`, `0`, `+1`: the attacker's strength less the defender's.
    Difference(Vec<(usize, f64)>),
    Strength(Vec<(usize, f64)>),
}

/// Punctuation counts, or `1:2` would be `12`.
pub fn same(one: &str, other: &str) -> bool {
    let key = |text: &str| text.to_lowercase().replace(['−', '–'], "-").replace(' ', "");
    key(one) == key(other)
}

impl Scale {
    pub fn of(headings: &[String]) -> Option<Self> {
        let ranges: Vec<(usize, Range)> = placed(headings, totals::range);
        let mut sorted: Vec<Range> = ranges.iter().map(|(_, range)| *range).collect();
        sorted.sort();
        // `1-2, 1-1, 2-1` are odds, since as ranges they would overlap.
        let overlap = sorted.windows(2).any(|it| it[0].flaw_before(it[1]) == Some(Flaw::Overlap));
        let odds = placed(headings, least_odds);
        if odds.len() > 1 && (overlap || odds.len() > ranges.len()) {
            return Some(Scale::Odds(odds));
        }
        let least = |(at, range): &(usize, Range)| (*at, range.from.map_or(f64::MIN, f64::from));
        let is_signed =
            ranges.iter().any(|(at, _)| headings[*at].starts_with(['+', '-', '−', '–']));
        let scale = if is_signed { Scale::Difference } else { Scale::Strength };
        (ranges.len() > 1).then(|| scale(ranges.iter().map(least).collect()))
    }

    /// The column, and how it was found. A value between two columns takes the lower.
    fn find(&self, typed: &str, headings: &[String]) -> Option<(usize, String)> {
        let (value, steps, said) = match (self, strengths(typed).as_deref()?) {
            (Scale::Odds(steps), &[attack, defence]) if attack >= 0.0 && defence >= 0.0 => {
                (attack / defence, steps, typed.to_owned())
            }
            (Scale::Difference(steps), &[attack, defence]) => (
                attack - defence,
                steps,
                format!("{typed}, a difference of {:+},", attack - defence),
            ),
            (Scale::Difference(steps) | Scale::Strength(steps), &[value]) => {
                (value, steps, typed.to_owned())
            }
            _ => return None,
        };
        // 0.3 v 0.1 must not fall short of 3:1 by a rounding error.
        let value = Some(value + 1e-9).filter(|value| !value.is_nan())?;
        let by_value = |a: &&(usize, f64), b: &&(usize, f64)| a.1.total_cmp(&b.1);
        Some(match steps.iter().filter(|(_, least)| *least <= value).max_by(by_value) {
            Some(&(at, _)) => (at, format!("{said} is column {}", headings[at])),
            None => {
                let &(at, _) = steps.iter().min_by(by_value)?;
                (at, format!("{said} is under the lowest column, so it takes {}", headings[at]))
            }
        })
    }

    pub fn example(&self) -> &'static str {
        match self {
            Scale::Odds(_) | Scale::Difference(_) => "two strengths, such as 17 v 5",
            Scale::Strength(_) => "a number",
        }
    }
}

fn placed<T>(headings: &[String], read: fn(&str) -> Option<T>) -> Vec<(usize, T)> {
    headings.iter().enumerate().filter_map(|(at, heading)| Some((at, read(heading)?))).collect()
}

/// Of `3:2`, `3-1`, `1.5 to 1`, `6:1+`, `<1:3` or `150%`.
fn least_odds(heading: &str) -> Option<f64> {
    const WORDS: &[&str] =
        &["to", "v", "or", "and", "more", "less", "better", "worse", "up", "under", "over"];
    let tokens = sheet::tokens(&heading.replace(',', "."));
    let numbers: Vec<f64> = tokens.iter().filter_map(Token::number).collect();
    let odds = match numbers[..] {
        _ if tokens.iter().any(|it| it.word().is_some() && !it.is_any(WORDS)) => return None,
        [percent, ..] if heading.contains('%') => percent / 100.0,
        [attack, defence] if attack > 0.0 && defence > 0.0 => attack / defence,
        _ => return None,
    };
    let is_under = matches!(&tokens[..], [first, second, ..]
        if (first.kind == Kind::Sign('<') && second.kind != Kind::Sign('=')) || first.is_any(&["under"]));
    Some(if is_under { 0.0 } else { odds })
}

/// The sides of `17 v 5`, `17:5` or `8+6+3 against 5`, or the one of `12`.
fn strengths(typed: &str) -> Option<Vec<f64>> {
    let tokens = sheet::tokens(&typed.replace([':', '/'], " v "));
    let is_versus = |it: &Token| {
        it.is_any(&["v", "vs", "versus", "against", "to"]) || it.kind == Kind::Sign('-')
    };
    let sum = |side: &[Token]| {
        let is_signed = side.first().is_some_and(|first| first.kind == Kind::Sign('+'));
        let side = &side[usize::from(is_signed)..];
        let terms = side.split(|token| token.kind == Kind::Sign('+'));
        terms.map(|term| if let [only] = term { only.number() } else { None }).sum::<Option<f64>>()
    };
    tokens.split(is_versus).map(sum).collect()
}

/// The column's place, and the working if it was not simply named. `#2` is the second column.
pub fn find(typed: &str, headings: &[String]) -> Result<(usize, Option<String>), Refusal> {
    let alone = |is_meant: &dyn Fn(&String) -> bool| {
        let mut places = (0..headings.len()).filter(|&at| is_meant(&headings[at]));
        places.next().filter(|_| places.next().is_none())
    };
    let nth = typed.strip_prefix('#').and_then(|nth| nth.parse::<usize>().ok()?.checked_sub(1));
    if let Some(at) = alone(&|it| same(it, typed)).or(nth.filter(|&at| at < headings.len())) {
        return Ok((at, None));
    }
    let scale = Scale::of(headings);
    if let Some((at, working)) = scale.as_ref().and_then(|scale| scale.find(typed, headings)) {
        return Ok((at, Some(working)));
    }
    let is_words = typed.contains(char::is_alphabetic);
    let by_words =
        alone(&|it| fold(it) == fold(typed)).or(alone(&|it| fold(it).starts_with(&fold(typed))));
    if let Some(at) = by_words.filter(|_| is_words) {
        return Ok((at, None));
    }
    let advice = match nearest(typed, headings.iter().map(String::as_str)).filter(|_| is_words) {
        Some(near) => format!("Did you mean “{near}”?"),
        None => {
            let or =
                scale.map(|scale| format!(", or give {}", scale.example())).unwrap_or_default();
            format!("Choose {}{or}.", clip(&any_of(headings), 400))
        }
    };
    refuse!("“{}” is no column of this table. {advice}", clip(typed, 40))
}
