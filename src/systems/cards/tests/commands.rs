//! Rules 11 to 16, and leaders only.

use super::*;
use crate::engine::ask::{Answer, Draft, Setting};
use crate::engine::{Ask, DialogueStop};
use crate::systems::cards::command;

/// With 12 CP in hand.
fn rich() -> Game {
    foy_holding("A♠ A♥ A♣ A♦")
}

fn cost(state: &str, command: &str) -> String {
    let mut game = rich();
    let unit = command.split(' ').next().unwrap();
    if !state.is_empty() {
        game.play("Foy", &format!("record {unit} event:{state}"));
    }
    let told = game.play("Foy", &format!("command {command} cards:AS AH"));
    told.lines().next().unwrap().split_once(": ").unwrap().1.to_owned()
}

#[test]
fn rule_11_each_type_of_command_comes_once_a_turn() {
    let mut game = rich();
    game.play("Foy", "record Line event:disordered");
    game.play("Foy", "command Line to:reorder cards:AS AH");
    game.play("Foy", "command Line to:change");
    game.play("Foy", "command Line to:shoot");
    game.play("Foy", "record Line event:disordered");
    for (command, done) in [
        ("move", "manoeuvred"),
        ("charge", "manoeuvred"),
        ("shoot", "shot"),
        ("reorder", "reordered"),
    ] {
        says(
            game.refusal("Foy", &format!("command Line to:{command}")),
            &format!("Line has {done}"),
        );
    }
    says(game.refusal("Foy", "command Line"), "no more commands this turn");
    game.next_turn().deal("Foy", "").play("Foy", "command Line to:move cards:AC");
}

#[test]
fn rule_11_only_light_troops_skirmish_and_shooting_then_uses_their_shoot() {
    let mut game = rich();
    says(game.refusal("Foy", "command Line to:skirmish"), "Only light troops");
    says(game.play("Foy", "command Voltigeurs to:skirmish cards:AS"), "it moves: 1 CP.");
    says(game.refusal("Foy", "command Voltigeurs to:shoot"), "has shot");

    let mut game = rich();
    game.play("Foy", "command Voltigeurs to:skirmish shoots:no cards:AS");
    game.play("Foy", "command Voltigeurs to:shoot");

    let mut game = rich();
    game.play("Foy", "command Voltigeurs to:shoot cards:AS");
    says(game.refusal("Foy", "command Voltigeurs to:skirmish shoots:yes"), "has shot");
    says(game.play("Foy", "command Voltigeurs to:skirmish"), "to skirmish: 1 CP.");
}

#[test]
fn rule_12_a_disordered_unit_near_the_enemy_and_out_of_command_pays_4_or_3() {
    for command in ["move", "change", "reorder"] {
        assert_eq!(
            cost("disordered", &format!("Line to:{command} near:yes far:yes")),
            "1 + 1 out of command + 1 near the enemy + 1 disordered = 4 CP."
        );
    }
    for command in ["shoot", "charge"] {
        assert_eq!(
            cost("disordered", &format!("Line to:{command} near:yes far:yes")),
            "1 + 1 out of command + 1 disordered = 3 CP."
        );
    }
}

#[test]
fn rule_12_the_other_rows_of_the_table() {
    assert_eq!(cost("", "Line to:move"), "1 CP (in command, clear of the enemy).");
    assert_eq!(cost("", "Voltigeurs to:move near:yes far:yes"), "1 CP.");
    assert_eq!(cost("disordered, broken", "Voltigeurs to:reorder"), "1 + 1 broken = 2 CP.");
    assert_eq!(cost("", "Voltigeurs to:move extra:2"), "1 + 2 declared = 3 CP.");
    assert_eq!(cost("", "Hussars to:shoot far:yes leader:Foy"), "1 CP.");
}

#[test]
fn rule_12_the_discount_comes_once_a_turn_on_the_command_of_his_choice() {
    let mut game = rich();
    game.play("Foy", "attach Line");
    says(game.refusal("Foy", "command Battery to:move discount:yes"), "not with Battery");
    says(game.play("Foy", "command Line to:move far:yes discount:no cards:AS"), "move: 1 CP");
    says(game.play("Foy", "command Line to:shoot"), "1 − 1 leader attached = 0 CP");
    game.play("Foy", "record Line event:disordered");
    says(game.refusal("Foy", "command Line to:reorder discount:yes"), "has used his discount");
}

