use super::{ARMIES, Game, says};
use crate::battle::System;
use crate::engine::ask::Control;
use crate::systems::pips::army::Quality;
use crate::systems::pips::hour::adjusted;

#[test]
fn rule_1_an_hour_is_four_phases() {
    let mut game = Game::fresh();
    for clock in ["2, phase 1", "2, phase 2", "2, phase 3", "2, phase 4", "3, phase 1"] {
        says(game.panel("nobody"), &format!("Hour {clock} of 4"));
        game.roll_the_rest();
        assert_eq!(game.play("Blue", "finish"), "Hill is ready for the next phase.");
        assert_eq!(game.awaited(), ["Soult"]);
        game.play("Red", "finish");
    }
}

#[test]
fn a_phase_cannot_be_finished_early_or_by_a_junior() {
    let mut game = Game::ready_to_roll();
    says(game.refusal("Hill", "finish"), "Wait for Cole, Leith and Soult");
    game.roll_the_rest();
    says(game.refusal("Cole", "finish"), "commander-in-chief finishes the phase");
}

#[test]
fn rule_2_the_pot_is_2d6_and_the_commanders() {
    let mut game = Game::new(ARMIES, &[]);
    let told = game.next_hour();
    says(&told, "Hill 3 + 4 + 9: 16 pips");
    says(&told, "Soult 3 + 4 + 7: 14 pips");
    assert_eq!(game.pips("Hill"), 16);
}

#[test]
fn rule_2_quality_is_a_third_to_the_nearest_pip() {
    assert_eq!(Quality::ALL.map(|quality| adjusted(20, quality)), [13, 20, 27]);
    assert_eq!(Quality::ALL.map(|quality| adjusted(16, quality)), [11, 16, 21]);
    let mut game = Game::new(&ARMIES.replace("Hill", "Hill, exceptional"), &[]);
    says(game.next_hour(), "Hill 3 + 4 + 9, plus ⅓: 21 pips");
}

#[test]
fn rule_3_a_limit_counts_the_living_below_him_and_his_own_quality() {
    let mut game = Game::new(&ARMIES.replace("Reille", "Reille, poor"), &[]);
    game.play("Blue", "record Anson event:fallen");
    game.play("Blue", "record Hay event:off");
    game.next_hour();
    assert_eq!(
        ["Cole", "Leith", "Reille", "Foy"].map(|it| game.member(it).hour.limit),
        [9, 8, 7, 8]
    );
    assert_eq!(game.pips("Hill"), 14);
}

#[test]
fn rule_3_a_gift_above_the_limit_is_refused() {
    let mut game = Game::fresh();
    let refusal = game.refusal("Hill", "give Cole pips:11 distance:0");
    assert_eq!(refusal, "Cole can hold 10 pips this hour and has 0, so he can take at most 10.");
    game.play("Hill", "give Cole pips:7 distance:0");
    says(game.refusal("Hill", "give Cole pips:4"), "has 7, so he can take at most 3");
    assert_eq!((game.pips("Hill"), game.pips("Cole")), (9, 7));
}

#[test]
fn rule_4_the_toll_is_one_for_each_full_20_cm() {
    for (distance, toll) in
        [("19", 0), ("19,9 cm", 0), ("20", 1), ("40", 2), ("50cm", 2), ("200", 10)]
    {
        let mut game = Game::fresh();
        game.play("Hill", &format!("give Cole pips:6 distance:{distance}"));
        assert_eq!((game.pips("Hill"), game.pips("Cole")), (10 - toll, 6), "{distance}");
    }
}

#[test]
fn rule_4_the_toll_is_paid_once_on_top_of_the_gift() {
    let mut game = Game::fresh();
    let told = game.play("Hill", "give Cole pips:6 distance:50");
    assert_eq!(told, "Hill gives 6 pips to Cole (40–59 cm, toll 2): 8 left.");
    says(game.play("Hill", "give Cole pips:1"), "(no further toll): 7 left");
    says(game.refusal("Hill", "give Leith pips:6 distance:40"), "he can give at most 5");
    says(game.refusal("Hill", "give Leith pips:0 distance:40"), "Sending nothing costs nothing");
    says(game.refusal("Hill", "give Leith pips:1 distance:8in"), "measures in cm");
    assert_eq!(game.play("Hill", "finish"), "Hill keeps 7 pips for rerolls.");
}

#[test]
fn rule_4_pips_pass_one_level_at_a_time() {
    let mut game = Game::fresh();
    assert_eq!(game.awaited(), ["Hill", "Soult"]);
    says(game.refusal("Soult", "give Foy pips:1"), "Foy gets his from Reille");
    says(game.refusal("Reille", "give Foy pips:1"), "wait until Soult has finished");
    says(game.refusal("Soult", "give Cole pips:1"), "Cole gets his from Hill");
    game.play("Soult", "give Reille pips:10 distance:0");
    assert_eq!(game.awaited(), ["Hill", "Soult", "Reille"], "Soult has nobody left to give to");
    game.play("Reille", "give Foy pips:8 distance:20");
    assert_eq!(["Soult", "Reille", "Foy"].map(|it| game.pips(it)), [4, 1, 8]);
}

