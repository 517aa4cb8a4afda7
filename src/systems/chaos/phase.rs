//! The command phase: who has the move, and how it passes on (rule 5).
//!
//! A player has the move for all of their commanders who come next in the chain, and need not
//! finish them one by one. A commander's superiors finish when he acts.

use super::army::{CommanderId, ThisTurn};
use super::field::{Field, Interruption};
use super::marching::Aim;
use super::suits::Deed;
use super::view::{Hands, View};
use super::{Action, Chaos};
use crate::battle::{Context, System};
use crate::engine::words::some_of;
use crate::engine::{Actor, Ask, DialogueStop, Refusal, Seat, Side, ensure, strong};

impl Field {
    /// The commanders for whom this actor has the move. It refuses if there is none.
    pub fn on_the_move(&self, by: &Actor) -> Result<Vec<CommanderId>, Refusal> {
        let own: Vec<_> = self.to_come().take_while(|&id| by.runs(self[id].seat)).collect();
        if own.is_empty() || self.interruption.is_some() { Err(self.waiting()) } else { Ok(own) }
    }

    /// Whether he may lay or turn a card now.
    pub fn may_act(
        &self,
        id: CommanderId,
        moving: &[CommanderId],
        hands: &impl Hands,
    ) -> Result<(), Refusal> {
        let (name, this_turn) = (&self[id].name, &self[id].this_turn);
        ensure!(self.has_troops(id), "{name} has no troops left.");
        ensure!(!this_turn.finished, "{name} has finished for this turn.");
        ensure!(moving.contains(&id), "{name} does not have the move yet.");
        ensure!(!this_turn.exchanged, "{name} exchanged cards, so he gives no orders this turn.");
        self.unfinished_superiors(id).try_for_each(|above| self.at_liberty(above, hands))
    }

    pub fn unfinished_superiors(&self, id: CommanderId) -> impl Iterator<Item = CommanderId> {
        self.chain(id).skip(1).filter(|&above| !self[above].this_turn.finished)
    }

    /// He has laid or turned a card.
    pub fn take_the_move(&mut self, id: CommanderId) {
        for above in self.unfinished_superiors(id).collect::<Vec<_>>() {
            self[above].this_turn.finished = true;
        }
        self[id].this_turn.ordered = true;
    }

    /// Those whom `finish` ends. It leaves out whoever a standing instruction is about to play,
    /// and those under him, who may yet be given an order.
    fn finishing(&self, by: &Actor, hands: &impl Hands) -> Result<Vec<CommanderId>, Refusal> {
        let instructed = |id: CommanderId| {
            let ThisTurn { in_person, finished, .. } = self[id].this_turn;
            let obeys = hands.hand(id).standing.obey && self.bound_to(id, hands).is_some();
            !in_person && !finished && obeys
        };
        let mut finishing = self.on_the_move(by)?;
        finishing.retain(|&id| !self.chain(id).any(instructed));
        finishing.iter().try_for_each(|&id| self.at_liberty(id, hands))?;
        Ok(finishing)
    }

    fn starting_side(&self) -> Side {
        Side(usize::from(self.turn.is_multiple_of(2)))
    }
}

pub fn finish(view: &View, _: &mut Ask) -> Result<Action, DialogueStop> {
    view.field.finishing(&view.viewer, view)?;
    Ok(Action::Finish)
}

impl Chaos {
    pub(super) fn finish_move(&mut self, by: &Actor, cx: &mut Context) -> Result<(), Refusal> {
        let finishing = self.field.finishing(by, self)?;
        self.retire(&finishing, cx);
        Ok(())
    }

    fn retire(&mut self, commanders: &[CommanderId], cx: &mut Context) {
        for &id in commanders {
            self.field[id].this_turn.finished = true;
        }
        let names = some_of(commanders.iter().map(|&id| &self.field[id].name), 4);
        cx.tell(format!("{names} {}.", if commanders.len() == 1 { "finishes" } else { "finish" }));
    }

    /// Plays on until somebody must be asked. An army commander always is, so this ends.
    pub(super) fn play_on(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        while self.field.interruption.is_none() {
            let Some(id) = self.field.to_come().next() else {
                if !self.field.ids().any(|id| self.field.has_troops(id)) {
                    break;
                }
                self.next_phase(cx)?;
                continue;
            };
            if !self.field[id].this_turn.in_person && !self.field[id].leads_the_army() {
                cx.consult_secret();
                if self.hand(id).standing.obey {
                    if !self.obey_by_default(id, cx)? {
                        self.retire(&[id], cx);
                    }
                    continue;
                }
            }
            self.field[id].this_turn.in_person = true;
            break;
        }
        Ok(())
    }

    fn next_phase(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        if self.field.side == self.field.starting_side() {
            self.field.side = Side(1 - self.field.side.0);
        } else {
            self.march(cx)?;
            let field = &mut self.field;
            field.turn += 1;
            cx.open_turn(field.turn);
            field.side = field.starting_side();
            field.interruptions = 0;
            field.trumped.clear();
            field.commanders.iter_mut().for_each(|him| him.this_turn = ThisTurn::default());
            self.bring_on_reserves(cx);
            cx.tell(match self.field.options.refill_when_empty {
                true => "Empty hands are refilled.",
                false => "Hands are topped up.",
            });
            self.refill(cx);
        }
        cx.tell(strong(self.field.status()));
        Ok(())
    }

    /// Answers for all of the late player's commanders, as far as this phase waits on them, so
    /// that one absence costs one deadline.
    pub(super) fn play_defaults(&mut self, seat: Seat, cx: &mut Context) -> Result<(), Refusal> {
        let player = cx.player_of(seat);
        let seats = self.field.commanders.iter().map(|commander| commander.seat);
        let late = Actor::seated(
            seats.filter(|&his| his == seat || (player.is_some() && cx.player_of(his) == player)),
        );
        let phase = (self.field.turn, self.field.side);
        while let Some(id) = self.field.awaited()
            && late.runs(self.field[id].seat)
            && (self.field.turn, self.field.side) == phase
        {
            match &self.field.interruption {
                Some(Interruption::Order(order)) => {
                    let card = self.field.lowest_forced(order, self.hand(id));
                    self.answer(&late, card, cx)?;
                }
                Some(Interruption::Desperation(turned)) => {
                    let mildest = self.field.desperate_deeds(*turned).first().copied();
                    self.choose(&late, mildest.unwrap_or(Deed::Halt), Aim::default(), cx)?;
                }
                None => {
                    let moving = self.field.on_the_move(&late)?;
                    match moving.into_iter().find(|&id| self.field.at_liberty(id, self).is_err()) {
                        Some(bound) => drop(self.obey_by_default(bound, cx)?),
                        None => self.finish_move(&late, cx)?,
                    }
                }
            }
            self.play_on(cx)?;
        }
        Ok(())
    }
}
