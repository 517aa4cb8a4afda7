//! The figures that the umpire can correct, which are also how he promotes a leader (rule 23).

use super::Cards;
use super::cost::Kind;
use super::field::{Condition, LeaderId, Role, State, UnitId};
use super::muster::{INITIATIVE, RATING, Rated, SKILL};
use super::record::MOST_UNCONTROLLED;
use crate::deck::{Card, spell};
use crate::engine::{Context, Correctable, Refusal, Scale, ensure, refuse};

const CONDITION: &str = "condition";
const UNCONTROLLED: &str = "uncontrolled actions";
const HELD: &str = "cards held";
const SPARE: &str = "points left over";
const DISCOUNTED: &str = "discount used";
const MOVED: &str = "has attached or detached";
const STATE: &str = "state";

const CONDITIONS: [Condition; 3] = [Condition::Fit, Condition::Wounded, Condition::Lost];
const CONDITION_WORDS: &[&str] = &["fit", "wounded", "lost"];
const STATES: [State; 4] = [State::InOrder, State::Disordered, State::Broken, State::Destroyed];
const STATE_WORDS: &[&str] = &["in good order", "disordered", "broken", "destroyed"];

impl Condition {
    pub fn word(self) -> &'static str {
        CONDITION_WORDS[self as usize]
    }
}

impl State {
    pub fn word(self) -> &'static str {
        STATE_WORDS[self as usize]
    }
}

fn has_had(kind: Kind) -> String {
    format!("has {}", kind.done())
}

impl Cards {
    pub(super) fn list_figures(&self) -> Vec<Correctable> {
        let leaders = self.field.leader_ids().flat_map(|id| self.leader_figures(id));
        leaders.chain(self.field.unit_ids().flat_map(|id| self.unit_figures(id))).collect()
    }

    fn leader_figures(&self, id: LeaderId) -> Vec<Correctable> {
        let leader = &self.field[id];
        let correctable = |name, value: u32, scale| {
            Correctable::new(&leader.name, id.0, name, value.cast_signed(), scale)
        };
        let rated = |Rated { name, min, max, .. }, value| {
            correctable(name, value, Scale::Number { min, max })
        };
        let up_to = |max| Scale::Number { min: 0, max };
        let mut correctables = vec![rated(INITIATIVE, leader.initiative)];
        correctables.extend((leader.role != Role::NonCom).then(|| rated(RATING, leader.rating)));
        correctables.extend([
            rated(SKILL, leader.skill),
            correctable(CONDITION, leader.condition as u32, Scale::Words(CONDITION_WORDS)),
            correctable(UNCONTROLLED, leader.uncontrolled, up_to(MOST_UNCONTROLLED.cast_signed())),
            correctable(HELD, leader.held, up_to(RATING.max + 1)),
        ]);
        if leader.phase.commanded {
            correctables.push(correctable(SPARE, leader.phase.spare.points, up_to(30)));
        }
        if self.field.tracks_units() {
            correctables.push(correctable(
                DISCOUNTED,
                leader.phase.discounted.into(),
                Scale::YES_NO,
            ));
            correctables.push(correctable(MOVED, leader.phase.moved.into(), Scale::YES_NO));
        }
        correctables
    }

    fn unit_figures(&self, id: UnitId) -> Vec<Correctable> {
        let unit = &self.field[id];
        let state =
            Correctable::new(&unit.name, id.0, STATE, unit.state as i32, Scale::Words(STATE_WORDS));
        let commands = Kind::ALL.map(|kind| {
            let had = unit.phase.commands.contains(&kind);
            Correctable::new(&unit.name, id.0, has_had(kind), had.into(), Scale::YES_NO)
        });
        [state].into_iter().chain(commands).collect()
    }

    pub(super) fn set_figure(
        &mut self,
        correctable: &Correctable,
        value: i32,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let value = value.unsigned_abs();
        let kind = Kind::ALL.into_iter().find(|&kind| has_had(kind) == correctable.name);
        if kind.is_some() || correctable.name == STATE {
            self.set_for_unit(UnitId(correctable.index), kind, value)?;
        } else {
            self.set_for_leader(LeaderId(correctable.index), &correctable.name, value, cx)?;
        }
        self.field.settle_attachments();
        Ok(())
    }

    fn set_for_unit(&mut self, id: UnitId, kind: Option<Kind>, value: u32) -> Result<(), Refusal> {
        self.field.unit(id)?;
        let unit = &mut self.field[id];
        match kind {
            Some(kind) if value == 0 => drop(unit.phase.commands.remove(&kind)),
            Some(kind) => drop(unit.phase.commands.insert(kind)),
            None => unit.state = STATES.get(value as usize).copied().unwrap_or(unit.state),
        }
        Ok(())
    }

    fn set_for_leader(
        &mut self,
        id: LeaderId,
        name: &str,
        value: u32,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.field.leader(id)?;
        let leader = &mut self.field[id];
        match name {
            _ if name == INITIATIVE.name => leader.initiative = value,
            _ if name == RATING.name => leader.rating = value,
            _ if name == SKILL.name => leader.skill = value,
            CONDITION => {
                leader.condition =
                    CONDITIONS.get(value as usize).copied().unwrap_or(leader.condition);
            }
            UNCONTROLLED => leader.uncontrolled = value,
            SPARE => leader.phase.spare.points = value,
            MOVED => leader.phase.moved = value != 0,
            DISCOUNTED => {
                leader.phase.discounted = value != 0;
                if let Some(unit) = leader.attached {
                    self.field[unit].phase.discounted = value != 0;
                }
            }
            HELD => self.resize_hand(id, value, cx)?,
            _ => refuse!("{} has nothing called “{name}”.", leader.name),
        }
        Ok(())
    }

    /// Draws up to the size, or discards his lowest down to it. The umpire sees neither.
    fn resize_hand(&mut self, id: LeaderId, size: u32, cx: &mut Context) -> Result<(), Refusal> {
        let surplus = self.field[id].held.saturating_sub(size) as usize;
        let lowest: Vec<Card> = self.hand(id).iter().copied().take(surplus).collect();
        cx.consult_secret();
        self.discard(id, &lowest, cx)?;
        let drawn = self.draw(id, size.saturating_sub(self.field[id].held), cx);
        let leader = &self.field[id];
        ensure!(leader.held == size, "The deck has cards for a hand of {} at most.", leader.held);
        if !drawn.is_empty() {
            cx.whisper([leader.seat], format!("{} draws {}.", leader.name, spell(&drawn)));
        }
        Ok(())
    }
}
