use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::super::tables::{Hits, decks, hits, weapons};
use super::assert_has;

#[test]
fn a_deck_is_read_however_it_is_written() {
    let usual = decks(include_str!("../../../../config/skirmish/decks.txt")).unwrap();
    for text in [
        "all: A1, A3, B1, B3, End",
        "Our decks, 1994\r\n\r\nALL;a1;a3;b1;b3;end\r\n",
        "phase,cards\n\"Fire\",\"1A 3A 1B 3B EOP\"\nOthers - A 1, A 3, B-1, B-3, end.",
        "Every phase: 1 man of A, 3 men of A, 1 man of B, 3 men of B, End Of Phase // usual",
    ] {
        assert_eq!(decks(text).as_ref(), Ok(&usual), "{text}");
    }
}

#[test]
fn a_bad_deck_is_refused_with_its_line_and_cause() {
    for (text, fault) in [
        ("", "Contact has no deck"),
        ("all: A1 B1\nFier: A1 B1", "Line 2: “Fier” is not a phase. Did you mean “Fire”?"),
        ("Fier: A1 B1\nall: A1 B1", "Line 1: “Fier” is not a phase"),
        ("all: A1 C3 B1", "“C” is not a card"),
        ("all: A0 B1", "from 1 to 99, not “0”"),
        ("all: A1 A3 End", "a card for each side"),
        ("Fire: A1 B1\nfire: A1 B1", "Line 2: “fire” has a deck already"),
        (&format!("all: {}", "A1 B1 ".repeat(16)), "at most 30 cards"),
    ] {
        assert_has(&decks(text).unwrap_err().0, fault);
    }
}

#[test]
fn a_weapon_is_read_however_it_is_written() {
    for text in [
        "rifle: 10 rounds, 50 inches",
        "\u{feff}Guns\r\n- rifle 10 50\r\n",
        "rifle,10,50\nTotal,10,50",
        "rifle，１０，５０",
        "rifle;10.0;50\"",
        "| Weapon | Range | Rounds |\n|---|---|---|\n| rifle | 50 | 10 |",
        "Range,Rounds,Weapon,Notes\n50,10,rifle,Model 1873",
        "rifle: 50in, 10 shots",
        "rifle: range 50, holds 10",
        "rifle holds 10 and reaches 50 inches",
    ] {
        let read = weapons(text).unwrap();
        let read: Vec<_> = read.iter().map(|gun| (&*gun.name, gun.holds, gun.range)).collect();
        assert_eq!(read, [("rifle", 10, 50)], "{text}");
    }
}

#[test]
fn a_weapons_name_may_end_in_a_word_that_could_be_a_heading() {
    let read = weapons("long range: 1 round, 80 inches\nsingle shot 1 80").unwrap();
    let read: Vec<_> = read.iter().map(|gun| (&*gun.name, gun.holds, gun.range)).collect();
    assert_eq!(read, [("long range", 1, 80), ("single shot", 1, 80)]);
}

#[test]
fn a_bad_weapon_is_refused_with_its_line_and_cause() {
    for (text, fault) in [
        ("// none", "no weapon"),
        ("rifle 10 50\nshotgun", "Line 2: Write a name"),
        ("rifle 10", "its rounds and its range"),
        ("Colt 45: 6, 20", "no digits"),
        ("rifle: 10 rounds, 50 cm", "“cm” is out of place"),
        ("rifle: 10 rounds, 50 rounds", "range once"),
        ("rifle: 10, 7½", "not “7.5”"),
        ("rifle: -10, 50", "not “-10”"),
        ("rifle: 10, 50.5", "not “50.5”"),
        ("rifle: 10, 99999999999", "from 1 to 999"),
        ("rifle 10 50\nRifles 8 40", "Line 2: “Rifles” is listed twice"),
    ] {
        assert_has(&weapons(text).unwrap_err().0, fault);
    }
}

#[test]
fn numbers_to_hit_are_read_however_they_are_written() {
    for text in [
        "open: 7\ncover: 8\ncontact: 6",
        "To hit on a d10\nContact 6+\nIn cover = 8 or more\nIn the open: 7-10",
        "target,roll\rno cover,7\rcover,8\rcontact,6",
    ] {
        assert_eq!(hits(text), Ok(Hits { open: 7, cover: 8, contact: 6 }), "{text}");
    }
}

#[test]
fn a_bad_number_to_hit_is_refused_with_its_line_and_cause() {
    for (text, fault) in [
        ("open 7\ncover 8", "“contact” has no number"),
        ("open 7\ncovr 8", "Line 2: write open, cover or contact"),
        ("open 7-9", "then one number"),
        ("open 11", "from 1 to 10, not “11”"),
        ("open 7\nopen 6", "given twice"),
    ] {
        assert_has(&hits(text).unwrap_err().0, fault);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_or_refused_in_a_short_message(
        text in "(all|Fire|A|B|End|open|cover|rifle|range|rounds|[0-9]{1,3}|[-−.,: \n]|\\PC){0,30}"
    ) {
        for fault in [decks(&text).err(), weapons(&text).err(), hits(&text).err()].iter().flatten() {
            prop_assert!(fault.0.chars().count() < 200);
        }
    }
}
