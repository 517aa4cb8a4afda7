use super::*;

/// In turn 1's movement phase, with this recorded of a unit that began with orders.
fn shaken(unit: &str, fact: &str, options: &[(&str, &str)]) -> Game {
    let mut game = Game::new(ARMIES, options);
    game.play("Battalion", &format!("write {unit} text:Hold the ford"));
    game.end_phase();
    game.play("Blue", &format!("record {fact} units:{unit}"));
    game
}

fn is_shaken(game: &Game, unit: &str) -> bool {
    game.state.states[game.unit(unit)].is_shaken()
}

#[test]
fn rule_18_an_unrouted_command_unit_rallies_shaken_infantry() {
    let mut game = shaken("Able", "Routing", &[]);
    game.play("Tanks", "record Routing units:Tanks");
    has(&game.refusal("Blue", "rally Tanks"), "Only infantry");
    has(&game.refusal("Blue", "rally Charlie"), "Charlie is steady");
    has(&game.refusal("Blue", "rally Able leader:Able"), "in no state");
    has(&game.refusal("Blue", "rally Able leader:No leader"), "at its rally point");
    has(&game.refusal("Red", "rally Able"), "not on your side");
    game.play("Baker", "rally Able result:Morale Firm");
    game.end_phase();
    assert!(!is_shaken(&game, "Able") && !is_shaken(&game, "Able One"));
    has(&game.heard("Able"), "Rallying Able. Morale Firm.");
    assert_eq!(game.heard("Battalion"), game.heard("nobody"));
}

#[test]
fn rule_18_a_unit_at_its_rally_point_needs_no_leader() {
    let mut game = shaken("Baker One", "Falling back", &[]);
    has(&game.card("Baker One"), "makes for the friendly edge");
    game.play("Baker", "record At rally point units:Baker One");
    has(&game.card("Baker One"), "stays within 500 m");
    game.play("Baker", "rally Baker One leader:No leader result:Morale Firm");
    game.end_phase();
    assert!(!is_shaken(&game, "Baker One"));
    game.play("Baker", "write Baker Two text:Still free to write");
}

#[test]
fn rule_19_a_commander_who_tries_writes_and_passes_nothing_but_receives() {
    let mut game = shaken("Able", "Routing", &[]);
    game.play("Baker", "rally Able result:Not firm");
    game.end_phase();
    for command in ["write Baker One text:Go", "signal Halt to:All"] {
        has(&game.refusal("Baker", command), "tried a rally");
    }
    game.play("Battalion", "signal Halt to:Baker");
    game.until(2);
    assert_eq!([game.arrivals("Baker"), game.arrivals("Baker One")], [vec![1], vec![]]);
    game.play("Baker", "write Baker One text:Go");
}

#[test]
fn a_rally_that_is_called_off_costs_nothing() {
    let mut game = shaken("Able", "Routing", &[]);
    game.play("Baker", "rally Able result:Morale Firm");
    game.play("Baker", "call-off");
    game.end_phase();
    assert!(is_shaken(&game, "Able"));
    game.play("Baker", "write Baker One text:Go");
}

#[test]
fn rule_20_only_morale_firm_rallies_and_a_unit_tries_once_a_turn() {
    let mut game = shaken("Able", "Routing", &[("rally-roll", "2d6 total 7+")]);
    game.play("Baker", "rally Able");
    has(&game.refusal("Baker", "rally Able"), "has had its try");
    game.play("Charlie", "rally Able");
    game.dice(&[3, 3, 3, 4]).end_phase();
    has(&game.heard("Charlie"), "2d6 total 7+ [3, 3] = 6: failed. Not firm");
    assert!(is_shaken(&game, "Able"));
    assert_eq!(game.card("Able"), "“Hold the ford”");
    game.end_phase();
    game.play("Baker", "rally Able");
    game.end_phase();
    assert!(!is_shaken(&game, "Able"));
}

#[test]
fn rule_21_a_rallied_platoon_heads_back_to_its_parent() {
    let mut game = shaken("Able One", "Routing", &[]);
    game.play("Able", "rally Able One result:Morale Firm");
    game.until(2);
    assert_eq!(
        game.card("Able One"),
        "Rallied: it heads back to Able. Record when it is in position."
    );
    game.play("Able", "record In position units:Able One");
    assert_eq!((game.moves_with("Able One"), game.card("Able One")), (Some("Able"), String::new()));
}

#[test]
fn rule_21_a_platoon_that_is_heading_back_obeys_a_new_order() {
    let mut game = shaken("Able One", "Routing", &[]);
    game.play("Able", "rally Able One result:Morale Firm");
    game.until(2);
    game.play("Able", "write Able One text:Stay there");
    game.until(3);
    assert_eq!(game.card("Able One"), "“Stay there”");
}

#[test]
fn rule_21_a_rallied_company_forgets_its_orders_but_not_those_in_transit() {
    let mut game = shaken("Charlie", "Routing", &[]);
    game.until(1);
    game.play("Battalion", "write Charlie text:On its way");
    game.end_phase();
    game.play("Battalion", "rally Charlie result:Morale Firm");
    game.until(3);
    assert_eq!(game.card("Charlie"), "");
    game.until(4);
    assert_eq!(game.card("Charlie"), "“On its way”");
}

#[test]
fn a_player_cannot_take_back_what_the_neutral_umpire_recorded() {
    let mut game = at(1);
    game.play("neutral", "record Routing units:Able One");
    game.play("neutral", "record Commander lost units:Able");
    for better in ["Steady", "Falling back"] {
        game.refusal("Able", &format!("record {better} units:Able One"));
    }
    game.refusal("Able", "record Commander restored units:Able");
    game.play("Able", "record Falling back units:Able");
    game.play("Able", "record Steady units:Able");
    has(&game.panel("Able"), "Able One · with Able, routing");
    game.play("neutral", "record Steady units:Able One");
    game.play("Able", "record Routing units:Able One");
    game.play("Able", "record Steady units:Able One");
}
