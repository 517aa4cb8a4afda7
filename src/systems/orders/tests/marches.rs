//! On a map. Foot goes 240 m in a turn and the rest 480 m, and a base is 40 m.

use super::*;
use crate::engine::Refusal;
use crate::systems::suites::play_at_random;

const GROUND: &str = "size: 2400 x 2400 m\nscale: 1 in = 40 m\nplace Mill: 1000,1400\n\
    place Old Farm: 200,200\nplace New Farm: 400,200\nbuilding: 2000,1000, 2200,1200";

fn on_the_map() -> Game {
    let mut game = Game::new(ARMIES, &[("map", GROUND)]);
    let spots = [
        ("Battalion", "1000,2300"),
        ("Able", "1000,2000"),
        ("Baker", "300,2300"),
        ("Baker One", "300,2000"),
        ("Baker Two", "500,2000"),
        ("Charlie", "1600,2000"),
        ("Tanks", "1300,2000"),
        ("Scouts", "700,2000"),
        ("Second Battalion", "2300,2300"),
        ("Dog", "2300,2000"),
        ("Enemy", "1300,100"),
        ("Foe", "1300,400"),
    ];
    for _ in 0..2 {
        // The first round may find a spot taken.
        spots.iter().for_each(|(name, at)| _ = game.place(name, at));
    }
    game
}

impl Game {
    fn spot(&self, name: &str) -> String {
        self.map_of("neutral").unwrap().counter(self.unit(name)).unwrap().at.to_string()
    }

    fn by_hand(&mut self, who: &str, name: &str, to: &str) -> Result<(), Refusal> {
        let (unit, map) = (self.unit(name), self.map_of(who).unwrap());
        self.change(who, |game, by, cx| {
            let moves = map.plan(&[unit], to, None, game.may_move(by, unit)?)?;
            game.move_counters(by, moves, cx)
        })
    }

    fn arrows(&self, who: &str) -> usize {
        self.map_of(who).unwrap().plans.len()
    }
}

#[test]
fn foot_is_marched_until_it_arrives_and_takes_no_order_on_the_way() {
    let mut game = on_the_map();
    game.play("Blue", "write to:Able objective:the Mill");
    has(&game.heard("Blue"), "Able has 600 m to go to F8 nw, at Mill: 3 turns.");
    assert_eq!((game.arrows("Battalion"), game.arrows("Able"), game.arrows("Red")), (1, 0, 0));
    game.until(1);
    assert_eq!((game.arrows("Battalion"), game.arrows("Able"), game.arrows("Red")), (0, 1, 0));
    assert_eq!(game.spot("Able One"), "1000,1760");
    has(&game.panel("Able"), "moving on foot (orders wait), 2 turns from");
    game.play("Blue", "write to:Able text:Dig in.");
    game.until(4);
    assert_eq!((game.spot("Able"), game.arrivals("Able")), ("1000,1400".into(), vec![0, 3]));
}

#[test]
fn a_route_is_followed_stop_by_stop_from_its_start_turn_at_its_speed() {
    let mut game = on_the_map();
    game.play("Blue", "write to:Tanks text:");
    game.play("Blue", "movement objective:Mill route:via 1300,1400 start:2 speed:250 m");
    let spots = [1, 2, 3, 4, 5].map(|turn| {
        game.until(turn);
        game.spot("Tanks")
    });
    assert_eq!(spots, ["1300,2000", "1300,1750", "1300,1500", "1150,1400", "1000,1400"]);
}

