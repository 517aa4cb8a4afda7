//! Command cards, from Christopher Parker's *Day of Battle*. Rule numbers are those of `docs/cards.md`.

mod about;
mod attach;
mod command;
mod cost;
mod field;
mod finish;
mod group;
mod hands;
mod initiative;
mod instruct;
mod manoeuvre;
mod muster;
mod panel;
mod pass;
mod payment;
mod record;
mod senior;
mod spend;
mod survey;
#[cfg(test)]
mod tests;
mod umpire;
mod view;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::field::{Condition, Field, LeaderId, Role, Stage, State, UnitId};
use self::initiative::Die;
use self::instruct::Instructions;
use self::view::View;
use crate::battle::army::Survival;
use crate::battle::snapshot::{ids_in, rekey, renumber};
use crate::battle::{Context, Corrections, Fate, Loss, System, Wait};
use crate::deck::{Card, Deck};
use crate::engine::roster::Entry;
use crate::engine::{About, Actor, EntryId, Panel, Refusal, Roster, Seat, Setup, Verb, ensure};
use crate::forces::{ById, Forces};
use crate::map::{self, Ground, Move, Profile, TooFar};

#[derive(Clone, Serialize, Deserialize)]
pub struct Cards {
    field: Field,
    die: Die,
    /// One for all, or one for each side.
    decks: Vec<Deck<Card>>,
    /// For each leader.
    secrets: ById<Secrets>,
}

/// What only a leader's own player knows.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Secrets {
    /// Lowest first.
    hand: Vec<Card>,
    instructions: Instructions,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Check { leaders: Vec<LeaderId> },
    PassCard { to: LeaderId, card: Card },
    Attach { leader: LeaderId, unit: Option<UnitId> },
    Command(command::Order),
    Group(group::Order),
    Spend(spend::Order),
    Finish { discards: Vec<(LeaderId, Vec<Card>)> },
    Record(record::Report),
    Instruct { leaders: Vec<(LeaderId, Instructions)> },
}

impl System for Cards {
    type Action = Action;
    type View = View;

    const ABOUT: About = about::ABOUT;

