//! [`Rules`] and [`Battle`] for any [`System`], with all that every system shares.

use super::army::{self, Returns, Standing, Survivors};
use super::desk::{Matter, WITH_THE_UMPIRE};
use super::fog::{self, Sightings};
use super::map::{self, Map};
use super::post::Post;
use super::snapshot::{FORMAT, Snapshot, upgrade};
use super::{Battle, Change, Context, Correctable, Rules, System, View, Wait};
use crate::dispatches::{Dispatches, Reception};
use crate::engine::roster::Guesses;
use crate::engine::{
    self, About, Actor, Ask, DialogueStop, EntryId, Failure, Panel, Picture, Refusal, Roster, Seat,
    Section, Setup, Spec, ensure,
};
use crate::forces::{Changes, Forces};
use crate::map::{self as ground, Positions, TooFar};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::sync::Arc;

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

    fn guesses(&self, setup: &Setup) -> Result<Guesses, Refusal> {
        let system = muster::<S>(setup)?;
        Ok(system.forces().listed().filter_map(|id| Some((id.0, system.guess(id)?))).collect())
    }

    fn deploy(&self, setup: &Setup, deployment: &Positions) -> Result<Box<dyn Battle>, Failure> {
        Ok(Box::new(BattleOf::<S>::deployed(setup, deployment)?))
    }

    fn start(
        &self,
        setup: &Setup,
        deployment: &Positions,
        cx: &mut engine::Context,
    ) -> Result<Box<dyn Battle>, Failure> {
        let BattleOf { mut system, returns, mut map, post, sightings } =
            BattleOf::<S>::deployed(setup, deployment)?;
        if let Some(Map { positions, in_lobby, .. }) = &mut map {
            *in_lobby = false;
            positions.newcomers.clear();
        }
        let mut cx = Context::new(cx, map, 0);
        system.start(setup, &mut cx)?;
        system.check().map_err(Failure::Broken)?;
        let mut battle = BattleOf { system, returns, map: None, post: Post::default(), sightings };
        cx.post = post;
        battle.settle(cx, true);
        Ok(Box::new(battle))
    }

    fn load(&self, saved: &RawValue, setup: &Setup) -> Result<Box<dyn Battle>, Failure> {
        let Snapshot { forces, returns, map, post, sightings, mut system, .. } =
            upgrade::<S>(saved, setup)?;
        join(&mut system, Forces::of(setup, forces));
        let map = Map::of(setup, map.unwrap_or_default())?;
        Ok(Box::new(BattleOf { system, returns, map, post: post.unwrap_or_default(), sightings }))
    }

    fn upgrade_action(&self, action: &mut Value, seats: &[usize]) {
        S::upgrade_action(action, seats);
    }

    fn has_umpire_step(&self, setup: &Setup) -> bool {
        S::has_umpire_step(setup)
    }
}

/// A system with its starting roster enlisted.
pub fn muster<S: System>(setup: &Setup) -> Result<S, Refusal> {
    let (mut system, forces) = (S::new(setup)?, Forces::of(setup, Changes::new()));
    system.join(&Arc::new(forces.on_paper()));
    system.muster(&forces.listed().collect::<Vec<EntryId>>())?;
    let fielded = forces.all().filter(|&id| !system.forces().has_subordinates(id));
    ensure!(
        BTreeSet::from_iter(fielded.map(|id| forces[id].side)).len() >= forces.sides.len().min(2),
        "At least two sides must start with troops on the field. Take “reserve” or “arrives” off some."
    );
    if let Ok(Some(field)) = map::battlefield(setup) {
        map::check_traits(&forces, field.ground())?;
    }
    join(&mut system, forces);
    Ok(system)
}

/// Gives a system the forces, with the seats that it finds in them.
pub(super) fn join<S: System>(system: &mut S, mut forces: Forces) {
    forces.seats = forces.listed().filter(|&id| system.is_seat(id, &forces[id])).collect();
    system.join(&Arc::new(forces));
}

#[derive(Clone)]
struct BattleOf<S> {
    system: S,
    returns: Returns,
    map: Option<Map>,
    post: Post,
    /// Only in fog.
    sightings: Option<Sightings>,
}

impl<S: System> BattleOf<S> {
    fn deployed(setup: &Setup, deployment: &Positions) -> Result<Self, Failure> {
        let map = Map::of(setup, deployment.clone())?;
        let post = Post { dispatches: Dispatches::new(setup), step: None };
        let (system, sightings) = (muster::<S>(setup)?, Sightings::new(setup)?);
        let mut battle = Self { system, returns: Returns::new(), map, post, sightings };
        battle.deploy();
        if let Some(Map { positions, in_lobby, .. }) = &mut battle.map {
            *in_lobby = true;
            positions.newcomers = battle.system.forces().all().collect();
        }
        Ok(battle)
    }

    fn deploy(&mut self) {
        self.map.iter_mut().for_each(|map| map.deploy(&self.system));
    }

