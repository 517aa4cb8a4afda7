//! `/me`: my games, my settings and my data.

use super::dialogue::{ButtonId, Call};
use super::{Reply, Result, Service, games};
use crate::engine::ask::Answer;
use crate::engine::{Arg, ArgKind, Spec, Text};
use crate::render::message::File;
use crate::render::{Button, Message, Style};

pub const ME: Spec = Spec::new("me", "Me", "Your games and settings; export or delete your data")
    .args(&[
        Arg::switch("dms", "Whether the bot sends you your hand, and rings you, by DM"),
        Arg::switch("reminders", "Whether you are reminded before a deadline"),
        Arg::new(
            "data",
            "Get a copy of your data, or delete it",
            ArgKind::Fixed(&[
                ("export", "export · a copy, as a file"),
                ("delete", "delete · asks first"),
            ]),
        ),
    ]);

const WARNING: &str = "Delete your data, on every server? Your seats fall vacant, your cards in any \
    deck are discarded, and your settings and all that you saved go. Games that others are in go on, and \
    call you a former player; games that were yours alone are deleted. This cannot be undone.";

pub fn is_export(call: &Call) -> bool {
    call.link.draft.text("data") == Some("export")
}

impl Service {
    pub(super) async fn me(&self, call: &Call<'_>) -> Result<Reply> {
        let (user, draft) = (&call.request.user, &call.link.draft);
        let link = || ButtonId::new(ME.name, &ME, 0);
        let data = |word: &str| link().typed("data", word);
        match (draft.text("data"), draft.confirmed) {
            (Some("export"), _) => {
                let text = self.export_user(user).await?;
                let files = vec![File { name: "galloper-my-data.json".to_owned(), text }];
                let message = Message::saying("This is all that Galloper keeps about you.");
                return Ok(Reply::Private(Message { files, ..message }));
            }
            (Some("delete"), 0) => {
                let delete = data("delete").confirmed();
                let delete = Button::new(delete.id(), "Delete my data").style(Style::Grave);
                let back = Button::new(link().id(), "Back");
                return Ok(call.show(Message::saying(WARNING).with_buttons([delete, back])));
            }
            (Some("delete"), _) => {
                self.forget_user(user).await?;
                return Ok(call.show(Message::saying("Your data is deleted.")));
            }
            _ => {}
        }

        let [dms, reminders] = ["dms", "reminders"].map(|arg| draft.number(arg).map(|on| on != 0));
        if dms.is_some() || reminders.is_some() {
            let mut db = self.store.write().await?;
            db.set_preferences(user.id, dms, reminders).await?;
            let games = games::games_of(&mut db, user.id).await?;
            self.commit(db, games.iter().map(|(home, _)| home.refresh()).collect()).await?;
        }
        let mut db = self.store.read().await?;
        let (preferences, games) =
            (db.preferences(user.id).await?, games::games_of(&mut db, user.id).await?);
        let mut message = games::list("Your games", &games, call, &call.link);
        if preferences.dms && preferences.dms_closed {
            let closed =
                "Discord refused the last DM to you. Allow DMs from the server to be rung.";
            message.lines.extend([Text::default(), closed.into()]);
        }
        let switch = |arg, label: &str, on: bool| {
            let (word, style) = if on { ("on", Style::On) } else { ("off", Style::Plain) };
            let id = link().with(arg, Answer::Number((!on).into())).id();
            Button::new(id, format!("{label}: {word}")).style(style)
        };
        Ok(call.show(message.with_buttons([
            switch("dms", "DMs", preferences.dms),
            switch("reminders", "Reminders", preferences.reminders),
            Button::new(data("export").id(), "Export my data"),
            Button::new(data("delete").id(), "Delete my data"),
        ])))
    }
}
