//! Rules 5 to 8, and what is reported from the table.

use super::*;

fn correct(game: &mut Game, who: &str, name: &str, value: i32) {
    let mut correctables = game.state.correctables().into_iter();
    let correctable = correctables
        .find(|correctable| correctable.who == who && correctable.name == name)
        .unwrap();
    game.change("umpire", |state, _, cx| state.correct(&correctable, value, cx)).unwrap();
}

#[test]
fn rule_5_play_runs_down_the_chain_and_sides_take_turns_to_start() {
    let mut game = game("");
    let mut order = Vec::new();
    while game.state.turn() < 3 {
        order.push(game.awaited()[0].to_owned());
        game.play(order.last().unwrap(), "finish");
    }
    let (scots, english) = ("Bruce Douglas Stewart Angus", "Pembroke Clifford Ulster");
    assert_eq!(order.join(" "), format!("{scots} {english} {english} {scots}"));
    assert_eq!(game.awaited(), ["Bruce"]);
}

#[test]
fn rule_5_nobody_acts_out_of_turn() {
    let mut game = game("Douglas: 2♥; Pembroke: 3♥");
    for (who, command) in [("Douglas", "order"), ("English", "finish"), ("umpire", "desperation")] {
        assert_eq!(game.refusal(who, command), "Waiting for Bruce to give orders.");
    }
}

#[test]
fn a_player_finishes_at_once_all_of_his_commanders_who_come_next() {
    let mut game = game("");
    assert_eq!(game.play("Bruce, Douglas, Angus", "finish"), "Bruce and Douglas finish.");
    assert_eq!(game.awaited(), ["Stewart"]);
}

#[test]
fn acting_with_a_subordinate_finishes_his_superiors_but_not_his_equals() {
    let mut game = game("Bruce: 2♥; Douglas: 3♥; Angus: 4♥");
    let notes = game.question("Scots", "order to:Angus's formation").notes;
    assert_eq!(notes[0].to_string(), "After this, Bruce can give no more orders this turn.");
    game.play("Scots", "order to:Angus's formation card:4h");
    assert_eq!(game.refusal("Scots", "order to:Horse"), "Bruce has finished for this turn.");
    assert_says(game.play("Scots", "order to:Borderers card:3h"), "Douglas lays 3♥ unbidden");
}

#[test]
fn rule_6_a_card_orders_one_direct_subordinate_or_unit() {
    let mut game = game("Bruce: 7♠");
    let direct = ["Bruce's formation", "Douglas", "Angus", "Horse"];
    assert_eq!(choices(&mut game, "Bruce", "order"), direct);
    assert_says(game.refusal("Bruce", "order to:Borderers"), "is not on offer");
}

#[test]
fn rule_6_each_suit_gives_its_orders() {
    let mut game = game("Bruce: Q♠ Q♦ J♦ Q♣ J♣ Q♥");
    game.cards("2♠ 3♠ 4♠ 5♠ 6♠ 7♠");
    let offered = |game: &mut Game, order| choices(game, "Bruce", &format!("order {order}"));
    assert_eq!(offered(&mut game, "to:Horse card:Qs"), ["Advance", "Attack"]);
    let standing = ["Change direction", "Change formation", "Attack"];
    assert_eq!(offered(&mut game, "to:Horse card:Qd"), standing);
    assert_eq!(offered(&mut game, "to:Bruce’s card:Qd"), standing[..2]);
    for (order, state) in [
        ("card:Qd action:Change formation", "changing formation"),
        ("card:Qs action:Attack", "advancing to attack"),
        ("card:Qc", "halted"),
        ("card:Jc", "rallying"),
        ("card:Qh", "withdrawing"),
    ] {
        game.play("Bruce", &format!("order to:Horse {order}"));
        assert_eq!(doing(&game, "Horse"), state);
    }
    assert_eq!(offered(&mut game, "to:Horse card:Jd"), ["Change direction", "Attack"]);
    game.play("Bruce", "order to:Horse card:Jd action:Change direction");
    assert_eq!(doing(&game, "Horse"), "withdrawing");
}

