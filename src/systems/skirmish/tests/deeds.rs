use super::super::man::Posture;
use super::*;

#[test]
fn move_is_12_inches_or_18_mounted_and_may_change_his_posture() {
    let mut game = opened("Ed Move, Hank Move", "Move A3 A1");
    let ends = game.question("Ed", "move");
    assert_eq!(choices(&ends), ["As he is", "Kneel", "Lie down"]);
    assert_eq!(game.question("Ed", "move posture:mount").notes[0].to_string(), "Ed owns no horse.");
    assert_eq!(
        game.play("Ed", "move posture:kneel cover:yes"),
        "Ed moves up to 12 inches and kneels, ending in cover."
    );
    let told = game.play("Hank", "move posture:dismount");
    assert_has(&told, "Hank moves up to 18 inches and dismounts.");
    assert_has(&game.panel("nobody"), "Ed · CE 100, kneeling, in cover");
    assert_has(&game.refusal("Hank", "move posture:on his back"), "Only a wound");
    assert_has(&game.play("Hank", "move posture:mount"), "Hank moves up to 12 inches and mounts.");
}

#[test]
fn a_man_with_two_empty_revolvers_and_one_card_loads_one() {
    let mut game = opened("Ed Load", "Load A1 End");
    secrets(&mut game, "Ed").rounds = vec![0, 0];
    assert_has(&game.play("Ed", "load weapon:revolver 2"), "Ed reloads.\nCard: End Of Phase.");
    assert_eq!(secrets(&mut game, "Ed").rounds, [0, 6]);
}

#[test]
fn contact_hits_on_7_cover_or_not_and_wounds_as_a_shot_does() {
    let mut game = opened("Ed Contact", "Contact A1 A3");
    game.play("Jim", "record event:in cover");
    let told = game.dice(&[6]).play("Ed", "attack target:Jim");
    assert_has(&told, "Ed attacks Jim, within 2 inches. Rolls 6, needing 7: miss.");
    assert_has(&game.dice(&[7, 40, 1]).play("Ed", "attack target:Jim"), "CE 100 − 40 = 60");
    assert_eq!(secrets(&mut game, "Ed").rounds, [6, 6]);
}

#[test]
fn delay_is_one_of_a_short_move_a_shot_or_a_reload() {
    let mut game = opened("", "A3 A1");
    assert_has(&game.refusal("Ed", "attack target:Jim"), "This is the Delay phase");
    assert_has(&game.refusal("Hank", "move posture:dismount"), "Only the word Move");
    assert_eq!(game.play("Hank", "move posture:as he is"), "Hank moves up to 6 inches.");
    game.refusal("Hank", "load");
    assert_has(&game.dice(&[1]).play("Ed", "fire target:Jim cover:no"), "Ed fires");
    assert_has(&game.play("Doc", "load"), "Doc reloads.");
}

#[test]
fn a_man_does_only_what_his_word_says() {
    let mut game = opened("Ed Fire", "Fire A1");
    for verb in ["move", "load", "attack"] {
        assert_eq!(game.refusal("Ed", verb), "This is the Fire phase: you can fire or pass.");
    }
    assert_has(&game.refusal("Ed", "fire target:Doc"), "Doc is on the same side");
}

#[test]
fn rule_8_rounds_are_counted_for_each_weapon_and_only_the_owner_sees_them() {
    let mut game = opened("Ed Fire, Hank Fire", "Fire A3");
    let told = game.dice(&[1]).play("Ed", "fire target:Jim cover:no weapon:revolver 2");
    assert_eq!(
        told,
        "Ed fires his revolver at Jim, in the open within 20 inches. Rolls 1, needing 7: miss."
    );
    assert_has(&game.heard("Ed"), "Ed’s revolver 2 has 5 rounds left.");
    assert_has(&game.panel("Ed"), "revolver 1 (6/6), revolver 2 (5/6)");
    assert_has(&game.panel("Hank"), "rifle (10/10)");
    for other in ["Hank", "Rustlers", "umpire", "nobody"] {
        assert!(!game.panel(other).contains("5/6") && game.heard(other) == told, "{other}");
    }
    assert_has(&game.dice(&[1]).play("Hank", "fire target:Jim cover:no"), "within 50 inches");
}

#[test]
fn rule_9_a_shot_hits_on_7_or_on_8_against_cover_whatever_else_is_true() {
    for (cover, needs) in [("no", 7), ("yes", 8)] {
        for roll in 1..=10 {
            let mut game = opened("Hank Fire", "Fire A1");
            game.play("Hank", "record ce:5");
            game.play("Jim", "record event:on his stomach");
            game.dice(&[roll, 1, 1]).play("Hank", &format!("fire target:Jim cover:{cover}"));
            assert_eq!(man(&game, "Jim").ce < 100, roll >= needs, "{roll}, cover {cover}");
        }
    }
}