    /// Takes back what the rules were lent. With `looks`, everyone in fog first looks about.
    fn settle(&mut self, mut cx: Context, looks: bool) {
        cx.map.iter_mut().for_each(|map| map.deploy(&self.system));
        if let Some(sightings) = self.sightings.as_mut().filter(|_| looks) {
            let told = cx.told();
            sightings.withhold(cx.awaits_umpire());
            sightings.watch(&self.system, &self.returns, &mut cx);
            cx.hold_for_umpire(told);
        }
        (self.map, self.post) = (cx.map, cx.post);
    }

    fn apply(&mut self, by: &Actor, action: &Value, cx: &mut Context) -> Result<(), Failure> {
        let Self { system, returns, .. } = self;
        ensure!(by.sees_all || !cx.awaits_umpire(), "{WITH_THE_UMPIRE}");
        if let Some(action) = action.get(army::TAG) {
            army::apply(system, returns, by, army::Action::deserialize(action)?, cx)?;
        } else if let Some(action) = action.get(map::TAG) {
            map::apply(system, by, map::Action::deserialize(action)?, cx)?;
        } else if let Some((action, sightings)) = action.get(fog::TAG).zip(self.sightings.as_mut())
        {
            sightings.apply((system, returns), fog::Action::deserialize(action)?, cx)?;
        } else {
            system.apply(by, S::Action::deserialize(action)?, cx)?;
        }
        Ok(())
    }
}

impl<S: System> Battle for BattleOf<S> {
    fn save(&self) -> Result<Box<RawValue>, Failure> {
        let (Self { system, returns, .. }, map) = (self, self.positions());
        let forces = system.forces().changes();
        Ok(serde_json::value::to_raw_value(&Snapshot {
            format: FORMAT,
            forces,
            returns,
            map,
            post: Some(&self.post),
            sightings: self.sightings.clone(),
            system,
        })?)
    }

    fn forces(&self) -> &Arc<Forces> {
        self.system.forces()
    }

