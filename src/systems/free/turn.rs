//! The sequence of play: side after side, or all at once.

use super::{Action, Free, View};
use crate::battle::map::make_together;
use crate::battle::{Context, System};
use crate::engine::{Actor, Ask, DialogueStop, Refusal, Seat, Side, ensure, strong};

impl View {
    fn may_finish(&self) -> Result<(), Refusal> {
        self.seated()?;
        ensure!(self.is_awaited || self.is_my_turn, "It is not your side’s turn.");
        ensure!(self.is_awaited, "You have finished. The turn goes on when everyone has.");
        Ok(())
    }
}

pub fn finish(view: &View, _: &mut Ask) -> Result<Action, DialogueStop> {
    view.may_finish()?;
    Ok(Action::Finish)
}

impl Free {
    /// `Turn 2 · Union to move`.
    pub(super) fn status(&self) -> String {
        match self.active.and_then(|side| self.forces.sides.get(side.0)) {
            Some(side) => format!("Turn {} · {side} to move", self.turn),
            None => format!("Turn {} · all move together", self.turn),
        }
    }

    pub(super) fn seats_on_the_field(&self) -> impl Iterator<Item = Seat> {
        self.forces.all().filter(|id| self.seats.contains(id))
    }

    pub(super) fn finish_for(&mut self, by: &Actor, cx: &mut Context) -> Result<(), Refusal> {
        self.view(by).may_finish()?;
        let done = Vec::from_iter(self.awaited.extract_if(.., |&seat| by.runs(seat)));
        // An action must be public for its player to be able to undo it.
        if !self.together && !self.awaited.is_empty() {
            cx.tell(format!("Finished: {}.", self.forces.names(done)));
        }
        self.move_on(cx)
    }

    /// If nobody is awaited, passes to the next side that is on the field, or to the next turn.
    pub(super) fn move_on(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        let is_open = !self.awaited.is_empty() || cx.awaits_umpire();
        if is_open || self.seats_on_the_field().next().is_none() {
            return Ok(());
        }
        let moves = self.sealed.take();
        if self.together && cx.before_umpire(|cx| make_together(self, &moves, cx).map(drop))? {
            return Ok(());
        }
        self.pass_on(cx)
    }

    pub(super) fn pass_on(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        self.active = self.active.and_then(|side| self.first_side_from(Side(side.0 + 1)));
        if self.active.is_none() {
            self.open_notes(cx);
            self.turn += 1;
            cx.open_turn(self.turn);
            self.bring_on_reserves(cx);
            self.active = self.first_side_from(Side(0)).filter(|_| !self.together);
        }
        let is_active = |&seat: &Seat| self.active.is_none_or(|it| it == self.forces[seat].side);
        self.awaited = self.seats_on_the_field().filter(is_active).collect();
        cx.tell(strong(self.status()));
        Ok(())
    }

    fn first_side_from(&self, first: Side) -> Option<Side> {
        self.seats_on_the_field().map(|seat| self.forces[seat].side).find(|&side| side >= first)
    }
}
