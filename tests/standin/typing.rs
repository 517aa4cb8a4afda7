//! What Discord's client makes of a typed command. It sends nothing that was not registered.

use serde_json::{Value, json};

use super::commands::{GROUP, kind};
use super::interactions::context;
use super::shapes::{items, string};
use super::world::{Channel, World, permission};

/// Reads `/game new system:cards name:The ford` into an interaction's data. When `suggesting`,
/// the last option is the one being typed.
pub(super) fn read(
    world: &World,
    (user, channel): (u64, Channel),
    line: &str,
    suggesting: bool,
) -> Result<Value, String> {
    let (name, mut rest) = word(line.strip_prefix('/').ok_or("it lacks its slash")?);
    let command = named(&world.commands, name)?;
    check_offered(world, user, channel, command)?;
    let mut path = vec![command];
    let mut declared = items(&command["options"]);
    while declared.iter().any(|option| kind(option) <= GROUP) {
        let (name, after) = word(rest);
        let subcommand = named(declared, name)?;
        path.push(subcommand);
        (declared, rest) = (items(&subcommand["options"]), after);
    }
    let typed = split(declared, rest)?;
    let is_typed = |option: &Value| typed.iter().any(|(typed, _)| *typed == option);
    let mut required = declared.iter().filter(|it| it["required"] == true);
    if let Some(missing) = required.find(|it| !suggesting && !is_typed(it)) {
        return Err(format!("{} is required", missing["name"]));
    }
    let mut resolved = json!({});
    let mut options = Vec::new();
    for (index, (option, text)) in typed.iter().enumerate() {
        let mut sent = json!({ "name": option["name"], "type": option["type"] });
        if suggesting && index + 1 == typed.len() {
            if option["autocomplete"] != true {
                return Err(format!("{} has no autocomplete", option["name"]));
            }
            (sent["value"], sent["focused"]) = (text.trim().into(), true.into());
        } else {
            let value = value(world, (user, channel), option, text.trim(), &mut resolved);
            sent["value"] = value.ok_or(format!("{option} does not take {text:?}"))?;
        }
        options.push(sent);
    }
    for level in path[1..].iter().rev() {
        options = vec![json!({ "name": level["name"], "type": level["type"], "options": options })];
    }
    Ok(json!({
        "id": command["id"], "name": name, "type": 1, "options": options, "resolved": resolved,
    }))
}

fn word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

fn named<'a>(siblings: &'a [Value], name: &str) -> Result<&'a Value, String> {
    siblings.iter().find(|it| it["name"] == name).ok_or_else(|| {
        let names: Vec<_> = siblings.iter().map(|it| string(&it["name"])).collect();
        format!("{name:?} is none of {names:?}")
    })
}

fn check_offered(
    world: &World,
    user: u64,
    channel: Channel,
    command: &Value,
) -> Result<(), String> {
    let room = &world.rooms[&channel];
    let lists = |field: &str, wanted: u64, usual: bool| match command[field].as_array() {
        Some(listed) => listed.contains(&wanted.into()),
        None => usual,
    };
    let by_guild =
        world.is_installed_in(room) && (room.guild.is_some() || world.shares_a_guild(user));
    let is_installed = (by_guild && lists("integration_types", 0, true))
        || (world.people[&user].installed_app && lists("integration_types", 1, false));
    if !is_installed || !lists("contexts", context(room.kind), true) {
        return Err("it is not offered here".into());
    }
    let needed = string(&command["default_member_permissions"]).parse::<u64>();
    if let (Some(guild), Ok(needed)) = (room.guild, needed) {
        let held = world.guilds[&guild].members[&user];
        if held & permission::ADMINISTRATOR == 0 && (needed == 0 || held & needed != needed) {
            return Err("the user lacks the permission".into());
        }
    }
    Ok(())
}

/// A value runs up to the next `name:` that is an option not yet given.
fn split<'a>(declared: &'a [Value], text: &str) -> Result<Vec<(&'a Value, String)>, String> {
    let mut typed: Vec<(&Value, String)> = Vec::new();
    for word in text.split_inclusive(' ') {
        let (name, start) = word.split_once(':').unwrap_or_default();
        let option = named(declared, name).ok();
        let option = option.filter(|option| typed.iter().all(|(given, _)| given != option));
        match (option, typed.last_mut()) {
            (Some(option), _) => typed.push((option, start.to_owned())),
            (None, Some((_, value))) => value.push_str(word),
            (None, None) => return Err(format!("{word:?} starts no option")),
        }
    }
    Ok(typed)
}

fn value(
    world: &World,
    (user, channel): (u64, Channel),
    option: &Value,
    text: &str,
    resolved: &mut Value,
) -> Option<Value> {
    let choices = items(&option["choices"]);
    if !choices.is_empty() {
        let exact = choices.iter().find(|it| it["value"] == text);
        let by_name = || (choices.iter()).find(|it| string(&it["name"]).starts_with(text));
        return Some(exact.or_else(by_name)?["value"].clone());
    }
    let within = |number: f64, min: &str, max: &str| {
        option[min].as_f64().is_none_or(|min| number >= min)
            && option[max].as_f64().is_none_or(|max| number <= max)
    };
    match kind(option) {
        3 => {
            let length = text.chars().count();
            let fits = within(length as f64, "min_length", "max_length");
            (fits && (1..=6000).contains(&length)).then(|| text.into())
        }
        4 | 10 => {
            let number: serde_json::Number = text.parse().ok()?;
            let fits = within(number.as_f64()?, "min_value", "max_value");
            (fits && (kind(option) == 10 || number.is_i64())).then(|| number.into())
        }
        5 => text.to_lowercase().parse::<bool>().ok().map(Value::from),
        6 => {
            let name = text.strip_prefix('@')?;
            let (id, _) = world.people.iter().find(|(_, it)| it.name == name)?;
            resolve_user(world, channel, *id, resolved);
            Some(id.to_string().into())
        }
        11 => {
            let file = world.people[&user].uploads.get(text)?;
            resolved["attachments"][file.id.to_string()] = file.json();
            Some(file.id.to_string().into())
        }
        _ => None,
    }
}

pub(super) fn resolve_user(world: &World, channel: Channel, user: u64, resolved: &mut Value) {
    resolved["users"][user.to_string()] = world.user_json(user);
    let guild = world.rooms[&channel].guild;
    if let Some(held) = guild.and_then(|guild| world.guilds[&guild].members.get(&user)) {
        let member = json!({ "roles": [], "flags": 0, "permissions": held.to_string() });
        resolved["members"][user.to_string()] = member;
    }
}
