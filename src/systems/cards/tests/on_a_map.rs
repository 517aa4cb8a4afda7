//! Rules 24 to 28. A base is 1 in across, foot moves 6 in, and 150 yards is 6 in.

use super::*;
use crate::map::{Facing, Point};
use crate::systems::suites::{SAMPLE_MAP, play_at_random};

const GROUND: &str = "size: 48 x 48 in\nscale: 1 in = 25 yd\nbuilding: 38,20, 44,24\nmarsh: 28,10, 32,19\n\
                      deploy French: 0,40, 48,48\ndeploy British: 0,0, 48,8";

/// Foy's units stand in a row and face north, with gaps of 3 in, 3 in and then 3.01 in.
fn deployed(cards: &str) -> Game {
    let mut game = Game::new(ARMIES, &[("map", GROUND)]);
    game.place("Line", "10,30").place("Grenadiers", "14,30").place("Battery", "18,30");
    game.place("Voltigeurs", "22.01,30").place("Hussars", "40,30").place("Foy", "10,37");
    game.place("Gordons", "10,10");
    game.deal("Ney", "").deal("Brun", "").deal("Foy", cards);
    game
}

impl Game {
    fn stands(&self, name: &str) -> (Point, Facing) {
        let (forces, map) = (self.state.forces(), self.map_of("nobody").unwrap());
        let counter = map.counter(forces.all().find(|&id| forces.name(id) == name).unwrap());
        counter.map(|it| (it.at, it.facing)).unwrap()
    }
}

#[test]
fn rule_24_one_move_and_150_yards_are_measured_from_base_to_base() {
    let order = "command Line to:change facing:east cards:AS";
    let mut game = deployed("A♠");
    says(
        game.place("Gordons", "10,22.99").play("Foy", order),
        "1 CP (in command, clear of the enemy).\n\
         Measured: 6 in from Foy (one move is 6 in); 6.01 in from Gordons (near is 6 in).",
    );
    assert_eq!(game.stands("Line"), (Point(1000, 3000), Facing::EAST));
    let mut game = deployed("A♠");
    game.place("Gordons", "10,23").place("Foy", "10,37.01");
    says(game.play("Foy", order), "1 + 1 out of command + 1 near the enemy = 3 CP");
}

#[test]
fn rule_24_a_broken_enemy_is_not_formed() {
    let mut game = deployed("A♠");
    game.place("Gordons", "10,26").play("Picton", "record Gordons event:broken");
    says(game.play("Foy", "command Line to:move spot:1 back cards:AS"), "no formed enemy");
}

#[test]
fn nothing_that_is_measured_is_asked_and_a_typed_option_shows_beside_it() {
    let mut game = deployed("A♠");
    let settings = format!("{:?}", game.question("Foy", "command Line to:move").settings);
    assert!(!settings.contains("near") && !settings.contains("far"), "{settings}");
    says(
        game.play("Foy", "command Line to:move near:yes far:yes spot:2 north cards:AS"),
        "= 3 CP.\nMeasured: 6 in from Foy (one move is 6 in), but declared out of command; \
         19 in from Gordons (near is 6 in), but declared near the enemy.",
    );
    says(foy_holding("A♠").refusal("Foy", "command Line to:move spot:C4"), "a game with a map");
    says(
        deployed("A♠").refusal("Foy", "command Battery to:shoot target:Gordons"),
        "Shoot takes no “target”",
    );
}

#[test]
fn rule_25_a_longer_move_is_announced() {
    let mut game = deployed("A♠");
    says(game.play("Foy", "command Line to:move spot:8 north cards:AS"), "2 in more than");
    assert_eq!(game.stands("Line").0, Point(1000, 2200));
}

