use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn line(text: &str) -> Line<'_> {
    lines(text).next().unwrap()
}

#[test]
fn lines_keep_their_numbers_and_lose_their_layout() {
    let text = "\u{feff}```text\r\n// Ours\r\n\r\n- Rain\r\r\n•\tFog\r,,\n|---|:-:|\n-1\u{2028}\tWind \n```";
    let read: Vec<_> = lines(text).map(|line| (line.number, line.text)).collect();
    assert_eq!(read, [(4, "Rain"), (5, "Fog"), (8, "-1"), (9, "\tWind")]);
}

#[test]
fn a_pair_keeps_its_prose_whole() {
    let anvil = line("Anvil = At 6:00, hold // or run");
    assert_eq!(anvil.pair(), Some(("Anvil", "At 6:00, hold // or run")));
    assert_eq!(anvil.before(" //").pair(), Some(("Anvil", "At 6:00, hold")));
    assert_eq!(line("Anvil").pair(), None);
}

#[test]
fn quotes_and_brackets_hold_a_cell_together() {
    for (text, cells) in [
        ("Reserves (3rd (a, b), 4th), [x, y]", &["Reserves (3rd (a, b), 4th)", "[x, y]"][..]),
        ("\"Fire, then run\", “Hold, all”", &["Fire, then run", "Hold, all"]),
        ("\"Move 6\"\", fire\",\"\",x", &["Move 6\", fire", "", "x"]),
        ("3x \"Fire, run\", \"Hold\" or \"run\"", &["3x \"Fire, run\"", "\"Hold\" or \"run\""]),
        ("Move 6\", Move 12\"", &["Move 6\"", "Move 12\""]),
        ("1) go, Sad :(, \"open", &["1) go", "Sad :(", "\"open"]),
        (" a \u{a0} b\u{200b},,e\u{301}", &["a b", "", "é"]),
    ] {
        assert_eq!(line(text).cells(&[',']), cells, "{text}");
    }
}

#[test]
fn a_grid_is_parted_as_its_heading_is() {
    for text in ["\t1:2\ta, b", "| | 1:2 | a, b |", ";1:2;a, b", ",1:2,\"a, b\"", ",1:2,\"a, b\"\t"]
    {
        let separator = separator(line(text)).unwrap();
        assert_eq!(line(text).cells(&[separator]), ["", "1:2", "a, b"], "{text}");
    }
    assert_eq!(separator(line("2d6 (red, white)")), None);
}

#[test]
fn a_dash_is_a_minus_only_where_it_joins_nothing() {
    let numbers = |text| tokens(text).iter().filter_map(Token::number).collect::<Vec<_>>();
    assert_eq!(numbers("7-10, open-7, −2 to –1, a — 3"), [7.0, 10.0, 7.0, -2.0, -1.0, 3.0]);
    assert_eq!(numbers(".5, (.25), no.3"), [0.5, 0.25, 3.0]);
    assert_eq!(numbers("１２，4½″ 2.50."), [12.0, 4.5, 2.5]);
}

#[test]
fn a_range_is_read_however_it_is_written() {
    let read = |text| Range::of(&tokens(text)).map(|range| range.to_string());
    for (range, spellings) in [
        ("2 to 5", &["2-5", "2 – 5", "from 2 to 5", "5-2", "02—05"][..]),
        ("11 or more", &["11+", "11 and up", "≥11", "over 10", "more than 10"]),
        ("3 or less", &["3 or less", "up to 3", "<4", "≤ 3", "3 and under"]),
        ("-2 to -1", &["-2 to -1", "−2 - −1"]),
    ] {
        for text in spellings {
            assert_eq!(read(text).as_deref(), Some(range), "{text}");
        }
    }
    assert_eq!(["", "4.5", "04-May", "1-2-3", "1,2", "9999999"].map(read), [const { None }; 6]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn splitting_loses_only_the_separators(text in "([,\"“”()\\[\\]1a –½]|\\PC){0,24}") {
        prop_assert_eq!(split(&text, &[',']).join(","), text.as_str());
        prop_assert!(tokens(&text).iter().all(|token| !token.typed.is_empty()));
    }
}
