//! What the bot can do in a channel, a thread or a DM by its own token.

use std::time::Duration;

use serde_json::Value;

use super::message::{Audience, Message};
use super::rest::{Body, Outcome, Refusal, Reply};
use super::shapes::{self, Via, require};
use super::world::permission::{
    ATTACH_FILES, EMBED_LINKS, MANAGE_THREADS, READ_MESSAGE_HISTORY, SEND_MESSAGES,
    SEND_MESSAGES_IN_THREADS, VIEW_CHANNEL,
};
use super::world::{APPLICATION, Channel, Kind, World};

/// Discord promises only "a few minutes".
const NONCE_WINDOW: Duration = Duration::from_secs(120);
const OLD: Duration = Duration::from_secs(3600);

pub(super) fn serve(
    world: &mut World,
    channel: Channel,
    method: &str,
    path: &[&str],
    query: &str,
    body: &Body,
) -> Outcome<Reply> {
    let room = world.rooms.get(&channel);
    let room = room.ok_or_else(|| Refusal::mishap(404, 10003, "Unknown Channel"))?;
    if !world.bot_is_in(room) || room.shuts_bot_out || !may(world, channel, VIEW_CHANNEL) {
        return Err(Refusal::mishap(403, 50001, "Missing Access"));
    }
    match (method, path) {
        ("GET", []) => Ok(Reply::json(&world.channel_json(channel))),
        (_, []) => unarchive(world, channel, &body.json),
        ("GET", [_]) => history(world, channel, query),
        (_, [_]) => create(world, channel, body),
        ("GET", [_, id]) => Ok(Reply::json(&find(world, channel, id)?.json(world))),
        ("PATCH", [_, id]) => edit(world, own(world, channel, id)?, body),
        (_, [.., id]) => {
            world.delete(own(world, channel, id)?.id);
            Ok(Reply::empty())
        }
    }
}

pub(super) fn open_dm(world: &mut World, body: &Value) -> Outcome<Reply> {
    let user = shapes::id(&body["recipient_id"]).filter(|id| world.people.contains_key(id));
    let channel = world.dm(user.ok_or_else(|| Refusal::violation(404, 10013, "Unknown User"))?);
    world.room(channel).shuts_bot_out = false;
    Ok(Reply::json(&world.channel_json(channel)))
}

fn may(world: &World, channel: Channel, needed: u64) -> bool {
    let room = &world.rooms[&channel];
    room.guild.is_none() || world.bot_permissions(room) & needed == needed
}

fn need(world: &World, channel: Channel, needed: u64) -> Outcome<()> {
    match may(world, channel, needed) {
        true => Ok(()),
        false => Err(Refusal::mishap(403, 50013, "Missing Permissions")),
    }
}

fn needed_for(body: &Body) -> u64 {
    u64::from(!shapes::items(&body.json["embeds"]).is_empty()) * EMBED_LINKS
        + u64::from(!body.files.is_empty()) * ATTACH_FILES
}

fn wake(world: &mut World, channel: Channel) -> Outcome<()> {
    if world.rooms[&channel].locked && !may(world, channel, MANAGE_THREADS) {
        return Err(Refusal::mishap(403, 160005, "Thread is locked"));
    }
    world.room(channel).archived = false;
    Ok(())
}

fn unarchive(world: &mut World, channel: Channel, body: &Value) -> Outcome<Reply> {
    let is_thread = matches!(world.rooms[&channel].kind, Kind::Thread { .. });
    let only_wakes = *body == serde_json::json!({ "archived": false });
    require(is_thread && only_wakes, "the bot may only unarchive threads")?;
    need(world, channel, SEND_MESSAGES_IN_THREADS)?;
    wake(world, channel)?;
    Ok(Reply::json(&world.channel_json(channel)))
}

