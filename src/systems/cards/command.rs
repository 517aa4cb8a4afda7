//! A command to one unit (rules 11 to 15, 21 and 22).

use serde::{Deserialize, Serialize};

use super::cost::{Adjustment, Command, DISCOUNT, EXTRA, Kind, Position};
use super::field::{Field, LeaderId, Stage, State, UnitId};
use super::manoeuvre::{FACING, REACHES, TARGET};
use super::payment::CARDS;
use super::senior::SENIOR;
use super::survey::report;
use super::{Action, Cards, View};
use crate::battle::map::{DESTINATION, HALF, ask_move_to, spot_arg, suggest_spots};
use crate::battle::{Context, System};
use crate::deck::Card;
use crate::engine::{
    Actor, Arg, Ask, Choice, DialogueStop, Refusal, Spec, Verb, Weight, ensure, refuse, strong,
    text,
};
use crate::map::{Facing, Move, TooFar};

const SPOT: Arg = spot_arg("spot", "With a map: where it moves, such as C4, Mill or 6 north");

pub const VERB: Verb<View, Action> = Spec::new("command", "Command", "Buy a command for one unit")
    .args(&[
        Arg::choice("unit", "The unit"),
        Arg::choice("to", "What it is to do"),
        CARDS,
        Arg::switch(
            "near",
            "It is near a known formed enemy. Left out: as measured, or as last time",
        ),
        Arg::switch(
            "far",
            "It is more than one move from its leader. Left out: as measured, or as last time",
        ),
        DISCOUNT,
        EXTRA,
        Arg::switch("shoots", "In a skirmish move, it also shoots"),
        Arg::choice("leader", "Who commands, if not the unit’s own leader"),
        SENIOR,
        SPOT,
        FACING,
        TARGET,
        REACHES,
        HALF,
        DESTINATION,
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    moves: Vec<Move>,
    /// Of a charge on a map.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    target: Option<UnitId>,
}

fn dialogue(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let field = &view.field;
    view.seated()?;
    field.with_units()?;
    if let Some(map) = view.map.as_ref().filter(|_| !ask.has("unit")) {
        suggest_spots(map, ask, &[SPOT.name], None)?;
    }
    let senior = view.ask_senior(ask)?;
    let commanders = |unit| senior.map_or_else(|| field.commanders(unit).collect(), |id| vec![id]);
    let mut units: Vec<UnitId> = field.unit_ids().collect();
    units.sort_by_key(|&unit| commanders(unit).into_iter().map(|id| view.remoteness(id)).min());
    units.sort_by_key(|&unit| senior.is_some_and(|id| !field.may_lead(id, unit)));
    let units = Vec::from_iter(units.iter().map(|&it| unit_choice(view, ask, it, commanders(it))));
    let unit = ask.choose("unit", "Command which unit?", units)?;
    view.only_on_a_map(ask, &[SPOT, FACING, TARGET, REACHES, HALF, DESTINATION])?;
    if let Some(map) = &view.map {
        suggest_spots(map, ask, &[SPOT.name], Some(unit.0))?;
        ask.foresee(FACING.name, Facing::COMPASS.map(|(_, way, _)| Choice::new((), way)));
    }
    ask_order(view, ask, unit, commanders(unit)).map(Action::Command)
}

fn ask_order(
    view: &View,
    ask: &mut Ask,
    unit: UnitId,
    commanders: Vec<LeaderId>,
) -> Result<Order, DialogueStop> {
    let (field, survey) = (&view.field, view.survey());
    let choice = |id: LeaderId| {
        Choice::new(id, &field[id].name).unless(has_command_for(view, ask, id, unit))
    };
    let leaders: Vec<_> = commanders.into_iter().map(choice).collect();
    let leader = ask.one("leader", "Who gives the command?", leaders)?;
    field.warn_of_loss(ask, leader, &[unit])?;

    let (mut far, mut near) =
        on_the_map(view, ask, leader, unit).unwrap_or((field[unit].far, field[unit].near));
    let commands = Command::ALL.map(|command| {
        let cost = field.cost(unit, field.position(unit, command, far, near));
        let cost = cost.adjusted(field.likely_adjustment(ask, leader, unit)).total();
        let choice = Choice::new(command, command.label()).note(format!("{cost} CP"));
        choice.unless(within_reach(view, ask, leader, unit, command))
    });
    let command = ask.one("to", format!("Which command for {}?", field[unit].name), commands)?;

    let matters = field.position(unit, command, far, near);
    if survey.is_none() && (matters.near.is_some() || ask.has("near")) {
        near = ask.switch("near", "Near the enemy", near);
    }
    if survey.is_none() && (matters.far.is_some() || ask.has("far")) {
        far = ask.switch("far", "Out of command", far);
    }
    let goes = matches!(command, Command::Move | Command::Skirmish);
    let turns = goes || command == Command::Change;
    for (arg, fits) in [(SPOT, goes), (FACING, turns), (TARGET, command == Command::Charge)] {
        ensure!(fits || !ask.has(arg.name), "{} takes no “{}”.", command.label(), arg.name);
    }
    let (target, mut moves) = match (survey, command) {
        (Some(survey), Command::Charge) => {
            survey.ask_charge(ask, unit).map(|(target, made)| (Some(target), vec![made]))?
        }
        (Some(survey), Command::Change) => (None, survey.ask_facing(ask, unit)?),
        _ => (None, Vec::new()),
    };
    let may_shoot = field.may_take(unit, Command::Shoot).is_ok();
    let shoots = command == Command::Skirmish
        && (may_shoot || ask.has("shoots"))
        && ask.switch("shoots", "Shoots too", true);
    if shoots {
        field.may_take(unit, Command::Shoot)?;
    }
    let adjustment = field.ask_adjustment(ask, leader, unit)?;
    let position = field.position(unit, command, far, near);
    let cost = field.cost(unit, position).adjusted(adjustment);
    let deed = field.deed(unit, command, shoots);
    ask.note(text![strong(&field[unit].name), format!(" to {deed}: {cost}.")]);
    let measured = survey.and_then(|it| report(it.measured(leader, unit, position)));
    measured.into_iter().for_each(|line| ask.note(line));
    let spare = field[leader].phase.spare.towards(&[unit]);
    let cards = view.ask_payment(ask, leader, spare, cost.total())?;
    if let Some(map) = view.map.as_ref().filter(|_| goes) {
        moves = ask_move_to(map, ask, SPOT.name, "Where to?", &[unit.0], TooFar::Warn)?;
    }
    Ok(Order { leader, unit, command, shoots, far, near, adjustment, cards, moves, target })
}

/// Whether it is out of command, and near the enemy: as typed, or else as measured.
fn on_the_map(view: &View, ask: &Ask, leader: LeaderId, unit: UnitId) -> Option<(bool, bool)> {
    let (survey, typed) = (view.survey()?, |arg| ask.draft.number(arg).map(|it| it != 0));
    let far = typed("far").unwrap_or_else(|| survey.is_far(leader, unit));
    Some((far, typed("near").unwrap_or_else(|| survey.is_near(unit))))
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
    let allowed = first_allowed(verdicts).transpose();
    let choice = Choice::new(unit, &view.field[unit].name).unless(allowed);
    match spare {
        Some(spare @ 1..) => choice.note(format!("{spare} CP left")).marked(true),
        _ => choice,
    }
}

/// The first that succeeds, or else the first failure. It tries no more than it must.
pub fn first_allowed<T, E>(mut tries: impl Iterator<Item = Result<T, E>>) -> Option<Result<T, E>> {
    Some(tries.next()?.or_else(|why| tries.find(Result::is_ok).unwrap_or(Err(why))))
}

fn has_command_for(view: &View, ask: &Ask, id: LeaderId, unit: UnitId) -> Result<(), Refusal> {
    let field = &view.field;
    field.may_command(&view.viewer, id, unit)?;
    // A typed command is judged on its own, so that the refusal is about what was asked for.
    if ask.draft.typed && ask.has("to") {
        return Ok(());
    }
    let open = Command::ALL.into_iter().filter(|&command| field.may_take(unit, command).is_ok());
    first_allowed(open.map(|command| within_reach(view, ask, id, unit, command)))
        .unwrap_or_else(|| refuse!("{} can take no more commands this turn.", field[unit].name))
}

/// With no map, prices it as if the unit stood well, since the player may be about to say so.
fn within_reach(
    view: &View,
    ask: &Ask,
    id: LeaderId,
    unit: UnitId,
    command: Command,
) -> Result<(), Refusal> {
    let field = &view.field;
    field.may_take(unit, command)?;
    let (far, near) = on_the_map(view, ask, id, unit).unwrap_or_default();
    let least = field
        .cost(unit, field.position(unit, command, far, near))
        .adjusted(field.likely_adjustment(ask, id, unit).at_best());
    view.affords(id, field[id].phase.spare.towards(&[unit]), least.total())?;
    let charging = view.survey().filter(|_| command == Command::Charge);
    charging.map_or(Ok(()), |survey| survey.any_charge(ask, unit).map(drop))
}

impl Field {
    fn may_command(&self, by: &Actor, id: LeaderId, unit: UnitId) -> Result<(), Refusal> {
        self.ready(by, id)?;
        let name = &self.own_unit(id, unit)?.name;
        if let Some(other) = self.non_com_in_charge(unit).filter(|&non_com| non_com != id) {
            refuse!("{} commands {name} until he has checked and has no cards.", self[other].name);
        }
        Ok(())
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
        Order { leader, unit, command, shoots, far, near, adjustment, cards, moves, target }: Order,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let map = self.map(cx);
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
        if let Some(survey) = field.on(map.as_ref()) {
            let mut facts = survey.measured(leader, unit, position);
            facts.extend(survey.reach(target, &moves));
            report(facts).into_iter().for_each(|line| _ = cx.tell(line));
        }
        let rallies = field[unit].state == State::Broken;
        (field[unit].far, field[unit].near) = (far, near);
        field.obey(unit, command);
        self.pay(leader, &[unit], cost.total(), &cards, cx)?;
        self.manoeuvre(command, &[unit], &moves, cx)?;
        if rallies {
            cx.tell("If your rules make the rally fail, record that.");
        }
        Ok(())
    }
}