#[test]
fn a_gift_offers_last_hours_distance() {
    let mut game = Game::fresh();
    game.play("Hill", "give Cole pips:6 distance:50");
    game.next_hour();
    let Control::One { offers, .. } = game.question("Hill", "give Cole").control else { panic!() };
    assert_eq!(offers.iter().find(|it| it.marked).unwrap().label, "40–59 cm");
    says(game.play("Hill", "give Cole pips:2"), "toll 2");
}

#[test]
fn sharing_deals_evenly_within_limits_and_tolls() {
    let mut game = Game::fresh();
    game.play("Hill", "give Cole pips:1 distance:50");
    game.next_hour();
    game.play("Hill", "share");
    assert_eq!(["Hill", "Cole", "Leith"].map(|it| game.pips(it)), [0, 7, 7]);
    game.play("Soult", "share");
    assert_eq!(["Soult", "Reille"].map(|it| game.pips(it)), [4, 10]);
}

#[test]
fn rule_5_kept_pips_buy_rerolls_for_his_own_troops_and_nothing_else() {
    let mut game = Game::ready_to_roll();
    assert_eq!(
        game.play("Hill", "reroll Hay"),
        "Hill spends a pip on a morale reroll for Hay: 9 left."
    );
    says(game.refusal("Hill", "reroll Curto"), "not on offer");
    says(game.refusal("Cole", "reroll Anson"), "Cole is neither");
    says(game.refusal("Reille", "reroll Fririon"), "no pips left");
    says(game.refusal("Hill", "give Leith pips:1"), "at the start of each hour");
    game.roll_the_rest();
    game.play("Blue", "finish");
    says(game.play("Hill", "reroll Hay"), "8 left");
}

#[test]
fn rule_6_pips_are_lost_with_the_hour_after_a_warning() {
    let mut game = Game::ready_to_roll();
    let mut told = String::new();
    for _ in 0..3 {
        game.roll_the_rest();
        told = game.play("Blue, Red", "finish");
    }
    assert_eq!(told.lines().last(), Some("Hour 2, phase 4 of 4. All pips are lost when it ends."));
    game.roll_the_rest();
    says(game.question("Blue", "finish").prompt.to_string(), "are lost: Hill (10) and Cole (6).");
    says(
        game.dice(&[1, 1]).play("Blue, Red", "finish"),
        "Pips lost: Hill (10), Cole (6) and Soult (14).",
    );
    assert_eq!((game.pips("Hill"), game.pips("Cole")), (11, 0));
}

#[test]
fn rule_7_a_fallen_commander_loses_his_pips_until_he_is_replaced() {
    let mut game = Game::ready_to_roll();
    game.play("Cole", "declare Anson pips:2");
    says(game.refusal("Red", "record Cole event:fallen"), "own commanders or the umpire");
    says(game.play("umpire", "record Cole event:fallen"), "with the loss of 6 pips");
    says(game.refusal("Cole", "declare Anson pips:1"), "Cole has fallen");
    says(game.play("Cole", "roll"), "Cole spends no pips");
    assert_eq!(game.member("Anson").roll.as_ref().unwrap().dice.len(), 2);

    says(game.next_hour(), "Cole has fallen");
    says(game.refusal("Hill", "give Cole pips:1"), "Cole has fallen");
    game.play("Hill", "record Cole event:replaced quality:poor");
    says(game.next_hour(), "Cole 3 + 4 + 3, less ⅓: limit 7");
}

#[test]
fn rule_7_a_chief_who_falls_while_giving_holds_nobody_up() {
    let mut game = Game::fresh();
    game.play("Hill", "give Cole pips:6 distance:0");
    game.play("Hill", "record Hill event:fallen");
    assert_eq!(game.awaited(), ["Cole", "Leith", "Soult"]);
    assert_eq!((game.pips("Hill"), game.pips("Cole")), (0, 6));
}

#[test]
fn the_umpire_can_correct_pips_outcomes_and_the_clock() {
    let mut game = Game::ready_to_roll();
    game.dice(&[1; 4]).play("Leith", "roll");
    for (who, name, value) in [("Cole", "pips", 12), ("Hay", "outcome", 3), ("Clock", "phase", 3)] {
        let correctables = game.state.correctables();
        let correctable = correctables.iter().find(|it| it.who == who && it.name == name).unwrap();
        game.change("umpire", |game, _, cx| game.correct(correctable, value, cx)).unwrap();
    }
    for part in ["Cole · 12 pips", "Hay (attack), Pringle (retire)", "phase 3 of 4"] {
        says(game.panel("nobody"), part);
    }
}
