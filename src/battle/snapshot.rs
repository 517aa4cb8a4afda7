//! A saved battle, as a game, an undo and a rewind hold it, and the way up from older formats.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::System;
use super::army::Returns;
use super::fog::Sightings;
use super::post::Post;
use crate::engine::{Failure, Roster, Setup, format, refuse};
use crate::forces::Changes;
use crate::map::Positions;

/// The version of a stored game and of its snapshots. A release raises it at most once.
pub const FORMAT: u32 = 2;
pub const TOO_NEW: &str = "This game was saved by a newer Galloper, and is safe. \
    It can go on as soon as the bot's host upgrades.";

/// It is stored as JSON, so its fields are a promise.
#[derive(Serialize, Deserialize)]
pub(super) struct Snapshot<S, R = Returns, M = Positions, P = Post> {
    pub format: u32,
    pub forces: Changes,
    pub returns: R,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<M>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub post: Option<P>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sightings: Option<Sightings>,
    pub system: S,
}

/// Reads a snapshot of any released format. Format 1 is a system's bare state.
pub(super) fn upgrade<S: System>(saved: &RawValue, setup: &Setup) -> Result<Snapshot<S>, Failure> {
    if saved.get().starts_with(r#"{"format":"#) {
        let Some(snapshot) = format::read(saved.get(), FORMAT)? else { refuse!("{TOO_NEW}") };
        return Ok(snapshot);
    }
    let mut state: Value = serde_json::from_str(saved.get())?;
    S::upgrade(&mut state, setup);
    let system = serde_json::from_value(state)?;
    Ok(Snapshot {
        format: FORMAT,
        forces: Changes::new(),
        returns: Returns::new(),
        map: None,
        post: None,
        sightings: None,
        system,
    })
}

/// The ids of a format 1 list's items. Names were unique, and `of` gives an entry's name in an item.
pub fn ids_in(list: &Value, roster: &Roster, of: fn(&Value) -> Option<&str>) -> Vec<usize> {
    let id = |item| roster.entries.iter().position(|entry| Some(&*entry.name) == of(item));
    list.as_array().into_iter().flatten().filter_map(id).collect()
}

/// Moves each item of a format 1 list from its place to its id.
pub fn rekey(list: &mut Value, ids: &[usize]) {
    let mut by_id = vec![Value::Null; ids.iter().max().map_or(0, |last| last + 1)];
    for (item, &id) in list.as_array_mut().into_iter().flatten().zip(ids) {
        by_id[id] = item.take();
    }
    *list = by_id.into();
}

/// Turns places in a format 1 list into ids, in every field that has one of these names.
pub fn renumber(value: &mut Value, fields: &[&str], ids: &[usize]) {
    fn visit(value: &mut Value, is_place: bool, fields: &[&str], ids: &[usize]) {
        match value {
            Value::Number(place) if is_place => {
                *value = place.as_u64().and_then(|place| ids.get(place as usize).copied()).into();
            }
            Value::Array(items) => items.iter_mut().for_each(|it| visit(it, is_place, fields, ids)),
            Value::Object(object) => object
                .iter_mut()
                .for_each(|(name, it)| visit(it, fields.contains(&name.as_str()), fields, ids)),
            _ => {}
        }
    }
    visit(value, false, fields, ids);
}
