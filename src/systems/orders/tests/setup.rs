use super::*;
use crate::systems::orders::army::{Mobility, Size};
use crate::systems::orders::tables::{self, Clock, Delays};

fn fault(armies: &str) -> String {
    Game::dealt(armies, &[], "").err().expect("a fault").0
}

#[test]
fn the_sample_is_two_battalions_with_code_words() {
    let game = Game::sample(&[]);
    assert_eq!(game.awaited().len(), 8);
    assert_eq!(game.moves_with("1st Platoon"), Some("A Company"));
    assert_eq!(["4th Platoon", "Carrier Platoon"].map(|unit| game.moves_with(unit)), [None, None]);
    has(&game.panel("German"), "Hammer");
}

#[test]
fn the_manuals_roster_is_the_sample() {
    let manual = include_str!("../../../../docs/orders.md");
    has(manual, &format!("```roster\n{}```", Orders::ABOUT.sample.built_in));
}

#[test]
fn what_a_roster_leaves_unsaid_is_worked_out() {
    let armies = "Blue\n- Ney\n-- 1st Division\n-- Horse, mounted, together\n--- Hussar Squadron\n\
        -- Guns\n--- Left, vehicle, detached, seat\n--- Right, vehicle\nRed\n- Enemy";
    let game = Game::new(armies, &[]);
    let listing = |name| &game.state.army[game.unit(name)];
    assert!(listing("Ney").size > listing("1st Division").size);
    assert!(listing("Guns").size == Size::COMPANY && listing("Guns").mobility == Mobility::Vehicle);
    assert!(listing("Hussar Squadron").mobility == Mobility::Mounted);
    let carriers = ["Hussar Squadron", "Left", "Right"].map(|unit| game.moves_with(unit));
    assert_eq!(carriers, [Some("Horse"), None, Some("Guns")]);
    let seats = ["Ney", "1st Division", "Horse", "Hussar Squadron", "Guns", "Left", "Enemy"];
    assert_eq!(game.awaited(), seats);
}

#[test]
fn a_roster_that_cannot_be_played_says_why() {
    has(&fault("Blue\n- HQ\n-- Able"), "two sides");
    has(&fault("Blue\n- HQ\nRed\n- Enemy"), "Nobody has a unit to write to");
    let scouts = |traits| fault(&ARMIES.replace("mounted, high", traits));
    has(
        &scouts("attached to Abel"),
        "(Scouts): its side has no “Abel” to be attached to. Did you mean “Able”?",
    );
    has(&scouts("attached to Foe"), "its side has no “Foe”");
    has(&scouts("attached to Able One"), "only to a larger unit");
    has(&scouts("detached, attached to Able"), "both attached and detached");
}

#[test]
fn the_delays_and_the_clock_are_tables() {
    let delays = "\u{feff}High = 4\r\nmedium: 6\r\nlow: 9\r\nCommander lost: 2\r\nled-in-person: 3";
    let mut game = Game::new(ARMIES, &[("delays", delays), ("clock", "start: 2330\nminutes: 15")]);
    game.until(1);
    game.play("Able", "record Commander lost units:Able");
    game.play("Baker", "record Led in person officer:Battalion units:Baker");
    game.play("Battalion", "write Able, Baker, Charlie text:March");
    game.until(10);
    assert_eq!(["Able", "Baker", "Charlie"].map(|unit| game.arrivals(unit)), [[7], [4], [10]]);
    has(&game.panel("nobody"), "Turn 10 · day 2, 01:45");
}

#[test]
fn a_table_that_cannot_be_read_says_why() {
    let clock = |table| Clock::read(table).err().expect("a fault").0;
    has(&clock("start: 25:00\nminutes: 2"), "Line 1: start is a time on the 24-hour clock");
    has(&clock("start: 6:00\nminutes: 0"), "Line 2: minutes is a whole number from 1");
    has(&clock("start: 6:00"), "needs a line that starts “minutes:”");
    has(&clock("minutes: 2\nminutes: 3"), "given twice");
    has(&clock("minutes 2"), "needs a colon");
    has(&Delays::read("hihg: 1").err().unwrap().0, "“hihg” is not a row. They are high, medium");
    has(
        &tables::code_words("A: a\nB: b\nC: c\nD: d\nE: e").unwrap_err().0,
        "Line 5: A side has at most four",
    );
    has(&tables::rally_roll("2d6").unwrap_err().0, "2d6 total 7+");
}
