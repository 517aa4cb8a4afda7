//! The hour and its phases: pots and limits, rerolls, and what is lost at the end (rules 1 to 6).

use super::army::{Level, Purse, Quality};
use super::duties::Duty;
use super::{Action, Pips, View};
use crate::battle::{Context, System};
use crate::engine::words::{count, some_of};
use crate::engine::{Ask, Choice, DialogueStop, EntryId, Refusal, Text, ensure, strong, text};

pub const PHASES: u32 = 4;

/// A third more or less, to the nearest pip.
pub fn adjusted(total: u32, quality: Quality) -> u32 {
    let thirds = match quality {
        Quality::Poor => 2,
        Quality::Average => 3,
        Quality::Exceptional => 4,
    };
    (total * thirds + 1) / 3
}

impl Pips {
    pub(super) fn clock(&self) -> String {
        format!("Hour {}, phase {} of {PHASES}", self.hour, self.phase)
    }

    pub(super) fn begin_phase(&mut self, cx: &mut Context) {
        if self.phase >= PHASES {
            if let Some(held) = self.pips_held(self.armies.generals()) {
                cx.tell(format!("Hour {} is over. Pips lost: {held}.", self.hour));
            }
            (self.hour, self.phase) = (self.hour + 1, 0);
        }
        self.turn += 1;
        cx.open_turn(self.turn);
        self.phase += 1;
        for member in self.armies.iter_mut() {
            member.last_pips = member.roll.take().map_or(0, |roll| roll.pips());
            (member.finished, member.move_left) = (false, None);
            let declared = &mut member.declared;
            (declared.pips, declared.distance_is_typed, declared.reach_is_typed) =
                (0, false, false);
        }
        let warning = if self.phase == PHASES { ". All pips are lost when it ends." } else { "" };
        cx.tell(text![strong(self.clock()), warning]);
        self.bring_on_reserves(cx);
        self.measure_all(cx);
        if self.phase == 1 {
            cx.tell("Each general rolls 2d6, and adds for the commanders under him.");
            for general in self.armies.generals().collect::<Vec<_>>() {
                self.roll_for_the_hour(general, cx);
            }
        }
    }

    fn roll_for_the_hour(&mut self, general: EntryId, cx: &mut Context) {
        let living = self.armies.under(general).map(|it| &self.armies[it]);
        let commanders: u32 = living
            .filter(|it| !it.fallen && !it.off_table)
            .map(|it| match it.level {
                Level::Corps => 3,
                Level::Division => 2,
                Level::Brigade => 1,
                Level::Detached | Level::Chief => 0,
            })
            .sum();
        let him = &mut self.armies[general];
        him.hour = Purse::default();
        if him.fallen {
            cx.tell(format!("{} has fallen, so no pips pass through him.", him.name));
            return;
        }
        let dice = [cx.roll(6), cx.roll(6)];
        let total = dice[0] + dice[1] + commanders;
        let pips = adjusted(total, him.quality);
        let third = match him.quality {
            Quality::Poor => ", less ⅓",
            Quality::Average => "",
            Quality::Exceptional => ", plus ⅓",
        };
        let sum = format!(" {} + {} + {commanders}{third}: ", dice[0], dice[1]);
        let result: Text = if him.level == Level::Chief {
            him.hour.pips = pips;
            strong(count(pips, "pip"))
        } else {
            him.hour.limit = pips;
            format!("limit {pips}").into()
        };
        him.hour.giving = him.level > Level::Division;
        cx.tell(text![strong(&him.name), sum, result]);
    }

    /// `Ney (3) and Foy (1)`, if any of these generals has some.
    fn pips_held(&self, generals: impl Iterator<Item = EntryId>) -> Option<String> {
        let holders = generals.map(|it| &self.armies[it]).filter(|it| it.hour.pips > 0);
        let held = some_of(holders.map(|it| format!("{} ({})", it.name, it.hour.pips)), 12);
        (!held.is_empty()).then_some(held)
    }

    pub(super) fn finish_phase(&mut self, chief: EntryId, cx: &mut Context) {
        self.armies[chief].finished = true;
        if self.armies.chiefs().all(|it| self.armies[it].finished) {
            self.begin_phase(cx);
        } else {
            cx.tell(text![strong(&self.armies[chief].name), " is ready for the next phase."]);
        }
    }

    fn check_reroll(&self, general: EntryId) -> Result<(), Refusal> {
        let him = self.armies.get(general)?;
        ensure!(
            him.level >= Level::Corps,
            "Only a commander-in-chief or a corps commander buys rerolls, and {} is neither.",
            him.name
        );
        ensure!(him.hour.pips > 0, "{} has no pips left for a reroll this hour.", him.name);
        Ok(())
    }

    fn troops(&self, general: EntryId) -> impl Iterator<Item = EntryId> + '_ {
        let on_table = |it: &EntryId| !self.armies[*it].is_general() && !self.armies[*it].off_table;
        self.armies.under(general).filter(on_table)
    }

    pub(super) fn reroll(
        &mut self,
        general: EntryId,
        troops: EntryId,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.check_reroll(general)?;
        let name = self.armies.get(troops)?.name.clone();
        let his = self.troops(general).any(|it| it == troops);
        let him = &mut self.armies[general];
        ensure!(his, "{} buys rerolls only for his own troops on the table, not {name}.", him.name);
        him.hour.pips -= 1;
        let story = format!(" spends a pip on a morale reroll for {name}: {} left.", him.hour.pips);
        cx.tell(text![strong(&him.name), story]);
        Ok(())
    }
}

pub fn reroll(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let game = &view.game;
    let generals = view.generals()?.into_iter().map(|general| {
        let him = &game.armies[general];
        let troops = game.troops(general).next();
        Choice::new(general, &him.name)
            .note(count(him.hour.pips, "pip"))
            .unless(game.check_reroll(general))
            .unless(troops.ok_or_else(|| Refusal(format!("{} has no troops left.", him.name))))
    });
    let general = ask.one("commander", "Who pays for the reroll?", generals)?;
    let him = &game.armies[general];
    let prompt =
        format!("{} pays 1 pip of his {}. Whose morale is rerolled?", him.name, him.hour.pips);
    let troops = game.troops(general).map(|it| Choice::new(it, &game.armies[it].name));
    Ok(Action::Reroll { general, troops: ask.choose("troops", prompt, troops)? })
}

pub fn finish(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let game = &view.game;
    if let Ok(givers) = view.awaited_for(Duty::Give) {
        let generals = view.one_or_all(ask, "Who has finished giving?", givers)?;
        let gave =
            |&it: &EntryId| game.armies.subordinates(it).any(|it| game.armies[it].hour.received);
        if let Some(&miser) = generals.iter().find(|it| !gave(it)) {
            let name = &game.armies[miser].name;
            let warning = format!("{name} has given no pips, and cannot give any later this hour.");
            ask.warn(warning, "Keep them all")?;
        }
        return Ok(Action::Finish { generals });
    }
    let mut generals = view.awaited_for(Duty::Finish)?;
    if ask.has("commander") {
        generals = view.one_or_all(ask, "Who has finished?", generals)?;
    }
    let sides =
        generals.iter().flat_map(|&chief| std::iter::once(chief).chain(game.armies.under(chief)));
    if let Some(held) = game.pips_held(sides).filter(|_| game.phase == PHASES) {
        let warning = format!("The hour ends with this phase, and these pips are lost: {held}.");
        ask.warn(warning, "End the hour")?;
    }
    Ok(Action::Finish { generals })
}
