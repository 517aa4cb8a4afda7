//! Written orders, from the Command Phase of *Lightning War*: the bot is the referee's in-tray.
//!
//! Nearly everything here is secret, from team-mates too. So an action is checked against the
//! actor's own [`View`], which makes it impossible for a refusal to tell them anything new.

mod about;
mod addressing;
mod army;
mod correctables;
mod counters;
mod delivery;
mod desk;
mod detachment;
#[cfg(test)]
mod disguise;
mod duty;
mod fields;
mod filing;
mod march;
mod measuring;
mod movement;
mod order;
mod planning;
mod rally;
mod reading;
mod referee;
mod returns;
mod riders;
mod standing;
mod tables;
#[cfg(test)]
mod tests;
mod turn;
mod umpire;
mod unit;
mod verbs;
mod view;
mod wording;
mod writing;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::army::{Army, Unit};
use self::delivery::Hindrance;
use self::movement::Fact;
use self::order::{Body, Order, Precedence};
use self::planning::CodeWord;
use self::rally::Rally;
use self::tables::Tables;
use self::turn::Phase;
use self::unit::{Presence, State};
use self::verbs::Action;
use self::view::View;
use crate::battle::army::Survival;
use crate::battle::desk::Matter;
use crate::battle::map::Sealed;
use crate::battle::{Context, Corrections, Fate, Loss, System, Wait};
use crate::dispatches::Reception;
use crate::engine::roster::Entry;
use crate::engine::{About, Actor, EntryId, Panel, Refusal, Seat, Setup, Verb, ensure};
use crate::forces::{ById, Forces};
use crate::map::{self, Ground, Move, Point, Profile, Quantity, TooFar};

#[derive(Clone, Serialize, Deserialize)]
pub struct Orders {
    army: Arc<Army>,
    tables: Tables,
    /// 0 while the sides make their plans.
    turn: u32,
    phase: Phase,
    /// The commanders who have yet to finish this phase.
    awaited: BTreeSet<Unit>,
    /// All have finished it, and it ends when the umpire carries on.
    #[serde(default)]
    with_umpire: bool,
    states: ById<State>,
    /// In order of writing, but for those filed. This turn's are still in their senders' hands.
    orders: Vec<Order>,
    code_words: Vec<CodeWord>,
    /// Declared in this movement phase, and settled as it ends.
    rallies: Vec<Rally>,
    /// The order that last decided which detachment a unit is in.
    regrouped: BTreeMap<Unit, Precedence>,
    #[serde(default)]
    field: counters::Field,
}

impl System for Orders {
    type Action = Action;
    type View = View;

    const ABOUT: About = about::ABOUT;
    const VERBS: &'static [Verb<View, Action>] = verbs::VERBS;
    const KEEPS_STATES_SECRET: bool = true;
    const DELIVERS_DISPATCHES: bool = true;

    fn new(setup: &Setup) -> Result<Self, Refusal> {
        Ok(Self {
            army: Arc::default(),
            tables: Tables::read(setup)?,
            turn: 0,
            phase: Phase::Planning,
            awaited: BTreeSet::new(),
            with_umpire: false,
            states: ById::default(),
            orders: Vec::new(),
            code_words: Vec::new(),
            rallies: Vec::new(),
            regrouped: BTreeMap::new(),
            field: Default::default(),
        })
    }

    fn forces(&self) -> &Arc<Forces> {
        &self.army.forces
    }

    fn join(&mut self, forces: &Arc<Forces>) {
        Arc::make_mut(&mut self.army).join(forces);
    }

    fn muster(&mut self, entries: &[EntryId]) -> Result<(), Refusal> {
        for unit in Arc::make_mut(&mut self.army).muster(entries)? {
            self.states.insert(unit, State::at_start(&self.army[unit]));
        }
        Ok(())
    }

    fn is_seat(&self, id: EntryId, _: &Entry) -> bool {
        self.army.find(id).is_some_and(|unit| unit.has_seat)
    }

    fn start(&mut self, setup: &Setup, cx: &mut Context) -> Result<(), Refusal> {
        self.code_words = planning::issue(&self.army, setup.option(about::CODE_WORDS))?;
        self.measure_states(&BTreeSet::new(), cx);
        self.open(Phase::Planning, cx);
        Ok(())
    }

    fn apply(&mut self, by: &Actor, action: Action, cx: &mut Context) -> Result<(), Refusal> {
        let view = &self.view_in(by, cx);
        match action {
            Action::Write(letter) => self.write(view, None, letter, cx),
            Action::Amend { order, letter } => self.write(view, Some(order), letter, cx),
            Action::Withdraw(order) => self.withdraw(view, order, cx),
            Action::Finish => self.finish_phase(view, cx),
            Action::Instruct(change) => self.instruct(view, &change, cx),
            Action::Record { fact, units } => self.record(view, fact, &units, cx),
            Action::Rally(rally) => self.declare_rally(view, rally, cx),
            Action::CallOff(unit) => self.call_off_rally(view, unit, cx),
            Action::Publish(order) => self.publish(view, order, cx),
            Action::Read(order) => reading::read_out(view, order, cx),
            Action::ListWord { chief, word, card } => self.list_word(view, chief, word, &card, cx),
            Action::Strike { chief, word } => self.strike_word(view, chief, &word, cx),
            Action::Card { word, units, text } => self.write_card(view, &word, &units, &text, cx),
            Action::Referee { order, ruling } => self.referee(view, order, ruling, cx),
            Action::Hold(unit) => self.hold(view, unit, cx),
        }
    }

    fn view(&self, viewer: &Actor) -> View {
        View::new(self, viewer)
    }

