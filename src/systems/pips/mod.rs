//! Command pips for *General de Brigade*: pips flow down the chain of command and leak with distance.
//!
//! Rule numbers are those of `docs/pips.md`.

mod army;
mod battlefield;
mod brigades;
mod casualties;
mod declarations;
mod dice;
mod duties;
mod gifts;
mod hour;
mod instructions;
mod panel;
mod tables;
#[cfg(test)]
mod tests;
mod umpire;
mod verbs;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::army::Armies;
use self::casualties::Event;
use self::declarations::Declaration;
use self::duties::Duty;
use self::gifts::Gift;
use self::hour::PHASES;
use self::instructions::Amendment;
use self::tables::{Outcome, Tables};
use crate::battle::army::Survival;
use crate::battle::{Context, Corrections, Fate, Loss, System, Wait};
use crate::engine::roster::Entry;
use crate::engine::{
    About, Actor, EntryId, Panel, Refusal, Seat, Setup, Verb, config_file, ensure,
};
use crate::forces::Forces;
use crate::map::{self, Ground, Move, Profile, TooFar};

#[derive(Clone, Serialize, Deserialize)]
pub struct Pips {
    armies: Armies,
    tables: Tables,
    /// Phases begun. The umpire can set the clock, but not this.
    turn: u32,
    hour: u32,
    phase: u32,
}

/// The whole game, less other players' instructions and what they are about to declare.
#[derive(Serialize)]
pub struct View {
    game: Pips,
    viewer: Actor,
    has_map: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Give(Gift),
    Share { generals: Vec<EntryId> },
    Declare { formation: EntryId, declared: Declaration },
    Roll { generals: Vec<EntryId> },
    Repeat { generals: Vec<EntryId> },
    Choose { formation: EntryId, outcome: Outcome },
    Finish { generals: Vec<EntryId> },
    Reroll { general: EntryId, troops: EntryId },
    Record { member: EntryId, event: Event },
    Instruct { generals: Vec<EntryId>, change: Amendment },
    ShowTables,
}

impl Pips {
    fn check_right(&self, by: &Actor, action: &Action) -> Result<(), Refusal> {
        match action {
            Action::Give(gift) => self.armies.check_runs(by, self.giver_to(gift.to)?),
            Action::Declare { formation: it, .. }
            | Action::Choose { formation: it, .. }
            | Action::Reroll { general: it, .. } => self.armies.check_runs(by, *it),
            Action::Share { generals }
            | Action::Roll { generals }
            | Action::Repeat { generals }
            | Action::Finish { generals }
            | Action::Instruct { generals, .. } => {
                ensure!(!generals.is_empty(), "Name at least one of your commanders.");
                generals.iter().try_for_each(|&it| self.armies.check_runs(by, it))
            }
            Action::Record { member, .. } => self.check_records(by, *member),
            Action::ShowTables => verbs::may_read_tables(by),
        }
    }
}

impl System for Pips {
    type Action = Action;
    type View = View;

    const ABOUT: About = About {
        id: "pips",
        title: "Command pips",
        pitch: "pips flow down the chain of command and leak with distance",
        credit: "Grymauch’s command pips for General de Brigade, from an idea of Sam Mustafa’s.",
        lesson: &[
            "An hour is four phases, each one turn of your own rules. As it starts, your \
             commander-in-chief rolls a pot of pips and gives them to the commanders under him, up \
             to each one’s limit. Distance takes a toll.",
            "Each phase a commander declares his brigades’ pips and charge reach, then rolls. A \
             brigade rolls 2d6 and a die for each pip, and uses any two to retire, hold, be active \
             or attack. When all have rolled, play the turn on the table and tap Finish.",
            "Pips that a commander-in-chief or corps commander keeps buy morale rerolls. All pips \
             are lost when the hour ends.",
            "The control chart is ours, not the rulebook’s: the game’s creator can enter the real \
             one as the option “chart”. Also ours: one pip a reroll, the rule for fallen \
             commanders, and a detached unit’s −1 out of command range.",
        ],
        options: tables::OPTIONS,
        traits: army::TRAITS,
        sample: config_file!("pips/armies.txt"),
    };

    const VERBS: &'static [Verb<View, Action>] = verbs::VERBS;

    fn new(setup: &Setup) -> Result<Self, Refusal> {
        let (armies, tables) = (Armies::default(), Tables::read(setup)?);
        Ok(Self { armies, tables, turn: 0, hour: 1, phase: 0 })
    }

    fn forces(&self) -> &Arc<Forces> {
        &self.armies.forces
    }

    fn join(&mut self, forces: &Arc<Forces>) {
        self.armies.join(forces);
    }

    fn muster(&mut self, entries: &[EntryId]) -> Result<(), Refusal> {
        self.armies.muster(entries)
    }

    fn is_seat(&self, id: EntryId, _: &Entry) -> bool {
        self.armies.find(id).is_some_and(|it| it.is_general())
    }

    fn start(&mut self, _: &Setup, cx: &mut Context) -> Result<(), Refusal> {
        if self.tables.chart_is_ours() {
            cx.tell("This game uses Galloper’s own control chart, not the rulebook’s.");
        }
        self.begin_phase(cx);
        self.skip_idle_givers(cx);
        Ok(())
    }