#[test]
fn rule_25_a_charge_must_reach_unless_the_player_says_that_it_does() {
    let mut game = deployed("A♠");
    game.place("Gordons", "10,22");
    assert!(!buttons(&game.question("Foy", "command Line")).concat().contains("Charge"));
    says(
        game.refusal("Foy", "command Line to:charge"),
        "needs 6.99 in to reach Gordons, and has 6",
    );
    let overruled = game.play("Foy", "command Line to:charge reaches:yes cards:AS");
    says(overruled, "6.99 in to reach Gordons (one move is 6 in), but declared in reach");
    assert_eq!(game.stands("Line"), (Point(1000, 2301), Facing::NORTH));
}

#[test]
fn rule_25_the_way_round_a_building_counts() {
    let mut game = deployed("A♠");
    game.place("Line", "41,24.6").place("Gordons", "41,19.4");
    says(game.refusal("Foy", "command Line to:charge"), "to reach Gordons, and has 6 in");
}

#[test]
fn rule_26_the_measured_chain_advances_at_the_guns_pace_and_stops_at_the_enemy() {
    let mut game = deployed("A♠");
    game.place("Gordons", "14,26").play("Foy", "attach Line");
    let result = game.play("Foy", "group move cards:AS");
    says(&result, "Line, Grenadiers and Battery to move as a group: 1 + 1 near the enemy − 1");
    says(&result, "gaps of 3 in or less link Line, Grenadiers and Battery; Grenadiers: 3 in from");
    let ends = ["Foy", "Line", "Grenadiers", "Battery", "Voltigeurs"].map(|it| game.stands(it).0.1);
    assert_eq!(ends, [2600, 2600, 2700, 2600, 3000]);
}

#[test]
fn rule_26_bad_ground_under_one_unit_slows_the_whole_group() {
    let mut game = deployed("");
    game.place("Line", "26.5,18").place("Grenadiers", "30,18").play("Foy", "attach Line");
    game.play("Foy", "group move");
    assert_eq!(["Line", "Grenadiers"].map(|it| game.stands(it).0.1), [1500, 1500]);
}

#[test]
fn rule_26_a_typed_chain_overrules_the_map() {
    let mut game = deployed("");
    game.place("Grenadiers", "30,30").play("Foy", "attach Line");
    says(game.refusal("Foy", "group move"), "within 3 in of Line");
    says(
        game.play("Foy", "group move units:Grenadiers pace:half"),
        "link Line, but the chain is declared as Line and Grenadiers",
    );
    assert_eq!(game.stands("Grenadiers").0, Point(3000, 2700));
}

#[test]
fn rule_26_a_group_charges_only_if_its_slowest_unit_reaches() {
    let mut game = deployed("");
    game.place("Gordons", "14,25").play("Foy", "attach Line");
    says(game.refusal("Foy", "group charge"), "Battery needs 5.4 in to reach Gordons, and has 4");
    says(game.place("Gordons", "18,26").play("Foy", "group charge"), "2.99 in to reach Gordons");
    let map = game.map_of("nobody").unwrap();
    let lengths = map.counters().iter().filter_map(|it| Some(it.trail.first()?.distance(it.at).0));
    assert_eq!(Vec::from_iter(lengths.map(|it| it <= 400)), [true; 3]);
}

#[test]
fn rule_27_a_leader_who_detaches_stands_beside_his_unit() {
    let mut game = deployed("");
    says(game.play("Foy", "attach Line"), "attaches to Line. That is a move of 6 in.");
    assert_eq!(game.stands("Foy"), game.stands("Line"));
    game.next_turn().deal("Foy", "").play("Foy", "attach Detach Foy");
    let gap = game.stands("Foy").0.distance(game.stands("Line").0).0;
    assert!((100..200).contains(&gap), "{gap}");
}

#[test]
fn armies_in_contact_play_on_at_random() {
    let close = "size: 24 x 16 in\nscale: 1 in = 50 yd\nwall: 8,8, 14,8\nwood: 17,6, 22,10\n\
                 deploy French: 2,9, 22,15\ndeploy British: 2,1, 22,7";
    play_at_random::<Cards>(Cards::ABOUT.sample.built_in, &[(SAMPLE_MAP.0, close)], 0..2);
}
