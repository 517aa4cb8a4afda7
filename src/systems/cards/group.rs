//! One command to a chain of units (rules 17 to 20).

use serde::{Deserialize, Serialize};

use super::command::first_allowed;
use super::cost::{Adjustment, Command, Cost, DISCOUNT, EXTRA};
use super::field::{Field, LeaderId, Role, State, UnitId};
use super::manoeuvre::{PACE, REACHES};
use super::payment::CARDS;
use super::survey::report;
use super::{Action, Cards, View};
use crate::battle::{Context, System};
use crate::deck::Card;
use crate::engine::ask::Answer;
use crate::engine::words::all_of;
use crate::engine::{
    Actor, Arg, Ask, Choice, DialogueStop, Refusal, Set, Spec, Verb, ensure, refuse, strong, text,
};
use crate::map::Move;

pub const VERB: Verb<View, Action> = Spec::new(
    "group",
    "Group command",
    "Give one command to an attached leader’s chain of units",
)
.args(&[
    Arg::choice("to", "What the group is to do"),
    Arg::choice("units", "The chain, parted by commas, or “All”. On a map it is measured"),
    CARDS,
    Arg::choice(
        "near",
        "Those near a formed enemy, “All” or “None”. Left out: as measured, or as last time",
    ),
    DISCOUNT,
    EXTRA,
    Arg::choice("leader", "The attached leader"),
    PACE,
    REACHES,
])
.asks(dialogue);

/// Each with what the players must see to on the table (rule 19).
const COMMANDS: [(Command, &str); 4] = [
    (Command::Move, "All move straight ahead, at the pace of the slowest."),
    (Command::Charge, "All charge at the pace of the slowest, and only if it can reach."),
    (
        Command::Shoot,
        "One at a time, each shoots at the nearest enemy ahead or the last to fire on it.",
    ),
    (Command::Reorder, "Their disorder is cleared."),
];

#[derive(Serialize, Deserialize)]
pub struct Order {
    leader: LeaderId,
    command: Command,
    chain: Vec<UnitId>,
    /// Those that are near a known formed enemy.
    near: Vec<UnitId>,
    adjustment: Adjustment,
    cards: Vec<Card>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    moves: Vec<Move>,
    /// Of the slowest unit's charge on a map.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    target: Option<UnitId>,
}

fn dialogue(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (field, survey) = (&view.field, view.survey());
    field.with_units()?;
    view.only_on_a_map(ask, &[PACE, REACHES])?;
    // The map finds the chain, unless one is typed.
    let linking = survey.filter(|_| !ask.has("units"));
    let leaders = view.leader_choices(|id| {
        let anchor = field.anchor(&view.viewer, id)?;
        let least = Cost::default().adjusted(field.likely_adjustment(ask, id, anchor).at_best());
        view.affords(id, field[id].phase.spare.points, least.total())?;
        let Some(survey) = linking else { return Ok(None) };
        let (chain, link, name) = (survey.chain(id, anchor), survey.link(), &field[anchor].name);
        ensure!(
            chain.len() > 1,
            "No other unit of {} is within {link} of {name}. “units” overrules the map.",
            field[id].name
        );
        first_allowed(COMMANDS.iter().map(|(it, _)| field.compliers(&chain, *it))).transpose()
    })?;
    let leader = ask.one("leader", "Whose group?", leaders)?;
    let anchor = field.anchor(&view.viewer, leader)?;

    // A senior who is with his own units is offered only those, which stand near him.
    let at_home =
        survey.is_none() && field[anchor].leader() == leader && field.units_of(leader).count() > 1;
    let offered = |&unit: &UnitId| !at_home || field[unit].leader() == leader;
    let own = match linking {
        Some(survey) => survey.chain(leader, anchor),
        None => field.units_below(leader).filter(offered).collect(),
    };
    let commands = COMMANDS.map(|(command, _)| {
        let charging = linking.filter(|_| command == Command::Charge);
        let can = field.compliers(&own, command).and_then(|units| {
            charging.map_or(Ok(()), |survey| survey.group_charge(ask, &units).map(drop))
        });
        Choice::new(command, command.label()).unless(can)
    });
    let command =
        ask.one("to", format!("What is {}’s group to do?", field[leader].name), commands)?;

    let listed = match linking {
        Some(_) => own,
        None => ask_chain(field, ask, leader, anchor, command, own)?,
    };
    let chain = field.chain(leader, anchor, &listed)?;
    let compliers = field.compliers(&chain, command)?;
    field.warn_of_loss(ask, leader, &chain)?;

    let near = match survey.filter(|_| !ask.has("near")) {
        Some(survey) => compliers.iter().copied().filter(|&unit| survey.is_near(unit)).collect(),
        None => ask_near(field, ask, &compliers, command)?,
    };
    let adjustment = field.ask_adjustment(ask, leader, anchor)?;
    let cost = field.group_cost(&compliers, command, &near).adjusted(adjustment);
    let deed = command.label().to_lowercase();
    ask.note(text![strong(field.names(&compliers)), format!(" to {deed}: {cost}.")]);
    field.left_out(&chain, command).into_iter().for_each(|line| ask.note(line));
    let (target, moves) = match (survey, command) {
        (Some(survey), Command::Move) => (None, survey.ask_advance(ask, anchor, &compliers)?),
        (Some(survey), Command::Charge) => {
            survey.group_charge(ask, &compliers).map(|(target, moves)| (Some(target), moves))?
        }
        _ => (None, Vec::new()),
    };
    let spare = field[leader].phase.spare.towards(&chain);
    let cards = view.ask_payment(ask, leader, spare, cost.total())?;
    Ok(Action::Group(Order { leader, command, chain, near, adjustment, cards, moves, target }))
}

