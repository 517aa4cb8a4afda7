use super::Ambiguity::{Commas, Headings, Numbers};
use super::*;
use crate::deck::Card;

fn cards(list: &str, mut settle: impl FnMut(Ambiguity) -> bool) -> Result<Cards, String> {
    let list = List::read(list, |kind, _: &str| Ok::<_, Refusal>(settle(kind)));
    list.and_then(|list| list.deck(&|file| file.built_in.to_owned())).map_err(|refusal| refusal.0)
}

fn read(list: &str) -> Result<Cards, String> {
    cards(list, |kind| panic!("{list:?} asks about {kind:?}"))
}

/// `2 Feint|1 Tea*`, where the star reshuffles.
fn spelt(cards: Cards) -> String {
    let spell = |(name, copies): (&String, usize)| {
        format!("{copies} {name}{}", if cards.reshuffling.contains(name) { "*" } else { "" })
    };
    tally(&cards.names).into_iter().map(spell).collect::<Vec<_>>().join("|")
}

#[track_caller]
fn assert_reads(cases: &[(&str, &str)]) {
    let read = cases.iter().map(|&(list, wanted)| (list, read(list).map(spelt), wanted));
    let wrong: Vec<_> = read.filter(|(_, read, wanted)| read.as_deref() != Ok(wanted)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn stock_decks_are_whole_packs() {
    let pack: Vec<String> = Card::pack().map(|card| card.to_string()).collect();
    assert_eq!(read("52").unwrap().names, pack[..52]);
    assert_eq!(read("54R").unwrap().reshuffling, ["Joker".to_owned()].into());
    assert_eq!(read("52, 53, 54").unwrap().names, ["52", "53", "54"]);
    for list in ["54", "52, 2x Joker", "A standard 52-card deck + 2 jokers", "54 cards"] {
        assert_eq!(read(list).unwrap().names, pack, "{list}");
    }
    for (list, size) in [
        ("3x 54", 162),
        ("2x54", 108),
        ("pack 52, Tea Break", 53),
        ("2x 54, Lull", 109),
        ("Lull\n54 x2", 109),
        ("two packs of 52, Lull", 105),
        ("a deck of playing cards, Lull", 53),
        ("2 decks, Lull", 105),
        ("pack 52 without jokers, standard deck with jokers", 106),
        ("Standard, Wolf Pack, Deck", 3),
    ] {
        assert_eq!(read(list).unwrap().names.len(), size, "{list}");
    }
}

#[test]
fn a_quoted_cell_may_have_several_lines() {
    assert_reads(&[("Card,Count\n\"Flank\r\nmarch\",4\nLull,1", "4 Flank march|1 Lull")]);
}

#[test]
fn a_count_is_read_wherever_it_stands() {
    let forms = "4x @|4 x @|4X @|4×@|4 × @|x4 @|(4x) @|[x4] @|4* @|4x - @|4 copies of @|Four x @|\
        4 cards: @|@ x4|@ X4|@ x 4|@ ×4|@×4|@ 4x|@ (x4)|@(x4)|@ [4x]|@ (4 cards)|@ (four copies)|\
        @ (Qty: 4)|@ - 4 cards|@: 4 chits|@: x4|@ 4 copies|**@** x4|4x \"@\"|\"4x @\"|@ (4 cards).|@ (4 off)";
    for form in forms.split('|') {
        let [first, second] = ["Feint", "Flank March"].map(|name| form.replace('@', name));
        for list in [format!("{first}, {second}"), format!("- {first}\r\n- {second}\r\n")] {
            assert_reads(&[(&list, "4 Feint|4 Flank March")]);
        }
    }
}

#[test]
fn a_name_keeps_what_is_no_count() {
    assert_reads(&[
        ("95th (Rifles), Hill 304, 1815 Guard", "1 95th (Rifles)|1 Hill 304|1 1815 Guard"),
        ("Leader 1, Leader 2, Tiffin", "1 Leader 1|1 Leader 2|1 Tiffin"),
        ("1 Corps, 2 Corps", "1 1 Corps|1 2 Corps"),
        ("1. Brigade\n2. Brigade", "1 1. Brigade|1 2. Brigade"),
        ("Draw 2 cards, Lull", "1 Draw 2 cards|1 Lull"),
        ("6x +0, 5x -1, x2, 1x Damage x2", "6 +0|5 -1|1 x2|1 Damage x2"),
        ("-1\n+1\n3:1", "1 -1|1 +1|1 3:1"),
        ("\"4 Feint\", 10 of hearts", "1 4 Feint|1 10 of hearts"),
        ("2x Fire 2x this turn, Hit and Run", "2 Fire 2x this turn|1 Hit and Run"),
        ("Damage x2 this turn, Rain", "1 Damage x2 this turn|1 Rain"),
        ("Command cards x2\nNey\nSoult", "2 Command cards|1 Ney|1 Soult"),
        ("Red: 3x Foot, 2x Horse\nBlue: 1x Horse", "3 Red: Foot|2 Red: Horse|1 Blue: Horse"),
        ("Move 6\", Move 12\"", "1 Move 6\"|1 Move 12\""),
        ("Reserves (3rd Foot, 4th Foot), Volley", "1 Reserves (3rd Foot, 4th Foot)|1 Volley"),
        ("“Fire, then go” x2\n\"Hold; fire\"", "2 Fire, then go|1 Hold; fire"),
        (
            "Ambush: lose a turn, Rally: one unit recovers",
            "1 Ambush: lose a turn|1 Rally: one unit recovers",
        ),
    ]);
}

#[test]
fn a_mark_is_read_on_either_side_of_a_count() {
    for list in
        ["2x Tea (Reshuffle)", "Tea (reshuffle) x2", "Tea x2 [shuffle]", "Tea (x2, reshuffle)"]
    {
        assert_reads(&[(list, "2 Tea*")]);
    }
}

#[test]
fn a_reshuffle_column_is_read_with_or_without_counts() {
    assert_reads(&[
        ("Card,Reshuffle\nFeint,no\nTea,yes", "1 Feint|1 Tea*"),
        ("Card,Text,Reshuffle\nFeint,Move,\nTea,Rest,✓", "1 Feint|1 Tea*"),
        ("Card;Count;Reshuffle\nFeint;2;FALSCH\nTea;1;WAHR", "2 Feint|1 Tea*"),
    ]);
    assert!(
        read("Card,Reshuffle\nFeint,no\nTea,maybe").unwrap_err().starts_with("Line 3: “maybe”")
    );
}

#[test]
fn excels_line_that_names_the_separator_is_no_card() {
    assert_eq!(
        List::read_literally("sep=;\nCard;Count\nFeint;2", false),
        List::read_literally("2x Feint", false)
    );
}

#[test]
fn a_list_is_found_in_any_layout() {
    let layouts = [
        "3x Feint; Volley x2,,",
        "3x Feint and 2x Volley",
        "3x Feint, and 2x Volley",
        "3x Feint 2x Volley",
        "- 3x Feint - 2x Volley",
        "• 3x Feint • 2x Volley",
        "Feint (3 cards) Volley (2 cards)",
        "Feint x3 Volley x2",
        "1. Feint x3\n2) Volley x2",
        "\u{feff}```\n3x Feint // a bluff\n\n2x Volley\n```",
        "# Skirmish\n## Ruses\n3x Feint\n**Fire:**\n2x Volley",
        "Ruses\n* 3x Feint\nFire\n* 2x Volley",
        "Command cards (5)\nFeint (3 cards)\nVolley (2 cards)",
        "3x Feint\n2x Volley\nTotal: 5 cards",
        "3x Feint\n2x Volley\nTotal 5",
        "-3x Feint\n-2x Volley",
        "a) Feint x3\nb) Volley x2",
        "Bag: 3x Feint, 2x Volley",
        "Ruses (3)\n3x Feint\n\nFire (2)\n2x Volley",
        "Feint\t3\nVolley\t2",
        "Card,Count\nFeint,3E+00\nVolley,２",
        "3,Feint\n2,Volley",
        "Our deck;\n\nQty;Card;Text\n3;Feint;\"Bluff, then go\"\n2.0;Volley;\n0;Rout;\n5;Total;",
        "| No. | Name | Copies |\n|--|---|--|\n| 1 | Feint | 3 |\n| 2 | Volley | x2 |",
    ];
    assert_reads(&layouts.map(|list| (list, "3 Feint|2 Volley")));
}

#[test]
fn descriptions_stay_if_all_of_them_fit() {
    let long =
        "Order two units, or one leader and whatever stands next to that leader, to advance.";
    assert_reads(&[
        (
            "Probe - Move two, or one leader. (2 cards)\nLull",
            "2 Probe - Move two, or one leader.|1 Lull",
        ),
        (
            &format!("PROBE- {long} (2 cards)\nLULL - Nothing happens at all. (1 card)"),
            "2 PROBE|1 LULL",
        ),
        ("Feint x4 (rare), Lull (x2; once a turn)", "4 Feint (rare)|2 Lull (once a turn)"),
        (
            "Feint (3 cards) Move, then fire\nLull ×2 — rest",
            "3 Feint: Move, then fire|2 Lull — rest",
        ),
        ("Feint\tMove, then fire\nLull\tRest", "1 Feint: Move, then fire|1 Lull: Rest"),
        (&format!("Probe (x2): {long}\n3x Lull – {long}"), "2 Probe|3 Lull"),
    ]);
}

#[test]
fn what_can_be_read_two_ways_is_asked_about() {
    for (list, kind, if_yes, if_no) in [
        ("Feint (4), Lull", Numbers, "4 Feint|1 Lull", "1 Feint (4)|1 Lull"),
        ("Feint: 4\nLull - 2", Numbers, "4 Feint|2 Lull", "1 Feint: 4|1 Lull - 2"),
        ("4 Feint, two Lull", Numbers, "4 Feint|2 Lull", "1 4 Feint|1 two Lull"),
        ("2 X Corps, 3x Guard", Numbers, "2 Corps|3 Guard", "1 2 X Corps|3 Guard"),
        ("Feint 4, Lull 2", Numbers, "4 Feint|2 Lull", "1 Feint 4|1 Lull 2"),
        ("2 Tea (reshuffle), Turn 3", Numbers, "2 Tea*|1 Turn 3", "1 2 Tea*|1 Turn 3"),
        ("2 Feint and 3 Lull", Numbers, "2 Feint|3 Lull", "1 2 Feint|1 3 Lull"),
        ("4 Ace cards\n2 Lull", Numbers, "4 Ace cards|2 Lull", "1 4 Ace cards|1 2 Lull"),
        ("2x Rain\n\nSpare\n2x Fog", Headings, "2 Rain|2 Fog", "2 Rain|1 Spare|2 Fog"),
        ("1,Feint\n2,Lull", Numbers, "1 Feint|2 Lull", "1 Feint|1 Lull"),
        ("- 2x Fire, go\n- Lull", Commas, "2 Fire|1 go|1 Lull", "2 Fire, go|1 Lull"),
        ("Fire, then go\nLull", Commas, "1 Fire|1 then go|1 Lull", "1 Fire, then go|1 Lull"),
        ("Left, Right x2\nLull x3", Commas, "1 Left|2 Right|3 Lull", "2 Left, Right|3 Lull"),
        ("Event cards\n2x Rain\nFog", Headings, "2 Rain|1 Fog", "1 Event cards|2 Rain|1 Fog"),
        ("Waterloo\n\nRain\nFog", Headings, "1 Rain|1 Fog", "1 Waterloo|1 Rain|1 Fog"),
    ] {
        for (answer, wanted) in [(true, if_yes), (false, if_no)] {
            let mut asked = Vec::new();
            let settle = |kind| {
                asked.push(kind);
                answer
            };
            assert_eq!(cards(list, settle).map(spelt).as_deref(), Ok(wanted), "{list}");
            assert_eq!(asked, [kind], "{list}");
        }
    }
}

#[test]
fn a_saved_list_reads_back_the_same() {
    let names =
        ["52", "Total", "4 Feint", "a, b; c", "6\" “x”", "a // b", "Tea (reshuffle)", "jokers"];
    let reshuffling = ["Total".to_owned()].into();
    let mut list = List::of(&Cards {
        names: names.repeat(2).into_iter().map(String::from).collect(),
        reshuffling,
    });
    list.entries.extend(List::standard().entries);
    let again = List::read(&list.to_string(), |_, _: &str| Err(Refusal::new("it asks")));
    assert_eq!(again, Ok(list));
}

#[test]
fn a_bad_list_is_refused_with_the_cause() {
    for (list, cause) in [
        ("1001x French", "1,000"),
        ("99999999999999999999999x French", "1,000"),
        ("19x 54", "1,000"),
        (&"a\n".repeat(30_000), "1,000"),
        ("Card,Count,Text", "no card in it"),
        ("Card,Count\nFeint,many\nLull,few", "Line 2: “many” is no count"),
        ("French", "at least two"),
        ("0x French, Dutch", "makes no card"),
        ("a\nTea (reshufle)", "Line 2: I cannot read “(reshufle)”. Did you mean Tea (reshuffle)?"),
        (&"long ".repeat(20), "80 characters"),
        ("Left, Right (2 each)", "its own count"),
        ("3x Feint\n2x Volley\nTotal: 6", "come to 5"),
        ("Card,Count\nFeint,3\nLull,", "Line 3: “Lull” has no count"),
        ("Card,Count\nFeint,3\nLull,some", "Line 3: “some” is no count"),
    ] {
        let refusal = read(list).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(read("1000x French").unwrap().names.len(), 1000);
}
