use super::Free;
use crate::systems::suites::{Trial, play_at_random};

const THREE_SIDES: &str = "Red\n- Rupert\n-- Horse\nBlue\n- Fairfax, arrives turn 2\n-- Guns\n\
    Green\n- Leslie\n- Pikes";

#[test]
fn a_side_with_nobody_on_the_field_is_passed_over() {
    let mut game = Trial::<Free>::new(THREE_SIDES, &[]);
    assert_eq!(game.play("Red", "finish"), "Turn 1 · Green to move");
    assert_eq!(game.play("Leslie", "finish"), "Finished: Leslie.");
    assert!(game.play("Pikes", "finish").ends_with("Turn 2 · Red to move"));
    assert_eq!(game.play("Red", "finish"), "Turn 2 · Blue to move");
}

#[test]
fn whoever_plays_two_sides_finishes_only_the_one_that_is_moving() {
    let mut game = Trial::<Free>::new(THREE_SIDES, &[]);
    game.play("Red, Green", "finish");
    assert_eq!(game.awaited(), ["Leslie", "Pikes"]);
}

#[test]
fn a_note_is_opened_even_if_its_writer_runs_out_of_time() {
    let mut game = Trial::<Free>::new(THREE_SIDES, &[("turns", "together")]);
    assert_eq!(game.play("Red", "seal text:Charge.\nThen rally."), "");
    game.play("Green", "finish");
    assert!(game.time_out("Red").starts_with("Rupert wrote: “Charge. / Then rally.”\n"));
}

#[test]
fn three_sides_play_at_random() {
    for turns in ["alternate", "together"] {
        play_at_random::<Free>(THREE_SIDES, &[("turns", turns)], 0..3);
    }
}
