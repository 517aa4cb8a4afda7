//! `/table`. A table is saved as its text, and is rolled as any dice are.

use futures::FutureExt;

use super::dialogue::{ButtonId, Call, page_of};
use super::rolls::{Rollable, SHOW, showing};
use super::route::{Command, Route};
use super::saved::{self, FOR, Kind, LONGEST_NAME};
use super::{Reply, Result, Service, Suggestion};
use crate::dice::{Record, Source};
use crate::engine::ask::{Answer, Draft};
use crate::engine::{Arg, ArgKind, Field, Refusal, Spec, Text, refuse};
use crate::render::message::{File, limit};
use crate::render::{Button, Form, MenuItem, Message};
use crate::store::SavedText;
use crate::tables::{self, Lookup, Table};

pub(super) const TABLES: Kind =
    Kind { id: "table", noun: "table", plural: "tables", hint: "/table new saves one." };
/// A workbook is larger than its text.
const LARGEST_FILE: usize = 256 * 1024;
/// Leaves room for the page's number, and for what is said of a save.
const PAGE: usize = limit::CARD - 500;

const NAME: Arg = Arg::choice("name", "Which table").required();
const COLUMN: Arg = Arg::choice("column", "A heading, a strength, or two strengths such as 17 v 5");
const MODIFIER: Arg = Arg::number("modifier", "Added to the roll");
const SHIFT: Arg = Arg::number("shift", "Columns to the right, or to the left if negative");

const NEW: Spec = Spec::new("new", "New table", "Save a table: type it, paste it or attach it")
    .args(&[
        Arg::text("name", "What to call it, such as Combat", LONGEST_NAME).required(),
        Arg::text(
            "text",
            "Such as 2d6; 2-5: Rain; 6+: Sun. Leave it out to get a form",
            limit::FORM_TEXT,
        ),
        Arg::new("file", "A text file, a CSV file or a workbook", ArgKind::File(LARGEST_FILE)),
        FOR,
    ]);
const ROLL: Spec =
    Spec::new("roll", "Roll again", "Roll on a table").args(&[NAME, COLUMN, MODIFIER, SHIFT, SHOW]);
const ODDS: Spec = Spec::new("odds", "Odds", "The chance of each result on a table")
    .args(&[NAME, COLUMN, MODIFIER, SHIFT]);
const VIEW: Spec = Spec::new("show", "Show", "See a table").args(&[NAME]);
const LIST: Spec = Spec::new("list", "Tables", "Your tables, and this server’s");
const FORGET: Spec = Spec::new("forget", "Forget", "Delete a table").args(&[NAME, FOR]);

pub(super) fn command() -> Command {
    let suggesting = [
        Route::new(&ROLL, |it, call| it.roll_table(call).boxed()),
        Route::new(&ODDS, |it, call| it.table_odds(call).boxed()),
        Route::new(&VIEW, |it, call| it.show_table(call).boxed()),
        Route::new(&FORGET, |it, call| it.forget_text(call, &TABLES, call.text("name")).boxed()),
    ];
    let [roll, odds, view, forget] =
        suggesting.map(|route| route.suggests(|it, call| it.suggest_for_table(call).boxed()));
    let new = Route::new(&NEW, |it, call| it.new_table(call).boxed());
    let list = Route::new(&LIST, |it, call| it.list_texts(call, &TABLES).boxed());
    let help = "Your own tables of results, for any game";
    Command::group("table", help, [new, roll, odds, view, list, forget]).anywhere()
}

/// A table as one command or button asks for it.
struct TableRoll {
    name: String,
    lookup: Lookup,
    /// Rolls the same again.
    again: ButtonId,
}

impl Service {
    async fn new_table(&self, call: &Call<'_>) -> Result<Reply> {
        let draft = &call.link.draft;
        let body = match (draft.text("text"), draft.answers.get("file")) {
            (Some(text), None) => text.to_owned(),
            (None, Some(Answer::File(file))) => {
                tables::text_of_file(&file.bytes, call.text("name"))?
            }
            (None, None) => return self.table_form(call).await,
            _ => refuse!("Give the table as text or as a file, not both."),
        };
        let lines = Table::read(&body)?.describe();
        let (saved, mut message) = self.save_text(call, &TABLES, call.text("name"), body).await?;
        let (page, buttons) = described(&saved, lines, 0);
        message.lines.extend(page);
        Ok(call.show(message.with_buttons(buttons)))
    }

