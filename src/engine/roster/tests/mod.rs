mod files;
mod habits;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const TRAITS: &[Trait] = &[
    Trait::new("initiative", Kind::Number { min: 1, max: 20 }).or(&["init"]),
    Trait::new("rating", Kind::Number { min: 1, max: 9 }).or(&["card rating"]),
    Trait::new("ability", Kind::Number { min: -5, max: 5 }),
    Trait::flag("chief").or(&["C-in-C"]),
    Trait::new("light", Kind::Flag { opposite: Some("formed") }),
    Trait::new("quality", Kind::Word(&[&["exceptional", "very good"], &["poor"]])),
    Trait::new("player", Kind::Text),
];
const ARMED: &[Trait] = &[Trait::new("weapons", Kind::List), Trait::flag("mounted")];

const ARMIES: &str = "French
- Ney, initiative 14, chief
-- 1ère Ligne
-- Voltigeurs, light
British
- Picton, initiative 12
-- King's Own";

#[track_caller]
fn reading(text: &str, traits: &[Trait]) -> String {
    match read(text, traits) {
        Ok(roster) => roster.outline(traits),
        Err(refusal) => panic!("{refusal}\n{text}"),
    }
}

#[track_caller]
fn assert_refused(text: &str, words: &[&str]) {
    let Refusal(reason) = read(text, TRAITS).expect_err(text);
    for word in words {
        assert!(reason.contains(word), "{word:?} is not in {reason:?}");
    }
}

/// The armies, with each level's dashes replaced.
fn with_margins([side, first, second]: [&str; 3]) -> String {
    let line = |line: &str| match line.split_once("- ") {
        Some(("", label)) => format!("{first}{label}\n"),
        Some((_, label)) => format!("{second}{label}\n"),
        None => format!("{side}{line}\n"),
    };
    ARMIES.lines().map(line).collect()
}

#[test]
fn an_outline_gives_sides_parents_lines_and_traits() {
    let roster = read(&format!("Waterloo\n\n{ARMIES}"), TRAITS).unwrap();
    assert_eq!(roster.sides, ["French", "British"]);
    let places: Vec<_> = roster.entries.iter().map(|e| (e.side.0, e.parent, e.line)).collect();
    assert_eq!(
        places,
        [(0, None, 4), (0, Some(0), 5), (0, Some(0), 6), (1, None, 8), (1, Some(3), 9)]
    );
    assert_eq!(roster.entries[0].number("initiative"), Some(14));
    assert!(roster.entries[0].flag("chief") && !roster.entries[1].flag("light"));
}

#[test]
fn every_habit_of_indenting_reads_alike() {
    for margins in [
        ["", " ", "  "],
        ["", "\t", "\t\t"],
        ["  ", "    ", "      "],
        ["", "\u{a0}\u{a0}", "\u{a0}\u{a0}\u{a0}\u{a0}"],
        ["", "-", "--"],
        ["", "- ", "— "],
        ["", " - ", "- - "],
        ["", "– ", "–– "],
        ["- ", "  - ", "    - "],
        ["", "* ", "** "],
        ["", "•\t", "o\t"],
        ["## ", "* ", "  * "],
        ["# ", "", "- "],
        ["# ", "## ", "- "],
        ["", "└── ", "    ├── "],
        ["", ",", ",,"],
    ] {
        assert_eq!(reading(&with_margins(margins), TRAITS), ARMIES, "{margins:?}");
    }
}

#[test]
fn titles_comments_and_typography_change_nothing() {
    for text in [
        format!("\u{feff}Waterloo, 1815\r\n=====\r\n{}", ARMIES.replace('\n', " \r\n\r\n")),
        format!("# Waterloo\n# by Ann\n{ARMIES}\n// more to come"),
        format!("# Waterloo\n{}", with_margins(["## ", "- ", "  - "])),
        format!("```\n{ARMIES}\n```"),
        with_margins(["", "", "- "]).replace("French", "**French**").replace("British", "British:"),
        ARMIES.replace('\'', "’").replace('è', "e\u{300}").replace('\n', "\r"),
        ARMIES.replace("French", "**French:**").replace("Ney", "**Ney**"),
    ] {
        assert_eq!(reading(&text, TRAITS), ARMIES, "{text}");
    }
    assert_eq!(reading("Law:\nWyatt\nGang:\nIke", TRAITS), "Law\n- Wyatt\nGang\n- Ike");
}

