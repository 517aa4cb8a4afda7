//! A channel's game around its battle: the lobby, the people, the umpire, undo and deadlines.
//! Pure: the caller brings the time, the seed and any saved past.

mod absence;
pub mod army;
pub mod battlefield;
mod chain;
mod command;
pub mod contact;
mod deadlines;
pub mod desk;
pub mod dispatches;
mod fog;
mod history;
mod joining;
pub mod map;
mod muster;
mod people;
mod rematch;
mod requests;
mod rights;
mod saved;
mod seating;
mod setup;
mod umpire;
pub mod verbs;

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use self::command::{AppliedChange, CommandEnv, GameCommand};
pub use self::deadlines::{Outage, PACE, Pace, Paused};
pub use self::history::{Entry, LogExcerpt, LogQuery, RewindPoint, Save};
pub use self::people::{People, SeatHolder};
pub use self::saved::SavedArmy;
pub use self::setup::{LONGEST_TEXT, Winner};
pub use self::verbs::GameAccess;
use crate::battle::snapshot::{FORMAT, TOO_NEW};
use crate::battle::{Battle, Rules};
use crate::engine::random::{Seed, Stream};
use crate::engine::{Actor, Failure, Refusal, Seat, Setup, Text, User, UserId, format, refuse};
use crate::forces::{Changes, Forces};
use crate::map::Positions;
use crate::systems;

const OVER: &str = "That game is over. /game new opens another.";
pub const LONGEST_NAME: usize = 60;

pub struct Game {
    state: State,
    pub rules: &'static dyn Rules,
    /// None until the start.
    battle: Option<Box<dyn Battle>>,
    /// The lobby's forces, once something has asked for them.
    mustered: OnceLock<Forces>,
}

/// It is stored as JSON, so its fields are a promise.
#[derive(Serialize, Deserialize)]
pub struct State {
    format: u32,
    pub system: String,
    pub name: String,
    pub stage: Stage,
    pub setup: Setup,
    /// Every seat that the setup has.
    pub seats: Vec<Seat>,
    pub people: People,
    /// Where the lobby has placed its counters.
    #[serde(default, skip_serializing_if = "Positions::is_empty")]
    deployment: Positions,
    /// The letters that were written in the lobby.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    briefings: Vec<crate::dispatches::Letter>,
    #[serde(default)]
    judged: contact::Judged,
    /// If whoever ended the game named one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner: Option<Winner>,
    pub pace: Pace,
    pub seed: Seed,
    /// The ids of the joins before the start, which are mixed into the seed.
    pub joins: Vec<u64>,
    pub stream: Stream,
    history: history::History,
    /// Counts up whenever the board should be posted afresh.
    pub board_edition: u32,
    /// Public results since it last was.
    board_buried: u32,
    battle: Option<Box<RawValue>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Lobby,
    Playing,
    Ended,
}

impl Game {
    /// A lobby, whose creator is its umpire.
    pub fn new(
        rules: &'static dyn Rules,
        name: String,
        setup: Setup,
        pace: Pace,
        seed: Seed,
        creator: &User,
    ) -> Result<Self, Refusal> {
        let state = State {
            format: FORMAT,
            system: rules.about().id.to_owned(),
            name,
            stage: Stage::Lobby,
            seats: rules.seats(&setup)?,
            setup,
            people: People::new(creator),
            deployment: Positions::default(),
            briefings: Vec::new(),
            judged: contact::Judged::default(),
            winner: None,
            pace,
            seed,
            joins: Vec::new(),
            stream: Stream::new(&seed, &[]),
            history: history::History::default(),
            board_edition: 0,
            board_buried: 0,
            battle: None,
        };
        Ok(Self { state, rules, battle: None, mustered: OnceLock::new() })
    }

    pub fn load(saved: &str) -> Result<Self, Failure> {
        let Some(mut state) = format::read::<State>(saved, FORMAT)? else { refuse!("{TOO_NEW}") };
        let Some(rules) = systems::find(&state.system) else { refuse!("{TOO_NEW}") };
        let battle =
            state.battle.as_deref().map(|battle| rules.load(battle, &state.setup)).transpose()?;
        state.format = FORMAT;
        for option in rules.about().options {
            // The game may be older than the option.
            let options = &mut state.setup.options;
            options.entry(option.name.to_owned()).or_insert_with(|| option.built_in().to_owned());
        }
        Ok(Self { state, rules, battle, mustered: OnceLock::new() })
    }

    pub fn save(&self) -> Result<String, Failure> {
        Ok(serde_json::to_string(&self.state)?)
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn people(&self) -> &People {
        &self.state.people
    }

    pub fn stage(&self) -> Stage {
        self.state.stage
    }

    /// Also after the end, if the game ever started.
    pub fn battle(&self) -> Option<&dyn Battle> {
        self.battle.as_deref()
    }

    /// `None` until the start.
    pub fn turn(&self) -> Option<u32> {
        self.battle().map(Battle::turn)
    }

    /// The truth. What anyone is shown comes from [`known_forces`](Self::known_forces).
    pub fn forces(&self) -> &Forces {
        match &self.battle {
            Some(battle) => battle.forces(),
            None => self.mustered.get_or_init(|| Forces::of(&self.state.setup, Changes::new())),
        }
    }

    /// The battle, if it is being fought.
    pub fn running(&self) -> Result<&dyn Battle, Refusal> {
        match (self.stage(), self.battle()) {
            (Stage::Playing, Some(battle)) => Ok(battle),
            (Stage::Ended, _) => refuse!("{OVER}"),
            _ => {
                refuse!("The game has not started. Take a side with /game join, then /game start.")
            }
        }
    }

    /// What this user may do and see.
    pub fn actor(&self, user: UserId) -> Actor {
        let mut actor = self.people().actor(user, &self.state.seats);
        actor.sees_all |= self.secrets_are_open();
        self.with_sides(actor, self.people().find(user))
    }

    /// Their rights as a player, leaving aside any as umpire.
    pub fn own_seats(&self, user: UserId) -> Actor {
        let holder = self.people().find(user).map(SeatHolder::Player);
        holder.map(|holder| self.holder_actor(holder)).unwrap_or_default()
    }

    /// The same text with its players' names in it.
    pub fn named(&self, text: &Text) -> Text {
        text.named(|player| self.people().name(player).to_owned())
    }

    pub fn seat_name(&self, seat: Seat) -> &str {
        self.forces().name(seat)
    }

    /// Changes whenever this user's buttons go stale, and with nothing that they may not know.
    pub fn freshness(&self, user: UserId) -> Vec<u8> {
        let people = self.people();
        let acts = people.find(user).map_or(0, |player| people.person(player).acts);
        let moment = self.battle().map(Battle::moment).unwrap_or_default();
        let mut actor = self.actor(user);
        if self.fog().is_on() {
            // An id counts the enemy's entries, and a place among the seats that are known does not.
            let known = self.known_seats(&actor).into_iter().enumerate();
            actor.seats = known.filter(|it| actor.runs(it.1)).map(|it| Seat(it.0)).collect();
        }
        let facts = (user, acts, actor, self.state.history.restorations, moment);
        // The seed keeps a button's stamp from being matched against guesses at a hand.
        [&self.state.seed.0[..], &serde_json::to_vec(&facts).unwrap_or_default()].concat()
    }

    /// Has the board posted afresh.
    pub fn recall_board(&mut self) {
        self.state.board_edition += 1;
        self.state.board_buried = 0;
    }
}
