use super::{Game, says};
use crate::battle::System;

const EVERYTHING: &str = "instruct gifts:share pips:evenly outcome:steady finish:at once";

#[test]
fn a_time_out_gives_and_spends_nothing_and_keeps_the_reach() {
    let mut game = Game::ready_to_roll();
    says(game.time_out("Soult"), "Soult keeps 14 pips");
    assert_eq!(game.pips("Reille"), 0);
    game.play("Cole", "declare Ellis pips:2 reach:yes");
    let told = game.dice(&[1, 1, 5, 6]).time_out("Cole");
    says(&told, "Ellis (in reach) rolls 5, 6: active or attack?");
    says(&told, "Ellis uses 5 + 6 − 2 = 9: active");
    assert_eq!(game.pips("Cole"), 6);
}

#[test]
fn a_late_roll_does_not_also_skip_the_play_on_the_table() {
    let mut game = Game::ready_to_roll();
    game.time_out("Blue");
    game.play("Soult", "give Reille pips:10 distance:0");
    game.time_out("Reille, Foy");
    game.time_out("Soult");
    assert_eq!(game.awaited(), ["Hill", "Soult"]);
}

#[test]
fn each_preference_takes_the_first_outcome_on_offer() {
    for (preference, outcome) in [("steady", "active"), ("bold", "attack"), ("cautious", "hold")] {
        let mut game = Game::ready_to_roll();
        assert_eq!(game.play("Cole", &format!("instruct outcome:{preference}")), "");
        game.play("Cole", "declare Anson pips:2 reach:yes");
        game.dice(&[1, 2, 4, 6]).play("Cole", "roll");
        says(game.panel("nobody"), &format!("Anson ({outcome})"));
    }
}

#[test]
fn an_instruction_answers_a_question_that_is_already_open() {
    for (spending, told) in
        [("none", "no pips."), ("evenly", "2 pips: 4 left"), ("freely", "6 pips: 0 left")]
    {
        let mut game = Game::ready_to_roll();
        says(
            game.play("Cole", &format!("instruct pips:{spending}")),
            &format!("Cole spends {told}"),
        );
    }
    says(Game::fresh().play("Hill", "instruct gifts:keep"), "Hill keeps 16 pips");
}

#[test]
fn instructions_are_sealed_and_changed_one_at_a_time() {
    let mut game = Game::fresh();
    game.play("Blue", "instruct outcome:bold commander:Cole");
    game.play("Blue", "instruct finish:at once");
    says(game.panel("Blue"), "Hill · finish: at once\nCole · outcome: bold");
    assert!(!game.panel("Leith").contains("bold"));
    game.play("Cole", "instruct outcome:ask");
    assert!(!game.panel("Blue").contains("bold"));
}

#[test]
fn instructions_on_every_side_do_not_play_the_game_away() {
    let mut game = Game::sample(&[]);
    game.play("French, Allies", EVERYTHING);
    assert_eq!((game.state.turn(), game.awaited().len()), (2, 1));
    game.play("French, Allies", "finish");
    assert_eq!(game.state.turn(), 3);
}

/// How often the Allies, having done all that they can, must wait for the French in each phase.
fn waits_on_the_french(game: &mut Game) -> [u32; 4] {
    let awaits =
        |game: &Game, side| game.state.awaited().iter().any(|it| game.actor(side).runs(it.seat));
    let mut waits = [0; 4];
    while game.state.hour == 1 {
        if awaits(game, "Allies") {
            game.time_out("Allies");
            continue;
        }
        waits[game.state.phase as usize - 1] += 1;
        let turn = game.state.turn();
        while game.state.turn() == turn && awaits(game, "French") {
            let on_the_table = game.state.is_on_the_table();
            game.time_out("French");
            if game.state.is_on_the_table() != on_the_table {
                break;
            }
        }
    }
    waits
}

#[test]
fn a_phase_waits_twice_on_an_absent_player_and_never_if_he_left_instructions() {
    assert_eq!(waits_on_the_french(&mut Game::sample(&[])), [2; 4]);
    let mut game = Game::sample(&[]);
    game.play("French", EVERYTHING);
    assert_eq!(waits_on_the_french(&mut game), [0; 4]);
}
