//! Rosters as clubs type them.

use super::*;

#[track_caller]
fn assert_lines(traits: &[Trait], cases: &[(&str, &str)]) {
    for (typed, meant) in cases {
        assert_eq!(reading(&format!("A\n- {typed}"), traits), format!("A\n- {meant}"), "{typed}");
    }
}

#[test]
fn a_strength_is_read_however_it_is_written() {
    for typed in [
        " (2080)",
        " [2,080]",
        " (2.080)",
        " (2 080 men)",
        ", 2,080 men",
        " 2,080 men",
        " - 2080",
        ": strength 2080",
        ", 2080 strong",
    ] {
        assert_lines(TRAITS, &[(&format!("1st Foot{typed}"), "1st Foot, strength 2080")]);
    }
    assert_lines(ARMED, &[("Posse, 6 men, 2 rifles", "Posse, 2 rifles, strength 6")]);
}

#[test]
fn reserves_are_read_in_every_system() {
    for traits in [TRAITS, ARMED, &[]] {
        assert_lines(
            traits,
            &[
                ("Guard, reserve", "Guard, reserve"),
                ("Guard (in reserve)", "Guard, reserve"),
                ("Bülow arrives on turn 5", "Bülow, arrives turn 5"),
                ("Bülow, arriving turn 5", "Bülow, arrives turn 5"),
                ("Bülow - Arrives: 5", "Bülow, arrives turn 5"),
                ("Artillery Reserve", "Artillery Reserve"),
            ],
        );
    }
    assert_refused("A\n- Bülow, arrives turn 0", &["from 1 to 999"]);
    assert_refused("A\n- Bülow, arrives 16:30", &["“16:30”"]);
}

#[test]
fn other_words_stay_in_the_name_or_become_a_note() {
    for name in [
        "9e de ligne (Chef de bataillon Orme)",
        "2nd Foot (Light Company)",
        "Guns (Right)",
        "Artillery (Reserve)",
        "Touraine (2 bns)",
        "4 x 4 Truck",
        "Merry Men 2",
    ] {
        assert_lines(TRAITS, &[(name, name)]);
    }
    assert_lines(
        TRAITS,
        &[
            ("9th [1st, 2nd and 3rd bns]", "\"9th [1st, 2nd and 3rd bns]\""),
            (
                "Guard, veteran, light, St. Cyr's own",
                "Guard, light, note \"veteran, St. Cyr's own\"",
            ),
            ("Guard (2 bns, 900 men)", "Guard, strength 900, note \"2 bns\""),
            ("Soult, chief of staff", "Soult, note \"chief of staff\""),
            ("Ney - chief - wounded", "Ney, chief, note \"wounded\""),
            ("Ney, brave initiative - 14", "Ney, initiative 14, note \"brave\""),
            ("III Corps: Davout +3", "III Corps: Davout, +3"),
            ("Chief: init 14", "Chief, initiative 14"),
            ("Ney (14/3)", "Ney, note \"14/3\""),
            (
                "Guard (raised in 1804 from the veterans of Egypt and Italy, and never beaten)",
                "Guard, note \"raised in 1804 from the veterans of Egypt and Italy, and never beaten\"",
            ),
        ],
    );
}

#[test]
fn a_count_makes_numbered_units_with_all_that_is_under_them() {
    assert_lines(
        TRAITS,
        &[
            ("2 x Saxon battalions, light", "Saxon battalion 1, light\n- Saxon battalion 2, light"),
            ("Hussars x2\n- 2× Hussars", "Hussars 1\n- Hussars 2\n- Hussars 3\n- Hussars 4"),
            ("2x Companies\n-- 1 x HQ", "Company 1\n-- HQ\n- Company 2\n-- HQ"),
        ],
    );
    assert_refused("A\n- 999999 x B\n-- 999999 x C", &["1000 entries"]);
}

#[test]
fn a_commander_may_stand_flush_under_the_side() {
    let meant = "French\n- Ney\n-- Foy\n- Soult\n-- Guns\nBritish\n- Hill\n-- Pack";
    let typed = "Waterloo\n\nFrench\nNey\n  Foy\nSoult\n  Guns\n\nBritish\nHill\n  Pack";
    assert_eq!(reading(typed, TRAITS), meant);
    assert_eq!(
        reading("French\nC-in-C: Ney (init 9)\n- Foy", TRAITS),
        "French\n- Ney, initiative 9, chief\n-- Foy"
    );
    assert_eq!(
        reading("French\nC-in-C: Ney\n- Foy", &[]),
        "French\n- Ney, note \"C-in-C\"\n-- Foy"
    );
    let titled = read_text("Waterloo\nFrench\n- Ney", TRAITS).unwrap();
    assert_eq!(titled.remarks, ["Line 1, “Waterloo”, is skipped as a title."]);
}

