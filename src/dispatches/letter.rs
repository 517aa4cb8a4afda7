//! A dispatch as its writer knows it, and its wording.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Couriers;
use crate::engine::picture::Stored;
use crate::engine::words::fold;
use crate::engine::{
    Audience, EntryId, Notice, Picture, Refusal, Seat, Shortcut, Side, Text, ensure, strong, text,
};
use crate::forces::Forces;

/// In characters.
pub const LONGEST_TEXT: usize = 1000;
pub const LONGEST_BRIEFING: usize = 3000;
/// In turns.
pub const LONGEST_DELAY: u32 = 20;
/// For each commander.
const MOST_A_TURN: usize = 10;
const MOST_FROM_THE_UMPIRE: usize = 100;

const UMPIRE: &str = "Umpire";
const EVERYONE: &str = "Everyone";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Party {
    Umpire,
    Commander(Seat),
    /// As a sender: somebody in the lobby who has joined it, and has no commander yet.
    Side(Side),
    Everyone,
}

/// It is stored as JSON, so its fields are a promise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Letter {
    pub from: Party,
    pub to: Party,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Stored>,
    /// The turns for which the umpire holds back a letter of their own.
    #[serde(default)]
    pub delay: u32,
    /// It names only its writer's side, since the enemy may not know that side's commanders.
    #[serde(default)]
    pub unsigned: bool,
}

impl Party {
    pub fn side(self, forces: &Forces) -> Option<Side> {
        match self {
            Party::Commander(seat) => Some(forces[seat].side),
            Party::Side(side) => Some(side),
            Party::Umpire | Party::Everyone => None,
        }
    }

    /// What is typed to write to it. No two parties have the same.
    pub fn label(self, forces: &Forces) -> String {
        let (name, kind, sides) = match self {
            Party::Umpire => return UMPIRE.to_owned(),
            Party::Everyone => return EVERYONE.to_owned(),
            Party::Side(side) => (&*forces.sides[side.0], "side", &[][..]),
            Party::Commander(seat) => (forces.name(seat), "commander", &forces.sides[..]),
        };
        let mut taken = sides.iter().map(String::as_str).chain([UMPIRE, EVERYONE]);
        match taken.any(|other| fold(other) == fold(name)) {
            true => format!("{name} ({kind})"),
            false => name.to_owned(),
        }
    }

    /// As it stands in a sentence.
    pub fn name(self, forces: &Forces) -> String {
        match self {
            Party::Umpire => "the umpire".to_owned(),
            Party::Everyone => "everyone".to_owned(),
            _ => self.label(forces),
        }
    }

    /// Refuses one more letter from a writer who has sent so many.
    pub fn may_send_more(self, sent: usize, forces: &Forces) -> Result<(), Refusal> {
        let most = if self == Party::Umpire { MOST_FROM_THE_UMPIRE } else { MOST_A_TURN };
        ensure!(
            sent < most,
            "That would be past the limit of {most} dispatches a turn from {}.",
            self.name(forces)
        );
        Ok(())
    }
}

/// `in turn 4`, or `before the battle`.
pub fn when(turn: u32) -> String {
    match turn {
        0 => "before the battle".to_owned(),
        turn => format!("in turn {turn}"),
    }
}

/// On one line and in quotes, so that a player's words cannot pass for the bot's.
pub fn quote(prose: &str) -> String {
    format!("“{}”", one_line(prose))
}

pub fn one_line(prose: &str) -> String {
    lines_of(prose).join(" / ")
}

fn lines_of(prose: &str) -> Vec<&str> {
    prose.split(char::is_control).map(str::trim).filter(|line| !line.is_empty()).collect()
}

impl Letter {
    pub fn blank(from: Party, to: Party) -> Self {
        Self { from, to, text: String::new(), picture: None, delay: 0, unsigned: false }
    }

    pub fn is_truce(&self, forces: &Forces) -> bool {
        self.from.side(forces).zip(self.to.side(forces)).is_some_and(|(from, to)| from != to)
    }

