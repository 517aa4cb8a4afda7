use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Table, text_of_file};
use crate::engine::workbook::tests::xlsx;

const WEATHER: &str = "2d6\n2-5: Rain, heavy\n6: -1 to hit\n7+: Over the top";
const COMBAT: &str = "d6,1:2,1:1,3:2,2:1,3:1\n1-2,AE,AR,AR,EX,DR\n3-4,AR,,EX,DR,DR\n\
    5-6,AR,DR,DR,DE,DE\nDR = defender retreats";

fn rolled(text: &str, column: Option<&str>, modifier: i64, shift: i64, faces: &[u32]) -> String {
    let lookup = Table::read(text).unwrap().lookup(column, modifier, shift).unwrap();
    let mut faces = faces.iter().copied();
    let record = lookup.roll("T", &mut |_| faces.next().unwrap()).unwrap();
    record.full.iter().map(|line| format!("{line}\n")).collect()
}

fn column(headings: &str, typed: &str) -> Result<String, String> {
    let cells = "\tx".repeat(headings.split('\t').count());
    let table = Table::read(&format!("d6\t{headings}\n1-6{cells}")).unwrap();
    let lookup = table.clone().lookup(Some(typed), 0, 0).map_err(|refusal| refusal.0)?;
    Ok(table.columns[lookup.named_column.unwrap()].clone())
}

#[test]
fn a_list_is_read_however_it_is_written() {
    let plain = Table::read(WEATHER).unwrap();
    let rows: Vec<_> =
        plain.rows.iter().map(|it| format!("{} {}", it.totals, it.results[0])).collect();
    assert_eq!(rows, ["2 to 5 Rain, heavy", "6 -1 to hit", "7 or more Over the top"]);
    for text in [
        "2d6; 2-5: Rain, heavy; 6: -1 to hit; 7+: Over the top",
        "2d6 2-5: Rain, heavy 6: -1 to hit 7 or more: Over the top",
        "\u{feff}1944 weather\r\nRoll 2d6.\r\n• 2–5 – Rain, heavy\r\n• 6 -1 to hit // mud\r\n• 7+ Over the top",
        "Weather (2d6)\n7 and up = Over the top\n6) -1 to hit\n2, 3, 4, 5: Rain, heavy",
        "2d6\n2,3,4,5 Rain, heavy\n6,-1 to hit\n7+ Over the top",
        "2d6,Sky\n2-5,\"Rain, heavy\"\n6E+00,-1 to hit\n7+,Over the top",
        "Dice: 2d6\n2 to 5\tRain, heavy\n6\t-1 to hit\n≥7\tOver the top",
        "2d6,,\n2-5,\"Rain,\nheavy\",\n6,-1 to hit,\n,,\n7+,Over the top,",
        "Roll (2d6),Weather\n2-5,Rain, heavy\n6,-1 to hit\n7+,Over the top",
        "Weather;2d6\nRain, heavy;2-5\n-1 to hit;6\nOver the top;7+",
        "## Weather\n| **2d6** | Sky |\n|---|---|\n| 2-5 | Rain, heavy |\n| 6 | -1 to hit |\n| 7+ | Over the top |",
    ] {
        let table = Table::read(text).unwrap_or_else(|refusal| panic!("{text}: {refusal}"));
        assert_eq!((&*table.dice.typed, &table.rows), ("2d6", &plain.rows), "{text}");
    }
}

#[test]
fn a_grid_is_read_however_it_is_pasted() {
    let plain = Table::read(COMBAT).unwrap();
    assert_eq!(plain.rows[1].results, ["AR", "—", "EX", "DR", "DR"]);
    let boxed: Vec<_> =
        COMBAT.lines().map(|line| format!("|{}|", line.replace(',', " | "))).collect();
    for text in [
        COMBAT.replace(',', "\t"),
        COMBAT.replace(',', ";").replace('\n', "\r\n"),
        COMBAT.replace(",,", ",—,").replace(',', " "),
        COMBAT.replace(",,", ",—,").replace(',', "   "),
        COMBAT.replace("DR = ", "DR,").replace("\n3-4", "\nd6,1:2,1:1,3:2,2:1,3:1\n3-4"),
        format!("Combat,,,\n,{}", COMBAT.replace('\n', ",\n,")),
        COMBAT.replace("d6,", "Roll d6\n,"),
        COMBAT.replace("d6,", "d6,Odds,,,,\nDie,"),
        COMBAT.replace("1:1,3:2,2:1", "1:01:00 AM,03:02,1899-12-31 02:01"),
        boxed.join("\n"),
    ] {
        assert_eq!(Table::read(&text).as_ref(), Ok(&plain), "{text}");
    }
}