#[test]
fn traits_read_however_they_are_written() {
    for (typed, meant) in [
        ("Ney (Initiative: 14; CHIEF)", "Ney, initiative 14, chief"),
        ("Ney: init=14 card rating 3 c-in-c.", "Ney, initiative 14, rating 3, chief"),
        ("Ney — 14 initiative and chief", "Ney, initiative 14, chief"),
        ("Ney initiative 14", "Ney, initiative 14"),
        ("Ney [init14] [chief: no]", "Ney, initiative 14, not chief"),
        ("Guard, not light", "Guard, formed"),
        ("Bruce +3", "Bruce, +3"),
        ("Ｎｅｙ，ｉｎｉｔ　１４", "Ney, initiative 14"),
        ("Edward (−1)", "Edward, -1"),
        ("Edward, ability -1", "Edward, -1"),
        ("Ney - very good", "Ney, exceptional"),
        ("Ney, poor quality, player Ann Lee", "Ney, poor, player Ann Lee"),
        ("42nd (Black Watch), light", "42nd (Black Watch), light"),
        ("1st (Light) Dragoons", "1st (Light) Dragoons"),
        ("95th Light", "95th Light"),
        ("2. Light // no trait", "2. Light"),
        ("III Corps: Davout, chief", "III Corps: Davout, chief"),
        ("“Foy, the younger”, chief", "\"Foy, the younger\", chief"),
    ] {
        assert_eq!(reading(&format!("A\n- {typed}"), TRAITS), format!("A\n- {meant}"));
    }
}

#[test]
fn a_list_counts_its_items() {
    for text in [
        "Law\n- Doc, 2 Revolvers, rifle, mounted",
        "Law\n- Doc (two revolvers and a rifle) - mounted",
        "Law\n- Doc: revolver x2, mounted 1 rifle",
        "Law\n- Doc, mounted, weapons: 2x revolver + rifle",
        "side,name,weapons,mounted\nLaw,Doc,\"revolver, revolver, rifle\",x",
        "side,name,revolvers,rifles,knives,mounted\nLaw,Doc,2,1,0,TRUE",
    ] {
        assert_eq!(reading(text, ARMED), "Law\n- Doc, 2 revolvers, rifle, mounted", "{text}");
    }
    assert!(read("Law\n- Doc, 4000000000 rifles", ARMED).is_err());
}

const BY_PARENT: &str = "side,name,parent,initiative,chief,light
French,Ney,,14,yes,
French,1ère Ligne,Ney,,,
French,Voltigeurs,Ney,,,yes
British,Picton,,12,,
British,King's Own,Picton,,,";

#[test]
fn every_layout_of_a_table_reads_alike() {
    for text in [
        BY_PARENT,
        &BY_PARENT.replace(',', ";").replace("14", "14,0"),
        &BY_PARENT.replace("14", "1.4E+01"),
        &BY_PARENT.replace(',', "\t").replace("parent", "Reports to"),
        &BY_PARENT.replace(',', " | ").replacen('\n', "\n---|---\n", 1),
        &format!("Waterloo,,\n,,\n{}\n,,,\nTotal,,,26", BY_PARENT.replace("parent", "Leader")),
        "Unit,Commander,Army,Traits,Notes\n1ère Ligne,ney,,,\nNey,,French,\"init 14, chief\",\n\
         Picton,,British,init 12\nVoltigeurs,Ney,,light\nKing's Own,Picton",
        "id,name,parent,traits\n1,French\n2,Ney,1,init 14 chief\n3,1ère Ligne,2\n4,Voltigeurs,2,light\n\
         5,British\n6,Picton,5,init 12\n7,King's Own,6",
        "side,leader,initiative,chief,unit,light\nFrench,Ney,14,x,1ère Ligne,\n\
         French,Ney,14,x,Voltigeurs,x\nBritish,Picton,12,,King's Own,",
        "Side,Level 1,Level 2,Init,Type\nFrench\n,Ney,,14,chief\n,,1ère Ligne,,unit\n,,Voltigeurs,,light\n\
         British,Picton,,12\n,,King's Own",
        "side,level,name,traits\nFrench,1,Ney,init 14 chief\n,2,1ère Ligne\n,2,Voltigeurs,light\n\
         British,1,Picton,init 12\n,2,King's Own",
    ] {
        assert_eq!(reading(text, TRAITS), ARMIES, "{text}");
    }
}