    /// Which of these seats it is for. A flag of truce goes to a side's most senior commanders.
    pub fn readers(&self, forces: &Forces, seats: impl Iterator<Item = Seat>) -> Vec<Seat> {
        let is_for = |&seat: &Seat| match self.to {
            Party::Umpire => false,
            Party::Everyone => true,
            Party::Commander(to) => seat == to,
            Party::Side(side) if self.is_truce(forces) => {
                forces[seat].side == side && forces.superior(seat).is_none()
            }
            Party::Side(side) => forces[seat].side == side,
        };
        seats.filter(is_for).collect()
    }

    /// As its receiver reads it. With no turn in which it `left`, it was written in the lobby.
    pub fn received(&self, forces: &Forces, left: Option<u32>) -> Notice {
        let signed =
            self.from.side(forces).filter(|_| self.unsigned).map_or(self.from, Party::Side);
        if (self.from, self.to) == (Party::Umpire, Party::Umpire) {
            return self
                .notice("Returned, since the armies no longer have its commander:".into(), left);
        }
        let kind = if self.is_briefing(left) { "Briefing" } else { "Dispatch" };
        let heading = text![
            format!("{kind} from "),
            strong(signed.name(forces)),
            format!(" to {}, written {}:", self.address(forces), when(left.unwrap_or(0)))
        ];
        let mut notice = self.notice(heading, left);
        let reply = match (self.to, signed) {
            (Party::Umpire, _) => Shortcut::new("Reply", "umpire tell"),
            (Party::Commander(_), Party::Commander(_)) => {
                Shortcut::new("Reply", "game message").with("from", self.to.label(forces))
            }
            _ => Shortcut::new("Reply", "game message"),
        };
        notice.button(reply.with("to", signed.label(forces)));
        notice
    }

    /// As its captor reads it.
    pub(super) fn taken(&self, forces: &Forces, left: u32, by: EntryId) -> Notice {
        let read = self.received(forces, Some(left));
        Notice { text: Couriers::capture(forces, by).and(read.text), buttons: Vec::new(), ..read }
    }

    /// As its writer's log has it. The words are the same whatever becomes of it.
    pub fn sent(&self, forces: &Forces, left: Option<u32>) -> Notice {
        let from = format!(", from {}:", self.from.name(forces));
        self.notice(text!["Sent to ", strong(self.address(forces)), from], left)
    }

    /// As everyone reads it once the game is over, with a line for what became of each copy.
    pub fn opened(&self, forces: &Forces, left: Option<u32>, fates: &[String]) -> Notice {
        let heading = text![
            if self.is_briefing(left) { "Briefing from " } else { "Dispatch from " },
            strong(self.from.name(forces)),
            format!(" to {}, sent {}:", self.address(forces), when(left.unwrap_or(0)))
        ];
        let mut notice = self.notice(heading, left);
        fates.iter().for_each(|fate| notice.text.push(format!("\n→ {fate}")));
        Notice { audience: Audience::Everyone, turn: left, ..notice }
    }

    /// Under this heading, and for the umpire alone until it is given an audience.
    fn notice(&self, heading: Text, left: Option<u32>) -> Notice {
        let words = match lines_of(&self.text) {
            lines if lines.is_empty() => "A picture.".to_owned(),
            lines if self.from == Party::Umpire => format!("“{}”", lines.join("\n")),
            _ => quote(&self.text),
        };
        let mut notice = Notice::new(Audience::Seats(Vec::new()), heading.and("\n").and(words));
        notice.picture(self.picture.clone().map(Picture::Stored)).about([self.topic(left)]);
        notice
    }

    /// Made only of what each of its readers knows: a number would count other people's dispatches.
    fn topic(&self, left: Option<u32>) -> String {
        let known =
            (Some(self.from).filter(|_| !self.unsigned), self.to, &self.text, &self.picture);
        let hash = Sha256::digest(serde_json::to_vec(&(known, left)).unwrap_or_default());
        format!("dispatch {}", hex::encode(&hash[..8]))
    }

    fn address(&self, forces: &Forces) -> String {
        let truce = if self.is_truce(forces) { ", under a flag of truce" } else { "" };
        format!("{}{truce}", self.to.name(forces))
    }

    fn is_briefing(&self, left: Option<u32>) -> bool {
        left.is_none() && self.from == Party::Umpire
    }
}
