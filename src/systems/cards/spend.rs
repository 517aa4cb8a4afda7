//! A command in a game of leaders only, whose cost the player states.

use serde::{Deserialize, Serialize};

use super::field::{Field, LeaderId};
use super::payment::CARDS;
use super::{Action, Cards, View};
use crate::battle::Context;
use crate::deck::Card;
use crate::engine::{
    Actor, Arg, Ask, Choice, DialogueStop, Refusal, Spec, Verb, Weight, ensure, strong, text,
};

pub const VERB: Verb<View, Action> =
    Spec::new("spend", "Command", "With leaders only: pay for a command whose cost you state")
        .args(&[
            Arg::choice("leader", "The leader who pays"),
            Arg::number("cost", "What the command costs, in CP"),
            CARDS,
            Arg::choice("for", "With points left over: the same unit as before, or another"),
        ])
        .weight(Weight::Inline)
        .asks(dialogue);

const DEAREST: u32 = 9;

#[derive(Serialize, Deserialize)]
pub struct Order {
    leader: LeaderId,
    /// So the points left over count.
    same_unit: bool,
    cost: u32,
    cards: Vec<Card>,
}

fn dialogue(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let field = &view.field;
    field.without_units()?;
    let leaders = view.leader_choices(|id| field.ready(&view.viewer, id))?;
    let leader = ask.one("leader", "Who gives a command?", leaders)?;
    let (name, left) = (&field[leader].name, field[leader].phase.spare.points);
    let units = [
        Choice::new(true, "Same unit").note(format!("uses the {left} CP")),
        Choice::new(false, "Another unit").note(format!("loses the {left} CP")),
    ];
    let prompt = format!("{name} has {left} CP left over. Which unit is this command for?");
    let same_unit = left > 0 && ask.choose("for", prompt, units)?;
    let spare = if same_unit { left } else { 0 };

    let costs =
        (0..=DEAREST).map(|cost| Choice::new(cost, cost).unless(view.affords(leader, spare, cost)));
    let prompt = format!(
        "What does {name}’s command cost? 1 CP, plus 1 each if out of command, near the enemy or \
         disordered. Once a turn, less 1 if he is attached."
    );
    let cost = ask.choose("cost", prompt, costs)?;
    ask.note(format!("The command costs {cost} CP."));
    let cards = view.ask_payment(ask, leader, spare, cost)?;
    Ok(Action::Spend(Order { leader, same_unit, cost, cards }))
}

impl Field {
    fn without_units(&self) -> Result<(), Refusal> {
        ensure!(!self.tracks_units, "This game tracks units. Name one with /cards command.");
        Ok(())
    }
}

impl Cards {
    pub(super) fn spend(
        &mut self,
        by: &Actor,
        Order { leader, same_unit, cost, cards }: Order,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let name = strong(&self.field.ready(by, leader)?.name);
        self.field.without_units()?;
        let whom = if same_unit { "the same unit another" } else { "a" };
        cx.tell(text![name, format!(" gives {whom} command: {cost} CP.")]);
        if !same_unit {
            self.field.forfeit_spare(leader, cx);
        }
        self.pay(leader, &[], cost, &cards, cx)
    }
}
