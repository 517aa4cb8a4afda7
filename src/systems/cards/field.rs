//! The leaders and units as everyone can see them, and who may act for them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::cost::Kind;
use super::payment::Spare;
use crate::engine::{Actor, EntryId, Refusal, Side, ensure, indexed, refuse};
use crate::forces::{Member, Members};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LeaderId(pub EntryId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct UnitId(pub EntryId);

/// Holds no secret, so a dialogue and the action that it builds can ask it the same questions.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Field {
    pub turn: u32,
    pub active: Side,
    /// False in a game of leaders only, which has no units.
    pub tracks_units: bool,
    pub leaders: Members<LeaderState>,
    pub units: Members<UnitState>,
}

pub type Leader = Member<LeaderState>;
pub type Unit = Member<UnitState>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LeaderState {
    pub role: Role,
    pub initiative: u32,
    pub rating: u32,
    pub skill: u32,
    pub condition: Condition,
    /// Uncontrolled actions since his last check.
    pub uncontrolled: u32,
    pub attached: Option<UnitId>,
    /// The last chain that he listed.
    pub chain: Vec<UnitId>,
    /// How many cards he holds.
    pub held: u32,
    pub phase: LeaderPhase,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Chief,
    #[default]
    Leader,
    NonCom,
}

#[derive(Clone, Copy, Default, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    #[default]
    Fit,
    Wounded,
    /// Killed or captured. His staff carries on.
    Lost,
}

/// What a leader has done in this command phase.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LeaderPhase {
    pub stage: Stage,
    pub was_passed_a_card: bool,
    pub commanded: bool,
    /// He has attached or detached.
    pub moved: bool,
    /// He has made his move on the map.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rode: bool,
    pub discounted: bool,
    pub spare: Spare,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[default]
    ToCheck,
    Checked,
    Finished,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct UnitState {
    pub light: bool,
    pub state: State,
    /// More than one move from its leader, as last declared.
    pub far: bool,
    /// Near a known formed enemy, as last declared.
    pub near: bool,
    pub phase: UnitPhase,
}

#[derive(Clone, Copy, Default, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    InOrder,
    Disordered,
    Broken,
    Destroyed,
}

/// What a unit has had in this command phase.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct UnitPhase {
    pub commands: BTreeSet<Kind>,
    pub rallied: bool,
    /// On a map: something has befallen it, for which the host rules may move it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub compelled: bool,
    pub discounted: bool,
}

impl Leader {
    /// Rules 8 and 21.
    pub fn hand_limit(&self) -> u32 {
        if self.role == Role::NonCom { 1 } else { self.rating }
    }
}

impl Unit {
    pub fn leader(&self) -> LeaderId {
        LeaderId(self.seat)
    }
}

impl Field {
    pub fn leader_ids(&self) -> impl Iterator<Item = LeaderId> + use<> {
        self.leaders.ids().map(LeaderId)
    }

    pub fn unit_ids(&self) -> impl Iterator<Item = UnitId> + use<> {
        self.units.ids().map(UnitId)
    }

    pub fn leaders_of(&self, side: Side) -> impl Iterator<Item = LeaderId> {
        self.leader_ids().filter(move |&id| self[id].side == side)
    }

    pub fn active_leaders(&self) -> impl Iterator<Item = LeaderId> {
        self.leaders_of(self.active)
    }

    /// Those that are still on the table.
    pub fn units_of(&self, leader: LeaderId) -> impl Iterator<Item = UnitId> {
        self.units_below(leader).filter(move |&unit| self[unit].leader() == leader)
    }

    /// Those that are still on the table, at any depth below him.
    pub fn units_below(&self, leader: LeaderId) -> impl Iterator<Item = UnitId> {
        let standing =
            |&id: &EntryId| self.units.find(id).is_some_and(|it| it.state != State::Destroyed);
        self.units.under(leader.0).filter(standing).map(UnitId)
    }

    /// He has units below him that another leader leads.
    pub fn is_senior(&self, leader: LeaderId) -> bool {
        self.units_below(leader).any(|unit| self[unit].leader() != leader)
    }

    /// Rule 15: any leader above a unit may, as may its non-com.
    pub fn may_lead(&self, leader: LeaderId, unit: UnitId) -> bool {
        self.units.commands(leader.0, unit.0) || self.non_com(unit) == Some(leader)
    }

    pub fn non_com(&self, unit: UnitId) -> Option<LeaderId> {
        self.units.under(unit.0).next().map(LeaderId)
    }

    /// A unit's leader, after its non-com if it has one.
    pub fn commanders(&self, unit: UnitId) -> impl Iterator<Item = LeaderId> + use<> {
        self.non_com(unit).into_iter().chain([self[unit].leader()])
    }

    pub fn status(&self) -> String {
        format!("Turn {} · {}", self.turn, self.phase_name())
    }

    /// `French command phase`.
    pub fn phase_name(&self) -> String {
        format!("{} command phase", self.units.sides[self.active.0])
    }

    pub fn run_by(&self, by: &Actor, id: LeaderId) -> Result<&Leader, Refusal> {
        let leader = self.leaders.get(id.0)?;
        let name = &leader.name;
        ensure!(by.runs(leader.seat), "{name} is not your leader. Choose one of your own.");
        Ok(leader)
    }

    /// The leader, if the actor runs him, it is his side's phase and he has not finished.
    pub fn on_duty(&self, by: &Actor, id: LeaderId) -> Result<&Leader, Refusal> {
        let leader = self.run_by(by, id)?;
        ensure!(
            leader.side == self.active,
            "It is the {}. Wait for the {} phase; until then you can record what happens.",
            self.phase_name(),
            self.units.sides[leader.side.0]
        );
        let (name, stage) = (&leader.name, leader.phase.stage);
        ensure!(stage != Stage::Finished, "{name} has finished, and acts again next turn.");
        Ok(leader)
    }

    /// On duty, and past his initiative check.
    pub fn ready(&self, by: &Actor, id: LeaderId) -> Result<&Leader, Refusal> {
        let leader = self.on_duty(by, id)?;
        let (name, stage) = (&leader.name, leader.phase.stage);
        ensure!(stage != Stage::ToCheck, "{name} must check initiative first.");
        Ok(leader)
    }

    /// Rule 15.
    pub fn own_unit(&self, leader: LeaderId, id: UnitId) -> Result<&Unit, Refusal> {
        let unit = self.units.get(id.0)?;
        if !self.may_lead(leader, id) {
            let (leader, own) = (&self[leader].name, &self[unit.leader()].name);
            refuse!("{} is under {own}. {leader} commands only the units below him.", unit.name);
        }
        ensure!(unit.state != State::Destroyed, "{} is destroyed. Choose another.", unit.name);
        Ok(unit)
    }

    /// Keeps attachments true to what has befallen leaders and units (rules 5 and 21).
    pub fn settle_attachments(&mut self) {
        for id in self.unit_ids() {
            if let Some(non_com) = self.non_com(id) {
                self[non_com].attached = Some(id);
            }
        }
        for leader in self.leaders.iter_mut() {
            let (units, id) = (&self.units, leader.seat);
            let is_his = |unit| units.commands(id, unit) || units.superior(id) == Some(unit);
            let stands = |unit: &UnitId| units[unit.0].state != State::Destroyed && is_his(unit.0);
            leader.attached =
                leader.attached.filter(stands).filter(|_| leader.condition != Condition::Lost);
        }
    }
}

indexed!(Field, LeaderId => Leader, |field, id| field.leaders[id.0]);
indexed!(Field, UnitId => Unit, |field, id| field.units[id.0]);
