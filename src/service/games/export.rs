//! `/game export`: the battle report and the JSON record, as far as the asker may know them.

use std::iter::from_fn;

use futures::StreamExt;
use tokio::runtime::Handle;

use super::find_latest;
use crate::engine::{Arg, Spec, Text, strong, text};
use crate::game::{Game, LogQuery, Save, Stage};
use crate::record::{LOG_ROOM, PICTURE_ROOM, Part, Pictures, Record};
use crate::render::Message;
use crate::render::message::File;
use crate::service::dialogue::Call;
use crate::service::heavy::off_thread;
use crate::service::{Reply, Result, Service};
use crate::store;

pub const EXPORT: Spec =
    Spec::new("export", "Battle report", "Get the battle report, and the game’s record as JSON")
        .args(&[Arg::number("part", "Which part, if the game is too long for one file")]);

impl Service {
    pub(in crate::service) async fn export(&self, call: &Call<'_>) -> Result<Reply> {
        let mut db = self.store.read().await?;
        let (home, access) = find_latest(&mut db, call).await?;
        let last = db.last_entry(home.id).await?;
        let turns = db.turn_openings(home.id).await?;
        let backdrop = match access.game.backdrop() {
            Some(key) => db.picture(&key).await?,
            None => None,
        };
        drop(db);
        let (game, asker) = (access.game, access.user.id);
        let part = call.link.draft.number("part").unwrap_or(1);
        // The button is there for everyone, and each tap would post the files again.
        let is_public = game.stage() == Stage::Ended && !call.is_tap();

        // A long game takes seconds to write out, which must not hold up other games.
        let (store, runtime) = (self.store.clone(), Handle::current());
        let message = off_thread(move || {
            let mut log = store.log(home.id, last);
            let log = from_fn(|| runtime.block_on(log.next())).map(|entry| Result::<_>::Ok(entry?));
            let fetch =
                |key: &str| runtime.block_on(async { store.read().await?.picture(key).await });
            let save = |number| {
                let query = LogQuery { save: Some(Save::TurnOpenedBy(number)), since: None };
                let past =
                    runtime.block_on(async { store.read().await?.past(home.id, query).await });
                Result::<_>::Ok(past?.save)
            };
            let log = Part::cut(&game, log, asker, part, LOG_ROOM)?;
            let record = Record::new(&log);
            // Maps get whatever the players' pictures leave, which is at least half.
            let room = if game.has_map() { PICTURE_ROOM / 2 } else { PICTURE_ROOM };
            let pictures = pictures(&record, room, fetch)?;
            let room = PICTURE_ROOM - pictures.values().map(Vec::len).sum::<usize>();
            let maps = log.maps(&turns, save, backdrop.as_deref(), room)?;
            message(&game, &record, record.html(pictures, &maps), part, log.count)
        });
        let message = message.await?;
        Ok(if is_public { Reply::Public(message) } else { Reply::Private(message) })
    }
}

/// The players' pictures that fit, in order.
fn pictures(
    record: &Record,
    mut room: usize,
    fetch: impl Fn(&str) -> store::Result<Option<Vec<u8>>>,
) -> Result<Pictures> {
    let mut pictures = Pictures::new();
    for key in record.picture_keys() {
        if !pictures.contains_key(&key)
            && let Some(bytes) = fetch(&key)?.filter(|bytes| bytes.len() <= room)
        {
            room -= bytes.len();
            pictures.insert(key, bytes);
        }
    }
    Ok(pictures)
}

fn message(game: &Game, record: &Record, html: String, part: i64, parts: usize) -> Result<Message> {
    let name = strong(&game.state().name);
    let mut lines: Vec<Text> = vec![match game.stage() {
        Stage::Ended => text![name, ", with every secret open."],
        _ => text![
            name,
            " so far, as you know it. Your secrets are in these files: do not share them."
        ],
    }];
    lines.push("Open the .html file in a browser. The .json file is the same for programs.".into());
    if parts > 1 {
        let next = if part < parts as i64 { part + 1 } else { 1 };
        lines.push(
            format!("This is part {part} of {parts}: see also /game export part:{next}.").into(),
        );
    }
    let file = |ending: &str, text| File { name: format!("{}.{ending}", record.file_name()), text };
    let files = vec![file("html", html), file("json", record.json()?)];
    Ok(Message { lines, files, ..Message::default() })
}
