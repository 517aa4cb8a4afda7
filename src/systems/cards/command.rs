//! A command to one unit (rules 11 to 15, 21 and 22).

use serde::{Deserialize, Serialize};

use super::cost::{Adjustment, Command, DISCOUNT, EXTRA, Kind, Position};
use super::field::{Field, LeaderId, Stage, State, UnitId};
use super::payment::CARDS;
use super::senior::SENIOR;
use super::{Action, Cards, View};
use crate::battle::Context;
use crate::deck::Card;
use crate::engine::{
    Actor, Arg, Ask, Choice, DialogueStop, Refusal, Spec, Verb, Weight, ensure, strong, text,
};

pub const VERB: Verb<View, Action> = Spec::new("command", "Command", "Buy a command for one unit")
    .args(&[
        Arg::choice("unit", "The unit"),
        Arg::choice("to", "What it is to do"),
        CARDS,
        Arg::switch("near", "It is near a known formed enemy. Left out: as last time"),
        Arg::switch("far", "It is more than one move from its leader. Left out: as last time"),
        DISCOUNT,
        EXTRA,
        Arg::switch("shoots", "In a skirmish move, it also shoots"),
        Arg::choice("leader", "Who commands, if not the unit’s own leader"),
        SENIOR,
    ])
    .weight(Weight::Inline)
    .asks(dialogue);

#[derive(Serialize, Deserialize)]
pub struct Order {
    leader: LeaderId,
    unit: UnitId,
    command: Command,
    /// During a skirmish move.
    shoots: bool,
    far: bool,
    near: bool,
    adjustment: Adjustment,
    cards: Vec<Card>,
}

fn dialogue(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let field = &view.field;
    view.seated()?;
    field.with_units()?;
    let senior = view.ask_senior(ask)?;
    let commanders = |unit| senior.map_or_else(|| field.commanders(unit).collect(), |id| vec![id]);
    let mut units: Vec<UnitId> = field.unit_ids().collect();
    units.sort_by_key(|&unit| commanders(unit).into_iter().map(|id| view.remoteness(id)).min());
    units.sort_by_key(|&unit| senior.is_some_and(|id| !field.may_lead(id, unit)));
    let choice = |unit| unit_choice(view, ask, unit, commanders(unit));
    let units: Vec<_> = units.into_iter().map(choice).collect();
    let unit = ask.choose("unit", "Command which unit?", units)?;

    let choice = |id: LeaderId| {
        Choice::new(id, &field[id].name).unless(has_command_for(view, ask, id, unit))
    };
    let leaders: Vec<_> = commanders(unit).into_iter().map(choice).collect();
    let leader = ask.one("leader", "Who gives the command?", leaders)?;
    field.warn_of_loss(ask, leader, &[unit])?;

    let (mut far, mut near) = (field[unit].far, field[unit].near);
    let commands = Command::ALL.map(|command| {
        let cost = field.cost(unit, field.position(unit, command, far, near));
        let cost = cost.adjusted(field.likely_adjustment(ask, leader, unit)).total();
        let choice = Choice::new(command, command.label()).note(format!("{cost} CP"));
        choice.unless(within_reach(view, ask, leader, unit, command))
    });
    let command = ask.one("to", format!("Which command for {}?", field[unit].name), commands)?;

    let matters = field.position(unit, command, far, near);
    if matters.near.is_some() || ask.has("near") {
        near = ask.switch("near", "Near the enemy", near);
    }
    if matters.far.is_some() || ask.has("far") {
        far = ask.switch("far", "Out of command", far);
    }
    let may_shoot = field.may_take(unit, Command::Shoot).is_ok();
    let shoots = command == Command::Skirmish
        && (may_shoot || ask.has("shoots"))
        && ask.switch("shoots", "Shoots too", true);
    if shoots {
        field.may_take(unit, Command::Shoot)?;
    }
    let adjustment = field.ask_adjustment(ask, leader, unit)?;
    let cost = field.cost(unit, field.position(unit, command, far, near)).adjusted(adjustment);
    let deed = field.deed(unit, command, shoots);
    ask.note(text![strong(&field[unit].name), format!(" to {deed}: {cost}.")]);
    let spare = field[leader].phase.spare.towards(&[unit]);
    let cards = view.ask_payment(ask, leader, spare, cost.total())?;
    Ok(Action::Command(Order { leader, unit, command, shoots, far, near, adjustment, cards }))
}

fn unit_choice(
    view: &View,
    ask: &Ask,
    unit: UnitId,
    mut commanders: Vec<LeaderId>,
) -> Choice<UnitId> {
    commanders.sort_by_key(|&id| view.remoteness(id));
    let verdicts = commanders.iter().map(|&id| has_command_for(view, ask, id, unit));
    let spare = commanders.iter().map(|&id| view.field[id].phase.spare.towards(&[unit])).max();
    let choice = Choice::new(unit, &view.field[unit].name).unless(any_allowed(verdicts));
    match spare {
        Some(spare @ 1..) => choice.note(format!("{spare} CP left")).marked(true),
        _ => choice,
    }
}

