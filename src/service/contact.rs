//! `/umpire contact`: two units that have met, with the way to a roll, a table and a verdict.

use futures::FutureExt;

use super::dialogue::{ButtonId, Call, Dialogue, Intent, Progress};
use super::games::{CONTACT, DESK, GameLocation, find};
use super::rolls::Rollable;
use super::route::Route;
use super::tables::TABLES;
use super::{Reply, Result, Service};
use crate::dice::{Record, Source};
use crate::engine::ask::Answer;
use crate::engine::words::fold;
use crate::engine::{
    Actor, Context, EntryId, Field, Refusal, Shortcut, Text, ensure, refuse, text,
};
use crate::game::{GameAccess, contact};
use crate::render::message::limit;
use crate::render::{Button, Form, MenuItem, Message};
use crate::store::{Db, Owner};
use crate::tables::{Lookup, Table};

pub(super) fn route() -> Route {
    Route::new(&CONTACT, |it, call| it.contact(call).boxed()).suggests(|it, call| {
        let suggest = async {
            let (home, access) = find(&mut it.store.read().await?, call).await?;
            Ok(asking(&home, &access, |dialogue| dialogue.suggest(call)))
        };
        suggest.boxed()
    })
}

fn asking<T>(
    home: &GameLocation,
    access: &GameAccess,
    then: impl FnOnce(&Dialogue<[EntryId; 2]>) -> T,
) -> T {
    then(&Dialogue {
        link: home.link("umpire", &CONTACT),
        freshness: &access.game.freshness(access.user.id),
        home: Some(home.link("umpire", &DESK)),
        run: &|ask| contact::ask_units(access, ask),
    })
}

struct TableRoll<'a>(&'a str, Lookup);

impl Rollable for TableRoll<'_> {
    fn roll(&self, source: Source) -> Result<Record, Refusal> {
        self.1.roll(self.0, source)
    }
}

impl Service {
    async fn contact(&self, call: &Call<'_>) -> Result<Reply> {
        let (mut db, draft) = (self.store.read().await?, &call.link.draft);
        let (home, access) = find(&mut db, call).await?;
        let mut going = call.clone();
        going.link.intent =
            if call.link.intent == Intent::Write { Intent::Go } else { call.link.intent };
        let units = match asking(&home, &access, |dialogue| dialogue.advance(&going)) {
            Progress::Acts(units, _) => units,
            Progress::Asks(message, _) => return Ok(call.show(message)),
            Progress::Refused(refusal) => return Err(refusal.into()),
            _ => refuse!("The game had moved on. /umpire desk shows it as it stands."),
        };
        let pair = Answer::Picked(units.map(|id| id.0).into());
        let link = home.link("umpire", &CONTACT).with("units", pair.clone());
        let tables = table_names(&mut db, &home, &access).await?;

        let mut rolled = Vec::new();
        if let Some(name) = draft.text("table") {
            let id = tables.iter().find(|(_, known)| fold(known) == fold(name)).map(|it| it.0);
            let Some(saved) = db.saved_text(TABLES.id, id.unwrap_or_default()).await? else {
                refuse!("Neither you nor this server has such a table. /table list shows them.")
            };
            let table = Table::read(&saved.body)?;
            if table.needs_column() && draft.text("column").is_none() {
                let link = link.typed("table", &saved.name);
                return Ok(Reply::Form(column_form(&link, &saved.name, &access, units)));
            }
            let modifier = draft.text("modifier").filter(|it| !it.trim().is_empty());
            ensure!(
                modifier.is_none() || draft.number("modifier").is_some(),
                "The modifier is a whole number, such as -1."
            );
            let lookup =
                table.lookup(draft.text("column"), draft.number("modifier").unwrap_or(0), 0)?;
            drop(db);
            rolled = self.roll_unseen(call, &TableRoll(&saved.name, lookup)).await?;
        } else if draft.text("dice").is_some() {
            drop(db);
            let mut typed = call.clone();
            typed.link.object = 0;
            match self.asked(&typed).await? {
                Ok(asked) => rolled = self.roll_unseen(call, &asked).await?,
                // Its buttons would roll in the open.
                Err(refusal) => return Ok(Reply::Private(Message { rows: Vec::new(), ..refusal })),
            }
        } else if call.link.intent == Intent::Write {
            let dice = Field::new("dice", "The dice, or a saved roll", "2d6");
            let fields = vec![Field { most: limit::MENU_TEXT, ..dice }];
            let title = "A secret roll".to_owned();
            return Ok(Reply::Form(Form { id: link.id(), title, fields }));
        }

        let (game, forces) = (&access.game, access.game.known_forces(&access.actor()));
        let mut lines = game.describe_contact(units);
        let gist = lines.clone();
        lines.extend(rolled.first().map(|_| Text::default()).into_iter().chain(rolled));
        let mut message = Message::card(CONTACT.label, Vec::new()).holding(lines, gist);
        let items = tables.iter().take(limit::MENU_ITEMS).filter_map(|(_, name)| {
            let id = link.clone().typed("table", name).exact_id()?;
            Some(MenuItem::new(id, name, ""))
        });
        let items = Vec::from_iter(items);
        message
            .rows
            .extend((!items.is_empty()).then(|| link.clone().menu("Roll on a table", items)));

        let verdict = home.link("umpire", &contact::VERDICT.spec).with("units", pair);
        let records = units.map(|id| {
            Shortcut::new(format!("Record: {}", forces.name(id)), "army record")
                .with("units", forces.name(id))
        });
        let buttons = [
            Button::new(link.intent(Intent::Write).id(), "Roll dice"),
            verdict.button().bright(),
            Button::new(home.link("umpire", &DESK).id(), "Back"),
        ];
        let records = records.iter().filter_map(|it| home.button(game, it));
        Ok(call.show(message.with_buttons(records).with_buttons(buttons).distinct()))
    }

