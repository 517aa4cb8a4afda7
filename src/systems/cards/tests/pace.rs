//! Time-outs and standing instructions.

use super::*;

#[test]
fn a_late_leader_checks_buys_nothing_and_discards_his_lowest_as_if_by_choice() {
    let (mut late, mut present) = (game(), game());
    let told = late.dice(&[1]).cards("A♠ 9♦ K♠ 4♣").time_out("Foy");
    let checked = present.cards("A♠ 9♦ K♠ 4♣").check("Foy", 1);
    assert_eq!(told, format!("{checked}\n{}", present.play("Foy", "finish 4C")));
    assert_eq!(late.hand("Foy"), "9♦ K♠ A♠");
    assert_eq!(late.awaited(), ["Ney", "Brun"]);
}

#[test]
fn an_instruction_is_sealed() {
    let mut game = game();
    let board = game.panel("nobody");
    assert_eq!(game.play("Picton", "instruct phase:check"), "");
    says(game.panel("Picton"), "Picton checks at once.");
    assert_eq!(game.panel("nobody"), board);
    game.play("Picton", "instruct phase:wait");
    assert!(!game.panel("Picton").contains("Standing"));
}

#[test]
fn instructed_leaders_check_pass_and_rest_as_their_phase_opens() {
    let mut game = foy_holding("");
    game.play("French", "instruct All phase:check pass:highest");
    game.play("Ney", "instruct phase:rest");
    game.play("French", "finish");
    game.deal("Picton", "").dice(&[13, 20, 20]).cards("2♠ A♠ K♠");
    says(
        game.play("Picton", "finish"),
        "Ney passes a card to Brun, who now holds 1.\nNey finishes",
    );
    assert_eq!(["Ney", "Foy", "Brun"].map(|leader| game.hand(leader)), ["2♠", "A♠", "K♠"]);
    assert_eq!(game.awaited(), ["Foy", "Brun"]);
}

#[test]
fn a_chiefs_instruction_answers_the_last_check_whatever_he_holds() {
    for (cards, passed) in [("2♠ A♠", "2♠"), ("", "no cards")] {
        let mut game = game();
        game.play("Ney", "instruct phase:wait pass:lowest");
        game.deal("Ney", cards).play("Ney", "finish");
        game.deal("Brun", "3♦").deal("Foy", "");
        assert_eq!(game.hand("Foy"), passed);
    }
}

#[test]
fn when_everyone_rests_the_game_stops_for_them_after_one_turn() {
    let mut game = foy_holding("");
    game.play("French, British", "instruct All phase:rest");
    says(game.play("French", "finish"), "Every leader has rested for a whole turn");
    assert_eq!((game.state.turn(), game.awaited()), (2, vec!["Picton"]));
}

#[test]
fn a_turn_of_the_samples_waits_on_an_absent_player_once_or_not_at_all() {
    let waits = |instructed: bool| {
        let mut game = Game::sample(&[]);
        if instructed {
            game.play("British", "instruct All phase:rest");
        }
        game.time_out("French");
        let mut moments = 0;
        while game.state.turn() == 1 {
            game.time_out("British");
            moments += 1;
        }
        moments
    };
    assert_eq!((waits(false), waits(true)), (1, 0));
}
