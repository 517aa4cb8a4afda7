//! Each phase: the formations roll, and their player picks the dice (rules 10 to 13).

use serde::{Deserialize, Serialize};

use super::army::{Level, Quality};
use super::declarations::Declaration;
use super::dice::{Reading, Situation};
use super::duties::Duty;
use super::tables::Outcome;
use super::{Action, Pips, View};
use crate::battle::Context;
use crate::engine::words::{any_of, capital, count, some_of};
use crate::engine::{Ask, Choice, DialogueStop, EntryId, Refusal, ensure, refuse, strong, text};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roll {
    pub dice: Vec<u32>,
    pub readings: Vec<Reading>,
    /// `None` until its player has chosen.
    pub outcome: Option<Outcome>,
}

impl Roll {
    pub fn pips(&self) -> u32 {
        self.dice.len().saturating_sub(2) as u32
    }

    pub fn reading(&self, outcome: Outcome) -> Option<&Reading> {
        self.readings.iter().find(|reading| reading.outcome == outcome)
    }

    /// `2, 5, 6`
    pub fn faces(&self) -> String {
        self.dice.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")
    }

    /// `active or attack`
    pub fn offer(&self) -> String {
        any_of(self.readings.iter().map(|reading| reading.outcome))
    }
}

impl Pips {
    /// The formations directly under him that have yet to roll.
    pub(super) fn unrolled(&self, general: EntryId) -> impl Iterator<Item = EntryId> + '_ {
        self.armies.formations(general).filter(|&it| self.armies[it].roll.is_none())
    }

    /// Those whose outcome he has yet to choose.
    pub(super) fn undecided(&self, general: EntryId) -> impl Iterator<Item = (EntryId, &Roll)> {
        let formations = self.armies.formations(general);
        let rolls = formations.filter_map(|it| Some((it, self.armies[it].roll.as_ref()?)));
        rolls.filter(|(_, roll)| roll.outcome.is_none())
    }

    pub(super) fn situation(&self, formation: EntryId, declared: Declaration) -> Situation<'_> {
        let it = &self.armies[formation];
        let modifiers = match (it.level, it.quality) {
            (Level::Detached, _) if declared.out_of_range => vec![-self.tables.penalty],
            (Level::Brigade, Quality::Exceptional) if !it.fallen => vec![0, 2, -2],
            (Level::Brigade, Quality::Poor) if !it.fallen => vec![-1],
            _ => vec![0],
        };
        Situation { chart: &self.tables.chart, in_reach: declared.in_reach, modifiers }
    }

    pub(super) fn roll(&mut self, general: EntryId, cx: &mut Context) -> Result<(), Refusal> {
        self.check_duty(general, Duty::Roll)?;
        let cost = self.promised(general);
        let him = &mut self.armies[general];
        him.hour.pips = him.hour.pips.saturating_sub(cost);
        let spent = match cost {
            0 => " spends no pips.".to_owned(),
            _ => format!(" spends {}: {} left.", count(cost, "pip"), him.hour.pips),
        };
        cx.tell(text![strong(&him.name), spent]);
        for formation in self.unrolled(general).collect::<Vec<_>>() {
            let declared = self.armies[formation].declared;
            let dice: Vec<u32> = (0..2 + declared.pips).map(|_| cx.roll(6)).collect();
            let readings = self.situation(formation, declared).readings(&dice);
            let mut roll = Roll { dice, readings, outcome: None };
            let result = match roll.readings[..] {
                [only] => {
                    roll.outcome = Some(only.outcome);
                    let all =
                        if declared.pips > 0 { roll.faces() + " and uses " } else { String::new() };
                    text![all, only.sum(), ": ", strong(only.outcome)]
                }
                _ => format!("{}: {}?", roll.faces(), roll.offer()).into(),
            };
            let mut facts = self.describe(formation, true);
            if let Some(measured) = self.measurements(formation) {
                let is_typed = declared.distance_is_typed || declared.reach_is_typed;
                facts += if is_typed { "; as declared, but measured " } else { "; " };
                facts += &measured;
            }
            let it = &mut self.armies[formation];
            cx.tell(text![format!("› {} ({facts}) rolls ", it.name), result]);
            (it.roll, it.declared.pips) = (Some(roll), 0);
        }
        Ok(())
    }

    pub(super) fn choose(
        &mut self,
        formation: EntryId,
        outcome: Outcome,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let it = &self.armies[formation];
        let Some(roll) = it.roll.as_ref().filter(|roll| roll.outcome.is_none()) else {
            refuse!("{} has no dice to choose from.", it.name)
        };
        let Some(reading) = roll.reading(outcome) else {
            refuse!("{} rolled {}, which gives {}.", it.name, roll.faces(), roll.offer())
        };
        cx.tell(text![format!("{} uses {}: ", it.name, reading.sum()), strong(outcome)]);
        self.armies[formation].roll.iter_mut().for_each(|roll| roll.outcome = Some(outcome));
        Ok(())
    }
}

pub fn roll(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let generals = view.one_or_all(ask, "Whose brigades roll?", view.awaited_for(Duty::Roll)?)?;
    Ok(Action::Roll { generals })
}

pub fn repeat(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let generals = view.awaited_for(Duty::Roll)?;
    ensure!(view.game.turn > 1, "This is the first phase, so there is none to repeat.");
    ensure!(
        generals.iter().all(|&it| view.game.promised(it) == 0),
        "You have already declared pips in this phase. Roll uses them."
    );
    let mut game = view.game.clone();
    game.declare_as_before(&generals);
    let brigades = generals.iter().flat_map(|&it| game.unrolled(it)).map(|it| &game.armies[it]);
    let short = brigades.filter(|it| it.declared.pips < it.last_pips);
    let short = short.map(|it| format!("{} ({} of {})", it.name, it.declared.pips, it.last_pips));
    let short = some_of(short, 6);
    if !short.is_empty() {
        ask.warn(format!("Fewer pips can be had this time for {short}."), "Roll with those")?;
    }
    Ok(Action::Repeat { generals })
}

pub fn choose(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let game = &view.game;
    let generals = view.awaited_for(Duty::Choose)?;
    let named = ask.has("brigade");
    // They come up one after another, so that each takes one tap.
    let undecided = generals.into_iter().flat_map(|general| game.undecided(general));
    let brigades = undecided.take(if named { usize::MAX } else { 1 });
    let brigades = brigades.map(|(it, roll)| Choice::new((it, roll), &game.armies[it].name));
    let (formation, roll) = ask.one("brigade", "Which brigade?", brigades)?;
    let rolled = format!(" rolled {}. What does the brigade do?", roll.faces());
    let prompt = text![strong(&game.armies[formation].name), rolled];
    let outcomes = roll.readings.iter().map(|it| Choice::new(it.outcome, capital(it.outcome)));
    Ok(Action::Choose { formation, outcome: ask.choose("outcome", prompt, outcomes)? })
}
