//! Rules 17 to 20.

use super::*;

fn attached(cards: &str) -> Game {
    let mut game = foy_holding(cards);
    game.play("Foy", "attach Line");
    game
}

#[test]
fn rule_17_an_attached_leader_lists_a_chain_from_his_own_unit() {
    says(foy_holding("").refusal("Foy", "group move"), "Foy must attach");
    let mut game = attached("");
    says(game.refusal("Foy", "group move units:Line"), "at least one unit besides Line");
    says(game.refusal("Foy", "group move units:Guard"), "“Guard” is not on offer.");
    says(
        game.play("Foy", "group move units:Battery"),
        "Foy orders Line and Battery to move as a group",
    );
    game.next_turn().deal("Foy", "");
    assert_eq!(buttons(&game.question("Foy", "group move")), ["All", "As last time"]);
}

#[test]
fn rule_18_the_grenadiers_are_left_out_and_the_battery_must_go() {
    let mut game = attached("2♠ 3♠");
    says(game.play("Foy", "command Battery to:shoot cards:2S"), ": 1 CP");
    says(game.play("Foy", "command Grenadiers to:move cards:3S"), ": 1 CP");
    says(
        game.play("Foy", "group move units:Line, Grenadiers, Battery"),
        "Foy orders Line and Battery to move as a group: 1 − 1 leader attached = 0 CP.\n\
         Left out: Grenadiers (has manoeuvred).",
    );
    says(game.refusal("Foy", "command Battery to:move"), "Battery has manoeuvred");
}

#[test]
fn rule_18_a_unit_that_has_just_rallied_is_left_out_until_next_turn() {
    let mut game = attached("K♠");
    game.play("Foy", "record Battery event:broken");
    game.play("Foy", "command Battery to:reorder cards:KS");
    says(game.play("Foy", "group shoot units:Battery"), "Left out: Battery (rallied this turn).");
    says(
        game.next_turn().deal("Foy", "").play("Foy", "group shoot units:Battery"),
        "Line and Battery",
    );
}

#[test]
fn rule_19_a_group_has_four_commands_each_with_its_reminder() {
    for (command, reminder) in [
        ("move", "straight ahead"),
        ("charge", "only if it can reach"),
        ("shoot", "nearest enemy ahead"),
    ] {
        says(attached("").play("Foy", &format!("group {command} units:all")), reminder);
    }
    says(attached("").refusal("Foy", "group change"), "The choices are Move, Charge and Shoot.");
}

#[test]
fn rule_19_a_group_reorders_but_cannot_rally() {
    let mut game = attached("2♠");
    game.play("Foy", "record Battery event:broken");
    says(game.refusal("Foy", "group reorder"), "A broken unit is rallied on its own.");
    game.play("Foy", "record Grenadiers event:disordered");
    says(
        game.play("Foy", "group reorder units:Battery, Grenadiers cards:2S"),
        "Left out: Battery (broken).",
    );
    says(game.panel("Foy"), "Line (reordered), Grenadiers (reordered), Battery (broken)");
}

#[test]
fn rule_20_a_group_costs_what_its_dearest_unit_would_in_command_less_the_discount() {
    for (near, cost) in [
        ("none", "1 + 1 disordered − 1 leader attached = 1 CP"),
        ("Line, Voltigeurs", "− 1 leader attached = 1 CP"),
        ("Battery", "1 + 1 near the enemy + 1 disordered − 1 leader attached = 2 CP"),
    ] {
        let mut game = attached("A♠ A♥");
        game.play("Foy", "record Battery event:disordered");
        game.play("Foy", "command Battery to:shoot far:yes cards:AH");
        says(game.play("Foy", &format!("group move units:all near:{near} cards:AS")), cost);
    }
}

#[test]
fn points_left_over_stay_with_the_same_chain() {
    let mut game = attached("A♠");
    game.play("Foy", "group move units:Battery discount:no cards:AS");
    assert_eq!(buttons(&game.question("Foy", "group shoot units:all")), ["Lose 2 CP"]);
    says(game.play("Foy", "group shoot units:Battery discount:no"), "1 CP left for the same chain");
}
