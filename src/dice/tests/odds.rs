//! Computed odds against every way that the dice can fall.

use std::collections::BTreeMap;

use crate::dice::Notation;

/// Rolls every sequence of faces that is likelier than `floor`. The roller is the oracle: it shares
/// no arithmetic with the odds.
fn brute_force(notation: &Notation, word: Option<&str>, floor: f64) -> BTreeMap<i64, f64> {
    let mut chances = BTreeMap::new();
    let mut falls = vec![(Vec::new(), 1.0)];
    while let Some((faces, chance)) = falls.pop() {
        let (mut given, mut wanted) = (faces.iter().copied(), None);
        let mut filler = 0;
        let rolled = notation.roll(&mut |sides| {
            given.next().unwrap_or_else(|| {
                wanted.get_or_insert(sides);
                filler += 1;
                filler % sides + 1
            })
        });
        if let Some(sides) = wanted {
            let each = chance / f64::from(sides);
            let longer = (1..=sides).map(|face| ([faces.as_slice(), &[face]].concat(), each));
            falls.extend(longer.filter(|_| each > floor));
            continue;
        }
        let roll = &rolled.unwrap().rolls[0];
        let showing = roll.tally().into_iter().find(|(shown, _)| Some(*shown) == word);
        let value = roll.total().unwrap_or_else(|| showing.unwrap().1 as i64);
        *chances.entry(value).or_default() += chance;
    }
    chances
}

#[track_caller]
pub fn agrees(typed: &str, floor: f64) {
    let notation: Notation = typed.parse().unwrap();
    for odds in notation.odds().unwrap() {
        let counted = brute_force(&notation, odds.word, floor);
        let uncounted = 1.0 - counted.values().sum::<f64>();
        assert!(uncounted < 1e-3, "{typed}: {uncounted} was not enumerated");
        let total: f64 = odds.outcomes.iter().map(|outcome| outcome.chance).sum();
        assert!((total - 1.0).abs() < 1e-12, "{typed}: the chances add up to {total}");
        for outcome in &odds.outcomes {
            let over = outcome.chance - counted.get(&outcome.value).unwrap_or(&0.0);
            assert!(
                (-1e-12..uncounted + 1e-12).contains(&over),
                "{typed}: {outcome:?} is out by {over}"
            );
        }
        if floor == 0.0 {
            assert!(
                counted.keys().eq(odds.outcomes.iter().map(|outcome| &outcome.value)),
                "{typed}"
            );
        }
    }
}

#[test]
fn odds_equal_enumeration() {
    for typed in [
        "3d6+2",
        "0d6",
        "5",
        "d66",
        "d666",
        "d%",
        "2dAv",
        "4dF",
        "3d[-2,1,1,1000000]",
        "d6-d8",
        "-2d4",
        "d6*d6",
        "(d6-4)/d3",
        "d20/-3",
        "4d6 4+",
        "4d6 2-",
        "3d6+1 4+",
        "4d6kh3",
        "4d6kl2",
        "5d4dh1dl2",
        "5d4dh1",
        "4d4dl1",
        "2d6kh0",
        "4dFkh2",
        "2d6ro1",
        "3d4r2kh2",
        "2d6e",
        "3d4e3kl2",
        "2d4ro1e",
        "3d4e3kh2 3+",
        "3d4e2kl1 2-",
        "4d4kh3 3+",
        "(d4)d4",
        "(d4-2)d6",
        "(d4)d4kh2",
        "(2d4 3+)d6",
        "2d4 hit 2+ wound 3+ save 4+",
        "2d4 3+ reroll save 3+ ro1",
        "2d4 save 3+ ward 4+",
        "2d6 3+ save 7+",
        "2d6 3+ save 1+",
        "2d4e 3+ then 2-",
        "3d4kh2 3+ save 3+",
        "3d[a,a,b]+d[b,c]",
    ] {
        agrees(typed, 0.0);
    }
}

#[test]
fn endless_odds_equal_enumeration_as_far_as_it_goes() {
    for typed in [
        "d6!",
        "-d4!",
        "2d4!",
        "2d4!kh1",
        "2d4! 3+",
        "2d4!kl1 2+",
        "2d4rr1",
        "d6ir2",
        "d4rr1!",
        "d6ie5",
    ] {
        agrees(typed, 1e-9);
    }
}

#[test]
fn an_endless_tail_is_cut_and_says_so() {
    let notation: Notation = "d6!; d6e".parse().unwrap();
    let odds = notation.odds().unwrap();
    assert!((odds[0].mean() - 4.2).abs() < 1e-9);
    assert!(odds[0].outcomes.last().unwrap().chance < 1e-12);
    let says_so =
        |nth: usize| odds[nth].summary().iter().any(|line| line.to_string().contains("1e-12"));
    assert_eq!([says_so(0), says_so(1)], [true, false]);
}

