//! Rules 9 to 15, 18 and 21.

use super::*;

#[test]
fn the_worked_example_of_bruce_and_douglas() {
    let mut game = Game::sample(&[]);
    deal(&mut game, "Bruce: 7♠ Joker; Douglas: 4♠ 9♠");
    game.play("Bruce", "order to:Douglas card:7s");
    assert_eq!(game.play("Douglas", "reply 9s"), "Douglas plays 9♠ on 7♠: Command Trump.");
    assert_eq!(
        game.play("Bruce", "reply Joker"),
        "Bruce cancels 9♠ with a Joker. The order stands: Douglas is to advance."
    );
    game.play("Bruce, Edward Bruce, Moray", "finish");
    assert_says(game.refusal("Douglas", "finish"), "must first obey");
    assert_eq!(
        game.cards("10♠").play("Douglas", "order to:Douglas’s card:4s action:Advance"),
        "Douglas obeys with 4♠, ordering his formation to advance.\n\
         The deck turns 10♠ on 4♠: Troop Trump. Douglas's formation will not advance. \
         Douglas has still to obey."
    );
    assert_eq!(pending(&game, "Douglas"), "♠ advance pending");
}

#[test]
fn rule_9_he_must_follow_suit_and_picks_the_card() {
    let mut game = game("Bruce: 7♠; Douglas: 4♠ 9♠ K♠ 2♥ Joker");
    game.play("Bruce", "order to:Douglas card:7s");
    assert_eq!(choices(&mut game, "Douglas", "reply"), ["4♠", "9♠", "Joker"]);
    assert_eq!(game.refusal("Douglas", "pass"), "Douglas holds a spade, so he must play one.");
    assert_eq!(game.refusal("Douglas", "reply 2h"), "The reply to 7♠ is a spade.");
    assert_eq!(game.refusal("Douglas", "reply Ks"), "Douglas may not play a King.");
    let wrong = "That is not yours to answer. Waiting for Douglas to answer Bruce’s 7♠.";
    assert_eq!(game.refusal("Bruce", "reply 4s"), wrong);
    assert_eq!(game.refusal("English", "pass"), wrong);
    game.play("Douglas", "reply 4s");
    assert_eq!(hand(&game, "Douglas"), "9♠ K♠ 2♥ Joker");
}

#[test]
fn rule_9_he_is_asked_whatever_he_holds_and_a_joker_or_king_is_never_forced() {
    let seen = ["2♥", "K♠", "Joker", "4♠"].map(|card| {
        let mut game = game(&format!("Bruce: 7♠; Douglas: {card}"));
        let told = game.play("Bruce", "order to:Douglas card:7s");
        let seen = (told, game.panel("Bruce"), game.panel("nobody"), game.state.awaited());
        assert_eq!(game.awaited(), ["Douglas"]);
        assert_eq!(verbs(&game, "Douglas").contains(&"pass"), card != "4♠");
        seen
    });
    assert!(seen.iter().all(|other| *other == seen[0]));
}

#[test]
fn nobody_is_asked_whose_hand_is_seen_to_be_empty() {
    let mut game = game("Bruce: 7♠");
    assert_says(game.play("Bruce", "order to:Douglas card:7s"), "The order stands");
}

#[test]
fn rule_10_a_trumped_order_cannot_be_tried_on_him_again_this_turn() {
    let mut game = game("Bruce: 7♠ Q♠ 3♥; Douglas: 9♠");
    assert_says(game.play("Scots", "order to:Douglas card:7s"), "The order to advance is ignored.");
    assert_eq!(pending(&game, "Douglas"), "none");
    assert_says(game.refusal("Bruce", "order to:Douglas card:Qs"), "cannot be tried on Douglas");
    assert_eq!(choices(&mut game, "Bruce", "order to:Douglas"), ["3♥"]);
    assert_eq!(choices(&mut game, "Bruce", "order to:Angus"), ["Q♠", "3♥"]);
    end_turn(&mut game);
    game.play("English", "finish");
    game.play("Bruce", "order to:Douglas card:Qs");
}

#[test]
fn rule_10_a_tie_is_not_higher() {
    let mut game = game("");
    game.state.packs = 2;
    game.state.deck.pile.extend(Card::pack());
    deal(&mut game, "Bruce: 7♠; Douglas: 7♠");
    assert_says(
        game.play("Scots", "order to:Douglas card:7s"),
        "does not beat 7♠. The order stands",
    );
}

#[test]
fn a_high_ace_beats_a_queen_but_not_a_king() {
    for (ace, laid, trumped) in [("low", "2♠", false), ("high", "Q♠", true), ("high", "K♠", false)]
    {
        let mut game = game_with(&[("ace", ace)], &format!("Bruce: {laid}; Douglas: A♠"));
        let told = game.play("Scots", &format!("order to:Douglas card:{laid}"));
        assert_eq!(told.contains("Command Trump"), trumped, "{told}");
    }
}

