//! Dispatches in random games.

use std::borrow::Cow;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::table::Move;
use super::tapper;
use crate::battle::Battle;
use crate::dispatches::{Letter, MESSAGE, Party, TELL, Writer};
use crate::engine::ask::Draft;
use crate::engine::random::Draw;
use crate::engine::{Actor, Ask, Effects};

/// Written by tapping, as a player or as the neutral umpire.
pub fn dispatch(battle: &dyn Battle, by: &Actor, rng: &mut ChaCha8Rng) -> Option<Move> {
    let forces = &*battle.forces().known_to(by);
    let commanders = Vec::from_iter(forces.listed().filter(|it| forces.seats.contains(it)));
    let writer = Writer {
        forces: Cow::Borrowed(forces),
        own: by.seats.iter().map(|&seat| (Party::Commander(seat), Ok(()))).collect(),
        commanders,
        sent: Box::new(|_| 0),
        has_neutral_umpire: true,
        in_lobby: false,
        armies_are_hidden: battle.forces().fog.is_on(),
    };
    let dialogue = |ask: &mut Ask| match by.sees_all {
        true => writer.tell(ask).map(|letters| json!(letters.first())),
        false => writer.message(ask).map(|letter| json!(letter)),
    };
    let spec = if by.sees_all { &TELL } else { &MESSAGE };
    let letter: Value = tapper::tap_if_offered(spec, Draft::default(), &dialogue, rng)?;
    let letter: Letter = serde_json::from_value(letter).unwrap();
    let sent = battle.dispatches().sent_by(letter.from, battle.turn());
    letter.from.may_send_more(sent, forces).ok()?;
    let text = format!("Dispatch {}", rng.random_range(0..1000));
    Some(Move::Send(by.clone(), Letter { text, ..letter }))
}

/// What a viewer has at hand, and how near their limit they are.
pub fn sight(battle: &dyn Battle, viewer: &Actor) -> String {
    let (dispatches, turn) = (battle.dispatches(), battle.turn());
    let sent = viewer.seats.iter().map(|&seat| dispatches.sent_by(Party::Commander(seat), turn));
    format!("{:?} {:?}", dispatches.received(battle.forces(), turn, viewer), Vec::from_iter(sent))
}

pub fn is_for(battle: &dyn Battle, letter: &Letter, viewer: &Actor) -> bool {
    let own = viewer.seats.iter().copied();
    letter.to == Party::Everyone || !letter.readers(battle.forces(), own).is_empty()
}

pub fn risks_a_courier(effects: &Effects) -> bool {
    effects.draws.iter().any(|draw| matches!(draw, Draw::Die { sides: 100, .. }))
}
