//! `/army save`, `list` and `forget`. Loading one is a verb of the lobby.

use futures::FutureExt;

use super::find_latest;
use crate::engine::words::fold;
use crate::engine::{Arg, Ask, Side, Spec, Text, strong, text};
use crate::game::{GameAccess, SavedArmy};
use crate::render::Message;
use crate::service::dialogue::{ButtonId, Call, Dialogue, Progress, page_of};
use crate::service::route::Route;
use crate::service::saved::{FOR, Kind, LONGEST_NAME};
use crate::service::{Error, Reply, Result, Service, Suggestion};
use crate::store::{Db, Owner};

const ARMIES: Kind = Kind {
    id: "army",
    noun: "army",
    plural: "armies",
    hint: "In a game’s channel, /army save keeps one of its armies.",
};

const SAVE: Spec = Spec::new(
    "save",
    "Save an army",
    "Keep an army of this game, or its whole set-up, for another day",
)
.args(&[
    Arg::text("name", "What to call it", LONGEST_NAME).required(),
    Arg::choice("side", "A side, or “Everything” with the options; your own side, if not given"),
    FOR,
]);
const LIST: Spec =
    Spec::new("list", "Saved armies", "Your saved armies and set-ups, and this server’s");
const FORGET: Spec = Spec::new("forget", "Forget an army", "Delete a saved army or set-up")
    .args(&[Arg::choice("name", "Which one").required(), FOR]);

pub fn routes() -> [Route; 3] {
    [
        Route::new(&SAVE, |it, call| it.save_army(call).boxed())
            .suggests(|it, call| it.suggest_side(call).boxed()),
        Route::new(&LIST, |it, call| it.list_armies(call).boxed()),
        Route::new(&FORGET, |it, call| it.forget_text(call, &ARMIES, name(call)).boxed())
            .suggests(|it, call| it.suggest_texts(call, &ARMIES, name(call)).boxed()),
    ]
}

/// The caller's own, then the server's, each with a label that tells it from the others.
pub async fn all(db: &mut Db, call: &Call<'_>) -> Result<Vec<(String, SavedArmy)>> {
    let mut all: Vec<(String, SavedArmy)> = Vec::new();
    for (_, name, army) in read_all(db, call).await? {
        let is_taken = all.iter().any(|(other, _)| fold(other) == fold(&name));
        all.extend(
            army.map(|army| (if is_taken { format!("{name} (server)") } else { name }, army)),
        );
    }
    Ok(all)
}

impl Service {
    async fn save_army(&self, call: &Call<'_>) -> Result<Reply> {
        let (_, access) = find_latest(&mut self.store.read().await?, call).await?;
        let side = match choosing_side(call, &access, |dialogue| dialogue.advance(call)) {
            Progress::Acts(side, _) => side,
            Progress::Refused(refusal) => return Err(refusal.into()),
            _ => return Err(Error::Broken("saving an army asked a question".to_owned())),
        };
        let body = serde_json::to_string_pretty(&SavedArmy::of(&access.game, side))?;
        let (_, mut message) = self.save_text(call, &ARMIES, name(call), body).await?;
        let what = match side {
            Some(side) => format!("the army of {}", access.game.side_name(side)),
            None => "every army, option and table of this game".to_owned(),
        };
        message.lines.insert(1, format!("It is {what}. /army load brings it into a lobby.").into());
        Ok(call.show(message))
    }

    async fn suggest_side(&self, call: &Call<'_>) -> Result<Vec<Suggestion>> {
        let (_, access) = find_latest(&mut self.store.read().await?, call).await?;
        Ok(choosing_side(call, &access, |dialogue| dialogue.suggest(call)))
    }

    async fn list_armies(&self, call: &Call<'_>) -> Result<Reply> {
        let all = read_all(&mut self.store.read().await?, call).await?;
        let mut lines: Vec<Text> = Vec::new();
        for (owner, name, army) in all {
            let what = army.map_or("saved by a newer Galloper".to_owned(), |army| army.describe());
            let whose = if matches!(owner, Owner::User(_)) { "yours" } else { "this server’s" };
            lines.push(text![strong(name), format!(" · {what} · {whose}")]);
        }
        lines.extend(lines.is_empty().then(|| format!("None yet. {}", ARMIES.hint).into()));
        let link = ButtonId::new(call.link.command, &LIST, 0);
        let (lines, turns) = page_of(lines, super::panel::PAGE, &link, call.link.page);
        Ok(call.show(Message::card(LIST.label, lines).with_buttons(turns)))
    }
}

fn name<'a>(call: &'a Call) -> &'a str {
    call.link.draft.text("name").unwrap_or_default()
}

fn choosing_side<T>(
    call: &Call,
    access: &GameAccess,
    then: impl FnOnce(&Dialogue<Option<Side>>) -> T,
) -> T {
    let run = &|ask: &mut Ask| SavedArmy::ask_side(access, ask);
    then(&Dialogue {
        link: ButtonId::new(call.link.command, &SAVE, 0),
        freshness: &[],
        home: None,
        run,
    })
}

async fn read_all(db: &mut Db, call: &Call<'_>) -> Result<Vec<(Owner, String, Option<SavedArmy>)>> {
    let mut all = Vec::new();
    for (owner, id, name) in ARMIES.names(db, call).await? {
        if let Some(saved) = db.saved_text(ARMIES.id, id).await? {
            all.push((owner, name, SavedArmy::read(&saved.body)?));
        }
    }
    Ok(all)
}
