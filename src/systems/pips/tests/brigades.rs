use super::{ARMIES, Game, says};
use crate::battle::System;
use crate::engine::EntryId;
use crate::engine::ask::{Control, Question};
use crate::systems::pips::Action;
use crate::systems::pips::dice::Situation;
use crate::systems::pips::tables::{Chart, Outcome};

fn labels(question: Question) -> Vec<String> {
    let Control::One { offers, .. } = question.control else { panic!("{question:?}") };
    offers.into_iter().filter(|it| it.is_open()).map(|it| it.caption()).collect()
}

#[test]
fn rule_8_distance_sets_the_most_pips_and_their_cost() {
    let offers = |distance| {
        labels(
            Game::ready_to_roll().question("Cole", &format!("declare Anson distance:{distance}")),
        )
    };
    assert_eq!(offers("12"), ["0 pips", "1 pip", "2 pips"]);
    assert_eq!(offers("12.5"), ["0 pips", "1 pip"]);
    assert_eq!(offers("24"), ["0 pips", "1 pip"]);
    assert_eq!(offers("36"), ["0 pips", "1 pip · costs 2"]);
    assert_eq!(offers("37"), ["0 pips"]);
}

#[test]
fn rule_8_the_pot_pays_when_the_brigades_roll() {
    let mut game = Game::ready_to_roll();
    says(
        game.refusal("Cole", "declare Anson pips:2 distance:20"),
        "up to 24 cm away can take at most 1 pip",
    );
    says(game.refusal("Leith", "declare Hay pips:1"), "Leith has 0 pips to spare");
    game.play("Cole", "declare Anson pips:2");
    game.play("Cole", "declare Ellis pips:1 distance:30");
    assert_eq!(game.pips("Cole"), 6);
    says(game.play("Cole", "roll"), "Cole spends 4 pips: 2 left.");
}

#[test]
fn rule_8_serves_a_chief_who_commands_a_brigade_himself() {
    let mut game = Game::fresh();
    says(game.play("Soult", "finish"), "keeps 14 pips for his own brigades and rerolls");
    game.play("Soult", "declare Curto pips:2");
    says(game.play("Soult", "roll"), "Soult spends 2 pips: 12 left.");
}

#[test]
fn a_reroll_takes_back_a_declared_pip_that_can_no_longer_be_paid() {
    let mut game = Game::fresh();
    game.play("Soult", "give Reille pips:10 distance:40");
    game.play("Soult", "declare Curto pips:2");
    game.play("Soult", "reroll Curto");
    says(game.panel("Soult"), "Soult · 1 pip, spending 1");
}

#[test]
fn rule_9_everything_is_declared_before_any_roll() {
    let mut game = Game::fresh();
    says(game.refusal("Cole", "roll"), "wait until Hill has finished giving");
    let mut game = Game::ready_to_roll();
    assert_eq!(game.play("Cole", "declare Anson pips:1 reach:yes"), "");
    says(game.dice(&[2, 5, 6]).play("Cole", "roll"), "Anson (1 pip, up to 12 cm, in reach) rolls");
    assert!(["Ellis", "Stubbs", "Rifles"].iter().all(|it| game.member(it).roll.is_some()));
    says(game.refusal("Cole", "declare Stubbs pips:1"), "Stubbs has already rolled");
}

#[test]
fn distance_and_reach_carry_over_but_pips_do_not() {
    let mut game = Game::ready_to_roll();
    game.play("Cole", "declare Anson pips:1 distance:20 reach:yes");
    game.play("Cole", "roll");
    game.roll_the_rest();
    game.play("Blue, Red", "finish");
    says(game.panel("Cole"), "Anson · up to 24 cm, in reach");
}

#[test]
fn rules_10_and_12_any_two_dice_give_the_distinct_outcomes() {
    let mut game = Game::ready_to_roll();
    game.play("Cole", "declare Anson pips:1 reach:yes");
    says(game.dice(&[2, 5, 6, 6, 6]).play("Cole", "roll"), "rolls 2, 5, 6: active or attack?");
    assert_eq!(labels(game.question("Cole", "choose")), ["Active", "Attack"]);
    says(game.refusal("Cole", "choose hold"), "The choices are Active and Attack");
    assert_eq!(game.play("Cole", "choose active"), "Anson uses 2 + 5 = 7: active");
}

#[test]
fn rule_12_a_single_outcome_needs_no_tap() {
    let mut game = Game::ready_to_roll();
    game.play("Cole", "declare Anson pips:1");
    let told = game.dice(&[2, 5, 6, 6, 6]).play("Cole", "roll");
    says(told, "out of reach) rolls 2, 5, 6 and uses 2 + 5 = 7: active");
    assert!(!game.awaited().contains(&"Cole"));
}

#[test]
fn rule_11_an_exceptional_brigadier_may_shift_2_and_a_poor_one_loses_1() {
    let mut game = Game::ready_to_roll();
    says(
        game.dice(&[1, 1, 1, 3, 3, 3]).play("Cole", "roll"),
        "Stubbs (out of reach) rolls 3 + 3 − 1 = 5: hold",
    );
    assert_eq!(labels(game.question("Cole", "choose")), ["Retire", "Hold", "Active"]);
    assert_eq!(game.play("Cole", "choose active"), "Ellis uses 1 + 3 + 2 = 6: active");
}

