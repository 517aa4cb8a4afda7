use super::*;

#[test]
fn terrain_is_written_back_as_it_was_typed() {
    assert_eq!(field(QUATRE_BRAS).write(), QUATRE_BRAS);
    for file in SAMPLES {
        let sample = field(file.built_in);
        assert_eq!(field(&sample.write()).saved(), sample.saved(), "{}", file.name);
        let loaded: Battlefield = serde_json::from_str(&sample.saved()).unwrap();
        assert_eq!(loaded.write(), sample.write());
    }
}

#[test]
fn a_line_is_read_however_it_is_typed() {
    for (written, spellings) in [
        (
            "wood Bossu: B3, D6",
            &[
                "Woods Bossu : b3 , d6",
                "- wood Bossu:B3-D6 // dense",
                "wood Bossu\tB3\tD6\t",
                "\"wood Bossu: B3, D6\",,",
            ][..],
        ),
        ("wood: B3, E6", &["wood B3 E6", "wood: B3 to E6", "wood = B3; E6"]),
        (
            "wall: 1,2, 3.5,4",
            &["wall: 1,2,3.5,4", "wall: (1, 2), (3.5, 4)", "wall: 1,2 3.5,4", "wall: 1 2; 3.5 4"],
        ),
        ("hedge: B2 ne, B1 ne", &["hedge: B2 north-east, 6 north"]),
        ("place Mill: C4\nroad A1: A1, C4", &["place Mill: C4\nroad A1: A1, mill"]),
    ] {
        for typed in spellings {
            let read = field(&format!("size: 72in x 48in\n{typed}"));
            assert_eq!(read.write(), format!("size: 72 x 48 in\n{written}\n"), "{typed}");
        }
    }
    for title in ["Hill 112", "Bridge at Remagen", "Quatre Bras: June 1815", "Size matters"] {
        let read = field(&format!("{title}\nsize: 72x48in"));
        assert_eq!((read.title(), field(&read.write()).title()), (title, title));
    }
}

#[test]
fn a_line_that_cannot_be_read_is_named_with_the_cause() {
    let read = |text: &str| Battlefield::read(text, Tables::built_in());
    for (line, words) in [
        ("wod: B3", "Line 2: “wod” is no kind of terrain. Did you mean “wood”?"),
        ("lava: B3", "Line 2: “lava” is no kind"),
        ("wood Bossu B3", "Line 2: “Bossu B3” is not a spot"),
        ("wood:", "Line 2: say where it is"),
        ("wood: Z3", "Line 2: Z3 is off the map"),
        ("wood: 1,2,3", "Line 2: 3 is half a point"),
        ("wood: A1, B2, C3", "enclose nothing"),
        ("road: A1, Mill", "“Mill” is not a spot"),
        ("size: 10 x 10 in", "Line 2: the size is given twice"),
        ("scale: 1 in = 2 cm", "is not a scale"),
        ("base: 7 in", "at most 6 in"),
        ("surface: lava", "grass, sand or snow"),
    ] {
        assert_refused(read(&format!("size: 72 x 48 in\n{line}")), words);
    }
    assert_refused(read("wood: B3"), "has no size");
    assert_refused(read("size: 72 x 48"), "“size: 72 x 48 in”");
    assert_refused(read("size: 720 x 4 in"), "too narrow");
    assert_refused(read("size: 999999 x 999999 m"), "from 1 to 100000");
    let walls =
        |lines: usize| read(&format!("size: 9 x 9 in\n{}", "wall: 1,1, 2,2, 3,1\n".repeat(lines)));
    assert!(walls(2500).is_ok());
    assert_refused(walls(2501), "5002 segments, and the limit is 5000");
}

