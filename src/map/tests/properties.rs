//! Random maps, checked against arithmetic that shares no code with the index.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Default::default()
    }
}

pub fn point() -> impl Strategy<Value = Point> {
    (0..=2400, 0..=2400).prop_map(|(x, y)| Point(x, y))
}

/// Corners on whole inches often touch and line up, which is where geometry goes wrong.
pub fn terrain(
    kinds: &'static [&'static str],
) -> impl Strategy<Value = Vec<(&'static str, Point, Point)>> {
    let feature = (prop::sample::select(kinds), 0..18, 0..18, 1..7, 1..7);
    let feature = feature.prop_map(|(kind, x, y, across, down)| {
        (kind, Point(x * 100, y * 100), Point((x + across) * 100, (y + down) * 100))
    });
    prop::collection::vec(feature, 0..10)
}

pub fn battle(features: &[(&str, Point, Point)]) -> Battle {
    let lines = features.iter().map(|(kind, from, to)| format!("{kind}: {from}, {to}\n"));
    Battle::on(field(&format!("size: 24 x 24 in\n{}", lines.collect::<String>())))
}

fn touches((a, b): (Point, Point), (c, d): (Point, Point)) -> bool {
    let side = |p: Point, q: Point, r: Point| {
        (i64::from(q.0 - p.0) * i64::from(r.1 - p.1) - i64::from(q.1 - p.1) * i64::from(r.0 - p.0))
            .signum()
    };
    let ((low, high), (from, to)) = (bounds(&[a, b]), bounds(&[c, d]));
    let boxes_meet = low.0 <= to.0 && from.0 <= high.0 && low.1 <= to.1 && from.1 <= high.1;
    boxes_meet && side(a, b, c) * side(a, b, d) <= 0 && side(c, d, a) * side(c, d, b) <= 0
}

pub fn hits_a_wall(features: &[(&str, Point, Point)], line: (Point, Point)) -> bool {
    features.iter().any(|&(kind, from, to)| {
        let corners = [from, Point(to.0, from.1), to, Point(from.0, to.1), from];
        (kind == "wall" && touches(line, (from, to)))
            || (kind == "building" && corners.windows(2).any(|it| touches(line, (it[0], it[1]))))
    })
}

const STEPS: usize = 1500;

/// Whether each of many points along a line is in a rectangle of this kind.
fn samples(
    features: &[(&str, Point, Point)],
    kind: &str,
    (from, to): (Point, Point),
    swell: f64,
) -> Vec<bool> {
    let areas: Vec<_> = features.iter().filter(|it| it.0 == kind).collect();
    let is_in = |step: usize| {
        let at = |from: i32, to: i32| {
            f64::from(from) + f64::from(to - from) * step as f64 / STEPS as f64
        };
        let between = |at: f64, low: i32, high: i32| {
            f64::from(low) - swell <= at && at <= f64::from(high) + swell
        };
        let (x, y) = (at(from.0, to.0), at(from.1, to.1));
        areas.iter().any(|(_, low, high)| between(x, low.0, high.0) && between(y, low.1, high.1))
    };
    (0..=STEPS).map(is_in).collect()
}

fn sees_by_sampling(features: &[(&str, Point, Point)], line: (Point, Point), swell: f64) -> bool {
    let hidden_by_hill = features.iter().any(|hill| {
        let on = samples(&[*hill], "hill", line, swell);
        on.contains(&true) && !on[0] && !on[STEPS]
    });
    let wooded = samples(features, "wood", line, swell);
    let runs: Vec<&[bool]> = wooded.chunk_by(|a, b| a == b).collect();
    let hidden_by_wood = runs.iter().enumerate().any(|(nth, run)| {
        let length = run.len() as f64 / STEPS as f64 * line.0.gap(line.1);
        run[0] && (length > 200.0 - swell * 2.0 || (nth > 0 && nth + 1 < runs.len()))
    });
    !(hits_a_wall(features, line) || hidden_by_hill || hidden_by_wood)
}

