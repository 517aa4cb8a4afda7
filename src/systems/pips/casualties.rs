//! What happens on the table (rule 7).

use serde::{Deserialize, Serialize};

use super::army::{Level, Quality};
use super::tables::Outcome;
use super::{Action, Pips, View};
use crate::battle::Context;
use crate::engine::words::{capital, count};
use crate::engine::{
    Actor, Ask, Choice, DialogueStop, EntryId, Refusal, ensure, refuse, strong, text,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Fell,
    Replaced(Quality),
    /// Destroyed, routed away, or yet to arrive.
    Left,
    Returned,
    /// On a map, the host rules drive it back whatever it rolled.
    FallsBack,
}

impl Pips {
    /// His own player, any superior's, or the umpire.
    pub(super) fn check_records(&self, by: &Actor, member: EntryId) -> Result<(), Refusal> {
        let name = &self.armies.get(member)?.name;
        ensure!(
            self.armies.answers_to(by, member),
            "Only his own commanders or the umpire can record what befalls {name}."
        );
        Ok(())
    }

    fn check_event(&self, member: EntryId, event: Event) -> Result<(), Refusal> {
        let it = &self.armies[member];
        let name = &it.name;
        match event {
            Event::Fell | Event::Replaced(_) if it.level == Level::Detached => {
                refuse!("{name} is a detached unit, with no commander to lose.")
            }
            Event::Left | Event::Returned | Event::FallsBack if it.is_general() => {
                refuse!(
                    "{name} is no brigade. Record him as fallen, or each of his brigades as off the table."
                )
            }
            Event::Fell => ensure!(!it.fallen, "{name} has already fallen."),
            Event::Replaced(_) => ensure!(it.fallen, "{name} has not fallen."),
            Event::Left => ensure!(!it.off_table, "{name} is already off the table."),
            Event::Returned => ensure!(it.off_table, "{name} is already on the table."),
            Event::FallsBack => ensure!(
                !it.off_table && self.is_on_the_table(),
                "{name} can fall back only on the table, once every brigade has its outcome."
            ),
        }
        Ok(())
    }

    pub(super) fn record(
        &mut self,
        member: EntryId,
        event: Event,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.check_event(member, event)?;
        let it = &mut self.armies[member];
        let story = match event {
            Event::Fell => {
                it.fallen = true;
                let lost = match std::mem::take(&mut it.hour.pips) {
                    0 => String::new(),
                    pips => format!(", with the loss of {}", count(pips, "pip")),
                };
                format!(" has fallen{lost}. No pips pass through him until he is replaced.")
            }
            Event::Replaced(quality) => {
                (it.fallen, it.quality) = (false, quality);
                format!(
                    " is replaced. The new commander is {}, and goes by the same name here.",
                    quality.name()
                )
            }
            Event::Left => {
                it.off_table = true;
                " is off the table, and neither rolls nor counts for pips.".to_owned()
            }
            Event::Returned => {
                it.off_table = false;
                " is on the table.".to_owned()
            }
            Event::FallsBack => {
                it.roll.iter_mut().for_each(|roll| roll.outcome = Some(Outcome::Retire));
                it.move_left = None;
                " falls back, and may make a move away from the enemy.".to_owned()
            }
        };
        cx.tell(text![strong(&it.name), story]);
        Ok(())
    }
}

pub fn record(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let game = &view.game;
    let members = game.armies.ids().map(|it| {
        Choice::new(it, &game.armies[it].name).unless(game.check_records(&view.viewer, it))
    });
    let member = ask.choose("who", "Which commander or unit?", members)?;
    let events = [
        (Event::Fell, "fallen"),
        (Event::Replaced(Quality::Average), "replaced"),
        (Event::Left, "off the table"),
        (Event::Returned, "on the table"),
    ];
    let events = events
        .into_iter()
        .chain(view.has_map.then_some((Event::FallsBack, "falling back")))
        .map(|(it, label)| Choice::new(it, capital(label)).unless(game.check_event(member, it)));
    let mut event = ask.choose("event", format!("{} is now…", game.armies[member].name), events)?;
    if let Event::Replaced(quality) = &mut event {
        let qualities = Quality::ALL.map(|it| Choice::new(it, capital(it.name())));
        *quality = ask.one("quality", "How good is the new commander?", qualities)?;
    }
    Ok(Action::Record { member, event })
}
