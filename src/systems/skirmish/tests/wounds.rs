use super::super::man::Posture;
use super::*;
use crate::battle::System;

/// Ed hits Jim, who was in this state.
fn hit(ce: u32, posture: Posture, wound: u32, reaction: u32) -> Game {
    let mut game = opened("Ed Fire", "Fire A1 A3");
    let jim = &mut game.state.fight.men[crate::engine::Seat(3)];
    (jim.ce, jim.posture) = (ce, posture);
    game.dice(&[7, wound, reaction]).play("Ed", "fire target:Jim cover:no");
    game
}

#[test]
fn rule_11_a_hit_takes_a_percentile_roll_off_100_in_one_message() {
    assert!(Game::sample(&[]).state.fight.men.iter().all(|man| man.ce == 100));
    assert_has(
        &hit(100, Posture::Standing, 40, 31).heard("nobody"),
        "Rolls 7, needing 7: hit.\nWound 40: CE 100 − 40 = 60.\n\
         Reaction 31, over 30: Jim falls on his stomach.",
    );
}

#[test]
fn rule_12_a_double_or_the_last_of_his_ce_kills() {
    let kills = |ce| -> Vec<u32> {
        (1..=100).filter(|&roll| man(&hit(ce, Posture::Standing, roll, 1), "Jim").ce == 0).collect()
    };
    assert_eq!(kills(100), [11, 22, 33, 44, 55, 66, 77, 88, 99, 100]);
    let at_60 = kills(60);
    assert_eq!((at_60.len(), &at_60[..7]), (46, &[11, 22, 33, 44, 55, 60, 61][..]));
    assert_has(&hit(100, Posture::Standing, 100, 1).heard("nobody"), "Wound 00, a double");
}

#[test]
fn rule_13_a_survivor_keeps_his_feet_or_falls_on_his_stomach_or_his_back() {
    let posture = |wound, roll| man(&hit(100, Posture::Standing, wound, roll), "Jim").posture;
    assert_eq!(
        [30, 31, 60, 61].map(|roll| posture(40, roll)),
        [Posture::Standing, Posture::Stomach, Posture::Stomach, Posture::Back]
    );
    // Half of 59 is rounded down.
    assert_eq!([29, 30].map(|roll| posture(41, roll)), [Posture::Standing, Posture::Stomach]);
    assert_has(&hit(100, Posture::Mounted, 40, 61).heard("nobody"), "from his horse, on his back");
}

#[test]
fn rule_13_a_reaction_never_improves_his_posture() {
    for roll in [1, 31] {
        assert_eq!(man(&hit(100, Posture::Back, 40, roll), "Jim").posture, Posture::Back);
    }
    assert_eq!(man(&hit(100, Posture::Stomach, 40, 1), "Jim").posture, Posture::Stomach);
}

#[test]
fn rule_14_on_his_back_he_loses_his_word_and_must_move_until_he_has_rolled() {
    let mut game = opened("Ed Fire, Jim Fire", "Fire A1 B1 End End");
    let told = game.dice(&[7, 40, 61]).play("Ed", "fire target:Jim cover:no");
    assert_has(&told, "Card: Rustlers, 1 man. Nobody to act.");

    assert_has(&game.refusal("Jim", "word word:Fire"), "Jim is on his back. He can only Move");
    assert!(!game.awaited().contains(&"Jim"));
    assert_has(&seal(&mut game, "", "Move End End"), "Move phase: Jim.");

    assert_has(&seal(&mut game, "", "Move B1 End End"), "Move phase: Jim.");
    assert_has(&game.refusal("Jim", "move posture:stand"), "He can only roll over");
    assert_has(&game.play("Jim", "move"), "Jim rolls on to his stomach.\n");
    assert_eq!(choices(&game.question("Jim", "word")).len(), 5);
}

#[test]
fn rule_14_a_lost_word_is_never_named_but_move_is_kept() {
    let mut game = opened("Ed Fire, Jim Load, Slim Move", "Fire A1 A3 End Load Move B1 B3");
    game.dice(&[7, 40, 61]).play("Ed", "fire target:Jim cover:no");
    let told = game.dice(&[7, 40, 61]).play("Ed", "fire target:Slim cover:no");
    assert_has(&told, "Load phase: nobody.\nMove phase: Slim.");
    assert_has(&game.panel("Jim"), "Load is lost");
    game.play("Slim", "move");
    assert_has(&game.play("Slim", "move posture:stand"), "Slim moves up to 12 inches and stands.");
}

#[test]
fn a_turn_still_waits_when_every_man_is_on_his_back() {
    let mut game = Game::new("A\n- Ed, rifle\nB\n- Jim, rifle", &[]);
    for name in ["Ed", "Jim"] {
        game.play(name, "record event:on his back");
        game.play(name, "instruct answer:pass");
    }
    seal(&mut game, "", "");
    assert_eq!((game.state.turn(), game.awaited()), (2, vec!["Ed", "Jim"]));
}

#[test]
fn rule_15_a_man_on_his_stomach_takes_any_word() {
    let deeds =
        ["attack target:Jim", "fire target:Jim cover:no", "move posture:as", "load", "load"];
    for (word, deed) in Word::ALL.into_iter().zip(deeds) {
        let mut game = Game::sample(&[("delay", "shuffled")]);
        game.play("Doc", "record event:on his stomach");
        seal(&mut game, &format!("Doc {word}"), &format!("{word} A1"));
        assert!(game.play("Doc", deed).starts_with("Doc "), "{word}");
    }
}

#[test]
fn rule_16_the_fight_is_decided_when_a_side_has_nobody_left() {
    let decided = |game: &Game| Skirmish::panel(&game.state.view(&game.actor("nobody"))).decided;
    let mut game = Game::new("Law\n- Ed, rifle\nGang\n- Jim, rifle", &[]);
    seal(&mut game, "Ed Fire", "Fire A1 A3");
    assert!(!decided(&game));
    let told = game.dice(&[7, 22]).play("Ed", "fire cover:no");
    assert!(told.ends_with("Jim is killed.\nThe fight is over. Victory for Law."), "{told}");
    assert!(decided(&game) && game.awaited().is_empty());
    assert_has(&game.refusal("Ed", "fire"), "The fight is over");

    // A death that the table overrules lets the cards run on.
    assert_has(&game.play("umpire", "record man:Jim ce:78"), "Card: Law, 3 men.");
    assert!(!decided(&game));
}
