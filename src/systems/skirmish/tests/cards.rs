use std::collections::BTreeSet;

use super::*;
use crate::battle::System;

/// What everyone is told in each of many turns in which all pass.
fn turns(options: &[(&str, &str)], words: &str, count: usize) -> Vec<String> {
    let mut game = Game::sample(options);
    game.play("Lawmen", "instruct men:all answer:pass");
    game.play("Rustlers", "instruct men:all answer:pass");
    (0..count).map(|_| seal(&mut game, words, "")).collect()
}

fn orders_of_phases(options: &[(&str, &str)]) -> BTreeSet<[Word; 5]> {
    let order = |told: &String| {
        let mut order = Word::ALL;
        order.sort_by_key(|word| told.find(&format!("{word} phase:")).unwrap());
        assert_eq!(told.matches(" phase:").count(), 5);
        order
    };
    turns(options, "Ed Contact, Doc Fire, Jim Move, Slim Load", 1000).iter().map(order).collect()
}

#[test]
fn rule_2_all_five_phases_come_in_any_order_with_delay_last() {
    let orders = orders_of_phases(&[]);
    assert_eq!(orders.len(), 24);
    assert!(orders.iter().all(|order| order[4] == Word::Delay));
}

#[test]
fn delay_can_be_shuffled_in() {
    let orders = orders_of_phases(&[("delay", "shuffled")]);
    assert!((0..5).all(|place| orders.iter().any(|order| order[place] == Word::Delay)));
}

#[test]
fn rule_3_a_phase_has_four_cards_and_its_end() {
    let mut game = opened("Ed Fire, Jim Fire", "Fire A1 B3 A3 B1 End");
    assert_has(&game.heard("nobody"), "Card: Lawmen, 1 man.");
    for card in ["Rustlers, 3 men", "Lawmen, 3 men", "Rustlers, 1 man", "End Of Phase"] {
        assert!(!game.state.card_pile.is_empty());
        assert_has(&pass(&mut game), &format!("Card: {card}."));
    }
}

#[test]
fn rule_4_end_of_phase_can_come_first_and_the_next_turn_has_fresh_decks() {
    let mut game = opened("Ed Fire", "Fire End End");
    assert_has(&game.heard("nobody"), "Fire phase: Ed.\nCard: End Of Phase.");
    assert_eq!(game.state.turn(), 2);
    seal(&mut game, "Ed Fire", "Fire A1");
    assert_eq!((game.state.card_pile.len(), game.state.phase_pile.len()), (4, 3));
}

#[test]
fn a_card_beats_end_of_phase_half_the_time_and_each_count_is_one_in_five() {
    let turns = turns(&[], "", 4000);
    let share =
        |wanted: &dyn Fn(&&String) -> bool| turns.iter().filter(wanted).count() as f64 / 4000.0;
    assert!((share(&|told| told.contains("Lawmen, 3 men")) - 0.5).abs() < 0.03);
    for before in 0..=4 {
        assert!((share(&|told| told.matches("Card:").count() == before + 1) - 0.2).abs() < 0.025);
    }
}

#[test]
fn rule_5_up_to_that_many_different_men_act_and_may_again_on_the_next_card() {
    let gangs =
        "A\n- Al, rifle\n- Bo, rifle\n- Cy, rifle\n- Di, rifle\n- Ed, rifle\nB\n- Jim, rifle";
    let mut game = Game::new(gangs, &[]);
    seal(&mut game, "Al Load, Bo Load, Cy Load, Di Load", "Load A3 A1 End");
    assert_eq!(game.refusal("A", "load man:Ed"), "Ed’s word is not Load.");
    game.play("A", "load man:Al");
    assert_has(&game.refusal("A", "load man:Al"), "Al cannot act now");
    game.play("A", "load man:Bo");
    assert_eq!(game.play("A", "load man:Di"), "Di reloads.\nCard: A, 1 man.");
    assert_has(&game.play("A", "load man:Al"), "Al reloads.\nCard: End Of Phase.");
}

#[test]
fn rule_6_the_first_team_mate_to_tap_acts_and_a_pass_covers_only_his_own_men() {
    let mut game = opened("Ed Load, Doc Load, Hank Load", "Load A1 B1 End");
    let moment = game.state.moment();
    assert_eq!(game.play("Ed", "pass"), "");
    assert_eq!((game.awaited(), game.state.moment()), (vec!["Doc", "Hank"], moment));
    assert_has(&game.refusal("Ed", "load"), "None of your men can act on this card");
    assert_has(&game.play("Hank", "load"), "Hank reloads.\nCard: Rustlers");
    game.refusal("Doc", "pass");
}

#[test]
fn rule_7_men_are_named_as_their_phase_opens_and_an_empty_card_is_skipped() {
    let game = opened("Ed Fire, Hank Fire, Jim Move", "Load Fire B3 A1");
    assert_eq!(
        game.heard("nobody"),
        "All words are sealed.\nLoad phase: nobody.\nFire phase: Ed and Hank.\n\
         Card: Rustlers, 3 men. Nobody to act.\nCard: Lawmen, 1 man."
    );
    assert_eq!(game.awaited(), ["Ed", "Hank"]);
    assert_has(&game.panel("nobody"), "Ed · CE 100, standing · Fire");
    assert_has(&game.panel("nobody"), "Jim · CE 100, standing\n");
}

#[test]
fn rule_7_the_dead_do_not_act() {
    let mut game = opened("Ed Fire, Jim Fire, Slim Move", "Fire A1 B1 A3 End Move");
    let told = game.dice(&[10, 11]).play("Ed", "fire target:Jim cover:no");
    assert_has(&told, "Jim is killed.\nCard: Rustlers, 1 man. Nobody to act.");
    assert_eq!(game.refusal("Ed", "fire target:Jim"), "Jim is dead.");
    let told = game.dice(&[10, 11]).play("Ed", "fire target:Slim cover:no");
    assert!(told.contains("phases: nobody") && !told.contains("Move phase"), "{told}");
}

#[test]
fn on_acting_the_whole_side_is_asked_and_a_word_shows_only_when_he_acts() {
    let mut game = Game::sample(&[ON_ACTING]);
    let told = seal(&mut game, "Doc Load", "Load B1 A3 End Fire A1");
    assert_eq!(told, "All words are sealed.\nLoad phase.\nCard: Rustlers, 1 man.");
    assert_eq!(game.awaited(), ["Jim", "Slim", "Pecos"]);
    assert_has(&game.panel("Rustlers"), "You have nobody to act on Load");
    assert_has(&pass(&mut game), "Jim, Slim and Pecos do not act.");

    assert_has(&game.panel("nobody"), "Doc · CE 100, standing\n");
    game.play("Lawmen", "load");
    assert_has(&game.panel("nobody"), "Doc · CE 100, standing · Load");
    assert_eq!(game.awaited(), ["Ed", "Hank"]);
    assert_has(&pass(&mut game), "Fire phase.");
    // Everyone has seen that Doc's word is not Fire.
    assert_eq!(game.awaited(), ["Ed", "Hank"]);
}

#[test]
fn an_edited_deck_is_played_and_ends_when_it_runs_out() {
    let mut game = Game::sample(&[("decks", "all: A2 B2")]);
    assert_has(&seal(&mut game, "", "A2"), "Card: Lawmen, 2 men.");
    pass(&mut game);
    assert_has(&pass(&mut game), "The cards have run out, which ends the phase.\nTurn 2");
}
