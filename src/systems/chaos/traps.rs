//! A Joker, or an ally's King, set in secret on an enemy commander (rule 15).

use serde::{Deserialize, Serialize};

use super::army::{CommanderId, Receiver};
use super::field::Field;
use super::hands::Hand;
use super::suits::is_king;
use super::trumps::{Order, Story, Trump};
use super::view::{Hands, View};
use super::{Action, Chaos};
use crate::battle::Context;
use crate::deck::Card;
use crate::engine::{Actor, Ask, Choice, DialogueStop, Refusal, ensure, strong, text};

/// Its card stays in the hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trap {
    pub card: Card,
    pub on: CommanderId,
}

impl Hand {
    pub fn traps_with(&self, card: Card) -> impl Iterator<Item = &Trap> {
        self.traps.iter().filter(move |trap| trap.card == card)
    }
}

impl Field {
    pub fn may_set(&self, id: CommanderId, card: Card) -> Result<(), Refusal> {
        ensure!(self.options.enemy_joker, "Cards are not played on the enemy in this game.");
        let fit = card == Card::Joker || (is_king(card) && self[id].allied);
        ensure!(fit, "Only a Joker, or an allied commander’s King, can be set on the enemy.");
        ensure!(self.enemies(id).next().is_some(), "The enemy has no troops left.");
        Ok(())
    }

    pub fn enemies(&self, id: CommanderId) -> impl Iterator<Item = CommanderId> {
        self.ids().filter(move |&other| self[other].side != self[id].side && self.has_troops(other))
    }
}

pub fn trap(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let field = &view.field;
    let holders = view.mine()?.into_iter().map(|id| {
        let able = view.hand(id).cards.iter().any(|&card| field.may_set(id, card).is_ok());
        let lacking = || Refusal(format!("{} holds no Joker to set.", field[id].name));
        let open = view.commander(id).unless(field.may_set(id, Card::Joker));
        open.unless(able.then_some(()).ok_or_else(lacking))
    });
    let commander = ask.one("commander", "Whose card?", holders)?;
    let hand = view.hand(commander);
    let cards = hand.distinct().into_iter();
    let cards = cards.map(|card| Choice::new(card, card).unless(field.may_set(commander, card)));
    let card = ask.one("card", "Which card?", cards)?;
    let set = |on| hand.traps.contains(&Trap { card, on });
    let enemies = field.enemies(commander);
    let enemies = enemies.map(|id| Choice::new(Some(id), &field[id].name).marked(set(id)));
    let lift =
        hand.traps_with(card).next().map(|_| Choice::new(None, "Nobody").note("take it back"));
    ask.note(format!("{card} will trump his next order. Until then nobody is told."));
    let on = ask.choose("enemy", "On which enemy commander?", enemies.chain(lift))?;
    Ok(Action::Trap { commander, card, on })
}

impl Chaos {
    /// If every card like it is already set, the oldest is moved.
    pub(super) fn set_trap(
        &mut self,
        by: &Actor,
        (id, card): (CommanderId, Card),
        on: Option<CommanderId>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let field = &self.field;
        field.vouch(by, id)?;
        field.may_set(id, card)?;
        let (name, hand) = (&field[id].name, &mut self.hands[id.0]);
        ensure!(hand.cards.contains(&card), "{name} does not hold {card}.");
        let Some(on) = on else {
            hand.traps.retain(|trap| trap.card != card);
            cx.whisper([field[id].seat], format!("{name} takes back his {card}."));
            return Ok(());
        };
        ensure!(field.enemies(id).any(|enemy| enemy == on), "Name an enemy who has troops.");
        if hand.traps_with(card).count() == hand.copies(card) {
            let oldest = hand.traps.iter().position(|trap| trap.card == card);
            oldest.map(|place| hand.traps.remove(place));
        }
        hand.traps.push(Trap { card, on });
        cx.whisper([field[id].seat], format!("{name} sets his {card} on {}.", field[on].name));
        Ok(())
    }

    /// Plays the first trap that lies in wait for this order, if any does.
    pub(super) fn spring_trap(&mut self, order: &mut Order) -> Result<Story, Refusal> {
        let field = &self.field;
        let household = matches!(order.to, Receiver::Unit(unit) if field.is_household(unit));
        let bites = |trap: &Trap| trap.on == order.by && (trap.card == Card::Joker || !household);
        let found = field
            .enemies(order.by)
            .filter(|&id| !field[id].this_turn.exchanged)
            .find_map(|id| Some((id, self.hand(id).traps.iter().position(bites)?)));
        let Some((by, place)) = found else { return Ok(Story::new()) };
        let Trap { card, .. } = self.hands[by.0].traps.remove(place);
        let sprung = format!("{} had set his {card} on {}: ", field[by].name, field[order.by].name);
        self.trump(order, Trump { by, card })?;
        Ok(vec![text![sprung, strong("Command Trump"), "."]])
    }
}
