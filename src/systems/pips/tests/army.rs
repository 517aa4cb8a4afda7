use super::{ARMIES, Game, says};
use crate::systems::pips::Pips;
use crate::systems::pips::army::Level;
use crate::systems::suites::play_at_random;

#[test]
fn levels_follow_from_the_tree() {
    let game = Game::new(ARMIES, &[]);
    let levels = ["Soult", "Reille", "Foy", "Curto", "Rifles"].map(|name| game.member(name).level);
    assert_eq!(
        levels,
        [Level::Chief, Level::Corps, Level::Division, Level::Brigade, Level::Detached]
    );
}

#[test]
fn a_stated_level_stands_where_others_are_missing() {
    let game =
        Game::new("A\n- Hill, CinC\n-- Cole, corps\n--- Hay\nB\n- Foy, division\n-- Jamin", &[]);
    assert_eq!(game.member("Cole").level, Level::Corps);
    assert_eq!(game.member("Foy").level, Level::Chief);
}

#[test]
fn a_spreadsheet_may_give_levels_as_a_column_or_as_headings() {
    let by_parent = "side,name,parent,level,quality\nA,Hill,,chief,poor\nA,Cole,Hill,corps,\nA,Hay,Cole,brigade,\nB,Foy,,,\nB,Jamin,Foy,,";
    assert_eq!(Game::new(by_parent, &[]).member("Cole").level, Level::Corps);
    let by_levels =
        "side,commander,division,brigade,quality\nA,Hill,Cole,Hay,poor\nB,Soult,Foy,Jamin,";
    let game = Game::new(by_levels, &[]);
    assert_eq!(
        (game.member("Cole").level, game.member("Hay").quality.name()),
        (Level::Division, "poor")
    );
}

#[test]
fn a_bad_roster_is_refused_with_its_cause() {
    let cases = [
        ("- Hill", "Line 2 (Hill): a commander-in-chief needs troops"),
        ("- Hill\n-- Cole, division\n-- Hay", "Line 3 (Cole): a division commander needs troops"),
        ("- Hill\n-- Cole, division\n--- Leith, corps\n---- Hay", "cannot command Leith, a corps"),
        ("- Hill\n-- Cole\n--- Leith\n---- Hay\n----- Pack", "cannot command Leith, a corps"),
        ("- Hill\n-- Cole, chief\n--- Hay", "(Cole): a commander-in-chief has no superior"),
        ("- Hill\n-- Hay, brigade\n--- 1st Foot", "Move or leave out 1st Foot"),
        ("- Hay, brigade", "needs a commander-in-chief above it"),
        ("- Hill\n-- Hay\n- Cole\n-- Pack", "(Cole): Blue already has a commander-in-chief"),
        ("- Hill\n-- Rifles, detached, poor", "give it no quality"),
        ("- Hill\n-- Cole, divison\n--- Hay", "Did you mean “division”?"),
        ("- Hill\n-- Foy\n-- Foy", "“Foy” is already on line 3"),
    ];
    for (blue, cause) in cases {
        let roster = format!("Blue\n{blue}\nRed\n- Foy\n-- Jamin");
        says(Game::dealt(&roster, &[], "").err().unwrap().0, cause);
    }
    says(Game::dealt("Blue\n- Hill\n-- Hay", &[], "").err().unwrap().0, "at least two");
}

#[test]
fn the_manual_shows_the_sample_and_the_default_tables() {
    let manual = include_str!("../../../../docs/pips.md");
    for file in [
        include_str!("../../../../config/pips/armies.txt"),
        include_str!("../../../../config/pips/chart.txt"),
        include_str!("../../../../config/pips/distances.txt"),
    ] {
        says(manual, file);
    }
}

#[test]
fn odd_armies_and_tables_play_on_at_random() {
    let armies = "A\n- Hill, poor\n-- Hay, exceptional\n-- Guns, detached\n\
                  B\n- Soult\n-- Reille, corps\n--- Foy\n---- Jamin\n--- Curto\n-- Leval\n--- Picket, detached\n\
                  C\n- Castaños, exceptional\n-- Lapeña, corps, poor\n--- Grimarest";
    let distances =
        "up to 2.5 inches: 4 pips, cost 1\nup to 9 inches: 2 pips, cost 3\ntoll every 1.5 inches";
    play_at_random::<Pips>(armies, &[("distances", distances)], 0..4);
}
