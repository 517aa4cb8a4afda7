//! The rolls that the first release's manual gave as examples.

use crate::dice::Notation;

/// Each with its results when the dice fall 6, 1, 4, 2, 5, 3 over and over.
const MANUAL: &[(&str, &str)] = &[
    ("2d6|2d6 # rally|2d6 ! rally|2d6 rally the left", "7"),
    ("2d6+3", "10"),
    ("2d6 +4", "11"),
    ("(2d6+1)*10", "80"),
    ("d20|d100|d%", "6"),
    ("10d6 4+|10d6 t4|10d6>=4|10d6 3-|10d6 tl3|10d6<=3", "5 hits"),
    ("10d6+1 4+", "6 hits"),
    ("6d6 6+", "1 hit"),
    ("2d6+1 total 7+", "8: passed"),
    ("2d6 total 8-", "7: passed"),
    ("20d6 hit 3+ wound 4+ save 5+", "5 unsaved"),
    ("200d6 hit 3+ wound 4+ save 5+", "45 unsaved"),
    ("2d6 hit 3+ ro1|2d6 hit 3+ reroll", "2 hits"),
    ("4d6kh3|4d6k3|4d6dl1|4d6d1", "12"),
    ("4d6kl2", "3"),
    ("4d6dh1", "7"),
    ("4d6ro1|4d6rr1", "17"),
    ("4d6r2|4d6ir2", "18"),
    ("3d6e|3d6e6|3d6!|3d6ie6", "13"),
    ("(2d6)d6", "25"),
    ("d66", "61"),
    ("d666", "614"),
    ("2dAv", "7"),
    ("4dF", "1"),
    ("d[1,1,2,5]", "5"),
    ("4d[infantry,cavalry,flag]", "1 infantry, 1 cavalry, 2 flag"),
    ("6x 4d6kh3", "12; 14; 12; 12; 14; 12"),
    ("2d6; d20", "7; 4"),
    ("150d6", "525"),
    ("40d20", "139"),
    ("30d10kh12", "63"),
    ("20d6!kh5", "43"),
    ("10000d6", "34999"),
    ("1000d20kh500", "2500"),
];

#[test]
fn every_roll_in_the_first_manual_gives_the_same_result() {
    for (forms, expected) in MANUAL {
        for typed in forms.split('|') {
            let notation = Notation::read(typed).unwrap();
            assert_eq!(Notation::as_first_released(typed).as_ref(), Some(&notation), "{typed}");
            let mut faces = [6, 1, 4, 2, 5, 3].into_iter().cycle();
            let rolled = notation.roll(&mut |sides| faces.next().unwrap().min(sides)).unwrap();
            let results = Vec::from_iter(rolled.rolls.iter().map(|it| it.result().to_string()));
            assert_eq!(results.join("; "), *expected, "{typed}");
        }
    }
}

#[test]
fn what_the_first_manual_refused_is_still_refused() {
    for typed in ["10d6>4", "10d6<3", "4d6ro<2", "3xd6", "2d6 7+", "4d6kz3", "1d1!"] {
        assert!(Notation::read(typed).is_err(), "{typed}");
    }
}