#[test]
fn rule_11_only_a_joker_or_an_allys_king_trumps_a_king() {
    let mut game = game("Bruce: K♠ K♦; Douglas: Q♠ K♣; Angus: K♥");
    game.play("Bruce", "order to:Douglas card:Ks");
    assert_eq!(choices(&mut game, "Douglas", "reply"), ["Q♠"]);
    assert_says(game.play("Douglas", "reply Qs"), "The order stands");
    game.play("Bruce", "order to:Angus card:Kd");
    assert_says(game.play("Angus", "reply Kh"), "Command Trump");
}

#[test]
fn an_ally_may_trump_a_lesser_card_with_the_king_of_its_suit() {
    let mut game = game("Bruce: 7♠; Angus: K♠ K♥");
    game.play("Bruce", "order to:Angus card:7s");
    assert_eq!(choices(&mut game, "Angus", "reply"), ["K♠"]);
    assert!(verbs(&game, "Angus").contains(&"pass"));
}

#[test]
fn rule_12_a_royal_army_commander_trumps_with_any_king() {
    let mut game = game("Bruce: K♠ K♥; Douglas: 7♥; Pembroke: K♣ K♦; Clifford: 7♣");
    game.play("Bruce", "finish");
    game.play("Douglas", "order to:Borderers card:7h");
    assert_eq!(choices(&mut game, "Bruce", "reply"), ["K♠", "K♥"]);
    assert_says(game.play("Bruce", "reply Ks"), "Command Trump");
    game.play("Scots", "finish");
    game.play("Pembroke", "finish");
    game.play("Clifford", "order to:Clifford’s card:7c");
    assert_eq!(choices(&mut game, "Pembroke", "reply"), ["K♣"]);
}

#[test]
fn rule_13_nothing_answers_a_joker() {
    let mut game = game("Bruce: K♠ Joker; Douglas: Joker");
    game.play("Bruce", "order to:Douglas card:Ks");
    assert_says(game.play("Douglas", "reply Joker"), "The order to advance is ignored.");
    assert_says(game.refusal("Bruce", "reply Joker"), "No order needs an answer");
}

#[test]
fn rule_14_he_is_asked_joker_or_not() {
    let seen = ["Joker", "Q♠"].map(|card| {
        let mut game = game(&format!("Bruce: 7♠ {card}; Douglas: 9♠"));
        game.play("Bruce", "order to:Douglas card:7s");
        game.play("Douglas", "reply 9s");
        assert_eq!(verbs(&game, "Bruce").contains(&"reply"), card == "Joker");
        assert_eq!(game.refusal("Bruce", "reply Qs").contains("Only a Joker"), card != "Joker");
        (game.state.awaited(), game.panel("nobody"), game.play("Bruce", "pass"))
    });
    assert_eq!(seen[0], seen[1]);
    assert_eq!(seen[0].2, "Bruce plays no Joker. The order to advance is ignored.");
}

#[test]
fn a_player_answers_himself_within_the_order_and_only_where_he_has_a_choice() {
    let mut game = game("Bruce: 7♠ 7♥ Joker; Douglas: 4♠ 9♠; Angus: 2♣");
    assert_says(game.play("Scots", "order to:Angus card:7h"), "Angus plays no card.");
    assert_eq!(choices(&mut game, "Scots", "order to:Douglas card:7s"), ["4♠", "9♠"]);
    assert_eq!(choices(&mut game, "Scots", "order to:Douglas card:7s reply:9s"), ["Joker", "Pass"]);
    assert_eq!(
        game.play("Scots", "order to:Douglas card:7s reply:9s cancel:Joker"),
        "Bruce lays 7♠, ordering Douglas to advance.\nDouglas plays 9♠ on 7♠: Command Trump. \
         Bruce cancels 9♠ with a Joker. The order stands: Douglas is to advance."
    );
}

#[test]
fn nobody_answers_in_advance_for_another_players_commander() {
    let mut game = game("Bruce: 7♠; Douglas: 4♠ 9♠");
    let forged = r#"{"order": {"to": {"commander": 1}, "card": "7♠",
        "plan": {"allowed": false, "reply": {"card": "4♠", "cancelled": false}}}}"#;
    let action = serde_json::from_str(forged).unwrap();
    let refused = game.change("Bruce", |state, by, cx| state.apply(by, action, cx));
    assert_eq!(refused.unwrap_err().0, "You do not play Douglas.");
}

