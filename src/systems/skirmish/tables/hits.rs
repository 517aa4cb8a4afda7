//! `cover: 8`.

use serde::{Deserialize, Serialize};

use super::{is_number, number, rows};
use crate::engine::{Refusal, refuse};

const CASES: [&str; 3] = ["open", "cover", "contact"];

/// The lowest roll of a d10 that hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hits {
    pub open: u32,
    pub cover: u32,
    pub contact: u32,
}

impl Hits {
    pub fn shot(self, cover: bool) -> u32 {
        if cover { self.cover } else { self.open }
    }
}

pub fn hits(text: &str) -> Result<Hits, Refusal> {
    let mut needs = [None; 3];
    for (line, tokens) in rows(text) {
        let says = |word: &str| tokens.iter().any(|token| token.is_any(&[word]));
        let named: Vec<usize> = (0..CASES.len()).filter(|&case| says(CASES[case])).collect();
        if needs == [None; 3] && (named.is_empty() || !tokens.iter().any(is_number)) {
            continue;
        }
        let numbers: Vec<_> = tokens.iter().filter(|token| is_number(token)).collect();
        let (case, lowest) = match (&named[..], &numbers[..]) {
            ([1], [lowest]) if says("no") || says("not") => (0, lowest),
            (&[case], [lowest]) => (case, lowest),
            (&[case], [lowest, ten]) if ten.whole().map(i32::abs) == Some(10) => (case, lowest),
            _ => {
                return Err(
                    line.fault("write open, cover or contact, then one number: “cover: 8”.")
                );
            }
        };
        if needs[case].replace(number(line, lowest, "a roll to hit", 1..=10)?).is_some() {
            return Err(line.fault(format!("“{}” is given twice. Keep one.", CASES[case])));
        }
    }
    let need = |case: usize| match needs[case] {
        Some(lowest) => Ok::<_, Refusal>(lowest),
        None => refuse!("“{0}” has no number. Add a line such as “{0}: 7”.", CASES[case]),
    };
    Ok(Hits { open: need(0)?, cover: need(1)?, contact: need(2)? })
}
