//! Kings of Chaos: orders are suits, and your own subordinates trump them.
//!
//! The rule numbers are those of `docs/chaos.md`.

mod about;
mod army;
mod desperation;
mod field;
mod hands;
mod marching;
mod obeying;
mod orders;
mod panel;
mod phase;
mod replies;
mod reports;
mod standing;
mod suits;
#[cfg(test)]
mod tests;
mod traps;
mod trumps;
mod umpire;
mod view;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::army::{CommanderId, UnitId};
use self::field::Field;
use self::hands::Hand;
use self::marching::Aim;
use self::view::View;
use crate::battle::army::Survival;
use crate::battle::snapshot::{ids_in, rekey, renumber};
use crate::battle::{Context, Corrections, Fate, Loss, System, Wait};
use crate::deck::{Card, Deck, spell};
use crate::engine::roster::Entry;
use crate::engine::{About, Actor, EntryId, Panel, Refusal, Seat, Setup, Verb, strong};
use crate::forces::{ById, Forces};
use crate::map::{self, Ground, Point, Profile, TooFar};

#[derive(Clone, Serialize, Deserialize)]
pub struct Chaos {
    field: Field,
    /// By commander.
    hands: ById<Hand>,
    deck: Deck<Card>,
    packs: usize,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Order(orders::Lay),
    /// A card, or a pass.
    Answer(Option<Card>),
    Finish,
    Exchange {
        commander: CommanderId,
        cards: Vec<Card>,
    },
    Desperation {
        commander: CommanderId,
        unit: UnitId,
    },
    Choose {
        deed: suits::Deed,
        #[serde(flatten)]
        aim: Aim,
    },
    Trap {
        commander: CommanderId,
        card: Card,
        on: Option<CommanderId>,
    },
    Record {
        unit: UnitId,
        event: reports::Event,
    },
    Fallen(CommanderId),
    Instruct {
        commanders: Vec<CommanderId>,
        instruction: standing::Instruction,
    },
}

impl System for Chaos {
    type Action = Action;
    type View = View;

    const ABOUT: About = about::ABOUT;
    const VERBS: &'static [Verb<View, Action>] = about::VERBS;

    fn new(setup: &Setup) -> Result<Self, Refusal> {
        let deck = Deck { pile: Vec::new(), discards: Vec::new() };
        Ok(Self { field: Field::new(setup)?, hands: ById::default(), deck, packs: 0 })
    }

    fn forces(&self) -> &Arc<Forces> {
        &self.field.units.forces
    }

    fn join(&mut self, forces: &Arc<Forces>) {
        self.field.join(forces);
    }

    fn muster(&mut self, entries: &[EntryId]) -> Result<(), Refusal> {
        self.field.muster(entries)?;
        self.hands.fill(self.field.commanders.enlisted(), Hand::EMPTY);
        Ok(())
    }

    fn is_seat(&self, id: EntryId, _: &Entry) -> bool {
        self.field.commanders.find(id).is_some()
    }

    fn start(&mut self, _: &Setup, cx: &mut Context) -> Result<(), Refusal> {
        self.refill(cx);
        cx.tell("The hands are dealt.");
        cx.tell(strong(self.field.status()));
        self.play_on(cx)
    }

    fn apply(&mut self, by: &Actor, action: Action, cx: &mut Context) -> Result<(), Refusal> {
        match action {
            Action::Order(lay) => self.give(by, lay, cx),
            Action::Answer(card) => self.answer(by, card, cx),
            Action::Finish => self.finish_move(by, cx),
            Action::Exchange { commander, cards } => self.exchange(by, commander, cards, cx),
            Action::Desperation { commander, unit } => self.despair(by, commander, unit, cx),
            Action::Choose { deed, aim } => self.choose(by, deed, aim, cx),
            Action::Trap { commander, card, on } => self.set_trap(by, (commander, card), on, cx),
            Action::Record { unit, event } => self.record(by, unit, event, cx),
            Action::Fallen(commander) => self.fall(by, commander, cx),
            Action::Instruct { commanders, instruction } => {
                self.instruct(by, &commanders, instruction, cx)
            }
        }?;
        self.play_on(cx)
    }

    fn view(&self, viewer: &Actor) -> View {
        View::new(self, viewer)
    }

    fn view_with_map(&self, viewer: &Actor, map: &Arc<map::View>) -> View {
        View { map: Some(Arc::clone(map)), ..self.view(viewer) }
    }

    fn profile(&self, profile: &mut Profile, _: &Actor, _: &Ground) {
        self.field.mark(profile);
    }

    fn carrier(&self, id: EntryId) -> Option<EntryId> {
        self.field.escort(id)
    }