    const VERBS: &'static [Verb<View, Action>] = &[
        initiative::VERB,
        command::VERB,
        spend::VERB,
        pass::VERB,
        attach::VERB,
        group::VERB,
        finish::VERB,
        record::VERB,
        instruct::VERB,
    ];

    fn new(setup: &Setup) -> Result<Self, Refusal> {
        let tracks_units = setup.option("units") != "off";
        let field = Field { turn: 1, tracks_units, ..Field::default() };
        let die = if setup.option("die") == "card" { Die::Card } else { Die::D20 };
        Ok(Self { field, die, decks: Vec::new(), secrets: ById::default() })
    }

    fn forces(&self) -> &Arc<Forces> {
        &self.field.units.forces
    }

    fn join(&mut self, forces: &Arc<Forces>) {
        self.field.leaders.join(forces);
        self.field.units.join(forces);
    }

    fn muster(&mut self, entries: &[EntryId]) -> Result<(), Refusal> {
        muster::enlist(&mut self.field, entries)?;
        self.secrets.fill(self.field.leaders.enlisted(), Secrets::default());
        Ok(())
    }

    fn is_seat(&self, id: EntryId, _: &Entry) -> bool {
        self.field.leaders.find(id).is_some()
    }

    fn start(&mut self, setup: &Setup, cx: &mut Context) -> Result<(), Refusal> {
        let decks = if setup.option("decks") == "per-side" { setup.roster.sides.len() } else { 1 };
        self.decks = (0..decks).map(|_| Deck::shuffled(Card::pack(), cx)).collect();
        self.field.settle_attachments();
        self.announce_phase(cx);
        self.move_on(cx)
    }

    fn apply(&mut self, by: &Actor, action: Action, cx: &mut Context) -> Result<(), Refusal> {
        match action {
            Action::Check { leaders } => self.check_initiative(by, &leaders, cx),
            Action::PassCard { to, card } => self.pass_card(by, to, card, cx),
            Action::Attach { leader, unit } => self.attach(by, leader, unit, cx),
            Action::Command(order) => self.command(by, order, cx),
            Action::Group(order) => self.command_group(by, order, cx),
            Action::Spend(order) => self.spend(by, order, cx),
            Action::Finish { discards } => self.finish_leaders(by, &discards, cx),
            Action::Record(report) => self.field.record(by, report, cx),
            Action::Instruct { leaders } => self.instruct(by, &leaders, cx),
        }
    }

    fn view(&self, viewer: &Actor) -> View {
        View::of(self, viewer)
    }

    fn view_with_map(&self, viewer: &Actor, map: &Arc<map::View>) -> View {
        let mut view = self.view(viewer);
        view.map = Some(Arc::clone(map));
        view
    }

    fn panel(view: &View) -> Panel {
        panel::of(view)
    }

    fn awaited(&self) -> Vec<Wait> {
        let leaders = self.field.active_leaders().map(|id| &self.field[id]);
        let waits = leaders.filter_map(|leader| match leader.phase.stage {
            Stage::ToCheck => Some(Wait::new(leader.seat, "to check initiative")),
            Stage::Checked => Some(Wait::new(leader.seat, "to give commands")),
            Stage::Finished => None,
        });
        waits.collect()
    }

    fn time_out(&mut self, seat: Seat, cx: &mut Context) -> Result<(), Refusal> {
        let late = self.field.active_leaders().find(|&id| self.field[id].seat == seat);
        late.map_or(Ok(()), |late| self.finish_unattended(late, cx))
    }

    fn turn(&self) -> u32 {
        self.field.turn
    }

    /// A side's leaders work side by side, so its whole phase is one moment.
    fn moment(&self) -> String {
        self.field.active.0.to_string()
    }

    fn may_transfer(&self, id: EntryId, to: EntryId) -> Result<(), Refusal> {
        for him in [id, to].into_iter().filter_map(|it| self.field.leaders.find(it)) {
            let name = &him.name;
            ensure!(him.role != Role::NonCom, "{name} is a non-com, and stays with his one unit.");
        }
        Ok(())
    }

    fn fate(&self, id: EntryId) -> Option<Fate> {
        let fallen = self.field.leaders.find(id).map(|him| him.condition == Condition::Lost);
        let lost = self.field.units.find(id).map(|unit| unit.state == State::Destroyed);
        fallen.or(lost).map(|_| Fate { lost: lost == Some(true), fallen: fallen == Some(true) })
    }

    fn record_loss(
        &mut self,
        _: &Actor,
        id: EntryId,
        _: Loss,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let owner = Actor::seated([self.forces().seat_of(id)]);
        self.field.record(&owner, self.field.loss_of(id), cx)
    }

    fn profile(&self, profile: &mut Profile, _: &Actor, _: &Ground) {
        self.field.profile(profile);
    }

    fn carrier(&self, id: EntryId) -> Option<EntryId> {
        let leader = self.field.leaders.find(id)?;
        let own =
            leader.superior.filter(|_| leader.role == Role::NonCom && self.field.tracks_units);
        own.or(leader.attached.map(|unit| unit.0))
    }

    fn may_move(&self, by: &Actor, id: EntryId) -> Result<TooFar, Refusal> {
        self.field.may_move(by, id).map(|()| TooFar::Warn)
    }

    fn move_counters(
        &mut self,
        _: &Actor,
        moves: Vec<Move>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.move_freely(&moves, cx)
    }

    fn guess(&self, id: EntryId) -> Option<&'static str> {
        muster::guess(&self.field, id)
    }

    fn survival(&self, id: EntryId, entry: &mut Entry) -> Survival {
        muster::survival(&self.field, id, entry)
    }

    fn corrections(&self, list: &mut Corrections<Self>) {
        self.list_corrections(list);
    }

    fn resume(&mut self, _: &Self, _: &mut Context) -> Result<(), Refusal> {
        self.field.settle_attachments();
        Ok(())
    }

    fn reshuffle_unseen(&mut self, cx: &mut Context) {
        self.decks.iter_mut().for_each(|deck| cx.shuffle(&mut deck.pile));
    }

    fn finish(&mut self, cx: &mut Context) {
        self.show_hands(cx);
    }

    fn carry_on(&self, roster: &mut Roster) {
        muster::promote(&self.field, roster);
    }

    fn check(&self) -> Result<(), String> {
        self.count_cards()?;
        if self.awaited().is_empty() { Err("nobody is awaited".into()) } else { Ok(()) }
    }

    /// Format 1 numbered leaders and units each by their own list.
    fn upgrade(state: &mut Value, Setup { roster, .. }: &Setup) {
        let ids = |list| ids_in(&state["field"][list], roster, |it| it["name"].as_str());
        let (leaders, units) = (ids("leaders"), ids("units"));
        renumber(state, &["attached", "chain", "units"], &units);
        rekey(&mut state["secrets"], &leaders);
        rekey(&mut state["field"]["leaders"], &leaders);
        rekey(&mut state["field"]["units"], &units);
        state["field"]["tracks_units"] = (!units.is_empty()).into();
    }

    fn upgrade_action(action: &mut Value, seats: &[usize]) {
        renumber(action, &["leaders"], seats);
    }

    #[cfg(test)]
    fn disguise(&mut self, seats: &Actor, pick: &mut dyn FnMut(usize) -> usize) {
        for id in self.field.leader_ids().filter(|&id| seats.runs(self.field[id].seat)) {
            let (deck, secrets) = (self.deck_of(id), &mut self.secrets[id.0]);
            self.decks[deck].disguise(&mut secrets.hand, pick);
            hands::sort(&mut secrets.hand);
            secrets.instructions = Instructions::any(pick);
        }
    }
}
