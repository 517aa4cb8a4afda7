//! Which trailing words are a label, and what is offered for those that are not.

use crate::dice::Notation;

const LABELS: &str = "rally the 42nd|Hill 304|Panzer IV|Panzer 4|Sherman 2|Tiger 131|fire at T34|fire at the T-34s|the 88s|\
    hex B4|move to E4|hex 1204|squad 2|2nd Platoon|1st Guards vs 2nd Line|vs French|vs 95th Rifles|against the wall|\
    Tiger vs M4|morale|morale check|damage|charge distance|artillery|artillery on Cheux|scatter|on the left|on Hill 112|\
    on 3rd Foot|top cover|highest ground|take the high ground|drop zone|best shot|Tally ho|Count Orlov|\
    press the advantage|exploding caisson|sustained fire|lethal volley|AP rounds|round 2|round up the stragglers|\
    double time|half-track|Times Square|target the church|need a miracle|B Company|V Corps|Route 66|Waterloo 1815|\
    KV-1|Me 109|shot 1 of 3|turn 2 phase 3|unit 4 morale|fire on 4 guns|at 12 inches|Grenadiers in cover|kill team|\
    save|save the guns|mortal wounds|Squad Alpha-1|for the Emperor!|the brave ones|one more time|over the top|\
    under fire|worst case|Max|melta|platoon no. 2|critical hit|hit location|Hit 2nd Platoon|pick a card";

/// Each has a `#` where the words begin that could be a rule.
const RULES: &str = "4d10 # c f1 t8|6d6 t4 # f1|4d6 # min 2|4d6 # sorted|3d6 # middle|3d6 # keep middle|3d6 # ignore 1s|\
    3d6 best 2 # of 3|d6 # halved|d6 # round up|d6 # open-ended|2d6 # no doubles|2d6 # reroll doubles|2d6 # to beat 7|\
    2d6 # leadership 8|2d6 # vs Ld 8|2d6 # vs 2 Para|2d6 # morale vs 8|2d6 # cover-1|2d6 # DRM 2|2d6 # damage x2|\
    2d6 # minus one|2d6 # shooting t4|2d6 # rally on a 6|2d6 # charge, drop the lowest|d20 # stealth with advantage|\
    d100 # bonus die|5d10 # 8 again|10d6 # needing four|10d6 # bolters re-rolling ones|10d6 4+ # reroll 1 die|\
    10d6 4+ # reroll one miss|10d6 4+ # exploding 6s|10d6 4+ # 6s auto wound|10d6 4+ # ones cancel successes|\
    10d6 4+ # Rapid Fire 1|10d6 4+ # melta 2|10d6 4+ # smite 1|10d6 4+ # (reroll 1s)|10d6 4+ # ap-1|10d6 4+ # twin-linked|\
    10d6 5+ # shock 6 kill|10d6 save 4+ # in cover|10d6 hit 3+ wound 4+ # anti-infantry 4+|\
    3d6 # lose the lowest|2d6 # or less|2d6 # re-rollable|10d6 hit 3+ # torrent|2d6 # min 3; d6 # halved|\
    3d6 # high|2d6 # doubles fail|2d6 # and scatter die|scatter die # and artillery die";

#[test]
fn names_places_and_numbers_stay_labels() {
    for dice in ["2d6", "d6+1", "10d6 4+"] {
        for label in LABELS.split('|') {
            let notation =
                Notation::read(&format!("{dice} {label}")).unwrap_or_else(|why| panic!("{why}"));
            assert_eq!(notation.labels().collect::<Vec<_>>(), [label]);
            assert_eq!(notation.reading(), Notation::read(dice).unwrap().reading(), "{label}");
        }
    }
}

#[test]
fn what_could_be_a_rule_is_refused_and_offered_as_a_label() {
    for marked in RULES.split('|') {
        let typed = marked.replace(" # ", " ");
        let misreading = Notation::read(&typed).expect_err(&typed);
        assert_eq!(misreading.as_label.as_deref(), Some(marked));
    }
}

#[test]
fn words_with_no_dice_are_not_a_label() {
    for typed in ["3#2d6", "5 apples", "3wh4+", "6 dice"] {
        assert_eq!(Notation::read(typed).expect_err(typed).as_label, None);
    }
    assert_eq!(Notation::read("2+2 # a sum").unwrap().labels().next(), Some("a sum"));
}

#[test]
fn a_suggestion_means_something_close() {
    for (typed, offered) in [
        ("10d6 4s", &["10d6 4+", "10d6 =4"][..]),
        ("3#2d6", &["3x 2d6"]),
        ("2d6 and scatter die", &["2d6; scatter die"]),
        ("6 dice hitting on 4s", &["6d6 hitting on 4s"]),
        ("2w6+1", &["2d6+1"]),
        ("2d6 8 or less", &["2d6 total 8-"]),
        ("2d6 needing 6", &["2d6 total 6+", "2d6 6+"]),
        ("2d6>7", &["2d6 total 7+", "2d6 total 8+"]),
        ("2d6 under 9", &["2d6 total 8-", "2d6 total 9-"]),
        ("2d6 vs Ld 8", &["2d6 total 8-", "2d6 total 8+"]),
        ("2d6+1 x2", &["(2d6+1)*2", "2x 2d6+1"]),
        ("2d6 rally +1", &["2d6 +1 # rally"]),
        ("2d6+1 leader -1 cover", &["2d6+1[leader] -1[cover]"]),
        ("morale 2d6", &["2d6 morale"]),
        ("Knights d6+3 vs Spears d6+2", &["Knights: d6+3 vs Spears: d6+2"]),
        ("10d6 5 shock 6 kill", &["10d6 5=shock 6=kill"]),
        ("10d6 4+ rr1s", &["10d6 4+ reroll 1s"]),
        ("3d6!>5", &["3d6ie5", "3d6! 5+"]),
        ("4d6 hit 3+ save 4+ D2", &["4d6 hit 3+ save 4+ damage 2", "4d6 hit 3+ save 4+ damage d2"]),
        ("6d6 t4 f1", &[]),
        ("4d6 ds6", &[]),
        ("4d6 mi2", &[]),
        ("3wh4+", &[]),
        ("10d6 hit 3+ mortal wounds on 6s", &[]),
        ("2d6 hill 3+", &["2d6 3+ # hill"]),
        ("10d6 4+ no rerolls", &[]),
    ] {
        let fixes = Notation::read(typed).expect_err(typed).fixes;
        assert_eq!(fixes.iter().map(|fix| &fix.dice).collect::<Vec<_>>(), offered, "{typed}");
    }
}

#[test]
fn the_first_release_took_rules_for_labels() {
    for (typed, reading) in [
        ("3d6 best 2", "the sum of 3 d6"),
        ("4d6 4+ re-roll 1s", "4 d6, counting each 4 or more"),
        ("d[0-9]", "a tally of one die of 1 own faces"),
        ("2 AvD", "2"),
    ] {
        assert_eq!(Notation::as_first_released(typed).unwrap().reading(), reading);
    }
}
