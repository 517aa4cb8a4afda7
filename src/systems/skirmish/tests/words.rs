use super::*;
use crate::battle::System;

#[test]
fn rule_1_each_man_gets_one_of_five_words_in_secret() {
    let mut game = Game::sample(&[]);
    let question = game.question("Lawmen", "word");
    assert_eq!(choices(&question), ["Contact", "Fire", "Move", "Load", "Delay"]);
    assert_eq!(game.play("Lawmen", "word man:Ed word:Fire"), "");
    assert_has(&game.panel("Lawmen"), "Ed · CE 100, standing · Fire");
    assert_has(&game.panel("neutral"), "Ed · CE 100, standing · Fire");
    for other in ["Doc", "Rustlers", "umpire", "nobody"] {
        assert_eq!(game.heard(other), "");
        assert!(!game.panel(other).contains("Fire"), "{other}");
    }
}

#[test]
fn words_go_down_the_list_at_one_tap_a_man() {
    let mut game = Game::sample(&[]);
    for (name, word) in [("Ed", Word::Fire), ("Doc", Word::Move), ("Hank", Word::Load)] {
        assert_has(&game.question("Lawmen", "word").prompt.to_string(), name);
        game.play("Lawmen", &format!("word word:{word}"));
        assert_eq!(secrets(&mut game, name).word, Some(word));
    }
    game.play("Lawmen", "seal");
    assert_eq!(game.awaited(), ["Jim", "Slim", "Pecos"]);
}

#[test]
fn a_word_can_change_unseen_until_everyone_has_sealed() {
    let mut game = Game::sample(&[]);
    game.play("Lawmen", "seal others:Fire");
    let before = (game.panel("Rustlers"), game.panel("nobody"), game.state.moment());
    game.play("Lawmen", "word man:Doc word:Load");
    assert_eq!(before, (game.panel("Rustlers"), game.panel("nobody"), game.state.moment()));
    assert!(game.state.simultaneous());
    assert_has(&game.refusal("Lawmen", "seal"), "You have sealed");

    let told = game.cards("Load A1").play("Rustlers", "seal others:Move");
    assert_has(&told, "Load phase: Doc.");
    assert_has(&game.refusal("Lawmen", "word man:Ed word:Move"), "words are sealed");
}

#[test]
fn a_word_that_a_man_cannot_take_is_refused_with_the_cause() {
    let mut game = Game::sample(&[]);
    game.play("Doc", "record event:dead");
    assert_eq!(game.refusal("Lawmen", "word man:Doc word:Fire"), "Doc is dead.");
    assert_has(&game.refusal("Lawmen", "word man:Ed word:Charge"), "Contact, Fire, Move");
    assert_has(&game.refusal("Lawmen", "word man:Jim word:Fire"), "are Ed and Hank");
    assert_eq!(game.refusal("nobody", "word"), "You have no men in this fight.");
    assert_has(&game.refusal("Lawmen", "fire"), "until everyone has sealed");
}

#[test]
fn out_of_time_a_man_keeps_his_word_or_else_last_turns_or_else_delays() {
    let mut game = Game::sample(&[]);
    let words =
        |game: &mut Game| ["Ed", "Doc", "Hank"].map(|name| secrets(game, name).word.unwrap());
    game.play("Lawmen", "word man:Ed word:Fire");
    game.play("Lawmen", "word man:Hank word:Load");
    assert_eq!(game.time_out("Lawmen"), "");
    assert_eq!(words(&mut game), [Word::Fire, Word::Delay, Word::Load]);

    game.play("Rustlers", "seal others:Move");
    pass_the_turn(&mut game);
    game.play("Lawmen", "word man:Doc word:Contact");
    game.play("Hank", "record event:on his back");
    game.time_out("Lawmen");
    assert_eq!(words(&mut game), [Word::Fire, Word::Contact, Word::Move]);
}

#[test]
fn last_turns_words_can_be_sealed_again() {
    let mut game = opened("Ed Fire, Doc Load", "");
    pass_the_turn(&mut game);
    game.play("Lawmen", "seal others:same");
    assert_eq!(secrets(&mut game, "Ed").word, Some(Word::Fire));
    assert_eq!(secrets(&mut game, "Doc").word, Some(Word::Load));
}

#[test]
fn a_roster_needs_two_sides_and_known_weapons() {
    let fault = |gangs| Game::dealt(gangs, &[], "").err().unwrap().0;
    assert_has(&fault("Law\n- Ed, rifle"), "has 1 side");
    assert_has(&fault("A\n- Ed, rifle\nB\n- Jim, rifle\nC\n- Al, rifle"), "has 3 sides");
    assert_has(&fault("A\n- Ed, rifle\nB\n- Jim, revolvr"), "Did you mean “revolver”?");
    assert_has(&fault("A\n- Ed, rifle, monted\nB\n- Jim, rifle"), "Did you mean “mounted”?");
    assert_has(&fault("A\n- Ed, cannon\nB\n- Jim, rifle"), "Write revolver or rifle");

    let game = Game::new("A\n- Ed, rifle, player Ann\n-- Kid, revolver\nB\n- Jim, rifle", &[]);
    assert_eq!(game.awaited(), ["Ed", "Kid", "Jim"]);
}