fn ask_chain(
    field: &Field,
    ask: &mut Ask,
    leader: LeaderId,
    anchor: UnitId,
    command: Command,
    own: Vec<UnitId>,
) -> Result<Vec<UnitId>, DialogueStop> {
    let mut sets = vec![set("All", &own, &own)];
    let last: Vec<UnitId> =
        own.iter().copied().filter(|unit| field[leader].chain.contains(unit)).collect();
    if last != own && last.contains(&anchor) && field.compliers(&last, command).is_ok() {
        sets.push(set("As last time", &own, &last));
    }
    let prompt =
        format!("Which units are linked to {} by gaps of 3 inches or less?", field[anchor].name);
    ask.many("units", prompt, choices(field, &own), 1..=own.len(), sets)
}

fn ask_near(
    field: &Field,
    ask: &mut Ask,
    compliers: &[UnitId],
    command: Command,
) -> Result<Vec<UnitId>, DialogueStop> {
    let matters = |&unit: &UnitId| field.position(unit, command, false, false).near.is_some();
    let last: Vec<UnitId> = compliers.iter().copied().filter(|&unit| field[unit].near).collect();
    let as_before = set("As last time", compliers, &last);
    if !ask.has("near") && !compliers.iter().any(matters) {
        return Ok(last);
    }
    if ask.draft.typed {
        // Written into the draft, so that it is not asked after all when the cards are tapped.
        ask.draft.answers.entry("near").or_insert_with(|| Answer::Picked(as_before.places.clone()));
    }
    let mut sets = vec![Set::new("None", []), set("All", compliers, compliers)];
    if !last.is_empty() && last != compliers {
        sets.push(as_before);
    }
    let prompt = "Which are near a known formed enemy?";
    ask.many("near", prompt, choices(field, compliers), 0..=compliers.len(), sets)
}

fn choices(field: &Field, units: &[UnitId]) -> Vec<Choice<UnitId>> {
    units.iter().map(|&unit| Choice::new(unit, &field[unit].name)).collect()
}

fn set(label: &str, listed: &[UnitId], chosen: &[UnitId]) -> Set {
    Set::new(label, (0..listed.len()).filter(|&place| chosen.contains(&listed[place])))
}

impl Field {
    /// The unit from which his chain runs.
    fn anchor(&self, by: &Actor, id: LeaderId) -> Result<UnitId, Refusal> {
        let leader = self.ready(by, id)?;
        let name = &leader.name;
        ensure!(leader.role != Role::NonCom, "{name} is a non-com, and gives no group commands.");
        ensure!(self.units_below(id).count() > 1, "{name} has too few units for a group.");
        leader
            .attached
            .ok_or_else(|| Refusal(format!("{name} must attach to a unit of the group first.")))
    }

