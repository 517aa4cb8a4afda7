//! A server's linked battles: the armies that go from one to the next, and who won. Pure.

pub mod verbs;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::words::fold;
use crate::engine::{Refusal, Roster, Setup, ensure};
use crate::game::{Game, Stage};

/// The version of [`Campaign`].
pub const FORMAT: u32 = 1;
pub const MOST_CAMPAIGNS: usize = 10;
const MOST_ARMIES: usize = 24;

/// It is stored as JSON, so its fields are a promise. It names no user.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Campaign {
    format: u32,
    pub name: String,
    pub system: String,
    /// Each has one side.
    pub armies: Vec<Roster>,
    /// Those of the last battle, for the next.
    pub options: BTreeMap<String, String>,
    /// Oldest first.
    pub battles: Vec<Engagement>,
    /// Counts changes, so that a button acts once.
    pub revision: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Engagement {
    pub game: i64,
    pub name: String,
    pub armies: Vec<String>,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Fighting,
    /// It is over, and nobody has said who won.
    Unrecorded,
    Drawn,
    WonBy(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub won: u32,
    pub drawn: u32,
    pub lost: u32,
}

impl Tally {
    pub fn points(self) -> u32 {
        2 * self.won + self.drawn
    }
}

pub fn name_of(army: &Roster) -> &str {
    army.sides.first().map_or("", String::as_str)
}

impl Campaign {
    pub fn new(name: String, system: &str) -> Self {
        let (armies, options, battles) = Default::default();
        Self {
            format: FORMAT,
            name,
            system: system.to_owned(),
            armies,
            options,
            battles,
            revision: 0,
        }
    }

    pub fn engagement(&self, game: i64) -> Option<&Engagement> {
        self.battles.iter().find(|battle| battle.game == game)
    }

    /// An army fights one battle at a time, or the later to end would undo the other's promotions.
    pub fn is_free(&self, army: &str) -> Result<(), Refusal> {
        let fighting = self.battles.iter().filter(|battle| battle.verdict == Verdict::Fighting);
        for battle in fighting {
            let there = battle.armies.iter().any(|name| fold(name) == fold(army));
            ensure!(!there, "{army} is still fighting {}. End that game first.", battle.name);
        }
        Ok(())
    }

    /// Whether a game that was opened on its own can become one of its battles.
    pub fn admits(&self, game: &Game) -> Result<(), Refusal> {
        let (state, name) = (game.state(), &self.name);
        ensure!(state.system == self.system, "{name} is played with /{}.", self.system);
        for side in &state.setup.roster.sides {
            self.is_free(side)?;
            ensure!(
                self.army(side).is_none(),
                "{name} has an army called {side} already, and this game would overwrite its \
                 leaders’ progress. /campaign battle opens a game with the saved armies."
            );
        }
        let armies = self.armies.len() + state.setup.roster.sides.len();
        ensure!(armies <= MOST_ARMIES, "A campaign has at most {MOST_ARMIES} armies.");
        Ok(())
    }

    /// Enters a game as it stands now. Its armies are saved when it ends.
    pub fn follow(&mut self, id: i64, game: &Game) {
        let state = game.state();
        let battle = Engagement {
            game: id,
            name: state.name.clone(),
            armies: state.setup.roster.sides.clone(),
            verdict: if state.stage == Stage::Ended {
                Verdict::Unrecorded
            } else {
                Verdict::Fighting
            },
        };
        match self.battles.iter_mut().find(|known| known.game == id) {
            Some(known) => *known = battle,
            None => self.battles.push(battle),
        }
        match (state.stage, game.battle()) {
            (Stage::Ended, None) => self.battles.retain(|battle| battle.game != id),
            (Stage::Ended, Some(battle)) => {
                let mut roster = state.setup.roster.clone();
                battle.carry_on(&mut roster);
                self.options.clone_from(&state.setup.options);
                self.muster(roster.armies(), game);
            }
            _ => {}
        }
    }

    /// The best first. `who` names those who are credited with an army's result in a battle.
    pub fn standings(
        &self,
        who: impl Fn(&Engagement, &str) -> Vec<String>,
    ) -> Vec<(String, Tally)> {
        let mut tallies: BTreeMap<String, Tally> = BTreeMap::new();
        for battle in &self.battles {
            for army in &battle.armies {
                let count: fn(&mut Tally) = match &battle.verdict {
                    Verdict::Fighting | Verdict::Unrecorded => continue,
                    Verdict::Drawn => |tally| tally.drawn += 1,
                    Verdict::WonBy(winner) if winner == army => |tally| tally.won += 1,
                    Verdict::WonBy(_) => |tally| tally.lost += 1,
                };
                who(battle, army)
                    .into_iter()
                    .for_each(|name| count(tallies.entry(name).or_default()));
            }
        }
        let mut standings = Vec::from_iter(tallies);
        standings.sort_by_key(|(_, tally)| std::cmp::Reverse((tally.points(), tally.won)));
        standings
    }

    pub fn army(&self, name: &str) -> Option<usize> {
        self.armies.iter().position(|army| fold(name_of(army)) == fold(name))
    }

    fn muster(&mut self, fielded: Vec<Roster>, game: &Game) {
        let whole = |part: &Roster| {
            let mut army = self.army(name_of(part)).map_or(part, |at| &self.armies[at]).clone();
            army.absorb(part);
            army
        };
        let merged: Vec<Roster> = fielded.iter().map(whole).collect();
        // Whoever stayed behind may clash with a newcomer, and then no lobby would ever open.
        let seats = Roster::of_armies(merged.clone())
            .and_then(|roster| game.rules.seats(&Setup { roster, options: self.options.clone() }));
        for army in if seats.is_ok() { merged } else { fielded } {
            match self.army(name_of(&army)) {
                Some(known) => self.armies[known] = army,
                None => self.armies.push(army),
            }
        }
    }
}
