//! One version of a message, as its readers see it.

use std::fmt;
use std::time::Instant;

use hyper::body::Bytes;
use serde_json::{Value, json};

use super::markdown::{self, AS_TEXT, Markup};
use super::shapes::{items, string};
use super::world::{APPLICATION, Channel, World, timestamp};

pub(super) const EPHEMERAL: u64 = 1 << 6;
const LOADING: u64 = 1 << 7;
pub(super) const SUPPRESS_NOTIFICATIONS: u64 = 1 << 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Channel,
    /// In a channel, for this user's eyes alone.
    Ephemeral(u64),
    Dm(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ping {
    User(u64),
    Role(u64),
    Everyone,
}

#[derive(Clone)]
pub struct File {
    pub id: u64,
    pub name: String,
    pub alt: Option<String>,
    pub bytes: Bytes,
}

#[derive(Clone, Debug)]
pub struct Button {
    pub label: String,
    /// A link button has none.
    pub custom_id: Option<String>,
    /// 1 primary, 2 secondary, 3 success, 4 danger, 5 link.
    pub style: u64,
    pub disabled: bool,
}

#[derive(Clone, Debug)]
pub struct Menu {
    pub custom_id: String,
    pub placeholder: String,
    /// Whether it lists the server's members in place of options.
    pub of_users: bool,
    /// Labels and their values.
    pub options: Vec<(String, String)>,
    pub min: usize,
    pub max: usize,
    pub disabled: bool,
}

#[derive(Clone)]
pub struct Message {
    pub id: u64,
    pub channel: Channel,
    pub author: u64,
    pub audience: Audience,
    /// How often it had been edited.
    pub version: usize,
    /// The interaction that it answers, if any.
    pub interaction: Option<u64>,
    pub content: String,
    pub embeds: Vec<Value>,
    pub rows: Vec<Value>,
    pub files: Vec<File>,
    /// Whom this version mentions with effect. Only version 0 rings a phone.
    pub pings: Vec<Ping>,
    /// Sent without a push notification.
    pub silent: bool,
    /// The "thinking…" placeholder of a deferred answer.
    pub loading: bool,
    pub deleted: bool,
    pub(super) created: Instant,
}

impl Message {
    pub(super) fn blank(world: &mut World, channel: Channel, audience: Audience) -> Self {
        Self {
            id: world.snowflake(),
            channel,
            author: APPLICATION,
            audience,
            version: 0,
            interaction: None,
            content: String::new(),
            embeds: Vec::new(),
            rows: Vec::new(),
            files: Vec::new(),
            pings: Vec::new(),
            silent: false,
            loading: false,
            deleted: false,
            created: world.now(),
        }
    }

    pub fn is_private(&self) -> bool {
        self.audience != Audience::Channel
    }

    pub fn is_visible_to(&self, user: u64) -> bool {
        match self.audience {
            Audience::Channel => true,
            Audience::Ephemeral(reader) | Audience::Dm(reader) => reader == user,
        }
    }

    /// The content and the embeds as they read on the screen, with formatting applied.
    pub fn text(&self) -> String {
        self.rendered().0
    }

    pub fn says(&self, words: &str) -> bool {
        self.text().contains(words)
    }

    /// The formatting that takes effect in it.
    pub fn markup(&self) -> Vec<Markup> {
        self.rendered().1
    }

    fn rendered(&self) -> (String, Vec<Markup>) {
        let mut markup = Vec::new();
        let mut lines = vec![markdown::render(&self.content, &mut markup)];
        for embed in &self.embeds {
            lines.push(string(&embed["author"]["name"]).to_owned());
            let fields = items(&embed["fields"]).iter();
            let parts = [&embed["title"], &embed["description"]]
                .into_iter()
                .chain(fields.flat_map(|field| [&field["name"], &field["value"]]));
            lines.extend(parts.map(|part| markdown::render(string(part), &mut markup)));
            lines.push(string(&embed["footer"]["text"]).to_owned());
        }
        lines.retain(|line| !line.is_empty());
        (lines.join("\n"), markup)
    }

    /// All that a prying reader could get out of it: also labels, ids, alt text and text files.
    pub fn everything(&self) -> String {
        let mut all = format!("{}\n{}", self.text(), json!(self.rows)).replace(AS_TEXT, "");
        for file in &self.files {
            let alt = file.alt.as_deref().unwrap_or_default();
            let inside = str::from_utf8(&file.bytes).unwrap_or_default();
            all += &format!("\n{}\n{alt}\n{inside}", file.name);
        }
        all
    }

    fn components(&self) -> impl Iterator<Item = &Value> {
        self.rows.iter().flat_map(|row| items(&row["components"]))
    }

    pub fn buttons(&self) -> Vec<Button> {
        let buttons = self.components().filter(|it| it["type"] == 2);
        buttons
            .map(|button| Button {
                label: string(&button["label"]).replace(AS_TEXT, ""),
                custom_id: button["custom_id"].as_str().map(str::to_owned),
                style: button["style"].as_u64().unwrap_or_default(),
                disabled: button["disabled"] == true,
            })
            .collect()
    }

    /// The button with this label, or else the first whose label starts so.
    pub fn button(&self, label: &str) -> Option<Button> {
        let buttons = self.buttons();
        let exact = buttons.iter().find(|it| it.label == label);
        let found = exact.or_else(|| buttons.iter().find(|it| it.label.starts_with(label)));
        found.cloned()
    }

    pub fn offers(&self, label: &str) -> bool {
        self.button(label).is_some_and(|button| !button.disabled)
    }

    pub fn menus(&self) -> Vec<Menu> {
        let text = |value: &Value| string(value).replace(AS_TEXT, "");
        let menus = self.components().filter(|it| it["type"] != 2);
        menus
            .map(|menu| Menu {
                custom_id: text(&menu["custom_id"]),
                placeholder: text(&menu["placeholder"]),
                of_users: menu["type"] == 5,
                options: items(&menu["options"])
                    .iter()
                    .map(|option| (text(&option["label"]), text(&option["value"])))
                    .collect(),
                min: menu["min_values"].as_u64().unwrap_or(1) as usize,
                max: menu["max_values"].as_u64().unwrap_or(1) as usize,
                disabled: menu["disabled"] == true,
            })
            .collect()
    }

    pub(super) fn json(&self, world: &World) -> Value {
        let ephemeral = matches!(self.audience, Audience::Ephemeral(_));
        let flags = u64::from(ephemeral) * EPHEMERAL
            + u64::from(self.loading) * LOADING
            + u64::from(self.silent) * SUPPRESS_NOTIFICATIONS;
        json!({
            "id": self.id.to_string(), "channel_id": self.channel.0.to_string(),
            "author": world.user_json(self.author), "content": self.content,
            "timestamp": timestamp(self.id), "tts": false, "mention_everyone": false,
            "mentions": [], "mention_roles": [], "pinned": false, "type": 0, "flags": flags,
            "attachments": self.files.iter().map(File::json).collect::<Value>(),
            "embeds": self.embeds, "components": self.rows,
            "webhook_id": self.interaction.map(|_| APPLICATION.to_string()),
        })
    }
}

impl File {
    pub(super) fn json(&self) -> Value {
        let Self { id, name, .. } = self;
        let url = format!("https://cdn.discordapp.com/attachments/1/{id}/{name}?ex=1&hm=signed");
        let content_type = match name.rsplit('.').next() {
            Some("png") => Some("image/png"),
            Some("jpg" | "jpeg") => Some("image/jpeg"),
            Some("csv") => Some("text/csv; charset=utf-8"),
            Some("txt") => Some("text/plain; charset=utf-8"),
            _ => None,
        };
        json!({
            "id": id.to_string(), "filename": name, "description": self.alt,
            "size": self.bytes.len(), "url": url, "proxy_url": url, "content_type": content_type,
        })
    }
}

impl fmt::Debug for File {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, alt, .. } = self;
        write!(out, "{name} ({} bytes, alt {alt:?})", self.bytes.len())
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { id, audience, .. } = self;
        writeln!(out, "--- {audience:?}, message {id} v{}", self.version)?;
        writeln!(out, "{}", self.text())?;
        for button in self.buttons() {
            write!(out, "[{}] ", button.label)?;
        }
        for menu in self.menus() {
            let labels: Vec<_> = menu.options.iter().map(|(label, _)| label).collect();
            write!(out, "<{}: {labels:?}> ", menu.placeholder)?;
        }
        self.files.iter().try_for_each(|it| write!(out, "{it:?} "))
    }
}