#[test]
fn a_blank_among_repeated_levels_skips_the_level() {
    let text = "side,corps,division,brigade\nA,I,Foy,B1\nA,I,Foy,B2\nA,I,,Guns";
    assert_eq!(reading(text, TRAITS), "A\n- I\n-- Foy\n--- B1\n--- B2\n-- Guns");
}

#[test]
fn level_columns_go_by_seniority_in_any_order() {
    for heading in ["brigade,division,corps", "level 3,level 2,level 1"] {
        let text = format!("{heading},side\nTissot,Foy,Reille,A");
        assert_eq!(reading(&text, TRAITS), "A\n- Reille\n-- Foy\n--- Tissot");
    }
}

#[test]
fn a_faulty_outline_is_refused_with_its_line_and_cause() {
    assert_refused("", &["empty"]);
    assert_refused("A\n- Ney. Chief", &["“Ney, Chief”"]);
    assert_refused("A\n- Bruce + 3", &["Line 2", "“3”"]);
    assert_refused("A\nNey\nFoy\nGuard\nB\n- Hill", &["Line 4", "no side over it"]);
    assert_refused("A\n\n- Ney, cheif", &["Line 3", "“cheif”", "mean “chief”"]);
    assert_refused("A\n- Ney (cheif)", &["Line 2", "mean “chief”"]);
    assert_refused("A\n- Ney, initiative 99", &["Line 2", "1 to 20", "“99”"]);
    assert_refused("A\n- Ney, initiative 1.5", &["whole number"]);
    assert_refused("A\n- Ney, quality por", &["mean “poor”"]);
    assert_refused("A\n- Guard, light, formed", &["twice"]);
    assert_refused("A\n- Voltigeurs light", &["“Voltigeurs, light”"]);
    assert_refused("A\n- D'Érlon\n- derlon", &["Line 3", "line 2"]);
    assert_refused("Ney, chief\n- Guard", &["Line 1", "where a side belongs"]);
    assert_refused("A\n- Ney\nGuard", &["Line 3", "nobody is under it"]);
    assert_refused("A\nNey\nGuard", &["nothing stands under"]);
    assert_refused("A\n    Ney\n  Foy", &["Line 3", "line up"]);
    assert_refused("A\n  Ney\n   Foy", &["Line 3", "line up"]);
    assert_refused("A\n- Ney\n– Guard", &["Line 3", "autocorrect"]);
    assert_refused("A\n- N\u{1b}ey", &["Line 2", "control character"]);
}

#[test]
fn a_faulty_table_is_refused_with_its_line_and_cause() {
    let edited = |from, to| BY_PARENT.replacen(from, to, 1);
    assert_refused(&edited("initiative", "initative"), &["Line 1", "mean “initiative”"]);
    assert_refused(
        &edited("\nBritish,King's Own,Picton", "\n\n\nBritish,X,Pictn"),
        &["Line 8", "mean “Picton”"],
    );
    assert_refused(&edited("Own,Picton", "Own,Ney"), &["Line 6", "another side"]);
    assert_refused(&edited("Ney,,", "Ney,Voltigeurs,"), &["circle"]);
    assert_refused(&edited("yes", "maybe"), &["Line 2", "yes or no"]);
    assert_refused(&edited(",,,yes", ",,,,yes"), &["Line 4", "no heading"]);
    assert_refused(&edited("Voltigeurs", "\"Voltigeurs"), &["Line 4", "never closes"]);
    assert_refused(&edited("Voltigeurs", ""), &["Line 4", "no name"]);
    assert_refused("name,side\nNey,A\nFoy,A\nFrom Siborne", &["Line 4", "no side"]);
    assert_refused("id,side,name,parent\n1,A,Ney\n1,A,Foy\n2,A,X,1", &["Line 4", "two rows"]);
    assert_refused(&edited("14", "NaN"), &["Line 2", "whole number"]);
    assert_refused("name,initiative\nNey,14", &["“side”"]);
    assert_refused(
        "side,leader,rating,unit\nA,Ney,3,X\nA,Ney,4,Y",
        &["Line 3", "different rating"],
    );
}