#[test]
fn text_is_moved_by_hand_and_no_orders_not_at_all() {
    let mut game = on_the_map();
    game.play("Blue", "write to:Able text:Find the enemy.");
    game.play("Blue", "write to:Tanks objective:Mill");
    game.play("Blue", "write to:Scouts objective:the far bank");
    has(&game.heard("Blue"), "names no spot");
    game.end_phase();
    let mut refusal = |who, name, to| game.by_hand(who, name, to).unwrap_err().0;
    has(&refusal("Blue", "Charlie", "10 north"), "Charlie has no orders to move");
    has(&refusal("Blue", "Tanks", "10 north"), "Tanks marches by its orders");
    has(&refusal("Blue", "Able", "241 north"), "Able has 240 m");
    // The same words for every unit, or a superior would learn which has orders.
    for name in ["Able", "Tanks", "Charlie"] {
        has(&refusal("Battalion", name, "10 north"), "Only its own player");
    }
    for (name, to) in [("Able", "100 east"), ("Able", "200 north"), ("Scouts", "400 north")] {
        game.by_hand("Blue", name, to).unwrap();
        assert_eq!(game.heard("Red"), "");
    }
    game.by_hand("Blue", "Battalion", "100 west").unwrap();
    game.play("Blue", "hold unit:Battalion");
    assert_eq!(game.spot("Able"), "1000,2000");
    game.end_phase();
    let spots = ["Able", "Scouts", "Battalion"].map(|name| game.spot(name));
    assert_eq!(spots, ["1000,1800", "700,1600", "1000,2300"]);
}

#[test]
fn a_condition_is_for_its_player_to_judge() {
    let mut game = on_the_map();
    game.play("Blue", "write to:Able text:");
    game.play("Blue", "movement objective:Mill condition:once the smoke is down");
    game.end_phase();
    game.play("Blue", "hold unit:Able");
    game.until(1);
    assert_eq!(game.spot("Able"), "1000,2000");
    game.until(2);
    assert_eq!(game.spot("Able"), "1000,1760");
}

#[test]
fn a_march_ends_at_the_enemy_or_a_halt_and_goes_on_at_continue() {
    let mut game = on_the_map();
    game.play("Blue", "write to:Tanks objective:1300,250");
    game.place("Foe", "1400,900");
    game.until(1);
    game.play("Blue", "signal word:Halt to:Tanks from:Battalion");
    game.until(2);
    assert_eq!(game.spot("Tanks"), "1300,1520");
    game.play("Blue", "signal word:Continue to:Tanks from:Battalion");
    game.until(4);
    has(&game.heard("Red"), "Contact: Tanks and Foe");
    has(&game.heard("Tanks"), "Tanks has met the enemy");
    let met = game.spot("Tanks");
    game.until(5);
    assert_eq!(game.spot("Tanks"), met);
    game.play("Blue", "signal word:Continue to:Tanks from:Battalion");
    game.until(7);
    assert_eq!(game.spot("Tanks"), "1300,250");
}

#[test]
fn a_unit_keeps_station_as_far_as_its_pace_allows() {
    let mut game = on_the_map();
    game.play("Blue", "write to:Tanks objective:600 north");
    for name in ["Scouts", "Charlie"] {
        game.play("Blue", &format!("write to:{name} text:"));
        game.play("Blue", &format!("add order:Battalion to {name} field:Keep station unit:Tanks"));
    }
    game.until(1);
    assert_eq!([game.spot("Scouts"), game.spot("Charlie")], ["700,1520", "1600,1760"]);
    game.until(4);
    assert_eq!([game.spot("Scouts"), game.spot("Charlie")], ["700,1400", "1600,1400"]);
}

#[test]
fn a_counter_is_pinned_where_the_writer_saw_it_and_a_bad_spot_is_refused() {
    let mut game = on_the_map();
    has(&game.refusal("Blue", "write to:Able objective:Z9"), "off the map");
    has(&game.refusal("Blue", "write to:Able objective:farm"), "Old Farm at 200,200 or");
    has(&game.refusal("Blue", "write to:Able objective:2100,1100"), "nobody can stand");
    game.play("Blue", "write to:Tanks objective:Mill then Foe");
    has(&game.heard("Blue"), "Movement: to Mill then Foe (G3 n)");
    game.place("Foe", "2300,100");
    game.until(4);
    assert_eq!(game.spot("Tanks"), "1300,433.33");
}

#[test]
fn a_detached_part_starts_from_its_carrier_and_an_attached_one_marches_up() {
    let mut game = on_the_map();
    game.play("Blue", "write to:Able objective:400 north");
    game.play("Blue", "write to:Scouts text:");
    game.play("Blue", "add order:Battalion to Scouts field:Attach unit:Charlie");
    game.until(1);
    assert_eq!(game.spot("Scouts"), "1180,2000");
    game.play("Blue", "write to:Able One from:Able objective:200 west");
    game.play("Blue", "add field:Detach unit:Able One");
    game.until(3);
    assert_eq!(game.spot("Scouts"), game.spot("Charlie"));
    assert_eq!([game.spot("Able"), game.spot("Able One")], ["1000,1600", "800,1600"]);
}