    fn apply(&mut self, by: &Actor, action: Action, cx: &mut Context) -> Result<(), Refusal> {
        self.check_right(by, &action)?;
        self.measure_all(cx);
        let (mut asked, turn) = (self.asked(), self.turn);
        match action {
            Action::Give(gift) => self.give(gift, cx)?,
            Action::Share { generals } => {
                generals.into_iter().try_for_each(|it| self.share_out(it, cx))?
            }
            Action::Declare { formation, declared } => self.declare(formation, declared)?,
            Action::Roll { generals } => {
                generals.into_iter().try_for_each(|it| self.roll(it, cx))?
            }
            Action::Repeat { generals } => {
                self.declare_as_before(&generals);
                generals.into_iter().try_for_each(|it| self.roll(it, cx))?
            }
            Action::Choose { formation, outcome } => self.choose(formation, outcome, cx)?,
            Action::Finish { generals } => {
                for general in generals {
                    if self.is_giving(general) {
                        self.finish_giving(general, cx);
                    } else {
                        self.check_duty(general, Duty::Finish)?;
                        self.finish_phase(general, cx);
                    }
                }
            }
            Action::Reroll { general, troops } => self.reroll(general, troops, cx)?,
            Action::Record { member, event } => self.record(member, event, cx)?,
            Action::Instruct { generals, change } => {
                self.instruct(&generals, change, cx);
                asked.retain(|(_, general, _)| !generals.contains(general));
            }
            Action::ShowTables => {
                for line in self.tables.describe() {
                    cx.whisper(by.seats.iter().copied(), line);
                }
            }
        }
        self.settle(asked, turn, by, cx)
    }

    fn view(&self, viewer: &Actor) -> View {
        let mut game = self.clone();
        for it in game.armies.iter_mut().filter(|it| !viewer.sees(it.seat)) {
            (it.instructions, it.declared) = Default::default();
        }
        View { game, viewer: viewer.clone(), has_map: false }
    }

    fn view_with_map(&self, viewer: &Actor, map: &Arc<map::View>) -> View {
        let mut view = View { has_map: true, ..self.view(viewer) };
        view.game.measure(map, viewer);
        view
    }

    fn profile(&self, profile: &mut Profile, _: &Actor, _: &Ground) {
        self.mark(profile);
    }

    fn may_move(&self, _: &Actor, id: EntryId) -> Result<TooFar, Refusal> {
        self.check_move(id).map(|()| TooFar::Warn)
    }

    fn move_counters(
        &mut self,
        _: &Actor,
        moves: Vec<Move>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.make_moves(&moves, cx)
    }

    fn panel(view: &View) -> Panel {
        panel::panel(view)
    }

    fn awaited(&self) -> Vec<Wait> {
        self.duties().into_iter().map(|(it, duty)| Wait::new(it, duty.reason())).collect()
    }

    fn time_out(&mut self, seat: Seat, cx: &mut Context) -> Result<(), Refusal> {
        self.measure_all(cx);
        self.play_default(seat, cx)
    }

    fn turn(&self) -> u32 {
        self.turn
    }

    fn moment(&self) -> String {
        if self.is_on_the_table() { "table" } else { "command" }.to_owned()
    }

    fn may_transfer(&self, id: EntryId, to: EntryId) -> Result<(), Refusal> {
        self.armies.may_command(to, id)
    }

    fn fate(&self, id: EntryId) -> Option<Fate> {
        self.armies.find(id).map(|it| Fate { lost: it.off_table, fallen: it.fallen })
    }

    fn record_loss(
        &mut self,
        _: &Actor,
        id: EntryId,
        loss: Loss,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.record(id, if loss == Loss::Lost { Event::Left } else { Event::Fell }, cx)
    }

    fn guess(&self, id: EntryId) -> Option<&'static str> {
        let level = self.armies[id].level.word();
        (self.armies.forces[id].word("level") != Some(level)).then_some(level)
    }

    fn survival(&self, id: EntryId, entry: &mut Entry) -> Survival {
        self.armies[id].survival(entry)
    }

    fn corrections(&self, list: &mut Corrections<Self>) {
        umpire::corrections(self, list);
    }

    fn resume(&mut self, before: &Self, cx: &mut Context) -> Result<(), Refusal> {
        for id in before.armies.enlisted() {
            // Its distances were measured from somebody else.
            if self.armies[id].superior != before.armies[id].superior {
                (self.armies[id].declared, self.armies[id].toll) = Default::default();
            }
        }
        self.measure_all(cx);
        self.settle(before.asked(), self.turn, cx.actor(), cx)
    }

    fn finish(&mut self, cx: &mut Context) {
        let Self { hour, phase, .. } = self;
        cx.tell(format!("The battle ends in hour {hour}, phase {phase} of {PHASES}."));
    }

    fn check(&self) -> Result<(), String> {
        let holds = |it: &army::Member| it.hour.pips == 0 || (it.is_general() && !it.fallen);
        let solvent = |it| self.promised(it) <= self.armies[it].hour.pips;
        let invariants = [
            ((1..=PHASES).contains(&self.phase), "the phase is outside the hour"),
            (self.armies.iter().all(holds), "somebody holds pips who cannot"),
            (self.armies.generals().all(solvent), "more pips are declared than are held"),
            (!self.duties().is_empty(), "nobody is awaited"),
        ];
        invariants.iter().find(|(holds, _)| !holds).map_or(Ok(()), |&(_, fault)| Err(fault.into()))
    }

    #[cfg(test)]
    fn disguise(&mut self, seats: &Actor, pick: &mut dyn FnMut(usize) -> usize) {
        for &general in &seats.seats {
            self.armies[general].instructions = instructions::Instructions::random(pick);
            for formation in self.unrolled(general).collect::<Vec<_>>() {
                let band = pick(self.tables.distances.bands.len() + 1);
                let (in_reach, out_of_range) = (pick(2) == 1, pick(2) == 1);
                let (pips, declared) = (pick(3) as u32, &mut self.armies[formation].declared);
                *declared = Declaration { pips, band, in_reach, out_of_range, ..*declared };
            }
        }
        self.withdraw_unpayable_pips();
    }
}
