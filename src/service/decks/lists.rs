//! Lists that come from a file or were saved, and saving them.

use futures::FutureExt;

use crate::deck::table::List;
use crate::engine::ask::Answer;
use crate::engine::{Arg, Spec, Text, encoding, ensure, refuse};
use crate::service::dialogue::Call;
use crate::service::route::Route;
use crate::service::saved::{self, FOR, Kind};
use crate::service::{Reply, Result, Service};
use crate::store::Db;

pub const LISTS: Kind = Kind {
    id: "deck",
    noun: "deck list",
    plural: "deck lists",
    hint: "/deck save keeps one, and /deck lists shows them.",
};

const LIST: Spec = Spec::new("lists", "Deck lists", "Your saved lists, and this server’s");
const FORGET: Spec = Spec::new("forget", "Forget", "Delete a saved list")
    .args(&[Arg::choice("name", "Which one").required(), FOR]);

pub fn routes() -> [Route; 2] {
    [
        Route::new(&LIST, |it, call| it.list_texts(call, &LISTS).boxed()),
        Route::new(&FORGET, |it, call| it.forget_text(call, &LISTS, call.text("name")).boxed())
            .suggests(|it, call| it.suggest_texts(call, &LISTS, call.text("name")).boxed()),
    ]
}

impl Service {
    pub(super) async fn save_list(
        &self,
        call: &Call<'_>,
        list: &List,
        as_read: Option<(&str, Vec<Text>)>,
    ) -> Result<Reply> {
        let (_, message) =
            self.save_text(call, &LISTS, call.text("name"), list.to_string()).await?;
        let gist = message.lines.clone();
        let all = gist.iter().cloned().chain(as_read.unwrap_or_default().1).collect();
        Ok(call.show(message.holding(all, gist)))
    }
}

/// The call with the text of its file or its saved list as `cards`.
pub async fn with_list<'a>(db: &mut Db, call: &Call<'a>) -> Result<Call<'a>> {
    let (draft, verb) = (&call.link.draft, call.link.spec.name);
    let given = ["cards", "saved", "file"].iter().filter(|arg| draft.answers.contains_key(*arg));
    ensure!(given.count() < 2, "Give only one of cards, saved and file.");
    if verb == "save" && !call.is_tap() {
        // These would otherwise be refused only after the channel was told.
        saved::owner(call, LISTS.plural)?;
        saved::name(call.text("name"))?;
    }
    let saved = match (draft.text("saved"), draft.text("cards")) {
        (Some(name), _) => Some(LISTS.get(db, call, name).await?),
        (_, Some(name)) if verb == "new" && List::is_one_card(name) => {
            LISTS.find(db, call, name).await?
        }
        _ => None,
    };
    let mut call = call.clone();
    let answers = &mut call.link.draft.answers;
    if let Some(saved) = saved {
        answers.remove("saved");
        answers.insert("cards", Answer::Typed(saved.body));
        answers.entry("name").or_insert(Answer::Typed(saved.name));
    }
    if let Some(Answer::File(file)) = answers.remove("file") {
        let Some(text) = encoding::decode(&file.bytes) else {
            refuse!("“{}” is not text. Save the list as CSV or plain text, or paste it.", file.name)
        };
        answers.insert("cards", Answer::Typed(text));
    }
    Ok(call)
}