const ALL: &[&str] =
    &["wall", "building", "water", "wood", "hill", "hedge", "road", "river", "door", "stream"];

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn sight_agrees_with_brute_force(
        features in terrain(&["wall", "building", "wood", "wood", "hill", "crops"]),
        from in point(),
        to in point(),
    ) {
        // Sampling cannot judge a line that only grazes something.
        let judged = [-3.0, 0.0, 3.0].map(|swell| sees_by_sampling(&features, (from, to), swell));
        let seen = battle(&features).view().measurement(from, to, 0).has_sight();
        prop_assert!(judged.contains(&seen));
    }

    #[test]
    fn distance_and_sight_are_symmetric(features in terrain(ALL), from in point(), to in point()) {
        let view = battle(&features).view();
        let whole = |Point(x, y)| Point(x / 100 * 100, y / 100 * 100);
        for (from, to) in [(from, to), (whole(from), whole(to))] {
            let (there, back) = (view.measurement(from, to, 2), view.measurement(to, from, 2));
            prop_assert_eq!((there.distance, there.has_sight()), (back.distance, back.has_sight()));
        }
    }

    #[test]
    fn spots_and_terrain_take_any_text(
        typed in "(then|toward|away from|[A-Ma-m][0-9]{1,2}|ne|north|back|Mill|[0-9]{1,12}|[-.,:=x \"]|in|km|\\PC| ){0,10}",
        head in "(size|scale|base|wood|road|bridge|wall|title|\\PC{0,3})",
    ) {
        let mut battle = Battle::new("building Mill: C4");
        let ney = battle.add("Ney", 0, "A1");
        let view = battle.view();
        prop_assert!(view.spot(&typed, Some(ney)).ok().is_none_or(|it| view.ground().contains(it)));
        prop_assert!(view.suggest(&typed, Some(ney)).len() <= 25);
        _ = view.plan(&[ney], &typed, Some(&typed), TooFar::Warn);
        if let Ok(read) = battle.field.with_terrain(&format!("{head}: {typed}")) {
            prop_assert_eq!(read.outlines().count(), read.features().len());
            prop_assert_eq!(field(&read.write()).saved(), read.saved());
        }
    }

    #[test]
    fn files_take_any_bytes(
        sample in 0..3_usize,
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), b'0'..=b'9', Just(b'e')]), 1..4),
        noise in prop::collection::vec(any::<u8>(), 0..40),
    ) {
        let mut bytes = [files::vtt("").into_bytes(), QUATRE_BRAS.into(), files::png(3, 2)][sample].clone();
        edits.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        for bytes in [bytes, noise] {
            if let Ok(read) = import::read(&bytes, "72 in".parse().ok(), Tables::built_in()) {
                prop_assert_eq!(read.battlefield.outlines().count(), read.battlefield.features().len());
            }
        }
    }
}

proptest! {
    #![proptest_config(config(32))]

    #[test]
    fn no_move_crosses_what_blocks_it_or_exceeds_its_allowance(
        features in terrain(ALL),
        from in point(),
        to in point(),
        allowance in 50..1200,
    ) {
        let mut battle = battle(&features);
        prop_assume!(battle.field.can_stand(from));
        let ney = battle.add("Ney", 0, &from.to_string());
        battle.profiles[0].allowance = Some(Length(allowance));
        let view = battle.view();
        let offered = view.destinations(ney, Length(allowance)).into_iter().map(|it| it.made);
        let typed = [TooFar::Stop, TooFar::Refuse].map(|it| view.plan(&[ney], &to.to_string(), None, it));
        for Move { route, .. } in offered.chain(typed.into_iter().flatten().flatten()) {
            let cost: i32 = route.legs().map(|(from, to)| battle.field.leg(from, to).unwrap().0).sum();
            prop_assert_eq!((route.start(), route.cost), (from, Length(cost)));
            prop_assert!(cost <= allowance && route.length().0 <= allowance * 3 / 2 + 5);
            prop_assert!(battle.field.can_stand(route.end()));
            let is_bridged = features.iter().any(|it| it.0 == "road");
            for leg in route.legs() {
                prop_assert!(!hits_a_wall(&features, leg));
                prop_assert!(is_bridged || !samples(&features, "water", leg, -0.01).contains(&true));
            }
        }
    }

    #[test]
    fn a_way_is_found_wherever_a_flood_finds_one(
        features in terrain(&["wall", "building"]),
        from in (0..24, 0..24),
        to in (0..24, 0..24),
    ) {
        let middle = |(x, y): (i32, i32)| Point(x * 100 + 50, y * 100 + 50);
        let field = battle(&features).field;
        prop_assume!(field.can_stand(middle(from)));
        let onward = |&(x, y): &(i32, i32)| {
            let next = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].into_iter();
            let is_open = |it: &(i32, i32)| field.can_stand(middle(*it)) && !hits_a_wall(&features, (middle((x, y)), middle(*it)));
            next.filter(is_open).collect::<Vec<_>>()
        };
        if let Some(steps) = pathfinding::prelude::bfs(&from, onward, |at| *at == to) {
            let cost = field.route(middle(from), middle(to)).map(|route| route.cost.0);
            prop_assert!(cost.is_some_and(|cost| cost <= steps.len() as i32 * 105), "{:?}", cost);
        }
    }

    #[test]
    fn a_lookout_sees_what_is_close_or_measures_as_in_sight_and_range(
        features in terrain(ALL),
        eyes in prop::collection::vec(point(), 3),
        targets in prop::collection::vec(point(), 12),
    ) {
        let (map, range, close) = (&battle(&features).view(), Length(1000), Length(200));
        let lookout = Lookout::new(map, &eyes, range, close);
        for target in targets {
            let mut measured = eyes.iter().map(|&eye| map.measurement(eye, target, 2));
            let seen = measured.any(|it| it.distance <= close || (it.distance <= range && it.has_sight()));
            prop_assert_eq!(lookout.sees(target), seen);
        }
    }
}
