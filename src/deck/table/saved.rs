//! A channel's decks as they are stored, with what keeps their buttons and DMs honest.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::Table;
use crate::engine::Failure;
use crate::engine::random::Seed;
use crate::engine::{Refusal, UserId, format};

pub const FORMAT: u32 = 2;
/// Discord repeats an event within moments or not at all.
const REMEMBERED: usize = 64;
/// A second tap on one button within this time was a slip of the thumb.
const DOUBLED_MS: i64 = 1500;
/// How many people's unfinished commands are kept, since each may hold a whole file.
const MOST_UNFINISHED: usize = 4;

/// It is stored as JSON, so its fields are a promise.
#[derive(Clone, Serialize, Deserialize)]
pub struct Saved {
    format: u32,
    pub table: Table,
    /// Keeps a button's stamp from being matched against guesses at a hand.
    pub secret: Seed,
    pub moves: u64,
    latest: VecDeque<Move>,
    /// The move that last gave each holder a card.
    editions: BTreeMap<UserId, u32>,
    /// The latest first.
    #[serde(default)]
    unfinished: Vec<Unfinished>,
}

/// What was typed for a command that led to a question. No button can carry text.
#[derive(Clone, Serialize, Deserialize)]
pub struct Unfinished {
    pub by: UserId,
    pub verb: String,
    /// By option.
    pub typed: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Move {
    pub interaction: u64,
    pub at_ms: i64,
    /// Stands for who made it.
    pub by: u32,
    /// Stands for the button that was tapped.
    pub tap: Option<u32>,
}

impl Saved {
    pub fn new(secret: Seed) -> Self {
        let (table, latest, editions, unfinished) = Default::default();
        Self { format: FORMAT, table, secret, moves: 0, latest, editions, unfinished }
    }

    pub fn load(saved: &str) -> Result<Self, Failure> {
        const TOO_NEW: &str = "These decks were saved by a newer Galloper, and are safe. \
            They can be used as soon as the bot’s host upgrades.";
        Ok(Self { format: FORMAT, ..format::read(saved, FORMAT)?.ok_or(Refusal::new(TOO_NEW))? })
    }

    pub fn repeats(&self, next: Move) -> bool {
        self.latest.iter().any(|made| {
            let same = (made.by, made.tap) == (next.by, next.tap);
            let doubled = same && next.at_ms - made.at_ms < DOUBLED_MS;
            made.interaction == next.interaction || (next.tap.is_some() && doubled)
        })
    }

    /// The interaction of a person's last move, if it is remembered.
    pub fn last_by(&self, by: u32) -> Option<u64> {
        self.latest.iter().find(|made| made.by == by).map(|made| made.interaction)
    }

    /// Takes the table as a move left it, and says whether any hand changed.
    pub fn enter(&mut self, table: Table, made: Move) -> bool {
        self.moves += 1;
        self.latest.push_front(made);
        self.latest.truncate(REMEMBERED);
        let before = std::mem::replace(&mut self.table, table);
        let holders = self.table.holders();
        for &holder in &holders {
            if self.table.held_by(holder).len() > before.held_by(holder).len() {
                self.editions.insert(holder, self.moves as u32);
            }
        }
        self.editions.retain(|holder, _| holders.contains(holder));
        let changed = |&holder: &UserId| self.table.held_by(holder) != before.held_by(holder);
        holders.union(&before.holders()).any(changed)
    }

    /// Changes when they get a card, so that their hand is sent afresh.
    pub fn edition(&self, holder: UserId) -> u32 {
        self.editions.get(&holder).copied().unwrap_or_default()
    }

    pub fn unfinished(&self, by: UserId) -> Option<&Unfinished> {
        self.unfinished.iter().find(|kept| kept.by == by)
    }

    /// Each person has at most one.
    pub fn set_unfinished(&mut self, by: UserId, command: Option<Unfinished>) {
        self.unfinished.retain(|kept| kept.by != by);
        self.unfinished.splice(..0, command);
        self.unfinished.truncate(MOST_UNFINISHED);
    }

    /// Everyone whose id is kept here.
    pub fn people(&self) -> BTreeSet<UserId> {
        self.unfinished.iter().map(|kept| kept.by).chain(self.table.people()).collect()
    }

    pub fn forget(&mut self, user: UserId) {
        self.set_unfinished(user, None);
        self.table.forget(user);
        self.editions.remove(&user);
    }
}
