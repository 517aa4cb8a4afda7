use super::*;
use crate::engine::ask::Control;

#[test]
fn rule_10_units_may_start_with_orders_and_without_them_do_not_move() {
    let mut game = planning();
    game.play("Battalion", "write Charlie text:Hold the ford");
    game.play("Battalion", "write Baker One, Baker Two text:Scout");
    has(&game.refusal("Battalion", "write to:Charlie text:Again"), "written to Charlie already");
    game.end_phase();
    has(&game.heard("Charlie"), "To Charlie, from Battalion, written before the battle");
    has(&game.panel("Charlie"), "Charlie · still\n“Hold the ford”");
    assert_eq!(game.card("Baker Two"), "“Scout”");
    has(&game.panel("Able"), "No orders, so not moving: Able");
}

#[test]
fn rule_11_one_text_goes_to_direct_subordinates_or_to_one_unit_further_down() {
    at(1).play("Battalion", "write Able, Charlie text:Advance");
    let mut game = at(1);
    for to in ["Able One, Able Two", "Baker, Able One"] {
        has(
            &game.refusal("Battalion", &format!("write {to} text:Go")),
            "just one unit further down",
        );
    }
    for to in ["Second Battalion", "Dog", "Foe", "Battalion"] {
        has(&game.refusal("Battalion", &format!("write {to} text:Go")), "is not under Battalion");
    }
    game.play("Battalion", "write Able One text:Advance");
    for second in ["write Baker text:Go", "signal Halt to:Baker"] {
        has(&game.refusal("Battalion", second), "has written his one order");
    }
}

#[test]
fn rule_11_a_relay_or_a_code_word_is_the_turns_order() {
    let mut game = at(1);
    game.play("Battalion", "write Able text:Advance");
    game.until(2);
    game.play("Able", "relay to:Able One text:");
    game.play("Battalion", "signal Halt to:Baker");
    has(&game.refusal("Able", "write Able Two text:Go"), "his one order");
    has(&game.refusal("Battalion", "write Able text:Go"), "his one order");
}

#[test]
fn rule_12_the_text_has_at_most_500_characters() {
    let mut game = at(1);
    let refusal = game.refusal("Battalion", &format!("write Able text:{}", "é".repeat(501)));
    has(&refusal, "501 characters long. The limit is 500");
    game.play("Battalion", &format!("write Able text:{}", "é".repeat(500)));
}

#[test]
fn rule_12_a_map_is_a_picture_that_can_be_taken_off() {
    let mut game = at(1);
    let refusal = |result| match result {
        Err(DialogueStop::Refused(refusal)) => format!("{refusal}"),
        other => panic!("{other:?}"),
    };
    has(&refusal(game.attach_file("Battalion", PICTURE)), "Write one first");
    game.play("Battalion", "write Able text:Advance");
    has(&refusal(game.attach_file("Battalion", b"%PDF-1.7 and so on")), "not a picture");
    game.attach_file("Battalion", PICTURE).unwrap();
    has(&game.panel("Battalion"), "With a map");
    game.play("Battalion", "add Take the map off");
    lacks(&game.panel("Battalion"), "With a map");
}

#[test]
fn rule_12_every_field_arrives() {
    let mut game = at(1);
    for command in [
        "write Tanks text:Support Able",
        "add Keep station unit:Able",
        "movement speed:slow route:the lane start:turn 4 condition:until fired on",
        "add Formation text:wedge",
        "add Rally point text:the farm",
        "add Hatches hatches:Buttoned",
        "add Firing text:guns first",
    ] {
        game.play("Battalion", command);
    }
    game.until(2);
    let card = "“Support Able”
Movement: keep station on Able, speed slow, by the lane, from turn 4, until fired on
Formation: wedge
Rally point: the farm
Hatches: buttoned
Firing: guns first";
    assert_eq!(game.card("Tanks"), card);
}

