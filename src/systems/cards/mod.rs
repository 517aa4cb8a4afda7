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
mod muster;
mod panel;
mod pass;
mod payment;
mod record;
mod spend;
#[cfg(test)]
mod tests;
mod umpire;
mod view;

use serde::{Deserialize, Serialize};

use self::field::{Field, LeaderId, Stage, UnitId};
use self::initiative::Die;
use self::instruct::Instructions;
use self::view::View;
use crate::deck::{Card, Deck};
use crate::engine::{
    About, Actor, Context, Correctable, Panel, Refusal, Roster, Seat, Setup, System, Verb, Wait,
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Cards {
    field: Field,
    die: Die,
    /// One for all, or one for each side.
    decks: Vec<Deck<Card>>,
    /// For each leader.
    secrets: Vec<Secrets>,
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

    fn seats(setup: &Setup) -> Result<Vec<Seat>, Refusal> {
        Ok(muster::field(setup)?.leaders.iter().map(|leader| leader.seat).collect())
    }

    fn start(setup: &Setup, cx: &mut Context) -> Result<Self, Refusal> {
        let field = muster::field(setup)?;
        let decks = if setup.option("decks") == "per-side" { field.sides.len() } else { 1 };
        let cards = Self {
            die: if setup.option("die") == "card" { Die::Card } else { Die::D20 },
            decks: (0..decks).map(|_| Deck::shuffled(Card::pack(), cx)).collect(),
            secrets: vec![Secrets::default(); field.leaders.len()],
            field,
        };
        cards.announce_phase(cx);
        Ok(cards)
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

    fn correctables(&self) -> Vec<Correctable> {
        self.list_figures()
    }

    fn correct(
        &mut self,
        correctable: &Correctable,
        value: i32,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.set_figure(correctable, value, cx)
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
