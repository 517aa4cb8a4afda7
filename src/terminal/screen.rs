//! Every message that Discord would be showing, and everything that it has shown.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;

use super::cast::{Cast, dm_channel};
use super::controls::{Control, controls};
use crate::courier::{Post, Sent, Undelivered};
use crate::engine::UserId;
use crate::render::picture::alt_text;
use crate::render::{Message, Row};
use crate::store::{ChannelId, Destination, MessageId};

#[derive(Clone, Debug)]
pub struct Posted {
    pub id: MessageId,
    pub at: Destination,
    /// The asker, if it is a private answer.
    pub only: Option<UserId>,
    pub message: Message,
}

/// A message as it appeared or changed.
#[derive(Clone, Debug)]
pub struct Sight {
    pub posted: Posted,
    /// What it took the place of.
    pub before: Option<Message>,
    pub is_edit: bool,
}

#[derive(Default)]
pub struct Screen {
    /// The one that changed last comes last.
    pub messages: Vec<Posted>,
    pub sights: Vec<Sight>,
    pub closed_dms: BTreeSet<UserId>,
    /// Where the sights of each thing that was done begin.
    bursts: Vec<usize>,
}

pub type SharedScreen = Arc<Mutex<Screen>>;

impl Posted {
    /// The one person who can see it, unless everyone can.
    pub fn reader(&self) -> Option<UserId> {
        match self.at {
            Destination::User(user) => Some(user),
            Destination::Channel(_) => self.only,
        }
    }

    /// `None` is a passer-by.
    pub fn is_seen_by(&self, person: Option<UserId>) -> bool {
        self.reader().is_none_or(|reader| Some(reader) == person)
    }

    /// All that can be learnt from it: its text, picture, controls and files.
    pub fn words(&self) -> String {
        let message = &self.message;
        let mut words: Vec<String> = message.title.iter().cloned().collect();
        words.extend(message.lines.iter().map(ToString::to_string));
        words.extend(message.picture.iter().map(alt_text));
        words.extend(message.rows.iter().filter_map(|row| match row {
            Row::Buttons(_) => None,
            Row::Menu(menu) => Some(menu.hint.clone()),
            Row::People { hint, .. } => Some(hint.clone()),
        }));
        words.extend(controls(message).into_iter().map(|control| match control {
            Control::Item(_, item) => format!("[{}] {}", item.label, item.note),
            _ => format!("[{}]", control.label()),
        }));
        words.extend(message.files.iter().map(|file| format!("{}\n{}", file.name, file.text)));
        words.join("\n")
    }
}

impl Sight {
    pub fn rings(&self, person: UserId) -> bool {
        let Posted { at, only, message, .. } = &self.posted;
        let is_for_them = *at == Destination::User(person) || message.pings.contains(&person);
        is_for_them && only.is_none() && !self.is_edit
    }
}

impl Screen {
    pub fn add(&mut self, at: Destination, only: Option<UserId>, message: Message) -> MessageId {
        let posted = self.flash(at, only, message);
        self.messages.push(posted.clone());
        posted.id
    }

    /// Shows something that does not stay, as a form or a list of suggestions.
    pub fn flash(&mut self, at: Destination, only: Option<UserId>, message: Message) -> Posted {
        let posted = Posted { id: MessageId(self.sights.len() as u64 + 1), at, only, message };
        self.sights.push(Sight { posted: posted.clone(), before: None, is_edit: false });
        posted
    }

    pub fn edit(&mut self, id: MessageId, message: Message) -> Sent<()> {
        let mut posted = self.take(id)?;
        let before = Some(std::mem::replace(&mut posted.message, message));
        self.sights.push(Sight { posted: posted.clone(), before, is_edit: true });
        self.messages.push(posted);
        Ok(())
    }

    /// The card that the bot changed last there: a channel's board, or a player's hand.
    pub fn card(&self, at: Destination) -> Option<&Posted> {
        let mut there = self.messages.iter().rev().filter(|it| it.at == at && it.only.is_none());
        there.find(|posted| posted.message.title.is_some())
    }

    /// If the answer just given is their panel, has it printed as a change to the one in their DMs.
    pub fn compare_with_hand(&mut self, person: UserId) {
        let hand = self.card(Destination::User(person)).map(|posted| posted.message.clone());
        if let Some(sight) = self.sights.last_mut().filter(|sight| sight.posted.only.is_some()) {
            let hand = hand.filter(|hand| hand.title == sight.posted.message.title);
            sight.before = sight.before.take().or(hand);
        }
    }

    /// Where a person looks for a button: first their last answer, then whatever changed last.
    /// Their earlier private answers are left out, as they have scrolled away.
    pub fn in_reach(&self, person: UserId, at: Destination) -> Vec<&Posted> {
        let is_near = |posted: &&Posted| [at, Destination::User(person)].contains(&posted.at);
        let near = self.messages.iter().rev().filter(is_near);
        let near = near.filter(|posted| !posted.message.rows.is_empty());
        let answer = near.clone().find(|posted| posted.only == Some(person));
        let mut reach: Vec<&Posted> = near.filter(|posted| posted.only.is_none()).collect();
        // A DM that has changed since their own action's news came has overtaken the answer.
        let changed =
            |posted: &Posted| self.sights.iter().rposition(|it| it.posted.id == posted.id);
        if let Some(answer) = answer {
            let is_newer = |dm: &&&Posted| {
                dm.reader().is_some() && changed(dm) >= self.end_of_burst(changed(answer))
            };
            reach.sort_by_key(|posted| !is_newer(&posted));
            reach.insert(reach.iter().filter(is_newer).count(), answer);
        }
        reach
    }

    fn end_of_burst(&self, sight: Option<usize>) -> Option<usize> {
        let next = self.bursts.iter().find(|start| Some(**start) > sight);
        Some(next.copied().unwrap_or(usize::MAX))
    }

    /// Marks that something new is being done.
    pub fn begin_burst(&mut self) {
        self.bursts.push(self.sights.len());
    }

    /// What the last thing that was done brought.
    pub fn last_burst(&self) -> &[Sight] {
        &self.sights[self.bursts.last().copied().unwrap_or(0)..]
    }

    fn take(&mut self, id: MessageId) -> Sent<Posted> {
        let place = self.messages.iter().position(|posted| posted.id == id);
        place.map(|place| self.messages.remove(place)).ok_or(Undelivered::NoMessage)
    }
}

impl Post for SharedScreen {
    async fn send(&self, channel: ChannelId, message: &Message, _nonce: u64) -> Sent<MessageId> {
        let mut screen = self.lock();
        match Cast::destination(channel) {
            Destination::User(user) if screen.closed_dms.contains(&user) => {
                Err(Undelivered::DmsClosed)
            }
            at => Ok(screen.add(at, None, message.clone())),
        }
    }

    async fn edit(&self, _: ChannelId, id: MessageId, message: &Message, _: bool) -> Sent<()> {
        self.lock().edit(id, message.clone())
    }

    async fn delete(&self, _: ChannelId, id: MessageId) -> Sent<()> {
        let mut screen = self.lock();
        let gone = screen.take(id)?;
        // A board or a hand that is posted afresh is followed at once by the old one's deletion.
        let is_successor = |it: &&mut Sight| it.posted.at == gone.at && it.posted.id != id;
        if let Some(sight) = screen.sights.last_mut().filter(is_successor)
            && sight.posted.message.title.is_some()
        {
            sight.before.get_or_insert(gone.message);
        }
        Ok(())
    }

    async fn open_dm(&self, user: UserId) -> Sent<ChannelId> {
        Ok(dm_channel(user))
    }
}
