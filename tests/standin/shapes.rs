//! The sizes and counts that Discord allows in a message, a form and a list of suggestions.

use std::collections::HashSet;

use serde_json::Value;

use super::message::{EPHEMERAL, File, Message, Ping, SUPPRESS_NOTIFICATIONS};
use super::rest::{Body, Outcome, Refusal};
use super::world::World;

const MAX_FILE: usize = 10 << 20;

pub(super) fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// An id, which may come as a string or as a number.
pub(super) fn id(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}

pub(super) fn require(holds: bool, rule: &str) -> Outcome<()> {
    match holds {
        true => Ok(()),
        false => Err(Refusal::violation(400, 50035, rule)),
    }
}

/// Checks a text's length and gives it. Discord trims first, so blanks do not meet a minimum.
pub(super) fn length(what: &str, value: &Value, min: usize, max: usize) -> Outcome<usize> {
    let count = string(value).chars().count();
    let is_text = value.is_string() || value.is_null();
    if is_text && count <= max && string(value).trim().chars().count() >= min {
        return Ok(count);
    }
    let rule = format!("{what} must have {min} to {max} characters, not {count}");
    Err(Refusal::violation(400, 50035, &rule))
}

pub(super) fn list<'a>(
    what: &str,
    value: &'a Value,
    min: usize,
    max: usize,
) -> Outcome<&'a [Value]> {
    let count = items(value).len();
    if (value.is_array() || value.is_null()) && (min..=max).contains(&count) {
        return Ok(items(value));
    }
    let rule = format!("{what} must number {min} to {max}, not {count}");
    Err(Refusal::violation(400, 50035, &rule))
}

/// Where a body was sent, which decides whom it pings when it does not say.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Via {
    Channel,
    Interaction,
}

/// Writes a request's fields over a message. Omitted fields stay.
pub(super) fn write(
    world: &mut World,
    message: &mut Message,
    body: &Body,
    via: Via,
) -> Outcome<()> {
    let json = &body.json;
    let known = "content embeds components attachments allowed_mentions flags nonce \
                 enforce_nonce tts sticker_ids message_reference";
    for key in json.as_object().into_iter().flat_map(|it| it.keys()) {
        let is_known = known.split(' ').any(|known| known == key);
        require(is_known, &format!("a message has no field {key}"))?;
    }
    if let Some(content) = json.get("content") {
        length("content", content, 0, 2000)?;
        message.content = string(content).trim().to_owned();
    }
    if let Some(value) = json.get("embeds") {
        message.embeds = embeds(value)?.to_vec();
    }
    if let Some(value) = json.get("components") {
        message.rows = rows(value)?.to_vec();
    }
    let flags = json["flags"].as_u64().unwrap_or_default();
    let ephemeral = u64::from(via == Via::Interaction) * EPHEMERAL;
    let allowed = 1 << 2 | SUPPRESS_NOTIFICATIONS | ephemeral;
    require(flags & !allowed == 0, "these flags cannot be set here")?;
    message.silent |= flags & SUPPRESS_NOTIFICATIONS != 0;
    message.files = files(world, &message.files, body)?;
    message.pings = pings(&message.content, &json["allowed_mentions"], via)?;
    message.loading = false;
    for embed in &message.embeds {
        if let Some(name) = string(&embed["image"]["url"]).strip_prefix("attachment://") {
            let attached = message.files.iter().any(|file| file.name == name);
            require(attached, "an embed shows a file that is not attached")?;
        }
    }
    let parts = message.embeds.len() + message.rows.len() + message.files.len();
    if message.content.is_empty() && parts == 0 {
        return Err(Refusal::violation(400, 50006, "the message is empty"));
    }
    Ok(())
}

