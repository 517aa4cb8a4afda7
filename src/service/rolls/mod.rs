//! `/roll`, `/odds` and `/dice`. None of them needs a game.

mod asked;
mod games;
mod hidden;
mod meaning;
mod odds;
mod saved;
mod suggest;
mod survey;
#[cfg(test)]
mod tests;
mod workers;

use std::time::Duration;

use futures::FutureExt;

use self::asked::{Asked, Remembered};
use self::hidden::{LOOK, REVEAL};
use self::odds::ODDS;
use self::saved::{FORGET, LIST, SAVE};
use self::survey::OpenGames;
use self::workers::Workers;
use super::dialogue::{ButtonId, Call};
use super::route::{Command, Route};
use super::{Reply, Result, Service};
use crate::dice::{Record, Source};
use crate::engine::random::Stream;
use crate::engine::{Arg, ArgKind, Refusal, Spec, Text, text};
use crate::render::markdown::fits;
use crate::render::message::{File, limit};
use crate::render::pages::pages;
use crate::render::{Button, Message};
use crate::store::Show;

const DICE: Arg =
    Arg::choice("dice", "2d6+3, 10d6 4+, 20d6 hit 3+ wound 4+ save 5+, or a saved roll’s name")
        .required();
const LABEL: Arg = Arg::text("label", "What the roll is for", LONGEST_LABEL);
const LONGEST_LABEL: usize = 200;

pub const SHOW: Arg = Arg::new(
    "show",
    "Who sees the result (everyone, if not given)",
    ArgKind::Fixed(&[
        ("everyone", "everyone"),
        ("me", "me alone"),
        ("umpire", "me and the neutral umpire"),
        ("blind", "blind: the neutral umpire alone"),
    ]),
);

pub const ROLL: Spec = Spec::new("roll", "Roll again", "Roll dice").args(&[DICE, LABEL, SHOW]);

/// How long a roll waits for something that it can do without.
const PATIENCE: Duration = Duration::from_secs(1);

/// What spares a roll the database.
#[derive(Default)]
pub struct Rolls {
    pub(super) open_games: OpenGames,
    remembered: Remembered,
    workers: Workers,
}

/// Dice, or anything else that is rolled, logged and hidden as they are.
pub trait Rollable: Sync {
    fn roll(&self, source: Source) -> Result<Record, Refusal>;

    /// For under the result. `show` is that option's value, for a hidden roll.
    fn buttons(&self, _show: Option<&str>) -> Vec<Button> {
        Vec::new()
    }
}

pub fn commands() -> [Command; 3] {
    let suggesting = |route: Route| {
        route.suggests(|it, call| it.suggest_dice(call, call.focused).map(Ok).boxed())
    };
    let dice = [
        Route::new(&SAVE, |it, call| it.save_roll(call).boxed()),
        Route::new(&FORGET, |it, call| it.forget_roll(call).boxed()),
        Route::new(&LIST, |it, call| it.list_rolls(call).boxed()),
        Route::new(&LOOK, |it, call| it.look(call).boxed()),
        Route::new(&REVEAL, |it, call| it.reveal(call).boxed()),
    ];
    [
        Command::single(suggesting(Route::new(&ROLL, |it, call| it.roll(call).boxed()))),
        Command::single(suggesting(Route::new(&ODDS, |it, call| it.odds(call).boxed()))),
        Command::group("dice", "Saved and hidden rolls", dice.map(suggesting)),
    ]
    .map(Command::anywhere)
}

impl Service {
    async fn roll(&self, call: &Call<'_>) -> Result<Reply> {
        match self.asked(call).await? {
            Ok(asked) => self.roll_and_show(call, &asked).await,
            Err(refusal) => Ok(Reply::Private(refusal)),
        }
    }

    /// Shows it as the call's [`SHOW`] option asks.
    pub(super) async fn roll_and_show(
        &self,
        call: &Call<'_>,
        asked: &dyn Rollable,
    ) -> Result<Reply> {
        match call.link.draft.text("show") {
            Some("me") => self.roll_hidden(call, asked, Show::Me).await,
            Some("umpire") => self.roll_hidden(call, asked, Show::Umpire).await,
            Some("blind") => self.roll_hidden(call, asked, Show::Blind).await,
            _ => self.roll_openly(call, asked).await,
        }
    }

    async fn roll_openly(&self, call: &Call<'_>, asked: &dyn Rollable) -> Result<Reply> {
        let in_game = self.is_in_game(call).await;
        let logged =
            if in_game == Some(true) { self.roll_in_game(call, asked).await? } else { None };
        let (record, note) = match logged {
            Some(record) => (record, Some(games::LOGGED)),
            None => (self.throw(asked)?, in_game.is_none().then_some(games::UNREACHABLE)),
        };
        let message = shown(&format!("{} rolls ", call.request.user.name), &record, note);
        Ok(Reply::Public(message.with_buttons(asked.buttons(None))))
    }

    /// With dice that belong to no game.
    fn throw(&self, asked: &dyn Rollable) -> Result<Record> {
        let mut die = Stream::loose(&self.world.seed()?);
        let mut fixed_rolls = self.world.is_scripted().then(|| self.world.fixed_rolls());
        let record = asked.roll(&mut |sides| {
            let fixed = fixed_rolls.as_mut().and_then(|fixed_rolls| fixed_rolls.dice.pop_front());
            fixed.map_or_else(|| die(sides), |face| face.clamp(1, sides.max(1)))
        })?;
        Ok(record)
    }

    /// `None` if it fails or is slow. A script waits, so that it always plays alike.
    async fn briefly<T>(
        &self,
        patience: Duration,
        read: impl Future<Output = Result<T>>,
    ) -> Option<T> {
        let patience = if self.world.is_scripted() { Duration::MAX } else { patience };
        tokio::time::timeout(patience, read).await.ok()?.ok()
    }
}

/// With the [`SHOW`] option, if it was given.
pub fn showing(link: ButtonId, show: Option<&str>) -> ButtonId {
    show.into_iter().fold(link, |link, show| link.typed("show", show))
}

/// The lines, with `lead` at the start of the first.
fn led(lead: impl Into<Text>, lines: &[Text]) -> Vec<Text> {
    let mut lines = lines.iter().cloned();
    [text![lead, lines.next().unwrap_or_default()]].into_iter().chain(lines).collect()
}

/// One message, however large the roll: the dice go into a file before any result does.
fn shown(lead: &str, record: &Record, note: Option<&str>) -> Message {
    // A warning about permissions may yet be put above it.
    const SPARE: usize = 300;
    let with_note = |lines| [led(lead, lines), note.map(Text::from).into_iter().collect()].concat();
    let full = with_note(&record.full);
    if fits(&full, limit::CONTENT - SPARE) {
        return Message { lines: full, ..Message::default() };
    }
    let mut pages = pages(with_note(&record.brief), limit::CARD - SPARE - 100).into_iter();
    let mut lines = pages.next().unwrap_or_default();
    lines.push(match pages.next() {
        Some(_) => "… The other results, and every die, are in the attached file.".into(),
        None => "Every die is in the attached file.".into(),
    });
    let text = full.iter().map(|line| format!("{line}\n")).collect();
    let files = vec![File { name: "roll.txt".to_owned(), text }];
    Message { files, ..Message::card("A large roll", lines) }
}
