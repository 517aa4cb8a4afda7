//! Rules as players write them. Each is rolled with fixed faces, and its odds are enumerated.

use super::notation::{refused, shown};
use super::odds::agrees;
use super::rolling;
use crate::dice::{Check, Notation};

/// The forms, which are parted by `|`, all give this result with these faces.
#[track_caller]
fn give(forms: &str, faces: &[u32], expected: &str) {
    let forms = forms.split('|').map(str::trim);
    for typed in forms.clone() {
        let result = rolling(typed, faces, |rolled| rolled.rolls[0].result().to_string());
        assert_eq!(result, expected, "{typed}");
        assert_eq!(typed.parse::<Notation>().unwrap().labels().next(), None, "{typed}");
    }
    // Forms that are read alike have the same odds, and enumeration is slow.
    let mut readings = std::collections::BTreeSet::new();
    forms
        .filter(|typed| readings.insert(typed.parse::<Notation>().unwrap().reading()))
        .for_each(|typed| agrees(typed, 0.0));
}

#[test]
fn targets_are_read_in_words() {
    let faces = [6, 4, 1, 5];
    give(
        "4d6 hitting on 4+ | 4d6 on 4s | 4d6 hitting on 4's | 4d6 4 or more | 4d6 4s or better | 4d6 target 4 |
         4d6 needing 4 | 4d6, hits on fours | 4d6 at least 4 | 4d6 4 and up | 4d6 4 plus | 4d6 4s to hit | 4d6 BS4+",
        &faces,
        "3 hits",
    );
    give(
        "4d6 needing 5s | 4d6 on 5 or 6 | 4d6 on 5-6 | 4d6 5s and 6s | 4d6 4 or less",
        &faces,
        "2 hits",
    );
    give("4d6=6 | 4d6 = 4 | 4d6==5 | 4d6 6s | 4d6 count 4s | 4d6 on 1s", &faces, "1 hit");
    give("2d6+1 on 5 or 6 | 2d6 5+ +1 to hit", &[6, 4], "2 hits");
    give("2d6=3 reroll misses", &[3, 6, 3], "2 hits");
    give("2d6 total 8 or less | 2d6 total=7 | 2d6 vs DC 7 | 2d6 dc7", &[3, 4], "7: passed");
}

#[test]
fn a_target_belongs_to_the_name_before_or_after_it() {
    give(
        "2d4 2+ to hit 3+ to wound 4+ to save | 2d4 2+ hit, 3+ wound, 4+ save | 2d4 2+ wound 3+ save 4+ |
         2d4 2+ wound 3+ 4+ save | 2d4 hitting on 2s, wounding on 3s, saving on 4s | 2d4 2s to hit 3s to wound sv4+ |
         2d4 2+ to hit then 3+ to damage and save on 4",
        &[2, 2, 3, 3, 3, 4],
        "1 unsaved",
    );
    give("3d6 5+ to save", &[5, 4, 1], "2 unsaved");
    refused("4d6 3+ to hit 4+ to wound 5+", &["“5+”", "no stage"]);
    refused("4d6 3+ hit 4+ wound 5+", &["no stage"]);
}

#[test]
fn rerolls_are_read_in_words() {
    give(
        "2d6 4+ re-roll 1s | 2d6 4+ rerolling ones | 2d6 re-rolling 1's 4+ | 2d6 4+, re roll hit rolls of 1",
        &[1, 2, 6],
        "1 hit",
    );
    give(
        "2d6 4+ rerolling misses | 2d6 4+ with rerolls | 2d6 4+ re-roll all failed hits | 2d6 4+ reroll 1s and 2s | 2d6 4+ reroll 1-2",
        &[1, 2, 6, 4],
        "2 hits",
    );
    give("2d6 4+ reroll successes", &[4, 2, 1], "0 hits");
    give(
        "d6 hit 3+ wound 4+ reroll 1s to hit | d6 3+ rerolling 1s to hit 4+ to wound | d6 hit 3+ wound 4+ reroll hits",
        &[1, 3, 4],
        "1 wound",
    );
    give(
        "d6 hit 3+ wound 4+ twin-linked | d6 hit 3+ reroll wounds wound 4+",
        &[3, 3, 4],
        "1 wound",
    );
    give("d6 hit 3+ wound 4+ reroll 1s to hit and wound", &[1, 3, 1, 4], "1 wound");
    refused("d6 3+ to hit reroll wounds", &["wound stage"]);
    give("d6 save 3+ reroll ap-1", &[3, 4], "0 unsaved");
}

