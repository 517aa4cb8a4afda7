//! Saved rolls inside longer ones.

use super::odds::agrees;
use crate::dice::Notation;

const SAVED: [(&str, &str); 9] = [
    ("morale", "2d6"),
    ("morale 2", "3d6"),
    ("Heavy cavalry", "d6+4 # shock"),
    ("rally", "2d6 total 7+"),
    ("battle", "d[2x infantry, cavalry]"),
    ("shot", "1d6 4+"),
    ("musketry", "3d6 4+"),
    ("both", "d6; d8"),
    ("morale", "d20"),
];

#[test]
fn a_name_is_replaced_wherever_dice_could_stand() {
    for (typed, dice) in [
        ("morale+2", "2d6+2"),
        ("Morale - 2 # under morale", "2d6 - 2 # under morale"),
        ("morale-2", "2d6-2"),
        ("morale 2+1", "3d6+1"),
        ("2x morale", "2x 2d6"),
        ("d4 + morale; morale", "d4 + 2d6; 2d6"),
        ("morale total 8-", "2d6 total 8-"),
        ("heavy cavalry*2", "(d6+4)*2"),
        ("10-heavy cavalry", "10-(d6+4)"),
        ("heavy cavalry+1[morale] vs morale", "d6+4+1[morale] vs 2d6"),
        ("(Rally) morale+1", "(Rally) 2d6+1"),
        ("rally+1 the left", "2d6+1 total 7+ the left"),
        ("3 battle", "3d[2x infantry, cavalry]"),
        ("3dbattle", "3d[2x infantry, cavalry]"),
        ("2 shot save 5+", "2d6 4+ save 5+"),
        ("musketry -1 to hit", "3d6 4+ -1 to hit"),
        ("d4+musketry", "d4+(3d6 4+)"),
    ] {
        assert_eq!(Notation::expand(typed, &SAVED).unwrap().dice, dice);
        dice.split(';').for_each(|roll| agrees(roll, 0.0));
    }
}

#[test]
fn a_name_in_a_label_or_a_note_is_left_alone() {
    for typed in [
        "2d6 morale",
        "2d6 4+ morale",
        "(Morale) d6",
        "d6+1 (morale)",
        "d[morale,rally]",
        "d6 # +morale",
        "morales+1",
    ] {
        assert_eq!(Notation::expand(typed, &SAVED).unwrap().used, [0; 0], "{typed}");
    }
}

#[test]
fn what_cannot_be_part_of_a_roll_is_refused() {
    for (typed, reason) in [
        ("musketry+1", "Write 3d6+1 4+ to change each die, or (3d6 4+)+1 to change the count."),
        ("3 morale", "Write 3x 2d6 for separate rolls."),
        ("both+1", "several rolls"),
        ("1+rally", "only begin"),
    ] {
        let refusal = Notation::expand(typed, &SAVED).expect_err(typed).to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
}