#[test]
fn names_differ_only_under_one_superior_in_every_layout() {
    let meant = "Red\n- A\n-- HQ\n--- Signals\n- B\n-- HQ\n--- Signals\nBlue\n- A\n-- HQ";
    for text in [
        meant,
        "side,company,platoon,section\nRed,A,HQ,Signals\nRed,B,HQ,Signals\nBlue,A,HQ",
        "side,name,parent\nRed,A\nRed,HQ,A\nRed,Signals,HQ\nRed,B\nRed,HQ,B\nRed,Signals,HQ\nBlue,HQ,A\nBlue,A",
    ] {
        assert_eq!(reading(text, TRAITS), meant, "{text}");
    }
    let unclear = "side,name,parent\nRed,Signals,HQ\nRed,A\nRed,HQ,A\nRed,B\nRed,HQ,B";
    assert_refused(unclear, &["Line 2", "two rows"]);
}

#[test]
fn columns_give_strengths_arrivals_and_notes() {
    let text = "Side;Name;Men;Morale;Arrives;Reserve;Notes\nA;Guard;2.080;high;turn 5;;Old\nA;Guns;weak;;;x";
    let meant = "A\n- Guard, strength 2080, arrives turn 5, note \"Morale: high, Old\"\n- Guns, reserve, note \"Men: weak\"";
    assert_eq!(reading(text, TRAITS), meant);
}

#[test]
fn a_strength_column_may_say_what_it_counts() {
    let text = "side,name,strength\nA,Foot,24 figures\nA,Horse,300 Men\nA,Battery,6 guns";
    let meant =
        "A\n- Foot, strength 24\n- Horse, strength 300\n- Battery, note \"strength: 6 guns\"";
    assert_eq!(reading(text, TRAITS), meant);
}

#[test]
fn a_cell_may_list_several_units() {
    let text =
        "Side\tDivision\tBrigade\nA\tAlder\tBirch (1,200), Cedar, light, Damson\nA\tElm\tFir, Gum";
    let meant =
        "A\n- Alder\n-- Birch, strength 1200\n-- Cedar, light\n-- Damson\n- Elm\n-- Fir\n-- Gum";
    assert_eq!(reading(text, TRAITS), meant);
    let one =
        read_text("Side\tLeader\tUnit\nA\tKempt\t1st Battalion, 95th Rifles", TRAITS).unwrap();
    assert_eq!(one.roster.entries[1].name, "1st Battalion, 95th Rifles");
    assert!(one.remarks[0].contains("read as one name"));
}

#[test]
fn a_list_builders_export_is_named() {
    for text in [
        "++ Army Roster (Blue) [200pts] ++\n\n+ HQ +\n\nCaptain [100pts]",
        "Blue (500 Points)\n\nCaptain (80 Points)\n  • 1x Sword\n\nExported with App Version: v1",
        "CHARACTERS\nCaptain (80 Points)\n  • 1x Sword\nTROOPS\nSquad (80 Points)\n  • 1x Sergeant",
    ] {
        assert_refused(text, &["list builder"]);
    }
}

#[test]
fn all_faults_are_reported_together_in_order() {
    let text = "A\n- Ney, cheif, init 99\n- Foy\n- Foy\nB\nC\n- Hill, reserv";
    let Refusal(faults) = read(text, TRAITS).unwrap_err();
    let lines = Vec::from_iter(faults.lines().map(|fault| &fault[..6]));
    assert_eq!(lines, ["Line 2", "Line 2", "Line 4", "Line 5", "Line 7"]);
    let many = (0..50).fold("A".to_owned(), |text, n| format!("{text}\n- u{n}, cheif"));
    assert_refused(&many, &["Line 9", "42 more"]);
}

