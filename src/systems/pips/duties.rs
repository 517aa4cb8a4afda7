//! Who has what to do. The sides go at their own pace until every formation has its outcome.

use super::{Pips, View};
use crate::engine::words::some_of;
use crate::engine::{Ask, Choice, DialogueStop, EntryId, Refusal, ensure, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Duty {
    Give,
    Roll,
    Choose,
    Finish,
}

impl Duty {
    pub fn reason(self) -> &'static str {
        match self {
            Duty::Give => "to give pips",
            Duty::Roll => "to declare and roll",
            Duty::Choose => "to choose outcomes",
            Duty::Finish => "to finish the phase, once it is played on the table",
        }
    }
}

impl Pips {
    /// The highest in his chain of command who is still giving, himself included.
    fn giver_over(&self, general: EntryId) -> Option<EntryId> {
        self.armies.chain(general).filter(|&it| self.armies[it].hour.giving).last()
    }

    pub(super) fn is_giving(&self, general: EntryId) -> bool {
        self.giver_over(general) == Some(general)
    }

    fn command_duty(&self, general: EntryId) -> Option<Duty> {
        match self.giver_over(general) {
            Some(giver) => (giver == general).then_some(Duty::Give),
            None if self.undecided(general).next().is_some() => Some(Duty::Choose),
            None => self.unrolled(general).next().map(|_| Duty::Roll),
        }
    }

    /// At most one for each general.
    pub(super) fn duties(&self) -> Vec<(EntryId, Duty)> {
        let generals = self.armies.generals();
        let duties: Vec<_> = generals.filter_map(|it| Some((it, self.command_duty(it)?))).collect();
        if !duties.is_empty() {
            return duties;
        }
        let unfinished = self.armies.chiefs().filter(|&it| !self.armies[it].finished);
        unfinished.map(|chief| (chief, Duty::Finish)).collect()
    }

    /// Every formation has its outcome, and the host rules take over.
    pub(super) fn is_on_the_table(&self) -> bool {
        self.armies.generals().all(|it| self.command_duty(it).is_none())
    }

    pub(super) fn check_duty(&self, general: EntryId, duty: Duty) -> Result<(), Refusal> {
        let him = self.armies.get(general)?;
        let (name, now) = (&him.name, self.command_duty(general));
        match (duty, now, self.giver_over(general)) {
            _ if now == Some(duty) => Ok(()),
            (_, Some(now), _) if duty != Duty::Give => {
                refuse!("{name} has {} first.", now.reason())
            }
            (_, _, Some(giver)) => {
                let giver = &self.armies[giver].name;
                refuse!("{name} must wait until {giver} has finished giving pips.")
            }
            (Duty::Give, ..) => {
                refuse!("{name} cannot give now: pips pass down at the start of each hour.")
            }
            (Duty::Roll, ..) => refuse!("{name} has no brigade left to roll this phase."),
            (Duty::Choose, ..) => refuse!("{name} has no dice to choose from."),
            (Duty::Finish, ..) => {
                ensure!(
                    him.superior.is_none(),
                    "A side’s commander-in-chief finishes the phase, not {name}."
                );
                let busy = self.armies.generals().filter(|&it| self.command_duty(it).is_some());
                let busy = some_of(busy.map(|it| &self.armies[it].name), 4);
                ensure!(busy.is_empty(), "Not every brigade has its outcome yet. Wait for {busy}.");
                ensure!(!him.finished, "{name} has already finished this phase.");
                Ok(())
            }
        }
    }
}

impl View {
    /// The viewer's own, of whom there is at least one.
    pub(super) fn generals(&self) -> Result<Vec<EntryId>, Refusal> {
        let generals: Vec<EntryId> =
            self.game.armies.generals().filter(|&it| self.viewer.runs(it)).collect();
        ensure!(!generals.is_empty(), "You have no command in this battle.");
        Ok(generals)
    }

    /// The viewer's generals who have this duty. If none has, the most telling reason.
    pub(super) fn awaited_for(&self, duty: Duty) -> Result<Vec<EntryId>, Refusal> {
        let (game, generals) = (&self.game, self.generals()?);
        let awaited = generals.iter().copied().filter(|&it| game.check_duty(it, duty).is_ok());
        let awaited: Vec<EntryId> = awaited.collect();
        if awaited.is_empty() {
            let busiest = generals.iter().min_by_key(|&&it| game.command_duty(it).is_none());
            busiest.map_or(Ok(()), |&general| game.check_duty(general, duty))?;
        }
        Ok(awaited)
    }

    /// Asks only if there are several.
    pub(super) fn one_or_all(
        &self,
        ask: &mut Ask,
        prompt: &str,
        generals: Vec<EntryId>,
    ) -> Result<Vec<EntryId>, DialogueStop> {
        let wants_all =
            ask.draft.text("commander").is_some_and(|typed| typed.eq_ignore_ascii_case("all"));
        if wants_all && generals.len() == 1 {
            ask.draft.answers.remove("commander");
        }
        let all = (generals.len() > 1).then(|| Choice::new(generals.clone(), "All"));
        let each = generals.iter().map(|&it| Choice::new(vec![it], &self.game.armies[it].name));
        ask.one("commander", prompt, all.into_iter().chain(each))
    }
}
