//! The chief passes cards to his leaders (rule 9).

use super::field::{Field, LeaderId, Role, Stage, State};
use super::instruct::Passing;
use super::{Action, Cards, View, hands};
use crate::battle::Context;
use crate::deck::Card;
use crate::engine::words::{count, some_of};
use crate::engine::{
    Actor, Arg, Ask, Choice, DialogueStop, Refusal, Spec, Verb, ensure, refuse, strong, text,
};

pub const VERB: Verb<View, Action> =
    Spec::new("pass-card", "Pass a card", "As chief, pass a card face down to one of your leaders")
        .args(&[Arg::choice("to", "The leader who gets it"), Arg::choice("card", "The card")])
        .asks(dialogue);

fn dialogue(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let field = &view.field;
    view.seated()?;
    let chief = field.chief_run_by(&view.viewer)?;
    let leaders = field.active_leaders().filter(|&id| id != chief).map(|id| {
        let held = count(field[id].held, "card");
        Choice::new(id, &field[id].name).note(held).unless(field.may_receive(id))
    });
    let to = ask.one("to", format!("{} passes a card to whom?", field[chief].name), leaders)?;
    let prompt = format!("Which card does {} pass to {}?", field[chief].name, field[to].name);
    let card = ask.choose("card", prompt, hands::choices(view.hand(chief)))?;
    Ok(Action::PassCard { to, card })
}

impl Field {
    /// The active side's chief, if he has a card and the time has come to pass it.
    fn passing_chief(&self) -> Result<LeaderId, Refusal> {
        let Some(chief) = self.active_leaders().find(|&id| self[id].role == Role::Chief) else {
            refuse!("Only a chief passes cards, and this side has none.");
        };
        let late: Vec<&str> = self.yet_to_check().map(|id| self[id].name.as_str()).collect();
        ensure!(
            late.is_empty(),
            "Cards are passed once the whole side has checked. That leaves {}.",
            some_of(late, 5)
        );
        ensure!(self[chief].held > 0, "{} has no card to pass.", self[chief].name);
        Ok(chief)
    }

    fn chief_run_by(&self, by: &Actor) -> Result<LeaderId, Refusal> {
        ensure!(
            self.active_leaders().any(|id| by.runs(self[id].seat)),
            "It is the {}. A chief passes cards in his own side’s phase.",
            self.phase_name()
        );
        let chief = self.passing_chief()?;
        ensure!(by.runs(self[chief].seat), "Only the chief, {}, passes cards.", self[chief].name);
        Ok(chief)
    }

    fn may_receive(&self, id: LeaderId) -> Result<(), Refusal> {
        let leader = self.leaders.get(id.0)?;
        let name = &leader.name;
        ensure!(
            leader.side == self.active && leader.role != Role::Chief,
            "A chief passes cards to the other leaders of his side, not to {name}."
        );
        ensure!(!leader.phase.was_passed_a_card, "{name} has had his one card this turn.");
        let is_his = |unit| self.may_lead(id, unit);
        let mut left = self.unit_ids().filter(|&unit| self[unit].state != State::Destroyed);
        ensure!(!self.tracks_units || left.any(is_his), "{name} has no unit to command.");
        ensure!(
            leader.held < leader.hand_limit(),
            "{name} is at his limit of {}.",
            count(leader.hand_limit(), "card")
        );
        Ok(())
    }

    /// The chief, if there is a pass that he could make now.
    pub fn chief_with_a_pass(&self) -> Option<LeaderId> {
        let wanted = self.active_leaders().any(|id| self.may_receive(id).is_ok());
        self.passing_chief().ok().filter(|_| wanted)
    }
}

impl Cards {
    pub(super) fn pass_card(
        &mut self,
        by: &Actor,
        to: LeaderId,
        card: Card,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let chief = self.field.chief_run_by(by)?;
        self.field.may_receive(to)?;
        self.hand_over(chief, to, card, cx)
    }

    /// Call it after any check: it acts on the side's last.
    pub(super) fn pass_as_instructed(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        let Ok(chief) = self.field.passing_chief() else { return Ok(()) };
        cx.consult_secret();
        for to in self.field.leader_ids() {
            let card = match self.secrets[chief.0].instructions.passing {
                Passing::None => None,
                Passing::Lowest => self.hand(chief).first(),
                Passing::Highest => self.hand(chief).last(),
            };
            if let (Some(&card), Ok(())) = (card, self.field.may_receive(to)) {
                self.hand_over(chief, to, card, cx)?;
            }
        }
        Ok(())
    }

    /// A chief who checked before his team-mates would otherwise have to keep looking.
    pub(super) fn call_chief(&self, by: &Actor, cx: &mut Context) {
        let chief = self.field.chief_with_a_pass().map(|chief| &self.field[chief]);
        if let Some(chief) = chief
            && !by.runs(chief.seat)
            && chief.phase.stage != Stage::Finished
        {
            let news = format!("The whole side has checked: {} may pass cards.", chief.name);
            cx.ring(chief.seat, news);
        }
    }

    fn hand_over(
        &mut self,
        chief: LeaderId,
        to: LeaderId,
        card: Card,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.take(chief, &[card])?;
        self.receive(to, &[card]);
        self.field[to].phase.was_passed_a_card = true;
        let (chief, to) = (&self.field[chief], &self.field[to]);
        let holds = format!(", who now holds {}.", to.held);
        cx.tell(text![strong(&chief.name), " passes a card to ", strong(&to.name), holds]);
        cx.whisper([chief.seat, to.seat], format!("{} gets {card}.", to.name));
        Ok(())
    }
}