#[test]
fn advice_works_when_it_is_followed() {
    for (text, wrong, advised) in [
        ("A\n- Ney (cheif)", "cheif", &["chief", "note cheif"][..]),
        ("A\n- Ney, initative 14", "initative", &["initiative"]),
        ("A\n- Ney, initative 14", "initative 14", &["note initative 14"]),
        ("A\n- Ney, 14", "14", &["initiative 14", "14 men"]),
        ("A\n- Voltigeurs light", "Voltigeurs light", &["Voltigeurs, light"]),
        ("A\n- Foy\n- Foy", "Foy\n- Foy", &["2 x Foy"]),
        ("A\n- Ney\n– Guard", "–", &["-", "- -"]),
        ("side,name,ratng\nA,Ney,3", "ratng", &["rating", "notes"]),
        ("Corps,Division,Brigade\nI,Foy,Jamin", "Corps", &["side"]),
    ] {
        for advice in advised {
            assert_refused(text, &[&format!("“{advice}”")]);
            reading(&text.replace(wrong, advice), TRAITS);
        }
    }
}

#[test]
fn a_fragment_needs_no_side() {
    for text in [
        "Bülow, init 12\n- 2 x Landwehr\nGuns",
        "-- Bülow, init 12\n--- Landwehr x2\n-- Guns",
        "name,parent,init\nBülow,,12\n2 x Landwehr,Bülow\nGuns",
    ] {
        let entries = read_fragment(text, TRAITS).unwrap();
        let tree = Vec::from_iter(entries.iter().map(|entry| (&*entry.name, entry.parent)));
        assert_eq!(
            tree,
            [("Bülow", None), ("Landwehr 1", Some(0)), ("Landwehr 2", Some(0)), ("Guns", None)]
        );
        assert_eq!(entries[0].number("initiative"), Some(12));
    }
    assert!(read_fragment("// nobody", TRAITS).unwrap_err().0.contains("at least one"));
}

#[test]
fn the_muster_marks_guesses_and_reads_back() {
    let roster = read("A\n- Ney, brave\n-- Foy", TRAITS).unwrap();
    let muster = roster.muster(TRAITS, &[(1, "brigade")].into());
    let muster = Vec::from_iter(muster.into_iter().map(|(_, line)| line));
    assert_eq!(muster, ["A", "- Ney, note \"brave\"", "-- Foy // guessed: brigade"]);
    assert_eq!(read(&muster.join("\n"), TRAITS), Ok(roster));
}

#[test]
fn an_entry_with_none_of_the_later_fields_is_stored_without_them() {
    let stored = r#"{"sides":["A"],"entries":[{"name":"Ney","side":0,"line":2}]}"#;
    assert_eq!(serde_json::to_string(&read("A\n- Ney", TRAITS).unwrap()).unwrap(), stored);
}

#[test]
fn a_column_of_commanders_beside_their_formations_is_a_note() {
    let beside = "Side,Division,Brigade,Commander\nUnion,1st,Iron,Meredith";
    assert_eq!(reading(beside, TRAITS), "Union\n- 1st\n-- Iron, note \"Commander: Meredith\"");
    let between = "Side,Wing,Leader,Unit\nUnion,Left,Meredith,Iron";
    assert_eq!(reading(between, TRAITS), "Union\n- Left\n-- Meredith\n--- Iron");
    let named_as_a_trait = "Side,Name,Very good\nUnion,Iron,At Antietam";
    assert_eq!(reading(named_as_a_trait, TRAITS), "Union\n- Iron, note \"Very good: At Antietam\"");
}

#[test]
fn numbering_gives_the_depth_where_nothing_else_does() {
    let text = "A\n1. Ney\n1.1 Foy\n1.1.1 Guns\n2. Soult";
    assert_eq!(reading(text, TRAITS), "A\n- 1. Ney\n-- 1.1 Foy\n--- 1.1.1 Guns\n- 2. Soult");
}

#[test]
fn copies_and_figures_may_stand_in_brackets() {
    assert_lines(
        TRAITS,
        &[
            ("Principes (x2)", "Principes 1\n- Principes 2"),
            ("Spears (24 figs)", "Spears, strength 24"),
        ],
    );
}

#[test]
fn an_hour_is_never_taken_for_a_turn() {
    const HOURLY: &[Trait] = &[Trait::arrival("arrives hour", 4)];
    assert_lines(HOURLY, &[("Bülow, arrives hour 3", "Bülow, arrives turn 9")]);
    assert_lines(TRAITS, &[("Bülow, arrives hour 3", "Bülow, note \"arrives hour 3\"")]);
    let table = "side,name,arrives\nA,Bülow,hour 3\nA,Pirch,turn 3\nA,Zieten,4";
    let meant = "A\n- Bülow, arrives turn 9\n- Pirch, arrives turn 3\n- Zieten, arrives turn 4";
    assert_eq!(reading(table, HOURLY), meant);
    assert_refused(table, &["Line 2", "hour 3"]);
}
