//! Each form of the notation, and the cases that other bots got wrong.

use super::rolling;
use crate::dice::{Check, Notation, Roll};

#[track_caller]
fn totals(forms: &[&str], faces: &[u32], expected: i64) {
    for typed in forms {
        let (total, label) = rolling(typed, faces, |rolled| {
            assert_eq!(rolled.rolls.len(), 1, "{typed}");
            (rolled.rolls[0].total(), rolled.rolls[0].label().map(str::to_owned))
        });
        assert_eq!((total, label), (Some(expected), None), "{typed}");
    }
}

pub fn shown(typed: &str, faces: &[u32]) -> String {
    rolling(typed, faces, |rolled| {
        let lines = rolled.shown().into_iter().flat_map(|shown| shown.lines);
        lines.map(|line| line.to_string()).collect::<Vec<_>>().join("\n")
    })
}

fn label(typed: &str, faces: &[u32]) -> String {
    rolling(typed, faces, |rolled| rolled.rolls[0].label().unwrap().to_owned())
}

#[track_caller]
pub fn refused(typed: &str, naming: &[&str]) {
    let rolled = typed
        .parse::<Notation>()
        .and_then(|notation| notation.roll(&mut |sides| sides).map(|_| ()));
    let reason = rolled.expect_err(typed).0;
    for named in naming {
        assert!(reason.contains(named), "{typed}: {reason}");
    }
}

#[test]
fn dice_are_summed_however_they_are_typed() {
    totals(&["2d6", "2D6", "2 d6", " 2 d 6 ", "2\u{a0}d6", "２Ｄ６", "2d6;"], &[3, 4], 7);
    totals(&["2d6+3", "2d6 + 3", "3+2d6"], &[3, 4], 10);
    totals(&["d20", "1xD20", "1×d20"], &[11], 11);
    totals(&["1D20+4"], &[11], 15);
    totals(&["3d2"], &[1, 2, 2], 5);
    totals(&["0d6"], &[], 0);
}

#[test]
fn arithmetic_has_the_usual_precedence_and_rounds_down() {
    totals(&["1d1+2*3", "1d1+2×3"], &[1], 7);
    totals(&["(1+2)*3", "3×3", "20-8-3", "36/2/2", "19/2", "-19/-2", "7--2"], &[], 9);
    totals(&["-7/2", "7/-2", "1−5", "1–5"], &[], -4);
    totals(&["2d6×10", "10 × 2d6"], &[3, 4], 70);
    totals(&["9223372036854775806+d1"], &[1], i64::MAX);
}

#[test]
fn a_percentile_double_is_pointed_out() {
    assert_eq!(shown("d%", &[44]), "[44 (a double)] = 44");
    assert_eq!(shown("d100", &[100]), "[100 (a double)] = 100");
    assert_eq!(shown("d100", &[45]), "[45] = 45");
}

#[test]
fn d66_reads_tens_and_units() {
    totals(&["d66"], &[3, 5], 35);
    totals(&["d666"], &[6, 1, 2], 612);
    assert_eq!(shown("d66 ! weather", &[3, 5]), "[35] = 35");
    assert_eq!(label("d66 ! weather", &[3, 5]), "weather");
}

#[test]
fn special_dice_have_their_own_faces() {
    assert_eq!(shown("6dAv", &[1, 2, 3, 4, 5, 6]), "[2, 3, 3, 4, 4, 5] = 21");
    totals(&["2dav"], &[1, 6], 7);
    assert_eq!(shown("4dF", &[1, 2, 3, 3]), "[-1, 0, +1, +1] = 1");
    totals(&["4dFkh2"], &[1, 2, 3, 3], 2);
    totals(&["d[1,1,2,5]", "d[ −1, 0, +2, 5 ]"], &[4], 5);
    totals(&["d[-3,1]"], &[1], -3);
}

#[test]
fn words_are_tallied() {
    assert_eq!(
        shown("4d[infantry,Infantry,cavalry,flag]", &[1, 4, 2, 1]),
        "[infantry, flag, infantry, infantry] → 3 infantry, 1 flag"
    );
    assert_eq!(shown("d[hit,miss]+d[crit,hit]", &[1, 2]), "[hit] + [hit] → 2 hit");
    for typed in ["d[a,b]+1", "2d[a,b]kh1", "2d[a,b] 1+", "(d[a,b])d6", "d[a,b] total 1+"] {
        refused(typed, &["tallied"]);
    }
}

