//! Rules 21 to 23, and the umpire's corrections.

use super::*;
use crate::engine::roster;

#[test]
fn rule_21_a_non_com_stays_with_one_unit_and_gives_no_group_commands() {
    let mut game = game();
    game.deal("Brun", "K♠");
    says(game.refusal("Brun", "attach detach Brun"), "stays with his unit");
    says(game.refusal("Brun", "group move"), "gives no group commands");
    says(game.refusal("Brun", "command Line to:move"), "Foy is not your leader.");
    says(game.play("Brun", "command Hussars to:charge far:yes"), "1 − 1 leader attached = 0 CP");
}

#[test]
fn rule_21_a_non_com_checks_at_rating_3_but_holds_one_card() {
    says(game().check("Brun", 13), "may draw 3, draws 1, holds 1.");
    says(game().check("Brun", 19), ": draws 1, holds 1.");
    says(game().check("Brun", 20), ": draws 0, holds 0.");
    let mut game = game();
    says(game.cards("2♠ K♠").check("Brun", 1), "may draw 4, draws 2, holds 2.");
    assert_eq!(buttons(&game.question("Brun", "finish")), ["Discard 2♠"]);

    let mut game = super::game();
    game.deal("Ney", "A♠").deal("Foy", "").deal("Brun", "2♠");
    says(game.refusal("Ney", "pass-card Brun card:AS"), "at his limit of 1 card.");
}

#[test]
fn rule_22_the_leader_takes_over_once_the_non_com_has_no_cards() {
    let mut game = game();
    game.deal("Foy", "A♠ A♥");
    says(game.refusal("Foy", "command Hussars to:move"), "Brun commands Hussars until");
    game.deal("Brun", "2♠").play("Foy", "attach Line");
    says(game.refusal("Foy", "command Hussars to:move"), "Brun commands Hussars until");
    says(game.play("Foy", "group move units:Hussars"), "Left out: Hussars (under Brun).");
    game.play("Brun", "command Hussars to:shoot discount:no cards:2S");
    says(game.play("Foy", "command Hussars to:move cards:AS"), "Foy orders Hussars to move: 1 CP");
}

#[test]
fn rule_22_a_unit_gets_one_discount_a_turn() {
    let mut game = foy_holding("2♠");
    game.play("Foy", "attach Hussars");
    game.play("Brun", "command Hussars to:shoot");
    says(game.refusal("Foy", "command Hussars to:move discount:yes"), "has had its discount");
    says(game.play("Foy", "command Hussars to:move cards:2S"), "move: 1 CP");
}

#[test]
fn a_units_uncontrolled_action_weighs_on_its_non_com_and_its_leader() {
    let told = game().play("Brun", "record Hussars event:charged");
    assert_eq!(
        told,
        "Hussars: charged by the enemy. Brun checks next at +1. Foy checks next at +1."
    );
}

#[test]
fn rule_23_skill_and_promotions_go_into_the_next_battle_and_wounds_do_not() {
    let mut game = game();
    for (correctable, value) in [("skill", 7), ("initiative", 16), ("rating", 6), ("condition", 1)]
    {
        game.set("Foy", correctable, value).unwrap();
    }
    let mut next = roster::read(ARMIES, Cards::ABOUT.traits).unwrap();
    let before = next.clone();
    game.state.carry_on(&mut next);
    let changed = next.entries.iter().zip(&before.entries).filter(|(now, then)| now != then);
    assert_eq!(changed.count(), 1);

    let mut game = Game::new(&next.outline(Cards::ABOUT.traits), &[]);
    assert_eq!(game.check("Foy", 16), "Foy rolls 16 against 16: draws 6, holds 6.");
    says(game.panel("nobody"), "Foy · 6/6 cards · initiative 16 · skill 7");
}

#[test]
fn every_figure_reads_back_as_the_umpire_set_it() {
    let mut game = foy_holding("A♠");
    game.play("Foy", "command Line to:move cards:AS");
    for correctable in game.state.correctables() {
        let (min, max) = match correctable.scale {
            crate::battle::Scale::Number { min, max } => (min, max),
            crate::battle::Scale::Words(words) => (0, words.len() as i32 - 1),
        };
        for value in [max, max - 1, min] {
            game.set(&correctable.who, &correctable.name, value).unwrap();
            let wanted = crate::battle::Correctable { value, ..correctable.clone() };
            assert!(game.state.correctables().contains(&wanted), "{wanted:?}");
        }
    }
}

#[test]
fn the_umpire_mends_a_hand_without_seeing_it() {
    let mut game = foy_holding("A♠ 2♦");
    game.set("Foy", "cards held", 1).unwrap();
    assert_eq!((game.heard("umpire"), game.hand("Foy")), (String::new(), "A♠".into()));
    game.cards("K♣").set("Foy", "cards held", 2).unwrap();
    assert_eq!((game.heard("umpire"), game.hand("Foy")), (String::new(), "K♣ A♠".into()));
}
