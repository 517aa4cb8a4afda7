use super::*;

#[test]
fn rule_1_a_turn_is_two_minutes_and_states_stand_until_changed() {
    let mut game = at(1);
    has(&game.end_phase(), "Turn 2 · 06:02");
    game.play("Able", "record Moving units:Able");
    game.play("Baker", "record Commander lost units:Baker One");
    game.until(10);
    let board = game.panel("nobody");
    has(&board, "Turn 10 · 06:18 · command phase\nBlue\nBattalion · Able, Baker");
    assert!(!board.contains("moving") && !board.contains("lost"), "{board}");
    has(&game.panel("Able"), "Able · moving on foot");
    has(&game.panel("Baker"), "Baker One · still, commander lost");
}

#[test]
fn rule_1_everyone_is_asked_whatever_is_due_and_whoever_is_left() {
    let mut game = at(1);
    let everyone = game.awaited().join(", ");
    game.play("Battalion", "write Able text:Advance");
    game.play("Charlie", "record Destroyed units:Charlie");
    game.end_phase();
    assert_eq!(game.awaited().join(", "), everyone);
    game.end_phase();
    assert_eq!(game.awaited().join(", "), everyone);
}

#[test]
fn only_its_player_or_a_neutral_umpire_records_a_unit() {
    let mut game = at(1);
    has(&game.refusal("Battalion, umpire", "record Routing units:Able"), "not on offer");
    has(&game.refusal("umpire", "record Routing units:Able"), "You command no unit");
    game.play("neutral", "record Routing units:Able, Foe");
    assert_eq!(game.heard("Able"), "Recorded as routing: Able.");
    assert_eq!(game.heard("Red"), "Recorded as routing: Foe.");
}

#[test]
fn rule_2_rallies_come_before_deliveries_and_deliveries_before_writing() {
    let mut game = at(1);
    game.play("Battalion", "write Able text:Advance");
    game.end_phase();
    has(&game.refusal("Battalion", "write Able text:Now"), "written in the command phase");
    game.play("Able", "record Routing units:Able");
    game.play("Battalion", "rally Able result:Morale Firm");
    game.end_phase();
    has(&game.card("Able"), "Advance");
    has(&game.refusal("Battalion", "rally Able result:Morale Firm"), "after movement");
    game.play("Able", "write Able One text:Lead");
}

#[test]
fn a_phase_ends_with_its_last_commander_who_can_write_until_then() {
    let mut game = at(1);
    assert_eq!(game.play("Blue", "finish"), "");
    assert_eq!(game.awaited(), ["Enemy"]);
    has(&game.refusal("Able", "finish"), "You have finished");
    game.play("Battalion", "write Able text:An afterthought");
    has(&game.play("Red", "finish"), "Turn 2");
    game.until(2);
    assert_eq!(game.arrivals("Able"), [2]);
}

#[test]
fn a_time_out_sends_what_is_written_and_keeps_the_states() {
    let (mut late, mut prompt) = (at(1), at(1));
    for game in [&mut late, &mut prompt] {
        game.play("Battalion", "write Tanks text:Advance");
        game.play("Tanks", "record Moving units:Tanks");
    }
    for _ in 0..2 {
        assert_eq!(late.time_out("Blue, Red"), prompt.end_phase());
    }
    has(
        &late.panel("Tanks"),
        "“Advance”\nUnits and standing orders\nTanks · moving\nIts order has",
    );
}

/// In how many phases of the next turn Red is waited for.
fn waits_on_red(game: &mut Game) -> usize {
    let (turn, mut waits) = (game.state.turn, 0);
    while game.state.turn == turn {
        waits += usize::from(game.awaited().contains(&"Enemy"));
        game.end_phase();
    }
    waits
}

#[test]
fn a_turn_waits_twice_on_a_player_and_not_at_all_with_instructions() {
    let mut game = planning();
    game.end_phase();
    assert_eq!(waits_on_red(&mut game), 2);
    assert_eq!(game.play("Red", "instruct same-states:yes"), "");
    assert_eq!(waits_on_red(&mut game), 1);
    game.play("Red", "instruct silent-turns:2");
    has(&game.panel("Red"), "not awaited to write until turn 5");
    assert_eq!([(); 3].map(|()| waits_on_red(&mut game)), [0, 0, 1]);
}

#[test]
fn a_game_in_which_nobody_is_waited_for_stops_when_the_instructions_run_out() {
    let mut game = at(1);
    game.play("Battalion", "write Charlie text:Advance");
    game.play("Blue, Red", "instruct same-states:yes silent-turns:5");
    assert_eq!((game.state.turn, game.state.phase), (6, Phase::Command));
    assert_eq!(game.arrivals("Charlie"), [4]);
}

#[test]
fn rule_22_a_unit_that_leaves_the_board_never_returns_unless_the_umpire_corrects_it() {
    let mut game = at(1);
    has(&game.question("Able", "record Off the board units:Able").prompt.to_string(), "Able Two");
    game.play("Baker", "record Off the board units:Baker One");
    has(&game.refusal("Baker", "record Moving units:Baker One"), "never returns");
    let mut correctables = game.state.correctables().into_iter();
    let correctable =
        correctables.find(|it| it.who == "Baker One" && it.name == "presence").unwrap();
    assert_eq!((correctable.value, correctable.secret), (2, Some(game.unit("Baker"))));
    game.change("umpire", |state, _, cx| state.correct(&correctable, 0, cx)).unwrap();
    game.play("Baker", "record Moving units:Baker One");
}

#[test]
fn every_correction_takes() {
    let mut game = at(1);
    let correctables = game.state.correctables().into_iter().enumerate();
    for (place, correctable) in correctables.filter(|(_, correctable)| correctable.who == "Able") {
        let value = i32::from(correctable.value == 0);
        game.change("umpire", |state, _, cx| state.correct(&correctable, value, cx)).unwrap();
        assert_eq!(game.state.correctables()[place].value, value, "{}", correctable.name);
    }
}