#[test]
fn large_pools_have_the_means_that_theory_gives() {
    // The mean of the kth lowest of n dice is the sum, over the faces, of its chance of reaching each.
    let choose =
        |n: i32, k: i32| (0..k).map(|i| f64::from(n - i) / f64::from(i + 1)).product::<f64>();
    let best_12_of_30 = (1..=10).flat_map(|face| {
        let reach = f64::from(11 - face) / 10.0;
        (1..=30).map(move |dice| {
            f64::from(dice.min(12))
                * choose(30, dice)
                * reach.powi(dice)
                * (1.0 - reach).powi(30 - dice)
        })
    });
    for (typed, mean, outcomes) in [
        ("150d6", 525.0, 751),
        ("40d20", 420.0, 761),
        ("30d10kh12", best_12_of_30.sum(), 109),
        ("200d6 hit 3+ wound 4+ save 5+", 200.0 * 2.0 / 9.0, 201),
    ] {
        let notation: Notation = typed.parse().unwrap();
        let odds = &notation.odds().unwrap()[0];
        assert!((odds.mean() - mean).abs() < 1e-9, "{typed}: {}", odds.mean());
        assert_eq!(odds.outcomes.len(), outcomes, "{typed}");
    }
}

#[test]
fn odds_that_cannot_be_given_are_refused_with_the_reason() {
    for (typed, reason) in [
        ("10000d100000", "too costly"),
        ("d10000*d10000", "too costly"),
        ("6/(d6-1)", "division by zero"),
        ("2d[1,9223372036854775807]", "overflow"),
        ("(d6*2000)d6", "10,000"),
    ] {
        let refusal = typed.parse::<Notation>().unwrap().odds().unwrap_err();
        assert!(refusal.0.contains(reason), "{typed}: {refusal}");
    }
}

#[test]
fn the_figures_give_the_pass_the_mean_the_likeliest_and_each_chance() {
    let notation: Notation = "2d6 total 7+; d66; 150d6".parse().unwrap();
    let odds = notation.odds().unwrap();
    let summary =
        |nth: usize| odds[nth].summary().iter().map(ToString::to_string).collect::<Vec<_>>();
    assert_eq!(
        summary(0),
        ["Passes 58.3%, fails 41.7%", "Mean 7 · likeliest 7 (16.7%) · from 2 to 12"]
    );
    assert_eq!(
        summary(1),
        ["Mean 38.5 · all 36 results equally likely (2.78% each) · from 11 to 66"]
    );
    let at_least = odds[0].at_least().to_string();
    assert!(at_least.starts_with("At least: 2 100% · 3 97.2% · "), "{at_least}");
    assert!(at_least.ends_with("12 2.78%"), "{at_least}");
    assert!(odds[2].at_least().to_string().contains("525 51.0%"));
    let table = odds[2].table();
    let words: Vec<&str> = table.split_whitespace().skip(4).take(6).collect();
    assert_eq!(words, ["150", "<0.01%", "100%", "151", "<0.01%", ">99.9%"]);
}

#[test]
fn odds_that_need_more_than_a_few_megabytes_are_refused() {
    let nested = format!("{}d1{}", "d100000*(".repeat(5), ")*0".repeat(5));
    for typed in ["100x 1d1000000", "d1000*d1000", "d90000; d90000; d90000; d90000", &nested] {
        let notation: Notation = typed.parse().unwrap();
        assert!(notation.odds().is_err_and(|why| why.0.contains("too costly")), "{typed}");
    }
    // Many falls of the dice take no room if they have few results between them.
    for (typed, results) in [("d100000", 100_000), ("d1000/d300", 1001), ("3d300kh2", 599)] {
        let notation: Notation = typed.parse().unwrap();
        assert_eq!(notation.odds().unwrap()[0].outcomes.len(), results, "{typed}");
    }
}

#[test]
fn one_large_die_has_its_odds_in_words() {
    let flat = |typed: &str| typed.parse::<Notation>().unwrap().flat_odds();
    let lines = flat("d1000000+5 total 250006+").unwrap();
    assert_eq!(lines[1].to_string(), "Passes 75.0%, fails 25.0%");
    assert_eq!(
        lines[2].to_string(),
        "Mean 500005.5 · all 1000000 results equally likely (<0.01% each) · from 6 to 1000005"
    );
    for typed in ["2d1000000", "d1000000!", "d1000000*2", "d6; d66"] {
        assert!(flat(typed).is_none(), "{typed}");
    }
}
