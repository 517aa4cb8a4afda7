use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::engine::picture::Stored;
use crate::systems::orders::order::{Arrival, Body, Delivery, Detail, Movement, Order, Word};

#[test]
fn the_state_stops_growing_and_a_standing_order_outlasts_any_number_of_turns() {
    let mut game = at(1);
    game.play("Battalion", "write Able text:First");
    game.play("Battalion", "add Rally point text:the farm");
    let mut kept = Vec::new();
    for turn in 2..=40 {
        game.until(turn);
        game.play("Battalion", &format!("write Able text:Hill {turn}"));
        kept.push(game.state.orders.len());
    }
    assert_eq!(kept[20..], [12; 19]);
    assert_eq!(game.card("Able"), "“Hill 39”\nRally point: the farm");
    has(&game.play("Able", "publish Able no. 1"), "“First”");
    has(&game.play("Able", "publish Able no. 30"), "“Hill 30”");
    has(&game.refusal("Able", "read Able no. 29"), "not on offer");
}

#[test]
fn a_sender_cannot_tell_from_his_desk_whether_an_old_order_still_stands_or_travels() {
    let story = |fact: &str| {
        let mut game = at(1);
        game.play("Baker", &format!("record {fact} units:Baker"));
        game.play("Battalion", "write Baker text:Advance");
        Vec::from_iter((2..15).map(|turn| {
            game.until(turn);
            serde_json::to_string(&game.state.view(&game.actor("Battalion"))).unwrap()
        }))
    };
    let arrives = story("Commander lost");
    assert_eq!(story("Routing"), arrives);
    assert_eq!(story("Destroyed"), arrives);
}

fn any_body(rng: &mut ChaCha8Rng) -> Body {
    if rng.random_ratio(1, 3) {
        let listed = ["Anvil", "Unheard of"].map(|word| Word::Listed(word.to_owned()));
        return Body::of_word([&Word::STANDARD[..], &listed].concat().choose(rng).unwrap().clone());
    }
    let mut words = || rng.random_range(0..400).to_string();
    let mut maybe = || Some(words()).filter(|words| words.len() < 3);
    let details = [Detail::Formation, Detail::Firing].into_iter();
    Body {
        details: details.filter_map(|detail| Some((detail, maybe()?))).collect(),
        text: maybe().unwrap_or_default(),
        map: maybe().map(|key| Stored { key, extension: "png".into(), caption: String::new() }),
        movement: Movement {
            objective: maybe().unwrap_or_default(),
            station: None,
            speed: maybe().unwrap_or_default(),
            route: maybe().unwrap_or_default(),
            start: maybe().and_then(|turn| turn.parse().ok()),
            condition: maybe().unwrap_or_default(),
        },
        ..Body::default()
    }
}

#[test]
fn filing_never_changes_a_card_in_whatever_order_the_orders_arrive() {
    let card = |game: &Game| {
        let (view, able) = (game.state.view(&game.actor("Able")), game.unit("Able"));
        (game.card("Able"), view.standing(&view.states[&able]).fields)
    };
    for seed in 0..100 {
        let (mut rng, [mut filed, mut whole]) = (ChaCha8Rng::seed_from_u64(seed), [at(1), at(1)]);
        let (sender, to) = (filed.unit("Battalion"), filed.unit("Able"));
        for turn in rand::seq::index::sample(&mut rng, 30, 30).iter().map(|turn| turn as u32) {
            let fate =
                Fate::Arrived(Arrival { turn, at_close: false, number: 1, published: false });
            let copy = Delivery { to, delay: 0, held: 0, not_before: 0, rider: None, fate };
            let order = Order { sender, turn, body: any_body(&mut rng), copies: vec![copy] };
            for game in [&mut filed, &mut whole] {
                game.state.turn = 50;
                game.state.states[to].holds.push(order.docket(&copy));
                game.state.orders.push(order.clone());
            }
            filed.change("nobody", |state, _, cx| state.file_old_orders(cx)).unwrap();
            assert_eq!(card(&filed), card(&whole), "seed {seed}");
        }
        assert!(filed.state.orders.len() <= 11, "seed {seed}");
    }
}
