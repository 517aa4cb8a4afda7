//! What `/map` does to a battle, and who may do it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::NONE;
use crate::battle::army::Returns;
use crate::battle::{Context, System};
use crate::engine::{Actor, Audience, EntryId, Refusal, Side, Text, ensure, refuse, strong, text};
use crate::forces::{Fog, Forces};
use crate::map::{Mark, Move, TooFar, View};

/// The field that tells one of these actions from a system's own.
pub const TAG: &str = "map";

/// More moves than this are told in one line.
const MOST_TOLD: usize = 4;

/// It goes into the log, so its fields are a promise.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Place(Vec<Move>),
    Move(Vec<Move>),
    Mark(Mark),
    Unmark(Mark),
}

pub fn apply<S: System>(
    system: &mut S,
    by: &Actor,
    action: Action,
    cx: &mut Context,
) -> Result<(), Refusal> {
    let Some(map) = &mut cx.map else { refuse!("{NONE}") };
    let (view, forces) = (map.view(system, &Returns::new(), by), system.forces());
    let (mark, done) = match action {
        Action::Place(moves) => {
            for made in &moves {
                may_place(&view, forces, by, made.who)?;
                ensure!(
                    view.battlefield().can_stand(made.route.end()),
                    "Nobody can stand there now."
                );
            }
            let before = system.clone();
            if forces.fog.is_on() {
                // Older arrows stay, or their going would betray it.
                map.positions.apply(&moves, &map.field)?;
                announce_in_fog(&view, forces, &moves, cx);
            } else {
                announce(&view, &moves).into_iter().for_each(|line| _ = cx.tell(line));
                cx.make(&moves)?;
            }
            return if view.turn.is_none() { Ok(()) } else { system.resume(&before, cx) };
        }
        Action::Move(moves) => {
            ensure!(view.turn.is_some(), "The game has not started.");
            for made in &moves {
                may_command(forces, by, made.who)?;
                check_moves(&view, std::slice::from_ref(made), system.may_move(by, made.who)?)?;
            }
            ensure!(!moves.is_empty(), "Name a unit to move.");
            return system.move_counters(by, moves, cx);
        }
        Action::Mark(mark) => {
            may_mark(forces, by, mark.side)?;
            view.mark(&mark.at.to_string(), &mark.text, mark.side)?;
            map.positions.marks.push(mark.clone());
            (mark, "Marked: ")
        }
        Action::Unmark(mark) => {
            may_mark(forces, by, mark.side)?;
            ensure!(view.marks().contains(&mark), "That mark is not on the map.");
            map.positions.marks.retain(|it| *it != mark);
            (mark, "Taken off the map: ")
        }
    };
    let line = text![done, strong(view.label_of(&mark)), "."];
    match mark.side {
        Some(side) if forces.fog.is_on() => cx.tell_to(Audience::Side(side), line),
        Some(side) => {
            cx.whisper(forces.seats.iter().copied().filter(|&it| forces[it].side == side), line)
        }
        None => cx.tell(line),
    };
    Ok(())
}

/// Refuses moves that were planned for a map which has changed since, or that are too long.
pub fn check_moves(map: &View, moves: &[Move], too_far: TooFar) -> Result<(), Refusal> {
    for Move { who, route, .. } in moves {
        let counter = map.placed(*who)?;
        let name = &counter.profile.name;
        ensure!(
            counter.profile.id == *who && counter.at == route.start(),
            "{name} no longer stands where that move starts."
        );
        let fits = too_far == TooFar::Warn || route.cost <= map.allowance(&counter.profile);
        ensure!(fits, "{name} cannot go that far now.");
    }
    Ok(())
}

/// The lines that tell of these moves. Call it before they are made.
pub fn announce(map: &View, moves: &[Move]) -> Vec<Text> {
    let Some((first, rest)) = moves.split_first().filter(|_| moves.len() > MOST_TOLD) else {
        return moves.iter().map(|made| map.describe(made)).collect();
    };
    let most = rest.iter().map(|made| made.excess).max().filter(|it| it.0 > 0);
    let excess =
        most.map(|it| format!(", passing an allowance by up to {}", map.ground().show_move(it)));
    let others = format!(" {} others take their places{}.", rest.len(), excess.unwrap_or_default());
    vec![map.describe(first).and(others)]
}

/// Tells each side of its own moves, or with `fog: commander` in a battle each player of theirs.
pub(super) fn announce_in_fog(map: &View, forces: &Forces, moves: &[Move], cx: &mut Context) {
    let by_player = forces.fog == Fog::Commander && map.turn.is_some();
    let mut groups: BTreeMap<_, Vec<Move>> = BTreeMap::new();
    for made in moves {
        let player = cx.player_of(forces.seat_of(made.who)).filter(|_| by_player);
        groups.entry((forces[made.who].side, player)).or_default().push(made.clone());
    }
    for ((side, _), moves) in groups {
        let mut seats = Vec::from_iter(moves.iter().map(|it| forces.seat_of(it.who)));
        seats.sort_unstable();
        seats.dedup();
        let audience = if by_player { Audience::Seats(seats) } else { Audience::Side(side) };
        cx.tell_to(audience, Text::join(announce(map, &moves), "\n"));
    }
}

pub fn may_place(map: &View, forces: &Forces, by: &Actor, id: EntryId) -> Result<(), Refusal> {
    ensure!(forces.has(id), "That unit is not on the field.");
    let name = &map.placed(id)?.profile.name;
    ensure!(
        forces.answers_to(by, id) && is_in_hand(forces, by, id),
        "{name} is not yours. Its own player or the umpire can place it."
    );
    ensure!(
        by.umpire || map.is_newcomer(id),
        "{name} is in the battle, and goes by /map move. {} umpire can place it anywhere.",
        if forces.fog.is_on() { "A neutral" } else { "The" }
    );
    Ok(())
}

/// An umpire who plays has no say in the enemy's moves.
pub fn may_command(forces: &Forces, by: &Actor, id: EntryId) -> Result<(), Refusal> {
    ensure!(forces.has(id), "That unit is not on the field.");
    let is_theirs = forces.chain(id).any(|above| by.runs(above)) || (by.umpire && by.sees_all);
    ensure!(is_theirs && is_in_hand(forces, by, id), "{} is not yours to move.", forces.name(id));
    Ok(())
}

/// With `fog: commander`, a superior's player does not know where it stands.
fn is_in_hand(forces: &Forces, by: &Actor, id: EntryId) -> bool {
    forces.fog != Fog::Commander || by.sees(forces.seat_of(id))
}

pub fn may_mark(forces: &Forces, by: &Actor, side: Option<Side>) -> Result<(), Refusal> {
    let plays = |&seat: &EntryId| side.is_none_or(|side| forces[seat].side == side);
    let umpires = by.umpire && (side.is_none() || by.sees_all);
    ensure!(
        umpires || by.seats.iter().any(plays),
        "Only a side’s own players mark the map for it."
    );
    Ok(())
}