#[test]
fn rule_9_range_and_cover_are_declared_first_and_cover_is_remembered() {
    let mut game = opened("Ed Fire", "Fire A1 A3");
    game.dice(&[1]).play("Ed", "fire target:Jim cover:yes");
    let question = game.question("Ed", "fire target:Jim");
    assert_has(&question.notes[0].to_string(), "must be within 20 inches");
    let Control::One { offers, .. } = question.control else { panic!() };
    assert_eq!(offers.iter().find(|offer| offer.marked).unwrap().caption(), "Yes, in cover · 8+");
}

#[test]
fn rule_10_a_man_with_an_empty_gun_takes_fire_and_is_asked_but_does_not_act() {
    let story = |rounds| {
        let mut game = Game::sample(&[]);
        secrets(&mut game, "Doc").rounds = vec![rounds];
        let named = seal(&mut game, "Doc Fire", "Fire A1 End");
        assert_eq!(game.awaited(), ["Doc"]);
        if rounds == 0 {
            assert_has(&game.refusal("Lawmen", "fire"), "Doc has no rounds left");
            assert_has(&game.panel("Lawmen"), "You have no rounds to fire");
        }
        named + &game.play("Lawmen", "pass")
    };
    assert_has(&story(0), "Doc does not act.");
    assert_eq!(story(0), story(6));
}

#[test]
fn an_empty_weapon_gives_way_to_a_loaded_one() {
    let mut game = opened("Ed Fire", "Fire A1");
    secrets(&mut game, "Ed").rounds = vec![0, 1];
    let refusal = game.refusal("Ed", "fire target:Jim cover:no weapon:revolver 1");
    assert_eq!(refusal, "Ed’s revolver 1 is empty.");
    game.play("Ed", "fire target:Jim cover:no");
    assert_eq!(secrets(&mut game, "Ed").rounds, [0, 0]);
}

#[test]
fn ed_shoots_jim_twice_and_jim_still_attacks_from_his_stomach() {
    let mut game = opened("Ed Fire, Jim Contact", "Fire A1 A3 End Contact B1");
    game.dice(&[7, 40, 31]).play("Ed", "fire target:Jim cover:no");
    game.dice(&[9, 10, 5]).play("Ed", "fire target:Jim cover:no");
    assert_eq!((man(&game, "Jim").ce, man(&game, "Jim").posture), (50, Posture::Stomach));
    assert_has(&game.play("Jim", "attack target:Ed"), "Jim attacks Ed");
}

#[test]
fn edited_weapons_and_numbers_to_hit_are_played() {
    let options =
        [("weapons", "Sharps, 1, 60\nsawn-off 2 8"), ("hits", "open 3\ncover 9\ncontact 2")];
    let mut game = Game::new("A\n- Ed, sharps\nB\n- Jim, 2 sawn-offs", &options);
    seal(&mut game, "Ed Fire, Jim Contact", "Fire A1 End Contact B1");
    let told = game.dice(&[8]).play("Ed", "fire cover:yes");
    assert_has(&told, "his Sharps at Jim, in cover within 60 inches. Rolls 8, needing 9: miss.");
    assert_eq!(secrets(&mut game, "Ed").rounds, [0]);
    assert_has(&game.dice(&[2]).play("Jim", "attack target:Ed"), "needing 2: hit");
}

#[test]
fn a_shooter_who_contradicts_the_recorded_cover_confirms_before_the_dice_fall() {
    let mut game = opened("Ed Fire", "Fire A1");
    game.play("Jim", "record man:Jim event:in cover");
    let question = game.question("Ed", "fire target:Jim cover:no");
    assert_eq!(question.prompt.to_string(), "Jim is recorded as in cover.");
    assert_has(&game.dice(&[7]).play("Ed", "fire target:Jim cover:yes"), "needing 8: miss");
}

#[test]
fn a_man_may_be_unarmed_and_may_own_a_horse_that_he_does_not_ride() {
    let game = Game::new("A\n- Ed, horse\nB\n- Jim, rifle", &[]);
    assert_has(&game.panel("Ed"), "↳ unarmed, a horse");
    crate::systems::suites::play_at_random::<super::Skirmish>(
        "A\n- Ed, horse\nB\n- Jim, rifle",
        &[],
        0..2,
    );
}