/// Allows what any of them allows, or else refuses as the first does.
fn any_allowed(verdicts: impl Iterator<Item = Result<(), Refusal>>) -> Result<(), Refusal> {
    verdicts.reduce(|first, next| first.or_else(|why| next.map_err(|_| why))).unwrap_or(Ok(()))
}

fn has_command_for(view: &View, ask: &Ask, id: LeaderId, unit: UnitId) -> Result<(), Refusal> {
    let field = &view.field;
    field.may_command(&view.viewer, id, unit)?;
    // A typed command is judged on its own, so that the refusal is about what he asked for.
    if ask.draft.typed && ask.has("to") {
        return Ok(());
    }
    let mut commands = Command::ALL
        .into_iter()
        .filter(|&command| field.may_take(unit, command).is_ok())
        .peekable();
    ensure!(commands.peek().is_some(), "{} can take no more commands this turn.", field[unit].name);
    any_allowed(commands.map(|command| within_reach(view, ask, id, unit, command)))
}

/// Prices it as if the unit stood well, since he may be about to say that it now does.
fn within_reach(
    view: &View,
    ask: &Ask,
    id: LeaderId,
    unit: UnitId,
    command: Command,
) -> Result<(), Refusal> {
    let field = &view.field;
    field.may_take(unit, command)?;
    let least = field
        .cost(unit, Position::default())
        .adjusted(field.likely_adjustment(ask, id, unit).at_best());
    view.affords(id, field[id].phase.spare.towards(&[unit]), least.total())
}

impl Field {
    fn may_command(&self, by: &Actor, id: LeaderId, unit: UnitId) -> Result<(), Refusal> {
        self.ready(by, id)?;
        let name = &self.own_unit(id, unit)?.name;
        match self.non_com_in_charge(unit).filter(|&non_com| non_com != id) {
            None => Ok(()),
            Some(non_com) => Err(Refusal(format!(
                "{} commands {name} until he has checked and has no cards.",
                self[non_com].name
            ))),
        }
    }

    /// Rule 22. Before his check nobody knows whether he will have a card.
    pub fn non_com_in_charge(&self, unit: UnitId) -> Option<LeaderId> {
        self.non_com(unit).filter(|&id| self[id].held > 0 || self[id].phase.stage == Stage::ToCheck)
    }

    fn may_take(&self, id: UnitId, command: Command) -> Result<(), Refusal> {
        let (unit, name) = (&self[id], &self[id].name);
        ensure!(
            unit.state != State::Broken || command == Command::Reorder,
            "{name} is broken, and takes only Reorder."
        );
        ensure!(
            !unit.phase.commands.contains(&command.kind()),
            "{name} has {} this turn. A unit manoeuvres, shoots and reorders once each.",
            command.kind().done()
        );
        ensure!(
            command != Command::Skirmish || unit.light,
            "Only light troops skirmish, and {name} is formed."
        );
        ensure!(
            command != Command::Reorder || unit.state != State::InOrder,
            "{name} is in good order. If that is wrong, record it as disordered first."
        );
        Ok(())
    }

    fn deed(&self, unit: UnitId, command: Command, shoots: bool) -> String {
        match command {
            Command::Skirmish if shoots => "skirmish, shooting before or after it moves".to_owned(),
            Command::Reorder if self[unit].state == State::Broken => "rally".to_owned(),
            _ => command.label().to_lowercase(),
        }
    }

    pub fn obey(&mut self, id: UnitId, command: Command) {
        let unit = &mut self[id];
        unit.phase.commands.insert(command.kind());
        if command == Command::Reorder {
            unit.phase.rallied |= unit.state == State::Broken;
            unit.state = State::InOrder;
        }
    }
}

/// What was declared and cost nothing, so that the opponent can object to that too.
fn claims(position: Position) -> &'static str {
    match (position.far, position.near) {
        (Some(false), Some(false)) => " (in command, clear of the enemy)",
        (Some(false), _) => " (in command)",
        (_, Some(false)) => " (clear of the enemy)",
        _ => "",
    }
}

impl Cards {
    pub(super) fn command(
        &mut self,
        by: &Actor,
        Order { leader, unit, command, shoots, far, near, adjustment, cards }: Order,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let field = &mut self.field;
        field.may_command(by, leader, unit)?;
        field.may_take(unit, command)?;
        let shoots = shoots && command == Command::Skirmish;
        if shoots {
            field.may_take(unit, Command::Shoot)?;
            field[unit].phase.commands.insert(Kind::Shoot);
        }
        field.adjust(leader, unit, adjustment)?;
        let position = field.position(unit, command, far, near);
        let cost = field.cost(unit, position).adjusted(adjustment);
        let deed =
            format!(" to {}: {cost}{}.", field.deed(unit, command, shoots), claims(position));
        cx.tell(text![strong(&field[leader].name), " orders ", strong(&field[unit].name), deed]);
        let rallies = field[unit].state == State::Broken;
        (field[unit].far, field[unit].near) = (far, near);
        field.obey(unit, command);
        self.pay(leader, &[unit], cost.total(), &cards, cx)?;
        if rallies {
            cx.tell("If your rules make the rally fail, record that.");
        }
        Ok(())
    }
}
