//! A [`System`] with its types hidden, so that shared code never asks which one is running.

use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::army::{self, Returns, Standing};
use super::snapshot::{FORMAT, Snapshot, upgrade};
use super::{Correctable, System, Wait};
use crate::engine::{
    About, Actor, Ask, Context, DialogueStop, EntryId, Failure, Panel, Refusal, Roster, Seat,
    Setup, Spec, ensure,
};
use crate::forces::{Changes, Forces};

pub trait Rules: Send + Sync {
    fn about(&self) -> &'static About;
    fn verbs(&self) -> Vec<&'static Spec>;
    fn seats(&self, setup: &Setup) -> Result<Vec<Seat>, Refusal>;
    fn start(&self, setup: &Setup, cx: &mut Context) -> Result<Box<dyn Battle>, Failure>;
    fn load(&self, saved: &RawValue, setup: &Setup) -> Result<Box<dyn Battle>, Failure>;
    fn upgrade_action(&self, action: &mut Value, seats: &[usize]);
}

/// The ways in which a battle changes.
pub enum Change<'a> {
    Apply(&'a Actor, &'a Value),
    TimeOut(Seat),
    Correct(&'a Correctable, i32),
    ReshuffleUnseen,
    /// With all that was filed.
    Finish(&'a [Value]),
}

/// A game in progress. See [`System`] for each method.
pub trait Battle: Send + Sync {
    fn save(&self) -> Result<Box<RawValue>, Failure>;
    fn about(&self) -> &'static About;
    fn forces(&self) -> &Arc<Forces>;
    /// After an undo or a rewind: see [`Forces::remember`].
    fn remember(&mut self, later: &Forces);
    fn standing(&self, id: EntryId, viewer: &Actor) -> Standing;
    fn may_transfer(&self, id: EntryId, to: EntryId) -> Result<(), Refusal>;
    /// Changes nothing unless it succeeds.
    fn change(&mut self, change: Change, cx: &mut Context) -> Result<(), Failure>;
    fn view(&self, viewer: &Actor) -> Box<dyn View>;
    fn awaited(&self) -> Vec<Wait>;
    fn turn(&self) -> u32;
    fn moment(&self) -> String;
    fn simultaneous(&self) -> bool;
    fn keeps_states_secret(&self) -> bool;
    fn correctables(&self) -> Vec<Correctable>;
    fn carry_on(&self, roster: &mut Roster);
    #[cfg(test)]
    fn disguise(&mut self, seats: &Actor, pick: &mut dyn FnMut(usize) -> usize);
}

pub trait View: Send + Sync {
    fn panel(&self) -> Panel;
    /// Runs a verb's dialogue, and gives its action if the answers suffice.
    fn ask(&self, ask: &mut Ask) -> Result<Value, DialogueStop>;
    #[cfg(test)]
    fn json(&self) -> Value;
}

/// The [`Rules`] of a system.
pub struct RulesOf<S>(PhantomData<S>);

impl<S: System> RulesOf<S> {
    pub const RULES: &'static dyn Rules = &Self(PhantomData);
}

impl<S: System> Rules for RulesOf<S> {
    fn about(&self) -> &'static About {
        const { &S::ABOUT }
    }

    fn verbs(&self) -> Vec<&'static Spec> {
        S::VERBS.iter().map(|verb| &verb.spec).collect()
    }

    fn seats(&self, setup: &Setup) -> Result<Vec<Seat>, Refusal> {
        Ok(muster::<S>(setup)?.forces().seats.iter().copied().collect())
    }

    fn start(&self, setup: &Setup, cx: &mut Context) -> Result<Box<dyn Battle>, Failure> {
        let mut state = muster::<S>(setup)?;
        state.start(setup, cx)?;
        state.check().map_err(Failure::Broken)?;
        Ok(Box::new(BattleOf(state, Returns::new())))
    }

    fn load(&self, saved: &RawValue, setup: &Setup) -> Result<Box<dyn Battle>, Failure> {
        let Snapshot { forces, returns, mut system, .. } = upgrade::<S>(saved, setup)?;
        join(&mut system, Forces::new(&setup.roster, forces));
        Ok(Box::new(BattleOf(system, returns)))
    }

    fn upgrade_action(&self, action: &mut Value, seats: &[usize]) {
        S::upgrade_action(action, seats);
    }
}

