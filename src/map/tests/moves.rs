use super::*;

#[test]
fn going_costs_what_the_table_says() {
    for (terrain, cost) in [
        ("", 10.0),
        ("wood: 12,0, 16,48", 14.0),
        ("hill: 12,0, 16,48", 10.0),
        ("hedge: 15,0, 15,20, 15,48", 12.0),
        ("stream: 15,0, 15,48", 10.75),
        ("road: 0,20, 72,20", 6.67),
        ("road: 0,20, 72,20\nwood: 12,0, 16,48\nriver: 18,0, 18,48\nhedge: 11,0, 11,48", 6.67),
        ("river: 15,0, 15,48\nbridge: 14,20", 10.0),
        ("wall: 15,0, 15,19.5\ndoor: 15,19.5, 15,20.5\nwall: 15,20.5, 15,48", 10.0),
    ] {
        let route = Battle::new(terrain).field.route(Point(1000, 2000), Point(2000, 2000));
        assert_eq!(route.map(|it| it.cost.units()), Some(cost), "{terrain}");
    }
}

#[test]
fn a_route_goes_round_and_is_nearly_the_shortest() {
    for (terrain, shortest) in [
        ("building: 13,16, 17,24", 14.0),
        ("wall: 15,0, 15,32", 26.0),
        ("wood: 11,19, 19,21", 10.83),
        ("river: C1, C8\nbridge: C7", 38.87),
        ("wall: 15,0, 15,40\ndoor: 15,40, 15,40.75\nwall: 15,40.75, 15,48", 41.23),
        ("wall: 12,18, 8,18, 8,22, 12,22, 12,18.5", 10.64),
    ] {
        let route = Battle::new(terrain).field.route(Point(1000, 2000), Point(2000, 2000));
        let cost = route.unwrap_or_else(|| panic!("{terrain}")).cost.units();
        assert!((shortest..shortest * 1.03).contains(&cost), "{terrain}: {cost}");
    }
    let beside_a_road =
        Battle::new("road: 0,23, 72,23").field.route(Point(1000, 2000), Point(6000, 2000));
    assert!(beside_a_road.unwrap().cost < Length(3900));
}

#[test]
fn a_move_that_cannot_be_made_says_why() {
    let mut battle = Battle::new("building Mill: 20,10, 24,14\nriver: A5, L5\nrough: 0,0, 9,24");
    let (ney, foy) = (battle.add("Ney", 0, "10,12"), battle.enlist("Foy", 0, Arm::Foot, None));
    let plan = |who, to| battle.view().plan(&[who], to, None, TooFar::Refuse);
    assert_refused(
        plan(ney, "7 east"),
        "takes 7 in, and Ney has 6 in. It can get as far as 16,12.",
    );
    assert_refused(plan(ney, "5 west"), "takes 9 in, by the best way over that ground");
    assert_refused(
        plan(ney, "21,12"),
        "21,12 is in Mill, where nobody can stand. The nearest open ground is",
    );
    assert_refused(plan(ney, "A8"), "Ney has no way through to “A8”");
    assert_refused(plan(foy, "A1"), "Foy is not on the map. Use /map place");
    assert!(plan(ney, "6 ne").is_ok());

    let before = battle.view();
    let said = before.describe(&battle.go(ney, "Mill")).to_string();
    assert_eq!(
        said,
        "Ney moves 9.5 in to D3 nw, by Mill, facing east. That is 3.5 in more than the allowance."
    );
}

#[test]
fn a_counter_faces_as_it_went_and_stops_against_another() {
    let mut battle = Battle::new("");
    let (ney, picton) = (battle.add("Ney", 0, "10,10"), battle.add("Picton", 1, "20,10"));
    assert_eq!(battle.go(ney, "2 back").facing, Facing::NORTH);
    assert_eq!(battle.go(ney, "2 north then 4 toward Picton").facing, Facing::EAST);
    assert_eq!(battle.at(ney), "14,10");
    battle.go(ney, "Picton");
    assert_eq!(
        (battle.at(ney), battle.view().distance(ney, picton)),
        ("19,10".into(), Some(Length(0)))
    );
    let turn = battle.view().plan(&[ney], "Ney", Some("toward A8"), TooFar::Refuse).unwrap();
    assert_eq!((turn[0].route.cost, turn[0].facing.name()), (Length(0), "south-west"));
    assert_eq!(
        battle.view().approach(picton, Point(2000, 4000)).unwrap().route.end(),
        Point(2000, 1600)
    );
}

#[test]
fn a_group_keeps_its_formation_and_wheels_to_a_facing() {
    let mut battle = Battle::new("building: 11.5,13.5, 12.5,14.5");
    let group = [("Ney", "30,30"), ("Foy", "32,30"), ("Guns", "30,33")]
        .map(|(name, at)| battle.add(name, 0, at));
    battle.profiles[2].arm = Arm::Guns;
    let ends = |to, facing, too_far| {
        let moves = battle.view().plan(&group, to, facing, too_far)?;
        Ok::<_, Refusal>(
            moves.iter().map(|it| it.route.end().to_string()).collect::<Vec<_>>().join(" "),
        )
    };
    assert_eq!(ends("4 east", None, TooFar::Refuse).unwrap(), "34,30 36,30 34,33");
    assert_eq!(ends("20 forward", None, TooFar::Stop).unwrap(), "30,26 32,26 30,29");
    assert_eq!(ends("40,30", Some("east"), TooFar::Warn).unwrap(), "40,30 40,32 37,30");
    assert_eq!(ends("10,14", None, TooFar::Warn).unwrap(), "10,14 12,13.49 10,17");
    assert_refused(ends("5 east", None, TooFar::Refuse), "Guns has 4 in");
}

