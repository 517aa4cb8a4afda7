use super::super::man::Posture;
use super::*;
use crate::battle::System;

fn set(game: &mut Game, who: &str, name: &str, value: i32) {
    let correctables = game.state.correctables();
    let correctable = correctables
        .iter()
        .find(|correctable| correctable.who == who && correctable.name == name)
        .unwrap();
    game.change("umpire", |state, _, cx| state.correct(correctable, value, cx)).unwrap();
}

#[test]
fn the_owner_or_the_umpire_records_a_fact_in_public() {
    let mut game = Game::sample(&[]);
    assert_eq!(game.play("Lawmen", "record man:Ed ce:45"), "Recorded: Ed has CE 45 (was 100).");
    assert_eq!(
        game.play("umpire", "record man:Jim event:kneeling"),
        "Recorded: Jim is kneeling (was standing)."
    );
    assert_has(&game.panel("nobody"), "Ed · CE 45, standing");
    assert_eq!(game.refusal("Lawmen", "record man:Jim ce:1"), "Jim is not one of your men.");
    assert_has(&game.refusal("Ed", "record ce:101"), "from 0 to 100");
}

#[test]
fn the_game_does_not_wait_for_a_man_who_was_just_recorded_dead() {
    let mut game = Game::sample(&[]);
    game.play("Lawmen, Jim, Slim", "seal others:Fire");
    assert_has(
        &game.cards("Fire B1 A1").play("Pecos", "record event:dead"),
        "All words are sealed.",
    );
    game.play("Slim", "record event:on his back");
    assert_has(&game.play("Jim", "record event:dead"), "Card: Lawmen, 1 man.");
}

#[test]
fn the_umpire_corrects_every_figure_and_rounds_stay_secret() {
    let mut game = opened("Ed Fire", "Fire A1");
    set(&mut game, "Jim", "CE", 12);
    set(&mut game, "Jim", "posture", 2);
    set(&mut game, "Jim", "cover", 1);
    set(&mut game, "Jim", "rounds in revolver 2", 3);
    assert_has(&game.panel("Jim"), "CE 12, kneeling, in cover");
    assert_eq!(secrets(&mut game, "Jim").rounds, [6, 3]);
    for correctable in game.state.correctables() {
        assert_eq!(correctable.secret.is_some(), correctable.name.starts_with("rounds"));
    }
}

#[test]
fn a_fall_that_is_corrected_gives_the_man_his_word_back() {
    let mut game = opened("Ed Fire, Jim Fire", "Fire A1 A3 B1");
    game.dice(&[7, 40, 61]).play("Ed", "fire target:Jim cover:no");
    set(&mut game, "Jim", "posture", Posture::Stomach as i32);
    pass(&mut game);
    assert_eq!(game.awaited(), ["Jim"]);
}

#[test]
fn a_rewind_reshuffles_both_face_down_decks() {
    let mut game = opened("Ed Fire", "Fire A1");
    let (mut phases, mut cards) = (Vec::new(), Vec::new());
    for _ in 0..10 {
        game.change("umpire", |state, _, cx| {
            state.reshuffle_unseen(cx);
            Ok(())
        })
        .unwrap();
        phases.push(game.state.phase_pile.clone());
        cards.push(game.state.card_pile.clone());
    }
    assert!(phases.iter().any(|pile| *pile != phases[0]));
    assert!(cards.iter().any(|pile| *pile != cards[0]));
}

#[test]
fn the_end_opens_words_and_rounds() {
    let mut game = opened("Ed Fire, Slim Load", "Fire A1");
    secrets(&mut game, "Slim").rounds = vec![2];
    game.change("umpire", |state, _, cx| {
        state.finish(cx);
        Ok(())
    })
    .unwrap();
    assert_has(&game.heard("nobody"), "Slim · CE 100, standing · Load · rifle (2/10)");
}

#[test]
fn a_lost_card_or_a_spare_round_fails_the_check() {
    let game = opened("Ed Fire", "Fire A1");
    let mut broken = [game.state.clone(), game.state.clone(), game.state];
    broken[0].card_pile.pop();
    broken[1].phase_pile.pop();
    broken[2].secrets[crate::engine::Seat(0)].rounds[0] = 7;
    assert!(broken.iter().all(|state| state.check().is_err()));
}
