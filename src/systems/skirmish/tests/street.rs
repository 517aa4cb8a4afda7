//! The gunfight on a map.

use super::*;

const YARD: &str = "size: 60 x 60 in\nbuilding Barn: 20,20, 26,26\nfence: 8,19, 12,19";

/// Ed, with a revolver, has Jim in the open at 10 in, Pecos behind the fence and Slim behind the barn.
fn yard() -> Game {
    let mut game = Game::sample(&[(SAMPLE_MAP.0, YARD)]);
    let men = [("Ed", "10,30"), ("Doc", "10,58"), ("Hank", "58,58")];
    for (man, at) in
        men.into_iter().chain([("Jim", "21,30"), ("Pecos", "10,18.5"), ("Slim", "27,20")])
    {
        game.place(man, at);
    }
    game
}

fn captions(question: &Question) -> Vec<String> {
    let Control::One { offers, .. } = &question.control else { panic!("{question:?}") };
    offers.iter().filter(|offer| offer.is_open()).map(|offer| offer.caption()).collect()
}

#[test]
fn only_targets_that_can_be_hit_are_offered_each_with_its_chance() {
    let mut game = yard();
    seal(&mut game, "Ed Fire", "Fire, A3");
    assert_eq!(
        captions(&game.question("Ed", "fire")),
        ["Jim · 10 in, 40%", "Pecos · 10.5 in, cover, 30%"]
    );
    assert_eq!(game.refusal("Ed", "fire target:Slim"), "Slim is hidden from Ed by Barn.");
    game.place("Jim", "31.5,30");
    assert_eq!(
        game.refusal("Ed", "fire target:Jim"),
        "Jim is 20.5 in from Ed, and his revolver reaches 20 in."
    );
    let told = game.dice(&[7]).play("Ed", "fire target:Pecos");
    assert_has(&told, "at Pecos, 10.5 in away, in cover by a fence. Rolls 7, needing 8: miss.");
}

#[test]
fn typed_cover_overrules_the_map_and_both_are_told() {
    let mut game = yard();
    seal(&mut game, "Ed Fire", "Fire, A3");
    let told = game.dice(&[7]).play("Ed", "fire target:Jim cover:yes");
    assert_has(
        &told,
        "10 in away, declared in cover (on the map, in the open). Rolls 7, needing 8",
    );
}

#[test]
fn a_man_with_no_target_keeps_nobody_waiting() {
    let mut game = yard();
    let told = seal(
        &mut game,
        "Ed Contact, Doc Fire, Jim Load",
        "Contact, A1, End, Fire, A3, End, Load, B1",
    );
    assert_eq!(told.matches("Nobody has a target.").count(), 2, "{told}");
    assert_eq!(game.awaited(), ["Jim"]);
}

#[test]
fn a_man_who_is_not_asked_for_want_of_a_target_is_told_so() {
    let mut game = yard();
    seal(&mut game, "Ed Fire, Doc Fire", "Fire, A3");
    assert_has(&game.panel("Lawmen"), "Doc · CE 100, standing · Fire, no target");
    assert_eq!(game.panel("Lawmen").matches("no target").count(), 1);
    for command in ["fire man:Doc", "fire man:Doc target:Jim"] {
        assert_eq!(game.refusal("Lawmen", command), "Doc has no enemy in reach and in sight.");
    }
}

#[test]
fn contact_reaches_two_inches_from_base_to_base() {
    let mut game = yard();
    game.place("Jim", "13,30").place("Pecos", "10,33.1");
    seal(&mut game, "Ed Contact", "Contact, A1");
    assert_eq!(captions(&game.question("Ed", "attack")), ["Jim · 2 in, 40%"]);
    assert_has(&game.dice(&[1]).play("Ed", "attack target:Jim"), "Ed attacks Jim, 2 in away.");
}

#[test]
fn a_move_is_held_to_the_words_inches() {
    let mut game = yard();
    seal(&mut game, "Ed Move, Hank Move", "Move, A3, End, Delay, A1");
    assert_has(&game.refusal("Ed", "move to:12.5 south"), "takes 12.5 in, and Ed has 12 in");
    assert_has(&game.play("Ed", "move to:12 south posture:Kneel"), "Ed moves 12 in to C9");
    assert_eq!(man(&game, "Ed").condition(), "CE 100, kneeling");
    assert_has(&game.play("Hank", "move to:18 west"), "Hank moves 18 in");
    assert_has(&game.refusal("Doc", "move to:7 east"), "Doc has 6 in");
}

#[test]
fn instructions_with_the_seal_play_one_turn_by_themselves() {
    let mut game = yard();
    game.play("Ed", "word man:Ed word:Fire");
    game.play("Lawmen", "seal others:Move target:nearest moves:Toward");
    game.dice(&[1]).cards("Fire, A1, End, Move, A3, End, Load, End");
    let told = game.play("Rustlers", "seal others:Load");
    assert_has(&told, "Ed fires his revolver at Jim, 10 in away");
    assert_has(&told, "in to C10 e.");
    assert_has(&told, "Hank moves 18 in");
    assert_has(&told, "Turn 2");
    assert_eq!(secrets(&mut game, "Ed").instruction(), None);
}

#[test]
fn a_man_who_is_sent_into_cover_stays_there() {
    let mut game = yard();
    game.place("Jim", "10,8").place("Pecos", "58,2").place("Slim", "56,2");
    game.play("Ed", "instruct answer:Act target:Nobody moves:Into cover");
    let told = seal(&mut game, "Ed Move", "Move, A1, A3, End, Delay, B1");
    assert_has(&told, "to E6 nw, by Barn.");
    assert_has(&told, "Ed does not act.");
}