#[test]
fn dice_are_kept_in_words() {
    let faces = [5, 1, 3];
    give(
        "3d6 best 2 | 3d6 highest 2 | 3d6 discard lowest | 3d6 keep the best two | 3d6, dropping the lowest die | 3d6 keep 2",
        &faces,
        "8",
    );
    give(
        "3d6 lowest 2 | 3d6 worst 2 | 3d6 discard the highest | 3d6 take the 2 lowest",
        &faces,
        "4",
    );
    give("3d6 drop highest and lowest | 3d6 discard the lowest and the highest", &faces, "3");
    refused("3d6 keep highest and lowest", &["“and lowest”"]);
    give("3d6+1 best 2 | 3d6 best 2 +1 | 3d6 best 2 plus 1", &faces, "9");
    give("d20+5 with advantage | d20 adv +5", &[3, 12], "17");
    give("d20 disadvantage", &[3, 12], "3");
    give("d6/2 round up | d6/2 (rounded up)", &[3], "2");
    give("(d6-6)/2 rounding up", &[3], "-1");
}

#[test]
fn piercing_worsens_the_save_unless_an_invulnerable_one_is_better() {
    give(
        "3d6 save 3+ ap-1 | 3d6 save 3+ AP 1 | 3d6 3+ save rend -1 | 3d6 save 3+ -1 rend | 3d6 save 3+ -1 to save",
        &[3, 4, 1],
        "2 unsaved",
    );
    give("d6 hit 2+ ap-2 save 3+ | d6 hit 2+ save 3+ ap-2 6++", &[2, 4], "1 unsaved");
    give(
        "d6 hit 2+ save 3+ ap-2 4++ | d6 hit 2+ invuln 4+ save 3+ ap-2 | d6 hit 2+ 4++ ap-3",
        &[2, 4],
        "0 unsaved",
    );
    refused("4d6 4+ ap-1", &["save stage"]);
}

#[test]
fn critical_hits_add_dice_or_skip_a_stage() {
    give(
        "4d6 4+ sustained 1 | 4d6 4+ Sustained Hits 1 | 4d6 4+ 6s count double | 4d6 4+, sixes count as 2 hits",
        &[6, 4, 1, 2],
        "3 hits",
    );
    give("2d6 4+ sustained d3", &[6, 4, 3], "5 hits");
    give("2d6 4+ crit 5+ sustained 2", &[5, 4], "4 hits");
    give("2d4 hit 3+ lethal hits wound 3+ | 2d4 hit 3+ wound 3+ lethal", &[4, 3, 1], "1 wound");
    give(
        "d4 hit 3+ sustained 1 lethal hits wound 3+ devastating wounds save 2+",
        &[4, 4, 1],
        "2 unsaved",
    );
    give("2d3 hit 2+ wound 2+ 3s count double", &[2, 2, 3, 1], "2 wounds");
    assert_eq!(shown("3d6 4+ lethal hits", &[6, 4, 1]), "[6, 4, 1], 1 lethal → 2 hits");
    assert_eq!(
        shown("2d6 hit 3+ sustained 1 lethal hits wound 4+", &[6, 3, 4, 1]),
        "hit 3+ [6, 3], 1 extra, 1 lethal → 3 hits\nwound 4+ [4, 1], 1 without a roll → 2 wounds"
    );
    refused("4d6 hit 3+ lethal hits save 4+", &["must come next"]);
    refused("4d6! 4+ sustained 1", &["exploded"]);
    refused("4d6 3- 6s count double", &["do not all succeed"]);
}

#[test]
fn damage_is_dealt_after_the_saves() {
    give("2d6 4+ damage d3 | 2d6 4+ d3 damage | 2d6 4+, dmg D3", &[4, 5, 1, 3], "4 damage");
    give("2d4 hit 2+ save 3+ damage 2 | 2d4 hit 2+ 2 damage save 3+", &[2, 2, 1, 3], "2 damage");
    give("d6 4+ damage d4-2", &[4, 1], "0 damage");
    give("3d4kh2 3+ damage d2", &[3, 4, 4, 1, 2], "3 damage");
    give(
        "d4 hit 2+ damage d2+1 fnp 4+ | d4 hit 2+ 4+++ damage d2+1 | d4 hit 2+ damage d2+1 ward 4+",
        &[2, 1, 4, 1],
        "1 damage",
    );
    assert_eq!(
        shown("2d6 hit 3+ save 4+ damage d3 fnp 5+", &[3, 3, 1, 4, 2, 5, 1]),
        "hit 3+ [3, 3] → 2 hits\nsave 4+ [1, 4] → 1 unsaved\ndamage [2] → 2 damage\nfnp 5+ [5, 1] → 1 damage"
    );
    refused("d6 2+ sustained 99999 damage 0d6", &["10,000"]);
}

#[test]
fn faces_come_in_ranges_and_multiples() {
    give("d[0-9] | d[0..9] | d[0–4, 5-9]", &[1], "0");
    give("d[-2..2] | d[2x 0, 3x 2]", &[5], "2");
    give(
        "2d[2x infantry, cavalry] | 2d[infantry x2, cavalry] | 2d[infantry (×2), cavalry]",
        &[2, 3],
        "1 infantry, 1 cavalry",
    );
    give("d[hit*2, miss] | d[hit×2, miss]", &[2], "1 hit");
    give("d[2xp, 1 hit]", &[1], "1 2xp");
    give("2 AvD | 2avd | 2 average dice", &[1, 6], "7");
    refused("d[0-1000]", &["limit is 1000"]);
    refused("d[99999999999999999999x a]", &["too many faces"]);
    refused("d[9-0]", &["low to high"]);
}

