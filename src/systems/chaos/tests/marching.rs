use super::{ARMIES, Game, doing};
use crate::systems::chaos::Chaos;
use crate::systems::chaos::army::UnitId;
use crate::systems::chaos::suits::Deed;
use crate::systems::suites::{SAMPLE_MAP, play_at_random};

const SMALL: &str =
    "Scots\n- Bruce\n-- Pikes\n-- Bows\nEnglish\n- Edward\n-- Levy\n-- Knights, mounted";
const GROUND: &str =
    "size: 48 x 48 in\nbuilding Mill: 4,20, 8,24\ndeploy Scots: A1, L2\ndeploy English: A11, L12";

/// Pikes faces south at `at`, and has this order.
fn ordered(at: &str, deed: Deed, objective: Option<&str>) -> Game {
    let mut game = Game::new(SMALL, &[("map", GROUND)]);
    game.place("Pikes", at);
    let units = &game.state.field.units;
    let pikes = UnitId(units.ids().find(|&it| units[it].name == "Pikes").unwrap());
    game.state.field[pikes].begin(deed, objective.map(str::to_owned));
    game
}

fn end_turn(game: &mut Game) -> String {
    game.play("Scots, English", "finish");
    game.play("Scots, English", "finish")
}

#[test]
fn troops_halt_at_the_edge_that_they_head_for_and_not_beside_one() {
    let mut game = ordered("24,3", Deed::Withdraw, None);
    assert!(
        end_turn(&mut game).contains("Pikes: moves 2.5 in to G1 nw, halted at the table’s edge")
    );
    let mut game = ordered("47.5,10", Deed::Advance, None);
    end_turn(&mut game);
    assert_eq!(doing(&game, "Pikes"), "advancing");
}

#[test]
fn an_advance_stops_at_an_enemy_in_its_path_and_passes_one_beside_it() {
    for (levy, state) in [("24.5,23", "in contact"), ("27,23", "advancing")] {
        let mut game = ordered("24,20", Deed::Advance, None);
        end_turn(game.place("Levy", levy));
        assert_eq!(doing(&game, "Pikes"), state);
    }
}

#[test]
fn an_attack_goes_for_the_nearest_enemy_in_front() {
    let mut game = ordered("24,20", Deed::Attack, None);
    let told = end_turn(game.place("Knights", "24,17").place("Levy", "28,23"));
    assert!(told.contains("in contact with Levy"), "{told}");
    assert_eq!([doing(&game, "Levy"), doing(&game, "Knights")], ["in contact", "halted"]);
}

#[test]
fn an_objective_that_cannot_be_stood_on_is_reached_beside_it() {
    for objective in ["the Mill", "Bows"] {
        let mut game = ordered("10,18", Deed::Advance, Some(objective));
        game.place("Bows", "14,20");
        let told = end_turn(&mut game) + &end_turn(&mut game);
        assert!(told.contains("halted at the objective"), "{objective}: {told}");
    }
}

#[test]
fn a_commander_with_no_formation_rides_with_his_first_unit_that_stands() {
    let mut game = ordered("24,20", Deed::Halt, None);
    let escort = |game: &Game| {
        let map = game.map_of("nobody").unwrap();
        map.counter(super::id(game, "Bruce").0).unwrap().profile.name.clone()
    };
    assert_eq!(escort(&game), "Pikes");
    game.play("Scots", "record Pikes event:Destroyed");
    assert_eq!(escort(&game), "Bows");
}

#[test]
fn other_armies_play_on_a_map() {
    play_at_random::<Chaos>(SMALL, &[("map", GROUND)], 0..2);
    play_at_random::<Chaos>(ARMIES, &[SAMPLE_MAP], 0..1);
}