#[test]
fn a_door_blocks_sight_until_someone_goes_through() {
    let mut battle =
        Battle::new("wall: 15,0, 15,19.5\ndoor: 15,19.5, 15,20.5\nwall: 15,20.5, 15,48");
    let doc = battle.add("Doc", 0, "13,20");
    let is_open = |battle: &Battle| battle.view().measure("10,20", "20,20").unwrap().has_sight();
    battle.go(doc, "1 east");
    assert!(!is_open(&battle));
    battle.go(doc, "17,22");
    assert!(is_open(&battle));
}

#[test]
fn an_army_is_set_out_in_its_zone_with_commanders_behind() {
    let mut battle =
        Battle::new("deploy Allies: 3,36, 69,47\ndeploy Prussians: 3,1, 69,12\nwater: F7");
    (0..2).for_each(|side| battle.command(["A", "B"][side], side, None, &[3, 4, 5]));
    battle.deploy().unwrap();
    let view = battle.view();
    assert_eq!(view.counters().len(), 152);
    for Counter { profile, at, facing, .. } in view.counters() {
        let (rows, way) =
            [(100..=1200, Facing::SOUTH), (3600..=4700, Facing::NORTH)][profile.side.0].clone();
        assert!(
            rows.contains(&at.1) && *facing == way && battle.field.can_stand(*at),
            "{}",
            profile.name
        );
        assert!(battle.field.overlap(*at, &view.taken_by_others(&[profile.id])) < 0.5);
        if let Some(superior) =
            profile.parent.and_then(|id| view.counter(id)).filter(|_| profile.side.0 == 0)
        {
            assert!(superior.at.1 < at.1, "{}", profile.name);
            assert!(profile.arm == Arm::Leader || superior.at.distance(*at) < Length(800));
        }
    }
    let mut cramped = Battle::new("deploy French: 1,1, 3,3");
    cramped.command("A", 0, None, &[30]);
    assert_refused(cramped.deploy(), "of 31 counters. Make its “deploy” line larger");
}

#[test]
fn destinations_are_eight_directions_then_enemies_cover_and_places() {
    let mut battle =
        Battle::new("fence: 20,17, 40,17\nplace Well: 34,22\nbuilding Bank: 22,19, 25,30");
    let doc = battle.add("Doc", 0, "30,20");
    battle.add("Jim", 1, "30,2");
    let view = battle.view();
    let offered = view.destinations(doc, Length(600));
    let labels: Vec<_> = offered.iter().map(|it| format!("{} {}", it.letter, it.label)).collect();
    assert_eq!(labels[..2], ["A North", "B North-east"]);
    assert_eq!(labels[8..], ["I Toward Jim", "J Cover: a fence", "K Cover: Bank", "L To Well"]);
    let ends = [0, 2, 6, 9].map(|nth| offered[nth].made.route.end().to_string());
    assert_eq!(ends, ["30,16", "36,20", "25.5,20", "30,17.51"]);
    assert_eq!(view.take_cover(doc).as_ref(), Some(&offered[9].made));
}

#[test]
fn counters_step_out_of_new_terrain_or_leave_a_smaller_map() {
    let mut battle = Battle::new("");
    let (ney, foy) = (battle.add("Ney", 0, "10,10"), battle.add("Foy", 0, "60,10"));
    let new = battle.field.with_terrain("size: 48 x 48 in\nbuilding: 10,10").unwrap();
    assert_eq!(battle.positions.settle(&battle.field, &new), [foy]);
    let at = battle.positions.counters[&ney].at;
    assert!(new.can_stand(at) && at.distance(Point(1000, 1000)) < Length(200));
    let saved = serde_json::to_string(&battle.positions).unwrap();
    assert_eq!(serde_json::from_str::<Positions>(&saved).unwrap(), battle.positions);
}

#[test]
fn a_full_move_reads_as_its_allowance_in_every_direction() {
    let grounds = [
        ("72 x 48 in", 1200, "12 in"),
        ("72 x 48 in", 225, "2.25 in"),
        ("6 x 4 km", 50, "0.5 km"),
        ("2400 x 2400 m", 24_000, "240 m"),
    ];
    for (size, allowance, words) in grounds {
        let mut battle = Battle::on(field(&format!("size: {size}")));
        let ney = battle.add("Ney", 0, "F4");
        let view = battle.view();
        let offered = view.destinations(ney, Length(allowance));
        assert_eq!(offered.len(), 8);
        for Destination { made, .. } in offered {
            let told = view.describe(&made).to_string();
            assert!(told.starts_with(&format!("Ney moves {words} to")), "{told}");
        }
    }
}
