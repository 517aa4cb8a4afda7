//! Interactions: how one reaches the bot, and the answers that it may and may not be given.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::sync::Notify;

use super::channels::unknown_message;
use super::message::{Audience, EPHEMERAL, Message};
use super::rest::{Body, Outcome, Refusal, Reply};
use super::shapes::{self, Via, require};
use super::world::{APPLICATION, Channel, Kind, World, permission, timestamp};

pub(super) const DEADLINE: Duration = Duration::from_secs(3);
const TOKEN_LIFE: Duration = Duration::from_secs(15 * 60);
const TOKEN_PREFIX: &str = "interaction-token-";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trigger {
    Command = 2,
    Component = 3,
    Autocomplete = 4,
    Form = 5,
}

#[derive(Clone)]
pub(super) struct Interaction {
    trigger: Trigger,
    user: u64,
    pub channel: Channel,
    /// The message whose component was used.
    pub source: Option<u64>,
    pub sent: Instant,
    by_user_install: bool,
    /// The stand-in delayed, repeated or broke something, so a late or second answer is no fault.
    pub excused: bool,
    /// The type of the first answer, and how long it took.
    pub callback: Option<(u64, Duration)>,
    /// A form, or suggestions.
    pub data: Value,
    /// What `@original` names.
    pub original: Option<u64>,
    /// The message as the first answer left it.
    pub first: Option<Arc<Message>>,
    /// The first answer was an update that changed nothing, so the real one is a follow-up.
    pub only_reset_menu: bool,
    /// The values that were picked from a menu.
    picked: Value,
    /// The message that was last written with this interaction's token.
    pub written: Option<u64>,
    follow_ups: Vec<u64>,
    pub progress: Arc<Notify>,
}

/// Sends an interaction to the bot, and gives its id and its event.
pub(super) fn begin(
    world: &mut World,
    trigger: Trigger,
    (user, channel): (u64, Channel),
    source: Option<u64>,
    data: Value,
) -> (u64, Value) {
    let id = world.snowflake();
    // A client wakes an archived thread before it acts there.
    let room = world.room(channel);
    room.archived &= room.locked;
    let room = &world.rooms[&channel];
    let by_user_install = !world.is_installed_in(room);
    let mut event = json!({
        "id": id.to_string(), "application_id": APPLICATION.to_string(), "type": trigger as u8,
        "token": format!("{TOKEN_PREFIX}{id}"), "version": 1, "locale": "en-GB",
        "channel_id": channel.0.to_string(), "channel": world.channel_json(channel),
        "app_permissions": world.bot_permissions(room).to_string(), "context": context(room.kind),
        "entitlements": [], "attachment_size_limit": 10 << 20,
        "authorizing_integration_owners": {},
    });
    let picked = data["values"].clone();
    event["data"] = data;
    let owners = &mut event["authorizing_integration_owners"];
    if !by_user_install {
        owners["0"] = room.guild.map_or(0, |guild| guild.0).to_string().into();
    }
    if by_user_install || world.people[&user].installed_app {
        owners["1"] = user.to_string().into();
    }
    if let Some(guild) = room.guild {
        let permissions = world.guilds[&guild].members.get(&user);
        event["guild_id"] = guild.0.to_string().into();
        event["guild_locale"] = "en-US".into();
        event["member"] = json!({
            "user": world.user_json(user), "roles": [], "deaf": false, "mute": false, "flags": 0,
            "joined_at": timestamp(guild.0),
            "permissions": permissions.unwrap_or(&permission::USUAL).to_string(),
        });
    } else {
        event["user"] = world.user_json(user);
    }
    if let Some(source) = source {
        event["message"] = world.messages[&source].json(world);
    }
    if let (Some(omitted), Some(fields)) = (world.omitted, event.as_object_mut()) {
        fields.remove(omitted);
    }
    let guild = room.guild;
    let hearers = world.gateway.dispatch(guild, "INTERACTION_CREATE", &event);
    let interaction = Interaction {
        trigger,
        user,
        channel,
        source,
        sent: world.now(),
        by_user_install,
        excused: hearers != 1,
        callback: None,
        data: Value::Null,
        original: None,
        first: None,
        only_reset_menu: false,
        picked,
        written: None,
        follow_ups: Vec::new(),
        progress: Arc::default(),
    };
    world.interactions.insert(id, interaction);
    (id, event)
}

pub(super) fn context(kind: Kind) -> u64 {
    match kind {
        Kind::Dm { .. } => 1,
        Kind::GroupDm => 2,
        _ => 0,
    }
}

fn id_in(token: &str) -> Option<u64> {
    token.strip_prefix(TOKEN_PREFIX)?.parse().ok()
}

pub(super) fn excuse(world: &mut World, token: &str) {
    if let Some(interaction) = id_in(token).and_then(|id| world.interactions.get_mut(&id)) {
        interaction.excused = true;
    }
}

/// Works on a copy of a token's interaction, so that a refusal changes nothing.
fn with(
    world: &mut World,
    token: &str,
    work: impl FnOnce(&mut World, u64, &mut Interaction) -> Outcome<Reply>,
) -> Outcome<Reply> {
    let found = id_in(token).and_then(|id| Some((id, world.interactions.get(&id)?.clone())));
    let (id, mut interaction) = found.ok_or(Refusal::violation(404, 10062, "no such token"))?;
    let reply = work(world, id, &mut interaction)?;
    interaction.progress.notify_waiters();
    world.interactions.insert(id, interaction);
    Ok(reply)
}

