use super::*;
use crate::battle::Context;
use crate::engine::{Actor, Picture};

/// When an order written in turn 10 reaches a unit of which these things are recorded.
fn arrival(unit: &str, facts: &[&str]) -> Vec<u32> {
    let mut game = at(10);
    for fact in facts {
        game.play("Blue", &format!("record {fact} units:{unit}"));
    }
    game.play("Battalion", &format!("write {unit} text:Advance"));
    game.until(20);
    game.arrivals(unit)
}

const LOST: &str = "Commander lost";
const LED: &str = "Led in person officer:Battalion";

#[test]
fn rule_3_an_order_takes_one_to_three_turns_and_one_more_without_a_commander() {
    assert_eq!(["Able", "Baker", "Charlie"].map(|unit| arrival(unit, &[])), [[11], [12], [13]]);
    assert_eq!(["Able", "Baker", "Charlie"].map(|unit| arrival(unit, &[LOST])), [[12], [13], [14]]);
}

#[test]
fn rule_4_it_takes_one_less_to_a_unit_that_the_writer_leads() {
    assert_eq!(["Able", "Baker", "Charlie"].map(|unit| arrival(unit, &[LED])), [[10], [11], [12]]);
    assert_eq!(arrival("Charlie", &[LED, LOST]), [13]);
    assert_eq!(arrival("Baker One", &["Led in person officer:Baker"]), [12]);
}

#[test]
fn rule_4_with_no_delay_it_arrives_as_the_turn_closes() {
    let mut game = at(10);
    game.play("Able", &format!("record {LED} units:Able"));
    game.play("Battalion", "write Able text:Advance");
    lacks(&game.panel("Able"), "Advance");
    game.end_phase();
    has(
        &game.panel("Able"),
        "Just arrived\nTo Able, from Battalion, written in turn 10:\n“Advance”",
    );
}

#[test]
fn an_officer_leads_one_unit_at_a_time() {
    let mut game = at(1);
    game.play("Blue", &format!("record {LED} units:Able"));
    game.play("Blue", &format!("record {LED} units:Tanks"));
    lacks(&game.panel("Able"), "led by");
    has(&game.panel("Tanks"), "led by Battalion");
}

#[test]
fn rule_5_an_order_waits_for_a_unit_that_marches_falls_back_or_routs() {
    for (unit, fact, stop) in [
        ("Able", "Moving", "Still"),
        ("Scouts", "Dismounted and moving", "Moving"),
        ("Tanks", "Falling back", "Steady"),
        ("Able", "Routing", "Steady"),
    ] {
        let mut game = at(1);
        game.play("Battalion", &format!("write {unit} text:Advance"));
        game.end_phase();
        game.play("Blue", &format!("record {fact} units:{unit}"));
        game.until(4);
        game.play("Blue", &format!("record {stop} units:{unit}"));
        game.until(6);
        assert_eq!(game.arrivals(unit), [5], "{unit} {fact}");
    }
    assert_eq!(["Tanks", "Scouts"].map(|unit| arrival(unit, &["Moving"])), [[11], [11]]);
}

#[test]
fn rule_6_a_neutral_umpire_delays_or_loses_an_order_unseen() {
    let mut game = at(1);
    game.play("Battalion", "write Able, Baker, Charlie text:Do something");
    has(&game.panel("neutral"), "To Baker from Battalion, turn 1 · due in turn 3\n“Do something”");
    let before = game.panel("Blue");
    for command in ["delay Able turns:2", "lose Baker", "lose Charlie", "release Charlie"] {
        game.play("neutral", command);
        assert_eq!(game.heard("Blue, Red"), "");
    }
    assert_eq!(game.panel("Blue"), before);
    game.play("Battalion", "change Do something else");
    game.until(9);
    assert_eq!(
        ["Able", "Baker", "Charlie"].map(|unit| game.arrivals(unit)),
        [vec![4], vec![], vec![4]]
    );
}

#[test]
fn rule_6_an_overdue_order_is_delayed_from_now() {
    let mut game = at(1);
    game.play("Able", "record Moving units:Able");
    game.play("Battalion", "write Able text:Stop");
    game.until(5);
    has(&game.panel("neutral"), "due in turn 6, waits while its unit moves on foot");
    game.play("neutral", "delay Able");
    has(&game.panel("neutral"), "due in turn 7, delayed 1 turn by you");
    game.play("Able", "record Still units:Able");
    game.until(9);
    assert_eq!(game.arrivals("Able"), [7]);
}

#[test]
fn rule_6_an_umpire_who_plays_has_no_desk() {
    let mut game = at(1);
    game.play("Battalion", "write Able text:Advance");
    assert_eq!(game.panel("Red, umpire"), game.panel("Red"));
    has(&game.refusal("Red, umpire", "lose Able"), "Only a neutral umpire");
}