#[test]
fn leading_in_person_and_the_position_to_rejoin_are_measured() {
    let mut game = on_the_map();
    game.until(1);
    game.play("Blue", "write to:Baker One from:Baker text:Come back.");
    has(&game.refusal("Blue", "add field:Rejoin"), "within 100 m of its parent");
    game.play("Blue", "withdraw");
    game.end_phase();
    let asked = format!("{:?}", game.question("Blue", "record").control);
    assert_eq!(asked.matches("I measure that on the map").count(), 6, "{asked}");
    game.by_hand("Blue", "Battalion", "1000,2080").unwrap();
    game.place("Baker One", "300,2170");
    game.end_phase();
    game.play("Blue", "write to:Baker One from:Baker text:Come back.");
    game.play("Blue", "add field:Rejoin");
    game.play("Blue", "write to:Able from:Battalion text:Now.");
    game.until(4);
    assert_eq!((game.arrivals("Able"), game.moves_with("Baker One")), (vec![2], Some("Baker")));
}

#[test]
fn a_typed_state_overrules_the_map_for_a_turn_and_both_are_shown() {
    let mut game = on_the_map();
    game.play("Blue", "write to:Able objective:Mill");
    game.end_phase();
    game.play("Blue", "record event:Still units:Able");
    game.end_phase();
    has(&game.heard("Able"), "The map has Able moving. What you recorded stands.");
    has(&game.panel("Able"), "Able · still");
    game.until(2);
    has(&game.panel("Able"), "Able · moving on foot");
}

#[test]
fn a_rally_is_measured_after_the_moves() {
    let mut game = on_the_map();
    game.end_phase();
    game.play("Blue", "record event:Routing units:Scouts");
    has(&game.refusal("Blue", "rally"), "Able will be 260 m from Scouts");
    game.by_hand("Blue", "Scouts", "900,2000").unwrap();
    game.play("Blue", "rally unit:Scouts result:Morale Firm");
    game.play("Blue", "hold unit:Scouts");
    game.end_phase();
    has(&game.heard("Able"), "Able has ended too far from Scouts");
    game.end_phase();
    game.play("Blue", "rally unit:Scouts leader:Able result:Morale Firm near:yes");
    game.end_phase();
    has(&game.heard("Able"), "What you said stands.\nRallying Scouts. Morale Firm.");
    game.until(3);
    assert_eq!(game.moves_with("Scouts"), Some("Battalion"));
}

#[test]
fn a_unit_falls_back_to_its_rally_point_and_stays_near_it() {
    let mut game = on_the_map();
    game.play("Blue", "write to:Scouts text:Watch the road.");
    game.play("Blue", "add field:Rally point text:Mill");
    game.end_phase();
    game.play("Blue", "record event:Falling back units:Scouts");
    game.until(1);
    has(&game.panel("Battalion"), "Scouts · falling back");
    game.until(2);
    has(&game.heard("Battalion"), "Scouts is at its rally point.");
    game.end_phase();
    game.by_hand("Blue", "Scouts", "400 west").unwrap();
    game.until(3);
    game.end_phase();
    has(&game.by_hand("Blue", "Scouts", "200 west").unwrap_err().0, "stays within 500 m");
}

#[test]
fn a_loss_shows_on_the_map_only_when_the_phase_ends() {
    let mut game = on_the_map();
    game.end_phase();
    let seen = |game: &Game| serde_json::to_string(&game.map_of("Red")).unwrap();
    let before = seen(&game);
    game.play("Able", "record event:Destroyed units:Able One");
    game.play("Charlie", "record event:Destroyed units:Charlie");
    assert_eq!(seen(&game), before);
    game.end_phase();
    assert_eq!(seen(&game).matches("fallen").count(), 2);
}

#[test]
fn these_armies_march_at_random() {
    play_at_random::<Orders>(ARMIES, &[("map", "size: 1200 x 800 m\nplace Mill: 600,400")], 0..3);
}
