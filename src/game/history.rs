//! The log's entries, and going back along them: a player's undo, and the umpire's rewind.

use std::collections::{BTreeSet, VecDeque};
use std::iter::successors;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::command::PendingChange;
use super::{AppliedChange, Game, GameCommand};
use crate::battle::Change;
use crate::engine::random::Draw;
use crate::engine::text::{Span, struck};
use crate::engine::words::clip;
use crate::engine::{
    Actor, Audience, Failure, Notice, Player, Refusal, Text, UserId, ensure, refuse, strong, text,
};

/// How many of the latest actions can be taken back.
const KEPT: usize = 50;
/// Older saves are dropped this many at a time, to spare most actions a statement.
const DROPPED_TOGETHER: usize = 16;

/// One command, as the log has it. It is stored as JSON, so its fields are a promise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub at: i64,
    /// None in the lobby.
    pub turn: Option<u32>,
    /// None if time ran out.
    pub by: Option<Player>,
    pub verb: String,
    /// Only its doer may see this before the end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub play: Option<Play>,
    pub notices: Vec<Notice>,
    /// Nobody may see these before the end: a shuffle is the order of a deck.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub draws: Vec<Draw>,
    /// What the battle put out of its state until the end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub filed: Vec<Value>,
    /// If it went back: the last entry that still stands.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follows: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Play {
    pub actor: Actor,
    pub action: Value,
    /// That of the action, if it is later than format 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub format: Option<u32>,
}

/// A saved battle, by the number of the entry that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Save {
    Before(u32),
    /// As the turn that this entry began found it, before any secret choice.
    TurnOpenedBy(u32),
}

/// An entry that holds a save.
#[derive(Clone, Debug)]
pub struct RewindPoint {
    pub number: u32,
    /// The entry itself, while the battle before it is kept.
    pub entry: Option<Entry>,
    pub opens_turn: Option<u32>,
}

/// What a command needs from the log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LogQuery {
    pub save: Option<Save>,
    /// The entries from this number on.
    pub since: Option<u32>,
}

/// The answer to a [`LogQuery`].
#[derive(Default)]
pub struct LogExcerpt {
    /// None if it is no longer kept.
    pub save: Option<Box<RawValue>>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct History {
    entries: u32,
    /// The entries that `undoer` can take back, the latest last.
    undo: Vec<u32>,
    undoer: Option<Player>,
    /// The entries that have a save.
    saved: VecDeque<u32>,
    /// Undos and rewinds so far.
    pub restorations: u32,
    /// Some entry holds filed papers.
    has_files: bool,
}

/// What a public command does to the chance of an undo.
pub(super) enum Undo {
    Barred,
    /// Its doer can take it back.
    Allowed,
    /// It was an undo itself.
    Spent,
}

impl Entry {
    /// Otherwise nobody but its audience can find out that it happened.
    pub fn is_public(&self) -> bool {
        self.notices.iter().any(Notice::is_public)
    }

    pub fn is_undo(&self) -> bool {
        self.verb == "game undo"
    }

    pub fn is_end(&self) -> bool {
        self.verb == "game end"
    }

    pub fn seen_by<'a>(&'a self, viewer: &'a Actor) -> impl Iterator<Item = &'a Notice> {
        self.notices.iter().filter(|notice| notice.audience.includes(viewer))
    }

    /// Its first public line.
    pub fn headline(&self) -> Text {
        let first = self.notices.iter().find(|notice| notice.is_public());
        first.map(|notice| notice.text.clone()).unwrap_or_default()
    }
}

impl Save {
    /// The last entry that it includes.
    fn follows(self) -> u32 {
        match self {
            Save::Before(number) => number.saturating_sub(1),
            Save::TurnOpenedBy(number) => number,
        }
    }
}

impl LogExcerpt {
    /// Given the whole log: what was filed, oldest first, but not by entries that were taken back.
    pub(super) fn into_filed(self) -> Vec<Value> {
        let entry = |number: u32| self.entries.get(number.checked_sub(1)? as usize);
        let earlier = |&number: &u32| Some(entry(number)?.follows.unwrap_or(number - 1));
        let standing = BTreeSet::from_iter(successors(Some(self.entries.len() as u32), earlier));
        let entries = (1..).zip(self.entries).filter(|(number, _)| standing.contains(number));
        entries.flat_map(|(_, entry)| entry.filed).collect()
    }
}

impl History {
    /// A quiet entry gets a number and changes nothing else, so that nothing here can betray it.
    pub fn enter(
        &mut self,
        entry: Entry,
        save: Option<Box<RawValue>>,
        undo: Undo,
    ) -> AppliedChange {
        self.entries += 1;
        self.has_files |= !entry.filed.is_empty();
        let number = self.entries;
        let save = save.filter(|_| entry.is_public());
        let mut expired = None;
        if save.is_some() {
            self.saved.push_back(number);
            if self.saved.len() >= KEPT + DROPPED_TOGETHER {
                expired = Some((self.saved[0], self.saved[DROPPED_TOGETHER - 1]));
                self.saved.drain(..DROPPED_TOGETHER);
            }
        }
        match undo {
            _ if !entry.is_public() => {}
            Undo::Barred => self.undo.clear(),
            Undo::Allowed => {
                if std::mem::replace(&mut self.undoer, entry.by) != entry.by {
                    self.undo.clear();
                }
                self.undo.push(number);
            }
            Undo::Spent => drop(self.undo.pop()),
        }
        self.undo.retain(|number| self.saved.contains(number));
        AppliedChange {
            number,
            interaction: None,
            entry,
            save,
            opens_turn: None,
            expired,
            hands_over: false,
            called: Vec::new(),
            lapsed: Vec::new(),
            changes_stage: false,
            is_aside: false,
            calls: Vec::new(),
        }
    }
}

impl Game {
    pub fn needs(&self, command: &GameCommand) -> LogQuery {
        let History { undo, has_files, .. } = &self.state.history;
        let undone = undo.last().copied();
        match command {
            GameCommand::Undo => LogQuery { save: undone.map(Save::Before), since: undone },
            GameCommand::Rewind { save, .. } => LogQuery { save: Some(*save), since: None },
            GameCommand::End(_) => LogQuery { save: None, since: has_files.then_some(1) },
            _ => LogQuery::default(),
        }
    }

