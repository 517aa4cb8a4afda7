//! Defaults and standing instructions.

use super::*;

#[test]
fn a_late_subordinate_plays_his_lowest_forced_card_and_no_joker() {
    for (cards, own_choice) in [("9♠ 4♠ Joker", "reply 4s"), ("Joker 2♥", "pass")] {
        let [mut late, mut prompt] = [(); 2].map(|()| {
            let mut game = game(&format!("Bruce: 7♠; Douglas: {cards}"));
            game.play("Bruce", "order to:Douglas card:7s");
            game
        });
        let told = late.time_out("Douglas");
        assert_eq!(told.lines().next().unwrap(), prompt.play("Douglas", own_choice));
    }
}

#[test]
fn a_late_player_obeys_with_his_lowest_card_on_his_first_unit_and_costs_one_deadline() {
    let mut game = game("Bruce: 7♠ Joker; Douglas: 2♠ 5♠ 9♠ 3♥; Angus: 4♦");
    game.play("Scots", "order to:Douglas card:7s reply:2s");
    assert_eq!(
        game.cards("2♥").time_out("Bruce"),
        "Douglas obeys with 5♠, ordering his formation to advance.\n\
         The deck turns 2♥ on 5♠: Douglas's formation will advance.\n\
         Douglas, Stewart and Angus finish.\nTurn 1 · English command phase"
    );
}

#[test]
fn a_default_keeps_the_joker_and_stops_at_the_end_of_the_turn() {
    let mut game = game("Bruce: 7♠ Joker; Douglas: 9♠");
    game.play("Bruce", "order to:Douglas card:7s");
    game.play("Douglas", "reply 9s");
    assert_says(game.time_out("Bruce"), "Bruce plays no Joker.");
    game.time_out("Pembroke");
    assert_eq!((game.state.turn(), game.awaited()), (2, vec!["Pembroke"]));
}

#[test]
fn a_late_choice_in_desperation_is_the_mildest() {
    let mut game = game("");
    game.cards("Joker").play("Bruce", "desperation to:Horse");
    assert_says(game.time_out("Bruce"), "Horse will rally.");
}

#[test]
fn an_instruction_to_reply_answers_at_once_whatever_he_holds() {
    for (answer, cards, told) in [
        ("Lowest card", "4♠ 9♠ Joker", "must play 4♠"),
        ("Lowest card", "2♥", "plays no card"),
        ("Trump, no Joker", "4♠ 9♠ Q♠", "plays 9♠"),
        ("Trump, no Joker", "4♠ Joker", "must play 4♠"),
        ("Trump or Joker", "4♠ Joker", "plays Joker"),
        ("Trump or Joker", "9♠ Joker", "plays 9♠"),
        ("Trump or Joker", "2♥", "plays no card"),
    ] {
        let mut game = game(&format!("Bruce: 7♠; Douglas: {cards}"));
        assert_eq!(game.play("Douglas", &format!("instruct when:Ordered answer:{answer}")), "");
        assert!(!game.panel("Bruce").contains("Standing"));
        assert_says(game.play("Bruce", "order to:Douglas card:7s"), told);
        assert_eq!(game.awaited(), ["Bruce"]);
    }
}

#[test]
fn a_joker_is_kept_for_the_commander_named() {
    for (card, to, told) in [
        ("Joker", "Douglas", "with a Joker"),
        ("Joker", "Angus", "plays no Joker"),
        ("2♥", "Douglas", "plays no Joker"),
    ] {
        let mut game = game(&format!("Bruce: 7♠ {card}; {to}: 9♠"));
        game.play("Bruce", "instruct when:Trumped answer:Only Douglas");
        assert_says(game.panel("Bruce"), "Bruce: cancels only Douglas’s trumps");
        game.play("Bruce", &format!("order to:{to} card:7s"));
        assert_says(game.play(to, "reply 9s"), told);
    }
}

#[test]
fn an_army_commander_trumps_the_unbidden_by_instruction() {
    for (answer, cards, told) in [
        ("Always", "8♥ Q♥", "plays 8♥"),
        ("Always", "Joker", "withdraw.\nThe deck turns"),
        ("Only Angus", "8♥", "withdraw.\nThe deck turns"),
        ("Never", "8♥", "withdraw.\nThe deck turns"),
    ] {
        let mut game = game(&format!("Bruce: {cards}; Douglas: 7♥"));
        game.play("Bruce", &format!("instruct when:Unbidden answer:{answer}"));
        game.play("Bruce", "finish");
        assert_says(game.play("Douglas", "order to:Borderers card:7h"), told);
    }
}

