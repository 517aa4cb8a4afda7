//! Rules 4 to 10.

use super::*;
use crate::deck::Card;
use crate::systems::cards::initiative::face_of;

/// How many of these faces put 0, 1, 2, 3 and 4 cards into an empty hand of rating 3.
fn spread(initiative: i32, modifier: i32, faces: impl Iterator<Item = u32>) -> [u32; 5] {
    let mut game = game();
    game.set("Foy", "initiative", initiative).unwrap();
    game.set("Foy", "uncontrolled actions", modifier).unwrap();
    let (start, mut counts) = (game.state.clone(), [0; 5]);
    for face in faces {
        game.state = start.clone();
        game.check("Foy", face);
        counts[game.state.hand(game.id("Foy")).len()] += 1;
    }
    counts
}

#[test]
fn rule_4_each_three_over_loses_a_card() {
    assert_eq!(spread(13, 0, 1..=20), [1, 3, 3, 12, 1]);
    assert_eq!(spread(13, 5, 1..=20), [6, 3, 3, 7, 1]);
    assert_eq!(spread(10, 2, 1..=20), [6, 3, 3, 7, 1]);
    assert_eq!(spread(19, 0, 1..=20), [0, 0, 1, 18, 1]);
}

#[test]
fn a_card_can_be_the_die() {
    assert_eq!(spread(13, 0, Card::pack().map(face_of)), [2, 6, 12, 30, 4]);
    let faces = ["A♠", "A♥", "Joker", "K♣", "J♦", "7♣"].map(|card| face_of(card.parse().unwrap()));
    assert_eq!(faces, [1, 11, 1, 5, 15, 7]);
}

#[test]
fn rule_4_only_the_active_side_checks_and_only_once() {
    let mut game = game();
    says(game.refusal("British", "check"), "It is the French command phase.");
    says(game.refusal("Foy", "check Ney"), "Ney is not your leader.");
    says(game.refusal("nobody", "check"), "/game join");
    says(game.refusal("Foy", "command Line"), "Foy must check initiative first.");
    game.dice(&[5]).play("French", "check Foy");
    says(game.refusal("Foy", "check"), "Foy has checked this turn.");
    assert_eq!(game.play("French", "check").lines().count(), 2);
}

#[test]
fn rule_5_lost_and_wounded_do_not_add_up() {
    let mut game = game();
    game.play("Ney", "record Ney event:wounded");
    game.play("Ney", "record Guard event:returned fire");
    assert_eq!(
        game.check("Ney", 8),
        "Ney rolls 8 + 5 wounded + 1 uncontrolled = 14 against 13: draws 2, holds 2."
    );
    game.play("Foy", "record Foy event:wounded");
    game.play("Foy", "record Foy event:killed");
    says(game.check("Foy", 8), "8 + 5 lost = 13 against 13: draws 3");
}

#[test]
fn rule_5_a_lost_leader_cannot_attach_but_his_staff_commands() {
    let mut game = foy_holding("2♠");
    game.play("Foy", "attach Line");
    game.play("Foy", "record Foy event:killed");
    says(game.refusal("Foy", "attach Battery"), "his staff cannot attach");
    says(game.play("Foy", "command Line to:shoot cards:2S"), "shoot: 1 CP");
}

#[test]
fn rule_6_uncontrolled_actions_are_free_at_any_time_and_cleared_by_the_check() {
    let mut game = foy_holding("2♠");
    game.play("French", "finish");
    assert_eq!(
        game.play("Foy", "record Line event:returned fire, charged, lost a melee, disordered"),
        "Line: returned fire, charged by the enemy, lost a melee and disordered. \
         Foy checks next at +4."
    );
    says(game.play("umpire", "record Line event:broken"), "Foy checks next at +5.");
    says(game.refusal("Picton", "record Line event:destroyed"), "The owner or the umpire");
    assert_eq!(game.hand("Foy"), "2♠");
    says(game.next_turn().check("Foy", 20), "20 + 5 uncontrolled = 25");
    says(game.next_turn().check("Foy", 20), "rolls 20 against 13");
}

#[test]
fn rule_7_a_natural_1_ignores_modifiers_and_raises_the_draw_and_the_limit() {
    let mut game = foy_holding("2♠ 3♠");
    game.next_turn().set("Foy", "uncontrolled actions", 30).unwrap();
    assert_eq!(game.check("Foy", 1), "Foy rolls a natural 1: may draw 4, draws 2, holds 4.");
}

#[test]
fn rule_8_cards_are_kept_and_the_limit_cuts_a_draw_short() {
    let mut game = foy_holding("2♠ 3♠");
    says(game.next_turn().check("Foy", 20), "draws 0, holds 2.");
    let told = game.next_turn().cards("K♦").check("Foy", 16);
    assert_eq!(told, "Foy rolls 16 against 13: may draw 2, draws 1, holds 3.");
    assert_eq!(game.hand("Foy"), "2♠ 3♠ K♦");
}

#[test]
fn rule_9_the_chief_passes_one_card_face_down_to_each_leader_after_all_have_checked() {
    let mut game = game();
    game.deal("Ney", "2♠ K♠ A♠").deal("Foy", "");
    says(game.refusal("Ney", "pass-card Foy card:AS"), "That leaves Brun.");
    game.deal("Brun", "");
    says(game.heard("Ney"), "The whole side has checked");
    says(game.refusal("Foy", "pass-card Brun"), "Only the chief, Ney");
    assert_eq!(
        game.play("Ney", "pass-card Foy card:AS"),
        "Ney passes a card to Foy, who now holds 1."
    );
    says(game.heard("Foy"), "Foy gets A♠.");
    assert!(!game.heard("Brun, Picton").contains("A♠"));
    says(game.refusal("Ney", "pass-card Foy card:KS"), "has had his one card");
    game.play("Ney", "pass-card Brun card:2S");
    assert_eq!(["Ney", "Foy", "Brun"].map(|leader| game.hand(leader)), ["K♠", "A♠", "2♠"]);
}

#[test]
fn rule_9_a_leader_who_has_given_commands_takes_a_pass_up_to_his_rating() {
    let mut game = game();
    game.deal("Ney", "A♠").deal("Brun", "").deal("Foy", "2♠ 3♠ 4♠");
    says(game.refusal("Ney", "pass-card Foy card:AS"), "Foy is at his limit of 3 cards.");
    game.play("Foy", "command Line to:move cards:2S");
    says(game.play("Ney", "pass-card Foy card:AS"), "who now holds 3");
}

#[test]
fn rule_10_a_leader_discards_face_down_and_must_come_down_to_his_rating() {
    let mut game = foy_holding("A♠ 9♦ K♠ 4♣");
    assert_eq!(buttons(&game.question("Foy", "finish")), ["Discard 4♣"]);
    game.set("Foy", "rating", 2).unwrap();
    says(game.refusal("Foy", "finish AS"), "Foy may keep 2 cards, so he must discard 2.");
    assert_eq!(game.play("Foy", "finish AS KS 9D"), "Foy discards 3 and finishes with 1 card.");
    says(game.refusal("Foy", "command Line"), "Foy has finished");
}

#[test]
fn sides_alternate_once_every_leader_has_finished() {
    let mut game = foy_holding("");
    game.play("Ney, Foy", "finish");
    assert_eq!(game.awaited(), ["Brun"]);
    says(game.play("Brun", "finish"), "Turn 1 · British command phase");
    says(game.refusal("Picton", "finish"), "must check initiative first");
    says(game.deal("Picton", "").play("Picton", "finish"), "Turn 2 · French command phase");
    assert_eq!(game.awaited(), ["Ney", "Foy", "Brun"]);
}