#[test]
fn rule_7_only_an_army_commander_orders_with_a_king_and_nobody_with_a_joker() {
    let mut game = game("Bruce: K♥ Joker; Douglas: K♠ 2♠; Angus: K♦ 2♦");
    assert_says(game.refusal("Bruce", "order to:Horse card:Joker"), "gives no order");
    for order in ["order to:Borderers card:Ks", "order to:Angus’s card:Kd"] {
        assert_says(game.refusal("Scots", order), "Only an army commander");
    }
    assert_says(game.play("Bruce", "order to:Horse card:Kh"), "Bruce lays K♥");
}

#[test]
fn rule_8_an_advance_goes_on_until_it_is_reported_over() {
    let mut game = game("Bruce: Q♠");
    game.cards("2♥").play("Bruce", "order to:Horse card:Qs action:Advance objective:the  ford");
    end_turn(&mut game);
    end_turn(&mut game);
    assert_says(game.panel("nobody"), "› Horse · advancing as far as the ford");
    assert_says(game.refusal("English", "record who:Horse event:Contact"), "not on offer");
    for (event, state) in [
        ("Objective", "halted"),
        ("Contact", "in contact"),
        ("Falling back", "withdrawing"),
        ("Table’s edge", "halted"),
        ("Destroyed", "destroyed"),
    ] {
        game.play("Bruce", &format!("record who:Horse event:{event}"));
        assert_eq!(doing(&game, "Horse"), state);
    }
}

#[test]
fn rule_8_an_objective_is_named_by_taps_and_passes_down_with_the_order() {
    let mut game = game("Bruce: Q♠ Q♥; Douglas: 4♠ 5♠");
    assert_says(game.refusal("Bruce", "order to:Horse card:Qh objective:home"), "Only an advance");
    let form = game.question("Bruce", "order to:Douglas card:Qs name-objective:yes");
    assert!(matches!(form.control, Control::Form { .. }));
    game.play("Scots", "order to:Douglas card:Qs reply:4s objective:the burn");
    game.cards("2♥").play("Scots", "order to:Borderers card:5s action:Advance");
    assert_eq!(doing(&game, "Borderers"), "advancing as far as the burn");
}

#[test]
fn an_order_lapses_with_its_receiver_and_a_lost_army_decides_the_game() {
    let mut game = game("Bruce: 7♠; Angus: 2♠");
    game.play("Bruce", "order to:Angus card:7s");
    let told = game.play("umpire", "record who:Angus’s event:Destroyed");
    assert_says(told, "The order to Angus lapses.");
    assert_eq!(game.awaited(), ["Bruce"]);
    let decided = |game: &Game| Chaos::panel(&game.state.view(&Actor::default())).decided;
    for unit in ["Pembroke’s", "Clifford’s", "Ulster’s"] {
        assert!(!decided(&game));
        game.play("English", &format!("record who:{unit} event:Destroyed"));
    }
    assert!(decided(&game));
    deal(&mut game, "Bruce: Joker");
    assert_eq!(game.refusal("Bruce", "trap"), "The enemy has no troops left.");
    correct(&mut game, "Ulster's formation", "state", 0);
    assert!(!decided(&game));
}

#[test]
fn play_stops_when_no_troops_are_left_and_resumes_if_the_umpire_restores_some() {
    let mut game = Game::new("A\n- Ann\n-- Pike\nB\n- Bob\n-- Shot", &[]);
    game.play("A", "record who:Pike event:Destroyed");
    game.play("B", "record who:Shot event:Destroyed");
    assert!(game.awaited().is_empty());
    correct(&mut game, "Pike", "state", 0);
    assert_eq!(game.awaited(), ["Ann"]);
}

#[test]
fn a_deputy_of_no_ability_follows_a_fallen_commander() {
    let mut game = game("");
    assert_says(game.refusal("Douglas", "fallen commander:Bruce"), "not on offer");
    game.play("Bruce", "fallen commander:Bruce");
    end_turn(&mut game);
    assert_says(game.panel("nobody"), "Bruce · deputy · 4 cards");
}

#[test]
fn the_umpire_corrects_abilities_and_pending_orders() {
    let mut game = game("");
    correct(&mut game, "Douglas", "pending order", 3);
    assert_eq!(pending(&game, "Douglas"), "♣ halt pending");
    for name in ["Bruce", "Douglas", "Stewart"] {
        correct(&mut game, name, "ability", 9);
    }
    end_turn(&mut game);
    assert_eq!((held(&game, "Bruce"), game.state.packs), (13, 2));
}
