//! `/game export`: the battle report and the JSON record, as far as the asker may know them.

use super::find_latest;
use crate::engine::{Arg, Spec, Text, UserId, strong, text};
use crate::game::{Entry, Game, Stage};
use crate::record::{LOG_ROOM, PICTURE_ROOM, Pictures, Record};
use crate::render::Message;
use crate::render::message::File;
use crate::service::dialogue::Call;
use crate::service::{Error, Reply, Result, Service};

pub const EXPORT: Spec =
    Spec::new("export", "Battle report", "Get the battle report, and the game’s record as JSON")
        .args(&[Arg::number("part", "Which part, if the game is too long for one file")]);

impl Service {
    pub(in crate::service) async fn export(&self, call: &Call<'_>) -> Result<Reply> {
        let mut db = self.store.read().await?;
        let (home, access) = find_latest(&mut db, call).await?;
        let log = db.entries(home.id, 0).await?;
        drop(db);
        let (game, asker) = (access.game, access.user.id);
        let part = call.link.draft.number("part").unwrap_or(1);
        // The button is there for everyone, and each tap would post the files again.
        let is_public = game.stage() == Stage::Ended && !call.is_tap();

        // A long game takes seconds to write out, which must not hold up other games.
        let (store, runtime) = (self.store.clone(), tokio::runtime::Handle::current());
        let fetch = move |key: &str| {
            runtime.block_on(async { Ok(store.read().await?.picture(key).await?) })
        };
        let writing = tokio::task::spawn_blocking(move || write(&game, &log, asker, part, fetch));
        let message = writing.await.map_err(|_| Error::Broken("a panic".to_owned()))??;
        Ok(if is_public { Reply::Public(message) } else { Reply::Private(message) })
    }
}

fn write(
    game: &Game,
    log: &[Entry],
    asker: UserId,
    part: i64,
    fetch: impl Fn(&str) -> Result<Option<Vec<u8>>>,
) -> Result<Message> {
    let record = Record::new(game, log, asker).into_part(part, LOG_ROOM)?;
    let (mut pictures, mut room) = (Pictures::new(), PICTURE_ROOM);
    for key in record.picture_keys() {
        if !pictures.contains_key(&key)
            && let Some(bytes) = fetch(&key)?.filter(|bytes| bytes.len() <= room)
        {
            room -= bytes.len();
            pictures.insert(key, bytes);
        }
    }

    let name = strong(&game.state().name);
    let mut lines: Vec<Text> = vec![match game.stage() {
        Stage::Ended => text![name, ", with every secret open."],
        _ => text![
            name,
            " so far, as you know it. Your secrets are in these files: do not share them."
        ],
    }];
    lines.push("Open the .html file in a browser. The .json file is the same for programs.".into());
    if let parts @ 2.. = record.parts() {
        let next = if part < parts as i64 { part + 1 } else { 1 };
        lines.push(
            format!("This is part {part} of {parts}: see also /game export part:{next}.").into(),
        );
    }
    let file = |ending: &str, text| File { name: format!("{}.{ending}", record.file_name()), text };
    let files = vec![file("html", record.html(pictures)), file("json", record.json()?)];
    Ok(Message { lines, files, ..Message::default() })
}
