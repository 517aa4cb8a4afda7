//! Rules 16 and 17.

use super::*;

/// Douglas has an order to withdraw, and then these hands are dealt.
fn ordered(hands: &str) -> Game {
    let mut game = game("Bruce: Q♥");
    game.play("Bruce", "order to:Douglas card:Qh");
    deal(&mut game, hands);
    game
}

#[test]
fn rule_16_obeying_comes_before_his_own_ideas_and_one_card_clears_it() {
    let mut game = ordered("Bruce: K♥; Douglas: 4♥ 5♥ 6♣; Stewart: 2♦");
    let owed = "Douglas must first obey the order to withdraw, by laying a heart.";
    for command in ["finish", "order to:Borderers card:6c", "order to:Stewart's formation"] {
        assert_eq!(game.refusal("Scots", command), owed);
    }
    assert_eq!(game.refusal("Scots", "desperation commander:Douglas"), owed);
    game.play("Bruce", "finish");
    assert_says(game.cards("2♣").play("Douglas", "order to:Borderers card:4h"), "will withdraw");
    assert_eq!(pending(&game, "Douglas"), "none");
    assert_says(game.play("Douglas", "order to:Douglas’s card:5h"), "unbidden");
}

#[test]
fn rule_16_it_waits_for_his_first_activation_with_the_suit() {
    let mut game = ordered("Douglas: 6♣ K♥");
    end_turn(&mut game);
    assert_eq!(pending(&game, "Douglas"), "♥ withdraw pending");
    deal(&mut game, "Douglas: 2♥");
    game.play("English", "finish");
    assert_says(game.refusal("Scots", "finish"), "must first obey");
}

#[test]
fn rule_16_a_newer_order_replaces_a_pending_one_unless_it_is_trumped() {
    let mut game = ordered("Bruce: 2♠ 3♣; Douglas: 9♠");
    game.play("Scots", "order to:Douglas card:2s");
    assert_eq!(pending(&game, "Douglas"), "♥ withdraw pending");
    game.play("Scots", "order to:Douglas card:3c");
    assert_eq!(pending(&game, "Douglas"), "♣ halt pending");
}

#[test]
fn rule_16_passing_it_to_a_subordinate_clears_it_only_if_it_stands() {
    let mut game = ordered("Douglas: 4♥ 5♥; Stewart: 9♥");
    game.play("Scots", "order to:Stewart card:4h");
    assert_eq!(pending(&game, "Douglas"), "♥ withdraw pending");

    let mut game = ordered("Douglas: 4♥");
    game.play("Scots", "order to:Stewart card:4h");
    assert_eq!(
        [pending(&game, "Douglas"), pending(&game, "Stewart")],
        ["none", "♥ withdraw pending"]
    );
}

#[test]
fn he_may_finish_when_trumps_have_left_him_nobody_to_order() {
    let mut game = game("Bruce: Q♥");
    game.play("Bruce", "order to:Angus card:Qh");
    deal(&mut game, "Angus: 2♥ 3♥; Ulster: Joker");
    game.play("Ulster", "trap enemy:Angus");
    assert_says(game.play("Scots", "order to:Angus’s card:2h"), "Angus has still to obey.");
    game.play("Scots", "finish");
}

#[test]
fn under_reply_obeys_the_forced_reply_is_his_card() {
    for who in ["Scots", "Bruce"] {
        let mut game = game_with(&[("reply", "obeys")], "Bruce: Q♥; Douglas: 4♥ 6♥ 2♣");
        game.play(who, "order to:Douglas card:Qh reply:4h");
        if who == "Bruce" {
            game.play("Douglas", "reply 4h");
        }
        assert_eq!(pending(&game, "Douglas"), "♥ withdraw pending, with 4♥");
        assert_eq!(choices(&mut game, "Scots", "order to:Borderers"), ["4♥"]);
        game.cards("2♦").play("Scots", "order to:Borderers card:4h");
        assert_eq!([hand(&game, "Douglas"), pending(&game, "Douglas")], ["6♥ 2♣", "none"]);
    }
}

#[test]
fn rule_17_he_exchanges_once_and_then_gives_no_orders() {
    let mut game = ordered("Douglas: 2♣ 3♣ 4♣");
    let told = game.cards("9♥ 2♦").play("Douglas", "exchange 2c 3c");
    assert_eq!(told, "Douglas cannot obey, and exchanges 2 cards.");
    assert_eq!(hand(&game, "Douglas"), "9♥ 4♣ 2♦");
    assert_says(game.refusal("Douglas", "exchange 4c"), "already exchanged");
    game.play("Bruce", "finish");
    assert_says(game.refusal("Douglas", "order"), "gives no orders this turn");
    assert_says(game.refusal("Douglas", "desperation"), "gives no orders this turn");
    game.play("Douglas", "finish");
}

#[test]
fn rule_17_needs_a_pending_order_and_no_card_for_it() {
    assert_says(game("Douglas: 2♣").refusal("Douglas", "exchange 2c"), "Douglas has none");
    assert_says(ordered("Douglas: 2♣ 2♥").refusal("Douglas", "exchange 2c"), "has a heart");
}

#[test]
fn rule_17_not_after_an_order_or_a_trump_but_after_a_reply_that_lost() {
    let mut game = ordered("Douglas: 2♣ 3♣");
    game.play("Scots", "order to:Borderers card:2c");
    assert_says(game.refusal("Douglas", "exchange 3c"), "has given an order or a Command Trump");

    let mut game = ordered("Bruce: 2♠; Douglas: 9♠ 3♣");
    game.play("Scots", "order to:Douglas card:2s");
    assert_says(game.refusal("Douglas", "exchange 3c"), "has given an order or a Command Trump");

    let mut game = ordered("Bruce: Q♠; Douglas: 9♠ 3♣");
    game.play("Scots", "order to:Douglas card:Qs");
    game.play("Douglas", "exchange All");
}

#[test]
fn rule_17_a_later_reply_never_trumps_and_his_trap_lies_still() {
    let mut game = ordered("Bruce: 2♠; Douglas: 9♠ 3♣ Joker; Pembroke: Q♦");
    game.play("Douglas", "trap enemy:Pembroke");
    game.cards("4♣").play("Douglas", "exchange 3c");
    game.play("Bruce", "order to:Douglas card:2s");
    assert_eq!(choices(&mut game, "Douglas", "reply"), ["9♠"]);
    assert_says(
        game.play("Douglas", "reply 9s"),
        "cannot trump after an exchange. The order stands",
    );
    game.play("Scots", "finish");
    assert!(!game.play("English", "order to:Clifford card:Qd").contains("Trump"));
}