#[test]
fn a_fallen_brigadier_takes_no_pips_and_lends_no_quality() {
    let mut game = Game::ready_to_roll();
    game.play("Cole", "record Ellis event:fallen");
    says(game.refusal("Cole", "declare Ellis pips:1"), "Ellis has fallen");
    says(
        game.dice(&[1, 1, 1, 3]).play("Cole", "roll"),
        "Ellis (out of reach) rolls 1 + 3 = 4: hold",
    );
}

#[test]
fn a_brigade_off_the_table_rolls_once_it_arrives() {
    let mut game = Game::ready_to_roll();
    game.play("Leith", "record Hay event:off");
    assert!(!game.play("Leith", "roll").contains("Hay"));
    game.play("Leith", "record Hay event:on");
    let told = game.play("Leith", "roll");
    assert!(told.contains("Hay") && !told.contains("Pringle"), "{told}");
}

#[test]
fn rule_13_a_detached_unit_takes_no_pips_and_suffers_out_of_command() {
    for (penalty, result) in [("-1", "3 + 3 − 1 = 5: hold"), ("4", "3 + 3 − 4 = 2: retire")] {
        let mut game = Game::new(ARMIES, &[("detached", penalty)]);
        game.play("Hill", "share");
        says(game.refusal("Cole", "declare Rifles pips:1"), "takes no pips");
        game.play("Cole", "declare Rifles in-command:no");
        says(
            game.dice(&[3; 8]).play("Cole", "roll"),
            &format!("Rifles (out of command, out of reach) rolls {result}"),
        );
    }
    says(
        Game::ready_to_roll().dice(&[3; 8]).play("Cole", "roll"),
        "(in command, out of reach) rolls 3 + 3 = 6: active",
    );
}

#[test]
fn only_a_brigades_own_player_answers_for_it() {
    let mut game = Game::ready_to_roll();
    says(game.refusal("Leith", "declare Anson pips:1"), "You do not command Anson");
    game.dice(&[1, 1, 1, 3]).play("Cole", "roll");
    let choice = || Action::Choose { formation: EntryId(3), outcome: Outcome::Hold };
    for who in ["Red", "Hill", "umpire"] {
        let refusal = game.change(who, |game, by, cx| game.apply(by, choice(), cx)).unwrap_err();
        says(refusal.0, "You do not command Ellis");
    }
    game.change("Cole", |game, by, cx| game.apply(by, choice(), cx)).unwrap();
}

#[test]
fn the_odds_are_shown_before_pips_are_spent() {
    let question = Game::ready_to_roll().question("Cole", "declare Anson reach:yes");
    assert_eq!(
        question.notes[1].to_string(),
        "0 pips: retire 8% · hold 19% · active 56% · attack 17%"
    );
    assert_eq!(question.notes.len(), 4);
}

#[test]
fn the_best_two_of_2_3_and_4_dice_reach_7_as_the_author_says() {
    let chart =
        Chart::read("in reach, hold up to 6, active 7+\nout of reach, hold <7, active >6").unwrap();
    let situation = Situation { chart: &chart, in_reach: true, modifiers: vec![0] };
    for (dice, ways, of) in [(2, 7, 12), (3, 29, 36), (4, 131, 144)] {
        assert_eq!(situation.ways(dice)[Outcome::Active as usize] * of, ways * 6_u64.pow(dice));
    }
}

#[test]
fn the_odds_agree_with_counting_every_roll() {
    let chart = Game::fresh().state.tables.chart;
    for (in_reach, modifiers) in [(true, vec![0, 2, -2]), (false, vec![-1])] {
        let situation = Situation { chart: &chart, in_reach, modifiers };
        let mut ways = [0; 4];
        for roll in 0..6_u32.pow(4) {
            let dice = [1, 6, 36, 216].map(|place| roll / place % 6 + 1);
            situation.readings(&dice).iter().for_each(|it| ways[it.outcome as usize] += 1);
        }
        assert_eq!(situation.ways(4), ways);
    }
}

#[test]
fn the_creators_tables_are_played_and_ours_are_called_ours() {
    let mut ours = Game::new(ARMIES, &[]);
    says(ours.heard("nobody"), "Galloper’s own control chart");
    assert_eq!(ours.play("Cole", "tables"), "");
    says(ours.heard("Cole"), "This chart is ours");

    let chart = "In reach\nhold 11 or less\nattack 12+\nOut of reach\nretire 11 or less\nhold 12+";
    let distances = "up to 4.5 inches: 3 pips, cost 1\ntoll every 8 inches";
    let mut game = Game::new(ARMIES, &[("chart", chart), ("distances", distances)]);
    assert!(!game.heard("nobody").contains("chart"));
    says(game.play("Hill", "give Cole pips:3 distance:17"), "(16–23 inches, toll 2)");
    game.play("Hill", "finish");
    game.play("Cole", "declare Anson pips:3");
    let told = game.dice(&[5; 5]).play("Cole", "roll");
    says(
        told,
        "(3 pips, up to 4.5 inches, out of reach) rolls 5, 5, 5, 5, 5 and uses 5 + 5 = 10: retire",
    );
}
