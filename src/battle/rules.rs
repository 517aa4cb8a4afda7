//! A [`System`] with its types hidden, so that shared code never asks which one is running.

use std::marker::PhantomData;
use std::sync::Arc;

use serde_json::Value;
use serde_json::value::RawValue;

use super::snapshot::{FORMAT, Snapshot, upgrade};
use super::{Correctable, System, Wait};
use crate::engine::{
    About, Actor, Ask, Context, DialogueStop, EntryId, Failure, Panel, Refusal, Roster, Seat,
    Setup, Spec,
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
    fn forces(&self) -> &Arc<Forces>;
    /// Changes nothing unless it succeeds.
    fn change(&mut self, change: Change, cx: &mut Context) -> Result<(), Failure>;
    fn view(&self, viewer: &Actor) -> Box<dyn View>;
    fn awaited(&self) -> Vec<Wait>;
    fn turn(&self) -> u32;
    fn moment(&self) -> String;
    fn simultaneous(&self) -> bool;
    #[cfg(test)]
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
        Ok(Box::new(BattleOf(state)))
    }

    fn load(&self, saved: &RawValue, setup: &Setup) -> Result<Box<dyn Battle>, Failure> {
        let Snapshot { forces, mut system, .. } = upgrade::<S>(saved, setup)?;
        join(&mut system, Forces::new(&setup.roster, forces));
        Ok(Box::new(BattleOf(system)))
    }

    fn upgrade_action(&self, action: &mut Value, seats: &[usize]) {
        S::upgrade_action(action, seats);
    }
}

/// A system with its starting roster enlisted.
pub fn muster<S: System>(setup: &Setup) -> Result<S, Refusal> {
    let (mut system, forces) = (S::new(setup)?, Forces::new(&setup.roster, Changes::new()));
    system.join(&Arc::new(forces.clone()));
    system.muster(&forces.all().collect::<Vec<EntryId>>())?;
    join(&mut system, forces);
    Ok(system)
}

/// Gives a system the forces, with the seats that it finds in them.
fn join<S: System>(system: &mut S, mut forces: Forces) {
    forces.seats = forces.all().filter(|&id| system.is_seat(id, &forces[id])).collect();
    system.join(&Arc::new(forces));
}

struct BattleOf<S>(S);

impl<S: System> Battle for BattleOf<S> {
    fn save(&self) -> Result<Box<RawValue>, Failure> {
        let (forces, system) = (self.0.forces().changes(), &self.0);
        Ok(serde_json::value::to_raw_value(&Snapshot { format: FORMAT, forces, system })?)
    }

    fn forces(&self) -> &Arc<Forces> {
        self.0.forces()
    }

    fn change(&mut self, change: Change, cx: &mut Context) -> Result<(), Failure> {
        let mut next = self.0.clone();
        match change {
            Change::Apply(by, action) => {
                next.apply(by, serde_json::from_value(action.clone())?, cx)?
            }
            Change::TimeOut(seat) => next.time_out(seat, cx)?,
            Change::Correct(correctable, value) => next.correct(correctable, value, cx)?,
            Change::ReshuffleUnseen => next.reshuffle_unseen(cx),
            Change::Finish(filed) => {
                filed.iter().try_for_each(|paper| next.retrieve(paper))?;
                next.finish(cx);
            }
        }
        next.check().map_err(Failure::Broken)?;
        self.0 = next;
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

    #[cfg(test)]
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