/// A system with its starting roster enlisted.
pub fn muster<S: System>(setup: &Setup) -> Result<S, Refusal> {
    let (mut system, forces) = (S::new(setup)?, Forces::new(&setup.roster, Changes::new()));
    system.join(&Arc::new(forces.on_paper()));
    system.muster(&forces.listed().collect::<Vec<EntryId>>())?;
    let fielded = forces.all().filter(|&id| !system.forces().has_subordinates(id));
    ensure!(
        BTreeSet::from_iter(fielded.map(|id| forces[id].side)).len() >= forces.sides.len().min(2),
        "At least two sides must start with troops on the field. Take “reserve” or “arrives” off some."
    );
    join(&mut system, forces);
    Ok(system)
}

/// Gives a system the forces, with the seats that it finds in them.
pub(super) fn join<S: System>(system: &mut S, mut forces: Forces) {
    forces.seats = forces.listed().filter(|&id| system.is_seat(id, &forces[id])).collect();
    system.join(&Arc::new(forces));
}

struct BattleOf<S>(S, Returns);

impl<S: System> Battle for BattleOf<S> {
    fn save(&self) -> Result<Box<RawValue>, Failure> {
        let (forces, returns, system) = (self.0.forces().changes(), &self.1, &self.0);
        Ok(serde_json::value::to_raw_value(&Snapshot { format: FORMAT, forces, returns, system })?)
    }

    fn forces(&self) -> &Arc<Forces> {
        self.0.forces()
    }

    fn about(&self) -> &'static About {
        const { &S::ABOUT }
    }

    fn remember(&mut self, later: &Forces) {
        let mut forces = Forces::clone(self.forces());
        forces.remember(later);
        join(&mut self.0, forces);
    }

    fn standing(&self, id: EntryId, viewer: &Actor) -> Standing {
        army::standing(&self.0, &self.1, id, viewer)
    }

    fn may_transfer(&self, id: EntryId, to: EntryId) -> Result<(), Refusal> {
        self.0.may_transfer(id, to)
    }

    fn change(&mut self, change: Change, cx: &mut Context) -> Result<(), Failure> {
        let (mut next, mut returns) = (self.0.clone(), self.1.clone());
        match change {
            Change::Apply(by, action) => match action.get(army::TAG) {
                Some(action) => army::apply(
                    &mut next,
                    &mut returns,
                    by,
                    army::Action::deserialize(action)?,
                    cx,
                )?,
                None => next.apply(by, S::Action::deserialize(action)?, cx)?,
            },
            Change::TimeOut(seat) => next.time_out(seat, cx)?,
            Change::Correct(correctable, value) => next.correct(correctable, value, cx)?,
            Change::ReshuffleUnseen => next.reshuffle_unseen(cx),
            Change::Finish(filed) => {
                filed.iter().try_for_each(|paper| next.retrieve(paper))?;
                next.finish(cx);
            }
        }
        if next.forces().due(next.turn()).is_some() {
            let before = next.clone();
            next.bring_on_reserves(cx);
            next.resume(&before, cx)?;
        }
        next.check().map_err(Failure::Broken)?;
        *self = Self(next, returns);
        Ok(())
    }

    fn view(&self, viewer: &Actor) -> Box<dyn View> {
        Box::new(ViewOf::<S>(self.0.view(viewer)))
    }

    fn awaited(&self) -> Vec<Wait> {
        self.0.awaited()
    }

    fn turn(&self) -> u32 {
        self.0.turn()
    }

    fn moment(&self) -> String {
        format!("{}/{}", self.0.turn(), self.0.moment())
    }

    fn simultaneous(&self) -> bool {
        self.0.simultaneous()
    }

    fn keeps_states_secret(&self) -> bool {
        S::KEEPS_STATES_SECRET
    }

    fn correctables(&self) -> Vec<Correctable> {
        self.0.correctables()
    }

    fn carry_on(&self, roster: &mut Roster) {
        self.0.carry_on(roster);
    }

    #[cfg(test)]
    fn disguise(&mut self, seats: &Actor, pick: &mut dyn FnMut(usize) -> usize) {
        self.0.disguise(seats, pick);
    }
}

struct ViewOf<S: System>(S::View);

impl<S: System> View for ViewOf<S> {
    fn panel(&self) -> Panel {
        S::panel(&self.0)
    }

    fn ask(&self, ask: &mut Ask) -> Result<Value, DialogueStop> {
        let action = ask.run(S::VERBS, &self.0)?;
        serde_json::to_value(action)
            .map_err(|_| Refusal::new("That action cannot be recorded.").into())
    }

    #[cfg(test)]
    fn json(&self) -> Value {
        serde_json::to_value(&self.0).unwrap_or_default()
    }
}