    /// From the game's dice. Nobody is told that it was made, for that would betray the contact.
    async fn roll_unseen(&self, call: &Call<'_>, asked: &dyn Rollable) -> Result<Vec<Text>> {
        let mut db = self.store.write().await?;
        let (home, mut access) = find(&mut db, call).await?;
        ensure!(access.sees_all(), "You are no longer the neutral umpire.");
        let roll = |cx: &mut Context, _| {
            let record = asked.roll(&mut |sides| cx.roll(sides))?;
            let lines = text!["The umpire rolls ", Text::join(record.brief.iter().cloned(), "\n")];
            cx.whisper([], lines).about([format!("roll {}", call.request.id)]);
            Ok::<_, Refusal>(record.brief)
        };
        let lines = self.aside(&mut db, call, (&home, &mut access.game), roll).await?;
        self.commit(db, Vec::new()).await?;
        Ok(lines?)
    }
}

/// The umpire's own and those of the game's server, which a DM could not otherwise reach.
async fn table_names(
    db: &mut Db,
    home: &GameLocation,
    access: &GameAccess,
) -> Result<Vec<(u64, String)>> {
    let mut names = db.saved_names(Owner::User(access.user.id), TABLES.id).await?;
    let shared = db.saved_names(Owner::Server(home.guild), TABLES.id).await?;
    let is_new = |(_, name): &(u64, String)| names.iter().all(|own| fold(&own.1) != fold(name));
    names.extend(Vec::from_iter(shared.into_iter().filter(is_new)));
    Ok(names)
}

fn column_form(link: &ButtonId, table: &str, access: &GameAccess, units: [EntryId; 2]) -> Form {
    let umpire = &Actor { sees_all: true, ..Actor::default() };
    let strength = |id| access.game.battle()?.standing(id, umpire).strength;
    let odds =
        strength(units[0]).zip(strength(units[1])).map(|(one, other)| format!("{one} v {other}"));
    let fields = [
        Field::new("column", "Column, or two strengths, attacker first", "17 v 5")
            .value(odds.unwrap_or_default()),
        Field::new("modifier", "Added to the roll", "-1").optional(),
    ];
    let fields = fields.map(|field| Field { most: limit::MENU_TEXT, ..field }).into();
    Form { id: link.id(), title: table.to_owned(), fields }
}