#[test]
fn a_target_counts_dice() {
    let faces = [1, 2, 3, 4, 5, 6, 6, 4, 3, 6];
    totals(&["10d6 4+", "10d6 t4", "10d6>=4", "10D6T4", "10d6 ≥ 4", "10d6 4 +"], &faces, 6);
    totals(&["10d6 3-", "10d6 tl3", "10d6<=3", "10d6 3–"], &faces, 4);
    totals(&["6d6 6+"], &[6, 6, 1, 2, 3, 4], 2);
    totals(&["(2d6 4+)*2+(d8 5+)"], &[4, 6, 5], 5);
}

#[test]
fn the_side_of_the_sign_parts_a_sum_from_a_count() {
    totals(&["2d6 +4"], &[3, 4], 11);
    totals(&["2d6 4+"], &[3, 4], 1);
    totals(&["3d6+1 4+", "3d6+1 t4", "1+3d6 4+", "3d6+2-1 4+"], &[2, 3, 6], 2);
    assert_eq!(shown("3d6+1 t4", &[2, 3, 6]), "[2, 3, 6] +1 each → 2 hits");
    totals(&["3d6-1 4+"], &[4, 5, 6], 2);
}

#[test]
fn a_total_passes_or_fails() {
    assert_eq!(shown("2d6 total 7+", &[3, 4]), "[3, 4] = 7: passed");
    assert_eq!(shown("2d6-1 total>=7", &[3, 4]), "[3, 4] − 1 = 6: failed");
    assert_eq!(shown("2d6 total 7-", &[4, 4]), "[4, 4] = 8: failed");
    assert_eq!(shown("2d6 4+ total 2+", &[4, 4]), "[4, 4] → 2 hits: passed");
}

#[test]
fn a_count_with_a_foregone_answer_is_refused_in_favour_of_total() {
    refused("2d6 7+", &["2d6 total 7+"]);
    refused("2d6+1>=8", &["2d6+1 total 8+"]);
    refused("2d6 8-", &["2d6 total 8-"]);
    totals(&["2d6+1>=7"], &[6, 5], 1);
}

#[test]
fn what_is_ambiguous_is_refused_with_both_readings() {
    refused("10d6>4", &["10d6>=4", "10d6>=5"]);
    refused("10d6<3", &["10d6<=3", "10d6<=2"]);
    refused("4d6ro<2", &["4d6ro<=2", "4d6ro<=1"]);
    refused("3xd6", &["3d6", "3x 1d6"]);
    refused("3×2d6", &["3*2d6", "3x 2d6"]);
    refused("2d6 x3", &["2d6*3", "3x 2d6"]);
    refused("10d6 d8", &["10d6+d8", "10d6dl8"]);
    refused("2d6 1d8", &["2d6+1d8", "2d6; 1d8"]);
    refused("6 4d6", &["6x 4d6"]);
    refused("10d6 4", &["10d6 4+", "10d6 4-"]);
    refused("d6+d8 4+", &["d6+d8 total 4+", "brackets"]);
    for typed in ["10d6 t4+2", "10d6>=4 +2", "10d6 4+2"] {
        refused(typed, &["each die", "the count"]);
    }
}

#[test]
fn dice_are_kept_and_dropped() {
    let faces = [5, 1, 6, 3];
    totals(&["4d6kh3", "4d6k3", "4d6dl1", "4d6d1", "4d6 d1", "4d6 KH 3"], &faces, 14);
    totals(&["4d6kl2"], &faces, 4);
    totals(&["4d6dh1"], &faces, 9);
    totals(&["4d6dh1dl1"], &faces, 8);
    assert_eq!(shown("4d6kh3", &faces), "[5, ~1~, 6, 3] = 14");
    refused("2d6kh3", &["more dice than the 2"]);
}

#[test]
fn rerolls_are_made_once_or_until_gone() {
    assert_eq!(shown("2d6 ro1", &[1, 4, 1]), "[~1~→1, 4] = 5");
    totals(&["2d6ro2"], &[1, 2, 6], 7);
    totals(&["3d6r2", "3d6ro<=2"], &[1, 2, 3, 2, 6], 11);
    totals(&["2d6rr2"], &[1, 2, 2, 2, 5], 6);
    totals(&["2d6ir2"], &[1, 2, 2, 6, 1, 3], 9);
}

