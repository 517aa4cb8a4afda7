//! A server's linked battles: the armies that go from one to the next, and who won. Pure.

mod editing;
mod losses;
pub mod standings;
pub mod verbs;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::words::fold;
use crate::engine::{Refusal, Roster, Setup, Text, ensure};
use crate::game::{Game, Stage, Winner};

/// The version of [`Campaign`].
pub const FORMAT: u32 = 2;
pub const MOST_CAMPAIGNS: usize = 10;
const MOST_ARMIES: usize = 24;

/// It is stored as JSON, so its fields are a promise. It names no user.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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
    #[serde(default)]
    pub settings: Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// Otherwise each army takes the field whole again.
    pub carries_losses: bool,
    /// A new battle's lobby has the players and the umpire of the last.
    pub keeps_players: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { carries_losses: false, keeps_players: true }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Engagement {
    pub game: i64,
    pub name: String,
    pub armies: Vec<String>,
    pub verdict: Verdict,
    /// It was opened or linked without the organiser, who has not accepted it since.
    #[serde(default)]
    pub unapproved: bool,
    /// An army of it has changed or taken the field elsewhere since it began.
    #[serde(default)]
    pub outdated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Fighting,
    /// It is over, but changes nothing until its result is recorded.
    Held,
    /// It is over, and nobody has said who won.
    Unrecorded,
    Drawn,
    WonBy(String),
}

impl Engagement {
    pub fn has(&self, army: &str) -> bool {
        self.armies.iter().any(|name| fold(name) == fold(army))
    }
}

impl Verdict {
    /// As whoever ended the game gave it.
    fn of(game: &Game) -> Self {
        match game.state().winner {
            Some(Winner::Side(side)) => {
                Self::WonBy(game.state().setup.roster.sides[side.0].clone())
            }
            Some(Winner::Draw) => Self::Drawn,
            None => Self::Unrecorded,
        }
    }
}

pub fn name_of(army: &Roster) -> &str {
    army.sides.first().map_or("", String::as_str)
}

impl Campaign {
    pub fn new(name: String, system: &str) -> Self {
        Self { format: FORMAT, name, system: system.to_owned(), ..Self::default() }
    }

    /// Counts a change, and gives the JSON to store.
    pub fn save(&mut self) -> serde_json::Result<String> {
        (self.format, self.revision) = (FORMAT, self.revision + 1);
        serde_json::to_string(self)
    }

    pub fn engagement(&self, game: i64) -> Option<&Engagement> {
        self.battles.iter().find(|battle| battle.game == game)
    }

    /// An army fights one battle at a time, or the later to end would undo the other's promotions.
    pub fn is_free(&self, army: &str) -> Result<(), Refusal> {
        let fighting = self.battles.iter().filter(|battle| battle.verdict == Verdict::Fighting);
        for battle in fighting {
            ensure!(
                !battle.has(army),
                "{army} is still fighting {}. End that game first.",
                battle.name
            );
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

    /// A copy with these armies in place of its own.
    fn with_armies(&self, armies: Vec<Roster>) -> Self {
        let is_same = |army: &&Roster| self.armies.contains(army) && armies.contains(army);
        let changed = self.armies.iter().chain(&armies).filter(|army| !is_same(army));
        let changed = Vec::from_iter(changed.map(|army| name_of(army).to_owned()));
        let mut campaign = Self { armies, ..self.clone() };
        campaign.outdate(&changed);
        campaign
    }

    /// Makes a game one of its battles. `approved` says that the organiser does so.
    pub fn enter(&mut self, id: i64, game: &Game, approved: bool) {
        let armies = game.state().setup.roster.sides.clone();
        if approved {
            self.outdate(&armies);
        }
        self.battles.push(Engagement {
            game: id,
            name: game.state().name.clone(),
            armies,
            verdict: Verdict::Fighting,
            unapproved: !approved,
            outdated: false,
        });
        self.follow(id, game, true);
    }

    /// Keeps up with a battle that has started or ended. Its armies are saved at once only if it
    /// is approved, and was ended by somebody with the umpire's rights. Gives news of its losses.
    pub fn follow(&mut self, id: i64, game: &Game, by_umpire: bool) -> Vec<Text> {
        let Some(at) = self.battles.iter().position(|it| it.game == id) else { return Vec::new() };
        let (state, battle) = (game.state(), &mut self.battles[at]);
        battle.armies.clone_from(&state.setup.roster.sides);
        match (state.stage, game.battle()) {
            (Stage::Ended, None) => drop(self.battles.remove(at)),
            (Stage::Ended, Some(_)) => {
                battle.verdict = Verdict::Held;
                if by_umpire && !battle.unapproved {
                    return self.record(id, game, Verdict::of(game));
                }
            }
            _ => {}
        }
        Vec::new()
    }

    /// Sets a battle's result. If it was held, its armies are saved now. Gives news of their losses.
    pub fn record(&mut self, id: i64, game: &Game, verdict: Verdict) -> Vec<Text> {
        let Some(battle) = self.battles.iter_mut().find(|it| it.game == id) else {
            return Vec::new();
        };
        let was_held = std::mem::replace(&mut battle.verdict, verdict) == Verdict::Held;
        battle.unapproved = false;
        let Some(fought) = game.battle().filter(|_| was_held && !battle.outdated) else {
            return Vec::new();
        };
        let setup = &game.state().setup;
        let mut roster = setup.roster.clone();
        fought.carry_on(&mut roster);
        self.options.clone_from(&setup.options);
        self.outdate(&roster.sides);
        self.muster(roster.armies(), game);
        match self.settings.carries_losses {
            true => self.carry_losses(&roster, &fought.survivors()),
            false => Vec::new(),
        }
    }

    /// Stops the battles that still wait for the organiser from overwriting these armies.
    fn outdate(&mut self, armies: &[String]) {
        let waiting =
            self.battles.iter_mut().filter(|it| it.unapproved || it.verdict == Verdict::Held);
        for battle in waiting {
            battle.outdated |= armies.iter().any(|army| battle.has(army));
        }
    }

    /// The battles that have entered it, the latest first.
    pub fn fought(&self) -> impl Iterator<Item = &Engagement> {
        self.battles
            .iter()
            .rev()
            .filter(|it| !matches!(it.verdict, Verdict::Fighting | Verdict::Held))
    }

    pub fn army(&self, name: &str) -> Option<usize> {
        self.armies.iter().position(|army| fold(name_of(army)) == fold(name))
    }

    fn muster(&mut self, fielded: Vec<Roster>, game: &Game) {
        let whole = |part: &Roster| {
            let mut army = self.army(name_of(part)).map_or(part, |at| &self.armies[at]).clone();
            army.absorb(part);
            // Whoever is missing here, and new to another army, has changed sides.
            for index in (0..army.entries.len()).rev() {
                let has = |other: &Roster| other.place_of(&army, index).is_some();
                let gained = |other: &Roster| {
                    has(other) && self.army(name_of(other)).is_some_and(|at| !has(&self.armies[at]))
                };
                if !has(part) && fielded.iter().any(gained) {
                    army.release(index);
                }
            }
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