#[test]
fn rule_7_the_delay_is_fixed_at_writing_and_outlives_the_sender() {
    let mut game = at(1);
    game.play("Battalion", "write Baker text:Advance");
    game.play("Battalion", "record Destroyed units:Battalion");
    game.end_phase();
    game.play("Baker", "record Commander lost units:Baker");
    game.until(4);
    assert_eq!(game.arrivals("Baker"), [3]);
    has(&game.refusal("Battalion", "write Baker text:More"), "writes no more");
}

#[test]
fn rule_7_an_order_can_be_changed_or_withdrawn_until_the_turn_closes() {
    let mut game = at(1);
    game.play("Battalion", "write Baker text:Advance");
    game.play("Battalion", "withdraw");
    game.play("Battalion", "resend");
    game.play("Battalion", "change Dig in");
    game.play("Battalion", "readdress Able");
    game.end_phase();
    has(&game.refusal("Battalion", "withdraw"), "no order in hand");
    game.until(5);
    assert_eq!([game.card("Able"), game.card("Baker")], ["“Dig in”", ""]);
}

#[test]
fn rule_7_an_order_to_a_destroyed_unit_is_lost_in_silence() {
    let mut game = at(1);
    game.play("Able", "record Destroyed units:Able");
    game.play("Battalion", "write Able text:Advance");
    assert_eq!(
        game.heard("Battalion"),
        "Battalion’s order to Able is sealed.\nBattalion to Able:\n“Advance”"
    );
    game.until(2);
    assert_eq!(game.heard("Blue"), game.heard("nobody"));
    assert!(game.arrivals("Able").is_empty());
}

#[test]
fn rule_8_a_split_company_relays_and_each_hop_has_its_delay() {
    let mut game = at(10);
    game.play("Battalion", "write Baker text:Take the hill");
    game.play("Battalion", "movement Hill 407");
    game.until(12);
    has(&game.panel("Baker"), "need this relayed");
    assert_eq!(game.card("Baker One"), "");
    game.play("Baker", "relay to:All text:One leads");
    lacks(&game.panel("Baker"), "need this relayed");
    game.until(14);
    assert_eq!(
        ["Baker", "Baker One", "Baker Two"].map(|unit| game.arrivals(unit)),
        [[12], [14], [14]]
    );
    assert_eq!(
        game.card("Baker Two"),
        "Relayed from Battalion: “Take the hill”\n“One leads”\nMovement: to Hill 407"
    );
}

#[test]
fn a_delivery_rings_with_its_map_and_a_button_that_publishes_it() {
    let mut game = at(1);
    game.play("Battalion", "write Tanks text:Follow the arrow");
    game.attach_file("Battalion", PICTURE).unwrap();
    game.until(2);
    let ring = game.effects.notices.iter().find(|notice| notice.rings).unwrap().clone();
    assert!(matches!(ring.picture, Some(Picture::Stored(_))));
    assert_eq!((ring.buttons.len(), ring.buttons[0].verb), (1, "publish"));

    game.play("Battalion", "write Tanks text:A later secret");
    game.until(4);
    let command = format!("publish {}", ring.buttons[0].answers[0].1);
    has(&game.refusal("Battalion", &command), "You have received no order");
    let told = game.play("Tanks", &command);
    has(
        &told,
        "received in turn 2.\nTo Tanks, from Battalion, written in turn 1:\n“Follow the arrow”",
    );
    assert_eq!(game.effects.notices[1].picture, ring.picture);
    has(&game.refusal("Tanks", &command), "public already");
}

#[test]
fn the_end_opens_every_order_in_order_of_time() {
    let mut game = Game::new(ARMIES, &[("code-words", "none")]);
    game.play("Enemy", "write Foe text:Hold");
    game.until(1);
    game.play("Enemy", "write Foe text:Slow");
    game.play("Battalion", "write Able, Baker, Charlie text:Advance");
    game.play("neutral", "lose Baker");
    game.play("neutral", "delay Able");
    game.until(3);
    game.play("Able", "write Able One text:Unsent");
    let finish = |state: &mut Orders, _: &Actor, cx: &mut Context| {
        state.finish(cx);
        Ok(())
    };
    game.change("umpire", finish).unwrap();
    let files = "Every order is now open.
Before the battle · Enemy wrote:
“Hold”
→ Foe: in hand at the start
Turn 1, 06:00 · Battalion wrote:
“Advance”
→ Able: arrived in turn 3, 06:04 (the umpire added 1 turn)
→ Baker: lost by the umpire
→ Charlie: still on its way
Turn 1, 06:00 · Enemy wrote:
“Slow”
→ Foe: arrived in turn 3, 06:04
Turn 3, 06:04 · Able wrote:
“Unsent”
→ Able One: not yet sent";
    assert_eq!(game.heard("nobody"), files);
}