#[test]
fn an_extra_die_earns_another_only_when_explosions_go_on() {
    totals(&["3d6 e6", "3d6e6", "3d6e"], &[6, 6, 2, 6, 3], 23);
    totals(&["3d6!", "3d6ie6", "3d6ie"], &[6, 6, 2, 6, 3, 1], 24);
    totals(&["2d6e5"], &[5, 6, 1, 1], 13);
    assert_eq!(shown("2d6!", &[6, 2, 6, 1]), "[6!, 6!, 1, 2] = 15");
}

#[test]
fn an_exploded_die_is_one_die_to_keep_and_several_to_count() {
    totals(&["2d6!kh1", "2d6kh1!", "2d6ekh1"], &[6, 5, 2], 8);
    totals(&["2d6! 4+", "2d6e 4+", "2d6 t4 ie6"], &[6, 5, 4], 3);
}

#[test]
fn the_number_of_dice_can_be_rolled() {
    assert_eq!(shown("(2d6)d6", &[1, 2, 4, 5, 6]), "([1, 2]) dice: [4, 5, 6] = 15");
    totals(&["(d6-3)d6"], &[1], 0);
}

#[test]
fn each_stage_rolls_what_the_last_let_through() {
    assert_eq!(
        shown("4d6 hit 3+ wound 4+ save 5+", &[3, 2, 6, 4, 4, 1, 5, 5, 4]),
        "hit 3+ [3, 2, 6, 4] → 3 hits\nwound 4+ [4, 1, 5] → 2 wounds\nsave 5+ [5, 4] → 1 unsaved"
    );
    for step in ["hit", "wound", "kill", "then"] {
        totals(&[&format!("3d6 2+ {step} 4+")], &[2, 2, 2, 4, 5, 1], 2);
    }
    for step in ["save", "ward", "fnp"] {
        totals(&[&format!("3d6 2+ {step} 4+")], &[2, 2, 2, 4, 5, 1], 1);
    }
    totals(&["d6 hit 3+ save 7+", "d6 hits on 3+, saves on 7+"], &[3, 6], 1);
}

#[test]
fn each_stage_takes_its_own_reroll() {
    totals(&["3d6 hit 3+ ro1", "3d6 hit 3+ reroll 1s", "3d6 3+ reroll ones"], &[1, 2, 3, 6], 2);
    totals(&["3d6 hit 3+ reroll", "3d6 3+ reroll misses"], &[1, 2, 3, 6, 2], 2);
    totals(&["2d6+1 hit 3+ reroll"], &[1, 2, 2], 2);
    totals(&["2d6 hit 2+ save 4+ reroll"], &[2, 2, 1, 4, 6], 0);
}

#[test]
fn rolls_are_repeated_and_listed() {
    let all = |typed, faces| {
        rolling(typed, faces, |rolled| {
            rolled.rolls.iter().filter_map(Roll::total).collect::<Vec<_>>()
        })
    };
    assert_eq!(all("6x 4d6kh3", &[2; 24]), [6; 6]);
    assert_eq!(all("2× 1d6", &[1, 2]), [1, 2]);
    assert_eq!(all("2d6; d20", &[3, 4, 20]), [7, 20]);
    assert_eq!(all("2d6 # left; d20 right", &[3, 4, 20]), [7, 20]);
}

#[test]
fn a_label_is_kept_whole_and_as_typed() {
    for typed in ["2d6 ! Rally", "2d6 # Rally", "2d6#Rally", "2d6 !Rally", "2d6 Rally"] {
        assert_eq!(label(typed, &[6, 4]), "Rally");
    }
    for words in [
        "rally the left",
        "khaki",
        "dragoons",
        "95th Rifles",
        "hit the flank",
        "save",
        "total war",
        "keep the line",
        "turn 3",
        "MiG-15 fires",
        "Davout",
        "Кутузов",
        "to rally",
        "ranks 1-3",
    ] {
        assert_eq!(label(&format!("2d6 {words}"), &[3, 4]), words);
        assert_eq!(shown(&format!("2d6 {words}"), &[3, 4]), "[3, 4] = 7");
    }
    for words in ["@everyone", "left\\", "kh3 4+", "hold; then charge"] {
        assert_eq!(label(&format!("d6 ! {words}"), &[6]), words);
    }
}