#[test]
fn where_a_unit_stands_is_remembered() {
    let mut game = rich();
    game.play("Foy", "command Line to:move near:yes far:yes cards:AS");
    let question = game.next_turn().deal("Foy", "").question("Foy", "command Line");
    assert_eq!(
        buttons(&question),
        ["Move · 3 CP", "Charge · 2 CP", "Change face or formation · 3 CP", "Shoot · 2 CP"]
    );
    says(game.play("Foy", "command Line to:move near:no cards:AH"), "1 + 1 out of command = 2 CP");
}

#[test]
fn a_price_that_rests_on_an_old_fact_shows_the_switch_that_mends_it() {
    let mut game = foy_holding("2♠ K♠");
    game.play("Foy", "command Line to:move near:yes cards:KS");
    game.next_turn().deal("Foy", "");
    says(game.refusal("Foy", "command Line to:move"), "Foy has 1 CP, and that takes 2.");
    let typed = |words: &str| Answer::Typed(words.to_owned());
    let tapped = Draft::default().with("unit", typed("Line")).with("to", typed("Move"));
    let view = game.state.view(&game.actor("Foy"));
    let asked = Ask::new(&command::VERB.spec, tapped).run(Cards::VERBS, &view);
    let Err(DialogueStop::Asks(question)) = asked else { panic!("no question") };
    assert!(buttons(&question).is_empty());
    assert!(matches!(question.settings[0], Setting::Switch { arg: "near", on: true, .. }));
}

#[test]
fn rule_13_a_command_may_cost_nothing_and_never_less() {
    let mut game = foy_holding("");
    says(game.refusal("Foy", "command Line to:move"), "Foy has 0 CP, and that takes 1.");
    game.play("Foy", "attach Line");
    assert_eq!(
        game.play("Foy", "command Line to:shoot extra:-2"),
        "Foy orders Line to shoot: 1 − 1 leader attached − 2 declared, so 0 CP."
    );
    says(game.refusal("Foy", "command Line to:move"), "Foy has 0 CP");
}

/// The leader attaches to a unit that is disordered, near the enemy and out of command.
fn attached_in_a_tight_spot(cards: &str) -> Game {
    let mut game = foy_holding(cards);
    game.play("Foy", "record Line event:disordered");
    game.play("Foy", "attach Line");
    game
}

#[test]
fn rule_14_an_ace_and_a_court_card_buy_reorder_advance_and_shoot() {
    let mut game = attached_in_a_tight_spot("A♠ Q♥");
    assert_eq!(
        game.play("Foy", "command Line to:reorder near:yes far:yes cards:AS"),
        "Foy orders Line to reorder: 1 + 1 near the enemy + 1 disordered − 1 leader attached = 2 CP.\n\
         Paid with A♠ (3): 1 CP left for Line."
    );
    assert_eq!(
        game.play("Foy", "command Line to:move cards:QH"),
        "Foy orders Line to move: 1 + 1 near the enemy = 2 CP.\n\
         Paid with 1 left over + Q♥ (2): 1 CP left for Line."
    );
    assert_eq!(
        game.play("Foy", "command Line to:shoot"),
        "Foy orders Line to shoot: 1 CP.\nPaid with 1 left over: nothing left."
    );
}

#[test]
fn rule_14_the_articles_own_sum_takes_a_second_court_card() {
    let mut game = attached_in_a_tight_spot("A♠ Q♥ K♣");
    let told = game.play("Foy", "command Line to:reorder near:yes extra:2 cards:AS QH");
    says(told, "= 4 CP.\nPaid with Q♥ (2) + A♠ (3): 1 CP left for Line.");
    says(
        game.play("Foy", "command Line to:move cards:KC"),
        "= 2 CP.\nPaid with 1 left over + K♣ (2): 1 CP",
    );
    says(game.play("Foy", "command Line to:shoot"), "nothing left");
    assert_eq!(game.hand("Foy"), "no cards");
}

#[test]
fn rule_14_the_player_picks_cards_that_he_holds_and_that_are_enough() {
    let mut game = foy_holding("A♠ 2♦ 3♦ Q♥");
    let question = game.question("Foy", "command Line to:move near:yes");
    assert_eq!(buttons(&question), ["Q♥", "2♦ 3♦", "A♠ · 1 CP over"]);
    says(
        game.refusal("Foy", "command Line to:move cards:KH"),
        "The choices are 2♦, 3♦, Q♥ and A♠.",
    );
    says(
        game.refusal("Foy", "command Line to:move near:yes cards:2D"),
        "That pays 1 CP, and the command costs 2.",
    );
    assert_eq!(
        buttons(&foy_holding("A♠").question("Foy", "command Line to:move")),
        ["A♠ · 2 CP over"]
    );
}

