use super::*;

#[test]
fn rule_15_a_side_lists_up_to_four_words_which_are_frozen_at_the_start() {
    let mut game = planning();
    has(&game.refusal("Battalion", "code-word halt"), "a code word already");
    has(&game.refusal("Battalion", "code-word ANVIL"), "a code word already");
    has(&game.refusal("Able", "code-word Mine"), "most senior commander");
    game.play("Battalion", "code-word Third");
    game.play("Battalion", "code-word Fourth card:Dig");
    has(&game.refusal("Battalion", "code-word Fifth"), "at most four");
    game.play("Battalion", "strike Anvil");
    game.play("Battalion", "code-word Fifth");
    game.play("Enemy", "code-word Fifth");
    lacks(&game.panel("Red"), "Fourth");
    game.end_phase();
    for command in ["code-word Sixth", "strike Hammer", "card Hammer units:Able text:New"] {
        has(&game.refusal("Battalion", command), "frozen");
    }
}

#[test]
fn rule_15_each_company_or_larger_has_its_own_card() {
    let mut game = planning();
    has(&game.refusal("Battalion", "card Anvil units:Scouts text:Hide"), "company or larger");
    has(&game.refusal("Able", "card Anvil units:Baker text:Hide"), "your own command");
    game.play("Battalion", "card Anvil units:Able text:Seize the bridge");
    lacks(&game.panel("Baker"), "Seize the bridge");
    game.until(1);
    game.play("Battalion", "signal Anvil to:Able, Tanks");
    game.end_phase();
    assert_eq!(game.card("Able"), "Anvil: “Seize the bridge”");
    assert_eq!(game.card("Tanks"), "Anvil: “Take the nearest cover and hold it.”");
}

#[test]
fn rule_16_halt_continue_and_retreat_always_exist() {
    let mut game = Game::new(ARMIES, &[("code-words", "none")]);
    game.play("Battalion", "write Tanks text:Advance");
    let mut after = |turn, command| {
        game.until(turn);
        game.play("Battalion", command);
        game.until(turn + 1);
        game.card("Tanks")
    };
    let halted = "Halt: stop until further notice.\nFormer orders: “Advance”";
    assert_eq!(after(1, "signal Halt to:Tanks"), halted);
    assert_eq!(after(2, "signal Continue to:Tanks"), "“Advance”");
    has(&after(3, "signal Retreat to:Tanks"), "Retreat: withdraw in order to the friendly edge.");
    has(&after(4, "signal Halt to:Tanks"), "Halt");
    assert_eq!(after(5, "write Tanks text:Attack"), "“Attack”");
}

#[test]
fn rule_17_a_word_runs_down_the_chain_as_the_turn_closes() {
    let mut game = at(1);
    game.play("Baker", "write Baker One text:My own plan");
    game.play("Charlie", "write Charlie One text:Unhindered");
    game.play("Battalion", "signal Halt to:Baker, Charlie");
    assert!(game.arrivals("Baker").is_empty());
    game.end_phase();
    assert_eq!(
        ["Baker", "Baker One", "Baker Two"].map(|unit| game.arrivals(unit)),
        [[1], [1], [1]]
    );
    has(&game.heard("Baker"), "took the place of your own order");
    game.until(5);
    lacks(&game.card("Baker One"), "My own plan");
    // Charlie moves as one, so it had nobody to pass the word to.
    assert_eq!(game.card("Charlie One"), "“Unhindered”");
    game.play("Baker", "resend");
    game.until(7);
    assert_eq!(game.card("Baker One"), "“My own plan”");
}

#[test]
fn rule_17_a_commander_may_keep_a_word_to_himself() {
    let mut game = at(1);
    game.play("Blue", "instruct pass-code-words:no commander:Baker");
    game.play("Baker", "write Baker One text:My own plan");
    game.play("Battalion", "signal Halt to:Baker");
    game.until(3);
    assert_eq!([game.card("Baker One"), game.card("Baker Two")], ["“My own plan”", ""]);
}

#[test]
fn rule_17_a_unit_with_no_card_does_nothing_and_the_sender_is_not_told() {
    let mut game = planning();
    game.play("Able", "card Hammer units:Able text:");
    game.play("Battalion", "write Able text:Hold");
    game.until(1);
    game.play("Battalion", "signal Hammer to:Able");
    game.end_phase();
    has(&game.heard("Able"), "no card for it");
    assert_eq!(game.heard("Battalion"), game.heard("nobody"));
    assert_eq!(game.card("Able"), "“Hold”");
}

#[test]
fn rule_17_a_word_waits_for_marching_foot_unless_the_option_is_on() {
    for (option, arrives) in [("off", 3), ("on", 1)] {
        let mut game = Game::new(ARMIES, &[("code-words-reach-foot", option)]);
        game.until(1);
        game.play("Baker", "record Moving units:Baker");
        game.play("Able", "record Routing units:Able");
        game.play("Battalion", "signal Halt to:Able, Baker");
        game.until(2);
        game.play("Baker", "record Still units:Baker");
        game.until(3);
        assert_eq!(
            game.panel("Baker").contains("passes Halt on as the turn closes"),
            option == "off"
        );
        game.end_phase();
        assert_eq!(["Baker", "Baker One"].map(|unit| game.arrivals(unit)), [[arrives], [arrives]]);
        assert!(game.arrivals("Able").is_empty());
    }
}

#[test]
fn whoever_marches_foot_with_no_end_point_is_warned() {
    let warned = |option, to, movement| {
        let mut game = Game::new(ARMIES, &[("code-words-reach-foot", option)]);
        game.play("Battalion", &format!("write {to} text:March"));
        game.play("Battalion", &format!("movement {movement}"));
        game.heard("Battalion").contains("not even Halt")
    };
    assert!(warned("off", "Able", "route:the road"));
    assert!(!warned("off", "Able", "objective:the farm"));
    assert!(!warned("off", "Tanks", "route:the road"));
    assert!(!warned("on", "Able", "route:the road"));
}
