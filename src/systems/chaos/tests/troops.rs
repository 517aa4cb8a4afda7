//! Rules 19 and 20.

use super::*;
use crate::systems::chaos::army::UnitId;

/// The cards of a pack that stop this one when it is laid on this unit.
fn stoppers(game: &Game, unit: &str, laid: &str) -> Vec<Card> {
    let field = &game.state.field;
    let unit = UnitId(field.units.ids().find(|&other| field.units[other].name == unit).unwrap());
    Card::pack().filter(|&turned| field.troops_trump(unit, laid.parse().unwrap(), turned)).collect()
}

#[test]
fn the_worked_example_of_the_odds() {
    let mut game = game("Bruce: A♥ 7♥ Q♥");
    assert_eq!(["A♥", "7♥", "Q♥"].map(|laid| stoppers(&game, "Horse", laid).len()), [13, 7, 2]);
    let Control::One { offers, .. } = game.question("Bruce", "order to:Horse").control else {
        panic!("no cards are offered")
    };
    let notes: Vec<_> = offers.iter().map(|offer| offer.caption()).collect();
    assert_eq!(notes, ["A♥ · withdraw 75%", "7♥ · withdraw 87%", "Q♥ · withdraw 96%"]);
}

#[test]
fn rule_19_a_higher_card_of_the_suit_or_a_joker_stops_it_but_never_a_king() {
    assert_eq!(spell(&stoppers(&game(""), "Horse", "10♠")), "J♠ Q♠ Joker Joker");
    assert_eq!(spell(&stoppers(&game(""), "Horse", "K♠")), "Joker Joker");
    let high = game_with(&[("ace", "high")], "");
    assert_eq!(spell(&stoppers(&high, "Horse", "J♠")), "A♠ Q♠ Joker Joker");
}

#[test]
fn rule_19_both_cards_are_spent_and_no_joker_cancels_it() {
    let mut game = game("Bruce: 7♥ Joker");
    assert_says(game.cards("8♥").play("Bruce", "order to:Horse card:7h"), "Troop Trump");
    assert_eq!(spell(&game.state.deck.discards), "8♥ 7♥");
    assert_eq!(doing(&game, "Horse"), "halted");
    assert_says(game.refusal("Bruce", "reply Joker"), "No order needs an answer");
}

#[test]
fn rule_20_an_army_commanders_own_formation_heeds_all_but_court_cards() {
    let game = game_with(&[("ace", "high")], "");
    let own = |laid| spell(&stoppers(&game, "Bruce's formation", laid));
    assert_eq!(own("2♠"), "J♠ Q♠ Joker Joker");
    assert_eq!(own("J♠"), "Q♠ Joker Joker");
    assert_eq!(own("K♠"), "no cards");
    assert_eq!(stoppers(&game, "Douglas's formation", "2♠").len(), 13);
}

#[test]
fn rule_20_an_enemy_joker_still_stops_his_king() {
    let mut game = game("Bruce: K♥; Ulster: Joker");
    game.play("Ulster", "trap enemy:Bruce");
    assert_says(game.play("Bruce", "order to:Bruce’s card:Kh"), "Command Trump");
}
