//! Small maps and armies, for these tests and the picture's.

mod files;
mod moves;
mod properties;
mod spots;
mod terrain;
mod together;

use std::sync::Arc;

use super::*;
use crate::engine::{Seat, Side};

pub const QUATRE_BRAS: &str = "Quatre Bras
size: 72 x 48 in
place Crossroads: F3
wood Bossu Wood: B3, D3, D6, B7
building Gemioncourt: G5
road: F1, F3, G8
deploy French: A7, L8
";

pub fn field(terrain: &str) -> Battlefield {
    Battlefield::read(terrain, Tables::built_in()).unwrap()
}

/// A battle with nothing hidden.
pub struct Battle {
    pub field: Arc<Battlefield>,
    pub positions: Positions,
    pub sides: Vec<String>,
    pub profiles: Vec<Profile>,
}

impl Battle {
    pub fn on(field: Battlefield) -> Self {
        let sides = vec!["French".to_owned(), "Allies".to_owned()];
        Self {
            field: Arc::new(field),
            positions: Positions::default(),
            sides,
            profiles: Vec::new(),
        }
    }

    /// On a table of 72 by 48 inches.
    pub fn new(terrain: &str) -> Self {
        Self::on(field(&format!("size: 72 x 48 in\n{terrain}")))
    }

    pub fn view(&self) -> View {
        let (field, known) = (Arc::clone(&self.field), self.profiles.clone());
        View::new(field, &self.positions, &self.sides, &[Side(0)], known)
    }

    pub fn enlist(&mut self, name: &str, side: usize, arm: Arm, parent: Option<Seat>) -> Seat {
        let id = Seat(self.profiles.len());
        self.profiles.push(Profile { parent, ..Profile::new(id, name, Side(side), arm) });
        id
    }

    /// Adds someone on foot, facing north.
    pub fn add(&mut self, name: &str, side: usize, at: &str) -> Seat {
        let id = self.enlist(name, side, Arm::Foot, None);
        self.apply(&self.view().place(&[id], at, Some("north")).unwrap());
        id
    }

    /// A commander with this many under him at each level.
    pub fn command(&mut self, name: &str, side: usize, parent: Option<Seat>, spans: &[usize]) {
        let arm = if spans.is_empty() { Arm::ALL[self.profiles.len() % 3] } else { Arm::Leader };
        let id = self.enlist(name, side, arm, parent);
        for nth in 1..=spans.first().copied().unwrap_or(0) {
            self.command(&format!("{name}.{nth}"), side, Some(id), &spans[1..]);
        }
    }

    pub fn deploy(&mut self) -> Result<(), Refusal> {
        for side in (0..self.sides.len()).map(Side) {
            let own = self.profiles.iter().filter(|it| it.side == side).map(|it| it.id);
            self.apply(&self.view().deploy(side, &Vec::from_iter(own))?);
        }
        Ok(())
    }

    pub fn apply(&mut self, moves: &[Move]) {
        self.positions.apply(moves, &self.field).unwrap();
    }

    pub fn go(&mut self, who: Seat, to: &str) -> Move {
        let moves = self.view().plan(&[who], to, None, TooFar::Warn).unwrap();
        self.apply(&moves);
        moves[0].clone()
    }

    pub fn at(&self, who: Seat) -> String {
        self.positions.counters[&who].at.to_string()
    }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Refusal>, words: &str) {
    let Refusal(reason) = result.unwrap_err();
    assert!(reason.contains(words), "“{words}” is not in: {reason}");
}
