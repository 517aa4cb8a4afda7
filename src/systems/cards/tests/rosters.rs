//! Who is a leader, who is a unit, and what a roster cannot say.

use super::*;

const FOE: &str = "\nBlue\n- Foe\n-- Foes";

fn fault(red: &str) -> String {
    Game::dealt(&format!("Red\n{red}{FOE}"), &[], "").err().expect("a fault").0
}

#[test]
fn a_leader_is_at_the_top_or_has_figures_or_subordinates() {
    let red = "Red\n- Top\n-- Rated, rating 2\n-- Senior\n--- Foot\n---- Corporal, NCO";
    let game = Game::new(&format!("{red}{FOE}"), &[]);
    assert_eq!(game.awaited(), ["Top", "Rated", "Senior", "Corporal"]);
    says(game.panel("nobody"), "Top, chief · 0/3 cards · initiative 13\nRated · 0/2 cards");
}

#[test]
fn a_side_need_not_have_a_chief() {
    for red in ["- A\n-- Foot\n- B\n-- Horse", "- A, not chief\n-- B\n--- Horse"] {
        let mut game = Game::new(&format!("Red\n{red}{FOE}"), &[]);
        game.play("Red", "check");
        says(game.refusal("Red", "pass-card"), "this side has none");
    }
}

#[test]
fn leaders_only_drops_units_but_reads_a_bare_list_as_leaders() {
    assert_eq!(Game::sample(&[("units", "off")]).state.field.leader_ids().count(), 6);
    let game = Game::new("Red\n- Top\n-- Left\n-- Right\nBlue\n- Foe", &[("units", "off")]);
    assert_eq!(game.awaited(), ["Top", "Left", "Right"]);
}

#[test]
fn each_fault_names_its_line_and_its_cure() {
    says(fault("- A, chief\n- B, chief"), "Line 3 (B): a side has one chief, and that is A.");
    says(fault("- A\n-- B, non-com"), "Line 3 (B): a non-com stands directly under his unit.");
    says(fault("- A\n-- Foot\n--- B, non-com\n--- C, non-com"), "Foot already has B");
    says(fault("- A\n-- Foot\n--- B, non-com, rating 5"), "Leave his rating out.");
    says(fault("- A\n-- Foot\n--- B, non-com, chief"), "cannot be the chief");
    says(
        fault("- A\n-- Foot\n--- B, non-com\n---- Horse"),
        "a unit stands directly under its leader",
    );
    says(fault("- Rifles, light"), "only a unit can be light");
    says(fault("- A, initiative 21"), "1 to 20");
    says(Game::dealt("Red\n- A\n-- Foot", &[], "").err().unwrap().0, "from 2 to 6 sides");
    says(Game::dealt("Red\n- A\nBlue\n- B", &[], "").err().unwrap().0, "“Leaders only”");
}

#[test]
fn three_sides_take_their_phases_in_order() {
    let mut game = Game::new("Red\n- A\nBlue\n- B\nGreen\n- C", &[("units", "off")]);
    for (late, next) in [
        ("A", "Turn 1 · Blue command phase"),
        ("B", "Turn 1 · Green command phase"),
        ("C", "Turn 2 · Red command phase"),
    ] {
        says(game.time_out(late), next);
    }
}

#[test]
fn the_manual_shows_the_sample_armies() {
    says(include_str!("../../../../docs/cards.md"), Cards::ABOUT.sample.built_in);
}

/// Enough cards to empty the deck, a side with no chief, and a leader with no units.
const ODD_ARMIES: &str = "Red
- Chief, chief, rating 9, initiative 19
-- Left, rating 9, initiative 19
--- Foot
---- Corporal, non-com
--- Scouts, light
---- Sergeant, non-com
--- Guns
-- Aide, rating 1
Blue
- First, rating 9, initiative 19
-- Horse
-- Pikes
- Second, rating 9, initiative 19
-- Bows, light
Green
- Loner, rating 9, initiative 19
- Hermit, rating 9, initiative 19";

#[test]
fn odd_armies_play_on_and_keep_their_secrets() {
    for options in [&[][..], &[("die", "card")], &[("units", "off")]] {
        crate::systems::suites::play_at_random::<Cards>(ODD_ARMIES, options, 0..2);
    }
}
