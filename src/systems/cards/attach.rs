//! Attaching to a unit, and leaving it (rule 16).

use super::field::{Condition, Field, LeaderId, Role, UnitId};
use super::senior::SENIOR;
use super::{Action, Cards, View};
use crate::battle::Context;
use crate::engine::{
    Actor, Arg, Ask, Choice, DialogueStop, Refusal, Spec, Verb, ensure, strong, text,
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
        let choice = match unit {
            Some(unit) => {
                let choice = Choice::new((leader, Some(unit)), &field[unit].name);
                match view.survey() {
                    Some(it) => {
                        choice.note(format!("{name}, {}", it.show(it.gap(leader.0, unit.0))))
                    }
                    None => choice.note(name),
                }
            }
            None => Choice::new((leader, None), format!("Detach {name}")),
        };
        let joins = view.survey().zip(unit).map_or(Ok(()), |(it, unit)| it.may_join(leader, unit));
        choice.unless(field.may_attach(&view.viewer, leader, unit)).unless(joins)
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
        let mut line = strong(&field[id].name);
        if let Some(left) = left {
            line.push(text![
                " leaves ",
                &field[left].name,
                if unit.is_some() { " and" } else { "" }
            ]);
        }
        if let Some(unit) = unit {
            field[unit].far = false;
            line.push(text![" attaches to ", strong(&field[unit].name)]);
        }
        cx.tell(line.and(".").and(ride.unwrap_or_default()));
        if unit.is_none() { self.step_aside(id, cx) } else { Ok(()) }
    }
}
