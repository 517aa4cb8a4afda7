//! Everything that the stand-in knows, behind one lock.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};
use tokio::sync::Notify;

use super::faults::{Injector, Route};
use super::gateway::Gateway;
use super::interactions::Interaction;
use super::limits::Limits;
use super::message::{File, Message};

/// The id of the application, and of its bot user.
pub const APPLICATION: u64 = 900_000_000_000_000_001;
pub const TOKEN: &str = "c3RhbmQtaW4.loopback.only-the-stand-in-takes-this-token";

/// How long a wait lasts before it fails its test. Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(45);

const DISCORD_EPOCH: Duration = Duration::from_millis(1_420_070_400_000);

pub mod permission {
    pub const ADMINISTRATOR: u64 = 1 << 3;
    pub const MANAGE_GUILD: u64 = 1 << 5;
    pub const VIEW_CHANNEL: u64 = 1 << 10;
    pub const SEND_MESSAGES: u64 = 1 << 11;
    pub const EMBED_LINKS: u64 = 1 << 14;
    pub const ATTACH_FILES: u64 = 1 << 15;
    pub const READ_MESSAGE_HISTORY: u64 = 1 << 16;
    pub const MENTION_EVERYONE: u64 = 1 << 17;
    pub const MANAGE_THREADS: u64 = 1 << 34;
    pub const SEND_MESSAGES_IN_THREADS: u64 = 1 << 38;