fn create(world: &mut World, channel: Channel, body: &Body) -> Outcome<Reply> {
    let (audience, to_send) = match world.rooms[&channel].kind {
        Kind::Dm { user } => (Audience::Dm(user), 0),
        Kind::Thread { .. } => (Audience::Channel, SEND_MESSAGES_IN_THREADS),
        Kind::Forum => return Err(Refusal::violation(400, 40058, "a forum takes no messages")),
        Kind::Text | Kind::GroupDm => (Audience::Channel, SEND_MESSAGES),
    };
    let mut message = Message::blank(world, channel, audience);
    shapes::write(world, &mut message, body, Via::Channel)?;
    let nonce = match &body.json["nonce"] {
        Value::Null => None,
        Value::String(nonce) => Some(nonce.clone()),
        number => Some(number.to_string()),
    };
    let fits = nonce.as_ref().is_none_or(|it| it.chars().count() <= 25);
    require(fits, "a nonce may have 25 characters")?;
    need(world, channel, to_send | needed_for(body))?;
    if let Audience::Dm(user) = audience {
        if world.people[&user].closed_dms {
            return Err(Refusal::mishap(403, 50007, "Cannot send messages to user"));
        }
        if !world.shares_a_guild(user) {
            return Err(Refusal::mishap(403, 50278, "No mutual guilds"));
        }
    }
    wake(world, channel)?;
    if let Some(nonce) = nonce {
        // Keyed on the author alone, the harsher of the two readings.
        if let Some((id, sent)) = world.nonces.get(&nonce)
            && body.json["enforce_nonce"] == true
            && world.now() - *sent < NONCE_WINDOW
        {
            return match &world.messages[id] {
                earlier if earlier.channel != channel => {
                    Err(Refusal::violation(400, 0, "a nonce served two channels"))
                }
                earlier if earlier.deleted => Err(unknown_message()),
                earlier => Ok(Reply::json(&earlier.json(world))),
            };
        }
        world.nonces.insert(nonce, (message.id, world.now()));
    }
    Ok(Reply::json(&world.publish(message).json(world)))
}

pub(super) fn unknown_message() -> Refusal {
    Refusal::mishap(404, 10008, "Unknown Message")
}

fn find(world: &World, channel: Channel, id: &str) -> Outcome<Message> {
    let message = id.parse().ok().and_then(|id| world.messages.get(&id));
    match message.filter(|message| message.channel == channel) {
        None => Err(Refusal::violation(404, 10008, "no such message was here")),
        Some(message) if matches!(message.audience, Audience::Ephemeral(_)) => {
            let reason = "an ephemeral message needs its interaction's token";
            Err(Refusal::violation(404, 10008, reason))
        }
        Some(message) if message.deleted => Err(unknown_message()),
        Some(message) => Ok(Message::clone(message)),
    }
}

fn own(world: &World, channel: Channel, id: &str) -> Outcome<Message> {
    let message = find(world, channel, id)?;
    match message.author {
        APPLICATION => Ok(message),
        _ => Err(Refusal::violation(403, 50005, "the message is a user's")),
    }
}

fn edit(world: &mut World, mut message: Message, body: &Body) -> Outcome<Reply> {
    let (channel, now) = (message.channel, world.now());
    if world.rooms[&channel].archived {
        return Err(Refusal::mishap(400, 50083, "Thread is archived"));
    }
    wake(world, channel)?;
    need(world, channel, needed_for(body))?;
    if now - message.created > OLD
        && let Some(too_fast) = world.limits.refuse_old_edit(channel, now)
    {
        return Ok(too_fast);
    }
    shapes::write(world, &mut message, body, Via::Channel)?;
    message.version += 1;
    Ok(Reply::json(&world.publish(message).json(world)))
}

fn history(world: &World, channel: Channel, query: &str) -> Outcome<Reply> {
    let number = |name: &str| {
        let mut pairs = query.split('&');
        pairs.find_map(|pair| pair.strip_prefix(name)?.parse::<u64>().ok())
    };
    let limit = number("limit=").unwrap_or(50) as usize;
    require((1..=100).contains(&limit), "limit must be 1 to 100")?;
    let (after, before) = (number("after="), number("before="));
    require(after.and(before).is_none(), "after excludes before")?;
    let readable = may(world, channel, READ_MESSAGE_HISTORY);
    let messages = world
        .standing(channel)
        .filter(|it| readable && !matches!(it.audience, Audience::Ephemeral(_)))
        .filter(|it| it.id > after.unwrap_or(0) && it.id < before.unwrap_or(u64::MAX));
    let mut page: Vec<_> = match after {
        Some(_) => messages.take(limit).collect(),
        None => messages.rev().take(limit).collect(),
    };
    page.sort_by_key(|message| std::cmp::Reverse(message.id));
    let page: Vec<_> = page.iter().map(|message| message.json(world)).collect();
    Ok(Reply::json(&page))
}
