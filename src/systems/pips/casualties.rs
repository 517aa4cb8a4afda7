//! What happens on the table (rule 7), and the umpire's corrections.

use serde::{Deserialize, Serialize};

use super::army::{Level, Quality};
use super::hour::PHASES;
use super::tables::Outcome;
use super::{Action, Pips, View};
use crate::engine::words::count;
use crate::engine::{
    Actor, Ask, Choice, Context, Figure, Pause, Refusal, Scale, Seat, ensure, refuse, strong, text,
};

/// Above the pot of the largest army that a roster can hold.
const MOST_PIPS: i32 = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Fell,
    Replaced(Quality),
    /// Destroyed, routed away, or yet to arrive.
    Left,
    Returned,
}

impl Pips {
    /// His own player, any superior's, or the umpire.
    pub(super) fn check_records(&self, by: &Actor, member: usize) -> Result<(), Refusal> {
        let name = &self.armies.get(member)?.name;
        let owns = self.armies.chain(member).any(|it| by.runs(Seat(it)));
        ensure!(
            owns || by.umpire,
            "Only his own commanders or the umpire can record what befalls {name}."
        );
        Ok(())
    }

    fn check_event(&self, member: usize, event: Event) -> Result<(), Refusal> {
        let it = &self.armies[member];
        let name = &it.name;
        match event {
            Event::Fell | Event::Replaced(_) if it.level == Level::Detached => {
                refuse!("{name} is a detached unit, with no commander to lose.")
            }
            Event::Left | Event::Returned if it.is_general() => {
                refuse!(
                    "{name} is no brigade. Record him as fallen, or each of his brigades as off the table."
                )
            }
            Event::Fell => ensure!(!it.fallen, "{name} has already fallen."),
            Event::Replaced(_) => ensure!(it.fallen, "{name} has not fallen."),
            Event::Left => ensure!(!it.off_table, "{name} is already off the table."),
            Event::Returned => ensure!(it.off_table, "{name} is already on the table."),
        }
        Ok(())
    }

    pub(super) fn record(
        &mut self,
        member: usize,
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
        };
        cx.tell(text![strong(&it.name), story]);
        Ok(())
    }

    pub(super) fn list_figures(&self) -> Vec<Figure> {
        let clock = |name, value: u32, max: u32| {
            Figure::new("Clock", 0, name, value as i32, Scale::Number { min: 1, max: max as i32 })
        };
        let mut figures =
            vec![clock("hour", self.hour, self.hour.max(99)), clock("phase", self.phase, PHASES)];
        let pips = Scale::Number { min: 0, max: MOST_PIPS };
        for (index, it) in self.armies.0.iter().enumerate() {
            let mut add =
                |name, value, scale| figures.push(Figure::new(&it.name, index, name, value, scale));
            if it.is_general() && !it.fallen {
                add("pips", it.hour.pips as i32, pips);
            }
            if it.is_general() && it.level != Level::Chief {
                add("limit", it.hour.limit as i32, pips);
            }
            if it.level != Level::Detached {
                add("quality", it.quality as i32, Scale::Words(&Quality::NAMES));
                add("fallen", it.fallen.into(), Scale::YES_NO);
            }
            if !it.is_general() {
                add("off the table", it.off_table.into(), Scale::YES_NO);
            }
            if let Some(outcome) = it.roll.as_ref().and_then(|roll| roll.outcome) {
                add("outcome", outcome as i32, Scale::Words(&Outcome::NAMES));
            }
        }
        figures
    }

    pub(super) fn set_figure(&mut self, figure: &Figure, value: i32) -> Result<(), Refusal> {
        self.armies.get(figure.index)?;
        let (it, value) = (&mut self.armies[figure.index], value.unsigned_abs());
        match (figure.name.as_str(), &mut it.roll) {
            ("hour", _) => self.hour = value,
            ("phase", _) => self.phase = value,
            ("pips", _) => it.hour.pips = value,
            ("limit", _) => it.hour.limit = value,
            ("quality", _) => it.quality = *Quality::ALL.get(value as usize).unwrap_or(&it.quality),
            ("fallen", _) if value == 0 => it.fallen = false,
            ("fallen", _) => (it.fallen, it.hour.pips) = (true, 0),
            ("off the table", _) => it.off_table = value != 0,
            ("outcome", Some(roll)) => roll.outcome = Outcome::ALL.get(value as usize).copied(),
            (name, _) => refuse!("{} has no {name} to correct.", figure.who),
        }
        Ok(())
    }
}

pub fn record(view: &View, ask: &mut Ask) -> Result<Action, Pause> {
    let game = &view.game;
    let members = game.armies.all().map(|it| {
        Choice::new(it, &game.armies[it].name).unless(game.check_records(&view.viewer, it))
    });
    let member = ask.choose("who", "Which commander or unit?", members)?;
    let events = [
        (Event::Fell, "fallen"),
        (Event::Replaced(Quality::Average), "replaced"),
        (Event::Left, "off the table"),
        (Event::Returned, "on the table"),
    ];
    let events =
        events.map(|(it, label)| Choice::new(it, label).unless(game.check_event(member, it)));
    let mut event = ask.choose("event", format!("{} is now…", game.armies[member].name), events)?;
    if let Event::Replaced(quality) = &mut event {
        let qualities = Quality::ALL.map(|it| Choice::new(it, it.name()));
        *quality = ask.one("quality", "How good is the new commander?", qualities)?;
    }
    Ok(Action::Record { member, event })
}
