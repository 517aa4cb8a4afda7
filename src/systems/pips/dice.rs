//! What a formation's dice can be made to say, and how likely each outcome is (rules 10 to 13).

use serde::{Deserialize, Serialize};

use super::tables::{Chart, Outcome};

/// One way to use a roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    pub pair: [u32; 2],
    pub modifier: i32,
    pub outcome: Outcome,
}

impl Reading {
    /// `5 + 6 − 2 = 9`
    pub fn sum(&self) -> String {
        let [one, other] = self.pair;
        let total = (one + other) as i32 + self.modifier;
        match self.modifier {
            0 => format!("{one} + {other} = {total}"),
            plus @ 1.. => format!("{one} + {other} + {plus} = {total}"),
            minus => format!("{one} + {other} − {} = {total}", -minus),
        }
    }
}

/// All that bears on a roll but the dice.
pub struct Situation<'a> {
    pub chart: &'a Chart,
    pub in_reach: bool,
    /// He uses one of these, and the first unless another changes the outcome.
    pub modifiers: Vec<i32>,
}

impl Situation<'_> {
    /// One reading for each distinct outcome, from the most cautious to the boldest.
    pub fn readings(&self, dice: &[u32]) -> Vec<Reading> {
        let mut best: [Option<Reading>; 4] = [None; 4];
        for &modifier in &self.modifiers {
            for (place, &one) in dice.iter().enumerate() {
                for &other in &dice[place + 1..] {
                    let (pair, total) = ([one, other], (one + other) as i32 + modifier);
                    let outcome = self.chart.outcome(total, self.in_reach);
                    best[outcome as usize].get_or_insert(Reading { pair, modifier, outcome });
                }
            }
        }
        best.into_iter().flatten().collect()
    }

    /// Of all the ways that `dice` dice can fall, how many put each outcome on offer.
    pub fn ways(&self, dice: u32) -> [u64; 4] {
        let mut ways = [0; 4];
        self.count(&mut Vec::new(), dice as usize, 1, &mut ways);
        ways
    }

    /// Visits each roll once, in rising order. `orders` is how many ways the dice so far can be arranged.
    fn count(&self, faces: &mut Vec<u32>, dice: usize, orders: u64, ways: &mut [u64; 4]) {
        if faces.len() == dice {
            self.readings(faces).iter().for_each(|it| ways[it.outcome as usize] += orders);
            return;
        }
        for face in faces.last().copied().unwrap_or(1)..=6 {
            faces.push(face);
            let alike = faces.iter().filter(|&&other| other == face).count();
            self.count(faces, dice, orders * faces.len() as u64 / alike as u64, ways);
            faces.pop();
        }
    }

    /// `retire 3% · hold 25% · active 72%`
    pub fn odds(&self, pips: u32) -> String {
        let all = 6_u64.pow(2 + pips);
        let possible =
            Outcome::ALL.into_iter().zip(self.ways(2 + pips)).filter(|(_, ways)| *ways > 0);
        let chances = possible.map(|(outcome, ways)| match (ways * 100 + all / 2) / all {
            0 => format!("{outcome} <1%"),
            100 if ways < all => format!("{outcome} >99%"),
            percent => format!("{outcome} {percent}%"),
        });
        chances.collect::<Vec<_>>().join(" · ")
    }
}