#[test]
fn a_mistyped_modifier_is_an_error_with_the_nearest_form() {
    refused("4d6 kh", &["4d6 kh1"]);
    refused("4d6kz3", &["“kz3”", "4d6kh3"]);
    refused("4d6 kz3", &["4d6 kh3"]);
    refused("2d6 totl 7+", &["2d6 total 7+"]);
    refused("9d6 hit 3+ wond 4+", &["9d6 hit 3+ wound 4+"]);
    refused("2d6 rally +1", &["“+1”"]);
    refused("d6 and d8", &["“d8”"]);
    refused("4d6+2 kh3", &["straight after"]);
    refused("(2d6", &["(2d6)"]);
    refused("2d6*1.5", &["whole numbers"]);
    for typed in [
        "",
        "d",
        "2d",
        "2d6+",
        "d6; x",
        "2d6)",
        "2d6rally",
        "d0",
        "d[]",
        "d[1,",
        "2d6 total",
        "3d6!!",
        "9d6 hit 3",
    ] {
        refused(typed, &[]);
    }
}

#[test]
fn a_limit_is_named() {
    for typed in [
        "5000000d6",
        "10001d6",
        "2x 5001d6",
        "5000d6+5001d6",
        "(d6*2000)d6",
        "d6!",
        "99999999999999999999d6",
    ] {
        refused(typed, &["10,000"]);
    }
    refused("1d99999999999999999999", &["1,000,000 sides"]);
    refused("d1000001", &["1,000,000 sides"]);
    refused("101x 1d6", &["100 repeats"]);
    refused("100x 1d6; d6", &["100 repeats"]);
    refused(&format!("d6 # {}", "a".repeat(496)), &["500 characters"]);
    let nested = |levels| format!("{}1{}", "(".repeat(levels), ")".repeat(levels));
    refused(&nested(21), &["20 levels"]);
    totals(&[&nested(20)], &[], 1);
    totals(&["10000d1000000"], &[1_000_000; 10_000], 10_000_000_000);
}

#[test]
fn a_roll_with_no_end_or_no_answer_names_the_cause() {
    for typed in ["1d1!", "d6 ir6", "d6ie1", "d2!rr1", "d[3,3]rr3"] {
        refused(typed, &["never end"]);
    }
    refused("d6/0", &["division by zero"]);
    for typed in [
        "9223372036854775807+d6",
        "9223372036854775808",
        "(-9223372036854775807-1)/-1",
        "2d[9223372036854775807]",
    ] {
        refused(typed, &["overflow"]);
    }
}

#[test]
fn a_large_pool_shows_a_count_for_each_face_and_hides_no_die() {
    assert_eq!(
        shown("10d6ro1dl2", &[1, 2, 2, 4, 4, 4, 6, 6, 6, 6, 5]),
        "[4s ×3, 5s ×1, 6s ×4; dropped ~2s ×2~; rerolled ~1s ×1~] = 41"
    );
}

#[test]
fn a_roll_says_how_it_was_read() {
    let reading = |typed: &str| typed.parse::<Notation>().unwrap().lines[0].reading();
    assert_eq!(reading("2d6 +4"), "the sum of 2 d6 plus 4");
    assert_eq!(reading("3d6+1 4+"), "3 d6, +1 to each die, counting each 4 or more");
    assert_eq!(
        reading("4d6r2k3"),
        "the sum of 4 d6, rerolling any 2 or less once, keeping the highest 3"
    );
    assert_eq!(reading("d20 total 9-"), "one d20; passes on a total of 9 or less");
    assert_eq!(
        reading("9d6 hit 3+ save 5+ ro1"),
        "9 d6, to hit on 3 or more; successes roll to save on 5 or more, rerolling any 1 once; failures count"
    );
}

#[test]
fn a_check_passes_or_fails_and_is_saved_as_typed() {
    let check: Check = "2d6 total 7+".parse().unwrap();
    let checked = check.roll(&mut |_| 4).unwrap();
    assert!(checked.passed);
    assert_eq!(checked.text.to_string(), "2d6 total 7+ [4, 4] = 8: passed");
    assert!(!check.roll(&mut |_| 3).unwrap().passed);
    let saved = serde_json::to_string(&check).unwrap();
    assert_eq!(saved, r#""2d6 total 7+""#);
    assert_eq!(serde_json::from_str::<Check>(&saved).unwrap(), check);

    let one_die: Check = "d6 4+".parse().unwrap();
    assert_eq!([3, 4].map(|face| one_die.roll(&mut |_| face).unwrap().passed), [false, true]);
    for typed in ["2d6", "2d6 4+", "2x 2d6 total 7+", "d6 4+; d6 4+"] {
        assert!(typed.parse::<Check>().is_err(), "{typed}");
    }
}
