use super::*;

fn battle() -> (Battle, Seat) {
    let mut battle = Battle::on(field(QUATRE_BRAS));
    let picton = battle.add("Picton", 0, "50,30");
    battle.add("95th Rifles", 1, "50,10");
    (battle, picton)
}

#[test]
fn every_form_of_spot_is_read() {
    let (battle, picton) = battle();
    for (point, spellings) in [
        ("15,21", &["C4", "c4", " c 4 ", "Ｃ４"][..]),
        ("17,19", &["C4 ne", "c4NE", "C4 north-east", "C4 north east"]),
        ("15,23", &["C4 s", "C4 south"]),
        ("12,30", &["12,30", "12, 30", "12 30", "(12, 30)", "12.0;30"]),
        ("0.5,0", &["0.5,0", ".5,0"]),
        ("72,48", &["72,48"]),
        ("33,15", &["Crossroads", "crossroads", "C4 then Crossroads", "99 toward Crossroads"]),
        ("15,27", &["Bossu Wood", "bossu"]),
        ("50,10", &["95th Rifles", "rifles"]),
        ("50,24", &["6 north", "6n", "6 in north", "6\" forward", "15.24 cm N", "300 m north"]),
        ("50,24", &["6 toward 95th Rifles", "6 towards 50,0", "6 away from 50,40"]),
        ("54.24,25.76", &["6 ne"]),
        ("50,33", &["3 back"]),
        ("47,30", &["3 left"]),
        ("58,30", &["6 east then 2 forward"]),
    ] {
        for typed in spellings {
            let read = battle.view().spot(typed, Some(picton)).map(|it| it.to_string());
            assert_eq!(read.as_deref(), Ok(point), "{typed}");
        }
    }
}

#[test]
fn a_bad_spot_is_refused_with_what_would_work() {
    let (mut battle, picton) = battle();
    battle.add("Crossroads", 1, "A1");
    battle.add("B2", 1, "L1");
    for (typed, words) in [
        ("M4", "M4 is off the map, whose squares run from A1 to L8"),
        ("A0", "off the map"),
        ("73,1", "73,1 is off the map, which runs from 0,0 to 72,48"),
        ("-1,5", "off the map"),
        ("40 south", "whose edge is 18 in that way"),
        ("Gemioncort", "Did you mean “Gemioncourt”?"),
        ("xyzzy", "Type a square such as G5, a point such as 36,24"),
        ("Crossroads", "the unit Crossroads at 3,3 or the place Crossroads at 33,15"),
        ("B2", "the unit B2 at 69,3 or the spot at 9,9"),
        ("C4 then", "A spot is missing"),
        ("", "A spot is missing"),
    ] {
        assert_refused(battle.view().spot(typed, Some(picton)), words);
    }
    assert_refused(battle.view().spot("6 north", None), "nowhere to start from");
}

#[test]
fn suggestions_go_on_from_what_is_typed() {
    let (battle, picton) = battle();
    let offered = |typed| battle.view().suggest(typed, Some(picton));
    assert_eq!(offered("gem"), ["Gemioncourt"]);
    assert_eq!(offered("c4")[..3], ["C4", "C4 n", "C4 ne"]);
    assert_eq!(offered("4 n"), ["4 north", "4 north-east", "4 north-west", "4 n"]);
    assert_eq!(offered("4 toward g"), ["4 toward Gemioncourt"]);
    assert_eq!(offered("C4 then cro"), ["C4 then Crossroads"]);
    assert_eq!(offered("12,30"), ["12,30"]);
    assert_eq!(offered("Z99"), [""; 0]);
    let all = offered("");
    assert!(all.len() <= 25 && all.contains(&"6 forward".to_owned()) && all[0] == "Gemioncourt");
}

#[test]
fn a_view_tells_nothing_of_what_it_leaves_out() {
    let answers = |hidden_at: &str| {
        let (mut battle, picton) = battle();
        battle.add("Lancers", 1, hidden_at);
        let secret = battle.view().mark(hidden_at, "Ambush", Some(Side(1))).unwrap();
        battle.positions.marks.push(secret);
        battle.profiles.pop();
        let view = battle.view();
        let offered = view.destinations(picton, Length(600));
        let picture = view.picture(&view.choice_scene(picton, Length(600), &offered));
        let moves = ["6 north", "Lancers", "Ambush"]
            .map(|to| view.plan(&[picton], to, None, TooFar::Refuse));
        (offered, picture, moves, view.twin(), view.suggest("", Some(picton)))
    };
    assert_eq!(answers("50,24"), answers("A1"));
}

#[test]
fn squares_are_round_lengths_about_twelve_across() {
    for (size, square, count) in [
        ("72 x 48 in", 6.0, (12, 8)),
        ("10 x 10 in", 1.0, (10, 10)),
        ("180 x 120 cm", 15.0, (12, 8)),
        ("50 x 33 km", 5.0, (10, 7)),
        ("24 x 96 in", 5.0, (5, 20)),
    ] {
        let ground = *field(&format!("size: {size}")).ground();
        assert_eq!((ground.square.units(), ground.squares()), (square, count), "{size}");
    }
    let narrow = View::empty(Arc::new(field("size: 50 x 33 km")));
    assert_eq!(narrow.spot("A7", None), Ok(Point(250, 3150)));
}

#[test]
fn a_rules_length_goes_through_the_scale() {
    let on = |terrain: &str, rule: &str| {
        let ground = *field(terrain).ground();
        ground.show(ground.length(rule.parse().unwrap()))
    };
    assert_eq!(on("size: 72 x 48 in\nscale: 1 in = 25 m", "100 m"), "4 in");
    assert_eq!(on("size: 72 x 48 in", "100 m"), "2 in");
    assert_eq!(on("size: 72 x 48 in", "25.4 cm"), "10 in");
    assert_eq!(on("size: 2000 x 2000 m\nscale: 1 in = 40 m", "2 in"), "80 m");
    assert_eq!(on("size: 36 x 24 km", "2 in"), "1 km");
    assert_eq!(on("size: 36 x 24 km", "100 m"), "0.1 km");
}

#[test]
fn a_mark_is_a_spot_and_its_text_has_a_limit() {
    let (mut battle, _) = battle();
    for (at, text) in [("C4", "Smoke"), ("D4", "Smoke"), ("E4", "Objective")] {
        let mark = battle.view().mark(at, text, None).unwrap();
        battle.positions.marks.push(mark);
    }
    let (view, marks) = (battle.view(), &battle.positions.marks);

    assert_eq!(view.spot("Objective", None), Ok(marks[2].at));

    assert_refused(view.mark("C4", &"x".repeat(41), None), "the limit is 40");
}

#[test]
fn a_picture_does_not_tell_how_many_entries_come_before_its_army() {
    let pictures = |hidden: usize| {
        let mut battle = Battle::new("");
        battle.command("Picton", 1, None, &[hidden]);
        battle.command("Ney", 0, None, &[2, 2]);
        battle.profiles.retain(|profile| profile.side == Side(0));
        let ids = Vec::from_iter(battle.profiles.iter().map(|profile| profile.id));
        battle.apply(&battle.view().deploy(Side(0), &ids).unwrap());
        let view = battle.view();
        [view.overview(), view.picture(&view.choice_scene(ids[2], Length(600), &[]))]
    };
    assert!(pictures(1) == pictures(10));
}