#[test]
fn an_instruction_can_be_withdrawn_and_leaves_an_open_question_to_him() {
    let mut game = game("Bruce: 7♠; Douglas: 2♥");
    game.play("Douglas", "instruct when:Every reply answer:Go along");
    game.play("Douglas", "instruct when:Ordered answer:Ask me");
    game.play("Bruce", "order to:Douglas card:7s");
    assert_eq!(game.play("Douglas", "instruct when:Ordered answer:Lowest card"), "");
    assert_says(game.heard("Douglas"), "from the next time");
    assert_eq!(game.awaited(), ["Douglas"]);
}

#[test]
fn instructed_subordinates_obey_when_their_player_finishes() {
    let mut game = game("Bruce: Q♥; Douglas: 2♥ 3♥");
    game.play("Scots", "instruct commander:All when:His move answer:Obey");
    game.play("Scots", "order to:Douglas card:Qh reply:2h");
    assert_says(game.cards("2♣").play("Scots", "finish"), "Douglas's formation will withdraw");
    assert_eq!(game.awaited(), ["Pembroke"]);
}

/// Plays turn 1 of the sample, in which each army commander orders every subordinate. Gives the
/// number of times that play passed to another person, and the most that any one was waited for.
fn waits(people: &[&str], instructions: &[&str]) -> (usize, usize) {
    let mut game = Game::sample(&[]);
    deal(
        &mut game,
        "Bruce: 7♥ 8♥ 9♥ 2♦; Edward Bruce: Q♥; Moray: 2♣; Douglas: 2♥ 3♥; \
         Edward II: 4♥ 5♥; Gloucester: 6♥ 3♣; Clifford: 4♣ 5♣",
    );
    for name in game.state.field.commanders.clone().iter().map(|him| &him.name) {
        let chief = ["Bruce", "Edward II"].contains(&name.as_str());
        for instruction in instructions.iter().filter(|words| !chief || !words.contains("move")) {
            game.play(name, &format!("instruct {instruction}"));
        }
    }
    let mut orders = vec![
        ("Bruce", "to:Edward Bruce card:7h"),
        ("Bruce", "to:Moray card:8h"),
        ("Bruce", "to:Douglas card:9h reply:2h"),
        ("Douglas", "to:Douglas’s card:3h"),
        ("Edward II", "to:Gloucester card:4h"),
        ("Edward II", "to:Clifford card:5h"),
        ("Clifford", "to:Beaumont card:4c"),
    ];
    let mut turns: Vec<&str> = Vec::new();
    while game.state.turn() == 1 {
        let name = game.awaited()[0].to_owned();
        let seat = game.state.awaited()[0].seat;
        let person = *people.iter().find(|person| game.actor(person).runs(seat)).unwrap();
        turns.push(person);
        let his = |(giver, _): &(&str, _)| {
            let moving = game.state.field.on_the_move(&game.actor(person));
            moving.is_ok_and(|moving| moving.contains(&id(&game, giver)))
        };
        let command = match orders.iter().position(his) {
            Some(next) => format!("order {}", orders.remove(next).1),
            None if game.state.field.interruption.is_none() => "finish".to_owned(),
            None if verbs(&game, &name).contains(&"pass") => "pass".to_owned(),
            None => format!("reply {}", choices(&mut game, &name, "reply")[0]),
        };
        game.play(person, &command);
    }
    turns.dedup();
    let most = people.iter().map(|person| turns.iter().filter(|turn| *turn == person).count());
    (turns.len(), most.max().unwrap())
}

#[test]
fn with_instructions_a_turn_waits_on_each_person_once() {
    let seven =
        ["Bruce", "Edward Bruce", "Moray", "Douglas", "Edward II", "Gloucester", "Clifford"];
    let (along, obey) = ("when:Every reply answer:Go along", "when:His move answer:Obey");
    assert_eq!(waits(&["Scots", "English"], &[]), (2, 1));
    assert_eq!(waits(&seven, &[]), (17, 4));
    assert_eq!(waits(&seven, &[along]), (7, 1));
    assert_eq!(waits(&seven, &[along, obey]), (2, 1));
}
