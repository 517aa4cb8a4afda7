//! Attaching to a unit, and leaving it (rule 16).

use super::field::{Condition, Field, LeaderId, Role, UnitId};
use super::senior::SENIOR;
use super::{Action, Cards, View};
use crate::battle::Context;
use crate::engine::{
    Actor, Arg, Ask, Choice, DialogueStop, Refusal, Spec, Text, Verb, ensure, strong, text,
};

pub const VERB: Verb<View, Action> =
    Spec::new("attach", "Attach or detach", "Attach a leader to a unit, or detach him")
        .args(&[
            Arg::choice("unit", "The unit that its leader joins, or “Detach” and his name"),
            SENIOR,
        ])
        .asks(dialogue);

fn dialogue(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let field = &view.field;
    view.seated()?;
    field.with_units()?;
    let senior = view.ask_senior(ask)?;
    let joins = field.unit_ids().map(|unit| (senior.unwrap_or(field[unit].leader()), Some(unit)));
    let leaves = field.leader_ids().filter(|&id| senior.is_none_or(|senior| senior == id));
    let mut moves: Vec<_> = joins.chain(leaves.map(|id| (id, None))).collect();
    moves.sort_by_key(|&(leader, _)| (view.remoteness(leader), leader));
    let choices = moves.into_iter().map(|(leader, unit)| {
        let name = &field[leader].name;
        let label = unit.map_or_else(|| format!("Detach {name}"), |it| field[it].name.clone());
        let allowed = field.may_attach(&view.viewer, leader, unit);
        let choice = Choice::new((leader, unit), label).unless(allowed);
        match (unit, view.survey()) {
            (None, _) => choice,
            (Some(_), None) => choice.note(name),
            (Some(unit), Some(survey)) => choice
                .note(format!("{name}, {}", survey.show(survey.gap(leader.0, unit.0))))
                .unless(survey.may_join(leader, unit)),
        }
    });
    ask.note(
        "Free, once a turn. An attached leader takes 1 CP off one command a turn, and can \
         command a group.",
    );
    let (leader, unit) = ask.choose("unit", "Which unit does its leader join?", choices)?;
    if let Some((survey, unit)) = view.survey().zip(unit) {
        let (gap, most) = (survey.gap(leader.0, unit.0), survey.leaders_move(leader));
        if gap > most {
            let (name, gap, most) = (&field[leader].name, survey.show(gap), survey.show(most));
            ask.warn(format!("That is {gap} away, and {name} moves {most}."), "Go anyway")?;
        }
    }
    Ok(Action::Attach { leader, unit })
}

impl Field {
    fn may_attach(&self, by: &Actor, id: LeaderId, unit: Option<UnitId>) -> Result<(), Refusal> {
        let leader = self.ready(by, id)?;
        let name = &leader.name;
        ensure!(leader.role != Role::NonCom, "{name} is a non-com, and stays with his unit.");
        ensure!(
            leader.condition != Condition::Lost,
            "{name} is lost, and his staff cannot attach."
        );
        ensure!(!leader.phase.moved, "{name} may attach or detach once a turn, and has done so.");
        match unit {
            None => ensure!(leader.attached.is_some(), "{name} is not attached."),
            Some(unit) => {
                let joined = &self.own_unit(id, unit)?.name;
                ensure!(leader.attached != Some(unit), "{name} is already with {joined}.");
            }
        }
        Ok(())
    }
}

impl Cards {
    pub(super) fn attach(
        &mut self,
        by: &Actor,
        id: LeaderId,
        unit: Option<UnitId>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.field.may_attach(by, id, unit)?;
        let ride = unit.map(|unit| self.ride_to(id, unit, cx)).transpose()?.flatten();
        let field = &mut self.field;
        let left = std::mem::replace(&mut field[id].attached, unit);
        field[id].phase.moved = true;
        let leaves = left.map(|left| text![" leaves ", &field[left].name]);
        let joins = unit.map(|unit| text![" attaches to ", strong(&field[unit].name)]);
        let deeds = Text::join(leaves.into_iter().chain(joins), " and");
        cx.tell(text![strong(&field[id].name), deeds, ".", ride.unwrap_or_default()]);
        let Some(unit) = unit else { return self.step_aside(id, cx) };
        field[unit].far = false;
        Ok(())
    }
}
