//! Seeded random games: no panic, no dead end, no broken invariant, and every offer is accepted.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::table::{Move, Table};
use super::{option_sets, seeds, systems, tapper};
use crate::battle::{Change, Scale};
use crate::engine::{Actor, Failure, Weight};

const MOVES: usize = 250;

#[test]
fn random_games_play_on_under_every_option() {
    for rules in systems() {
        for options in option_sets(rules) {
            let last_turn =
                seeds(0..3, &options).map(|it| play_out(Table::new(rules, &options, it))).max();
            assert!(
                last_turn > Some(1),
                "{} {options:?} never left its first turn",
                rules.about().id
            );
        }
    }
}

pub fn play_out((mut table, mut rng): (Table, ChaCha8Rng)) -> u32 {
    let (mut past, mut last_turn, mut saved) = (Vec::new(), 0, None);
    let mut sent = 0;
    for _ in 0..MOVES {
        assert_no_dead_end(&table);
        let Some(next) = table.next_move(&mut rng) else { continue };
        let moment = table.battle.moment();
        match table.play(&next) {
            Ok(_) => {}
            Err(Failure::Refused(_)) if next.may_be_refused() => continue,
            Err(failure) => panic!("{}: {next:?} failed: {failure}", table.name),
        }
        last_turn = last_turn.max(table.battle.turn());
        match next {
            Move::Act(_, action) => past.push(action),
            Move::Send(..) => sent += 1,
            Move::CarryOn => assert_ne!(table.battle.moment(), moment, "{}", table.name),
            Move::TimeOut(seat) => {
                let still = table.battle.awaited().iter().any(|wait| wait.seat == seat);
                assert!(
                    !still || table.battle.moment() != moment,
                    "{}: a time-out stalled",
                    table.name
                );
            }
        }
        match (rng.random_range(0..25), past.choose(&mut rng)) {
            (0, _) => correct_a_figure(&mut table, &mut rng),
            (1, _) => drop(table.change(&Actor::default(), Change::ReshuffleUnseen).unwrap()),
            (2..5, _) => {
                let saved = table.battle.save().unwrap();
                table = table.reloaded();
                assert_eq!(table.battle.save().unwrap().get(), saved.get(), "{}", table.name);
            }
            (5..12, Some(action)) => {
                let anyone = table.people.choose(&mut rng).unwrap().clone();
                assert_unoffered_is_harmless(&mut table, anyone, action);
            }
            (12, _) => match saved.take() {
                None => saved = Some((table.battle.save().unwrap(), table.filed.len(), sent)),
                Some((battle, filed, sent_then)) if rng.random() => {
                    table.restore(&battle, filed);
                    sent = sent_then;
                }
                Some(_) => {}
            },
            _ => {}
        }
    }
    let filed = table.filed.clone();
    table.change(&Actor::default(), Change::Finish(&filed)).unwrap();
    let opened = table.battle.dispatches().opened(table.battle.forces()).count();
    assert_eq!(opened, sent, "{}: the end must open each dispatch once", table.name);
    last_turn
}

fn assert_no_dead_end(table: &Table) {
    let awaited = table.battle.awaited();
    let decided = table.battle.view(&Actor::default()).panel().decided;
    assert!(
        decided || table.battle.awaits_umpire() || !awaited.is_empty(),
        "{}: nobody is awaited",
        table.name
    );
    if let Some(wait) = awaited.last() {
        let offered = tapper::on_offer(table.rules, &*table.battle.view(table.runner(wait.seat)));
        let has_button = offered
            .iter()
            .any(|(spec, draft)| spec.weight <= Weight::Plain || !draft.answers.is_empty());
        assert!(has_button, "{}: {wait:?} has no button", table.name);
    }
}

/// `apply` must not lean on the dialogue: an old action from anyone is played or refused, cleanly.
fn assert_unoffered_is_harmless(table: &mut Table, by: Actor, action: &serde_json::Value) {
    let by_spectator = table.play(&Move::Act(Actor::default(), action.clone()));
    assert!(
        matches!(by_spectator, Err(Failure::Refused(_))),
        "{}: a spectator did {action}",
        table.name
    );
    if let Err(Failure::Broken(cause)) = table.play(&Move::Act(by, action.clone())) {
        panic!("{}: {action} broke the game: {cause}", table.name);
    }
}

fn correct_a_figure(table: &mut Table, rng: &mut ChaCha8Rng) {
    let correctables = table.battle.correctables();
    let Some(correctable) = correctables.choose(rng) else { return };
    let value = match correctable.scale {
        Scale::Number { min, max } => rng.random_range(min..=max),
        Scale::Words(words) => rng.random_range(0..words.len() as i32),
    };
    let umpire = table.people[0].clone();
    if let Err(Failure::Broken(cause)) = table.change(&umpire, Change::Correct(correctable, value))
    {
        panic!("{}: setting {correctable:?} to {value} broke the game: {cause}", table.name);
    }
}
