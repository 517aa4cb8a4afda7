//! Registering commands.

use std::collections::HashSet;

use serde_json::Value;

use super::rest::{Outcome, Refusal, Reply};
use super::shapes::{choices, items, length, list, require, string};
use super::world::{APPLICATION, World};

pub(super) const SUBCOMMAND: u64 = 1;
pub(super) const GROUP: u64 = 2;
pub(super) const ENTRY_POINT: u64 = 4;
const LARGEST_INTEGER: f64 = ((1_u64 << 53) - 1) as f64;

pub(super) fn overwrite(world: &mut World, body: &Value) -> Outcome<Reply> {
    require(body.is_array(), "commands come as a list")?;
    let mut commands = list("commands", body, 0, 100)?.to_vec();
    distinct(&commands)?;
    let has_entry_point = |commands: &[Value]| commands.iter().any(|it| kind(it) == ENTRY_POINT);
    if has_entry_point(&world.commands) && !has_entry_point(&commands) {
        return Err(Refusal::violation(400, 50240, "the Entry Point command was left out"));
    }
    for command in commands.iter_mut().filter(|command| kind(command) != ENTRY_POINT) {
        let is_slash = command["type"].is_null() || command["type"] == 1;
        require(is_slash, "the stand-in knows slash commands only")?;
        let size = node(command, &[SUBCOMMAND, GROUP])?;
        let name = string(&command["name"]);
        let rule = format!("/{name} may hold 8000 characters, not {size}");
        require(size <= 8000, &rule)?;
        let permissions = &command["default_member_permissions"];
        let is_bits = permissions.is_null() || string(permissions).parse::<u64>().is_ok();
        require(is_bits, "default_member_permissions is a string of bits")?;
        for (field, last) in [("contexts", 2), ("integration_types", 1)] {
            let is_known = |it: &Value| it.as_u64().is_some_and(|it| it <= last);
            require(items(&command[field]).iter().all(is_known), field)?;
        }
        command["id"] = world.snowflake().to_string().into();
        command["version"] = command["id"].clone();
        command["application_id"] = APPLICATION.to_string().into();
        command["type"] = 1.into();
        if let Some(fields) = command.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
    }
    world.commands = commands;
    Ok(Reply::json(&world.commands))
}

/// Checks a command or an option with all below it, and gives the characters that they hold.
fn node(this: &Value, may_nest: &[u64]) -> Outcome<usize> {
    let name = string(&this["name"]);
    let fits = |it: char| (it.is_alphanumeric() && !it.is_uppercase()) || "-_'".contains(it);
    require(name.chars().all(fits), &format!("{name:?} is no legal name"))?;
    let description = format!("the description of {name}");
    let mut size = length("a name", &this["name"], 1, 32)?
        + length(&description, &this["description"], 1, 100)?
        + choices(&this["choices"])?;
    let options = list(&format!("options of {name}"), &this["options"], 0, 25)?;
    distinct(options)?;
    let nested = options.iter().filter(|it| kind(it) <= GROUP).count();
    let unmixed = nested == 0 || nested == options.len();
    require(unmixed, "subcommands cannot stand beside options")?;
    let in_order = options.is_sorted_by_key(|option| option["required"] != true);
    require(in_order, &format!("required options of {name} go first"))?;
    for option in options {
        let nests = kind(option) <= GROUP;
        let is_allowed = !nests || may_nest.contains(&kind(option));
        require(is_allowed, "commands nest no deeper than group, subcommand")?;
        size += match kind(option) {
            GROUP => node(option, &[SUBCOMMAND])?,
            SUBCOMMAND => node(option, &[])?,
            _ => argument(option).and_then(|()| node(option, &[]))?,
        };
        let is_plain = !nests || option["required"] != true;
        require(is_plain, "a subcommand cannot be required")?;
    }
    Ok(size)
}

fn argument(option: &Value) -> Outcome<()> {
    require(kind(option) <= 11, "unknown type of option")?;
    let (listed, suggested) = (items(&option["choices"]), option["autocomplete"] == true);
    let alone = listed.is_empty() || !suggested;
    require(alone, "choices exclude autocomplete")?;
    let can_choose = matches!(kind(option), 3 | 4 | 10) || (listed.is_empty() && !suggested);
    require(can_choose, "only text and numbers have choices")?;
    let is_text = kind(option) == 3;
    let typed = listed.iter().all(|it| it["value"].is_string() == is_text);
    require(typed, "a choice must have its option's type")?;
    for (field, least) in [("min_length", 0), ("max_length", 1)] {
        let fits = |limit| is_text && (least..=6000).contains(&limit);
        require(option[field].as_u64().is_none_or(fits), field)?;
    }
    for field in ["min_value", "max_value"] {
        let fits = |limit: f64| matches!(kind(option), 4 | 10) && limit.abs() <= LARGEST_INTEGER;
        require(option[field].as_f64().is_none_or(fits), field)?;
    }
    Ok(())
}

pub(super) fn kind(option: &Value) -> u64 {
    option["type"].as_u64().unwrap_or_default()
}

fn distinct(siblings: &[Value]) -> Outcome<()> {
    let mut names = HashSet::new();
    siblings.iter().try_for_each(|sibling| {
        let name = string(&sibling["name"]);
        require(names.insert(name), &format!("the name {name} is repeated"))
    })
}
