//! What a system declares must fit in Discord.

use std::collections::BTreeSet;

use super::{setup, systems};
use crate::engine::Values;

fn assert_named(name: &str, help: &str) {
    let plain = name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-');
    assert!(plain && (1..=32).contains(&name.len()), "{name} is no command name");
    assert!((1..=100).contains(&help.chars().count()), "the help of {name} does not fit");
}

#[test]
fn every_declaration_fits_in_discord() {
    for rules in systems() {
        let (about, verbs) = (rules.about(), rules.verbs());
        assert!(about.pitch.chars().count() <= 60, "{}", about.pitch);
        assert!(about.lesson.concat().chars().count() <= 800, "{} has a long lesson", about.id);
        assert!(verbs.len() <= 25);
        assert_eq!(verbs.iter().map(|verb| verb.name).collect::<BTreeSet<_>>().len(), verbs.len());
        for verb in verbs {
            assert_named(verb.name, verb.help);
            assert!(verb.label.chars().count() <= 24, "{} is too long for a phone", verb.label);
            verb.args.iter().for_each(|arg| assert_named(arg.name, arg.help));
        }
        for option in about.options {
            assert_named(option.name, option.help);
            if let Values::Line { check, .. } | Values::Table { check, .. } = option.values {
                assert_eq!(check(option.built_in()), Ok(()));
                assert!(option.built_in().chars().count() <= 4000);
            }
        }
    }
}

#[test]
fn every_side_of_a_sample_has_a_seat() {
    for rules in systems() {
        let setup = setup(rules, rules.about().sample.built_in, &[]).unwrap();
        let seats = rules.seats(&setup).unwrap();
        let sides: BTreeSet<_> = seats.iter().map(|seat| setup.roster.entry(*seat).side).collect();
        assert_eq!(sides.len(), setup.roster.sides.len());
    }
}
