//! The people and places of a session. Each gets an id like Discord's when it is first named.

use anyhow::{Result, anyhow, bail};

use crate::engine::words::{any_of, fold};
use crate::engine::{User, UserId};
use crate::service::Place;
use crate::store::{ChannelId, Destination, GuildId};

const FIRST_USER: u64 = 100_000_000_000_000_001;
const FIRST_CHANNEL: u64 = 200_000_000_000_000_001;
const FIRST_SERVER: u64 = 300_000_000_000_000_001;
/// Added to a user's id, it gives their DM channel's.
const DM_OFFSET: u64 = 300_000_000_000_000_000;

const HOME: &str = "club";
/// The server in which the bot is only the speaker's own app.
const AWAY: &str = "away";

#[derive(Default)]
pub struct Cast {
    people: Vec<Person>,
    servers: Vec<String>,
    /// Each with its server's name.
    channels: Vec<(String, String)>,
}

pub struct Person {
    /// What the script calls them.
    handle: String,
    pub user: User,
    pub manager: bool,
}

impl Cast {
    pub fn meet(&mut self, handle: &str) -> &mut Person {
        let place = self.people.iter().position(|it| fold(&it.handle) == fold(handle));
        let place = place.unwrap_or_else(|| {
            let id = UserId(FIRST_USER + self.people.len() as u64);
            let user = User { id, name: handle.to_owned() };
            self.people.push(Person { handle: handle.to_owned(), user, manager: false });
            self.people.len() - 1
        });
        &mut self.people[place]
    }

    /// A misspelt name would otherwise pass every test of what they did not see.
    pub fn known(&self, handle: &str) -> Result<UserId> {
        let person = self.people.iter().find(|it| fold(&it.handle) == fold(handle));
        person.map(|it| it.user.id).ok_or_else(|| {
            let handles = any_of(self.people.iter().map(|it| &it.handle));
            anyhow!("“{handle}” is not {handles}. Bring them in first, with the line “{handle}>”.")
        })
    }

    pub fn everyone(&self) -> impl Iterator<Item = UserId> {
        self.people.iter().map(|it| it.user.id)
    }

    pub fn name(&self, user: UserId) -> &str {
        self.people.iter().find(|it| it.user.id == user).map_or("somebody", |it| &it.handle)
    }

    /// Reads `#north` or `rivals#north`.
    pub fn channel(&mut self, typed: &str) -> Result<ChannelId> {
        let Some((server, name)) = typed.split_once('#').filter(|(_, name)| !name.is_empty())
        else {
            bail!("write “in #north”, “in dm”, or “in rivals#north” for another server")
        };
        let server = if server.trim().is_empty() { HOME } else { server.trim() }.to_lowercase();
        place_in(&mut self.servers, server.clone());
        Ok(ChannelId(FIRST_CHANNEL + place_in(&mut self.channels, (server, name.to_lowercase()))))
    }

    /// Plain text has a channel's id where a reader sees its name.
    pub fn with_channel_names(&self, text: String) -> String {
        (FIRST_CHANNEL..).take(self.channels.len()).fold(text, |text, id| {
            text.replace(&format!("channel {id}"), &self.channel_name(ChannelId(id)))
        })
    }

    pub fn channel_name(&self, channel: ChannelId) -> String {
        match self.find(channel) {
            Some((server, name)) if server == HOME => format!("#{name}"),
            Some((server, name)) => format!("{server}#{name}"),
            None => "#unknown".to_owned(),
        }
    }

    pub fn place(&self, at: Destination, manager: bool) -> Place {
        let (channel, server) = match at {
            Destination::User(user) => (dm_channel(user), None),
            Destination::Channel(channel) => (channel, self.find(channel).map(|it| &it.0)),
        };
        let number = self.servers.iter().position(|it| Some(it) == server);
        let guild = number.map(|number| GuildId(FIRST_SERVER + number as u64));
        let visiting = server.is_some_and(|server| server == AWAY);
        Place { channel, guild, visiting, missing: Vec::new(), manager: manager && guild.is_some() }
    }

    /// Whose DM a channel is, or else that channel.
    pub fn destination(channel: ChannelId) -> Destination {
        match channel.0.checked_sub(DM_OFFSET) {
            Some(user) => Destination::User(UserId(user)),
            None => Destination::Channel(channel),
        }
    }

    fn find(&self, channel: ChannelId) -> Option<&(String, String)> {
        self.channels.get(usize::try_from(channel.0.checked_sub(FIRST_CHANNEL)?).ok()?)
    }
}

pub fn dm_channel(user: UserId) -> ChannelId {
    ChannelId(user.0 + DM_OFFSET)
}

fn place_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> u64 {
    let place = list.iter().position(|it| *it == item).unwrap_or(list.len());
    if place == list.len() {
        list.push(item);
    }
    place as u64
}