#[test]
fn rule_14_points_left_over_are_lost_after_a_warning() {
    let mut game = foy_holding("A♠ K♦");
    game.play("Foy", "command Line to:move cards:AS");
    for command in ["command Battery to:shoot cards:KD", "finish"] {
        assert_eq!(buttons(&game.question("Foy", command)), ["Lose 2 CP"]);
    }
    says(game.play("Foy", "command Battery to:shoot cards:KD"), "Foy loses the 2 CP left over.");
    says(game.refusal("Foy", "command Line to:shoot"), "Foy has 0 CP");
    says(game.play("Foy", "finish"), "Foy loses the 1 CP left over.");
    says(game.next_turn().deal("Foy", "").refusal("Foy", "command Battery to:shoot"), "has 0 CP");
}

#[test]
fn rule_15_a_broken_unit_takes_only_reorder_which_may_fail() {
    let mut game = rich();
    game.play("Foy", "record Line event:broken");
    says(game.refusal("Foy", "command Line to:move"), "takes only Reorder");
    says(game.play("Foy", "command Line to:reorder cards:AS"), "to rally: 1 + 1 broken = 2 CP");
    says(game.play("Foy", "command Line to:move"), "move: 1 CP");
    game.play("French", "finish");
    assert_eq!(game.play("Foy", "record Line event:failed"), "Line: failed to rally.");
    says(game.panel("nobody"), "Line (broken)");
}

#[test]
fn rule_15_a_leader_commands_and_joins_any_unit_below_him() {
    let mut game = game();
    game.deal("Ney", "A♠ K♠ 2♠").deal("Foy", "3♠");
    says(game.refusal("Foy", "command Guard to:move"), "Ney is not your leader.");
    says(game.play("French", "command Line to:move cards:3S"), "Foy orders Line");
    says(game.play("French", "command Battery to:move leader:Ney cards:2S"), "Ney orders Battery");
    says(game.play("Ney", "attach Grenadiers"), "Ney attaches to Grenadiers");
    says(
        game.play("Ney", "group to:shoot units:Line, Guard cards:KS"),
        "Ney orders Guard, Line and Grenadiers",
    );
    says(game.refusal("Ney", "command Gordons to:move senior:Ney"), "only the units below him");
}

#[test]
fn rule_16_attaching_or_detaching_is_free_once_a_turn() {
    let mut game = foy_holding("");
    assert_eq!(game.play("Foy", "attach Line"), "Foy attaches to Line.");
    says(game.refusal("Foy", "attach detach Foy"), "once a turn");
    let told = game.next_turn().deal("Foy", "").play("Foy", "attach Battery");
    assert_eq!(told, "Foy leaves Line and attaches to Battery.");
    assert_eq!(
        game.next_turn().deal("Foy", "").play("Foy", "attach detach"),
        "Foy leaves Battery."
    );
}

#[test]
fn a_destroyed_unit_leaves_the_table_until_it_is_put_back() {
    let mut game = rich();
    game.play("Foy", "attach Line");
    game.play("Foy", "record Line event:destroyed");
    assert!(!game.panel("nobody").contains("Line"));
    says(game.refusal("Foy", "command Line to:move"), "Line is destroyed.");
    game.play("Foy", "record Line event:back in order");
    says(game.play("Foy", "command Line to:move cards:AS"), "move: 1 CP (in command");
}

#[test]
fn with_leaders_only_the_player_states_each_cost() {
    let mut game = Game::new(ARMIES, &[("units", "off")]);
    game.deal("Foy", "A♠ K♦");
    says(game.refusal("Foy", "command Line"), "/cards spend");
    says(game.refusal("Foy", "spend cost:6"), "Foy has 5 CP, and that takes 6.");
    assert_eq!(
        game.play("Foy", "spend cost:1 cards:AS"),
        "Foy gives a command: 1 CP.\nPaid with A♠ (3): 2 CP left for the same unit."
    );
    let question = game.question("Foy", "spend cost:1");
    assert_eq!(buttons(&question), ["Same unit · uses the 2 CP", "Another unit · loses the 2 CP"]);
    says(game.play("Foy", "spend cost:1 for:same"), "Paid with 2 left over: 1 CP left");
    says(game.play("Foy", "spend cost:2 for:another cards:KD"), "loses the 1 CP left over");
    says(game.play("Foy", "record event:uncontrolled"), "Foy checks next at +1.");
    says(rich().refusal("Foy", "spend"), "/cards command");
}