#[test]
fn a_bad_table_is_refused_with_its_cause() {
    for (table, good, bad, cause) in [
        (WEATHER, "2-5", "2-4", "Line 3: no row covers 5, between this and line 2"),
        (WEATHER, "2-5", "2-6", "Line 3: 6 overlaps 2 to 6, on line 2"),
        (WEATHER, "2-5", "Z-5", "Line 2 (“Z-5: Rain, heavy”): its totals cannot be read"),
        (WEATHER, "6: -1", "six: -1", "Line 3 (“six: -1 to hit”): its totals cannot"),
        (WEATHER, "7+", "7.5", "Line 4 (“7.5: Over the top”): its totals cannot"),
        (WEATHER, " -1 to hit", "", "write its result after its totals"),
        (WEATHER, "2d6\n2-5: Rain", "2-5: d6 inches", "no dice come before it"),
        (WEATHER, "2d6", "2d6\nAdd d3 in winter", "Line 2: is the roll 2d6 or d3?"),
        (WEATHER, "2d6", "4d[sun,rain]", "one roll with a total"),
        (WEATHER, "Rain", &"x".repeat(1001), "at most 1000 characters"),
        (WEATHER, "Rain", &"x".repeat(70_000), "the limit is 64 kB"),
        (WEATHER, WEATHER, "", "needs its dice and its rows"),
        (COMBAT, COMBAT, "d6;1:2;1:1", "No rows follow"),
        (COMBAT, "d6", "Die", "Say which dice"),
        (COMBAT, "1-2,", "02-Jan,", "A spreadsheet turns 2-5 into a date"),
        (COMBAT, "5-6,", "5/6/2024,", "A spreadsheet turns 2-5 into a date"),
        (COMBAT, "AR,,", "AR,", "it has 5 cells, and the heading has 6"),
        (COMBAT, "DE,DE", "DE,DE,DE", "Line 4: “DE” is under no heading"),
        (COMBAT, "3:2", "2024-03-02 00:00", "is a date"),
        (COMBAT, "3:2", "1:1", "two columns are headed “1:1”"),
        (COMBAT, "d6,1:2,1:1,3:2,2:1,3:1", "d6", "put a heading above the rows"),
    ] {
        let text = table.replace(good, bad);
        let text = if bad == "d6" { text.replace(',', "\t") } else { text };
        let refusal = Table::read(&text).map(|table| table.rows).unwrap_err().0;
        assert!(refusal.contains(cause), "{bad}: {refusal}");
    }
}

#[test]
fn the_last_row_is_never_taken_for_a_note() {
    let table = Table::read("d6\n1-4: 1R\n5-6: Hits = 2\n1R: retreat a hex").unwrap();
    assert_eq!((table.rows.len(), table.meaning("1R")), (2, Some("retreat a hex")));
}

#[test]
fn the_dice_may_head_any_column() {
    assert_eq!(Table::read("1:1,2:1,d6\nAR,DR,1-6"), Table::read("d6,1:1,2:1\n1-6,AR,DR"));
}

#[test]
fn a_workbook_gives_the_sheet_that_is_meant() {
    let combat = COMBAT.replace(',', "|");
    let sheets = [("Read me", "By our club"), ("Combat", &combat), ("Wind", "d6\n1-6|Calm")];
    let read = |sheets, name| Table::read(&text_of_file(&xlsx(sheets), name)?);
    assert_eq!(read(&sheets[..], "combat"), Table::read(COMBAT));
    assert_eq!(read(&sheets[..2], "Attack"), Table::read(COMBAT));
    assert!(read(&sheets[..], "Attack").unwrap_err().0.contains("sheets Combat and Wind"));
}

#[test]
fn totals_that_the_dice_skip_need_no_row() {
    let text = "d66\n11-16: Calm\n21-66: Storm";
    assert!(
        rolled(text, None, 1, 0, &[1, 6]).contains("17, which has no row, so it takes 21 to 66")
    );
    assert!(Table::read(&text.replace("21", "22")).is_err());
}

#[test]
fn percentile_dice_show_100_as_00() {
    for text in ["d100\n01-95: Miss\n96-00: Hit", "d%\n01-99: Miss\n00: Hit"] {
        assert!(rolled(text, None, 0, 0, &[100]).ends_with(": Hit\n"), "{text}");
        assert!(rolled(text, None, 0, 0, &[1]).ends_with(": Miss\n"), "{text}");
    }
}

#[test]
fn a_roll_shows_its_working() {
    assert_eq!(
        rolled(COMBAT, Some("17 v 5"), 1, -1, &[2]),
        "d6 on T\n17 v 5 is column 3:1, shifted 1 left to 2:1\n[2] = 2, modified by +1 to 3\n\
         Row 3 to 4, column 2:1: DR (defender retreats)\n"
    );
    let events = "d6|Event|Effect\n1-3|Mud|Half speed\n4-6|Dust|None";
    assert!(rolled(events, None, 0, 0, &[3]).ends_with("Event → Mud · Effect → Half speed\n"));
}

