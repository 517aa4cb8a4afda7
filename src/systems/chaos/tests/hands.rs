//! Rules 1 to 4.

use super::*;
use crate::engine::{EntryId, Picture};
use crate::systems::chaos::suits::is_king;

#[test]
fn rule_1_a_card_for_each_formation_plus_ability() {
    let game = Game::sample(&[]);
    let sizes = ["Bruce", "Douglas", "Moray", "Edward II"].map(|name| held(&game, name));
    assert_eq!(sizes, [8, 2, 1, 2]);
}

#[test]
fn rule_1_at_least_one_card_recounted_at_each_refill() {
    let mut game = Game::new("A\n- Fool, -5\n-- Foot\nB\n- Sage, +1\n-- Pike\n-- Shot", &[]);
    assert_eq!((held(&game, "Fool"), held(&game, "Sage")), (1, 3));
    game.play("B", "record who:Pike event:Destroyed");
    end_turn(&mut game);
    assert_eq!(held(&game, "Sage"), 3, "a hand is not cut down");
    deal(&mut game, "");
    end_turn(&mut game);
    assert_eq!((held(&game, "Fool"), held(&game, "Sage")), (1, 2));
}

#[test]
fn rule_2_hands_are_private_even_from_team_mates_and_laid_cards_are_public() {
    let mut game = game("Bruce: 7♠ 8♥; Douglas: 9♦");
    assert_says(game.panel("Douglas"), "Douglas: 9♦");
    for viewer in ["Douglas", "English", "nobody", "umpire"] {
        let view = serde_json::to_string(&game.state.view(&game.actor(viewer))).unwrap();
        assert!(!view.contains("8♥") && !game.panel(viewer).contains("8♥"), "{viewer}");
    }
    assert_says(game.panel("neutral"), "Bruce: 7♠ 8♥");
    assert_says(game.play("Bruce", "order to:Douglas card:7s"), "7♠");
    assert_says(game.panel("nobody"), "Bruce lays 7♠, ordering Douglas to advance.");
}

#[test]
fn a_whole_side_is_one_panel_in_words_and_picture() {
    let game = game("Bruce: 7♠ 8♥; Douglas: 9♦; Stewart: 2♣");
    assert_says(game.panel("Scots"), "Bruce: 7♠ 8♥\nDouglas: 9♦\nStewart: 2♣\nAngus: no cards");
    let picture = Chaos::panel(&game.state.view(&game.actor("Scots"))).picture;
    let Some(Picture::Hands(hands)) = picture else { panic!("{picture:?}") };
    let drawn: Vec<_> = hands.iter().map(|hand| spell(&hand.cards)).collect();
    assert_eq!(drawn, ["7♠ 8♥", "9♦", "2♣", "no cards"]);
}

#[test]
fn rule_3_another_pack_for_each_30_cards_dealt() {
    for (units, packs) in [(28, 1), (29, 2), (58, 2), (59, 3)] {
        let units: String = (0..units).map(|unit| format!("-- Band {unit}\n")).collect();
        let game = Game::new(&format!("A\n- Many\n{units}B\n- Few\n-- Foot"), &[]);
        let cards = game.state.deck.cards().count() + held(&game, "Many") + held(&game, "Few");
        assert_eq!(cards, 54 * packs);
    }
}

#[test]
fn rule_3_the_discards_are_reshuffled_in_silence_when_the_deck_runs_out() {
    let mut game = game("Bruce: K♥");
    game.state.deck.discards = std::mem::take(&mut game.state.deck.pile);
    let told = game.cards("2♣").play("Bruce", "order to:Horse card:Kh");
    assert_eq!(game.state.deck.pile.len(), 52);
    assert!(!told.contains("shuffle"));
}

#[test]
fn rule_4_hands_are_topped_up_together_after_both_sides() {
    let mut game = game("Bruce: 2♠");
    game.play("Scots", "finish");
    assert_eq!((held(&game, "Bruce"), held(&game, "Pembroke")), (1, 0));
    game.play("English", "finish");
    assert_eq!((held(&game, "Bruce"), held(&game, "Pembroke")), (7, 3));
}

#[test]
fn rule_4_kings_are_replaced_unseen_under_either_refill() {
    for refill in ["each-turn", "when-empty"] {
        let hands = "Bruce: K♠ 2♠ 3♠ 4♠ 5♠ 6♠ 7♠; Douglas: K♥ 2♥ 3♥ 4♥; Angus: K♦";
        let mut game = game_with(&[("refill", refill)], hands);
        game.cards("K♣ 5♥");
        end_turn(&mut game);
        assert_eq!(hand(&game, "Douglas"), "2♥ 3♥ 4♥ 5♥");
        assert_eq!(hand(&game, "Angus"), "K♦");
        assert_says(hand(&game, "Bruce"), "K♠");
        assert!(!game.heard("Bruce, English").contains('K'));
        assert_says(game.heard("Douglas"), "Douglas may not keep K♥");
    }
}

#[test]
fn rule_4_the_first_deal_gives_a_subordinate_no_king() {
    let armies = "A\n- Chief\n-- Sub, own formation\nB\n- Foe, own formation";
    let game = Game::dealt(armies, &[], "K♠ K♥ K♦ 2♣").unwrap();
    assert!(is_king(game.state.hands[EntryId(0)].cards[0]));
    assert_eq!(hand(&game, "Sub"), "2♣");
}

#[test]
fn when_empty_refills_only_an_empty_hand() {
    let mut game = game_with(&[("refill", "when-empty")], "Bruce: 2♠");
    end_turn(&mut game);
    assert_eq!((held(&game, "Bruce"), held(&game, "Douglas")), (1, 4));
}

#[test]
fn the_end_shows_hands_and_traps() {
    let mut game = game("Bruce: 2♠ Joker");
    game.play("Bruce", "trap enemy:Clifford");
    game.change("umpire", |state, _, cx| {
        state.finish(cx);
        Ok(())
    })
    .unwrap();
    assert_eq!(game.heard("nobody"), "Bruce held 2♠ Joker. His Joker was set on Clifford.");
}