#[test]
fn scatter_and_artillery_dice_are_read_one_by_one() {
    give("scatter | scatter die | dScatter", &[2], "hit");
    give("scatter + artillery", &[3, 9, 4], "arrow to 9 o’clock, 8");
    give("2 artillery | 2 artillery dice", &[5, 6], "10, misfire");
    let notation: Notation = "scatter".parse().unwrap();
    assert!((notation.odds().unwrap()[0].mean() - 1.0 / 3.0).abs() < 1e-12);
}

#[test]
fn any_pool_can_be_tallied() {
    let faces = [6, 1, 5, 6];
    give("4d6 tally | 4d6 by face", &faces, "1s ×1, 5s ×1, 6s ×2");
    give("4d6 5=shock 6=kill | 4d6 5s = shock, 6s = kill", &faces, "1 shock, 2 kill");
    give("4d6 2-4=pin 5+=hit | 4d6 2,4=pin 5 or 6=hit", &faces, "0 pin, 3 hit");
    give("3d4 best 2 1=miss 4=double phase", &[1, 1, 4], "1 miss, 1 double phase");
    refused("4d6 5+=hit 6=kill", &["both"]);
    refused("4d6 7=kill", &["no face"]);
    refused("4d6+1 tally", &["nothing added"]);
    refused("d1000 tally", &["100 sides"]);
}

#[test]
fn an_opposed_roll_says_who_won_by_how_much_and_whether_it_was_doubled() {
    give(
        "d6+3 vs d6+2 | d6+3 v d6+2 | d6+3 vs. d6+2 | d6+3 against d6+2",
        &[5, 2],
        "8 against 4: the first wins by 4, doubled",
    );
    give("d6+3 vs d6+2", &[4, 2], "7 against 4: the first wins by 3");
    give("d6+3 vs d6+2", &[1, 2], "4 against 4: a tie");
    give("d6-2 vs d6-2", &[1, 2], "-1 against 0: the second wins by 1");
    give("2d6 vs 8", &[4, 5], "9 against 8: the roll wins by 1");
    give("2d4 3+ vs 2d4 4+", &[3, 1, 4, 4], "1 against 2: the second wins by 1, doubled");
    give(
        "d6+3 Knights vs d6+4 Spears | (Knights) d6+3 vs (Spears) d6+4 | Knights: d6+3 vs Spears: d6+4",
        &[1, 1],
        "4 against 5: a win for Spears by 1",
    );
    assert_eq!(shown("d6+3 vs d6+2", &[1, 2]), "[1] + 3 vs [2] + 2 → 4 against 4: a tie");
}

#[test]
fn an_opposed_roll_has_the_odds_of_every_pair_of_faces() {
    let notation: Notation = "d6+3 vs d6+2".parse().unwrap();
    let odds = notation.odds().unwrap();
    let contest = odds[0].contest.unwrap();
    let chances = [contest.wins, contest.doubles, [contest.tie; 2]]
        .map(|pair| pair.map(|chance| (chance * 36.0).round()));
    assert_eq!(chances, [[21.0, 10.0], [6.0, 1.0], [5.0, 5.0]]);
    assert_eq!(
        odds[0].summary()[0].to_string(),
        "Wins: the first 58.3% (doubling 16.7%) · the second 27.8% (doubling 2.78%) · a tie 13.9%"
    );
}

#[test]
fn notes_are_shown_and_change_nothing() {
    give("2d6+1[leader]-1[cover] | 2d6 +1 (leader) -1 (cover) | 2d6[fire]+2[ap 1]-2", &[3, 4], "7");
    give("2d6+1[aimed] 4+", &[3, 2], "1 hit");
    assert_eq!(shown("2d6+1[leader]-1[cover]", &[3, 4]), "[3, 4] + 1 (leader) − 1 (cover) = 7");
    for typed in [
        "(Morale) 2d6",
        "[Morale] 2d6",
        "Morale: 2d6",
        "2d6 4+ (Morale)",
        "2d6, Morale",
        "2x (Morale) 2d6",
    ] {
        assert_eq!(
            typed.parse::<Notation>().unwrap().labels().collect::<Vec<_>>(),
            ["Morale"],
            "{typed}"
        );
    }
    assert_eq!(shown("(Morale) 2d6", &[3, 4]), "[3, 4] = 7");
    agrees("(Morale) 2d6", 0.0);
}

#[test]
fn a_game_opens_with_a_check_that_only_the_first_release_accepted() {
    assert!("d6 3+ to hit 4+".parse::<Check>().is_err());
    let check: Check = serde_json::from_str(r#""d6 3+ to hit 4+""#).unwrap();
    assert_eq!([3, 4].map(|face| check.roll(&mut |_| face).unwrap().passed), [false, true]);
}
