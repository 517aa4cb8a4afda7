use super::*;
use crate::systems::orders::army::Initiative::{self, High, Low, Medium};

fn initiative(game: &Game, name: &str) -> Initiative {
    game.state.initiative(game.unit(name))
}

#[test]
fn rule_9_pairs_cancel_and_the_worse_wins_a_tie() {
    let of = |low, medium, high| {
        Initiative::of_many(&[vec![Low; low], vec![Medium; medium], vec![High; high]].concat())
    };
    assert_eq!(of(3, 1, 6), Some(Medium));
    assert_eq!(of(1, 0, 1), Some(Medium));
    assert_eq!(of(1, 0, 3), Some(High));
    assert_eq!(of(0, 2, 2), Some(Medium));
    assert_eq!(of(2, 2, 0), Some(Low));
}

#[test]
fn rule_9_a_detachment_is_rated_by_the_units_that_it_has_now() {
    let armies = "Blue\n- HQ\n-- Mixed\n--- A, high\n--- B, high\n--- C, medium\n\
        -- Stated, low\n--- D, high\n-- Scratch, irregular\n--- E, high\n\
        -- Rabble, irregular\n--- F, low\nRed\n- Enemy";
    let mut game = Game::new(armies, &[]);
    let levels = ["Mixed", "Stated", "Scratch", "Rabble"].map(|name| initiative(&game, name));
    assert_eq!(levels, [High, Low, Medium, Low]);
    game.until(1);
    game.play("Mixed", "record Destroyed units:A");
    game.play("HQ", "write Mixed text:Advance");
    game.until(4);
    assert_eq!(game.arrivals("Mixed"), [3]);
}

#[test]
fn rule_14_a_part_is_detached_on_delivery_and_keeps_its_former_orders() {
    let mut game = planning();
    game.play("Battalion", "write Able text:Hold the ford");
    game.until(1);
    game.play("Battalion", "write Able, Charlie text:Advance");
    game.play("Battalion", "add Detach unit:Able Two, Charlie One");
    game.end_phase();
    assert_eq!(game.moves_with("Able Two"), Some("Able"));
    game.until(2);
    assert_eq!(
        [game.moves_with("Able Two"), game.moves_with("Charlie One")],
        [None, Some("Charlie")]
    );
    assert_eq!([game.card("Able"), game.card("Able Two")], ["“Advance”", "“Hold the ford”"]);
    lacks(&game.panel("Able"), "Charlie");
}

#[test]
fn rule_14_a_unit_rejoins_its_own_parent_only_when_in_position() {
    let mut game = at(1);
    game.play("Baker", "record In position units:Baker One");
    game.play("Baker", "write All text:");
    has(&game.refusal("Baker", "add Rejoin"), "Baker Two is not in position");
    game.play("Baker", "record In position units:Baker Two");
    game.play("Baker", "add Rejoin");
    game.until(2);
    assert_eq!(game.moves_with("Baker One"), None);
    game.play("Baker", "record Moving units:Baker Two");
    game.play("Baker", "record Still units:Baker Two");
    game.until(3);
    assert_eq!([game.moves_with("Baker One"), game.moves_with("Baker Two")], [Some("Baker"), None]);
    has(&game.card("Baker Two"), "It is to rejoin Baker");
    game.play("Baker", "record In position units:Baker Two");
    assert_eq!(game.moves_with("Baker Two"), Some("Baker"));
}

#[test]
fn rule_14_attaching_takes_effect_on_delivery_and_may_make_the_host_irregular() {
    for (irregular, level) in [("yes", Medium), ("no", High)] {
        let mut game = at(1);
        game.play("Able", "record Commander lost units:Able");
        game.play("Battalion", "write Scouts text:");
        game.play("Battalion", &format!("add Attach unit:Able irregular:{irregular}"));
        assert_eq!(game.moves_with("Scouts"), None);
        game.until(2);
        assert_eq!((game.moves_with("Scouts"), initiative(&game, "Able")), (Some("Able"), level));
        has(&game.heard("Able"), "Scouts now moves as a part of Able");
    }
}

#[test]
fn rule_12_a_commander_above_both_attaches_a_unit_to_a_larger_with_no_other_order() {
    let mut game = at(1);
    game.play("Baker", "write Baker One text:Join Able");
    has(&game.refusal("Baker", "add Attach unit:Able"), "no larger unit");
    game.play("Battalion", "write Scouts text:Join Able");
    has(&game.question("Battalion", "add Attach unit:Able").prompt.to_string(), "no text");
    has(&game.refusal("Battalion", "add Attach unit:Dog"), "above both");
    has(&game.refusal("Battalion", "add Attach unit:Able One"), "only to a larger one");
    game.play("Battalion", "add Attach unit:Able");
    has(&game.refusal("Battalion", "change text:Join Able"), "no text");
    for other in ["movement Hill 407", "add Firing text:at will", "add Detach", "add Rejoin"] {
        has(&game.refusal("Battalion", other), "no other field");
    }
}

#[test]
fn a_slow_old_order_does_not_regroup_what_a_newer_one_has() {
    let mut game = at(1);
    game.play("Battalion", "write Scouts text:");
    game.play("Battalion", "add Attach unit:Able");
    game.play("neutral", "delay Scouts turns:3");
    game.until(2);
    game.play("Battalion", "write Scouts text:");
    game.play("Battalion", "add Attach unit:Charlie");
    game.until(6);
    assert_eq!((game.arrivals("Scouts"), game.moves_with("Scouts")), (vec![5, 3], Some("Charlie")));
}

#[test]
fn another_players_unit_neither_reads_its_hosts_orders_nor_dies_with_it() {
    let mut game = Game::new(&ARMIES.replace("mounted, high", "attached to Able"), &[]);
    game.play("Able", "write Able One text:Company secret");
    game.until(1);
    assert_eq!(game.moves_with("Scouts"), Some("Able"));
    game.play("Able", "record Destroyed units:Able");
    assert_eq!(game.moves_with("Scouts"), None);
    has(&game.panel("Battalion"), "not moving: Scouts");
    assert!(game.state.states[game.unit("Scouts")].holds.is_empty());
}