#[test]
fn rule_15_a_joker_set_in_secret_trumps_his_next_order_but_not_desperation() {
    let mut game = game("Bruce: Q♥ Q♣ Joker; Clifford: Joker 2♦");
    let before = (game.panel("nobody"), game.panel("Scots"), game.panel("Pembroke"));
    assert_eq!(game.play("Clifford", "trap enemy:Bruce"), "");
    assert_eq!(before, (game.panel("nobody"), game.panel("Scots"), game.panel("Pembroke")));
    assert_says(game.panel("Clifford"), "2♦ Joker · Joker set on Bruce");
    assert_says(game.cards("2♥").play("Bruce", "desperation to:Horse"), "Horse will withdraw");
    assert_says(
        game.play("Bruce", "order to:Horse card:Qc"),
        "Clifford had set his Joker on Bruce: Command Trump. The order to halt is ignored.",
    );
    assert_eq!(hand(&game, "Clifford"), "2♦");
    assert_says(game.cards("2♣").play("Bruce", "order to:Horse card:Qh"), "will withdraw");
}

#[test]
fn rule_15_an_allys_king_is_set_likewise_and_a_joker_cancels_it() {
    let mut game = game("Bruce: 2♥ 3♥ Joker; Ulster: K♣; Pembroke: K♦");
    assert_says(game.refusal("Pembroke", "trap"), "holds no Joker");
    game.play("Ulster", "trap enemy:Bruce");
    let own = game.cards("2♣").play("Bruce", "order to:Bruce’s card:2h");
    assert_says(own, "will withdraw");
    assert_says(game.play("Bruce", "order to:Horse card:3h"), "Ulster had set his K♣ on Bruce");
    assert_says(game.cards("3♣").play("Bruce", "reply Joker"), "Horse will withdraw");
}

#[test]
fn rule_15_a_trap_is_moved_taken_back_or_lost_with_its_card() {
    let mut game = game("Bruce: 7♠ Joker; Douglas: 9♠");
    let traps = |game: &Game| {
        game.state.hands[crate::engine::EntryId(0)]
            .traps
            .iter()
            .map(|trap| trap.on)
            .collect::<Vec<_>>()
    };
    game.play("Bruce", "trap enemy:Pembroke");
    game.play("Bruce", "trap enemy:Ulster");
    assert_eq!(traps(&game), [id(&game, "Ulster")]);
    game.play("Bruce", "trap enemy:Nobody");
    assert_eq!(traps(&game), []);
    game.play("Bruce", "trap enemy:Ulster");
    game.play("Scots", "order to:Douglas card:7s cancel:Joker");
    assert_eq!(traps(&game), []);
}

#[test]
fn rule_15_can_be_switched_off() {
    let mut game = game_with(&[("enemy-joker", "off")], "Bruce: Joker");
    assert_says(game.refusal("Bruce", "trap enemy:Pembroke"), "not played on the enemy");
}

#[test]
fn rule_18_the_army_commander_is_asked_about_an_unbidden_card_whatever_he_holds() {
    let mut game = game("Bruce: 2♥ 9♣; Douglas: 7♥ 7♣; Stewart: 3♦");
    game.play("Bruce", "finish");
    game.play("Douglas", "order to:Borderers card:7h");
    assert_says(game.refusal("Bruce", "reply 2h"), "does not trump 7♥");
    assert_says(game.cards("2♦").play("Bruce", "pass"), "Borderers will withdraw");
    game.play("Douglas", "order to:Borderers card:7c");
    assert_says(game.play("Bruce", "reply 9c"), "ignored");
    game.play("Douglas", "finish");
    game.play("Stewart", "order to:Stewart’s card:3d action:Change direction");
    assert_eq!(game.awaited(), ["Bruce"]);
}

#[test]
fn rule_18_a_player_overrules_himself_only_if_he_asks_to() {
    let mut game = game("Bruce: Q♥ Q♣; Douglas: 7♥ 7♣");
    assert_says(game.cards("2♦").play("Scots", "order to:Borderers card:7h"), "will withdraw");
    game.play("Scots", "order to:Borderers card:7c overrule:yes");
    assert_says(game.play("Scots", "reply Qc"), "Command Trump");
}

#[test]
fn rule_21_card_then_command_trump_then_joker_then_troop_check() {
    let mut game = game("Bruce: 9♥; Douglas: 7♥ Joker");
    game.play("Bruce", "finish");
    game.cards("8♥").play("Douglas", "order to:Borderers card:7h");
    game.play("Bruce", "reply 9h");
    assert_eq!(
        game.play("Douglas", "reply Joker"),
        "Douglas cancels 9♥ with a Joker. The deck turns 8♥ on 7♥: Troop Trump. \
         Borderers will not withdraw."
    );
}

#[test]
fn an_unbidden_order_to_a_commander_meets_the_army_commander_and_then_him() {
    let mut game = game("Bruce: 2♣; Douglas: 7♥ Joker; Stewart: 8♥");
    game.play("Bruce", "finish");
    game.play("Douglas", "order to:Stewart card:7h");
    game.play("Bruce", "pass");
    game.play("Stewart", "reply 8h");
    game.play("Douglas", "reply Joker");
    assert_eq!(pending(&game, "Stewart"), "♥ withdraw pending");
}