    async fn table_form(&self, call: &Call<'_>) -> Result<Reply> {
        let (owner, name) = (saved::owner(call, TABLES.plural)?, saved::name(call.text("name"))?);
        let before = TABLES.find(&mut self.store.read().await?, call, &name).await?;
        let before = before
            .filter(|it| it.owner == owner && it.body.encode_utf16().count() <= limit::FORM_TEXT);
        let example = "2d6\n2-5: Rain\n6-9: Overcast\n10+: Sun";
        let text = Field::new("text", "Its dice and its rows, or a pasted grid", example);
        let text = text.value(before.map(|it| it.body).unwrap_or_default());
        let fields = vec![
            Field { most: LONGEST_NAME, ..Field::new("name", "Name", "Weather").value(name) },
            Field { most: limit::FORM_TEXT, ..text },
        ];
        let id = carrying(&NEW, 0, &call.link.draft, &["for"]).id();
        Ok(Reply::Form(Form { id, title: NEW.label.to_owned(), fields }))
    }

    /// A button holds the table's id, so that it means the same table to whoever taps it.
    async fn table(&self, call: &Call<'_>) -> Result<(SavedText, Table)> {
        let mut db = self.store.read().await?;
        let saved = match call.link.object {
            0 => Some(TABLES.get(&mut db, call, call.text("name")).await?),
            id => db.saved_text(TABLES.id, id).await?,
        };
        let Some(saved) = saved else { refuse!("That table has been deleted.") };
        let table = Table::read(&saved.body)?;
        Ok((saved, table))
    }

    async fn roll_table(&self, call: &Call<'_>) -> Result<Reply> {
        let ((saved, table), draft) = (self.table(call).await?, &call.link.draft);
        if draft.text("column").is_none()
            && (table.needs_column() || (is_shifted(draft) && !table.columns().is_empty()))
        {
            return Ok(Reply::Private(which_column(&saved, &table, draft)));
        }
        self.roll_and_show(call, &TableRoll::new(saved, table, draft)?).await
    }

    async fn table_odds(&self, call: &Call<'_>) -> Result<Reply> {
        let (saved, table) = self.table(call).await?;
        let TableRoll { name, lookup, again } = TableRoll::new(saved, table, &call.link.draft)?;
        let pages = ButtonId { spec: &ODDS, ..again.clone() };
        let (lines, mut buttons) = page_of(lookup.odds(), PAGE, &pages, call.link.page);
        buttons.push(Button::new(again.id(), "Roll it"));
        Ok(call.show(Message::card(format!("Odds · {name}"), lines).with_buttons(buttons)))
    }

    async fn show_table(&self, call: &Call<'_>) -> Result<Reply> {
        let (saved, table) = self.table(call).await?;
        let (lines, buttons) = described(&saved, table.describe(), call.link.page);
        let files = vec![File { name: "table.txt".to_owned(), text: saved.body }];
        Ok(call.show(Message { files, ..Message::card(&saved.name, lines) }.with_buttons(buttons)))
    }

    async fn suggest_for_table(&self, call: &Call<'_>) -> Result<Vec<Suggestion>> {
        if call.focused != "column" {
            return self.suggest_texts(call, &TABLES, call.text("name")).await;
        }
        let (_, table) = self.table(call).await?;
        let typed = call.text("column").trim();
        let offers = table.suggest_columns(typed).into_iter().take(limit::MENU_ITEMS);
        let offers = offers.filter(|offer| offer.chars().count() <= limit::MENU_TEXT);
        Ok(offers.map(|value| Suggestion { label: value.clone(), value }).collect())
    }
}