    pub(super) fn may_undo(&self, user: UserId) -> Result<(), Refusal> {
        self.in_play()?;
        ensure!(
            !self.running()?.simultaneous() && !self.fog().is_on(),
            "Nothing is undone while everyone chooses in secret. Make your choice again instead."
        );
        let History { undo, undoer, .. } = &self.state.history;
        ensure!(
            !undo.is_empty() && self.people().find(user) == *undoer,
            "You have nothing to undo. An action stands once something has been rolled, drawn, \
             revealed or answered. The umpire can still go back, with /umpire rewind."
        );
        Ok(())
    }

    pub(super) fn undo(&mut self, by: Player, pending: &mut PendingChange) -> Result<(), Failure> {
        let dispatches = self.running()?.dispatches().clone();
        self.restore(self.needs(&GameCommand::Undo).save, pending)?;
        self.battle.iter_mut().for_each(|battle| battle.keep_dispatches(&dispatches));
        let entries = std::mem::take(&mut pending.env.past.entries);
        pending.undo = Undo::Spent;
        let undone = entries.first().map(Entry::headline).unwrap_or_default();
        // A name in it stays a player, so that they can be forgotten.
        let undone = undone.0.into_iter().map(|span| match Text::from(span.clone()) {
            player if matches!(span, Span::Player(_)) => player,
            words => struck(clip(&words.to_string(), 200)),
        });
        pending.tell(text![by, " takes back: ", Text::join(undone, "")]);

        // Quiet actions since then must outlive the undo, and must not have prevented it.
        for play in entries.iter().filter(|entry| !entry.is_public()).flat_map(|entry| &entry.play)
        {
            let mut action = play.action.clone();
            if play.format.is_none() {
                let seats: Vec<usize> = self.state.seats.iter().map(|seat| seat.0).collect();
                self.rules.upgrade_action(&mut action, &seats);
            }
            match self.effects_of(&play.actor, Change::Apply(&play.actor, &action), pending) {
                Ok(mut effects) => {
                    if effects.is_public() {
                        pending.undo = Undo::Barred;
                    } else {
                        effects.notices.clear();
                    }
                    pending.add(effects);
                }
                Err(Failure::Refused(refusal)) => {
                    let seats = Audience::Seats(play.actor.seats.iter().copied().collect());
                    let words =
                        format!("An undo has cancelled a secret choice of yours. {refusal}");
                    pending.tell_to(seats, words).rings = true;
                }
                Err(broken) => return Err(broken),
            }
        }
        Ok(())
    }

    /// The stream does not go back, so nobody can know the next roll.
    pub(super) fn rewind(
        &mut self,
        by: Player,
        save: Save,
        to: &str,
        pending: &mut PendingChange,
    ) -> Result<(), Failure> {
        self.restore(Some(save), pending)?;
        let rewinds = text![
            by,
            ", as umpire, rewinds the game to ",
            strong(to),
            ". Secret choices made since are void, and unseen cards are reshuffled."
        ];
        // The report tells of it in the turn that is played again, and not in one taken back.
        pending.tell_to(Audience::Everyone, rewinds).turn = self.turn();
        self.change(&Actor::default(), Change::ReshuffleUnseen, pending)?;
        self.restart_clocks();
        self.recall_board();
        Ok(())
    }

    fn restore(&mut self, save: Option<Save>, pending: &mut PendingChange) -> Result<(), Failure> {
        let Some((save, battle)) = save.zip(pending.env.past.save.take()) else {
            refuse!("The game as it stood then is no longer kept.")
        };
        let mut battle = self.rules.load(&battle, &self.state.setup)?;
        battle.remember(self.forces());
        self.battle = Some(battle);
        self.state.history.restorations += 1;
        (pending.fought, pending.follows) = (true, Some(save.follows()));
        Ok(())
    }
}
