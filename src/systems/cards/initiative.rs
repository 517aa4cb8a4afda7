//! The initiative check and the draw (rules 4 to 8).

use serde::{Deserialize, Serialize};

use super::field::{Condition, Field, Leader, LeaderId, Stage};
use super::{Action, Cards, View};
use crate::battle::Context;
use crate::deck::{Card, spell};
use crate::engine::{
    Actor, Arg, Ask, DialogueStop, Refusal, Spec, Verb, Weight, ensure, strong, text,
};

pub const VERB: Verb<View, Action> =
    Spec::new("check", "Check initiative", "Check initiative and draw cards")
        .args(&[Arg::choice("leader", "Only this leader, not all of yours")])
        .weight(Weight::Main)
        .asks(dialogue);

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Die {
    D20,
    Card,
}

fn dialogue(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let leaders = view.all_leaders(ask, |id| view.field.may_check(&view.viewer, id))?;
    Ok(Action::Check { leaders })
}

/// What a card counts for when it is turned as the die.
pub fn face_of(card: Card) -> u32 {
    let Card::Suited(suit, rank) = card else { return 1 };
    let number = if rank.is_court() { 5 } else { rank.number().into() };
    if suit.is_red() { number + 10 } else { number }
}

impl Leader {
    /// Rule 5, each with its cause.
    fn modifiers(&self) -> impl Iterator<Item = (u32, &'static str)> {
        let hurt = if self.condition == Condition::Fit { 0 } else { 5 };
        let all = [(hurt, self.condition.word()), (self.uncontrolled, "uncontrolled")];
        all.into_iter().filter(|(amount, _)| *amount > 0)
    }

    pub fn modifier(&self) -> u32 {
        self.modifiers().map(|(amount, _)| amount).sum()
    }

    /// How many cards this face lets him draw, and how many he may then hold.
    pub fn allowance(&self, face: u32) -> (u32, u32) {
        if face == 1 {
            return (self.rating + 1, self.hand_limit() + 1);
        }
        let over = (face + self.modifier()).saturating_sub(self.initiative);
        (self.rating.saturating_sub(over.div_ceil(3)), self.hand_limit())
    }

    /// `14 + 2 uncontrolled = 16 against 13`.
    fn sum(&self, face: u32) -> String {
        let terms = String::from_iter(self.modifiers().map(|(it, why)| format!(" + {it} {why}")));
        match (face, self.modifier()) {
            (1, _) => "a natural 1".to_owned(),
            (_, 0) => format!("{face} against {}", self.initiative),
            (_, more) => format!("{face}{terms} = {} against {}", face + more, self.initiative),
        }
    }
}

impl Field {
    fn may_check(&self, by: &Actor, id: LeaderId) -> Result<(), Refusal> {
        let leader = self.on_duty(by, id)?;
        ensure!(
            leader.phase.stage == Stage::ToCheck,
            "{} has checked this turn. Give commands, or finish.",
            leader.name
        );
        Ok(())
    }

    pub fn yet_to_check(&self) -> impl Iterator<Item = LeaderId> {
        self.active_leaders().filter(|&id| self[id].phase.stage == Stage::ToCheck)
    }
}

impl Cards {
    pub(super) fn check_initiative(
        &mut self,
        by: &Actor,
        leaders: &[LeaderId],
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        ensure!(!leaders.is_empty(), "Name a leader to check for.");
        for &id in leaders {
            self.field.may_check(by, id)?;
            self.check_and_draw(id, cx);
        }
        self.pass_as_instructed(cx)?;
        self.call_chief(by, cx);
        Ok(())
    }

    pub(super) fn check_and_draw(&mut self, id: LeaderId, cx: &mut Context) {
        if let Die::D20 = self.die {
            self.draw_for(id, cx.roll(20), "rolls", cx);
        } else if let Some(card) = self.top_card(id, cx) {
            self.play(id, &[card], cx);
            self.draw_for(id, face_of(card), &format!("turns {card} for"), cx);
        } else {
            cx.tell(text![strong(&self.field[id].name), " finds no card left to turn or draw."]);
        }
        self.field[id].uncontrolled = 0;
        self.field[id].phase.stage = Stage::Checked;
    }

    fn draw_for(&mut self, id: LeaderId, face: u32, how: &str, cx: &mut Context) {
        let (allowed, limit) = self.field[id].allowance(face);
        let room = limit.saturating_sub(self.field[id].held);
        let drawn = self.draw(id, allowed.min(room), cx);
        let leader = &self.field[id];
        let short = match drawn.len() as u32 {
            count if count == allowed => String::new(),
            count if count == room => format!("may draw {allowed}, "),
            _ => format!("may draw {allowed}, but the cards give out: "),
        };
        let result = format!("{short}draws {}, holds {}", drawn.len(), leader.held);
        cx.tell(text![strong(&leader.name), format!(" {how} {}: {result}.", leader.sum(face))]);
        if !drawn.is_empty() {
            cx.whisper([leader.seat], format!("{} draws {}.", leader.name, spell(&drawn)));
        }
    }
}