impl TableRoll {
    fn new(saved: SavedText, table: Table, draft: &Draft) -> Result<Self> {
        let [modifier, shift] = ["modifier", "shift"].map(|arg| draft.number(arg).unwrap_or(0));
        let lookup = table.lookup(draft.text("column"), modifier, shift)?;
        let mut again = carrying(&ROLL, saved.id, draft, &["column", "modifier", "shift"]);
        if let Some(at) = lookup.named_column {
            again = with_column(again, draft.text("column").unwrap_or_default(), at);
        }
        Ok(Self { name: saved.name, lookup, again })
    }
}

impl Rollable for TableRoll {
    fn roll(&self, source: Source) -> Result<Record, Refusal> {
        self.lookup.roll(&self.name, source)
    }

    /// No Odds button: it would show the whole of somebody's own table to anyone.
    fn buttons(&self, show: Option<&str>) -> Vec<Button> {
        vec![showing(self.again.clone(), show).button()]
    }
}

fn is_shifted(draft: &Draft) -> bool {
    draft.number("shift").is_some_and(|shift| shift != 0)
}

/// A button with these of the draft's answers.
fn carrying(spec: &'static Spec, table: u64, draft: &Draft, args: &[&str]) -> ButtonId {
    let mut answers = draft.answers.clone();
    answers.retain(|arg, _| args.contains(arg));
    ButtonId { draft: Draft { answers, ..Draft::default() }, ..ButtonId::new("table", spec, table) }
}

/// By its words if they fit, since those outlast an edit of the table. Otherwise by its place.
fn with_column(button: ButtonId, words: &str, at: usize) -> ButtonId {
    let by_words = button.clone().typed("column", words);
    match by_words.clone().typed("show", "umpire").exact_id() {
        Some(_) => by_words,
        None => button.typed("column", &format!("#{}", at + 1)),
    }
}

fn which_column(saved: &SavedText, table: &Table, draft: &Draft) -> Message {
    let roll = carrying(&ROLL, saved.id, draft, &["modifier", "shift", "show"]);
    let item = |(at, heading): (usize, &String)| {
        MenuItem::new(with_column(roll.clone(), heading, at).id(), heading, "")
    };
    let items: Vec<MenuItem> = table.columns().iter().enumerate().map(item).collect();
    let menu =
        |items: &[MenuItem]| ButtonId::new("table", &ROLL, saved.id).menu("Column", items.to_vec());
    let rows = items.chunks(limit::MENU_ITEMS).map(menu).collect();
    Message { rows, ..Message::card(&saved.name, vec!["Which column?".into()]) }.distinct()
}

fn described(saved: &SavedText, lines: Vec<Text>, page: usize) -> (Vec<Text>, Vec<Button>) {
    let to = |spec| ButtonId::new("table", spec, saved.id);
    let (lines, mut buttons) = page_of(lines, PAGE, &to(&VIEW), page);
    buttons.extend([Button::new(to(&ROLL).id(), "Roll it"), Button::new(to(&ODDS).id(), "Odds")]);
    (lines, buttons)
}

#[cfg(test)]
mod tests {
    use crate::terminal::testing::Club;

    #[tokio::test]
    async fn at_the_limit_a_table_can_be_replaced_but_not_added() {
        let mut club = Club::open().await;
        for nth in 1..=100 {
            club.play(&format!("/table new name:T{nth} text:d6; 1-6: Rain")).await;
        }
        club.play(
            "/table new name:One more text:d6; 1-6: Rain
             = refused The limit is 100 saved tables
             /table new name:t7 text:d6; 1-6: Sun
             /table roll name:T7
             = everyone sees Sun",
        )
        .await;
    }

    #[tokio::test]
    async fn a_column_too_long_for_a_button_is_rolled_again_by_its_place() {
        let (mut club, long) = (Club::open().await, "Horse: ".repeat(13));
        club.play(&format!("/table new name:T file:\"\"\"d6|Foot|{long}\n1-6|Hold|Charge\"\"\""))
            .await;
        club.play(&format!("/table roll name:T column:{long}\n[Roll again]")).await;
        club.play("= everyone sees Charge\n= nobody sees Hold").await;
    }
}