#[test]
fn the_examples_in_the_manual_all_read_alike() {
    let manual = include_str!("../../../../docs/rosters.md");
    let examples = manual.split("```").skip(1).step_by(2);
    let read = |example: &str| Some(reading(example.split_once('\n')?.1, TRAITS));
    let readings: Vec<String> = examples.filter_map(read).collect();
    assert_eq!(readings, [ARMIES; 3]);
}

#[test]
fn each_limit_is_reached_and_not_passed() {
    let wide = |n| (0..n).fold("A".to_owned(), |text, n| format!("{text}\n- u{n}"));
    let deep =
        |n| (1..=n).fold("A".to_owned(), |text, n| format!("{text}\n{} u{n}", "-".repeat(n)));
    let long = |n| format!("A\n- {}", "é".repeat(n));
    for text in [wide(1000), deep(10), long(60)] {
        assert_eq!(reading(&text, TRAITS), text);
    }
    assert_refused(&wide(1001), &["Line 1002", "1000 entries"]);
    assert_refused(&deep(11), &["Line 12", "10 levels"]);
    assert_refused(&long(61), &["Line 2", "60"]);
    let noted = |heading| format!("side,name,{heading}\nA,Ney,{}", "a ".repeat(MAX_LINE));
    assert_refused(&noted("traits"), &["Line 2", "2000 characters"]);
    assert_eq!(read(&noted("notes"), TRAITS).unwrap().entries[0].note.chars().count(), MAX_NOTE);
    assert!(decode(&[b'a'; MAX_BYTES]).is_ok());
    assert!(decode(&[b'a'; MAX_BYTES + 1]).unwrap_err().0.contains("256 kB"));
}

#[test]
fn a_file_that_is_not_text_is_named_for_what_it_is() {
    for (bytes, what) in [
        (&b"PK\x03\x04\x14\0"[..], "spreadsheet"),
        (b"\x89PNG\r\n", "picture"),
        (b"\x7fELF\x02\x01\x01", "not text"),
    ] {
        assert!(decode(bytes).unwrap_err().0.contains(what));
    }
}

/// Words and marks that mean something to the reader, in any order.
fn jumble() -> impl Strategy<Value = String> {
    let pieces = "Ney~é~o~x~ ~ ~light~chief~init~player ~side~name~1~+2~-~—~*~_~#~//~\"~,~;~:~(~)~|~.~🐎~[~2 x ~500~ men~reserve~note ";
    let piece = prop::sample::select(pieces.split('~').collect::<Vec<_>>());
    prop::collection::vec(piece, 1..6).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1815),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_is_read_reads_back_the_same_from_its_outline(
        side in jumble(),
        name in jumble(),
        rest in jumble(),
    ) {
        let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
        for text in [
            format!("{side}\n- {name}, {rest}"),
            format!("{}\n- {}, chief, player {}", quoted(&side), quoted(&name), quoted(&rest)),
            format!("side,name,traits\n{side},{name},{rest}"),
            format!("side,name,notes\n{side},{name},{}", quoted(&rest)),
        ] {
            for traits in [TRAITS, ARMED] {
                if let Ok(mut roster) = read(&text, traits) {
                    roster.entries.iter_mut().zip(2..).for_each(|(entry, line)| entry.line = line);
                    let outline = roster.outline(traits);
                    prop_assert_eq!(read(&outline, traits), Ok(roster), "{}", outline);
                }
            }
        }
    }
}
