//! Sealed moves that are made at once.

use proptest::prelude::*;

use super::properties::{battle, config, hits_a_wall, point, terrain};
use super::*;

const CONTACT: Length = Length(200);

fn seal(battle: &Battle, who: Seat, to: &str) -> Move {
    battle.view().plan(&[who], to, None, TooFar::Warn).unwrap().remove(0)
}

fn resolve(battle: &mut Battle, orders: &[(Seat, &str)]) -> Resolution {
    let sealed = Vec::from_iter(orders.iter().map(|(who, to)| seal(battle, *who, to)));
    let resolution = battle.view().together(&sealed, CONTACT, |_| {});
    battle.apply(&resolution.moves);
    resolution
}

#[test]
fn columns_that_cross_meet_and_those_that_miss_each_other_do_not() {
    let mut battle = Battle::new("");
    let (ney, picton) = (battle.add("Ney", 0, "10,20"), battle.add("Picton", 1, "20,10"));
    let (foy, pack) = (battle.add("Foy", 0, "48,20"), battle.add("Pack", 1, "50,2"));
    let made =
        resolve(&mut battle, &[(ney, "30,20"), (picton, "20,30"), (foy, "68,20"), (pack, "50,22")]);
    assert_eq!((made.contacts, made.stopped), (vec![(ney, picton)], [ney, picton].into()));
    assert_eq!([ney, picton].map(|it| battle.at(it)), ["18,20", "20,18"]);
    assert_eq!([foy, pack].map(|it| battle.at(it)), ["68,20", "50,22"]);
    assert_eq!(battle.view().contacts(CONTACT), [(ney, picton)]);
}

#[test]
fn a_unit_in_contact_can_draw_off_or_close_but_not_pass_through() {
    let mut battle = Battle::new("");
    let (ney, picton) = (battle.add("Ney", 0, "10,20"), battle.add("Picton", 1, "12.5,20"));
    let made = resolve(&mut battle, &[(ney, "16,20")]);
    assert_eq!((made.contacts, battle.at(ney)), (vec![(ney, picton)], "11.5,20".into()));
    let made = resolve(&mut battle, &[(ney, "5,20")]);
    assert_eq!((made.contacts, battle.at(ney)), (vec![], "5,20".into()));
}

#[test]
fn friends_pass_through_each_other_but_do_not_end_on_one_spot() {
    let mut battle = Battle::new("");
    let (ney, foy) = (battle.add("Ney", 0, "10,20"), battle.add("Foy", 0, "14,20"));
    resolve(&mut battle, &[(ney, "18,20"), (foy, "6,20")]);
    let made = resolve(&mut battle, &[(ney, "12,20"), (foy, "12,20")]);
    assert!(made.contacts.is_empty() && made.stopped.is_empty());
    assert_eq!([ney, foy].map(|it| battle.at(it)), ["12,20", "11,20"]);
}

#[test]
fn a_move_lapses_if_its_counter_was_placed_elsewhere_and_stops_at_a_new_wall() {
    let mut battle = Battle::new("");
    let (ney, foy) = (battle.add("Ney", 0, "10,20"), battle.add("Foy", 0, "10,30"));
    let sealed = [seal(&battle, ney, "16,20"), seal(&battle, foy, "16,30")];
    battle.go(ney, "10,10");
    battle.field = Battle::new("wall: 14,25, 14,35").field;
    let made = battle.view().together(&sealed, CONTACT, |_| {});
    let ends = Vec::from_iter(made.moves.iter().map(|it| (it.who, it.route.end().to_string())));
    assert_eq!(ends, [(foy, "13.5,30".into())]);
}

#[test]
fn a_slice_shows_what_neither_end_of_the_turn_does() {
    let mut battle = Battle::new("wall: 0,15, 14,15\nwall: 16,15, 40,15");
    let (ney, picton) = (battle.add("Ney", 0, "10,20"), battle.add("Picton", 1, "15,10"));
    let mut seen = Vec::new();
    battle.view().together(&[seal(&battle, ney, "20,20")], CONTACT, |slice| {
        seen.push(slice.between(ney, picton).unwrap().has_sight());
    });
    seen.dedup();
    assert_eq!(seen, [false, true, false]);
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn nobody_passes_an_enemy_or_a_wall_or_ends_on_a_base(
        features in terrain(&["wall", "building", "wood"]),
        ways in prop::collection::vec((point(), point()), 2..10),
    ) {
        let mut battle = battle(&features);
        for (nth, (from, _)) in ways.iter().enumerate() {
            let id = battle.enlist(&format!("Unit {nth}"), nth % 2, Arm::Foot, None);
            battle.apply(&battle.view().place(&[id], &from.to_string(), None).unwrap_or_default());
        }
        let view = battle.view();
        let plan = |(nth, (_, to)): (usize, &(Point, Point))| {
            view.plan(&[Seat(nth)], &to.to_string(), None, TooFar::Warn).unwrap_or_default()
        };
        let mut sealed = Vec::from_iter(ways.iter().enumerate().flat_map(plan));
        let mut slices = vec![view.clone()];
        let made = view.together(&sealed, CONTACT, |slice| slices.push(slice.clone()));
        let (last, slices) = slices.split_last().unwrap();

        for pair in slices.windows(2) {
            for (before, after) in pair[0].counters().iter().zip(pair[1].counters()) {
                prop_assert!(before.at.distance(after.at) <= Length(103), "a slice is one base");
            }
            for met in pair[1].contacts(CONTACT) {
                let is_new = !view.contacts(CONTACT).contains(&met);
                prop_assert!(!is_new || made.contacts.contains(&met), "{met:?} met unnoticed");
                // Whoever has newly met an enemy moves no more.
                let at = |view: &View| [met.0, met.1].map(|it| view.counter(it).unwrap().at);
                prop_assert!(!is_new || at(&pair[1]) == at(slices.last().unwrap()));
                prop_assert!(at(&pair[1])[0].distance(at(&pair[1])[1]) >= Length(99));
            }
        }
        for (sealed, done) in sealed.iter().zip(&made.moves) {
            let has_met = made.contacts.iter().any(|it| it.0 == done.who || it.1 == done.who);
            prop_assert!(has_met || !made.stopped.contains(&done.who));
            prop_assert!(done.route.length() <= sealed.route.length());
            prop_assert!(done.route.legs().all(|leg| !hits_a_wall(&features, leg)));
            prop_assert!(battle.field.can_stand(done.route.end()));
            prop_assert_eq!(last.counter(done.who).unwrap().at, done.route.end());
            let others = last.counters().iter().filter(|it| it.profile.id != done.who);
            let room = others.map(|it| it.at.distance(done.route.end())).min();
            prop_assert!(room.is_none_or(|room| room >= Length(99)));
            let is_hindered = has_met || room.is_some_and(|room| room <= Length(300));
            prop_assert!(is_hindered || done == sealed, "{done:?} fell short for no cause");
        }
        sealed.reverse();
        prop_assert_eq!(view.together(&sealed, CONTACT, |_| {}), made);
    }
}
