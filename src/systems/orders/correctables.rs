//! What the umpire can correct.

use std::sync::Arc;

use super::Orders;
use super::army::{Initiative, Unit};
use super::unit::{Morale, Motion, Presence};
use crate::engine::{Correctable, Refusal, Scale, ensure, refuse};

const INITIATIVES: [Option<Initiative>; 4] =
    [None, Some(Initiative::High), Some(Initiative::Medium), Some(Initiative::Low)];

pub fn list(game: &Orders) -> Vec<Correctable> {
    let mut correctables = Vec::new();
    for unit in game.army.units() {
        let (listing, state) = (&game.army[unit], game.state(unit));
        let correctable =
            |name, value, scale| Correctable::new(&listing.name, unit.0, name, value, scale);
        let stated = INITIATIVES.iter().position(|level| *level == listing.initiative);
        let levels = Scale::Words(&["unstated", "high", "medium", "low"]);
        correctables.push(correctable("initiative", stated.unwrap_or(0) as i32, levels));

        let mut secret = vec![
            correctable("presence", state.presence as i32, Scale::Words(&Presence::NAMES)),
            correctable("movement", state.motion as i32, Scale::Words(&Motion::NAMES)),
            correctable("morale", state.morale as i32, Scale::Words(&Morale::NAMES)),
            correctable("commander lost", state.commander_lost.into(), Scale::YES_NO),
            correctable("irregular", state.irregular.into(), Scale::YES_NO),
        ];
        if listing.parent.is_some() {
            secret.push(correctable(
                "detached",
                (state.with != listing.parent).into(),
                Scale::YES_NO,
            ));
        }
        if game.army.has_subordinates(unit) {
            let rallied = state.rallied_in == Some(game.turn);
            secret.push(correctable("tried a rally", rallied.into(), Scale::YES_NO));
        }
        let keeper = Some(game.army.seat_of(unit));
        correctables.extend(
            secret.into_iter().map(|correctable| Correctable { secret: keeper, ..correctable }),
        );
    }
    correctables
}

pub fn correct(game: &mut Orders, correctable: &Correctable, value: i32) -> Result<(), Refusal> {
    let (unit, yes, turn) = (Unit(correctable.index), value != 0, game.turn);
    ensure!(game.army.has(unit), "There is no such unit.");
    let parent = game.army[unit].parent;
    match correctable.name.as_str() {
        "initiative" => Arc::make_mut(&mut game.army).restate(unit, pick(&INITIATIVES, value)?),
        "presence" => game.state_mut(unit).presence = pick(&Presence::ALL, value)?,
        "movement" => game.state_mut(unit).motion = pick(&Motion::ALL, value)?,
        "morale" => game.state_mut(unit).morale = pick(&Morale::ALL, value)?,
        "commander lost" => game.state_mut(unit).commander_lost = yes,
        "irregular" => game.state_mut(unit).irregular = yes,
        "tried a rally" => game.state_mut(unit).rallied_in = yes.then_some(turn),
        "detached" => {
            let parent = parent.filter(|_| !yes);
            let circular = parent.is_some_and(|parent| game.carriers(parent).any(|up| up == unit));
            ensure!(!circular, "Its parent is attached to it. Detach that first.");
            let state = game.state_mut(unit);
            (state.with, state.rejoining, state.heading_back) = (parent, false, false);
        }
        other => refuse!("A unit has nothing called “{other}”."),
    }
    Ok(())
}

fn pick<T: Copy>(values: &[T], place: i32) -> Result<T, Refusal> {
    let value = usize::try_from(place).ok().and_then(|place| values.get(place));
    value.copied().ok_or_else(|| Refusal::new("That is not one of its values."))
}
