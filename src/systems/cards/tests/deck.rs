//! Rules 1 to 3, and the deck's options.

use super::*;
use crate::deck::Card;
use crate::engine::Picture;
use crate::systems::cards::hands::{points, worth};

#[test]
fn rule_1_a_hand_is_private_even_from_the_chief_and_its_size_is_public() {
    let mut game = game();
    assert_eq!(game.piles(), (54, 0));
    game.deal("Foy", "Q♥ 10♠");
    says(game.heard("Foy"), "Foy draws 10♠ Q♥.");
    for viewer in ["Foy", "neutral"] {
        says(game.panel(viewer), "10♠ Q♥ (3 CP)");
    }
    for viewer in ["Ney", "Picton", "umpire", "nobody"] {
        let view = serde_json::to_string(&game.state.view(&game.actor(viewer))).unwrap();
        assert!(!(view + &game.heard(viewer)).contains("Q♥"), "{viewer} sees it");
    }
    says(game.panel("nobody"), "Foy · 2/3 cards");
}

#[test]
fn a_player_is_shown_a_picture_of_each_of_his_hands_and_the_board_has_none() {
    let game = foy_holding("Q♥ 10♠");
    let picture = |who| Cards::panel(&game.state.view(&game.actor(who))).picture;
    let Some(Picture::Hands(hands)) = picture("Ney, Foy") else { panic!("no hands") };
    let hands: Vec<_> = hands.iter().map(|hand| (&*hand.holder, spell(&hand.cards))).collect();
    assert_eq!(hands, [("Ney", "no cards".to_owned()), ("Foy", "10♠ Q♥".to_owned())]);
    assert_eq!(picture("nobody"), None);
}

#[test]
fn rule_2_cards_are_worth_one_two_or_three() {
    let worths =
        ["2♠", "10♦", "J♣", "Q♥", "K♠", "A♥", "Joker"].map(|card| worth(card.parse().unwrap()));
    assert_eq!(worths, [1, 1, 2, 2, 2, 3, 3]);
    assert_eq!(points(&Card::pack().collect::<Vec<_>>()), 36 + 24 + 18);
}

#[test]
fn rule_3_a_paid_joker_reshuffles_all_but_the_hands() {
    let mut game = foy_holding("Joker 2♠ 3♠");
    game.play("Foy", "command Line to:shoot cards:2S");
    assert_eq!(game.piles(), (51, 1));
    says(game.play("Foy", "command Battery to:shoot cards:Joker"), "the deck is reshuffled");
    assert_eq!((game.piles(), game.hand("Foy")), ((53, 0), "3♠".into()));
}

#[test]
fn rule_3_a_discarded_joker_does_nothing() {
    let mut game = foy_holding("Joker");
    assert_eq!(game.play("Foy", "finish Joker"), "Foy discards 1 and finishes with 0 cards.");
    assert_eq!(game.piles(), (53, 1));
}

#[test]
fn rule_3_a_joker_turned_as_the_die_reshuffles() {
    let mut game = Game::new(ARMIES, &[("die", "card")]);
    says(game.cards("10♥").play("Ney", "check"), "Ney turns 10♥ for 20 against 13: draws 0");
    assert_eq!(game.piles(), (53, 1));
    says(game.cards("Joker").play("Foy", "check"), "Foy turns Joker for a natural 1: draws 4");
    assert_eq!(game.piles(), (50, 0));
}

#[test]
fn rule_3_the_deck_is_reshuffled_when_it_runs_out() {
    let mut game = game();
    let deck = &mut game.state.decks[0];
    deck.discards = deck.pile.split_off(1);
    says(game.check("Foy", 5), "The deck has run out, and is reshuffled.");
    assert_eq!(game.piles(), (51, 0));
}

#[test]
fn rule_3_with_nothing_left_a_leader_draws_short() {
    let leaders: String = (1..=7).map(|n| format!("- Leader {n}, rating 8\n")).collect();
    let mut game = Game::new(&format!("Red\n{leaders}Blue\n- Foe"), &[("units", "off")]);
    let told = game.dice(&[5; 7]).play("Red", "check");
    says(
        told,
        "Leader 7 rolls 5 against 13: may draw 8, but the cards give out: draws 6, holds 6.",
    );
    game.state.die = crate::systems::cards::Die::Card;
    game.play("Red", "finish");
    assert_eq!(game.play("Blue", "check"), "Foe finds no card left to turn or draw.");
}

#[test]
fn each_side_can_have_its_own_deck() {
    let mut game = Game::new(ARMIES, &[("decks", "per-side")]);
    game.deal("Foy", "A♠ K♠").deal("Ney", "").deal("Brun", "").play("French", "finish");
    game.deal("Picton", "A♠");
    assert_eq!((game.hand("Foy"), game.hand("Picton")), ("K♠ A♠".into(), "A♠".into()));
    says(game.panel("nobody"), "French: 52 cards to draw\nBritish: 53 cards to draw");
}

#[test]
fn a_rewind_reshuffles_the_pile_and_the_end_shows_the_hands() {
    let mut game = foy_holding("A♠ 2♦");
    let before = game.state.decks[0].pile.clone();
    game.change("umpire", |state, _, cx| {
        state.reshuffle_unseen(cx);
        state.finish(cx);
        Ok(())
    })
    .unwrap();
    assert_ne!(game.state.decks[0].pile, before);
    assert_eq!(game.heard("nobody"), "Foy still held 2♦ A♠.");
}

#[test]
fn a_lost_card_is_noticed() {
    let mut game = game();
    game.state.decks[0].pile.pop();
    assert_eq!(System::check(&game.state), Err("a card was made or lost".into()));
}