fn embeds(value: &Value) -> Outcome<&[Value]> {
    let embeds = list("embeds", value, 0, 10)?;
    let mut total = 0;
    for embed in embeds {
        let before = total;
        total += length("an embed's title", &embed["title"], 0, 256)?
            + length("an embed's description", &embed["description"], 0, 4096)?
            + length("an embed's footer", &embed["footer"]["text"], 0, 2048)?
            + length("an embed's author", &embed["author"]["name"], 0, 256)?;
        for field in list("an embed's fields", &embed["fields"], 0, 25)? {
            total += length("a field's name", &field["name"], 1, 256)?
                + length("a field's value", &field["value"], 1, 1024)?;
        }
        let has_image = !embed["image"].is_null();
        require(total > before || has_image, "an embed is empty")?;
    }
    require(total <= 6000, "embeds may hold 6000 characters in all")?;
    Ok(embeds)
}

fn rows(value: &Value) -> Outcome<&[Value]> {
    let rows = list("rows", value, 0, 5)?;
    let mut ids = HashSet::new();
    for row in rows {
        require(row["type"] == 1, "components must be in rows")?;
        let components = list("a row's components", &row["components"], 1, 5)?;
        for component in components {
            match component["type"].as_u64() {
                Some(2) => button(component)?,
                Some(3 | 5..=8) => {
                    require(components.len() == 1, "a select must be alone in its row")?;
                    select(component)?;
                }
                _ => require(false, "a message cannot hold this type of component")?,
            }
            if let Some(id) = component["custom_id"].as_str() {
                require(ids.insert(id), &format!("custom_id {id} is repeated"))?;
            }
        }
    }
    Ok(rows)
}

fn button(button: &Value) -> Outcome<()> {
    let shortest = usize::from(button["emoji"].is_null());
    length("a button's label", &button["label"], shortest, 80)?;
    let (needed, limit, banned) = match button["style"].as_u64() {
        Some(1..=4) => ("custom_id", 100, "url"),
        Some(5) => ("url", 512, "custom_id"),
        _ => return require(false, "a button needs a style"),
    };
    length(needed, &button[needed], 1, limit)?;
    require(button[banned].is_null(), "a button has a url or an id")
}

fn select(select: &Value) -> Outcome<()> {
    length("custom_id", &select["custom_id"], 1, 100)?;
    length("a select's placeholder", &select["placeholder"], 0, 150)?;
    let min = select["min_values"].as_u64().unwrap_or(1) as usize;
    let max = select["max_values"].as_u64().unwrap_or(1) as usize;
    let ordered = min <= max && (1..=25).contains(&max);
    require(ordered, "a select takes 0 <= min <= max <= 25 values")?;
    if select["type"] != 3 {
        return Ok(());
    }
    let options = list("a select's options", &select["options"], 1, 25)?;
    require(max <= options.len(), "max_values is above the options")?;
    let defaults = options.iter().filter(|it| it["default"] == true).count();
    require(defaults <= max, "a select has too many defaults")?;
    let mut values = HashSet::new();
    for option in options {
        length("an option's label", &option["label"], 1, 100)?;
        length("an option's value", &option["value"], 1, 100)?;
        length("an option's description", &option["description"], 0, 100)?;
        let is_new = values.insert(string(&option["value"]));
        require(is_new, "an option's value is repeated")?;
    }
    Ok(())
}