    fn about(&self) -> &'static About {
        const { &S::ABOUT }
    }

    fn known_to(&self, viewer: &Actor) -> Box<dyn Battle> {
        let mut known = self.clone();
        known.system = fog::known_to(&self.system, viewer).into_owned();
        Box::new(known)
    }

    fn remember(&mut self, later: &Forces) {
        let mut forces = Forces::clone(self.forces());
        forces.remember(later);
        join(&mut self.system, forces);
        self.map.iter_mut().for_each(Map::refit);
        self.deploy();
    }

    fn standing(&self, id: EntryId, viewer: &Actor) -> Standing {
        army::standing(&self.system, &self.returns, id, viewer)
    }

    fn may_transfer(&self, id: EntryId, to: EntryId) -> Result<(), Refusal> {
        self.system.may_transfer(id, to)
    }

    fn map(&self, viewer: &Actor) -> Option<ground::View> {
        let map = self.map.as_ref()?;
        let shown = self.post.step.as_ref().filter(|_| !viewer.sees_all);
        let shown = shown.and_then(|it| Some(Map { positions: it.shown.clone()?, ..map.clone() }));
        let (map, system) = (shown.as_ref().unwrap_or(map), fog::known_to(&self.system, viewer));
        Some(map.view_with(self.sightings.as_ref(), &*system, &self.returns, viewer))
    }

    fn dispatches(&self) -> &Dispatches {
        &self.post.dispatches
    }

    fn keep_dispatches(&mut self, later: &Dispatches) {
        self.post.dispatches.outlive(later);
    }

    fn reception(&self, id: EntryId) -> Reception {
        self.system.reception(id)
    }

    fn awaits_umpire(&self) -> bool {
        self.post.step.is_some()
    }

    fn desk(&self, steps: bool) -> Vec<Matter> {
        fog::known_to(&self.system, &Actor::all_seeing()).desk(steps)
    }

    fn contacts(&self) -> Vec<[EntryId; 2]> {
        let map = self.map(&Actor::all_seeing());
        let Some((map, near)) = map.zip(self.system.contact()) else { return Vec::new() };
        map.contacts(map.ground().length(near)).into_iter().map(Into::into).collect()
    }

    fn positions(&self) -> Option<&Positions> {
        self.map.as_ref().map(|map| &map.positions)
    }

    fn may_move(&self, by: &Actor, id: EntryId) -> Result<TooFar, Refusal> {
        self.system.may_move(by, id)
    }

    fn change(&mut self, change: Change, cx: &mut engine::Context) -> Result<(), Failure> {
        let mut next = self.clone();
        let mut cx = Context::new(cx, next.map.take(), self.turn());
        cx.post = std::mem::take(&mut next.post);
        let is_ruling = match change {
            Change::Apply(by, action) => {
                by.sees_all
                    && [army::TAG, map::TAG, fog::TAG].iter().any(|it| action.get(it).is_some())
            }
            Change::Ground(_) => self.map.is_none(),
            _ => false,
        };
        if let (Change::CarryOn, Some(sightings)) = (&change, &mut next.sightings) {
            sightings.withhold(false);
        }
        match change {
            Change::Apply(by, action) => next.apply(by, action, &mut cx)?,
            Change::TimeOut(seat) => next.system.time_out(seat, &mut cx)?,
            Change::Send(by, letter) => cx.send(&next.system, by, letter)?,
            Change::CarryOn => cx.carry_on(&mut next.system)?,
            Change::Correct(what, value) => next.system.correct(what, value, &mut cx)?,
            Change::ReshuffleUnseen => next.system.reshuffle_unseen(&mut cx),
            Change::Ground(field) => {
                map::check_traits(self.forces(), field.ground())?;
                let mut positions = self.positions().cloned().unwrap_or_default();
                self.map.iter().for_each(|old| _ = positions.settle(&old.field, &field));
                cx.map = Some(Map { field, positions, in_lobby: false });
            }
            Change::Finish(filed) => {
                for paper in filed {
                    if !cx.post.dispatches.retrieve(paper)? {
                        next.system.retrieve(paper)?;
                    }
                }
                cx.end_step();
                next.system.finish(&mut cx);
            }
        }
        let system = &mut next.system;
        // In the lobby the system has not started, so it has no reserves due and no invariants.
        let in_lobby = self.map.as_ref().is_some_and(|map| map.in_lobby);
        if !in_lobby {
            if system.forces().due(system.turn()).is_some() {
                let before = system.clone();
                system.bring_on_reserves(&mut cx);
                system.resume(&before, &mut cx)?;
            }
            if !S::DELIVERS_DISPATCHES && system.turn() != self.turn() {
                cx.deliver_dispatches(system)?;
            }
            system.check().map_err(Failure::Broken)?;
        }
        if let Some(map) = cx.map.as_mut().filter(|_| system.turn() != self.turn()) {
            map.positions.newcomers.clear();
        }
        let looks = !in_lobby && (is_ruling || next.moment() != self.moment());
        next.settle(cx, looks);
        *self = next;
        Ok(())
    }

    fn view(&self, viewer: &Actor) -> Box<dyn View> {
        let (map, system) = (self.map(viewer).map(Arc::new), fog::known_to(&self.system, viewer));
        let view = match &map {
            Some(map) => system.view_with_map(viewer, map),
            None => system.view(viewer),
        };
        let fog = self.sightings.as_ref();
        let fog = fog.map(|it| it.sections(system.forces(), self.map.as_ref(), viewer));
        let is_seated = !viewer.seats.is_empty();
        let awaits_umpire = self.awaits_umpire();
        let awaits_nobody = fog.is_some() && !awaits_umpire && self.awaited().is_empty();
        Box::new(ViewOf::<S> { view, map, fog, is_seated, awaits_umpire, awaits_nobody })
    }

    fn awaited(&self) -> Vec<Wait> {
        self.system.awaited()
    }

    fn turn(&self) -> u32 {
        self.system.turn()
    }

    fn moment(&self) -> String {
        let step = if self.awaits_umpire() { "/umpire" } else { "" };
        format!("{}/{}{step}", self.system.turn(), self.system.moment())
    }

    fn simultaneous(&self) -> bool {
        self.system.simultaneous()
    }

    fn keeps_states_secret(&self) -> bool {
        S::KEEPS_STATES_SECRET
    }

    fn correctables(&self) -> Vec<Correctable> {
        self.system.correctables()
    }

    fn carry_on(&self, roster: &mut Roster) {
        self.system.carry_on(roster);
    }

    fn survivors(&self) -> Survivors {
        army::survivors(&self.system, &self.returns)
    }

    #[cfg(test)]
    fn disguise(&mut self, seats: &Actor, pick: &mut dyn FnMut(usize) -> usize) {
        self.system.disguise(seats, pick);
        self.post.dispatches.disguise(self.system.forces(), seats, pick);
    }
}

struct ViewOf<S: System> {
    view: S::View,
    map: Option<Arc<ground::View>>,
    /// What fog adds to the panel.
    fog: Option<Vec<Section>>,
    is_seated: bool,
    awaits_umpire: bool,
    /// Only worked out in fog.
    awaits_nobody: bool,
}

impl<S: System> View for ViewOf<S> {
    /// The map takes the place of any picture but a player's hand.
    fn panel(&self) -> Panel {
        let mut panel = S::panel(&self.view);
        panel.prompt.take_if(|_| self.awaits_umpire && self.is_seated);
        let is_hand = self.is_seated && matches!(panel.picture, Some(Picture::Hands(_)));
        if let Some(map) = self.map.as_ref().filter(|_| !is_hand) {
            panel.picture = Some(map.overview());
        }
        if let Some(sections) = &self.fog {
            panel.sections.splice(0..0, sections.iter().cloned());
            // Nobody knows enough of the armies to say so, until none is left to wait for.
            panel.decided = self.awaits_nobody;
        }
        panel
    }

    fn ask(&self, ask: &mut Ask) -> Result<Value, DialogueStop> {
        let action = ask.run(S::VERBS, &self.view)?;
        serde_json::to_value(action)
            .map_err(|_| Refusal::new("That action cannot be recorded.").into())
    }

    #[cfg(test)]
    fn json(&self) -> Value {
        serde_json::to_value((&self.view, &self.map)).unwrap_or_default()
    }
}