    /// The listed units and his own, in the roster's order.
    fn chain(
        &self,
        id: LeaderId,
        anchor: UnitId,
        listed: &[UnitId],
    ) -> Result<Vec<UnitId>, Refusal> {
        listed.iter().try_for_each(|&unit| self.own_unit(id, unit).map(drop))?;
        let linked = |unit: &UnitId| *unit == anchor || listed.contains(unit);
        let chain: Vec<UnitId> = self.units_below(id).filter(linked).collect();
        ensure!(chain.len() > 1, "List at least one unit besides {}.", self[anchor].name);
        Ok(chain)
    }

    /// Why a unit of the chain is left out, if it is (rules 18, 19 and 22).
    fn excuse(&self, id: UnitId, command: Command) -> Option<String> {
        let unit = &self[id];
        if unit.state == State::Broken {
            Some("broken".to_owned())
        } else if unit.phase.rallied {
            Some("rallied this turn".to_owned())
        } else if unit.phase.commands.contains(&command.kind()) {
            Some(format!("has {}", command.kind().done()))
        } else {
            self.non_com_in_charge(id).map(|non_com| format!("under {}", self[non_com].name))
        }
    }

    fn left_out(&self, chain: &[UnitId], command: Command) -> Option<String> {
        let excused = chain.iter().filter_map(|&unit| {
            self.excuse(unit, command).map(|why| format!("{} ({why})", self[unit].name))
        });
        let excused = all_of(excused);
        (!excused.is_empty()).then(|| format!("Left out: {excused}."))
    }

    fn compliers(&self, chain: &[UnitId], command: Command) -> Result<Vec<UnitId>, Refusal> {
        let complies = |&unit: &UnitId| self.excuse(unit, command).is_none();
        let compliers: Vec<UnitId> = chain.iter().copied().filter(complies).collect();
        ensure!(
            !compliers.is_empty(),
            "No unit of that chain can take the command. {}",
            self.left_out(chain, command).unwrap_or_default()
        );
        ensure!(
            command != Command::Reorder
                || compliers.iter().any(|&unit| self[unit].state == State::Disordered),
            "No unit of that chain has disorder to clear. A broken unit is rallied on its own."
        );
        Ok(compliers)
    }

    /// Rule 20, before the discount.
    fn group_cost(&self, units: &[UnitId], command: Command, near: &[UnitId]) -> Cost {
        let cost = |&unit: &UnitId| {
            self.cost(unit, self.position(unit, command, false, near.contains(&unit)))
        };
        units.iter().map(cost).max_by_key(Cost::total).unwrap_or_default()
    }

    pub fn names(&self, units: &[UnitId]) -> String {
        all_of(units.iter().map(|&unit| &self[unit].name))
    }
}

impl Cards {
    pub(super) fn command_group(
        &mut self,
        by: &Actor,
        Order { leader, command, chain, near, adjustment, cards, moves, target }: Order,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let map = self.map(cx);
        let field = &mut self.field;
        let anchor = field.anchor(by, leader)?;
        let Some((_, reminder)) = COMMANDS.iter().find(|(allowed, _)| *allowed == command) else {
            refuse!("A group can move straight ahead, charge, shoot or reorder.");
        };
        let chain = field.chain(leader, anchor, &chain)?;
        let compliers = field.compliers(&chain, command)?;
        field.adjust(leader, anchor, adjustment)?;
        let cost = field.group_cost(&compliers, command, &near).adjusted(adjustment);
        let deed = format!(" to {} as a group: {cost}.", command.label().to_lowercase());
        let whom = strong(field.names(&compliers));
        cx.tell(text![strong(&field[leader].name), " orders ", whom, deed]);
        if let Some(left_out) = field.left_out(&chain, command) {
            cx.tell(left_out);
        }
        if let Some(survey) = field.on(map.as_ref()) {
            let declared = compliers.iter().filter_map(|&unit| {
                Some((unit, field.position(unit, command, false, near.contains(&unit)).near?))
            });
            let mut facts = survey.measured_for_group(leader, anchor, &chain, declared);
            facts.extend(survey.reach(target, &moves));
            report(facts).into_iter().for_each(|line| _ = cx.tell(line));
        }
        for &unit in &compliers {
            field[unit].near = near.contains(&unit);
            field.obey(unit, command);
        }
        self.pay(leader, &chain, cost.total(), &cards, cx)?;
        self.field[leader].chain = chain;
        if map.is_none() {
            cx.tell(format!("{reminder} Check that no gap in the chain was over 3 inches."));
        } else if moves.is_empty() {
            cx.tell(*reminder);
        }
        self.manoeuvre(command, &compliers, &moves, cx)
    }
}