#[test]
fn a_roll_or_a_shift_past_an_end_stops_there() {
    let low = rolled(COMBAT, Some("1:1"), -3, -2, &[1]);
    assert!(
        low.contains("2 left, which stops at 1:2") && low.ends_with("column 1:2: AE\n"),
        "{low}"
    );
    let high = rolled(COMBAT, Some("1:1"), 3, 9, &[6]);
    assert!(high.contains("9, which has no row") && high.ends_with("column 3:1: DE\n"), "{high}");
    let short = Table::read("2d6\n3-10: Fine").unwrap();
    assert_eq!(short.uncovered().count(), 2);
    assert_eq!(Table::read(WEATHER).unwrap().uncovered().count(), 0);
}

#[test]
fn strengths_find_their_column_rounding_for_the_defender() {
    for (headings, cases) in [
        (
            "1:3\t1:2\t1:1\t3:2\t2:1\t3:1+",
            &[
                ("17 v 5", "3:1+"),
                ("14 vs. 5", "2:1"),
                ("15:5", "3:1+"),
                ("5 v 11", "1:3"),
                ("5/10", "1:2"),
                ("4+3 against 5", "1:1"),
                ("7.5-5", "3:2"),
                ("0.3 v 0.1", "3:1+"),
                ("1 v 9", "1:3"),
                ("2 v 0", "3:1+"),
            ][..],
        ),
        ("3-1\t2-1\t1-1\t1-2", &[("9 v 5", "1-1"), ("1-2", "1-2"), ("4 v 5", "1-2")]),
        ("<1:1\t01:01:00\t1,5:1", &[("4 v 5", "<1:1"), ("5 v 5", "1:1"), ("3 v 2", "1,5:1")]),
        ("50%\t100%\t150%", &[("7 v 5", "100%")]),
        (
            "-2\t-1\t0\t+1\t+2 to +3\t+4",
            &[("8 v 5", "+2 to +3"), ("4 v 5", "-1"), ("1", "+1"), ("−9", "-2")],
        ),
        ("1\t2\t4\t8\t12+", &[("7", "4"), ("3+5", "8"), ("30", "12+"), ("#3", "4")]),
        ("1-3\t4-6\t7-9", &[("6", "4-6"), ("7", "7-9")]),
        ("Élite\tLine\tLight horse", &[("elite", "Élite"), ("light", "Light horse")]),
    ] {
        for (typed, heading) in cases {
            assert_eq!(column(headings, typed).as_deref(), Ok(*heading), "{typed} in {headings}");
        }
    }
}

#[test]
fn a_column_is_never_guessed() {
    for (headings, typed, advice) in [
        ("1:2\t1:1\t2:1", "12", "or give two strengths"),
        ("1:2\t1:1\t2:1", "0 v 0", "Choose 1:2, 1:1 or 2:1"),
        ("1:2\t1:1\t2:1", "7,5 v 2", "is no column"),
        ("1\t2\t4", "17 v 5", "or give a number"),
        ("Line\tLight", "li", "is no column"),
        ("Line\tLight", "lihgt", "Did you mean “Light”?"),
    ] {
        assert!(column(headings, typed).unwrap_err().contains(advice), "{typed}");
    }
}

#[test]
fn odds_agree_with_every_fall_of_the_dice() {
    let text = "2d6\n3-4: Rout\n5-6: Hold\n7: Rout\n8-11: Charge";
    for modifier in -3..=3 {
        let falls = (1..=6).flat_map(|one| (1..=6).map(move |other| [one, other]));
        let falls: Vec<String> =
            falls.map(|faces| rolled(text, None, modifier, 0, &faces)).collect();
        let lookup = Table::read(text).unwrap().lookup(None, modifier, 0).unwrap();
        assert_eq!(lookup.chances(0).len(), 3);
        for (result, chance) in lookup.chances(0) {
            let ways = falls.iter().filter(|fall| fall.trim_end().ends_with(result)).count();
            assert!((chance * 36.0 - ways as f64).abs() < 1e-9, "{result} at {modifier}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_slip_of_the_thumb_is_read_or_refused_but_never_fatal(
        table in prop::sample::select(&[WEATHER, COMBAT, "d6 1-3: a, 4+: b"][..]),
        at in 0..COMBAT.len(),
        slip in "[-0-9 ,.:;|\"(+<dé½\t\n]{0,8}|\\PC{1,3}",
    ) {
        let (before, after) = table.split_at(at % table.len());
        match Table::read(&[before, &slip, after].concat()) {
            Ok(table) => {
                prop_assert!(table.rows.iter().all(|row| row.results.len() == table.columns.len()));
                let _ = table.clone().lookup(Some(&slip), 0, 1);
                let lookup = table.lookup(None, 1, 0).unwrap();
                let sum: f64 = lookup.chances(0).iter().map(|(_, chance)| chance).sum();
                prop_assert!((sum - 1.0).abs() < 1e-9);
            }
            Err(refusal) => prop_assert!(refusal.0.chars().count() < 300),
        }
    }
}
