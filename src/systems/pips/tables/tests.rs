use proptest::prelude::*;

use super::Outcome::{Active, Attack, Hold, Retire};
use super::{Chart, Distances, penalty};

const CHART: &str = include_str!("../../../../config/pips/chart.txt");
const DISTANCES: &str = include_str!("../../../../config/pips/distances.txt");

#[test]
fn the_default_chart_gives_each_total_its_outcome() {
    let chart = Chart::read(CHART).unwrap();
    let in_reach = [-4, 3, 4, 5, 6, 9, 10, 14].map(|total| chart.outcome(total, true));
    assert_eq!(in_reach, [Retire, Retire, Hold, Hold, Active, Active, Attack, Attack]);
    let out_of_reach = [2, 3, 5, 6, 14].map(|total| chart.outcome(total, false));
    assert_eq!(out_of_reach, [Retire, Hold, Hold, Active, Active]);
}

#[test]
fn a_chart_is_read_however_it_is_laid_out() {
    for text in [
        "\u{feff}My chart, 2nd edition\r\nIN REACH:\r\n• Attack = 10+\r\n• Active – 6 to 9\r\n• Hold 4 or 5\r\n• Retire ≤3\r\n\
         Not in reach\r\n2 or under: retire\r\n3–5 - hold\r\nover 5 active\r\nattack: never",
        "In: retire up to 3, hold 4, 5, active 6-9, attack 10 and up\nOut: retire <3; hold 3 - 5; active >=6",
        "| | Retire | Hold | Active | Attack |\n|---|---|---|---|---|\n\
         | In charge reach | 3 or less | 4-5 | 6-9 | 10 or more |\n| Out of reach | 2 or less | 3-5 | 6 or more | - |",
        "attack,active,hold,retire,\n10+,6-9,4-5,3 or less,in reach\n,6+,3-5,2 or less,out of reach",
        "outcome\tin reach\tout of reach\nretire\t3 or less\t2 or less\nhold\t4-5\t3-5\nactive\t6-9\t6+\nattack\t10+\t",
        "\"in reach\",\"retire\",\"less than 4\"\nin reach,hold,4-5\nin reach,active,6-9\nin reach,attack,10+\n\
         out of reach,retire,2 or less\nout of reach,hold,3-5\nout of reach,active,6+",
    ] {
        assert_eq!(Chart::read(text), Chart::read(CHART), "{text}");
    }
}

#[test]
fn a_bad_chart_is_refused_with_its_cause() {
    for (good, bad, cause) in [
        ("6-9", "7-9", "In charge reach: no outcome covers 6."),
        ("3-5", "5", "Out of reach: no outcome covers 3 to 4."),
        ("3 or less", "2-3", "no outcome covers 1 or less"),
        ("10 or more", "10-12", "no outcome covers 13 or more"),
        ("4-5", "4-6", "hold (4 to 6) overlaps active (6 to 9)"),
        ("4-5", "5 or less", "overlaps"),
        (
            "attack",
            "atack",
            "Line 7 (“atack: 10 or more”): the outcomes are retire, hold, active and attack. Did you mean “attack”?",
        ),
        ("4-5", "4.5", "write totals as"),
        ("4-5", "04-May", "write totals as"),
        ("4-5\n", "4-5 ", "a line of its own"),
        ("In charge reach", "", "put a line above it"),
        (CHART, "", "needs a line “In charge reach”"),
    ] {
        let refusal = Chart::read(&CHART.replace(good, bad)).unwrap_err().0;
        assert!(refusal.contains(cause), "{bad}: {refusal}");
    }
}

#[test]
fn distances_are_read_however_they_are_written() {
    for text in [
        "Scale for 15mm figures\nToll: 1 pip for each full 20cm\n24-36cm: 1 pip, costs 2\n0–12 CM - 2 pips at 1 each\n\
         12 to 24 cm: cost 1, 1 pip\nbeyond 36 cm: 0",
        "distance in cm,most pips,cost\n12,2,1\n24,1,1\n36,1,2\nbeyond,0,\ntoll,20",
        "# Exported: 2016-06-02\ncost,most pips,distance\n1,2,12\n1,1,24\n2,1,36\n,20,toll",
        "Distance;Cost;Most pips\n12,0;1;2\n24;1;1\n36;2;1\ntoll;20",
    ] {
        assert_eq!(Distances::read(text), Distances::read(DISTANCES), "{text}");
    }
    for text in [
        "up to 4,5 in: 2 pips, cost 1\ntoll 8 in",
        "4½″ 2 1\ntoll 8\"",
        "unit: inches\n4.5, 2, 1\ntoll 8",
    ] {
        assert_eq!(Distances::read(text).unwrap().band_name(0), "up to 4.5 inches", "{text}");
    }
}

#[test]
fn bad_distances_are_refused_with_their_cause() {
    for (good, bad, cause) in [
        ("24 cm", "10 inches", "this is in inches, after cm"),
        ("12 cm", "120 mm", "measure in cm or in inches"),
        ("24 cm", "12 cm", "another band ends at the same distance"),
        ("2 pips", "7 pips", "the pips must be a whole number from 1 to 6"),
        ("cost 2", "cost 0", "the cost must be"),
        (", cost 2", "", "Line 5 (“up to 36 cm: 1 pip”): write a band as"),
        ("up to 12 cm: 2 pips, cost 1", "12, n/a, 1", "write a band as"),
        ("up to 12 cm: 2 pips, cost 1", "close: 12, two, 1", "write a band as"),
        ("every 20", "every 0", "above 0"),
        ("every 20", "2 pips every 20", "write the toll as"),
        ("toll every 20 cm", "", "needs a line like “toll"),
        (DISTANCES, "", "needs a line for each band"),
    ] {
        let refusal = Distances::read(&DISTANCES.replace(good, bad)).unwrap_err().0;
        assert!(refusal.contains(cause), "{bad}: {refusal}");
    }
}

#[test]
fn a_penalty_is_read_with_or_without_its_sign() {
    assert_eq!(["-2", "−2", " 2 ", "- 2", "0"].map(|text| penalty(text).unwrap()), [2, 2, 2, 2, 0]);
    assert!(["+2", "-7", "1.5", "two", ""].iter().all(|text| penalty(text).is_err()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_slip_of_the_thumb_is_read_or_refused_but_never_fatal(at in 0..=DISTANCES.len(), slip in "[-0-9 ,.;\"+<é½\n]{0,12}|\\PC{1,3}") {
        if let Ok(chart) = Chart::read(&[&CHART[..at], &slip, &CHART[at..]].concat()) {
            let written = format!("{}\n{}", chart.describe(true), chart.describe(false));
            prop_assert_eq!(Chart::read(&written), Ok(chart));
        }
        if let Ok(distances) = Distances::read(&[&DISTANCES[..at], &slip, &DISTANCES[at..]].concat()) {
            prop_assert!(distances.bands.iter().all(|band| band.most > 0 && band.cost > 0));
        }
    }
}
