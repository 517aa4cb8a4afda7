//! Who is awaited, in a line that a phone can show.

use std::collections::{BTreeMap, BTreeSet};

use crate::battle::Wait;
use crate::engine::text::Span;
use crate::engine::words::some_of;
use crate::engine::{Actor, Seat, Side, Text, strong, text};
use crate::game::{Game, SeatHolder};

/// The characters that a line may spend on names.
const NAMES: usize = 70;

/// Those who are awaited for one reason, and by one time.
#[derive(Default)]
struct Group {
    why: String,
    due: Option<i64>,
    holders: BTreeMap<SeatHolder, Vec<Seat>>,
    /// Sides in fog. Naming their players would show whose troops are on the field.
    hidden: BTreeSet<Side>,
}

/// `Waiting for Ann (Ney) and Bob (Picton) to seal their orders.`
pub fn lines(game: &Game, awaited: Vec<Wait>, reader: &Actor) -> Vec<Text> {
    let mut groups: Vec<Group> = Vec::new();
    for wait in awaited {
        let (holder, side) = (game.people().holder(wait.seat), game.side_of(wait.seat));
        let due = game.state().pace.deadline(holder);
        let place = groups.iter().position(|it| it.why == wait.why && it.due == due);
        let place = place.unwrap_or_else(|| {
            groups.push(Group { why: wait.why, due, ..Group::default() });
            groups.len() - 1
        });
        match game.knows(reader, side) {
            true => groups[place].holders.entry(holder).or_default().push(wait.seat),
            false => _ = groups[place].hidden.insert(side),
        }
    }
    let line = |Group { why, due, holders, hidden }| {
        let due = due.map(|due| text![", by ", Span::Time(due)]).unwrap_or_default();
        text!["Waiting for ", names(game, &holders, &hidden), format!(" {why}"), due, "."]
    };
    groups.into_iter().map(line).collect()
}

/// The players with their commands if those fit, or else as many of the players as do.
fn names(game: &Game, holders: &BTreeMap<SeatHolder, Vec<Seat>>, hidden: &BTreeSet<Side>) -> Text {
    let listed = |most: usize, with_commands: bool| {
        let names = holders.iter().take(most).map(|(holder, seats)| match holder {
            _ if !with_commands => strong(game.holder_name(*holder)),
            SeatHolder::Nobody => text![strong(command(game, seats)), " (vacant)"],
            _ => text![strong(game.holder_name(*holder)), format!(" ({})", command(game, seats))],
        });
        let more = (holders.len() > most).then(|| format!("{} more", holders.len() - most).into());
        let sides = hidden.iter().map(|side| strong(&game.forces().sides[side.0]));
        Text::all_of(names.chain(more).chain(sides))
    };
    let shorter = (1..=holders.len()).rev().map(|most| listed(most, false));
    let mut forms = [listed(holders.len(), true)].into_iter().chain(shorter);
    forms.find(|it| it.to_string().chars().count() <= NAMES).unwrap_or_else(|| listed(1, false))
}

/// The seats' names, or their side's if they are all of it.
fn command(game: &Game, seats: &[Seat]) -> String {
    let is_whole = |side: &Side| {
        seats.len() > 1 && {
            let of_side = game.seats_on(*side);
            of_side.len() == seats.len() && seats.iter().all(|seat| of_side.contains(seat))
        }
    };
    match game.sides().find(is_whole) {
        Some(side) => game.forces().sides[side.0].clone(),
        None => some_of(seats.iter().map(|&seat| game.seat_name(seat)), 2),
    }
}
