//! Rule 22.

use super::*;

#[test]
fn rule_22_nothing_trumps_it_and_it_comes_once_a_turn() {
    let mut game = game("Bruce: K♥ Joker; Stewart: Q♥");
    game.play("Bruce", "finish");
    assert_eq!(
        game.cards("2♥").play("Douglas", "desperation to:Stewart"),
        "Douglas turns the top card in desperation, for Stewart's formation: 2♥.\n\
         Stewart's formation will withdraw."
    );
    assert_eq!((hand(&game, "Stewart"), game.awaited()), ("Q♥".to_owned(), vec!["Douglas"]));
    assert_says(game.refusal("Douglas", "desperation"), "already turned a card");
}

#[test]
fn rule_22_he_names_a_unit_of_his_own_command_first() {
    let mut game = game("");
    game.play("Bruce", "finish");
    let his = ["Douglas's formation", "Stewart's formation", "Borderers"];
    assert_eq!(choices(&mut game, "Douglas", "desperation"), his);
}

#[test]
fn rule_22_a_joker_lets_him_choose_and_he_must_at_once() {
    let mut game = game("Bruce: 2♥");
    game.cards("Joker").play("Bruce", "desperation to:Horse");
    let all = ["Rally", "Change direction", "Change formation", "Withdraw", "Advance", "Attack"];
    assert_eq!(choices(&mut game, "Bruce", "choose"), all);
    for command in ["finish", "order"] {
        assert_says(game.refusal("Bruce", command), "Waiting for Bruce to act on Joker");
    }
    assert_says(game.refusal("Douglas", "choose Rally"), "no turned card");
    game.play("Bruce", "choose Attack objective:the camp");
    assert_eq!(doing(&game, "Horse"), "advancing to attack as far as the camp");
}

#[test]
fn rule_22_a_barred_king_is_redrawn() {
    let mut game = game("");
    assert_says(game.cards("K♥").play("Bruce", "desperation to:Horse"), "K♥");
    let told = game.cards("K♣ 3♥").play("Scots", "desperation commander:Angus to:Angus");
    assert!(told.contains("3♥") && !told.contains("K♣"), "{told}");
}

#[test]
fn rule_22_on_a_moving_unit_clubs_halt_and_diamonds_turn() {
    for (card, order) in [("2♣", "Horse will halt"), ("2♦", "Horse will change direction")] {
        let mut game = game("");
        game.play("Bruce", "record who:Horse event:Falling back");
        assert_says(game.cards(card).play("Bruce", "desperation to:Horse"), order);
    }
}

#[test]
fn rule_22_it_replaces_the_orders_that_it_passes_and_obeys_if_the_suit_fits() {
    for (card, left) in [("2♥", "none"), ("2♣", "♥ withdraw pending")] {
        let mut game = game("Bruce: Q♥ Q♠");
        game.play("Bruce", "order to:Angus card:Qs");
        game.play("Bruce", "order to:Douglas card:Qh");
        game.cards("3♣").play("Bruce", "desperation to:Angus");
        game.cards(card).play("Scots", "desperation commander:Douglas to:Borderers");
        assert_eq!([pending(&game, "Angus"), pending(&game, "Douglas")], ["none", left]);
    }
}