    fn view_with_map(&self, viewer: &Actor, map: &Arc<map::View>) -> View {
        let moves = self.field.sealed.known_to(&self.army, viewer, map);
        View { map: Some(Arc::clone(map)), moves, ..self.view(viewer) }
    }

    fn panel(view: &View) -> Panel {
        desk::panel(view)
    }

    fn awaited(&self) -> Vec<Wait> {
        self.awaited.iter().map(|commander| Wait::new(*commander, self.phase.duty())).collect()
    }

    fn time_out(&mut self, seat: Seat, cx: &mut Context) -> Result<(), Refusal> {
        self.awaited.remove(&seat);
        self.move_on(cx)
    }

    fn turn(&self) -> u32 {
        self.turn
    }

    fn moment(&self) -> String {
        self.phase.name().to_owned()
    }

    fn simultaneous(&self) -> bool {
        true
    }

    fn fate(&self, id: EntryId) -> Option<Fate> {
        self.states.get(id).map(|it| Fate { lost: it.is_gone(), fallen: it.commander_lost })
    }

    fn record_loss(
        &mut self,
        by: &Actor,
        id: EntryId,
        loss: Loss,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let fact = match loss {
            Loss::Lost => Fact::Gone(Presence::Destroyed),
            Loss::Fallen => Fact::CommanderLost(true),
        };
        self.record(&self.view(by), fact, &[id], cx)
    }

    fn profile(&self, profile: &mut Profile, viewer: &Actor, ground: &Ground) {
        self.describe_counter(profile, viewer, ground);
    }

    fn carrier(&self, id: EntryId) -> Option<EntryId> {
        let listed = self.army.find(id)?.starts_with;
        self.field.carriers.get(&id).copied().unwrap_or(listed)
    }

    fn plans(&self, viewer: &Actor, map: &map::View) -> Vec<Vec<Point>> {
        self.arrows(viewer, map)
    }

    fn contact(&self) -> Option<Quantity> {
        Some(self.tables.distances.contact)
    }

    fn may_move(&self, by: &Actor, id: EntryId) -> Result<TooFar, Refusal> {
        Sealed::may_seal(&self.army, by, id)?;
        ensure!(!self.with_umpire, "This turn’s moves have been made.");
        self.view(&Actor::seated([self.army.seat_of(id)])).may_move(id)?;
        Ok(TooFar::Refuse)
    }

    fn move_counters(
        &mut self,
        _: &Actor,
        moves: Vec<Move>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.seal_moves(moves, cx)
    }

    fn resume(&mut self, before: &Self, _: &mut Context) -> Result<(), Refusal> {
        self.follow_transfers(&before.army);
        Ok(())
    }

    fn dispatch_delay(&self, from: EntryId, to: EntryId) -> Option<u32> {
        (!self.can_talk(from, to)).then(|| self.delay(from, to))
    }

    fn reception(&self, id: EntryId) -> Reception {
        match self.hindrance(id, &Body::default()) {
            None => Reception::Open,
            Some(Hindrance::Gone) => Reception::Gone,
            Some(Hindrance::Shaken | Hindrance::Marching) => Reception::Waits,
        }
    }

    fn has_umpire_step(_: &Setup) -> bool {
        true
    }

    fn after_umpire(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        self.with_umpire = false;
        self.end_phase(cx).and_then(|()| self.move_on(cx))
    }

    fn desk(&self, steps: bool) -> Vec<Matter> {
        self.new_orders(steps)
    }

    fn guess(&self, id: EntryId) -> Option<&'static str> {
        self.army.forces[id].word("size").is_none().then(|| self.army[id].size.name())?
    }

    /// One that has only left the board comes back.
    fn survival(&self, id: EntryId, entry: &mut Entry) -> Survival {
        let is_destroyed = |id| self.states[id].presence == Presence::Destroyed;
        self.army.restate(id, entry, is_destroyed);
        Survival::of(is_destroyed(id), self.army.has_subordinates(id))
    }

    fn corrections(&self, list: &mut Corrections<Self>) {
        correctables::list(self, list);
    }

    fn retrieve(&mut self, paper: &Value) -> serde_json::Result<()> {
        self.orders.push(Order::deserialize(paper)?);
        Ok(())
    }

    fn finish(&mut self, cx: &mut Context) {
        self.open_the_files(cx);
    }

    fn check(&self) -> Result<(), String> {
        let holds = |fact: bool, fault: &str| fact.then_some(()).ok_or(fault.to_owned());
        holds(self.awaited.is_empty() == self.with_umpire, "nobody is awaited")?;
        let units = self.army.enlisted().count();
        let has_a_head = |unit| self.carriers(unit).nth(units).is_none();
        holds(self.army.ids().all(has_a_head), "a detachment is part of itself")?;
        let mut sent = BTreeSet::new();
        for order in &self.orders {
            let Order { sender, turn, copies, .. } = order;
            let friendly =
                copies.iter().all(|copy| self.army[copy.to].side == self.army[*sender].side);
            holds(friendly && !copies.is_empty(), "an order left its sender’s side")?;
            holds(sent.insert((sender, turn)) || *turn == 0, "a commander wrote twice in a turn")?;
        }
        Ok(())
    }

    fn upgrade(state: &mut Value, _: &Setup) {
        state["army"] = state["army"]["units"].take();
        for (id, unit) in state["army"].as_array_mut().into_iter().flatten().enumerate() {
            unit["has_seat"] = (unit["keeper"] == id).into();
        }
    }

    #[cfg(test)]
    fn disguise(&mut self, seats: &Actor, pick: &mut dyn FnMut(usize) -> usize) {
        disguise::disguise(self, seats, pick);
    }
}
