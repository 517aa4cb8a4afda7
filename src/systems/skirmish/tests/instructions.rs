use super::*;
use crate::battle::System;

#[test]
fn an_instructed_man_acts_on_his_word_without_being_asked() {
    let deeds = [
        "Ed attacks Jim",
        "Ed fires his revolver at Jim, in cover",
        "Ed moves up to 12 inches",
        "Ed reloads",
        "Ed fires",
    ];
    for (word, deed) in Word::ALL.into_iter().zip(deeds) {
        let mut game = Game::sample(&[("delay", "shuffled")]);
        assert_eq!(game.play("Ed", "instruct answer:act target:Jim"), "");
        game.play("Jim", "record event:in cover");
        assert_has(&seal(&mut game, &format!("Ed {word}"), &format!("{word} A1")), deed);
    }
}

#[test]
fn he_rolls_off_his_back_and_reloads_his_emptiest_weapon() {
    let mut game = Game::sample(&[]);
    game.play("Lawmen", "instruct men:Ed, Doc answer:act target:nobody");
    game.play("Doc", "record event:on his back");
    secrets(&mut game, "Ed").rounds = vec![3, 1];
    let told = seal(&mut game, "Hank Load", "Move A1 End Load End A1 End");
    assert_has(&told, "Doc rolls on to his stomach.");
    assert_eq!(secrets(&mut game, "Ed").rounds, [3, 6]);
}

#[test]
fn every_way_of_not_acting_reads_alike() {
    let story = |instruction: &str, rounds, late| {
        let mut game = Game::sample(&[]);
        secrets(&mut game, "Doc").rounds = vec![rounds];
        game.play("Doc", &format!("instruct {instruction}"));
        game.play("Slim", "record event:dead");
        let mut told = seal(&mut game, "Doc Fire", "Fire A1 End B1");
        if game.awaited() == ["Doc"] {
            assert_eq!(instruction, "answer:ask", "an instruction fell back to asking");
            told = told + "\n" + &if late { game.time_out("Doc") } else { pass(&mut game) };
        }
        told
    };
    let by_hand = story("answer:ask", 6, false);
    assert_has(&by_hand, "Doc does not act.");
    assert_eq!(story("answer:ask", 6, true), by_hand);
    assert_eq!(story("answer:pass", 6, false), by_hand);
    assert_eq!(story("answer:act target:Jim", 0, false), by_hand);
    assert_eq!(story("answer:act target:Slim", 6, false), by_hand);
    assert_eq!(story("answer:act target:nobody", 6, false), by_hand);
}

#[test]
fn instructed_men_take_a_cards_places_in_order_and_leave_the_rest_open() {
    let mut game = Game::sample(&[]);
    game.play("Lawmen", "instruct men:Doc, Hank answer:act target:nobody");
    assert_has(
        &seal(&mut game, "Ed Load, Doc Load, Hank Load", "Load A1 A3"),
        "1 man.\nDoc reloads.\nCard: Lawmen, 3 men.\nDoc reloads.\nHank reloads.",
    );
    assert_eq!(game.awaited(), ["Ed"]);
}

#[test]
fn an_instruction_is_secret_and_starts_with_the_next_card() {
    let mut game = opened("Ed Fire", "Fire A1 A3");
    game.play("Ed", "instruct answer:act target:Slim");
    assert_has(&game.panel("Ed"), "aiming at Slim");
    assert_eq!((game.heard("Doc, Rustlers, umpire"), game.awaited()), (String::new(), vec!["Ed"]));
    assert_has(&pass(&mut game), "Ed fires his revolver at Slim");
}

/// The mean and the most times in a turn that the Rustlers are awaited, with three different words.
fn waits(options: &[(&str, &str)], instruction: &str) -> (f64, usize) {
    let mut game = Game::sample(options);
    game.play("Rustlers", &format!("instruct men:all {instruction}"));
    let turn = |_| {
        seal(&mut game, "Jim Fire, Slim Move, Pecos Load", "");
        let mut waits = 1;
        while !game.state.simultaneous() {
            waits += usize::from(game.state.awaited()[0].seat >= Seat(3));
            pass(&mut game);
        }
        waits
    };
    let turns: Vec<usize> = (0..200).map(turn).collect();
    (turns.iter().sum::<usize>() as f64 / 200.0, turns.into_iter().max().unwrap())
}

#[test]
fn with_instructions_a_turn_waits_on_a_player_only_for_his_words() {
    for (options, unaided) in [(&[][..], 4.0), (&[ON_ACTING], 6.0)] {
        assert_eq!(waits(options, "answer:act target:nobody"), (1.0, 1));
        assert!((waits(options, "answer:ask").0 - unaided).abs() < 0.4);
    }
}