    fn plans(&self, _: &Actor, map: &map::View) -> Vec<Vec<Point>> {
        let plan = |id| Some(vec![map.counter(id)?.at, self.field.goal(UnitId(id), map)?]);
        self.field.units.ids().filter_map(plan).collect()
    }

    fn may_move(&self, _: &Actor, id: EntryId) -> Result<TooFar, Refusal> {
        self.field.may_move(id).map(|()| TooFar::Warn)
    }

    fn panel(view: &View) -> Panel {
        panel::panel(view)
    }

    fn awaited(&self) -> Vec<Wait> {
        let wait = |id: CommanderId| Wait::new(self.field[id].seat, self.field.why_awaited());
        Vec::from_iter(self.field.awaited().map(wait))
    }

    fn time_out(&mut self, seat: Seat, cx: &mut Context) -> Result<(), Refusal> {
        self.play_defaults(seat, cx)
    }

    fn turn(&self) -> u32 {
        self.field.turn
    }

    fn moment(&self) -> String {
        let field = &self.field;
        // His place among the commanders, which buttons of format 1 were stamped with.
        let awaited =
            field.awaited().map_or(0, |id| field.ids().take_while(|&it| it != id).count());
        let state = if field.interruption.is_some() { "asked" } else { "move" };
        format!("{state} {awaited} after {}", field.interruptions)
    }

    fn may_transfer(&self, _: EntryId, _: EntryId) -> Result<(), Refusal> {
        // Who may trump the card on the table depends on the chain of command.
        self.field.interruption.as_ref().map_or(Ok(()), |_| Err(self.field.waiting()))
    }

    fn fate(&self, id: EntryId) -> Option<Fate> {
        let lost =
            self.field.units.find(id).is_some_and(|unit| unit.doing == suits::Doing::Destroyed);
        Some(Fate { lost, fallen: self.field.commanders.find(id).is_some_and(|him| him.fallen) })
    }

    fn record_loss(
        &mut self,
        by: &Actor,
        id: EntryId,
        loss: Loss,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let is_commander = self.field.commanders.find(id).is_some();
        match self.field.units.find(id) {
            Some(_) if loss == Loss::Lost || !is_commander => {
                self.record(by, UnitId(id), reports::Event::Destroyed, cx)
            }
            _ => self.fall(by, CommanderId(id), cx),
        }
    }

    fn survival(&self, id: EntryId, entry: &mut Entry) -> Survival {
        self.field.survival(id, entry)
    }

    fn corrections(&self, list: &mut Corrections<Self>) {
        umpire::corrections(self, list);
    }

    fn resume(&mut self, before: &Self, cx: &mut Context) -> Result<(), Refusal> {
        // A commander who has just come has no cards until the next top-up.
        for id in self.field.ids().filter(|id| !before.forces().has(id.0)) {
            self.field[id].this_turn.finished = true;
        }
        self.play_on(cx)
    }

    fn reshuffle_unseen(&mut self, cx: &mut Context) {
        cx.shuffle(&mut self.deck.pile);
    }

    fn finish(&mut self, cx: &mut Context) {
        for commander in self.field.commanders.iter() {
            let hand = &self.hands[commander.seat];
            let traps = hand.traps.iter();
            let traps: String = traps
                .map(|trap| format!(" His {} was set on {}.", trap.card, self.field[trap.on].name))
                .collect();
            if !hand.cards.is_empty() {
                cx.reveal(format!("{} held {}.{traps}", commander.name, spell(&hand.cards)));
            }
        }
    }

    fn check(&self) -> Result<(), String> {
        self.check_cards()
    }

    /// Format 1 numbered commanders and units each by their own list.
    fn upgrade(state: &mut Value, Setup { roster, .. }: &Setup) {
        let commanders = ids_in(&state["field"]["commanders"], roster, |it| it["name"].as_str());
        let units = ids_in(&state["field"]["units"], roster, |it| match it["own"] == true {
            true => it["name"].as_str()?.strip_suffix("'s formation"),
            false => it["name"].as_str(),
        });
        Self::upgrade_action(state, &commanders);
        renumber(state, &["unit"], &units);
        rekey(&mut state["hands"], &commanders);
        rekey(&mut state["field"]["commanders"], &commanders);
        rekey(&mut state["field"]["units"], &units);
    }

    fn upgrade_action(action: &mut Value, seats: &[usize]) {
        renumber(action, &["by", "on", "only", "commander", "commanders"], seats);
    }

    #[cfg(test)]
    fn disguise(&mut self, seats: &Actor, pick: &mut dyn FnMut(usize) -> usize) {
        tests::disguise(self, seats, pick);
    }
}
