//! A rule's limit on which way a counter goes, reckoned from the nearest enemy troops.

use serde::{Deserialize, Serialize};

use super::{Arm, Counter, Length, Move, Point, State, View};
use crate::engine::{Refusal, Seat, refuse};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Leeway {
    #[default]
    Any,
    NoNearer,
    NoFarther,
    NoContact,
}

impl View {
    /// Enemies who are on their feet, leaders aside.
    pub fn enemy_troops(&self, counter: &Counter) -> impl Iterator<Item = &Counter> {
        let enemies = self.enemies_of(counter);
        enemies.filter(|it| it.profile.state == State::Present && it.profile.arm != Arm::Leader)
    }

    /// With the distance from base to base.
    pub fn nearest_troops(&self, id: Seat) -> Option<(&Counter, Length)> {
        let counter = self.counter(id)?;
        let enemy = self.enemy_troops(counter).min_by_key(|it| counter.at.distance(it.at))?;
        Some((enemy, self.distance(id, enemy.profile.id)?))
    }

    /// Refuses a move that its counter's leeway forbids.
    pub fn check_leeway(&self, made: &Move) -> Result<(), Refusal> {
        let counter = self.placed(made.who)?;
        let (name, leeway) = (&counter.profile.name, counter.profile.leeway);
        let gap = |from: Point| self.enemy_troops(counter).map(|it| from.distance(it.at)).min();
        let gaps = (leeway != Leeway::Any).then(|| gap(counter.at).zip(gap(made.route.end())));
        let Some((before, after)) = gaps.flatten() else { return Ok(()) };
        let base = self.ground().base().0;
        match leeway {
            Leeway::NoNearer if after < before => {
                refuse!("{name} must fall back, and that move ends nearer to the enemy.")
            }
            Leeway::NoFarther if after > before => {
                refuse!("{name} must close, and that move ends farther from the enemy.")
            }
            Leeway::NoContact if after < before && after.0 <= base + base / 10 => {
                refuse!("{name} may not charge, and that move ends in contact. Stop short of it.")
            }
            _ => Ok(()),
        }
    }
}