#[test]
fn rule_12_fields_that_cannot_go_together_are_refused() {
    let mut game = at(1);
    game.play("Battalion", "write Able text:");
    has(&game.refusal("Battalion", "add Hatches"), "Only vehicles");
    has(&game.refusal("Battalion", "movement start:1"), "2 or later");
    game.play("Battalion", "movement Hill 407");
    has(&game.refusal("Battalion", "add Target point"), "Only a stationary detachment");
    has(&game.refusal("Battalion", "add Keep station"), "not both");
    game.play("Battalion", "movement objective:");
    game.play("Battalion", "add Target point text:the church");
    game.until(2);
    has(&game.card("Able"), "Target point: the church\nIt must search at its target point");
    game.play("Able", "record Moving units:Able");
    has(&game.card("Able"), "does not apply while it moves");
}

#[test]
fn a_blank_order_is_not_sent() {
    let mut game = at(1);
    game.play("Battalion", "write Able text:");
    has(&game.heard("Battalion"), "It is blank");
    game.until(3);
    assert!(game.state.orders.is_empty());
}

#[test]
fn a_withdrawn_text_comes_back_in_the_form() {
    let mut game = at(1);
    game.play("Battalion", "write Able text:A long plan");
    game.play("Battalion", "withdraw");
    game.until(2);
    let Control::Form { fields } = game.question("Battalion", "write Baker").control else {
        panic!()
    };
    assert_eq!(fields[0].value, "A long plan");
}

#[test]
fn a_players_lines_cannot_pass_for_the_referees() {
    let mut game = at(1);
    game.play("Battalion", "write Able text:Go.\nRally point: forged");
    game.until(2);
    assert_eq!(game.card("Able"), "“Go. / Rally point: forged”");
}

#[test]
fn rule_13_a_later_order_overrides_only_what_it_mentions() {
    let mut game = at(4);
    game.play("Battalion", "write Able text:");
    game.play("Battalion", "movement Hill 407 route:the lane");
    game.play("Battalion", "add Rally point text:the southern farm");
    game.until(5);
    game.play("Battalion", "write Able text:");
    game.play("Battalion", "movement Hill 408");
    game.until(6);
    assert_eq!(game.card("Able"), "Movement: to Hill 408\nRally point: the southern farm");
    game.play("Battalion", "write Able text:");
    game.play("Battalion", "movement speed:fast");
    game.until(7);
    has(&game.card("Able"), "Movement: to Hill 408, speed fast");
}

#[test]
fn rule_13_a_slow_old_order_never_undoes_a_fast_new_one() {
    let mut game = at(1);
    game.play("Battalion", "write Able text:Old");
    game.play("Battalion", "add Formation text:line");
    game.play("neutral", "delay Able turns:3");
    game.until(2);
    game.play("Battalion", "write Able text:New");
    game.until(5);
    assert_eq!(game.arrivals("Able"), [5, 3]);
    assert_eq!(game.card("Able"), "“New”\nFormation: line");
}

#[test]
fn rule_13_the_senior_wins_a_tie() {
    for slow in ["Battalion", "Baker"] {
        let mut game = at(1);
        game.play("Battalion", "write Baker One text:Senior");
        game.play("Baker", "write Baker One text:Junior");
        game.play("neutral", &format!("delay Baker One from {slow}"));
        game.until(5);
        assert_eq!(game.card("Baker One"), "“Senior”");
    }
}

#[test]
fn a_typed_order_is_from_the_players_nearest_commander_unless_he_says() {
    let mut game = at(1);
    game.play("Blue", "write Able One text:Advance");
    has(&game.heard("Blue"), "Able’s order to Able One");
    has(&game.refusal("Blue", "write Able Two text:Advance"), "Able has written his one order");
    has(&game.refusal("Blue", "write Foe text:Surrender"), "Foe is not under Battalion");
    has(&game.question("Blue", "write All text:Go").prompt.to_string(), "which commander");
    game.play("Blue", "write Able Two text:Advance from:Battalion");
    has(&game.heard("Blue"), "Battalion’s order to Able Two");
}
