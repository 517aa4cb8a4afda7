//! Rosters that these rules cannot play.

use super::*;

#[test]
fn a_faulty_roster_is_refused_with_its_line_and_cause() {
    for (scots, fault) in [
        ("- Bruce", "Line 2 (Bruce): this commander has no troops"),
        ("- Bruce\n-- Douglas, +1", "Line 3 (Douglas): this commander has no troops"),
        ("- Bruce\n-- Foot\n- Horse", "Line 4 (Horse): only the army commander stands"),
        ("- Bruce\n-- Douglas, army commander\n--- Foot", "Line 3 (Douglas): an army commander"),
        ("- Bruce, allied\n-- Foot", "Line 2 (Bruce): an army commander is not his own ally"),
        ("- Bruce, mounted\n-- Foot", "Line 2 (Bruce): only troops are “mounted”"),
        ("- Bruce\n-- Foot\n-- FOOT", "Line 4: “Foot” is already on line 3"),
        ("- Bruce, own formation\n-- Bruce's Formation", "Line 3 (Bruce's Formation): that is"),
        ("- Bruce, +12\n-- Foot", "Line 2"),
        ("- Bruce\n-- Foot\nIrish\n- Brian\n-- Kerns", "two sides, and this roster has 3"),
    ] {
        let armies = format!("Scots\n{scots}\nEnglish\n- Edward\n-- Knights");
        assert_says(Game::dealt(&armies, &[], "").err().unwrap().0, fault);
    }
}

#[test]
fn a_spreadsheet_gives_the_same_armies_as_an_outline() {
    let table = "side,name,parent,ability,army commander,own formation,mounted\n\
        Scots,Bruce,,3,yes,yes,\nScots,Horse,Bruce,,,,yes\nEnglish,Edward,,-3,yes,yes,yes";
    let outline = "Scots\n- Bruce +3, own formation\n-- Horse, mounted men-at-arms\n\
        English\n- Edward, -3, chief, own, mounted";
    let [table, outline] =
        [table, outline].map(|armies| serde_json::to_value(Game::new(armies, &[]).state).unwrap());
    assert_eq!(table, outline);
}

#[test]
fn the_manual_prints_the_sample() {
    assert_says(include_str!("../../../../docs/chaos.md"), Chaos::ABOUT.sample.built_in);
}