    /// What members and the bot may do until a test says otherwise.
    pub const USUAL: u64 = VIEW_CHANNEL
        | SEND_MESSAGES
        | EMBED_LINKS
        | ATTACH_FILES
        | READ_MESSAGE_HISTORY
        | SEND_MESSAGES_IN_THREADS;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Guild(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Channel(pub u64);

#[derive(Default)]
pub(super) struct Server {
    pub has_bot: bool,
    /// The commands were installed with no bot user.
    pub has_commands: bool,
    /// Each member's permissions.
    pub members: HashMap<u64, u64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    Forum,
    Thread { parent: Channel },
    Dm { user: u64 },
    GroupDm,
}

pub(super) struct Room {
    pub kind: Kind,
    pub guild: Option<Guild>,
    /// The bot's. A thread goes by its parent's.
    pub permissions: u64,
    pub archived: bool,
    pub locked: bool,
    pub private: bool,
    /// Calls get 50001 whatever the permissions: a private thread, or a stale DM channel.
    pub shuts_bot_out: bool,
    pub messages: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Person {
    pub name: String,
    pub dm: Option<Channel>,
    pub closed_dms: bool,
    pub installed_app: bool,
    /// An avatar decoration whose `sku_id` is null.
    pub decorated: bool,
    /// What each form held when its `custom_id` was first seen. A phone shows that again.
    pub forms: HashMap<String, Value>,
    /// What each message's menu shows as picked, until an interaction updates that message.
    pub picked: HashMap<u64, Value>,
    pub uploads: HashMap<String, File>,
    /// The words of each form and suggestion that they were shown.
    pub glimpses: Vec<String>,
}

#[derive(Default)]
pub(super) struct World {
    pub last_id: u64,
    /// How far a test has put the clock forward.
    pub skew: Duration,
    /// How far the time of day is behind the host's.
    pub lag: Duration,
    /// The developer portal's settings that a test has changed.
    pub portal: serde_json::Map<String, Value>,
    /// A field that is left out of interactions.
    pub omitted: Option<&'static str>,
    /// The texts in which a client would draw a suit as an emoji.
    pub emoji_suits: Vec<String>,
    pub guilds: BTreeMap<Guild, Server>,
    pub rooms: HashMap<Channel, Room>,
    pub people: HashMap<u64, Person>,
    /// The latest version of each message, deleted ones included.
    pub messages: HashMap<u64, Arc<Message>>,
    /// Every version of every message, in the order in which they appeared.
    pub history: Vec<Arc<Message>>,
    pub forgetful: bool,
    pub nonces: HashMap<String, (u64, Instant)>,
    pub cdn: HashMap<u64, File>,
    pub commands: Vec<Value>,
    pub interactions: HashMap<u64, Interaction>,
    pub gateway: Gateway,
    pub limits: Limits,
    pub injectors: Vec<Injector>,
    pub faults_injected: usize,
    pub calls: HashMap<Route, usize>,
    pub uploads: Uploads,
    pub violations: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Uploads {
    pub bytes: usize,
    /// Those of files that their message had already.
    pub repeated: usize,
}

impl World {
    pub fn now(&self) -> Instant {
        Instant::now() + self.skew
    }

    pub fn time_of_day(&self) -> SystemTime {
        SystemTime::now() + self.skew - self.lag
    }

    pub fn snowflake(&mut self) -> u64 {
        let age = self.time_of_day().duration_since(UNIX_EPOCH + DISCORD_EPOCH);
        let millis = age.unwrap_or_default().as_millis() as u64;
        self.last_id = (millis << 22).max(self.last_id + 1);
        self.last_id
    }

    pub fn open_room(&mut self, kind: Kind, guild: Option<Guild>) -> Channel {
        let channel = Channel(self.snowflake());
        let room = Room {
            kind,
            guild,
            permissions: permission::USUAL,
            archived: false,
            locked: false,
            private: false,
            shuts_bot_out: false,
            messages: Vec::new(),
        };
        self.rooms.insert(channel, room);
        channel
    }

    pub fn room(&mut self, channel: Channel) -> &mut Room {
        self.rooms.get_mut(&channel).expect("no such channel")
    }

    pub fn server(&mut self, guild: Guild) -> &mut Server {
        self.guilds.get_mut(&guild).expect("no such guild")
    }

    pub fn person(&mut self, user: u64) -> &mut Person {
        self.people.get_mut(&user).expect("no such user")
    }

    pub fn dm(&mut self, user: u64) -> Channel {
        if let Some(channel) = self.person(user).dm {
            return channel;
        }
        let channel = self.open_room(Kind::Dm { user }, None);
        *self.person(user).dm.insert(channel)
    }

    pub fn shares_a_guild(&self, user: u64) -> bool {
        let mut guilds = self.guilds.values();
        guilds.any(|server| server.has_bot && server.members.contains_key(&user))
    }

    pub fn bot_is_in(&self, room: &Room) -> bool {
        match room.guild {
            Some(guild) => self.guilds[&guild].has_bot,
            None => room.kind != Kind::GroupDm,
        }
    }

    pub fn is_installed_in(&self, room: &Room) -> bool {
        self.bot_is_in(room) || room.guild.is_some_and(|guild| self.guilds[&guild].has_commands)
    }

    pub fn bot_permissions(&self, room: &Room) -> u64 {
        use permission::{ATTACH_FILES, EMBED_LINKS, MENTION_EVERYONE};
        match room.kind {
            _ if room.guild.is_none() || !self.is_installed_in(room) => {
                ATTACH_FILES | EMBED_LINKS | MENTION_EVERYONE
            }
            Kind::Thread { parent } => self.rooms.get(&parent).map_or(0, |it| it.permissions),
            _ => room.permissions,
        }
    }

    /// Stores a new message or a new version of one.
    pub fn publish(&mut self, mut message: Message) -> Arc<Message> {
        if self.forgetful {
            let files = message.files.iter_mut();
            files.for_each(|file| file.bytes = Default::default());
        } else {
            let files = message.files.iter();
            self.cdn.extend(files.map(|file| (file.id, file.clone())));
        }
        let message = Arc::new(message);
        if self.messages.insert(message.id, message.clone()).is_none()
            && let Some(room) = self.rooms.get_mut(&message.channel)
        {
            room.messages.push(message.id);
        }
        if !self.forgetful {
            self.history.push(message.clone());
        }
        message
    }

    pub fn delete(&mut self, id: u64) {
        if let Some(message) = self.messages.get_mut(&id) {
            Arc::make_mut(message).deleted = true;
        }
    }

    /// The messages that stand in a channel now, ephemeral ones included, oldest first.
    pub fn standing(&self, channel: Channel) -> impl DoubleEndedIterator<Item = &Arc<Message>> {
        let room = self.rooms.get(&channel).into_iter();
        room.flat_map(|room| &room.messages)
            .map(|id| &self.messages[id])
            .filter(|message| !message.deleted)
    }

    pub fn user_json(&self, id: u64) -> Value {
        let name = self.people.get(&id).map_or("Galloper", |it| &it.name);
        let decorated = self.people.get(&id).is_some_and(|it| it.decorated);
        let decoration = decorated.then(|| json!({ "asset": "f".repeat(32), "sku_id": null }));
        json!({
            "id": id.to_string(), "username": format!("user{}", id % 100_000), "global_name": name,
            "discriminator": "0", "avatar": null, "bot": id == APPLICATION,
            "avatar_decoration_data": decoration,
        })
    }

    pub fn channel_json(&self, channel: Channel) -> Value {
        let room = &self.rooms[&channel];
        let mut json = json!({ "id": channel.0.to_string() });
        if let Some(guild) = room.guild {
            json["guild_id"] = guild.0.to_string().into();
            json["name"] = "table".into();
        }
        json["type"] = match room.kind {
            Kind::Text => 0,
            Kind::GroupDm => 3,
            Kind::Forum => 15,
            Kind::Dm { user } => {
                json["recipients"] = json!([self.user_json(user)]);
                1
            }
            Kind::Thread { parent } => {
                json["parent_id"] = parent.0.to_string().into();
                json["thread_metadata"] = json!({
                    "archived": room.archived, "locked": room.locked, "auto_archive_duration": 1440,
                });
                if room.private { 12 } else { 11 }
            }
        }
        .into();
        json
    }

    /// The last messages and violations, for the message of a failed test.
    pub fn recent_history(&self) -> String {
        let mut shown = HashSet::new();
        let latest = self.history.iter().rev().filter(|it| shown.insert(it.id));
        let mut lines: Vec<_> = latest.take(12).map(|it| format!("{it:?}")).collect();
        lines.reverse();
        let violations = &self.violations;
        format!("violations: {violations:#?}\nthe last messages:\n{}", lines.join("\n"))
    }
}

pub(super) fn timestamp(snowflake: u64) -> String {
    let time = UNIX_EPOCH + DISCORD_EPOCH + Duration::from_millis(snowflake >> 22);
    humantime::format_rfc3339_millis(time).to_string()
}

#[derive(Default)]
pub(super) struct Shared {
    world: Mutex<World>,
    changed: Notify,
}

impl Shared {
    pub fn read(&self) -> MutexGuard<'_, World> {
        // A failed assertion must not hide behind the poisoned lock that it leaves.
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut World) -> T) -> T {
        let result = change(&mut self.read());
        self.changed.notify_waiters();
        result
    }

    /// Looks again after each change, until there is something to find.
    pub async fn until<T>(&self, what: &str, mut find: impl FnMut() -> Option<T>) -> T {
        let deadline = tokio::time::Instant::now() + PATIENCE;
        loop {
            let changed = self.changed.notified();
            if let Some(found) = find() {
                return found;
            }
            if tokio::time::timeout_at(deadline, changed).await.is_err() {
                panic!("waited in vain for {what}\n{}", self.read().recent_history());
            }
        }
    }
}