fn files(world: &mut World, old: &[File], body: &Body) -> Outcome<Vec<File>> {
    if body.files.iter().any(|file| file.bytes.len() > MAX_FILE) {
        return Err(Refusal::violation(413, 40005, "a file is over 10 MiB"));
    }
    for upload in &body.files {
        let is_there = old.iter().any(|file| file.bytes == upload.bytes);
        world.uploads.bytes += upload.bytes.len();
        world.uploads.repeated += usize::from(is_there) * upload.bytes.len();
    }
    let mut accept = |upload: &File| File { id: world.snowflake(), ..upload.clone() };
    let mut files = Vec::new();
    if let Some(listed) = body.json["attachments"].as_array() {
        for entry in listed {
            length("alt text", &entry["description"], 0, 1024)?;
            let named = |file: &&File| Some(file.id) == id(&entry["id"]);
            match (body.files.iter().find(named), old.iter().find(named)) {
                (Some(upload), _) => files.push(File {
                    alt: entry["description"].as_str().map(str::to_owned),
                    ..accept(upload)
                }),
                (None, Some(kept)) => files.push(kept.clone()),
                (None, None) => require(false, "an attachment names no file")?,
            }
        }
        let is_listed = |file: &File| listed.iter().any(|it| id(&it["id"]) == Some(file.id));
        require(body.files.iter().all(is_listed), "an upload is not listed")?;
    } else {
        files.extend(old.iter().cloned().chain(body.files.iter().map(accept)));
    }
    require(files.len() <= 10, "a message may hold 10 files")?;
    Ok(files)
}

/// A backslash or a code span is not trusted to stop a ping: only `allowed_mentions` is.
fn pings(content: &str, allowed: &Value, via: Via) -> Outcome<Vec<Ping>> {
    let parses = |kind: &str| match allowed {
        Value::Null => kind == "users" || via == Via::Channel,
        _ => items(&allowed["parse"]).iter().any(|it| it == kind),
    };
    for kind in ["users", "roles"] {
        let named = list("allowed mentions", &allowed[kind], 0, 100)?;
        let once = named.is_empty() || !parses(kind);
        require(once, "mentions are allowed both by kind and by id")?;
        let distinct: HashSet<_> = named.iter().map(id).collect();
        require(distinct.len() == named.len(), "a mention id is repeated")?;
    }
    let allows = |kind, who| parses(kind) || items(&allowed[kind]).iter().any(|it| id(it) == who);
    let mut pings = Vec::new();
    for mention in content.split("<@").skip(1) {
        let inside = mention.split('>').next().unwrap_or_default();
        let who = inside.trim_start_matches(['!', '&']).parse().ok();
        pings.extend(match inside.starts_with('&') {
            true => who.filter(|_| allows("roles", who)).map(Ping::Role),
            false => who.filter(|_| allows("users", who)).map(Ping::User),
        });
    }
    if parses("everyone") && (content.contains("@everyone") || content.contains("@here")) {
        pings.push(Ping::Everyone);
    }
    Ok(pings)
}

pub(super) fn form(form: &Value) -> Outcome<()> {
    length("a form's title", &form["title"], 1, 45)?;
    length("custom_id", &form["custom_id"], 1, 100)?;
    let mut ids = HashSet::new();
    for row in list("a form's rows", &form["components"], 1, 5)? {
        let input = &list("a form row's inputs", &row["components"], 1, 1)?[0];
        require(input["type"] == 4, "a form's row holds a text input")?;
        length("custom_id", &input["custom_id"], 1, 100)?;
        length("an input's label", &input["label"], 1, 45)?;
        length("an input's placeholder", &input["placeholder"], 0, 100)?;
        let min = input["min_length"].as_u64().unwrap_or(0) as usize;
        let max = input["max_length"].as_u64().unwrap_or(4000) as usize;
        let ordered = min <= max && (1..=4000).contains(&max);
        require(ordered, "an input takes at most 4000 characters")?;
        if !input["value"].is_null() {
            length("an input's value", &input["value"], min, max)?;
        }
        let is_new = ids.insert(string(&input["custom_id"]));
        require(is_new, "an input's custom_id is repeated")?;
    }
    Ok(())
}

/// Checks an option's choices or an autocomplete answer, and gives the characters that they hold.
pub(super) fn choices(choices: &Value) -> Outcome<usize> {
    let mut total = 0;
    for choice in list("choices", choices, 0, 25)? {
        total += length("a choice's name", &choice["name"], 1, 100)?;
        if !choice["value"].is_number() {
            total += length("a choice's value", &choice["value"], 1, 100)?;
        }
    }
    Ok(total)
}