#[test]
fn sight_and_cover_follow_the_table() {
    let wood = "wood: 10,10, 20,20";
    for (terrain, from, to, sight, cover) in [
        (wood, "5,15", "12,15", true, true),
        (wood, "5,15", "12.1,15", false, true),
        (wood, "11,15", "5,15", true, false),
        (wood, "14,15", "16,15", true, true),
        (wood, "14,15", "17,15", false, true),
        ("wood: 10,10, 11,20", "5,15", "15,15", false, false),
        ("wood: 10,10, 11,20\nwood: 11,10, 20,20", "5,15", "11.5,15", true, true),
        ("town: 10,10, 20,20", "5,15", "15,15", false, true),
        ("building: 10,10, 20,20", "5,15", "25,15", false, false),
        ("building: 10,10, 20,20", "5,9", "15,9.2", true, true),
        ("wall: 10,10, 10,15\nwall: 10,15, 10,20", "5,15", "15,15", false, false),
        ("hill: 10,10, 20,20", "5,15", "25,15", false, false),
        ("hill: 10,10, 20,20", "11,15", "25,15", true, false),
        ("hill: 10,10, 20,20\nhill: 22,10, 24,20", "11,15", "25,15", false, false),
        ("crops: 10,10, 20,20", "5,15", "19,15", true, true),
        ("marsh: 10,10, 20,20", "5,15", "19,15", true, false),
        ("hedge: 10,10, 10,20", "5,15", "10.5,15", true, true),
        ("hedge: 10,10, 10,20", "15,15", "10.5,15", true, false),
        ("hedge: 10,10, 10,20", "5,15", "13,15", true, false),
        ("river: 10,0, 10,48", "5,15", "15,15", true, false),
    ] {
        let measured = Battle::new(terrain).view().measure(from, to).unwrap();
        let found = (measured.has_sight(), measured.has_cover());
        assert_eq!(found, (sight, cover), "{terrain} from {from} to {to}");
    }
}

#[test]
fn counters_are_measured_from_base_to_base() {
    let mut battle = Battle::new("hedge: 0,13.5, 30,13.5");
    let (ney, picton) = (battle.add("Ney", 0, "10,10"), battle.add("Picton", 1, "13,14"));
    battle.profiles[0].carries.push((Seat(9), "Aide".to_owned()));
    let view = battle.view();
    assert_eq!([ney, Seat(9)].map(|it| view.distance(it, picton)), [Some(Length(400)); 2]);
    assert_eq!(view.distance(ney, Seat(5)), None);
    let shown = |from, to| view.measure(from, to).unwrap().show(view.ground());
    assert_eq!(shown("Aide", "Picton"), "4 in, in sight, cover from a hedge");
    assert_eq!(shown("Picton", "10,10"), "4.5 in, in sight, no cover");
    assert_eq!(
        view.twin()[1].to_string(),
        "Picton: C3 w, by a hedge, facing north. Nearest enemy: Ney, 4 in north-west, in sight."
    );
}

#[test]
fn an_edited_table_changes_the_rules_and_a_bad_one_is_refused() {
    let (kinds, allowances) = (tables::KINDS.built_in, tables::ALLOWANCES.built_in);
    let with = |line: &str| Tables::read(&format!("{line}\n{kinds}"), allowances);
    let jungle = Battlefield::read(
        "size: 9 x 9 in\njungle: 2,0, 9,9",
        with("jungle: round 4 in, seen into 1 in").unwrap(),
    );
    let view = View::empty(Arc::new(jungle.unwrap()));
    assert_eq!(
        ["3,1", "3.5,1"].map(|to| view.measure("0,1", to).unwrap().has_sight()),
        [true, false]
    );
    assert_refused(with("jungle: cover"), "Line 1: start with round");
    assert_refused(with("jungle: round 4 in, dark"), "a kind can have");
    assert_refused(with("wire: line 4 in, speed 50%"), "Make it a track");
    assert_refused(with("wood: round 1 in"), "already has a line");
    assert_refused(Tables::read(kinds, "foot: 6 in"), "no allowance for horse");
    assert_refused(Tables::read(kinds, "camel: 6 in"), "an arm is foot, horse");
}