pub(super) fn callback(world: &mut World, named: &str, token: &str, body: &Body) -> Outcome<Reply> {
    with(world, token, |world, id, this| {
        require(named.parse() == Ok(id), "the token is another's")?;
        let took = world.now() - this.sent;
        if this.callback.is_some() {
            return Err(this.out_of_turn(400, 40060, "a second answer"));
        }
        if took > DEADLINE {
            return Err(this.out_of_turn(404, 10062, &format!("an answer after {took:?}")));
        }
        let kind = body.json["type"].as_u64().unwrap_or_default();
        let body = Body { json: body.json["data"].clone(), files: body.files.clone() };
        let is_allowed = match kind {
            _ if this.trigger == Trigger::Autocomplete => kind == 8,
            4 | 5 => true,
            6 | 7 => this.source.is_some(),
            9 => this.trigger != Trigger::Form,
            _ => false,
        };
        require(is_allowed, &format!("type {kind} cannot answer this"))?;
        match kind {
            4 => this.first = Some(this.post(world, id, &body)?),
            5 => {
                let flags = body.json["flags"].as_u64().unwrap_or_default();
                require(flags & !EPHEMERAL == 0, "a defer takes no other flag")?;
                let mut placeholder = this.blank(world, id, &body);
                placeholder.loading = true;
                this.first = Some(world.publish(placeholder));
            }
            6 => {}
            7 if body.json.as_object().is_some_and(|fields| fields.is_empty()) => {
                this.only_reset_menu = true;
            }
            7 => this.first = Some(this.edit(world, this.source, &body)?),
            _ => {
                match kind {
                    8 => drop(shapes::choices(&body.json["choices"])?),
                    _ => shapes::form(&body.json)?,
                }
                let glimpse = body.json.to_string();
                world.person(this.user).glimpses.push(glimpse);
                this.data = body.json;
            }
        }
        let person = world.person(this.user);
        if kind == 9 {
            let id = shapes::string(&this.data["custom_id"]).to_owned();
            this.data = person.forms.entry(id).or_insert(this.data.take()).clone();
        }
        match this.source {
            Some(source) if kind == 7 => _ = person.picked.remove(&source),
            Some(source) if this.picked.is_array() => {
                person.picked.insert(source, this.picked.clone());
            }
            _ => {}
        }
        let first = this.first.as_ref().map(|message| message.id);
        this.original = first.or(this.source.filter(|_| matches!(kind, 6 | 7)));
        this.callback = Some((kind, took));
        Ok(Reply::empty())
    })
}

pub(super) fn webhook(
    world: &mut World,
    method: &str,
    token: &str,
    target: Option<&str>,
    body: &Body,
) -> Outcome<Reply> {
    with(world, token, |world, id, this| {
        if this.original.is_none() {
            return Err(this.out_of_turn(404, 10015, "no answer to follow up"));
        }
        if world.now() - this.sent > TOKEN_LIFE {
            return Err(Refusal::violation(401, 50027, "the token has expired"));
        }
        let target = match target {
            Some("@original") | None => this.original,
            Some(id) => id.parse().ok().filter(|id| this.follow_ups.contains(id)),
        };
        let message = match method {
            // The first follow-up fills a placeholder, whose audience stays what it was.
            "POST" if standing(world, target).is_ok_and(|it| it.loading) => {
                this.edit(world, target, body)?
            }
            "POST" if this.by_user_install && this.follow_ups.len() == 5 => {
                return Err(Refusal::violation(400, 40094, "a sixth follow-up"));
            }
            "POST" => {
                let message = this.post(world, id, body)?;
                this.follow_ups.push(message.id);
                message
            }
            "PATCH" => this.edit(world, target, body)?,
            "GET" => standing(world, target)?,
            _ => {
                world.delete(standing(world, target)?.id);
                return Ok(Reply::empty());
            }
        };
        Ok(Reply::json(&message.json(world)))
    })
}

fn standing(world: &World, id: Option<u64>) -> Outcome<Arc<Message>> {
    let id = id.ok_or_else(|| Refusal::violation(404, 10008, "not this token's message"))?;
    let message = Some(world.messages[&id].clone()).filter(|message| !message.deleted);
    message.ok_or_else(unknown_message)
}

impl Interaction {
    fn out_of_turn(&self, status: u16, code: u32, reason: &str) -> Refusal {
        let mut refusal = Refusal::violation(status, code, reason);
        refusal.is_violation = !self.excused;
        refusal
    }

    fn blank(&self, world: &mut World, id: u64, body: &Body) -> Message {
        let flags = body.json["flags"].as_u64().unwrap_or_default();
        let audience = match world.rooms.get(&self.channel).map(|room| room.kind) {
            _ if flags & EPHEMERAL != 0 => Audience::Ephemeral(self.user),
            Some(Kind::Dm { user }) => Audience::Dm(user),
            _ => Audience::Channel,
        };
        let mut message = Message::blank(world, self.channel, audience);
        message.interaction = Some(id);
        message
    }

    fn post(&mut self, world: &mut World, id: u64, body: &Body) -> Outcome<Arc<Message>> {
        let mut message = self.blank(world, id, body);
        shapes::write(world, &mut message, body, Via::Interaction)?;
        self.written = Some(message.id);
        Ok(world.publish(message))
    }

    fn edit(&mut self, world: &mut World, id: Option<u64>, body: &Body) -> Outcome<Arc<Message>> {
        let mut message = Message::clone(&*standing(world, id)?);
        let flags = body.json["flags"].as_u64().unwrap_or_default();
        // Discord ignores the flag and shows the message to all, which is worse than a refusal.
        if flags & EPHEMERAL != 0 && !message.is_private() {
            let leak = format!("a public message was meant to be ephemeral: {}", body.json);
            world.violations.push(leak);
        }
        shapes::write(world, &mut message, body, Via::Interaction)?;
        message.version += 1;
        self.written = Some(message.id);
        Ok(world.publish(message))
    }
}
