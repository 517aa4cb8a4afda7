//! What holds for any text and any dice. The seed is fixed, so a failure repeats.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::dice::Notation;

/// Enough for ordinary rolls, and small enough to keep the tests quick.
const BUDGET: u64 = 300_000;

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1815), failure_persistence: None, ..Config::default() }
}

fn dice(seed: u64) -> impl FnMut(u32) -> u32 {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    move |sides| rng.random_range(1..=sides)
}

/// Pieces of notation in any order, which get further into the parser than random letters do.
fn jumble() -> impl Strategy<Value = String> {
    let pieces = "d|d6|2d6|3d4|d66|dF|dav|d%|d[|]|,|a|0|1|2|6|99|9223372036854775807|+|-|*|/|×|(|)|;|#|!| | | |x|kh|kl|dl|\
                  ro|r|rr|ir|e|ie|t|tl|>=|<=|<| 4+| 3-| total | hit | save | reroll|st|é|İ|\n|\u{200b}";
    let pieces = prop::collection::vec(select(pieces.split('|').collect::<Vec<_>>()), 0..8);
    (select(vec!["", "2d6", "d", "(3d4"]), pieces)
        .prop_map(|(start, pieces)| start.to_owned() + &pieces.concat())
}

/// Words of rules and of labels, in any order, after some dice.
fn phrase() -> impl Strategy<Value = String> {
    let pieces = "4+|3-|4|7|1|6s|4s|=6|>4|<7|+1|-1|d3|2d6|x2|kz3|kh|f1|t4|rr1s|to hit|to wound|save|wound|totl|total|on|needing|or more|\
                  under|re-roll|misses|best|drop|lowest|ap-1|sustained|lethal hits|damage|count double|exploding|vs|Ld|5=shock|\
                  tally|[leader]|(cover)|(|,|and|then|rally|Hill|the|2nd|dice|#|;";
    let pieces = prop::collection::vec(select(pieces.split('|').collect::<Vec<_>>()), 1..6);
    (select(vec!["2d6", "4d6", "4d6 4+", "3d6 hit 3+ wound 4+", "d6+1", "3", "morale"]), pieces)
        .prop_map(|(start, pieces)| format!("{start} {}", pieces.join(" ")))
}

fn well_formed() -> impl Strategy<Value = String> {
    let pool = (
        select(vec!["", "3", "4", "7", "(d3+2)"]),
        select(vec!["d4", "d6", "d10", "dAv", "d[-1,1,4,4]"]),
        select(vec!["", "", "ro4", "r2", "rr4", "ir2"]),
        select(vec!["", "", " e", " e4", "!"]),
        select(vec!["", "", " kh1", " kl1", " dl1", " dh1"]),
        select(vec!["", "", " 3+", "+1 4+", " 2-", " hit 3+ wound 4+ reroll save 4+"]),
    )
        .prop_map(|(size, die, reroll, explode, keep, count)| {
            format!("({size}{die} {reroll}{explode}{keep}{count})").replace(" !", "!")
        });
    let term = prop_oneof![3 => pool, 1 => (1..9).prop_map(|number: i32| number.to_string())];
    term.prop_recursive(2, 4, 2, |term| {
        (term.clone(), select(vec!["+", "-", "*", "/"]), term)
            .prop_map(|(left, sign, right)| format!("({left}{sign}{right})"))
    })
}

/// Rolls, shows and works out the odds, as far as each is not refused. True if it got to the end.
fn lies_within_its_odds(notation: &Notation, seed: u64) -> bool {
    let Ok(rolled) = notation.roll(&mut dice(seed)) else {
        return false;
    };
    assert!(
        rolled.shown().iter().all(|shown| !shown.lines.is_empty() && !shown.reading.is_empty())
    );
    let Ok(all) = notation.odds_within(BUDGET, 1 << 20) else {
        return false;
    };
    for odds in &all {
        assert!((odds.outcomes[0].at_least - 1.0).abs() < 1e-9);
        assert!(!odds.summary().is_empty() && !odds.at_least().is_empty());
    }
    if let Some(total) = rolled.rolls[0].total() {
        assert!(
            all[0].outcomes.iter().any(|outcome| outcome.value == total),
            "{total} is impossible"
        );
    }
    true
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn any_text_rolls_or_is_refused_with_a_reason(typed in prop_oneof![5 => jumble(), 4 => phrase(), 1 => "\\PC{0,20}"], seed: u64) {
        match typed.parse::<Notation>() {
            Ok(notation) => _ = lies_within_its_odds(&notation, seed),
            Err(refusal) => prop_assert!(refusal.0.ends_with(['.', '?']), "{refusal}"),
        }
    }

    #[test]
    fn every_suggestion_parses(typed in prop_oneof![jumble(), phrase()]) {
        let Err(misreading) = Notation::read(&typed) else { return Ok(()) };
        let said = misreading.to_string();
        for fix in &misreading.fixes {
            prop_assert!(said.contains(&fix.dice), "{said}");
            prop_assert!(Notation::read(&fix.dice).is_ok_and(|roll| roll.has_dice()), "{said}");
        }
        prop_assert!(!misreading.fixes.is_empty() || !said.contains("Did you mean"), "{said}");
        if let Some(labelled) = &misreading.as_label {
            prop_assert!(Notation::read(labelled).is_ok_and(|roll| roll.labels().count() > 0), "{labelled}");
        }
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn every_roll_lies_in_the_support_of_its_odds(typed in well_formed(), seed: u64) {
        let notation = typed.parse::<Notation>();
        prop_assume!(notation.is_ok_and(|notation| lies_within_its_odds(&notation, seed)));
    }
}
