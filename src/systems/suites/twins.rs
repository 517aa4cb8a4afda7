//! Two games that differ only in one player's secrets must look the same to everyone else.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::table::{Move, Table};
use super::{option_sets, post, seeds, systems, tapper};
use crate::engine::{Actor, Effects, Failure, Notice};

const MOVES: usize = 120;
const STRETCH: usize = 10;

#[test]
fn twins_look_the_same_under_every_option() {
    for rules in systems() {
        for options in option_sets(rules) {
            for seed in seeds(10..12, &options) {
                compare_game(Table::new(rules, &options, seed));
            }
        }
    }
}

/// Now and then it goes back some moves, as an undo or a rewind does.
pub fn compare_game((mut table, mut rng): (Table, ChaCha8Rng)) {
    for stretch in 0..MOVES / STRETCH {
        let (saved, filed) = (table.battle.save().unwrap(), table.filed.len());
        (0..STRETCH).for_each(|_| compare_one_move(&mut table, &mut rng));
        if stretch % 4 == 2 {
            table.restore(&saved, filed);
        }
    }
}

/// All that a viewer can find out without acting.
fn sight(table: &Table, viewer: &Actor) -> String {
    let (battle, view) = (&table.battle, table.battle.view(viewer));
    let correctables = battle.correctables().into_iter().map(|correctable| {
        let known = correctable.secret.is_none_or(|seat| viewer.sees(seat));
        (correctable.who, correctable.name, known.then_some(correctable.value))
    });
    let public = (battle.awaited(), battle.moment(), battle.simultaneous());
    let armies = Vec::from_iter(battle.forces().listed().map(|id| battle.standing(id, viewer)));
    let (correctables, post) = (Vec::from_iter(correctables), post::sight(&**battle, viewer));
    format!("{}\n{public:?}\n{armies:?}\n{correctables:?}\n{post}", view.json())
}

fn heard<'a>(effects: &'a Effects, viewer: &Actor) -> Vec<&'a Notice> {
    effects.notices.iter().filter(|notice| notice.audience.includes(viewer)).collect()
}

fn compare_one_move(table: &mut Table, rng: &mut ChaCha8Rng) {
    let players = &table.people[..table.people.len() - 1];
    let hider = players.choose(rng).unwrap().clone();
    let mut others: Vec<Actor> = players.iter().filter(|other| **other != hider).cloned().collect();
    others.push(Actor::default());
    let viewer = others.choose(rng).unwrap();

    let mut twin = table.reloaded();
    twin.battle.disguise(&Actor::seated(hider.seats.clone()), &mut |size| {
        rng.random_range(0..size.max(1))
    });
    let name = table.name.clone();
    let (before, awaited) = (sight(table, viewer), table.battle.awaited());
    assert_eq!(before, sight(&twin, viewer), "{name}: {viewer:?} sees a secret of {hider:?}");

    let Some(next) = table.next_move(rng) else { return };
    let by = match &next {
        Move::Act(by, _) | Move::Send(by, _) => by.clone(),
        Move::CarryOn => Actor::default(),
        Move::TimeOut(seat) => table.runner(*seat).clone(),
    };
    let effects = match table.play(&next) {
        Ok(effects) => effects,
        Err(refusal @ Failure::Refused(_)) if next.may_be_refused() => {
            let knows = by == hider || by.sees_all;
            assert!(
                knows || twin.play(&next).err() == Some(refusal),
                "{name}: a secret refuses {next:?}"
            );
            return;
        }
        Err(failure) => panic!("{name}: {next:?}: {failure}"),
    };

    let quiet = heard(&effects, viewer).is_empty() && table.battle.awaited() == awaited;
    let is_sealed = matches!(next, Move::Act(..)) && !table.battle.simultaneous();
    if let Move::Send(_, letter) = &next {
        let is_party = by == *viewer || post::is_for(&*table.battle, letter, viewer);
        assert!(quiet || is_party, "{name}: {viewer:?} hears of {next:?}");
    }
    if quiet && by != *viewer && (is_sealed || matches!(next, Move::Send(..))) {
        assert_eq!(
            before,
            sight(table, viewer),
            "{name}: {viewer:?} can tell that {next:?} happened"
        );
    }
    if by == hider || by.sees_all {
        return;
    }

    twin.fixed_rolls.cards.extend(effects.drawn.iter().cloned());
    let twin_effects = twin
        .play(&next)
        .unwrap_or_else(|failure| panic!("{name}: a secret refuses {next:?}: {failure}"));
    let public = |effects| heard(effects, &Actor::default());
    // An instruction has answered in one twin, for all to see.
    if effects.consulted != twin_effects.consulted && public(&effects) != public(&twin_effects) {
        return;
    }
    assert_eq!(effects.barrier, twin_effects.barrier, "{name}: undo betrays a secret at {next:?}");
    assert_eq!(
        effects.consulted, twin_effects.consulted,
        "{name}: {next:?} opens one twin's secret"
    );
    // One twin may have drawn a card that the other's hider holds.
    if effects.drawn != twin_effects.drawn {
        return;
    }
    // A courier's capture opens a secret, and the roll for it moves the dice on.
    if [&effects, &twin_effects].into_iter().any(post::risks_a_courier) && effects.consulted {
        return;
    }
    if effects.consulted {
        let forces = table.battle.forces();
        let sides = |who: &Actor| Vec::from_iter(who.seats.iter().map(|&seat| forces[seat].side));
        let is_friend = sides(viewer).iter().any(|side| sides(&hider).contains(side));
        let pace = |table: &Table| (table.battle.awaited(), table.battle.moment());
        // The rules may open a secret to a friend, or let an instruction answer, or open it to all.
        let on_the_map = |table: &Table| serde_json::to_value(table.battle.map(viewer)).unwrap();
        let is_secret = table.battle.keeps_states_secret() && table.battle.positions().is_none();
        let opened = !is_secret
            && (public(&effects) != public(&twin_effects)
                || on_the_map(table) != on_the_map(&twin));
        if is_friend || opened || pace(table) != pace(&twin) {
            return;
        }
    }
    assert_eq!(heard(&effects, viewer), heard(&twin_effects, viewer), "{name}: {next:?}");
    assert_eq!(sight(table, viewer), sight(&twin, viewer), "{name}: after {next:?}");
    let offers = |table: &Table| tapper::on_offer(table.rules, &*table.battle.view(viewer)).len();
    assert_eq!(offers(table), offers(&twin), "{name}: after {next:?}");
}
